"""The records that the chain kernel reads and works in. Places are measured from the chain's start.

Those that the sieve uses too are made by functions of the type of their real numbers.
"""

from __future__ import annotations

import numpy as np

from geomove.formations.engine.records import LANES, RecordType, combined, record

# The lanes in a block of single precision.
SINGLE_LANES = 2 * LANES
# A block is padded to a multiple of this with copies of its last lane, so that all go in vectors.
VECTOR = 16


def outline(real: type = np.float64) -> RecordType:
    """One piece of terrain as a strip tree: its chords, and a circle round it.

    `cost` is 0 if it is impassable. Here and below, `distance` is from the chain's start.
    """
    return record("x y radius distance cost", "first last", real=real)


def rect(real: type = np.float64) -> RecordType:
    """One rectangle of another formation. If it `is_point`, each lane has it at its own point."""
    return record("x y sin cos half_width half_depth distance is_point", real=real)


def piece(real: type = np.float64) -> RecordType:
    """One rectangle of the mover, from the middle of its scout's front edge.

    `lever` is the most that a point of it moves for each radian of the link's heading. It sweeps
    ground in any slide that is longer than `least_slide`, up to `most_slide`.
    """
    return record("across along half_width half_depth lever least_slide most_slide", real=real)


def scene(real: type = np.float64) -> RecordType:
    """The mover's start, the table's edges, the rules, and where each group of records begins.

    The rectangles come in four groups: friends, enemies, enemies whose gap can be waived, and the
    target. The mover's pieces come in three: the body's, the scout's base if only that may make
    contact, and the strips that sweep ground. One from `first_contact` up to `first_strip` must
    reach the target.

    Every chain with a link breaks the rule `barred`, and one with none breaks `standing`. Every
    gap must be kept with `margin` to spare. `roundoff` is how far single precision may put a
    length out. The sieve need not test the first `open_links`, nor the last if the landed body
    `covers_link`. No terrain in range can take a chain of `cheap_links` over its move.
    """
    return record(
        "x y facing scout_offset left bottom right top half_link stride full_run contact_lever"
        " max_turn arc enemy_gap friend_gap engage_gap margin roundoff tolerance",
        "move barred standing charge flight waive_near_target body_meets_first cheap_links"
        " first_enemy first_waivable first_target rect_count body_count first_contact first_strip"
        " open_links covers_link",
        real=real,
    )


def lanes(real: type = np.float64) -> RecordType:
    """One block of lanes."""
    # After a block's lanes there is room to gather some of their boxes. The odd vector keeps the
    # arrays from all falling in one set of the cache.
    shape = ((LANES if real is np.float64 else SINGLE_LANES) * 3 // 2 + VECTOR,)
    arrays = record(
        # The chain so far: the near edge of its last link, and its worst excess.
        "x y heading sin cos links turning run excess"
        # What only some judges need of it.
        " run_spread waived point_x point_y spent shallowest"
        # The box that is being tested.
        " box_x box_y half_depth slack clear"
        # Working room. The lanes whose `flag` is negative are put in the list `listed`.
        " turn flag halt least_run to_target to_other rivalry cost cost_depth"
        " nearest to_middle sign doubt",
        "row legal_rows",
        shape,
        real,
    )
    code = ("code", f"i{np.dtype(real).itemsize}", shape)  # as wide as a real, to share its vectors
    lists = [(name, np.int32, shape) for name in ("listed", "sound", "node")]
    # All lanes share these. In a proof the last link's heading is known to within `spread`
    # radians, and its near edge to within `drift`. That edge is within `reach` of the start.
    # The box is `size` from its middle to a corner, and no part of it lies beyond `furthest`.
    # Terrain's costs are counted only if the chains are long enough to be `costly`.
    shared = record(
        "give_up spread drift reach half_width size furthest", "moved costly", real=real
    )
    return combined(arrays, np.dtype([code, *lists]), shared)
