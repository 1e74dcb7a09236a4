"""The table: formations, terrain and rules. All that can be asked of it is in `calls`."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from geomove.core.checked import Checked, changed
from geomove.core.errors import refuse
from geomove.core.plain import GeoJSON, collection
from geomove.core.text import counted, trimmed
from geomove.formations import arguments
from geomove.formations.calls.measuring import Measuring
from geomove.formations.calls.planning import Planning
from geomove.formations.calls.tactics import Tactics
from geomove.formations.io import writing
from geomove.formations.model import soundness
from geomove.formations.model.house import supplying
from geomove.formations.model.pieces import Formation, Terrain
from geomove.formations.model.placing import built_in_place
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.model.units import USUAL_UD_MM, Units

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, repr=False)
class Table(Planning, Tactics, Measuring):
    """A table of `size` (width, depth), with its origin at the lower left corner.

    Numbers are in UD, and a length may also be text such as "12 cm". `unit` is for saving, for
    axes and for messages. Facings and turns are in degrees, clockwise.
    """

    size: tuple[float, float]
    formations: tuple[Formation, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    rules: Rules = dataclasses.field(default_factory=Rules)
    unit: str = "UD"
    ud_mm: float = USUAL_UD_MM

    game: ClassVar[str] = "formations"
    _piece_types: ClassVar[Mapping[str, type[Checked]]] = {
        "formation": Formation,
        "terrain": Terrain,
    }

    def __post_init__(self) -> None:
        self.__dict__.update(arguments.table_fields(**self.__getstate__()))
        refuse(soundness.faults(self._position))

    @property
    def __geo_interface__(self) -> GeoJSON:
        """The formations and the terrain, in UD, as GeoPandas reads them."""
        return collection(piece.__geo_interface__ for piece in self._position.pieces.values())

    def replace(self, name: str, /, **changes: Any) -> Self:
        """This table with some of a piece's fields changed. No rule of movement applies.

        `front` or `against` may stand in for `at` and `facing`, as in a file.
        """
        old, position = self[name], self._position
        with position.units.reading():
            if isinstance(old, Terrain):
                return super().replace(name, **changes)
            new = built_in_place(partial(changed, old), changes, self._formation, position.units)
        if (new.name, new.side) == (old.name, old.side) and soundness.stands_soundly(position, new):
            return self._at(position.with_formation(new))
        return self._with_pieces([new if p is old else p for p in self._pieces.values()])

    def remove(self, name: str) -> Self:
        """This table without that piece."""
        if isinstance(gone := self[name], Formation):
            return self._at(self._position.without(gone.name))
        return super().remove(name)

    def with_rules(self, /, **changes: Any) -> Self:
        """This table under changed rulings. `house=` takes the whole list of house rules."""
        with self._position.units.reading(), supplying(self.rules.house):
            return super().with_rules(**changes)

    def to_dict(self) -> dict[str, Any]:
        return writing.to_dict(self._position)

    def __iter__(self) -> Any:
        """The names of the formations."""
        return (formation.name for formation in self.formations)

    def __repr__(self) -> str:
        size = " × ".join(trimmed(self._position.units.from_ud(length)) for length in self.size)
        return f"<Table {size} {self.unit}: {counted(len(self.formations), 'formation')}>"

    @cached_property
    def _position(self) -> Position:
        units = Units(self.unit, self.ud_mm)
        position = Position(self.size, self.formations, self.terrain, self.rules, units, self._at)
        vars(position)["table"] = self
        return position

    @classmethod
    def _at(cls, position: Position) -> Self:
        """The table of a position that is known to be sound, and so is not checked again."""
        table = object.__new__(cls)
        fields = {key: getattr(position, key) for key in ("size", "formations", "terrain", "rules")}
        vars(table).update(fields, **vars(position.units), _position=position)
        vars(position)["table"] = table
        return table

    @property
    def _pieces(self) -> Mapping[str, Formation | Terrain]:
        return self._position.pieces

    def _with_pieces(self, pieces: list[Any]) -> Self:
        formations = tuple(piece for piece in pieces if isinstance(piece, Formation))
        terrain = tuple(piece for piece in pieces if isinstance(piece, Terrain))
        return dataclasses.replace(self, formations=formations, terrain=terrain)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.table import draw_table

        draw_table(canvas, self._position)
