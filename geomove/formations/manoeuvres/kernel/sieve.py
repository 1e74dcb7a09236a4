"""A first pass over very many simple moves, which measures in single precision.

It takes only plain steps, and gives only verdicts, which allows two shortcuts. A pivot and the
advance after it make one box. And a wheel's sector lies between two advances, which test its
straight sides; so only its arc is left, and that is a distance from its centre.

A move that rounding leaves in doubt goes to the kernel, as does every shift, reform and malformed
row. Landings are worked out in double precision.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geomove.formations.engine.compiling import inlined, kernel, part
from geomove.formations.engine.maths import (
    RADIAN,
    Array,
    Record,
    aligned,
    least,
    most,
    record,
    sin_cos,
)
from geomove.formations.manoeuvres.kernel.marking import (
    CLEAR,
    DOUBT,
    TOO_FAR,
    TOO_MANY_TURNS,
    mark_arcs,
    mark_boxes,
)
from geomove.formations.manoeuvres.kernel.records import LANES, ON_LANDING, ON_THE_WAY
from geomove.formations.model.geometry import NO_LENGTH, TOLERANCE

_single: Any = np.float32

UNSURE = int(DOUBT)
# A sector must be well short of a half circle, so that it has a middle.
_SHARPEST = 170.0

_SHAPE = (LANES + 16,)
_EXACT = record("given_turn given_ahead turn ahead x y heading sin cos way turns odd", shape=_SHAPE)
# The box that is being tested; and for a wheel, its hub, its old heading and its outer side.
_ROUGH = record(
    "box_x box_y box_sin box_cos half_depth hub_x hub_y old_sin old_cos outward",
    shape=_SHAPE,
    real=np.float32,
)
# Slow terrain has a second row of marks, which counts only on the march.
_LANES = np.dtype([*_EXACT.descr, *_ROUGH.descr, ("marks", np.int32, (2, *_SHAPE))])


def scratch() -> Array:
    return aligned(_LANES)


@kernel
def sift(
    rows: Array,
    scenes: Array,
    frames: Array,
    pieces: Array,
    codes: Array,
    results: Array,
    start: int,
    stop: int,
    scratch: Array,
) -> None:
    """As `kernel.judge`, but some codes are UNSURE."""
    scene, frame, lanes, half = scenes[0], frames[0], scratch[0], _single(scenes[0].half)
    for first in range(start, stop, LANES):
        count = min(LANES, stop - first)
        _begin(lanes, count, scene)
        for column in range(0, rows.shape[1], 2):
            turns = _read_step(lanes, count, scene, rows[first : first + count], column)
            _step(lanes, count, scene, turns)
            if turns and scene.wheels:
                mark_arcs(lanes, count, frame, pieces, half + half)
            mark_boxes(lanes, count, frame, pieces, half, ON_THE_WAY, scene.wheels)
        _aim_at_body(lanes, count, scene)
        mark_boxes(lanes, count, frame, pieces, half, ON_LANDING, scene.wheels)
        _write(lanes, count, scene, codes[first : first + count])
        for number, row in enumerate((lanes.x, lanes.y, lanes.heading)):
            landed = results[number, first : first + count]
            for i in range(count):
                landed[i] = row[i]


@part
def _begin(lanes: Record, count: int, scene: Record) -> None:
    facing, slowed = scene.facing, TOO_FAR if scene.slowed else CLEAR
    sin, cos = sin_cos(facing)
    for i in range(count):
        lanes.x[i] = lanes.y[i] = lanes.way[i] = lanes.turns[i] = lanes.odd[i] = 0.0
        lanes.heading[i], lanes.sin[i], lanes.cos[i] = facing, sin, cos
        lanes.marks[0, i], lanes.marks[1, i] = CLEAR, slowed


@part
def _read_step(lanes: Record, count: int, scene: Record, block: Array, column: int) -> bool:
    """Set each lane's `turn` and `ahead`, and say if any turns.

    `odd` becomes 1 once a row has ended, and more if it is not plain steps.
    """
    for i in range(count):
        lanes.given_turn[i], lanes.given_ahead[i] = block[i, column], block[i, column + 1]
    sharpest, longest = least(scene.max_turn, _SHARPEST), 4 * scene.move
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
def _step(lanes: Record, count: int, scene: Record, turns: bool) -> None:
    """Turn, set the box that the advance sweeps, and go ahead."""
    half, depth = scene.half, 0.0 if scene.wheels else scene.depth
    for i in range(count if turns and scene.wheels else 0):
        turn, old_sin, old_cos = lanes.turn[i], lanes.sin[i], lanes.cos[i]
        inner, (sin, cos) = math.copysign(half, turn), sin_cos(lanes.heading[i] + turn)
        hub_x, hub_y = lanes.x[i] + inner * old_cos, lanes.y[i] - inner * old_sin
        lanes.x[i], lanes.y[i] = hub_x - inner * cos, hub_y + inner * sin
        lanes.sin[i], lanes.cos[i] = sin, cos
        lanes.heading[i] += turn
        lanes.way[i] += 2 * RADIAN * inner * turn
        lanes.hub_x[i], lanes.hub_y[i], lanes.outward[i] = hub_x, hub_y, math.copysign(1, -turn)
        lanes.old_sin[i], lanes.old_cos[i] = old_sin, old_cos
    for i in range(count if turns and not scene.wheels else 0):
        sin, cos = sin_cos(lanes.heading[i] + lanes.turn[i])
        lanes.x[i] += depth / 2 * (sin - lanes.sin[i])
        lanes.y[i] += depth / 2 * (cos - lanes.cos[i])
        lanes.sin[i], lanes.cos[i] = sin, cos
        lanes.heading[i] += lanes.turn[i]
        lanes.turns[i] += 1.0 if lanes.turn[i] else 0.0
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


@inlined
def _aim(lanes: Record, i: int, forward: float, half_depth: float) -> None:
    sin, cos = lanes.sin[i], lanes.cos[i]
    lanes.box_x[i], lanes.box_y[i] = lanes.x[i] + forward * sin, lanes.y[i] + forward * cos
    lanes.box_sin[i], lanes.box_cos[i], lanes.half_depth[i] = sin, cos, half_depth


@part
def _write(lanes: Record, count: int, scene: Record, codes: Array) -> None:
    """Apply the rules on turns and cost, write each code, and leave only legal landings."""
    move, limit, x, y = scene.move, 1e30 if scene.wheels else scene.turn_limit, scene.x, scene.y
    for i in range(count):
        over, turns, slowed = lanes.way[i] - move - TOLERANCE, lanes.turns[i], lanes.marks[1, i]
        too_far = (over > move) | ((over > 0) & (turns >= limit))
        mark = TOO_FAR if too_far else slowed if over > 0 else CLEAR
        mark = max(max(mark, lanes.marks[0, i]), TOO_MANY_TURNS if turns > limit else CLEAR)
        lanes.marks[0, i] = mark if lanes.odd[i] <= 1 else DOUBT
        blank = math.nan if mark else 0.0
        facing = lanes.heading[i] - 360 * np.floor(lanes.heading[i] * (1 / 360))
        lanes.heading[i] = (facing if (facing > 0) & (facing < 360) else 0.0) + blank
        lanes.x[i] += x + blank
        lanes.y[i] += y + blank
    for i in range(count):
        codes[i] = lanes.marks[0, i]
