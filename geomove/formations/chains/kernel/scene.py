"""All that the chain kernel needs to know of one mover, and the way in to it."""

from __future__ import annotations

import math
import threading
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.core.errors import BadArgument
from geomove.formations.chains.kernel import kernel, laying, records, sieve
from geomove.formations.chains.kernel.obstacles import (
    Block,
    Ground,
    blocks_of,
    ground_near,
)
from geomove.formations.chains.kernel.single import in_single_precision
from geomove.formations.chains.links import ChainLimits, full_run, lever
from geomove.formations.engine.maths import Array
from geomove.formations.engine.threads import in_shares
from geomove.formations.model import layouts
from geomove.formations.model.geometry import NO_LENGTH, TOLERANCE, Floats, Point, Rect
from geomove.formations.model.pieces import Formation, footprint, may_move
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules

Codes = NDArray[np.uint8]

NO_SPREADS, NO_PAIRS = np.empty(0), np.empty((0, 2))
_SCENE, _PIECE, _BLOCK = records.scene(), records.piece(), records.block()
_TRUSTED = np.empty(0, np.uint8)
_MARK: Block = (0, 0, 0, 1, 0, 0, 0, 1)
# The sieve is compiled only for a caller who has this many chains.
_WORTH_SIFTING = 20_000


class _Scratch(threading.local):
    """Each thread's own lanes."""

    def __init__(self) -> None:
        self.double, self.single = records.lanes(), records.lanes(np.float32)


_scratch = _Scratch()


class ChainScene:
    """The records of the rules, of the mover's pieces, and of the things in its range.

    `fled` names the enemies that a flight was engaged with. If `marked`, the target is a point.
    A `margin` comes with twice the tolerance added.
    """

    rule_ids = records.RULES

    def __init__(
        self,
        position: Position,
        mover: Formation,
        scout: str,
        target: Formation | None,
        fled: tuple[str, ...],
        marked: bool,
        limits: ChainLimits,
        margin: float,
    ) -> None:
        rules, shape, charge = position.rules, footprint(mover), marked or target is not None
        start = shape.start(scout)
        pieces, contact, strips = _pieces(mover, scout, rules, charge)
        levers = [piece[4] for piece in pieces]
        furthest = limits.half_link + max(mover.move - 1, 0) * limits.stride
        furthest += max(limits.lever, *levers) + margin
        near, ground = position.memo(
            ("surroundings", mover, scout, furthest, bool(fled), margin > 0),
            lambda: _surroundings(position, mover, start.point, furthest, not fled, margin > 0),
        )
        by_zone = charge and rules.charge_zone == "first" and rules.enemy_gap > TOLERANCE
        groups: tuple[list[Block], ...] = [], [], []
        friends, enemies, waivable = groups
        for other, blocks in near:
            if other.side == mover.side:
                friends += blocks
            elif target is None or other.name != target.name:
                (waivable if by_zone or other.name in fled else enemies).extend(blocks)
        aim = [_MARK] if marked else blocks_of(target, start.point) if target else []
        blocks = [block for group in (*groups, aim) for block in group]
        barred, standing = ("", "too-short") if fled else _bars(position, mover, target, margin)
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
            "contact_lever": max(levers[contact:strips]),
            "max_turn": rules.max_turn,
            "arc": rules.flight_arc,
            "enemy_gap": rules.enemy_gap,
            "friend_gap": rules.friend_gap,
            "engage_gap": rules.engage_gap,
            "margin": margin,
            "blur": 0.0,
            "tolerance": TOLERANCE,
            "move": mover.move,
            "barred": records.RULES.index(barred),
            "standing": records.RULES.index(standing),
            "charge": charge,
            "flight": bool(fled),
            "waive_near_target": by_zone,
            "body_meets_first": contact > 0 and rules.first_met == "body",
            "costly": len(ground.outlines) > 0 and ground.outlines["cost"].any(),
            "enemies": len(friends),
            "waivable": len(friends) + len(enemies),
            "target": len(blocks) - len(aim),
            "blocks": len(blocks),
            "body": len(shape.cover),
            "contact": contact,
            "strips": strips,
            "open_links": 0,
            "covers_link": False,
        }
        self._furthest, self._ground = furthest, ground
        self._scenes = records.filled(_SCENE, self._fields)
        self._pieces, self._blocks = np.array(pieces, _PIECE), np.array(blocks, _BLOCK)
        self._records = self._scenes, self._pieces, self._blocks, *ground

    def judge(
        self,
        rows: Floats,
        give_up: float,
        lands: bool,
        spreads: Floats,
        runs: Floats,
        marks: Floats,
        origins: Floats,
        drift: float,
    ) -> tuple[Codes, Floats]:
        """The code of each row, and then x, y, facing, length and excess. See `Judge`."""
        count, width = rows.shape
        codes, results = np.empty(count, np.uint8), np.empty((5, count))
        kernel.judge(
            _plain(rows).ravel(), width, _TRUSTED, _plain(spreads), _plain(runs),
            _plain(marks), _plain(origins), float(drift), bool(lands), float(give_up), codes,
            results, 0, count, _scratch.double, *self._records,
        )  # fmt: skip
        return codes, results

    def far_edges(self, rows: Floats) -> Floats:
        results = np.empty((3, len(rows)))
        laying.far_edges(
            _plain(rows).ravel(), rows.shape[1], results, _scratch.double, self._scenes
        )
        return results

    def verdicts(
        self, rows: Floats, threads: int | None, sifts: bool = True
    ) -> tuple[Codes, Floats]:
        """The code of each of a user's rows, and then x, y, facing and, for a charge, length."""
        count, width = rows.shape
        codes, results = np.empty(count, np.uint8), np.empty((3 + self._fields["charge"], count))
        turns, single = rows.ravel(), self._single if sifts and count >= _WORTH_SIFTING else None

        def sifted(start: int, stop: int) -> bool:
            staged = np.empty(records.SINGLE_LANES * width, np.float32)
            scratch = _scratch.double, self._scenes, staged, _scratch.single
            share = turns, width, _follows(width), codes, results, start, stop
            # If the sieve finds a fault, a turn may only be too large for single precision.
            return sieve.sift(*share, *scratch, *single or ()) or exactly(start, stop)

        exactly = partial(self._exactly, turns, width, codes, results)
        if not in_shares(sifted if single else exactly, count, threads):
            raise _malformed(rows)
        if single and len(unsure := np.flatnonzero(codes == sieve.UNSURE)):
            codes[unsure], results[:, unsure] = self.verdicts(rows[unsure], threads, sifts=False)
        return codes, results

    def _exactly(
        self, turns: Floats, width: int, codes: Codes, results: Floats, start: int, stop: int
    ) -> bool:
        return kernel.judge(
            turns, width, _follows(width), NO_SPREADS, NO_PAIRS, NO_PAIRS, NO_PAIRS, 0.0, True,
            TOLERANCE, codes, results, start, stop, _scratch.double, *self._records,
        )  # fmt: skip

    @cached_property
    def _single(self) -> tuple[Array, ...] | None:
        return in_single_precision(
            self._fields, self._pieces, self._blocks, self._ground, self._furthest
        )


