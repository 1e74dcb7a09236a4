"""Attributes and cards, the steps that they give, and the exact odds of their dice."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geomove.core.dice import Dice, dice_of, roll
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_each, read_whole
from geomove.core.names import folded
from geomove.core.text import brief, listed
from geomove.core.words import Message, listing

Attribute = int | str

CARDS, BLOCK, NONE = "cards", "block", "none"
MOST_ATTRIBUTES = 100

_DIGITS = re.compile(r"[0-9]{1,15}")
Ways = NDArray[np.object_]  # of Python's integers, which never overflow


def once_a_turn(attribute: Attribute) -> bool:
    return attribute not in (CARDS, NONE)


def attribute_words(attribute: Attribute) -> str:
    """An attribute as a reader sees it."""
    names = {
        CARDS: Message.within("attribute", "cards"),
        BLOCK: Message.within("attribute", "block"),
        NONE: Message.within("attribute", "none"),
    }
    return names.get(str(attribute), str(attribute))


def read_attribute(value: object) -> Attribute:
    """
    >>> [read_attribute(value) for value in (3.0, "3", "D6", "Cards")]
    [3, 3, '1d6', 'cards']
    """
    word = folded(value) if isinstance(value, str) else ""
    if word in (CARDS, BLOCK, NONE):
        return word
    if dice := dice_of(word):
        return str(dice)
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


def read_totals(value: object) -> tuple[int, ...]:
    return read_each(value, _read_count, "Give the totals that were rolled, such as [4].")


def dice_to_roll(
    attributes: Sequence[Attribute], ready: Sequence[Attribute], use: object
) -> tuple[Attribute, ...]:
    """What a roll ahead of a move spends: `use`, or else the dice that are ready."""
    if use is None:
        # With none ready, it tries the spent ones, so that the referee says why not.
        dice = tuple(filter(dice_of, ready)) or tuple(filter(dice_of, attributes))
        if not dice:
            raise BadArgument("That pawn has no dice to roll. Just move it.")
        return dice
    given = argument("use", use, read_attributes)
    if not any(map(dice_of, given)) or {CARDS, BLOCK, NONE} & set(given):
        fix = "Give the dice to roll, such as ['1d6']. Play cards with the move that follows."
        raise BadArgument(f"'use' is {brief(use)}. {fix}")
    return given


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
    """What one move uses. `rolls` has a total for each of its dice, or is None until they fall.

    `kept` holds the totals that the pawn rolled beforehand, and has paid for already.
    """

    use: tuple[Attribute, ...] = ()
    cards: tuple[int, ...] = ()
    rolls: tuple[int, ...] | None = None
    kept: tuple[int, ...] = ()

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
    def count(self) -> int:
        """How many attributes, cards and kept rolls go into the move."""
        return len(self.counters) + len(self.cards) + len(self.kept)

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
        return replace(self, rolls=totals or None)

    def rolled(self, rng: np.random.Generator) -> Spend:
        if not self.unrolled:
            return self
        return self.with_rolls([sum(roll(rng, *dice)) for _, dice in self.dice])

    def steps(self, modifier: int) -> tuple[int, int]:
        """The fewest and the most steps in all. A block move is one step."""
        if self.by_block:
            return 1, 1
        spans = [span(source, modifier) for source in (*self._sources(), *self.kept)]
        return sum(least for least, _ in spans), sum(most for _, most in spans)

    def odds(self, modifier: int, steps: int) -> Fraction:
        """The chance of having that many steps or more."""
        return self.odds_up_to(modifier, steps)(steps)

    def odds_up_to(self, modifier: int, farthest: int) -> Callable[[int], Fraction]:
        """`odds` as a function of the steps, for any number of them up to `farthest`."""
        least, most = self.steps(modifier)
        dice = tuple(sorted(dice for _, dice in self.dice)) if self.unrolled else ()
        needed = min(farthest, most) - least
        ways = _ways_to_beat_worst(dice, modifier, needed) if needed > 0 else ()

        def odds(steps: int) -> Fraction:
            if least < steps <= most:
                return Fraction(ways[steps - least], ways[0])
            return Fraction(steps <= least)

        return odds

    def arguments(self) -> dict[str, Any]:
        """As the keywords of `move`."""
        given = {"use": self.use, "cards": self.cards, "rolls": self.rolls}
        return {key: value for key, value in given.items() if value}

    def words(self) -> str:
        """What is used, as a list: "its 3, 1d6 (rolled 4) and a card of 2"."""
        totals = iter(self.rolls or ())
        parts: list[str] = [Message("its roll of {total}", total=total) for total in self.kept]
        for attribute in self.counters:
            if attribute == BLOCK:
                parts.append(Message("its block"))
            elif isinstance(attribute, int):
                parts.append(Message("its {steps}", steps=attribute))
            elif self.rolls:
                parts.append(Message("{dice} (rolled {total})", dice=attribute, total=next(totals)))
            else:
                parts.append(attribute)
        if count := len(self.cards):
            cards = listing(self.cards)
            parts.append(
                Message("a card of {steps}", steps=cards)
                if count == 1
                else Message("{count} cards ({cards})", count=count, cards=cards)
            )
        return listing(parts) or Message("nothing")

    def _sources(self) -> Iterable[Attribute]:
        """Each thing that gives steps, with a roll in the place of dice that have fallen."""
        if self.rolls is None:
            return (*self.use, *self.cards)
        return (*(a for a in self.use if not dice_of(a)), *self.rolls, *self.cards)


def _modified(steps: int, modifier: int) -> int:
    return max(steps + modifier, 0)


def _read_count(value: object) -> int:
    typed = isinstance(value, str) and _DIGITS.fullmatch(value.strip())
    return read_whole(int(typed[0]) if typed else value, 0)


@functools.lru_cache(maxsize=64)
def _ways_to_beat_worst(rolls: tuple[Dice, ...], modifier: int, needed: int) -> tuple[int, ...]:
    """The ways to beat the worst of `rolls` by 0, 1, ... `needed` steps or more.

    Each roll takes the modifier, and gives no fewer than 0 steps. The working is in arrays of the
    ways to get 0, 1, 2, ... steps more than the worst roll. Adding a die to one is a running sum,
    so the time grows with the dice and not with their square.

    >>> _ways_to_beat_worst((Dice(2, 6),), 0, 3)
    (36, 35, 33, 30)
    """
    ways = np.ones(1, object)
    for dice in rolls:
        ways = _with_roll(ways, dice, modifier, needed)
    every_way = math.prod(dice.sides**dice.number for dice in rolls)
    return every_way, *(every_way - np.cumsum(ways)).tolist()


def _with_roll(ways: Ways, dice: Dice, modifier: int, length: int) -> Ways:
    """The first `length` entries of `ways` with one more roll added."""
    swallowed = max(-modifier - dice.number, 0)  # the lowest totals, which would be below 0 steps
    if swallowed >= dice.number * (dice.sides - 1):
        return np.asarray(ways * dice.sides**dice.number)
    summed = _with_dice(ways, dice, length + swallowed)
    if swallowed:
        lowest = _with_dice(np.ones(1, object), dice, swallowed)
        wrongly_placed = np.convolve(ways, lowest)[: len(summed)]
        summed[: len(wrongly_placed)] -= wrongly_placed
        summed = summed[swallowed:]
        summed[: len(ways)] += ways * lowest.sum()
    return summed


def _with_dice(ways: Ways, dice: Dice, length: int) -> Ways:
    for _ in range(dice.number):
        ways = np.cumsum(np.concatenate([ways, np.zeros(dice.sides - 1, object)])[:length])
        ways[dice.sides :] = ways[dice.sides :] - ways[: -dice.sides]
    return ways
