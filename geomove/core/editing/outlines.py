"""Drawing an outline corner by corner, and reshaping one by its corners."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

import shapely

from geomove.core.editing.controls import Drag, Grip
from geomove.core.fields import Point

# Rounds a point that is to be a corner of a ring.
Tidy = Callable[[Point, Sequence[Point]], Point]

_MOST_CORNERS = 200  # past which handles would hide the outline
_MERGING = 1 / 8  # of its edge: how near its neighbour a corner is dropped to take it out


def corner_grips(name: str, ring: Sequence[Point]) -> Iterator[Grip]:
    """A handle on each corner, and one in the middle of each edge, which makes a new corner."""
    if len(ring) > _MOST_CORNERS:
        return
    for part, ((x, y), (next_x, next_y)) in enumerate(zip(ring, [*ring[1:], ring[0]], strict=True)):
        yield Grip("edge", name, part, at=((x + next_x) / 2, (y + next_y) / 2))
    for part, corner in enumerate(ring):
        yield Grip("corner", name, part, at=corner)


def reshaped(ring: Sequence[Point], drag: Drag, tidy: Tidy) -> list[Point]:
    """The ring with a handle dragged. A corner that is dropped on the next one is taken out.

    >>> square = [(0, 0), (4, 0), (4, 4), (0, 4)]
    >>> reshaped(square, Drag(Grip("corner", part=1, at=(4, 0)), (4, 0), (4, 3.9)), tidied)
    [(0, 0), (4, 4), (0, 4)]
    """
    corners, part, at = list(ring), drag.grip.part, drag.grip.at or drag.start
    moved = tidy((at[0] + drag.shift[0], at[1] + drag.shift[1]), ring)
    if drag.grip.kind == "edge":
        return [*corners[: part + 1], moved, *corners[part + 1 :]]
    neighbours = corners[part - 1], corners[(part + 1) % len(corners)]
    merges = len(corners) > 3 and any(
        math.dist(moved, n) < _MERGING * math.dist(at, n) for n in neighbours
    )
    corners[part : part + 1] = [] if merges else [moved]
    return corners


def shifted(ring: Sequence[Point], by: Point) -> list[Point]:
    return [(round(x + by[0], 9), round(y + by[1], 9)) for x, y in ring]


def tidied(point: Point, ring: Sequence[Point]) -> Point:
    """The point, without the figures that are too fine to matter beside `ring`."""
    return round(point[0], _places(ring)), round(point[1], _places(ring))


def _places(ring: Sequence[Point]) -> int:
    """Enough decimal places for three figures of the ring's size."""
    left, bottom, right, top = shapely.MultiPoint(ring).bounds
    return max(2 - math.floor(math.log10(max(right - left, top - bottom) or 1)), 0)
