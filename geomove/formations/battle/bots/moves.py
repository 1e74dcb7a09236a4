"""Moves for bots to choose from: a fixed spread for each motion, sifted by `check_many`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geomove.core.play import Play
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

Floats = NDArray[np.float64]


class Moves(NamedTuple):
    """Legal moves of one formation from one scout: their `turns`, and where each one lands."""

    name: str
    scout: str
    target: str | None
    turns: Floats
    at: Floats
    facing: Floats
    length: Floats

    def verdict(self, table: Table, index: int, **more: Any) -> MoveVerdict:
        """The referee's own word on one of them."""
        turns = [part for part in self.turns[index].tolist() if not np.isnan(part).any()]
        return table.check(self.name, turns, self.scout, self.target, **more)


def legal_moves(table: Table, name: str, scout: str = "left", target: str | None = None) -> Moves:
    """Those of the spread that are legal: simple moves or, given a `target`, charges on it."""
    tried = position_of(table).motion.spread(table[name], charge=target is not None)
    found = table.check_many(name, tried, scout, target, threads=1)
    legal, at = found.legal, np.column_stack([found.x, found.y])
    return Moves(
        name, scout, target, tried[legal], at[legal], found.facing[legal], found.length[legal]
    )


def charges(table: Table, name: str, target: str) -> Iterator[Moves]:
    """The legal charges of the spread, for each scout that has any."""
    for scout in position_of(table).motion.scouts(table[name]):
        if len((found := legal_moves(table, name, scout, target)).turns):
            yield found


def can_charge(table: Table, name: str, target: str) -> bool:
    return next(charges(table, name, target), None) is not None


def shortest_charge(table: Table, name: str, target: str) -> MoveVerdict | None:
    """A legal combat move on `target`, if the spread holds one. Only then is a planner asked."""
    if engaged := table.engaged(name):
        return (table.check(name, [], target=target) or None) if target in engaged else None
    if (found := next(charges(table, name, target), None)) is None:
        return None
    motion = position_of(table).motion
    must_be_shortest = motion.shortest_charges and table[name].move <= motion.planned_move
    if must_be_shortest and (plan := table.plan_charge(name, target)):
        return plan.verdict
    return found.verdict(table, int(np.argmin(found.length))) or None


def enemies_in_range(table: Table, formation: Formation) -> list[Formation]:
    """The enemies that it is engaged with or, if there are none, that it might reach."""
    if engaged := table.engaged(formation.name):
        return [table[name] for name in engaged]
    reach, at = position_of(table).motion.rough_range(formation), np.array([formation.at])
    return [
        other
        for other in table.formations
        if other.side != formation.side
        and math.dist(other.at, formation.at) < reach + other.width + other.depth
        and gaps(other, at)[0] <= reach
    ]


def gaps(formation: Formation, points: Floats) -> Floats:
    """How far each point is from a formation's rectangle."""
    return gaps_from(formation, formation.at, formation.facing, points)


def gaps_from(formation: Formation, at: Any, facing: Any, points: Any) -> Floats:
    """How far `points` would be from a formation's rectangle, were it placed so."""
    right, ahead = seen_from(at, facing, points)
    beside = np.maximum(np.abs(right) - formation.width / 2, 0)
    beyond = np.maximum(np.maximum(ahead, -formation.depth - ahead), 0)
    return np.asarray(np.hypot(beside, beyond))


def seen_from(at: Any, facing: Any, points: Any) -> tuple[Floats, Floats]:
    """How far `points` lie to the right of `at`, and ahead of it, given its `facing`."""
    offset, angle = np.subtract(points, at), np.radians(facing)
    x, y, sin, cos = offset[..., 0], offset[..., 1], np.sin(angle), np.cos(angle)
    return x * cos - y * sin, x * sin + y * cos


def as_play(verdict: MoveVerdict) -> Play:
    """The play that makes the move of a verdict."""
    target = {} if verdict.target is None else {"target": verdict.target}
    scout = {} if verdict.scout == "left" else {"scout": verdict.scout}
    return Play("move", {"name": verdict.name, "turns": verdict.turns, **scout, **target})
