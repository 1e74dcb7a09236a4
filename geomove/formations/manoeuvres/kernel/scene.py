"""All that the kernel for wheels and pivots needs to know of one mover, and the way in to it."""

from __future__ import annotations

import math
import threading
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.core.errors import BadArgument
from geomove.formations.engine.maths import Array
from geomove.formations.engine.threads import in_shares
from geomove.formations.manoeuvres import steps
from geomove.formations.manoeuvres.aligning import berth
from geomove.formations.manoeuvres.declaring import declared, declared_range
from geomove.formations.manoeuvres.kernel import kernel, marking, records, sieve
from geomove.formations.manoeuvres.kernel.obstacles import pieces_near
from geomove.formations.manoeuvres.move import turn_limit
from geomove.formations.model.geometry import TOLERANCE, Floats, ahead
from geomove.formations.model.pieces import Formation, footprint, may_move
from geomove.formations.model.position import Position

Codes = NDArray[np.uint8]

_NO_SPREADS = np.empty(0)
# The sieve is compiled only for a caller who has this many moves.
_WORTH_SIFTING = 20_000


class _Scratch(threading.local):
    """Each thread's own lanes."""

    def __init__(self) -> None:
        self.lanes, self.sieve = records.scratch(), sieve.scratch()


_scratch = _Scratch()


class ManoeuvreScene:
    """The records of the rules, the mover and the things in its range.

    A `charge` with no `target` is only a way, which never lands. `offset` is for aligning.
    """

    rule_ids = records.RULES

    def __init__(
        self,
        position: Position,
        mover: Formation,
        target: Formation | None,
        charge: bool,
        margin: float,
        offset: float,
    ) -> None:
        rules, wheels = position.rules, position.rules.motion == "wheel"
        engaged = [enemy.name for enemy, _ in position.engaged(mover)]
        unordered = "" if may_move(mover) else "no-order"
        barred = unordered or _barred(position, mover, target, margin)
        fields: dict[str, Any] = dict.fromkeys(records.SCENE.names or (), 0) | {
            **footprint(mover).pose._asdict(),
            "half": mover.width / 2,
            "depth": mover.depth,
            "move": mover.move,
            "max_turn": rules.max_turn,
            "turn_limit": turn_limit(mover),
            "barred": records.code_of(barred),
            "standing": records.code_of(unordered if charge else ""),
            "slowed": 1e3 * (not charge and _starts_slowed(position, mover)),
            "offset": offset,
            "wheels": wheels,
            "slices": 2 if wheels and rules.max_turn > 180 else 1,
            "charge": charge,
            "may_stand": target is None or target.name in engaged,
        }
        stretches = []
        if target is not None:
            room = berth(position, mover, target)
            edge = (*room.middle, *ahead(room.middle.facing), room.half_edge)
            names = ("edge_x", "edge_y", "edge_facing", "edge_sin", "edge_cos", "half_edge")
            fields.update(zip(names, edge, strict=True))
            stretches = room.stretches
        # A charge's way is free, so it may go anywhere.
        within = max(position.size) if charge else 2 * mover.move
        within += 2 * math.hypot(mover.width, mover.depth) + margin
        within += max(rules.enemy_gap, rules.friend_gap)
        self._charge, self._siftable = charge, not (charge or barred or margin)
        self._mover = mover
        self._surroundings = mover.at, position.size, within
        self._records = (
            np.array([tuple(fields.values())], records.SCENE),
            pieces_near(position, mover, target, charge, within, margin),
            np.array(stretches, float).reshape(-1, 2),
        )

    def judge(
        self, rows: Floats, give_up: float, lands: bool, spreads: Floats, *_: object
    ) -> tuple[Codes, Floats]:
        """The code of each row, and then x, y, facing, length and excess. See `Judge`."""
        codes, results = np.empty(len(rows), np.uint8), np.empty((5, len(rows)))
        rows, spreads = (np.require(a, np.float64, ["C", "A", "W"]) for a in (rows, spreads))
        kernel.judge(
            rows, spreads, *self._records, bool(lands), float(give_up), codes, results,
            0, len(rows), _scratch.lanes,
        )  # fmt: skip
        return codes, results

    def verdicts(self, turns: Any, threads: int | None) -> tuple[Codes, Floats]:
        """The code of each of a user's moves, and then x, y, facing and, for a charge, length."""
        many = _is_plain(turns) and len(turns) >= _WORTH_SIFTING
        if not (many and self._siftable and _starts_clear(self._mover, self._records[1])):
            return self._exactly(steps.read_rows(turns, self._charge), threads)
        codes, results = np.empty(len(turns), np.uint8), np.empty((3, len(turns)))
        arguments = turns.reshape(len(turns), -1), self._records[0], *self._single, codes, results

        def share(start: int, stop: int) -> bool:
            sieve.sift(*arguments, start, stop, _scratch.sieve)
            return True

        in_shares(share, len(turns), threads)
        if len(unsure := np.flatnonzero(codes == sieve.UNSURE)):
            try:
                rows = steps.read_rows(turns[unsure], self._charge)
            except BadArgument:
                steps.read_rows(turns, self._charge)  # the same error, with the move's own number
                raise
            codes[unsure], results[:, unsure] = self._exactly(rows, threads)
        return codes, results

    def _exactly(self, rows: Floats, threads: int | None) -> tuple[Codes, Floats]:
        codes, results = np.empty(len(rows), np.uint8), np.empty((3 + self._charge, len(rows)))
        arguments = rows, _NO_SPREADS, *self._records, True, TOLERANCE, codes, results

        def share(start: int, stop: int) -> bool:
            kernel.judge(*arguments, start, stop, _scratch.lanes)
            return True

        in_shares(share, len(rows), threads)
        return codes, results

    @cached_property
    def _single(self) -> tuple[Array, Array]:
        return marking.in_single_precision(self._records[1], *self._surroundings)


def _is_plain(turns: object) -> bool:
    """Whether moves are already laid out as rows are, so that the sieve can read them unchecked."""
    if not isinstance(turns, np.ndarray) or turns.shape[2:] != (2,) or not turns.size:
        return False
    return type(turns) is np.ndarray and turns.dtype == np.float64 and turns.flags.carray


def _barred(position: Position, mover: Formation, target: Formation | None, margin: float) -> str:
    """A rule that is broken before it moves at all, or ""."""
    if position.engaged(mover):
        return "engaged"
    if target is None:
        return ""
    within = position.rules.engage_gap + margin - 2 * TOLERANCE
    if margin and position.enemies(mover, mover.body, within):
        return "engaged"
    charge = declared(position, mover, target)
    if charge.distance > declared_range(position.rules, mover) + TOLERANCE:
        return "out-of-range"
    if charge.view.seen.is_empty:
        return "out-of-arc" if charge.view.in_arc.is_empty else "out-of-sight"
    return ""


def _starts_clear(mover: Formation, pieces: Array) -> bool:
    """Whether it stands on nothing that bars a landing, as the sieve assumes."""
    bars = pieces[pieces["gaps"][:, records.ON_LANDING] >= 0]
    shapes = shapely.polygons(np.stack([bars["xs"], bars["ys"]], axis=2))
    return not shapely.intersects(footprint(mover).core, shapes).any()


def _starts_slowed(position: Position, mover: Formation) -> bool:
    slow = [piece.shape for piece in position.slow_terrain(mover.body)]
    return bool(slow) and bool(shapely.intersects(footprint(mover).core, slow).any())
