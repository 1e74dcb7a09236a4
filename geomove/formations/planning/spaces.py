"""Which space of moves, and which ranges, a table's motion calls for."""

from __future__ import annotations

import math

from geomove.formations.chains import bounds
from geomove.formations.chains.space import ChainSpace
from geomove.formations.engine.judge import judge_for
from geomove.formations.manoeuvres import declaring
from geomove.formations.manoeuvres.space import simple_spaces
from geomove.formations.manoeuvres.ways import charge_spaces
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.search.space import Space


def spaces_for(
    position: Position, mover: Formation, target: Formation | None = None, margin: float = 0.0
) -> list[Space]:
    """Spaces that between them hold all of a mover's simple moves, or its charges on `target`."""
    if position.rules.motion != "chain":
        judge = judge_for(position, mover, "left", target, margin=margin)
        return simple_spaces(judge) if target is None else charge_spaces(judge)
    scouts = footprint(mover).scouts
    return [
        ChainSpace(judge_for(position, mover, scout, target, margin=margin)) for scout in scouts
    ]


def charge_range(mover: Formation, rules: Rules) -> float:
    """No enemy can be charged that is further than this from where the mover's move starts."""
    if rules.motion == "chain":
        return bounds.charge_range(mover, rules)
    beyond_leader = 0 if rules.charge_from == "leader" else math.hypot(mover.width / 2, mover.depth)
    return declaring.charge_range(rules, mover) + beyond_leader + TOLERANCE


def one_move(mover: Formation, rules: Rules) -> float:
    """About the furthest that one move of any kind gets."""
    marching = 0 if rules.motion == "chain" else 2 * mover.move
    return max(charge_range(mover, rules), marching)
