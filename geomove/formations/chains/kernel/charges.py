"""The rules that a charge adds, and its run and length."""

from __future__ import annotations

import math

import numpy as np

from geomove.formations.chains.kernel.clearance import (
    lane_box,
    list_near_rect,
    near_rects,
    require,
    shift_boxes,
)
from geomove.formations.chains.kernel.laying import aim_at_piece, aim_at_sweep
from geomove.formations.engine.boxes import box_of, relative
from geomove.formations.engine.codes import FALLS_SHORT, OVERLAPS_ENEMY, WRONG_TARGET, blame
from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.lanes import fill
from geomove.formations.engine.maths import (
    FAR,
    RADIAN,
    Array,
    Record,
    least,
    most,
    pick,
    point_to_box,
    turned,
)

# As a gap, this has the distance to every rectangle measured.
_ANY_GAP = float(FAR)
# A slower speed is taken as this, so that nothing is divided by 0.
_SLOWEST = 1e-14


@part
def test_target(lanes: Record, count: int, scene: Record, rects: Array, gap: float) -> None:
    """The box is a link, which must keep `gap` from the target.

    Under `charge_zone="first"`, one that is near the target waives every gap from then on.
    """
    exact_below = _ANY_GAP if scene.waive_near_target else gap
    if near_rects(lanes, count, scene, rects, scene.first_target, scene.rect_count, exact_below):
        require(lanes, count, gap, OVERLAPS_ENEMY)
        near = scene.enemy_gap - scene.tolerance
        for i in range(count if scene.waive_near_target else 0):
            now = (lanes.slack[i] < FAR) & (lanes.clear[i] - lanes.slack[i] < near)
            # With a longer run, a link that is cut might come near enough.
            unsure = (lanes.run_spread[i] > 0) & (lanes.half_depth[i] < 0.5)
            lanes.waived[i] = pick(now | unsure, 1.0, lanes.waived[i])


@part
def slide(
    lanes: Record, count: int, scene: Record, pieces: Array, rects: Array, runs: Array
) -> None:
    """Set the charger down on its last link, and find its run.

    In a proof a lane stands for many chains, whose runs differ. Its `run` is then the shortest that
    they can have within its row of `runs`, and `run_spread` is half the way to the longest.
    """
    first_enemy, margin = scene.first_enemy, scene.margin
    proving = lanes.spread + lanes.drift > 0 or len(runs) > 0
    for i in range(count):
        lanes.halt[i], lanes.least_run[i] = lanes.run[i], 0.0
    for i in range(count if len(runs) else 0):
        row = np.uint64(lanes.row[i])
        lanes.least_run[i], lanes.run[i] = runs[row, 0], runs[row, 1]
    for index in range(scene.body_count):
        piece = pieces[index]
        aim_at_piece(lanes, count, piece, 0.0)
        if near_rects(lanes, count, scene, rects, first_enemy, scene.rect_count, margin):
            require(lanes, count, margin, OVERLAPS_ENEMY)
        for other in range(first_enemy, scene.rect_count):
            rect = rects[other]
            shift_boxes(lanes, count, -rect.is_point)
            if proving or list_near_rect(lanes, count, rect, lanes.size + scene.full_run):
                _meet(lanes, count, rect, piece, scene.tolerance, 1.0)
                for i in range(count):
                    lanes.run[i] = least(lanes.clear[i], lanes.run[i])
            if proving:
                _meet(lanes, count, rect, piece, scene.tolerance, -1.0)
                for i in range(count):
                    lanes.halt[i] = least(lanes.clear[i], lanes.halt[i])
            shift_boxes(lanes, count, rect.is_point)
    for i in range(count if proving else 0):
        spread = (lanes.run[i] - most(lanes.halt[i], lanes.least_run[i])) / 2
        blame(lanes, i, -spread, OVERLAPS_ENEMY)  # it cannot halt within that range
        lanes.run_spread[i] = most(spread, 0.0)
        lanes.run[i] -= 2 * lanes.run_spread[i]
    # It must also slide past other enemies with the margin to spare.
    for index in range(scene.body_count if margin else 0):
        aim_at_sweep(lanes, count, pieces[index], scene.full_run)
        if near_rects(lanes, count, scene, rects, first_enemy, scene.first_target, margin):
            require(lanes, count, margin, OVERLAPS_ENEMY)


@part
def _meet(
    lanes: Record, count: int, rect: Record, piece: Record, tolerance: float, sign: float
) -> None:
    """Set `clear` to the run at which each box would meet the rectangle, or to FAR.

    In a proof, a `sign` of 1 gives the latest that any chain in the lane's box could meet it, and
    -1 the earliest.
    """
    other, width, depth = box_of(rect), rect.half_width, rect.half_depth
    half, deep = piece.half_width - tolerance, piece.half_depth
    for i in range(count):
        x, y, other_x, other_y, sin, cos = relative(lane_box(lanes, i, half), other)
        slack = sign * lanes.slack[i]
        narrowed = half - slack
        # Sweep a line of the box's width forward: on each axis it meets the rectangle for a while.
        along = width * abs(sin) + depth * abs(cos)
        enters, leaves = y - along, y + along
        enters, leaves = _meeting(other_x, -sin, width + narrowed * abs(cos), enters, leaves)
        enters, leaves = _meeting(other_y, cos, depth + narrowed * abs(sin), enters, leaves)
        in_the_way = (narrowed > 0) & (abs(x) < narrowed + width * abs(cos) + depth * abs(sin))
        rear = tolerance + slack - deep
        run = most(most(enters, rear) - deep + slack, 0.0)
        # What the box has passed by its least run cannot be what halts it.
        passed = pick(sign > 0, rear, most(rear, lanes.least_run[i] + deep + slack - tolerance))
        lanes.clear[i] = pick(in_the_way & (leaves > passed), run, FAR)


