"""A move that is being worked out, and is not yet played."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from geomove.core.editing.controls import Feedback
from geomove.core.errors import BadArgument
from geomove.core.fields import Point
from geomove.core.play import Play
from geomove.core.words import Message
from geomove.formations.aiming import Aiming, turn_between
from geomove.formations.editor import ghosts
from geomove.formations.editor.overlays import is_plannable
from geomove.formations.model.geometry import Pose, shortest_turn
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import position_of
from geomove.formations.motion import Motion
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import MoveVerdict, move_of
from geomove.formations.table import Table

_SAME_PLACE = 0.5  # UD within which an illegal move explains why a ghost cannot stand
_SAME_FACING = 0.01  # degrees
_DEGREES_A_UD = 30  # a landing that is so far askew counts as one that is a UD further off
_PLAINER = 1.0  # UD further off that the player's own move, cut short, may be and still be offered


@dataclass(frozen=True)
class Draft:
    """The `turns` of `mover` so far, and a `target` if it is a charge.

    It is `planned` unless it is laid by hand, and `is_turned` once the player has set its facing.
    `unreachable` is a ghost that no move lands on: `why` says why not, and `miss` is the move that
    came nearest. A charge may have a `shortest` to be held against, `rolls` and an `offset`.
    """

    table: Table
    mover: Formation
    turns: Turns = ()
    scout: str = "left"
    target: str | None = None
    planned: bool = False
    is_turned: bool = False
    unreachable: Formation | None = None
    why: str = ""
    miss: MoveVerdict | None = None
    shortest: float = math.inf
    rolls: tuple[int, ...] | None = None
    offset: float | str | None = None

    @property
    def motion(self) -> Motion:
        return position_of(self.table).motion

    @property
    def aiming(self) -> Aiming:
        return self.motion.aiming(position_of(self.table), self.mover, self.scout)

    @property
    def is_plannable(self) -> bool:
        return is_plannable(self.table, self.mover)

    @property
    def is_empty(self) -> bool:
        """A planned move of no turns is not empty: it stands still."""
        return not (self.turns or self.planned or self.target)

    @property
    def is_laying(self) -> bool:
        """Whether the player is part of the way through laying it by hand."""
        return bool(self.turns) and not self.planned

    @property
    def is_legal(self) -> bool:
        return self.unreachable is None and self.verdict.legal

    @cached_property
    def verdict(self) -> MoveVerdict:
        is_held = self.target is not None and self.motion.shortest_charges
        return self.table.check(**self._arguments, shortest=self.shortest if is_held else None)

    @cached_property
    def nearest(self) -> Draft | None:
        """The legal move that lands nearest to the ghost, if this is a simple move and illegal."""
        if self.is_empty or self.target or self.is_legal:
            return None
        stopped, ghost = self._stopped_in_time(), self.ghost
        if not (self.planned and self.is_plannable):
            return stopped
        if self.miss is not None and self.miss.legal and self.miss.turns:
            return self._planned(self.miss.turns, self.miss.scout)
        if not len(ends := self.table.reach(self.mover.name).ends):
            return stopped
        misses = _misses(ghost, ends.x, ends.y, ends.facing)
        if stopped and _misses(ghost, *footprint(stopped.ghost).pose) < misses.min() + _PLAINER:
            return stopped
        end = ends[int(misses.argmin())]
        return self._planned(end.turns, end.scout)

    @property
    def ghost(self) -> Formation:
        return self.unreachable or self.verdict.end

    @property
    def last_part(self) -> str:
        """Such as "link 2 at -30°"."""
        last = self.turns[-1]
        turn = last[0] if isinstance(last, tuple) else last
        part = move_of(self.verdict).path.step_name(len(self.turns))
        return Message("{part} at {turn}°", part=part, turn=turn)

    @property
    def play(self) -> Play:
        if self.unreachable:
            raise BadArgument(Message("No move lands there. Drag the ghost, or turn it."))
        return Play("move", self._arguments)

    def feedback(self, hint: str, faint: bool = False) -> Feedback:
        if self.unreachable:
            return Feedback(self.why, False, ghosts.ghost(self.unreachable), hint)
        return ghosts.move_feedback(self.verdict, hint, faint)

    def cleared(self) -> Draft:
        return Draft(self.table, self.mover, scout=self.scout, rolls=self.rolls)

    def towards(self, point: Point) -> Draft:
        """With one more link or step, which goes that way."""
        if self.aiming.is_full(self.turns):
            raise BadArgument(
                Message("{name} can go no further in one move.", name=self.mover.name)
            )
        return replace(self, turns=self.aiming.extended(self.turns, point))

    def shortened(self) -> Draft:
        turns = self.turns[:-1]
        return replace(self, turns=turns, planned=False) if turns else self.cleared()

    def from_other_scout(self) -> Draft:
        scout = "right" if self.scout == "left" else "left"
        return replace(self, scout=scout, planned=self.unreachable is not None)

    def as_charge(self, target: str, plan: MovePlan | None = None) -> Draft:
        """The same turns as a charge, to be held against the planner's."""
        shortest = math.inf if plan is None or plan.length is None else plan.length
        return replace(self, target=target, shortest=shortest)

    def following(self, plan: MovePlan) -> Draft:
        if plan.verdict is None:
            raise BadArgument(str(plan))
        found = self._planned(plan.verdict.turns, plan.verdict.scout)
        return found.as_charge(plan.target, plan) if plan.target else found

    def turned(self, degrees: float) -> Draft:
        """With its ghost turned: by a last turn on the spot, or else by another way there."""
        turns = None if self.unreachable else self.aiming.turned(self.turns, degrees)
        if turns is None:
            after = self.landing_on(ghosts.turned(self.ghost, degrees), keep_facing=True)
        else:
            after = self._planned(turns, self.scout) if turns else self.cleared()
        return replace(after, is_turned=not after.is_empty)

    def lengthened(self, by: float) -> Draft | None:
        turns = None if self.target or self.unreachable else self.aiming.lengthened(self.turns, by)
        if turns is None:
            return None
        return self._planned(turns, self.scout) if turns else self.cleared()

    def landing_on(self, pose: Pose, keep_facing: bool) -> Draft:
        """The move that lands there, or else an unreachable ghost. It is empty at the start."""
        mover, facing = self.mover, pose.facing if keep_facing else None
        aiming, obvious = self.aiming, None
        if _is_near(footprint(mover).pose, pose.point, facing, aiming.snap):
            return self.cleared()
        for turns in aiming.plain_moves(pose.point, facing):
            if _is_near(aiming.end(turns), pose.point, facing, aiming.snap):
                if (plain := self._planned(turns, self.scout)).is_legal:
                    return plain
                obvious = obvious or plain
        refused = replace(self.cleared(), planned=True, unreachable=placed(mover, pose))
        if not self.is_plannable:
            why = Message(
                "{name} moves too far for the planners. Click the ground to lay its move.",
                name=mover.name,
            )
            return obvious or replace(refused, why=why)
        plan = self.table.route(mover.name, pose.point, facing, aiming.snap, _SAME_FACING, budget=0)
        if plan.found:
            found = self.following(plan)
            whole = self._planned(self.motion.with_turns(found.turns, round), found.scout)
            is_near = _is_near(whole.aiming.end(whole.turns), pose.point, facing, aiming.snap)
            return whole if is_near and whole.is_legal else found
        miss = plan.nearest
        if miss is not None and _is_near(footprint(miss.end).pose, pose.point, facing, _SAME_PLACE):
            obvious = obvious or self._planned(miss.turns, miss.scout)
        why = Message("No move lands there: {why}", why=plan.reason)
        return obvious or replace(refused, why=why, miss=miss)

    @property
    def _arguments(self) -> dict[str, Any]:
        move = {"name": self.mover.name, "turns": self.turns, "scout": self.scout}
        charge = {"target": self.target, "rolls": self.rolls, "offset": self.offset}
        return move | {k: v for k, v in charge.items() if self.target and v is not None}

    def _stopped_in_time(self) -> Draft | None:
        """As much of the move as is legal."""
        if not (moves := self.aiming.shorter(self.turns)):
            return None
        legal = compress(moves, self.table.check_many(self.mover.name, moves, self.scout).legal)
        return next((self._planned(turns, self.scout) for turns in legal), None)

    def _planned(self, turns: Turns, scout: str) -> Draft:
        return replace(self.cleared(), turns=turns, scout=scout, planned=True)


def _misses(ghost: Formation, x: Any, y: Any, facing: Any) -> Any:
    """How far each landing is from the ghost, counting its facing."""
    askew = np.abs(shortest_turn(np.asarray(facing - ghost.facing))) / _DEGREES_A_UD
    return np.hypot(x - ghost.at[0], y - ghost.at[1]) + askew


def _is_near(pose: Pose, point: Point, facing: float | None, within: float) -> bool:
    askew = 0 if facing is None else abs(turn_between(pose.facing, facing))
    return math.dist(pose.point, point) < within and askew <= 2 * _SAME_FACING
