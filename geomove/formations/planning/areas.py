"""From many points or rectangles to the area that they cover."""

from __future__ import annotations

import math

import contourpy
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import Floats, all_moved
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.search import grids

# Points are joined if they are within twice this of each other.
_JOINED = 0.165
_IRON = 0.5
_PIXEL = 0.05
_MOST_PIXELS = 2e7


def around(x: Floats, y: Floats, margin: float) -> BaseGeometry:
    """The area within `margin` of the points, with the chinks between close ones filled.

    None of it is further than 0.2 UD from one of them, allowing for the raster.
    """
    if not len(x):
        return shapely.Polygon()
    rows = grids.best_in_cells(x, y, 0 * x, 0 * x, 0.7 * _PIXEL, 360.0)
    x, y = x[rows], y[rows]
    if (np.ptp(x) + 1) * (np.ptp(y) + 1) > _MOST_PIXELS * _PIXEL**2:  # only with enormous bases
        joined = shapely.union_all(shapely.buffer(shapely.points(x, y), _JOINED, quad_segs=4))
    else:
        joined = _within(_JOINED, _PIXEL, [(x, y, 0 * x, 0.0, 0.0)])
    joined = joined.simplify(0.008)
    # Growing and then shrinking irons out the scallops between one point and the next.
    ironed = joined.buffer(_IRON, quad_segs=3).buffer(margin - _JOINED - _IRON, quad_segs=3)
    return ironed.intersection(joined).simplify(0.004)


def covered(mover: Formation, x: Floats, y: Floats, facing: Floats) -> BaseGeometry:
    """The ground under the body of `mover`, landed in each of those ways."""
    pixel = max(
        2 * _PIXEL, (max(np.ptp(x), np.ptp(y)) + 2 * math.hypot(mover.width, mover.depth)) / 200
    )
    boxes = []
    for rect in footprint(mover).cover:
        across, along, half_width, half_depth = rect.centred
        boxes.append((*all_moved(x, y, facing, across, along), facing, half_width, half_depth))
    return _within(pixel, pixel, boxes).buffer(-pixel, quad_segs=3).simplify(pixel / 10)


def _within(
    reach: float, pixel: float, boxes: list[tuple[Floats, Floats, Floats, float, float]]
) -> BaseGeometry:
    """The area within `reach` of some rectangles, traced on a raster: a union would be slow."""
    pad = max(math.hypot(*box[3:]) for box in boxes) + reach + 2 * pixel
    low = np.min([(x.min(), y.min()) for x, y, *_ in boxes], axis=0) - pad
    high = np.max([(x.max(), y.max()) for x, y, *_ in boxes], axis=0) + pad
    far = reach / pixel + 1.5
    field = np.full(np.ceil((high - low) / pixel).astype(int)[::-1] + 1, far**2)
    for x, y, facing, half_width, half_depth in boxes:
        at = (x - low[0]) / pixel, (y - low[1]) / pixel
        grids.stamp(
            field, *at, np.ascontiguousarray(facing), half_width / pixel, half_depth / pixel, far
        )
    tracer = contourpy.contour_generator(z=np.sqrt(field), fill_type="OuterOffset")
    polygons = []
    for points, offsets in zip(*tracer.filled(-1, reach / pixel), strict=True):
        shell, *holes = np.split(np.asarray(points) * pixel + low, offsets[1:-1])
        polygons.append(shapely.Polygon(shell, [hole for hole in holes if len(hole) > 3]))
    return shapely.MultiPolygon(polygons).buffer(0)
