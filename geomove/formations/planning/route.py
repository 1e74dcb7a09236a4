"""A move that lands at a given place."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from geomove.core.text import counted, trimmed
from geomove.formations.arguments import PROOF_BUDGET
from geomove.formations.chain import full_run
from geomove.formations.geometry import TOLERANCE, Floats, Point, shortest_turn
from geomove.formations.ground import Ground, TableState
from geomove.formations.hot.scene import Outcome, scene_for
from geomove.formations.pieces import Formation
from geomove.formations.planning.charge import plan_charge
from geomove.formations.planning.goal import SAFE, Goal, link_counts, require_plannable, turning
from geomove.formations.planning.search import tidied
from geomove.formations.planning.solving import legal_chains, solve
from geomove.formations.referee import check_charge, check_move
from geomove.formations.results.plan import ChainPlan
from geomove.formations.results.verdict import ChainVerdict

# What a degree of facing counts for, against a UD of place.
_DEGREE = 0.015
# What a degree of turning counts for: enough to choose between two chains that both land there.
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
        off, askew = self.errors(*np.array(formation._pose))
        return bool(off <= self.within + TOLERANCE and askew <= self.facing_within + TOLERANCE)


@dataclass(frozen=True, kw_only=True)
class _Landing(Goal):
    """`tail` is the furthest from the last pivot to `at`; `longest` limits a charge's length.

    A goal that is `lenient` puts the place first and the rules second, to find the nearest miss.
    """

    aim: Aim
    tail: float
    longest: float = math.inf
    lenient: bool = False

    def weigh(self, turns: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        off, askew = self.aim.errors(outcome.x, outcome.y, outcome.facing)
        beyond = np.maximum(off - self.aim.within, _DEGREE * (askew - self.aim.facing_within))
        # Of the chains that land there, the plainest.
        cost = (
            np.hypot(off, _DEGREE * askew) + _PLAINNESS * turning(turns) + 2e-3 * link_counts(turns)
        )
        if self.lenient:
            cost = cost + 0.2 * np.minimum(outcome.excess, 3) + 0.02 * (outcome.excess > SAFE)
            return cost, 0 * cost
        broken = np.maximum(outcome.excess, outcome.length - self.longest)
        return cost, np.maximum(beyond, 0) + broken

    def promise(self, turns: Floats, outcome: Outcome) -> Floats:
        beyond = self.misses(outcome, np.zeros(turns.shape[1]), whole=False)
        # The more room to spare, the more ways there are to finish.
        hopeless = (beyond > 0.2) & (not self.lenient)
        return np.where(
            hopeless, math.inf, 0.3 * np.maximum(beyond - 0.2, -2) + _PLAINNESS * turning(turns)
        )

    def misses(self, outcome: Outcome, spreads: Floats, whole: bool) -> Floats:
        off, askew = self.aim.errors(outcome.x, outcome.y, outcome.facing)
        step, last = self.scene.stride, float(spreads[-1])
        drift = math.radians(spreads.sum() * step + whole * last * max(self.tail - step, 0))
        if whole:
            return np.maximum(off - self.aim.within - drift, askew - self.aim.facing_within - last)
        rest = self.scene.half_link + (self.links[-1] - len(spreads) - 1) * step + self.tail
        return off - self.aim.within - rest - drift

    def endings(self, turns: Floats) -> Floats:
        if self.aim.facing is None:
            return turns
        # A chain can only end on the facing one way, so vary the link before instead.
        ended = turns.copy()
        if turns.shape[1] > 1:
            ended[:, -2] += turns[:, -1] / 12
        ended[:, -1] = shortest_turn(
            self.aim.facing - self.scene.start.facing - ended[:, :-1].sum(axis=1)
        )
        return np.clip(ended, -self.scene.max_turn, self.scene.max_turn)


def plan_route(
    table: TableState,
    mover: Formation,
    aim: Aim,
    target: Formation | None = None,
    budget: int = PROOF_BUDGET,
) -> ChainPlan:
    require_plannable(mover)
    ground = table._ground
    failed = partial(
        ChainPlan, before=table, name=mover.name, to=aim.to, target=target.name if target else None
    )
    shortest = (plan_charge(table, mover, target).length or math.inf) if target else math.inf

    def check(turns: tuple[float, ...], scout: str) -> ChainVerdict:
        if target is None:
            return check_move(table, mover, turns, scout)
        return check_charge(table, mover, turns, scout, target, lambda: shortest)

    if aim.met_by(mover) and (standing := check((), "left")).legal:
        return ChainPlan._of([standing], to=aim.to)
    if not ground.can_move(mover):
        barred = check((0.0,), "left")
        return failed(status="impossible", reason=str(barred.violations[0]), nearest=barred)

    goals = [_goal(ground, mover, scout, aim, target, shortest) for scout in mover._scouts]
    in_range = [goal for goal in goals if _beyond_range(goal) <= 0]
    findings = solve(in_range, budget, _BREADTH, floor=aim.within)
    for _, goal, chain in legal_chains(findings):
        for turns in tidied(goal, chain, min(0.005, aim.within / 10)):
            if (verdict := check(turns, goal.scene.scout)).legal and aim.met_by(verdict.end):
                return ChainPlan._of([verdict], to=aim.to)

    lenient = [dataclasses.replace(goal, lenient=True, leeway=math.inf) for goal in goals]
    _, goal, chain = legal_chains(solve(lenient, 0, _BREADTH))[0]
    nearest = check(next(tidied(goal, chain, 0.002)), goal.scene.scout)
    if nearest.legal and aim.met_by(nearest.end):
        return ChainPlan._of([nearest], to=aim.to)
    if budget and len(nearest.broken) > 1 and aim.met_by(nearest.end):
        simpler = (check(*way) for way in _with_one_gap_eased(table, nearest, aim, target))
        nearest = min([nearest, *simpler], key=lambda verdict: len(verdict.broken))
    proved = all(f.proved for f in findings) or (not target and bool(no_room(ground, mover, aim)))
    reason = _reason(table, mover, aim, nearest, proved)
    return failed(status="impossible" if proved else "not-found", reason=reason, nearest=nearest)


def no_room(ground: Ground, mover: Formation, aim: Aim) -> str:
    """Why no simple move can land there, if what is on that spot rules it out."""
    rules, point, slack = ground.rules, shapely.Point(aim.to), aim.slack(mover) + 2 * TOLERANCE
    if shapely.box(0, 0, *ground.size).distance(point) > slack:
        return "that is off the table (off-table)"
    for rock in ground.rocks(point):
        if rock.shape.contains(point) and rock.shape.boundary.distance(point) > slack:
            return f"that is in {rock.name} (impassable)"
    for other in ground.neighbours(mover, point, max(rules.enemy_gap, rules.friend_gap)):
        kind = "friend" if other.side == mover.side else "enemy"
        if other.body.distance(point) + slack < getattr(rules, f"{kind}_gap"):
            return f"that is too near {other.name} (ends-near-{kind})"
    return ""


def _with_one_gap_eased(
    table: TableState, nearest: ChainVerdict, aim: Aim, target: Formation | None
) -> Iterator[tuple[tuple[float, ...], str]]:
    """For each gap that `nearest` fails to keep, a chain that is legal once it is narrow enough.

    The least bad chain shares its fault among several rules, which hides the one to blame.
    """
    ground, mover = table._ground, table[nearest.name]
    for key in sorted({_GAPS[rule] for rule in nearest.broken & _GAPS.keys()}):
        for share in (0.95, 0.9, 0.8, 0.7, 0.5):
            rules = ground.rules._with(**{key: share * getattr(ground.rules, key)})
            eased = Ground(ground.size, ground.formations, ground.terrain, rules, ground.units)
            goals = [_goal(eased, mover, scout, aim, target, math.inf) for scout in mover._scouts]
            if found := legal_chains(solve(goals, 0, _BREADTH, floor=aim.within)):
                _, goal, chain = found[0]
                yield next(tidied(goal, chain, 0.002)), goal.scene.scout
                break


def _goal(
    ground: Ground,
    mover: Formation,
    scout: str,
    aim: Aim,
    target: Formation | None,
    shortest: float,
) -> _Landing:
    rules = ground.rules
    half = rules.link_width / 2
    return _Landing(
        scene_for(ground, mover, scout, target),
        range(1, mover.move + 1),
        aim=aim,
        tail=math.hypot(full_run(mover, rules), half + abs(mover._scout_offset(scout))),
        longest=shortest + rules.shortest_slack,
    )


def _beyond_range(goal: _Landing) -> float:
    reach = goal.scene.half_link + (goal.links[-1] - 1) * goal.scene.stride + goal.tail
    return math.dist(goal.scene.start.point, goal.aim.to) - goal.aim.within - reach


def _reason(
    table: TableState, mover: Formation, aim: Aim, nearest: ChainVerdict, proved: bool
) -> str:
    if aim.met_by(nearest.end):
        chains = "every chain that lands there" if proved else "every chain tried that lands there"
        first = nearest.violations[0]
        blamed = first.other or ("the table's edge" if first.rule == "off-table" else "its chain")
        return f"{chains} breaks a rule; in the way: {blamed} ({first.rule})"
    off, askew = aim.errors(*np.array(nearest.end._pose))
    miss = f"{table._ground.units.said(float(off), aim.within)} away"
    miss += f" and {trimmed(float(askew), 1)}° off" if askew > aim.facing_within else ""
    far = (
        math.dist(nearest.end.at, mover.at) < math.dist(aim.to, mover.at)
        and len(nearest.turns) == mover.move
    )
    cause = " (too-far)" if far else ", since links are whole"
    return f"with {counted(mover.move, 'link')} at most, the nearest landing is {miss}{cause}"
