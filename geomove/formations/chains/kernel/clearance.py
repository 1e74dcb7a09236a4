"""Measuring each lane's box against formations and terrain.

A clearance is a distance, or minus the depth of an overlap.
"""

from __future__ import annotations

import numpy as np

from geomove.formations.chains.kernel.records import VECTOR
from geomove.formations.engine.boxes import (
    box_of,
    clearance,
    separation,
    separation_from_piece,
    sides_of,
)
from geomove.formations.engine.codes import blame
from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.lanes import fill, list_negative
from geomove.formations.engine.maths import (
    FAR,
    HALF,
    ONE,
    ZERO,
    Array,
    Numbers,
    Record,
    least,
    most,
    pick,
    point_to_box,
    single,
    turned,
)
from geomove.formations.engine.outlines import against_line, crosses_ray, line_of

# How far the first, rough, measure of an outline may stray from it.
_ROUGH = single(0.15)


@part
def require(lanes: Record, count: int, gap: float, code: int) -> None:
    """The box must be `clear` by `gap`."""
    for i in range(count):
        blame(lanes, i, gap - lanes.clear[i] - lanes.slack[i], code)


# Most obstacles are near only a few of the boxes. Those few are gathered side by side after the
# last lane, measured there, and their clearances put back.


@part
def _gather(lanes: Record, count: int, near: int, found: bool) -> tuple[int, int]:
    """The span in which to measure the `near` boxes that are listed: in place, if they are many."""
    if not found:
        fill(lanes.clear, count, FAR)
    if 2 * near > count:
        return 0, count
    for number in range(near):
        to, lane = count + number, lanes.listed[number]
        lanes.box_x[to], lanes.box_y[to] = lanes.box_x[lane], lanes.box_y[lane]
        lanes.sin[to], lanes.cos[to] = lanes.sin[lane], lanes.cos[lane]
        lanes.half_depth[to], lanes.clear[to] = lanes.half_depth[lane], lanes.clear[lane]
    return count, count + ((near + VECTOR - 1) & -VECTOR)  # in whole vectors


@part
def _scatter(lanes: Record, start: int, near: int) -> None:
    for number in range(near if start else 0):
        lanes.clear[lanes.listed[number]] = lanes.clear[start + number]


@inlined
def _span(start: int, stop: int) -> range:
    """It is unsigned, since to allow for a negative index would stop a loop from vectorising."""
    return range(np.uint64(start), np.uint64(stop))


# Formations.


@part
def near_rects(
    lanes: Record, count: int, scene: Record, rects: Array, first: int, last: int, gap: float
) -> bool:
    """Set `clear` to the box's clearance from those rectangles, which is exact below `gap`.

    False if no box comes that near, and `clear` is then not set.
    """
    found = False
    for index in range(first, last):
        rect = rects[index]
        if rect.distance <= lanes.furthest + gap:
            shift_boxes(lanes, count, -rect.is_point)
            near = list_near_rect(lanes, count, rect, lanes.size + gap) if gap < FAR else count
            if near:
                start, stop = _gather(lanes, count, near, found)
                _measure_rect(lanes, start, stop, rect, gap > scene.roundoff)
                _scatter(lanes, start, near)
                found = True
            shift_boxes(lanes, count, rect.is_point)
    return found


@inlined
def shift_boxes(lanes: Record, count: int, times: float) -> None:
    """Shift each box by its point, so many times: by -1, to bring the point to the origin."""
    for i in range(count if times else 0):
        lanes.box_x[i] += times * lanes.point_x[i]
        lanes.box_y[i] += times * lanes.point_y[i]


@part
def list_near_rect(lanes: Record, count: int, rect: Record, within: float) -> int:
    """List the boxes whose middles are `within` so far of the rectangle, and count them."""
    x, y, sin, cos, width, depth = box_of(rect)
    for i in range(count):
        across, along = turned(lanes.box_x[i] - x, lanes.box_y[i] - y, sin, cos)
        beyond = point_to_box(across, along, width, depth) - within * within
        lanes.flag[i] = most(beyond, lanes.slack[i] - FAR)
    return list_negative(lanes.flag, count, lanes.listed)


@part
def _measure_rect(lanes: Record, start: int, stop: int, rect: Record, exactly: bool) -> None:
    other, half_width = box_of(rect), lanes.half_width
    for i in _span(start, stop if exactly else start):
        lanes.clear[i] = least(clearance(lane_box(lanes, i, half_width), other), lanes.clear[i])
    for i in _span(start, start if exactly else stop):
        lanes.clear[i] = least(separation(lane_box(lanes, i, half_width), other), lanes.clear[i])


@inlined
def lane_box(lanes: Record, i: int, half_width: float) -> Numbers:
    x, y = lanes.box_x[i], lanes.box_y[i]
    return x, y, lanes.sin[i], lanes.cos[i], half_width, lanes.half_depth[i]


# Terrain.


