"""What a chain must go round, as polygons."""

from __future__ import annotations

import math
from collections.abc import Collection

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position

_MOST_POINTS = 600
_ELBOW_ROOM = 0.7


def corridor(start: BaseGeometry, goal: BaseGeometry, longest: float) -> BaseGeometry:
    """An area that holds every way from `start` to `goal` no longer than `longest`."""
    crow = start.distance(goal)
    sideways = math.sqrt(max(longest**2 - crow**2, 0)) / 2
    hull = shapely.convex_hull(shapely.geometrycollections([start, goal]))
    return hull.buffer(sideways + _ELBOW_ROOM, join_style="mitre", mitre_limit=1.5)


def barriers(
    position: Position, mover: Formation, window: BaseGeometry, no_gap: Collection[str] = ()
) -> BaseGeometry:
    """All that no link may enter within `window`: friends, zones, terrain, and beyond the table.

    The zones are inscribed, so that this never holds more than the rules forbid. The enemies
    named in `no_gap` count as their bodies alone.
    """
    gap = position.rules.enemy_gap
    shapes: list[BaseGeometry] = [rock.shape for rock in position.rocks(window)]
    for other in position.neighbours(mover, window, gap):
        zoned = other.side != mover.side and other.name not in no_gap and gap > TOLERANCE
        shapes.append(_zone(position, other, gap) if zoned else other.body)
    shapes.append(window.difference(position.top))
    return shapely.union_all(shapes).intersection(window)


def simplified(shape: BaseGeometry) -> tuple[BaseGeometry, float]:
    """`shape` with few enough points for a graph, and how far that may have moved its edge."""
    error, simple = 0.0, shape
    while shapely.get_num_coordinates(simple) > _MOST_POINTS and error < 0.3:
        error = max(2 * error, 0.01)
        simple = shape.simplify(error)
    return simple, error


def widened(shape: BaseGeometry, by: float) -> BaseGeometry:
    """`shape` grown, which also joins obstacles that touch."""
    return simplified(shape)[0].buffer(by, quad_segs=1).simplify(by / 20)


def _zone(position: Position, enemy: Formation, gap: float) -> BaseGeometry:
    return position.memo(("zone", enemy.name), lambda: enemy.body.buffer(gap, quad_segs=3))
