"""What a formation can see from its leader point, within its front arc."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.arcs import arc
from geomove.formations.model.geometry import TOLERANCE, Point, with_area
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.model.terrain import Terrain


@dataclass(frozen=True)
class View:
    """What `viewer` sees of `target` or, with None, of the table at its own height."""

    position: Position
    viewer: Formation
    target: Formation | None = None

    @cached_property
    def in_arc(self) -> BaseGeometry:
        """The part that is in the viewer's front arc. It is empty unless that has an area."""
        size = self.position.size
        whole = self.position.top if self.target is None else self.target.body
        return with_area(whole.intersection(arc(self.viewer, "front", math.hypot(*size))))

    @cached_property
    def field(self) -> BaseGeometry:
        """The ground that the lines of sight to `in_arc` cross."""
        return shapely.GeometryCollection([self.in_arc, shapely.Point(self.viewer.at)]).convex_hull

    @cached_property
    def shadows(self) -> dict[str, BaseGeometry]:
        """For each piece that hides some of what is in the arc, by name, the ground it hides."""
        if self.in_arc.is_empty:
            return {}
        eye, field = self.viewer.at, self.field
        reach = shapely.hausdorff_distance(shapely.Point(eye), field)
        screens = {
            name: with_area(self.position.outline(name).intersection(field))
            for name in self._high_enough(field)
        }
        return {
            name: _shadow(screen, eye, reach)
            for name, screen in screens.items()
            if not screen.is_empty
        }

    @cached_property
    def seen(self) -> BaseGeometry:
        """The part that is in the arc and hidden by nothing."""
        if not self.shadows:
            return self.in_arc
        return with_area(self.in_arc.difference(shapely.union_all(list(self.shadows.values()))))

    def _high_enough(self, field: BaseGeometry) -> list[str]:
        """The names of the pieces near `field` that hide what is behind them."""
        target, height = self.target or self.viewer, self.position.height
        least = max(height(self.viewer), height(target)) - TOLERANCE
        others = self.position.neighbours(self.viewer, field, 0)
        terrain = self.position.landscape.pieces_near(field)
        return [
            *(f.name for f in others if f.name != target.name and height(f) >= least),
            *(piece.name for piece in terrain if self._hides(piece, least)),
        ]

    def _hides(self, piece: Terrain, least: float) -> bool:
        if piece.height is None:
            return piece.impassable
        if piece.height < least or piece.impassable:
            return piece.height >= least
        # One can see out of a wood and into it, but not through it.
        holds_eye = shapely.dwithin(piece.shape, shapely.Point(self.viewer.at), TOLERANCE)
        holds_target = self.target and footprint(self.target).core.intersects(piece.shape)
        return not (holds_eye or holds_target)


def views_from(position: Position, viewer: Formation) -> list[View]:
    """The view of each other formation that has an area in the viewer's front arc."""
    ahead = arc(viewer, "front", math.hypot(*position.size))
    views = (View(position, viewer, other) for other in position.neighbours(viewer, ahead, 0))
    return [view for view in views if not view.in_arc.is_empty]


def _shadow(screen: BaseGeometry, eye: Point, reach: float) -> BaseGeometry:
    """`screen`, and all the ground behind it that is within `reach` of the eye."""
    rings = shapely.get_rings(shapely.get_parts(screen.normalize()))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    in_one_ring = ring[1:] == ring[:-1]
    starts, ends = points[:-1][in_one_ring], points[1:][in_one_ring]
    to_start, to_end = starts - eye, ends - eye
    # Normalised rings have the inside on their right, so these edges face away from the eye.
    turning = to_start[:, 1] * to_end[:, 0] - to_start[:, 0] * to_end[:, 1]
    behind = turning > 1e-9 * np.hypot(*(ends - starts).T)
    first, last = (way[behind] / np.hypot(*way[behind].T)[:, None] for way in (to_start, to_end))
    # A far corner in the middle keeps the shadow of a close, wide edge long enough.
    across = (last - first)[:, ::-1] * (-1, 1)
    middle = first + last + across
    middle /= np.hypot(*middle.T)[:, None]
    far = [eye + way * 1.5 * reach for way in (last, middle, first)]
    wedges = shapely.polygons(np.stack([starts[behind], ends[behind], *far], axis=1))
    return shapely.union_all([screen, *np.asarray(shapely.make_valid(wedges))])
