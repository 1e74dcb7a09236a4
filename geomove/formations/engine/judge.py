"""The judge of many moves: rows of numbers in, excess and landing out.

Each motion has a subclass, which describes the table to its kernel and calls it. What is the same
for every motion is here: the threads, the sieve and its second pass, and the users' house rules,
which are asked about the moves that the kernel lets by.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from geomove.formations.engine.codes import RULES, UNSURE
from geomove.formations.engine.threads import in_shares
from geomove.formations.model.geometry import TOLERANCE, Floats, Pose
from geomove.formations.model.losses import Losses
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, may_move
from geomove.formations.model.position import Position
from geomove.formations.rules.house import Moves, asked
from geomove.formations.rules.move import Kind

Codes = NDArray[np.uint8]

NO_SPREADS = np.empty(0)
# A sieve takes seconds to compile, which is worth it only for a caller with this many moves.
WORTH_SIFTING = 20_000
# A house rule's amounts are in any unit, so they are squeezed to an excess of less than this.
# Then it need not be asked about a move that the kernel has already found worse.
_HOUSE_EXCESS = 0.3
# A house rule may build polygons for all the moves that it is given, so they come in batches.
_HOUSE_BATCH = 32_768


class Outcome(NamedTuple):
    """An array for each result. `excess` is by how much a move breaks the rule `code`."""

    code: Codes
    x: Floats
    y: Floats
    facing: Floats
    length: Floats
    excess: Floats

    @classmethod
    def of(cls, codes: Codes, results: Floats) -> Outcome:
        # To unpack an array is slow, and a search comes here thousands of times.
        return cls(codes, results[0], results[1], results[2], results[3], results[4])


class Judge(ABC):
    """Judges one `kind` of move by one `mover` with one `scout`, which sets out from `start`.

    A move is legal only if it has `margin` to spare, as the referee's verdict measures that.
    `rule_ids` gives the id of each code, and "" for a legal move. Wherever a method takes
    `give_up`, a row whose excess passes that is dropped early, and has NaN for its results.
    """

    start: Pose

    def __init__(
        self,
        position: Position,
        mover: Formation,
        scout: str,
        target: Formation | None,
        kind: Kind,
        margin: float,
        losses: Losses | None = None,
    ) -> None:
        self.position, self.mover, self.scout, self.target = position, mover, scout, target
        self.kind, self.margin, self.losses = kind, margin, losses
        self.rule_ids = (*RULES, *(rule.id for rule in position.rules.house))
        # The tolerance lets every gap be a little short, which a margin must not be.
        self.kernel_margin = margin + 2 * TOLERANCE if margin > 0 else 0.0

    @classmethod
    def of(
        cls,
        position: Position,
        mover: Formation,
        scout: str,
        target: Formation | None = None,
        **options: Any,
    ) -> Self:
        """The judge that the constructor gives, which the position keeps between calls."""
        chosen = frozenset(option for option in options.items() if option[1])
        return position.memo(
            (cls, mover, scout, target, chosen),
            lambda: cls(position, mover, scout, target, **options),
        )

    # For searches and proofs, whose rows are trusted.

    def __call__(self, rows: Floats, give_up: float = math.inf) -> Outcome:
        """The outcome of each whole move."""
        return self.with_house_rules(rows, self.run_kernel(rows, give_up, lands=True), give_up)

    def prefixes(self, rows: Floats, give_up: float = math.inf) -> Outcome:
        """The outcome of the first steps of each move: the path is tested, but no landing."""
        return self.run_kernel(rows, give_up, lands=False)

    def bound(self, middles: Floats, spreads: Floats, give_up: float = math.inf) -> Outcome:
        """Judge boxes of moves, each holding those within `spreads` of one of the `middles`.

        Every move in a box breaks a rule by at least its excess. House rules are left out.
        """
        return self.run_kernel(middles, give_up, lands=True, spreads=spreads)

    def bound_prefixes(
        self, middles: Floats, spreads: Floats, give_up: float = math.inf
    ) -> Outcome:
        """As `bound`, for boxes of first steps."""
        return self.run_kernel(middles, give_up, lands=False, spreads=spreads)

    # For `check_many`, whose moves are a user's.

    def verdicts(self, turns: Any, threads: int | None, landings: bool) -> tuple[Codes, Floats]:
        """The code of each move as a user gave it, and its results.

        With `landings` those are x, y, facing and, for a charge, length. Otherwise there are none.
        """
        rows, house_rules = self.read_rows(turns), self.position.rules.house
        columns = (4 if self.kind == "charge" else 3) if landings or house_rules else 0
        if len(rows) >= WORTH_SIFTING and self.can_sift(turns):
            codes, results = _on_threads(self.sift, rows, columns, threads)
            if len(unsure := np.flatnonzero(codes == np.uint8(UNSURE))):
                self.check_unsure(turns, unsure)
                second_pass = _on_threads(self.settle, rows[unsure], columns, threads)
                codes[unsure], results[:, unsure] = second_pass
        else:
            codes, results = _on_threads(self.settle, rows, columns, threads)
        if house_rules:
            broken = list(self._broken_house_rules(rows, Landings(*results[:3]), codes == 0))
            for code, picked, _ in reversed(broken):
                codes[picked], results[:, picked] = code, np.nan
        return codes, results if landings else np.empty((0, len(rows)))

    # What each motion's judge provides.

    @abstractmethod
    def run_kernel(
        self, rows: Floats, give_up: float, lands: bool, spreads: Floats = NO_SPREADS
    ) -> Outcome:
        """The kernel's outcome of whole moves if it `lands`, and of boxes if it has `spreads`."""

    @abstractmethod
    def settle(self, rows: Floats, codes: Codes, results: Floats, start: int, stop: int) -> None:
        """Have the kernel write the verdicts on a user's rows, from `start` up to `stop`.

        It writes as many of the results as there is room for, which may be none.
        """

    @abstractmethod
    def sift(self, rows: Floats, codes: Codes, results: Floats, start: int, stop: int) -> None:
        """As `settle`, but by the sieve, which is quicker and leaves some codes UNSURE."""

    @abstractmethod
    def can_sift(self, turns: Any) -> bool:
        """Whether the sieve can judge these moves on this table."""

    def read_rows(self, turns: Any) -> Floats:
        return self.position.motion.read_rows(turns, self.kind == "charge")

    def check_unsure(self, turns: Any, unsure: NDArray[np.intp]) -> None:  # noqa: B027
        """Refuse a malformed move among those, if `read_rows` left it to the sieve to find them."""

    # What they share.

    def barring_rule(self) -> str:
        """The rule that every simple move or charge breaks before it starts, or ""."""
        position, mover = self.position, self.mover
        if not may_move(mover):
            return "no-order"
        if position.motion.declares_engagement:
            return ""
        within = position.rules.engage_gap + self.margin
        too_near = self.target and self.margin > 0 and position.enemies(mover, mover.body, within)
        return "engaged" if too_near or position.engaged(mover) else ""

    def with_house_rules(self, rows: Floats, outcome: Outcome, give_up: float) -> Outcome:
        """The kernel's outcome of whole moves, changed in place where a house rule is worse."""
        if not self.position.rules.house:
            return outcome
        played, landings = self.position.motion.plain(self.mover, rows), Landings(*outcome[1:4])
        hopeful = outcome.excess < _HOUSE_EXCESS
        for code, picked, amounts in self._broken_house_rules(played, landings, hopeful):
            squeezed = _HOUSE_EXCESS - _HOUSE_EXCESS**2 / (_HOUSE_EXCESS + amounts)
            excess = np.maximum(squeezed, 2 * TOLERANCE)
            worse = excess > outcome.excess[picked]
            outcome.code[picked[worse]], outcome.excess[picked[worse]] = code, excess[worse]
        dropped = np.flatnonzero(outcome.excess > give_up)
        for column in outcome[1:]:
            column[dropped] = np.nan
        return outcome

    def forbidden(self, rows: Floats, landings: Floats) -> NDArray[np.bool_]:
        """Which moves break a house rule, given their `landings`: x, y and facing."""
        broken = np.zeros(len(rows), bool)
        for _, picked, _ in self._broken_house_rules(rows, Landings(*landings), ~broken):
            broken[picked] = True
        return broken

    def _broken_house_rules(
        self, rows: Floats, landings: Landings, wanted: NDArray[np.bool_]
    ) -> Iterator[tuple[int, NDArray[np.intp], Floats]]:
        """Each house rule's code, the `wanted` rows that break it, and by how much."""
        if not rows.shape[1]:
            return
        moving = np.flatnonzero(wanted & ~np.isnan(rows[:, 0]))
        for first in range(0, len(moving), _HOUSE_BATCH):
            picked = moving[first : first + _HOUSE_BATCH]
            moves = Moves(
                self.position, self.mover, self.scout, rows, landings, picked,
                kind=self.kind, target=self.target, losses=self.losses,
            )  # fmt: skip
            for code, rule in enumerate(self.position.rules.house, len(RULES)):
                amounts = asked(rule, moves)
                broken = np.flatnonzero(amounts > 0)
                yield code, picked[broken], amounts[broken]


def _on_threads(
    judge_share: Callable[..., None], rows: Floats, columns: int, threads: int | None
) -> tuple[Codes, Floats]:
    codes, results = np.empty(len(rows), np.uint8), np.empty((columns, len(rows)))
    in_shares(partial(judge_share, rows, codes, results), len(rows), threads)
    return codes, results


def judge_for(
    position: Position,
    mover: Formation,
    scout: str,
    target: Formation | None = None,
    **options: Any,
) -> Judge:
    """The position's judge of simple moves, or of charges on `target`.

    Every motion's takes a `margin`. Its class says what other `options` it has.
    """
    return position.motion.judge_class.of(position, mover, scout, target, **options)


def for_kernel(array: Floats) -> Floats:
    """The array in the one layout that kernels are compiled for."""
    if array.dtype == float and array.flags.carray:
        return array
    return np.array(array, float, order="C")
