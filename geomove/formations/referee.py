"""Judging one move, in Shapely, with every reason."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from geomove.core.verdict import Violation
from geomove.formations.chains.rules import NotStraight, TooShort
from geomove.formations.manoeuvres.rules import DECLARING
from geomove.formations.model.losses import Losses
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.motions.choice import motion_of
from geomove.formations.results.flight import Flight
from geomove.formations.results.verdict import MoveVerdict, verdict_on
from geomove.formations.rules.allowance import NoOrder
from geomove.formations.rules.book import applying, book_of, broken, entry
from geomove.formations.rules.charging import FallsShort
from geomove.formations.rules.move import Move

_BEFORE_MOVING = ("no-order", "engaged", *(rule.id for rule in DECLARING))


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
    shortest: Callable[[], float] | None = None,
    *,
    rolls: tuple[int, ...] | None = None,
    offset: float = 0.0,
) -> MoveVerdict:
    """`shortest` gives the length to compare with, and is called only if that could matter."""
    move = laid(position, mover, turns, scout, target, rolls, offset)
    if not move.path.turns:
        return verdict_on(move, broken(move, [FallsShort()]) or broken(move, [NoOrder()]))
    violations = broken(move, applying(move))
    comparing = book_of(position.rules).comparing.get("charge")
    if shortest and comparing and not violations:
        violations = broken(dataclasses.replace(move, shortest=shortest()), comparing)
    return verdict_on(move, violations)


def check_declaration(
    position: Position, mover: Formation, target: Formation, rolls: tuple[int, ...] | None = None
) -> tuple[Violation, ...]:
    """What forbids every charge by wheels or pivots on a target not engaged, whatever its way."""
    move = laid(position, mover, [(0.0, 0.0)], "left", target, rolls)
    return broken(move, (entry(position.rules, id) for id in _BEFORE_MOVING))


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
    path = motion_of(position.rules).lay(position, mover, turns, scout, target, offset)
    return book_of(position.rules).move(position, path, target, rolls=rolls)


def check_flight(
    position: Position, losses: Losses, turns: Sequence[float] | None, scout: str
) -> Flight:
    """Judge a flight by `turns`, or with None the claim that the formation has no way out.

    Whether another chain turns less is not searched for, so that a better planner never spoils
    a record. But a straight way out that is open must be taken.
    """
    flight = partial(Flight, before=position.table, name=losses.mover.name, _losses=losses)
    if losses.survivors is None:
        return flight(status="impossible", violations=())

    def judged(turns: Sequence[float], scout: str) -> tuple[Move, tuple[Violation, ...]]:
        path = motion_of(position.rules).lay(position, losses.runner, turns, scout)
        move = Move(position, path, losses=losses)
        return move, broken(move, applying(move) if turns else [TooShort()])

    move, violations = (None, ()) if turns is None else judged(turns, scout)
    if not violations and (turns is None or any(turns)):
        ways = (judged([0.0] * losses.mover.move, s) for s in footprint(losses.runner).scouts)
        if straight := next((way for way, faults in ways if not faults), None):
            violations = broken(straight, [NotStraight()])
    return flight(status="found" if move else "not-found", violations=violations, _move=move)
