"""The judge of chains: it describes a mover and its surroundings to the kernel, and calls it."""

from __future__ import annotations

import math
import sys
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geomove.core.errors import BadArgument
from geomove.formations.chains.kernel import kernel, laying, records, sieve
from geomove.formations.chains.kernel.obstacles import RectRow, rects_of, surroundings
from geomove.formations.chains.links import chain_limits, full_run, lever
from geomove.formations.engine.codes import RULES
from geomove.formations.engine.judge import NO_SPREADS, Codes, Judge, Outcome, for_kernel
from geomove.formations.engine.records import Records, Scratch, filled
from geomove.formations.model import layouts
from geomove.formations.model.geometry import NO_LENGTH, TOLERANCE, Floats, Rect
from geomove.formations.model.losses import Losses
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint, may_move
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.rules.move import Kind

_SCENE, _PIECE, _RECT = records.scene(), records.piece(), records.rect()
_DOUBLE, _SINGLE = Scratch(records.lanes()), Scratch(records.lanes(np.float32))
# What the kernel is given for an array that a call has no use for.
_NONE, _TRUSTED = np.empty((0, 2)), np.empty(0, np.uint8)
# A target of no size, which `is_point`.
_POINT: RectRow = (0, 0, 0, 1, 0, 0, 0, 1)


class ChainJudge(Judge):
    """The judge of simple moves; of charges on `target`; or of a flight after `losses`.

    With `any_target` it is of charges on no formation in particular: see `charge_points`.
    """

    def __init__(
        self,
        position: Position,
        mover: Formation,
        scout: str,
        target: Formation | None,
        margin: float = 0.0,
        losses: Losses | None = None,
        any_target: bool = False,
    ) -> None:
        kind: Kind = "flight" if losses else "charge" if target or any_target else "move"
        super().__init__(position, mover, scout, target, kind, margin, losses)
        rules, shape, charge = position.rules, footprint(mover), kind == "charge"
        self.start = start = shape.start(scout)
        self.limits = limits = chain_limits(mover, scout, rules, charge)

        pieces, first_contact, first_strip = _pieces(mover, scout, rules, charge)
        levers = [piece[4] for piece in pieces]
        self._furthest = limits.half_link + max(mover.move - 1, 0) * limits.stride
        self._furthest += max(limits.lever, *levers) + self.kernel_margin
        near, self._ground = surroundings(
            position, mover, start.point, self._furthest, costs=not losses, distances=margin > 0
        )
        by_zone = charge and rules.charge_zone == "first" and rules.enemy_gap > TOLERANCE
        friends, enemies, waivable = self._grouped(near, by_zone)
        aim = [_POINT] if any_target else rects_of(target, start.point) if target else []
        rects = [*friends, *enemies, *waivable, *aim]

        dearest = max(self._ground.outlines["cost"].tolist(), default=0)
        self._fields: dict[str, Any] = {
            "x": start.x,
            "y": start.y,
            "facing": start.facing,
            "scout_offset": shape.scout_offset(scout),
            "left": -start.x,
            "bottom": -start.y,
            "right": position.size[0] - start.x,
            "top": position.size[1] - start.y,
            "half_link": limits.half_link,
            "stride": limits.stride,
            "full_run": full_run(mover, rules),
            "contact_lever": max(levers[first_contact:first_strip]),
            "max_turn": rules.max_turn,
            "arc": rules.flight_arc,
            "enemy_gap": rules.enemy_gap,
            "friend_gap": rules.friend_gap,
            "engage_gap": rules.engage_gap,
            "margin": self.kernel_margin,
            "roundoff": 0.0,
            "tolerance": TOLERANCE,
            "move": mover.move,
            "barred": RULES.index("" if losses else self.barring_rule()),
            "standing": RULES.index(self._rule_on_standing()),
            "charge": charge,
            "flight": kind == "flight",
            "waive_near_target": by_zone,
            "body_meets_first": first_contact > 0 and rules.first_met == "body",
            "cheap_links": mover.move // dearest if dearest else sys.maxsize,
            "first_enemy": len(friends),
            "first_waivable": len(friends) + len(enemies),
            "first_target": len(rects) - len(aim),
            "rect_count": len(rects),
            "body_count": len(shape.cover),
            "first_contact": first_contact,
            "first_strip": first_strip,
            "open_links": 0,
            "covers_link": False,
        }
        self._scenes = filled(_SCENE, self._fields)
        self._pieces, self._rects = np.array(pieces, _PIECE), np.array(rects, _RECT)
        self._records = self._scenes, self._pieces, self._rects, *self._ground

    # What only chains can be asked.

    def bound_runs(
        self, middles: Floats, spreads: Floats, runs: Floats, give_up: float = math.inf
    ) -> Outcome:
        """As `bound`, for the charges in each box whose run is within its row of `runs`.

        A box's length is measured with the shortest run that may be legal.
        """
        return self.run_kernel(middles, give_up, lands=True, spreads=spreads, runs=runs)

    def bound_last_links(
        self,
        origins: Floats,
        drift: float,
        spread: float,
        runs: Floats = _NONE,
        give_up: float = math.inf,
    ) -> Outcome:
        """As `bound_runs`, for last links alone, whatever chain leads to them.

        Each has its near edge within `drift` UD of the x and y in its row of `origins`, and heads
        within `spread` degrees of the facing there. Any gap that a chain could waive is waived.
        """
        straight, spreads = np.zeros((len(origins), 1)), np.array([spread])
        return self.run_kernel(straight, give_up, True, spreads, runs, origins=origins, drift=drift)

    def charge_points(self, rows: Floats, points: Floats, give_up: float = math.inf) -> Outcome:
        """The outcome of each chain as a charge on its own point. `points` is x, and then y."""
        outcome = self.run_kernel(rows, give_up, lands=True, points=points)
        return self.with_house_rules(rows, outcome, give_up)

    def far_edges(self, rows: Floats) -> Landings:
        """Where the last link of each chain ends, whatever rules it breaks."""
        turns, results = for_kernel(rows).ravel(), np.empty((3, len(rows)))
        laying.far_edges(turns, rows.shape[1], results, _DOUBLE.block, self._scenes)
        return Landings(*results)

    # Calling the kernel and the sieve.

    def run_kernel(
        self,
        rows: Floats,
        give_up: float,
        lands: bool,
        spreads: Floats = NO_SPREADS,
        runs: Floats = _NONE,
        points: Floats = _NONE,
        origins: Floats = _NONE,
        drift: float = 0.0,
    ) -> Outcome:
        count, width = rows.shape
        codes, results = np.empty(count, np.uint8), np.empty((5, count))
        kernel.judge(
            for_kernel(rows).ravel(), width, _TRUSTED, for_kernel(spreads), for_kernel(runs),
            for_kernel(points), for_kernel(origins), float(drift), lands, float(give_up),
            codes, results, 0, count, _DOUBLE.block, *self._records,
        )  # fmt: skip
        return Outcome.of(codes, results)

    def settle(self, rows: Floats, codes: Codes, results: Floats, start: int, stop: int) -> None:
        width = rows.shape[1]
        well_formed = kernel.judge(
            rows.ravel(), width, _follows(width), NO_SPREADS, _NONE, _NONE, _NONE, 0.0, True,
            TOLERANCE, codes, results, start, stop, _DOUBLE.block, *self._records,
        )  # fmt: skip
        if not well_formed:
            raise _malformed(rows)

    def sift(self, rows: Floats, codes: Codes, results: Floats, start: int, stop: int) -> None:
        width = rows.shape[1]
        staged = np.empty(records.SINGLE_LANES * width, np.float32)
        well_formed = sieve.sift(
            rows.ravel(), width, _follows(width), codes, results, start, stop,
            _DOUBLE.block, self._scenes, staged, _SINGLE.block, *self._sieve_records or (),
        )  # fmt: skip
        if not well_formed:  # a turn may only be too large for single precision
            self.settle(rows, codes, results, start, stop)

    def can_sift(self, turns: Any) -> bool:
        return self._sieve_records is not None

    @cached_property
    def _sieve_records(self) -> tuple[Records, ...] | None:
        return sieve.in_single_precision(
            self._fields, self._pieces, self._rects, self._ground, self._furthest
        )

    # Describing the table.

    def _grouped(
        self, near: list[tuple[Formation, list[RectRow]]], by_zone: bool
    ) -> tuple[list[RectRow], ...]:
        """The rectangles of friends, of enemies, and of the enemies whose gap can be waived."""
        groups: tuple[list[RectRow], ...] = [], [], []
        friends, enemies, waivable = groups
        fled = self.losses.engaged if self.losses else ()
        for other, rects in near:
            if other.side == self.mover.side:
                friends += rects
            elif self.target is None or other.name != self.target.name:
                (waivable if by_zone or other.name in fled else enemies).extend(rects)
        return groups

    def _rule_on_standing(self) -> str:
        """The rule that a chain of no links breaks, or ""."""
        if self.target is None:
            return "too-short" if self.losses else ""
        if all(enemy.name != self.target.name for enemy, _ in self.position.engaged(self.mover)):
            return "falls-short"
        return "" if may_move(self.mover) else "no-order"


