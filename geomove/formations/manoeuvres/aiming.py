"""From where a player points to steps of wheels or pivots."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from geomove.core.fields import Point
from geomove.formations.aiming import Aiming, best_turn, meant_turn, turn_between
from geomove.formations.manoeuvres.steps import is_shift
from geomove.formations.model.geometry import Pose
from geomove.formations.model.path import Turns


class StepAiming(Aiming):
    def is_full(self, turns: Turns) -> bool:
        return bool(turns) and is_shift(turns[0])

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
        if facing is None:
            yield self.extended((), point)
            return
        turn = round(turn_between(self.mover.facing, facing), 6)
        across, along = (round(by, 1) for by in _seen(self.end(((turn, 0.0),)), point))
        if along >= 0 or not turn:
            yield ((turn, along),)
        if across and not turn:
            yield ((0.0, 0.0, across),)

    def turned(self, turns: Turns, degrees: float) -> Turns | None:
        if self.is_full(turns):
            return None
        if turns and not turns[-1][1]:
            turns, degrees = turns[:-1], turns[-1][0] + degrees
        turn = turn_between(0, degrees)
        return (*turns, (turn, 0.0)) if turn else turns


def _seen(pose: Pose, point: Point) -> Point:
    """How far the point is to the right of the pose, and how far ahead."""
    [(across, along)] = pose.seen(np.array([point])).tolist()
    return across, along
