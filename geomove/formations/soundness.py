"""What makes a table one that could be laid out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np
import shapely

from geomove.core import limits
from geomove.core.errors import Fault
from geomove.core.names import spelt_two_ways, used_twice
from geomove.formations.geometry import TOLERANCE, penetration
from geomove.formations.ground import Ground
from geomove.formations.pieces import TOO_MANY_POINTS, Formation

# A legal landing may be the tolerance over a line on each of two axes, and must still load.
ALLOWED = 2 * TOLERANCE

_MOST_OVERLAPS = 200
_SNAP = "For a slip of the tape, load it with snap='5 mm'."


def faults(ground: Ground) -> Iterator[Fault]:
    if too_large := list(past_limits(len(ground.formations), ground)):
        yield from too_large
        return
    formations = ground.formations
    yield from used_twice((formation.name for formation in formations), "formation")
    yield from used_twice((piece.name for piece in ground.terrain), "terrain")
    for name in sorted({f.name for f in formations} & {piece.name for piece in ground.terrain}):
        yield Fault("is a formation's too", f"terrain {name!r}", "name", "Give each its own name.")
    yield from spelt_two_ways(((f"formation {f.name!r}", f.side) for f in formations), "side")
    yield from _off_table(ground)
    for first, second, depth in islice(overlaps(ground), _MOST_OVERLAPS):
        slack = ground.rules.contact_slack
        problem = f"makes it overlap {first.name!r} by {ground.units.said(depth, slack)}"
        fix = f"Move one of them: bodies may overlap by {ground.units.said(slack)} at most."
        yield Fault(problem, f"formation {second.name!r}", "at", f"{fix} {_SNAP}")


def past_limits(formations: int, ground: Ground | None = None) -> Iterator[Fault]:
    if formations > limits.FORMATIONS:
        fix = f"The limit is {limits.FORMATIONS:,} formations. Split the table."
        yield Fault(f"has {formations:,} entries", field="formation", fix=fix)
    if ground and (points := sum(t._points for t in ground.terrain)) > limits.TERRAIN_POINTS:
        yield Fault(f"has {points:,} points", field="terrain", fix=TOO_MANY_POINTS)


def overlaps(ground: Ground) -> Iterator[tuple[Formation, Formation, float]]:
    """Each pair that overlaps by more than `contact_slack`, and by how much."""
    bodies = ground.tree.geometries
    # A few at a time: with every formation on one spot, all the pairs would fill the memory.
    for start in range(0, len(bodies), 64):
        pairs = ground.tree.query(bodies[start : start + 64]) + np.array([[start], [0]])
        pairs = pairs[:, pairs[0] < pairs[1]]
        pairs = pairs[:, shapely.intersects(*bodies[pairs])]
        for i, j in sorted(pairs.T.tolist()):
            first, second = ground.formations[i], ground.formations[j]
            depth, _ = penetration(first._corners, second._corners)
            if depth > ground.rules.contact_slack + ALLOWED:
                yield first, second, depth


def _off_table(ground: Ground) -> Iterator[Fault]:
    bounds = shapely.bounds(ground.tree.geometries).reshape(-1, 4)
    beyond = np.hstack([-bounds[:, :2], bounds[:, 2:] - ground.size]).max(axis=1)
    for index in np.flatnonzero(beyond > ALLOWED):
        problem = f"puts it {ground.units.said(float(beyond[index]), 0)} off the table"
        fix = f"Keep its body, which lies behind 'at', within {ground.units.place(ground.size)}."
        fix += f" {_SNAP}" if beyond[index] < 0.5 else ""
        yield Fault(problem, f"formation {ground.formations[index].name!r}", "at", fix)
