"""Finding the charge that turns least, by search and proof in turn.

A search finds a charge, and a proof then shows that none turns a degree less. Where it cannot, the
boxes that it leaves are just where a better charge would be, so the search goes on from them.

`solve` would not do here. It proves only that there is no move at all, and now and then misses a
charge that turns many degrees less. With two or four unknowns, proofs are cheap enough to lead.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from geomove.formations.engine.judge import Outcome
from geomove.formations.manoeuvres.space import DEGREE
from geomove.formations.manoeuvres.traits import turns_freely
from geomove.formations.model.geometry import Floats, Point
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation
from geomove.formations.search.polishing import Effort
from geomove.formations.search.proofs import prove
from geomove.formations.search.rounding import in_whole_degrees, tidied
from geomove.formations.search.solving import Search
from geomove.formations.search.space import Boxes, Goal, total, tried

# The cost of a UD of length, which only breaks ties.
_LENGTH = 1e-5
# A plan is proved to turn no more than `_NEAR` degrees over the least. Round figures may take
# up `_ROUNDING` of that.
_NEAR, _ROUNDING = 1.0, 0.9
# Most proofs need few boxes, so the first gets this many, and each later one so many times more.
_FIRST_BUDGET, _GROWTH = 4_000, 6
# The boxes that a proof leaves are small, so a short search from them is enough.
_POLISH = (
    Effort(parents=32, brood=24, rounds=3),
    Effort(parents=8, brood=64, rounds=5, extra_rounds=15),
)
_DESCENT = Effort(parents=12, brood=48, rounds=20, step=3)


@dataclass(frozen=True, kw_only=True)
class LeastTurning(Goal):
    """The goal of a charge that turns least. A proof shows that none turns `most` or less.

    With a `landing`, the charger must be aligned `within` that of it.
    """

    most: float = math.inf
    landing: Point | None = None
    within: float = 0.0

    def weigh(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        cost, excess = DEGREE * self.space.turning(rows) + _LENGTH * outcome.length, outcome.excess
        if self.landing is not None:
            off = np.hypot(outcome.x - self.landing[0], outcome.y - self.landing[1])
            excess = np.maximum(excess, off - self.within)
        return cost, excess

    def misses(self, boxes: Boxes, outcome: Outcome) -> Floats:
        turns, sways = boxes.middles[:, 0::2], boxes.spreads[0::2]
        each = total(np.abs(turns[:, 1:]) - sways[1:] - sways[:-1])
        least: Floats = np.maximum(each, np.abs(turns[:, 1:].sum(axis=1)) - sways[-1] - sways[0])
        return least - self.most


def improving(search: Search, least: float, budget: int) -> Iterator[list[Turns]]:
    """Ever better charges that turn fewer degrees than `least`.

    Each is given twice: in round figures, and as found in case the referee refuses that. They end
    when a proof shows that none is much better, or has run through the `budget`.
    """
    goal = search.goal
    assert isinstance(goal, LeastTurning)
    tests = min(_FIRST_BUDGET, budget)

    def has_better() -> bool:
        """Whether one has been found that would still turn less in round figures."""
        return search.pool.least < DEGREE * (least - (_NEAR + _ROUNDING) / 2)

    while True:
        if has_better():
            yield (best := _in_round_figures(search))
            least = turning_of(goal.judge.mover, best[0])
        if least <= _NEAR or tests > budget:
            return
        search.proved, leads = prove(replace(goal, most=least - _NEAR), tests)
        if search.proved:
            return
        leads = np.vstack([leads, _square(leads)])
        search.polish(_POLISH, np.clip(leads, goal.space.low, goal.space.high), step=1)
        if not has_better():
            if tests > _FIRST_BUDGET:
                search.descend(_DESCENT)
            tests = min(tests * _GROWTH, budget) if tests < budget else budget + 1


def _square(rows: Floats) -> Floats:
    """The nearest charges in right angles and half UD, which may fit a gap exactly."""
    units = np.tile((90.0, 0.5), rows.shape[1] // 2)
    counts = np.round(rows / units)
    # One number for each row is far quicker to sort than the rows themselves.
    _, firsts = np.unique(counts @ np.pi ** np.arange(len(units)), return_index=True)
    square: Floats = counts[firsts] * units
    return square


def _in_round_figures(search: Search) -> list[Turns]:
    """The best charge found, as round as `_ROUNDING` allows; and then as it was found."""
    goal, pool = search.goal, search.pool
    space, row = goal.space, pool.rows[pool.best()]
    if (space.rounded(row[None], 0) == row).all():
        return [space.turns(_shortened(goal, row)), space.turns(row)]
    for whole in in_whole_degrees([search])[:1]:
        if whole.cost <= pool.least + DEGREE * _ROUNDING:
            return [space.turns(_shortened(goal, whole.row)), space.turns(row)]
    return [next(tidied(goal, row, DEGREE * _ROUNDING)), space.turns(row)]


def _shortened(goal: Goal, row: Floats) -> Floats:
    """The shortest charge that makes the same turns as `row`, or their mirror image."""
    for column in range(1, len(row) - 1, 2):
        aheads = np.round(np.arange(0, row[column], max(0.1, round(row[column] / 500, 1))), 1)
        rows = np.tile(row, (len(aheads) + 1, 1))
        rows[1:, column] = aheads
        mirrored = np.clip(rows * np.tile((-1, 1), len(row) // 2), goal.space.low, goal.space.high)
        pool = tried(goal, np.vstack([rows, mirrored]))
        row = pool.rows[pool.best()]
    return row


def turning_of(mover: Formation, steps: Turns) -> float:
    """In degrees, without any free turn."""
    return math.fsum(abs(turn) for turn, _ in steps[turns_freely(mover) :])
