"""Local search: improving the best moves of a pool by small variations.

`polished` gives each parent a brood of children, and keeps the best. `descended` follows valleys
that are too narrow for that, and `mended` makes legal the moves that fail by a hair. All variation
is read from fixed tables, so a search always ends the same way.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from geomove.formations.engine.compiling import inlined, kernel, part
from geomove.formations.engine.maths import Array, least, most, pick
from geomove.formations.model.geometry import Floats
from geomove.formations.search.pool import (
    PENALTY_HIGH,
    PENALTY_MEDIUM,
    PENALTY_STRICT,
    SAFE,
    Pool,
    choose_parents,
    joined,
)
from geomove.formations.search.space import Goal, Space, tried

# Each round reads the tables of variation this much further on. A prime seldom repeats.
ROUND_STRIDE = 7919
# A move that is dearer than another by this much will not catch up.
BEATEN = 0.1
# A step, in degrees, stays between what could still matter and what loses a move's shape.
_FINEST_STEP, _LARGEST_STEP = 1e-7, 20.0
# A search goes on while its last few rounds together have gained this much.
_LAST_ROUNDS, _WORTHWHILE_GAIN = 4, 5e-4
# Added to the score of an illegal child, so that any legal one beats it.
_ILLEGAL = 1e4
# What any turn at all costs, so that a hair of a turn gives way to none.
_BEND = 1e-4
# The number of variations, and of their kinds. Powers of two, so that a mask wraps round them.
_VARIATIONS, _KINDS = 2048, 8
_CLEAR, _ONWARD = 5, 6

# A cloud follows one in so many of its members. With more of them it settles too soon.
_BROOD_AN_ELITE = 8
# In a tight gap, cutting a corner saves more than a fixed penalty takes, and a cloud would settle
# on an illegal move. So the penalty grows by this factor each round.
_PENALTY_GROWTH = 1.05
# An illegal move is worth more work if it is this much cheaper than the best legal one.
_WORTH_MENDING = 0.005
# A move that breaks a rule by less than this is mended with next to no regard for its cost.
_HAIR = 5e-5


class Effort(NamedTuple):
    """Keep so many `parents`, and give each a `brood` of children in each of so many `rounds`.

    Up to `extra_rounds` follow while they are worth it. A child first differs from its parent by
    about `step` degrees.
    """

    parents: int
    brood: int
    rounds: int
    extra_rounds: int = 0
    step: float = 0


@cache
def noise() -> Floats:
    """A fixed table of normal random numbers."""
    return np.random.default_rng(0).standard_normal(100_003)


def bred(
    space: Space, parents: Floats, steps: Floats, trends: Floats, brood: int, at: int
) -> Floats:
    """A `brood` of variations of each parent, taken from a fixed table from `at` on."""
    children = np.empty((len(parents), brood, space.width))
    table = tuple(_variations(space.width, space.step_width))
    _breed(parents, steps, trends, table, at, space.low, space.high, space.scales, children)
    return children.reshape(-1, space.width)


def polished(goal: Goal, pool: Pool, efforts: Sequence[Effort]) -> Pool:
    """The best moves of `pool`, improved by each of the `efforts` in turn, the best first."""
    at = len(pool.cost)
    for effort in efforts:
        pool = choose_parents(pool, goal.space.step_counts(pool.rows), effort.parents)
        pool.step[:] = np.maximum(pool.step, effort.step)
        trends = np.zeros_like(pool.rows)
        history: list[float] = []
        for number in range(effort.rounds + effort.extra_rounds):
            at += ROUND_STRIDE
            children = tried(goal, bred(goal.space, pool.rows, pool.step, trends, effort.brood, at))
            history.append(_select(goal.space, pool, children, trends))
            if goal.whole_degrees:
                np.maximum(pool.step, 1, out=pool.step)
            gaining = _is_gaining(history)
            if pool.step.max() <= _FINEST_STEP or (number + 1 >= effort.rounds and not gaining):
                break
    return pool.ranked()


def descended(goal: Goal, pool: Pool, effort: Effort, to_beat: float = math.inf) -> Pool:
    """`pool`, and what its best moves lead to down valleys too narrow for blind variation."""
    starts = choose_parents(pool, goal.space.step_counts(pool.rows), effort.parents)
    starts.step[:] = effort.step
    return joined([pool, _follow_clouds(goal, starts, effort, PENALTY_MEDIUM, to_beat)]).ranked()


def mended(goal: Goal, pool: Pool, effort: Effort, to_beat: float) -> Pool:
    """`pool`, and legal moves beside those that fail by a hair and cost less than `to_beat`.

    The legal ones may lie within a millionth of a UD, which steps of the usual size pass over. So
    here `effort.step` is a multiple of the angle that moves a point 1 UD away by the excess.
    """
    scores = pool.cost + PENALTY_STRICT * pool.excess
    hopeful = (pool.excess > SAFE) & (pool.excess < _HAIR) & (pool.cost < to_beat - _WORTH_MENDING)
    if not len(rows := np.flatnonzero(hopeful)):
        return pool
    starts = pool.take(rows[scores[rows].argsort(kind="stable")[: effort.parents]])
    starts.step[:] = effort.step * np.degrees(starts.excess)
    return joined([pool, _follow_clouds(goal, starts, effort, PENALTY_STRICT, to_beat)]).ranked()


def _follow_clouds(goal: Goal, best: Pool, effort: Effort, penalty: float, to_beat: float) -> Pool:
    """The `best` moves, each replaced by the best that a cloud of variations round it comes to.

    Each round, a cloud shifts to its best members and takes their shape, as in CMA-ES. So it learns
    to slide along several limits at once. The extra rounds go on while some cloud may yet give a
    legal move that costs less than `to_beat`.
    """
    space, first_steps = goal.space, best.step.copy()
    (count, width), elite = best.rows.shape, effort.brood // _BROOD_AN_ELITE
    weights = np.log(elite + 0.5) - np.log(np.arange(1, elite + 1))
    weights = (weights / weights.sum())[:, None]
    middles, firsts = best.rows.copy(), effort.brood * np.arange(count)[:, None]
    trends, least_shape = np.zeros_like(middles), 1e-14 * np.eye(width)
    # At first a cloud varies headings. A turn that the next step did not undo would swing all the
    # rest of a long move out of its gap.
    sways = space.scales * (np.eye(width) - np.eye(width, k=-space.step_width))
    shapes = first_steps[:, None, None] ** 2 * (sways @ sways.T)
    # NumPy is slow to spread a short row over many.
    lows, highs = (np.tile(row, (count * effort.brood, 1)) for row in (space.low, space.high))
    history: list[float] = []
    for number in range(effort.rounds + effort.extra_rounds):
        at = ROUND_STRIDE * number % (len(noise()) - effort.brood * width)
        draws = noise()[at : at + effort.brood * width].reshape(-1, width)
        steps = draws @ np.linalg.cholesky(shapes + least_shape).mT
        cloud = middles.repeat(effort.brood, axis=0) + steps.reshape(-1, width)
        children = tried(goal, np.minimum(np.maximum(cloud, lows), highs))
        penalty *= _PENALTY_GROWTH
        scores = (children.cost + penalty * children.excess).reshape(count, -1)
        moves = steps.reshape(-1, width).take(scores.argsort(axis=1)[:, :elite] + firsts, axis=0)
        weighted = weights * moves
        middles += weighted.sum(axis=1)
        shapes = (shapes + weighted.mT @ moves) / 2
        history.append(cheapest := _select(space, best, children, trends))
        mendable = scores.min() < min(cheapest, to_beat) - _WORTH_MENDING
        catching_up = _is_gaining(history) and cheapest < to_beat + BEATEN
        if number + 1 >= effort.rounds and not (mendable or catching_up):
            break
    best.step[:] = first_steps / 10
    return best


def _is_gaining(costs: Sequence[float]) -> bool:
    """Whether the last few rounds, which left these least `costs`, were worth their time."""
    return len(costs) > _LAST_ROUNDS and costs[-1] < costs[-1 - _LAST_ROUNDS] - _WORTHWHILE_GAIN


def _select(space: Space, pool: Pool, children: Pool, trends: Floats) -> float:
    return _keep_best(tuple(pool), tuple(children), trends, space.scales, SAFE, PENALTY_HIGH)


class _Variations(NamedTuple):
    """Ways to vary a row. The first three have a set for each number of columns in use.

    Every variation adds its `sways`, times the size of a step. One of the kind `_CLEAR` also sets
    the column `cleared` to 0, and adds what that had to its `heir`. One of the kind `_ONWARD` also
    repeats so much of the last change that paid.
    """

    sways: Floats
    cleared: np.ndarray
    heir: np.ndarray
    onward: Floats


@cache
def _variations(width: int, step_width: int) -> _Variations:
    """A fixed table, in which the kinds take turns."""
    rng, column = np.random.default_rng(0), np.arange(width)
    sign, spread = rng.standard_normal((2, _VARIATIONS, 1))
    size = sign * (0.3 + spread**2)
    draws = size * rng.standard_normal((_VARIATIONS, width))
    one, other = (rng.random((2, 1, _VARIATIONS, 1)) * (column + 1)[:, None, None]).astype(int)

    def undone(turns: Floats) -> Floats:
        """A turn that the next one undoes changes only one step's heading."""
        return turns - np.roll(turns, step_width, axis=-1) * (column >= step_width)

    kinds = (
        undone(draws),  # every heading
        undone(draws * (column >= one)),  # those from one step on
        undone(size * (column == one)),  # one heading
        size * (column == one),  # one column
        draws * ((column == one) | (column == other)),  # two columns
        size * (column == other) * (other != one),  # _CLEAR
        0.1 * draws,  # _ONWARD
        draws,  # every turn
    )
    sways = np.choose(np.arange(_VARIATIONS)[:, None] % _KINDS, kinds)
    return _Variations(sways, one[..., 0].copy(), other[..., 0].copy(), 0.5 + np.abs(sign[:, 0]))


