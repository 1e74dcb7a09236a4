"""What designers measure in a battle."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any

from geomove.formations.battle.events import Go
from geomove.formations.battle.score import Tally, leader, plain_points
from geomove.formations.battle.state import BattleState
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position, position_of


def panic(state: BattleState) -> dict[str, int]:
    """Each side's panic, with that of its formations that were destroyed."""
    total = dict.fromkeys(state.start.sides, 0)
    for formation in state.table.formations:
        total[formation.side] += formation.panic
    for loss in (loss for go in state.goes for loss in go.losses):
        if (name := loss.names[0]) not in loss.after:
            fallen, flight = loss.before[name], loss.verdict
            total[fallen.side] += fallen.panic + (0 if flight is None else flight.panic)
    return total


def bases_lost(state: BattleState) -> dict[str, int]:
    lost = dict.fromkeys(state.start.sides, 0)
    for name, count in (loss for go in state.goes for loss in go.lost.items()):
        lost[state.start[name].side] += count
    return lost


def row(state: BattleState) -> dict[str, Any]:
    """The battle as one row of a table of many."""
    start, goes = state.start, state.goes
    score = {side: plain_points(points) for side, points in state.score.items()}
    by_side: dict[str, dict[str, Any]] = {
        "score": score,
        "lost": bases_lost(state),
        "panic": panic(state),
    }
    shots = {"shots": sum(go.play.action == "shoot" for go in goes)}
    return {
        "over": state.side is None,
        "turns": state.turn.number,
        "winner": state.winner,
        "score": max((score[side] for side in state.best_sides), default=0),
        **{f"{key}_{side}": of[side] for key, of in by_side.items() for side in start.sides},
        "first_contact": next((go.turn for go in goes if go.fight), None),
        "charges": sum(go.charged for go in goes),
        "charges_blocked": sum(map(_blocked, goes)),
        "charges_short": sum(go.fell_short for go in goes),
        "fights": sum(go.fight is not None for go in goes),
        "flights": sum(loss.play.action == "flee" for go in goes for loss in go.losses),
        "destroyed": sum(len(go.destroyed) for go in goes),
        "lead_changes": _lead_changes(state),
        **(shots if any(formation.range for formation in start.formations) else {}),
        **{f"holder_{one.name}": state.table.holder(one.name) for one in start.objectives},
    }


def _lead_changes(state: BattleState) -> int:
    tally, scores = Tally.begun(state.start), []
    for event in state.events:
        tally = tally.after(event)
        if state.start.objectives or (isinstance(event, Go) and event.losses):
            scores.append(tally.score(event.after, state.terms.edition))
    leaders = filter(None, map(leader, [*scores, state.score]))
    return sum(one != other for one, other in pairwise(leaders))


def _blocked(go: Go) -> bool:
    """Whether a formation that made a simple move had no charge, only for what else is there.

    It tries a fixed spread of moves and asks no planner, so the count never changes with one.
    """
    if go.move is None or go.target is not None:
        return False
    position = position_of(go.before)
    mover = position.counted(position[go.move.verdict.name])
    near = [] if position.holding(mover) else position.motion.enemies_in_range(position, mover)
    if any(_can_charge(position, mover, enemy) for enemy in near):
        return False
    alone = ((replace(position, formations=(mover, e), terrain=()), mover, e) for e in near)
    return any(_can_charge(*pair) for pair in alone)


def _can_charge(position: Position, mover: Formation, enemy: Formation) -> bool:
    spread = position.motion.spread(mover, charge=True)
    return any(
        position.table.check_many(mover.name, spread, scout, enemy.name, threads=1).legal.any()
        for scout in position.motion.scouts(mover)
    )
