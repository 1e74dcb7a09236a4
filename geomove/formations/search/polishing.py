"""Local search: improving the best moves of a pool by small variations.

Nothing here is left to chance. The noise is a fixed table, so a search always ends the same way.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from geomove.formations.model.geometry import Floats
from geomove.formations.search import breeding
from geomove.formations.search.pool import (
    PENALTY_HIGH,
    PENALTY_MEDIUM,
    PENALTY_STRICT,
    SAFE,
    Pool,
    chosen,
    joined,
)
from geomove.formations.search.space import Goal, Space, tried

_FINEST_STEP = 1e-7
# A search goes on while its last few rounds together have gained this much.
_LAST_ROUNDS, _WORTHWHILE_GAIN = 4, 5e-4
# A move that is dearer than another by this much will not catch up.
BEATEN = 0.1
# A cloud follows one in so many of its members. With more of them it settles before it is through.
_BROOD_AN_ELITE = 8
# In a tight gap, cutting a corner saves more than a fixed penalty takes, and a cloud would settle
# on an illegal move. So the penalty grows by this factor each round.
_PENALTY_GROWTH = 1.05
# An illegal move is worth more rounds if, with its penalty, it is this much cheaper than the best.
_WORTH_MENDING = 0.005
# A move that breaks a rule by less than `_HAIR` is mended with next to no regard for its cost.
_HAIR = 5e-5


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
            gaining = _is_gaining(history)
            if pool.step.max() <= _FINEST_STEP or (number + 1 >= stage.rounds and not gaining):
                break
    return pool.ranked()


def descended(goal: Goal, pool: Pool, stage: Stage, to_beat: float = math.inf) -> Pool:
    """`pool`, and what its best moves lead to down valleys too narrow for blind variation."""
    starts = chosen(pool, goal.space.step_counts(pool.rows), stage.parents)
    starts.step[:] = stage.step
    return joined([pool, _follow_clouds(goal, starts, stage, PENALTY_MEDIUM, to_beat)]).ranked()


def mended(goal: Goal, pool: Pool, stage: Stage, to_beat: float) -> Pool:
    """`pool`, and legal moves next to those that would cost less than `to_beat` but for a hair.

    The legal ones may lie within a millionth of a UD, which steps of the usual size pass over.
    """
    scores = pool.cost + PENALTY_STRICT * pool.excess
    hopeful = (pool.excess > SAFE) & (pool.excess < _HAIR) & (pool.cost < to_beat - _WORTH_MENDING)
    if not len(rows := np.flatnonzero(hopeful)):
        return pool
    starts = pool.take(rows[scores[rows].argsort(kind="stable")[: stage.parents]])
    starts.step[:] = stage.step * np.degrees(starts.excess)
    return joined([pool, _follow_clouds(goal, starts, stage, PENALTY_STRICT, to_beat)]).ranked()


def _follow_clouds(goal: Goal, best: Pool, stage: Stage, penalty: float, to_beat: float) -> Pool:
    """The `best` moves, each replaced by the best that a cloud of variations round it comes to.

    Each round, a cloud shifts to its best members and takes their shape, as in CMA-ES. So it learns
    to slide along several limits at once. The extra rounds go on while some cloud may yet give a
    legal move that costs less than `to_beat`.
    """
    space, first_steps = goal.space, best.step.copy()
    (count, width), elite = best.rows.shape, stage.brood // _BROOD_AN_ELITE
    weights = np.log(elite + 0.5) - np.log(np.arange(1, elite + 1))
    weights = (weights / weights.sum())[:, None]
    middles, firsts = best.rows.copy(), stage.brood * np.arange(count)[:, None]
    trends, least_shape = np.zeros_like(middles), 1e-14 * np.eye(width)
    # At first a cloud varies headings. A turn that the next step did not undo would swing all the
    # rest of a long move out of its gap.
    sways = space.scales * (np.eye(width) - np.eye(width, k=-space.step_width))
    shapes = first_steps[:, None, None] ** 2 * (sways @ sways.T)
    # NumPy is slow to spread a short row over many.
    lows, highs = (np.tile(row, (count * stage.brood, 1)) for row in (space.low, space.high))
    history: list[float] = []
    for number in range(stage.rounds + stage.more):
        at = 7919 * number % (len(noise()) - stage.brood * width)
        draws = noise()[at : at + stage.brood * width].reshape(-1, width)
        steps = draws @ np.linalg.cholesky(shapes + least_shape).mT
        cloud = middles.repeat(stage.brood, axis=0) + steps.reshape(-1, width)
        young = tried(goal, np.minimum(np.maximum(cloud, lows), highs))
        penalty *= _PENALTY_GROWTH
        scores = (young.cost + penalty * young.excess).reshape(count, -1)
        moves = steps.reshape(-1, width).take(scores.argsort(axis=1)[:, :elite] + firsts, axis=0)
        weighted = weights * moves
        middles += weighted.sum(axis=1)
        shapes = (shapes + weighted.mT @ moves) / 2
        history.append(least := _select(space, best, young, trends))
        mendable = scores.min() < min(least, to_beat) - _WORTH_MENDING
        catching_up = _is_gaining(history) and least < to_beat + BEATEN
        if number + 1 >= stage.rounds and not (mendable or catching_up):
            break
    best.step[:] = first_steps / 10
    return best


def _is_gaining(costs: Sequence[float]) -> bool:
    """Whether the last few rounds, which left these least `costs`, were worth their time."""
    return len(costs) > _LAST_ROUNDS and costs[-1] < costs[-1 - _LAST_ROUNDS] - _WORTHWHILE_GAIN


def _select(space: Space, pool: Pool, young: Pool, trends: Floats) -> float:
    return breeding.select(tuple(pool), tuple(young), trends, space.scales, SAFE, PENALTY_HIGH)
