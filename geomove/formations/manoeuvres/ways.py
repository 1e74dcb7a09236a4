"""The ways of a charge, and the goal of turning as little as possible."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from geomove.formations.engine.judge import Judge, Outcome
from geomove.formations.manoeuvres.aligning import berth
from geomove.formations.manoeuvres.move import turn_limit
from geomove.formations.manoeuvres.space import AdvanceSpace
from geomove.formations.manoeuvres.steps import Step
from geomove.formations.model.geometry import Floats, Point, all_moved
from geomove.formations.search.pool import Pool
from geomove.formations.search.space import SURE, Boxes, Goal, Space, total, tried

# The cost of a degree of turning. That of a UD of length only breaks ties.
DEGREE, _LENGTH = 0.1, 1e-5
_STRIDE, _MOST_STRIDES = 0.5, 2_000
_ROWS_A_BREADTH = 40


class ChargeSpace(AdvanceSpace):
    """Charges of exactly so many `turns`, any of which may be 0."""

    def __init__(self, judge: Judge, turns: int) -> None:
        across = math.hypot(*judge.position.size)
        super().__init__(judge, [_clear_ahead(judge, across), *[across] * (turns - 1), 0.0])

    def turns(self, row: Floats) -> tuple[Step, ...]:
        *first, (turn, _) = super().turns(row)
        return (*first, (turn, 0.0))

    def places(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats, Floats]:
        """All charges are aligned in much the same place, so their steps tell them apart."""
        x = rows[:, 1] / 4 + 1000 * np.round(rows[:, 2] / 10)
        return x, rows[:, -3] / 4, 3 * rows[:, ::2].sum(axis=1) % 360

    @property
    def furthest(self) -> float:
        return math.hypot(*self.judge.position.size)

    @property
    def complete(self) -> bool:
        return True

    def guesses(self, goal: Goal, breadth: int, ceiling: float) -> Pool:
        return tried(goal, self.spread(_ROWS_A_BREADTH * breadth, ceiling / DEGREE), step=3)

    def spread(self, count: int, most: float) -> Floats:
        """About `count` charges in round figures, few of which turn `most` degrees or more."""
        sharpest = math.floor(min(self.high[2], most))
        if self.width == 4:
            turns = np.arange(-sharpest, sharpest + 1.0)
            stride = _STRIDE * math.ceil(self.high[1] * len(turns) / (_STRIDE * count) + 1e-9)
            aheads = np.arange(0, self.high[1], stride)
            rows = np.zeros((len(aheads), len(turns), 4))
            rows[..., 1], rows[..., 2] = aheads[:, None], turns
            return rows.reshape(-1, 4)
        rows, judge = self.scattered(2, count), self.judge
        assert judge.target is not None
        rows[:, 2] *= sharpest / max(self.high[2], 1)
        room = berth(judge.position, judge.mover, judge.target)
        places = np.linspace(-1, 1, count) * (room.half_edge + judge.mover.width / 2)
        x, y, facing = map(np.array, room.middle)
        return self.rounded(self.aimed(rows, *all_moved(x, y, facing, places, 0.0)), 0)

    def allowance(self, turns: int) -> float:
        """No way is too long, but one that goes far past its target is seldom of use."""
        mover, target = self.judge.mover, self.judge.target
        assert target is not None
        sizes = (math.hypot(each.width, each.depth) for each in (mover, target))
        return math.dist(mover.at, target.at) + sum(sizes)

    @property
    def wheel_cost(self) -> float:
        return 0.0


def charge_spaces(judge: Judge) -> list[Space]:
    return [ChargeSpace(judge, turns) for turns in range(1, turn_limit(judge.mover) + 1)]


@dataclass(frozen=True, kw_only=True)
class LeastTurning(Goal):
    """A proof of this goal is that no charge turns `most` degrees or less.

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
        least: Floats = np.maximum(each, np.abs(turns.sum(axis=1)) - sways[-1])
        return least - self.most


def _clear_ahead(judge: Judge, longest: float) -> float:
    """A first advance that is too long, but not by much."""
    rows = np.arange(0, longest + 1, max(_STRIDE / 2, longest / _MOST_STRIDES))[:, None] * (0, 1)
    blocked = np.isnan(judge.bound_prefixes(rows, np.zeros(2), SURE).excess)
    return max(float(rows[blocked.argmax(), 1]), _STRIDE / 2) if blocked.any() else longest
