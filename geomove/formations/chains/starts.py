"""Chains to start a search from: along the ways, scattered at a target, or all over the reach."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from geomove.formations.chains.beam import FAN, fanned, single_turn_chains
from geomove.formations.chains.exact_fits import ExactFits, exact_fits
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import swing, turn_towards
from geomove.formations.model.geometry import Floats, Pose, bearing, shortest_turn
from geomove.formations.model.pieces import footprint
from geomove.formations.search import grids
from geomove.formations.search.exploring import CELL
from geomove.formations.search.pool import SAFE

# What is added to the turn towards a target: by twentieths of a degree at first, and 20° at most.
_ASIDE = np.sinh(np.linspace(-4.5, 4.5, 81)) * 20 / math.sinh(4.5)
# How many chains of each length are scattered, and by up to how many degrees their links sway.
_SCATTERED, _WIDEST_SWAY = 512, 50.0
# A link carries its pivot furthest along its diagonal, which is at 26.5° if it is ½ UD wide. So a
# chain that zigzags by that much reaches furthest.
_ZIGZAGS = (13.0, -13.0, 26.5, -26.5)
# A chain along a way aims this far beyond each link's end, which smooths its corners. Once it is
# aiming this far past the way's end, it goes straight.
_LOOK_AHEAD, _PAST_THE_END = 0.2, 0.7
# To cover a reach, first turns are tried every half degree, and single turns every degree.
_WIDEST_FAN, _SINGLE_TURNS = 720, 360
# A cell spans so many degrees of facing for each UD of its side.
_DEGREES_A_UD = 80


def following(judge: ChainJudge, counts: range, ways: Sequence[Floats]) -> Floats:
    """A chain along each way and zigzags along the first, each cut to those `counts` of links."""
    most, links, link_width = judge.limits.max_turn, counts[-1], 2 * judge.limits.half_link
    chains = np.array([_along(way, judge.start, links, link_width) for way in ways])
    sway = np.diff((-1.0) ** np.arange(links), prepend=0)
    chains = np.clip(np.vstack([chains, chains[0] + np.outer(_ZIGZAGS, sway)]), -most, most)
    beyond = np.arange(links) >= np.array(counts)[:, None, None]
    return np.where(beyond, np.nan, chains).reshape(-1, links)


def turn_to_target(judge: ChainJudge) -> float:
    """The first turn that points a charge's link at the nearest point of its target."""
    assert judge.target is not None
    nearest = footprint(judge.target).nearest(judge.start.point)
    return turn_towards(judge.start, nearest, 2 * judge.limits.half_link)


def straight(counts: range, turn: float) -> Floats:
    """Chains with those `counts` of links that turn by about so much, and then go straight."""
    return _turned(_fanning(counts), turn)


def scattered(counts: range, turn: float) -> Floats:
    """Chains with those `counts` of links that wander round a heading, `turn` from the start."""
    return _turned(_wandering(counts), turn)


def _turned(chains: Floats, turn: float) -> Floats:
    rows = chains.copy()
    rows[:, 0] = shortest_turn(rows[:, 0] + turn)
    return rows


@cache
def _fanning(counts: range) -> Floats:
    turns = np.where(np.arange(counts[-1]) < np.repeat(counts, len(_ASIDE))[:, None], 0.0, np.nan)
    turns[:, 0] = np.tile(_ASIDE, len(counts))
    return turns


@cache
def _wandering(counts: range) -> Floats:
    rng, count = np.random.default_rng(0), _SCATTERED * len(counts)
    sways = rng.normal(0, 1, (count, counts[-1])) * rng.uniform(0, _WIDEST_SWAY, (count, 1))
    turns = shortest_turn(np.diff(sways + rng.normal(0, _WIDEST_SWAY / 2, (count, 1)), prepend=0))
    turns[np.arange(counts[-1]) >= np.repeat(counts, _SCATTERED)[:, None]] = np.nan
    return turns


def covering(judge: ChainJudge, most_prefixes: int, leeway: float) -> Iterator[Floats]:
    """For each number of links, chains of every shape that land all over the reach.

    They grow from about `most_prefixes` prefixes, none of which breaks a rule by over `leeway`.
    """
    prefixes, cell, fits = np.empty((1, 0)), CELL, exact_fits(judge, most=most_prefixes // 3)
    for links in range(1, judge.mover.move + 1):
        fan = min(_WIDEST_FAN, max(FAN, FAN * most_prefixes // len(prefixes)))
        grown = fanned(prefixes, fan, judge.limits.max_turn, math.inf)
        exact = next(fits, ExactFits(grown[:0], grown[:0]))
        yield np.vstack(
            [single_turn_chains(links, judge.limits.max_turn, _SINGLE_TURNS), exact.whole, grown]
        )
        if links == judge.mover.move:
            return
        far = judge.prefixes(grown, give_up=leeway)
        alive = np.flatnonzero(far.excess <= leeway)
        x, y, facing, excess = (column[alive] for column in (far.x, far.y, far.facing, far.excess))
        # The furthest in each cell, or else the edge of the reach would creep in at every link.
        score = (
            excess + (excess > SAFE) - 1e-3 * ((x - judge.start.x) ** 2 + (y - judge.start.y) ** 2)
        )
        rows = grids.best_in_cells(x, y, facing, score, cell, min(_DEGREES_A_UD * cell, 90))
        while len(rows) > most_prefixes:
            cell *= max(1.05, (len(rows) / most_prefixes) ** 0.4)
            kept = x[rows], y[rows], facing[rows], score[rows]
            rows = rows[grids.best_in_cells(*kept, cell, min(_DEGREES_A_UD * cell, 90))]
        prefixes = np.vstack([grown[alive[rows]], exact.prefixes])
        if not len(prefixes):
            return


def _along(path: Floats, edge: Pose, links: int, link_width: float) -> list[float]:
    """The turns of a chain that keeps aiming a link's length further along `path`."""
    marks = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
    aims = np.arange(1 + _LOOK_AHEAD, links + 1)
    xs, ys = (np.interp(aims, marks, axis).tolist() for axis in path.T)
    turns = []
    for aim, x, y in zip(aims, xs, ys, strict=True):
        turn = (bearing(x - edge.x, y - edge.y) - edge.facing + 180) % 360 - 180
        turns.append(turn if aim < marks[-1] + _PAST_THE_END else 0.0)
        edge = swing(edge, turns[-1], link_width).moved(forward=1)
    return turns
