"""Chains to start a search from: one for each way round the obstacles, and zigzags."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.chain import swing
from geomove.formations.geometry import Floats, Pose, bearing
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation
from geomove.formations.planning.goal import Goal
from geomove.formations.planning.obstacles import barriers, widened
from geomove.formations.planning.ways import Ways

_MOST_WAYS = 6
_ZIGZAGS = (0.0, 13.0, -13.0, 26.5, -26.5)


class Starts:
    """The starting chains of `mover` towards the nearest of some convex `aims`."""

    def __init__(
        self,
        ground: Ground,
        mover: Formation,
        aims: Sequence[BaseGeometry],
        longest: float,
        no_gap: Collection[str] = (),
    ) -> None:
        self._link_width = ground.rules.link_width
        here = shapely.Point(mover.at)
        self._paths = [
            shapely.get_coordinates(min(shapely.shortest_line(here, aims), key=shapely.length))
        ]
        # With few links, laying them one by one already tries every way round.
        if mover.move > 3:
            x, y = mover.at
            window = shapely.box(x - longest, y - longest, x + longest, y + longest)
            solid = widened(barriers(ground, mover, window, no_gap), 0.45 * self._link_width)
            near_aims = shapely.union_all(aims).buffer(self._link_width, quad_segs=1)
            ways = Ways(solid.difference(near_aims), aims)
            self._paths += islice(ways.round(mover.at, longest), _MOST_WAYS)

    def __call__(self, goal: Goal) -> Floats:
        most, width = goal.scene.max_turn, goal.links[-1]
        chains = np.array(
            [self._along(path, goal.scene.start, width, most) for path in self._paths]
        )
        sway = np.diff((-1.0) ** np.arange(width), prepend=0)
        chains = np.clip(np.vstack([chains, chains[0] + np.outer(_ZIGZAGS, sway)]), -most, most)
        beyond = np.arange(width) >= np.array(goal.links)[:, None, None]
        return np.where(beyond, np.nan, chains).reshape(-1, width)

    def _along(self, path: Floats, edge: Pose, links: int, most: float) -> list[float]:
        """The turns of a chain that keeps aiming a link's length further along `path`."""
        marks = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
        travelled = np.arange(1.2, links + 1)
        turns = []
        for gone, x, y in zip(
            travelled, *(np.interp(travelled, marks, axis) for axis in path.T), strict=True
        ):
            turn = (bearing(x - edge.x, y - edge.y) - edge.facing + 180) % 360 - 180
            turns.append(min(max(turn, -most), most) if gone < marks[-1] + 0.7 else 0.0)
            edge = swing(edge, turns[-1], self._link_width).moved(forward=1)
        return turns
