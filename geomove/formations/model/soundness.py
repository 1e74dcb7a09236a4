"""What makes a table one that could be laid out."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import shapely

from geomove.core.errors import Fault, keyword
from geomove.core.names import spelt_two_ways, suggestion, used_twice
from geomove.formations.model import limits
from geomove.formations.model.geometry import TOLERANCE, Floats, penetration, shapes, with_area
from geomove.formations.model.outlines import TOO_MANY_POINTS, point_count
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Piece, Position
from geomove.formations.model.scenario import zone_shape

# A legal landing may be the tolerance over a line on each of two axes, and must still load.
ALLOWED = 2 * TOLERANCE

_MOST_OVERLAPS = 200
_MOST_SUGGESTIONS = 10  # each compares a name with all the others
_SLIP = 0.5  # UD; more than this is no slip of the tape


def faults(position: Position, snap: float | None = None, loading: bool = False) -> Iterator[Fault]:
    """All that is wrong with a table. `snap` is one that has been tried on it.

    Only a table that is `loading` can be snapped, so only then is that advised.
    """
    if too_large := list(past_limits(len(position.formations), terrain_points(position))):
        yield from too_large
        return
    yield from ill_defined(position)
    yield from misplaced(position, snap, loading)


def ill_defined(position: Position) -> Iterator[Fault]:
    """What is wrong with a table wherever its formations stand."""
    formations = position.formations
    scenario, owners = position.scenario, dict[str, str]()
    named: dict[str, Sequence[Piece]] = {
        "formation": formations,
        "terrain": position.terrain,
        "objective": scenario.objectives,
    }
    for kind, pieces in named.items():
        names = [piece.name for piece in pieces]
        yield from used_twice(names, kind)
        for name in sorted(owners.keys() & names):
            problem = f"is a {owners[name]}'s too"
            yield Fault(problem, f"{kind} {name!r}", "name", "Give each its own name.")
        owners |= dict.fromkeys(names, kind)
    sides = [
        *((f"formation {f.name!r}", f.side) for f in formations),
        *((f"deployment {n}", zone.side) for n, zone in enumerate(scenario.deployment, 1)),
        *((f"objective {o.name!r}", o.side) for o in scenario.objectives if o.side),
    ]
    yield from spelt_two_ways(sides, "side")
    yield from islice(_fighting_no_enemy(position), _MOST_SUGGESTIONS)
    yield from _scenario_off_the_table(position)


def _fighting_no_enemy(position: Position) -> Iterator[Fault]:
    for formation in position.formations:
        for name in formation.fighting:
            if name not in position or position[name].side == formation.side:
                enemies = [f.name for f in position.formations if f.side != formation.side]
                problem, fix = f"names {name!r}, which is no enemy", suggestion(name, enemies)
                yield Fault(problem, f"formation {formation.name!r}", "fighting", fix)


def _scenario_off_the_table(position: Position) -> Iterator[Fault]:
    within = f"Keep it within {position.units.place(position.size)}."
    room = position.top.buffer(ALLOWED, join_style="mitre")
    for number, zone in enumerate(position.scenario.deployment, 1):
        shape, entry = zone_shape(zone, position.size), f"deployment {number}"
        form = next(key for key in ("depth", "circle", "line", "box", "outline") if vars(zone)[key])
        # A circle or a line may hang over the edge, to give a zone in a corner or across one.
        may_hang_over = form in ("circle", "line") and not with_area(shape & position.top).is_empty
        if not (may_hang_over or room.covers(shape)):
            yield Fault(f"puts the zone of {zone.side!r} off the table", entry, form, within)
    for objective in position.scenario.objectives:
        if not room.intersects(shapely.Point(objective.at)):
            yield Fault("is off the table", f"objective {objective.name!r}", "at", within)


def misplaced(
    position: Position, snap: float | None = None, loading: bool = False
) -> Iterator[Fault]:
    """The formations that are off the table, or on top of another."""
    beyond = beyond_edges(position).max(axis=1)
    for index in np.flatnonzero(beyond > ALLOWED):
        problem = f"puts it {position.units.said(float(beyond[index]), 0)} off the table"
        fix = (
            f"Keep its body, which lies behind 'at', within {position.units.place(position.size)}."
        )
        fix += _of_snap(position, float(beyond[index]), snap, loading)
        yield Fault(problem, f"formation {position.formations[index].name!r}", "at", fix)
    for first, second, depth in islice(overlaps(position), _MOST_OVERLAPS):
        slack = position.rules.contact_slack
        problem = f"makes it overlap {first.name!r} by {position.units.said(depth, slack)}"
        fix = f"Move one of them: bodies may overlap by {position.units.said(slack)} at most."
        yield Fault(
            problem,
            f"formation {second.name!r}",
            "at",
            fix + _of_snap(position, depth, snap, loading),
        )


def stands_soundly(position: Position, formation: Formation) -> bool:
    """Whether one formation is on the table and on top of no other."""
    near = position.neighbours(formation, position.counted(formation).body, 0)
    return not any(misplaced(position.with_formations((formation, *near))))


def past_limits(formations: int, points: int) -> Iterator[Fault]:
    if formations > limits.FORMATIONS:
        fix = f"The limit is {limits.FORMATIONS:,} formations. Split the table."
        yield Fault(f"has {formations:,} entries", field="formation", fix=fix)
    if points > limits.TERRAIN_POINTS:
        yield Fault(f"has {points:,} points", field="terrain", fix=TOO_MANY_POINTS)


def terrain_points(position: Position) -> int:
    return sum(point_count(piece) for piece in position.terrain)


def overlaps(position: Position) -> Iterator[tuple[Formation, Formation, float]]:
    """Each pair that overlaps by more than `contact_slack`, and by how much."""
    for i, j in pairs_within(position, 0):
        first, second = (position.counted(position.formations[n]) for n in (i, j))
        depth, _ = penetration(footprint(first).corners, footprint(second).corners)
        if depth > position.rules.contact_slack + ALLOWED:
            yield first, second, depth


def pairs_within(position: Position, gap: float) -> Iterator[tuple[int, int]]:
    """The numbers of each two formations that are no more than `gap` apart."""
    bodies = shapes([position.counted(f).body for f in position.formations])
    tree = shapely.STRtree(bodies)
    # A few at a time: with every formation on one spot, all the pairs would fill the memory.
    for start in range(0, len(bodies), 32):
        boxes = shapely.bounds(bodies[start : start + 32]) + np.array([-gap, -gap, gap, gap])
        pairs = tree.query(shapely.box(*boxes.T)) + np.array([[start], [0]])
        pairs = pairs[:, pairs[0] < pairs[1]]
        pairs = pairs[:, np.lexsort(pairs[::-1])]
        for some in np.array_split(pairs, pairs.shape[1] // 256 + 1, axis=1):
            one, other = bodies[some]
            near = shapely.dwithin(one, other, gap) if gap else shapely.intersects(one, other)
            yield from map(tuple, some[:, near].T.tolist())


def beyond_edges(position: Position) -> Floats:
    """How far each formation is over the left, bottom, right and top edge; negative within."""
    bounds = shapely.bounds([position.counted(f).body for f in position.formations]).reshape(-1, 4)
    return np.hstack([-bounds[:, :2], bounds[:, 2:] - position.size])


def _of_snap(position: Position, depth: float, tried: float | None, loading: bool) -> str:
    if tried is not None:
        return f" Shifts of up to {position.units.said(tried)} cannot mend it."
    if not loading or depth >= _SLIP:
        return ""
    mm = 5 * math.ceil(round(depth * position.units.ud_mm / 5, 6))
    return f" For a slip of the tape, load it with {keyword('snap', f'{mm} mm')}."
