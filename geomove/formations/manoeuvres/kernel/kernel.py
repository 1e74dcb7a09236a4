"""The rules of wheels and pivots once more, for many moves at once.

Each move is a lane of a block (see `engine.records`), and keeps its worst excess (see
`engine.codes`). The moves are made together, a step at a time. Each turn and each advance leaves a
*part* of the path, a box or a sector, which is then tested against the obstacles.
"""

from __future__ import annotations

import math

import numpy as np

from geomove.formations.engine.boxes import separation_from_piece, sides_of
from geomove.formations.engine.codes import (
    ENGAGED,
    LEGAL,
    TOO_FAR,
    TOO_MANY_TURNS,
    TOO_SHARP,
    blame,
)
from geomove.formations.engine.compiling import kernel, part
from geomove.formations.engine.maths import RADIAN, Array, Record, most, sin_cos
from geomove.formations.engine.records import LANES
from geomove.formations.manoeuvres.kernel import stepping
from geomove.formations.manoeuvres.kernel.arriving import arrive
from geomove.formations.manoeuvres.kernel.clearance import keep_clear, lane_box, slack_against
from geomove.formations.manoeuvres.kernel.records import ON_LANDING, ON_PIVOTING, ON_THE_WAY
from geomove.formations.model.geometry import NO_LENGTH, TOLERANCE

# The excess of a fault that no small change can mend.
HOPELESS = 1e3
_SECTORS, _BOXES = True, False


@kernel
def judge(
    rows: Array,
    spreads: Array,
    scenes: Array,
    pieces: Array,
    stretches: Array,
    lands: bool,
    give_up: float,
    codes: Array,
    results: Array,
    start: int,
    stop: int,
    scratch: Array,
) -> None:
    """Judge `rows` from `start` to `stop`. A charge's target is the last of the `pieces`.

    `results` takes x, y and facing, then length and excess if it has room. They are NaN for
    a move whose excess passed `give_up`. Unless it `lands`, only a move's path is tested, and a
    charge goes as far as its last step says. `spreads` may be empty, or have for each step how
    far its heading and its length may be out.
    """
    scene, lanes = scenes[0], scratch[0]
    lanes.give_up, lanes.proving = give_up, len(spreads) > 0
    arrives = lands and scene.charge != 0
    for first in range(start, stop, LANES):
        block = rows[first : min(first + LANES, stop)]
        _begin(lanes, scene, block)
        for column in range(0, rows.shape[1], 2):
            sway, spread = (spreads[column], spreads[column + 1]) if len(spreads) else (0.0, 0.0)
            turns, goes, sharp, shifts = _read_step(lanes, scene, block, column, arrives)
            if shifts:
                _shift(lanes, scene, pieces, spread)
            if column < scene.free:
                _turn_freely(lanes, scene, pieces, sway * RADIAN)
            elif turns or lanes.proving:
                if sharp:
                    _reform_or_refuse(lanes, scene, block, sway)
                _turn(lanes, scene, pieces, sway * RADIAN)
            if goes:
                stepping.aim_ahead(lanes, scene, spread)
                keep_clear(lanes, scene, pieces, ON_THE_WAY, _BOXES)
                stepping.go_ahead(lanes, spread)
                lanes.way_spread += spread
        _count(lanes, scene)
        if arrives:
            _charge_home(lanes, scene, pieces, stretches)
        elif lands:
            stepping.land(lanes, scene)
            keep_clear(lanes, scene, pieces, ON_LANDING, _BOXES)
            _count(lanes, scene)  # it may have landed in slow ground that its path passed over
        _write(lanes, scene, first, codes, results)


