"""Chains as the search and the proof see them: a row has a turn for each link.

A box of chains spans the links' headings, not their turns. Changing one heading shifts the rest
of the chain without swinging it, so a box of headings holds a far tighter bundle of chains.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from geomove.formations.chains import beam, exact_fits, starts
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import full_run
from geomove.formations.engine.judge import Outcome
from geomove.formations.model.geometry import Floats, Point, shortest_turn
from geomove.formations.model.pieces import footprint
from geomove.formations.search.pool import Pool
from geomove.formations.search.space import NO_RUNS, SURE, Boxes, Goal, Prover, Space

# The boxes of prefixes are halved down to this spread, in degrees, before longer chains grow from
# them. Finer ones would multiply the work at every link.
_PREFIX_SPREAD = 12.0
# A range of runs is halved while it is longer than this for each degree of the widest heading.
_RUN_A_DEGREE = 0.2
# A fan of last turns spans a circle. One part in so many of that suits the link before.
_LAST_TURN_SHARE = 12


class ChainSpace(Space):
    """Chains with one of those numbers of `links`, none pointing over `arc` from the start."""

    judge: ChainJudge

    def __init__(
        self, judge: ChainJudge, links: range | None = None, arc: float = math.inf
    ) -> None:
        self.links, self.arc = links or range(1, max(judge.mover.move, 1) + 1), arc
        most = np.full(self.links[-1], judge.limits.max_turn)
        super().__init__(judge, -most, most, np.ones(len(most)), step_width=1)

    def turns(self, row: Floats) -> tuple[float, ...]:
        return tuple(turn + 0.0 for turn in row.tolist() if turn == turn)

    def rounded(self, rows: Floats, places: int) -> Floats:
        return np.round(rows, places)

    @property
    def furthest(self) -> float:
        return self._onward(0)

    def guesses(self, goal: Goal, breadth: int, ceiling: float) -> Pool:
        return beam.beam_search(goal, self.links, self.arc, breadth, ceiling)

    def exact_guesses(self, goal: Goal, breadth: int, ceiling: float) -> Sequence[Pool]:
        return list(exact_fits.exact_fit_pools(goal, self.links, self.arc, breadth, ceiling))

    def following(self, ways: Sequence[Floats]) -> Floats:
        return starts.following(self.judge, self.links, ways)

    def ending_at(self, rows: Floats, to: Point, facing: float | None) -> Floats:
        if facing is None:
            return rows
        # A chain can only end on the facing one way, so vary the link before instead.
        ended = rows.copy()
        if rows.shape[1] > 1:
            ended[:, -2] += rows[:, -1] / _LAST_TURN_SHARE
        ended[:, -1] = shortest_turn(facing - self.judge.start.facing - ended[:, :-1].sum(axis=1))
        return np.clip(ended, self.low[0], self.high[0])

    def covering(self, breadth: int, leeway: float) -> Iterator[Floats]:
        return starts.covering(self.judge, breadth, leeway)

    @cached_property
    def fits_exactly(self) -> bool:
        return len(exact_fits.tight_gaps(self.judge)) > 0

    def branch(self, prover: Prover) -> None:
        """Link by link: each prefix that is not ruled out is given one more, at any heading."""
        prefixes, slide = Boxes(np.empty((1, 0)), np.empty(0), whole=False), self.judge.limits.slide
        for links in range(1, self.width + 1):
            grown = self._extended(prefixes)
            if links in self.links:
                runs = np.tile((0.0, slide), (len(grown.middles), 1)) if slide else NO_RUNS
                prover.sift(grown._replace(runs=runs, whole=True))
            if links < self.width:
                prefixes = prover.sift(grown, down_to=_PREFIX_SPREAD)

    def judged(self, boxes: Boxes) -> Outcome:
        if boxes.whole and len(boxes.runs):
            return self.judge.bound_runs(boxes.middles, boxes.spreads, boxes.runs, SURE)
        return super().judged(boxes)

    def halved(self, boxes: Boxes) -> Boxes:
        halves, limits = boxes.take(np.repeat(np.arange(len(boxes.middles)), 2)), self.judge.limits
        sways = boxes.spreads * limits.stride
        if boxes.whole:
            sways[-1] *= math.sqrt(limits.lever / limits.stride)
        # Where a body only grazes an enemy, its run is in doubt however small the box. So the
        # range of runs is halved too.
        slide = halves.runs[0, 1] - halves.runs[0, 0] if len(halves.runs) else 0.0
        if slide > _RUN_A_DEGREE * sways.max():
            halves.runs[0::2, 1] -= slide / 2
            halves.runs[1::2, 0] += slide / 2
            return halves
        link, spreads = int(sways.argmax()), boxes.spreads.copy()
        spreads[link] /= 2
        for half, shift in enumerate((-spreads[link], spreads[link])):
            halves.middles[half::2, link] += shift
            halves.middles[half::2, link + 1 : link + 2] -= shift  # the next keeps its heading
        return halves._replace(spreads=spreads)

    def drift(self, boxes: Boxes) -> tuple[float, float]:
        stride, spreads = self.judge.limits.stride, boxes.spreads
        if not boxes.whole:
            return math.radians(spreads.sum() * stride) + self._onward(len(spreads)), math.inf
        sway = spreads.sum() * stride + spreads[-1] * max(self._tail - stride, 0)
        return math.radians(sway), float(spreads[-1])

    def body_drift(self, boxes: Boxes) -> float:
        """How far any point of a landed body may be from where the outcome of its box has it."""
        limits, spreads = self.judge.limits, boxes.spreads
        slide = boxes.runs[0, 1] - boxes.runs[0, 0] if len(boxes.runs) else 0.0
        sway = spreads[:-1].sum() * limits.stride + spreads[-1] * limits.lever
        return float(math.radians(sway) + slide / 2)

    def _onward(self, laid: int) -> float:
        """The furthest that `at` can land from the far edge of so many links."""
        limits = self.judge.limits
        return limits.half_link + (self.width - laid - 1) * limits.stride + self._tail

    @cached_property
    def _tail(self) -> float:
        """The furthest from the last link's pivot to `at`."""
        judge = self.judge
        aside = judge.limits.half_link + abs(footprint(judge.mover).scout_offset(judge.scout))
        return math.hypot(full_run(judge.mover, judge.position.rules), aside)

    def _extended(self, prefixes: Boxes) -> Boxes:
        """Each box with one more link, at any heading that it may take."""
        turns, spreads = prefixes.middles, prefixes.spreads
        spread, turn = self.judge.limits.max_turn + SURE + spreads[-1:].sum(), np.zeros(len(turns))
        if spread > self.arc:
            spread, turn = self.arc + SURE, -turns.sum(axis=1)
        return Boxes(np.column_stack([turns, turn]), np.append(spreads, spread), whole=False)
