"""A move by a chain under judgement."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.chains.links import full_run, straight_line
from geomove.formations.chains.path import Chain, lay
from geomove.formations.model.geometry import TOLERANCE, shapes
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.rulings import Rules
from geomove.formations.rules.move import Move

# How many straight flights are tried, to show what stops a formation that has no way out.
_FAN = 13


@dataclass(frozen=True)
class ChainMove(Move):
    path: Chain

    def waived(self, enemy: Formation) -> range:
        rules, count = self.position.rules, len(self.path.bounds)
        if self.target is None:
            return range(1 if self.losses and enemy.name in self.losses.engaged else 0)
        if enemy.name == self.target.name or rules.enemy_gap <= TOLERANCE:
            return range(count)
        return self._near_target if rules.charge_zone == "first" else range(0)

    @cached_property
    def contact(self) -> BaseGeometry:
        return contact_of(self.path.end, self.path.scout, self.position.rules)

    @cached_property
    def final_gap(self) -> float:
        assert self.target is not None
        return self.contact.distance(self.target.body)

    @cached_property
    def length(self) -> float:
        """The way travelled and, in a charge, what is left of it to the target."""
        if self.target is None or not self.path.turns:
            return self.path.way
        front = footprint(self.path.end).start(self.path.scout)
        return self.path.way + self.target.body.distance(shapely.Point(front.point))

    @cached_property
    def straight_line(self) -> float:
        assert self.target is not None
        return straight_line(self.path.mover, self.target)

    def halted_by(self) -> list[str]:
        touched = [contact.name for contact in self.contacts if contact.gap <= 2 * TOLERANCE]
        cut_short = self.path.run < full_run(self.path.mover, self.position.rules)
        return touched if cut_short and self.target and self.target.name not in touched else []

    def fanned(self) -> tuple[Move, ...]:
        rules, path = self.position.rules, self.path
        widest, straight_on = min(rules.flight_arc, rules.max_turn), [0.0] * (len(path.turns) - 1)
        return tuple(
            replace(self, path=lay(path.mover, [turn, *straight_on], path.scout, rules))
            for turn in np.linspace(-widest, widest, _FAN if path.turns else 0).tolist()
        )

    @cached_property
    def _near_target(self) -> range:
        """The parts from the first that is within the enemy gap of the target."""
        assert self.target is not None
        close = self.path.gaps(shapes([self.target.body]))[0]
        close = close < self.position.rules.enemy_gap - TOLERANCE
        return range(int(close.argmax()) if close.any() else len(close), len(close))


def contact_of(landed: Formation, scout: str, rules: Rules) -> BaseGeometry:
    """The part of a landed charger that must reach the target."""
    if rules.charge_contact == "any":
        return landed.body
    shape = footprint(landed)
    return shape.pose.box(shape.scout_base(scout))
