"""Setting an army down in its deployment zone, in lines from its own left to its right."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from functools import cache
from itertools import accumulate

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from geomove.core.errors import Fault, ScenarioError
from geomove.core.names import suggestion
from geomove.core.text import listed
from geomove.formations.model.geometry import Point, Pose, Rect, ahead, meeting_places, with_area
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position
from geomove.formations.model.scenario import DeploymentZone, zone_shape

_LEAST_GAP = 1.0  # UD
# Each body is taken to be this much smaller, so that one that fits exactly still has a place.
_HAIR = 1e-10

Stretches = list[tuple[float, float]]


def deployed(position: Position, names: Collection[str]) -> tuple[Formation, ...]:
    """All the formations, with those that are named set down in their sides' zones."""
    standing = [formation for formation in position.formations if formation.name not in names]
    waiting = [formation for formation in position.formations if formation.name in names]
    for side, (zone, facing) in _zones(position, {f.side for f in waiting}).items():
        army = [formation for formation in waiting if formation.side == side]
        free = _free_ground(position, zone, side, standing)
        spots = _Ground(_turned(free, facing), _gap(position, friends=True)).spots(army)
        if left_over := [repr(f.name) for f in army if f.name not in spots]:
            problem = f"has no room left in its deployment zone for {listed(left_over)}"
            fix = "Give it a larger zone or table, or give those an x, a y and a facing."
            raise ScenarioError(Fault(problem, f"side {side!r}", fix=fix))
        for formation in army:
            x, y, _ = Pose(0, 0, facing).moved(*spots[formation.name])
            at = round(x, 9) + 0.0, round(y, 9) + 0.0
            standing.append(placed(formation, Pose(*at, float(facing))))
    by_name = {formation.name: formation for formation in standing}
    return tuple(by_name[formation.name] for formation in position.formations)


def _zones(position: Position, sides: set[str]) -> dict[str, tuple[BaseGeometry, int]]:
    """For each of `sides`, its first zone or else a quarter of the table, and the way it faces."""
    size, armies = position.size, list(dict.fromkeys(f.side for f in position.formations))
    zones = {zone.side: zone for zone in reversed(position.scenario.deployment)}
    unused = [side for side in zones if side not in armies]
    quarters = [DeploymentZone("any", edge=edge, depth=size[1] / 4) for edge in ("bottom", "top")]
    taken = shapely.union_all([shape for _, shape in position.deployment])
    spare = [] if unused else [q for q in quarters if not (zone_shape(q, size) & taken).area]
    zones |= zip((side for side in armies if side not in zones), spare, strict=False)
    for side in (side for side in armies if side in sides and side not in zones):
        fix = "Give the table a zone for it, or give its formations an x, a y and a facing."
        sides_are = f"The sides are {listed(map(repr, armies))}."
        fix = f"{suggestion(side, unused) if unused else sides_are} {fix}"
        raise ScenarioError(Fault("has no deployment zone", f"side {side!r}", fix=fix))
    return {
        side: (zone_shape(zones[side], size) & position.top, _facing(zones[side], position))
        for side in armies
        if side in sides
    }


def _facing(zone: DeploymentZone, position: Position) -> int:
    """Squarely towards the middle of the table."""
    if zone.edge:
        return {"bottom": 0, "left": 90, "top": 180, "right": 270}[zone.edge]
    centre = (zone_shape(zone, position.size) & position.top).centroid
    east, north = 0.5 - centre.x / position.size[0], 0.5 - centre.y / position.size[1]
    if abs(east) > abs(north) + _HAIR:
        return 90 if east > 0 else 270
    return 0 if north > -_HAIR else 180


def _gap(position: Position, friends: bool) -> float:
    rules = position.rules
    return max(_LEAST_GAP, rules.friend_gap if friends else max(rules.enemy_gap, rules.engage_gap))


def _free_ground(
    position: Position, zone: BaseGeometry, side: str, standing: list[Formation]
) -> BaseGeometry:
    taken = [patch.shape for patch in position.landscape.near(zone) if patch.impassable]
    for other in standing:
        shape = footprint(other)
        frame = shapely.Polygon(shape.pose.corners(shape.frame))
        taken.append(frame.buffer(_gap(position, other.side == side), join_style="mitre"))
    return with_area(zone.difference(shapely.union_all(taken)))


def _turned(shape: BaseGeometry, facing: int) -> BaseGeometry:
    """As it is seen by an army with that facing: x runs to its right, and y ahead."""
    sine, cosine = ahead(facing)
    return affinity.affine_transform(shape, [cosine, -sine, sine, cosine, 0, 0])


