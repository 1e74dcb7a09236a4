"""The plays that can be made now, held as arrays."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, overload

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.core.play import Play
from geomove.core.text import counted
from geomove.formations.battle.state import BattleState
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.model.memo import Memo
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position, position_of
from geomove.formations.model.sight import View
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.rules.shooting import broken_by_shot

ACTIONS = ("move", "charge", "shoot", "pass")

_HEMMED_IN = 0.15  # if no more of the spread is legal with one scout, the other is tried too
_NO_TURNS = np.empty((1, 0))


class _Batch(NamedTuple):
    """Plays that differ only in their `turns`. `landings` has a row each of x, y and facing."""

    action: str
    landings: Floats
    name: str = ""
    target: str = ""
    scout: str = "left"
    turns: Any = _NO_TURNS


class LegalPlays(Sequence[Play]):
    """Plays that can all be made now. Each array has an entry for each, and a Play is built
    only when it is asked for.

    `name` and `target` are "" where a play has none. `x`, `y` and `facing` are those of the
    formation after its move, before any fight; they are NaN for the pass.
    """

    def __init__(self, position: Position, batches: list[_Batch]) -> None:
        self._motion, self._batches = position.motion, batches
        self._sizes = [len(batch.turns) for batch in batches]
        self._starts = np.cumsum([0, *self._sizes])
        self.x, self.y, self.facing = np.hstack([np.empty((3, 0)), *(b.landings for b in batches)])

    @cached_property
    def name(self) -> NDArray[np.object_]:
        return self._column("name")

    @cached_property
    def action(self) -> NDArray[np.object_]:
        """Either "move" for a simple move, "charge" for a combat move, "shoot" or "pass"."""
        return self._column("action")

    @cached_property
    def target(self) -> NDArray[np.object_]:
        return self._column("target")

    def __len__(self) -> int:
        return len(self.x)

    @overload
    def __getitem__(self, index: int) -> Play: ...
    @overload
    def __getitem__(self, index: slice) -> list[Play]: ...
    def __getitem__(self, index: int | slice) -> Play | list[Play]:
        if isinstance(index, slice):
            return [self[n] for n in range(len(self))[index]]
        place = range(len(self))[index]
        number = int(np.searchsorted(self._starts, place, "right")) - 1
        batch = self._batches[number]
        arguments: dict[str, Any] = {"name": batch.name} if batch.name else {}
        arguments |= {"target": batch.target} if batch.target else {}
        if batch.action in ("move", "charge"):
            padded = batch.turns[place - self._starts[number]]
            given = [step for step in padded if not np.isnan(step).any()]
            arguments["turns"] = self._motion.read(given, charge=bool(batch.target))
            arguments |= {} if batch.scout == "left" else {"scout": batch.scout}
        return Play(batch.action, arguments)

    def __repr__(self) -> str:
        return f"<LegalPlays: {counted(len(self), 'play')}>"

    def _column(self, key: str) -> NDArray[np.object_]:
        return np.repeat(np.array([getattr(b, key) for b in self._batches], object), self._sizes)


def legal_plays(
    state: BattleState, name: str | None, action: str | None, target: str | None
) -> LegalPlays:
    """Those of that formation, action and target, where any is given."""
    position, side = position_of(state.table), state.side
    if side is None:
        return LegalPlays(position, [])

    def wanted(kind: str, needs: str) -> bool:
        return action in (None, kind) and bool(state.turn.allowing(side, needs))

    batches, searched = [], position_of(state.start).memo("charges searched for", Memo)
    if action in (None, "pass") and name is None and target is None:
        batches.append(_Batch("pass", np.full((3, 1), np.nan)))
    for own in (n for n in state.turn.waiting(state.table, side) if name in (None, n)):
        mover = position.counted(position[own])
        if wanted("shoot", "shoot") and mover.range:
            batches += _shots(position, mover, target)
        if wanted("charge", "move"):
            batches += _charges(position, mover, target, searched)
        if wanted("move", "move") and target is None:
            batches += _moves(position, mover)
    return LegalPlays(position, batches)


def _shots(position: Position, shooter: Formation, target: str | None) -> Iterator[_Batch]:
    for enemy in position.enemies(shooter, shapely.Point(shooter.at), shooter.range or 0):
        faults = broken_by_shot(View(position, shooter, enemy), enemy)
        if target in (None, enemy.name) and next(faults, None) is None:
            yield _Batch("shoot", _pose(shooter), shooter.name, enemy.name)


def _moves(position: Position, mover: Formation) -> Iterator[_Batch]:
    """Standing still, and then the legal moves of the motion's spread."""
    yield _Batch("move", _pose(mover), mover.name)
    if position.can_move(mover):
        spread = position.motion.spread(mover, charge=False)
        for scout in position.motion.scouts(mover):
            found = position.table.check_many(mover.name, spread, scout, threads=1)
            landings = np.array([found.x, found.y, found.facing])[:, found.legal]
            yield _Batch("move", landings, mover.name, scout=scout, turns=spread[found.legal])
            if found.legal.mean() > _HEMMED_IN:
                break


