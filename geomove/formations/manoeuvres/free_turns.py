"""An individual's declaration, for many free turns at once. `declaring` judges one at a time.

Each turn moves the leader point, and with it the arc, the range, the sight and the charged edge.
Sight is judged along the target's near edges: each edge of a screen is projected onto them from
the eye, and the target is seen if some stretch in the arc is left bare. A turn that is too near
to call is left to the referee's own test.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.formations.manoeuvres.aligning import runs_to
from geomove.formations.manoeuvres.declaring import Declaration, declared_range, nearest_turns
from geomove.formations.model.arcs import ARCS, arcs_holding
from geomove.formations.model.geometry import TOLERANCE, Floats, Rect, all_boxes, all_moved
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.model.sight import Screen, View

Flags = NDArray[np.bool_]
Points = NDArray[np.complex128]

# The planner tries a free turn every so many degrees.
_STEP = 0.25
# A free turn is made, or made askew, or in a fraction of a degree, only to save this many UD.
_TROUBLE = 0.05
# A stretch of the target's edge is surely in the arc, or bare, if it is this long in UD.
_PLAIN = 0.005
# Sight takes an array of turns × edges, so this many turns are judged at a time.
_AT_ONCE = 512
_UNSURE = "unsure"


class Opening(NamedTuple):
    """Free `turns` in a row, after each of which a charge may be declared on one `edge`."""

    edge: str
    turns: Sequence[float]


def openings(position: Position, mover: Formation, target: Formation) -> list[Opening]:
    """The widest first."""
    turns = _worth_trying(position, mover, target)
    edges = np.full(len(turns), "", object)
    for edge, picked in by_edge(mover, target, turns):
        edges[picked] = edge
    edges[faults(position, mover, target, turns) != ""] = ""
    runs = groupby(zip(edges.tolist(), turns.tolist(), strict=True), key=lambda pair: pair[0])
    found = [Opening(edge, [turn for _, turn in run]) for edge, run in runs if edge]
    return sorted(found, key=lambda opening: -len(opening.turns))


def directest(position: Position, mover: Formation, target: Formation) -> float:
    """The free turn of the best straight charge, were nothing in its way."""
    turns = _worth_trying(position, mover, target)
    turns = turns[(turns % 1 == 0) | (turns % _STEP != 0)]
    runs = runs_to(target, _turned(mover, turns), mover.width / 2)
    costs = np.nan_to_num(runs + trouble(mover, target, turns), nan=math.inf)
    return 180 - (180 - float(turns[costs.argmin()])) % 360


def trouble(mover: Formation, target: Formation, turns: Floats) -> Floats:
    """The length that each free turn must save to be worth making.

    The very shortest charge leads with a corner, for a gain that no player would care for.
    """
    askew = np.abs((mover.facing + turns - target.facing + 45) % 90 - 45) > TOLERANCE
    troubles: Floats = np.sum([askew, turns % 360 != 0, turns % 1 != 0], axis=0, dtype=float)
    return _TROUBLE * troubles


def _worth_trying(position: Position, mover: Formation, target: Formation) -> Floats:
    """Turns all round, from facing away from the target. They may pass 180°."""
    centre = footprint(target).pose.moved(forward=-target.depth / 2).point
    right, ahead = footprint(mover).pose.seen(np.array(centre)).tolist()
    towards = round(math.degrees(math.atan2(right, ahead + mover.depth / 2)))
    square = [target.facing - mover.facing + side for side in range(0, 360, 90)]
    exact = (*nearest_turns(position.rules, mover, target), *square)
    nearby = [towards + math.remainder(turn - towards, 360) for turn in exact]
    return np.union1d(np.arange(towards - 180, towards + 180, _STEP), nearby)


def by_edge(
    mover: Formation, target: Formation, turns: Floats
) -> list[tuple[str, NDArray[np.intp] | slice]]:
    """Each edge that is charged after some of the turns, with the places of those."""
    half = mover.depth / 2
    round_its_leader = footprint(mover).pose.corners(Rect(-half, -mover.depth, half, 0))
    if len(arcs := np.unique(arcs_holding(target, np.array(round_its_leader)))) == 1:
        return [(ARCS[arcs[0]], slice(None))]
    arcs = arcs_holding(target, np.column_stack(_turned(mover, turns)[:2]))
    places = ((edge, np.flatnonzero(arcs == number)) for number, edge in enumerate(ARCS))
    return [(edge, picked) for edge, picked in places if len(picked)]


def faults(position: Position, mover: Formation, target: Formation, turns: Floats) -> NDArray[Any]:
    """For each turn, the id of a rule that a charge then breaks whatever its way, or ""."""
    turns, places = np.unique(turns, return_inverse=True)
    poses = _turned(mover, turns)
    lookout = _Lookout(position, mover, target)
    rules = lookout.arc_faults(poses)
    hopeful = np.flatnonzero((rules == "") | (rules == _UNSURE))
    rules[hopeful[_too_far(position, mover, target, _among(poses, hopeful))]] = "out-of-range"
    if (in_arc := rules == "").any():
        rules[in_arc] = lookout.sight_faults(_among(poses, in_arc))
    for number in np.flatnonzero(rules == _UNSURE):
        view = Declaration(position, mover, target, turns.item(number)).view
        unseen = "out-of-arc" if view.in_arc.is_empty else "out-of-sight"
        rules[number] = unseen if view.seen.is_empty else ""
    return rules[places]


def _turned(mover: Formation, turns: Floats) -> Landings:
    x, y, facing = footprint(mover).pose.moved(forward=-mover.depth / 2)
    facings = facing + turns
    return Landings(*all_moved(np.array(x), np.array(y), facings, 0.0, mover.depth / 2), facings)


def _among(poses: Landings, chosen: NDArray[Any] | slice) -> Landings:
    return Landings(*(column[chosen] for column in poses))


def _too_far(position: Position, mover: Formation, target: Formation, poses: Landings) -> Flags:
    most, half = declared_range(position.rules, mover) + TOLERANCE, mover.width / 2
    if mover.body.distance(target.body) + mover.width + mover.depth <= most:
        return np.zeros(len(poses.x), bool)
    origins: Any
    if position.rules.charge_from == "body":
        origins = all_boxes(*poses, *footprint(mover).frame)
    elif position.rules.charge_from == "front":
        ends = np.array([all_moved(*poses, side, 0.0) for side in (-half, half)])
        origins = shapely.linestrings(ends.transpose(2, 0, 1))
    else:
        origins = shapely.points(poses.x, poses.y)
    return np.asarray(shapely.distance(origins, target.body) > most)


class _Lookout:
    """What `mover` sees of `target` from each of many poses. Points are complex numbers."""

    def __init__(self, position: Position, mover: Formation, target: Formation) -> None:
        self._position, self._target, self._view = position, target, View(position, mover, target)
        self._starts = footprint(target).corners[0] @ (1, 1j)
        self._ends = np.roll(self._starts, -1)
        self._lengths = np.abs(self._ends - self._starts)

    def arc_faults(self, poses: Landings) -> NDArray[Any]:
        rules, depth = np.full(len(poses.x), "", object), -self._heights(poses).max(axis=1)
        # With a corner well inside the arc, there is no need to cut the edges to it.
        cut = np.minimum.reduce(self._depths(poses)).max(axis=1) <= _PLAIN
        spans = (self._in_arc(_among(poses, cut), by) for by in (_PLAIN, -_PLAIN))
        rules[cut] = np.select(
            [np.less(*s).any(axis=1) for s in spans], ["", _UNSURE], "out-of-arc"
        )
        rules[depth > -_PLAIN] = _UNSURE
        rules[depth > _PLAIN] = "overlaps-enemy"  # its leader point is inside the target
        return rules

    def sight_faults(self, poses: Landings) -> NDArray[Any]:
        """For poses that surely have the target in their arc."""
        rules = np.full(len(poses.x), "", object)
        points = np.vstack([np.column_stack(poses[:2]), footprint(self._target).corners[0]])
        field = shapely.LineString(points).convex_hull
        if not (screens := [s for s in self._view.screens(field) if s.grown.intersects(field)]):
            return rules
        shapes, hiding, unsure = self._as_they_hide(screens, poses)
        starts, ends, owners = _edges_of(shapes, field.buffer(_PLAIN, quad_segs=1))
        for first in range(0, len(rules), _AT_ONCE):
            some = slice(first, first + _AT_ONCE)
            least, most = self._bare(_among(poses, some), starts, ends, hiding[some][:, owners])
            rules[some] = np.select([least > _PLAIN, most < 1e-9], ["", "out-of-sight"], _UNSURE)
        for screen in (screen for screen in screens if not screen.has_inside):
            rules[shapely.contains_xy(screen.shape, poses.x, poses.y)] = "out-of-sight"
        rules[unsure] = _UNSURE
        return rules

    def _as_they_hide(
        self, screens: list[Screen], poses: Landings
    ) -> tuple[list[BaseGeometry], Flags, Flags]:
        """Some shapes; which of them hide from each pose; and which poses are too near to tell."""
        eyes = np.asarray(shapely.points(poses.x, poses.y))
        around, slack = shapely.box(*shapely.total_bounds(eyes)), self._position.rules.sight_slack
        shapes, hiding, unsure = [], [], np.zeros(len(eyes), np.bool_)
        for screen in screens:
            gaps: Floats = np.full(len(eyes), math.inf)
            if screen.shape.dwithin(around, slack + _PLAIN):
                gaps = shapely.distance(screen.shape, eyes)
                for outline in {screen.shape.boundary, screen.grown.boundary}:
                    unsure |= shapely.dwithin(outline, eyes, _PLAIN / 10)
            near, within = gaps <= slack + TOLERANCE, (gaps <= TOLERANCE) & screen.has_inside
            for shape, hides in ((screen.grown, ~near), (screen.shape, near & ~within)):
                if hides.any():
                    shapes.append(shape)
                    hiding.append(hides)
        return shapes, np.array(hiding, np.bool_).reshape(-1, len(eyes)).T, unsure

    def _bare(
        self, poses: Landings, starts: Points, ends: Points, hiding: Flags
    ) -> tuple[Floats, Floats]:
        """At least and at most how much of the target's edges each pose sees past those edges."""
        eyes, heights = poses.x + 1j * poses.y, self._heights(poses)
        narrow, wide = (np.array(self._in_arc(poses, by)) for by in (_PLAIN, -_PLAIN))
        least, most = np.zeros((2, len(eyes)))
        for side in range(4):
            if not (rows := wide[0, :, side] < wide[1, :, side]).any():
                continue
            eye = eyes[rows, None]
            first, last = self._starts[side] - eye, self._ends[side] - eye
            shadows = _projected(first, last, starts - eye, ends - eye, hiding[rows])
            # An edge that is seen nearly end on shows little for its length.
            slant = heights[rows, side] / np.maximum(np.abs(first), np.abs(last))[:, 0]
            least[rows] += (
                _uncovered(*shadows, *narrow[:, rows, side]) * self._lengths[side] * slant
            )
            most[rows] += _uncovered(*shadows, *wide[:, rows, side])
        return least, most

    def _heights(self, poses: Landings) -> Floats:
        """How far each leader point is beyond each edge of the target."""
        to_eye = (poses.x + 1j * poses.y)[:, None] - self._starts
        heights: Floats = _cross(to_eye, self._ends - self._starts) / self._lengths
        return heights

    def _depths(self, poses: Landings) -> list[Floats]:
        """How far the target's corners are within the three sides of each pose's front arc."""
        eyes, turns = poses.x + 1j * poses.y, np.exp(1j * np.radians(poses.facing))
        seen, half = (self._starts - eyes[:, None]) * turns[:, None], self._view.viewer.width / 2
        return [seen.imag, seen.imag + half - seen.real, seen.imag + half + seen.real]

    def _in_arc(self, poses: Landings, inset: float) -> tuple[Floats, Floats]:
        """From what share of its length to what share each near edge is in each arc, by `inset`."""
        starts = [depth - inset for depth in self._depths(poses)]
        low, high = _clipped(starts, [np.roll(depth, -1, axis=1) for depth in starts])
        return low, np.where(self._heights(poses) > TOLERANCE, high, -1.0)


