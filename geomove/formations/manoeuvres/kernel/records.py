"""The records that the kernel reads and writes."""

from __future__ import annotations

import numpy as np

from geomove.formations.engine import convex
from geomove.formations.engine.records import LANES, RecordType, combined, record

# When a piece is tested. These are the places in its `gaps` and `codes`.
ON_THE_WAY, ON_LANDING, ON_PIVOTING = 0, 1, 2


def piece(real: type = np.float64) -> RecordType:
    """A convex obstacle, with the gap that a move must keep from it or break the rule of a code.

    A gap of -FAR asks nothing. Slow terrain has the code TOO_FAR, since it only stops a march.
    """
    # If it began as a plain piece does, Numba would take it for a subtype of that, and warn.
    return combined(record("gaps codes", shape=(3,), real=real), convex.piece(real))


# `half` is half the frontage. Every move but standing still breaks the rule `barred`, and that
# one breaks `standing`. The fields from `edge_x` on are the charger's pose when it is aligned on
# the middle of the charged edge, and those from `stand_x` on are its pose after a charge with no
# steps. A wheel is made in so many `slices`, so that each is convex. The first turn may be `free`.
SCENE = record(
    "x y facing half depth move max_turn turn_limit barred standing slowed"
    " edge_x edge_y edge_sin edge_cos edge_facing half_edge offset stand_x stand_y stand_facing",
    "wheels slices free charge may_stand",
)

BLOCK = combined(
    # Each lane holds a move so far, and then the part of its path that is being tested: a box,
    # which for a wheel is the one round its sector. In a proof, `drift` is how far out its `at` may
    # be, or for pivots its centre. The arrays are a little longer than a block, so that they do
    # not all fall in one set of the cache.
    record(
        "x y heading sin cos way turns slowed excess code moves turn ahead drift place failing"
        " box_x box_y box_sin box_cos half_width half_depth cone_cos slack lever shortfall",
        shape=(LANES + 8,),
    ),
    # All lanes share these. In a proof a heading may be `sway` radians out, and a way `way_spread`.
    record("sway way_spread give_up", "count proving"),
)
