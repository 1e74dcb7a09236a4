"""The geometry that textures are made of. Lengths are in mm of paper."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import Floats

_LIGHT = np.array([-0.6, 0.8])  # it comes from the top left


class Oblong(NamedTuple):
    """The least rectangle round a shape: its middle, and from there to an end and to a side."""

    middle: Floats
    along: Floats
    across: Floats

    @classmethod
    def round(cls, shape: BaseGeometry) -> Oblong:
        corners = shapely.get_coordinates(shapely.oriented_envelope(shape))[:4]
        across, along = sorted(np.diff(corners[:3], axis=0) / 2, key=np.linalg.norm)
        return cls(corners.mean(axis=0), along, across)

    def turned(self) -> Oblong:
        return Oblong(self.middle, self.across, self.along)

    def stripes(self, spacing: float) -> Any:
        """Lines from side to side, all along it."""
        count = max(round(2 * float(np.linalg.norm(self.along)) / spacing), 2)
        middles = self.middle + np.linspace(-1, 1, count + 1)[1:-1, None] * self.along
        return shapely.linestrings(np.stack([middles - self.across, middles + self.across], axis=1))


def unit(vectors: Any) -> Floats:
    units: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
    return units


def leftward(vectors: Any) -> Floats:
    turned: Floats = vectors[..., ::-1] * (-1, 1)
    return turned


def darkness(inward: Floats) -> Any:
    """From 0 to 1, for a slope that rises that way."""
    return (1 + inward @ _LIGHT) / 2


def inside(shape: BaseGeometry, points: Floats) -> Any:
    return shapely.contains_xy(shape, points[..., 0], points[..., 1])


def inner_radius(shape: Any) -> float:
    return float(shapely.maximum_inscribed_circle(shape, 0.1).length)


def scattered(
    shape: BaseGeometry, spacing: Any, jitter: float, rng: np.random.Generator
) -> tuple[Floats, Any]:
    """Points in `shape`, in staggered rows, each up to `jitter` out of place.

    With them comes a number from 0 to 2 for each, which differs from those of its neighbours.
    """
    if shape.is_empty:
        return np.zeros((0, 2)), np.zeros(0, int)
    low, high = np.reshape(shape.bounds, (2, 2))
    step = np.array(spacing if np.ndim(spacing) else (spacing, 0.87 * spacing))
    across, up = np.ceil((high - low) / step / 2).astype(int)
    columns, rows = np.mgrid[-across : across + 1, -up : up + 1].reshape(2, -1)
    points = (low + high) / 2 + np.column_stack([columns + rows % 2 / 2, rows]) * step
    points += rng.uniform(-jitter, jitter, points.shape)
    kept = inside(shape, points)
    return points[kept], ((columns - rows % 2) % 3)[kept]


def round_the_edge(shape: BaseGeometry, spacing: float) -> tuple[Floats, Floats]:
    """Points at even steps round each ring of `shape`, and the way inwards from each."""
    points, ways = [np.zeros((0, 2))], [np.zeros((0, 2))]
    for corners in _rings(shape):
        marks = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1)))
        steps = np.linspace(0, marks[-1], max(round(marks[-1] / spacing), 1), endpoint=False)
        behind, here, ahead = (
            np.column_stack([np.interp((steps + by) % marks[-1], marks, xy) for xy in corners.T])
            for by in (-0.6, 0, 0.6)
        )
        points.append(here)
        ways.append(leftward(unit(ahead - behind)))
    return np.vstack(points), np.vstack(ways)


def thinned(points: Floats, spacing: float) -> Floats:
    """Those of `points` that are no nearer than `spacing` to an earlier one."""
    kept = []
    while len(points):
        kept.append(points[0])
        points = points[np.hypot(*(points - points[0]).T) > spacing]
    return np.reshape(kept, (-1, 2))


def cells(shape: BaseGeometry, points: Floats) -> Any:
    """`shape`, cut into the polygons that are nearest to each of `points`."""
    if len(points) < 2:
        return shapely.get_parts(shape)
    whole = shapely.voronoi_polygons(shapely.multipoints(points), extend_to=shape)
    parts = shapely.get_parts(shapely.intersection(shapely.get_parts(whole), shape))
    return parts[shapely.area(parts) > 0.01]


def edges(polygons: Any) -> tuple[Floats, Floats, Any]:
    """The start and end of each outer edge, anticlockwise, and the index of its polygon."""
    rings = shapely.get_exterior_ring(shapely.orient_polygons(polygons))
    corners, owners = shapely.get_coordinates(rings, return_index=True)
    joined = owners[1:] == owners[:-1]
    return corners[:-1][joined], corners[1:][joined], owners[1:][joined]


def roof_slopes(shape: BaseGeometry) -> tuple[Any, Floats]:
    """The slopes of a hipped roof, one for each wall, and the way that each rises."""
    height = 1.3 * inner_radius(shape)
    rings = list(_rings(shape))
    starts = np.vstack([corners[:-1] for corners in rings])
    ends = np.vstack([corners[1:] for corners in rings])
    rises = leftward(unit(ends - starts))
    before, after = (_rolled(rises, rings, by) for by in (1, -1))
    # Each slope lies between the lines that halve its two corners, which may meet below the ridge.
    left, right = (
        (rises + other) / np.maximum(1 + (rises * other).sum(axis=1, keepdims=True), 0.02)
        for other in (before, after)
    )
    closing = ((left - right) * (ends - starts)).sum(axis=1) / ((ends - starts) ** 2).sum(axis=1)
    tops = 1 / np.maximum(closing, 1 / height)[:, None] * (1 - 1e-6)
    corners = np.stack([starts, ends, ends + right * tops, starts + left * tops], axis=1)
    slopes: Any = shapely.intersection(shapely.make_valid(shapely.polygons(corners)), shape)
    # Where two still overlap, the lower is the roof. So each loses what lies past their ridge.
    levels, far = (starts * rises).sum(axis=1), shape.length
    cores, trimmed = shapely.buffer(slopes, -0.02, quad_segs=1), slopes.copy()
    for one, other in shapely.STRtree(cores).query(cores, "intersects").T:
        tilt = rises[one] - rises[other]
        if (steepness := float(np.linalg.norm(tilt))) > 1e-6:
            past = (tilt @ starts[one] - levels[one] + levels[other]) / steepness
            ridge, way = starts[one] - past * unit(tilt), unit(tilt) * far
            side = leftward(way)
            beyond = [ridge - side, ridge + side, ridge + side + way, ridge - side + way]
            trimmed[one] -= shapely.Polygon(beyond) & slopes[other].buffer(0.01, quad_segs=1)
    return trimmed, rises


def _rolled(values: Floats, rings: list[Floats], by: int) -> Floats:
    """For each edge, the value of the one before it or after it in its ring."""
    parts = np.split(values, np.cumsum([len(corners) - 1 for corners in rings])[:-1])
    return np.vstack([np.roll(part, by, axis=0) for part in parts])


def _rings(shape: BaseGeometry) -> Iterator[Floats]:
    """The corners of each ring, with the inside on the left."""
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape))):
        yield shapely.get_coordinates(ring)
