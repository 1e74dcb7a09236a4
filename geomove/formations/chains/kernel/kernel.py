"""The rules of a move once more, for many chains at once.

Chains go through in blocks. Each is a *lane* of a few arrays, and every step is a loop over the
lanes with no branch in it, which LLVM turns into vector instructions. A step first aims each
lane's *box* at a link or at a piece of the body, and then tests it.

A test measures the *excess*, by how much a rule is broken, and a lane keeps its worst. So one
loop serves three ends. A referee drops a lane whose excess passes the tolerance. A search keeps
it, and has a slope to follow. A proof gives each link's heading a *spread*, which makes the
lane a whole box of chains, and takes off each excess the *slack*, the most that any of them
could mend.
"""

from __future__ import annotations

import numpy as np

from geomove.formations.chains.kernel import charges, laying, moves, terrain
from geomove.formations.chains.kernel.clearance import near_blocks
from geomove.formations.chains.kernel.records import (
    IMPASSABLE,
    LANES,
    LEGAL,
    NEAR_ENEMY,
    NO_PASSAGE,
    OVERLAPS_ENEMY,
    TOO_SHORT,
    TURNS_BACK,
)
from geomove.formations.chains.kernel.score import blame, carry, drop
from geomove.formations.engine.compiling import kernel, part
from geomove.formations.engine.maths import FAR, RADIAN, Array, Record, fill, pick, sin_cos
from geomove.formations.engine.rows import as_rows


@kernel
def judge(
    turns: Array,
    width: int,
    follows: Array,
    spreads: Array,
    runs: Array,
    marks: Array,
    origins: Array,
    drift: float,
    lands: bool,
    give_up: float,
    codes: Array,
    results: Array,
    start: int,
    stop: int,
    scratch: Array,
    scenes: Array,
    pieces: Array,
    blocks: Array,
    rocks: Array,
    outlines: Array,
    chords: Array,
) -> bool:
    """Judge rows `start` to `stop` of `turns`. False if one holds infinity or a gap.

    `turns` has its rows end to end, each `width` long, and `follows` is for `well_formed`;
    it is empty for a planner's rows, which are trusted.
    `results` takes x, y and facing, then length and excess if it has the rows. They are NaN for a
    chain whose excess passed `give_up`.
    `Judge` says what the other arguments are for; any of those arrays may be empty.
    """
    scene, lanes, from_start = scenes[0], as_rows(scratch[0]), len(origins) == 0
    lanes.give_up = give_up
    most_links = width if lands else scene.move
    for first in range(start, stop, LANES):
        count = LANES if first + LANES < stop else stop - first
        if len(follows) and not laying.well_formed(turns, first * width, count * width, follows):
            return False
        laying.blank(results, first, count)
        count = _begin(lanes, count, first, scene, marks, origins, drift)
        laid = 0
        while laid < width and laying.read_turns(lanes, count, turns, width, laid):
            if laid:
                _test_link(lanes, count, scene, pieces, blocks, rocks, outlines, chords, False)
            _lay_link(lanes, count, scene, laid, spreads[laid] if len(spreads) else 0.0, from_start)
            laid += 1
            if laid > 1 and give_up < FAR:
                if scene.charge and from_start and not len(marks):  # a mark is put in range
                    charges.test_range(lanes, count, scene, blocks, most_links, 0.0)
                count = _drop(lanes, count, scene, len(marks), codes)
        fill(lanes.run, count, scene.full_run if lands else 1.0)
        if scene.charge and lands:
            charges.slide(lanes, count, scene, pieces, blocks, runs)
        _test_link(lanes, count, scene, pieces, blocks, rocks, outlines, chords, lands)
        if lands:
            if scene.charge:
                charges.test_contact(lanes, count, scene, pieces, blocks)
            for i in range(count if scene.flight and from_start else 0):
                blame(lanes, i, pick(lanes.links[i] < scene.move, FAR, 0.0), TOO_SHORT)
            for index in range(scene.body):
                count = _drop(lanes, count, scene, len(marks), codes)
                laying.aim_at_piece(lanes, count, pieces[index], 1.0)
                moves.test_landing(lanes, count, scene, blocks, rocks)
                terrain.test_outlines(lanes, count, scene, outlines, chords, IMPASSABLE)
        elif scene.charge and from_start:
            charges.test_range(lanes, count, scene, blocks, most_links - 1, 1.0)
        _finish(lanes, count, scene, blocks, give_up, codes, results)
        laying.land(lanes, count, scene, scene.scout_offset if lands else 0.0, results)
    return True


@part
def _begin(
    lanes: Record, count: int, first: int, scene: Record, marks: Array, origins: Array, drift: float
) -> int:
    """Give the lanes their rows, from `first` on, and return how many lanes that takes."""
    for i in range(count):
        lanes.row[i] = first + i
    count = laying.padded(lanes.row, count)
    laying.begin(lanes, count, scene)
    # A flight's first link is waived. So may any link be that is laid from somewhere unknown.
    waived = 1.0 if scene.flight or (len(origins) and scene.waive_near_target) else 0.0
    for i in range(count):
        lanes.turning[i], lanes.run_doubt[i], lanes.waived[i] = 0.0, 0.0, waived
    for i in range(count if scene.costly else 0):
        lanes.spent[i], lanes.shallowest[i] = 0.0, FAR
    for i in range(count if len(marks) else 0):
        row = np.uint64(lanes.row[i])
        lanes.mark_x[i], lanes.mark_y[i] = marks[0, row] - scene.x, marks[1, row] - scene.y
    for i in range(count if len(origins) else 0):
        row = np.uint64(lanes.row[i])
        lanes.x[i], lanes.y[i] = origins[row, 0] - scene.x, origins[row, 1] - scene.y
        lanes.heading[i] = origins[row, 2]
        lanes.sin[i], lanes.cos[i] = sin_cos(origins[row, 2])
    lanes.drift = drift
    lanes.reach += scene.move * scene.stride if len(origins) else 0.0
    return count


