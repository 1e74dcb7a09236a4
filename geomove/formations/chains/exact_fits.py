"""Chains that may fit exactly: those of right angles alone, and those that follow a lane.

A search keeps the best chain in each cell, and would lose them to neighbours that nearly fit.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geomove.formations.chains.beam import fanned
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.lanes import entering, is_square, lanes
from geomove.formations.model.geometry import Floats
from geomove.formations.search.pool import SAFE, Pool, best_apart, varied
from geomove.formations.search.space import Goal, total, tried

_MOST_STEMS = 600
_FAN = 24


class ExactFits(NamedTuple):
    """Chains of one length: all `whole` ones worth judging, and the `stems` with legal links."""

    whole: Floats
    stems: Floats


def exact_fits(
    judge: ChainJudge, arc: float = math.inf, longest: float = math.inf, most: int = _MOST_STEMS
) -> Iterator[ExactFits]:
    """One for each number of links; or none at all, if nothing about the mover is lined up.

    The `most` plainest stems are kept, of those that need not make a charge more than `longest`.
    """
    found = lanes(judge)
    if not len(found) and not is_square(judge):
        return
    stems = loose = np.empty((1, 0))
    entries = np.empty((0, 1))
    for links in range(1, judge.mover.move + 1):
        whole = np.vstack([fanned(stems, 0, judge.limits.max_turn, arc), entries])
        entries = np.empty((0, links + 1))
        if len(found) and links < judge.mover.move:
            entries = entering(judge, np.vstack([stems, loose]) if links > 1 else stems, found)
            entries = entries[np.abs(entries.cumsum(axis=1)).max(axis=1) <= arc]
            loose = fanned(loose, _FAN, judge.limits.max_turn, arc)
            loose = _legal(judge, loose, longest, 0.25, 20.0, most)
        stems = _legal(judge, whole, longest, 0.05, 1.0, most)
        yield ExactFits(whole, stems)


def exact_fit_pools(
    goal: Goal, counts: range, arc: float, width: int, ceiling: float
) -> Iterator[Pool]:
    """The best chains that fit exactly, or that start so, and that cost no more than `ceiling`."""
    judge, stems = goal.judge, np.empty((0, 0))
    assert isinstance(judge, ChainJudge)
    for links, exact in enumerate(exact_fits(judge, arc, goal.longest_way(ceiling)), 1):
        fan = min(120, max(8, _FAN * width // (len(stems) + 1)))
        grown = fanned(stems, fan, judge.limits.max_turn, arc)
        if links in counts and len(exact.whole) + len(grown):
            yield varied(tried(goal, np.vstack([exact.whole, goal.endings(grown)])), width)
        if links < counts[-1]:
            parts = [_promising(goal, turns, width, ceiling) for turns in (exact.stems, grown)]
            stems = np.vstack(parts)


def _legal(
    judge: ChainJudge, turns: Floats, longest: float, cell: float, angle: float, most: int
) -> Floats:
    """The plainest legal stem in each cell, for the `most` cells whose stems are plainest."""
    if not len(turns):
        return turns
    far = judge.prefixes(turns, give_up=SAFE)
    score = np.where(far.length <= longest, total(np.abs(turns)), np.inf)
    return turns[best_apart(far, score, cell, angle, most)]


def _promising(goal: Goal, turns: Floats, count: int, ceiling: float) -> Floats:
    if not len(turns):
        return turns
    far = goal.judge.prefixes(turns, give_up=SAFE)
    promise = goal.promise(turns, far)
    score = np.where((far.excess <= SAFE) & (promise <= ceiling), promise, np.inf)
    return turns[best_apart(far, score, 0.1, 10.0, count)]
