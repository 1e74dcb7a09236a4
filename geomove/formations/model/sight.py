"""What a formation can see from its leader point, within its front arc."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message, listing, quantity
from geomove.formations.model.arcs import arc
from geomove.formations.model.geometry import TOLERANCE, Point, with_area
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.model.terrain import Terrain

# A gap that is no wider than twice this is likely a slip in setting two pieces side by side.
CRACK_MM = 0.5


class Screen(NamedTuple):
    """A piece that hides what is behind it: its `shape`, and that `grown` by the sight's slack.

    If it `has_inside`, as a wood has, it hides nothing from an eye that is within it.
    """

    name: str
    shape: BaseGeometry
    grown: BaseGeometry
    has_inside: bool = False


@dataclass(frozen=True)
class View:
    """What `viewer` sees of `target` or, with None, of the table at its own height.

    A viewer that has turned on the spot keeps the height that it had where it `stood`. `slack`
    stands in for the rules' `sight_slack`.
    """

    position: Position
    viewer: Formation
    target: Formation | None = None
    _: KW_ONLY
    stood: Formation | None = None
    slack: float | None = None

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
        hiding = ((s.name, self._as_it_hides(s)) for s in self.screens(field))
        parts = ((name, with_area(shape & field)) for name, shape in hiding if shape is not None)
        return {name: _shadow(part, eye, reach) for name, part in parts if not part.is_empty}

    @cached_property
    def seen(self) -> BaseGeometry:
        """The part that is in the arc and hidden by nothing."""
        if not self.shadows:
            return self.in_arc
        return with_area(self.in_arc.difference(shapely.union_all(list(self.shadows.values()))))

    def crack_in_words(self) -> Iterator[str]:
        """A line that says so, if the target is seen only through a hair's breadth."""
        slack = CRACK_MM / self.position.units.ud_mm
        if self.target is None or self._slack >= slack or self.seen.is_empty:
            return
        if (stricter := replace(self, slack=slack)).seen.is_empty:
            yield Message(
                "it sees {name} only through a crack: with a sight_slack of {slack}, it would be"
                " hidden by {screens}",
                name=self.target.name,
                slack=quantity(CRACK_MM, "mm", 1),
                screens=listing(stricter.shadows),
            )

    def screens(self, field: BaseGeometry) -> list[Screen]:
        """The pieces near `field` that are high enough to hide the target."""
        position, viewer, slack = self.position, self.stood or self.viewer, self._slack
        target = self.target or viewer
        least = max(position.height(viewer), position.height(target)) - TOLERANCE
        formations = (
            (other.name, other.body, False)
            for other in position.neighbours(viewer, field, slack)
            if other.name != target.name
            and position.motion.hides(other)
            and position.height(other) >= least
        )
        terrain = (
            (piece.name, piece.shape, not piece.impassable)
            for piece in position.landscape.pieces_near(field, slack)
            if self._hides(piece, least)
        )
        return [
            Screen(name, shape, _grown(shape, slack) if slack else shape, has_inside)
            for name, shape, has_inside in (*formations, *terrain)
        ]

    @property
    def _slack(self) -> float:
        return self.position.rules.sight_slack if self.slack is None else self.slack

    def _hides(self, piece: Terrain, least: float) -> bool:
        if piece.height is None:
            return piece.impassable
        if piece.height < least or piece.impassable:
            return piece.height >= least
        # One can see into a wood, and out of it, but not through it.
        return not (self.target and footprint(self.target).core.intersects(piece.shape))

    def _as_it_hides(self, screen: Screen) -> BaseGeometry | None:
        """One that is grown over the eye would hide everything, so it keeps its own size."""
        gap = screen.shape.distance(shapely.Point(self.viewer.at))
        if screen.has_inside and gap <= TOLERANCE:
            return None
        return screen.shape if gap <= self._slack + TOLERANCE else screen.grown


@lru_cache(maxsize=256)
def _grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    return shape.buffer(by, quad_segs=8)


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
