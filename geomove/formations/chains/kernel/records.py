"""The records that the chain kernel reads and works in. Places are measured from the chain's start.

Those that the sieve uses too are made by functions of the type of their real numbers.
"""

from __future__ import annotations

from typing import Any, cast

import numpy as np

from geomove.formations.engine.maths import Array, aligned, record

RULES = (
    "",
    "no-order",
    "engaged",
    "too-far",
    "too-sharp",
    "crosses-friend",
    "near-enemy",
    "impassable",
    "off-table",
    "ends-near-friend",
    "ends-near-enemy",
    "overlaps-enemy",
    "falls-short",
    "wrong-target",
    "no-passage",
    "too-short",
    "turns-back",
)
(
    LEGAL,
    NO_ORDER,
    ENGAGED,
    TOO_FAR,
    TOO_SHARP,
    CROSSES_FRIEND,
    NEAR_ENEMY,
    IMPASSABLE,
    OFF_TABLE,
    ENDS_NEAR_FRIEND,
    ENDS_NEAR_ENEMY,
    OVERLAPS_ENEMY,
    FALLS_SHORT,
    WRONG_TARGET,
    NO_PASSAGE,
    TOO_SHORT,
    TURNS_BACK,
) = cast(list[int], list(np.arange(len(RULES), dtype=np.int32)))

# The lanes in a block, in double and in single precision. What is in use fits the nearest cache.
LANES, SINGLE_LANES = 256, 512
# A block is padded to a multiple of this with copies of its last lane, so that all go in vectors.
VECTOR = 16

# One piece of terrain as a strip tree: its chords, and a circle round it. `cost` is 0 if it is
# impassable. In each of these records, `distance` is the piece's from the chain's start.
OUTLINE = record("x y radius distance cost", "first last")


def block(real: type = np.float64) -> np.dtype[np.void]:
    """One rectangle of a formation. One that `roams` is shifted by each lane's own mark."""
    return record("x y sin cos half_width half_depth distance roams", real=real)


def rock(real: type = np.float64) -> np.dtype[np.void]:
    """One convex piece of terrain: its corners, its sides' normals and offsets, and a circle."""
    sides = record("xs ys normal_x normal_y offset", shape=(4,), real=real)
    return np.dtype(sides.descr + record("x y radius distance", real=real).descr)


def piece(real: type = np.float64) -> np.dtype[np.void]:
    """One rectangle of the mover, from the middle of its scout's front edge.

    `lever` is the most that a point of it moves for each radian of the link's heading. It sweeps
    ground in any slide that is longer than `least_slide`, up to `most_slide`.
    """
    return record("across along half_width half_depth lever least_slide most_slide", real=real)


def scene(real: type = np.float64) -> np.dtype[np.void]:
    """The mover's start, the table's edges, the rules, and where each group of records ends.

    The blocks are sorted: friends up to `enemies`, then enemies up to `waivable`, then those
    whose gap can be waived up to `target`, then the target up to `blocks`. The pieces are the
    body's up to `body`, then those that only touch the target up to `strips`, then those that
    sweep ground. Those from `contact` up to `strips` must reach the target.

    `barred` is the rule that every chain breaks, and `standing` the one that no chain at all does.
    Every gap must be kept with `margin` to spare. `blur` is how far rounding may put one out.
    The sieve need not test the first `open_links`, nor the last if the body `covers_link`.
    """
    return record(
        "x y facing scout_offset left bottom right top half_link stride full_run contact_lever"
        " max_turn arc enemy_gap friend_gap engage_gap margin blur tolerance",
        "move barred standing charge flight waive_near_target body_meets_first costly"
        " enemies waivable target blocks body contact strips open_links covers_link",
        real=real,
    )


def filled(kind: np.dtype[np.void], fields: dict[str, Any]) -> Array:
    """An array of one record."""
    return np.array([tuple(map(fields.__getitem__, kind.names or ()))], kind)


def lanes(real: type = np.float64) -> Array:
    """Room for one block of lanes."""
    # After a block's lanes there is room to gather some of their boxes. The odd vector keeps the
    # rows from all falling in one set of the cache.
    shape = ((LANES if real is np.float64 else SINGLE_LANES) * 3 // 2 + VECTOR,)
    rows = record(
        # The chain so far: the near edge of its last link, and its score.
        "x y heading sin cos links turning run excess"
        # What only some judges need of it.
        " run_doubt waived mark_x mark_y spent shallowest"
        # The box that is being tested.
        " box_x box_y half_depth slack clear"
        # Scratch. The lanes whose `flag` is negative are listed in `picked`.
        " turn flag halt least_run to_target to_other rivalry toll toll_depth",
        "row legal_rows",
        shape,
        real,
    )
    code = ("code", f"i{np.dtype(real).itemsize}", shape)  # as wide as a real, to share its vectors
    # All lanes share these. In a proof the last link's heading is known to within `spread`
    # radians, and its near edge to within `drift`. That edge is within `reach` of the start.
    # The box is `size` from its middle to a corner, and no part of it lies beyond `furthest`.
    shared = record("give_up spread drift reach half_width size furthest", "moves", real=real)
    lists = [(name, np.int32, shape) for name in ("picked", "sound")]
    kind = np.dtype([*rows.descr, code, *lists, *shared.descr])
    return aligned(kind)
