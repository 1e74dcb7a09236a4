"""The way round terrain from anywhere to one place: a field of distances on a grid of cells."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.formations.model.pieces import Formation
from geomove.formations.table import Table

Floats = NDArray[np.float64]
Point = tuple[float, float]

_CELLS = 2500  # on a table of any size; a search of them takes under a millisecond
# From a cell to its neighbours. With a knight's moves, no way comes out more than 3% too long.
_STEPS = ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (2, -1), (1, 2), (1, -2))
_GRID_ERROR = 1.03
_HOPS_AHEAD = 3  # the steps of the way that a formation looks along for its heading
_ELBOW_ROOM = 1.0  # UD; a way keeps this much further from impassable terrain where it can
_BRUSHING = 0.6  # what it costs to do without that, as a share of the distance


class Places(NamedTuple):
    """Where a formation might stand. The arrays may also be columns, one row a formation."""

    x: Any
    y: Any
    facing: Any

    @classmethod
    def of(cls, formation: Formation) -> Places:
        return cls(*np.array([*formation.at, formation.facing], float)[:, None])

    def seen(self, x: Any, y: Any) -> tuple[Floats, Floats]:
        """How far a point lies to the right of each place, and ahead of it."""
        angle = np.radians(self.facing)
        east, north, sin, cos = x - self.x, y - self.y, np.sin(angle), np.cos(angle)
        return east * cos - north * sin, east * sin + north * cos

    def middles(self, depth: float) -> tuple[Floats, Floats]:
        angle = np.radians(self.facing)
        return self.x - depth / 2 * np.sin(angle), self.y - depth / 2 * np.cos(angle)


def way_to(table: Table, name: str, goal: Point) -> Way:
    """The ways by which that formation can get to a point. Other formations are left out."""
    ground = _ground(_Land(table.size, table.terrain, table), table.pace(name).passage)
    return _way(ground, ground.land.cell_of(*goal))


@dataclass(frozen=True)
class _Land:
    """A table's terrain as cells. Any `table` that has this size and terrain gives the same."""

    size: Point
    terrain: tuple[Any, ...] = field(hash=False)  # slow to hash, but quick to compare with itself
    table: Table = field(compare=False)

    @cached_property
    def cell(self) -> float:
        return math.sqrt(self.size[0] * self.size[1] / _CELLS)

    @cached_property
    def shape(self) -> tuple[int, int]:
        columns, rows = (max(round(length / self.cell), 1) for length in self.size)
        return columns, rows

    @cached_property
    def centres(self) -> Floats:
        """The x of each cell, and then the y."""
        places = (np.indices(self.shape).reshape(2, -1).T + 0.5) * self.size / self.shape
        return np.ascontiguousarray(places.T)

    @cached_property
    def rocks(self) -> Any:
        impassable = (piece for piece in self.terrain if piece.impassable)
        return shapely.union_all([self.table.ground(piece.name) for piece in impassable])

    @cached_property
    def clearance(self) -> Floats:
        """How far each cell is from impassable terrain."""
        gaps = shapely.distance(shapely.points(self.centres.T), self.rocks)
        return np.asarray(np.nan_to_num(gaps, nan=math.hypot(*self.size)))

    @cached_property
    def costs(self) -> Floats:
        costs = np.ones(self.centres.shape[1])
        for piece in (p for p in self.terrain if p.cost > 1 and not p.impassable):
            # A buffer is a copy, which matters since Shapely's index cannot be shared by threads.
            inside = shapely.contains_xy(self.table.ground(piece.name).buffer(0), *self.centres)
            costs[inside] = np.maximum(costs[inside], piece.cost)
        return costs

    @cached_property
    def steps(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
        """The two cells and the length of each step that crosses no impassable terrain."""
        (columns, rows), (x, y) = self.shape, np.indices(self.shape).reshape(2, -1)
        pairs = []
        for across, up in _STEPS:
            cells = np.flatnonzero((x + across < columns) & (y + up >= 0) & (y + up < rows))
            pairs.append([cells, cells + across * rows + up])
        one, other = np.hstack(pairs)
        lengths = np.hypot(*(self.centres[:, one] - self.centres[:, other]))
        clear = np.minimum(self.clearance[one], self.clearance[other]) > 0
        near = np.flatnonzero(clear & (self.clearance[one] + self.clearance[other] < lengths))
        lines = shapely.linestrings(self.centres.T[np.column_stack([one[near], other[near]])])
        clear[near] = ~shapely.intersects(lines, self.rocks)
        one, other = one[clear], other[clear]
        return np.append(one, other), np.append(other, one), np.tile(lengths[clear], 2)

    def cell_of(self, x: float, y: float) -> int:
        (columns, rows), (width, depth) = self.shape, self.size
        column, row = int(x / width * columns), int(y / depth * rows)
        return min(max(column, 0), columns - 1) * rows + min(max(row, 0), rows - 1)

    def cells_of(self, x: Floats, y: Floats) -> NDArray[np.intp]:
        """`cell_of`, for arrays of points that are on the table."""
        (columns, rows), (width, depth) = self.shape, self.size
        column = np.minimum((x * (columns / width)).astype(np.intp), columns - 1)
        row = np.minimum((y * (rows / depth)).astype(np.intp), rows - 1)
        return np.asarray(column * rows + row)


class _Ground:
    """The land as the middle of a formation can cross it, if that needs a `passage` so wide."""

    def __init__(self, land: _Land, passage: float) -> None:
        from scipy.sparse import csr_array  # here, as SciPy is slow to load

        self.land, half = land, passage / 2 - 1e-3
        free = shapely.box(0, 0, *land.size).buffer(-half).difference(land.rocks.buffer(half))
        # The free strip of a narrow ford may miss every cell's centre, so the nearest count too.
        self.open = shapely.contains_xy(free.buffer(0.72 * land.cell), *land.centres)
        self.open &= land.clearance > 0
        start, end, lengths = land.steps
        # One that stands with its side to a wall is in a closed cell, and must be let out.
        leaves = ~self.open[start] & (land.clearance[end] > land.clearance[start])
        kept = self.open[end] | leaves
        tight = np.clip((half + _ELBOW_ROOM - land.clearance) / _ELBOW_ROOM, 0, 2)
        costs = land.costs + _BRUSHING * tight
        weights = lengths * (costs[start] + costs[end]) / 2
        # Each step is turned round, since the search sets out from the goal.
        self.graph = csr_array((weights[kept], (end[kept], start[kept])), shape=(len(costs),) * 2)


class Way:
    """How far the middle of a formation has to go to one goal, and in which direction."""

    def __init__(self, ground: _Ground, goal: int) -> None:
        from scipy.ndimage import maximum_filter
        from scipy.sparse.csgraph import dijkstra

        land = self._land = ground.land
        straight = np.hypot(*(land.centres - land.centres[:, goal, None]))
        nearest = int(np.argmin(np.where(ground.open, straight, np.inf)))
        lengths, onward = dijkstra(ground.graph, indices=nearest, return_predecessors=True)
        reached = np.isfinite(lengths)
        # A cell in a wall takes the worst of its neighbours, so that no wall seems a short cut.
        worst = maximum_filter(np.where(reached, lengths, -1).reshape(land.shape), 3).ravel()
        cut_off = np.where(worst < 0, straight + sum(land.size), worst + land.cell)
        lengths = np.where(reached, lengths, cut_off) - straight[nearest]
        self._detours = np.maximum(lengths - _GRID_ERROR * straight - land.cell, 0)
        onward = self._ahead = np.where(onward < 0, np.arange(len(onward)), onward)
        for _ in range(_HOPS_AHEAD - 1):
            self._ahead = onward[self._ahead]

    def detour(self, x: float, y: float) -> float:
        """How much longer the way from a point is than the straight line."""
        return float(self._detours[self._land.cell_of(x, y)])

    def detours(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(self._detours[self._land.cells_of(x, y)])

    def room(self, x: float, y: float) -> float:
        """About how far a point is from impassable terrain."""
        return float(self._land.clearance[self._land.cell_of(x, y)])

    def onward(self, x: Floats, y: Floats, goal: Point) -> tuple[Floats, Floats]:
        """The length of the way from each point to the `goal`, and the bearing that it takes."""
        centres, cells = self._land.centres, self._land.cells_of(x, y)
        ahead, detours = self._ahead[cells], self._detours[cells]
        direct = (detours == 0) | (ahead == cells)
        to_x, to_y = (np.where(direct, goal[n], centres[n, ahead]) for n in (0, 1))
        # The cell's own way, and what the point gains on the cell's centre along it.
        from_x, from_y = centres[:, cells]
        lengths = np.hypot(goal[0] - from_x, goal[1] - from_y) + detours
        lengths += np.hypot(to_x - x, to_y - y) - np.hypot(to_x - from_x, to_y - from_y)
        return lengths, np.degrees(np.arctan2(to_x - x, to_y - y))


@lru_cache(maxsize=32)
def _ground(land: _Land, passage: float) -> _Ground:
    return _Ground(_first_of_its_kind(land), passage)


@lru_cache(maxsize=8)
def _first_of_its_kind(land: _Land) -> _Land:
    """The equal one that came first, which has its cells worked out already."""
    return land


_way = lru_cache(maxsize=512)(Way)
