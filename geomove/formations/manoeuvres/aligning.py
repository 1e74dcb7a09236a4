"""Running a charger into its target, and setting it flush against the edge that it charged."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import TOLERANCE, Floats, Point, Pose, Rect, Span, all_ahead
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.placing import edge_length, edge_middle
from geomove.formations.model.position import Position


@dataclass(frozen=True)
class Berth:
    """The room for `mover` along one `edge` of `target`. Get one from `berth`.

    A *place* on the edge is a distance from its middle, to the right of the aligned charger.
    """

    position: Position
    mover: Formation
    target: Formation
    edge: str

    @cached_property
    def middle(self) -> Pose:
        """The charger's pose at place 0."""
        out = edge_middle(self.target, self.edge)
        return out._replace(facing=(out.facing + 180) % 360)

    @property
    def half_edge(self) -> float:
        return edge_length(self.target, self.edge) / 2

    @cached_property
    def blocked(self) -> list[tuple[Span, str | None]]:
        """The places at which the charger would overlap each piece, or (None) leave the table."""
        half = self.mover.width / 2
        reach = self.half_edge + 2 * half
        strip = self.middle.box(Rect(-reach, -self.mover.depth, reach, 0).shrunk())
        position, table = self.position, self.position.top
        others = position.neighbours(self.mover, strip, 0)
        taken: dict[str | None, BaseGeometry] = {
            **{f.name: strip.intersection(f.body) for f in others if f.name != self.target.name},
            **{rock.name: strip.intersection(rock.shape) for rock in position.rocks(strip)},
            None: strip.difference(table),
        }
        spans = []
        for name, shape in taken.items():
            for part in (part for part in shapely.get_parts(shape) if part.area):
                places = self.middle.seen(shapely.get_coordinates(part))[:, 0]
                spans.append(((float(places.min()) - half, float(places.max()) + half), name))
        return sorted(spans, key=lambda entry: entry[0])

    @cached_property
    def stretches(self) -> list[Span]:
        """The places at which it fits, from left to right. It can slide within each stretch."""
        half, least = self.mover.width / 2, self.position.rules.engage_gap
        if 2 * min(half, self.half_edge) < least - TOLERANCE:
            return []
        last = self.half_edge + half - least
        start, free = -last, []
        for low, high in [*(span for span, _ in self.blocked), (last, last)]:
            if start <= (end := min(low, last)) + TOLERANCE:
                # Rounding may leave an exact fit a hair too narrow.
                free.append((start, end) if start <= end else ((start + end) / 2,) * 2)
            start = max(start, high)
        return free

    def place(self, contact: Span, offset: float = 0.0) -> float | None:
        """Where a charger ends that first touched the places in `contact`; None if it has no room.

        It gets as near to `offset` as it can.
        """
        low, high = self.covering(contact)
        places = [
            min(max(offset, start), end)
            for start, end in self.stretches
            if start <= high + TOLERANCE and end >= low - TOLERANCE
        ]
        nearest = min((abs(place - offset) for place in places), default=0.0)
        return max((p for p in places if abs(p - offset) <= nearest + TOLERANCE), default=None)

    def aligned(self, contact: Span, offset: float) -> Pose | None:
        place = self.place(contact, offset)
        return None if place is None else self.middle.moved(right=place)

    def place_of(self, point: Point) -> float:
        """The place that a point is level with."""
        return float(self.middle.seen(np.array(point))[0])

    def in_the_way(self, contact: Span) -> list[str | None]:
        """What keeps the charger from some place that covers `contact`, as in `blocked`."""
        low, high = self.covering(contact)
        return list(dict.fromkeys(name for (a, b), name in self.blocked if a < high and b > low))

    def touched(self, front: Pose) -> Span | None:
        """The places that the charger's front edge touches, with its middle at `front`."""
        ends = [self.middle.moved(right=side * self.half_edge).point for side in (-1, 1)]
        start, end = front.seen(np.array(ends)).tolist()
        low, high = 0.0, 1.0
        for axis, room in enumerate((self.mover.width / 2 + TOLERANCE, TOLERANCE)):
            if change := end[axis] - start[axis]:
                first, last = sorted((side * room - start[axis]) / change for side in (-1, 1))
                low, high = max(low, first), min(high, last)
            elif abs(start[axis]) > room:
                return None
        if low > high:
            return None
        return (2 * low - 1) * self.half_edge, (2 * high - 1) * self.half_edge

    def covering(self, contact: Span) -> Span:
        half = self.mover.width / 2
        return contact[0] - half, contact[1] + half


def berth(position: Position, mover: Formation, target: Formation, edge: str) -> Berth:
    key = "berth", mover, target, edge
    return position.memo(key, lambda: Berth(position, mover, target, edge))


def runs_to(target: Formation, fronts: Landings, half_width: float) -> Floats:
    """How far each front edge goes ahead before it touches the target; NaN if it never does."""
    corners = footprint(target).corners[0]
    sin, cos = (part[:, None] for part in all_ahead(fronts.facing))
    dx, dy = corners[:, 0] - fronts.x[:, None], corners[:, 1] - fronts.y[:, None]
    across, along = dx * cos - dy * sin, dx * sin + dy * cos
    # Sliding along a side is not touching, so the target must be in a slightly narrower strip.
    # The run is still measured in the whole one, or a corner that met a slant would sink in.
    furthest = np.fmax.reduce(_in_strip(across, along, half_width - TOLERANCE), axis=1)
    nearest = np.fmin.reduce(_in_strip(across, along, half_width), axis=1)
    return np.where(furthest > TOLERANCE, np.maximum(nearest, 0), np.nan)


def _in_strip(across: Floats, along: Floats, half: float) -> Floats:
    """How far along a strip are a rectangle's corners, and its edges' crossings of the sides."""
    ends = [np.where(np.abs(across) <= half, along, np.nan)]
    next_across, next_along = across[:, [1, 2, 3, 0]], along[:, [1, 2, 3, 0]]
    for side in (-half, half):
        crosses = (across < side) != (next_across < side)
        share = (side - across) / np.where(crosses, next_across - across, np.nan)
        ends.append(along + share * (next_along - along))
    return np.hstack(ends)
