"""The shortest legal charge."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from geomove.core.text import counted
from geomove.formations.arguments import PROOF_BUDGET
from geomove.formations.chain import stride
from geomove.formations.geometry import Floats
from geomove.formations.ground import Ground, TableState
from geomove.formations.hot.scene import Outcome, scene_for
from geomove.formations.pieces import Formation
from geomove.formations.planning import bounds
from geomove.formations.planning.goal import SAFE, Goal, require_plannable
from geomove.formations.planning.search import tidied, tried
from geomove.formations.planning.solving import (
    Finding,
    in_the_way,
    legal_chains,
    nearest_misses,
    solve,
)
from geomove.formations.planning.starts import starting_chains
from geomove.formations.referee import check_charge
from geomove.formations.results.plan import ChainPlan
from geomove.formations.results.verdict import ChainVerdict
from geomove.formations.rules import Move

_TIE = 1e-4
# The parts of chains that the search follows, for each link of the move.
_BREADTH = 36
# What a chain may gain in length by being put in round figures.
_ROUNDING = 8e-4


@dataclass(frozen=True)
class _Shortest(Goal):
    def weigh(self, turns: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        return outcome.length, outcome.excess

    def promise(self, turns: Floats, outcome: Outcome) -> Floats:
        return outcome.length


def in_range(ground: Ground, mover: Formation) -> list[Formation]:
    """The enemies that `mover` is engaged with, or that its range alone does not rule out."""
    starts = shapely.multipoints([mover._start(scout).point for scout in mover._scouts])
    near = ground.enemies(mover, starts, bounds.charge_range(mover, ground.rules))
    return near + [enemy for enemy, _ in ground.engaged(mover) if enemy not in near]


def plan_charge(
    table: TableState,
    mover: Formation,
    target: Formation,
    budget: int = PROOF_BUDGET,
    any_will_do: bool = False,
) -> ChainPlan:
    """With `any_will_do`, the first legal charge is returned, and not the shortest."""
    require_plannable(mover)
    key = ("charge", mover, target, budget, any_will_do)
    return table._ground.kept(key, lambda: _plan(table, mover, target, budget, any_will_do))


def _plan(
    table: TableState, mover: Formation, target: Formation, budget: int, any_will_do: bool
) -> ChainPlan:
    ground, check = table._ground, partial(check_charge, table, mover, target=target)
    plan = partial(ChainPlan, before=table, name=mover.name, target=target.name)
    if (standing := check((), "left")).legal:
        return ChainPlan._of([standing], lower_bound=0.0)
    if not ground.can_move(mover):
        barred = check((0.0,), "left") if "falls-short" in standing.broken else standing
        return plan(status="impossible", reason=str(barred.violations[0]), lower_bound=math.inf)

    said, reach = ground.units.said, bounds.charge_range(mover, ground.rules)
    links = counted(mover.move, "link")
    crow = min(bounds.distance(mover, scout, target) for scout in mover._scouts)
    if crow > reach:
        reason = f"it is {said(crow, reach)} away, and {links} reach {said(reach, crow)} at most"
        return plan(status="impossible", reason=reason, lower_bound=math.inf)

    fewest = max(mover.move - math.floor((reach - crow) / stride(ground.rules)), 1)
    counts = range(fewest, mover.move + 1)
    goals = [_Shortest(scene_for(ground, mover, scout, target), counts) for scout in mover._scouts]

    def starts(goals: Sequence[Goal], shortest: float) -> list[Floats]:
        return starting_chains(ground, target, goals, min(shortest, reach))

    findings = solve(goals, budget, _BREADTH * mover.move, crow, starts, any_will_do)
    best = _best(table, target, findings)
    misses = [] if best else [check(turns, scout) for scout, turns in nearest_misses(findings)]
    if best := best or next(filter(None, misses), None):  # a miss may pass by the tolerance alone
        length = best.length or 0.0
        bound = crow if any_will_do else bounds.lower_bounds(ground, goals, target, length)[1]
        return ChainPlan._of([best], lower_bound=max(min(bound, length) - SAFE, 0))

    cause = in_the_way(misses)
    failed = partial(plan, nearest=misses[0])
    if all(finding.proved for finding in findings):
        reason = f"every chain breaks a rule; {cause}"
        return failed(status="impossible", reason=reason, lower_bound=math.inf)
    way_round, bound = bounds.lower_bounds(ground, goals, target, reach)
    if way_round > reach:
        reason = f"every way there is closed or too long; {cause}"
        return failed(status="impossible", reason=reason, lower_bound=math.inf)
    reason = f"every chain tried breaks a rule; {cause}"
    return failed(status="not-found", reason=reason, lower_bound=bound)


def _best(table: TableState, target: Formation, findings: Sequence[Finding]) -> ChainVerdict | None:
    """The shortest charge found that the referee passes, with ties broken by the rules."""

    def judged(goal: Goal, turns: Sequence[float]) -> ChainVerdict:
        return check_charge(table, goal.scene.mover, turns, goal.scene.scout, target)

    if not (found := legal_chains(findings)):
        return None
    found = sorted([*found, *_twins(findings, found[0][2])], key=lambda entry: entry[0])
    tied: dict[tuple[int, str], tuple[float, ChainVerdict, Goal]] = {}
    least = math.inf
    for length, goal, turns in found:
        kind = (len(turns), goal.scene.scout)
        if length <= least + _TIE and kind not in tied and (verdict := judged(goal, turns)).legal:
            least = min(least, length)
            tied[kind] = Move(table._ground, verdict._chain, target).final_gap, verdict, goal
    if not tied:
        return None
    closest = min(gap for gap, _, _ in tied.values())
    _, verdict, goal = tied[min(kind for kind in tied if tied[kind][0] <= closest + _TIE)]
    return next(v for turns in tidied(goal, verdict.turns, _ROUNDING) if (v := judged(goal, turns)))


def _twins(
    findings: Sequence[Finding], turns: tuple[float, ...]
) -> Iterator[tuple[float, Goal, tuple[float, ...]]]:
    """Legal chains that may tie with `turns`: mirrored, or with a straight link more or fewer."""
    for finding in findings:
        goal, width = finding.goal, finding.goal.links[-1]
        kin = [chain for chain in (turns, turns[:-1], (*turns, 0.0)) if 0 < len(chain) <= width]
        rows = np.array([[*chain, *[math.nan] * (width - len(chain))] for chain in kin])
        yield from legal_chains([Finding(goal, tried(goal, np.vstack([rows, -rows])))])
