"""The sieve's tests: each lane's box or arc against the pieces, in single precision.

A lane's *mark* is the highest that it has earned: clear, in doubt, or the code of a rule that it
surely breaks. Rounding may put a length out by the frame's `blur`, so a lane that is so near to a
gap is in doubt.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geomove.formations.engine import boxes
from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.maths import (
    ZERO,
    Array,
    Numbers,
    Record,
    hypot,
    least,
    most,
    record,
    single,
    turned,
)
from geomove.formations.manoeuvres.kernel import records
from geomove.formations.manoeuvres.kernel.records import ON_THE_WAY
from geomove.formations.model.geometry import TOLERANCE, Point

_whole: Any = np.int32

# No move that is sifted can break the rule whose code stands for doubt.
CLEAR, DOUBT, TOO_FAR, TOO_MANY_TURNS, _OFF_TABLE = (
    _whole(records.code_of(rule))
    for rule in ("", "no-order", "too-far", "too-many-turns", "off-table")
)

# A PIECE, measured from the mover's start. If it is a rectangle it has a `half_width`.
_PIECE = np.dtype(
    [(name, np.float32, *shape) for name, _, *shape in records.PIECE.descr]
    + record("sin cos half_width half_depth", real=np.float32).descr
)
# The table's edges, from the mover's start.
_FRAME = record("left bottom right top blur", real=np.float32)
# The box round a block's parts is kept in eighths of a UD, since whole numbers' least vectorises.
_EIGHT, _NO_BOUNDS = single(8), tuple(_whole([2**30, 2**30, -(2**30), -(2**30)]))


def in_single_precision(
    pieces: NDArray[np.void], start: Point, size: Point, reach: float
) -> tuple[Array, Array]:
    """The frame, and those of the kernel's pieces that lie within `reach` of `start`."""
    x, y = start
    near = np.hypot(pieces["x"] - x, pieces["y"] - y) < reach + pieces["radius"]
    pieces = pieces[near & (pieces["codes"][:, 0] != _OFF_TABLE)]
    for axis, shift in (("x", x), ("y", y)):
        pieces[axis] -= shift
        pieces[f"{axis}s"] -= shift
        pieces["offset"] -= shift * pieces[f"normal_{axis}"]
    small = np.zeros(len(pieces), _PIECE)
    for name in records.PIECE.names or ():
        small[name] = pieces[name]
    a, b, c, d = (pieces["xs"] + 1j * pieces["ys"]).T
    rectangle = np.abs(a + c - b - d) + np.abs(np.abs(a - c) - np.abs(b - d)) < 1e-9
    small["sin"], small["cos"] = pieces["normal_x"][:, 2], pieces["normal_y"][:, 2]
    small["half_width"], small["half_depth"] = rectangle * np.abs(b - a) / 2, np.abs(c - b) / 2
    blur = 4e-6 * (reach + 2 * pieces["radius"].max(initial=0)) + 4 * TOLERANCE
    return np.array([(-x, -y, size[0] - x, size[1] - y, blur)], _FRAME), small


@part
def mark_boxes(
    lanes: Record, count: int, frame: Record, pieces: Array, half: float, stage: int, wheels: int
) -> None:
    edges, bounds = (frame.left, frame.bottom, frame.right, frame.top, frame.blur), _NO_BOUNDS
    for i in range(count):
        x, y, sin, cos, _, deep = _box(lanes, i, half)
        wide, tall = half * abs(cos) + deep * abs(sin), half * abs(sin) + deep * abs(cos)
        bounds = _on_table(lanes, i, edges, bounds, (x - wide, y - tall, x + wide, y + tall))
    for index in range(len(pieces)):
        piece = pieces[index]
        gap, other, sides = piece.gaps[stage], _rectangle(piece), boxes.sides_of(piece)
        # After pivots, the landing lies on ground that the path has tested.
        if _beyond(piece, bounds, gap + frame.blur) or (stage > wheels and gap <= piece.gaps[0]):
            continue
        marks, demand = _demand(lanes, frame, piece, stage)
        if not piece.half_width:
            for i in range(count):
                _mark(marks, i, boxes.separation_from_piece(_box(lanes, i, half), sides), demand)
        elif gap:
            for i in range(count):
                _mark(marks, i, boxes.clearance(_box(lanes, i, half), other), demand)
        else:
            for i in range(count):
                _mark(marks, i, boxes.separation(_box(lanes, i, half), other), demand)


