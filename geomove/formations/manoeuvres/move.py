"""A move by wheels or pivots under judgement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.frozen import trusted_copy
from geomove.core.words import Message, joined, listing, percentage, valued
from geomove.formations.manoeuvres import traits
from geomove.formations.manoeuvres.aligning import Berth, berth
from geomove.formations.manoeuvres.declaring import Declaration, declared
from geomove.formations.manoeuvres.path import Manoeuvre
from geomove.formations.model.contacts import Contact, contacts, edge_of
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position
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
    def withdraws(self) -> bool:
        return any(leg.kind == "back" for leg in self.path.legs)

    @property
    def turn_limit(self) -> int:
        """A shift takes the place of one turn."""
        return traits.turn_limit(self.path.mover) - self.path.shifts

    def barred_by(self, piece: Formation | Patch) -> Sequence[int]:
        bars = traits.barring(self.position.rules, self.path.mover, piece, self.kind, self.target)
        legs = enumerate(self.path.legs)
        return [n for n, leg in legs if (bars.pivots if leg.pivots else bars.way)]

    def waived(self, enemy: Formation) -> range:
        barred = self.target is not None and self.barred_by(enemy)
        return range(len(self.path.legs) if barred else 0)

    def gap_from(self, enemy: Formation) -> float:
        return traits.passing_gap(self.position.rules, self.path.mover, enemy)

    def landing_gap(self, other: Formation) -> float:
        if not self.path.turns:  # it is only asked whether it could have landed where it stands
            return super().landing_gap(other)
        return traits.landing_gap(self.position, self.path.mover, other)

    def slow_terrain(self, starting: bool, landing: bool) -> list[str]:
        """The names of what slows it under its path, unless it flies, and under those two."""
        path, position = self.path, self.position
        bodies = [footprint(path.mover).core] * starting + [footprint(path.end).core] * landing
        window = shapely.GeometryCollection([self.window, *bodies])

        def is_under(shape: BaseGeometry) -> bool:
            crossed = "fly" not in path.mover.traits and any(path.overlaps(shape))
            return crossed or any(map(shape.intersects, bodies))

        near = position.slow_terrain(path.mover, window)
        return [piece.name for piece in near if is_under(position.landscape.prepared(piece))]

    # Who is fighting whom, where that is declared.

    @cached_property
    def end(self) -> Formation:
        landed = super().end
        return trusted_copy(landed, fighting=self._fighting) if self._redeclares else landed

    def with_engagements(self, landed: Position) -> Position:
        if not self._redeclares:
            return landed
        mover = trusted_copy(landed[self.path.mover.name], fighting=self._fighting)
        return landed.with_formation(mover).with_no_one_fighting(mover.name)

    @cached_property
    def contacts(self) -> tuple[Contact, ...]:
        position = self.after if self._redeclares else self.position
        return tuple(contacts(position, position.counted(self.end)))

    @property
    def _redeclares(self) -> bool:
        """Whether it ends all the formation's engagements, as anything but standing still does."""
        return self.position.motion.declares_engagement and bool(self.path.turns or self.target)

    @property
    def _fighting(self) -> tuple[str, ...]:
        return () if self.target is None else (self.target.name,)

    # A charge's own measurements.

    @property
    def counters(self) -> bool:
        return self.path.arrival is not None and not self.path.turns

    @cached_property
    def declaration(self) -> Declaration:
        assert self.target is not None
        return declared(self.position, self.path.mover, self.target, self.path.free_turn)

    @property
    def berth(self) -> Berth:
        assert self.target is not None
        edge = self.path.arrival.edge if self.path.arrival else self.declaration.edge
        return berth(self.position, self.path.mover, self.target, edge)

    @cached_property
    def hindrances(self) -> list[str]:
        arrival, own = self.path.arrival, self.path.mover.traits
        if arrival is None or self.counters or "strider" in own:
            return []
        return self.slow_terrain(starting="fly" not in own, landing=arrival.aligned is not None)

    def on_sight(self) -> Iterator[str]:
        declares = self.path.arrival and not self.counters
        return self.declaration.view.crack_in_words() if declares else iter(())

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
        return self.path.arrival.edge if self.path.arrival else super().edge

    @property
    def odds(self) -> Fraction | None:
        if not self.path.arrival or self.counters:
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
        if self._stands:
            return super().outcome_in_words()
        return Message("can {steps}", steps=self._in_full())

    def in_words(self) -> str:
        return self.outcome_in_words()

    def as_item(self) -> str:
        return super().as_item() if self._stands else self._in_full()

    def told(self) -> str:
        if self._stands:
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

    @property
    def _stands(self) -> bool:
        return not (self.path.turns or self.counters)

    def _roll_in_words(self) -> str | None:
        """What the dice must give, or gave. None if they do not matter."""
        dice, needed = self.declaration.dice, self.declaration.needed
        if dice is None or needed <= dice.least or self.counters:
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
        if self.counters:
            legs.append(Message.within("order", "counter-charge"))
        elif len(self.path.before_contact) == len(legs):
            legs.append(Message.within("order", "charge"))
        edge = edge_of(self.target.name, self.berth.edge)
        clauses: list[str] = [Message("{steps} into {edge}", steps=joined(legs), edge=edge)]
        if self.path.arrival and self.path.arrival.aligned and (offset := self.path.offset):
            clauses.append(_off_centre(offset, units.short(abs(offset))))
        if self.hindrances:
            clauses.append(Message("hindered by {names}", names=listing(self.hindrances)))
        return joined([*clauses, *filter(None, [self._roll_in_words()])], "; ")


def whole_percentage(odds: Fraction) -> str:
    """Odds to the nearest per cent, unless that would read as a certainty either way."""
    rounded = round(odds, 2)
    return valued(percentage(rounded if 0 < rounded < 1 else odds), odds)


def _off_centre(offset: float, length: str) -> str:
    if offset > 0:
        return Message("aims {length} right of the middle", length=length)
    return Message("aims {length} left of the middle", length=length)
