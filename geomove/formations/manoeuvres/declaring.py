"""What is settled when a charge is declared, before any way is chosen: edge, sight and range."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.arcs import arc_holding
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.model.sight import View
from geomove.formations.model.throws import Throw, throw_of


@dataclass(frozen=True)
class Declaration:
    """A charge by `mover` on `target`. Get one from `declared`."""

    position: Position
    mover: Formation
    target: Formation

    @cached_property
    def edge(self) -> str:
        """The charged edge: "front", "left", "right" or "rear"."""
        return arc_holding(self.target, self.mover.at)

    @cached_property
    def view(self) -> View:
        return View(self.position, self.mover, self.target)

    @cached_property
    def origin(self) -> BaseGeometry:
        return range_origin(self.position.rules, self.mover)

    @cached_property
    def distance(self) -> float:
        return self.origin.distance(self.target.body)

    @property
    def dice(self) -> Throw | None:
        return range_dice(self.position.rules, self.mover)

    @property
    def needed(self) -> int:
        """The least roll that brings the target in range, with all that is added to the dice."""
        unrolled = declared_range(self.position.rules, self.mover, 0)
        return math.ceil(self.distance - unrolled - TOLERANCE)

    @property
    def odds(self) -> Fraction:
        """The chance of a roll that is enough."""
        dice = self.dice
        return Fraction(self.needed <= 0) if dice is None else dice.chance_of(self.needed)


def declared(position: Position, mover: Formation, target: Formation) -> Declaration:
    return position.memo(("declared", mover, target), lambda: Declaration(position, mover, target))


def range_origin(rules: Rules, mover: Formation) -> BaseGeometry:
    """The part of a charger that its range is measured from."""
    if rules.charge_from == "body":
        return mover.body
    if rules.charge_from == "front":
        return shapely.LineString(mover.front)
    return shapely.Point(mover.at)


def range_dice(rules: Rules, mover: Formation) -> Throw | None:
    """The table's dice, and then those of its own bonus."""
    usual, bonus = throw_of(rules.charge_dice), throw_of(mover.charge_bonus)
    return usual + bonus if usual and bonus else usual or bonus


def declared_range(rules: Rules, mover: Formation, roll: int | None = None) -> float:
    """How far off a target may be after that `roll`, or else after the best."""
    if roll is None:
        roll = 0 if (dice := range_dice(rules, mover)) is None else dice.most
    bonus = mover.charge_bonus if isinstance(mover.charge_bonus, float) else 0
    return rules.charge_moves * mover.move + bonus + roll


def enemies_in_range(position: Position, mover: Formation) -> list[Formation]:
    """The enemies that the best roll would bring in range, whether they can be seen or not."""
    most = declared_range(position.rules, mover)
    near = position.enemies(mover, mover.body, most)
    return [
        enemy for enemy in near if declared(position, mover, enemy).distance <= most + TOLERANCE
    ]