@part
def near_rocks(lanes: Record, count: int, rocks: Array, gap: float) -> bool:
    """As `near_rects`, but `clear` is exact only where it is negative."""
    found = False
    for index in range(len(rocks)):
        rock = rocks[index]
        if rock.distance > lanes.furthest + gap:
            break
        _flag_near_circle(lanes, count, rock, lanes.size + gap)
        # A river is many pieces, and a box that has failed on one need not try the rest.
        enough = gap - lanes.give_up
        for i in range(count if found else 0):
            lanes.flag[i] = most(lanes.flag[i], enough - lanes.clear[i] - lanes.slack[i])
        near = list_negative(lanes.flag, count, lanes.listed)
        if near:
            start, stop = _gather(lanes, count, near, found)
            _measure_rock(lanes, start, stop, rock)
            _scatter(lanes, start, near)
            found = True
    return found


@part
def _flag_near_circle(lanes: Record, count: int, circle: Record, within: float) -> None:
    x, y, radius = circle.x, circle.y, circle.radius + within
    for i in range(count):
        dx, dy = lanes.box_x[i] - x, lanes.box_y[i] - y
        lanes.flag[i] = most(dx * dx + dy * dy - radius * radius, lanes.slack[i] - FAR)


@part
def _measure_rock(lanes: Record, start: int, stop: int, rock: Record) -> None:
    sides, half_width = sides_of(rock), lanes.half_width
    for i in _span(start, stop):
        apart = separation_from_piece(lane_box(lanes, i, half_width), sides)
        lanes.clear[i] = least(apart, lanes.clear[i])


@part
def near_outline(
    lanes: Record, count: int, scene: Record, outline: Record, chords: Array, gap: float
) -> bool:
    """As `near_rects`, for one piece of terrain.

    Where a box overlaps it, no point of the box can part them by moving less than `-clear`. The
    outline is first taken roughly, and then exactly for the few boxes that this leaves in doubt.
    """
    if outline.distance > lanes.furthest + gap:
        return False
    _flag_near_circle(lanes, count, outline, lanes.size + gap)
    found, rough = False, _ROUGH
    while True:
        near = list_negative(lanes.flag, count, lanes.listed)
        if not near:
            return found
        start, stop = _gather(lanes, count, near, found)
        _measure_outline(lanes, start, stop, scene, outline, chords, gap, rough)
        _scatter(lanes, start, near)
        for i in range(count):
            lanes.flag[i] = lanes.clear[i] + HALF * FAR  # negative for a doubt
        found, rough = True, ZERO


@part
def _measure_outline(
    lanes: Record,
    start: int,
    stop: int,
    scene: Record,
    outline: Record,
    chords: Array,
    gap: float,
    rough: float,
) -> None:
    """Walk its strip tree, opening no node that strays by `rough` or less. -FAR marks a doubt.

    The lanes walk together, through every node that any of them opens, and each heeds only the one
    that it has come to. `sign` is negative while its middle seems to be inside, and `doubt` is the
    most that a node strays which it would have opened. A clearance that is known is left alone.
    """
    origin_x, origin_y, tolerance = scene.x, scene.y, scene.tolerance
    half_width, node = lanes.half_width, outline.first
    for i in _span(start, stop):
        lanes.node[i], lanes.sign[i], lanes.doubt[i] = node, ONE, ZERO
        lanes.nearest[i] = lanes.to_middle[i] = FAR
    while node < outline.last:
        chord = chords[np.uint64(node)]
        line, stray, size = line_of(chord), chord.stray, chord.size
        here, child, sibling = np.int32(node), np.int32(node + 1), np.int32(node + size)
        opens_at_all, any_opens = stray > rough, False
        for i in _span(start, stop):
            x, y, sin, cos, _, half_depth = lane_box(lanes, i, half_width)
            x, y = x + origin_x, y + origin_y
            apart, clear, to_middle = against_line(line, (x, y, sin, cos, half_width, half_depth))
            heeds = lanes.node[i] == here
            # A chord that cuts the box deeper than the ring strays shows that the ring cuts it too.
            nearest = least(lanes.nearest[i], pick(heeds, clear + stray, FAR))
            irrelevant = apart - stray >= least(nearest, gap)
            deep_enough = stray + stray + tolerance < -nearest
            # The box's middle is then on the same side of the stretch as it is of the chord.
            settled = (to_middle > stray) & (irrelevant | deep_enough)
            opens = heeds & opens_at_all & ~settled
            passes = heeds & ~opens
            lanes.nearest[i] = nearest
            lanes.sign[i] *= pick(passes & crosses_ray(line, x, y), -ONE, ONE)
            lanes.to_middle[i] = least(lanes.to_middle[i], pick(passes, to_middle - stray, FAR))
            lanes.doubt[i] = most(lanes.doubt[i], pick(passes & ~settled, stray, ZERO))
            lanes.node[i] = pick(heeds, pick(opens, child, sibling), abs(lanes.node[i]))
            any_opens |= opens
        node += 1 if any_opens else size
    for i in _span(start, stop):
        doubt, to_middle = lanes.doubt[i], lanes.to_middle[i]
        inside = (lanes.sign[i] < ZERO) & (to_middle >= ZERO)
        sunk = to_middle + least(half_width, lanes.half_depth[i])
        clear = least(lanes.nearest[i], pick(inside, -sunk, FAR))
        sure = (doubt == ZERO) | (doubt + doubt + tolerance < -clear)
        known = lanes.clear[i]
        lanes.clear[i] = pick(abs(known) < FAR, known, pick(sure, clear, -FAR))
