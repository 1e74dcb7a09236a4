"""A length that no charge by a chain can beat."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import last_stretch, stride
from geomove.formations.engine.judge import Outcome
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.search.graph.obstacles import barriers, corridor, simplified
from geomove.formations.search.graph.ways import Ways
from geomove.formations.search.space import SURE, Boxes, Goal

# A charge this near to the straight line needs no better bound.
_TIGHT = 0.05
# Half the width of the boxes of first turns, in degrees.
_SPREAD = 1.0


def distance(mover: Formation, scout: str, target: Formation) -> float:
    return target.body.distance(shapely.Point(footprint(mover).start(scout).point))


def lower_bounds(
    position: Position, goals: Sequence[Goal], target: Formation, longest: float
) -> tuple[float, float]:
    """Two lengths that no legal charge beats: the way round, and that with its first turn.

    Obstacles that only a way of more than `longest` would meet are left out.
    """
    mover = goals[0].judge.mover
    starts = np.array([goal.judge.start.point for goal in goals])
    crow = shapely.distance(shapely.points(starts), target.body)
    if longest <= crow.min() + _TIGHT:
        return float(crow.min()), float(crow.min())
    ways = _ways(
        position, mover, target, corridor(shapely.MultiPoint(starts), target.body, longest)
    )
    # A scout that stands inside an obstacle can still reach a target within its last stretch.
    lengths = np.where(shapely.contains_xy(ways.obstacles, starts), crow, ways.remaining(starts))
    firsts = [_after_first_link(goal, ways, position.rules, longest) for goal in goals]
    return float(lengths.min()), float(np.maximum(lengths, firsts).min())


def pivot_ways(judge: ChainJudge, doubt: float) -> Ways:
    """The ways back to a charge's first pivot, from a later one that is known to within `doubt`.

    The line from each pivot to the next lies within a link, and so keeps out of the obstacles.
    """
    assert judge.target is not None
    position, mover, half = judge.position, judge.mover, judge.limits.half_link
    pivots = [shapely.Point(judge.start.moved(right=side * half).point) for side in (-1, 1)]
    (x, y), far = judge.start.point, half + mover.move * judge.limits.stride
    window = shapely.box(x - far, y - far, x + far, y + far)
    walls = barriers(position, mover, window, without_gap(position, judge.target))
    return Ways(_shrunk(walls, doubt), pivots)


def without_gap(position: Position, target: Formation) -> list[str]:
    """The formations that some charge on `target` need keep no gap from."""
    waived = position.formations if position.rules.charge_zone == "first" else [target]
    return [formation.name for formation in waived]


def _shrunk(walls: BaseGeometry, by: float) -> BaseGeometry:
    """Few enough points for a graph, and none within `by` of open ground."""
    solid, error = simplified(walls)
    # Both margins cover what GEOS takes off: it smooths its input, and draws arcs as chords.
    shrink = 1.02 * (by + error) + 10 * TOLERANCE
    return solid.buffer(-shrink, join_style="mitre", mitre_limit=1.5)


def _ways(position: Position, mover: Formation, target: Formation, window: BaseGeometry) -> Ways:
    """The ways that a charge's length could be measured along.

    Such a way stays within half a link's width of the links, which keep out of the obstacles,
    until it is in its last stretch. So it keeps out of the obstacles shrunk by that much.
    """
    rules = position.rules
    half, free = rules.link_width / 2, last_stretch(mover, rules)
    if rules.charge_zone == "first":
        free = max(free, rules.enemy_gap + stride(rules) + half)
    solid = _shrunk(barriers(position, mover, window, [target.name]), half)
    solid = solid.difference(target.body.buffer(1.04 * free, quad_segs=4))
    return Ways(solid, footprint(target).boxes)


def _after_first_link(goal: Goal, ways: Ways, rules: Rules, longest: float) -> float:
    """Unless one link can do it, a charge must first turn, and lay a whole link that is legal."""
    half, spread = rules.link_width / 2, math.radians(_SPREAD)
    slack = (stride(goal.judge.position.rules) + half) * spread
    if slack > half or len(_first_links(goal, _SPREAD, whole=True)[0]):
        return 0.0
    turns, far = _first_links(goal, _SPREAD, whole=False)
    lengths, near = far.length.copy(), far.length - slack < longest
    onward = ways.remaining(np.column_stack([far.x, far.y])[near])
    lengths[near] = np.maximum(lengths[near], 1 + half * np.radians(np.abs(turns[near])) + onward)
    return float(lengths.min(initial=math.inf)) - slack


def _first_links(goal: Goal, spread: float, whole: bool) -> tuple[Floats, Outcome]:
    """The middle turns of the boxes of one link, no wider than `spread`, that are not ruled out."""
    most = goal.judge.position.rules.max_turn + SURE
    count = math.ceil(most / spread)
    turns = (np.arange(count)[:, None] + 0.5) * (2 * most / count) - most
    outcome = goal.space.judged(Boxes(turns, np.array([spread]), whole=whole))
    open_ = outcome.excess <= SURE
    return turns[open_, 0], Outcome._make(column[open_] for column in outcome)
