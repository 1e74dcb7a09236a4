"""The formations and the terrain in one mover's range, as the kernel's records."""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from geomove.formations.chains.kernel import records
from geomove.formations.engine import convex
from geomove.formations.engine.outlines import CHORD, strip_tree
from geomove.formations.engine.records import Records, joined
from geomove.formations.model.geometry import TOLERANCE, Point, ahead
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position

# The fields of a `records.rect`.
RectRow = tuple[float, ...]
_DISTANCE = 6  # the place in a row of the rectangle's distance from the start

# A rock is quicker in convex pieces than as an outline, unless more of them than this are in range.
_MOST_PIECES = 64
# One of more points than this is not even cut up.
_MOST_POINTS = 1_000


class Ground(NamedTuple):
    """Terrain: convex pieces of small rocks, nearest first; and the rest as outlines of chords."""

    rocks: Records
    outlines: Records
    chords: Records


_OUTLINE = records.outline()
_OPEN = Ground(np.empty(0, convex.PIECE), np.empty(0, _OUTLINE), np.empty(0, CHORD))


def surroundings(
    position: Position,
    mover: Formation,
    start: Point,
    furthest: float,
    *,
    costs: bool,
    distances: bool,
) -> tuple[list[tuple[Formation, list[RectRow]]], Ground]:
    """The formations and rocks that matter within `furthest` of `start`, whatever the target.

    With `costs`, the ground holds the terrain that costs more too. Convex pieces only tell
    whether a box overlaps them, so for `distances` all rocks are outlines.
    """

    def gathered() -> tuple[list[tuple[Formation, list[RectRow]]], Ground]:
        rules = position.rules
        gap = max(rules.enemy_gap, rules.friend_gap, rules.engage_gap)
        within = furthest + gap + TOLERANCE
        boxed = ((f, rects_of(f, start)) for f in position.around(mover, (*start, *start), within))
        near = [(f, rects) for f, rects in boxed if any(r[_DISTANCE] <= within for r in rects)]
        return near, _ground(position, mover, start, furthest, costs, distances)

    return position.memo(("surroundings", mover, start, furthest, costs, distances), gathered)


def rects_of(formation: Formation, start: Point) -> list[RectRow]:
    """A record for each rectangle of its body."""
    rects: list[RectRow] = []
    sin, cos = ahead(formation.facing)
    at_x, at_y = formation.at[0] - start[0], formation.at[1] - start[1]
    for rect in footprint(formation).cover:
        across, along, half_width, half_depth = rect.centred
        x, y = at_x + across * cos + along * sin, at_y - across * sin + along * cos
        beside, before = abs(x * cos - y * sin) - half_width, abs(x * sin + y * cos) - half_depth
        distance = math.hypot(max(beside, 0), max(before, 0))
        rects.append((x, y, sin, cos, half_width, half_depth, distance, 0.0))
    return rects


def _ground(
    position: Position,
    mover: Formation,
    start: Point,
    furthest: float,
    costs: bool,
    distances: bool,
) -> Ground:
    (x, y), memo = start, position.landscape.memo
    bounds = x - furthest, y - furthest, x + furthest, y + furthest
    if not position.landscape.around(bounds):
        return _OPEN
    window = shapely.box(*bounds)
    small: list[Records] = []
    large = position.slow_terrain(mover, window) if costs else []
    for rock in position.rocks(window):
        if not distances and shapely.get_num_coordinates(rock.shape) <= _MOST_POINTS:
            pieces = convex.seen_from(start, convex.terrain_pieces(position, rock), furthest)
            if len(pieces) <= _MOST_PIECES:
                small.append(pieces)
                continue
        large.append(rock)
    rocks, outlines, chords = _OPEN
    if small:
        rocks = joined(small)
        rocks = rocks.take(rocks["distance"].argsort())
    if large:
        trees = [memo(("tree", piece.name), partial(strip_tree, piece.shape)) for piece in large]
        outlines = _outlines(large, trees, start)
        chords = joined(trees) if len(trees) > 1 else trees[0]  # one may be too large to copy
    return Ground(rocks, outlines, chords)


def _outlines(terrain: list[Patch], trees: list[Records], start: Point) -> Records:
    rows, first, point = [], 0, shapely.Point(start)
    for piece, tree in zip(terrain, trees, strict=True):
        left, bottom, right, top = piece.shape.bounds
        x, y = (left + right) / 2, (bottom + top) / 2
        radius = np.hypot(tree["from_x"] - x, tree["from_y"] - y).max()
        circle = x - start[0], y - start[1], radius
        cost = 0 if piece.impassable else piece.cost
        rows.append((first, first + len(tree), *circle, piece.shape.distance(point), cost))
        first += len(tree)
    return np.array(rows, _OUTLINE)
