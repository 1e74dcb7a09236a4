"""Where dice come from: a seed, or the players' own rolls."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from geomove.core import limits
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_whole
from geomove.core.names import folded

Seed = int | np.random.Generator | None

MOST_SIDES = 100

_ICEPOOL = threading.Lock()
_DICE = re.compile(r"([0-9]{0,15}) ?d ?([0-9]{1,15})")


class Dice(NamedTuple):
    """So many dice of so many sides, added together."""

    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}"


def dice_of(value: object) -> Dice | None:
    """The dice that text such as "2d6" names, or None if it names none.

    >>> dice_of("D6"), dice_of("cards")
    (Dice(number=1, sides=6), None)
    """
    found = _DICE.fullmatch(word := folded(value)) if isinstance(value, str) else None
    if found is None or min(dice := Dice(int(found[1] or 1), int(found[2]))) < 1:
        return None
    if dice.number > limits.DICE:
        raise ValueError(f"{word!r} is past the limit of {limits.DICE} dice a roll.")
    if dice.sides > MOST_SIDES:
        raise ValueError(f"{word!r} is past the limit of {MOST_SIDES} sides a die.")
    return dice


def refuse_two_sources(**sources: object) -> None:
    """Raise BadArgument if more than one of these arguments would decide the dice."""
    given = [repr(key) for key, value in sources.items() if value is not None]
    if len(given) > 1:
        raise BadArgument(f"Give either {given[0]} or {given[1]}, not both.")


def generator(seed: Seed, rolls: object = None) -> np.random.Generator:
    """The generator for `seed`. Pass the caller's `rolls` too: giving both is an error."""
    refuse_two_sources(seed=seed, rolls=rolls)
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    if type(seed) is int and seed >= 0:  # of any size
        return np.random.default_rng(seed)
    return np.random.default_rng(argument("seed", seed, read_whole, 0))


def roll(rng: np.random.Generator, count: int = 1, sides: int = 6) -> list[int]:
    return [int(face) for face in rng.integers(1, sides, size=count, endpoint=True)]


@contextmanager
def using_icepool() -> Iterator[Any]:
    """The module `icepool`, for one thread at a time: all share its caches, and it guards none."""
    with _ICEPOOL:
        import icepool  # on first use, as most moves need no odds

        yield icepool


def odds_of(die: Any) -> dict[Any, Fraction]:
    """An icepool die's outcomes, each with its exact odds."""
    total = die.denominator()
    return {outcome: Fraction(ways, total) for outcome, ways in die.items() if ways}
