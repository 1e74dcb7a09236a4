"""The points that a formation could charge by a chain, if an enemy of no size stood there."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import full_run
from geomove.formations.chains.space import ChainSpace
from geomove.formations.engine.compiling import kernel
from geomove.formations.engine.maths import (
    Array,
    Numbers,
    hypot,
    least,
    most,
    pick,
    sin_cos,
    turned,
)
from geomove.formations.model.geometry import Floats, Rect, all_moved
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.planning import areas
from geomove.formations.search.exploring import CELL, LEEWAY, MoveGrid, Spots
from geomove.formations.search.polishing import noise
from geomove.formations.search.pool import SAFE

# The prefixes that the first chains grow from, and the most rounds of pushing the edge outwards.
_PREFIXES, _ROUNDS = 500, 60
# A point is charged from any facing, so two sectors of facing are enough.
_SECTORS = 2
# A first sample has this many points for each square UD within the lever, within these limits.
_DENSITY, _FEWEST, _MOST = 250, 4000, 400_000
# The places round the contact that take turns. Twice a prime, so that no fan keeps in step.
_SAMPLES = 1502
# Exactly the engage gap falls short, so a point on its rim is put this far inside.
_INSIDE = 0.002
# The region's margin round the points found: half a cell.
_MARGIN = 0.05
# A range beyond this, which takes enormous bases, is mapped in cells that grow with it.
_FINE_RANGE = 25.0


def chargeable(position: Position, mover: Formation, taken: BaseGeometry) -> BaseGeometry:
    """The ground where a legal chain charges a point. What is `taken` is not explored."""
    scale = max(position.motion.charge_range(mover) / _FINE_RANGE, 1.0)
    taken, grids = taken.buffer(-2 * CELL * scale, quad_segs=1), list[MoveGrid]()
    for scout in footprint(mover).scouts:
        reached = grids[0].reached if grids else None
        grids.append(_Explorer(position, mover, scout, scale).explored(taken, reached))
    x, y = np.hstack([(spots.x, spots.y) for spots in map(MoveGrid.legal, grids)]) / scale
    return shapely.transform(areas.around(x, y, _MARGIN), lambda points: points * scale)


class _Explorer:
    """Finds the points that one scout can charge. Each chain is judged with a point of its own.

    The *contact* is the part of the landed body that must come near the target.
    """

    def __init__(self, position: Position, mover: Formation, scout: str, scale: float) -> None:
        self._scale = scale
        self._space = ChainSpace(ChainJudge.of(position, mover, scout))
        self._charging = ChainJudge.of(position, mover, scout, any_target=True)
        self._rng, self._gap = np.random.default_rng(0), position.rules.engage_gap
        self._far = position.motion.charge_range(mover)
        shape, by_body = footprint(mover), position.rules.charge_contact == "any"
        left, rear, right, _ = shape.frame if by_body else shape.scout_base(scout)
        offset, ahead = shape.scout_offset(scout), full_run(mover, position.rules) - 1
        # What must come near the target, as seen from the far edge of the last link.
        self._contact = Rect(left - offset, rear + ahead, right - offset, ahead)
        self._lever = math.hypot(max(offset - left, right - offset), ahead + 1) + self._gap
        # A charge that is halted has its contact further back.
        halted = self._contact._replace(rear=self._contact.rear - self._charging.limits.slide)
        self._in_range = tuple(map(float, (*halted, self._gap - _INSIDE)))

    def explored(self, taken: BaseGeometry, reached: np.ndarray | None) -> MoveGrid:
        grid = MoveGrid(self._space, self._far, _SECTORS, reached, CELL * self._scale)
        if reached is None:
            grid.exclude(taken, self._charging.start.point)
        samples = self._samples()
        wanted = min(
            max(_FEWEST, int(_DENSITY * math.pi * (self._lever / self._scale) ** 2 / 2)), _MOST
        )
        for turns in self._space.covering(_PREFIXES, LEEWAY / 4):
            turns = np.repeat(turns, wanted // len(turns) + 1, axis=0)
            grid.add(self._charged(grid, turns, samples, np.empty((2, 0))))
        grid.fill(partial(self._varied, grid), _ROUNDS, self._lever)
        return grid

    def _samples(self) -> Floats:
        """Points to the right of and ahead of a far edge: all round the contact, or on its rim."""
        (left, rear, right, front), gap = self._contact, self._gap
        low, high = (left - gap, min(rear - gap, -1)), (right + gap, front + gap)
        points = self._rng.uniform(low, high, (_SAMPLES, 2))
        # A last link that is cut to next to nothing may go where a whole one may not.
        points[::4, 1] = self._rng.uniform(rear - front - 1 - gap / 2, -0.9, len(points[::4]))
        # The front corners reach furthest, so every other point is just in range of one.
        angles = self._rng.uniform(-math.pi / 2, math.pi / 2, _SAMPLES // 2)
        points[1::2, 0] = np.where(angles > 0, right, left) + gap * np.sin(angles)
        points[1::2, 1] = front + gap * np.cos(angles)
        return points.T.copy()

    def _varied(self, grid: MoveGrid, turns: Floats, parents: Spots) -> Spots:
        far = self._charging.far_edges(parents.turns)
        seen = all_moved(0 * far.x, 0 * far.x, -far.facing, parents.x - far.x, parents.y - far.y)
        return self._charged(grid, turns, np.array(seen), np.array([parents.x, parents.y]))

    def _charged(self, grid: MoveGrid, turns: Floats, seen: Floats, aims: Floats) -> Spots:
        far, points = self._charging.far_edges(turns), np.empty((2, len(turns)))
        shifts = noise()[self._rng.integers(len(noise()) // 2) :]
        _place(*far, seen, aims, shifts, self._in_range, CELL * self._scale, points)
        worth = grid.outlying(*points)
        turns, points = turns.take(worth, axis=0), points.take(worth, axis=1)
        outcome = self._charging.charge_points(turns, points, give_up=LEEWAY)
        (x, y), start = points, self._charging.start
        _rank(x, y, start.x, start.y, outcome.excess)
        return Spots(turns, x, y, outcome.facing, outcome.excess)


@kernel
def _place(
    x: Array,
    y: Array,
    facing: Array,
    seen: Array,
    aims: Array,
    shifts: Array,
    in_range: Numbers,
    cell: float,
    points: Array,
) -> None:
    """Fill `points` with one to charge for each far edge, drawn in until it is `in_range`.

    `seen` has points to the right of and ahead of an edge. With no `aims`, the edges take those in
    turn. Otherwise the edges come in broods, each with its parent's point both as `seen` and, on
    the table, in `aims`. A third of a brood carry that point along, and the rest aim at its place.
    """
    left, rear, right, front, gap = in_range
    for i in range(len(x)):  # on its own, this goes in vectors
        points[0, i], points[1, i] = sin_cos(facing[i])
    broods = aims.shape[1]
    brood = len(x) // broods if broods else 1
    for first in range(len(x) // brood):
        n = first % seen.shape[1]
        for i in range(first * brood, (first + 1) * brood):
            sin, cos = points[0, i], points[1, i]
            across, along, shift = seen[0, n], seen[1, n], cell / 2 if broods else 0.0
            if broods and i % 3:
                across, along = turned(aims[0, n] - x[i], aims[1, n] - y[i], sin, cos)
                shift = cell
            across += shift * shifts[2 * i & 32767]
            along += shift * shifts[(2 * i + 1) & 32767]
            near_x, near_y = least(most(across, left), right), least(most(along, rear), front)
            share = gap / most(hypot(across - near_x, along - near_y), gap)
            across, along = near_x + share * (across - near_x), near_y + share * (along - near_y)
            points[0, i] = x[i] + across * cos + along * sin
            points[1, i] = y[i] - across * sin + along * cos


@kernel
def _rank(x: Array, y: Array, start_x: float, start_y: float, excess: Array) -> None:
    """Make each legal excess a rank. The furthest in a cell is kept, so the edge creeps outward."""
    for i in range(len(x)):
        rank = -1 - hypot(x[i] - start_x, y[i] - start_y)
        excess[i] = pick(excess[i] <= SAFE, rank, abs(excess[i]))
