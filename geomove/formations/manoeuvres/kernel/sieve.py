"""A first pass over very many simple moves, which measures in single precision.

It takes only plain steps, and gives only verdicts, which allows two shortcuts. A pivot and the
advance after it make one box, but for the pieces that bar pivots alone. And a wheel's sector lies
between two advances, which test its straight sides; so only its arc is left, and that is a distance
from its centre.

A lane keeps the highest code that it has earned: LEGAL, UNSURE, or that of a rule which it surely
breaks. It is UNSURE if it is within the `roundoff` of a limit, or is a shift, a reform or a
malformed row; the kernel then judges it. Landings are worked out in double precision.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geomove.formations.engine import boxes, convex
from geomove.formations.engine.codes import LEGAL, OFF_TABLE, TOO_FAR, TOO_MANY_TURNS, UNSURE
from geomove.formations.engine.compiling import inlined, kernel, part
from geomove.formations.engine.maths import (
    FAR,
    HALF,
    RADIAN,
    ZERO,
    Array,
    Numbers,
    Record,
    hypot,
    least,
    most,
    sin_cos,
    single,
    turned,
)
from geomove.formations.engine.records import LANES, Records, combined, recast, record
from geomove.formations.manoeuvres.kernel import records, stepping
from geomove.formations.manoeuvres.kernel.records import ON_LANDING, ON_PIVOTING, ON_THE_WAY
from geomove.formations.model.geometry import NO_LENGTH, TOLERANCE, Point

_single: Any = np.float32
_whole: Any = np.int32

# A sector must be well short of a half circle, so that it has a middle.
_SHARPEST = 170.0
# Half the depth of a box that nothing is near.
_NOTHING = -1e5
# What single precision may put a length out by, as a share of the largest number in its sum.
_ROUNDING = 4e-6
# The box round a block's parts is kept in eighths of a UD, since whole numbers' least vectorises.
_EIGHT, _NO_BOUNDS = single(8), tuple(_whole([2**30, 2**30, -(2**30), -(2**30)]))

# These two are measured from the mover's start. A piece that is a rectangle has a `half_width`.
_PIECE = combined(records.piece(_single), record("sin cos half_width half_depth", real=_single))
_TABLE = record("left bottom right top roundoff", real=_single)

_SHAPE = (LANES + 16,)
BLOCK = combined(
    # The move so far.
    record("given_turn given_ahead turn ahead x y heading sin cos way turns odd", shape=_SHAPE),
    # The box that is being tested; and for a wheel, its hub, its old heading and its outer side.
    record(
        "box_x box_y box_sin box_cos half_depth hub_x hub_y old_sin old_cos outward",
        shape=_SHAPE,
        real=_single,
    ),
    # Slow terrain has a second array of codes, which counts only on the march.
    np.dtype([("codes", np.int32, (2, *_SHAPE))]),
)


def in_single_precision(
    pieces: Records, start: Point, size: Point, furthest: float
) -> tuple[Records, Records, Records]:
    """The table's edges; those of the kernel's pieces that lie within `furthest` of `start`; and
    the ones of them that bar a pivot, but not an advance.
    """
    pieces = convex.seen_from(start, pieces[pieces["codes"][:, 0] != OFF_TABLE], furthest)
    small = recast(pieces, _PIECE)
    a, b, c, d = (pieces["xs"] + 1j * pieces["ys"]).T
    rectangle = np.abs(a + c - b - d) + np.abs(np.abs(a - c) - np.abs(b - d)) < 1e-9
    small["sin"], small["cos"] = pieces["normal_x"][:, 2], pieces["normal_y"][:, 2]
    small["half_width"], small["half_depth"] = rectangle * np.abs(b - a) / 2, np.abs(c - b) / 2
    roundoff = _ROUNDING * (furthest + 2 * pieces["radius"].max(initial=0)) + 4 * TOLERANCE
    x, y = start
    table = np.array([(-x, -y, size[0] - x, size[1] - y, roundoff)], _TABLE)
    return table, small, small[small["gaps"][:, ON_PIVOTING] > small["gaps"][:, ON_THE_WAY]]


@kernel
def sift(
    rows: Array,
    scenes: Array,
    tables: Array,
    pieces: Array,
    pivot_bars: Array,
    codes: Array,
    results: Array,
    start: int,
    stop: int,
    scratch: Array,
) -> None:
    """As `kernel.judge`, but some codes are UNSURE."""
    scene, table, lanes, half = scenes[0], tables[0], scratch[0], _single(scenes[0].half)
    for first in range(start, stop, LANES):
        count = min(LANES, stop - first)
        _begin(lanes, count, scene)
        for column in range(0, rows.shape[1], 2):
            free = column < scene.free
            wheels = scene.wheels != 0 and not free
            turns = _read_step(lanes, count, scene, rows[first : first + count], column)
            _step(lanes, count, scene, turns, wheels, 0.0 if free else 1.0)
            if turns and wheels:
                _test_arcs(lanes, count, table, pieces, half + half)
            _test_boxes(lanes, count, table, pieces, half, ON_THE_WAY, scene.wheels)
            if turns and len(pivot_bars) and not wheels:
                _aim_at_pivots(lanes, count, scene)
                _test_boxes(lanes, count, table, pivot_bars, half, ON_PIVOTING, scene.wheels)
        _aim_at_body(lanes, count, scene)
        _test_boxes(lanes, count, table, pieces, half, ON_LANDING, scene.wheels)
        _write(lanes, count, scene, codes[first : first + count])
        for number in range(len(results)):
            row = (lanes.x, lanes.y, lanes.heading)[number]
            landed = results[number, first : first + count]
            for i in range(count):
                landed[i] = row[i]


@part
def _begin(lanes: Record, count: int, scene: Record) -> None:
    facing, slowed = scene.facing, TOO_FAR if scene.slowed else LEGAL
    sin, cos = sin_cos(facing)
    for i in range(count):
        lanes.x[i] = lanes.y[i] = lanes.way[i] = lanes.turns[i] = lanes.odd[i] = 0.0
        lanes.heading[i], lanes.sin[i], lanes.cos[i] = facing, sin, cos
        lanes.codes[0, i], lanes.codes[1, i] = LEGAL, slowed


@part
def _read_step(lanes: Record, count: int, scene: Record, block: Array, column: int) -> bool:
    """Set each lane's `turn` and `ahead`, and say if any turns.

    `odd` becomes 1 once a row has ended, and more if it is not plain steps.
    """
    for i in range(count):
        lanes.given_turn[i], lanes.given_ahead[i] = block[i, column], block[i, column + 1]
    sharpest = 360.0 if column < scene.free else least(scene.max_turn, _SHARPEST)
    longest = 4 * scene.move
    ending, turns = 1.0 if column else 2.0, False
    for i in range(count):
        turn, ahead, odd = lanes.given_turn[i], lanes.given_ahead[i], lanes.odd[i]
        plain = (abs(turn) <= sharpest) & (ahead >= 0) & (ahead <= longest) & (odd == 0)
        ended = (turn != turn) & (ahead != ahead)
        lanes.odd[i] = 0.0 if plain else most(odd, ending) if ended else 2.0
        turning = plain & (abs(turn) > TOLERANCE)
        lanes.turn[i] = turn if turning else 0.0
        lanes.ahead[i] = ahead if plain & (ahead > NO_LENGTH) else 0.0
        turns |= turning
    return turns


@part
def _step(
    lanes: Record, count: int, scene: Record, turns: bool, wheels: bool, counts: float
) -> None:
    """Turn, set the box that the advance sweeps, and go ahead. A pivot `counts` for 1 or 0."""
    half, depth = scene.half, 0.0 if wheels else scene.depth
    for i in range(count if turns and wheels else 0):
        turn, old_sin, old_cos = lanes.turn[i], lanes.sin[i], lanes.cos[i]
        inner, (sin, cos) = math.copysign(half, turn), sin_cos(lanes.heading[i] + turn)
        hub_x, hub_y = lanes.x[i] + inner * old_cos, lanes.y[i] - inner * old_sin
        lanes.x[i], lanes.y[i] = hub_x - inner * cos, hub_y + inner * sin
        lanes.sin[i], lanes.cos[i] = sin, cos
        lanes.heading[i] += turn
        lanes.way[i] += 2 * RADIAN * inner * turn
        lanes.hub_x[i], lanes.hub_y[i], lanes.outward[i] = hub_x, hub_y, math.copysign(1, -turn)
        lanes.old_sin[i], lanes.old_cos[i] = old_sin, old_cos
    for i in range(count if turns and not wheels else 0):
        sin, cos = sin_cos(lanes.heading[i] + lanes.turn[i])
        lanes.x[i] += depth / 2 * (sin - lanes.sin[i])
        lanes.y[i] += depth / 2 * (cos - lanes.cos[i])
        lanes.sin[i], lanes.cos[i] = sin, cos
        lanes.heading[i] += lanes.turn[i]
        lanes.turns[i] += counts if lanes.turn[i] else 0.0
    for i in range(count):
        ahead, back = lanes.ahead[i], depth if lanes.turn[i] else 0.0
        _aim(lanes, i, (ahead - back) / 2, (ahead + back) / 2)
        lanes.x[i] += ahead * lanes.sin[i]
        lanes.y[i] += ahead * lanes.cos[i]
        lanes.way[i] += ahead


@part
def _aim_at_body(lanes: Record, count: int, scene: Record) -> None:
    back = scene.depth / 2
    for i in range(count):
        _aim(lanes, i, -back, back)


@part
def _aim_at_pivots(lanes: Record, count: int, scene: Record) -> None:
    """The rectangle before each lane's last advance; or, if it made no pivot, nothing."""
    back = scene.depth / 2
    for i in range(count):
        _aim(lanes, i, -back - lanes.ahead[i], back if lanes.turn[i] else _NOTHING)


