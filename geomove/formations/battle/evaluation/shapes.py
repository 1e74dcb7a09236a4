"""Rough geometry for the evaluation's kernel: rectangles, and lines over the table's cells."""

from __future__ import annotations

import math
from typing import Any

from geomove.formations.engine.compiling import inlined, part

Line = tuple[float, float, float, float]


@part
def ramp(value: float) -> float:
    """From 0 at 0 or less, smoothly up to 1 at 1 or more."""
    share = min(max(value, 0.0), 1.0)
    return share * share * (3 - 2 * share)


@part
def distance(x: float, y: float, to_x: float, to_y: float) -> float:
    return math.sqrt((to_x - x) ** 2 + (to_y - y) ** 2)


@part
def seen(unit: Any, x: float, y: float) -> tuple[float, float]:
    """How far a point lies to the right of a unit's `at`, and ahead of it."""
    east, north = x - unit.x, y - unit.y
    return east * unit.cos - north * unit.sin, east * unit.sin + north * unit.cos


@part
def point(unit: Any, right: float, ahead: float) -> tuple[float, float]:
    return (
        unit.x + right * unit.cos + ahead * unit.sin,
        unit.y - right * unit.sin + ahead * unit.cos,
    )


@part
def set_down(unit: Any, x: float, y: float, facing: float) -> None:
    unit.x, unit.y = x, y
    unit.sin, unit.cos = math.sin(math.radians(facing)), math.cos(math.radians(facing))
    unit.middle_x, unit.middle_y = point(unit, 0.0, -unit.depth / 2)


@part
def middle(unit: Any) -> tuple[float, float]:
    return unit.middle_x, unit.middle_y


@part
def nearest(unit: Any, x: float, y: float) -> tuple[float, float]:
    """The point of its rectangle that is nearest to that one."""
    right, ahead = seen(unit, x, y)
    return point(unit, min(max(right, -unit.half), unit.half), min(max(ahead, -unit.depth), 0.0))


@part
def gap_to(unit: Any, x: float, y: float) -> float:
    near_x, near_y = nearest(unit, x, y)
    return distance(x, y, near_x, near_y)


@part
def corner(unit: Any, number: int) -> tuple[float, float]:
    return point(unit, unit.half * (number % 2 * 2 - 1), -unit.depth * (number // 2))


@part
def gap_between(one: Any, other: Any) -> float:
    gap = math.inf
    for number in range(4):
        (x, y), (other_x, other_y) = corner(one, number), corner(other, number)
        gap = min(gap, gap_to(other, x, y), gap_to(one, other_x, other_y))
    return gap


@part
def beyond_arc(unit: Any, x: float, y: float) -> float:
    """How far a point is outside a unit's front arc; 0 or less within it."""
    right, ahead = seen(unit, x, y)
    return float(max(abs(right) - unit.half, 0.0) - ahead)


@part
def clearance(unit: Any, line: Line) -> float:
    """About how far a line passes from a unit. It is negative if it goes through, by how deeply."""
    (start_right, start_ahead), (end_right, end_ahead) = (
        seen(unit, line[0], line[1]),
        seen(unit, line[2], line[3]),
    )
    across, along = (end_right - start_right) / 2, (end_ahead - start_ahead) / 2
    right, ahead = start_right + across, start_ahead + along + unit.depth / 2
    # The gap is the widest along the three axes that could separate the two.
    aside = abs(right * along - ahead * across) - unit.half * abs(along)
    aside = (aside - unit.depth / 2 * abs(across)) / (math.sqrt(across**2 + along**2) + 1e-9)
    beside, before = abs(right) - unit.half - abs(across), abs(ahead) - unit.depth / 2 - abs(along)
    return float(max(aside, beside, before))


@inlined
def is_near(unit: Any, line: Line, within: float) -> bool:
    """False if a line is sure to pass further than that from a unit."""
    x, y, to_x, to_y = line
    beside = abs(2 * unit.middle_x - x - to_x) - abs(to_x - x)
    before = abs(2 * unit.middle_y - y - to_y) - abs(to_y - y)
    return bool(max(beside, before) < 2 * (within + unit.radius))


@part
def cell_at(field: Any, cells: Any, x: float, y: float) -> tuple[int, int]:
    """The column and the row that hold a point, or else the nearest."""
    column = min(max(int(x / field.cell), 0), cells.shape[0] - 1)
    return column, min(max(int(y / field.cell), 0), cells.shape[1] - 1)


@part
def crossed(field: Any, cells: Any, line: Line) -> tuple[float, float, float]:
    """Along a line: the length that is impassable, what slow ground adds, and the height of the
    highest screen. As in the rules, a wood or a hill that holds either end hides nothing.
    """
    x, y, to_x, to_y = line
    length = distance(x, y, to_x, to_y)
    count = int(length / field.cell) + 1
    first = cells[cell_at(field, cells, x, y)].piece
    last = cells[cell_at(field, cells, to_x, to_y)].piece
    closed = slowed = highest = 0.0
    for step in range(count):
        share = (step + 0.5) / count
        cell = cells[cell_at(field, cells, x + share * (to_x - x), y + share * (to_y - y))]
        closed += cell.cost == 0
        slowed += max(cell.cost - 1, 0.0)
        if cell.cost == 0 or (cell.piece != first and cell.piece != last):
            highest = max(highest, cell.hides)
    return closed * length / count, slowed * length / count, highest