@kernel
def _breed(
    parents: Array,
    steps: Array,
    trends: Array,
    table: Array,
    at: int,
    low: Array,
    high: Array,
    scales: Array,
    children: Array,
) -> None:
    """Fill `children` (parents × brood × columns) with varied copies of each parent's row.

    `steps` is the usual size of a change, and `trends` the last change that paid. The `table` of
    `_Variations` is read from `at` on. The next three describe the columns, as in a `Space`.
    """
    sways, cleared, heirs, onward = table
    width, at = parents.shape[1], at * _KINDS
    for p in range(len(parents)):
        last = 0
        while last + 1 < width and parents[p, last + 1] == parents[p, last + 1]:
            last += 1
        for c in range(children.shape[1]):
            n = (at + p * children.shape[1] + c) & (_VARIATIONS - 1)
            kind, one, heir = n & (_KINDS - 1), cleared[last, n], heirs[last, n]
            further = onward[n] if kind == _ONWARD else 0.0
            for k in range(width):
                value = parents[p, k]
                # The last kinds keep to the turns already made: straight on is often just right.
                step = pick((kind >= _ONWARD) & (value == 0), 0.0, steps[p])
                value += step * sways[last, n, k] * scales[k] + further * trends[p, k]
                children[p, c, k] = _clipped(value, low[k], high[k])
            if kind == _CLEAR:
                value = children[p, c, heir] + parents[p, one] / scales[one] * scales[heir]
                children[p, c, heir] = _clipped(value, low[heir], high[heir])
                children[p, c, one] = _clipped(0.0, low[one], high[one])


