"""How far a charge can reach, and a length that none can beat."""

from __future__ import annotations

import math

import numpy as np
import shapely

from geomove.formations.chain import stride
from geomove.formations.geometry import TOLERANCE
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation, Rules
from geomove.formations.planning.obstacles import barriers, simplified
from geomove.formations.planning.ways import Ways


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


def lower_bound(ground: Ground, mover: Formation, target: Formation) -> float:
    """The length of the shortest way that a charge's length could be measured along.

    That way stays within half a link's width of the links, which keep out of the obstacles,
    until it is in its last stretch. So it keeps out of the obstacles shrunk by that much.
    """
    rules, reach = ground.rules, charge_range(mover, ground.rules)
    half, free = rules.link_width / 2, last_stretch(mover, rules)
    if rules.charge_zone == "first":
        free = max(free, rules.enemy_gap + stride(rules) + half)
    starts = np.array([mover._start(scout).point for scout in mover._scouts])
    crow = shapely.shortest_line(shapely.points(starts), target.body)
    if not ground.rocks(shapely.multilinestrings(crow)) and all(
        other.name == target.name
        for line in crow
        for other in ground.neighbours(mover, line, rules.enemy_gap)
    ):
        return float(shapely.length(crow).min())
    x, y = starts.mean(axis=0)
    wide = reach + mover.width
    window = shapely.box(x - wide, y - wide, x + wide, y + wide)
    solid, error = simplified(barriers(ground, mover, window, [target.name]))
    # Both margins cover what GEOS takes off: it smooths its input, and draws arcs as chords.
    solid = solid.buffer(
        -1.02 * (half + error) - 10 * TOLERANCE, join_style="mitre", mitre_limit=1.5
    )
    solid = solid.difference(target.body.buffer(1.03 * free, quad_segs=4))
    ways = Ways(solid, shapely.polygons(target._corners))  # type: ignore[arg-type]
    # A scout that stands inside an obstacle can still reach a target within its last stretch.
    lengths = np.where(
        shapely.intersects_xy(solid, starts), shapely.length(crow), ways.remaining(starts)
    )
    return float(lengths.min())
