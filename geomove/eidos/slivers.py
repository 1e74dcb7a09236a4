"""Outlines that run close together without lying on each other."""

from __future__ import annotations

from typing import Any

import numpy as np
import shapely

from geomove.eidos.edges import Edges, Flags, Floats, Indices, Points, Stretches, between

# Outlines that draw apart by less than this for each unit of length, 30°, form a thin wedge.
_THIN = 0.5
_SAMPLES = 32


def across_slivers(
    edges: Edges, one: Indices, other: Indices, gap: float
) -> tuple[Stretches, Flags]:
    """The stretch of each edge `one` within `gap` of its `other`, and which lie opposite it."""
    start, end = edges.seen_from(one, other)
    length = edges.length[other]

    # What is within `gap` of an edge is a strip with a disc at each end.
    along = between(start.real, end.real, 0, length)
    across = between(start.imag, end.imag, -gap, gap)
    low, high = np.maximum(along[0], across[0]), np.minimum(along[1], across[1])
    low, high = np.where(low < high, low, np.inf), np.where(low < high, high, -np.inf)
    for centre in (0, length):
        enters, leaves = _through_disc(start - centre, end - centre, gap)
        low, high = np.minimum(low, enters), np.maximum(high, leaves)
    low, high = np.maximum(low, 0), np.minimum(high, 1)

    opposite = (start - end).real > edges.length[one] / 2
    return Stretches(one, edges.owner[other], low, high)[low < high], opposite[low < high]


def is_wedge(run: Any, other: Any, gap: float, tiny: float, least: float) -> bool:
    """Whether a `run` of outline that touches `other` is long only because they part slowly.

    From where they meet, each arm of the run ends either at a turn, as a sliver does, or by
    drifting out of the gap. What widens on an arm that drifts does not count towards `least`.
    """
    left, bottom, right, top = run.bounds
    frame = shapely.box(left - 2 * gap, bottom - 2 * gap, right + 2 * gap, top + 2 * gap)
    other = other.intersection(frame)
    corners = np.asarray(shapely.points(shapely.get_coordinates([run, other])))
    corners = corners[shapely.dwithin(corners, run, gap)]
    even = np.linspace(0, run.length, _SAMPLES)
    marks = np.sort(np.r_[even, shapely.line_locate_point(run, corners)])
    marks = marks[np.r_[True, np.diff(marks) > tiny / 8]]
    widths = shapely.distance(shapely.line_interpolate_point(run, marks), other)

    meeting, counted = int(np.argmin(widths)), 0.0
    for arm in (slice(meeting, None, -1), slice(meeting, None)):
        steps, growth = np.abs(np.diff(marks[arm])), np.diff(widths[arm])
        drifts = len(steps) and widths[arm][-1] > gap - tiny and growth[-1] < _THIN * steps[-1]
        counted += steps[growth <= 1e-9 * steps].sum() if drifts else steps.sum()
    return bool(counted <= least)


def _through_disc(start: Points, end: Points, radius: float) -> tuple[Floats, Floats]:
    """The fractions at which each line enters and leaves the disc round 0."""
    centre = -start / (end - start)
    square = (radius / np.abs(end - start)) ** 2 - centre.imag**2
    half = np.where(square > 0, np.sqrt(np.abs(square)), -np.inf)
    return centre.real - half, centre.real + half
