"""What designers measure in a battle."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import Any

from geomove.formations.battle.bots.moves import can_charge, enemies_in_range
from geomove.formations.battle.events import Go
from geomove.formations.battle.state import BattleState, bases, leader, score
from geomove.formations.model.position import position_of


def panic(state: BattleState) -> dict[str, int]:
    """Each side's panic, with that of its formations that were destroyed."""
    total = dict.fromkeys(state.start.sides, 0)
    for formation in state.table.formations:
        total[formation.side] += formation.panic
    for go in state.goes:
        if go.destroyed and go.rout:
            fallen, flight = go.rout.before[go.destroyed], go.rout.verdict
            total[fallen.side] += fallen.panic + (0 if flight is None else flight.panic)
    return total


def row(state: BattleState) -> dict[str, Any]:
    """The battle as one row of a table of many."""
    start, goes, scores = state.start, state.goes, score(state.start, state.table)
    routs = [go.rout for go in goes if go.rout]
    leaders = [side for rout in routs if (side := leader(score(start, rout.after)))]
    counts: Counter[str] = bases(start) - bases(state.table)
    by_side = {"score": scores, "lost": counts, "panic": panic(state)}
    return {
        "over": state.side is None,
        "turns": state.turn.number,
        "winner": state.winner,
        "score": max(scores.values()),
        **{f"{key}_{side}": of[side] for key, of in by_side.items() for side in start.sides},
        "first_contact": next((go.turn.number for go in goes if go.fight), None),
        "charges": sum(go.charged for go in goes),
        "charges_blocked": sum(map(_blocked, goes)),
        "charges_short": sum(go.fell_short for go in goes),
        "fights": sum(go.fight is not None for go in goes),
        "flights": sum(rout.play.action == "flee" for rout in routs),
        "destroyed": sum(go.destroyed is not None for go in goes),
        "lead_changes": sum(one != other for one, other in pairwise(leaders)),
    }


def _blocked(go: Go) -> bool:
    """Whether a formation that made a simple move had no charge, only for what else is there.

    It tries a fixed spread of moves and asks no planner, so the count never changes with one.
    """
    if go.move is None or go.target is not None:
        return False
    table, name = go.move.before, go.move.verdict.name
    if table.engaged(name):
        return False
    near = enemies_in_range(table, table[name])
    if not near or any(can_charge(table, name, enemy.name) for enemy in near):
        return False
    position = position_of(table)
    pairs = (replace(position, formations=(table[name], e), terrain=()).table for e in near)
    return any(can_charge(pair, *pair) for pair in pairs)