@inlined
def _aim(lanes: Record, i: int, forward: float, half_depth: float) -> None:
    sin, cos = lanes.sin[i], lanes.cos[i]
    lanes.box_x[i], lanes.box_y[i] = lanes.x[i] + forward * sin, lanes.y[i] + forward * cos
    lanes.box_sin[i], lanes.box_cos[i], lanes.half_depth[i] = sin, cos, half_depth


@part
def _write(lanes: Record, count: int, scene: Record, codes: Array) -> None:
    """Apply the rules on turns and cost, write each code, and leave only legal landings."""
    allowance, x, y = stepping.allowance_of(scene), scene.x, scene.y
    limit = allowance[1]
    for i in range(count):
        way, turns, slowed = lanes.way[i], lanes.turns[i], lanes.codes[1, i]
        too_far = stepping.overspent(allowance, way, turns, 0.0) > TOLERANCE
        too_far_if_slowed = stepping.overspent(allowance, way, turns, float(FAR)) > TOLERANCE
        code = TOO_FAR if too_far else slowed if too_far_if_slowed else LEGAL
        code = max(max(code, lanes.codes[0, i]), TOO_MANY_TURNS if turns > limit else LEGAL)
        lanes.codes[0, i] = code if lanes.odd[i] <= 1 else UNSURE
        blank = math.nan if code else 0.0
        facing = lanes.heading[i] - 360 * np.floor(lanes.heading[i] * (1 / 360))
        lanes.heading[i] = (facing if (facing > 0) & (facing < 360) else 0.0) + blank
        lanes.x[i] += x + blank
        lanes.y[i] += y + blank
    for i in range(count):
        codes[i] = lanes.codes[0, i]


