"""The ground that a formation stands on."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from shapely.geometry.base import BaseGeometry

from geomove.formations.model import layouts
from geomove.formations.model.geometry import (
    TOLERANCE,
    Floats,
    Point,
    Pose,
    Rect,
    Shapes,
    bounds_of,
    four_sided,
)


@dataclass(frozen=True)
class Footprint:
    """A `layout` of bases, with the middle of its front at `pose`. Rects are in its own axes."""

    layout: layouts.Layout
    base: Point
    pose: Pose

    @property
    def frame(self) -> Rect:
        """The bounding rectangle."""
        half_width = len(self.layout[0]) * self.base[0] / 2
        return Rect(-half_width, -len(self.layout) * self.base[1], half_width, 0)

    @cached_property
    def cover(self) -> tuple[Rect, ...]:
        """A few large rectangles whose union is the body."""
        return layouts.cover(self.layout, self.base)

    @property
    def outline(self) -> BaseGeometry:
        """The body, in its own axes."""
        return layouts.outline(self.layout, self.base, 0)

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Those of the body, with no need to build it."""
        return bounds_of([corner for rect in self.cover for corner in self.pose.corners(rect)])

    @cached_property
    def corners(self) -> Floats:
        """The corners of each rectangle of the cover, on the table."""
        return np.array([self.pose.corners(rect) for rect in self.cover])

    @cached_property
    def boxes(self) -> list[BaseGeometry]:
        """The rectangles of the cover, on the table."""
        return [self.pose.box(rect) for rect in self.cover]

    @cached_property
    def bases(self) -> Shapes:
        """Each base on the table, front row first, from left to right."""
        return four_sided(map(self.pose.corners, layouts.base_rects(self.layout, self.base)))

    @cached_property
    def core(self) -> BaseGeometry:
        """The body less the tolerance: whatever meets this overlaps, and does not just touch."""
        return self.shrunk(TOLERANCE)

    @property
    def scouts(self) -> tuple[str, ...]:
        """The scouts that differ: a front row of an odd number of bases has only one."""
        return ("left",) if self.layout[0].count("X") % 2 else ("left", "right")

    def scout_base(self, scout: str) -> Rect:
        column = layouts.scout_column(self.layout, scout)
        return layouts.span(self.layout, self.base, range(1), range(column, column + 1))

    def scout_offset(self, scout: str) -> float:
        """How far to the right of `pose` the middle of the scout's front edge is."""
        column = layouts.scout_column(self.layout, scout)
        return (column + 0.5 - len(self.layout[0]) / 2) * self.base[0]

    def start(self, scout: str) -> Pose:
        """The middle of the scout's front edge, where a chain starts."""
        return self.pose.moved(right=self.scout_offset(scout))

    def nearest(self, point: Point) -> Point:
        """The point of the body that is nearest to that one, with no need to build it."""
        seen = self.pose.sees(point)
        return self.pose.moved(*min(self._feet(*seen), key=partial(math.dist, seen))).point

    def distance(self, point: Point) -> float:
        seen = self.pose.sees(point)
        return min([math.dist(seen, foot) for foot in self._feet(*seen)])

    def _feet(self, across: float, along: float) -> list[Point]:
        """The point of each rectangle of the cover that is nearest to one in its own axes."""
        return [
            (min(max(across, left), right), min(max(along, rear), front))
            for left, rear, right, front in self.cover
        ]

    def shrunk(self, by: float) -> BaseGeometry:
        """The body on the table, that much smaller all round."""
        if len(self.cover) == 1:
            return self.pose.box(self.frame.shrunk(by))
        return self.pose.placed(layouts.outline(self.layout, self.base, by))
