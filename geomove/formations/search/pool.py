"""The moves that a search holds, and choosing among them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geomove.formations.engine.judge import Outcome
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.search import grids

# The most excess that a planner takes for legal: well inside the referee's, so that the two agree.
SAFE = TOLERANCE / 10
# Penalties: what a UD of excess adds to a move's cost. A low one favours moves that would be
# cheap if they were mended, and a high one those that are nearly legal.
PENALTY_LOW, PENALTY_MEDIUM, PENALTY_HIGH = 3.0, 12.0, 30.0
# With this one, only a move that is legal but for a hair can compete with a legal one.
PENALTY_STRICT = 1e4
# Moves that land in one cell of this size, in UD and degrees, count as alike.
_CELL = 0.4, 30.0
# First turns that differ by about this many degrees go different ways round an obstacle.
_FIRST_TURNS_APART = 60
# The best move of each number of steps is followed up if it is within this of the best of all.
_CLOSE = 0.3


class Pool(NamedTuple):
    """Moves as rows of one width, with each one's cost, excess and landing.

    `step` is about how many degrees each move is to be varied by next.
    """

    rows: Floats
    cost: Floats
    excess: Floats
    x: Floats
    y: Floats
    facing: Floats
    step: Floats

    @property
    def legal(self) -> bool:
        return bool((self.excess <= SAFE).any())

    @property
    def least(self) -> float:
        """The cost of the best legal move."""
        return float(self.cost.min(where=self.excess <= SAFE, initial=np.inf))

    def take(self, rows: Sequence[int] | np.ndarray) -> Pool:
        return Pool(*[column.take(rows, axis=0) for column in self])

    def order(self) -> np.ndarray:
        """The rows of the legal moves by cost, then of the others by how badly they fail."""
        return np.lexsort((self.cost, np.where(self.excess > SAFE, self.excess, 0)))

    def best(self) -> int:
        """The first row of that order, which takes no sorting."""
        [soundest] = (self.excess <= max(SAFE, self.excess.min())).nonzero()
        return int(soundest[self.cost[soundest].argmin()])

    def ranked(self) -> Pool:
        return self.take(self.order())


def joined(pools: Sequence[Pool]) -> Pool:
    return Pool(*map(np.concatenate, zip(*pools, strict=True)))


def best_apart(
    places: Outcome | Pool, score: Floats, cell: float, angle: float, most: int | None = None
) -> NDArray[np.intp]:
    """The index of the least score in each cell of place and facing, the least first."""
    rows = grids.best_in_cells(places.x, places.y, places.facing, score, cell, angle)
    scores = score[rows]
    if most is not None and len(rows) > 4 * most:  # a partition is far quicker than a sort
        [few] = (scores <= np.partition(scores, most)[most]).nonzero()
        rows, scores = rows[few], scores[few]
    ranked: NDArray[np.intp] = rows[scores.argsort(kind="stable")[:most]]
    return ranked


def shortlist(pool: Pool, count: int) -> Pool:
    """About `count` moves that land apart: half of them cheap, and half nearly legal."""
    scores = (pool.cost + penalty * pool.excess for penalty in (PENALTY_LOW, PENALTY_HIGH))
    kept = np.zeros(len(pool.cost), bool)
    for score in scores:
        kept[best_apart(pool, score, *_CELL, count // 2)] = True
    # The best that is legal, or legal but for a hair, must not give way to one that cuts a corner.
    kept[pool.best()] = kept[(pool.cost + PENALTY_STRICT * pool.excess).argmin()] = True
    return pool.take(kept.nonzero()[0])


def choose_parents(pool: Pool, steps: Floats, count: int) -> Pool:
    """The `count` most promising moves, no two alike. `steps` has the number of steps of each.

    First comes the best move, then the best of each number of steps, and then the cheap and the
    nearly legal take turns.
    """
    illegal = pool.excess > SAFE
    # Moves are alike only if they also start the same way, and take as many steps. So the
    # others are shifted into cells far away.
    first_turns = np.rint(pool.rows[:, 0] / _FIRST_TURNS_APART)
    apart = pool._replace(x=pool.x + 1000 * steps + 100_000 * first_turns)
    cheap = best_apart(apart, pool.cost + PENALTY_LOW * pool.excess, *_CELL, count)
    score = pool.cost + PENALTY_HIGH * pool.excess + illegal
    sound = best_apart(apart, score, *_CELL)
    near_best = sound[score[sound] < score[sound[0]] + _CLOSE]
    firsts: dict[float, int] = {}
    for row, count_of_steps in zip(near_best.tolist(), steps[near_best].tolist(), strict=True):
        firsts.setdefault(count_of_steps, row)
    by_turns = chain.from_iterable(zip(cheap.tolist(), sound[:count].tolist(), strict=False))
    rows = dict.fromkeys([pool.best(), *firsts.values(), *by_turns])
    return pool.take(np.array(list(rows)[:count]))
