"""The four arcs into which lines at 45° from a formation's corners part the ground."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.formations.model.geometry import TOLERANCE, Floats, Point
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.placing import edge_length, edge_middle

# In a tie, the earlier edge wins.
ARCS = ("front", "left", "right", "rear")
_TIE = TOLERANCE * math.sqrt(2)


def arc(formation: Formation, edge: str, depth: float) -> shapely.Polygon:
    """The arc of one edge, out to `depth` from it."""
    middle, half = edge_middle(formation, edge), edge_length(formation, edge) / 2
    corners = ((-half, 0), (half, 0), (half + depth, depth), (-half - depth, depth))
    return shapely.Polygon([middle.moved(*corner).point for corner in corners])


def arc_holding(formation: Formation, point: Point) -> str:
    """The edge whose arc holds `point`. On a line, the front beats a flank and a flank the rear."""
    beyond = _beyond(formation, *footprint(formation).pose.seen(np.array(point)).tolist())
    return next(edge for edge, by in zip(ARCS, beyond, strict=True) if by >= max(beyond) - _TIE)


def arcs_holding(formation: Formation, points: Floats) -> NDArray[np.intp]:
    """`arc_holding` for many points, as numbers in `ARCS`."""
    beyond = np.array(_beyond(formation, *footprint(formation).pose.seen(points).T))
    return np.asarray((beyond >= beyond.max(axis=0) - _TIE).argmax(axis=0))


def _beyond(formation: Formation, right: Any, forward: Any) -> tuple[Any, ...]:
    """How far a point is beyond each edge. The furthest is the edge whose arc holds it."""
    half = formation.width / 2
    return forward, -right - half, right - half, -forward - formation.depth
