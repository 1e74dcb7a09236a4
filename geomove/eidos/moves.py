"""The verdict on a move, and the plan for a route."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, cast

from geomove.core.drawable import paint
from geomove.core.frozen import trusted_copy
from geomove.core.plain import plain_fields
from geomove.core.results import Plan
from geomove.core.verdict import Verdict
from geomove.core.words import Message, Phrase, lines, listing, numbered, percentage
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import Being
from geomove.eidos.rules import Event, Path, event_words

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas, MovingPiece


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
