"""Where two formations meet."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import shapely

from geomove.core.plain import plain_fields
from geomove.core.words import Message, template
from geomove.formations.model.geometry import TOLERANCE, Point, Span
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.placing import edge_ends, edge_middle
from geomove.formations.model.position import Position

EDGE_TIE = 1e-4  # edges whose lengths in contact, or gaps, differ by no more are tied
_EDGES = {
    "front": template("the front of {name}"),
    "rear": template("the rear of {name}"),
    "left": template("the left flank of {name}"),
    "right": template("the right flank of {name}"),
    "flank": template("a flank of {name}"),
}


@dataclass(frozen=True)
class Contact:
    """An enemy that a formation is engaged with: its `name`, its own `edge`, and the `gap`."""

    name: str
    edge: str
    gap: float

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "name", "edge", "gap")


def edge_of(name: str, edge: str) -> str:
    """One edge of a formation, in words."""
    return Message(_EDGES[edge], name=name)


def contacts(position: Position, formation: Formation) -> list[Contact]:
    """Each enemy that `formation` is engaged with where it stands, the nearest first."""
    slack = position.rules.contact_slack + TOLERANCE
    return [
        Contact(enemy.name, edge_met(enemy, formation, gap + slack), gap)
        for enemy, gap in sorted(position.engaged(formation), key=lambda entry: entry[1])
    ]


def bases_near(formation: Formation, other: Formation, within: float) -> list[bool]:
    """For each of its bases, whether that is no further than `within` from `other`."""
    gaps = shapely.distance(footprint(formation).bases, other.body)
    return [gap <= within for gap in gaps.tolist()]


def edge_met(formation: Formation, other: Formation, within: float) -> str:
    """The side of `formation` with the most length no further than `within` from `other`."""
    sides = edge_ends(formation)
    lengths = {edge: _covered(spans_near(*ends, other, within)) for edge, ends in sides.items()}
    most = max(lengths.values()) - EDGE_TIE
    longest = (edge for edge, length in lengths.items() if length >= most)
    gaps = {edge: footprint(other).distance(edge_middle(formation, edge).point) for edge in longest}
    return next(edge for edge, gap in gaps.items() if gap <= min(gaps.values()) + EDGE_TIE)


def spans_near(start: Point, end: Point, other: Formation, within: float) -> list[Span]:
    """The stretches of a line that are no further than `within` from a body. They may overlap.

    Each is measured from `start`. A buffer would be inexact.
    """
    (x, y), (end_x, end_y) = map(footprint(other).pose.sees, (start, end))
    length = math.hypot(end_x - x, end_y - y)
    dx, dy = (end_x - x) / length, (end_y - y) / length
    spans: list[Span] = []
    for left, rear, right, front in footprint(other).cover:
        beside = max(left - max(x, end_x), min(x, end_x) - right)
        if max(beside, rear - max(y, end_y), min(y, end_y) - front) > within:
            continue
        # Within reach of a rectangle: two larger rectangles, and a circle at each corner.
        for wider, deeper in ((within, 0), (0, within)):
            across = _between(x, dx, left - wider, right + wider)
            ahead = _between(y, dy, rear - deeper, front + deeper)
            spans.append((max(across[0], ahead[0]), min(across[1], ahead[1])))
        for to_x, to_y in product((left - x, right - x), (rear - y, front - y)):
            along = to_x * dx + to_y * dy
            if (room := within**2 - (to_x * dy - to_y * dx) ** 2) > 0:
                spans.append((along - room**0.5, along + room**0.5))
    on_the_line = ((max(low, 0), min(high, length)) for low, high in spans)
    return [(low, high) for low, high in on_the_line if low < high]


def _covered(spans: list[Span]) -> float:
    covered = reached = 0.0
    for low, high in sorted(spans):
        if high > (low := max(low, reached)):
            covered, reached = covered + high - low, high
    return covered


def _between(start: float, rate: float, low: float, high: float) -> Span:
    """The stretch of a line on which a coordinate, changing at that `rate`, is within limits."""
    if rate == 0:
        return (-math.inf, math.inf) if low <= start <= high else (0, 0)
    one, other = (low - start) / rate, (high - start) / rate
    return min(one, other), max(one, other)
