"""What makes a table one that could be laid out."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
import shapely

from geomove.core import limits
from geomove.core.errors import Fault
from geomove.core.names import spelt_two_ways, used_twice
from geomove.formations.geometry import TOLERANCE, Floats, penetration
from geomove.formations.ground import Ground
from geomove.formations.pieces import TOO_MANY_POINTS, Formation

# A legal landing may be the tolerance over a line on each of two axes, and must still load.
ALLOWED = 2 * TOLERANCE

_MOST_OVERLAPS = 200
_SLIP = 0.5  # UD; more than this is no slip of the tape


def faults(ground: Ground, snap: float | None = None, loading: bool = False) -> Iterator[Fault]:
    """All that is wrong with a table. `snap` is one that has been tried on it.

    Only a table that is `loading` can be snapped, so only then is that advised.
    """
    if too_large := list(past_limits(len(ground.formations), terrain_points(ground))):
        yield from too_large
        return
    formations = ground.formations
    yield from used_twice((formation.name for formation in formations), "formation")
    yield from used_twice((piece.name for piece in ground.terrain), "terrain")
    for name in sorted({f.name for f in formations} & {piece.name for piece in ground.terrain}):
        yield Fault("is a formation's too", f"terrain {name!r}", "name", "Give each its own name.")
    yield from spelt_two_ways(((f"formation {f.name!r}", f.side) for f in formations), "side")
    yield from misplaced(ground, snap, loading)


def misplaced(ground: Ground, snap: float | None = None, loading: bool = False) -> Iterator[Fault]:
    """The formations that are off the table, or on top of another."""
    beyond = beyond_edges(ground).max(axis=1)
    for index in np.flatnonzero(beyond > ALLOWED):
        problem = f"puts it {ground.units.said(float(beyond[index]), 0)} off the table"
        fix = f"Keep its body, which lies behind 'at', within {ground.units.place(ground.size)}."
        fix += _of_snap(ground, float(beyond[index]), snap, loading)
        yield Fault(problem, f"formation {ground.formations[index].name!r}", "at", fix)
    for first, second, depth in islice(overlaps(ground), _MOST_OVERLAPS):
        slack = ground.rules.contact_slack
        problem = f"makes it overlap {first.name!r} by {ground.units.said(depth, slack)}"
        fix = f"Move one of them: bodies may overlap by {ground.units.said(slack)} at most."
        yield Fault(
            problem,
            f"formation {second.name!r}",
            "at",
            fix + _of_snap(ground, depth, snap, loading),
        )


def past_limits(formations: int, points: int) -> Iterator[Fault]:
    if formations > limits.FORMATIONS:
        fix = f"The limit is {limits.FORMATIONS:,} formations. Split the table."
        yield Fault(f"has {formations:,} entries", field="formation", fix=fix)
    if points > limits.TERRAIN_POINTS:
        yield Fault(f"has {points:,} points", field="terrain", fix=TOO_MANY_POINTS)


def terrain_points(ground: Ground) -> int:
    return sum(piece._points for piece in ground.terrain)


def overlaps(ground: Ground) -> Iterator[tuple[Formation, Formation, float]]:
    """Each pair that overlaps by more than `contact_slack`, and by how much."""
    for i, j in pairs_within(ground, 0):
        first, second = ground.formations[i], ground.formations[j]
        depth, _ = penetration(first._corners, second._corners)
        if depth > ground.rules.contact_slack + ALLOWED:
            yield first, second, depth


def pairs_within(ground: Ground, gap: float) -> Iterator[tuple[int, int]]:
    """The numbers of each two formations that are no more than `gap` apart."""
    bodies = ground.tree.geometries
    # A few at a time: with every formation on one spot, all the pairs would fill the memory.
    for start in range(0, len(bodies), 32):
        boxes = shapely.bounds(bodies[start : start + 32]) + np.array([-gap, -gap, gap, gap])
        pairs = ground.tree.query(shapely.box(*boxes.T)) + np.array([[start], [0]])
        pairs = pairs[:, pairs[0] < pairs[1]]
        pairs = pairs[:, np.lexsort(pairs[::-1])]
        for some in np.array_split(pairs, pairs.shape[1] // 256 + 1, axis=1):
            one, other = bodies[some]
            near = shapely.dwithin(one, other, gap) if gap else shapely.intersects(one, other)
            yield from map(tuple, some[:, near].T.tolist())


def beyond_edges(ground: Ground) -> Floats:
    """How far each formation is over the left, bottom, right and top edge; negative within."""
    bounds = shapely.bounds(ground.tree.geometries).reshape(-1, 4)
    return np.hstack([-bounds[:, :2], bounds[:, 2:] - ground.size])


def _of_snap(ground: Ground, depth: float, tried: float | None, loading: bool) -> str:
    if tried is not None:
        return f" Shifts of up to {ground.units.said(tried)} cannot mend it."
    if not loading or depth >= _SLIP:
        return ""
    mm = 5 * math.ceil(round(depth * ground.units.ud_mm / 5, 6))
    return f" For a slip of the tape, load it with snap='{mm} mm'."
