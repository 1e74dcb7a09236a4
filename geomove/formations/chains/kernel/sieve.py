"""A first pass over very many simple moves, in single precision, which does twice as many at once.

It holds them to the same rules as the kernel, with a margin of the most that rounding could put a
length out: the scene's `roundoff`. A chain that keeps that margin is surely legal, and one that
misses it by twice as much is surely not. The few between are left for the kernel. Only legal chains
have a landing, so only they are laid again in double precision.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geomove.formations.chains.kernel import laying, moves, records
from geomove.formations.chains.kernel.obstacles import Ground
from geomove.formations.chains.kernel.records import SINGLE_LANES
from geomove.formations.engine import convex
from geomove.formations.engine.codes import LEGAL, UNSURE
from geomove.formations.engine.compiling import as_pointers, kernel, part
from geomove.formations.engine.lanes import fill, list_negative
from geomove.formations.engine.maths import ONE, ZERO, Array, Record, pick
from geomove.formations.engine.outlines import chord
from geomove.formations.engine.records import LANES, Records, filled, recast

_SCENE = records.scene(np.float32)
_KINDS = [
    kind(np.float32) for kind in (records.piece, records.rect, convex.piece, records.outline, chord)
]
# With more roundoff than this the sieve would leave too many chains unsure.
_MOST_ROUNDOFF = 0.02
# The most that a sine or cosine in single precision is out, with room to spare.
_SINE_ERROR = 4e-6


def in_single_precision(
    fields: dict[str, Any], pieces: Records, rects: Records, ground: Ground, furthest: float
) -> tuple[Records, ...] | None:
    """The scene, pieces, rectangles and ground; or None if this is not a scene for the sieve."""
    if any(fields[key] for key in ("charge", "flight", "barred", "margin")):
        return None
    roundoff = _roundoff(fields["move"], fields["max_turn"], furthest, rects, ground)
    if roundoff > _MOST_ROUNDOFF:
        return None
    fields = fields | {"margin": roundoff, "roundoff": roundoff}
    if fields["first_strip"] == len(pieces):  # a body that sweeps has more to test with each link
        fields["open_links"] = _open_links(fields, rects, ground)
        fields["covers_link"] = _covers_link(fields, pieces)
    pairs = zip((pieces, rects, *ground), _KINDS, strict=True)
    return filled(_SCENE, fields), *(recast(array, kind) for array, kind in pairs)


def _roundoff(
    links: int, max_turn: float, furthest: float, rects: Records, ground: Ground
) -> float:
    """The most that single precision can put a length, or a turn in degrees, out."""
    rounding = float(np.finfo(np.float32).eps)
    # Each turn rounds the heading again, and an error in it swings all that follows.
    askew = (links + 2) * rounding * math.radians(360 + links * max_turn) + _SINE_ERROR
    # No place or size in the sums is greater than a few times the greatest in the records.
    numbers = np.concatenate(
        [rects.view(float), ground.rocks.view(float), ground.chords["to_x"], ground.chords["to_y"]]
    )
    extent = furthest + 2 * float(np.abs(numbers).max(initial=0))
    in_length = askew * furthest + ((16 + links) * rounding + _SINE_ERROR) * extent
    return max(in_length, 720 * rounding)


def _open_links(fields: dict[str, Any], rects: Records, ground: Ground) -> int:
    """How many first links can come near nothing, however they turn."""
    distances, first_enemy = rects["distance"].tolist(), fields["first_enemy"]
    edges = -fields["left"], -fields["bottom"], fields["right"], fields["top"]
    zones = (distance - fields["enemy_gap"] for distance in distances[first_enemy:])
    terrain = *ground.rocks["distance"].tolist(), *ground.outlines["distance"].tolist()
    room = min(*edges, *distances[:first_enemy], *zones, *terrain)
    return max(int((room - fields["margin"] - fields["half_link"]) / fields["stride"]), 0)


def _covers_link(fields: dict[str, Any], pieces: Records) -> bool:
    """Whether the body lands over all its last link, which is then legal if the landing is."""
    behind = fields["full_run"] - 0.5  # from the scout's front edge to the middle of that link
    return any(
        abs(across) + fields["half_link"] <= half_width and abs(along + behind) + 0.5 <= half_depth
        for across, along, half_width, half_depth, *_ in pieces.tolist()
    )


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
    rects: Array,
    rocks: Array,
    outlines: Array,
    chords: Array,
) -> bool:
    """As `kernel.judge`, but some codes are UNSURE.

    The arrays from `staged` on are single precision. That one has room for a block's turns.
    """
    lanes, exact = as_pointers(scratch[0]), as_pointers(exact_scratch[0])
    scene, waiting = scenes[0], 0
    lanes.give_up = scene.roundoff + scene.roundoff + scene.tolerance
    lanes.costly = width > scene.cheap_links
    for first in range(start, stop, SINGLE_LANES):
        end = first + SINGLE_LANES if first + SINGLE_LANES < stop else stop
        for i in range((end - first) * width):
            staged[i] = turns[np.uint64(first * width + i)]
        if not laying.well_formed(staged, 0, (end - first) * width, follows):
            return False
        laying.blank(results, first, end - first)
        count = _sift_block(
            lanes, first, end, staged, width, scene, pieces, rects, rocks, outlines, chords, codes
        )
        _settle(lanes, count, codes)
        if len(results):
            waiting = _queue_legal(lanes, count, waiting)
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
    rects: Array,
    rocks: Array,
    outlines: Array,
    chords: Array,
    codes: Array,
) -> int:
    """Test those rows, which are all that `turns` holds, and give the number of lanes left."""
    for i in range(end - first):
        lanes.row[i] = first + i
    count, laid = laying.padded(lanes.row, end - first), 0
    laying.begin(lanes, count, scene)
    while laid < width and laying.read_turns(lanes, count, turns, width, laid - first * width):
        if laid > scene.open_links:
            _test_link(lanes, count, scene, pieces, rects, rocks, outlines, chords, ONE)
        laying.swing(lanes, count, scene, laid)
        moves.test_turn(lanes, count, scene, laid, scene.max_turn - scene.roundoff)
        laid += 1
        # After the last link, a failed lane costs less to carry than to drop.
        if scene.open_links + 1 < laid < width:
            count = laying.drop(lanes, count, codes)
    fill(lanes.run, count, scene.full_run)
    if lanes.costly or not scene.covers_link:
        _test_link(lanes, count, scene, pieces, rects, rocks, outlines, chords, scene.full_run)
    for index in range(scene.body_count):
        laying.aim_at_piece(lanes, count, pieces[index], ONE)
        moves.test_landing(lanes, count, scene, rects, rocks, outlines, chords)
    return count


@part
def _settle(lanes: Record, count: int, codes: Array) -> None:
    """Write the codes, and flag the legal lanes."""
    give_up = lanes.give_up
    for i in range(count):
        legal = (lanes.excess[i] <= ZERO) | (lanes.links[i] == ZERO)
        lanes.code[i] = pick(legal, LEGAL, pick(lanes.excess[i] > give_up, lanes.code[i], UNSURE))
        lanes.flag[i] = pick(legal, -ONE, ONE)
    for i in range(count):
        codes[np.uint64(lanes.row[i])] = lanes.code[i]


@part
def _queue_legal(lanes: Record, count: int, waiting: int) -> int:
    """Add the flagged lanes' rows to those `waiting` to land, and give their number."""
    found = list_negative(lanes.flag, count, lanes.listed)
    for i in range(found):
        lanes.legal_rows[waiting + i] = lanes.row[lanes.listed[i]]
    return waiting + found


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
    run: float,
) -> None:
    laying.aim_at_link(lanes, count, scene)
    moves.test_link(lanes, count, scene, rects, rocks, outlines, chords)
    for index in range(scene.first_strip, len(pieces)):
        if laying.aim_at_sweep(lanes, count, pieces[index], run):
            moves.test_passage(
                lanes, count, scene, rects, rocks, outlines, chords, scene.rect_count
            )
