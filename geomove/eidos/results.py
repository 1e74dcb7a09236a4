"""Answers that are mappings and draw themselves: reach, sides, a wander table, and odds."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from geomove.core.drawable import Drawable, paint
from geomove.core.frozen import ItemsOf
from geomove.core.names import find
from geomove.core.plain import plain
from geomove.core.results import MappedReach
from geomove.core.state import State
from geomove.core.text import counted
from geomove.core.words import Message, figures, joined, lines, number, percentage, template
from geomove.eidos.atlas import Atlas
from geomove.eidos.vocabulary import on_five_or_six
from geomove.eidos.wandering import face_words, worded

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

V = TypeVar("V")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class WorldReach(MappedReach[str, float]):
    """The cost of each Eido that `points` pay for."""

    points: float
    _atlas: Atlas

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"points": plain(self.points)}

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import overlays

        paint(self.before, canvas)
        overlays.shaded(canvas, self._atlas, self, number, template("cost in points: {value}"))
        title = Message.plural(
            "Where {name} can go with {count} point", "Where {name} can go with {count} points",
            count=self.points, name=self.name,
        )  # fmt: skip
        canvas.headline(title)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Answer(Drawable, ItemsOf[str, V], Generic[V]):
    before: State
    _atlas: Atlas
    _items: Mapping[str, V]

    def _lines(self, word: Callable[[V], str]) -> list[str]:
        return [joined([key, word(value)], ": ") for key, value in self.items()]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Borders(_Answer[Any]):
    """Each neighbour of `eido`, with their border as Shapely lines; empty for a link or corner."""

    eido: str

    def to_dict(self) -> dict[str, Any]:
        return {"eido": self.eido, "sides": {name: line.length for name, line in self.items()}}

    def _title(self) -> str:
        return Message.plural(
            "{eido} has {count} side", "{eido} has {count} sides", count=len(self), eido=self.eido
        )

    def __str__(self) -> str:
        return str(lines(self._title(), self._lines(_length), "  "))

    def __repr__(self) -> str:
        return "<Borders: " + self._title() + ">"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import overlays

        paint(self.before, canvas)
        overlays.sides(canvas, self._atlas, self.eido, self)
        canvas.headline(self._title())


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class WanderTable(_Answer[tuple[str, ...]]):
    """The Eidos to which each direction takes `name` from `eido`, in the order of the rolls."""

    name: str
    eido: str

    def __getitem__(self, direction: str) -> tuple[str, ...]:
        return find(direction, self._items, "direction")

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "eido": self.eido, **plain(self._items)}

    def __str__(self) -> str:
        rows = [(face_words(face, way), worded(self[way])) for face, way in enumerate(self, 1)]
        rows.append((Message("5 or 6"), on_five_or_six(self._atlas.rules)))
        title = Message("{name} wanders from {eido}", name=self.name, eido=self.eido)
        return str(lines(title, (joined(row, ": ") for row in rows), "  "))

    def __repr__(self) -> str:
        return f"<WanderTable {self.name} in {self.eido}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import overlays

        paint(self.before, canvas)
        overlays.wander_arrows(canvas, self._atlas, self.eido, self)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class WanderOdds(_Answer[Fraction]):
    """Each Eido where `name` may be after `n_rolls`, with its exact odds, likeliest first."""

    name: str
    n_rolls: int

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "n_rolls": self.n_rolls, "odds": plain(self._items)}

    def _title(self) -> str:
        return Message.plural(
            "Where {name} is after {count} roll", "Where {name} is after {count} rolls",
            count=self.n_rolls, name=self.name,
        )  # fmt: skip

    def __str__(self) -> str:
        return str(lines(self._title(), self._lines(percentage), "  "))

    def __repr__(self) -> str:
        return f"<WanderOdds {self.name}: {counted(len(self), 'Eido')}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import overlays

        paint(self.before, canvas)
        overlays.shaded(canvas, self._atlas, self, percentage, template("odds: {value}"))
        canvas.headline(self._title())


def _length(border: Any) -> str:
    if not border:
        return Message("no border")
    return Message("{length} long", length=figures(f"{border.length:.4g}"))
