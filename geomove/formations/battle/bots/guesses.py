"""Quick guesses at what fights are worth, in bases, for many places at once."""

from __future__ import annotations

from functools import cache

import numpy as np

from geomove.formations.battle.bots.moves import Floats, seen_from
from geomove.formations.battle.fights import odds_of_dice
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.table import Table

_USUAL_CONTACT = 2  # bases of each formation


def size(formation: Formation) -> int:
    return sum(row.count("X") for row in formation.layout)


def charge_worth(
    table: Table, attacker: Formation, defender: Formation, flanking: Floats
) -> Floats:
    """The bases that a charge should gain, less those that it should lose.

    `flanking` is 1 where it strikes a flank or the rear, and 0 where it strikes the front.
    """
    shapes = [(f.files, f.ranks, size(f)) for f in (attacker, defender)]
    front, flank = _worth(*shapes, position_of(table).motion.flees)
    return front + (flank - front) * flanking


def flanks(defender: Formation, at: Floats, facing: Floats, points: Floats) -> Floats:
    """1 where an attack from `points` would miss the front of `defender`, were it placed so."""
    right, ahead = seen_from(at, facing, points)
    return np.asarray(ahead < np.maximum(np.abs(right) - defender.width / 2, 0) - 0.1, float)


def in_reach(table: Table, attacker: Formation, gaps: Floats) -> Floats:
    """From 1 down to 0, how likely a charge is to cover those `gaps`."""
    sure, furthest = position_of(table).motion.doubtful_gaps(attacker)
    return np.asarray(np.interp(gaps, (sure, furthest), (1, 0)), float)


@cache
def _worth(
    attacker: tuple[int, int, int], defender: tuple[int, int, int], losers_flee: bool
) -> tuple[float, float]:
    """For formations of those files, ranks and bases: a charge on the front, and on a flank."""

    def dice(files: int, ranks: int, _: int) -> int:
        return min(files, _USUAL_CONTACT) + min(ranks - 1, 2)

    def loss(files: int, _: int, bases: int, flanked: bool = False) -> int:
        return min(files + _USUAL_CONTACT * flanked, bases) if losers_flee else bases

    def worth(flanked: bool) -> float:
        win, lose = odds_of_dice(dice(*attacker) + 1 + 2 * flanked, dice(*defender))
        return float(win * loss(*defender, flanked) - lose * loss(*attacker))

    return worth(False), worth(True)