@part
def mark_arcs(lanes: Record, count: int, frame: Record, pieces: Array, radius: float) -> None:
    edges, bounds = (frame.left, frame.bottom, frame.right, frame.top, frame.blur), _NO_BOUNDS
    for i in range(count):
        x, y, out = lanes.hub_x[i], lanes.hub_y[i], lanes.outward[i] * radius
        first = out * lanes.old_cos[i], -out * lanes.old_sin[i]
        last = out * lanes.box_cos[i], -out * lanes.box_sin[i]
        left, right = _span_of_sector(first[0], last[0], first[1] * last[1], radius)
        bottom, top = _span_of_sector(first[1], last[1], first[0] * last[0], radius)
        bounds = _on_table(lanes, i, edges, bounds, (x + left, y + bottom, x + right, y + top))
    for index in range(len(pieces)):
        piece = pieces[index]
        gap, sides = piece.gaps[ON_THE_WAY], boxes.sides_of(piece)
        if _beyond(piece, bounds, gap + frame.blur):
            continue
        x, y, sin, cos, width, depth = _rectangle(piece)
        marks, demand = _demand(lanes, frame, piece, ON_THE_WAY)
        for i in range(count if width else 0):
            across, along = turned(lanes.hub_x[i] - x, lanes.hub_y[i] - y, sin, cos)
            across = most(least(across, width), -width) - across
            along = most(least(along, depth), -depth) - along
            to_x, to_y = turned(across, along, -sin, cos)
            _mark(marks, i, _from_arc(lanes, i, to_x, to_y, radius, gap), demand)
        for i in range(0 if width else count):
            hub = lanes.hub_x[i], lanes.hub_y[i]
            first = _nearer(_to_side(hub, sides[0], sides[1]), _to_side(hub, sides[1], sides[2]))
            last = _nearer(_to_side(hub, sides[2], sides[3]), _to_side(hub, sides[3], sides[0]))
            to_x, to_y, _ = _nearer(first, last)
            _mark(marks, i, _from_arc(lanes, i, to_x, to_y, radius, gap), demand)


@inlined
def _span_of_sector(first: float, last: float, crossing: float, radius: float) -> Numbers:
    """Along one axis, from the hub. The arc passes its ends only if it is `crossing` that axis."""
    furthest = math.copysign(radius, first + last) if crossing < ZERO else ZERO
    low, high = least(least(first, last), furthest), most(most(first, last), furthest)
    return least(low, ZERO), most(high, ZERO)


@inlined
def _from_arc(lanes: Record, i: int, x: float, y: float, radius: float, gap: float) -> float:
    """Under the gap only if the way from the hub to a piece is too short, and is in the sector.

    It is in the sector if it leads outward, ahead of the old front and behind the new one.
    """
    old_across, old_along = turned(x, y, lanes.old_sin[i], lanes.old_cos[i])
    across, along = turned(x, y, lanes.box_sin[i], lanes.box_cos[i])
    within = least(least(old_along, -along), lanes.outward[i] * (across + old_across))
    return most(hypot(x, y) - radius, gap - within)


@inlined
def _to_side(point: Numbers, side: Numbers, following: Numbers) -> Numbers:
    """The way from a point to the nearest of a side, and its squared length."""
    x, y, way_x, way_y = side[0] - point[0], side[1] - point[1], -side[3], side[2]
    length = (following[0] - side[0]) * way_x + (following[1] - side[1]) * way_y
    along = least(most(-x * way_x - y * way_y, ZERO), length)
    x, y = x + along * way_x, y + along * way_y
    return x, y, x * x + y * y


@inlined
def _nearer(a: Numbers, b: Numbers) -> Numbers:
    first = a[2] < b[2]
    return a[0] if first else b[0], a[1] if first else b[1], least(a[2], b[2])


@inlined
def _on_table(lanes: Record, i: int, edges: Numbers, bounds: Numbers, part: Numbers) -> Numbers:
    """Hold the bounds of a lane's `part` to the table's `edges`, and widen `bounds` by them."""
    left, bottom, right, top = part
    over = most(most(edges[0] - left, edges[1] - bottom), most(right - edges[2], top - edges[3]))
    _mark(lanes.marks[0], i, -over, (ZERO, edges[4], _OFF_TABLE))
    return (
        min(bounds[0], np.int32(left * _EIGHT)),
        min(bounds[1], np.int32(bottom * _EIGHT)),
        max(bounds[2], np.int32(right * _EIGHT)),
        max(bounds[3], np.int32(top * _EIGHT)),
    )


@inlined
def _beyond(piece: Record, bounds: Numbers, gap: float) -> bool:
    beside = most((bounds[0] - 1) / 8 - piece.x, piece.x - (bounds[2] + 1) / 8) - piece.half_x
    before = most((bounds[1] - 1) / 8 - piece.y, piece.y - (bounds[3] + 1) / 8) - piece.half_y
    return bool(most(beside, before) > gap)


@inlined
def _box(lanes: Record, i: int, half: float) -> Numbers:
    sin, cos = lanes.box_sin[i], lanes.box_cos[i]
    return lanes.box_x[i], lanes.box_y[i], sin, cos, half, lanes.half_depth[i]


@inlined
def _rectangle(piece: Record) -> Numbers:
    return piece.x, piece.y, piece.sin, piece.cos, piece.half_width, piece.half_depth


@inlined
def _demand(lanes: Record, frame: Record, piece: Record, stage: int) -> tuple[Array, Numbers]:
    """The marks that a piece bears on, and what `_mark` needs to know of it."""
    code = _whole(piece.codes[stage])
    return lanes.marks[int(code == TOO_FAR)], (piece.gaps[stage], frame.blur, code)


@inlined
def _mark(marks: Array, i: int, clear: float, demand: Numbers) -> None:
    gap, blur, code = demand
    marks[i] = max(marks[i], code if clear < gap - blur else DOUBT if clear < gap + blur else CLEAR)
