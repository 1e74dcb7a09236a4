"""Local search: improving the best moves of a pool by small variations.

Nothing here is left to chance. The noise is a fixed table, so a search always ends the same way.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from geomove.formations.model.geometry import Floats
from geomove.formations.search import breeding
from geomove.formations.search.pool import (
    PENALTY_HIGH,
    PENALTY_MEDIUM,
    SAFE,
    Pool,
    chosen,
    joined,
)
from geomove.formations.search.space import Goal, Space, tried

_FINEST_STEP = 1e-7
_WORTH_A_ROUND = 5e-4


class Stage(NamedTuple):
    """Keep so many `parents`, and give each a `brood` of variations in each of so many `rounds`.

    Up to so many `more` rounds follow while the best keeps gaining. A change is usually of
    `step` degrees at first, if the stage before had not settled on more.
    """

    parents: int
    brood: int
    rounds: int
    more: int = 0
    step: float = 0


@cache
def noise() -> Floats:
    return np.random.default_rng(0).standard_normal(100_003)


def bred(
    space: Space, parents: Floats, steps: Floats, trends: Floats, brood: int, at: int
) -> Floats:
    """A `brood` of variations of each parent, taken from a fixed table from `at` on."""
    children = np.empty((len(parents), brood, space.width))
    table = tuple(breeding.variations(space.width, space.step_width))
    breeding.breed(parents, steps, trends, table, at, space.low, space.high, space.scales, children)
    return children.reshape(-1, space.width)


def polished(goal: Goal, pool: Pool, stages: Sequence[Stage]) -> Pool:
    """The best of `pool`, improved by stages, and ranked."""
    at = len(pool.cost)
    for stage in stages:
        pool = chosen(pool, goal.space.step_counts(pool.rows), stage.parents)
        pool.step[:] = np.maximum(pool.step, stage.step)
        trends = np.zeros_like(pool.rows)
        history: list[float] = []
        for number in range(stage.rounds + stage.more):
            at += 7919
            young = tried(goal, bred(goal.space, pool.rows, pool.step, trends, stage.brood, at))
            history.append(_select(goal.space, pool, young, trends))
            if goal.whole_degrees:
                np.maximum(pool.step, 1, out=pool.step)
            gaining = len(history) > 4 and history[-1] < history[-5] - _WORTH_A_ROUND
            if pool.step.max() <= _FINEST_STEP or (number + 1 >= stage.rounds and not gaining):
                break
    return pool.ranked()


def descended(goal: Goal, pool: Pool, stage: Stage) -> Pool:
    """`pool`, and what its best moves lead to down valleys too narrow for blind variation.

    Each is the middle of a cloud of moves, which shifts to its best members and takes their
    shape, as in CMA-ES. So it learns to slide along two or three limits at once.
    """
    best, space = chosen(pool, goal.space.step_counts(pool.rows), stage.parents), goal.space
    (count, width), elite = best.rows.shape, stage.brood // 4
    weights = np.log(elite + 0.5) - np.log(np.arange(1, elite + 1))
    weights = (weights / weights.sum())[:, None]
    middles, firsts = best.rows.copy(), stage.brood * np.arange(count)[:, None]
    trends, least_shape = np.zeros_like(middles), 1e-12 * np.eye(width)
    shapes = np.tile(np.diag(stage.step * space.scales) ** 2, (count, 1, 1))
    # NumPy is slow to spread a short row over many.
    lows, highs = (np.tile(row, (count * stage.brood, 1)) for row in (space.low, space.high))
    for number in range(stage.rounds):
        at = 7919 * number % (len(noise()) - stage.brood * width)
        draws = noise()[at : at + stage.brood * width].reshape(-1, width)
        steps = draws @ np.linalg.cholesky(shapes + least_shape).mT
        cloud = middles.repeat(stage.brood, axis=0) + steps.reshape(-1, width)
        young = tried(goal, np.minimum(np.maximum(cloud, lows), highs))
        scores = (young.cost + PENALTY_MEDIUM * young.excess).reshape(count, -1)
        moves = steps.reshape(-1, width).take(scores.argsort(axis=1)[:, :elite] + firsts, axis=0)
        weighted = weights * moves
        middles += weighted.sum(axis=1)
        shapes = 0.4 * shapes + 0.6 * weighted.mT @ moves
        _select(space, best, young, trends)
    best.step[:] = stage.step / 10
    return joined([pool, best]).ranked()


def _select(space: Space, pool: Pool, young: Pool, trends: Floats) -> float:
    return breeding.select(tuple(pool), tuple(young), trends, space.scales, SAFE, PENALTY_HIGH)
