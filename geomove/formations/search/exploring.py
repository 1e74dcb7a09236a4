"""Finding all the places that a formation can land on.

One move is kept for each small cell of place and facing. Then those at the edge of what is known
are varied, as are those that nearly reach new ground, until little more turns up.
"""

from __future__ import annotations

import numpy as np

from geomove.formations.model.geometry import Floats
from geomove.formations.search.atlas import Atlas, Lure, Spots
from geomove.formations.search.pool import SAFE
from geomove.formations.search.space import Space

# A move that breaks a rule by less than this is worth trying to mend.
LEEWAY = 0.2
# The most that putting its turns in round figures makes a move break a rule by.
_ROUNDING = 0.01


def landings(space: Space, breadth: int, rounds: int, lure: Lure | None = None) -> Spots:
    """Legal moves that land all over the mover's reach."""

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

    atlas = Atlas(space, space.furthest, sectors=8)
    for turns in space.covering(breadth, LEEWAY / 4):
        atlas.add(judged(turns))
    atlas.fill(judged, rounds * max(1, space.width // 4) * 3 // 2, lure=lure)
    return atlas.legal()
