"""A piece of terrain, and its kinds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import shapely
from pydantic import PlainValidator

from geomove.core.checked import checked
from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import NO_TAGS, Flag, Name, OneOf, Tags, optional, read_tags, whole
from geomove.core.names import folded, suggestion
from geomove.core.plain import GeoJSON, feature, plain
from geomove.formations.model.outlines import (
    BoxField,
    CircleField,
    ExtentField,
    HolesField,
    LineField,
    Outlined,
    OutlineField,
    polygon_of,
)
from geomove.formations.model.pieces import read_height, with_tags


class Going(NamedTuple):
    """How terrain bears on movement and sight. With no `height`, it hides all if impassable."""

    impassable: bool
    cost: int = 1
    height: float | None = None


KINDS = {
    "wood": Going(impassable=False, cost=2, height=4),
    "hill": Going(impassable=False, height=2),
    "marsh": Going(impassable=False, cost=2, height=0),
    "field": Going(impassable=False, height=0),
    "wall": Going(impassable=False, cost=2, height=0),
    "river": Going(impassable=True, height=0),
    "lake": Going(impassable=True, height=0),
    "building": Going(impassable=True),
    "rock": Going(impassable=True),
    "road": Going(impassable=False, height=0),
    "ford": Going(impassable=False, cost=2, height=0),
    "bridge": Going(impassable=False, height=0),
}
_NO_KIND = Going(impassable=True)


class _OneKind(OneOf):
    def __call__(self, value: object) -> str:
        try:
            return super().__call__(value)
        except ValueError as error:
            guess = suggestion(value, KINDS)
            raise ValueError(f"{guess} {error}" if guess.endswith("?") else error) from None


@checked
class Terrain(Outlined):
    """A piece of ground: an `outline` with any `holes`, a `box`, a `circle` or a wide `line`.

    Where it is not `impassable`, a link that overlaps it counts as `cost` links. Under wheels
    and pivots a `cost` forbids the march, and `height` decides what it hides. A `kind`, such as
    "wood" or "river", gives it a look, and its own defaults for those three. `smooth` rounds its
    corners. `tags` are the user's own values.
    """

    name: Name
    outline: OutlineField = None
    holes: HolesField = ()
    impassable: Flag = True
    _: KW_ONLY
    cost: Annotated[int, whole(1)] = 1
    height: Annotated[float | None, optional(read_height)] = None
    kind: Annotated[str | None, optional(_OneKind(tuple(KINDS)))] = None
    box: BoxField = None
    circle: CircleField = None
    line: LineField = None
    width: ExtentField = None
    smooth: Flag = False
    tags: Annotated[Tags, PlainValidator(lambda value: read_tags(value))] = NO_TAGS

    def __post_init__(self) -> None:
        if self.cost > 1 and self.impassable:
            fix = "Write impassable = false too, or leave the cost out."
            raise ScenarioError(Fault("is for terrain that can be crossed", field="cost", fix=fix))
        self._check_form()

    @cached_property
    def shape(self) -> shapely.Polygon:
        """The whole piece, whatever crosses it."""
        return polygon_of(self)

    @property
    def __geo_interface__(self) -> GeoJSON:
        own = {"kind": "terrain"} | {k: getattr(self, k) for k in ("name", "impassable", "cost")}
        own |= {"terrain": self.kind, "height": self.height} if self.kind else {}
        return feature(self.shape, **with_tags(own, self.tags))

    def to_dict(self) -> dict[str, Any]:
        """What its kind already says is left out."""
        fields = {k: v for k, v in super().to_dict().items() if k not in Going._fields}
        return fields | plain(self._overrides)  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return (
            f"<Terrain {self.name}: {self.kind or ('impassable' if self.impassable else 'open')}>"
        )

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = {
            k: v for k, v in super()._completed(given).items() if k != "height" or v is not None
        }
        return _usual(given.get("kind"), given.get("impassable")) | given

    def _kept(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """What the old kind gave does not carry over to a new one."""
        kept = super()._kept(changes)
        return {key: kept[key] for key in kept if key not in Going._fields} | self._overrides

    @property
    def _overrides(self) -> dict[str, Any]:
        usual = _usual(self.kind, self.impassable)
        return {key: own for key in usual if (own := getattr(self, key)) != usual[key]}


def _usual(kind: object, impassable: object) -> dict[str, Any]:
    """The defaults of a kind, as yet unchecked. What is made impassable has no cost."""
    going = KINDS.get(folded(kind), _NO_KIND) if isinstance(kind, str) else _NO_KIND
    return (going._replace(cost=1) if impassable is True else going)._asdict()