class _Ground:
    """Free ground, seen by an army that faces up. A spot is where the middle of a front goes."""

    def __init__(self, free: BaseGeometry, gap: float) -> None:
        self._free, self._gap = free, gap
        self._room = cache(self._spots_for)

    def spots(self, army: list[Formation]) -> dict[str, Point]:
        """By name, for as many as fit: in lines while those last, and then in any gap."""
        spots: dict[str, Point] = {}
        waiting, behind = army, math.inf
        while waiting:
            front = self._foremost(self._room(waiting[0].width, waiting[0].depth), behind)
            if front is None:
                waiting = waiting[1:]
                continue
            xs = list(self._line(waiting, front.y)) or [front.x]
            line, waiting = waiting[: len(xs)], waiting[len(xs) :]
            spots |= {formation.name: (x, front.y) for formation, x in zip(line, xs, strict=True)}
            behind = front.y - max(formation.depth for formation in line) - self._gap + _HAIR
        too_large: set[Point] = set()
        for formation in (f for f in army if f.name not in spots):
            if (size := (formation.width, formation.depth)) not in too_large:
                others = [self._kept_from(f, spots[f.name], *size) for f in army if f.name in spots]
                if spot := self._foremost(self._room(*size).difference(shapely.union_all(others))):
                    spots[formation.name] = spot.x, spot.y
                else:
                    too_large.add(size)
        return spots

    def _spots_for(self, width: float, depth: float) -> BaseGeometry:
        """Every spot at which a body of that size lies on free ground."""
        if self._free.is_empty:
            return self._free
        body = Pose(0, 0, 0).corners(Rect(-width / 2, -depth, width / 2, 0).shrunk(_HAIR))
        around = self._free.envelope.buffer(width + depth, join_style="mitre")
        taken = meeting_places(around.difference(self._free), np.array([body]))
        return affinity.translate(self._free, 0, depth / 2).difference(taken)

    def _kept_from(self, other: Formation, at: Point, width: float, depth: float) -> BaseGeometry:
        """The spots at which a body of that size would be too near to `other`."""
        (x, y), gap = at, self._gap - _HAIR
        across = (other.width + width) / 2 + gap
        return shapely.box(x - across, y - other.depth - gap, x + across, y + depth + gap)

    def _foremost(self, room: BaseGeometry, behind: float = math.inf) -> shapely.Point | None:
        if not room.is_empty and behind < room.bounds[3]:
            left, bottom, right, _ = room.bounds
            room = room & shapely.box(left - 1, min(bottom, behind) - 1, right + 1, behind)
        if room.is_empty:
            return None
        return shapely.Point(max(shapely.get_coordinates(room).tolist(), key=lambda xy: xy[1]))

    def _line(self, waiting: list[Formation], y: float) -> Iterator[float]:
        """The x of as many as fit side by side with their fronts at `y`, centred if they can be."""
        on_line = cache(lambda width, depth: _stretches(self._room(width, depth), y - _HAIR / 2))
        stretches, widths, edge = list[Stretches](), list[float](), -math.inf
        # Pushed to the left, to see how many fit; then to the right, to see how far each may go.
        for formation in waiting:
            free, width = on_line(formation.width, formation.depth), formation.width + self._gap
            if (x := _nearest(free, -math.inf, edge + width / 2, math.inf)) is None:
                break
            stretches.append(free)
            widths.append(width)
            edge = x + width / 2
        furthest, edge = list[float](), math.inf
        for free, width in zip(reversed(stretches), reversed(widths), strict=True):
            furthest.insert(0, _nearest(free, math.inf, -math.inf, edge - width / 2) or 0.0)
            edge = furthest[0] - width / 2
        left, _, right, _ = self._free.bounds
        ends = accumulate(widths, initial=(left + right - sum(widths)) / 2)
        edge = -math.inf
        for free, width, most, end in zip(stretches, widths, furthest, ends, strict=False):
            x = _nearest(free, end + width / 2, edge + width / 2, most)
            yield (x := most if x is None else x)
            edge = x + width / 2


def _stretches(room: BaseGeometry, y: float) -> Stretches:
    if room.is_empty:
        return []
    left, _, right, _ = room.bounds
    parts = shapely.get_parts(room & shapely.LineString([(left - 1, y), (right + 1, y)]))
    return [(part.bounds[0], part.bounds[2]) for part in parts if not part.is_empty]


def _nearest(stretches: Stretches, wanted: float, least: float, most: float) -> float | None:
    """The x on one of the stretches, from `least` to `most`, that is nearest to `wanted`."""
    spans = ((max(left, least - _HAIR), min(right, most + _HAIR)) for left, right in stretches)
    options = sorted(min(max(wanted, left), right) for left, right in spans if left <= right)
    if options and math.isinf(wanted):
        return options[-1 if wanted > 0 else 0]
    return min(options, key=lambda x: abs(x - wanted), default=None)
