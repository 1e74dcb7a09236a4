"""The charges that a review speaks of. Each is the planner's, and has passed the referee."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from geomove.core.words import Message
from geomove.formations.battle.fights import side_attacked
from geomove.formations.battle.terms import EDITION
from geomove.formations.model.arcs import arc_holding
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.referee import check_charge
from geomove.formations.results.plan import MovePlan, plan_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.review.wording import chance


def flank_attack(position: Position, name: str, target: str) -> MovePlan | None:
    """The charge of one formation on another, if it has one and that is a flank attack."""
    if arc_holding(position[target], position[name].at) == "front":
        return None
    plan = open_charge(position, name, target)
    return plan if plan and edge_attacked(plan) != "front" else None


def open_charge(position: Position, name: str, target: str) -> MovePlan | None:
    """The planner's charge of one formation on another, if there is one."""
    from geomove.formations.planning.charge import can_charge, in_range

    mover, enemy = position.counted(position[name]), position.counted(position[target])
    if enemy not in in_range(position, mover):
        return None
    if not can_charge(position, position.motion.plannable(mover), enemy):
        return None
    return planned_charge(position, mover, enemy)


def planned_charge(
    position: Position, mover: Formation, target: Formation, **asked: Any
) -> MovePlan | None:
    from geomove.formations.planning.charge import plan_charge

    plan = plan_charge(position, slower := position.motion.plannable(mover), target, **asked)
    if plan.verdict is None or slower is mover:
        return plan or None
    return plan_of([check_charge(position, mover, plan.verdict.turns, plan.verdict.scout, target)])


def edge_attacked(plan: MovePlan) -> str:
    return side_attacked(plan.verdicts[0], EDITION)


def range_odds_told(charge: MoveVerdict) -> Iterator[str]:
    """A sentence, if the dice may leave a charge short."""
    if charge.odds is not None and charge.odds < 1:
        yield Message("The charge reaches {odds} of the time.", odds=chance(charge.odds))
