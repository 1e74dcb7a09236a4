"""A move that lands at a given place."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from geomove.core.checked import changed
from geomove.core.results import Status
from geomove.core.words import Message, broken_rule, number
from geomove.formations.arguments import PROOF_BUDGET
from geomove.formations.engine.judge import Outcome
from geomove.formations.model.geometry import TOLERANCE, Floats, Point, shortest_turn
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.planning.charge import plan_charge
from geomove.formations.planning.reasons import barred_by, blamed, too_tight
from geomove.formations.planning.request import Request
from geomove.formations.referee import check_charge, check_move
from geomove.formations.results.charts import charted
from geomove.formations.results.plan import MovePlan, plan_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.search.guides import Guide
from geomove.formations.search.pool import SAFE
from geomove.formations.search.rounding import in_whole_degrees, tidied
from geomove.formations.search.solving import legal_moves, solve
from geomove.formations.search.space import Boxes, Goal, require_plannable

# What a degree of facing counts for, against a UD of place.
_DEGREE = 0.015
# What a degree of turning counts for: enough to choose between two moves that both land there.
_PLAINNESS = 1e-4
_BREADTH = 300
_GAPS = {
    "near-enemy": "enemy_gap",
    "ends-near-enemy": "enemy_gap",
    "ends-near-friend": "friend_gap",
}


@dataclass(frozen=True)
class Aim:
    """A place for `at`, and perhaps a facing, and how near to each is near enough."""

    to: Point
    facing: float | None = None
    within: float = 0.1
    facing_within: float = 2.0

    def errors(self, x: Floats, y: Floats, facing: Floats) -> tuple[Floats, Floats]:
        """How far each landing is from the place, and in degrees from the facing."""
        dx, dy = x - self.to[0], y - self.to[1]
        askew = 0 * facing if self.facing is None else np.abs(shortest_turn(facing - self.facing))
        return np.sqrt(dx * dx + dy * dy), askew

    def slack(self, mover: Formation) -> float:
        """How far from the place the body may be: `at` is on it, unless its front has holes."""
        return self.within + mover.width * ("." in mover.layout[0])

    def met_by(self, formation: Formation) -> bool:
        off, askew = self.errors(*np.array(footprint(formation).pose))
        return bool(off <= self.within + TOLERANCE and askew <= self.facing_within + TOLERANCE)


@dataclass(frozen=True, kw_only=True)
class _Landing(Goal):
    """A landing on the `aim`. `longest` limits a charge's length.

    A goal that is `lenient` puts the place first and the rules second, to find the nearest miss.
    """

    aim: Aim
    longest: float = math.inf
    lenient: bool = False

    def weigh(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        off, askew = self.aim.errors(outcome.x, outcome.y, outcome.facing)
        beyond = np.maximum(off - self.aim.within, _DEGREE * (askew - self.aim.facing_within))
        # Of the moves that land there, the plainest.
        effort = _PLAINNESS * self.space.turning(rows) + 2e-3 * self.space.step_counts(rows)
        cost = np.hypot(off, _DEGREE * askew) + effort
        if self.lenient:
            cost = cost + 0.2 * np.minimum(outcome.excess, 3) + 0.02 * (outcome.excess > SAFE)
            return cost, 0 * cost
        broken = np.maximum(outcome.excess, outcome.length - self.longest)
        return cost, np.maximum(beyond, 0) + broken

    def promise(self, rows: Floats, outcome: Outcome) -> Floats:
        beyond = self.misses(Boxes(rows, np.zeros(rows.shape[1]), whole=False), outcome)
        # The more room to spare, the more ways there are to finish.
        hope = 0.3 * np.maximum(beyond - 0.2, -2) + _PLAINNESS * self.space.turning(rows)
        return np.where((beyond > 0.2) & (not self.lenient), math.inf, hope)

    def misses(self, boxes: Boxes, outcome: Outcome) -> Floats:
        off, askew = self.aim.errors(outcome.x, outcome.y, outcome.facing)
        drift, sway = self.space.drift(boxes)
        return np.maximum(off - self.aim.within - drift, askew - self.aim.facing_within - sway)

    @property
    def floor(self) -> float:
        return -math.inf if self.lenient else self.aim.within

    def endings(self, rows: Floats) -> Floats:
        return self.space.ending_at(rows, self.aim.to, self.aim.facing)

    @property
    def in_range(self) -> bool:
        distance = math.dist(self.judge.start.point, self.aim.to)
        return distance - self.aim.within <= self.space.furthest


def plan_route(
    position: Position,
    mover: Formation,
    aim: Aim,
    target: Formation | None = None,
    budget: int = PROOF_BUDGET,
    margin: float | None = None,
) -> MovePlan:
    require_plannable(position, mover)
    spaces = position.motion.planner.spaces(position, mover, target)
    longest = max(space.furthest for space in spaces) + mover.width / 2 + aim.within
    no_gap = [target.name] if target else []
    guide = Guide(position, mover, mover.at, [shapely.Point(aim.to)], longest, aim.within, no_gap)
    request = Request(budget, margin)
    if target is None:
        return charted(search_route(guide, aim, None, request), guide.chart)
    plan = position.motion.planner.plan_aimed_charge(guide, aim, target, request)
    return charted(plan, guide.chart)


def search_route(guide: Guide, aim: Aim, target: Formation | None, request: Request) -> MovePlan:
    position, mover, budget = guide.position, guide.mover, request.budget
    failed = partial(
        MovePlan,
        before=position.table,
        name=mover.name,
        to=aim.to,
        target=target.name if target else None,
    )
    shortest = (plan_charge(position, mover, target).length or math.inf) if target else math.inf

    def check(turns: Turns, scout: str) -> MoveVerdict:
        if target is None:
            return check_move(position, mover, turns, scout)
        return check_charge(position, mover, turns, scout, target, lambda _: shortest)

    if aim.met_by(mover) and (standing := check((), "left")).legal:
        return plan_of([standing], to=aim.to)
    if not position.can_move(mover):
        space = position.motion.planner.spaces(position, mover, target)[0]
        barred = check(space.turns(np.zeros(space.step_width)), "left")
        return failed(status="impossible", reason=barred_by(barred), nearest=barred)

    goals = _goals(position, mover, aim, target, shortest, request.margin or 0.0)
    in_range = [goal for goal in goals if goal.in_range]
    guided = position.motion.planner.follows_ways
    findings = solve(in_range, budget, _BREADTH, guide if guided else None)
    for move in legal_moves(findings) if request.margin is None else in_whole_degrees(findings):
        for turns in tidied(move.goal, move.row, min(0.005, aim.within / 10)):
            if request.met_by(verdict := check(turns, move.scout)) and aim.met_by(verdict.end):
                return plan_of([verdict], to=aim.to)
    if request.margin is not None:
        plan = search_route(guide, aim, target, Request(budget))
        if plan.verdict is None or request.met_by(plan.verdict):
            return plan
        status: Status = "impossible" if all(f.proved for f in findings) else "not-found"
        reason = too_tight(plan.verdict, request.margin)
        return failed(status=status, reason=reason, nearest=plan.verdict)

    lenient = [dataclasses.replace(goal, lenient=True, leeway=math.inf) for goal in goals]
    move = legal_moves(solve(lenient, 0, _BREADTH))[0]
    nearest = check(next(tidied(move.goal, move.row, 0.002)), move.scout)
    if nearest.legal and aim.met_by(nearest.end):
        return plan_of([nearest], to=aim.to)
    several = len(nearest.broken) > 1 and "too-far" not in nearest.broken
    if budget and several and aim.met_by(nearest.end):
        simpler = (check(*way) for way in _with_one_gap_eased(position, nearest, aim, target))
        nearest = min([nearest, *simpler], key=lambda verdict: len(verdict.broken))
    proved = all(f.proved for f in findings) or (not target and bool(no_room(position, mover, aim)))
    reason = _reason(position, aim, nearest, proved)
    return failed(status="impossible" if proved else "not-found", reason=reason, nearest=nearest)


def no_room(position: Position, mover: Formation, aim: Aim) -> str:
    """Why no simple move can land there, if what is on that spot rules it out."""
    rules, point, slack = position.rules, shapely.Point(aim.to), aim.slack(mover) + 2 * TOLERANCE
    if position.top.distance(point) > slack:
        return broken_rule("off-table", Message("that is off the table"))
    for rock in position.rocks(point):
        if rock.shape.contains(point) and rock.shape.boundary.distance(point) > slack:
            return broken_rule("impassable", Message("that is in {name}", name=rock.name))
    for other in position.neighbours(mover, point, max(rules.enemy_gap, rules.friend_gap)):
        kind = "friend" if other.side == mover.side else "enemy"
        if other.body.distance(point) + slack < position.motion.landing_gap(position, mover, other):
            text = Message("that is too near {name}", name=other.name)
            return broken_rule(f"ends-near-{kind}", text)
    return ""


def _with_one_gap_eased(
    position: Position, nearest: MoveVerdict, aim: Aim, target: Formation | None
) -> Iterator[tuple[Turns, str]]:
    """For each gap that `nearest` fails to keep, a move that is legal once it is narrow enough.

    The least bad move shares its fault among several rules, which hides the one to blame.
    """
    mover = position[nearest.name]
    for key in sorted({_GAPS[rule] for rule in nearest.broken & _GAPS.keys()}):
        for share in (0.95, 0.9, 0.8, 0.7, 0.5):
            rules = changed(position.rules, **{key: share * getattr(position.rules, key)})
            goals = _goals(position.with_rules(rules), mover, aim, target, math.inf)
            if found := legal_moves(solve(goals, 0, _BREADTH)):
                yield next(tidied(found[0].goal, found[0].row, 0.002)), found[0].scout
                break


def _goals(
    position: Position,
    mover: Formation,
    aim: Aim,
    target: Formation | None,
    shortest: float,
    margin: float = 0.0,
) -> list[_Landing]:
    longest = shortest + position.rules.shortest_slack
    spaces = position.motion.planner.spaces(position, mover, target, margin)
    return [_Landing(space, aim=aim, longest=longest) for space in spaces]


def _reason(position: Position, aim: Aim, nearest: MoveVerdict, proved: bool) -> str:
    if aim.met_by(nearest.end):
        first = nearest.violations[0]
        what = blamed(nearest, first)
        if proved:
            text = Message(
                "every move that lands there breaks a rule; in the way: {what}", what=what
            )
        else:
            text = Message(
                "every move tried that lands there breaks a rule; in the way: {what}", what=what
            )
        return broken_rule(first.rule, text)
    off, askew = aim.errors(*np.array(footprint(nearest.end).pose))
    distance = position.units.said(float(off), aim.within)
    miss = Message("{distance} away", distance=distance)
    if askew > aim.facing_within:
        angle = number(float(askew), 1)
        miss = Message("{distance} away and {angle}° off", distance=distance, angle=angle)
    return position.motion.planner.out_of_reach(position, nearest, aim, miss)
