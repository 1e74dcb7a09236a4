"""What the geometry says of a move, whatever the rules of combat."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from geomove.core.drawable import Drawable
from geomove.core.narration import Played
from geomove.core.plain import plain_fields
from geomove.core.words import Message, joined
from geomove.formations.model.losses import flight_losses
from geomove.formations.model.position import Position, position_of
from geomove.formations.referee import check_move
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import MovePlan, plan_of
from geomove.formations.results.verdict import MoveVerdict, in_mm, is_tight, move_of
from geomove.formations.review.charges import (
    edge_attacked,
    flank_attack,
    planned_charge,
    range_odds_told,
)

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


class Kind(NamedTuple):
    word: str
    heading: str


# The gravest first.
KINDS = {
    "boxed-in": Kind(Message("friend boxed in"), Message("Friends boxed in")),
    "missed": Kind(Message("flank attack missed"), Message("Flank attacks missed")),
    "exposed": Kind(Message("flank exposed"), Message("Flanks exposed")),
    "tight": Kind(Message("tight move"), Message("Tight moves")),
}

_ROOMY_MM = 2.0
# How far a roomier move may land from a tight one and still be the same move: in mm, and in
# degrees of facing. The nearer is tried first.
_SAME_LANDING = ((4.0, 2.0), (10.0, 6.0))


@dataclass(frozen=True, kw_only=True, repr=False)
class Remark(Drawable):
    """A fact about the play `record.plays[index]`, in which the formation `name` moved.

    `other` is the enemy, the friend that it boxed in, or the piece that it all but touched.
    """

    kind: str
    index: int
    name: str
    other: str | None
    text: str
    _played: Played = field(compare=False)
    _plan: MovePlan | Flight | None = field(default=None, compare=False)

    @property
    def side(self) -> str:
        side: str = self._played.before[self.name].side
        return side

    @cached_property
    def plan(self) -> MovePlan | Flight | None:
        """The charge or the flight that shows it. For a tight move it is the same move with 2 mm
        to spare, or None, and is planned only when it is asked for.
        """
        return _roomier(self._played.verdict) if self.kind == "tight" else self._plan

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "kind", "index", "side", "name", "other", "text", "plan")

    def __str__(self) -> str:
        return str(self.text)

    def __repr__(self) -> str:
        about = f", {self.other}" if self.other else ""
        return f"<Remark at index {self.index}: {self.kind} ({self.name}{about})>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.review.maps import draw_remark

        shown = None if self.plan is None else self.plan.verdict
        draw_remark(canvas, self.kind, self._played.verdict, shown)
        canvas.headline(self.text)


def remarks_on_play(played: Played, index: int, tried_to_charge: bool = False) -> Iterator[Remark]:
    """`tried_to_charge` is for one that stands still because its charge's dice fell short."""
    if not isinstance(verdict := played.verdict, MoveVerdict):
        return
    before, after, name = position_of(played.before), position_of(played.after), verdict.name

    def remark(kind: str, other: str | None, text: str, plan: Any = None) -> Remark:
        return Remark(
            kind=kind, index=index, name=name, other=other, text=text, _played=played, _plan=plan
        )

    if verdict.target is None and not tried_to_charge:
        for plan in _flank_attacks_by(before, name):
            yield remark("missed", plan.target, _missed(plan), plan)
    if not verdict.turns:
        return
    if verdict.target is None:
        for plan in _flank_attacks_on(after.next_turn, name):
            if not flank_attack(before.next_turn, plan.name, name):
                yield remark("exposed", plan.name, _exposed(plan), plan)
    for flight in _flights_closed(before, after, name):
        text = Message(
            "{name} closes the last way out for {friend}: a flight would now destroy it.",
            name=name, friend=flight.name,
        )  # fmt: skip
        yield remark("boxed-in", flight.name, text, flight)
    if (tightest := verdict.tightest) and is_tight(before.units, margin := verdict.margin or 0.0):
        text = Message(
            "{name} has {margin} to spare: {where}.",
            name=name, margin=in_mm(before.units, margin), where=tightest.text,
        )  # fmt: skip
        yield remark("tight", tightest.other, text)


def _flank_attacks_by(position: Position, name: str) -> Iterator[MovePlan]:
    from geomove.formations.planning.charge import in_range

    enemies = in_range(position, position.counted(position[name]))
    return filter(None, (flank_attack(position, name, enemy.name) for enemy in enemies))


def _flank_attacks_on(position: Position, name: str) -> Iterator[MovePlan]:
    enemies = (other for other in position.formations if other.side != position[name].side)
    return filter(None, (flank_attack(position, enemy.name, name) for enemy in enemies))


def _flights_closed(before: Position, after: Position, name: str) -> Iterator[Flight]:
    """The flights that friends had before that formation moved, where they now have none."""
    from geomove.formations.planning.request import Request

    motion, mover = before.motion, after[name]
    for friend in before.formations if motion.flees else ():
        if friend.side != mover.side or friend.name == name or friend.move > motion.planned_move:
            continue
        # A flight starts from any edge. Only a house rule could close one from further off.
        reach = motion.farthest(friend) + friend.width + friend.depth + before.rules.friend_gap
        is_near = before.rules.house or friend.body.distance(mover.body) <= reach
        if not (is_near and before.engaged(friend)):
            continue
        had = motion.planner.plan_flight(before, flight_losses(before, friend, None), Request())
        if had.turns is None or had.scout is None:
            continue
        losses = flight_losses(after, friend, None)
        # If a straighter way has opened, that one is a way out too.
        if motion.check_flight(after, losses, had.turns, had.scout).broken <= {"not-straight"}:
            continue
        if motion.planner.plan_flight(after, losses, Request()).destroyed:
            yield had


def _roomier(tight: MoveVerdict) -> MovePlan | None:
    from geomove.formations.planning.route import Aim, plan_route

    move = move_of(tight)
    position, mover, end = move.position, move.path.mover, tight.end
    margin = _ROOMY_MM / position.units.ud_mm
    if move.target is not None:
        offset = move.choices.get("offset", 0.0)
        return planned_charge(position, mover, move.target, margin=margin, offset=offset)
    for mm, degrees in _SAME_LANDING:
        aim = Aim(end.at, end.facing, mm / position.units.ud_mm, degrees)
        plan = plan_route(position, position.motion.plannable(mover), aim, budget=0, margin=margin)
        if plan.turns:
            return plan_of([check_move(position, mover, plan.turns, plan.scout or "left")])
    return None


def _missed(plan: MovePlan) -> str:
    who = {"name": plan.name, "enemy": plan.target}
    text = Message("{name} could have attacked {enemy} in the flank.", **who)
    if edge_attacked(plan) == "rear":
        text = Message("{name} could have attacked {enemy} in the rear.", **who)
    return joined([text, *range_odds_told(plan.verdicts[0])], " ")


def _exposed(plan: MovePlan) -> str:
    who = {"name": plan.target, "enemy": plan.name}
    text = Message("{name} opens its flank to a charge by {enemy}.", **who)
    if edge_attacked(plan) == "rear":
        text = Message("{name} opens its rear to a charge by {enemy}.", **who)
    return joined([text, *range_odds_told(plan.verdicts[0])], " ")
