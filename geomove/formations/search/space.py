"""The moves of one mover, as the search and the proof see them: rows of numbers.

A row has a few columns for each step of a move, and NaN after its last step. Each motion has a
`Space`, which says what the columns mean, and each question a `Goal`, which says what a move
costs. All else in the search and the proof is shared.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from geomove.core.errors import BadArgument
from geomove.formations.engine.judge import Judge, Outcome
from geomove.formations.model.geometry import TOLERANCE, Floats, Point
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.search.pool import Pool
from geomove.formations.search.ways import Ways

# The excess that rules a box out. At a corner the kernel's can be √2 times the referee's.
SURE = 3 * TOLERANCE

NO_RUNS = np.empty((0, 2))


class Boxes(NamedTuple):
    """Bundles of moves. Each holds those within `spreads` of one of the `middles`.

    Where a charge stops at an enemy, `runs` may narrow each box to a range of that last distance.
    Unless the boxes are `whole`, they hold only the first steps of moves.
    """

    middles: Floats
    spreads: Floats
    runs: Floats = NO_RUNS
    whole: bool = True

    def take(self, rows: np.ndarray) -> Boxes:
        runs = self.runs.take(rows, axis=0) if len(self.runs) else self.runs
        return self._replace(middles=self.middles.take(rows, axis=0), runs=runs)


class Prover(Protocol):
    def sift(self, boxes: Boxes, down_to: float = 0.0) -> Boxes:
        """Discard and halve, until no box is left or those left are no coarser than `down_to`."""


class Space(ABC):
    """The moves that `judge` judges, each column from its `low` to its `high`.

    A step takes `step_width` columns, the first of which is its turn in degrees. `scales` has, for
    each column, the change that moves a landing about as far as a degree of turn does.
    """

    def __init__(
        self, judge: Judge, low: Floats, high: Floats, scales: Floats, step_width: int
    ) -> None:
        self.judge, self.step_width, self.width = judge, step_width, len(low)
        self.low, self.high, self.scales = low, high, scales

    # What a row means.

    @abstractmethod
    def turns(self, row: Floats) -> Turns:
        """The move, as the referee takes it."""

    def turning(self, rows: Floats) -> Floats:
        """The total of each move's turns, in degrees."""
        return total(np.abs(rows[:, :: self.step_width]))

    def step_counts(self, rows: Floats) -> Floats:
        return total(~np.isnan(rows[:, :: self.step_width]))

    @abstractmethod
    def rounded(self, rows: Floats, places: int) -> Floats:
        """The rows with their turns to so many decimal `places`, and all else about as finely."""

    @property
    @abstractmethod
    def furthest(self) -> float:
        """No move lands `at` further than this from the judge's start."""

    # Where to search.

    @abstractmethod
    def guesses(self, goal: Goal, breadth: int, ceiling: float) -> Pool:
        """Moves of every kind to search from, with work in proportion to `breadth`.

        Those that must cost more than `ceiling` may be left out.
        """

    def exact_guesses(self, goal: Goal, breadth: int, ceiling: float) -> Sequence[Pool]:
        """Moves that may fit a gap exactly, which no search would hit by chance."""
        return ()

    def following(self, ways: Sequence[Floats]) -> Floats:
        """Moves that keep near each of some ways, which are given as points."""
        return np.empty((0, self.width))

    def ending_at(self, rows: Floats, to: Point, facing: float | None) -> Floats:
        """These moves, with their ends changed so as to land nearer that place and facing."""
        return rows

    @abstractmethod
    def covering(self, breadth: int, leeway: float) -> Iterator[Floats]:
        """Batches of moves that land all over the reach.

        Those whose first steps break a rule by more than `leeway` may be left out.
        """

    @property
    def fits_exactly(self) -> bool:
        """Whether there is a gap in range that a move in round figures would miss."""
        return False

    def places(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats, Floats]:
        """An x, a y and a facing for each move. A search takes those that lie close for alike."""
        return outcome.x, outcome.y, outcome.facing

    # How to prove.

    @property
    def complete(self) -> bool:
        """Whether the rules allow no move of its kind that it leaves out, as a proof needs."""
        return True

    @abstractmethod
    def branch(self, prover: Prover) -> None:
        """Have `prover.sift` boxes that between them hold every move."""

    def judged(self, boxes: Boxes) -> Outcome:
        """The outcome of each middle move, with an excess that no move in its box can mend."""
        bound = self.judge.bound if boxes.whole else self.judge.bound_prefixes
        return bound(boxes.middles, boxes.spreads, SURE)

    def halved(self, boxes: Boxes) -> Boxes:
        """Each box cut in two, across the column that moves it most."""
        halves = boxes.take(np.repeat(np.arange(len(boxes.middles)), 2))
        column = int((boxes.spreads / self.scales[: len(boxes.spreads)]).argmax())
        spreads = boxes.spreads.copy()
        spreads[column] /= 2
        halves.middles[0::2, column] -= spreads[column]
        halves.middles[1::2, column] += spreads[column]
        return halves._replace(spreads=spreads)

    def coarseness(self, boxes: Boxes) -> float:
        """The widest spread, in degrees or what counts as much."""
        return float((boxes.spreads / self.scales[: len(boxes.spreads)]).max(initial=0))

    @abstractmethod
    def drift(self, boxes: Boxes) -> tuple[float, float]:
        """How far, and by how many degrees, a landing may be from the outcome of its box.

        For boxes that are not whole, that is after any further steps.
        """


