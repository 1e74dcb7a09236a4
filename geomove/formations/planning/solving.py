"""Search and proof together: the best chain for each scout, or the certainty that there is none."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from geomove.core.verdict import Verdict
from geomove.formations.geometry import Floats
from geomove.formations.planning.goal import SAFE, Goal
from geomove.formations.planning.proof import prove
from geomove.formations.planning.search import (
    Pool,
    Stage,
    descended,
    joined,
    polished,
    spread_out,
    tried,
)
from geomove.formations.planning.snug import snug_pools

_ROUGH = (Stage(24, 24, 3),)
_THOROUGH = (Stage(48, 24, 3), Stage(20, 40, 5))
_WIDE = (Stage(128, 24, 3), Stage(48, 32, 4), Stage(16, 64, 4))
_DESCENT = Stage(10, 48, 16, step=5)
_FINE = (Stage(4, 128, 6, more=20),)
_MENDING = (Stage(48, 32, 5),)
_LAST_RESORT = Stage(16, 48, 25, step=5)
_NEAR_ENOUGH = 0.04
_MISSES = 3
# A chain this far above the floor has had to squirm, and a better may hide in a narrow gap.
_AWKWARD = 1.0
# A scout whose best is dearer than the other's by this much will not catch up.
_BEATEN = 0.1


@dataclass
class Finding:
    """The best chains for one goal. If none is legal, whether that is `proved`."""

    goal: Goal
    pool: Pool
    proved: bool = False

    def polish(self, stages: Sequence[Stage], more: Floats | None = None, step: float = 12) -> None:
        if more is not None and len(more):
            self.pool = joined([self.pool, tried(self.goal, more, step)])
        self.pool = polished(self.goal, self.pool, stages)

    def descend(self, stage: Stage) -> None:
        pool = descended(self.goal, self.pool, stage)
        self.pool = pool.take(pool.order())


def solve(
    goals: Sequence[Goal],
    budget: int,
    breadth: int,
    floor: float = -math.inf,
    starts: Callable[[Sequence[Goal], float], Sequence[Floats]] | None = None,
    any_will_do: bool = False,
) -> list[Finding]:
    """A finding for each goal. No cost is below `floor`, so one near it needs little search.

    `starts` gives each goal more chains to search from, given the cost that they must beat.
    """
    findings: list[Finding] = []
    for goal in goals:
        finding = Finding(goal, spread_out(goal, breadth // 3, _least(findings) + _BEATEN))
        findings.append(finding)
        finding.polish(_ROUGH)
        if any_will_do and finding.pool.legal:
            return [finding]
    if _least(findings) > floor + _NEAR_ENOUGH:
        if _least(findings) == math.inf and _all_proved(findings, budget // 10):
            return findings
        # A second look, which the best so far lets us spend on the chains that could beat it.
        more = starts(goals, _least(findings)) if starts else [None] * len(goals)
        for finding, turns in zip(findings, more, strict=True):
            if not finding.proved:
                least = _least(findings)
                awkward = floor > -math.inf and least > floor + _AWKWARD
                wider = spread_out(finding.goal, breadth * (3 if awkward else 1), least)
                snug = snug_pools(finding.goal, breadth // 3, min(least, wider.least))
                finding.pool = joined([finding.pool, wider, *snug])
                finding.polish(_WIDE if awkward else _THOROUGH, turns)
    if _least(findings) == math.inf:
        _prove_or_mend(findings, budget)
    if any_will_do:
        return findings
    for finding in findings:
        if floor + _NEAR_ENOUGH < finding.pool.least < _least(findings) + 2 * _BEATEN:
            finding.descend(_DESCENT)
    for finding in findings:
        if finding.pool.least < _least(findings) + _BEATEN / 4:
            kept, finding.pool = finding.pool, polished(finding.goal, finding.pool, _FINE)
            finding.pool = joined([finding.pool, kept])
    return findings


def legal_chains(findings: Iterable[Finding]) -> list[tuple[float, Goal, tuple[float, ...]]]:
    """The cost, goal and turns of every legal chain found, cheapest first."""
    found = [
        (float(cost), finding.goal, turns)
        for finding in findings
        for cost, excess, turns in zip(*finding.pool[1:3], finding.pool.chains(), strict=True)
        if excess <= SAFE
    ]
    return sorted(found, key=lambda entry: entry[0])


def nearest_misses(findings: Iterable[Finding]) -> list[tuple[str, tuple[float, ...]]]:
    """The scout and turns of the chains that fail by least."""
    misses = [
        (excess, finding.goal.scene.scout, turns)
        for finding in findings
        for excess, turns in zip(finding.pool.excess, finding.pool.chains(), strict=True)
    ]
    return [(scout, turns) for _, scout, turns in sorted(misses)[:_MISSES]]


def in_the_way(verdicts: Iterable[Verdict]) -> str:
    """What stopped those chains most often, in words."""
    causes = Counter((v.rule, v.other) for verdict in verdicts for v in verdict.violations)
    # Falling short is how most chains fail, but not why.
    rule, other = max(causes, key=lambda cause: (cause[0] != "falls-short", causes[cause]))
    if rule == "falls-short":
        return f"none gets near enough ({rule})"
    unnamed = "the table's edge" if rule == "off-table" else "its own chain"
    return f"most often in the way: {other or unnamed} ({rule})"


def _least(findings: Iterable[Finding]) -> float:
    return min((finding.pool.least for finding in findings), default=math.inf)


def _all_proved(findings: Sequence[Finding], budget: int) -> bool:
    for finding in findings:
        finding.proved = prove(finding.goal, budget).proved
        if not finding.proved:
            return False
    return True


def _prove_or_mend(findings: Sequence[Finding], budget: int) -> None:
    """The boxes that a proof cannot discard are just where a legal chain would be."""
    for finding in findings:
        if budget and not finding.proved:
            finding.proved, leads = prove(finding.goal, budget)
            if not finding.proved:
                finding.polish(_MENDING, leads, step=3)
                finding.descend(_LAST_RESORT)
                budget //= 4  # the whole can no longer be proved, so the rest is only for leads
