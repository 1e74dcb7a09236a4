"""Which straight lines are clear of some walls, for many lines at once.

A wall, or a side of a goal, is a row of x, y, and then dx, dy to its other end. `blockers` is
room for the number of a wall, from 0, for each goal and corner.
"""

from __future__ import annotations

import math

from geomove.formations.engine.compiling import kernel, part
from geomove.formations.engine.maths import Array

# A line may start or end this far inside a wall, in shares of its length.
_TOUCH = 1e-9


@kernel
def find_clear(starts: Array, ends: Array, walls: Array, blockers: Array, clear: Array) -> None:
    """Say in `clear` whether the line from each start to its end crosses no wall."""
    for i in range(len(starts)):
        clear[i] = _is_clear(starts[i, 0], starts[i, 1], ends[i, 0], ends[i, 1], walls, blockers, 0)


@kernel
def find_ways(
    points: Array, goals: Array, corners: Array, walls: Array, blockers: Array, found: Array
) -> None:
    """Fill a row of `found` for each point: the length of its shortest way to a side of `goals`,
    the length as the crow flies, and the x and y that the way first makes for.

    A row of `corners` has x and y, the dx and dy to each neighbour, the x and y just outside it,
    and the length of the way on from there.
    """
    last = 0
    for i in range(len(points)):
        x, y = points[i, 0], points[i, 1]
        best = crow = math.inf
        to_x = to_y = math.nan
        for k in range(len(goals)):
            foot_x, foot_y = _nearest(x, y, goals[k, 0], goals[k, 1], goals[k, 2], goals[k, 3])
            length = math.sqrt((foot_x - x) ** 2 + (foot_y - y) ** 2)
            crow = min(crow, length)
            if length < best and _is_clear(x, y, foot_x, foot_y, walls, blockers, k):
                best, to_x, to_y = length, foot_x, foot_y
        # The corner that served the point before is tried first, so that few others need be.
        first = last
        for n in range(len(corners) if best > crow else 0):
            k = n + first if n + first < len(corners) else n + first - len(corners)
            dx, dy = x - corners[k, 0], y - corners[k, 1]
            length = math.sqrt(dx * dx + dy * dy) + corners[k, 8]
            back = dx * corners[k, 3] - dy * corners[k, 2]
            grazes = back * (dx * corners[k, 5] - dy * corners[k, 4]) >= -1e-9
            if (
                length < best
                and grazes
                and _is_clear(x, y, corners[k, 6], corners[k, 7], walls, blockers, len(goals) + k)
            ):
                best, to_x, to_y, last = length, corners[k, 0], corners[k, 1], k
        found[i, 0], found[i, 1], found[i, 2], found[i, 3] = best, crow, to_x, to_y


@part
def _is_clear(
    x: float, y: float, end_x: float, end_y: float, walls: Array, blockers: Array, end: int
) -> bool:
    """Starts with the wall that last blocked a line to that `end`, as the next is often alike."""
    dx, dy, k = end_x - x, end_y - y, blockers[end]
    for _ in range(len(walls)):
        wall_x, wall_y = walls[k, 0] - x, walls[k, 1] - y
        one_side, across = dx * wall_y - dy * wall_x, dx * walls[k, 3] - dy * walls[k, 2]
        if (one_side > 0) != (one_side + across > 0):
            share = (wall_x * walls[k, 3] - wall_y * walls[k, 2]) / across
            if _TOUCH < share < 1 - _TOUCH:
                blockers[end] = k
                return False
        k = k + 1 if k + 1 < len(walls) else 0
    return True


@part
def _nearest(
    x: float, y: float, side_x: float, side_y: float, dx: float, dy: float
) -> tuple[float, float]:
    share = ((x - side_x) * dx + (y - side_y) * dy) / max(dx * dx + dy * dy, 1e-30)
    share = min(max(share, 0.0), 1.0)
    return side_x + share * dx, side_y + share * dy
