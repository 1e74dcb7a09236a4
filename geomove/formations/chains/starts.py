"""Chains to start from: along the ways round the obstacles, or all over the reach."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from geomove.formations.chains.beam import fanned, single_turn_chains
from geomove.formations.chains.exact_fits import ExactFits, exact_fits
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import swing
from geomove.formations.model.geometry import Floats, Pose, bearing, shortest_turn
from geomove.formations.search import grids
from geomove.formations.search.atlas import CELL
from geomove.formations.search.pool import SAFE

_FAN = 16
# How many chains of each length are scattered, and by up to how many degrees their links sway.
_SCATTERED, _WIDEST_SWAY = 512, 50.0
_ZIGZAGS = (13.0, -13.0, 26.5, -26.5)


def following(judge: ChainJudge, counts: range, ways: Sequence[Floats]) -> Floats:
    """A chain along each way and zigzags along the first, each cut to those `counts` of links."""
    most, links, link_width = judge.limits.max_turn, counts[-1], 2 * judge.limits.half_link
    chains = np.array([_along(way, judge.start, links, link_width) for way in ways])
    sway = np.diff((-1.0) ** np.arange(links), prepend=0)
    chains = np.clip(np.vstack([chains, chains[0] + np.outer(_ZIGZAGS, sway)]), -most, most)
    beyond = np.arange(links) >= np.array(counts)[:, None, None]
    return np.where(beyond, np.nan, chains).reshape(-1, links)


def scattered(counts: range, turn: float) -> Floats:
    """Chains with those `counts` of links that wander round a heading, `turn` from the start."""
    rows = _wandering(counts).copy()
    rows[:, 0] = shortest_turn(rows[:, 0] + turn)
    return rows


@cache
def _wandering(counts: range) -> Floats:
    rng, count = np.random.default_rng(0), _SCATTERED * len(counts)
    sways = rng.normal(0, 1, (count, counts[-1])) * rng.uniform(0, _WIDEST_SWAY, (count, 1))
    turns = shortest_turn(np.diff(sways + rng.normal(0, _WIDEST_SWAY / 2, (count, 1)), prepend=0))
    turns[np.arange(counts[-1]) >= np.repeat(counts, _SCATTERED)[:, None]] = np.nan
    return turns


def covering(judge: ChainJudge, most_stems: int, leeway: float) -> Iterator[Floats]:
    """For each number of links, chains of every shape whose links but the last are about legal."""
    stems, cell, fits = np.empty((1, 0)), CELL, exact_fits(judge, most=most_stems // 3)
    for links in range(1, judge.mover.move + 1):
        fan = min(720, max(_FAN, _FAN * most_stems // len(stems)))
        grown = fanned(stems, fan, judge.limits.max_turn, math.inf)
        exact = next(fits, ExactFits(grown[:0], grown[:0]))
        yield np.vstack([single_turn_chains(links, judge.limits.max_turn, 360), exact.whole, grown])
        if links == judge.mover.move:
            return
        far = judge.prefixes(grown, give_up=leeway)
        alive = np.flatnonzero(far.excess <= leeway)
        x, y, facing, excess = (column[alive] for column in (far.x, far.y, far.facing, far.excess))
        # The furthest in each cell, or else the edge of the reach would creep in at every link.
        score = (
            excess + (excess > SAFE) - 1e-3 * ((x - judge.start.x) ** 2 + (y - judge.start.y) ** 2)
        )
        rows = grids.best_in_cells(x, y, facing, score, cell, min(80 * cell, 90))
        while len(rows) > most_stems:
            cell *= max(1.05, (len(rows) / most_stems) ** 0.4)
            kept = x[rows], y[rows], facing[rows], score[rows]
            rows = rows[grids.best_in_cells(*kept, cell, min(80 * cell, 90))]
        stems = np.vstack([grown[alive[rows]], exact.stems])
        if not len(stems):
            return


def _along(path: Floats, edge: Pose, links: int, link_width: float) -> list[float]:
    """The turns of a chain that keeps aiming a link's length further along `path`."""
    marks = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
    aims = np.arange(1.2, links + 1)
    xs, ys = (np.interp(aims, marks, axis).tolist() for axis in path.T)
    turns = []
    for aim, x, y in zip(aims, xs, ys, strict=True):
        turn = (bearing(x - edge.x, y - edge.y) - edge.facing + 180) % 360 - 180
        turns.append(turn if aim < marks[-1] + 0.7 else 0.0)
        edge = swing(edge, turns[-1], link_width).moved(forward=1)
    return turns
