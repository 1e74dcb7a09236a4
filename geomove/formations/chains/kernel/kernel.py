"""The rules of a move once more, for many chains at once.

Each chain is a lane of a block (see `engine.records`), and keeps its worst excess (see
`engine.codes`). The chains are laid together, a link at a time. A step first aims each lane's
*box* at its link or at a piece of its landed body, and then tests that box against the obstacles.
"""

from __future__ import annotations

import numpy as np

from geomove.formations.chains.kernel import charges, laying, moves
from geomove.formations.chains.kernel.clearance import near_rects
from geomove.formations.engine.codes import (
    LEGAL,
    NEAR_ENEMY,
    NO_PASSAGE,
    OVERLAPS_ENEMY,
    TOO_SHORT,
    TURNS_BACK,
    blame,
)
from geomove.formations.engine.compiling import as_pointers, kernel, part
from geomove.formations.engine.lanes import fill
from geomove.formations.engine.maths import FAR, RADIAN, Array, Record, pick, sin_cos
from geomove.formations.engine.records import LANES


@kernel
def judge(
    turns: Array,
    width: int,
    follows: Array,
    spreads: Array,
    runs: Array,
    points: Array,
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
    rects: Array,
    rocks: Array,
    outlines: Array,
    chords: Array,
) -> bool:
    """Judge rows `start` to `stop` of `turns`. False if one holds infinity or a gap.

    `turns` has its rows end to end, each `width` long. `follows` is for `well_formed`, and is
    empty for a planner's rows, which are trusted. As far as it has room, `results` takes x, y and
    facing; length; and excess. `ChainJudge` has a method for each use of the arguments from
    `spreads` to `lands`; the arrays that a call has no use for are empty.
    """
    scene, lanes, from_start = scenes[0], as_pointers(scratch[0]), len(origins) == 0
    lanes.give_up, lanes.costly = give_up, width > scene.cheap_links
    most_links = width if lands else scene.move
    for first in range(start, stop, LANES):
        count = LANES if first + LANES < stop else stop - first
        if len(follows) and not laying.well_formed(turns, first * width, count * width, follows):
            return False
        laying.blank(results, first, count)
        count = _begin(lanes, count, first, scene, points, origins, drift)
        laid = 0
        while laid < width and laying.read_turns(lanes, count, turns, width, laid):
            if laid:
                _test_link(lanes, count, scene, pieces, rects, rocks, outlines, chords, False)
            _lay_link(lanes, count, scene, laid, spreads[laid] if len(spreads) else 0.0, from_start)
            laid += 1
            if laid > 1 and give_up < FAR:
                if scene.charge and from_start and not len(points):  # a point is always in range
                    charges.test_range(lanes, count, scene, rects, most_links, 0.0)
                count = _drop(lanes, count, scene, len(points), codes)
        fill(lanes.run, count, scene.full_run if lands else 1.0)
        if scene.charge and lands:
            charges.slide(lanes, count, scene, pieces, rects, runs)
        _test_link(lanes, count, scene, pieces, rects, rocks, outlines, chords, lands)
        if lands:
            if scene.charge:
                charges.test_contact(lanes, count, scene, pieces, rects)
            for i in range(count if scene.flight and from_start else 0):
                blame(lanes, i, pick(lanes.links[i] < scene.move, FAR, 0.0), TOO_SHORT)
            for index in range(scene.body_count):
                count = _drop(lanes, count, scene, len(points), codes)
                laying.aim_at_piece(lanes, count, pieces[index], 1.0)
                moves.test_landing(lanes, count, scene, rects, rocks, outlines, chords)
        elif scene.charge and from_start:
            charges.test_range(lanes, count, scene, rects, most_links - 1, 1.0)
        _finish(lanes, count, scene, rects, give_up, codes, results)
        if len(results):
            laying.land(lanes, count, scene, scene.scout_offset if lands else 0.0, results)
    return True


@part
def _begin(
    lanes: Record,
    count: int,
    first: int,
    scene: Record,
    points: Array,
    origins: Array,
    drift: float,
) -> int:
    """Give the lanes their rows, from `first` on, and return how many lanes that takes."""
    for i in range(count):
        lanes.row[i] = first + i
    count = laying.padded(lanes.row, count)
    laying.begin(lanes, count, scene)
    # A flight's first link is waived. So may any link be that is laid from somewhere unknown.
    waived = 1.0 if scene.flight or (len(origins) and scene.waive_near_target) else 0.0
    for i in range(count):
        lanes.turning[i], lanes.run_spread[i], lanes.waived[i] = 0.0, 0.0, waived
    for i in range(count if len(points) else 0):
        row = np.uint64(lanes.row[i])
        lanes.point_x[i], lanes.point_y[i] = points[0, row] - scene.x, points[1, row] - scene.y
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
    rects: Array,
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
    moves.test_link(lanes, count, scene, rects, rocks, outlines, chords)
    charges.test_target(lanes, count, scene, rects, 0.0 if last else margin)
    if near_rects(
        lanes, count, scene, rects, scene.first_waivable, scene.first_target, gap + margin
    ):
        for i in range(count):
            waived = lanes.waived[i] > 0
            excess = pick(waived, 0.0, gap) + margin - lanes.clear[i] - lanes.slack[i]
            blame(lanes, i, excess, pick(waived, OVERLAPS_ENEMY, NEAR_ENEMY))
    # The enemies that it flees from are not in the body's way on the first link.
    fled = scene.first_waivable if scene.flight else scene.first_target
    in_the_way = scene.rect_count if scene.charge and not last else fled
    for index in range(scene.first_strip, len(pieces)):
        if laying.aim_at_sweep(lanes, count, pieces[index], scene.full_run if last else 1.0):
            moves.test_passage(lanes, count, scene, rects, rocks, outlines, chords, in_the_way)
            if near_rects(lanes, count, scene, rects, fled, scene.first_target, margin):
                for i in range(count):
                    excess = margin - lanes.clear[i] - lanes.slack[i] - FAR * lanes.waived[i]
                    blame(lanes, i, excess, NO_PASSAGE)


@part
def _drop(lanes: Record, count: int, scene: Record, points: int, codes: Array) -> int:
    """Drop the lanes that have failed. The rest carry with them only the arrays that are in use."""
    left = laying.drop(lanes, count, codes)
    laying.carry(lanes, lanes.turning)
    if scene.charge:
        laying.carry(lanes, lanes.run)
        laying.carry(lanes, lanes.run_spread)
    if scene.first_waivable < scene.first_target:
        laying.carry(lanes, lanes.waived)
    if points:
        laying.carry(lanes, lanes.point_x)
        laying.carry(lanes, lanes.point_y)
    return left


@part
def _finish(
    lanes: Record,
    count: int,
    scene: Record,
    rects: Array,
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
        charges.measure_length(lanes, count, scene, rects)
    for i in range(count):
        row = np.uint64(lanes.row[i])
        codes[row] = lanes.code[i]
        if len(results) > 3:
            results[3, row] = lanes.turning[i]
        if len(results) > 4:
            results[4, row] = lanes.excess[i]
