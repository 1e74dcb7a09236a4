"""The two shapes that a path of steps is made of. Both are measured exactly."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import (
    TOLERANCE,
    Bounds,
    Floats,
    Point,
    Pose,
    Rect,
    Shapes,
    all_ahead,
    bounds_of,
)

# The straight pieces that stand for an arc where a polygon is wanted. No rule of ours uses them.
_ARC_PIECES = 48


@dataclass(frozen=True)
class Block:
    """A `rect` in the axes of `pose`."""

    pose: Pose
    rect: Rect

    @cached_property
    def polygon(self) -> BaseGeometry:
        return self.pose.box(self.rect)

    @property
    def bounds(self) -> Bounds:
        return bounds_of(self.pose.corners(self.rect))

    def gaps(self, shapes: Shapes) -> Floats:
        return shapely.distance(shapes, self.polygon)

    def overlaps(self, shape: BaseGeometry) -> bool:
        return shape.intersects(self._core)

    @cached_property
    def _core(self) -> BaseGeometry:
        return self.pose.box(self.rect.shrunk())


@dataclass(frozen=True)
class Sector:
    """The ground within `radius` of `centre`, from the bearing `start` through `angle` clockwise.

    It is a disc cut by a cone. Shapely can cut by the cone exactly, since its sides are straight,
    and the disc is then a distance from the centre.
    """

    centre: Point
    radius: float
    start: float
    angle: float

    @cached_property
    def polygon(self) -> BaseGeometry:
        """For drawing and for house rules."""
        fields = np.array([*self.centre, self.start, self.angle])[:, None]
        polygon: BaseGeometry = sector_polygons(*fields, radius=self.radius)[0]
        return polygon

    @property
    def bounds(self) -> Bounds:
        end = self.start + self.angle
        cardinals = range(math.ceil(self.start / 90) * 90, math.floor(end / 90) * 90 + 1, 90)
        return bounds_of([self.centre, *map(self._rim, (self.start, end, *cardinals))])

    def gaps(self, shapes: Shapes) -> Floats:
        sides = [self._rim(self.start), self.centre, self._rim(self.start + self.angle)]
        gaps: Floats = shapely.distance(shapes, shapely.LineString(sides))
        # Only what is nearer to the whole circle than to the sides can be nearer to the arc.
        beyond_circle = shapely.distance(shapes, shapely.Point(self.centre)) - self.radius
        nearer: NDArray[np.bool_] = (gaps > 0) & (beyond_circle < gaps)
        if nearer.any():
            to_centre = self._nearest(shapes[nearer], self.radius + gaps[nearer].max(), 0.0)
            gaps[nearer] = np.fmin(gaps[nearer], np.maximum(to_centre - self.radius, 0))
        return gaps

    def overlaps(self, shape: BaseGeometry) -> bool:
        inner = self.radius - TOLERANCE
        if not shapely.dwithin(shape, shapely.Point(self.centre), inner):
            return False
        return bool(self._nearest(shape, self.radius, TOLERANCE) < inner)

    def _nearest(self, shapes: Shapes | BaseGeometry, reach: float, inset: float) -> Floats:
        """From the centre to what each shape has in the cone, less `inset`; NaN if nothing."""
        count = 1 if self.angle <= 180 else 2  # each cone must be convex
        half, found = self.angle / count / 2, []
        for number in range(count):
            middle = Pose(*self.centre, self.start + (2 * number + 1) * half)
            apex = middle.moved(forward=inset / math.sin(math.radians(half)))
            # Its far sides cut the corners, so it is drawn longer than it need be.
            rays = (apex._replace(facing=apex.facing + side * half) for side in (-1, 0, 1))
            cone = shapely.Polygon([apex.point, *(r.moved(0, 1.5 * reach).point for r in rays)])
            within = shapely.intersection(shapes, cone)
            found.append(shapely.distance(within, shapely.Point(self.centre)))
        return np.asarray(np.fmin.reduce(found))

    def _rim(self, bearing: float) -> Point:
        return Pose(*self.centre, bearing).moved(forward=self.radius).point


def sector_polygons(x: Floats, y: Floats, start: Floats, angle: Floats, *, radius: float) -> Shapes:
    """`Sector.polygon`, for arrays of centres and bearings."""
    sin, cos = all_ahead(start[:, None] + angle[:, None] * np.linspace(0, 1, _ARC_PIECES + 1))
    rim = np.stack([x[:, None] + radius * sin, y[:, None] + radius * cos], axis=2)
    # A whole circle has no corner at its centre.
    centre = np.where((angle < 360)[:, None], np.column_stack([x, y]), rim[:, 0])
    return np.asarray(shapely.polygons(np.concatenate([centre[:, None], rim], axis=1)))
