"""Poses and rectangles. A pose's own axes run to its right (x) and ahead of it (y)."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

# What every comparison allows, in UD or in degrees.
TOLERANCE = 1e-6
# A link or a step no longer than this has nothing left once the tolerance is taken off both ends.
NO_LENGTH = 2 * TOLERANCE

Floats = NDArray[np.float64]
Shapes = NDArray[np.object_]
Point = tuple[float, float]
Span = tuple[float, float]  # a stretch of a line: from, and to
# Left, bottom, right and top.
Bounds = tuple[float, float, float, float]

# Well-known binary: little-endian (1), a polygon (3) of one ring, of five points.
_WKB = struct.Struct("<BIII10d")
_SQUARE: dict[float, Point] = {0: (0.0, 1.0), 90: (1.0, 0.0), 180: (0.0, -1.0), 270: (-1.0, 0.0)}


@lru_cache(maxsize=256)  # one move asks for the same few bearings again and again
def ahead(facing: float) -> Point:
    """The unit vector along a bearing; exact at the four cardinal points."""
    facing %= 360
    return _SQUARE.get(facing) or (math.sin(angle := math.radians(facing)), math.cos(angle))


def all_ahead(facing: Floats) -> tuple[Floats, Floats]:
    """`ahead`, for an array of bearings."""
    angle, square = np.radians(facing), facing % 90 == 0
    sin, cos = np.sin(angle), np.cos(angle)
    return np.where(square, np.rint(sin), sin), np.where(square, np.rint(cos), cos)


def bearing(dx: float, dy: float) -> float:
    return math.degrees(math.atan2(dx, dy)) % 360 % 360


def shortest_turn(degrees: Floats) -> Floats:
    """The same change of facing, within half a circle either way."""
    turn: Floats = degrees - 360 * np.rint(degrees / 360)
    return turn


def all_moved(
    x: Floats, y: Floats, facing: Floats, right: Floats | float, forward: Floats | float
) -> tuple[Floats, Floats]:
    """`Pose.moved`, for arrays of poses."""
    sin, cos = np.sin(np.radians(facing)), np.cos(np.radians(facing))
    return x + right * cos + forward * sin, y - right * sin + forward * cos


def all_boxes(x: Floats, y: Floats, facing: Floats, *rect: Floats | float) -> Shapes:
    """`Pose.box`, for arrays of poses. `rect` is left, rear, right and front."""
    left, rear, right, front = rect
    sin, cos = all_ahead(facing)
    corners = np.empty((len(x), 4, 2))
    for k, (across, along) in enumerate(
        ((left, rear), (right, rear), (right, front), (left, front))
    ):
        corners[:, k, 0] = x + across * cos + along * sin
        corners[:, k, 1] = y - across * sin + along * cos
    return np.asarray(shapely.polygons(corners))


def four_sided(outlines: Iterable[list[Point]]) -> Shapes:
    """A polygon for each four corners. For a few, Shapely reads bytes faster than it does lists."""
    return np.asarray(shapely.from_wkb([_packed(corners) for corners in outlines]))


def _packed(corners: list[Point]) -> bytes:
    a, b, c, d = corners
    return _WKB.pack(1, 3, 1, 5, *a, *b, *c, *d, *a)


def bounds_of(points: Iterable[Point]) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


class Rect(NamedTuple):
    """A rectangle in some pose's own axes."""

    left: float
    rear: float
    right: float
    front: float

    @property
    def centred(self) -> tuple[float, float, float, float]:
        """Its middle, and half of its width and depth."""
        left, rear, right, front = self
        return (left + right) / 2, (rear + front) / 2, (right - left) / 2, (front - rear) / 2

    def shrunk(self, by: float = TOLERANCE) -> Rect:
        return Rect(self.left + by, self.rear + by, self.right - by, self.front - by)


