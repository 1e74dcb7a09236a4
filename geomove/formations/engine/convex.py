"""Obstacles as convex pieces of four corners or three, which is how kernels are given them."""

from __future__ import annotations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.engine.records import Records, RecordType, combined, record
from geomove.formations.model.geometry import Floats, Point
from geomove.formations.model.landscape import Patch
from geomove.formations.model.position import Position

_Corners = list[Point]


def piece(real: type = np.float64) -> RecordType:
    """Its corners, and its sides' outward normals and offsets; then a box and a circle round it.

    `distance` is set by `seen_from`.
    """
    sides = record("xs ys normal_x normal_y offset", shape=(4,), real=real)
    return combined(sides, record("x y half_x half_y radius distance", real=real))


PIECE = piece()


def pieces(corners: Floats) -> Records:
    """A PIECE for each set of four corners, in anticlockwise order."""
    points = corners[..., 0] + 1j * corners[..., 1]
    sides = points[:, (1, 2, 3, 0)] - points
    # A triangle's doubled corner makes a side of no length, which takes the next one's normal.
    sides[:, 2] = np.where(sides[:, 2] != 0, sides[:, 2], sides[:, 3])
    normals = -1j * sides / np.abs(sides)
    low, high = corners.min(axis=1), corners.max(axis=1)
    half = (high - low) / 2
    columns = [points.real, points.imag, normals.real, normals.imag, (normals.conj() * points).real]
    columns += [low + half, half, np.hypot(*half.T)[:, None], np.zeros((len(corners), 1))]
    return np.concatenate(columns, axis=1).reshape(-1).view(PIECE)


def terrain_pieces(position: Position, terrain: Patch) -> Records:
    """The pieces that make it up. They are kept for later calls, so they must not be changed."""
    key = "convex pieces", terrain.name
    return position.landscape.memo(key, lambda: pieces(quadrilaterals(terrain.shape)))


def seen_from(origin: Point, pieces: Records, within: float) -> Records:
    """Those that may come `within` that distance of `origin`, with places measured from there.

    None is nearer than its `distance`.
    """
    x, y = origin
    to_circle = np.hypot(pieces["x"] - x, pieces["y"] - y) - pieces["radius"]
    near = to_circle <= within
    seen = pieces.compress(near)
    for name, shift in (("x", x), ("xs", x), ("y", y), ("ys", y)):
        seen[name] -= shift
    seen["offset"] = offsets = seen["xs"] * seen["normal_x"] + seen["ys"] * seen["normal_y"]
    # A piece is no nearer than its circle, nor than a side that faces the origin.
    seen["distance"] = np.maximum(to_circle[near], -offsets.min(axis=1))
    return seen


def quadrilaterals(shape: BaseGeometry) -> Floats:
    """Pieces × 4 corners × 2, anticlockwise. A triangle has its last corner twice."""
    whole = isinstance(shape, shapely.Polygon)
    polygons = [part for part in ([shape] if whole else shapely.get_parts(shape)) if part.area > 0]
    cut = shapely.get_coordinates(shapely.constrained_delaunay_triangles(polygons))
    corners: _Corners = [(x, y) for x, y in cut.tolist()]
    either_way = zip(corners[0::4], corners[1::4], corners[2::4], strict=True)
    triangles = [[a, b, c] if _turns_left(a, b, c) else [b, a, c] for a, b, c in either_way]
    # Each side of each triangle not yet used, with that triangle and its third corner.
    free = {
        (t[k], t[k - 2]): (index, t[k - 1]) for index, t in enumerate(triangles) for k in range(3)
    }
    used: set[int] = set()
    found = []
    for index, triangle in enumerate(triangles):
        if index in used:
            continue
        used.add(index)
        quad = [*triangle, triangle[-1]]
        for k in range(3):
            start, end, apex = triangle[k], triangle[k - 2], triangle[k - 1]
            other, far = free.get((end, start), (index, apex))
            if other not in used and _is_convex([start, far, end, apex]):
                used.add(other)
                quad = [start, far, end, apex]
                break
        found.append(quad)
    return np.array(found, dtype=float).reshape(-1, 4, 2)


def _is_convex(corners: _Corners) -> bool:
    return all(_turns_left(corners[k - 2], corners[k - 1], corners[k]) for k in range(4))


def _turns_left(a: Point, b: Point, c: Point) -> bool:
    return (b[0] - a[0]) * (c[1] - b[1]) >= (b[1] - a[1]) * (c[0] - b[0])
