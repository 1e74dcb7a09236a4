"""Shortest ways round obstacles: a NetworkX visibility graph over their corners."""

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

from geomove.formations.model.geometry import TOLERANCE, Floats, Point
from geomove.formations.search.graph import visibility

START, GOAL = "start", "goal"
# What a point with no way at all counts as, in UD beyond the straight line.
_LONGEST_DETOUR = 4.0
_SAMPLE = 40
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
        clear = np.empty(len(starts), bool)
        starts, ends = np.array(starts, order="C"), np.array(ends, order="C")
        visibility.find_clear(starts, ends, self._walls, np.zeros(1, np.int64), clear)
        return clear

    def remaining(self, points: Floats) -> Floats:
        """The length of the shortest way from each point; infinite where there is none."""
        return self._found(points)[:, 0]

    def about(self, points: Floats) -> Floats:
        """`remaining` for many points that lie together, by the corners that a sample makes for."""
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
        """The corners that have a way on, as `visibility.find_ways` takes them."""
        lengths = np.array([self._from_goal[0].get(n, math.inf) for n in range(len(self._corners))])
        rows = np.column_stack([self._corners, self._back, self._on, self._outside, lengths])
        return rows[lengths < math.inf]

    def _grazing(self, points: Floats) -> np.ndarray:
        """For each point and corner, whether the line between them only grazes the corner."""
        lines = points[:, None] - self._corners
        return _cross(lines, self._back) * _cross(lines, self._on) >= -1e-9


def _ways_from(points: Floats, goals: Floats, corners: Floats, walls: Floats) -> Floats:
    found, blockers = np.empty((len(points), 4)), np.zeros(len(goals) + len(corners), np.int64)
    visibility.find_ways(np.array(points, float, order="C"), goals, corners, walls, blockers, found)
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
