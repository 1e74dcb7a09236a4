"""A move by wheels or pivots under judgement."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from geomove.core.words import Message, joined, percentage, valued
from geomove.formations.manoeuvres.aligning import Berth, berth
from geomove.formations.manoeuvres.declaring import Declaration, declared
from geomove.formations.manoeuvres.path import Manoeuvre
from geomove.formations.model.contacts import edge_of
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import Formation, placed
from geomove.formations.rules.move import Move


@dataclass(frozen=True)
class ManoeuvreMove(Move):
    """Its path is a Manoeuvre."""

    path: Manoeuvre

    @property
    def lands(self) -> bool:
        # Aligning has a rule of its own.
        return self.target is None

    @property
    def passes_friends(self) -> bool:
        return self.target is None and self.position.rules.through_friends

    @property
    def withdraws(self) -> bool:
        return any(leg.kind == "back" for leg in self.path.legs)

    @property
    def turn_limit(self) -> int:
        return turn_limit(self.path.mover)

    def waived(self, enemy: Formation) -> range:
        return range(0 if self.target is None else len(self.path.legs))

    def gap_from(self, enemy: Formation) -> float:
        gap = self.position.rules.enemy_gap
        return 0.0 if self.path.mover.body.distance(enemy.body) < gap - TOLERANCE else gap

    # A charge's own measurements.

    @cached_property
    def declaration(self) -> Declaration:
        assert self.target is not None
        return declared(self.position, self.path.mover, self.target)

    @property
    def berth(self) -> Berth:
        assert self.target is not None
        return berth(self.position, self.path.mover, self.target)

    @property
    def without_room(self) -> Formation | None:
        """A charger that cannot be aligned, set flush as near the middle as its contact allows."""
        arrival = self.path.arrival
        if arrival is None or arrival.contact is None or arrival.aligned is not None:
            return None
        low, high = self.berth.covering(arrival.contact)
        place = min(max(self.path.offset, low), high)
        return placed(self.path.mover, self.berth.middle.moved(right=place))

    @property
    def roll(self) -> int | None:
        dice = self.declaration.dice
        return None if dice is None or self.rolls is None else dice.total(self.rolls)

    @property
    def edge(self) -> str | None:
        return self.declaration.edge if self.path.arrival else super().edge

    @property
    def odds(self) -> Fraction | None:
        if not self.path.arrival:
            return super().odds
        if self.roll is None:
            return self.declaration.odds
        return Fraction(self.roll >= self.declaration.needed)

    @property
    def choices(self) -> dict[str, object]:
        given = {"offset": self.path.offset, "rolls": self.rolls}
        return {key: value for key, value in given.items() if value}

    # In words.

    def outcome_in_words(self) -> str:
        if not self.path.turns:
            return super().outcome_in_words()
        return Message("can {steps}", steps=self._in_full())

    def in_words(self) -> str:
        return self.outcome_in_words()

    def as_item(self) -> str:
        return self._in_full() if self.path.turns else super().as_item()

    def told(self) -> str:
        if not self.path.turns:
            return super().told()
        return Message("{name}: {steps}", name=self.path.mover.name, steps=self._in_full())

    def odds_in_words(self) -> str:
        """A charge's odds and the roll that it needs, for a sheet."""
        odds = Fraction(1) if self.odds is None else self.odds
        if not 0 < odds < 1:
            return super().odds_in_words()
        values = {"needed": self.declaration.needed, "dice": str(self.declaration.dice)}
        words = Message("{odds} ({needed} on {dice})", odds=whole_percentage(odds), **values)
        return valued(words, odds)

    def _roll_in_words(self) -> str | None:
        """What the dice must give, or gave. None if they do not matter."""
        dice, needed = self.declaration.dice, self.declaration.needed
        if dice is None or needed <= dice.least:
            return None
        values = {"needed": needed, "dice": str(dice)}
        if self.roll is not None:
            return Message("needs {needed} on {dice}, and rolls {roll}", roll=self.roll, **values)
        odds = whole_percentage(self.declaration.odds)
        return Message("needs {needed} on {dice} ({odds})", odds=odds, **values)

    def _in_full(self) -> str:
        units = self.position.units
        if self.target is None:
            landing = units.landing(self.end.at, self.end.facing)
            return Message("{steps}, to end at {landing}", steps=self.path.said(), landing=landing)
        legs = [leg.said(units) for leg in self.path.legs]
        if len(self.path.before_contact) == len(legs):
            legs.append(Message.within("order", "charge"))
        edge = edge_of(self.target.name, self.declaration.edge)
        clauses: list[str] = [Message("{steps} into {edge}", steps=joined(legs), edge=edge)]
        if self.path.arrival and self.path.arrival.aligned and (offset := self.path.offset):
            clauses.append(_off_centre(offset, units.short(abs(offset))))
        return joined([*clauses, *filter(None, [self._roll_in_words()])], "; ")


def turn_limit(formation: Formation) -> int:
    return 2 if formation.nimble else 1


def whole_percentage(odds: Fraction) -> str:
    """Odds to the nearest per cent, unless that would read as a certainty either way."""
    rounded = round(odds, 2)
    return valued(percentage(rounded if 0 < rounded < 1 else odds), odds)


def _off_centre(offset: float, length: str) -> str:
    if offset > 0:
        return Message("aims {length} right of the middle", length=length)
    return Message("aims {length} left of the middle", length=length)
