"""The rules of a simple move. The kernel and the sieve share them, each in its own precision."""

from __future__ import annotations

import numpy as np

from geomove.formations.chains.kernel.clearance import (
    lane_box,
    near_outline,
    near_rects,
    near_rocks,
    require,
)
from geomove.formations.engine.boxes import extent, off_table
from geomove.formations.engine.codes import (
    CROSSES_FRIEND,
    ENDS_NEAR_ENEMY,
    ENDS_NEAR_FRIEND,
    IMPASSABLE,
    NEAR_ENEMY,
    NO_PASSAGE,
    OFF_TABLE,
    OVERLAPS_ENEMY,
    TOO_FAR,
    TOO_SHARP,
    blame,
)
from geomove.formations.engine.compiling import part
from geomove.formations.engine.maths import FAR, ONE, ZERO, Array, Record, least, most, pick, single

# The excess for each link, after the first, by which costly terrain takes a chain over its move.
_A_LINK_OVER = single(0.25)
_THRICE = single(3)


@part
def test_turn(lanes: Record, count: int, scene: Record, laid: int, max_turn: float) -> None:
    """The turn onto the next link, after `laid` others."""
    any_sharp = False
    for i in range(count):
        any_sharp |= abs(lanes.turn[i]) > max_turn
    for i in range(count if any_sharp else 0):
        blame(lanes, i, abs(lanes.turn[i]) - max_turn, TOO_SHARP)
    for i in range(count if laid >= scene.move else 0):
        blame(lanes, i, FAR * lanes.run[i], TOO_FAR)


@part
def test_link(
    lanes: Record,
    count: int,
    scene: Record,
    rects: Array,
    rocks: Array,
    outlines: Array,
    chords: Array,
) -> None:
    """The box is a link. The target, and enemies whose gap can be waived, are left out."""
    _test_ground(lanes, count, scene, rocks, outlines, chords, OFF_TABLE, IMPASSABLE)
    if near_rects(lanes, count, scene, rects, 0, scene.first_enemy, scene.margin):
        require(lanes, count, scene.margin, CROSSES_FRIEND)
    gap = scene.enemy_gap + scene.margin
    if near_rects(lanes, count, scene, rects, scene.first_enemy, scene.first_waivable, gap):
        no_gap = scene.charge and scene.enemy_gap <= scene.tolerance
        require(lanes, count, gap, OVERLAPS_ENEMY if no_gap else NEAR_ENEMY)
    if lanes.costly:
        _test_cost(lanes, count, scene, outlines, chords)


@part
def test_landing(
    lanes: Record,
    count: int,
    scene: Record,
    rects: Array,
    rocks: Array,
    outlines: Array,
    chords: Array,
) -> None:
    """The box is a piece of the landed body."""
    _test_ground(lanes, count, scene, rocks, outlines, chords, OFF_TABLE, IMPASSABLE)
    gap = scene.friend_gap + scene.margin
    if near_rects(lanes, count, scene, rects, 0, scene.first_enemy, gap):
        require(lanes, count, gap, ENDS_NEAR_FRIEND)
    gap = scene.enemy_gap + scene.margin
    last = scene.first_enemy if scene.charge else scene.rect_count
    if near_rects(lanes, count, scene, rects, scene.first_enemy, last, gap):
        require(lanes, count, gap, ENDS_NEAR_ENEMY)


@part
def test_passage(
    lanes: Record,
    count: int,
    scene: Record,
    rects: Array,
    rocks: Array,
    outlines: Array,
    chords: Array,
    last: int,
) -> None:
    """The box is ground that the body sweeps. The rectangles up to `last` are in its way."""
    _test_ground(lanes, count, scene, rocks, outlines, chords, NO_PASSAGE, NO_PASSAGE)
    if near_rects(lanes, count, scene, rects, 0, last, scene.margin):
        require(lanes, count, scene.margin, NO_PASSAGE)


@part
def _test_ground(
    lanes: Record,
    count: int,
    scene: Record,
    rocks: Array,
    outlines: Array,
    chords: Array,
    past_edge: int,
    in_rock: int,
) -> None:
    """The box must stay on the table and out of rocks, or break the rules of those codes."""
    margin, half = scene.margin, lanes.half_width
    left, bottom = scene.left + margin, scene.bottom + margin
    right, top = scene.right - margin, scene.top - margin
    if least(least(-left, -bottom), least(right, top)) < lanes.furthest:
        for i in range(count):
            x, y, (wide, tall) = lanes.box_x[i], lanes.box_y[i], extent(lane_box(lanes, i, half))
            excess = off_table(x, y, wide, tall, (left, bottom, right, top))
            blame(lanes, i, excess - lanes.slack[i], past_edge)
    if near_rocks(lanes, count, rocks, margin):
        require(lanes, count, margin, in_rock)
    for index in range(len(outlines)):
        outline = outlines[index]
        if not outline.cost and near_outline(lanes, count, scene, outline, chords, margin):
            require(lanes, count, margin, in_rock)


@part
def _test_cost(lanes: Record, count: int, scene: Record, outlines: Array, chords: Array) -> None:
    """The box is a link, and counts as many as the dearest terrain that it overlaps costs.

    A chain that is over its move must get a link out of that terrain. So its excess is the depth
    of the `shallowest`, and more for each link that it would still be over by. The kernel counts
    the links that surely overlap. The sieve counts all that may, and is unsure if one is shallow.
    """
    for i in range(count):
        lanes.cost[i], lanes.cost_depth[i] = ONE, FAR
    # A proof allows for the referee's tolerance, which reaches further at a corner.
    surely, roundoff = scene.tolerance * (_THRICE if lanes.spread else ONE), scene.roundoff
    for index in range(len(outlines)):
        outline, cost = outlines[index], outlines[index].cost
        if cost > ONE and near_outline(lanes, count, scene, outline, chords, roundoff):
            for i in range(count):
                depth, dearest = roundoff - lanes.clear[i] - lanes.slack[i], lanes.cost[i]
                before = pick(cost > dearest, ZERO, lanes.cost_depth[i])
                counts = (depth > surely) & (cost >= dearest)
                lanes.cost_depth[i] = pick(counts, most(depth, before), abs(lanes.cost_depth[i]))
                lanes.cost[i] = most(dearest, pick(counts, cost, ONE))
    move = np.float32(scene.move)
    for i in range(count):
        spent = lanes.spent[i] = lanes.spent[i] + lanes.cost[i] - ONE
        shallowest = lanes.shallowest[i] = least(lanes.shallowest[i], lanes.cost_depth[i])
        over = lanes.links[i] + spent - move
        further = pick(shallowest > _THRICE * roundoff, _A_LINK_OVER * (over - ONE), ZERO)
        blame(lanes, i, pick((over > ZERO) & (spent > ZERO), shallowest + further, ZERO), TOO_FAR)
