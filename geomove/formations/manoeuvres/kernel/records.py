"""The records that the kernel reads and writes."""

from __future__ import annotations

from typing import Any

import numpy as np

from geomove.formations.engine.compiling import inlined
from geomove.formations.engine.maths import Record, aligned, record

RULES = (
    "",
    "no-order",
    "engaged",
    "out-of-arc",
    "out-of-sight",
    "out-of-range",
    "too-far",
    "too-many-turns",
    "too-sharp",
    "crosses-friend",
    "near-enemy",
    "overlaps-enemy",
    "impassable",
    "off-table",
    "ends-near-friend",
    "ends-near-enemy",
    "falls-short",
    "wrong-edge",
    "no-room",
)


def code_of(rule: str) -> float:
    """A rule's number. It is a float, so that one vector can hold it beside an excess."""
    return float(RULES.index(rule))


LEGAL, ENGAGED, TOO_FAR, TOO_MANY_TURNS, TOO_SHARP, FALLS_SHORT, WRONG_EDGE, NO_ROOM = map(
    code_of,
    (
        *("", "engaged", "too-far", "too-many-turns", "too-sharp"),
        *("falls-short", "wrong-edge", "no-room"),
    ),
)

# A convex obstacle: its corners, its sides' outward normals and offsets, and the box round it.
# The path keeps `gaps[0]` from it or breaks the rule `codes[0]`, and the landing `gaps[1]`. A gap
# of -FAR asks nothing. Slow terrain has the code TOO_FAR, since all it does is stop a march.
PIECE = np.dtype(
    record("xs ys normal_x normal_y offset", shape=(4,)).descr
    + record("gaps codes", shape=(2,)).descr
    + record("x y half_x half_y radius").descr
)
ON_THE_WAY, ON_LANDING = 0, 1

# `half` is half the frontage. Every move but standing still breaks the rule `barred`, and that
# one breaks `standing`. The fields from `edge_x` on are the charger's pose when it is aligned on
# the middle of the charged edge. A wheel is made in so many `slices`, so that each is convex.
SCENE = record(
    "x y facing half depth move max_turn turn_limit barred standing slowed"
    " edge_x edge_y edge_sin edge_cos edge_facing half_edge offset",
    "wheels slices charge may_stand",
)

LANES = 256
# Each lane holds a move so far, and then the part of its path that is being tested: a box, which
# for a wheel is the one round its sector. The rows are a little longer than a block, so that
# they do not all fall in one set of the cache.
_ROWS = record(
    "x y heading sin cos way turns slowed excess code moves turn ahead drift place failing"
    " box_x box_y box_sin box_cos half_width half_depth cone_cos slack lever shortfall",
    shape=(LANES + 8,),
)
# In a proof, `drift` is how far out a lane's `at` may be, or for pivots its centre. All lanes share
# how far out their heading may be, in radians (`sway`), and their cost (`doubt`).
_BLOCK = np.dtype(_ROWS.descr + record("sway doubt give_up", "count proving").descr)


def scratch() -> Any:
    return aligned(_BLOCK)


@inlined
def blame(lanes: Record, i: int, excess: float, code: float) -> None:
    """Keep the worst that a lane has done."""
    worse = excess > lanes.excess[i]
    lanes.code[i] = code if worse else lanes.code[i]
    lanes.excess[i] = excess if worse else lanes.excess[i]
