"""Outlines: as valid shapes, as arrays of straight edges, and as stretches that face another Eido.

A point is a complex number, x + yj: dividing by a direction then turns it into the distance
along that direction (the real part) and the distance to its left (the imaginary part).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.core.fields import Point

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Points = NDArray[np.complex128]
Shapes = Any  # an array of Shapely geometries, which NumPy has no type for


@dataclass(frozen=True, eq=False)
class Edges:
    """Every edge of a map. Each runs with its `owner`, the index of an Eido, on its left."""

    start: Points
    end: Points
    owner: Indices

    @classmethod
    def of(cls, shapes: Shapes) -> Edges:
        oriented = shapely.orient_polygons(shapes)
        kind, xy, offsets = shapely.to_ragged_array(oriented, include_z=False)
        by_eido = offsets[1]
        if kind == shapely.GeometryType.MULTIPOLYGON:
            by_eido = by_eido[offsets[2]]
        owner = np.repeat(np.arange(len(shapes)), np.diff(offsets[0][by_eido]))
        points = (xy + 0.0).view(np.complex128)[:, 0]  # the sum turns −0 into 0
        # An edge too short to divide by has no direction.
        begins = np.abs(points - np.roll(points, -1)) >= np.finfo(float).tiny
        begins[offsets[0][1:] - 1] = False
        first = np.flatnonzero(begins)
        return cls(points[first], points[first + 1], owner[first])

    @cached_property
    def length(self) -> Floats:
        return np.abs(self.end - self.start)

    @cached_property
    def twin(self) -> Indices:
        """For each edge, the one that runs back between the same two points, or else −1.

        A tidy map is nearly all twins, and finding them takes one sort and no geometry.
        """
        keys = _scrambled(self.start) + _scrambled(self.end)
        order = np.argsort(keys)
        same = np.r_[False, np.diff(keys[order]) == 0, False]
        twos = np.flatnonzero(same[1:-1] & ~same[:-2] & ~same[2:])
        one, other = order[twos], order[twos + 1]
        back = (self.start[one] == self.end[other]) & (self.end[one] == self.start[other])
        twin = np.full(len(keys), -1, dtype=np.intp)
        twin[one[back]], twin[other[back]] = other[back], one[back]
        return twin

    def near(self, among: Flags, distance: float) -> tuple[Indices, Indices]:
        """The pairs `among` the edges that belong to two Eidos and come that close, both ways."""
        chosen = np.flatnonzero(among)
        lines = segments(self.start[chosen], self.end[chosen])
        tree = shapely.STRtree(lines)
        one, other = chosen[tree.query(lines, predicate="dwithin", distance=distance)]
        apart = self.owner[one] != self.owner[other]
        return one[apart], other[apart]

    def seen_from(self, one: Indices, other: Indices) -> tuple[Points, Points]:
        """The ends of the edges `one`, where each `other` runs from 0 along the real axis."""
        origin = self.start[other]
        heading = (self.end[other] - origin) / self.length[other]
        return (self.start[one] - origin) / heading, (self.end[one] - origin) / heading


@dataclass(frozen=True, eq=False)
class Stretches:
    """Parts of edges, each from the fraction `low` to `high` of it, that face the Eido `other`."""

    edge: Indices
    other: Indices
    low: Floats
    high: Floats

    def __getitem__(self, chosen: Flags | Indices) -> Stretches:
        return Stretches(self.edge[chosen], self.other[chosen], self.low[chosen], self.high[chosen])

    def __add__(self, more: Stretches) -> Stretches:
        return Stretches(
            np.r_[self.edge, more.edge],
            np.r_[self.other, more.other],
            np.r_[self.low, more.low],
            np.r_[self.high, more.high],
        )

    def merged(self) -> Stretches:
        """The same stretches, with those that overlap made one."""
        if not len(self.edge):
            return self
        rows = self[np.lexsort((self.low, self.other, self.edge))]
        fresh = np.r_[True, (np.diff(rows.edge) != 0) | (np.diff(rows.other) != 0)]
        shift = 2 * np.cumsum(fresh)  # keeps one edge's fractions clear of the next one's
        reached = np.maximum.accumulate(rows.high + shift)
        first = np.flatnonzero(np.r_[True, (rows.low + shift)[1:] > reached[:-1] + 1e-9])
        high = np.maximum.reduceat(rows.high, first)
        return Stretches(rows.edge[first], rows.other[first], rows.low[first], high)

    def ends(self, edges: Edges) -> tuple[Points, Points]:
        # Written so that the fractions 0 and 1 give a vertex exactly.
        start, end = edges.start[self.edge], edges.end[self.edge]
        return start * (1 - self.low) + end * self.low, start * (1 - self.high) + end * self.high

    def lengths(self, edges: Edges) -> Floats:
        return edges.length[self.edge] * (self.high - self.low)


def segments(start: Points, end: Points) -> Shapes:
    """A Shapely line from each start to its end."""
    xy = np.stack([start, end], axis=1).view(np.float64).reshape(-1, 2, 2)
    return np.asarray(shapely.linestrings(xy))


def between(first: Floats, last: Floats, least: Any, most: Any) -> tuple[Floats, Floats]:
    """The fractions of the way from `first` to `last` at which a value is within the bounds.

    Where it never is, the span is (inf, −inf).
    """
    level = first == last
    change = np.where(level, 1, last - first)
    with np.errstate(over="ignore"):
        low, high = np.sort([(least - first) / change, (most - first) / change], axis=0)
    always = np.where((least <= first) & (first <= most), np.inf, -np.inf)
    return np.where(level, -always, low), np.where(level, always, high)


def _scrambled(points: Points) -> NDArray[np.uint64]:
    """A hash of each point. Two that clash only lose the short cut."""
    key = np.zeros(len(points), dtype=np.uint64)
    for part in (points.real, points.imag):
        key ^= part.view(np.uint64)
        for _ in range(2):
            key ^= key >> np.uint64(31)
            key *= np.uint64(0x9E3779B97F4A7C15)
    return key


def shape_of(parts: Sequence[Sequence[Point]], holes: Sequence[Sequence[Point]]) -> Any:
    filled = mended(np.array([shapely.Polygon(ring) for ring in (*parts, *holes)]))
    return assembled(filled[: len(parts)], filled[len(parts) :])


def mended(polygons: Shapes) -> Shapes:
    """The area inside rings that may cross or touch themselves."""
    return shapely.make_valid(polygons, method="structure", keep_collapsed=False)


def assembled(parts: Shapes, holes: Shapes) -> Any:
    """The parts less the holes. A part that lies inside a hole, an isle in a lake, stays."""
    parts = parts.copy()
    part, hole = shapely.STRtree(holes).query(parts, predicate="intersects")
    cuts = ~shapely.covers(holes[hole], parts[part])
    for index in np.unique(part[cuts]):
        parts[index] = parts[index].difference(
            shapely.union_all(holes[hole[cuts & (part == index)]])
        )
    return shapely.union_all(parts)
