"""Where dice come from: a seed, or the players' own rolls."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_whole

Seed = int | np.random.Generator | None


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


def odds_of(die: Any) -> dict[Any, Fraction]:
    """An icepool die's outcomes, each with its exact odds."""
    total = die.denominator()
    return {outcome: Fraction(ways, total) for outcome, ways in die.items() if ways}