@kernel
def _keep_best(
    parents: Array, children: Array, trends: Array, scales: Array, safe: float, penalty: float
) -> float:
    """Replace each parent by the best of its brood, if that is better. Returns the least cost.

    The first two are pools, as plain tuples. A parent's step grows or shrinks towards the change
    that paid, and its row of `trends` follows that change. An excess over `safe` is illegal.
    """
    rows, cost, excess, x, y, facing, steps = parents
    new_rows, new_cost, new_excess, new_x, new_y, new_facing, _ = children
    brood, cheapest = len(new_rows) // len(rows), math.inf
    for p in range(len(rows)):
        best, record = -1, _score(rows, cost, excess, p, safe, penalty) - 1e-12
        for c in range(p * brood, (p + 1) * brood):
            score = _score(new_rows, new_cost, new_excess, c, safe, penalty)
            if score < record:
                best, record = c, score
        steps[p] *= 0.5
        if best >= 0:
            size = 0.0
            for k in range(rows.shape[1]):
                change = new_rows[best, k] - rows[p, k]
                change = change if change == change else 0.0
                rows[p, k], trends[p, k] = new_rows[best, k], 0.5 * trends[p, k] + change
                size = most(size, abs(change) / scales[k])
            steps[p] = least(most(0.7 * size, 1.5 * steps[p]), _LARGEST_STEP)
            cost[p], excess[p] = new_cost[best], new_excess[best]
            x[p], y[p], facing[p] = new_x[best], new_y[best], new_facing[best]
        cheapest = least(cheapest, cost[p]) if excess[p] <= safe else cheapest
    return cheapest


@part
def _score(rows: Array, cost: Array, excess: Array, i: int, safe: float, penalty: float) -> float:
    score: float = cost[i] + (_ILLEGAL + penalty * excess[i] if excess[i] > safe else 0.0)
    for k in range(rows.shape[1]):
        score += _BEND if abs(rows[i, k]) > 0 else 0.0
    return score


@inlined
def _clipped(value: float, low: float, high: float) -> float:
    """NaN stays NaN."""
    return least(high, most(low, value))
