"""A first pass over very many simple moves, in single precision, which does twice as many at once.

It holds them to the same rules as the kernel, with a margin of the most that rounding could put a
length out: the scene's `blur`. A chain that keeps that margin is surely legal, and one that misses
it by twice as much is surely not. The few between are left for the kernel. Only legal chains have
a landing, so only they are laid again in double precision.
"""

from __future__ import annotations

import numpy as np

from geomove.formations.chains.kernel import laying, moves
from geomove.formations.chains.kernel.records import LANES, LEGAL, SINGLE_LANES
from geomove.formations.chains.kernel.score import drop
from geomove.formations.engine.compiling import kernel, part
from geomove.formations.engine.maths import (
    ONE,
    ZERO,
    Array,
    Record,
    fill,
    pick,
)
from geomove.formations.engine.picking import list_negative
from geomove.formations.engine.rows import as_rows

UNSURE = 255
_UNSURE = np.int32(UNSURE)  # as wide as a lane's code


@kernel
def sift(
    turns: Array,
    width: int,
    follows: Array,
    codes: Array,
    results: Array,
    start: int,
    stop: int,
    exact_scratch: Array,
    exact_scenes: Array,
    staged: Array,
    scratch: Array,
    scenes: Array,
    pieces: Array,
    blocks: Array,
    rocks: Array,
) -> bool:
    """As `kernel.judge`, but some codes are UNSURE.

    The arrays from `staged` on are single precision. That one has room for a block's turns.
    """
    lanes, exact, scene, waiting = as_rows(scratch[0]), as_rows(exact_scratch[0]), scenes[0], 0
    lanes.give_up = scene.blur + scene.blur + scene.tolerance
    for first in range(start, stop, SINGLE_LANES):
        end = first + SINGLE_LANES if first + SINGLE_LANES < stop else stop
        for i in range((end - first) * width):
            staged[i] = turns[np.uint64(first * width + i)]
        if not laying.well_formed(staged, 0, (end - first) * width, follows):
            return False
        laying.blank(results, first, end - first)
        count = _sift_block(lanes, first, end, staged, width, scene, pieces, blocks, rocks, codes)
        waiting = _settle(lanes, count, codes, waiting)
        while waiting >= LANES or (waiting and end == stop):
            count = LANES if waiting > LANES else waiting
            waiting -= count
            for i in range(count):
                exact.row[i] = lanes.legal_rows[waiting + i]
            laying.lay_out(exact, count, turns, width, exact_scenes[0], True, results)
    return True


@part
def _sift_block(
    lanes: Record,
    first: int,
    end: int,
    turns: Array,
    width: int,
    scene: Record,
    pieces: Array,
    blocks: Array,
    rocks: Array,
    codes: Array,
) -> int:
    """Test those rows, which are all that `turns` holds, and give the number of lanes left."""
    for i in range(end - first):
        lanes.row[i] = first + i
    count, laid = laying.padded(lanes.row, end - first), 0
    laying.begin(lanes, count, scene)
    while laid < width and laying.read_turns(lanes, count, turns, width, laid - first * width):
        if laid > scene.open_links:
            _test_link(lanes, count, scene, pieces, blocks, rocks, ONE)
        laying.swing(lanes, count, scene, laid)
        moves.test_turn(lanes, count, scene, laid, scene.max_turn - scene.blur)
        laid += 1
        # After the last link, a failed lane costs less to carry than to drop.
        if scene.open_links + 1 < laid < width:
            count = drop(lanes, count, codes)
    fill(lanes.run, count, scene.full_run)
    if not scene.covers_link:
        _test_link(lanes, count, scene, pieces, blocks, rocks, scene.full_run)
    for index in range(scene.body):
        laying.aim_at_piece(lanes, count, pieces[index], ONE)
        moves.test_landing(lanes, count, scene, blocks, rocks)
    return count


@part
def _settle(lanes: Record, count: int, codes: Array, waiting: int) -> int:
    """Write the codes, add the legal rows to those `waiting` to land, and give their number."""
    give_up = lanes.give_up
    for i in range(count):
        legal = (lanes.excess[i] <= ZERO) | (lanes.links[i] == ZERO)
        lanes.code[i] = pick(legal, LEGAL, pick(lanes.excess[i] > give_up, lanes.code[i], _UNSURE))
        lanes.flag[i] = pick(legal, -ONE, ONE)
    for i in range(count):
        codes[np.uint64(lanes.row[i])] = lanes.code[i]
    found = list_negative(lanes.flag, count, lanes.picked)
    for i in range(found):
        lanes.legal_rows[waiting + i] = lanes.row[lanes.picked[i]]
    return waiting + found


@part
def _test_link(
    lanes: Record, count: int, scene: Record, pieces: Array, blocks: Array, rocks: Array, run: float
) -> None:
    laying.aim_at_link(lanes, count, scene)
    moves.test_link(lanes, count, scene, blocks, rocks)
    for index in range(scene.strips, len(pieces)):
        if laying.aim_at_sweep(lanes, count, pieces[index], run):
            moves.test_passage(lanes, count, scene, blocks, rocks, scene.blocks)
