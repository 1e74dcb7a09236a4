"""Beam search: laying many chains link by link, and following only the most promising.

A *stem* is the first links of a chain.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from geomove.formations.engine.compiling import kernel
from geomove.formations.engine.maths import Array, least, most
from geomove.formations.model.geometry import Floats
from geomove.formations.search import grids
from geomove.formations.search.polishing import noise
from geomove.formations.search.pool import PENALTY_LOW, SAFE, Pool, joined, varied
from geomove.formations.search.space import Goal, tried

_FAN = 16
# One stem is kept for each cell of so many UD and degrees.
_CELL = 0.3, 20.0
# A defile holds only a few such cells, and the cheapest stem in each cuts corners until it is
# stuck. So there the cells are finer, and each keeps the stem that fits best.
_FINE_CELL, _FEW_STEMS = (0.04, 3.0), 20
# So many stems are mended at most, each by a few rounds of so many variations of its last links.
_MOST_MENDED, _MENDING_ROUNDS, _MENDING_BROOD, _MENDED_LINKS = 150, 3, 16, 3
_FAVOURITES = (0.0, 90.0, -90.0, 180.0, -180.0)
# A chain that is dearer than the best by no more than this may yet tie with it.
_RIVAL = 0.05


def fanned(stems: Floats, count: int, sharpest: float, arc: float) -> Floats:
    """Each stem with about `count` further turns, no sharper than `sharpest`.

    Each has a fan of its own, closer near straight ahead, and the turns that players favour:
    a start exactly on a zone's edge may leave nothing but one of those.
    """
    grown = np.empty((len(stems) * (count + len(_FAVOURITES)), stems.shape[1] + 1))
    _fan(np.ascontiguousarray(stems), count, float(sharpest), float(arc), grown)
    return grown


@kernel
def _fan(stems: Array, count: int, sharpest: float, arc: float, grown: Array) -> None:
    row, links = 0, stems.shape[1]
    for stem in range(len(stems)):
        heading, shift = 0.0, (stem * 0.618034 + 0.5) % 1
        for k in range(links):
            heading += stems[stem, k]
        low, high = most(-sharpest, -arc - heading), least(sharpest, arc - heading)
        for n in range(-len(_FAVOURITES), count):
            for k in range(links):
                grown[row, k] = stems[stem, k]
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
    """Chains with each of those `counts` of links, grown from at most `width` stems at each.

    Stems that must come to cost more than `ceiling` are not followed up.
    """
    judge, stems, pools = goal.judge, np.empty((1, 0)), []
    max_turn = judge.position.rules.max_turn
    for links in range(1, counts[-1] + 1):
        grown = fanned(stems, max(_FAN, min(120, width * _FAN // len(stems))), max_turn, arc)
        if links in counts:
            plain = single_turn_chains(links, min(max_turn, arc), 72)
            pools.append(varied(tried(goal, np.vstack([plain, goal.endings(grown)])), width))
        if links == counts[-1]:
            break
        outcome = judge.prefixes(grown, give_up=goal.leeway)
        promise = goal.promise(grown, outcome)
        ceiling = min(ceiling, pools[-1].least + _RIVAL) if pools else ceiling
        score = np.where(promise <= ceiling, promise + PENALTY_LOW * outcome.excess, np.inf)
        places = outcome.x, outcome.y, outcome.facing
        rows = grids.best_in_cells(*places, score, *_CELL)
        hard = goal.ways and ceiling == np.inf  # a second look, and still there is no chain at all
        if hard and len(rows) < _FEW_STEMS:
            rows = grids.best_in_cells(*places, outcome.excess, *_FINE_CELL)
        if not len(rows) and pools and ceiling < np.inf:
            break
        if not len(rows):  # every way is blocked: go on through the least bad, to say what by
            rows = np.argsort(judge.prefixes(grown).excess, kind="stable")[:4]
        elif len(rows) > width:
            if goal.ways:
                ends = np.column_stack([outcome.x[rows], outcome.y[rows]])
                score[rows] += goal.detour_cost * goal.ways.detours(ends)
            rows = rows[np.argsort(score[rows], kind="stable")]
            # Mostly the best, but some from all through, since a way round may look poor at first.
            share = np.linspace(0, 1, width)
            rows = rows[(np.arange(width) + share**3 * (len(rows) - width)).astype(int)]
        stems = grown[rows]
        if hard:
            _mend(goal, stems, outcome.excess[rows])
    return joined(pools)


def _mend(goal: Goal, stems: Floats, excess: Floats) -> None:
    """Make the stems that nearly fit, fit. In a defile, small errors would add up link by link."""
    links = stems.shape[1]
    for number in range(_MENDING_ROUNDS):
        rows = np.flatnonzero(excess > SAFE)
        if not len(rows := rows[:: len(rows) // _MOST_MENDED + 1]):
            return
        shape = len(rows), _MENDING_BROOD, min(links, _MENDED_LINKS)
        sways = noise()[7919 * number :][: math.prod(shape)].reshape(shape)
        sways = sways * (np.degrees(excess[rows]) + 0.2)[:, None, None]
        young = stems[rows, None].repeat(_MENDING_BROOD, axis=1)
        young[..., -shape[2] :] += np.diff(sways, prepend=0)
        outcome = goal.judge.prefixes(young.reshape(-1, links), give_up=goal.leeway)
        errors = np.nan_to_num(outcome.excess, nan=np.inf).reshape(len(rows), -1)
        better = np.flatnonzero(errors.min(axis=1) < excess[rows])
        best = errors[better].argmin(axis=1)
        stems[rows[better]], excess[rows[better]] = young[better, best], errors[better, best]
