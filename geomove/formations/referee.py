"""Judging one move, in Shapely, with every reason."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from geomove.core.verdict import Violation
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.results.verdict import MoveVerdict, verdict_on
from geomove.formations.rules.allowance import NoOrder
from geomove.formations.rules.book import applying, broken
from geomove.formations.rules.charging import FallsShort
from geomove.formations.rules.move import Move


def check_move(
    position: Position, mover: Formation, turns: Sequence[Any], scout: str
) -> MoveVerdict:
    move = laid(position, mover, turns, scout)
    return verdict_on(move, broken(move, applying(move)) if turns else ())


def check_charge(
    position: Position,
    mover: Formation,
    turns: Sequence[Any],
    scout: str,
    target: Formation,
    shortest: Callable[[Move], float] | None = None,
    *,
    rolls: tuple[int, ...] | None = None,
    offset: float = 0.0,
) -> MoveVerdict:
    """`shortest` gives the length to hold a move against. It is called only if that matters."""
    # A charge is often judged again, as when it is planned, weighed and then played.
    way = mover, tuple(turns), scout, target, rolls, offset
    move, violations = position.memo(("judged", *way), lambda: _judged(laid(position, *way)))
    comparing = position.motion.book.comparing.get("charge")
    if shortest and comparing and move.path.turns and not violations:
        violations = broken(dataclasses.replace(move, shortest=shortest(move)), comparing)
    return verdict_on(move, violations)


def _judged(charge: Move) -> tuple[Move, tuple[Violation, ...]]:
    if charge.path.turns:
        return charge, broken(charge, applying(charge))
    rules = (NoOrder(), *charge.position.motion.book.standing)
    return charge, broken(charge, [FallsShort()]) or broken(charge, rules)


def laid(
    position: Position,
    mover: Formation,
    turns: Sequence[Any],
    scout: str,
    target: Formation | None = None,
    rolls: tuple[int, ...] | None = None,
    offset: float = 0.0,
) -> Move:
    """A simple move or a charge, ready to be judged."""
    mover, target = position.counted(mover), target and position.counted(target)
    path = position.motion.lay(position, mover, turns, scout, target, offset)
    return position.motion.book.move(position, path, target, rolls=rolls)
