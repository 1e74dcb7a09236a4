"""From where a player points in the editor to a move. Each motion has its own way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from geomove.core.fields import Point
from geomove.formations.model.geometry import Pose, shortest_turn
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position

_STRAIGHT = 2  # degrees within which a turn is taken to be meant as none


@dataclass(frozen=True)
class Aiming(ABC):
    position: Position
    mover: Formation
    scout: str

    # UD from its ghost within which a move may land.
    snap: ClassVar[float] = 0.3
    # Whether a dragged formation keeps its facing, unless the player says otherwise.
    keeps_facing: ClassVar[bool] = True

    @abstractmethod
    def is_full(self, turns: Turns) -> bool:
        """Whether nothing more can be added to the move."""

    @abstractmethod
    def extended(self, turns: Turns, point: Point) -> Turns:
        """The move with one more link or step, which goes towards `point`."""

    @abstractmethod
    def straight(self, distance: float) -> Turns:
        """The move straight ahead that goes most nearly so far, even if it is too long."""

    @abstractmethod
    def plain_moves(self, point: Point, facing: float | None) -> Iterator[Turns]:
        """The moves that a player would think of first, to land at about that point and facing.

        To hit the very pixel a planner would zigzag, in fractions of a degree, which nobody means.
        """

    def turned(self, turns: Turns, degrees: float) -> Turns | None:
        """The move with a turn at its end; None if the motion has no turn on the spot."""
        return None

    def lengthened(self, turns: Turns, by: float) -> Turns | None:
        """The move going that much further at its end, or less far; None if it cannot."""
        return None

    def shorter(self, turns: Turns) -> list[Turns]:
        """The same move stopped ever earlier; none if it cannot stop just anywhere."""
        return []

    def end(self, turns: Turns) -> Pose:
        path = self.position.motion.lay(self.position, self.mover, turns, self.scout)
        return footprint(path.end).pose


def turn_between(facing: float, other: float) -> float:
    return float(shortest_turn(np.array(other - facing, float)))


def best_turn(miss: Callable[[float], float]) -> int:
    """The whole degrees that miss by least, found by ever finer steps."""
    best = min(range(-150, 181, 30), key=miss)
    for step in (10, 3, 1):
        best = min((best, best - step, best + step, best - 2 * step, best + 2 * step), key=miss)
    return best


def meant_turn(turn: float) -> float:
    """The turn that a hand means: whole degrees, and none if it is nearly straight."""
    return 0.0 if abs(round(turn)) <= _STRAIGHT else float(round(turn))
