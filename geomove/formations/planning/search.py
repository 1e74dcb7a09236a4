"""Searching for the best chain: lay many link by link, then polish the most promising.

Nothing here is left to chance. The noise is a fixed table, so a search always ends the same way.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geomove.formations.geometry import Floats
from geomove.formations.hot import grids
from geomove.formations.hot.scene import Outcome
from geomove.formations.planning.goal import SAFE, Goal, link_counts, padded, unpadded

# What a unit of excess costs while chains are being chosen, and while one is being mended.
_MILD, _FIRM, _STERN = 3.0, 12.0, 30.0
_ILLEGAL = 1e4
_FAN = 16
# A chain that is dearer than the best by no more than this may yet tie with it.
_RIVAL = 0.05
# What any turn at all costs while polishing, so that a hair of a turn gives way to none.
_BEND = 1e-4
_SLIGHT = 2.5
_FINEST_STEP = 1e-7
_WORTH_A_ROUND = 5e-4


class Stage(NamedTuple):
    """Keep so many `parents`, and give each a `brood` of variations in each of so many `rounds`.

    Up to so many `more` rounds follow while the best keeps gaining. A change is usually of
    `step` degrees at first, if the stage before had not settled on more.
    """

    parents: int
    brood: int
    rounds: int
    more: int = 0
    step: float = 0


class Pool(NamedTuple):
    """Chains padded to one width, and what is known of each."""

    turns: Floats
    cost: Floats
    excess: Floats
    x: Floats
    y: Floats
    facing: Floats
    step: Floats

    @property
    def legal(self) -> bool:
        return bool((self.excess <= SAFE).any())

    @property
    def least(self) -> float:
        """The cost of the best legal chain."""
        return float(self.cost.min(where=self.excess <= SAFE, initial=np.inf))

    def take(self, rows: Sequence[int] | np.ndarray) -> Pool:
        return Pool(*(column[rows] for column in self))

    def order(self) -> np.ndarray:
        """The rows of the legal chains by cost, then of the others by how badly they fail."""
        return np.lexsort((self.cost, np.where(self.excess > SAFE, self.excess, 0)))

    def chains(self) -> list[tuple[float, ...]]:
        return [unpadded(row) for row in self.turns]


def joined(pools: Sequence[Pool]) -> Pool:
    return Pool(*map(np.concatenate, zip(*pools, strict=True)))


@cache
def noise() -> Floats:
    return np.random.default_rng(0).standard_normal(100_003)


def tried(goal: Goal, turns: Floats, step: float = 12.0) -> Pool:
    """Judge whole chains."""
    outcome = goal.scene.judge(turns)
    cost, excess = goal.weigh(turns, outcome)
    wide = turns if turns.shape[1] == goal.links[-1] else padded(turns, goal.links[-1])
    return Pool(wide, cost, excess, *outcome[1:4], np.full(len(turns), step))


def best_apart(
    places: Outcome | Pool, score: Floats, cell: float, angle: float
) -> NDArray[np.intp]:
    """The row of least score in each cell of place and facing, the least first."""
    rows = grids.best_in_cells(places.x, places.y, places.facing, score, cell, angle)
    return np.take(rows, np.argsort(score[rows], kind="stable"))


def fanned(stems: Floats, count: int, most: float, arc: float) -> Floats:
    """Each part of a chain with about `count` further turns, no sharper than `most`.

    Each has a fan of its own, closer near straight ahead, and the turns that players favour:
    a start exactly on a zone's edge may leave nothing but one of those.
    """
    shifts = (np.arange(len(stems)) * 0.618034 + 0.5) % 1
    even = (np.arange(count) + shifts[:, None]) * (2 / max(count, 1)) - 1
    grown = np.empty((len(stems), count + 5, stems.shape[1] + 1))
    grown[..., :-1] = stems[:, None]
    headings = stems.sum(axis=1, keepdims=True)
    low, high = np.maximum(-most, -arc - headings), np.minimum(most, arc - headings)
    grown[:, :5, -1] = np.clip((0, 90, -90, 180, -180), low, high)
    grown[:, 5:, -1] = even * (0.5 + 0.5 * even * even) * np.where(even > 0, high, -low)
    return grown.reshape(-1, grown.shape[2])


def darts(links: int, most: float, count: int) -> Floats:
    """Chains that turn once, by one of about `count` angles, and then go straight."""
    turns = np.zeros((count | 1, links))
    turns[:, 0] = np.linspace(-most, most, count | 1)
    return turns


def spread_out(goal: Goal, width: int, ceiling: float) -> Pool:
    """Whole chains of every kind, laid link by link from at most `width` parts at each.

    Parts that must come to cost more than `ceiling` are not followed up.
    """
    scene, stems, pools = goal.scene, np.empty((1, 0)), []
    for links in range(1, goal.links[-1] + 1):
        grown = fanned(
            stems, max(_FAN, min(120, width * _FAN // len(stems))), scene.max_turn, goal.arc
        )
        if links in goal.links:
            plain = darts(links, min(scene.max_turn, goal.arc), 72)
            pools.append(varied(tried(goal, np.vstack([plain, goal.endings(grown)])), width))
        if links == goal.links[-1]:
            break
        outcome = scene.judge(grown, give_up=goal.leeway, lands=False)
        promise = goal.promise(grown, outcome)
        ceiling = min(ceiling, pools[-1].least + _RIVAL) if pools else ceiling
        score = np.where(promise <= ceiling, promise + _MILD * outcome.excess, np.inf)
        rows = grids.best_in_cells(outcome.x, outcome.y, outcome.facing, score, 0.3, 20.0)
        if not len(rows) and pools and ceiling < np.inf:
            break
        if not len(rows):  # every way is blocked: go on through the least bad, to say what by
            rows = np.argsort(scene.judge(grown, lands=False).excess, kind="stable")[:4]
        elif len(rows) > width:
            rows = rows[np.argsort(score[rows], kind="stable")]
            # Mostly the best, but some from all through, since a way round may look poor at first.
            share = np.linspace(0, 1, width)
            rows = rows[(np.arange(width) + share**3 * (len(rows) - width)).astype(int)]
        stems = grown[rows]
    return joined(pools)


def polished(goal: Goal, pool: Pool, stages: Sequence[Stage]) -> Pool:
    """The best of `pool`, improved by stages, and ranked."""
    at = len(pool.cost)
    for stage in stages:
        pool = _chosen(pool, stage.parents)
        pool.step[:] = np.maximum(pool.step, stage.step)
        trends = np.zeros_like(pool.turns)
        history: list[float] = []
        for number in range(stage.rounds + stage.more):
            at += 7919
            _improve(goal, pool, trends, stage.brood, at)
            history.append(pool.least)
            gaining = len(history) > 4 and history[-1] < history[-5] - _WORTH_A_ROUND
            if pool.step.max() <= _FINEST_STEP or (number + 1 >= stage.rounds and not gaining):
                break
    return pool.take(pool.order())


def descended(goal: Goal, pool: Pool, stage: Stage) -> Pool:
    """`pool`, and what its best chains lead to down valleys too narrow for blind variation.

    Each is the middle of a cloud of chains, which moves to its best members and takes their
    shape, as in CMA-ES. So it learns to slide along two or three limits at once.
    """
    best = _chosen(pool, stage.parents)
    (count, width), elite = best.turns.shape, stage.brood // 4
    weights = np.log(elite + 0.5) - np.log(np.arange(1, elite + 1))
    weights = (weights / weights.sum())[:, None]
    middles, firsts = best.turns.copy(), stage.brood * np.arange(count)[:, None]
    shapes = np.tile(stage.step**2 * np.eye(width), (count, 1, 1))
    for number in range(stage.rounds):
        at = 7919 * number % (len(noise()) - stage.brood * width)
        draws = noise()[at : at + stage.brood * width].reshape(-1, width)
        steps = draws @ np.linalg.cholesky(shapes + 1e-12 * np.eye(width)).mT
        cloud = np.clip(middles[:, None] + steps, -goal.scene.max_turn, goal.scene.max_turn)
        young = tried(goal, cloud.reshape(-1, width), stage.step / 10)
        scores = (young.cost + _FIRM * young.excess).reshape(count, -1)
        moves = steps.reshape(-1, width)[scores.argsort(axis=1)[:, :elite] + firsts]
        middles += (weights * moves).sum(axis=1)
        shapes = 0.4 * shapes + 0.6 * (weights * moves).mT @ moves
        _keep_better(best, young, stage.brood)
    return joined([pool, best])


def tidied(goal: Goal, turns: Sequence[float], dearer_by: float) -> Iterator[tuple[float, ...]]:
    """Legal chains like `turns` in round figures, the roundest first, then `turns` itself."""
    exact = np.array([turns])
    most = tried(goal, exact).cost[0] + dearer_by
    draws = noise()[: 300 * len(turns)].reshape(300, -1) * np.linspace(0, 1, 300)[:, None] ** 2
    slight = (np.abs(exact) < _SLIGHT) & (np.arange(len(turns)) > 0)
    straightened = [(np.where(slight, 0, exact), 2.0)] if exact[slight].any() else []
    for rough, give in (*straightened, (exact, 0.0)):
        for places in (0, 1, 2, 4)[: 3 if give else 4]:
            nudges = draws * (rough != 0) * max(give, 2 * 10.0**-places)
            near = tried(goal, np.round(rough + nudges, places))
            if near.least <= most:
                yield near.take(near.order()[:1]).chains()[0]
    yield tuple(turns)


def varied(pool: Pool, count: int) -> Pool:
    """The best chains that land apart: half by cost, and half by how nearly legal they are."""
    rows = []
    for penalty in (_MILD, _STERN):
        score = pool.cost + penalty * pool.excess
        rows.append(best_apart(pool, score, 0.4, 30.0)[: count // 2])
    return pool.take(np.union1d(*rows))


def _chosen(pool: Pool, count: int) -> Pool:
    """The most promising chains, no two alike, with the best of each number of links among them."""
    links, illegal = link_counts(pool.turns), pool.excess > SAFE
    # Chains are alike if they start the same way and land alike with as many links.
    apart = pool._replace(x=pool.x + 1000 * links + 100_000 * np.round(pool.turns[:, 0] / 60))
    places = []
    for score in (pool.cost + _MILD * pool.excess, pool.cost + _STERN * pool.excess + illegal):
        rows = best_apart(apart, score, 0.4, 30.0)
        places.append(rows)
    _, firsts = np.unique(links[rows], return_index=True)
    close = np.sort(firsts[score[rows[firsts]] < score[rows[0]] + 0.3])
    first = [*pool.order()[:1], *rows[close]]
    mixed = np.column_stack([order[: min(map(len, places))] for order in places]).ravel()
    return pool.take(list(dict.fromkeys([*first, *mixed[: 2 * count].tolist()]))[:count])


def _improve(goal: Goal, pool: Pool, trends: Floats, brood: int, at: int) -> None:
    """Replace each chain by the best of its variations, if that is better."""
    count, width = pool.turns.shape
    children, before, steps = np.empty((count, brood, width)), pool.turns.copy(), pool.step * 0.5
    grids.breed(pool.turns, pool.step, trends, noise(), at, goal.scene.max_turn, children)
    better = _keep_better(pool, tried(goal, children.reshape(-1, width)), brood)
    change = (pool.turns - before)[better]
    change[np.isnan(change)] = 0
    trends[better] = 0.5 * trends[better] + change
    steps[better] = np.clip(0.7 * np.abs(change).max(axis=1), steps[better] * 1.5, 20)
    pool.step[:] = steps


def _keep_better(pool: Pool, young: Pool, brood: int) -> np.ndarray:
    """Replace each chain by the best of its `brood` in `young`, and say which were replaced."""

    def score(chains: Pool) -> Floats:
        bends = (np.abs(chains.turns) > 0) @ np.full(chains.turns.shape[1], _BEND)
        penalty = np.where(chains.excess > SAFE, _ILLEGAL + _STERN * chains.excess, 0)
        return chains.cost + bends + penalty  # type: ignore[no-any-return]

    scores = score(young)
    best = scores.reshape(-1, brood).argmin(axis=1) + np.arange(0, len(scores), brood)
    better: np.ndarray = scores[best] < score(pool) - 1e-12
    rows = best[better]
    for old, new in zip(pool, young, strict=True):
        old[better] = new[rows]
    return better
