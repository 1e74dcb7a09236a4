"""Attributes and cards, and the steps that they give."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from geomove.core import limits
from geomove.core.dice import odds_of, roll
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_each, read_whole
from geomove.core.names import folded
from geomove.core.text import brief, counted, listed

Attribute = int | str

CARDS, BLOCK, NONE = "cards", "block", "none"
MOST_SIDES = 100
MOST_ATTRIBUTES = 100

_DICE = re.compile(r"([0-9]{0,15}) ?d ?([0-9]{1,15})")
_DIGITS = re.compile(r"[0-9]{1,15}")


class Dice(NamedTuple):
    number: int
    sides: int


def dice_of(attribute: Attribute) -> Dice | None:
    found = _DICE.fullmatch(attribute) if isinstance(attribute, str) else None
    return Dice(int(found[1] or 1), int(found[2])) if found else None


def once_a_turn(attribute: Attribute) -> bool:
    return attribute not in (CARDS, NONE)


def read_attribute(value: object) -> Attribute:
    """
    >>> [read_attribute(value) for value in (3.0, "3", "D6", "Cards")]
    [3, 3, '1d6', 'cards']
    """
    word = folded(value) if isinstance(value, str) else ""
    if word in (CARDS, BLOCK, NONE):
        return word
    if (dice := dice_of(word)) and min(dice) > 0:
        if dice.number > limits.DICE:
            raise ValueError(f"{word!r} is past the limit of {limits.DICE} dice a roll.")
        if dice.sides > MOST_SIDES:
            raise ValueError(f"{word!r} is past the limit of {MOST_SIDES} sides a die.")
        return f"{dice.number}d{dice.sides}"
    try:
        return _read_count(value)
    except ValueError:
        raise ValueError(
            f"{brief(value)} is no attribute. Give a whole number of steps, dice such as '2d6', "
            "'cards', 'block' or 'none'."
        ) from None


def read_attributes(value: object) -> tuple[Attribute, ...]:
    attributes = read_each(value, read_attribute, "Give a list, such as [3, '1d6', 'cards'].")
    if len(attributes) > MOST_ATTRIBUTES:
        raise ValueError(f"The limit is {MOST_ATTRIBUTES} attributes.")
    return attributes


def read_cards(value: object) -> tuple[int, ...]:
    fix = "Give the steps printed on each card, in whole numbers such as [2, 3]."
    try:
        return read_each(value, _read_count, fix)
    except ValueError:
        raise ValueError(fix) from None


def span(source: Attribute, modifier: int) -> tuple[int, int]:
    """The fewest and the most steps that one attribute or card gives.

    >>> span("2d6", -1), span(1, -2)
    ((1, 11), (0, 0))
    """
    if dice := dice_of(source):
        return _modified(dice.number, modifier), _modified(dice.number * dice.sides, modifier)
    steps = _modified(source, modifier) if isinstance(source, int) else 0
    return steps, steps


@dataclass(frozen=True)
class Spend:
    """What one move uses. `rolls` has a total for each of its dice, or is None until they fall."""

    use: tuple[Attribute, ...] = ()
    cards: tuple[int, ...] = ()
    rolls: tuple[int, ...] | None = None

    @classmethod
    def read(cls, use: object, cards: object, rolls: object = None) -> Spend:
        """From the arguments of a call."""
        attributes = () if use is None else argument("use", use, read_attributes)
        played = () if cards is None else argument("cards", cards, read_cards)
        return cls(attributes, played).with_rolls(rolls)

    @property
    def counters(self) -> tuple[Attribute, ...]:
        """The attributes that get a counter."""
        return tuple(filter(once_a_turn, self.use))

    @property
    def dice(self) -> list[tuple[Attribute, Dice]]:
        return [(attribute, dice) for attribute in self.use if (dice := dice_of(attribute))]

    @property
    def unrolled(self) -> bool:
        return self.rolls is None and bool(self.dice)

    @property
    def by_block(self) -> bool:
        return BLOCK in self.use

    def with_rolls(self, rolls: object) -> Spend:
        """With the players' own rolls, which must be ones that the dice can give."""
        if rolls is None:
            return self
        fix = "Give a list with one total for each attribute that rolls dice."
        totals = argument("rolls", rolls, read_each, _read_count, fix)
        if len(totals) != len(self.dice):
            rolled = listed(name for name, _ in self.dice) or "no dice"
            raise BadArgument(f"'rolls' is {brief(list(totals))}, but it rolls {rolled}. {fix}")
        for total, (name, (number, sides)) in zip(totals, self.dice, strict=True):
            if not number <= total <= number * sides:
                raise BadArgument(
                    f"'rolls' holds {total}, which {name} cannot give. "
                    f"Give its total, from {number} to {number * sides}."
                )
        return Spend(self.use, self.cards, totals or None)

    def rolled(self, rng: np.random.Generator) -> Spend:
        if not self.unrolled:
            return self
        return self.with_rolls([sum(roll(rng, *dice)) for _, dice in self.dice])

    def steps(self, modifier: int) -> tuple[int, int]:
        """The fewest and the most steps in all. A block move is one step."""
        if self.by_block:
            return 1, 1
        spans = [span(source, modifier) for source in self._sources()]
        return sum(least for least, _ in spans), sum(most for _, most in spans)

    def odds(self, modifier: int, steps: int) -> Fraction:
        """The chance of having that many steps or more."""
        return self.odds_up_to(modifier, steps)(steps)

    def odds_up_to(self, modifier: int, farthest: int) -> Callable[[int], Fraction]:
        """`odds` as a function of the steps, for any number of them up to `farthest`."""
        least, most = self.steps(modifier)
        dice = tuple(sorted(dice for _, dice in self.dice)) if self.unrolled else ()
        needed = min(farthest, most) - least
        luck = _luck(dice, modifier, needed) if needed > 0 else ()

        def odds(steps: int) -> Fraction:
            return luck[steps - least] if least < steps <= most else Fraction(steps <= least)

        return odds

    def arguments(self) -> dict[str, Any]:
        """As the keywords of `move`."""
        given = {"use": self.use, "cards": self.cards, "rolls": self.rolls}
        return {key: value for key, value in given.items() if value}

    def __str__(self) -> str:
        totals = iter(self.rolls or ())
        parts = [
            f"{attribute} (rolled {next(totals)})" if self.rolls and dice_of(attribute)
            else f"its {attribute}" if isinstance(attribute, int) or attribute == BLOCK
            else attribute
            for attribute in self.counters
        ]  # fmt: skip
        if len(self.cards) == 1:
            parts.append(f"a card of {self.cards[0]}")
        elif self.cards:
            parts.append(f"{counted(len(self.cards), 'card')} ({listed(self.cards)})")
        return listed(parts) or "nothing"

    def _sources(self) -> Iterable[Attribute]:
        """Each thing that gives steps, with a roll in the place of dice that have fallen."""
        if self.rolls is None:
            return (*self.use, *self.cards)
        return (*(a for a in self.use if not dice_of(a)), *self.rolls, *self.cards)


def _modified(steps: int, modifier: int) -> int:
    return max(steps + modifier, 0)


@functools.lru_cache(maxsize=256)
def _luck(dice: tuple[Dice, ...], modifier: int, needed: int) -> tuple[Fraction, ...]:
    """The odds that `dice` beat their worst roll by 0, 1, ... `needed` steps or more."""
    import icepool

    total = icepool.Die([0])
    for number, sides in dice:
        gives = (number @ icepool.d(sides)).map(lambda rolled: _modified(rolled, modifier))
        # Steps beyond those needed are all alike, and lumping them keeps many dice quick.
        spare = (gives - gives.min_outcome()).clip(None, needed)
        total = (total + spare).clip(None, needed)
    exactly = odds_of(total)
    return tuple(accumulate(exactly[spare] for spare in range(needed, -1, -1)))[::-1]


def _read_count(value: object) -> int:
    typed = isinstance(value, str) and _DIGITS.fullmatch(value.strip())
    return read_whole(int(typed[0]) if typed else value, 0)
