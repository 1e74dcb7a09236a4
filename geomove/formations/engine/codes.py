"""The numbers by which kernels name the rules, and how a lane keeps the worst that it breaks.

A test measures the *excess*, by how much a rule is broken. So one kernel serves three ends. A
referee drops a lane whose excess passes the tolerance. A search keeps it, and has a slope to
follow. In a proof the lane stands for a whole box of moves, and each excess is lessened by the
*slack*: the most that any move in the box could mend.
"""

from __future__ import annotations

from typing import cast

import numpy as np

from geomove.formations.engine.compiling import inlined
from geomove.formations.engine.maths import Record, most, pick

# The id of each code. The codes after these are the house rules'.
RULES: list[str] = []


def _code(rule: str) -> int:
    RULES.append(rule)
    # A plain integer has 64 bits, and would widen a sum in single precision to double.
    return cast(int, np.int32(len(RULES) - 1))


LEGAL = _code("")
NO_ORDER = _code("no-order")
ENGAGED = _code("engaged")
RULES += ["out-of-arc", "out-of-sight", "out-of-range"]  # a judge looks these up by their ids
TOO_FAR = _code("too-far")
TOO_MANY_TURNS = _code("too-many-turns")
TOO_SHARP = _code("too-sharp")
CROSSES_FRIEND = _code("crosses-friend")
NEAR_ENEMY = _code("near-enemy")
IMPASSABLE = _code("impassable")
OFF_TABLE = _code("off-table")
ENDS_NEAR_FRIEND = _code("ends-near-friend")
ENDS_NEAR_ENEMY = _code("ends-near-enemy")
OVERLAPS_ENEMY = _code("overlaps-enemy")
FALLS_SHORT = _code("falls-short")
WRONG_TARGET = _code("wrong-target")
WRONG_EDGE = _code("wrong-edge")
NO_ROOM = _code("no-room")
NO_PASSAGE = _code("no-passage")
TOO_SHORT = _code("too-short")
TURNS_BACK = _code("turns-back")

# A sieve's code for a move that rounding leaves in doubt. It lies between LEGAL and every rule that
# a sieve tests, and is free, since a mover with no order is never sifted.
UNSURE = NO_ORDER


@inlined
def blame(lanes: Record, i: int, excess: float, code: float) -> None:
    """Lane `i` breaks the rule `code` by `excess`. It keeps that if it has done nothing worse."""
    # Neither is ever negative. But if LLVM saw that an old value may be stored back, it would
    # store under a mask instead, which is very slow on AMD's processors.
    worst, blamed = abs(lanes.excess[i]), abs(lanes.code[i])
    lanes.code[i] = pick(excess > worst, code, blamed)
    lanes.excess[i] = most(excess, worst)