@part
def _lay_link(
    lanes: Record, count: int, scene: Record, laid: int, spread: float, from_start: bool
) -> None:
    """Lay the next link, whose heading is known to within `spread` degrees."""
    for i in range(count):
        lanes.turning[i] += abs(lanes.turn[i])
    laying.swing(lanes, count, scene, laid)
    moves.test_turn(lanes, count, scene, laid, scene.max_turn + spread + lanes.spread / RADIAN)
    # Each radian of a link's heading moves all that follows by its diagonal at most.
    lanes.drift, lanes.spread = lanes.drift + scene.stride * lanes.spread, spread * RADIAN
    way_out, arc = scene.facing, scene.arc + spread if from_start else FAR
    for i in range(count if scene.flight else 0):
        blame(lanes, i, abs(lanes.heading[i] - way_out) - arc, TURNS_BACK)
        lanes.waived[i] = pick(lanes.links[i] > 1, 0.0, 1.0)


@part
def _test_link(
    lanes: Record,
    count: int,
    scene: Record,
    pieces: Array,
    blocks: Array,
    rocks: Array,
    outlines: Array,
    chords: Array,
    last: bool,
) -> None:
    """Test the link that was laid last, and the body's slide along it.

    On the `last` link a charge ends in contact, so it keeps no margin from its target.
    """
    margin, gap = scene.margin, scene.enemy_gap
    laying.aim_at_link(lanes, count, scene)
    moves.test_link(lanes, count, scene, blocks, rocks)
    terrain.test_outlines(lanes, count, scene, outlines, chords, IMPASSABLE)
    if scene.costly:
        terrain.test_cost(lanes, count, scene, outlines, chords)
    charges.test_target(lanes, count, scene, blocks, 0.0 if last else margin)
    if near_blocks(lanes, count, scene, blocks, scene.waivable, scene.target, gap + margin):
        for i in range(count):
            waived = lanes.waived[i] > 0
            excess = pick(waived, 0.0, gap) + margin - lanes.clear[i] - lanes.slack[i]
            blame(lanes, i, excess, pick(waived, OVERLAPS_ENEMY, NEAR_ENEMY))
    # The enemies that it flees from are not in the body's way on the first link.
    fled = scene.waivable if scene.flight else scene.target
    in_the_way = scene.blocks if scene.charge and not last else fled
    for index in range(scene.strips, len(pieces)):
        if laying.aim_at_sweep(lanes, count, pieces[index], scene.full_run if last else 1.0):
            moves.test_passage(lanes, count, scene, blocks, rocks, in_the_way)
            terrain.test_outlines(lanes, count, scene, outlines, chords, NO_PASSAGE)
            if near_blocks(lanes, count, scene, blocks, fled, scene.target, margin):
                for i in range(count):
                    excess = margin - lanes.clear[i] - lanes.slack[i] - FAR * lanes.waived[i]
                    blame(lanes, i, excess, NO_PASSAGE)


@part
def _drop(lanes: Record, count: int, scene: Record, marks: int, codes: Array) -> int:
    """Drop the lanes that have failed. The rest carry with them only the rows that are in use."""
    left = drop(lanes, count, codes)
    carry(lanes, lanes.turning)
    if scene.charge:
        carry(lanes, lanes.run)
        carry(lanes, lanes.run_doubt)
    if scene.waivable < scene.target:
        carry(lanes, lanes.waived)
    if scene.costly:
        carry(lanes, lanes.spent)
        carry(lanes, lanes.shallowest)
    if marks:
        carry(lanes, lanes.mark_x)
        carry(lanes, lanes.mark_y)
    return left


@part
def _finish(
    lanes: Record,
    count: int,
    scene: Record,
    blocks: Array,
    give_up: float,
    codes: Array,
    results: Array,
) -> None:
    """Settle each lane's code and excess, and write them with its length."""
    standing, tolerance = scene.standing, scene.tolerance
    for i in range(count):
        moved = lanes.links[i] > 0
        excess = pick(moved, lanes.excess[i], standing * FAR)
        code = pick(moved, lanes.code[i], standing)
        lanes.code[i] = pick(excess > tolerance, code, LEGAL)
        lanes.excess[i] = pick(excess > give_up, np.nan, excess)
    if len(results) > 3:
        charges.measure_length(lanes, count, scene, blocks)
    for i in range(count):
        row = np.uint64(lanes.row[i])
        codes[row] = lanes.code[i]
        if len(results) > 3:
            results[3, row] = lanes.turning[i]
        if len(results) > 4:
            results[4, row] = lanes.excess[i]
