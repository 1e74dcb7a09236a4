"""The yardstick: simple moves judged by Shapely alone, as fast as we can make it go.

It makes array calls only. Obstacles are prepared, and culled once against the mover's range. Each
part of a path is culled against each obstacle by bounding boxes in NumPy, so a polygon is built
only where one might matter. A move is dropped at its first fault.
"""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import TOLERANCE, Floats, Rect, Shapes
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.rules.house import Moves, asked

Flags = NDArray[np.bool_]
# For each move, a place, and the sine and cosine of a heading.
Poses = tuple[Floats, Floats, Floats, Floats]


class Obstacle(NamedTuple):
    """A prepared shape, the gap to keep from it, and a box round that."""

    shape: BaseGeometry
    gap: float
    bounds: Floats

    def meets(self, polygons: Shapes) -> Flags:
        if self.gap:
            return shapely.dwithin(self.shape, polygons, self.gap - TOLERANCE)
        return shapely.intersects(self.shape, polygons)


class Baseline(ABC):
    """Judges one mover's simple moves from its left scout. Each motion has its own."""

    def __init__(self, position: Position, mover: Formation) -> None:
        self.position, self.mover = position, mover

    @abstractmethod
    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Moves such as a player might try, in the shape that `check_many` takes."""

    @abstractmethod
    def judge(self, rows: Floats) -> tuple[Flags, Landings]:
        """Which rows keep geomove's own rules, and where those land. None is standing still."""

    def legal(self, turns: Floats) -> Flags:
        """Which of the moves are legal, under the house rules too."""
        rows = self.position.motion.read_rows(turns)
        legal, landings = self.judge(rows)
        for rule in self.position.rules.house:
            if len(picked := np.flatnonzero(legal)):
                moves = Moves(
                    self.position, self.mover, "left", rows, landings, picked, kind="move"
                )
                legal[picked] = ~(asked(rule, moves) > 0)
        return legal

    def clear(
        self, poses: Poses, rect: Rect, obstacles: list[Obstacle], stretch: Floats | float = 1
    ) -> Flags:
        """Whether `rect`, placed at each pose, is on the table and clear of the obstacles.

        It is made `stretch` times as long.
        """
        x, y, sin, cos = poses
        left, rear, right, front = rect
        across = np.array([left, right, right, left, left])[:, None]
        along = np.array([rear, rear, front, front, rear])[:, None] * stretch
        xs, ys = x + across * cos + along * sin, y - across * sin + along * cos
        low_x, low_y, high_x, high_y = xs.min(0), ys.min(0), xs.max(0), ys.max(0)
        width, depth = self.position.size
        clear: Flags = np.minimum(low_x, low_y) >= -TOLERANCE
        clear &= (high_x <= width + TOLERANCE) & (high_y <= depth + TOLERANCE)
        boxes, built = np.empty(len(x), dtype=object), np.zeros(len(x), dtype=bool)
        for each in obstacles:
            x0, y0, x1, y1 = each.bounds
            near = clear & (low_x < x1) & (high_x > x0) & (low_y < y1) & (high_y > y0)
            if not near.any():
                continue
            new = np.flatnonzero(near & ~built)
            boxes[new] = shapely.polygons(np.stack([xs[:, new].T, ys[:, new].T], axis=2))
            built[new] = True
            clear[near] = ~each.meets(boxes[near])
        return clear


def obstacle(shape: BaseGeometry, gap: float) -> Obstacle:
    """Where no gap is kept the shape is shrunk by the tolerance, so that touching it is legal."""
    gap = gap if gap > TOLERANCE else 0
    own = copy.copy(shape) if gap else shape.buffer(-TOLERANCE, join_style="mitre")
    shapely.prepare(own)
    return Obstacle(own, gap, np.add(own.bounds, (-gap, -gap, gap, gap)))
