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
from geomove.formations.hot.scene import Outcome
from geomove.formations.planning.goal import Goal, padded

# The kernel's overlap can exceed the referee's by a factor of √2 at a corner; this covers it.
_SURE = 3 * TOLERANCE
# The parts of chains that longer ones grow from are split down to this spread, in degrees.
_STEM_SPREAD = 12.0
_FEW_BOXES = 300
_RUN_A_DEGREE = 0.2
_MOST_LEADS = 10_000


class Attempt(NamedTuple):
    """Whether the proof is complete. If not, `leads` are the middles of the boxes left."""

    proved: bool
    leads: Floats


class _Boxes(NamedTuple):
    """The turns of each box's middle chain, and how far each heading may differ in any box."""

    turns: Floats
    spreads: Floats


class _OutOfBudget(Exception):
    def __init__(self, boxes: _Boxes) -> None:
        self.boxes = boxes


def prove(goal: Goal, budget: int) -> Attempt:
    """Try to show that nothing meets `goal`, by testing no more than `budget` boxes."""
    prover, most = _Prover(goal, budget), goal.links[-1]
    stems = _Boxes(np.empty((1, 0)), np.empty(0))
    try:
        for links in range(1, most + 1):
            grown = prover.extended(stems)
            if links in goal.links:
                prover.sift(grown, whole=True)
            if links < most:
                stems = prover.sift(grown, whole=False)
    except _OutOfBudget as stopped:
        left = stopped.boxes.turns
        leads = left[:: len(left) // _MOST_LEADS + 1] if left.shape[1] in goal.links else left[:0]
        return Attempt(False, padded(leads, most))
    return Attempt(True, np.empty((0, most)))


def first_links(goal: Goal, spread: float, whole: bool) -> tuple[Floats, Outcome]:
    """The middle turns of the boxes of one link, no wider than `spread`, that are not ruled out."""
    most = goal.scene.max_turn + _SURE
    count = math.ceil(most / spread)
    turns = (np.arange(count)[:, None] + 0.5) * (2 * most / count) - most
    outcome = goal.scene.judge(turns, _SURE, whole, np.array([spread]))
    open_ = outcome.excess <= _SURE
    return turns[open_, 0], Outcome._make(column[open_] for column in outcome)


class _Prover:
    def __init__(self, goal: Goal, budget: int) -> None:
        self.goal, self.left = goal, budget

    def extended(self, stems: _Boxes) -> _Boxes:
        """Each box with one more link, at any heading that it may take."""
        turns, spreads = stems
        spread = self.goal.scene.max_turn + _SURE + spreads[-1:].sum()
        if spread <= self.goal.arc:
            return _Boxes(
                np.column_stack([turns, np.zeros(len(turns))]), np.append(spreads, spread)
            )
        ahead = np.column_stack([turns, -turns.sum(axis=1)])
        return _Boxes(ahead, np.append(spreads, self.goal.arc + _SURE))

    def sift(self, boxes: _Boxes, whole: bool) -> _Boxes:
        """Discard and halve: whole chains until none is left, and stems until they are narrow."""
        scene, (turns, spreads) = self.goal.scene, boxes
        levers = np.full(len(spreads), scene.stride)
        levers[-1] = math.sqrt(scene.lever * scene.stride) if whole else scene.stride
        rows = np.arange(len(turns))
        # Where a body only grazes an enemy, its run is in doubt however small the box. So the
        # range of runs is halved too.
        slide = scene.slide if whole else 0.0
        runs = np.broadcast_to((0.0, slide), (len(turns) if slide else 0, 2))
        while len(rows) and (whole or spreads.max() > _STEM_SPREAD):
            if 2 * len(rows) > self.left or spreads.max() < TOLERANCE:
                raise _OutOfBudget(_Boxes(turns[rows], spreads))
            rows = np.repeat(rows, 2)
            turns, runs = turns.take(rows, axis=0), runs.take(rows, axis=0) if slide else runs
            if slide > _RUN_A_DEGREE * (spreads * levers).max():
                slide /= 2
                runs[0::2, 1] -= slide
                runs[1::2, 0] += slide
            else:
                spreads = _halve(turns, spreads, levers)
            rows = np.arange(len(turns))
            if len(turns) >= _FEW_BOXES or spreads.max() <= _STEM_SPREAD:
                self.left -= len(turns)
                outcome = scene.judge(turns, _SURE, whole, spreads, runs)
                excess = np.maximum(outcome.excess, self.goal.misses(outcome, spreads, whole))
                rows = np.flatnonzero(excess <= _SURE)
        return _Boxes(turns[rows], spreads)


def _halve(twins: Floats, spreads: Floats, levers: Floats) -> Floats:
    """Make each pair of like boxes the halves of one, cut across the heading that counts most."""
    link = int((spreads * levers).argmax())
    spreads = spreads / np.where(np.arange(len(spreads)) == link, 2, 1)
    for half, shift in enumerate((-spreads[link], spreads[link])):
        twins[half::2, link] += shift
        twins[half::2, link + 1 : link + 2] -= shift  # the next link keeps its heading
    return spreads
