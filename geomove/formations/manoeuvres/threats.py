"""Where a formation that wheels or pivots could charge an enemy the size of a point.

Many charges are run on until something stops them. The front edge of each sweeps a *strip* on its
last advance, and the strips are joined.
"""

from __future__ import annotations

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.engine.judge import Judge, judge_for
from geomove.formations.manoeuvres.declaring import declared_range, range_origin, turned_on_the_spot
from geomove.formations.manoeuvres.space import AdvanceSpace
from geomove.formations.manoeuvres.traits import turn_limit, turns_freely
from geomove.formations.model.geometry import (
    TOLERANCE,
    Floats,
    Shapes,
    all_boxes,
    all_moved,
    with_area,
)
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.sight import View

# So many charges are scattered for each turn that is allowed.
_CHARGES_A_TURN = 4_000
# Joining strips is slow, so each of a few rounds takes only so many of those that add ground.
_ROUNDS, _AT_ONCE = 12, 60
# The length of a last advance is found by halving, to about a hundredth of a UD.
_HALVINGS = 12
# Ground that is narrower than twice this is not worth another strip.
_CHINK = 0.02
# House rules are asked about this many places along a strip at which the charge might stop.
_STOPS = 128
# The turns of a fan are so many degrees apart.
_FAN_STEP = 0.25
# An individual looks about it in steps of so many degrees.
_FREE_TURN_STEP = 15


def chargeable(position: Position, mover: Formation) -> BaseGeometry:
    """What it can see, has in range, and could run its front edge over, house rules allowing."""
    if position.holding(mover):
        return shapely.Polygon()
    most = declared_range(position.rules, mover)
    free_turns = range(0, 360, _FREE_TURN_STEP) if turns_freely(mover) else (0,)
    declarable = [_declarable(position, mover, turn, most) for turn in free_turns]
    wanted = missed = with_area(shapely.union_all(declarable))
    judge = judge_for(position, mover, "left", any_target=True)
    longest = most + 2 * (mover.width + mover.depth)
    if not position.rules.house:
        missed = with_area(missed.difference(_fan(judge, longest)))
    for turns in range(not turns_freely(mover), turn_limit(mover) + 1):
        rows = AdvanceSpace(judge, [longest] * (turns + 1)).scattered(
            turns, _CHARGES_A_TURN * max(turns, 1)
        )
        rows[0] = 0
        rows, strips = _last_strips(judge, rows, longest)
        untried = np.arange(len(strips))
        for _ in range(_ROUNDS):
            shapely.prepare(left := missed.buffer(-_CHINK))
            if not len(untried := untried[shapely.intersects(left, strips[untried])]):
                break
            some = untried[:: len(untried) // _AT_ONCE + 1]
            ground = _allowed_stretches(judge, rows[some]) if position.rules.house else strips[some]
            missed = with_area(missed.difference(shapely.union_all(ground)))
            untried = np.setdiff1d(untried, some)
    # Chinks between one strip and the next are closed, as there are strips between those tried.
    missed = missed.buffer(-_CHINK).buffer(1.5 * _CHINK, join_style="mitre")
    return with_area(wanted.difference(missed))


def _declarable(position: Position, mover: Formation, turn: float, most: float) -> BaseGeometry:
    """What is in sight after any free `turn`, and no further off than `most`.

    Passable terrain hides what is behind it, but not what stands in it.
    """
    turned = turned_on_the_spot(mover, turn) if turn else mover
    view, terrain = View(position, turned, stood=mover), position.landscape.by_name
    hidden = [
        shadow.difference(terrain[name].shape) if name in terrain else shadow
        for name, shadow in view.shadows.items()
    ]
    in_range = range_origin(position.rules, turned).buffer(most, quad_segs=32)
    return with_area(view.in_arc.difference(shapely.union_all(hidden)).intersection(in_range))


def _fan(judge: Judge, longest: float) -> BaseGeometry:
    """The ground that the middle of its front can cross by one turn on the spot and an advance.

    It is most of what can be charged, which for a narrow front would take thousands of strips.
    """
    most = judge.position.rules.max_turn
    rows = np.zeros((2 * math.ceil(most / _FAN_STEP) + 1, 4))
    rows[:, 2] = np.linspace(-most, most, len(rows))
    rows, _ = _last_strips(judge, rows, longest)
    turned, parts = judge.prefixes(rows * (1, 1, 1, 0)), []
    # It parts at each turn that is illegal, and wherever it would go round by over a right angle.
    breaks = (np.diff(rows[:, 2]) > 1.5 * _FAN_STEP) | (np.diff(rows[:, 2] // 90) > 0)
    for part in np.split(np.arange(len(rows)), np.flatnonzero(breaks) + 1):
        if len(part) > 1:
            x, y, runs = turned.x[part], turned.y[part], np.pad(rows[part, -1], 1, mode="edge")
            runs = np.minimum.reduce([runs[:-2], runs[1:-1], runs[2:]])
            ends = np.column_stack(all_moved(x, y, turned.facing[part], 0.0, runs))
            parts.append(shapely.Polygon([*zip(x, y, strict=True), *ends[::-1]]))
    return shapely.union_all(shapely.make_valid(parts)).simplify(_CHINK / 4)


def _last_strips(judge: Judge, rows: Floats, longest: float) -> tuple[Floats, Shapes]:
    """Each legal charge, run on until something stops it, and the ground that this run sweeps."""
    rows[:, -1] = 0
    turned = judge.prefixes(rows, TOLERANCE)
    legal = ~np.isnan(turned.excess)
    rows, runs = rows[legal], np.zeros(np.count_nonzero(legal))
    for halving in range(_HALVINGS):
        rows[:, -1] = runs + longest / 2**halving
        runs = np.where(np.isnan(judge.prefixes(rows, TOLERANCE).excess), runs, rows[:, -1])
    half, poses = judge.mover.width / 2, (turned.x[legal], turned.y[legal], turned.facing[legal])
    rows[:, -1] = runs
    return rows[runs > 0], all_boxes(*poses, -half, 0.0, half, runs)[runs > 0]


def _allowed_stretches(judge: Judge, rows: Floats) -> Shapes:
    """The parts of each charge's last strip in which the house rules let the charge stop."""
    runs, stopped = rows[:, -1] / _STOPS, np.repeat(rows, _STOPS, axis=0)
    stopped[:, -1] = np.outer(runs, np.arange(_STOPS) + 0.5).ravel()
    turned = judge.prefixes(np.column_stack([rows[:, :-1], 0 * runs]))
    starts = np.array([turned.x, turned.y, turned.facing])
    x, y, facing = np.repeat(starts, _STOPS, axis=1)
    landings = np.array([*all_moved(x, y, facing, 0.0, stopped[:, -1]), facing])
    allowed = ~judge.forbidden(stopped, landings).reshape(-1, _STOPS)
    # Along a strip, the changes come in pairs: a stretch begins, and then it ends.
    strip, stop = np.nonzero(np.diff(allowed, prepend=False, append=False))
    near, far = (stop * runs[strip]).reshape(-1, 2).T
    half = judge.mover.width / 2
    x, y, facing = starts[:, strip[::2]]
    return all_boxes(x, y, facing, -half, near, half, far)
