"""Proving that no chain meets a goal.

All chains are split into boxes. A box is discarded when its middle chain breaks a rule by more
than any chain in the box could mend, and is otherwise halved. If no box is left, there is no
legal chain.

The boxes span the links' headings, not their turns. Changing one heading shifts the rest of the
chain without swinging it, so a box of headings holds a far tighter bundle of chains.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from geomove.formations.geometry import TOLERANCE, Floats
from geomove.formations.planning.goal import Goal, padded

# The kernel's overlap can exceed the referee's by a factor of √2 at a corner; this covers it.
_SURE = 3 * TOLERANCE
# The parts of chains that longer ones grow from are split down to this spread, in degrees.
_STEM_SPREAD = 12.0
_FEW_BOXES = 300


class Attempt(NamedTuple):
    """Whether the proof is complete. If not, `leads` are the middles of the boxes left."""

    proved: bool
    boxes: int
    leads: Floats


class _Boxes(NamedTuple):
    headings: Floats
    spreads: Floats

    @property
    def turns(self) -> Floats:
        turns = self.headings.copy()
        turns[:, 1:] -= self.headings[:, :-1]
        return turns


class _OutOfBudget(Exception):
    def __init__(self, boxes: _Boxes) -> None:
        self.boxes = boxes


def prove(goal: Goal, budget: int) -> Attempt:
    """Try to show that nothing meets `goal`, by testing no more than `budget` boxes."""
    prover = _Prover(goal, budget)
    stems = _Boxes(np.empty((1, 0)), np.empty((1, 0)))
    try:
        for links in range(1, goal.links[-1] + 1):
            grown = prover.extended(stems)
            if links in goal.links:
                prover.sift(grown, whole=True)
            if links < goal.links[-1]:
                stems = prover.sift(grown, whole=False)
    except _OutOfBudget as stopped:
        left = stopped.boxes.turns
        leads = left[:: len(left) // 20_000 + 1] if left.shape[1] in goal.links else left[:0]
        return Attempt(False, prover.tested, padded(leads, goal.links[-1]))
    return Attempt(True, prover.tested, np.empty((0, goal.links[-1])))


class _Prover:
    def __init__(self, goal: Goal, budget: int) -> None:
        self.goal, self.budget, self.tested = goal, budget, 0

    def extended(self, stems: _Boxes) -> _Boxes:
        """Each box with one more link, at any heading that it may take."""
        middle, spread = (part[:, -1] if part.shape[1] else np.zeros(1) for part in stems)
        most, arc = self.goal.scene.max_turn + _SURE, self.goal.arc + _SURE
        low, high = (
            np.maximum(middle - spread - most, -arc),
            np.minimum(middle + spread + most, arc),
        )
        return _Boxes(
            np.column_stack([stems.headings, (low + high) / 2]),
            np.column_stack([stems.spreads, (high - low) / 2]),
        )

    def sift(self, boxes: _Boxes, whole: bool) -> _Boxes:
        """Discard and halve: whole chains until none is left, and stems until they are narrow."""
        scene = self.goal.scene
        levers = np.full(boxes.spreads.shape[1], scene.stride)
        levers[-1] = math.sqrt(scene.lever * scene.stride) if whole else scene.stride
        while len(boxes.headings):
            wide = boxes.spreads.max()
            if not whole and wide <= _STEM_SPREAD:
                break
            if self.tested + 2 * len(boxes.headings) > self.budget or wide < TOLERANCE:
                raise _OutOfBudget(boxes)
            boxes = _halved(boxes, levers)
            while len(boxes.headings) < _FEW_BOXES and boxes.spreads.max() > _STEM_SPREAD:
                boxes = _halved(boxes, levers)
            self.tested += len(boxes.headings)
            outcome = scene.judge(boxes.turns, _SURE, whole, boxes.spreads)
            open_ = (outcome.excess <= _SURE) & (
                self.goal.misses(outcome, boxes.spreads, whole) <= _SURE
            )
            rows = np.flatnonzero(open_)
            boxes = _Boxes(boxes.headings.take(rows, 0), boxes.spreads.take(rows, 0))
        return boxes


def _halved(boxes: _Boxes, levers: Floats) -> _Boxes:
    """Each box as two, cut across the heading that moves the chain most."""
    link = int((boxes.spreads.max(axis=0) * levers).argmax())
    headings, spreads = (np.repeat(part, 2, axis=0) for part in boxes)
    spreads[:, link] /= 2
    headings[0::2, link] -= spreads[0::2, link]
    headings[1::2, link] += spreads[1::2, link]
    return _Boxes(headings, spreads)
