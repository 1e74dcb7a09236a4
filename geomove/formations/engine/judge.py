"""The judge of many moves: rows of numbers in, excess and landing out.

The kernel goes first, and the users' house rules are asked about what survives it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geomove.formations.chains.kernel.scene import NO_PAIRS, NO_SPREADS, ChainScene
from geomove.formations.chains.links import ChainLimits, chain_limits
from geomove.formations.manoeuvres.kernel.scene import ManoeuvreScene
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.model.losses import Losses
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.rules.house import Moves, asked
from geomove.formations.rules.move import Kind

# A house rule's amounts are in any unit, so they are squeezed to an excess of less than this.
# Then it need not be asked about a move that the kernel has already found worse.
_HOUSE_EXCESS = 0.3
_HOUSE_BATCH = 32_768


class Outcome(NamedTuple):
    """An array for each result. `excess` is by how much a move breaks the rule `code`."""

    code: NDArray[np.uint8]
    x: Floats
    y: Floats
    facing: Floats
    length: Floats
    excess: Floats


class Judge:
    """Judges the moves of one `mover` with one `scout`. Get one from `judge_for`.

    `rule_ids` gives the id of each code, and "" for a legal move.
    """

    def __init__(
        self,
        position: Position,
        mover: Formation,
        scout: str,
        target: Formation | None,
        losses: Losses | None,
        marked: bool,
        margin: float,
        offset: float,
    ) -> None:
        self.position, self.mover, self.scout = position, mover, scout
        self.target, self.losses, self.margin = target, losses, margin
        self.kind: Kind = "flight" if losses else "charge" if target or marked else "move"
        # The tolerance lets every gap be a little short, which a margin must not be.
        margin = margin + 2 * TOLERANCE if margin > 0 else 0.0
        self._scene: ChainScene | ManoeuvreScene
        if position.rules.motion == "chain":
            self.start, fled = footprint(mover).start(scout), losses.engaged if losses else ()
            self._scene = ChainScene(
                position, mover, scout, target, fled, marked, self.limits, margin
            )
        else:
            self.start, charge = footprint(mover).pose, self.kind == "charge"
            self._scene = ManoeuvreScene(position, mover, target, charge, margin, offset)
        self.rule_ids = (*self._scene.rule_ids, *(rule.id for rule in position.rules.house))

    @cached_property
    def limits(self) -> ChainLimits:
        """The bounds of its moves, if they are chains."""
        return chain_limits(self.mover, self.scout, self.position.rules, self.kind == "charge")

    def __call__(
        self,
        rows: Floats,
        give_up: float = math.inf,
        lands: bool = True,
        spreads: Floats = NO_SPREADS,
        runs: Floats = NO_PAIRS,
        marks: Floats = NO_PAIRS,
        origins: Floats = NO_PAIRS,
        drift: float = 0.0,
    ) -> Outcome:
        """The outcome of each row. It is NaN for one whose excess passes `give_up`.

        Unless it `lands`, a row is the first part of a move, and only its path is tested. With
        `spreads` and `runs` it is the middle of a box of moves, and its excess is one that
        none of them can mend; its length is that at the least run that is left. `marks` has the
        x, and then the y, of a point to charge for each row.

        With `origins`, each row is the last part of a chain, laid from its own x, y and facing
        in the mover's range, which is known to within `drift`. Whatever the links before might
        have waived is waived. House rules are asked only about whole, single moves.
        """
        codes, results = self._scene.judge(
            rows, give_up, lands, spreads, runs, marks, origins, drift
        )
        # To unpack an array is slow, and a search comes here thousands of times.
        outcome = Outcome(codes, results[0], results[1], results[2], results[3], results[4])
        if self.position.rules.house and lands and not len(spreads) and not len(origins):
            hopeful = outcome.excess < _HOUSE_EXCESS
            played = self.position.motion.plain(rows)
            for code, picked, amounts in self._broken_house_rules(played, results, hopeful):
                squeezed = _HOUSE_EXCESS - _HOUSE_EXCESS**2 / (_HOUSE_EXCESS + amounts)
                excess = np.maximum(squeezed, 2 * TOLERANCE)
                worse = excess > outcome.excess[picked]
                codes[picked[worse]], outcome.excess[picked[worse]] = code, excess[worse]
            results[:, outcome.excess > give_up] = np.nan
        return outcome

    def far_edges(self, rows: Floats) -> Landings:
        """Where the last link of each chain ends, whatever rules it breaks."""
        assert isinstance(self._scene, ChainScene)
        return Landings(*self._scene.far_edges(rows))

    def verdicts(self, turns: object, threads: int | None) -> tuple[NDArray[np.uint8], Floats]:
        """The code of each move as a user gave it; then x, y, facing and, for a charge, length."""
        read = partial(self.position.motion.read_rows, turns, self.kind == "charge")
        if isinstance(self._scene, ChainScene):
            codes, results = self._scene.verdicts(read(), threads)
        else:  # to check very many steps first would take as long as judging them
            codes, results = self._scene.verdicts(turns, threads)
        if self.position.rules.house:
            broken = list(self._broken_house_rules(read(), results, codes == 0))
            for code, picked, _ in reversed(broken):
                codes[picked] = code
                for column in results:
                    column[picked] = np.nan
        return codes, results

    def forbidden(self, rows: Floats, landings: Floats) -> NDArray[np.bool_]:
        """Which moves break a house rule, given their `landings`: x, y and facing."""
        broken = np.zeros(len(rows), bool)
        for _, picked, _ in self._broken_house_rules(rows, landings, ~broken):
            broken[picked] = True
        return broken

    def _broken_house_rules(
        self, rows: Floats, results: Floats, wanted: NDArray[np.bool_]
    ) -> Iterator[tuple[int, NDArray[np.intp], Floats]]:
        """Each house rule's code, the `wanted` rows that break it, and by how much."""
        if not rows.shape[1]:
            return
        moving = np.flatnonzero(wanted & ~np.isnan(rows[:, 0]))
        for first in range(0, len(moving), _HOUSE_BATCH):
            picked = moving[first : first + _HOUSE_BATCH]
            moves = Moves(
                self.position, self.mover, self.scout, rows, Landings(*results[:3]), picked,
                kind=self.kind, target=self.target, losses=self.losses,
            )  # fmt: skip
            for code, rule in enumerate(self.position.rules.house, len(self._scene.rule_ids)):
                amounts = asked(rule, moves)
                broken = np.flatnonzero(amounts > 0)
                yield code, picked[broken], amounts[broken]


def judge_for(
    position: Position,
    mover: Formation,
    scout: str,
    target: Formation | None = None,
    *,
    losses: Losses | None = None,
    marked: bool = False,
    margin: float = 0.0,
    offset: float = 0.0,
) -> Judge:
    """The judge of a simple move; of a charge on `target`; or of a flight after `losses`.

    If `marked`, it is of a charge on a point, which is given with each row. A move is legal
    only if it has `margin` to spare, as the referee's verdict measures that. A charge by wheels
    or pivots is aligned at `offset`.
    """
    key = ("judge", mover, scout, target, losses and losses.threat.name, marked, margin, offset)
    return position.memo(
        key, lambda: Judge(position, mover, scout, target, losses, marked, margin, offset)
    )
