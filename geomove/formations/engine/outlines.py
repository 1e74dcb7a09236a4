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

from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.maths import (
    FAR,
    Array,
    Numbers,
    Record,
    least,
    most,
    point_to_box,
    turned,
)
from geomove.formations.engine.records import Records, record
from geomove.formations.model.geometry import TOLERANCE, Floats

# The nodes are in depth-first order, and `size` counts a node with all that are under it.
CHORD = record("from_x from_y to_x to_y sin cos half_length stray", "size")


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


@part
def box_to_outline(chords: Array, first: int, last: int, box: Numbers, gap: float) -> float:
    """The box's distance from the polygon of those chords, exact below `gap`.

    If they overlap it is negative: no point of the box can part them by moving less than that.
    `box` is its middle, the sine and cosine of its heading, and half its width and depth.
    """
    x, y, _, _, half_width, half_depth = box
    nearest, clear, inside, node = FAR, FAR, False, first
    while node < last:
        chord = chords[np.uint64(node)]
        apart, distance, from_middle = _against_chord(chord, box)
        stray = chord.stray
        # A chord that cuts the box deeper than the ring strays shows that the ring cuts it too.
        nearest = least(nearest, apart + stray if apart + stray < 0 else distance + stray)
        irrelevant = apart - stray >= least(nearest, gap)
        deep_enough = 2 * stray + TOLERANCE < -nearest
        if chord.size == 1 or (from_middle > stray * stray and (irrelevant or deep_enough)):
            # The box's middle is on the same side of the stretch as it is of the chord.
            inside ^= _crosses_ray(chord, x, y)
            clear = least(clear, math.sqrt(from_middle) - stray)
            node += chord.size
        else:
            node += 1
    return least(nearest, -clear - least(half_width, half_depth)) if inside else nearest


@inlined
def _against_chord(chord: Record, box: Numbers) -> tuple[float, float, float]:
    """Their separation on the best axis, their distance, and the squared one from its middle."""
    x, y, box_sin, box_cos, half_width, half_depth = box
    dx, dy = (chord.from_x + chord.to_x) / 2 - x, (chord.from_y + chord.to_y) / 2 - y
    across, along = turned(dx, dy, box_sin, box_cos)
    beside, ahead = turned(dx, dy, chord.sin, chord.cos)
    sin, cos = turned(chord.sin, chord.cos, box_sin, box_cos)
    half = chord.half_length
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
    corner = (half_width * abs(sin) - half_depth * abs(cos)) * math.copysign(
        1.0, beside * sin * cos
    )
    distance = math.sqrt(least(ends, point_to_box(off_line, ahead - corner, 0.0, half)))
    return apart, distance if apart > 0 else apart, point_to_box(beside, ahead, 0.0, half)


@inlined
def _crosses_ray(chord: Record, x: float, y: float) -> bool:
    """Whether the chord crosses the line that runs east from the point."""
    spans = (chord.from_y > y) != (chord.to_y > y)
    to_its_left = (x - chord.from_x) * chord.cos < (y - chord.from_y) * chord.sin
    return bool(spans & (to_its_left == (chord.cos > 0)))