# Testing each lane's box or arc against the pieces.


@part
def _test_boxes(
    lanes: Record, count: int, table: Record, pieces: Array, half: float, when: int, wheels: int
) -> None:
    edges, bounds = _edges(table), _NO_BOUNDS
    for i in range(count):
        wide, tall = boxes.extent(_box(lanes, i, half))
        bounds = _on_table(lanes, i, edges, bounds, (lanes.box_x[i], lanes.box_y[i], wide, tall))
    for index in range(len(pieces)):
        piece = pieces[index]
        gap, other, sides = piece.gaps[when], boxes.box_of(piece), boxes.sides_of(piece)
        # After pivots, the landing lies on ground that the path has tested.
        tested = when == ON_LANDING and not wheels and gap <= piece.gaps[ON_THE_WAY]
        if tested or _beyond(piece, bounds, gap + table.roundoff):
            continue
        codes, demand = _demand(lanes, table, piece, when)
        if not piece.half_width:
            for i in range(count):
                _require(codes, i, boxes.separation_from_piece(_box(lanes, i, half), sides), demand)
        elif gap:
            for i in range(count):
                _require(codes, i, boxes.clearance(_box(lanes, i, half), other), demand)
        else:
            for i in range(count):
                _require(codes, i, boxes.separation(_box(lanes, i, half), other), demand)


