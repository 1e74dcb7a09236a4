"""Search and proof together: the best chain for each scout, or the certainty that there is none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from geomove.core.verdict import Verdict
from geomove.formations.geometry import Floats
from geomove.formations.planning.goal import SAFE, Goal
from geomove.formations.planning.proof import prove
from geomove.formations.planning.search import Pool, Stage, joined, polished, spread_out, tried

_ROUGH = (Stage(48, 24, 3),)
_MIDDLING = (Stage(20, 40, 5),)
_FINE = (Stage(6, 64, 10),)
_MENDING = (Stage(32, 48, 8), Stage(8, 96, 20))
# A chain that fails by less than this after the rough polish may well be mended.
_HOPEFUL = 0.08
# A scout whose best is dearer than the other's by this much will not catch up.
_BEATEN = 0.2


@dataclass
class Finding:
    """The best chains for one goal, ranked. If none is legal, whether that is `proved`."""

    goal: Goal
    pool: Pool
    proved: bool = False

    def polish(self, stages: Sequence[Stage], more: Floats | None = None, step: float = 12) -> None:
        if more is not None and len(more):
            self.pool = joined([self.pool, tried(self.goal, more, step)])
        self.pool = polished(self.goal, self.pool, stages)


def solve(
    goals: Sequence[Goal],
    budget: int,
    starts: Callable[[Goal], Floats] | None = None,
    breadth: int = 100,
    any_will_do: bool = False,
) -> list[Finding]:
    """A finding for each goal. `starts` gives chains to search from, besides the usual ones."""
    findings = []
    for goal in goals:
        finding = Finding(goal, spread_out(goal, breadth + 10 * goal.links[-1], fan=16))
        findings.append(finding)
        if not (any_will_do and finding.pool.legal):
            finding.polish(_ROUGH, starts(goal) if starts else None)
        if any_will_do and finding.pool.legal:
            return [Finding(goal, finding.pool.take(finding.pool.order()))]
    for finding in _contenders(findings):
        if finding.pool.excess[0] < _HOPEFUL:
            finding.polish(_MIDDLING)
    if not any(finding.pool.legal for finding in findings):
        for finding in findings:
            _prove_or_mend(finding, budget)
    for finding in _contenders(findings):
        if finding.pool.legal and not any_will_do:
            finding.polish(_FINE)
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


def nearest_misses(
    findings: Iterable[Finding], count: int = 5
) -> list[tuple[str, tuple[float, ...]]]:
    """The scout and turns of the chains that fail by least."""
    misses = [
        (excess, finding.goal.scene.scout, turns)
        for finding in findings
        for excess, turns in zip(finding.pool.excess, finding.pool.chains(), strict=True)
    ]
    return [(scout, turns) for _, scout, turns in sorted(misses)[:count]]


def in_the_way(verdicts: Iterable[Verdict]) -> str:
    """What stopped those chains most often, as "Wolves (near-enemy)"."""
    causes = Counter((v.rule, v.other) for verdict in verdicts for v in verdict.violations)
    # Falling short is how most chains fail, but not why.
    rule, other = max(causes, key=lambda cause: (cause[0] != "falls-short", causes[cause]))
    unnamed = {"off-table": "the table's edge", "falls-short": "the distance"}
    return f"{unnamed.get(rule) or other or 'its own chain'} ({rule})"


def _contenders(findings: list[Finding]) -> list[Finding]:
    best = min((f.pool.cost[0] for f in findings if f.pool.legal), default=float("inf"))
    return [f for f in findings if (f.pool.cost + f.pool.excess).min() < best + _BEATEN]


def _prove_or_mend(finding: Finding, budget: int) -> None:
    """The boxes that a proof cannot discard are just where a legal chain would be."""
    attempt = prove(finding.goal, budget)
    finding.proved = attempt.proved
    if budget and not attempt.proved:
        finding.polish(_MENDING, attempt.leads, step=3)
