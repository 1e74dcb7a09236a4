"""How far a charge can reach, and a length that none can beat."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.chain import stride
from geomove.formations.geometry import TOLERANCE
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation, Rules
from geomove.formations.planning.goal import Goal
from geomove.formations.planning.obstacles import barriers, corridor, simplified
from geomove.formations.planning.proof import first_links
from geomove.formations.planning.ways import Ways

# A charge this near to the straight line needs no better bound.
_TIGHT = 0.05
# Half the width of the boxes of first turns, in degrees.
_SPREAD = 1.0


def last_stretch(mover: Formation, rules: Rules) -> float:
    """The furthest that the middle of a charger's scout's front edge can end from its target."""
    frontage, depth = mover.base
    if rules.charge_contact == "any":
        return rules.engage_gap + math.hypot(mover.width, mover.depth)
    return rules.engage_gap + math.hypot(frontage / 2, depth)


def charge_range(mover: Formation, rules: Rules) -> float:
    """No enemy further than this from the middle of the scout's front edge can be charged."""
    chain = rules.link_width / 2 + mover.move * stride(rules)
    return chain + mover.base[1] + last_stretch(mover, rules)


def distance(mover: Formation, scout: str, target: Formation) -> float:
    return target.body.distance(shapely.Point(mover._start(scout).point))


def lower_bounds(
    ground: Ground, goals: Sequence[Goal], target: Formation, longest: float
) -> tuple[float, float]:
    """Two lengths that no legal charge beats: the way round, and that with its first turn.

    Obstacles that only a way of more than `longest` would meet are left out.
    """
    mover = goals[0].scene.mover
    starts = np.array([goal.scene.start.point for goal in goals])
    crow = shapely.distance(shapely.points(starts), target.body)
    if longest <= crow.min() + _TIGHT:
        return float(crow.min()), float(crow.min())
    ways = _ways(ground, mover, target, corridor(shapely.MultiPoint(starts), target.body, longest))
    # A scout that stands inside an obstacle can still reach a target within its last stretch.
    lengths = np.where(ways.inside(starts), crow, ways.remaining(starts))
    firsts = [_after_first_link(goal, ways, ground.rules, longest) for goal in goals]
    return float(lengths.min()), float(np.maximum(lengths, firsts).min())


def _ways(ground: Ground, mover: Formation, target: Formation, window: BaseGeometry) -> Ways:
    """The ways that a charge's length could be measured along.

    Such a way stays within half a link's width of the links, which keep out of the obstacles,
    until it is in its last stretch. So it keeps out of the obstacles shrunk by that much.
    """
    rules = ground.rules
    half, free = rules.link_width / 2, last_stretch(mover, rules)
    if rules.charge_zone == "first":
        free = max(free, rules.enemy_gap + stride(rules) + half)
    solid, error = simplified(barriers(ground, mover, window, [target.name]))
    # Both margins cover what GEOS takes off: it smooths its input, and draws arcs as chords.
    shrink = 1.02 * (half + error) + 10 * TOLERANCE
    solid = solid.buffer(-shrink, join_style="mitre", mitre_limit=1.5)
    solid = solid.difference(target.body.buffer(1.04 * free, quad_segs=4))
    return Ways(solid, target._boxes)


def _after_first_link(goal: Goal, ways: Ways, rules: Rules, longest: float) -> float:
    """Unless one link can do it, a charge must first turn, and lay a whole link that is legal."""
    half, spread = rules.link_width / 2, math.radians(_SPREAD)
    slack = (goal.scene.stride + half) * spread
    if slack > half or (1 in goal.links and len(first_links(goal, _SPREAD, whole=True)[0])):
        return 0.0
    turns, far = first_links(goal, _SPREAD, whole=False)
    lengths, near = far.length.copy(), far.length - slack < longest
    onward = ways.remaining(np.column_stack([far.x, far.y])[near])
    lengths[near] = np.maximum(lengths[near], 1 + half * np.radians(np.abs(turns[near])) + onward)
    return float(lengths.min(initial=math.inf)) - slack
