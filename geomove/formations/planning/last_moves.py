"""Which of many landings is one move from a point.

With few links or gentle turns, a move reaches only a thin band, so nearness is no guide.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from geomove.core.frozen import trusted_copy
from geomove.formations.model.geometry import Floats, Pose
from geomove.formations.model.pieces import Formation, placed
from geomove.formations.model.position import Position
from geomove.formations.planning.reach import legal_ends
from geomove.formations.planning.route import Aim
from geomove.formations.results.reach import End, Ends
from geomove.formations.search.exploring import CELL

# Facings within one sector of so many degrees count as alike.
_SECTOR = 15


class LastMoves:
    """The moves that `mover` has on an empty table, indexed by where they land."""

    def __init__(self, position: Position, mover: Formation, aim: Aim) -> None:
        room = position.motion.one_move(mover) + math.hypot(mover.width, mover.depth)
        alone = placed(mover, Pose(2 * room, 2 * room, 0))
        own_rules = trusted_copy(position.rules, house=())  # those may depend on the place
        empty = Position((4 * room, 4 * room), (alone,), (), own_rules, position.units)
        self._aim, self._moves = aim, legal_ends(empty, alone, stems=400, rounds=1)
        self._places = self._moves.x - 2 * room + 1j * (self._moves.y - 2 * room)
        cells = self._cells_of(self._places, self._moves.facing)
        self._rows = np.argsort(cells, kind="stable")
        self._cells = cells[self._rows]

    def after(self, ends: Ends, most: int) -> Iterator[tuple[End, End]]:
        """Some of `ends`, the plainest first, each with a move from there to about the aim."""
        ways = complex(*self._aim.to) - (ends.x + 1j * ends.y)
        seen = ways * np.exp(1j * np.radians(ends.facing))  # as each landing sees the aim
        cells = self._cells_of(seen, (self._aim.facing or 0) - ends.facing)
        low, high = (np.searchsorted(self._cells, cells, s) for s in ("left", "right"))
        firsts = np.flatnonzero(high > low)
        # Each takes a different one of its cell's moves, since the body may fit only some ways.
        lasts = self._rows[low[firsts] + firsts % (high - low)[firsts]]
        near = np.abs(self._places[lasts] - seen[firsts]) <= max(self._aim.within, CELL / 2)
        firsts, lasts = firsts[near], lasts[near]
        turning = ends[firsts].turning + self._moves[lasts].turning
        order = np.argsort(turning)
        for pair in order[:: len(order) // most + 1]:
            yield ends[int(firsts[pair])], self._moves[int(lasts[pair])]

    def _cells_of(self, places: np.ndarray, facings: Floats) -> np.ndarray:
        """A number for each cell of place and, if the aim has a facing, of that."""
        column, row = (
            np.floor(axis / CELL).astype(np.int64) for axis in (places.real, places.imag)
        )
        sector = 0 if self._aim.facing is None else (facings % 360 // _SECTOR).astype(np.int64)
        cells: np.ndarray = column * (1 << 40) + row * 64 + sector
        return cells
