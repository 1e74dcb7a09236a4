"""Measuring a box against terrain of any number of points, in time that hardly grows with them.

Each ring is a *strip tree*. A node stands for a stretch of the ring: it has the chord between the
stretch's ends, and how far the stretch strays from that. Its two children are the stretch's
halves. A box is measured against the chord, and the children are opened only if that leaves the
answer in doubt.
"""

from __future__ import annotations

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.engine.compiling import inlined
from geomove.formations.engine.maths import (
    HALF,
    ONE,
    ZERO,
    Numbers,
    Record,
    least,
    most,
    pick,
    point_to_box,
    turned,
)
from geomove.formations.engine.records import Records, RecordType, record
from geomove.formations.model.geometry import Floats


def chord(real: type = np.float64) -> RecordType:
    """The nodes are in depth-first order, and `size` counts a node with all that are under it."""
    return record("from_x from_y to_x to_y sin cos half_length stray", "size", real=real)


CHORD = chord()


def strip_tree(shape: BaseGeometry) -> Records:
    """The chords of each of its rings, one tree after another."""
    rings = (shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shape)))
    return np.concatenate([_ring_tree(points) for points in rings])


def _ring_tree(points: Floats) -> Records:
    """It is built a level at a time. A node has the points from its `first` to its `last`."""
    ring = points[:, 0] + 1j * points[:, 1]
    chords = np.empty(2 * len(ring) - 3, CHORD)
    node, first, last = np.array([0]), np.array([0]), np.array([len(ring) - 1])
    while len(node):
        start, end, sides = ring[first], ring[last], last - first
        length = np.abs(end - start)
        way = np.divide(end - start, length, out=np.ones_like(start), where=length > 0)
        owner, begins = np.repeat(np.arange(len(node)), sides), np.cumsum(sides) - sides
        seen = (ring[np.arange(len(owner)) + (first - begins)[owner]] - start[owner]) / way[owner]
        strays = np.abs(seen - np.clip(seen.real, 0, length[owner]))
        columns = (2 * sides - 1, start.real, start.imag, end.real, end.imag, way.real, way.imag)
        columns += (length / 2, np.maximum.reduceat(strays, begins))  # type: ignore[assignment]
        for name, column in zip(CHORD.names or (), columns, strict=True):
            chords[name][node] = column
        node, first, last = node[sides > 1], first[sides > 1], last[sides > 1]
        middle = (first + last) // 2
        node = np.concatenate([node + 1, node + 2 * (middle - first)])
        first, last = np.concatenate([first, middle]), np.concatenate([middle, last])
    return chords


@inlined
def line_of(chord: Record) -> Numbers:
    """Its two ends, the sine and cosine of its heading, and half its length."""
    x, y = chord.from_x, chord.from_y
    return x, y, chord.to_x, chord.to_y, chord.sin, chord.cos, chord.half_length


@inlined
def against_line(line: Numbers, box: Numbers) -> tuple[float, float, float]:
    """Their separation on the best axis, their clearance, and the distance of the box's middle."""
    from_x, from_y, to_x, to_y, line_sin, line_cos, half = line
    x, y, box_sin, box_cos, half_width, half_depth = box
    dx, dy = HALF * (from_x + to_x) - x, HALF * (from_y + to_y) - y
    across, along = turned(dx, dy, box_sin, box_cos)
    beside, ahead = turned(dx, dy, line_sin, line_cos)
    sin, cos = turned(line_sin, line_cos, box_sin, box_cos)
    off_line = abs(beside) - half_width * abs(cos) - half_depth * abs(sin)
    off_box = most(
        abs(across) - half * abs(sin) - half_width, abs(along) - half * abs(cos) - half_depth
    )
    apart = most(off_line, off_box)
    # They are nearest at an end of the chord, or at the box's corner that is nearest its line.
    ends = least(
        point_to_box(across + half * sin, along + half * cos, half_width, half_depth),
        point_to_box(across - half * sin, along - half * cos, half_width, half_depth),
    )
    side = math.copysign(ONE, beside * sin * cos)
    corner = side * (half_width * abs(sin) - half_depth * abs(cos))
    distance = math.sqrt(least(ends, point_to_box(off_line, ahead - corner, ZERO, half)))
    from_middle = math.sqrt(point_to_box(beside, ahead, ZERO, half))
    return apart, pick(apart > ZERO, distance, apart), from_middle


@inlined
def crosses_ray(line: Numbers, x: float, y: float) -> bool:
    """Whether the line crosses the one that runs east from the point."""
    from_x, from_y, to_x, to_y, _, _, _ = line
    spans = (from_y > y) != (to_y > y)
    to_its_left = (x - from_x) * (to_y - from_y) < (y - from_y) * (to_x - from_x)
    return bool(spans & (to_its_left == (to_y > from_y)))
