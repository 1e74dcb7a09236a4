"""Searches that are far larger and far plainer than the planners', to hold them against."""

import math

import numpy as np

from benchmarks.tables import random_chains
from geomove.formations.geometry import TOLERANCE
from geomove.formations.hot.scene import scene_for


def best_chain(cost, draw, samples, rng):
    """The least `cost` among `samples` chains from `draw`, then among ever closer variations."""
    best, kept = math.inf, []
    for _ in range(math.ceil(samples / 200_000)):
        turns = draw(min(samples, 200_000))
        costs = cost(turns)
        kept.append(turns[np.argsort(costs)[: min(40, np.isfinite(costs).sum())]])
    turns = np.concatenate(kept)
    for step in np.geomspace(20, 0.005, 16) if len(turns) else ():
        noise = rng.normal(0, step, (len(turns), 400, turns.shape[1]))
        noise *= (rng.random(noise.shape) < 0.6) * (np.arange(400) > 0)[:, None]
        varied = turns[:, None] + noise
        costs = cost(varied.reshape(-1, turns.shape[1])).reshape(len(turns), -1)
        turns, best = varied[np.arange(len(turns)), costs.argmin(axis=1)], costs.min()
    return float(best)


def shortest_charge(table, name, target, samples, seed=0):
    """The length of the shortest charge found; infinite if there is none."""
    rng, move = np.random.default_rng(seed), table[name].move

    def draw(count):
        turns = random_chains(rng, count, move)
        turns[:, 0] = rng.uniform(-180, 180, count)
        return turns

    def lengths(scout):
        def cost(turns):
            verdicts = table.check_many(name, turns, scout, target, threads=1)
            return np.where(verdicts.legal, verdicts.length, math.inf)

        return cost

    return min(best_chain(lengths(scout), draw, samples, rng) for scout in table[name]._scouts)


def straightest_flight(table, name, samples, seed=0):
    """The least total turning of a way out; infinite if none is found."""
    rng, losses = np.random.default_rng(seed), table._losses(name, None)
    runner = losses.runner

    def draw(count):
        return np.diff(rng.uniform(-90, 90, (count, runner.move)), prepend=0)

    def turning(scout):
        scene = scene_for(table._ground, runner, scout, fled=losses.engaged)

        def cost(turns):
            legal = scene.judge(turns, TOLERANCE).code == 0
            legal &= np.abs(turns.cumsum(axis=1)).max(axis=1) <= 90
            return np.where(legal, np.abs(turns).sum(axis=1), math.inf)

        return cost

    return min(best_chain(turning(scout), draw, samples, rng) for scout in runner._scouts)
