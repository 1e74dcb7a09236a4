"""The dice of a charge's range, as rulebooks write them: d3, d6+4 or 3d6kh2."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from geomove.core import limits
from geomove.core.dice import Dice, dice_of, odds_of, using_icepool
from geomove.core.names import folded

_TERM = re.compile(r"(?P<dice>[0-9]*d[0-9]+)(?:kh(?P<kept>[0-9]{1,6}))?")
_PLUS = re.compile(r"(?P<terms>.+?)(?P<plus>[+-][0-9]{1,4})?")
# The odds of keeping the highest take long to work out for more dice than this.
_MOST_TO_KEEP_FROM = 10


class Term(NamedTuple):
    """Some dice, of which only the highest are `kept`."""

    dice: Dice
    kept: int

    def __str__(self) -> str:
        return str(self.dice) + (f"kh{self.kept}" if self.kept < self.dice.number else "")


@dataclass(frozen=True)
class Throw:
    """The sum of some `terms`, and of a number that is not rolled."""

    terms: tuple[Term, ...]
    plus: int = 0

    def __str__(self) -> str:
        return "+".join(map(str, self.terms)) + (f"{self.plus:+}" if self.plus else "")

    def __add__(self, other: Throw) -> Throw:
        return Throw(self.terms + other.terms, self.plus + other.plus)

    @property
    def sides(self) -> list[int]:
        """Those of each die that is rolled, in order."""
        return [dice.sides for dice, _ in self.terms for _ in range(dice.number)]

    @property
    def least(self) -> int:
        return sum(term.kept for term in self.terms) + self.plus

    @property
    def most(self) -> int:
        return sum(kept * dice.sides for dice, kept in self.terms) + self.plus

    def total(self, rolls: Sequence[int]) -> int:
        """What it comes to, given each die, or else the sum of those that are kept.

        >>> throw = throw_of("3d6kh2+1")
        >>> throw.total([2, 6, 3]), throw.total([9])
        (10, 10)
        """
        if len(rolls) == 1:
            return rolls[0] + self.plus
        faces = iter(rolls)
        kept = (sorted(islice(faces, dice.number))[-kept:] for dice, kept in self.terms)
        return sum(map(sum, kept)) + self.plus

    def chance_of(self, total: int) -> Fraction:
        """That it comes to `total` or more."""
        return sum((odds for rolled, odds in _odds(self).items() if rolled >= total), Fraction())


def throw_of(value: object) -> Throw | None:
    """The throw that some text names, or None if it names none.

    >>> [str(throw_of(text)) for text in ("D3", "d6 + 4", "3d6kh2", "2 inches")]
    ['1d3', '1d6+4', '3d6kh2', 'None']
    """
    return _parsed(folded(value).replace(" ", "")) if isinstance(value, str) else None


@lru_cache(maxsize=256)
def _parsed(text: str) -> Throw | None:
    if (whole := _PLUS.fullmatch(text)) is None:
        return None
    terms = []
    for found in map(_TERM.fullmatch, whole["terms"].split("+")):
        if found is None or (dice := dice_of(found["dice"])) is None:
            return None
        if not 1 <= (kept := int(found["kept"] or dice.number)) <= dice.number:
            raise ValueError(f"Of {dice}, keep from 1 to {dice.number}.")
        if kept < dice.number > _MOST_TO_KEEP_FROM:
            raise ValueError(f"Keep the highest of {_MOST_TO_KEEP_FROM} dice at most.")
        terms.append(Term(dice, kept))
    if sum(dice.number for dice, _ in terms) > limits.DICE:
        raise ValueError(f"{text!r} is past the limit of {limits.DICE} dice a roll.")
    return Throw(tuple(terms), int(whole["plus"] or 0))


@lru_cache(maxsize=64)
def _odds(throw: Throw) -> dict[int, Fraction]:
    with using_icepool() as icepool:
        dice = (icepool.d(sides).highest(number, kept) for (number, sides), kept in throw.terms)
        return odds_of(sum(dice, throw.plus))
