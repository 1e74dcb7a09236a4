"""Proving that no move meets a goal, by branch and bound.

All moves are split into boxes. A box is discarded when its middle move breaks a rule by more
than any move in the box could mend, and is otherwise halved. If no box is left, there is no
legal move. House rules take no part, so what is proved holds without them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.search.space import SURE, Boxes, Goal, padded

# While there are fewer boxes than this, and they span more degrees than this, they are halved
# untested, since a test would rule out none of them.
_FEW_BOXES, _COARSE = 300, 12.0
# A goal's own shortcut may use one part in so many of the budget.
_SHORTCUT_SHARE = 3
# A search needs only a sample of the boxes that are left.
_MOST_LEADS = 10_000


class Attempt(NamedTuple):
    """Whether the proof is complete. If not, `leads` are the middles of the boxes left."""

    proved: bool
    leads: Floats


class _OutOfBudget(Exception):
    def __init__(self, boxes: Boxes) -> None:
        self.boxes = boxes


class _Prover:
    """Sifts the boxes that a space hands it, while there is budget `left`."""

    def __init__(self, goal: Goal, budget: int) -> None:
        self.goal, self.left = goal, budget

    def sift(self, boxes: Boxes, down_to: float = 0.0) -> Boxes:
        space = self.goal.space
        while len(boxes.middles) and not space.coarseness(boxes) <= down_to > 0:
            if 2 * len(boxes.middles) > self.left or space.coarseness(boxes) < TOLERANCE:
                raise _OutOfBudget(boxes)
            boxes = space.halved(boxes)
            if len(boxes.middles) >= _FEW_BOXES or space.coarseness(boxes) <= _COARSE:
                self.left -= len(boxes.middles)
                outcome = space.judged(boxes)
                excess = np.maximum(outcome.excess, self.goal.misses(boxes, outcome))
                boxes = boxes.take(np.flatnonzero(excess <= SURE))
        return boxes


def prove(goal: Goal, budget: int) -> Attempt:
    """Try to show that nothing meets `goal`, by testing no more than `budget` boxes."""
    width = goal.space.width
    if not goal.space.complete:
        return Attempt(False, np.empty((0, width)))
    try:
        if not goal.ruled_out(budget // _SHORTCUT_SHARE):
            goal.space.branch(_Prover(goal, budget - budget // _SHORTCUT_SHARE))
    except _OutOfBudget as stopped:
        left = stopped.boxes.middles if stopped.boxes.whole else np.empty((0, width))
        return Attempt(False, padded(left[:: len(left) // _MOST_LEADS + 1], width))
    return Attempt(True, np.empty((0, width)))