def _charges(
    position: Position, mover: Formation, target: str | None, searched: Memo
) -> Iterator[_Batch]:
    engaged = [enemy for enemy, _ in position.engaged(mover)]
    others = [] if position.holding(mover) else position.motion.enemies_in_range(position, mover)
    for enemy in dict.fromkeys(e for e in engaged + others if target in (None, e.name)):
        charge = None if enemy in engaged else _obvious_charge(position, mover, enemy)
        if charge := charge or _planned_charge(position, mover, enemy, searched):
            yield charge


def _obvious_charge(position: Position, mover: Formation, enemy: Formation) -> _Batch | None:
    """The charge that meets its enemy most squarely, of those that need no planner."""
    for scout in position.motion.scouts(mover):
        tried, longest = position.motion.likely_charges(mover, scout, enemy)
        found = position.table.check_many(mover.name, tried, scout, enemy.name, threads=1)
        if len(short := np.flatnonzero(found.length < longest - TOLERANCE)):
            askew = np.abs((found.facing[short] - enemy.facing + 45) % 90 - 45).round(6)
            best = short[np.lexsort((found.length[short], askew))[:1]]
            landing = np.array([found.x[best], found.y[best], found.facing[best]])
            return _Batch("charge", landing, mover.name, enemy.name, scout, tried[best])
    return None


def _planned_charge(
    position: Position, mover: Formation, enemy: Formation, searched: Memo
) -> _Batch | None:
    from geomove.formations.planning.charge import can_charge, plan_charge

    mover = position.motion.plannable(mover)
    # To show that there is none is slow, and holds until something moves near its way.
    near = _near_the_way(position, mover, enemy)
    key = mover, enemy, near
    if not searched(key, lambda: can_charge(position.with_formations(near), mover, enemy)):
        return None
    verdict: MoveVerdict | None = plan_charge(position, mover, enemy).verdict
    if verdict is None:
        return None
    way = verdict.scout, [verdict.turns]
    return _Batch("charge", _pose(verdict.end), mover.name, enemy.name, *way)


def _near_the_way(position: Position, mover: Formation, enemy: Formation) -> tuple[Formation, ...]:
    """The formations that bear on a charge. Those further off could at most be in its way."""
    if position.rules.house:
        return position.formations
    bodies = [formation.body for formation in position.formations]
    to_mover, to_enemy = (shapely.distance(bodies, each.body) for each in (mover, enemy))
    gap, size = position.rules.enemy_gap, math.hypot(mover.width, mover.depth)
    longest = position.motion.charge_range(mover) + mover.width + 2 * gap
    is_near = (to_mover + to_enemy <= longest) | (to_enemy <= size + gap) | (to_mover <= gap)
    return tuple(compress(position.formations, is_near))


def _pose(formation: Formation) -> Floats:
    return np.array(footprint(formation).pose, float)[:, None]
