"""The goal of a charge by a chain: the least length."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from geomove.formations.chains import edges
from geomove.formations.chains.last_links import no_last_link
from geomove.formations.chains.space import ChainSpace
from geomove.formations.engine.judge import Outcome
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation
from geomove.formations.search.pool import SAFE
from geomove.formations.search.space import SURE, Boxes, Goal, total

# A chain that breaks a rule by more than this is not asked which edge it ends on.
_HOPEFUL = 0.4
# A charger runs up to the tolerance into what halts it, and so into a wall that is flush with that.
_OVERRUN = 0.999 * TOLERANCE - SAFE


@dataclass(frozen=True, kw_only=True)
class Shortest(Goal):
    """A charge on `target` that is no longer than `longest`, and perhaps ends on one `edge`."""

    space: ChainSpace
    target: Formation
    edge: str | None = None
    longest: float = math.inf

    detour_cost: ClassVar[float] = 0.7

    def weigh(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        excess = np.maximum(outcome.excess - _OVERRUN, 0.0)
        if self.longest < math.inf:
            excess = np.maximum(excess, outcome.length - self.longest)
        if self.edge is not None:
            wrong, hopeful = np.full(len(rows), _HOPEFUL), np.flatnonzero(excess < _HOPEFUL)
            landings = Landings(outcome.x[hopeful], outcome.y[hopeful], outcome.facing[hopeful])
            mover, rules = self.judge.mover, self.judge.position.rules
            wrong[hopeful] = edges.wrong_edge(mover, self.target, self.edge, rules, landings)
            excess = excess + _HOPEFUL * np.tanh(wrong / _HOPEFUL) + (excess >= _HOPEFUL) / 10
        return outcome.length, excess

    def promise(self, rows: Floats, outcome: Outcome) -> Floats:
        if self.longest == math.inf:
            return outcome.length
        return np.where(outcome.length <= self.longest, outcome.length, math.inf)

    def longest_way(self, cost: float) -> float:
        return min(cost, self.longest)

    def ruled_out(self, budget: int) -> bool:
        return no_last_link(
            self.space.judge, self.longest, budget, self._off_edge if self.edge else None
        )

    def misses(self, boxes: Boxes, outcome: Outcome) -> Floats:
        misses = np.zeros(len(outcome.x))
        if self.longest < math.inf:
            misses = self._least_lengths(boxes, outcome) - self.longest
        if self.edge is not None and boxes.whole:
            left = np.flatnonzero(np.maximum(outcome.excess, misses) <= SURE)
            landings = Landings(outcome.x[left], outcome.y[left], outcome.facing[left])
            misses[left] = self._off_edge(landings, self.space.body_drift(boxes))
        return misses

    def _off_edge(self, landings: Landings, drift: float) -> np.ndarray:
        assert self.edge is not None
        mover, rules = self.judge.mover, self.judge.position.rules
        return edges.never_on_edge(mover, self.target, self.edge, rules, landings, drift)

    def _least_lengths(self, boxes: Boxes, outcome: Outcome) -> Floats:
        """A length that no charge in each box can beat."""
        limits, spreads = self.space.judge.limits, boxes.spreads
        doubts = spreads + np.append(0, spreads[:-1])
        straighter = total(np.minimum(np.abs(boxes.middles), doubts))
        drift = self.space.drift(boxes._replace(whole=True))[0]
        return outcome.length - limits.half_link * np.radians(straighter) - drift
