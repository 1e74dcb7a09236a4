"""The ground that each Eido covers, once outlines are mended and overlaps are cut away."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import shapely

from geomove.core.errors import BadSetup, Fault
from geomove.core.fields import Point
from geomove.core.text import listed
from geomove.eidos.edges import Edges, Flags, Floats, Indices, Shapes, assembled, mended
from geomove.eidos.pieces import Eido, Ring

REPEATS_A_POINT, CROSSES_ITSELF = "repeats a point", "crosses or touches itself"

_LEAST_GAP = 1e-9  # of the map's extent
_MOST_CENTRED = 500  # Eidos; past this each is too small on a page to be worth the time


class Mend(NamedTuple):
    eido: int
    problem: str
    at: Point


class Overlap(NamedTuple):
    larger: int
    smaller: int
    island: bool  # the smaller lies mostly on the larger, so it was drawn there on purpose
    area: float
    at: Point


class NoGroundError(BadSetup):
    """The Eidos at the indices `eidos` have no area, or are `covered` by others."""

    eidos: Sequence[int] = ()
    covered = False


class Ground:
    """The `shapes` of the Eidos, which are valid and do not overlap.

    Lengths up to `tiny` are put down to rounding.
    """

    def __init__(self, eidos: tuple[Eido, ...]) -> None:
        self.mends: list[Mend] = []
        self.shapes = self._drawn(eidos)
        flat = np.flatnonzero(shapely.area(self.shapes) == 0)
        fix = "Give points that are not all on one line, and holes that leave some of it."
        _refuse(
            {i: Fault("has no area", f"eido {eidos[i].name!r}", fix=fix) for i in flat.tolist()}
        )

        corners = shapely.total_bounds(self.shapes)
        extent, farthest = (corners[2:] - corners[:2]).max(), np.abs(corners).max()
        self.tiny = float(max(_LEAST_GAP * extent, 8 * np.spacing(farthest)))
        self.edges = Edges.of(self.shapes)
        self.overlaps = sorted(self._overlaps())
        # GEOS builds a prepared shape's index on first use, unguarded, and these will be shared.
        shapely.destroy_prepared(self.shapes)
        if self.overlaps:
            _refuse(self._cut_overlaps(eidos), covered=True)
            self.edges = Edges.of(self.shapes)

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.shapes)

    @cached_property
    def bounds(self) -> Floats:
        return shapely.bounds(self.shapes)

    @cached_property
    def centres(self) -> Floats:
        """A point well inside each Eido: its centroid, unless that is outside or near an edge."""
        centres: Shapes = shapely.centroid(self.shapes)
        poor = ~shapely.contains(self.shapes, centres)
        if len(self.shapes) > _MOST_CENTRED:
            centres[poor] = shapely.point_on_surface(self.shapes[poor])
        else:
            radii: Shapes = shapely.maximum_inscribed_circle(self.shapes)
            room = shapely.distance(centres, shapely.boundary(self.shapes))
            poor |= room < 0.75 * shapely.length(radii)
            centres[poor] = shapely.get_point(radii[poor], 0)
        return shapely.get_coordinates(centres)

    def _drawn(self, eidos: tuple[Eido, ...]) -> Shapes:
        """Each Eido's own shape, mended."""
        rings_of = [[*(eido.parts or [eido.outline or ()]), *eido.holes] for eido in eidos]
        counts = np.fromiter(map(len, rings_of), np.intp)
        owners = np.repeat(np.arange(len(eidos)), counts)
        filled = self._filled(list(chain.from_iterable(rings_of)), owners)
        firsts = np.cumsum(counts) - counts
        shapes: Shapes = filled[firsts]
        for index in np.flatnonzero(counts > 1):
            own = filled[firsts[index] : firsts[index] + counts[index]]
            outer = len(own) - len(eidos[index].holes)
            shapes[index] = assembled(own[:outer], own[outer:])
        return shapes

    def _filled(self, rings: list[Ring], owners: Indices) -> Shapes:
        """The area inside each ring."""
        xy = np.fromiter(chain.from_iterable(chain.from_iterable(rings)), float).reshape(-1, 2)
        ring = np.repeat(np.arange(len(rings)), np.fromiter(map(len, rings), np.intp))
        for index in np.flatnonzero((xy[1:] == xy[:-1]).all(axis=1) & (ring[1:] == ring[:-1])):
            self.mends.append(Mend(int(owners[ring[index]]), REPEATS_A_POINT, _point(xy[index])))
        filled = np.asarray(shapely.polygons(shapely.linearrings(xy, indices=ring)))
        for index in np.flatnonzero(~shapely.is_valid(filled)):
            # GEOS gives the spot only in words: "Self-intersection[2 1.5]".
            spot = shapely.is_valid_reason(filled[index]).partition("[")[2].rstrip("]").split()
            at = _point(spot or rings[index][0])
            self.mends.append(Mend(int(owners[index]), CROSSES_ITSELF, at))
            filled[index] = mended(filled[index])
        return filled

    def _overlaps(self) -> Iterator[Overlap]:
        # The rim of any doubly covered area is made of edges without a twin, so the search
        # starts from their Eidos and spreads only while it finds something.
        tree, areas = shapely.STRtree(self.shapes), np.asarray(shapely.area(self.shapes))
        seen = np.zeros(len(areas), dtype=bool)
        suspects = np.unique(self.edges.owner[self.edges.twin < 0])
        while len(suspects):
            one, other = tree.query(self.shapes[suspects])
            pairs = np.sort([suspects[one], other], axis=0)[:, ~seen[other]]
            pairs = np.unique(pairs[:, pairs[0] != pairs[1]], axis=1)
            seen[suspects] = True
            larger, smaller = np.where(areas[pairs[0]] >= areas[pairs[1]], pairs, pairs[::-1])
            found = list(self._overlapping(larger, smaller))
            yield from found
            around = np.unique(tree.query(self.shapes[[o.smaller for o in found]])[1])
            suspects = around[~seen[around]]

    def _overlapping(self, larger: Indices, smaller: Indices) -> Iterator[Overlap]:
        under, over = self.shapes[larger], self.shapes[smaller]
        shapely.prepare(under)
        meet: Flags = shapely.intersects(under, over)
        meet[meet] = ~shapely.touches(under[meet], over[meet])
        larger, smaller, under, over = larger[meet], smaller[meet], under[meet], over[meet]
        common, partly = over.copy(), ~shapely.contains_properly(under, over)
        common[partly] = shapely.intersection(under[partly], over[partly])
        areas = shapely.area(common)
        # Rounding leaves hairlines along a slanted T-junction.
        real = np.flatnonzero(areas > self.tiny * shapely.length(common) / 5)
        spots = shapely.get_coordinates(shapely.point_on_surface(common[real]))
        island = areas > shapely.area(over) / 2
        for i, spot in zip(real, spots, strict=True):
            yield Overlap(
                int(larger[i]), int(smaller[i]), bool(island[i]), float(areas[i]), _point(spot)
            )

    def _cut_overlaps(self, eidos: tuple[Eido, ...]) -> dict[int, Fault]:
        """Cut the smaller out of the larger. It is a fault if nothing is left."""
        covering = defaultdict(list)
        for overlap in self.overlaps:
            covering[overlap.larger].append(overlap.smaller)
        drawn, faults = self.shapes.copy(), {}
        for larger, smaller in covering.items():
            left = self.shapes[larger] = drawn[larger].difference(shapely.union_all(drawn[smaller]))
            if left.area <= self.tiny * left.length / 5:
                problem = f"is wholly covered by {listed(repr(eidos[i].name) for i in smaller)}"
                faults[larger] = Fault(problem, f"eido {eidos[larger].name!r}", fix="Remove it.")
        return faults


def _refuse(faults: dict[int, Fault], covered: bool = False) -> None:
    if faults:
        error = NoGroundError(faults.values())
        error.eidos, error.covered = list(faults), covered
        raise error


def _point(xy: Any) -> Point:
    return float(xy[0]), float(xy[1])
