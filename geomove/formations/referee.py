"""Judging one chain, in Shapely."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import shapely

from geomove.core.verdict import Violation
from geomove.formations import rules
from geomove.formations.chain import Chain, halting_run, lay
from geomove.formations.ground import TableState
from geomove.formations.losses import Losses
from geomove.formations.pieces import Formation
from geomove.formations.results.flight import Flight
from geomove.formations.results.verdict import ChainVerdict


def broken(move: rules.Move, by: Iterable[rules.Rule]) -> tuple[Violation, ...]:
    return tuple(violation for rule in by for violation in rule(move))


def check_move(
    table: TableState, mover: Formation, turns: Sequence[float], scout: str
) -> ChainVerdict:
    ground = table._ground
    chain = lay(mover, turns, scout, ground.rules)
    violations = broken(rules.Move(ground, chain), rules.SIMPLE_MOVE) if turns else ()
    return ChainVerdict(before=table, name=mover.name, violations=violations, _chain=chain)


def check_charge(
    table: TableState,
    mover: Formation,
    turns: Sequence[float],
    scout: str,
    target: Formation,
    shortest: Callable[[], float] | None = None,
) -> ChainVerdict:
    """`shortest` gives the length to compare with, and is called only if that could matter."""
    ground = table._ground
    chain = lay(mover, turns, scout, ground.rules)
    if turns:
        chain = dataclasses.replace(chain, run=halting_run(chain, ground))
    move = rules.Move(ground, chain, target)
    if turns:
        violations = broken(move, rules.CHARGE)
        length = chain.way + target.body.distance(shapely.Point(chain.end._start(scout).point))
    else:
        violations = broken(move, [rules.falls_short]) or broken(move, [rules.no_order])
        length = 0.0
    if shortest and turns and not violations:
        violations = tuple(rules.not_shortest(move, length, shortest()))
    return ChainVerdict(
        before=table,
        name=mover.name,
        violations=violations,
        _chain=chain,
        target=target.name,
        length=length,
    )


def check_flight(
    table: TableState, losses: Losses, turns: Sequence[float] | None, scout: str
) -> Flight:
    """Judge a flight by `turns`, or with None the claim that the formation has no way out.

    Whether another chain turns less is not searched for, so that a better planner never spoils
    a record. But a straight way out that is open must be taken.
    """
    ground = table._ground
    flight = partial(Flight, before=table, name=losses.mover.name, _losses=losses)
    if losses.survivors is None:
        return flight(status="impossible", violations=())

    def judged(turns: Sequence[float], scout: str) -> tuple[Chain, tuple[Violation, ...]]:
        chain = lay(losses.runner, turns, scout, ground.rules)
        by = rules.FLIGHT if turns else [rules.too_short]
        return chain, broken(rules.Move(ground, chain, fled=losses.engaged), by)

    chain, violations = (None, ()) if turns is None else judged(turns, scout)
    if not violations and (turns is None or any(turns)):
        straight = [0.0] * losses.mover.move
        if any(not judged(straight, scout)[1] for scout in losses.runner._scouts):
            violations = (Violation(rule="not-straight", text="the straight way out is open"),)
    return flight(status="found" if chain else "not-found", violations=violations, _chain=chain)
