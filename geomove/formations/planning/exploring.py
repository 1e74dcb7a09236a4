"""Finding all the places that a formation can land on, or that it can charge.

Chains are laid link by link, one kept for each small cell of place and facing. Then those at the
edge of what is known are varied, as are those that nearly reach new ground, until little turns up.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from geomove.formations.geometry import Floats, all_moved
from geomove.formations.hot import grids
from geomove.formations.hot.scene import Scene
from geomove.formations.planning.goal import SAFE, padded, turning
from geomove.formations.planning.lanes import lanes
from geomove.formations.planning.search import darts, fanned, noise
from geomove.formations.planning.snug import Snug, snug_chains

CELL = 0.1
# A chain that breaks a rule by less than this is worth trying to mend.
_LEEWAY = 0.2
# The most that putting its turns in round figures makes a chain break a rule by.
_ROUNDING = 0.01
_FACING_CELL = 45.0
_BROOD = 16
_GRID = 512
_NEIGHBOURS = np.array([[1], [-1], [_GRID], [-_GRID]])


class Spots(NamedTuple):
    """Chains, with the place and facing that each gets to, and by how much it is illegal."""

    turns: Floats
    x: Floats
    y: Floats
    facing: Floats
    excess: Floats

    def take(self, rows: np.ndarray) -> Spots:
        return Spots(*(column.take(rows, 0) for column in self))


def landings(scene: Scene, stems: int, rounds: int) -> Spots:
    """Legal simple moves that land all over the mover's reach."""
    has_lanes = len(lanes(scene)) > 0

    def spots(turns: Floats) -> Spots:
        outcome = scene.judge(turns, give_up=_LEEWAY)
        return Spots(turns, outcome.x, outcome.y, outcome.facing, outcome.excess)

    def judged(turns: Floats, parents: Spots | None = None) -> Spots:
        rounded = spots(np.round(turns, 1))  # figures that a player can use
        if has_lanes:  # which only the exact turns enter
            rows = np.flatnonzero((rounded.excess > SAFE) & (rounded.excess < _ROUNDING))
            for column, exact in zip(rounded, spots(turns[rows]), strict=True):
                column[rows] = exact
        return rounded

    return _filled(scene, [_thinned(judged(t)) for t in chains(scene, stems)], judged, rounds)


def marks(walking: Scene, charging: Scene, window: Floats) -> Spots:
    """Points that can be charged, each with a chain that does it.

    `window` is (left, rear, right, front): where to look, from the far edge of a last link.
    """
    rng = np.random.default_rng(0)

    def judged(turns: Floats, points: Floats) -> Spots:
        outcome = charging.judge(turns, give_up=_LEEWAY, marks=points)
        x, y = np.ascontiguousarray(points.T)
        return Spots(turns, x, y, outcome.facing, outcome.excess)

    def first(turns: Floats) -> Spots:
        turns = np.repeat(turns, 20_000 // len(turns) + 1, axis=0)
        far = walking.judge(turns, lands=False)
        across, along = rng.uniform(window[:2], window[2:], (len(turns), 2)).T
        points = all_moved(far.x, far.y, far.facing, across, along)
        return _thinned(judged(turns, np.column_stack(points)))

    def varied(turns: Floats, parents: Spots) -> Spots:
        points = np.repeat(np.column_stack([parents.x, parents.y]), _BROOD, axis=0)
        return judged(turns, points + rng.normal(0, CELL, points.shape))

    return _filled(charging, [first(turns) for turns in chains(walking, 1500)], varied, 12)


def chains(scene: Scene, most_stems: int, leeway: float = _LEEWAY / 4) -> Iterator[Floats]:
    """For each number of links, chains of every shape whose links but the last are about legal."""
    stems, cell, snugs = np.empty((1, 0)), CELL, snug_chains(scene)
    for links in range(1, scene.mover.move + 1):
        fan = min(720, max(24, 24 * most_stems // len(stems)))
        grown = fanned(stems, fan, scene.max_turn, math.inf)
        snug = next(snugs, Snug(grown[:0], grown[:0]))
        yield np.vstack([darts(links, scene.max_turn, 360), snug.whole, grown])
        if links == scene.mover.move:
            return
        far = scene.judge(grown, give_up=leeway, lands=False)
        score = np.where(far.excess > SAFE, 1 + far.excess, 0 * far.excess)
        # The furthest in each cell, or else the edge of the reach would creep in at every link.
        score -= 0.01 * np.hypot(far.x - scene.start.x, far.y - scene.start.y)
        while True:
            rows = grids.best_in_cells(far.x, far.y, far.facing, score, cell, min(80 * cell, 90))
            if len(rows) <= most_stems:
                break
            cell *= max(1.1, (len(rows) / most_stems) ** (1 / 3))
        stems = np.vstack([grown[rows], snug.stems])
        if not len(stems):
            return


def _filled(
    scene: Scene, found: list[Spots], judged: Callable[[Floats, Spots], Spots], rounds: int
) -> Spots:
    width = max(scene.mover.move, 1)
    none = Spots(np.empty((0, width)), *np.empty((4, 0)))
    known = _merged([none, *(spots._replace(turns=padded(spots.turns, width)) for spots in found)])
    count = 0
    for number in range(rounds * max(1, width // 4)):
        # Cells a whole grid apart count as one. That takes enormous bases, and only misguides.
        column, row = np.floor([known.x / CELL, known.y / CELL]).astype(np.int64)
        cells, legal = column % _GRID * _GRID + row % _GRID, known.excess <= SAFE
        held = np.zeros(_GRID**2, bool)
        held[cells[legal]] = True
        before, count = count, int(np.count_nonzero(held))
        if number > rounds // 2 and count <= 1.001 * before:
            break
        inland = held.take(cells + _NEIGHBOURS, mode="wrap").all(axis=0)
        rows = np.flatnonzero(np.where(legal, ~inland, ~held[cells]))
        parents = known.take(rows[number % (len(rows) // 5000 + 1) :: len(rows) // 5000 + 1])
        steps = np.where(parents.excess > SAFE, np.minimum(40 * parents.excess, 4), 4.0)
        children = np.empty((len(steps), _BROOD, width))
        no_trends, at = np.zeros_like(parents.turns), 7919 * number
        grids.breed(parents.turns, steps, no_trends, noise(), at, scene.max_turn, children)
        known = _merged([known, _thinned(judged(children.reshape(-1, width), parents))])
    return known.take(np.flatnonzero(known.excess <= SAFE))


def _merged(parts: list[Spots]) -> Spots:
    return _thinned(Spots(*map(np.concatenate, zip(*parts, strict=True))))


def _thinned(spots: Spots) -> Spots:
    """One chain a cell: the plainest that is legal, or else the least illegal."""
    spots = spots.take(np.flatnonzero(~np.isnan(spots.excess)))
    score = np.where(spots.excess <= SAFE, -1 / (1 + turning(spots.turns)), spots.excess)
    return spots.take(
        grids.best_in_cells(spots.x, spots.y, spots.facing, score, CELL, _FACING_CELL)
    )