@lru_cache(maxsize=32)
def _follows(width: int) -> NDArray[np.uint8]:
    """For a block of rows of that width; see `laying.well_formed`."""
    return np.tile(np.arange(width) < width - 1, records.SINGLE_LANES).view(np.uint8)


def _plain(array: Floats) -> Floats:
    """The array in the one layout that the kernel is compiled for."""
    if array is NO_PAIRS or array is NO_SPREADS or (array.dtype == float and array.flags.carray):
        return array
    return np.array(array, float, order="C")


def _surroundings(
    position: Position, mover: Formation, start: Point, furthest: float, costs: bool, exact: bool
) -> tuple[list[tuple[Formation, list[Block]]], Ground]:
    """What is in range, whatever the target."""
    rules = position.rules
    gap = max(rules.enemy_gap, rules.friend_gap, rules.engage_gap)
    near = position.neighbours(mover, shapely.points(start), furthest + gap)
    ground = ground_near(position, start, furthest, costs=costs, distances=exact)
    return [(other, blocks_of(other, start)) for other in near], ground


def _bars(
    position: Position, mover: Formation, target: Formation | None, margin: float
) -> tuple[str, str]:
    """The rule that every chain with a link breaks, and the one that the empty chain does."""
    engaged = [enemy.name for enemy, _ in position.engaged(mover)]
    unordered = "" if may_move(mover) else "no-order"
    if target is None:
        return unordered or ("engaged" if engaged else ""), ""
    within = position.rules.engage_gap + margin - 2 * TOLERANCE
    too_near = engaged or (margin and position.enemies(mover, mover.body, within))
    barred = unordered or ("engaged" if too_near else "")
    return barred, unordered if target.name in engaged else "falls-short"


def _pieces(
    mover: Formation, scout: str, rules: Rules, charge: bool
) -> tuple[list[tuple[float, ...]], int, int]:
    """The records of the mover's pieces; then `contact` and `strips`, as in the scene's record."""
    shape, offset, run = (
        footprint(mover),
        footprint(mover).scout_offset(scout),
        full_run(mover, rules),
    )

    def piece(rect: Rect, slides: bool, *slide: float) -> tuple[float, ...]:
        across, *rest = rect.centred
        return across - offset, *rest, lever(mover, scout, rules, rect, slides), *slide

    by_scout = charge and rules.charge_contact == "scout"
    landed = [*shape.cover, *[shape.scout_base(scout)] * by_scout]
    pieces = [piece(rect, charge, -math.inf, math.inf) for rect in landed]
    if rules.sweep:
        # A slide that is longer than a base joins the strips that the rows sweep into a few.
        depth = mover.base[1]
        for slide, least, most in ((depth, depth, math.inf), (0.0, NO_LENGTH, depth)):
            if least < run and (charge or most >= 1):
                strips = layouts.swept(mover.layout, mover.base, slide)
                at_rest = (strip._replace(front=strip.front - slide) for strip in strips)
                pieces += [piece(strip, True, least, most) for strip in at_rest]
    return pieces, len(shape.cover) * by_scout, len(landed)


def _malformed(rows: Floats) -> BadArgument:
    missing = np.isnan(rows)
    row = int(
        (np.isinf(rows).any(axis=1) | (missing[:, :-1] & ~missing[:, 1:]).any(axis=1)).argmax()
    )
    return BadArgument(
        f"Row {row} of 'turns' is {rows[row].tolist()}."
        " Give finite turns, with NaN only after the last of a short chain."
    )
