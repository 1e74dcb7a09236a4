"""Chains to start a search from: one for each way round the obstacles, and zigzags."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import numpy as np
import shapely

from geomove.formations.chain import swing
from geomove.formations.geometry import Floats, Pose, bearing
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation
from geomove.formations.planning.goal import Goal
from geomove.formations.planning.obstacles import barriers, corridor, widened
from geomove.formations.planning.ways import Ways

_MOST_WAYS = 6
# With no more links than this, laying them one by one already tries every way round.
_FEW_LINKS = 4
_ZIGZAGS = (13.0, -13.0, 26.5, -26.5)


def starting_chains(
    ground: Ground, target: Formation, goals: Sequence[Goal], longest: float
) -> list[Floats]:
    """For each goal, chains along every way to `target` that is no longer than `longest`."""
    mover, width = goals[0].scene.mover, ground.rules.link_width
    here = shapely.Point(mover.at)
    paths = [shapely.get_coordinates(shapely.shortest_line(here, target.body))]
    if mover.move > _FEW_LINKS:
        walls = barriers(ground, mover, corridor(here, target.body, longest), [target.name])
        solid = widened(walls, 0.45 * width).difference(target.body.buffer(width, quad_segs=1))
        paths += islice(Ways(solid, target._boxes).round(mover.at, longest), _MOST_WAYS)
    return [_following(goal, paths, width) for goal in goals]


def _following(goal: Goal, paths: list[Floats], link_width: float) -> Floats:
    """A chain along each path and zigzags along the first, each cut to every number of links."""
    most, links = goal.scene.max_turn, goal.links[-1]
    chains = np.array([_along(path, goal.scene.start, links, link_width) for path in paths])
    sway = np.diff((-1.0) ** np.arange(links), prepend=0)
    chains = np.clip(np.vstack([chains, chains[0] + np.outer(_ZIGZAGS, sway)]), -most, most)
    beyond = np.arange(links) >= np.array(goal.links)[:, None, None]
    return np.where(beyond, np.nan, chains).reshape(-1, links)


def _along(path: Floats, edge: Pose, links: int, link_width: float) -> list[float]:
    """The turns of a chain that keeps aiming a link's length further along `path`."""
    marks = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
    aims = np.arange(1.2, links + 1)
    xs, ys = (np.interp(aims, marks, axis).tolist() for axis in path.T)
    turns = []
    for aim, x, y in zip(aims, xs, ys, strict=True):
        turn = (bearing(x - edge.x, y - edge.y) - edge.facing + 180) % 360 - 180
        turns.append(turn if aim < marks[-1] + 0.7 else 0.0)
        edge = swing(edge, turns[-1], link_width).moved(forward=1)
    return turns
