"""From where a player points to steps of wheels or pivots."""

from __future__ import annotations

import math
from collections.abc import Iterator

from geomove.core.fields import Point
from geomove.formations.aiming import Aiming, best_turn, meant_turn, turn_between
from geomove.formations.manoeuvres.steps import is_shift
from geomove.formations.manoeuvres.traits import march, shifts_with_pivots
from geomove.formations.model.geometry import Pose
from geomove.formations.model.path import Turns


class StepAiming(Aiming):
    snap = 0.5
    keeps_facing = False  # since to keep it would take two turns, which few formations have

    def is_full(self, turns: Turns) -> bool:
        return any(map(is_shift, turns))

    def extended(self, turns: Turns, point: Point) -> Turns:
        def seen_after(turn: float) -> Point:
            return _seen(self.end((*turns, (turn, 0.0))), point)

        def miss(turn: float) -> float:
            across, along = seen_after(turn)
            return math.hypot(across, min(along, 0))

        turn = meant_turn(best_turn(miss))
        return (*turns, (turn, max(round(seen_after(turn)[1], 1), 0.0)))

    def straight(self, distance: float) -> Turns:
        return ((0.0, distance),)

    def plain_moves(self, point: Point, facing: float | None) -> Iterator[Turns]:
        """Straight ahead or a shift; a turn before the run or after it; or one at each end."""
        whole = 0.0 if facing is None else round(turn_between(self.mover.facing, facing), 6)
        x, y, _ = self.end(((whole, 0.0),))
        across, along = (round(by, 1) for by in _seen(Pose(x, y, self.mover.facing), point))
        last = ((whole, 0.0),) if whole else ()
        if whole:
            yield self._dogleg(point, whole, whole)
        may_shift = not whole or shifts_with_pivots(self.position.rules)
        if along > 0 or (along and may_shift):
            yield ((0.0, along), *last)
        if across and may_shift:
            yield ((0.0, 0.0, across), *last)
        if facing is None:
            yield self.extended((), point)
            return

        def miss(first: float) -> float:
            return math.dist(self.end(self._dogleg(point, first, whole)).point, point)

        yield self._dogleg(point, float(best_turn(miss)), whole)

    def turned(self, turns: Turns, degrees: float) -> Turns | None:
        if self.is_full(turns) and not shifts_with_pivots(self.position.rules):
            return None
        if turns and not any(turns[-1][1:]):
            turns, degrees = turns[:-1], turns[-1][0] + degrees
        turn = turn_between(0, degrees)
        return (*turns, (turn, 0.0)) if turn else turns

    def lengthened(self, turns: Turns, by: float) -> Turns | None:
        *before, (turn, length, *sideways) = turns or [(0.0, 0.0)]
        length = round(length + by, 6)
        if sideways or self.is_full(tuple(before)):
            return None
        if before or turn:  # only a move of one straight step may go backward
            length = max(length, 0.0)
        return (*before, (turn, length)) if turn or length else tuple(before)

    def shorter(self, turns: Turns) -> list[Turns]:
        """The last step that goes anywhere is cut back, a tenth of a UD at a time."""
        last = max((n for n, step in enumerate(turns) if any(step[1:])), default=None)
        if last is None:
            return []
        *head, length = turns[last]
        furthest = min(abs(length), march(self.mover))
        lengths = (math.copysign(n / 10, length) for n in range(math.ceil(10 * furthest), 0, -1))
        return [(*turns[:last], (*head, cut), *turns[last + 1 :]) for cut in lengths]

    def _dogleg(self, point: Point, first: float, whole: float) -> Turns:
        """A turn, a run as near to the point as it goes, and the rest of the `whole` turn."""
        rest = ((turn, 0.0),) if (turn := turn_between(first, whole)) else ()
        x, y, _ = self.end(((first, 0.0), *rest))
        _, along = _seen(Pose(x, y, self.mover.facing + first), point)
        return ((first, max(round(along, 1), 0.0)), *rest)


def _seen(pose: Pose, point: Point) -> Point:
    """How far the point is to the right of the pose, and how far ahead."""
    across, along = pose.sees(point)
    return across, along