@inlined
def _meeting(
    offset: float, speed: float, reach: float, enters: float, leaves: float
) -> tuple[float, float]:
    """Narrow a span of time to when something moving at `speed` is within `reach` of `offset`."""
    ahead = pick(speed > 0, offset, -offset)
    slowness = 1 / most(abs(speed), _SLOWEST)
    return most(enters, (ahead - reach) * slowness), least(leaves, (ahead + reach) * slowness)


@part
def test_contact(lanes: Record, count: int, scene: Record, pieces: Array, rects: Array) -> None:
    """The charger must end near the target, and no nearer to another enemy."""
    gap, margin, tolerance = scene.engage_gap, scene.margin, scene.tolerance
    fill(lanes.rivalry, count, -FAR)
    if scene.body_meets_first:
        _compare_enemies(lanes, count, scene, pieces, rects, 0, scene.body_count)
    _compare_enemies(lanes, count, scene, pieces, rects, scene.first_contact, scene.first_strip)
    for i in range(count):
        # Exactly the gap falls short, so here the tolerance counts against the chain.
        short = lanes.to_target[i] - gap + margin + 2 * tolerance
        excess = most(short, lanes.rivalry[i] + margin)
        blame(lanes, i, excess, pick(short > tolerance, FALLS_SHORT, WRONG_TARGET))


@part
def _compare_enemies(
    lanes: Record, count: int, scene: Record, pieces: Array, rects: Array, first: int, last: int
) -> None:
    """Measure those pieces of the landed body against the target and the other enemies.

    It sets `to_target`, and raises `rivalry` to how much nearer than that another enemy is.
    """
    gap, target = scene.engage_gap, scene.first_target
    for i in range(count):
        lanes.to_target[i] = lanes.to_other[i] = FAR
    for index in range(first, last):
        aim_at_piece(lanes, count, pieces[index], 1.0)
        near_rects(lanes, count, scene, rects, target, scene.rect_count, _ANY_GAP)
        for i in range(count):
            lanes.to_target[i] = least(lanes.to_target[i], lanes.clear[i] - lanes.slack[i])
        if near_rects(lanes, count, scene, rects, scene.first_enemy, target, gap + scene.margin):
            for i in range(count):
                to_other = most(lanes.clear[i] + lanes.slack[i], 0.0)
                lanes.to_other[i] = least(lanes.to_other[i], to_other)
    for i in range(count):
        nearer = least(lanes.to_target[i], gap) - lanes.to_other[i]
        lanes.rivalry[i] = most(lanes.rivalry[i], nearer)


@part
def test_range(
    lanes: Record, count: int, scene: Record, rects: Array, most_links: int, slid: float
) -> None:
    """Fail early a charge that must fall short, however the rest of its chain is laid."""
    _point_to_target(lanes, count, scene, rects, slid)
    half, stride = scene.half_link, scene.stride
    last = half + scene.contact_lever + scene.engage_gap
    slack = lanes.drift + (stride if slid else half) * lanes.spread
    for i in range(count):
        left = most(most_links - lanes.links[i], 0.0) * stride + last
        blame(lanes, i, lanes.to_target[i] - left - slack, FALLS_SHORT)


@part
def measure_length(lanes: Record, count: int, scene: Record, rects: Array) -> None:
    """Put in `turning` the length of a charge, or of the way alone where there is no target."""
    _point_to_target(lanes, count, scene, rects, 1.0)
    arc, charge = scene.half_link * RADIAN, float(scene.charge)
    for i in range(count):
        way = lanes.links[i] - 1 + arc * lanes.turning[i] + lanes.run[i]
        length = pick(lanes.links[i] > 0, way + charge * lanes.to_target[i], 0.0)
        lanes.turning[i] = length + (lanes.excess[i] - lanes.excess[i])


@part
def _point_to_target(lanes: Record, count: int, scene: Record, rects: Array, slid: float) -> None:
    """Set `to_target` for the middle of the near edge, or for that point `slid` along the run."""
    fill(lanes.to_target, count, FAR)
    for index in range(scene.first_target, scene.rect_count):
        rect = rects[index]
        (x, y, sin, cos, width, depth), is_point = box_of(rect), rect.is_point
        for i in range(count):
            run = slid * lanes.run[i]
            dx = lanes.x[i] + run * lanes.sin[i] - x - is_point * lanes.point_x[i]
            dy = lanes.y[i] + run * lanes.cos[i] - y - is_point * lanes.point_y[i]
            across, along = turned(dx, dy, sin, cos)
            distance = math.sqrt(point_to_box(across, along, width, depth))
            lanes.to_target[i] = least(lanes.to_target[i], distance)
