"""Laying a block of chains link by link, aiming the box that is tested, and dropping failures."""

from __future__ import annotations

import math

import numpy as np

from geomove.formations.chains.kernel.records import VECTOR
from geomove.formations.engine.compiling import as_pointers, kernel, part
from geomove.formations.engine.lanes import list_negative
from geomove.formations.engine.maths import (
    FAR,
    HALF,
    ONE,
    ZERO,
    Array,
    Record,
    hypot,
    least,
    most,
    pick,
    sin_cos,
    single,
)
from geomove.formations.engine.records import LANES

_INFINITY = single(math.inf)


@part
def well_formed(turns: Array, start: int, count: int, follows: Array) -> bool:
    """Whether so many numbers from `start` on are finite turns, with NaN only after a row's last.

    `turns` has its rows end to end. For each number but the first, `follows` is 1 if it is in
    the same row as the one before, and otherwise 0.
    """
    faults = np.int32(count > 0 and abs(turns[start]) == _INFINITY)
    for i in range(count - 1):
        before, after = turns[np.uint64(start + i)], turns[np.uint64(start + i) + np.uint64(1)]
        gap = (before != before) & (after == after) & (follows[i] > 0)
        faults = np.int32(faults | gap | (abs(after) == _INFINITY))
    return bool(faults == 0)


@part
def padded(indices: Array, count: int) -> int:
    """Repeat the last of them up to a whole number of vectors, and give that number of lanes."""
    whole = (count + VECTOR - 1) & -VECTOR
    for i in range(count, whole):
        indices[i] = indices[count - 1]
    return whole


@part
def begin(lanes: Record, count: int, scene: Record) -> None:
    """Put every lane at the start."""
    sin, cos = sin_cos(scene.facing)
    facing, code, excess = scene.facing, scene.barred, FAR if scene.barred else ZERO
    for i in range(count):
        lanes.x[i] = lanes.y[i] = lanes.links[i] = ZERO
        lanes.heading[i], lanes.sin[i], lanes.cos[i] = facing, sin, cos
        lanes.excess[i], lanes.code[i] = excess, code
    for i in range(count if lanes.costly else 0):
        lanes.spent[i], lanes.shallowest[i] = ZERO, FAR
    lanes.drift = lanes.spread = ZERO
    lanes.reach = scene.half_link - scene.stride


@part
def read_turns(lanes: Record, count: int, turns: Array, width: int, offset: int) -> bool:
    """Fetch each lane's next turn, at `offset` in its row, or 0. False if every chain has ended.

    The link that was laid last gets a `run` of 1 if another follows it. If none does it gets 0,
    and is tested later, since a charge may yet cut it.
    """
    for i in range(count):
        lanes.flag[i] = turns[np.uint64(lanes.row[i] * width + offset)]
    going = False
    for i in range(count):
        follows = lanes.flag[i] == lanes.flag[i]
        lanes.turn[i], lanes.run[i] = pick(follows, lanes.flag[i], ZERO), pick(follows, ONE, ZERO)
        going |= follows
    return going


@part
def swing(lanes: Record, count: int, scene: Record, laid: int) -> None:
    """Go on to the near edge of the next link, in each lane that has one."""
    half, step = scene.half_link, ONE if laid else ZERO
    for i in range(count):
        turn, follows = lanes.turn[i], lanes.run[i]
        heading = lanes.heading[i] = lanes.heading[i] + turn
        sin, cos = sin_cos(heading)
        forward, inner = step * follows, math.copysign(half, turn)
        # Not `+=`: summed in this order, each product fuses with an addition.
        lanes.x[i] = lanes.x[i] + forward * lanes.sin[i] + inner * (lanes.cos[i] - cos)
        lanes.y[i] = lanes.y[i] + forward * lanes.cos[i] + inner * (sin - lanes.sin[i])
        lanes.sin[i], lanes.cos[i] = sin, cos
        lanes.links[i] += follows
    lanes.reach += scene.stride


@part
def aim_at_link(lanes: Record, count: int, scene: Record) -> None:
    """The box is the link, cut to the lane's run.

    A slack of FAR spares a lane from every test: it has no such box, or it has already failed.
    """
    slack, nothing = lanes.drift + scene.stride * lanes.spread, scene.tolerance
    give_up = lanes.give_up
    for i in range(count):
        half_depth = HALF * least(lanes.run[i], ONE)
        lanes.box_x[i] = lanes.x[i] + half_depth * lanes.sin[i]
        lanes.box_y[i] = lanes.y[i] + half_depth * lanes.cos[i]
        lanes.half_depth[i] = half_depth
        lanes.slack[i] = pick((half_depth > nothing) & (lanes.excess[i] <= give_up), slack, FAR)
    _measure_box(lanes, scene.half_link, HALF, scene.stride)


@part
def aim_at_piece(lanes: Record, count: int, piece: Record, slid: float) -> None:
    """The box is a piece of the mover: as it is set down (0), or `slid` (1) to its landing."""
    across, along, half_depth = piece.across, piece.along, piece.half_depth
    slack, give_up = lanes.drift + piece.lever * lanes.spread, lanes.give_up
    for i in range(count):
        forward = along + slid * (lanes.run[i] + lanes.run_spread[i])
        lanes.box_x[i] = lanes.x[i] + forward * lanes.sin[i] + across * lanes.cos[i]
        lanes.box_y[i] = lanes.y[i] + forward * lanes.cos[i] - across * lanes.sin[i]
        lanes.half_depth[i] = half_depth
        lanes.slack[i] = pick(lanes.excess[i] <= give_up, slack + slid * lanes.run_spread[i], FAR)
    _measure_box(lanes, piece.half_width, half_depth, piece.lever)


