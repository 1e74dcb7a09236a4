"""Searches that are far larger and far plainer than the planners', to hold them against."""

import math

import numpy as np

from benchmarks.tables import random_chains, to_right_angles
from geomove.formations.engine.judge import judge_for
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.losses import flight_losses
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import position_of


def best_chain(cost, draw, samples, rng):
    """The least `cost` among `samples` chains from `draw`, then among ever closer variations."""
    best, kept = math.inf, []
    for _ in range(math.ceil(samples / 200_000)):
        turns = draw(min(samples, 200_000))
        costs = cost(turns)
        kept.append(turns[np.argsort(costs)[: min(40, np.isfinite(costs).sum())]])
    turns, brood = np.concatenate(kept), min(max(samples // 250, 20), 400)
    for step in np.geomspace(20, 0.005, 16) if len(turns) else ():
        noise = rng.normal(0, step, (len(turns), brood, turns.shape[1]))
        noise *= (rng.random(noise.shape) < 0.6) * (np.arange(brood) > 0)[:, None]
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
        # On a table in round figures, some charges fit only at right angles.
        turns[::10] = to_right_angles(turns[::10])
        return turns

    def lengths(scout):
        def cost(turns):
            verdicts = table.check_many(name, turns, scout, target, threads=1)
            return np.where(verdicts.legal, verdicts.length, math.inf)

        return cost

    return min(
        best_chain(lengths(scout), draw, samples, rng) for scout in footprint(table[name]).scouts
    )


def straightest_flight(table, name, samples, seed=0):
    """The least total turning of a way out; infinite if none is found."""
    rng, position = np.random.default_rng(seed), position_of(table)
    losses, arc = flight_losses(position, table[name], None), table.rules.flight_arc
    runner = losses.runner

    def draw(count):
        return np.diff(rng.uniform(-arc, arc, (count, runner.move)), prepend=0)

    def turning(scout):
        judge = judge_for(position, runner, scout, losses=losses)

        def cost(turns):
            legal = judge(turns, TOLERANCE).code == 0
            return np.where(legal, np.abs(turns).sum(axis=1), math.inf)

        return cost

    return min(best_chain(turning(scout), draw, samples, rng) for scout in footprint(runner).scouts)
