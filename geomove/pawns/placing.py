"""Where a graph's squares are drawn, when their positions are given and when they are not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.core.fields import Point
from geomove.pawns.pieces import Square

_MOST_SPRUNG = 400  # springs take quadratic time, and from 500 nodes NetworkX wants SciPy


@dataclass(frozen=True, eq=False)
class Placing:
    """The middle of each square, and the one radius that they are all drawn with."""

    points: NDArray[np.float64]
    radius: float

    def under(self, point: Point) -> int | None:
        distances = np.hypot(*(self.points - point).T)
        nearest = int(distances.argmin())
        return nearest if distances[nearest] <= self.radius else None


def place(squares: Sequence[Square], links: Sequence[tuple[int, int]]) -> Placing:
    known = {number: at for number, square in enumerate(squares) if (at := _given(square))}
    if len(known) < len(squares):
        known = _arranged(len(squares), links, known)
    points = np.array([known[number] for number in range(len(squares))], dtype=float)
    return Placing(points, 0.33 * _spacing(points))


def _given(square: Square) -> Point | None:
    if square.at is None and not isinstance(square.name, str):
        column, row = square.name
        return column, -row
    return square.at


def _spacing(points: NDArray[np.float64]) -> float:
    """How close the closer squares stand. One crowded pair does not shrink all the rest."""
    dots = np.asarray(shapely.points(np.unique(points, axis=0)))
    _, gaps = shapely.STRtree(dots).query_nearest(dots, exclusive=True, return_distance=True)
    return (float(np.quantile(gaps, 0.1)) if len(gaps) else 0.0) or 1.0


def _arranged(
    count: int, links: Sequence[tuple[int, int]], known: dict[int, Point]
) -> dict[int, Point]:
    """Positions for all the squares, the same every time. Those `known` stay where they are."""
    import networkx as nx

    graph: Any = nx.empty_graph(count)
    graph.add_edges_from(links)
    fixed = np.array(list(known.values()) or [(0.0, 0.0)], dtype=float)
    unit = _spacing(fixed)
    corner = fixed.max(axis=0) + unit
    spots: dict[int, Any] = {}
    column = 0
    # Start from columns by distance, a component after another, clear of what is known.
    for part in nx.connected_components(graph):
        *_, rim = nx.bfs_layers(graph, min(part))
        for layer in nx.bfs_layers(graph, rim[0]):
            for row, number in enumerate(layer):
                spots[number] = corner / unit + (column, row - (len(layer) - 1) / 2)
            column += 1
    spots |= {number: np.divide(at, unit) for number, at in known.items()}
    if 2 < count <= _MOST_SPRUNG and (known or nx.is_connected(graph)):
        spots = nx.spring_layout(
            graph, k=1, pos=spots, fixed=list(known) or None, iterations=200, scale=None, seed=0
        )
    return {number: (x * unit, y * unit) for number, (x, y) in spots.items()} | known
