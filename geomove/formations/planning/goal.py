"""What a search or a proof is after."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from geomove.core import limits
from geomove.core.errors import BadArgument
from geomove.formations.geometry import TOLERANCE, Floats
from geomove.formations.hot.scene import Outcome, Scene
from geomove.formations.pieces import Formation

# The excess that a planner allows itself: well inside the referee's, so that the two agree.
SAFE = TOLERANCE / 10


@dataclass(frozen=True)
class Goal(ABC):
    """A legal chain in `scene` with one of those numbers of `links`, at the least cost.

    No link may point more than `arc` from the mover's facing. A search follows up a part of a
    chain that breaks a rule by `leeway` or less, in the hope of mending it.
    """

    scene: Scene
    links: range
    arc: float = math.inf
    leeway: float = 0.12

    @abstractmethod
    def weigh(self, turns: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        """The cost of each whole chain, and by how much it fails."""

    @abstractmethod
    def promise(self, turns: Floats, outcome: Outcome) -> Floats:
        """A cost that no chain can beat if it starts with each of these parts."""

    def misses(self, outcome: Outcome, spreads: Floats, whole: bool) -> Floats:
        """By how much every chain in each box must miss the goal, whatever the rules say."""
        return np.zeros(len(outcome.x))

    def endings(self, turns: Floats) -> Floats:
        """These chains, with their last turns changed if the goal dictates them."""
        return turns


def turning(turns: Floats) -> Floats:
    """The total of each chain's turns, in degrees."""
    total: Floats = np.fmax(np.abs(turns), 0) @ np.ones(turns.shape[1])
    return total


def link_counts(turns: Floats) -> Floats:
    counts: Floats = ~np.isnan(turns) @ np.ones(turns.shape[1])
    return counts


def padded(turns: Floats, width: int) -> Floats:
    wide = np.full((len(turns), width), np.nan)
    wide[:, : turns.shape[1]] = turns
    return wide


def unpadded(row: Floats) -> tuple[float, ...]:
    return tuple(turn + 0.0 for turn in row.tolist() if turn == turn)


def require_plannable(mover: Formation) -> None:
    if mover.move > limits.PLANNED_MOVE:
        raise BadArgument(
            f"{mover.name} has a move of {mover.move}; the limit for the planners is"
            f" {limits.PLANNED_MOVE}. Lower it, or lay the chain yourself and check it."
        )
