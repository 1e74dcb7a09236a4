"""How far a part of a path is from the obstacles, or how deep in them.

Both are convex. So the *clearance* is the greatest, over all directions, of how far the obstacle
lies beyond the part: their distance if they are apart, and minus the depth if they overlap.
Only a few directions can give the greatest, which makes it exact for a sector too.
"""

from __future__ import annotations

import math

import numpy as np

from geomove.formations.engine.boxes import extent, separation_from_piece, sides_of
from geomove.formations.engine.codes import TOO_FAR, blame
from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.maths import FAR, Array, Numbers, Record, hypot, least, most, turned

# The box round a block's parts is found in whole numbers, whose least and most vectorise: so many
# to a UD, and none beyond the bound.
_GRAIN, _BOUND = 8.0, 1e8


@part
def keep_clear(lanes: Record, scene: Record, pieces: Array, when: int, sectors: bool) -> None:
    """Blame each lane whose part is nearer to a piece than its gap, `when` that is tested."""
    left, bottom, right, top = _bounds(lanes)
    for index in range(len(pieces)):
        piece = pieces[index]
        gap, code = piece.gaps[when], piece.codes[when]
        beside = most(left - piece.x, piece.x - right) - piece.half_x
        if most(beside, most(bottom - piece.y, piece.y - top) - piece.half_y) > gap:
            continue
        for i in range(lanes.count if _any_short(lanes, piece, gap) else 0):
            if lanes.shortfall[i] <= 0:
                continue
            # A separation is exact for boxes that overlap, and otherwise may be too small.
            excess = lanes.shortfall[i] + lanes.slack[i]
            if sectors or excess < gap:
                excess = gap - most(gap - excess, _round_corners(lanes, i, piece, sectors))
            excess -= slack_against(lanes, i, scene, piece)
            if code == TOO_FAR:
                lanes.slowed[i] = most(lanes.slowed[i], excess)
            else:
                blame(lanes, i, excess, code)
                lanes.slack[i] = FAR if excess > lanes.give_up else lanes.slack[i]


@inlined
def slack_against(lanes: Record, i: int, scene: Record, piece: Record) -> float:
    """The most that any move in a lane's box could gain on a piece.

    Swinging the part one way is swinging the piece the other, so the shorter lever counts.
    """
    if not lanes.proving:
        return 0.0
    back = 0.0 if scene.wheels else scene.depth / 2
    x, y = lanes.x[i] - back * lanes.sin[i], lanes.y[i] - back * lanes.cos[i]
    lever = least(lanes.lever[i], hypot(piece.x - x, piece.y - y) + piece.radius)
    slack: float = lanes.slack[i] + lanes.sway * lever
    return slack


@inlined
def lane_box(lanes: Record, i: int) -> Numbers:
    sin, cos = lanes.box_sin[i], lanes.box_cos[i]
    return lanes.box_x[i], lanes.box_y[i], sin, cos, lanes.half_width[i], lanes.half_depth[i]


@part
def _bounds(lanes: Record) -> tuple[float, float, float, float]:
    """Left, bottom, right and top of all the parts. Left is beyond right if there are none."""
    left = bottom = np.int32(_BOUND)
    right = top = np.int32(-_BOUND)
    for i in range(lanes.count):
        wide, tall = extent(lane_box(lanes, i))
        wide, tall = wide - lanes.slack[i], tall - lanes.slack[i]
        left = min(left, _whole(lanes.box_x[i] - wide))
        right = max(right, _whole(lanes.box_x[i] + wide))
        bottom = min(bottom, _whole(lanes.box_y[i] - tall))
        top = max(top, _whole(lanes.box_y[i] + tall))
    return (left - 1) / _GRAIN, (bottom - 1) / _GRAIN, (right + 1) / _GRAIN, (top + 1) / _GRAIN


@inlined
def _whole(length: float) -> np.int32:
    return np.int32(most(least(length * _GRAIN, _BOUND), -_BOUND))


@part
def _any_short(lanes: Record, piece: Record, gap: float) -> bool:
    """Set each lane's `shortfall`, which its excess cannot pass, and say if any is above 0."""
    short, sides = 0, sides_of(piece)
    for i in range(lanes.count):
        lanes.shortfall[i] = gap - separation_from_piece(lane_box(lanes, i), sides) - lanes.slack[i]
        short += lanes.shortfall[i] > 0
    return short > 0


@part
def _round_corners(lanes: Record, i: int, piece: Record, sector: bool) -> float:
    """A lane's clearance from a piece, along the directions that a separation does not try.

    For a box that is the line between the nearest `pair` of corners. A sector adds the `spoke` from
    its centre to the nearest corner, the normals of its own two sides, and those of the piece's.
    """
    sin, cos, half_width = lanes.box_sin[i], lanes.box_cos[i], lanes.half_width[i]
    half_depth, cone_cos = lanes.half_depth[i], lanes.cone_cos[i]
    # A sector is measured from its centre, and has its other two corners ahead of that.
    back, radius = half_depth if sector else 0.0, 2 * half_depth
    x, y = lanes.box_x[i] - back * sin, lanes.box_y[i] - back * cos
    pair = spoke = (0.0, 1.0)
    pair_square = spoke_square = 1e30
    for k in range(4):
        across, along = turned(piece.xs[k] - x, piece.ys[k] - y, sin, cos)
        if across * across + along * along < spoke_square:
            spoke, spoke_square = (across, along), across * across + along * along
        across -= math.copysign(half_width, across)
        along -= radius * cone_cos if sector else math.copysign(half_depth, along)
        if across * across + along * along < pair_square:
            pair, pair_square = (across, along), across * across + along * along

    clear, cone_sin = -1e30, half_width / radius
    for k in range(8 if sector else 1):
        if k < 2:
            (across, along), square = (spoke, spoke_square) if k else (pair, pair_square)
            if square < 1e-24:
                continue
            across, along = across / math.sqrt(square), along / math.sqrt(square)
        elif k < 4:
            across, along = cone_cos if k == 2 else -cone_cos, -cone_sin
        else:
            across, along = turned(-piece.normal_x[k - 4], -piece.normal_y[k - 4], sin, cos)
        if not sector:
            reach = half_width * abs(across) + half_depth * abs(along)
        elif along >= cone_cos:
            reach = radius
        else:
            reach = most(half_width * abs(across) + radius * cone_cos * along, 0.0)
        way_x, way_y = turned(across, along, -sin, cos)
        nearest = 1e30
        for corner in range(4):
            nearest = least(nearest, piece.xs[corner] * way_x + piece.ys[corner] * way_y)
        clear = most(clear, nearest - x * way_x - y * way_y - reach)
    return clear
