"""Which Eidos share a border and where it runs, even if a sliver parts their outlines."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import shapely

from geomove.eidos.edges import Edges, Flags, Floats, Indices, Points, Stretches, between, segments
from geomove.eidos.ground import Ground
from geomove.eidos.pieces import Rules

LEAST_RUN = 4  # times the gap
# Outlines that draw apart by less than this for each unit of length, 30°, form a thin wedge.
_THIN = 0.5
_SAMPLES = 32


class Borders:
    """The borders on some ground, with slivers up to the rules' `gap` wide closed.

    With `empty_only`, outlines that have a narrow Eido filling the space between them stay apart.
    A pair of Eidos is one number, its key: the first's index × their count + the second's.
    """

    def __init__(self, ground: Ground, rules: Rules, empty_only: bool = False) -> None:
        self._ground, self._edges, self._count = ground, ground.edges, len(ground.shapes)
        self._stretches = _coinciding(ground.edges, ground.tiny)
        self._keys = _distinct(self._keys_of(self._stretches))
        if rules.gap > ground.tiny:
            # A sliver of exactly `gap` is closed.
            self._close_slivers(rules.gap + ground.tiny, rules.overlap_corners, empty_only)
        self._keys = _distinct(np.r_[self._keys, self._reversed(self._keys)])

    @property
    def pairs(self) -> Indices:
        """The indices of each two Eidos with a border, the lower first."""
        pairs = np.column_stack(np.divmod(self._keys, self._count))
        return pairs[pairs[:, 0] < pairs[:, 1]]

    def line(self, eido: int, other: int) -> Any:
        """The part of one Eido's outline that borders the other. It may be empty."""
        lines = segments(*self._shared(eido, other).ends(self._edges))
        return shapely.line_merge(shapely.MultiLineString(list(lines)), directed=True)

    def facing(self, eido: int, other: int) -> complex:
        """The sum of that border's outward normals, each weighted by its length."""
        return self._facings.get(eido * self._count + other, 0j)

    @cached_property
    def _facings(self) -> dict[int, complex]:
        keys, stretches = self._sorted
        start, end = stretches.ends(self._edges)
        keys, firsts = np.unique(keys, return_index=True)
        sums = np.add.reduceat((end - start) * -1j, firsts)  # the outside is to the right
        return dict(zip(keys.tolist(), sums.tolist(), strict=True))

    @cached_property
    def _sorted(self) -> tuple[Indices, Stretches]:
        keys = self._keys_of(self._stretches)
        order = np.argsort(keys, kind="stable")
        return keys[order], self._stretches[order]

    def _shared(self, eido: int, other: int) -> Stretches:
        keys, stretches = self._sorted
        key = eido * self._count + other
        return stretches[np.arange(*np.searchsorted(keys, [key, key + 1]))]

    def _close_slivers(self, gap: float, overlap_corners: bool, empty_only: bool) -> None:
        edges, exact, tiny = self._edges, self._stretches, self._ground.tiny
        # Two corners that overlap get a short border when one is cut out of the other. Unless
        # the rules accept it, such a border must prove itself as a sliver does.
        overlaps = () if overlap_corners else self._ground.overlaps
        keys = np.array([o.larger * self._count + o.smaller for o in overlaps if not o.island], int)
        sure = np.setdiff1d(self._keys, np.r_[keys, self._reversed(keys)])

        # An edge with a neighbour all along it has no sliver beside it, so it adds nothing to a
        # border that is there already. It may still lie near an Eido beyond that neighbour.
        taken = np.bincount(exact.edge, exact.lengths(edges), len(edges.owner))
        bare = edges.length - taken > LEAST_RUN * tiny
        one, other = edges.near(bare | (not empty_only), gap)
        apart = ~np.isin(edges.owner[one] * self._count + edges.owner[other], self._keys)
        wanted = apart | (bare[one] & bare[other])
        near, opposite = _across_slivers(edges, one[wanted], other[wanted], gap)

        doubtful = near + exact
        doubtful = doubtful[~np.isin(self._keys_of(doubtful), sure)]
        self._keys = np.union1d(sure, self._running_together(doubtful.merged(), gap))
        found = (exact + near[opposite]).merged()
        self._stretches = found[np.isin(self._keys_of(found), self._keys)]

    def _running_together(self, stretches: Stretches, gap: float) -> Indices:
        """The pairs of which each has a long unbroken run beside the other, and not in a wedge."""
        keys, group = np.unique(self._keys_of(stretches), return_inverse=True)
        if not len(keys):
            return keys
        order = np.argsort(group, kind="stable")
        lines = segments(*stretches[order].ends(self._edges))
        grouped = shapely.multilinestrings(lines, indices=group[order])
        joined = shapely.line_merge(grouped, directed=True)
        runs, group = shapely.get_parts(joined, return_index=True)
        long = shapely.length(runs) > LEAST_RUN * gap
        runs, keys = runs[long], keys[group[long]]
        mutual = np.isin(self._reversed(keys), keys)
        runs, keys = runs[mutual], keys[mutual]

        # Copies are prepared, as the shapes are shared and a prepared one is not thread-safe.
        indices, inverse = np.unique(keys % self._count, return_inverse=True)
        copies = shapely.transform(self._ground.shapes[indices], lambda points: points)
        shapely.prepare(copies)
        others, tiny = copies[inverse], self._ground.tiny
        sound = np.isin(keys, self._keys) | ~shapely.dwithin(others, runs, tiny)
        for i in np.flatnonzero(~sound):
            sound[i] = not _is_wedge(runs[i], others[i], gap, tiny, LEAST_RUN * gap)
        return np.union1d(keys[sound], self._reversed(keys[sound]))

    def _keys_of(self, stretches: Stretches) -> Indices:
        return self._edges.owner[stretches.edge] * self._count + stretches.other

    def _reversed(self, keys: Indices) -> Indices:
        return keys % self._count * self._count + keys // self._count


def _distinct(keys: Indices) -> Indices:
    """As `np.unique`, whose hashing is far slower than this sort on a large map."""
    ordered = np.sort(keys)
    fresh: Flags = np.diff(ordered, prepend=-1) != 0
    return ordered[fresh]


def _coinciding(edges: Edges, tiny: float) -> Stretches:
    """Where two outlines lie on each other, but for rounding."""
    paired = np.flatnonzero(edges.twin >= 0)
    whole = np.ones(len(paired))
    twins = Stretches(paired, edges.owner[edges.twin[paired]], 0 * whole, whole)

    one, other = edges.near(edges.twin < 0, tiny)
    start, end = edges.seen_from(one, other)
    low, high = np.clip(between(start.real, end.real, 0, edges.length[other]), 0, 1)
    alongside = (high - low) * (start.real - end.real) > LEAST_RUN * tiny
    # Both ends must be close, or these are the two sides of a wedge.
    apart = np.abs([start.imag + fraction * (end - start).imag for fraction in (low, high)])
    flush = alongside & (low < high) & (apart.max(axis=0) <= tiny)
    return twins + Stretches(one, edges.owner[other], low, high)[flush]


def _across_slivers(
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


def _is_wedge(run: Any, other: Any, gap: float, tiny: float, least: float) -> bool:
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
