"""The judge of wheels and pivots: it describes the table to the kernel, and calls it."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.core.errors import BadArgument
from geomove.formations.engine import codes, convex
from geomove.formations.engine.judge import (
    NO_SPREADS,
    WORTH_SIFTING,
    Codes,
    Judge,
    Outcome,
    for_kernel,
)
from geomove.formations.engine.maths import FAR
from geomove.formations.engine.records import Records, Scratch, filled, joined, recast
from geomove.formations.manoeuvres.aligning import berth
from geomove.formations.manoeuvres.declaring import declared, declared_range
from geomove.formations.manoeuvres.kernel import kernel, records, sieve
from geomove.formations.manoeuvres.move import turn_limit
from geomove.formations.model.geometry import TOLERANCE, Floats, Point, Pose, Rect, ahead
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation, footprint, may_move
from geomove.formations.model.position import Position
from geomove.formations.rules.move import Kind

# The gaps that a move must keep from an obstacle on its way and on landing, and then their codes.
_Demand = tuple[float, float, int, int]

_PIECE = records.piece()
_KERNEL, _SIEVE = Scratch(records.BLOCK), Scratch(sieve.BLOCK)


class ManoeuvreJudge(Judge):
    """The judge of simple moves, or of charges on `target` that are aligned at `offset`.

    With `any_target` it is of a charge's way on no formation in particular, which never lands.
    """

    def __init__(
        self,
        position: Position,
        mover: Formation,
        scout: str,
        target: Formation | None,
        margin: float = 0.0,
        offset: float = 0.0,
        any_target: bool = False,
    ) -> None:
        kind: Kind = "charge" if target or any_target else "move"
        super().__init__(position, mover, scout, target, kind, margin)
        self.start, rules, charge = footprint(mover).pose, position.rules, kind == "charge"
        wheels, engaged = rules.motion == "wheel", position.engaged(mover)
        self._barred = self.barring_rule() or self._rule_on_declaring()
        fields: dict[str, Any] = dict.fromkeys(records.SCENE.names or (), 0) | {
            **self.start._asdict(),
            "half": mover.width / 2,
            "depth": mover.depth,
            "move": mover.move,
            "max_turn": rules.max_turn,
            "turn_limit": turn_limit(mover),
            "barred": codes.RULES.index(self._barred),
            "standing": codes.NO_ORDER if charge and not may_move(mover) else codes.LEGAL,
            "slowed": kernel.HOPELESS if not charge and self._starts_slowed() else 0,
            "offset": offset,
            "wheels": wheels,
            "slices": 2 if wheels and rules.max_turn > 180 else 1,
            "charge": charge,
            "may_stand": target is None or any(enemy.name == target.name for enemy, _ in engaged),
        }
        stretches = []
        if target is not None:
            room = berth(position, mover, target)
            edge = (*room.middle, *ahead(room.middle.facing), room.half_edge)
            names = ("edge_x", "edge_y", "edge_facing", "edge_sin", "edge_cos", "half_edge")
            fields.update(zip(names, edge, strict=True))
            stretches = room.stretches
        # A charge's way is free, so it may go anywhere.
        self._furthest = max(position.size) if charge else 2 * mover.move
        self._furthest += 2 * math.hypot(mover.width, mover.depth) + self.kernel_margin
        self._furthest += max(rules.enemy_gap, rules.friend_gap)
        self._scenes, self._pieces = filled(records.SCENE, fields), self._obstacles()
        self._records = self._scenes, self._pieces, np.array(stretches, float).reshape(-1, 2)

    # Calling the kernel and the sieve.

    def run_kernel(
        self, rows: Floats, give_up: float, lands: bool, spreads: Floats = NO_SPREADS
    ) -> Outcome:
        codes, results = np.empty(len(rows), np.uint8), np.empty((5, len(rows)))
        kernel.judge(
            for_kernel(rows), for_kernel(spreads), *self._records, lands, float(give_up),
            codes, results, 0, len(rows), _KERNEL.block,
        )  # fmt: skip
        return Outcome.of(codes, results)

    def settle(self, rows: Floats, codes: Codes, results: Floats, start: int, stop: int) -> None:
        kernel.judge(
            rows, NO_SPREADS, *self._records, True, TOLERANCE,
            codes, results, start, stop, _KERNEL.block,
        )  # fmt: skip

    def sift(self, rows: Floats, codes: Codes, results: Floats, start: int, stop: int) -> None:
        tables, pieces = self._sieve_records
        sieve.sift(rows, self._scenes, tables, pieces, codes, results, start, stop, _SIEVE.block)

    def can_sift(self, turns: Any) -> bool:
        simple = self.kind == "move" and not self._barred and not self.margin
        return simple and _is_plain(turns) and self._starts_clear

    def read_rows(self, turns: Any) -> Floats:
        # To check very many steps first would take as long as judging them.
        if _is_plain(turns) and len(turns) >= WORTH_SIFTING and self.can_sift(turns):
            return np.reshape(turns, (len(turns), -1))
        return super().read_rows(turns)

    def check_unsure(self, turns: Any, unsure: NDArray[np.intp]) -> None:
        try:
            super().read_rows(turns[unsure])
        except BadArgument:
            super().read_rows(turns)  # the same error, with the move's own number
            raise

    @cached_property
    def _sieve_records(self) -> tuple[Records, Records]:
        start, size = self.start.point, self.position.size
        return sieve.in_single_precision(self._pieces, start, size, self._furthest)

    @cached_property
    def _starts_clear(self) -> bool:
        """Whether it stands on nothing that bars a landing, as the sieve assumes."""
        bars = self._pieces[self._pieces["gaps"][:, records.ON_LANDING] >= 0]
        shapes = shapely.polygons(np.stack([bars["xs"], bars["ys"]], axis=2))
        return not shapely.intersects(footprint(self.mover).core, shapes).any()

    # Describing the table.

    def _rule_on_declaring(self) -> str:
        """The rule that it breaks by declaring a charge on the target, or ""."""
        if self.target is None:
            return ""
        charge = declared(self.position, self.mover, self.target)
        if charge.distance > declared_range(self.position.rules, self.mover) + TOLERANCE:
            return "out-of-range"
        if charge.view.seen.is_empty:
            return "out-of-arc" if charge.view.in_arc.is_empty else "out-of-sight"
        return ""

    def _starts_slowed(self) -> bool:
        slow = [piece.shape for piece in self.position.slow_terrain(self.mover.body)]
        return bool(slow) and bool(shapely.intersects(footprint(self.mover).core, slow).any())

    def _obstacles(self) -> Records:
        """The terrain in range, the ground off the table, and the formations, any target last."""
        position, target, (x, y), far = self.position, self.target, self.mover.at, self._furthest
        window = shapely.box(x - far, y - far, x + far, y + far)
        groups, demands = [], []
        for terrain in position.landscape.near(window):
            if terrain.impassable or (terrain.cost > 1 and self.kind != "charge"):
                groups.append(convex.terrain_pieces(position, terrain))
                demands += [self._demand_of_terrain(terrain)] * len(groups[-1])
        others = position.neighbours(self.mover, window, 0)
        if target is not None:
            others = [*(other for other in others if other.name != target.name), target]
        borders = _beyond_edges(position.size)
        corners = [*borders, *(footprint(other).corners[0] for other in others)]
        groups.append(convex.pieces(np.array(corners)))
        demands += [self._keep_out(codes.OFF_TABLE)] * len(borders)
        demands += map(self._demand_of_formation, others)

        pieces, columns = recast(joined(groups), _PIECE), np.array(demands, float)
        pieces["gaps"], pieces["codes"] = columns[:, :2], columns[:, 2:]
        return pieces

    def _keep_out(self, code: int) -> _Demand:
        return self.kernel_margin, self.kernel_margin, code, code

    def _demand_of_terrain(self, terrain: Patch) -> _Demand:
        slows = 0.0, -FAR, codes.TOO_FAR, codes.LEGAL
        return self._keep_out(codes.IMPASSABLE) if terrain.impassable else slows

    def _demand_of_formation(self, other: Formation) -> _Demand:
        rules, margin, charge = self.position.rules, self.kernel_margin, self.kind == "charge"
        if other.side == self.mover.side:
            passing = -FAR if rules.through_friends and not charge else margin
            return passing, rules.friend_gap + margin, codes.CROSSES_FRIEND, codes.ENDS_NEAR_FRIEND
        if charge:
            return self._keep_out(codes.OVERLAPS_ENEMY)
        starts_near = self.mover.body.distance(other.body) < rules.enemy_gap - TOLERANCE
        passing = margin if starts_near else rules.enemy_gap + margin
        return passing, rules.enemy_gap + margin, codes.NEAR_ENEMY, codes.ENDS_NEAR_ENEMY


def _beyond_edges(size: Point) -> list[list[Point]]:
    """The corners of the ground beyond each edge of the table."""
    width, depth = size
    far = 4 * (width + depth)
    rects = (
        Rect(-far, -far, 0, far),
        Rect(width, -far, far, far),
        Rect(-far, -far, far, 0),
        Rect(-far, depth, far, far),
    )
    return [Pose(0, 0, 0).corners(rect) for rect in rects]


def _is_plain(turns: object) -> bool:
    """Whether moves are already laid out as rows are, so that the sieve can read them unchecked."""
    if not isinstance(turns, np.ndarray) or turns.shape[2:] != (2,) or not turns.size:
        return False
    return type(turns) is np.ndarray and turns.dtype == np.float64 and turns.flags.carray
