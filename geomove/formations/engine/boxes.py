"""Measuring a box against a rectangle or a convex piece, with no branch, in either precision.

A *box* is its middle, the sine and cosine of its heading, and half its width and depth. A
*separation* is the gap on the best of the sides' axes: minus the depth if the two overlap, and
otherwise no more than their distance.
"""

from __future__ import annotations

import math

from geomove.formations.engine.compiling import inlined
from geomove.formations.engine.maths import (
    ONE,
    ZERO,
    Numbers,
    Record,
    least,
    most,
    pick,
    turned,
)


@inlined
def separation(box: Numbers, other: Numbers) -> float:
    a, b, c, d = _separations(relative(box, other), box, other)
    return most(most(a, b), most(c, d))


@inlined
def clearance(box: Numbers, other: Numbers) -> float:
    """The distance between two boxes, or minus the depth of their overlap.

    They are nearest at the corner of one that reaches out to a side of the other. All four such
    corners are measured, even one that seems to be behind its side's line: where two boxes are
    flush, only rounding says which of them is.
    """
    seen, half, deep, width, depth = relative(box, other), box[4], box[5], other[4], other[5]
    a, b, c, d = _separations(seen, box, other)
    x, y, other_x, other_y, sin, cos = seen
    skew, sin, cos = sin * cos, abs(sin), abs(cos)
    own, others = math.copysign(ONE, x * y * skew), math.copysign(ONE, other_x * other_y * skew)
    from_a = _to_corner(a, abs(y) + own * (width * sin - depth * cos), deep)
    from_b = _to_corner(b, abs(x) + own * (width * cos - depth * sin), half)
    from_c = _to_corner(c, abs(other_y) + others * (deep * cos - half * sin), depth)
    from_d = _to_corner(d, abs(other_x) + others * (deep * sin - half * cos), width)
    apart = most(most(a, b), most(c, d))
    distance = math.sqrt(least(least(from_a, from_b), least(from_c, from_d)))
    return pick(apart > ZERO, distance, apart)


@inlined
def box_of(piece: Record) -> Numbers:
    return piece.x, piece.y, piece.sin, piece.cos, piece.half_width, piece.half_depth


@inlined
def sides_of(piece: Record) -> Numbers:
    """For each side of a convex piece: its first corner, its outward normal and its offset."""
    return _side(piece, 0), _side(piece, 1), _side(piece, 2), _side(piece, 3)


@inlined
def separation_from_piece(box: Numbers, sides: Numbers) -> float:
    x0, y0, past0 = _against_side(sides[0], box)
    x1, y1, past1 = _against_side(sides[1], box)
    x2, y2, past2 = _against_side(sides[2], box)
    x3, y3, past3 = _against_side(sides[3], box)
    beside = most(_outside(x0, x1, x2, x3) - box[4], _outside(y0, y1, y2, y3) - box[5])
    return most(beside, most(most(past0, past1), most(past2, past3)))


@inlined
def extent(box: Numbers) -> tuple[float, float]:
    """How far the box reaches from its middle, in x and in y."""
    sin, cos, half, deep = abs(box[2]), abs(box[3]), box[4], box[5]
    return half * cos + deep * sin, half * sin + deep * cos


@inlined
def off_table(x: float, y: float, wide: float, tall: float, edges: Numbers) -> float:
    """How far a shape with that middle and `extent` goes past the left, bottom, right or top."""
    left, bottom, right, top = edges
    return most(wide + most(left - x, x - right), tall + most(bottom - y, y - top))


@inlined
def relative(box: Numbers, other: Numbers) -> Numbers:
    """From the box to the other, in the axes of each, and the turn between them."""
    dx, dy = other[0] - box[0], other[1] - box[1]
    across, along = turned(dx, dy, box[2], box[3])
    other_across, other_along = turned(dx, dy, other[2], other[3])
    sin, cos = turned(other[2], other[3], box[2], box[3])
    return across, along, other_across, other_along, sin, cos


@inlined
def _separations(seen: Numbers, box: Numbers, other: Numbers) -> Numbers:
    """The gaps across the box and along it, and then so for the other."""
    x, y, other_x, other_y, sin, cos = seen
    sin, cos, half, deep, width, depth = abs(sin), abs(cos), box[4], box[5], other[4], other[5]
    return (
        abs(x) - half - width * cos - depth * sin,
        abs(y) - deep - width * sin - depth * cos,
        abs(other_x) - width - half * cos - deep * sin,
        abs(other_y) - depth - half * sin - deep * cos,
    )


@inlined
def _to_corner(apart: float, along: float, half_side: float) -> float:
    """The squared distance from a side to a corner `apart` from its line, and `along` it."""
    past = most(abs(along) - half_side, ZERO)
    return apart * apart + past * past


@inlined
def _side(piece: Record, k: int) -> Numbers:
    return piece.xs[k], piece.ys[k], piece.normal_x[k], piece.normal_y[k], piece.offset[k]


@inlined
def _against_side(side: Numbers, box: Numbers) -> tuple[float, float, float]:
    """A side's first corner in the box's axes, and how far the box lies outside that side."""
    corner_x, corner_y, normal_x, normal_y, offset = side
    x, y, sin, cos, half, deep = box
    across, along = turned(normal_x, normal_y, sin, cos)
    past = normal_x * x + normal_y * y - offset - half * abs(across) - deep * abs(along)
    seen_x, seen_y = turned(corner_x - x, corner_y - y, sin, cos)
    return seen_x, seen_y, past


@inlined
def _outside(a: float, b: float, c: float, d: float) -> float:
    """How far all four are to one side of 0."""
    return most(least(least(a, b), least(c, d)), -most(most(a, b), most(c, d)))
