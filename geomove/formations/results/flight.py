"""What comes of a flight."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import shapely

from geomove.core.plain import plain_fields
from geomove.core.play import Play
from geomove.core.results import Status
from geomove.core.words import Message, broken_rule, lines, listing
from geomove.formations.model.losses import Losses
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.results.charts import Charted
from geomove.formations.results.verdict import Margined, nearest_miss
from geomove.formations.rules.blockers import Blockade, blockade
from geomove.formations.rules.move import Move

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas, MovingPiece

_AT_EDGE = {
    "front": Message("at its front"),
    "rear": Message("at its rear"),
    "left": Message("at its left"),
    "right": Message("at its right"),
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Flight(Margined, Charted):
    """A flight from `threat`, at the formation's `edge`: what is `lost`, and where the rest go.

    `status` is "found" if there is a way out. If not, the formation is `destroyed` for the
    `reason` "no-survivors" or "no-way-out", which is either proved ("impossible") or not
    ("not-found"), and `nearest` is the flight that came closest. If there is a way out, but none
    with the margin that was asked for, `status` is one of those two and `reason` is "too-tight".
    """

    status: Status
    _losses: Losses
    nearest: Flight | None = None

    @property
    def verdict(self) -> Flight:
        """A flight is its own verdict. This lets it be read like any other plan."""
        return self

    @property
    def threat(self) -> str:
        return self._losses.threat.name

    @property
    def edge(self) -> str:
        return self._losses.edge

    @property
    def lost(self) -> tuple[shapely.Polygon, ...]:
        """The bases of the front row and those in contact, where they stood."""
        return self._losses.lost

    @property
    def removed(self) -> int:
        return len(self.lost)

    @property
    def panic(self) -> int:
        """What this flight adds to the formation's panic."""
        return self._losses.panic

    @property
    def destroyed(self) -> bool:
        return self._move is None

    @property
    def reason(self) -> str:
        if not self.destroyed:
            return "" if self.status == "found" else "too-tight"
        return "no-survivors" if self._losses.survivors is None else "no-way-out"

    @property
    def turns(self) -> tuple[float, ...] | None:
        """The chain, turned from the way out."""
        return None if self._move is None else self._move.path.turns

    @property
    def scout(self) -> str | None:
        return None if self._move is None else self._move.path.scout

    @property
    def links(self) -> tuple[shapely.Polygon, ...]:
        return () if self._move is None else tuple(self._move.path.parts)

    @property
    def end(self) -> Formation | None:
        """The survivors as landed."""
        return None if self._move is None else self._move.end

    @property
    def actions(self) -> tuple[Play, ...]:
        way = {"destroyed": True} if self.destroyed else {"turns": self.turns, "scout": self.scout}
        return (Play("flee", {"name": self.name, "away_from": self.threat, **way}),)

    def to_dict(self) -> dict[str, Any]:
        keys = ("threat", "edge", "removed", "panic", "destroyed", "reason", "status")
        return super().to_dict() | plain_fields(self, *keys, "turns", "scout", "end")

    def __str__(self) -> str:
        if not self.legal:
            return super().__str__()
        details = nearest_miss(self.nearest)
        if self._blockade and (blockers := self._blockade.blockers):
            details.insert(0, Message("in its way: {things}", things=listing(blockers)))
        if self.reason == "too-tight" and self.tightest is not None:
            where = broken_rule(self.tightest.rule, self.tightest.text)
            details.append(Message("no way out has the margin asked for: {where}", where=where))
        heading = Message("{name} {does}", name=self.name, does=self._summary())
        return str(lines(heading, details, "  "))

    def __repr__(self) -> str:
        fate = f"destroyed ({self.reason})" if self.destroyed else "gets away"
        return f"<Flight {self.name}: loses {self.removed}, {fate if self.legal else 'illegal'}>"

    def _outcome(self) -> Any:
        if (end := self.end) is None:
            return position_of(self.before).without(self.name).table
        if self.legal:
            return position_of(self.before).with_formation(end).table
        changes = {key: getattr(end, key) for key in ("at", "facing", "layout", "panic")}
        return self.before.replace(self.name, **changes)

    def _summary(self) -> str:
        cost = Message.plural(
            "flees from {threat}, {edge}: {count} base lost, {panic} panic",
            "flees from {threat}, {edge}: {count} bases lost, {panic} panic",
            count=self.removed, threat=self.threat, edge=_AT_EDGE[self.edge], panic=self.panic,
        )  # fmt: skip
        if self._move is None or (end := self.end) is None:
            why = broken_rule(self.reason, self._why_destroyed())
            return Message("{cost}, and is destroyed: {why}", cost=cost, why=why)
        landing = position_of(self.before).units.landing(end.at, end.facing)
        values = {"cost": cost, "landing": landing, "turns": self._move.path.said()}
        return Message("{cost}, and lands at {landing}, by {turns}", **values)

    def _why_destroyed(self) -> str:
        if self._losses.survivors is None:
            return Message("no base is left")
        if self.status == "impossible":
            return Message("it is proved that there is no way out")
        return Message("no way out was found")

    @cached_property
    def _blockade(self) -> Blockade | None:
        miss = None if self.nearest is None else self.nearest._move
        return None if miss is None else blockade(miss)

    def _paint_moving_piece(self, canvas: Canvas) -> MovingPiece | None:
        from geomove.formations.draw.moves import draw_motion

        return draw_motion(canvas, self._move) if self._move and self.turns else None

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.flights import draw_blockade, draw_flight

        shown = self if self.nearest is None else self.nearest
        draw_flight(
            canvas,
            position_of(self.before),
            self._losses,
            shown._move,
            shown.violations,
            self.destroyed,
        )
        if self._blockade is not None:
            draw_blockade(canvas, position_of(self.before), self._blockade)
        self._paint_ways(canvas)
        canvas.headline(str(self))


def flight_move(flight: Flight) -> Move | None:
    """The way that it got away by, which is not among the names promised to users."""
    return flight._move


def losses_of(flight: Flight) -> Losses:
    return flight._losses
