"""The inner loops of the local search: varying rows, and keeping the best of each brood."""

from __future__ import annotations

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from geomove.formations.engine.compiling import inlined, kernel, part
from geomove.formations.engine.maths import Array, least, most, pick
from geomove.formations.model.geometry import Floats

# Both are powers of two.
_VARIATIONS, _KINDS = 2048, 8
_CLEAR, _ONWARD = 5, 6
_ILLEGAL = 1e4
# What any turn at all costs, so that a hair of a turn gives way to none.
_BEND = 1e-4
_LARGEST_STEP = 20.0


class Variations(NamedTuple):
    """Ways to vary a row. The first three have a set for each number of columns that it uses.

    Each adds its `sways`, times the size of a step. One of the kind `_CLEAR` also clears the column
    `cleared`, and lets its `heir` make up for it. `_ONWARD` adds so much of a trend.
    """

    sways: Floats
    cleared: np.ndarray
    heir: np.ndarray
    onward: Floats


@cache
def variations(width: int, step_width: int) -> Variations:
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
    return Variations(sways, one[..., 0].copy(), other[..., 0].copy(), 0.5 + np.abs(sign[:, 0]))


@kernel
def breed(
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
    `Variations` is read from `at` on. The next three describe the columns, as in a `Space`.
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
def select(
    parents: Array, young: Array, trends: Array, scales: Array, safe: float, penalty: float
) -> float:
    """Replace each parent by the best of its brood, if that is better. Returns the least cost.

    The first two are pools, as plain tuples. A parent's step grows or shrinks towards the change
    that paid, and its row of `trends` follows that change. An excess over `safe` is illegal.
    """
    rows, cost, excess, x, y, facing, steps = parents
    new_rows, new_cost, new_excess, new_x, new_y, new_facing, _ = young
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
