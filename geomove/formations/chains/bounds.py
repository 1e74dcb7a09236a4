"""What no charge by a chain can do: a length that none beats, and a proof that there is none.

Most charges fail because the body has nowhere to land, or nowhere that the chain could get to. So
`no_last_link` lays the last link alone, at every place and heading. That is a proof over four
numbers, with the run, however long the chain may be.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import last_stretch, stride
from geomove.formations.engine.judge import Outcome
from geomove.formations.model.geometry import TOLERANCE, Floats, Point, shortest_turn
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.search.guides import barriers, corridor, simplified
from geomove.formations.search.space import SURE, Boxes, Goal
from geomove.formations.search.ways import Ways

# A charge this near to the straight line needs no better bound.
_TIGHT = 0.05
# Half the width of the boxes of first turns, in degrees.
_SPREAD = 1.0
# The first boxes of last links span so many UD, and so many degrees each way. They are larger if
# more than so many would be needed across, as for enormous bases.
_FIRST_CELL, _FIRST_SPREAD, _MOST_CELLS_ACROSS = 0.8, 22.5, 16
# The ways round the obstacles are worth finding once this many boxes are left, and can be used
# once each pivot is known to within this many UD.
_MANY, _PIVOT_DOUBT = 1500, 0.1
# So few boxes take less time to test than a round takes to set up, so they are cut again first.
_FEW = 100
_QUARTERS = np.array([(-1, -1, 0, 0), (-1, 1, 0, 0), (1, -1, 0, 0), (1, 1, 0, 0)]) / 4


def lower_bounds(
    position: Position, goals: Sequence[Goal], target: Formation, longest: float
) -> tuple[Floats, Floats]:
    """For each goal, two lengths that no charge beats: the way round the obstacles, and a better.

    The better one also counts the first link. Obstacles are left out if only a way of more than
    `longest` would meet them.
    """
    mover = goals[0].judge.mover
    starts = np.array([goal.judge.start.point for goal in goals])
    direct = np.array([goal.floor for goal in goals])
    if longest <= direct.min() + _TIGHT:
        return direct, direct
    ways, lengths = None, direct
    if not all(_in_plain_view(position, mover, target, start) for start in starts.tolist()):
        window = corridor(shapely.MultiPoint(starts), target.body, longest)
        ways = _ways(position, mover, target, window)
        # A scout that stands inside an obstacle can still reach a target within its last stretch.
        inside = shapely.contains_xy(ways.obstacles, starts)
        lengths = np.where(inside, direct, ways.remaining(starts))
    firsts = [
        _after_first_link(goal, ways, position.rules, longest) if length < longest else length
        for goal, length in zip(goals, lengths, strict=True)
    ]
    return lengths, np.maximum(lengths, firsts)


def _in_plain_view(position: Position, mover: Formation, target: Formation, start: Point) -> bool:
    """Whether the straight line to the target meets nothing, so that no way need be looked for."""
    line = shapely.linestrings([start, footprint(target).nearest(start)])
    zone = max(position.rules.enemy_gap - position.rules.link_width / 2, 0)
    in_the_way = (
        other.name != target.name and (other.side != mover.side or other.body.intersects(line))
        for other in position.neighbours(mover, line, zone)
    )
    return not any(in_the_way) and not any(r.shape.intersects(line) for r in position.rocks(line))


def _pivot_ways(judge: ChainJudge, doubt: float) -> Ways:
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
    """`walls`, shrunk by at least `by`, and with few enough points for a graph."""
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


def _after_first_link(goal: Goal, ways: Ways | None, rules: Rules, longest: float) -> float:
    """The least, over every first link that may be legal, of its turn, itself and the way on.

    It is 0 if one link alone may be a charge, since that link is cut short.
    """
    half, spread = rules.link_width / 2, math.radians(_SPREAD)
    slack = (stride(goal.judge.position.rules) + half) * spread
    if slack > half or len(_first_links(goal, _SPREAD, whole=True)[0]):
        return 0.0
    turns, far = _first_links(goal, _SPREAD, whole=False)
    lengths = far.length
    if ways is not None:
        near = lengths - slack < longest
        onward = ways.remaining(np.column_stack([far.x, far.y])[near])
        turning = half * np.radians(np.abs(turns[near]))
        lengths[near] = np.maximum(lengths[near], turning + 1 + onward)
    return float(lengths.min(initial=math.inf)) - slack


def _first_links(goal: Goal, spread: float, whole: bool) -> tuple[Floats, Outcome]:
    """The middle turns of the boxes of one link, no wider than `spread`, that are not ruled out."""
    most = goal.judge.position.rules.max_turn + SURE
    count = math.ceil(most / spread)
    turns = (np.arange(count)[:, None] + 0.5) * (2 * most / count) - most
    outcome = goal.space.judged(Boxes(turns, np.array([spread]), whole=whole))
    open_ = outcome.excess <= SURE
    return turns[open_, 0], Outcome._make(column[open_] for column in outcome)


class _LastLinks(NamedTuple):
    """Boxes of last links. A row has the x and y of a near edge's middle, a heading and a run.

    Its box is a square of side `cell` round that place, with the headings within `spread` degrees,
    and the runs from that one to `slide` further.
    """

    rows: Floats
    cell: float
    spread: float
    slide: float


def no_last_link(
    judge: ChainJudge,
    longest: float,
    budget: int,
    unwanted: Callable[[Landings, float], np.ndarray] | None = None,
) -> bool:
    """Whether `budget` boxes show that no charge is legal and no longer than `longest`.

    `unwanted` may say which landings are of no use, even if the body moved by a given length.
    """
    boxes, limits, ways = _first_boxes(judge), judge.limits, None
    while (budget := budget - len(boxes.rows)) >= 0 and boxes.cell > TOLERANCE:
        drift, sway = boxes.cell / math.sqrt(2), math.radians(boxes.spread)
        doubt = drift + limits.half_link * sway
        origins, runs = boxes.rows, boxes.rows[:, 3:] + (0, boxes.slide)
        outcome = judge.bound_last_links(origins, drift, boxes.spread, runs, SURE)
        if not len(left := (outcome.excess <= SURE).nonzero()[0]):
            return True
        if ways is None and len(left) > _MANY and doubt <= _PIVOT_DOUBT and 4 * len(left) < budget:
            ways = _pivot_ways(judge, _PIVOT_DOUBT)
        links = _links_before(judge, origins[left], doubt, ways)
        possible = links < judge.mover.move
        if longest < math.inf:
            last = outcome.length[left] - drift - math.hypot(limits.slide, limits.half_link) * sway
            possible &= _way_before(judge, origins[left], links, boxes) + last <= longest
        left = left[possible]
        if unwanted:
            landings = Landings(outcome.x[left], outcome.y[left], outcome.facing[left])
            left = left[~unwanted(landings, drift + limits.lever * sway + boxes.slide / 2)]
        if not len(left):
            return True
        boxes = _quartered(boxes._replace(rows=boxes.rows[left]), limits.lever)
        while len(boxes.rows) < _FEW:
            boxes = _quartered(boxes, limits.lever)
    return False


def _first_boxes(judge: ChainJudge) -> _LastLinks:
    """Boxes over all the ground that is both in range of the start and near the target."""
    assert judge.target is not None
    limits, start = judge.limits, judge.start
    far = 2 * limits.half_link + (judge.mover.move - 1) * limits.stride
    near = limits.slide + last_stretch(judge.mover, judge.position.rules)
    left, bottom, right, top = footprint(judge.target).bounds
    spans = [
        (max(low - near, middle - far), min(high + near, middle + far))
        for low, middle, high in ((left, start.x, right), (bottom, start.y, top))
    ]
    cell = max(_FIRST_CELL, *((high - low) / _MOST_CELLS_ACROSS for low, high in spans))
    xs, ys = (np.arange(low + cell / 2, high + cell / 2 + TOLERANCE, cell) for low, high in spans)
    rows = np.zeros((len(xs), len(ys), round(180 / _FIRST_SPREAD), 4))
    rows[..., 0], rows[..., 1] = xs[:, None, None], ys[:, None]
    rows[..., 2] = np.arange(0, 360, 2 * _FIRST_SPREAD)
    return _LastLinks(rows.reshape(-1, 4), cell, _FIRST_SPREAD, limits.slide)


def _quartered(boxes: _LastLinks, lever: float) -> _LastLinks:
    """Each box cut across its place; or else across its heading and, if that is in doubt, run."""
    rows, cell, spread, slide = boxes
    if math.radians(spread) * lever <= cell / math.sqrt(2):
        shifts, cell = _QUARTERS * cell, cell / 2
    else:
        spread, slide = spread / 2, slide / 2 if slide > 2 * cell else slide
        slides = (0, slide) if slide < boxes.slide else (0,)
        shifts = np.array([(0, 0, turn, run) for turn in (-spread, spread) for run in slides])
    return _LastLinks((rows[:, None] + shifts).reshape(-1, 4), cell, spread, slide)


def _links_before(judge: ChainJudge, origins: Floats, doubt: float, ways: Ways | None) -> Floats:
    """The fewest links before each last one. Each carries the pivot by its diagonal at most."""
    half, start = judge.limits.half_link, judge.start
    # Places are complex numbers here, and a turn's pivot is to one side or the other.
    sides = np.array([[-half], [half]])
    pivots = origins.view(complex)[:, 0] + sides * np.exp(origins[:, 2] * (-1j * math.pi / 180))
    one, other = (complex(*start.moved(right=side).point) for side in (-half, half))
    distances = np.minimum(np.abs(pivots - one), np.abs(pivots - other))
    if ways is not None:
        round_ = ways.remaining(pivots.view(float).reshape(-1, 2)).reshape(2, -1)
        # A chain of one link may start from inside an obstacle.
        distances = np.where(distances > doubt + SURE, round_, distances)
    links: Floats = np.ceil((np.minimum(*distances) - (doubt + 10 * SURE)) / judge.limits.stride)
    return np.maximum(links, 0)


def _way_before(judge: ChainJudge, origins: Floats, links: Floats, boxes: _LastLinks) -> Floats:
    """The least that a charge's length can have come to, at the start of each last link."""
    start = judge.start
    turned = np.abs(shortest_turn(origins[:, 2] - start.facing)) - boxes.spread
    direct = np.hypot(*(origins[:, :2] - start.point).T) - boxes.cell / math.sqrt(2)
    way: Floats = np.maximum(direct, links + judge.limits.half_link * np.radians(turned))
    return way
