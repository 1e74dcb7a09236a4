"""The rules of a simple move. The kernel and the sieve share them, each in its own precision."""

from __future__ import annotations

from geomove.formations.chains.kernel.clearance import near_blocks, near_rocks
from geomove.formations.chains.kernel.records import (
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
)
from geomove.formations.chains.kernel.score import blame, require
from geomove.formations.engine.compiling import part
from geomove.formations.engine.maths import FAR, Array, Record, least, most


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
def test_link(lanes: Record, count: int, scene: Record, blocks: Array, rocks: Array) -> None:
    """The box is a link. The target, and enemies whose gap can be waived, are left out."""
    _test_ground(lanes, count, scene, rocks, OFF_TABLE, IMPASSABLE)
    if near_blocks(lanes, count, scene, blocks, 0, scene.enemies, scene.margin):
        require(lanes, count, scene.margin, CROSSES_FRIEND)
    gap = scene.enemy_gap + scene.margin
    if near_blocks(lanes, count, scene, blocks, scene.enemies, scene.waivable, gap):
        no_gap = scene.charge and scene.enemy_gap <= scene.tolerance
        require(lanes, count, gap, OVERLAPS_ENEMY if no_gap else NEAR_ENEMY)


@part
def test_landing(lanes: Record, count: int, scene: Record, blocks: Array, rocks: Array) -> None:
    """The box is a piece of the landed body."""
    _test_ground(lanes, count, scene, rocks, OFF_TABLE, IMPASSABLE)
    gap = scene.friend_gap + scene.margin
    if near_blocks(lanes, count, scene, blocks, 0, scene.enemies, gap):
        require(lanes, count, gap, ENDS_NEAR_FRIEND)
    gap, last = scene.enemy_gap + scene.margin, scene.enemies if scene.charge else scene.blocks
    if near_blocks(lanes, count, scene, blocks, scene.enemies, last, gap):
        require(lanes, count, gap, ENDS_NEAR_ENEMY)


@part
def test_passage(
    lanes: Record, count: int, scene: Record, blocks: Array, rocks: Array, last: int
) -> None:
    """The box is ground that the body sweeps. The blocks up to `last` are in its way."""
    _test_ground(lanes, count, scene, rocks, NO_PASSAGE, NO_PASSAGE)
    if near_blocks(lanes, count, scene, blocks, 0, last, scene.margin):
        require(lanes, count, scene.margin, NO_PASSAGE)


@part
def _test_ground(
    lanes: Record, count: int, scene: Record, rocks: Array, off_table: int, in_rock: int
) -> None:
    """The box must stay on the table and out of rocks, or break the rules of those codes."""
    margin, half = scene.margin, lanes.half_width
    left, bottom = scene.left + margin, scene.bottom + margin
    right, top = scene.right - margin, scene.top - margin
    if least(least(-left, -bottom), least(right, top)) < lanes.furthest:
        for i in range(count):
            sin, cos, depth = abs(lanes.sin[i]), abs(lanes.cos[i]), lanes.half_depth[i]
            x, y = lanes.box_x[i], lanes.box_y[i]
            across = half * cos + depth * sin + most(left - x, x - right)
            up = half * sin + depth * cos + most(bottom - y, y - top)
            blame(lanes, i, most(across, up) - lanes.slack[i], off_table)
    if near_rocks(lanes, count, rocks, margin):
        require(lanes, count, margin, in_rock)
