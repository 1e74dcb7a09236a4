"""What a formation's traits, and the rules' switches, allow it: how far, and through what.

The referee, the kernel and the planners all read these, so none of them need know a trait's name
to tell what is in a move's way.
"""

from __future__ import annotations

from typing import NamedTuple

from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.rules.move import Kind


class Barring(NamedTuple):
    """Whether a piece bars the rectangle after each of the `pivots`, and the rest of the `way`."""

    pivots: bool
    way: bool


def turns_freely(formation: Formation) -> bool:
    """Whether the turn of its first step is free."""
    return "individual" in formation.traits


def turn_limit(formation: Formation) -> int:
    return 2 if formation.nimble or turns_freely(formation) else 1


def shifts_with_pivots(rules: Rules) -> bool:
    return rules.shift_pivot and rules.motion == "pivot"


def march(formation: Formation) -> int:
    """The most that any simple move of it may cost."""
    return formation.move * (1 if "shambling" in formation.traits else 2)


def barring(
    rules: Rules, mover: Formation, piece: Formation | Patch, kind: Kind, target: Formation | None
) -> Barring:
    """What a piece bars of a move's path. Every piece bars its landing."""
    if target is not None and piece.name == target.name:
        return Barring(True, True)
    if "fly" in mover.traits:
        return Barring(False, False)
    if isinstance(piece, Patch):
        return Barring(True, True)
    if piece.side != mover.side:
        solid = "individual" not in piece.traits or "mighty" in piece.traits
        return Barring(solid, solid)
    solid = kind == "charge" or not rules.through_friends
    return Barring(solid or rules.clear_pivots, solid)


def passing_gap(rules: Rules, mover: Formation, enemy: Formation) -> float:
    """The gap that a simple move's path must keep from an enemy that bars it."""
    starts_near = mover.body.distance(enemy.body) < rules.enemy_gap - TOLERANCE
    return 0.0 if starts_near else rules.enemy_gap


def landing_gap(position: Position, mover: Formation, other: Formation) -> float:
    """The gap that a simple move must end with from another formation."""
    rules = position.rules
    if other.side == mover.side:
        return rules.friend_gap
    if rules.may_stay_near and not position.engaged(mover):
        return min(rules.enemy_gap, mover.body.distance(other.body))
    return rules.enemy_gap
