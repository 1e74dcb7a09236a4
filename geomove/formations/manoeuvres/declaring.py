"""What is settled when a charge is declared, before any way is chosen: edge, sight and range."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.dice import Dice, dice_of, odds_of, using_icepool
from geomove.formations.model.arcs import arc_holding
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.model.sight import View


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
    def dice(self) -> Dice | None:
        return dice_of(self.position.rules.charge_dice)

    @property
    def needed(self) -> int:
        """The least roll that brings the target in range, or 0 if it is in range without one."""
        unrolled = declared_range(self.position.rules, self.mover, 0)
        return max(math.ceil(self.distance - unrolled - TOLERANCE), 0)

    @property
    def odds(self) -> Fraction:
        """The chance of a roll that is enough."""
        dice = self.dice
        return Fraction(self.needed == 0) if dice is None else _at_least(dice, self.needed)


def declared(position: Position, mover: Formation, target: Formation) -> Declaration:
    return position.memo(("declared", mover, target), lambda: Declaration(position, mover, target))


def range_origin(rules: Rules, mover: Formation) -> BaseGeometry:
    """The part of a charger that its range is measured from."""
    if rules.charge_from == "body":
        return mover.body
    if rules.charge_from == "front":
        return shapely.LineString(mover.front)
    return shapely.Point(mover.at)


def declared_range(rules: Rules, mover: Formation, roll: int | None = None) -> float:
    """How far off a target may be after that `roll`, or else after the best."""
    if roll is None:
        dice = dice_of(rules.charge_dice)
        roll = 0 if dice is None else dice.number * dice.sides
    return rules.charge_moves * mover.move + roll


def enemies_in_range(position: Position, mover: Formation) -> list[Formation]:
    """The enemies that the best roll would bring in range, whether they can be seen or not."""
    most = declared_range(position.rules, mover)
    near = position.enemies(mover, mover.body, most)
    return [
        enemy for enemy in near if declared(position, mover, enemy).distance <= most + TOLERANCE
    ]


@lru_cache(maxsize=256)
def _at_least(dice: Dice, total: int) -> Fraction:
    with using_icepool() as icepool:
        odds = odds_of(dice.number @ icepool.d(dice.sides))
    return sum((chance for rolled, chance in odds.items() if rolled >= total), Fraction())
