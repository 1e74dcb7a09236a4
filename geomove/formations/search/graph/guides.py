"""The ways that guide a search: those round the obstacles that a link can keep clear of."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import Floats, Point
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.results.charts import Chart
from geomove.formations.search.graph.obstacles import barriers, corridor, widened
from geomove.formations.search.graph.ways import Ways

_MOST_WAYS = 6
# Obstacles are widened by this share of a link's width: a little under half, so that a gap that
# a link just fits stays open.
_CLEARANCE = 0.45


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
    free, goals = position.rules.link_width, footprint(target).boxes
    return Guide(position, mover, mover.at, goals, longest, free, [target.name])
