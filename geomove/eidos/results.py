"""A world's answers: verdicts, plans, reach, borders, wander tables and odds, and its report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from geomove.core.drawable import Drawable, paint
from geomove.core.fields import Point
from geomove.core.frozen import ItemsOf, trusted_copy
from geomove.core.names import find
from geomove.core.plain import plain, plain_fields
from geomove.core.results import MappedReach, Plan, Report
from geomove.core.sheet import Sheet
from geomove.core.state import State
from geomove.core.text import counted
from geomove.core.verdict import Verdict
from geomove.core.words import (
    Message,
    Phrase,
    figures,
    joined,
    lines,
    listing,
    number,
    numbered,
    percentage,
    point,
    template,
    valued,
)
from geomove.eidos import routes, untidy, wandering
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import FACES, Being, on_five_or_six, points_for
from geomove.eidos.rules import Event, Path, event_words
from geomove.eidos.wandering import face_words, worded

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas, MovingPiece

V = TypeVar("V")
_REACH = (
    Message("being"),
    Message.within("Eido", "at"),
    Message.within("movement", "points"),
    Message("with any roll"),
    Message("also, with the points in brackets"),
)
_SPOTS = Message("kind"), Message("what"), Message.within("point", "at")


@dataclass(frozen=True, kw_only=True, repr=False)
class WorldVerdict(Verdict):
    """A verdict on a `path`, with its `cost` and its `events` in order.

    `points` is None before the roll: the path is then legal if the best roll pays for it, and
    `odds` is the chance that the roll will.
    """

    path: Path
    cost: float
    points: float | None
    odds: Fraction
    events: tuple[Event, ...]
    _atlas: Atlas = field(compare=False)

    @property
    def end(self) -> Being:
        """The being where the path ends, legal or not."""
        mover: Being = self.before[self.name]
        return trusted_copy(mover, at=self.path[-1]) if self.path else mover

    def _outcome(self) -> Any:
        if self.legal and self.odds < 1:
            return None
        return self.before.replace(self.name, at=self.path[-1]) if self.path else self.before

    def _summary(self) -> str:
        if not self.path:
            return Message("stays in {at}", at=self.before[self.name].at)
        move = _reaches(self.path[-1], self.cost)
        if self.odds == 1 or not self.legal:
            return move
        return Message("{move}, if the roll pays ({odds})", move=move, odds=percentage(self.odds))

    def __str__(self) -> str:
        return str(lines(self._finding(), events_told(self.events if self.legal else ()), "  "))

    def to_dict(self) -> dict[str, Any]:
        move = plain_fields(self, "path", "cost", "points", "odds", "events")
        return super().to_dict() | move | {"at": self.end.at}

    def _told(self) -> str:
        return lines(super()._told(), map(event_words, self.events))

    def _paint_moving_piece(self, canvas: Canvas) -> MovingPiece | None:
        from geomove.core.draw.canvas import MovingPiece
        from geomove.eidos.draw import ground, overlays

        if not self.path:
            return None
        mover, world = self.before[self.name], cast(Any, self.before)
        paint(world.remove(self.name), canvas)
        overlays.path(canvas, self._atlas, mover.at, self.path, self.violations)
        points = [self._atlas.centre(eido) for eido in (mover.at, *self.path)]
        return MovingPiece.along([ground.token(canvas, mover, points[0])], points)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import overlays

        paint(self.before, canvas)
        start = self.before[self.name].at
        overlays.path(canvas, self._atlas, start, self.path, self.violations)
        overlays.events(canvas, self._atlas, self.events if self.legal else ())
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class WorldPlan(Plan):
    """The cheapest `path` `to` an Eido, in `legs` of one roll each. `length` is its cost."""

    to: str
    path: Path = ()
    legs: tuple[Path, ...] = ()
    _atlas: Atlas = field(compare=False)

    def _summary(self) -> str:
        if not self.path:
            return Message("is already there")
        move = _reaches(self.path[-1], self.length or 0)
        if len(self.legs) > 1:
            move = Message("{move} over {rolls} rolls", move=move, rolls=len(self.legs))
        if len(self.path) > 1:
            move = Message("{move}, by {eidos}", move=move, eidos=listing(self.path[:-1]))
        return move

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | plain_fields(self, "to", "path", "legs")

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import overlays

        paint(self.before, canvas)
        overlays.path(canvas, self._atlas, self.before[self.name].at, self.path)
        if len(self.legs) > 1:
            ends = ((leg[-1], Message("roll {n}", n=n)) for n, leg in enumerate(self.legs, 1))
            overlays.badges(canvas, self._atlas, ends)
        canvas.headline(str(self))


def events_told(events: Iterable[Event]) -> list[Phrase]:
    return numbered(map(event_words, events))


def _reaches(eido: str, cost: float) -> str:
    return Message.plural(
        "reaches {eido} for {count} point",
        "reaches {eido} for {count} points",
        count=cost,
        eido=eido,
    )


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


@dataclass(frozen=True, kw_only=True, repr=False)
class WorldReport(Report):
    """Each being's reach, the wander tables, and the untidy spots of the map."""

    _beings: tuple[Being, ...]
    _atlas: Atlas = field(compare=False)

    @cached_property
    def sheets(self) -> tuple[Sheet, ...]:
        spots = tuple(
            (valued(untidy.KINDS[spot.kind], spot.kind), spot.text, _place(spot.at))
            for spot in self._spots
        )
        spots_title = Message("Untidy spots") if spots else Message("Untidy spots: none")
        return (
            Sheet(Message("Reach"), _REACH, tuple(self._reaches())),
            wandering.sheet(self._atlas, wandering.BY_SEA_AND_AIR),
            Sheet(spots_title, _SPOTS, spots),
        )

    @cached_property
    def _spots(self) -> tuple[untidy.Spot, ...]:
        return untidy.spots(self._atlas)

    def _reaches(self) -> Iterator[tuple[str, ...]]:
        for being in self._beings:
            worst, best = points_for(being, min(FACES)), points_for(being, max(FACES))
            costs = routes.reachable(self._atlas, being, best)
            sure = [name for name, cost in costs.items() if 0 < cost <= worst]
            rest = [joined([n, point([cost])], " ") for n, cost in costs.items() if cost > worst]
            cells = (listing(names, most=40) for names in (sure, rest))
            points = valued(Message("{least} to {most}", least=worst, most=best), (worst, best))
            yield being.name, being.at, points, *cells

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import ground

        ground.world(canvas, self._atlas, self._beings, with_graph=True)
        ground.spots(canvas, self._atlas, self._spots)
        plain, marked = Message("Adjacent Eidos"), Message("Adjacent Eidos, and untidy spots")
        canvas.headline(marked if self._spots else plain)


def _place(at: Point) -> str:
    return valued(point((figures(f"{value:.6g}") for value in at), brackets=""), at)
