"""What is settled when a charge is declared, before any way is chosen: edge, sight and range."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.manoeuvres.traits import turns_freely
from geomove.formations.model.arcs import ARCS, arc_holding
from geomove.formations.model.contacts import EDGE_TIE, spans_near
from geomove.formations.model.geometry import TOLERANCE, Span, bearing
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.placing import edge_length, edge_middle
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.model.sight import View
from geomove.formations.model.throws import Throw, throw_of


@dataclass(frozen=True)
class Declaration:
    """A charge on `target` by a formation that `stood` so, and then made any free `turn`.

    Get one from `declared`.
    """

    position: Position
    stood: Formation
    target: Formation
    turn: float = 0.0

    @cached_property
    def mover(self) -> Formation:
        """The charger as it declares."""
        return turned_on_the_spot(self.stood, self.turn) if self.turn else self.stood

    @cached_property
    def edge(self) -> str:
        """The charged edge: "front", "left", "right" or "rear"."""
        inside = self.turn and footprint(self.target).core.contains(shapely.Point(self.mover.at))
        return arc_holding(self.target, (self.stood if inside else self.mover).at)

    @cached_property
    def view(self) -> View:
        return View(self.position, self.mover, self.target, stood=self.stood)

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


def declared(
    position: Position, mover: Formation, target: Formation, turn: float = 0.0
) -> Declaration:
    key = "declared", mover, target, turn
    return position.memo(key, lambda: Declaration(position, mover, target, turn))


def turned_on_the_spot(formation: Formation, turn: float) -> Formation:
    back = formation.depth / 2
    centre = footprint(formation).pose.moved(forward=-back)
    return placed(formation, centre._replace(facing=centre.facing + turn).moved(forward=back))


def counter_contact(position: Position, mover: Formation, target: Formation) -> tuple[str, Span]:
    """The edge that a counter-charge is made on, and the places of it that are in contact."""
    stretches = {}
    for edge in ARCS:
        out, half = edge_middle(target, edge), edge_length(target, edge) / 2
        # The aligned charger faces the other way, so its left is the right of `out`.
        left, right = (out.moved(right=side).point for side in (half, -half))
        if spans := spans_near(left, right, mover, position.rules.engage_gap):
            stretches[edge] = min(spans)[0] - half, max(high for _, high in spans) - half
    longest = max(high - low for low, high in stretches.values())
    return next((e, (a, b)) for e, (a, b) in stretches.items() if b - a >= longest - EDGE_TIE)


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


def nearest_turns(rules: Rules, mover: Formation, target: Formation) -> list[float]:
    """The free turns that leave least to measure to the target, the smallest first."""
    pose, back = footprint(mover).pose, mover.depth / 2
    centre = pose.moved(forward=-back)
    nearest = shapely.shortest_line(target.body, shapely.Point(centre.point)).coords[0]
    facing_it = bearing(*centre.seen(np.array(nearest)).tolist())
    to_corner = math.degrees(math.atan2(mover.width / 2, back)) * (rules.charge_from != "leader")
    return sorted({math.remainder(facing_it + side * to_corner, 360) for side in (-1, 1)}, key=abs)


def enemies_in_range(position: Position, mover: Formation) -> list[Formation]:
    """The enemies that the best roll would bring in range, whether they can be seen or not."""
    rules, free = position.rules, turns_freely(mover)
    most = declared_range(rules, mover) + TOLERANCE

    def distance(enemy: Formation) -> float:
        turn = nearest_turns(rules, mover, enemy)[0] if free else 0.0
        return declared(position, mover, enemy, turn).distance

    near = position.enemies(mover, mover.body, most + free * max(mover.width, mover.depth))
    return [enemy for enemy in near if distance(enemy) <= most]
