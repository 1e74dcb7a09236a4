"""Where dice come from: a seed, or the players' own rolls."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_whole

Seed = int | np.random.Generator | None


def generator(seed: Seed, rolls: object = None) -> np.random.Generator:
    """The generator for `seed`. Pass the caller's `rolls` too: giving both is an error."""
    if seed is not None and rolls is not None:
        raise BadArgument("Give either 'seed' or 'rolls', not both.")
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
