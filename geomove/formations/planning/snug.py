"""Chains that may fit exactly: those of right angles alone, and those that follow a lane.

A search keeps the best chain in each cell, and would lose them to neighbours that nearly fit.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geomove.formations.geometry import Floats
from geomove.formations.hot.scene import Scene
from geomove.formations.planning.goal import SAFE, Goal, turning
from geomove.formations.planning.lanes import entering, is_square, lanes
from geomove.formations.planning.search import Pool, best_apart, fanned, tried, varied

_MOST_STEMS = 600
_FAN = 24


class Snug(NamedTuple):
    """Chains of one length: all `whole` ones worth judging, and the `stems` with legal links."""

    whole: Floats
    stems: Floats


def snug_chains(scene: Scene, arc: float = math.inf) -> Iterator[Snug]:
    """One for each number of links; or none at all, if nothing about the mover is lined up."""
    found = lanes(scene)
    if not len(found) and not is_square(scene):
        return
    stems = loose = np.empty((1, 0))
    entries = np.empty((0, 1))
    for links in range(1, scene.mover.move + 1):
        whole = np.vstack([fanned(stems, 0, scene.max_turn, arc), entries])
        entries = np.empty((0, links + 1))
        if len(found) and links < scene.mover.move:
            entries = entering(scene, np.vstack([stems, loose]) if links > 1 else stems, found)
            entries = entries[np.abs(entries.cumsum(axis=1)).max(axis=1) <= arc]
            loose = fanned(loose, _FAN, scene.max_turn, arc)
            loose = _legal(scene, loose, 0.25, 20.0)
        stems = _legal(scene, whole, 0.05, 1.0)
        yield Snug(whole, stems)


def snug_pools(goal: Goal, width: int, ceiling: float) -> Iterator[Pool]:
    """The best chains that are snug, or that start so, and that cost no more than `ceiling`."""
    scene, stems = goal.scene, np.empty((0, 0))
    for links, snug in enumerate(snug_chains(scene, goal.arc), 1):
        fan = min(120, max(8, _FAN * width // (len(stems) + 1)))
        grown = fanned(stems, fan, scene.max_turn, goal.arc)
        if links in goal.links and len(snug.whole) + len(grown):
            yield varied(tried(goal, np.vstack([snug.whole, goal.endings(grown)])), width)
        if links < goal.links[-1]:
            parts = [_promising(goal, turns, width, ceiling) for turns in (snug.stems, grown)]
            stems = np.vstack(parts)


def _legal(scene: Scene, turns: Floats, cell: float, angle: float) -> Floats:
    """The plainest part of a chain with legal links in each cell."""
    far = scene.judge(turns, give_up=SAFE, lands=False)
    score = np.where(far.excess <= SAFE, turning(turns), np.inf)
    return turns[best_apart(far, score, cell, angle)[:_MOST_STEMS]]


def _promising(goal: Goal, turns: Floats, count: int, ceiling: float) -> Floats:
    far = goal.scene.judge(turns, give_up=SAFE, lands=False)
    promise = goal.promise(turns, far)
    score = np.where((far.excess <= SAFE) & (promise <= ceiling), promise, np.inf)
    return turns[best_apart(far, score, 0.1, 10.0)[:count]]