def _edges_of(
    shapes: list[BaseGeometry], field: BaseGeometry
) -> tuple[Points, Points, NDArray[np.intp]]:
    """The start and the end of each edge in `field`, and the number of its shape."""
    lines, owners = shapely.get_parts([s.boundary & field for s in shapes], return_index=True)
    corners, line = shapely.get_coordinates(lines, return_index=True)
    points, joined = corners[:, 0] + 1j * corners[:, 1], line[1:] == line[:-1]
    return points[:-1][joined], points[1:][joined], owners[line[1:][joined]]


def _cross(a: Points, b: Points) -> Floats:
    return a.real * b.imag - a.imag * b.real


def _clipped(starts: list[Floats], ends: list[Floats]) -> tuple[Floats, Floats]:
    """The shares of each line between which some measures, given at its ends, are all positive.

    They are backwards if there are none.
    """
    low, high = np.zeros_like(starts[0]), np.ones_like(starts[0])
    for start, end in zip(starts, ends, strict=True):
        crossing = start / np.where(start == end, 1, start - end)
        low = np.maximum(low, np.where(start < 0, np.where(end < 0, 2, crossing), 0))
        high = np.minimum(high, np.where(end < 0, crossing, 1))
    return low, high


def _projected(
    first: Points, last: Points, starts: Points, ends: Points, hiding: Flags
) -> tuple[Floats, Floats]:
    """The shares of the line from `first` to `last` that each edge hides from the origin."""
    # In these axes, the lines of sight fill the triangle between 0 and a unit along each.
    area = _cross(first, last)
    (u, v), (u_end, v_end) = (
        (_cross(p, last) / area, _cross(first, p) / area) for p in (starts, ends)
    )
    low, high = _clipped([u, v, 1 - u - v], [u_end, v_end, 1 - u_end - v_end])
    hides = hiding & (low < high)
    shares = []
    for share in (low, high):
        along, total = v + share * (v_end - v), u + v + share * (u_end + v_end - u - v)
        shares.append(hides * along / np.where(total == 0, 1, total))
    return np.minimum(*shares), np.maximum(*shares)


def _uncovered(lows: Floats, highs: Floats, start: Floats, end: Floats) -> Floats:
    """How much of each row's span, from `start` to `end`, is in none of its other spans."""
    order, start, end = lows.argsort(axis=1), start[:, None], np.maximum(start, end)[:, None]
    lows, highs = (np.clip(np.take_along_axis(a, order, 1), start, end) for a in (lows, highs))
    reached = np.maximum.accumulate(np.hstack([start, highs]), axis=1)
    bare: Floats = np.maximum(np.hstack([lows, end]) - reached, 0).sum(axis=1)
    return bare
