"""Shortest ways round obstacles: a NetworkX visibility graph over their corners.

A *way* is the path of a point. The kernels at the end test many straight lines at once. There, a
wall or a side of a goal is a row of x, y, and then dx, dy to its other end; and `blockers` has
room, for each goal and corner, for the number of the wall that last hid it.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.engine.compiling import kernel, part
from geomove.formations.engine.maths import Array
from geomove.formations.model.geometry import TOLERANCE, Floats, Point

START, GOAL = "start", "goal"
# What a point with no way at all counts as, in UD beyond the straight line.
_LONGEST_DETOUR = 4.0
# So many points of a crowd show which few corners the rest need to try.
_SAMPLE = 40
# A line may start or end this far inside a wall, in shares of its length.
_TOUCH = 1e-9
_NO_CORNERS = np.empty((0, 9))


class Ways:
    """The ways from anywhere to the nearest of some `goals`, round `obstacles`."""

    def __init__(self, obstacles: BaseGeometry, goals: Sequence[BaseGeometry]) -> None:
        self.obstacles = obstacles
        self._goals = np.vstack([_sides(shapely.get_coordinates(goal)) for goal in goals])
        parts = shapely.get_parts(obstacles)
        rings = shapely.get_rings(shapely.orient_polygons(parts[shapely.area(parts) > 0]))
        sides = [_sides(shapely.get_coordinates(ring)) for ring in rings]
        self._walls = np.vstack([np.empty((0, 4)), *sides])
        before = np.vstack([np.empty((0, 4)), *(np.vstack([s[-1:], s[:-1]]) for s in sides)])
        # The corners that a taut string could bend round, and the ways to their neighbours.
        convex = _cross(before[:, 2:], self._walls[:, 2:]) > 0
        self._corners, self._back = self._walls[convex, :2], -before[convex, 2:]
        self._on = self._walls[convex, 2:]
        # A way may run along a wall, so it is tested from a hair outside each corner.
        self._outside = self._corners - TOLERANCE * _unit(_unit(self._back) + _unit(self._on))

    def clear(self, starts: Floats, ends: Floats) -> np.ndarray:
        """Whether the straight line from each start to its end meets no obstacle."""
        clear = np.empty(len(starts), bool)
        starts, ends = np.array(starts, order="C"), np.array(ends, order="C")
        _find_clear(starts, ends, self._walls, np.zeros(1, np.int64), clear)
        return clear

    def remaining(self, points: Floats) -> Floats:
        """The length of the shortest way from each point; infinite where there is none."""
        return self._found(points)[:, 0]

    def about(self, points: Floats) -> Floats:
        """As `remaining`, but quicker and perhaps too long, for many points that lie together."""
        if len(points) <= 3 * _SAMPLE:
            return self.remaining(points)
        aims = self._found(points[:: len(points) // _SAMPLE])[:, 2:] @ (1, 1j)
        corners = self._onward[np.isin(self._onward[:, :2] @ (1, 1j), aims)]
        lengths = _ways_from(points, self._goals, corners, self._walls)[:, 0]
        lengths[lengths == math.inf] = self.remaining(points[lengths == math.inf])
        return lengths

    def detours(self, points: Floats) -> Floats:
        """How much longer than the straight line the way from each point is, within reason."""
        found = self._found(points)
        return np.minimum(found[:, 0] - found[:, 1], _LONGEST_DETOUR)

    def round(self, start: Point, longest: float) -> Iterator[Floats]:
        """The straight way if it is clear; then the shortest past each corner, shortest first."""
        graph, (onward, back) = self._graph, self._from_goal
        self._join(graph, start)
        lengths, paths = nx.single_source_dijkstra(
            graph,
            START,
            cutoff=longest,
            weight=lambda _, to, e: None if to == GOAL else e["weight"],
        )
        graph.remove_node(START)
        assert isinstance(lengths, dict)
        assert isinstance(paths, dict)
        [straight] = self._straight(self._freed(np.array([start])))
        if straight[0] < math.inf and straight[0] <= longest:
            yield np.array([start, straight[2:]])
        passed: set[Hashable] = set()
        for total, corner in sorted((lengths[n] + onward[n], n) for n in lengths if n in onward):
            if total <= longest and corner not in passed:
                nodes: list[Any] = [*paths[corner][1:], *back[corner][-2:0:-1]]
                passed.update(nodes)
                yield np.vstack([[start], self._corners[nodes], self._exits[nodes[-1], 2:]])

    def graph(self, start: Point) -> nx.Graph[Hashable]:
        """The graph for users, with START and GOAL. Nodes have a `pos`; edges a `weight`.

        An edge to the goal also has the point at which it `ends`.
        """
        graph = self._graph.copy()
        self._join(graph, start)
        ends = dict(enumerate(self._exits[:, 2:].tolist()))
        length, _, *end = self._straight(self._freed(np.array([start])))[0].tolist()
        if length < math.inf:
            graph.add_edge(START, GOAL, weight=math.dist(start, end))
        for node, edge in graph.adj[GOAL].items():
            edge["ends"] = tuple(ends[node] if isinstance(node, int) else end)
        way = self._goals[:1, :2] if (way := self.shortest(start)) is None else way
        places: dict[Hashable, Any] = {START: start, GOAL: way[-1].tolist()}
        places.update(enumerate(self._corners.tolist()))
        for node, attributes in graph.nodes.items():
            attributes["pos"] = tuple(places[node])
        return graph

    def shortest(self, start: Point) -> Floats | None:
        """The shortest way from `start`, as points; None if there is none."""
        return min(islice(self.round(start, math.inf), 2), key=_length, default=None)

    def _found(self, points: Floats) -> Floats:
        found = _ways_from(points, self._goals, self._onward, self._walls)
        if len(stuck := np.flatnonzero(found[:, 0] == math.inf)):
            freed = self._freed(points[stuck])
            found[stuck, 0] = _ways_from(freed, self._goals, self._onward, self._walls)[:, 0]
        return found

    def _straight(self, points: Floats) -> Floats:
        """As `_found`, for ways that bend round no corner."""
        return _ways_from(points, self._goals, _NO_CORNERS, self._walls)

    def _freed(self, points: Floats) -> Floats:
        """The points, with any that is inside an obstacle moved just past its nearest wall."""
        points = points.astype(float)
        if (inside := shapely.contains_xy(self.obstacles, points)).any():
            feet = _ways_from(points[inside], self._walls, _NO_CORNERS, self._walls[:0])[:, 2:]
            points[inside] = feet + TOLERANCE * _unit(feet - points[inside])
        return points

    def _join(self, graph: nx.Graph[Hashable], start: Point) -> None:
        here = self._freed(np.array([start]))
        seen = np.flatnonzero(self._grazing(here)[0])
        seen = seen[self.clear(here.repeat(len(seen), axis=0), self._outside[seen])]
        lengths = np.hypot(*(self._corners[seen] - here).T).tolist()
        graph.add_node(START)
        graph.add_weighted_edges_from(
            (START, node, length) for node, length in zip(seen.tolist(), lengths, strict=True)
        )

    @cached_property
    def _exits(self) -> Floats:
        return self._straight(self._outside)

    @cached_property
    def _graph(self) -> nx.Graph[Hashable]:
        grazing = self._grazing(self._corners)
        first, second = np.nonzero(np.triu(grazing & grazing.T, 1))
        seen = self.clear(self._outside[first], self._outside[second])
        first, second = first[seen], second[seen]
        lengths = np.hypot(*(self._corners[first] - self._corners[second]).T)
        graph: nx.Graph[Hashable] = nx.Graph()
        graph.add_node(GOAL)
        graph.add_weighted_edges_from(
            zip(first.tolist(), second.tolist(), lengths.tolist(), strict=True)
        )
        exits = enumerate(self._exits[:, 0].tolist())
        graph.add_weighted_edges_from((n, GOAL, way) for n, way in exits if way < math.inf)
        return graph

    @cached_property
    def _from_goal(self) -> tuple[dict[Hashable, float], dict[Hashable, list[int]]]:
        return nx.single_source_dijkstra(self._graph, GOAL)  # type: ignore[return-value]

    @cached_property
    def _onward(self) -> Floats:
        """The corners that have a way on, as `_find_ways` takes them."""
        lengths = np.array([self._from_goal[0].get(n, math.inf) for n in range(len(self._corners))])
        rows = np.column_stack([self._corners, self._back, self._on, self._outside, lengths])
        return rows[lengths < math.inf]

    def _grazing(self, points: Floats) -> np.ndarray:
        """For each point and corner, whether the line between them only grazes the corner."""
        lines = points[:, None] - self._corners
        return _cross(lines, self._back) * _cross(lines, self._on) >= -1e-9


def _ways_from(points: Floats, goals: Floats, corners: Floats, walls: Floats) -> Floats:
    found, blockers = np.empty((len(points), 4)), np.zeros(len(goals) + len(corners), np.int64)
    _find_ways(np.array(points, float, order="C"), goals, corners, walls, blockers, found)
    return found


def _sides(points: Floats) -> Floats:
    """The sides of a line or a closed ring. A point is one side of no length."""
    points = points if len(points) > 1 else points.repeat(2, axis=0)
    return np.hstack([points[:-1], points[1:] - points[:-1]])


def _length(way: Floats) -> float:
    return float(np.hypot(*np.diff(way, axis=0).T).sum())


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.hypot(*vectors.T), 1e-300)[:, None]
    return units


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


@kernel
def _find_clear(starts: Array, ends: Array, walls: Array, blockers: Array, clear: Array) -> None:
    """Say in `clear` whether the line from each start to its end crosses no wall."""
    for i in range(len(starts)):
        clear[i] = _is_clear(starts[i, 0], starts[i, 1], ends[i, 0], ends[i, 1], walls, blockers, 0)


@kernel
def _find_ways(
    points: Array, goals: Array, corners: Array, walls: Array, blockers: Array, found: Array
) -> None:
    """Fill a row of `found` for each point: the length of its shortest way to a side of `goals`,
    the length as the direct flies, and the x and y that the way first makes for.

    A row of `corners` has x and y, the dx and dy to each neighbour, the x and y just outside it,
    and the length of the way on from there.
    """
    last = 0
    for i in range(len(points)):
        x, y = points[i, 0], points[i, 1]
        best = direct = math.inf
        to_x = to_y = math.nan
        for k in range(len(goals)):
            foot_x, foot_y = _nearest(x, y, goals[k, 0], goals[k, 1], goals[k, 2], goals[k, 3])
            length = math.sqrt((foot_x - x) ** 2 + (foot_y - y) ** 2)
            direct = min(direct, length)
            if length < best and _is_clear(x, y, foot_x, foot_y, walls, blockers, k):
                best, to_x, to_y = length, foot_x, foot_y
        # The corner that served the point before is tried first, so that few others need be.
        first = last
        for n in range(len(corners) if best > direct else 0):
            k = n + first if n + first < len(corners) else n + first - len(corners)
            dx, dy = x - corners[k, 0], y - corners[k, 1]
            length = math.sqrt(dx * dx + dy * dy) + corners[k, 8]
            back = dx * corners[k, 3] - dy * corners[k, 2]
            grazes = back * (dx * corners[k, 5] - dy * corners[k, 4]) >= -1e-9
            if (
                length < best
                and grazes
                and _is_clear(x, y, corners[k, 6], corners[k, 7], walls, blockers, len(goals) + k)
            ):
                best, to_x, to_y, last = length, corners[k, 0], corners[k, 1], k
        found[i, 0], found[i, 1], found[i, 2], found[i, 3] = best, direct, to_x, to_y


@part
def _is_clear(
    x: float, y: float, end_x: float, end_y: float, walls: Array, blockers: Array, end: int
) -> bool:
    """Starts with the wall that last blocked a line to that `end`, as the next is often alike."""
    dx, dy, k = end_x - x, end_y - y, blockers[end]
    for _ in range(len(walls)):
        wall_x, wall_y = walls[k, 0] - x, walls[k, 1] - y
        one_side, across = dx * wall_y - dy * wall_x, dx * walls[k, 3] - dy * walls[k, 2]
        if (one_side > 0) != (one_side + across > 0):
            share = (wall_x * walls[k, 3] - wall_y * walls[k, 2]) / across
            if _TOUCH < share < 1 - _TOUCH:
                blockers[end] = k
                return False
        k = k + 1 if k + 1 < len(walls) else 0
    return True


@part
def _nearest(
    x: float, y: float, side_x: float, side_y: float, dx: float, dy: float
) -> tuple[float, float]:
    share = ((x - side_x) * dx + (y - side_y) * dy) / max(dx * dx + dy * dy, 1e-30)
    share = min(max(share, 0.0), 1.0)
    return side_x + share * dx, side_y + share * dy
