"""Writing the planners' choices into a play, so that a better planner never spoils a record."""

from __future__ import annotations

import math
from typing import Any

from geomove.core import limits


def settled(table: Any, action: str, given: dict[str, Any]) -> dict[str, Any]:
    """A play's arguments with its chain, and for a charge the length that it had to beat."""
    if action == "flee":
        return dict(table._flight(**given).actions[0].arguments)
    if action == "charge" and given.get("turns") is None:
        turns, scout = planned_charge(table, given["name"], given["target"])
        given = given | {"turns": turns, "scout": scout}
    if action not in ("move", "charge") or given.get("target") is None:
        return given
    length = given.get("shortest")
    length = shortest(table, given["name"], given["target"]) if length is None else length
    if isinstance(length, float) and length == math.inf:  # a file cannot hold that
        length = table.check(**given | {"shortest": length}).length
    return given | {"shortest": length}


def planned_charge(table: Any, name: str, target: str) -> tuple[tuple[float, ...], str]:
    """The planner's turns and scout or, for the referee to refuse, the nearest that it came."""
    plan = table.plan_charge(name, target)
    shown = plan.verdict if plan.found else plan.nearest
    return ((), "left") if shown is None else (shown.turns, shown.scout)


def shortest(table: Any, name: str, target: str) -> float:
    """The length of the planner's charge, with no more links than it takes; infinite if none."""
    if table[name].move > limits.PLANNED_MOVE:
        table = table.replace(name, move=limits.PLANNED_MOVE)
    length: float | None = table.plan_charge(name, target).length
    return math.inf if length is None else length