@part
def _begin(lanes: Record, scene: Record, block: Array) -> None:
    lanes.count, lanes.sway, lanes.way_spread = len(block), 0.0, 0.0
    x, y, facing, slowed = scene.x, scene.y, scene.facing, scene.slowed
    has_steps = block.shape[1] > 0
    sin, cos = sin_cos(facing)
    for i in range(lanes.count):
        lanes.x[i], lanes.y[i] = x, y
        lanes.way[i] = lanes.turns[i] = lanes.drift[i] = 0.0
        lanes.excess[i], lanes.code[i], lanes.slowed[i], lanes.moves[i] = 0.0, LEGAL, slowed, 1.0
        lanes.heading[i], lanes.sin[i], lanes.cos[i] = facing, sin, cos
    for i in range(lanes.count if scene.may_stand else 0):
        lanes.moves[i] = has_steps and block[i, 0] == block[i, 0]
    for i in range(lanes.count if scene.barred else 0):
        withdraws = False
        for column in range(0, block.shape[1], 2):
            withdraws |= (block[i, column] == 0) & (block[i, column + 1] < 0)
        code = scene.barred if lanes.moves[i] else scene.standing
        if code and not (withdraws and code == ENGAGED):
            blame(lanes, i, HOPELESS, code)


@part
def _read_step(
    lanes: Record, scene: Record, block: Array, column: int, arrives: bool
) -> tuple[int, int, int, int]:
    """Set each lane's `turn` and `ahead`. Count those that turn, go, turn too far, and shift."""
    for i in range(lanes.count):
        lanes.turn[i], lanes.ahead[i] = block[i, column], block[i, column + 1]
    for i in range(lanes.count if arrives else 0):
        if column + 2 == block.shape[1] or block[i, column + 2] != block[i, column + 2]:
            lanes.ahead[i] = 0.0  # the last step goes on until it touches
    turns = goes = sharp = shifts = 0
    max_turn = scene.max_turn + TOLERANCE
    for i in range(lanes.count):
        turn, ahead = lanes.turn[i], lanes.ahead[i]
        lanes.turn[i] = turn if abs(turn) > TOLERANCE else 0.0
        lanes.ahead[i] = ahead if (ahead > NO_LENGTH) | (ahead < 0) else 0.0
        turns += abs(turn) > TOLERANCE
        goes += ahead > NO_LENGTH
        sharp += abs(turn) > max_turn
        shifts += ahead < 0
    return turns, goes, sharp, shifts


@part
def _shift(lanes: Record, scene: Record, pieces: Array, spread: float) -> None:
    for i in range(lanes.count):
        blame(lanes, i, -2 * (lanes.ahead[i] + spread) - scene.move, TOO_FAR)
    stepping.shift(lanes, scene, spread)
    keep_clear(lanes, scene, pieces, ON_THE_WAY, _BOXES)


@part
def _reform_or_refuse(lanes: Record, scene: Record, block: Array, sway: float) -> None:
    """Blame each turn that is over the limit, unless it is the whole move, and so a reform.

    A reform has no path to test but its landing, so it is made here.
    """
    back = scene.depth / 2
    for i in range(lanes.count):
        over = abs(lanes.turn[i]) - scene.max_turn
        if over <= TOLERANCE:
            continue
        made = 0
        for column in range(0, block.shape[1], 2):
            made += (abs(block[i, column]) > TOLERANCE) + (block[i, column + 1] > TOLERANCE)
            made += block[i, column + 1] < 0
        if scene.charge or made > 1:
            blame(lanes, i, over - sway - lanes.sway / RADIAN, TOO_SHARP)
            continue
        lanes.heading[i] += lanes.turn[i]
        sin, cos = sin_cos(lanes.heading[i])
        lanes.x[i] += back * (sin - lanes.sin[i])
        lanes.y[i] += back * (cos - lanes.cos[i])
        lanes.sin[i], lanes.cos[i], lanes.turn[i] = sin, cos, 0.0
        lanes.drift[i] = back * sway * RADIAN * scene.wheels


