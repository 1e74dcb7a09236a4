"""Putting a move in round figures, or in whole degrees for a hand to lay."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from geomove.formations.model.geometry import Floats
from geomove.formations.model.path import Turns
from geomove.formations.search.polishing import Effort, noise
from geomove.formations.search.solving import Candidate, Search, legal_moves
from geomove.formations.search.space import Goal, tried

# A turn of fewer degrees than this, after the first, may not be worth making.
_SLIGHT = 2.5
# Plain rounding often breaks a limit that a move presses on, so this many near it are rounded.
_TRIES = 300
# In whole degrees, so many of the best moves are nudged by up to so many degrees, and polished.
_WHOLE_STARTS, _WHOLE_NUDGE = 8, 2.5
_WHOLE_POLISH = (Effort(parents=12, brood=64, rounds=3, step=2),)
# The referee is slow, and seldom refuses the first, so it is offered only this many.
_WHOLE_OFFERED = 10


def tidied(goal: Goal, row: Floats, dearer_by: float) -> Iterator[Turns]:
    """Legal moves like `row` in round figures, the roundest first, and then `row` itself.

    None costs more than `dearer_by` over it. Those that leave out its slight turns come first.
    """
    space, exact = goal.space, row[~np.isnan(row)]
    most = tried(goal, exact[None]).cost[0] + dearer_by
    low, high, scales = (each[: exact.size] for each in (space.low, space.high, space.scales))
    slight = np.abs(exact) < _SLIGHT * scales
    slight[0] = False
    straightened = [(np.where(slight, 0, exact), 2.0)] if exact[slight].any() else []
    for rough, give in (*straightened, (exact, 0.0)):
        nudges = _nudges(exact.size) * (scales * (rough != 0))
        for places in (0, 1, 2, 4)[: 3 if give else 4]:
            nudged = rough + nudges * max(give, 2 * 10.0**-places)
            near = tried(goal, space.rounded(nudged.clip(low, high), places))
            if near.least <= most:
                yield space.turns(near.rows[near.best()])
    yield space.turns(row)


def in_whole_degrees(searches: Sequence[Search]) -> list[Candidate]:
    """The best few legal moves in whole degrees that lie near those found, the cheapest first."""
    rounded = []
    for search in searches:
        if search.pool.legal:
            goal, best = replace(search.goal, whole_degrees=True), search.pool.ranked()
            near = best.rows[:_WHOLE_STARTS, None]
            nudges = _nudges(goal.space.width) * goal.space.scales * _WHOLE_NUDGE * (near != 0)
            rows = np.clip(near + nudges, goal.space.low, goal.space.high)
            rounded.append(Search(goal, tried(goal, rows.reshape(-1, goal.space.width), step=2)))
            rounded[-1].polish(_WHOLE_POLISH)
    return legal_moves(rounded)[:_WHOLE_OFFERED]


@cache
def _nudges(columns: int) -> Floats:
    """Changes to a row that grow from nothing to about a degree, if each column is in degrees."""
    draws = noise()[: _TRIES * columns].reshape(_TRIES, -1)
    return draws * np.linspace(0, 1, _TRIES)[:, None] ** 2