class Pose(NamedTuple):
    x: float
    y: float
    facing: float

    @property
    def point(self) -> Point:
        return self.x, self.y

    def moved(self, right: float = 0, forward: float = 0) -> Pose:
        """
        >>> Pose(10, 5, facing=90).moved(right=1, forward=3)
        Pose(x=13.0, y=4.0, facing=90)
        """
        sin, cos = ahead(self.facing)
        x, y = self.x + right * cos + forward * sin, self.y - right * sin + forward * cos
        return Pose(x, y, self.facing)

    def corners(self, rect: Rect) -> list[Point]:
        """The corners of `rect` on the table, anticlockwise from its left rear."""
        sin, cos = ahead(self.facing)
        (x, y, _), (left, rear, right, front) = self, rect
        return [
            (x + left * cos + rear * sin, y - left * sin + rear * cos),
            (x + right * cos + rear * sin, y - right * sin + rear * cos),
            (x + right * cos + front * sin, y - right * sin + front * cos),
            (x + left * cos + front * sin, y - left * sin + front * cos),
        ]

    def box(self, rect: Rect) -> shapely.Polygon:
        return cast(shapely.Polygon, shapely.from_wkb(_packed(self.corners(rect))))

    def placed(self, shape: BaseGeometry) -> BaseGeometry:
        """`shape`, given in this pose's axes, on the table."""
        sin, cos = ahead(self.facing)
        return shapely.transform(shape, lambda xy: xy @ ((cos, -sin), (sin, cos)) + self.point)

    def sees(self, point: Point) -> Point:
        """A point of the table in this pose's axes."""
        (sin, cos), east, north = ahead(self.facing), point[0] - self.x, point[1] - self.y
        return east * cos - north * sin, east * sin + north * cos

    def seen(self, points: Floats) -> Floats:
        """The same for an array of points."""
        sin, cos = ahead(self.facing)
        local: Floats = (points - self.point) @ ((cos, sin), (-sin, cos))
        return local


def shapes(geometries: list[BaseGeometry]) -> Shapes:
    """An array of geometries, for Shapely's array functions."""
    array = np.empty(len(geometries), dtype=object)
    array[:] = geometries
    return array


def with_area(shape: BaseGeometry) -> BaseGeometry:
    """`shape` without its lines, its points, and slivers no wider than the tolerance."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    wide = 2 * shapely.area(parts) > TOLERANCE * shapely.length(parts)
    return shapely.MultiPolygon(parts[wide].tolist())


def meeting_places(obstacle: BaseGeometry, rects: Floats) -> BaseGeometry:
    """The points about which a body of those rectangles meets an obstacle: a Minkowski sum."""
    parts = [shapely.transform(obstacle, lambda points: points - rects[0, 0])]
    for ring in shapely.get_rings(shapely.get_parts(obstacle)):
        points = shapely.get_coordinates(ring)
        edges = np.stack([points[:-1], points[1:]], axis=1)
        swept = edges[:, None, :, None] - rects[None, :, None]
        corners = np.asarray(shapely.multipoints(swept.reshape(-1, 8, 2)))
        parts.extend(shapely.convex_hull(corners))
    return shapely.union_all(parts)


def penetration(first: Floats, second: Floats) -> tuple[float, Point]:
    """How deep two sets of rectangles overlap, and which way the first must go to part them.

    Each set is an array of corners, rectangles × 4 × 2, all of one facing. Apart, the depth is
    0 or less.
    """
    axes, depths = depths_along(first, second)
    deepest = depths[depths.min(axis=1).argmax()]
    x, y = axes[deepest.argmin()]
    return float(deepest.min()), (float(x), float(y))


def depths_along(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """The eight ways to part two such sets, and how far along each every pair overlaps."""
    sides = np.array(
        [corners[0, end] - corners[0, 0] for corners in (first, second) for end in (1, 3)]
    )
    axes = sides / np.hypot(*sides.T)[:, None]
    axes = np.vstack([axes, -axes])
    depths = (second @ axes.T).max(axis=1)[None] - (first @ axes.T).min(axis=1)[:, None]
    return axes, depths.reshape(-1, len(axes))
