"""Finding the charge that turns least, by search and proof in turn.

A search finds a charge, and a proof then shows that none turns a degree less. Where it cannot,
the boxes that it leaves are just where a better charge would be, so the search goes on from them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from geomove.formations.manoeuvres.ways import DEGREE, LeastTurning
from geomove.formations.model.geometry import Floats
from geomove.formations.model.path import Turns
from geomove.formations.search.polishing import Stage
from geomove.formations.search.proofs import prove
from geomove.formations.search.rounding import in_whole_degrees, tidied
from geomove.formations.search.solving import Finding
from geomove.formations.search.space import Goal, tried

# A plan is proved to turn no more than `_NEAR` degrees over the least. Round figures may take
# up `_ROUNDING` of that.
_NEAR, _ROUNDING = 1.0, 0.9
_FIRST_BUDGET, _GROWTH = 4_000, 6
_POLISH = (Stage(32, 24, 3), Stage(8, 64, 5, more=15))
_DESCENT = Stage(12, 48, 20, step=3)


def improving(finding: Finding, least: float, budget: int) -> Iterator[list[Turns]]:
    """Ever better charges that turn less than `least`, each in round figures and then as found.

    It ends when a proof shows that none is much better, or has run through the `budget`.
    """
    goal = finding.goal
    assert isinstance(goal, LeastTurning)
    tests = min(_FIRST_BUDGET, budget)

    def has_better() -> bool:
        """Whether one has been found that would still turn less in round figures."""
        return finding.pool.least < DEGREE * (least - (_NEAR + _ROUNDING) / 2)

    while True:
        if has_better():
            yield (best := _in_round_figures(finding))
            least = turning_of(best[0])
        if least <= _NEAR or tests > budget:
            return
        finding.proved, leads = prove(replace(goal, most=least - _NEAR), tests)
        if finding.proved:
            return
        finding.polish(_POLISH, np.clip(leads, goal.space.low, goal.space.high), step=1)
        if not has_better():
            if tests > _FIRST_BUDGET:
                finding.descend(_DESCENT)
            tests = min(tests * _GROWTH, budget) if tests < budget else budget + 1


def _in_round_figures(finding: Finding) -> list[Turns]:
    """The best charge found, as round as `_ROUNDING` allows; and then as it was found."""
    goal, pool = finding.goal, finding.pool
    space, row = goal.space, pool.rows[pool.best()]
    if (space.rounded(row[None], 0) == row).all():
        return [space.turns(_shortened(goal, row)), space.turns(row)]
    for whole in in_whole_degrees([finding])[:1]:
        if whole.cost <= pool.least + DEGREE * _ROUNDING:
            return [space.turns(_shortened(goal, whole.row)), space.turns(row)]
    return [next(tidied(goal, row, DEGREE * _ROUNDING)), space.turns(row)]


def _shortened(goal: Goal, row: Floats) -> Floats:
    """The shortest charge that makes the same turns as `row`, or their mirror image."""
    for column in range(1, len(row) - 1, 2):
        aheads = np.round(np.arange(0, row[column], max(0.1, round(row[column] / 500, 1))), 1)
        rows = np.tile(row, (len(aheads) + 1, 1))
        rows[1:, column] = aheads
        pool = tried(goal, np.vstack([rows, rows * np.tile((-1, 1), len(row) // 2)]))
        row = pool.rows[pool.best()]
    return row


def turning_of(steps: Turns) -> float:
    return math.fsum(abs(turn) for turn, _ in steps)
