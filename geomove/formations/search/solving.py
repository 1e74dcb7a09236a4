"""Search and proof together: the best move for each goal, or the certainty that there is none."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from geomove.formations.model.geometry import Floats, Pose
from geomove.formations.model.path import Turns
from geomove.formations.search.graph.guides import Guide
from geomove.formations.search.polishing import BEATEN, Stage, descended, mended, polished
from geomove.formations.search.pool import PENALTY_LOW, SAFE, Pool, joined
from geomove.formations.search.proofs import prove
from geomove.formations.search.space import Goal, tried

_ROUGH = (Stage(24, 24, 3),)
_THOROUGH = (Stage(48, 24, 3), Stage(20, 40, 5))
_WIDE = (Stage(128, 24, 3), Stage(48, 32, 4), Stage(16, 64, 4))
_FINE = (Stage(4, 128, 6, more=20),)
_MENDING = (Stage(48, 32, 5),)
_NEAR_ENOUGH = 0.04
_MISSES = 3
# Search more widely if the best move costs this much more than the floor.
_AWKWARD = 1.0


class Found(NamedTuple):
    """One move of a search, and the goal that it was found for."""

    cost: float
    goal: Goal
    pool: Pool
    number: int

    @property
    def row(self) -> Floats:
        row: Floats = self.pool.rows[self.number]
        return row

    @property
    def landing(self) -> Pose:
        pool, number = self.pool, self.number
        return Pose(pool.x.item(number), pool.y.item(number), pool.facing.item(number))

    @property
    def turns(self) -> Turns:
        return self.goal.space.turns(self.row)

    @property
    def scout(self) -> str:
        return self.goal.judge.scout


@dataclass
class Finding:
    """The best moves for one goal. If none is legal, whether that is `proved`."""

    goal: Goal
    pool: Pool
    proved: bool = False

    def found(self, rows: np.ndarray, costs: Floats) -> list[Found]:
        pairs = zip(costs[rows].tolist(), rows.tolist(), strict=True)
        return [Found(cost, self.goal, self.pool, row) for cost, row in pairs]

    def polish(self, stages: Sequence[Stage], more: Floats | None = None, step: float = 12) -> None:
        if more is not None and len(more):
            self.pool = joined([self.pool, tried(self.goal, more, step)])
        self.pool = polished(self.goal, self.pool, stages)

    def descend(self, stage: Stage, to_beat: float = math.inf) -> None:
        self.pool = descended(self.goal, self.pool, stage, to_beat)

    def mend(self, to_beat: float) -> None:
        stage = _descent(self.goal, clouds=4)._replace(rounds=5 * self.goal.space.width, step=10)
        self.pool = mended(self.goal, self.pool, stage, to_beat)


def solve(
    goals: Sequence[Goal],
    budget: int,
    breadth: int,
    floor: float = -math.inf,
    guide: Guide | None = None,
    any_will_do: bool = False,
) -> list[Finding]:
    """A finding for each goal. No cost is below `floor`, so one near it needs little search.

    If a first look does not settle it, the `guide` shows the ways round the obstacles.
    """
    findings: list[Finding] = []
    for goal in goals:
        finding = Finding(goal, goal.space.guesses(goal, breadth // 3, _least(findings) + BEATEN))
        findings.append(finding)
        if not (any_will_do and finding.pool.legal):
            finding.polish(_ROUGH)
        if any_will_do and finding.pool.legal:
            return [finding]
    if _least(findings) > floor + _NEAR_ENOUGH:
        if _least(findings) == math.inf and _all_proved(findings, budget // 10):
            return findings
        # A second look, which the best so far lets us spend on the moves that could beat it.
        longest = goals[0].longest_way(_least(findings))
        ways = guide.ways(longest) if guide else None
        lines = guide.lines(ways, longest) if guide and ways else []
        for finding in findings:
            if not finding.proved:
                finding.goal = replace(finding.goal, ways=ways)
                least, space = _least(findings), finding.goal.space
                awkward = floor > -math.inf and least > floor + _AWKWARD
                wider = space.guesses(finding.goal, breadth * (3 if awkward else 1), least)
                exact = space.exact_guesses(finding.goal, breadth // 3, min(least, wider.least))
                finding.pool = joined([finding.pool, wider, *exact])
                finding.mend(_least(findings))  # before polishing loses them to cheaper failures
                following = space.following(lines) if lines else None
                finding.polish(_WIDE if awkward else _THOROUGH, following)
                if any_will_do and finding.pool.legal:
                    return [finding]
    if _least(findings) == math.inf:
        _prove_or_mend(findings, budget)
    if any_will_do:
        return findings
    for finding in findings:
        # The best move may still be illegal by a hair, while a far dearer one is legal.
        least, hoped = _least(findings), finding.pool.cost + PENALTY_LOW * finding.pool.excess
        if floor + _NEAR_ENOUGH < least < math.inf and hoped.min() < least + 2 * BEATEN:
            finding.descend(_descent(finding.goal, clouds=10), least)
            finding.mend(_least(findings))
    for finding in findings:
        if finding.pool.least < _least(findings) + BEATEN / 4:
            kept, finding.pool = finding.pool, polished(finding.goal, finding.pool, _FINE)
            finding.pool = joined([finding.pool, kept])
    return findings


def legal_moves(findings: Iterable[Finding]) -> list[Found]:
    """Every legal move found, the cheapest first."""
    found = [
        move
        for each in findings
        for move in each.found(np.flatnonzero(each.pool.excess <= SAFE), each.pool.cost)
    ]
    return sorted(found, key=lambda move: move.cost)


def nearest_misses(findings: Iterable[Finding]) -> list[Found]:
    """The moves that fail by least, each with that excess as its cost."""
    misses = [
        move
        for each in findings
        for move in each.found(each.pool.excess.argsort(kind="stable")[:_MISSES], each.pool.excess)
    ]
    return sorted(misses, key=lambda move: move.cost)[:_MISSES]


def _least(findings: Iterable[Finding]) -> float:
    return min((finding.pool.least for finding in findings), default=math.inf)


def _descent(goal: Goal, clouds: int) -> Stage:
    """A cloud needs more members, and more rounds, to learn its shape in more columns."""
    columns = goal.space.width
    return Stage(clouds, brood=max(48, 12 * columns), rounds=3 * columns, more=6 * columns, step=7)


def _all_proved(findings: Sequence[Finding], budget: int) -> bool:
    for finding in findings:
        finding.proved = prove(finding.goal, budget).proved
        if not finding.proved:
            return False
    return True


def _prove_or_mend(findings: Sequence[Finding], budget: int) -> None:
    """The boxes that a proof cannot discard are just where a legal move would be."""
    for finding in findings:
        if budget and not finding.proved:
            finding.proved, leads = prove(finding.goal, budget)
            if not finding.proved:
                finding.polish(_MENDING, leads, step=3)
                finding.descend(_descent(finding.goal, clouds=16))
                finding.mend(math.inf)
                budget //= 4  # the whole can no longer be proved, so the rest is only for leads
