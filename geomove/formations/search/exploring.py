"""Finding all the places that a formation can get to.

One move is kept for each small cell of place and facing. Then those at the edge of what is known
are varied, as are those that nearly reach new ground, until little more turns up.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.engine.compiling import inlined, kernel
from geomove.formations.engine.maths import Array
from geomove.formations.model.geometry import Floats, Point
from geomove.formations.search.polishing import ROUND_STRIDE, bred
from geomove.formations.search.pool import SAFE
from geomove.formations.search.space import Space

# The side of a cell, in UD. An area is right to within two of them.
CELL = 0.1
# A move that breaks a rule by less than this is worth trying to mend.
LEEWAY = 0.2
# The most that putting its turns in round figures makes a move break a rule by.
_ROUNDING = 0.01
# Landings are told apart by so many sectors of facing.
_SECTORS = 8
# Limits on memory, which only enormous bases meet.
_MOST_CELLS_ACROSS, _MOST_MOVES = 1024, 2_000_000
# The children of a move on the edge. Few, as there are very many such moves.
_BROOD = 8
# A legal move is varied by so many degrees, or by less if it lands over so many UD from a turn.
_LARGEST_STEP, _USUAL_LEVER = 10.0, 4
# An illegal move is varied by so many degrees for each UD of its excess: about enough to mend it.
_STEP_A_UD = 40
# A round varies one move for each cell on the edge, and this many more. With a few, it stops.
_FEWEST_PARENTS, _FEW = 60, 20
# A move is varied in vain this many times at most, and fewer by so many for each UD of excess.
_PATIENCE, _TRIES_A_UD = 4, 15
# A move that beats the one in its cell by less than this does not count as progress.
_PROGRESS = 0.005
# With a lure, only so many moves are varied, and each try in vain counts as so many cells further.
_LURED, _CELLS_A_TRY = 150, 5
# The columns of what is kept about a move: x, y and facing, and then these.
_SCORE, _TRIES_IN_VAIN = 3, 4


def landings(space: Space, breadth: int, rounds: int, lure: Lure | None = None) -> Spots:
    """Legal moves that land all over the mover's reach, or mostly towards a `lure`.

    It starts from moves in proportion to `breadth`, and varies them in proportion to `rounds`.
    """

    def spots(turns: Floats) -> Spots:
        outcome = space.judge(turns, give_up=LEEWAY)
        return Spots(turns, outcome.x, outcome.y, outcome.facing, outcome.excess)

    def judged(turns: Floats, parents: Spots | None = None) -> Spots:
        rounded = spots(np.ascontiguousarray(space.rounded(turns, 1)))  # figures for a player
        if space.fits_exactly:
            rows = np.flatnonzero((rounded.excess > SAFE) & (rounded.excess < _ROUNDING))
            for column, exact in zip(rounded, spots(turns[rows]), strict=True):
                column[rows] = exact
        return rounded

    grid = MoveGrid(space, space.furthest, _SECTORS)
    for turns in space.covering(breadth, LEEWAY / 4):
        grid.add(judged(turns))
    grid.fill(judged, rounds * max(1, space.width // 4) * 3 // 2, lure=lure)
    return grid.legal()


# Gives, for each of some points, its distance from where the mover is making for.
Lure = Callable[[Floats], Floats]


class Spots(NamedTuple):
    """Moves, with the place and facing that each gets to, and by how much it is illegal."""

    turns: Floats
    x: Floats
    y: Floats
    facing: Floats
    excess: Floats


class MoveGrid:
    """The best move found so far for each cell of place and each of some `sectors` of facing.

    `sectors` is a power of two. No move gets further than `far` from the start.

    `reached` says which cells of place have a legal move, and may be shared with another grid. It
    wraps round, so for enormous bases two places can share an entry; that only wastes some tries.
    A place is *inland* if it and the four beside it are reached, and is otherwise on the edge.
    """

    def __init__(
        self,
        space: Space,
        far: float,
        sectors: int,
        reached: np.ndarray | None = None,
        cell: float = CELL,
    ) -> None:
        across = math.ceil(2 * far / cell) + 4
        side = min(1 << across.bit_length(), _MOST_CELLS_ACROSS)
        room = min(across**2 * sectors, _MOST_MOVES)
        self.space, self.reached = (
            space,
            np.zeros((side, side), np.uint8) if reached is None else reached,
        )
        self._cell = cell
        self._across, self._sectors, self._count = across, sectors, 0
        # A hash table: each slot is 0, or the number from 1 of an entry in the other arrays.
        self._slots = np.zeros(1 << (2 * room).bit_length(), np.int32)
        room = len(self._slots) // 2
        self._keys, self._places = np.empty((2, room), np.int64)
        self._rows, self._kept = np.empty((room, space.width)), np.empty((room, 5))

    def exclude(self, ground: BaseGeometry, middle: Point) -> None:
        """Count `ground` as reached, give or take two cells. The range is centred on `middle`."""
        side = len(self.reached)
        span = np.arange(min(self._across, side))
        columns, rows = (span + math.floor(at / self._cell) - len(span) // 2 for at in middle)
        x, y = (columns[::2, None] + 1) * self._cell, (rows[::2] + 1) * self._cell
        inside = shapely.contains_xy(ground, x, y)[np.ix_(span // 2, span // 2)]
        self.reached[np.ix_(columns % side, rows % side)] |= inside

    def outlying(self, x: Floats, y: Floats) -> np.ndarray:
        """The indices of the places that are not inland, so that a move there may add ground."""
        indices = np.empty(len(x), np.intp)
        return indices[: _list_outlying(self.reached, x, y, 1 / self._cell, indices)]

    def add(self, spots: Spots) -> None:
        arrays = self._slots, self._keys, self._places, self.reached, self._rows, self._kept
        self._count = _keep_best(
            arrays, self._count, tuple(spots), self.space.step_width, self._sectors, 1 / self._cell
        )

    def fill(
        self,
        judged: Callable[[Floats, Spots], Spots],
        rounds: int,
        lever: float = 0,
        lure: Lure | None = None,
    ) -> None:
        """Push the edge outwards, by varying the moves on it for up to so many `rounds`.

        `judged` is given the children's rows and their parents. `lever` is how far a place moves
        for a radian of turn. With a `lure`, only the part of the edge nearest to it is varied.
        """
        largest = _LARGEST_STEP * _USUAL_LEVER / max(lever, _USUAL_LEVER)
        for number in range(rounds):
            if len(entries := self._on_the_edge()) < _FEW:
                break
            if lure:
                away = (
                    lure(self._kept[entries, :2])
                    + _CELLS_A_TRY * CELL * self._kept[entries, _TRIES_IN_VAIN]
                )
                entries = entries[np.argsort(away, kind="stable")[:_LURED]]
            self._kept[entries, _TRIES_IN_VAIN] += 1
            parents = self._spots(entries)
            steps = np.where(
                parents.excess > SAFE, np.minimum(_STEP_A_UD * parents.excess, largest), largest
            )
            trends = np.zeros_like(parents.turns)
            children = bred(self.space, parents.turns, steps, trends, _BROOD, ROUND_STRIDE * number)
            self.add(judged(children, parents))

    def legal(self) -> Spots:
        return self._spots(np.flatnonzero(self._kept[: self._count, _SCORE] <= SAFE))

    def _on_the_edge(self) -> np.ndarray:
        """Legal moves that border on a place with none, and illegal ones that reach such a place.

        If there are too many, those are taken that are nearly legal or have lately got better.
        """
        entries, staleness = np.empty(self._count, np.int64), np.empty(self._count)
        count, edge = _find_edge(self.reached, self._places, self._kept, entries, staleness)
        entries, staleness, most = entries[:count], staleness[:count], edge + _FEWEST_PARENTS
        return entries[staleness < np.partition(staleness, most)[most]] if count > most else entries

    def _spots(self, entries: np.ndarray) -> Spots:
        x, y, facing, score = np.ascontiguousarray(self._kept.take(entries, axis=0).T[:4])
        return Spots(self._rows.take(entries, axis=0), x, y, facing, np.maximum(score, 0))


@kernel
def _keep_best(
    grid: Array, count: int, moves: Array, step_width: int, sectors: int, per_cell: float
) -> int:
    """Keep each of `moves` that is the best of its cell, and return the new `count`.

    The plainest legal move is the best, or else the least illegal. A negative excess is a legal
    move's rank, by the caller's own measure.
    """
    slots, keys, places, reached, kept_rows, kept = grid
    rows, x, y, facing, excess = moves
    side, last_slot = len(reached), len(slots) - 1
    for i in range(len(rows)):
        score = excess[i]
        if not score < math.inf or 2 * count > last_slot:
            continue
        column, row = math.floor(x[i] * per_cell), math.floor(y[i] * per_cell)
        sector = int(facing[i] * sectors * (1 / 360) + 0.5) & (sectors - 1)
        key = (column * 4_000_037 + row) * sectors + sector
        column, row = column & (side - 1), row & (side - 1)
        if score > SAFE and reached[column, row]:
            continue
        slot = ((column * side + row) * sectors + sector) & last_slot
        while slots[slot] and keys[slots[slot] - 1] != key:
            slot = (slot + 7919) & last_slot
        reached[column, row] |= score <= SAFE
        if 0 <= score <= SAFE:
            turning = 1.0
            for k in range(0, rows.shape[1], step_width):
                turning += abs(rows[i, k]) if rows[i, k] == rows[i, k] else 0.0
            score = -1 / turning
        if not slots[slot]:
            keys[count], places[count], kept[count, _SCORE] = key, column * side + row, math.inf
            count += 1
            slots[slot] = count
        n = slots[slot] - 1
        if score < kept[n, _SCORE]:
            kept[n, _TRIES_IN_VAIN] = (
                0.0 if score < kept[n, _SCORE] - _PROGRESS else kept[n, _TRIES_IN_VAIN]
            )
            kept[n, 0], kept[n, 1], kept[n, 2], kept[n, _SCORE] = x[i], y[i], facing[i], score
            for k in range(kept_rows.shape[1]):
                kept_rows[n, k] = rows[i, k] if k < rows.shape[1] else math.nan
    return count


@kernel
def _list_outlying(reached: Array, x: Array, y: Array, per_cell: float, indices: Array) -> int:
    last, count = len(reached) - 1, 0
    for n in range(len(x)):
        i, j = math.floor(x[n] * per_cell) & last, math.floor(y[n] * per_cell) & last
        indices[count] = n
        count += 1 - _is_inland(reached, i, j)
    return count


@inlined
def _is_inland(reached: Array, i: int, j: int) -> int:
    """1 if that place is reached, and so are the four beside it. The grid wraps round."""
    last = len(reached) - 1
    across: int = reached[(i - 1) & last, j] & reached[(i + 1) & last, j]
    along: int = reached[i, (j - 1) & last] & reached[i, j] & reached[i, (j + 1) & last]
    return across & along


@kernel
def _find_edge(
    reached: Array, places: Array, kept: Array, entries: Array, staleness: Array
) -> tuple[int, int]:
    """List the `entries` worth varying, with the `staleness` of each.

    Returns how many there are, and how many places are on the edge.
    """
    side, count, edge = len(reached), 0, 0
    inland, last = np.empty(side * side, np.uint8), side - 1
    for i in range(side):
        # 0 is a place with no legal move, 1 one on the edge, and 2 one inland.
        before, row, after = reached[(i - 1) & last], reached[i], reached[(i + 1) & last]
        kinds = inland[i * side : (i + 1) * side]
        for j in (0, side - 1):
            kinds[j] = row[j] + _is_inland(reached, i, j)
        for j in range(side - 2):  # the same where nothing wraps round, so that it goes in vectors
            inner = before[j + 1] & after[j + 1] & row[j] & row[j + 2]
            kinds[j + 1] = row[j + 1] + (row[j + 1] & inner)
        for j in range(side):
            edge += kinds[j] & 1
    for n in range(len(entries)):
        if inland[places[n]] < (2 if kept[n, _SCORE] <= SAFE else 1):
            stale = (
                kept[n, _TRIES_IN_VAIN]
                + max(kept[n, _SCORE], 0.0) * _TRIES_A_UD
                + (n * 633 & 1023) / 1024
            )
            entries[count], staleness[count] = n, stale
            count += stale < _PATIENCE
    return count, edge
