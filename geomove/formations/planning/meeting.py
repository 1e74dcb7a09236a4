"""Which of many landings is one move from a point.

With few links or gentle turns, a move reaches only a thin band, so nearness is no guide.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from geomove.formations.geometry import Pose
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation
from geomove.formations.planning import bounds
from geomove.formations.planning.exploring import CELL
from geomove.formations.planning.goal import turning
from geomove.formations.planning.reach import legal_ends
from geomove.formations.planning.route import Aim
from geomove.formations.results.reach import End, Ends


class LastMoves:
    """The moves that `mover` has on an empty table, indexed by where they land."""

    def __init__(self, ground: Ground, mover: Formation, aim: Aim) -> None:
        room = bounds.charge_range(mover, ground.rules) + math.hypot(mover.width, mover.depth)
        alone = mover._placed(Pose(2 * room, 2 * room, 0))
        empty = Ground((4 * room, 4 * room), (alone,), (), ground.rules, ground.units)
        self._aim, self._moves = aim, legal_ends(empty, alone, stems=400, rounds=1)
        self._places = self._moves.x - 2 * room + 1j * (self._moves.y - 2 * room)
        cells = _cells(self._places)
        self._rows = np.argsort(cells, kind="stable")
        self._cells = cells[self._rows]

    def after(self, ends: Ends, most: int) -> Iterator[tuple[End, End]]:
        """Some of `ends`, the plainest first, each with a move from there to about the aim."""
        ways = complex(*self._aim.to) - (ends.x + 1j * ends.y)
        seen = ways * np.exp(1j * np.radians(ends.facing))  # as each landing sees the aim
        cells = _cells(seen)
        low, high = (np.searchsorted(self._cells, cells, s) for s in ("left", "right"))
        firsts = np.flatnonzero(high > low)
        # Each takes a different one of its cell's moves, since the body may fit only some ways.
        lasts = self._rows[low[firsts] + firsts % (high - low)[firsts]]
        near = np.abs(self._places[lasts] - seen[firsts]) <= max(self._aim.within, CELL / 2)
        firsts, lasts = firsts[near], lasts[near]
        order = np.argsort(turning(ends.turns[firsts]) + turning(self._moves.turns[lasts]))
        for pair in order[:: len(order) // most + 1]:
            yield ends[int(firsts[pair])], self._moves[int(lasts[pair])]


def _cells(places: np.ndarray) -> np.ndarray:
    column, row = (np.floor(axis / CELL).astype(np.int64) for axis in (places.real, places.imag))
    cells: np.ndarray = column * (1 << 32) + row
    return cells
