"""Beam search: laying many chains link by link, and following only the most promising.

A *prefix* is the first links of a chain.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from geomove.formations.engine.compiling import kernel
from geomove.formations.engine.maths import Array, least, most
from geomove.formations.model.geometry import Floats
from geomove.formations.search import grids
from geomove.formations.search.polishing import ROUND_STRIDE, Effort, noise
from geomove.formations.search.pool import PENALTY_LOW, SAFE, Pool, joined, shortlist
from geomove.formations.search.space import Goal, tried

# Each prefix is given at least so many further turns, and up to so many while prefixes are few.
FAN, WIDEST_FAN = 16, 120
# The turns that players favour. A start exactly on a zone's edge may allow only one of these.
_FAVOURITES = (0.0, 90.0, -90.0, 180.0, -180.0)
# Shifting each fan by the golden ratio spreads the turns of all of them evenly.
_GOLDEN = 0.618034
# Chains that turn only once are often the best, so they are tried every 5° or less.
_SINGLE_TURNS = 72
# One prefix is kept for each cell of so many UD and degrees.
_CELL = 0.3, 20.0
# A defile holds only a few such cells, and the cheapest prefix in each cuts corners until it is
# stuck. So there the cells are finer, and each keeps the prefix that fits best.
_FINE_CELL, _FEW_PREFIXES = (0.04, 3.0), 20
# Mending varies the last few links of prefixes that nearly fit. It is done at every link, so it
# has to be brief.
_MENDING, _MENDED_LINKS = Effort(parents=150, brood=16, rounds=3, step=0.2), 3
# A chain that is dearer than the best by no more than this may yet tie with it.
_RIVAL = 0.05
# Where every way is blocked, so many prefixes go on regardless, to say what blocks them.
_BLOCKED = 4


def fanned(prefixes: Floats, count: int, sharpest: float, arc: float) -> Floats:
    """Each prefix with `count` further turns, closer together near straight ahead, and a few more.

    No turn is sharper than `sharpest`, and no link points more than `arc` from the start.
    """
    grown = np.empty((len(prefixes) * (count + len(_FAVOURITES)), prefixes.shape[1] + 1))
    _fan(np.ascontiguousarray(prefixes), count, float(sharpest), float(arc), grown)
    return grown


@kernel
def _fan(prefixes: Array, count: int, sharpest: float, arc: float, grown: Array) -> None:
    row, links = 0, prefixes.shape[1]
    for prefix in range(len(prefixes)):
        heading, shift = 0.0, (prefix * _GOLDEN + 0.5) % 1
        for k in range(links):
            heading += prefixes[prefix, k]
        low, high = most(-sharpest, -arc - heading), least(sharpest, arc - heading)
        for n in range(-len(_FAVOURITES), count):
            for k in range(links):
                grown[row, k] = prefixes[prefix, k]
            if n < 0:
                grown[row, links] = least(most(_FAVOURITES[n + len(_FAVOURITES)], low), high)
            else:
                even = (n + shift) * 2 / count - 1
                grown[row, links] = even * (0.5 + 0.5 * even * even) * (high if even > 0 else -low)
            row += 1


@lru_cache(maxsize=64)
def single_turn_chains(links: int, sharpest: float, count: int) -> Floats:
    """Chains that turn once, by one of about `count` angles, and then go straight."""
    turns = np.zeros((count | 1, links))
    turns[:, 0] = np.linspace(-sharpest, sharpest, count | 1)
    return turns


def beam_search(goal: Goal, counts: range, arc: float, width: int, ceiling: float) -> Pool:
    """Chains with each of those `counts` of links, grown from at most `width` prefixes at each.

    Prefixes that must come to cost more than `ceiling` are not followed up.
    """
    judge, prefixes, pools = goal.judge, np.empty((1, 0)), []
    max_turn = judge.position.rules.max_turn
    for links in range(1, counts[-1] + 1):
        fan = max(FAN, min(WIDEST_FAN, width * FAN // len(prefixes)))
        grown = fanned(prefixes, fan, max_turn, arc)
        if links in counts:
            plain = single_turn_chains(links, min(max_turn, arc), _SINGLE_TURNS)
            pools.append(shortlist(tried(goal, np.vstack([plain, goal.endings(grown)])), width))
        if links == counts[-1]:
            break
        outcome = judge.prefixes(grown, give_up=goal.leeway)
        promise = goal.promise(grown, outcome)
        ceiling = min(ceiling, pools[-1].least + _RIVAL) if pools else ceiling
        score = np.where(promise <= ceiling, promise + PENALTY_LOW * outcome.excess, np.inf)
        places = outcome.x, outcome.y, outcome.facing
        rows = grids.best_in_cells(*places, score, *_CELL)
        # There are ways only on a second look, and no ceiling only while no chain is legal.
        stuck = goal.ways and ceiling == np.inf
        if stuck and len(rows) < _FEW_PREFIXES:
            rows = grids.best_in_cells(*places, outcome.excess, *_FINE_CELL)
        if not len(rows) and pools and ceiling < np.inf:
            break
        if not len(rows):
            rows = np.argsort(judge.prefixes(grown).excess, kind="stable")[:_BLOCKED]
        elif len(rows) > width:
            if goal.ways:
                ends = np.column_stack([outcome.x[rows], outcome.y[rows]])
                score[rows] += goal.detour_cost * goal.ways.detours(ends)
            rows = rows[np.argsort(score[rows], kind="stable")]
            # Mostly the best, but some from all through, since a way round may look poor at first.
            share = np.linspace(0, 1, width)
            rows = rows[(np.arange(width) + share**3 * (len(rows) - width)).astype(int)]
        prefixes = grown[rows]
        if stuck:
            _mend(goal, prefixes, outcome.excess[rows])
    return joined(pools)


def _mend(goal: Goal, prefixes: Floats, excess: Floats) -> None:
    """Make the prefixes that nearly fit, fit. In a defile, small errors would add up."""
    links = prefixes.shape[1]
    for number in range(_MENDING.rounds):
        rows = np.flatnonzero(excess > SAFE)
        if not len(rows := rows[:: len(rows) // _MENDING.parents + 1]):
            return
        shape = len(rows), _MENDING.brood, min(links, _MENDED_LINKS)
        sways = noise()[ROUND_STRIDE * number :][: math.prod(shape)].reshape(shape)
        sways = sways * (np.degrees(excess[rows]) + _MENDING.step)[:, None, None]
        children = prefixes[rows, None].repeat(_MENDING.brood, axis=1)
        children[..., -shape[2] :] += np.diff(sways, prepend=0)
        outcome = goal.judge.prefixes(children.reshape(-1, links), give_up=goal.leeway)
        errors = np.nan_to_num(outcome.excess, nan=np.inf).reshape(len(rows), -1)
        better = np.flatnonzero(errors.min(axis=1) < excess[rows])
        best = errors[better].argmin(axis=1)
        prefixes[rows[better]], excess[rows[better]] = children[better, best], errors[better, best]
