"""Proving that there is no charge from its last link alone.

Most charges fail because the body has nowhere to land, or nowhere that the chain could get to.
So the last link is laid at every place and heading, whatever came before it. That is a proof
over four numbers, with the run, however long the chain may be.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from geomove.formations.chains import bounds
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import last_stretch
from geomove.formations.model.geometry import TOLERANCE, Floats, shortest_turn
from geomove.formations.model.path import Landings
from geomove.formations.search.graph.ways import Ways
from geomove.formations.search.space import SURE

_FIRST_CELL, _MOST_CELLS_ACROSS, _FIRST_SPREAD = 0.8, 16, 22.5
# The ways round the obstacles are worth finding once this many boxes are left, and can be used
# once each pivot is known to within this many UD.
_MANY, _PIVOT_DOUBT = 1500, 0.1
_QUARTERS = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) / 4


class _Boxes(NamedTuple):
    """Rows of x and y of the middle of a near edge, heading and least run; and the boxes' size."""

    rows: Floats
    cell: float
    spread: float
    slide: float


def no_last_link(
    judge: ChainJudge,
    longest: float,
    budget: int,
    unwanted: Callable[[Landings, float], np.ndarray] | None = None,
) -> bool:
    """Whether `budget` boxes show that no charge is legal and no longer than `longest`.

    `unwanted` may say which landings are of no use, even if the body moved by a given length.
    """
    boxes, limits, ways = _first_boxes(judge), judge.limits, None
    while (budget := budget - len(boxes.rows)) >= 0 and boxes.cell > TOLERANCE:
        drift, sway = boxes.cell / math.sqrt(2), math.radians(boxes.spread)
        doubt = drift + limits.half_link * sway
        origins, runs = boxes.rows[:, :3].copy(), boxes.rows[:, 3:] + (0, boxes.slide)
        outcome = judge.bound_last_links(origins, drift, boxes.spread, runs, SURE)
        left = np.flatnonzero(outcome.excess <= SURE)
        if ways is None and len(left) > _MANY and doubt <= _PIVOT_DOUBT and 4 * len(left) < budget:
            ways = bounds.pivot_ways(judge, _PIVOT_DOUBT)
        links = _links_before(judge, origins[left], doubt, ways)
        possible = links < judge.mover.move
        if longest < math.inf:
            last = outcome.length[left] - drift - math.hypot(limits.slide, limits.half_link) * sway
            possible &= _way_before(judge, origins[left], links, boxes) + last <= longest
        left = left[possible]
        if unwanted:
            landings = Landings(outcome.x[left], outcome.y[left], outcome.facing[left])
            left = left[~unwanted(landings, drift + limits.lever * sway + boxes.slide / 2)]
        if not len(left):
            return True
        boxes = _quartered(boxes._replace(rows=boxes.rows[left]), limits.lever)
    return False


def _first_boxes(judge: ChainJudge) -> _Boxes:
    """Boxes over all the ground that is both in range of the start and near the target."""
    assert judge.target is not None
    limits, start = judge.limits, np.array(judge.start.point)
    far = 2 * limits.half_link + (judge.mover.move - 1) * limits.stride
    near = limits.slide + last_stretch(judge.mover, judge.position.rules)
    low, high = shapely.bounds(judge.target.body).reshape(2, 2)
    low, high = np.maximum(low - near, start - far), np.minimum(high + near, start + far)
    cell = max(_FIRST_CELL, float((high - low).max()) / _MOST_CELLS_ACROSS)
    xs, ys = (np.arange(a, b + TOLERANCE, cell) + cell / 2 for a, b in zip(low, high, strict=True))
    rows = np.zeros((len(xs), len(ys), round(180 / _FIRST_SPREAD), 4))
    rows[..., 0], rows[..., 1] = xs[:, None, None], ys[:, None]
    rows[..., 2] = np.arange(0, 360, 2 * _FIRST_SPREAD)
    return _Boxes(rows.reshape(-1, 4), cell, _FIRST_SPREAD, limits.slide)


def _quartered(boxes: _Boxes, lever: float) -> _Boxes:
    """Each box cut across its place; or else across its heading and, if that is in doubt, run."""
    rows, cell, spread, slide = boxes
    if math.radians(spread) * lever <= cell / math.sqrt(2):
        shifts, cell = np.hstack([_QUARTERS * cell, np.zeros((4, 2))]), cell / 2
    else:
        spread, slide = spread / 2, slide / 2 if slide > 2 * cell else slide
        slides = (0, slide) if slide < boxes.slide else (0,)
        shifts = np.array([(0, 0, turn, run) for turn in (-spread, spread) for run in slides])
    return _Boxes((rows[:, None] + shifts).reshape(-1, 4), cell, spread, slide)


def _links_before(judge: ChainJudge, origins: Floats, doubt: float, ways: Ways | None) -> Floats:
    """The fewest links before each last one. Each carries the pivot by its diagonal at most."""
    half, start = judge.limits.half_link, judge.start
    # Places are complex numbers here, and a turn's pivot is to one side or the other.
    across = half * np.exp(-1j * np.radians(np.append(origins[:, 2], start.facing)))
    pivots = (origins[:, :2] @ (1, 1j))[:, None] + across[:-1, None] * (-1, 1)
    firsts = complex(*start.point) + across[-1] * np.array([-1, 1])
    distances = np.minimum(np.abs(pivots - firsts[0]), np.abs(pivots - firsts[1]))
    if ways is not None:
        round_ = ways.remaining(pivots.view(float).reshape(-1, 2)).reshape(-1, 2)
        # A chain of one link may start from inside an obstacle.
        distances = np.where(distances > doubt + SURE, round_, distances)
    links: Floats = np.ceil((distances.min(axis=1) - doubt - 10 * SURE) / judge.limits.stride)
    return np.maximum(links, 0)


def _way_before(judge: ChainJudge, origins: Floats, links: Floats, boxes: _Boxes) -> Floats:
    """The least that a charge's length can have come to, at the start of each last link."""
    start = judge.start
    turned = np.abs(shortest_turn(origins[:, 2] - start.facing)) - boxes.spread
    crow = np.hypot(*(origins[:, :2] - start.point).T) - boxes.cell / math.sqrt(2)
    way: Floats = np.maximum(crow, links + judge.limits.half_link * np.radians(turned))
    return way
