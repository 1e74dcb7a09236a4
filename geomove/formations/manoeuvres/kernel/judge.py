"""The judge of wheels and pivots: it describes the table to the kernel, and calls it."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any, NamedTuple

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
from geomove.formations.manoeuvres import free_turns, traits
from geomove.formations.manoeuvres.aligning import berth
from geomove.formations.manoeuvres.declaring import declared, declared_range
from geomove.formations.manoeuvres.kernel import kernel, records, sieve
from geomove.formations.model.geometry import TOLERANCE, Floats, Point, Pose, Rect, ahead
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.referee import check_charge
from geomove.formations.rules.move import Kind


class _Demand(NamedTuple):
    """The `gap` that a move must keep from an obstacle, or else break the rule of a `code`."""

    gap: float
    code: int


_NOTHING = _Demand(-FAR, codes.LEGAL)
_SLOWS = _Demand(0.0, codes.TOO_FAR)

_PIECE = records.piece()
_KERNEL, _SIEVE = Scratch(records.BLOCK), Scratch(sieve.BLOCK)


class ManoeuvreJudge(Judge):
    """The judge of simple moves, or of charges on `target` that are aligned at `offset`.

    With `any_target` it is of a charge's way on no formation in particular, which never lands.
    With an `edge`, it takes the charge as declared on that, and judges only the rest.
    """

    @classmethod
    def of(
        cls,
        position: Position,
        mover: Formation,
        scout: str,
        target: Formation | None = None,
        **options: Any,
    ) -> ManoeuvreJudge:
        declares_late = target and traits.turns_freely(mover) and not options.get("edge")
        if declares_late and cls is ManoeuvreJudge:
            return FreeTurnJudge.of(position, mover, scout, target, **options)
        return super().of(position, mover, scout, target, **options)

    def __init__(
        self,
        position: Position,
        mover: Formation,
        scout: str,
        target: Formation | None,
        margin: float = 0.0,
        offset: float = 0.0,
        any_target: bool = False,
        edge: str | None = None,
    ) -> None:
        kind: Kind = "charge" if target or any_target else "move"
        super().__init__(position, mover, scout, target, kind, margin)
        self.start, rules, charge = footprint(mover).pose, position.rules, kind == "charge"
        wheels, self._offset = rules.motion == "wheel", offset
        declares = not (edge or traits.turns_freely(mover))
        self._barred = self.barring_rule() or (self._rule_on_declaring() if declares else "")
        fields: dict[str, Any] = dict.fromkeys(records.SCENE.names or (), 0) | {
            **self.start._asdict(),
            "half": mover.width / 2,
            "depth": mover.depth,
            "move": mover.move,
            "max_turn": rules.max_turn,
            "turn_limit": traits.turn_limit(mover),
            "barred": codes.RULES.index(self._barred),
            "slowed": kernel.HOPELESS if not charge and self._starts_slowed() else 0,
            "offset": offset,
            "wheels": wheels,
            "slices": 2 if wheels and rules.max_turn > 180 else 1,
            "charge": charge,
            "free": traits.turns_freely(mover),
            **self._standing_still(),
        }
        stretches = []
        if target is not None:
            room = berth(position, mover, target, edge or declared(position, mover, target).edge)
            middle = (*room.middle, *ahead(room.middle.facing), room.half_edge)
            names = ("edge_x", "edge_y", "edge_facing", "edge_sin", "edge_cos", "half_edge")
            fields.update(zip(names, middle, strict=True))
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
        table = self._sieve_records
        sieve.sift(rows, self._scenes, *table, codes, results, start, stop, _SIEVE.block)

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
    def _sieve_records(self) -> tuple[Records, Records, Records]:
        start, size = self.start.point, self.position.size
        return sieve.in_single_precision(self._pieces, start, size, self._furthest)

    @cached_property
    def _starts_clear(self) -> bool:
        """Whether it stands on nothing that bars a landing, as the sieve assumes."""
        bars = self._pieces[self._pieces["codes"][:, records.ON_LANDING] > codes.TOO_FAR]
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

    def _standing_still(self) -> dict[str, Any]:
        """The fields for a move of no steps. On an enemy that it is fighting, that is a charge."""
        position, target = self.position, self.target
        if target is None or all(e.name != target.name for e, _ in position.engaged(self.mover)):
            return {"may_stand": target is None}
        verdict = check_charge(position, self.mover, (), self.scout, target, offset=self._offset)
        pose = zip(("stand_x", "stand_y", "stand_facing"), footprint(verdict.end).pose, strict=True)
        rule = next((violation.rule for violation in verdict.violations), "")
        return {"may_stand": True, "standing": codes.RULES.index(rule), **dict(pose)}

    def _starts_slowed(self) -> bool:
        """Whether it cannot march, whatever its way."""
        mover = self.mover
        slow = [piece.shape for piece in self.position.slow_terrain(mover, mover.body)]
        in_slow = bool(slow) and bool(shapely.intersects(footprint(mover).core, slow).any())
        return in_slow or traits.march(mover) == mover.move

    def _obstacles(self) -> Records:
        """The terrain in range, the ground off the table, and the formations, any target last."""
        position, target, (x, y), far = self.position, self.target, self.mover.at, self._furthest
        window = shapely.box(x - far, y - far, x + far, y + far)
        slow = position.slow_terrain(self.mover, window) if self.kind == "move" else []
        groups, demands = [], []
        for terrain in position.landscape.near(window):
            if terrain.impassable or terrain in slow:
                groups.append(convex.terrain_pieces(position, terrain))
                demands += [self._demands_of(terrain)] * len(groups[-1])
        others = position.neighbours(self.mover, window, 0)
        if target is not None:
            others = [*(other for other in others if other.name != target.name), target]
        borders = _beyond_edges(position.size)
        corners = [*borders, *(footprint(other).corners[0] for other in others)]
        groups.append(convex.pieces(np.array(corners)))
        demands += [(_Demand(self.kernel_margin, codes.OFF_TABLE),) * 3] * len(borders)
        demands += map(self._demands_of, others)

        pieces = recast(joined(groups), _PIECE)
        pieces["gaps"], pieces["codes"] = np.moveaxis(np.array(demands, float), 2, 0)
        return pieces

    def _demands_of(self, piece: Formation | Patch) -> tuple[_Demand, _Demand, _Demand]:
        """On the way, on landing and on pivoting."""
        position, mover, margin = self.position, self.mover, self.kernel_margin
        bars = traits.barring(position.rules, mover, piece, self.kind, self.target)
        if isinstance(piece, Patch) and piece.impassable:
            passing = landing = _Demand(margin, codes.IMPASSABLE)
        elif isinstance(piece, Patch):
            passing, landing = _SLOWS, _NOTHING if bars.way else _SLOWS
        elif piece.side == mover.side:
            passing = _Demand(margin, codes.CROSSES_FRIEND)
            landing = _Demand(position.rules.friend_gap + margin, codes.ENDS_NEAR_FRIEND)
        elif self.kind == "charge":
            passing = landing = _Demand(margin, codes.OVERLAPS_ENEMY)
        else:
            gap = traits.passing_gap(position.rules, mover, piece) + margin
            passing = _Demand(gap, codes.NEAR_ENEMY)
            gap = traits.landing_gap(position, mover, piece) + margin
            landing = _Demand(gap, codes.ENDS_NEAR_ENEMY)
        return passing if bars.way else _NOTHING, landing, passing if bars.pivots else _NOTHING


class FreeTurnJudge(ManoeuvreJudge):
    """The judge of charges that are declared after a free turn, and so each on its own edge.

    It has the judge of each edge take its share, and asks for sight only of those that pass.
    """

    def run_kernel(
        self, rows: Floats, give_up: float, lands: bool, spreads: Floats = NO_SPREADS
    ) -> Outcome:
        assert not lands, "a search must name its edge"
        return super().run_kernel(rows, give_up, lands, spreads)

    def settle(self, rows: Floats, codes: Codes, results: Floats, start: int, stop: int) -> None:
        assert self.target is not None
        position, mover, target = self.position, self.mover, self.target
        share, found, landed = rows[start:stop], codes[start:stop], results[:, start:stop]
        firsts = share[:, 0] if share.shape[1] else np.full(len(share), np.nan)
        turns = np.where(np.abs(firsts) > TOLERANCE, firsts, 0.0)
        for edge, picked in free_turns.by_edge(mover, target, turns):
            options = {"margin": self.margin, "offset": self._offset, "edge": edge}
            judge = ManoeuvreJudge.of(position, mover, self.scout, target, **options)
            if isinstance(picked, slice):
                judge.settle(rows, codes, results, start, stop)
            else:
                outcome = judge.run_kernel(share[picked], TOLERANCE, lands=True)
                found[picked], landed[:, picked] = (
                    outcome.code,
                    np.array(outcome[1:])[: len(landed)],
                )
        counters = np.isnan(firsts) & bool(self._scenes["may_stand"][0])
        passed = np.flatnonzero((found == 0) & ~counters)
        rules = free_turns.faults(position, mover, target, turns[passed])
        for rule in set(rules) - {""}:
            refused = passed[rules == rule]
            found[refused], landed[:, refused] = self.rule_ids.index(rule), np.nan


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
