"""Shortest ways round obstacles: a NetworkX visibility graph over their corners."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import networkx as nx
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.geometry import TOLERANCE, Floats, Point

_START, _GOAL = -1, -2


class Ways:
    """The ways from anywhere to the nearest of some convex `goals`, round `obstacles`."""

    def __init__(self, obstacles: BaseGeometry, goals: Sequence[BaseGeometry]) -> None:
        self._obstacles, self._goals = obstacles, np.array(goals)
        # A way may run along an obstacle's edge, so it is tested against a hair less.
        self._solid = obstacles.buffer(-TOLERANCE / 10, join_style="mitre")
        shapely.prepare(self._solid)

    def inside(self, points: Floats) -> np.ndarray:
        return shapely.intersects_xy(self._solid, points)

    def clear(self, starts: Floats, ends: Floats) -> np.ndarray:
        lines = shapely.linestrings(np.stack([starts, ends], axis=1))
        return ~shapely.intersects(self._solid, lines)  # type: ignore[return-value]

    def remaining(self, points: Floats) -> Floats:
        """The length of the shortest way from each point; infinite where there is none."""
        points = self._freed(points)
        lengths, _, crow = self._straight(points)
        bent = np.flatnonzero(lengths > crow)
        if len(bent) and len(self._corners):
            via = np.linalg.norm(points[bent, None] - self._corners, axis=2) + self._onward
            via[~self._grazing(points[bent])] = math.inf
            # Try each point's corners from the most promising, until one is in sight.
            while len(bent):
                best = via.argmin(axis=1)
                length = via[np.arange(len(bent)), best]
                seen = self.clear(points[bent], self._corners[best])
                lengths[bent[seen]] = np.minimum(lengths[bent], length)[seen]
                via[np.arange(len(bent)), best] = math.inf
                again = ~seen & (length < lengths[bent])
                bent, via = bent[again], via[again]
        return lengths

    def round(self, start: Point, longest: float) -> Iterator[Floats]:
        """The shortest way from `start` past each corner, as points, the shortest first."""
        here = self._freed(np.array([start]))
        onward, back = self._from_goal
        graph, corners = self._graph, self._corners
        seen = np.flatnonzero(self._grazing(here)[0])
        seen = seen[self.clear(np.broadcast_to(here, (len(seen), 2)), corners[seen])]
        graph.add_node(_START)
        graph.add_weighted_edges_from(
            (_START, n, math.dist(here[0], corners[n])) for n in seen.tolist()
        )
        lengths, paths = nx.single_source_dijkstra(
            graph,
            _START,
            cutoff=longest,
            weight=lambda _, to, edge: None if to == _GOAL else edge["weight"],
        )
        graph.remove_node(_START)
        straight, feet, _ = self._straight(here)
        if straight[0] <= longest:
            yield np.array([start, feet[0]])
        totals = sorted((lengths[n] + onward[n], n) for n in lengths.keys() & onward.keys())  # type: ignore[index,union-attr]
        passed: set[int] = set()
        for total, corner in totals:
            if total <= longest and corner not in passed:
                nodes = [*paths[corner][1:], *back[corner][-2:0:-1]]  # type: ignore[index]
                passed.update(nodes)
                yield np.vstack([start, corners[nodes], self._feet[nodes[-1]]])

    @cached_property
    def _rings(self) -> tuple[Floats, Floats, Floats]:
        """The corners that a taut string could bend round, and the ways to their neighbours."""
        polygons = [part for part in shapely.get_parts(self._obstacles) if part.area > 0]
        parts: list[Floats] = [np.empty((0, 3, 2))]
        for ring in shapely.get_rings(shapely.orient_polygons(polygons)) if polygons else ():
            points = shapely.get_coordinates(ring)[:-1]
            back, on = np.roll(points, 1, axis=0) - points, np.roll(points, -1, axis=0) - points
            parts.append(np.stack([points, back, on], axis=1)[_cross(on, back) > 0])
        points, back, on = np.concatenate(parts).transpose(1, 0, 2)
        return points, back, on

    @property
    def _corners(self) -> Floats:
        return self._rings[0]

    @cached_property
    def _exits(self) -> tuple[Floats, Floats, Floats]:
        return self._straight(self._corners)

    @property
    def _feet(self) -> Floats:
        return self._exits[1]

    @cached_property
    def _graph(self) -> nx.Graph[int]:
        corners, graph = self._corners, nx.Graph()  # type: ignore[var-annotated]
        grazing = self._grazing(corners)
        first, second = np.nonzero(np.triu(grazing & grazing.T, 1))
        seen = self.clear(corners[first], corners[second])
        first, second = first[seen], second[seen]
        lengths = np.linalg.norm(corners[first] - corners[second], axis=1)
        graph.add_node(_GOAL)
        graph.add_weighted_edges_from(
            zip(first.tolist(), second.tolist(), lengths.tolist(), strict=True)
        )
        exits = enumerate(self._exits[0].tolist())
        graph.add_weighted_edges_from(
            (n, _GOAL, length) for n, length in exits if length < math.inf
        )
        return graph

    @cached_property
    def _from_goal(self) -> tuple[dict[int, float], dict[int, list[int]]]:
        return nx.single_source_dijkstra(self._graph, _GOAL)  # type: ignore[return-value]

    @cached_property
    def _onward(self) -> Floats:
        """The length of the shortest way from each corner."""
        return np.array([self._from_goal[0].get(n, math.inf) for n in range(len(self._corners))])

    def _grazing(self, points: Floats) -> np.ndarray:
        """For each point and corner, whether the line between them only grazes the corner."""
        corners, back, on = self._rings
        lines = points[:, None] - corners
        return _cross(lines, back) * _cross(lines, on) >= -1e-9

    def _straight(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """The length of each point's clear straight way, its end, and the length ignoring all."""
        if not len(points):
            return np.empty(0), np.empty((0, 2)), np.empty(0)
        lines = shapely.shortest_line(shapely.points(points)[:, None], self._goals)  # type: ignore[index]
        crow = shapely.length(lines)
        lengths = np.where(shapely.intersects(self._solid, lines), math.inf, crow)
        best = np.arange(len(points)), lengths.argmin(axis=1)
        return lengths[best], shapely.get_coordinates(lines[best])[1::2], crow.min(axis=1)

    def _freed(self, points: Floats) -> Floats:
        """The points, with any that is inside an obstacle moved to its edge."""
        inside = self.inside(points)
        if inside.any():
            points = points.copy()
            ways_out = shapely.shortest_line(
                shapely.points(points[inside]), self._obstacles.boundary
            )
            points[inside] = shapely.get_coordinates(ways_out)[1::2]
        return points


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