@part
def _test_arcs(lanes: Record, count: int, table: Record, pieces: Array, radius: float) -> None:
    edges, bounds = _edges(table), _NO_BOUNDS
    for i in range(count):
        x, y, out = lanes.hub_x[i], lanes.hub_y[i], lanes.outward[i] * radius
        first = out * lanes.old_cos[i], -out * lanes.old_sin[i]
        last = out * lanes.box_cos[i], -out * lanes.box_sin[i]
        east, wide = _span_of_sector(first[0], last[0], first[1] * last[1], radius)
        north, tall = _span_of_sector(first[1], last[1], first[0] * last[0], radius)
        bounds = _on_table(lanes, i, edges, bounds, (x + east, y + north, wide, tall))
    for index in range(len(pieces)):
        piece = pieces[index]
        gap, sides = piece.gaps[ON_THE_WAY], boxes.sides_of(piece)
        if _beyond(piece, bounds, gap + table.roundoff):
            continue
        x, y, sin, cos, width, depth = boxes.box_of(piece)
        codes, demand = _demand(lanes, table, piece, ON_THE_WAY)
        for i in range(count if width else 0):
            across, along = turned(lanes.hub_x[i] - x, lanes.hub_y[i] - y, sin, cos)
            across = most(least(across, width), -width) - across
            along = most(least(along, depth), -depth) - along
            to_x, to_y = turned(across, along, -sin, cos)
            _require(codes, i, _from_arc(lanes, i, to_x, to_y, radius, gap), demand)
        for i in range(0 if width else count):
            hub = lanes.hub_x[i], lanes.hub_y[i]
            first = _nearer(_to_side(hub, sides[0], sides[1]), _to_side(hub, sides[1], sides[2]))
            last = _nearer(_to_side(hub, sides[2], sides[3]), _to_side(hub, sides[3], sides[0]))
            to_x, to_y, _ = _nearer(first, last)
            _require(codes, i, _from_arc(lanes, i, to_x, to_y, radius, gap), demand)


@inlined
def _span_of_sector(first: float, last: float, crossing: float, radius: float) -> Numbers:
    """Along one axis from the hub: the middle of a sector, and half its size.

    Its arc goes further than its ends, `first` and `last`, only if it is `crossing` that axis.
    """
    furthest = math.copysign(radius, first + last) if crossing < ZERO else ZERO
    low, high = least(least(first, last), furthest), most(most(first, last), furthest)
    low, high = least(low, ZERO), most(high, ZERO)
    return HALF * (high + low), HALF * (high - low)


@inlined
def _from_arc(lanes: Record, i: int, x: float, y: float, radius: float, gap: float) -> float:
    """The arc's distance from the point at x, y from its hub; or over `gap` if that is beside it.

    The point is in line with the arc if it is outward, ahead of the old front and behind the new.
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
def _edges(table: Record) -> Numbers:
    return (table.left, table.bottom, table.right, table.top), table.roundoff


@inlined
def _on_table(lanes: Record, i: int, edges: Numbers, bounds: Numbers, part: Numbers) -> Numbers:
    """Test a lane's `part`, a middle and an extent, against the `edges`, and widen `bounds`."""
    (x, y, wide, tall), (sides, roundoff) = part, edges
    _require(
        lanes.codes[0],
        i,
        -boxes.off_table(x, y, wide, tall, sides),
        (ZERO, roundoff, OFF_TABLE),
    )
    left, bottom, right, top = x - wide, y - tall, x + wide, y + tall
    return (
        min(bounds[0], np.int32(left * _EIGHT)),
        min(bounds[1], np.int32(bottom * _EIGHT)),
        max(bounds[2], np.int32(right * _EIGHT)),
        max(bounds[3], np.int32(top * _EIGHT)),
    )


@inlined
def _beyond(piece: Record, bounds: Numbers, gap: float) -> bool:
    """Whether the piece is more than `gap` from the bounds of all the block's parts."""
    beside = most((bounds[0] - 1) / 8 - piece.x, piece.x - (bounds[2] + 1) / 8) - piece.half_x
    before = most((bounds[1] - 1) / 8 - piece.y, piece.y - (bounds[3] + 1) / 8) - piece.half_y
    return bool(most(beside, before) > gap)


@inlined
def _box(lanes: Record, i: int, half: float) -> Numbers:
    sin, cos = lanes.box_sin[i], lanes.box_cos[i]
    return lanes.box_x[i], lanes.box_y[i], sin, cos, half, lanes.half_depth[i]


@inlined
def _demand(lanes: Record, table: Record, piece: Record, when: int) -> tuple[Array, Numbers]:
    """The codes that a piece bears on, and what `_require` needs to know of it."""
    code = _whole(piece.codes[when])
    return lanes.codes[int(code == TOO_FAR)], (piece.gaps[when], table.roundoff, code)


@inlined
def _require(codes: Array, i: int, clear: float, demand: Numbers) -> None:
    gap, roundoff, code = demand
    codes[i] = max(
        codes[i], code if clear < gap - roundoff else UNSURE if clear < gap + roundoff else LEGAL
    )
