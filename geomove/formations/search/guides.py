"""What a move must go round, as polygons, and the ways round it that guide a search."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import TOLERANCE, Floats, Point
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.results.charts import Chart
from geomove.formations.search.ways import Ways

# A search starts from so many of the shortest ways. Later ones seldom win.
_MOST_WAYS = 6
# Obstacles are widened by this share of a link's width: a little under half, so that a gap that
# a link just fits stays open.
_CLEARANCE = 0.45
# A graph grows with the square of its corners, so an outline with more points is simplified, by
# no more than about this many UD.
_MOST_POINTS, _MOST_ERROR = 600, 0.3
# A corridor is this much wider than its ways need, to hold the links that lie along them.
_ELBOW_ROOM = 0.7


@dataclass(frozen=True)
class Guide:
    """Finds the ways of `mover` from `start` to any of `goals`, up to `longest`.

    The last `free` UD need not be clear, since the body goes further than its links do. The
    enemies in `no_gap` may be passed closely.
    """

    position: Position
    mover: Formation
    start: Point
    goals: Sequence[BaseGeometry]
    longest: float
    free: float = 0.0
    no_gap: Collection[str] = ()

    def ways(self, longest: float = math.inf) -> Ways:
        """Obstacles are left out if only a way of more than `longest` would meet them."""
        window = corridor(shapely.Point(self.start), self._goal, min(longest, self.longest))
        # Ways stay in the window, or they would go round the ends of what it cuts off.
        frame = window.envelope.buffer(1, join_style="mitre").difference(window)
        return Ways(self._solid(window).union(frame), self.goals)

    def lines(self, ways: Ways, longest: float) -> list[Floats]:
        """The straight line, and then the shortest few of `ways`, as points."""
        line = shapely.shortest_line(shapely.Point(self.start), self._goal)
        straight = shapely.get_coordinates(line)
        return [straight, *islice(ways.round(self.start, min(longest, self.longest)), _MOST_WAYS)]

    def chart(self) -> Chart:
        around = shapely.Point(self.start).buffer(2 * self.longest + 1).envelope
        return chart_of(self.ways(), self.start)._replace(obstacles=self._solid(around))

    @property
    def _goal(self) -> BaseGeometry:
        return shapely.GeometryCollection(list(self.goals))

    def _solid(self, window: BaseGeometry) -> BaseGeometry:
        walls = barriers(self.position, self.mover, window, self.no_gap)
        solid = widened(walls, _CLEARANCE * self.position.rules.link_width)
        return solid.difference(self._goal.buffer(self.free, quad_segs=1)) if self.free else solid


def chart_of(ways: Ways, start: Point) -> Chart:
    """What a plan shows of its ways."""
    way = ways.shortest(start)
    return Chart(
        ways.graph(start), None if way is None else shapely.LineString(way), ways.obstacles
    )


def guide_to_enemy(
    position: Position, mover: Formation, target: Formation, longest: float
) -> Guide:
    """The guide for a charge on `target` that is no longer than `longest`."""
    free, goals = position.rules.link_width, footprint(target).boxes
    return Guide(position, mover, mover.at, goals, longest, free, [target.name])


def corridor(start: BaseGeometry, goal: BaseGeometry, longest: float) -> BaseGeometry:
    """An area that holds every way from `start` to `goal` no longer than `longest`."""
    direct = start.distance(goal)
    sideways = math.sqrt(max(longest**2 - direct**2, 0)) / 2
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
    while shapely.get_num_coordinates(simple) > _MOST_POINTS and error < _MOST_ERROR:
        error = max(2 * error, 0.01)
        simple = shape.simplify(error)
    return simple, error


def widened(shape: BaseGeometry, by: float) -> BaseGeometry:
    """`shape` grown, which also joins obstacles that touch."""
    return simplified(shape)[0].buffer(by, quad_segs=1).simplify(by / 20)


def _zone(position: Position, enemy: Formation, gap: float) -> BaseGeometry:
    return position.memo(("zone", enemy.name), lambda: enemy.body.buffer(gap, quad_segs=3))
