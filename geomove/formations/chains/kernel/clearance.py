"""Measuring each lane's box against formations and terrain.

A clearance is a distance, or minus the depth of an overlap.
"""

from __future__ import annotations

from geomove.formations.engine.boxes import clearance, separation, separation_from_piece, sides_of
from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.maths import (
    FAR,
    Array,
    Numbers,
    Record,
    fill,
    least,
    most,
    point_to_box,
    turned,
)
from geomove.formations.engine.outlines import box_to_outline
from geomove.formations.engine.picking import list_negative

# Most obstacles are near only a few of the boxes. Those few are gathered side by side after the
# last lane, measured there, and their clearances put back.


@part
def _gather(lanes: Record, count: int, near: int, found: bool) -> tuple[int, int]:
    """The span in which to measure the `near` boxes that are picked: in place, if they are many."""
    if not found:
        fill(lanes.clear, count, FAR)
    if 2 * near > count:
        return 0, count
    for number in range(near):
        to, lane = count + number, lanes.picked[number]
        lanes.box_x[to], lanes.box_y[to] = lanes.box_x[lane], lanes.box_y[lane]
        lanes.sin[to], lanes.cos[to] = lanes.sin[lane], lanes.cos[lane]
        lanes.half_depth[to], lanes.clear[to] = lanes.half_depth[lane], lanes.clear[lane]
    return count, count + ((near + 7) & -8)  # in whole vectors


@part
def _scatter(lanes: Record, start: int, near: int) -> None:
    for number in range(near if start else 0):
        lanes.clear[lanes.picked[number]] = lanes.clear[start + number]


# Formations.


@part
def near_blocks(
    lanes: Record, count: int, scene: Record, blocks: Array, first: int, last: int, gap: float
) -> bool:
    """Set `clear` to the box's clearance from those blocks, which is exact below `gap`.

    False if no box comes that near, and `clear` is then not set.
    """
    found = False
    for index in range(first, last):
        block = blocks[index]
        if block.distance <= lanes.furthest + gap:
            shift_boxes(lanes, count, -block.roams)
            near = pick_near_block(lanes, count, block, lanes.size + gap) if gap < FAR else count
            if near:
                start, stop = _gather(lanes, count, near, found)
                _measure_block(lanes, start, stop, block, gap > scene.blur)
                _scatter(lanes, start, near)
                found = True
            shift_boxes(lanes, count, block.roams)
    return found


@inlined
def shift_boxes(lanes: Record, count: int, times: float) -> None:
    """Shift each box by its mark, so many times. A block that roams is met by shifting it back."""
    for i in range(count if times else 0):
        lanes.box_x[i] += times * lanes.mark_x[i]
        lanes.box_y[i] += times * lanes.mark_y[i]


@part
def pick_near_block(lanes: Record, count: int, block: Record, within: float) -> int:
    """Pick the boxes whose middles are `within` that distance of the block, and count them."""
    x, y, sin, cos, width, depth = box_of(block)
    for i in range(count):
        across, along = turned(lanes.box_x[i] - x, lanes.box_y[i] - y, sin, cos)
        beyond = point_to_box(across, along, width, depth) - within * within
        lanes.flag[i] = most(beyond, lanes.slack[i] - FAR)
    return list_negative(lanes.flag, count, lanes.picked)


@part
def _measure_block(lanes: Record, start: int, stop: int, block: Record, exactly: bool) -> None:
    other, half_width = box_of(block), lanes.half_width
    for i in range(start, stop if exactly else start):
        lanes.clear[i] = least(clearance(lane_box(lanes, i, half_width), other), lanes.clear[i])
    for i in range(start, start if exactly else stop):
        lanes.clear[i] = least(separation(lane_box(lanes, i, half_width), other), lanes.clear[i])


@inlined
def box_of(block: Record) -> Numbers:
    return block.x, block.y, block.sin, block.cos, block.half_width, block.half_depth


@inlined
def lane_box(lanes: Record, i: int, half_width: float) -> Numbers:
    x, y = lanes.box_x[i], lanes.box_y[i]
    return x, y, lanes.sin[i], lanes.cos[i], half_width, lanes.half_depth[i]


# Terrain.


@part
def near_rocks(lanes: Record, count: int, rocks: Array, gap: float) -> bool:
    """As `near_blocks`, but `clear` is exact only where it is negative."""
    found = False
    for index in range(len(rocks)):
        rock = rocks[index]
        if rock.distance > lanes.furthest + gap:
            break
        near = _pick_near_circle(lanes, count, rock, lanes.size + gap)
        if near:
            start, stop = _gather(lanes, count, near, found)
            _measure_rock(lanes, start, stop, rock)
            _scatter(lanes, start, near)
            found = True
    return found


@part
def _pick_near_circle(lanes: Record, count: int, circle: Record, within: float) -> int:
    x, y, radius = circle.x, circle.y, circle.radius + within
    for i in range(count):
        dx, dy = lanes.box_x[i] - x, lanes.box_y[i] - y
        lanes.flag[i] = most(dx * dx + dy * dy - radius * radius, lanes.slack[i] - FAR)
    return list_negative(lanes.flag, count, lanes.picked)


@part
def _measure_rock(lanes: Record, start: int, stop: int, rock: Record) -> None:
    sides, half_width = sides_of(rock), lanes.half_width
    for i in range(start, stop):
        apart = separation_from_piece(lane_box(lanes, i, half_width), sides)
        lanes.clear[i] = least(apart, lanes.clear[i])


@part
def near_outline(
    lanes: Record, count: int, scene: Record, outline: Record, chords: Array, gap: float
) -> bool:
    """As `near_blocks`, for one piece of terrain. This goes a lane at a time."""
    if outline.distance > lanes.furthest + gap:
        return False
    fill(lanes.clear, count, FAR)
    for number in range(_pick_near_circle(lanes, count, outline, lanes.size + gap)):
        i = lanes.picked[number]
        x, y, sin, cos, half_width, half_depth = lane_box(lanes, i, lanes.half_width)
        box = x + scene.x, y + scene.y, sin, cos, half_width, half_depth
        lanes.clear[i] = box_to_outline(chords, outline.first, outline.last, box, gap)
    return True
