"""Learning which of many landings pass some costly tests, by trying few of them.

Landings that are near each other mostly fare alike. So each is presumed to fare, in each test, as
the nearest landing that took that test did; and the next to try is the one that is least known.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from geomove.formations.model.geometry import Floats
from geomove.formations.model.pieces import Formation
from geomove.formations.results.reach import Ends

Flags = NDArray[np.bool_]

# A landing this near to one that failed is not worth a try, in UD.
_FINEST = 0.02


class Survey:
    """Each of the `tests` takes the number of a landing. `tries` counts the landings tried."""

    def __init__(self, poses: Floats, tests: Sequence[Callable[[int], bool]]) -> None:
        self._poses, self._tests = np.ascontiguousarray(poses.T, np.float32), list(tests)
        across = float(np.linalg.norm(np.ptp(poses, axis=0))) + 1
        # For each test, how far each landing is from the nearest that passed it, and that failed.
        self._to_pass, self._to_fail = np.full((2, len(tests), len(poses)), across, np.float32)
        self._tried, self.passed = np.zeros((2, len(poses)), bool)
        self.tries = 0

    def passes(self, landing: int) -> bool:
        """Whether a landing passes every test. It takes each once at most."""
        if self._tried[landing]:
            return bool(self.passed[landing])
        self._tried[landing], self.tries = True, self.tries + 1
        distances = np.sqrt(((self._poses - self._poses[:, landing, None]) ** 2).sum(axis=0))
        # The test that it is likeliest to fail goes first, which spares it the others.
        odds = self._to_pass[:, landing] / (self._to_fail[:, landing] + _FINEST)
        for test in sorted(range(len(self._tests)), key=lambda test: -odds[test]):
            passed = self._tests[test](landing)
            nearest = (self._to_pass if passed else self._to_fail)[test]
            np.minimum(nearest, distances, out=nearest)
            if not passed:
                return False
        self.passed[landing] = True
        return True

    def likely(self, clear_of_failures: float = 0.0) -> Flags:
        """The landings that passed, and those that are presumed to."""
        presumed = np.maximum(self._to_pass, clear_of_failures) <= self._to_fail
        return np.where(self._tried, self.passed, presumed.all(axis=0))

    def most_hopeful(self, among: Flags) -> int | None:
        """The untried landing that is furthest from failures, for how near it is to passes."""
        hopes = self._to_fail**2 / (self._to_fail + self._to_pass + _FINEST)
        return self._best(hopes.min(axis=0, initial=math.inf), among)

    def refined(self, tries: int, grain: float) -> Survey:
        """A copy that has tried up to so many more, along the edge of what passes."""
        survey = copy.copy(self)
        for key, value in vars(self).items():
            setattr(survey, key, value.copy() if isinstance(value, np.ndarray) else value)
        for _ in range(tries if self._tests else 0):
            if (landing := survey._most_doubtful(grain)) is None:
                break
            survey.passes(landing)
        return survey

    def _most_doubtful(self, grain: float) -> int | None:
        yes, no = self._to_pass.max(axis=0), self._to_fail.min(axis=0)
        doubts = np.minimum(yes, no) ** 2 / (np.maximum(yes, no) + _FINEST)
        return self._best(doubts, doubts > grain)

    def _best(self, scores: NDArray[np.float32], among: Flags) -> int | None:
        scores = np.where(among & ~self._tried, scores, 0)
        best = int(scores.argmax())
        return best if scores[best] > 0 else None


def poses_of(ends: Ends, mover: Formation) -> Floats:
    """A point for each landing, such that two are about as far apart as the bodies' corners."""
    radius, angles = 0.75 * math.hypot(mover.width / 2, mover.depth), np.radians(ends.facing)
    return np.column_stack([ends.x, ends.y, radius * np.sin(angles), radius * np.cos(angles)])