@part
def _turn(lanes: Record, scene: Record, pieces: Array, sway: float) -> None:
    """Make and test each lane's turn. In a proof, the new heading may be `sway` radians out."""
    # What a wheel's sector may gain on the drift: its corner swings, and so does its rim.
    half = scene.half * scene.wheels
    either, slack = lanes.sway + sway, half * (lanes.sway + 2 * most(lanes.sway, sway))
    spread, lanes.sway = either / RADIAN, sway
    for i in range(lanes.count):
        lanes.heading[i] += lanes.turn[i]
        lanes.turns[i] += 1.0 if abs(lanes.turn[i]) > spread + TOLERANCE else 0.0
        lanes.way[i] += 2 * half * RADIAN * abs(lanes.turn[i])
    for _ in range(scene.slices):
        if scene.wheels:
            stepping.wheel(lanes, scene, spread, slack)
            keep_clear(lanes, scene, pieces, ON_THE_WAY, _SECTORS)
        else:
            stepping.pivot(lanes, scene, spread)
            keep_clear(lanes, scene, pieces, ON_PIVOTING, _BOXES)
    for i in range(lanes.count if lanes.proving else 0):
        lanes.drift[i] += half * either
    lanes.way_spread += 2 * half * either


@part
def _turn_freely(lanes: Record, scene: Record, pieces: Array, sway: float) -> None:
    """As `_turn`, for a first turn that is about the centre, and is not counted."""
    lanes.sway = sway
    for i in range(lanes.count):
        lanes.heading[i] += lanes.turn[i]
        lanes.drift[i] += scene.depth / 2 * sway * scene.wheels
    stepping.pivot(lanes, scene, sway / RADIAN)
    keep_clear(lanes, scene, pieces, ON_PIVOTING, _BOXES)


@part
def _count(lanes: Record, scene: Record) -> None:
    """The rules on how often it turns, and on what a simple move costs."""
    limit, spread, allowance = scene.turn_limit, lanes.way_spread, stepping.allowance_of(scene)
    for i in range(lanes.count if scene.charge or not scene.wheels else 0):
        blame(lanes, i, HOPELESS if lanes.turns[i] > limit else 0.0, TOO_MANY_TURNS)
    for i in range(0 if scene.charge else lanes.count):
        over = stepping.overspent(allowance, lanes.way[i] - spread, lanes.turns[i], lanes.slowed[i])
        blame(lanes, i, over, TOO_FAR)


@part
def _charge_home(lanes: Record, scene: Record, pieces: Array, stretches: Array) -> None:
    """The last run of each charge, and its aligning."""
    target = pieces[len(pieces) - 1]
    arrive(lanes, scene, target, stretches)
    stepping.aim_ahead(lanes, scene, 0.0)
    for i in range(lanes.count):
        if lanes.slack[i] < HOPELESS and lanes.failing[i]:
            depth = -separation_from_piece(lane_box(lanes, i), sides_of(target))
            blame(lanes, i, depth - slack_against(lanes, i, scene, target), lanes.failing[i])
    keep_clear(lanes, scene, pieces[: len(pieces) - 1], ON_THE_WAY, _BOXES)
    for i in range(lanes.count):
        if lanes.moves[i]:
            lanes.way[i] += lanes.ahead[i]
            lanes.x[i] = scene.edge_x + lanes.place[i] * scene.edge_cos
            lanes.y[i] = scene.edge_y - lanes.place[i] * scene.edge_sin
            lanes.heading[i] = scene.edge_facing
        else:
            lanes.x[i], lanes.y[i] = scene.stand_x, scene.stand_y
            lanes.heading[i] = scene.stand_facing


@part
def _write(lanes: Record, scene: Record, first: int, codes: Array, results: Array) -> None:
    give_up, stop = lanes.give_up, first + lanes.count
    blank, written = lanes.shortfall, codes[first:stop]
    for i in range(lanes.count):
        blank[i] = math.nan if lanes.excess[i] > give_up else 0.0
        written[i] = np.int32(lanes.code[i] if lanes.excess[i] > TOLERANCE else LEGAL)
        facing = lanes.heading[i] - 360 * np.floor(lanes.heading[i] / 360)
        lanes.heading[i] = facing if facing < 360 else 0.0
    columns = lanes.x, lanes.y, lanes.heading, lanes.way, lanes.excess
    for number in range(len(results)):
        column, row = columns[number], results[number, first:stop]
        for i in range(lanes.count):
            row[i] = column[i] + blank[i]
