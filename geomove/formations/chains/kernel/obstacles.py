"""The formations and the terrain in one mover's range, as the kernel's records."""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.formations.chains.kernel import records
from geomove.formations.engine.convex import quadrilaterals
from geomove.formations.engine.outlines import CHORD, strip_tree
from geomove.formations.model.geometry import Point, ahead, bounds_of
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position

Records = NDArray[np.void]
Block = tuple[float, ...]

_ROCK = records.rock()
# A rock of no more points than this is quicker in convex pieces than as an outline.
_FEW_POINTS = 40


class Ground(NamedTuple):
    """Terrain: convex pieces of small rocks, nearest first; and the rest as outlines of chords."""

    rocks: Records
    outlines: Records
    chords: Records


_OPEN = Ground(np.empty(0, _ROCK), np.empty(0, records.OUTLINE), np.empty(0, CHORD))


def blocks_of(formation: Formation, start: Point) -> list[Block]:
    """A record for each rectangle of its body."""
    blocks: list[Block] = []
    sin, cos = ahead(formation.facing)
    at_x, at_y = formation.at[0] - start[0], formation.at[1] - start[1]
    for rect in footprint(formation).cover:
        across, along, half_width, half_depth = rect.centred
        x, y = at_x + across * cos + along * sin, at_y - across * sin + along * cos
        beside, before = abs(x * cos - y * sin) - half_width, abs(x * sin + y * cos) - half_depth
        distance = math.hypot(max(beside, 0), max(before, 0))
        blocks.append((x, y, sin, cos, half_width, half_depth, distance, 0.0))
    return blocks


def ground_near(
    position: Position, start: Point, furthest: float, *, costs: bool, distances: bool
) -> Ground:
    """The rocks within `furthest` of `start`, and with `costs` the terrain that costs more.

    Convex pieces only tell whether a box overlaps them, so for `distances` all are outlines.
    """
    (x, y), memo = start, position.landscape.memo
    window = shapely.box(x - furthest, y - furthest, x + furthest, y + furthest)
    small: list[Patch] = []
    large = position.slow_terrain(window) if costs else []
    for rock in position.rocks(window):
        (
            large
            if distances or shapely.get_num_coordinates(rock.shape) > 1 + _FEW_POINTS
            else small
        ).append(rock)
    rocks, outlines, chords = _OPEN
    if small:
        pieces = [memo(("pieces", rock.name), partial(_convex_pieces, rock)) for rock in small]
        rocks = _rocks([piece for some in pieces for piece in some], start, furthest)
    if large:
        trees = [memo(("tree", piece.name), partial(strip_tree, piece.shape)) for piece in large]
        outlines, chords = _outlines(large, trees, start), _joined(trees)
    return Ground(rocks, outlines, chords)


def _joined(arrays: list[Records]) -> Records:
    """As `np.concatenate`, which is slow to compare the types of records."""
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)


class _Convex(NamedTuple):
    """A piece of a rock: its corners, its sides' normals, and a circle round it."""

    corners: list[complex]
    normals: list[complex]
    middle: complex
    radius: float


def _convex_pieces(rock: Patch) -> list[_Convex]:
    """There are so few that plain Python is quicker than NumPy."""
    pieces = []
    for points in quadrilaterals(rock.shape).tolist():
        a, b, c, d = corners = [complex(*point) for point in points]
        # A triangle's doubled corner makes a side of no length, which takes the next one's normal.
        normals = [-1j * side / abs(side) for side in (b - a, c - b, d - c or a - d, a - d)]
        left, bottom, right, top = bounds_of(points)
        middle = complex(left + right, bottom + top) / 2
        pieces.append(_Convex(corners, normals, middle, max(abs(p - middle) for p in corners)))
    return pieces


def _rocks(pieces: list[_Convex], start: Point, furthest: float) -> Records:
    """The records of those in range, nearest first."""
    origin, rows = complex(*start), []
    for corners, normals, middle, radius in pieces:
        if (to_circle := abs(middle - origin) - radius) <= furthest:
            seen, middle = [corner - origin for corner in corners], middle - origin
            offsets = [
                (p * normal.conjugate()).real for p, normal in zip(seen, normals, strict=True)
            ]
            # A piece is no nearer than its circle, nor than a side that faces the start.
            distance = max(to_circle, -min(offsets))
            sides = [*(p.real for p in seen), *(p.imag for p in seen)]
            sides += [*(n.real for n in normals), *(n.imag for n in normals), *offsets]
            rows.append([*sides, middle.real, middle.imag, radius, distance])
    rows.sort(key=lambda row: row[-1])
    return np.array(rows, float).reshape(-1).view(_ROCK)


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
    return np.array(rows, records.OUTLINE)