@part
def aim_at_sweep(lanes: Record, count: int, piece: Record, longest: float) -> bool:
    """The box is the ground that a piece crosses in a run of up to `longest`. False if none has."""
    across, along, half_depth = piece.across, piece.along, piece.half_depth
    least_slide, most_slide = piece.least_slide, piece.most_slide
    slack, give_up, any_sweeps = lanes.drift + piece.lever * lanes.spread, lanes.give_up, False
    for i in range(count):
        run = lanes.run[i]
        forward = along + HALF * run
        sweeps = (run > least_slide) & (run <= most_slide) & (lanes.excess[i] <= give_up)
        lanes.box_x[i] = lanes.x[i] + forward * lanes.sin[i] + across * lanes.cos[i]
        lanes.box_y[i] = lanes.y[i] + forward * lanes.cos[i] - across * lanes.sin[i]
        lanes.half_depth[i] = half_depth + HALF * run
        lanes.slack[i] = pick(sweeps, slack, FAR)
        any_sweeps |= sweeps
    _measure_box(lanes, piece.half_width, half_depth + HALF * longest, piece.lever)
    return any_sweeps


@part
def _measure_box(lanes: Record, half_width: float, half_depth: float, lever: float) -> None:
    lanes.half_width, lanes.size = half_width, hypot(half_width, half_depth)
    lanes.furthest = lanes.reach + lever


@part
def drop(lanes: Record, count: int, codes: Array) -> int:
    """Write off the lanes that have failed, in whole vectors, and give the new count.

    The sound lanes that lie beyond that count move into the places of failed ones.
    """
    give_up = lanes.give_up
    for i in range(count):
        lanes.flag[i] = pick(lanes.links[i] > ZERO, give_up - lanes.excess[i], ZERO)
    left = count - (list_negative(lanes.flag, count, lanes.listed) & -VECTOR)
    moved = 0
    for i in range(left, count):
        codes[np.uint64(lanes.row[i])] = lanes.code[i]
        lanes.sound[moved] = i
        moved += lanes.flag[i] >= ZERO
    for move in range(moved):
        to, lane = lanes.listed[move], lanes.sound[move]
        codes[np.uint64(lanes.row[to])] = lanes.code[to]
        lanes.row[to], lanes.x[to], lanes.y[to] = lanes.row[lane], lanes.x[lane], lanes.y[lane]
        lanes.heading[to], lanes.links[to] = lanes.heading[lane], lanes.links[lane]
        lanes.sin[to], lanes.cos[to] = lanes.sin[lane], lanes.cos[lane]
        lanes.excess[to], lanes.code[to] = lanes.excess[lane], lanes.code[lane]
    lanes.moved = moved
    if lanes.costly:
        carry(lanes, lanes.spent)
        carry(lanes, lanes.shallowest)
    return left


@part
def carry(lanes: Record, array: Array) -> None:
    """Move one more of the lanes' arrays as `drop` has just moved the others."""
    for move in range(lanes.moved):
        array[lanes.listed[move]] = array[lanes.sound[move]]


@part
def land(lanes: Record, count: int, scene: Record, offset: float, results: Array) -> None:
    """Write the place `offset` to the left of where each scout ends, and its facing."""
    start_x, start_y = scene.x, scene.y
    for i in range(count):
        lost = lanes.excess[i] - lanes.excess[i]  # NaN, or nothing
        run = pick(lanes.links[i] > 0, lanes.run[i] + lanes.run_spread[i], 0.0)
        facing = lanes.heading[i] - 360 * np.floor(lanes.heading[i] * (1 / 360))
        lanes.box_x[i] = lanes.x[i] + run * lanes.sin[i] - offset * lanes.cos[i] + start_x + lost
        lanes.box_y[i] = lanes.y[i] + run * lanes.cos[i] + offset * lanes.sin[i] + start_y + lost
        lanes.heading[i] = pick(facing < 360, most(facing, 0.0), 0.0) + lost
    for i in range(count):
        row = np.uint64(lanes.row[i])
        results[0, row], results[1, row] = lanes.box_x[i], lanes.box_y[i]
        results[2, row] = lanes.heading[i]


@part
def lay_out(
    lanes: Record, count: int, turns: Array, width: int, scene: Record, lands: bool, results: Array
) -> None:
    """Lay the lanes' rows untested, and write where each `lands`, or else its far edge."""
    count, laid = padded(lanes.row, count), 0
    begin(lanes, count, scene)
    while laid < width and read_turns(lanes, count, turns, width, laid):
        swing(lanes, count, scene, laid)
        laid += 1
    run = scene.full_run if lands else 1.0
    for i in range(count):
        lanes.run[i], lanes.run_spread[i] = run, 0.0
    land(lanes, count, scene, scene.scout_offset if lands else 0.0, results)


@kernel
def far_edges(turns: Array, width: int, results: Array, scratch: Array, scenes: Array) -> None:
    """Write x, y and facing for the far edge of each chain's last link."""
    lanes, stop = as_pointers(scratch[0]), results.shape[1]
    for first in range(0, stop, LANES):
        count = LANES if first + LANES < stop else stop - first
        for i in range(count):
            lanes.row[i] = first + i
        lay_out(lanes, count, turns, width, scenes[0], False, results)


@part
def blank(results: Array, first: int, count: int) -> None:
    """Give those rows NaN for every result, which they keep if they are dropped."""
    for result in range(len(results)):
        for i in range(count):
            results[result, np.uint64(first + i)] = np.nan
