"""The chance that each side holds each objective when it pays."""

from __future__ import annotations

from typing import Any

from geomove.formations.battle.evaluation import shapes
from geomove.formations.engine.compiling import part
from geomove.formations.engine.records import record

# What one side should have at an objective: the chance that it is `absent`, and its `strength` in
# bases. `bases` are there already. From those comes the chance that it `holds` it.
CONTEST = record("absent strength bases holds")

_AT_BEST = 0.9  # the chance of being at an objective, for one that is not yet there
_LOST_A_MOVE = 0.12  # and how that falls with each move of its way
_STAYING = 3.0  # how much more a unit is drawn to an objective for being at it


@part
def stake_claims(field: Any, routes: Any, paydays: Any, unit: Any, claims: Any) -> None:
    """For each payday, the chance that a unit is then at the objective: 1 if it is there now.

    It can go to only one, and is shared among them by their nearness and their points.
    """
    x, y = shapes.middle(unit)
    column, row = shapes.cell_at(field, routes[0, 0], x, y)
    total = draw = 0.0
    # Backwards, since the last of an objective's paydays settles its share.
    for number in range(len(paydays) - 1, -1, -1):
        payday = paydays[number]
        route = routes[unit.route, payday.objective, column, row]
        gap = shapes.gap_to(unit, payday.x, payday.y) - payday.radius
        is_there = gap <= 1e-9 and not unit.absent
        turning = (1 - unit.sin * route.sin - unit.cos * route.cos) / 2
        moves = (max(gap, 0.0) + route.detour) / max(unit.march, 1e-3) + unit.must_face * turning
        chance = 1.0 if is_there else _in_time(unit, payday.later, moves)
        if payday.is_last:
            nearness = 4 * _STAYING if is_there else 1 / (0.5 + moves) ** 2
            draw = chance * nearness * payday.points
            total += draw
        claims[number] = -1.0 if is_there else chance * draw
    for number in range(len(paydays)):
        claims[number] = 1.0 if claims[number] < 0 else claims[number] / max(total, 1e-12)


@part
def _in_time(unit: Any, later: float, moves: float) -> float:
    if later < 0:
        return 0.0
    goes = max(later - max(unit.absent - 1, 0), 0.0) * unit.goes_later
    # One that has yet to move this turn is as good as a move nearer.
    moving = _enough(goes + 1, moves) / (1 + _LOST_A_MOVE * max(moves - 1, 0.0))
    staying = _enough(goes, moves) / (1 + _LOST_A_MOVE * moves)
    return float(_AT_BEST * (unit.goes_now * moving + (1 - unit.goes_now) * staying))


@part
def _enough(goes: float, moves: float) -> float:
    """The chance that about so many goes are enough for about so many moves."""
    whole = max(goes, 1.0)
    return min(goes, 1.0) * shapes.ramp(0.5 + (whole - moves) / (0.1 + 0.5 * whole))


@part
def contest(field: Any, units: Any, claims: Any, later: float, sides: Any) -> None:
    """Fill in each of the `sides` for one payday, given each unit's claim on it."""
    for side in sides:
        side.absent, side.strength, side.bases = 1.0, 0.0, 0.0
    for number in range(len(units)):
        unit, claim = units[number], claims[number]
        side = sides[unit.side]
        side.absent *= 1 - claim
        side.strength += claim * unit.bases
        side.bases += (claim == 1) * unit.bases
    # The less time is left, the more surely the stronger side holds it.
    sharpness = 0.5 + 2 / (max(later, 0.0) + field.to_come + 0.1)
    for number in range(len(sides)):
        own = sides[number]
        own.holds = 1 - own.absent
        for other_number in range(len(sides)):
            other = sides[other_number]
            if other_number == number or other.absent == 1 or own.holds == 0:
                continue
            odds = (own.strength / (1 - own.absent)) / (other.strength / (1 - other.absent))
            beaten = 1 / (1 + odds**sharpness) if later >= 0 else 1.0 * (odds <= 1)
            own.holds *= 1 - (1 - other.absent) * beaten
