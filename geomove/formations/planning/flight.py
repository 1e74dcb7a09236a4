"""The way out that turns least."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geomove.formations.arguments import PROOF_BUDGET
from geomove.formations.geometry import Floats
from geomove.formations.ground import TableState
from geomove.formations.hot.scene import Outcome, scene_for
from geomove.formations.losses import Losses
from geomove.formations.planning.goal import Goal, require_plannable, turning
from geomove.formations.planning.search import Stage, tidied, tried
from geomove.formations.planning.solving import (
    Finding,
    legal_chains,
    nearest_misses,
    solve,
)
from geomove.formations.referee import check_flight
from geomove.formations.results.flight import Flight
from geomove.formations.rules import FLIGHT_ARC

# Costs are in hundreds of degrees, which puts them on the scale of a charge's.
_DEGREE = 0.01
_TIE = 0.01 * _DEGREE
_BREADTH = 1500
_DESCENT = Stage(16, 96, 50, step=3)
_EXACT = (Stage(4, 256, 16, step=0.3),)


@dataclass(frozen=True)
class _Straightest(Goal):
    def weigh(self, turns: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        astray = np.abs(np.cumsum(turns, axis=1)).max(axis=1) - self.arc
        return _DEGREE * turning(turns), np.maximum(outcome.excess, astray)

    def promise(self, turns: Floats, outcome: Outcome) -> Floats:
        return _DEGREE * turning(turns)


def plan_flight(table: TableState, losses: Losses, budget: int = PROOF_BUDGET) -> Flight:
    if losses.survivors is None:
        return check_flight(table, losses, None, "left")
    runner = losses.runner
    for scout in runner._scouts:
        if (straight := check_flight(table, losses, [0.0] * runner.move, scout)).legal:
            return straight
    require_plannable(runner)
    links = range(runner.move, runner.move + 1)
    scenes = [scene_for(table._ground, runner, s, fled=losses.engaged) for s in runner._scouts]
    goals = [_Straightest(scene, links, FLIGHT_ARC) for scene in scenes]
    findings = solve(goals, budget, _BREADTH)
    if not any(f.pool.legal for f in findings) and not all(f.proved for f in findings):
        findings = solve(goals, 4 * budget, 8 * _BREADTH)  # a whole formation is at stake
    for finding in findings:
        if finding.pool.legal:
            finding.descend(_DESCENT)
            finding.polish(_EXACT)
    if best := _best(findings):
        goal, chain = best
        for turns in tidied(goal, chain, 3 * _TIE):
            if (flight := check_flight(table, losses, turns, goal.scene.scout)).legal:
                return flight
    scout, turns = nearest_misses(findings)[0]
    if (nearest := check_flight(table, losses, turns, scout)).legal:  # by the tolerance alone
        return nearest
    proved = all(finding.proved for finding in findings)
    destroyed = check_flight(table, losses, None, "left")
    return dataclasses.replace(
        destroyed, status="impossible" if proved else "not-found", nearest=nearest
    )


def _best(findings: Sequence[Finding]) -> tuple[Goal, tuple[float, ...]] | None:
    """Ties go to the left scout, then to the chain whose first turn is to the left."""
    if not (found := legal_chains(findings)):
        return None
    both_ways = np.outer((1, -1), found[0][2])
    found += legal_chains(Finding(f.goal, tried(f.goal, both_ways)) for f in findings)
    least = min(cost for cost, _, _ in found)

    def rank(entry: tuple[float, Goal, tuple[float, ...]]) -> tuple[str, bool, float]:
        cost, goal, turns = entry
        return goal.scene.scout, next((turn > 0 for turn in turns if abs(turn) > 0.01), False), cost

    return min((entry for entry in found if entry[0] <= least + _TIE), key=rank)[1:]