@dataclass(frozen=True)
class Goal(ABC):
    """A legal move in `space`, at the least cost. Costs are on the scale of lengths in UD.

    A search follows up the first steps of a move if they break a rule by `leeway` or less, in
    the hope of mending them. Where there are `ways`, it prefers steps that need no detour.
    """

    space: Space
    leeway: float = 0.12
    ways: Ways | None = None
    whole_degrees: bool = False

    # What a UD of detour adds to the promise of a move's first steps.
    detour_cost: ClassVar[float] = 0.3

    @property
    def judge(self) -> Judge:
        return self.space.judge

    @abstractmethod
    def weigh(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        """The cost of each whole move, and by how much it breaks a rule or misses the goal."""

    @property
    def floor(self) -> float:
        """No move costs less than this."""
        return -math.inf

    @property
    def widens(self) -> bool:
        """Whether a search should look more widely if its best move is far above the floor."""
        return self.floor > -math.inf

    def promise(self, rows: Floats, outcome: Outcome) -> Floats:
        """About the least that a move can cost if it starts with each of these first steps."""
        return np.zeros(len(rows))

    def longest_way(self, cost: float) -> float:
        """No move that costs less than `cost` goes further than this."""
        return math.inf

    def endings(self, rows: Floats) -> Floats:
        """These moves, with their last turns changed if the goal dictates them."""
        return rows

    def ruled_out(self, budget: int) -> bool:
        """Whether a shortcut of this goal's own proves, in so many boxes, that no move meets it."""
        return False

    def misses(self, boxes: Boxes, outcome: Outcome) -> Floats:
        """By how much every move in each box must miss the goal, whatever the rules say."""
        return np.zeros(len(outcome.x))


def tried(goal: Goal, rows: Floats, step: float = 12.0, give_up: float = math.inf) -> Pool:
    """The pool of these whole moves. It has NaN for those whose excess passes `give_up`."""
    if goal.whole_degrees:
        rows = goal.space.rounded(rows, 0)
    outcome = goal.judge(rows, give_up)
    cost, excess = goal.weigh(rows, outcome)
    places = goal.space.places(rows, outcome)
    return Pool(
        padded(rows, goal.space.width), cost, excess, *places, np.full(len(rows), float(step))
    )


def total(rows: np.ndarray) -> Floats:
    """The sum of each row of numbers that are positive or NaN."""
    sums: Floats = np.fmax(rows, 0) @ np.ones(rows.shape[1])
    return sums


def padded(rows: Floats, width: int) -> Floats:
    if rows.shape[1] == width:
        return rows
    wide = np.full((len(rows), width), np.nan)
    wide[:, : rows.shape[1]] = rows
    return wide


def require_plannable(position: Position, mover: Formation) -> None:
    if mover.move > (most := position.motion.planned_move):
        raise BadArgument(
            f"{mover.name} has a move of {mover.move}; the limit for the planners is"
            f" {most}. Lower it, or lay the chain yourself and check it."
        )