def _pieces(
    mover: Formation, scout: str, rules: Rules, charge: bool
) -> tuple[list[tuple[float, ...]], int, int]:
    """The records of the mover's pieces; then the scene's `first_contact` and `first_strip`."""
    shape = footprint(mover)
    offset, run = shape.scout_offset(scout), full_run(mover, rules)

    def piece(rect: Rect, slides: bool, *slide: float) -> tuple[float, ...]:
        across, *rest = rect.centred
        return across - offset, *rest, lever(mover, scout, rules, rect, slides), *slide

    by_scout = charge and rules.charge_contact == "scout"
    landed = [*shape.cover, *[shape.scout_base(scout)] * by_scout]
    pieces = [piece(rect, charge, -math.inf, math.inf) for rect in landed]
    if rules.sweep:
        # A slide that is longer than a base joins the strips that the ranks sweep into a few.
        depth = mover.base[1]
        for slide, least, most in ((depth, depth, math.inf), (0.0, NO_LENGTH, depth)):
            if least < run and (charge or most >= 1):
                strips = layouts.swept(mover.layout, mover.base, slide)
                at_rest = (strip._replace(front=strip.front - slide) for strip in strips)
                pieces += [piece(strip, True, least, most) for strip in at_rest]
    return pieces, len(shape.cover) * by_scout, len(landed)


@lru_cache(maxsize=32)
def _follows(width: int) -> NDArray[np.uint8]:
    """For a block of rows of that width; see `laying.well_formed`."""
    return np.tile(np.arange(width) < width - 1, records.SINGLE_LANES).view(np.uint8)


def _malformed(rows: Floats) -> BadArgument:
    missing = np.isnan(rows)
    has_gap = (missing[:, :-1] & ~missing[:, 1:]).any(axis=1)
    row = int((np.isinf(rows).any(axis=1) | has_gap).argmax())
    return BadArgument(
        f"Row {row} of 'turns' is {rows[row].tolist()}."
        " Give finite turns, with NaN only after the last of a short chain."
    )
