"""Fit the weights of a battle's evaluation: `python -m benchmarks.battle_fitting`.

It prints the two tables of `geomove/formations/battle/evaluation/weights.py`. The bots play by a
rough guess at them, so what it prints does not depend on what is there.

The weights are fitted by least-squares temporal differences, LSTD(λ): a position should be worth
what the plays that follow it lead to. Each play counts by the mean of its outcomes, which leaves
the luck of the dice out, so that few games are needed. The spreads are then those that make the
real results likeliest.
"""

from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import geomove as gm
from benchmarks.battlefields import varied_battle
from benchmarks.battles import games, studied
from geomove.formations.battle.evaluation import outlook
from geomove.formations.battle.evaluation.weights import SPREADS, WEIGHTS
from geomove.formations.battle.playing import BOTS

SEED = 1  # the benchmarks measure it on the games of other seeds
SLIPS = "a slip"
_SLIPPING = 0.12  # the share of goes that are random, so that bad positions are seen too
_LAMBDA = 0.6
# Each weight is drawn towards this guess as strongly as by so many games, which steadies it.
_GUESSED_GAMES = 10
_GUESS = np.array([1, 0.5, 0.5, 0.3, 0.5, 0.25, 0.1, 1, 1, 0.5, 0.25, 1.5, 0.1])


class Game(NamedTuple):
    """For each go, blue's lead in banked points and in each feature: `before` it, and `after` it
    on average. `doubts` are both sides' before it, and `scale` grows as the game's variance.
    """

    before: np.ndarray
    after: np.ndarray
    doubts: np.ndarray
    slips: np.ndarray
    result: float
    scale: float


def played(number, rng):
    def slipping(name):
        def bot(battle, rng):
            if rng.random() > _SLIPPING or (play := BOTS["random"](battle, rng)) is None:
                return BOTS[name](battle, rng)
            return gm.Play(play.action, play.arguments, SLIPS)

        return bot

    # Only `fords` has small, costly formations, so it is played more often than its share.
    battle = varied_battle(number, rng) if number % 5 else gm.Battle(gm.example("fords"), seed=rng)
    with patch.object(outlook, "_WEIGHTS", _GUESS):
        return gm.play_out(battle, slipping(rng.choice(["search", "greedy"])))


def _measures(of):
    features = of.measured().features[0]
    blue, red = np.column_stack([[*of.banked.values()], features[:, : len(WEIGHTS)]])
    return np.append(blue - red, features[:, len(WEIGHTS) :].sum(axis=0))


def measured(done):
    before, after = [], []
    for number, go in enumerate(done.goes):
        evaluator = done.at(number)._evaluator
        before.append(_measures(evaluator.outlook))
        after.append(sum(chance * _measures(to) for chance, to in evaluator.outcomes(go.play)))
    leads, doubts = np.hsplit(np.array(before), [1 + len(WEIGHTS)])
    slips = np.array([go.play.note == SLIPS for go in done.goes])
    scale = doubts[0, -1] + 20
    after = np.array(after)[:, : 1 + len(WEIGHTS)]
    return Game(leads, after, doubts, slips, done.evaluate().win["blue"], scale)


def _measured_game(number, rng):
    return measured(played(number, rng))


def fitted_weights(all_games):
    """Banked points and objectives count in full, so that the end is evaluated exactly.

    None is let below 0, as a bot would then seek out the harm that it stands for.
    """
    count = len(WEIGHTS) - 1
    steps, squares = np.zeros((count, count + 2)), np.zeros(count)
    for game in all_games:
        trace = np.zeros(count)
        for before, after, slip in zip(game.before, game.after, game.slips, strict=True):
            # What follows a slip says nothing of the positions before it.
            trace = (_LAMBDA * trace + before[2:]) * (not slip)
            steps += np.outer(trace, before - after) / game.scale
        squares += ((game.before - game.after)[:, 2:] ** 2).sum(axis=0) / game.scale
    pull = np.diag(_GUESSED_GAMES * squares / len(all_games))
    left, right = steps[:, 2:] + pull, pull @ _GUESS[1:] - steps[:, :2].sum(axis=1)
    weights, free = np.zeros(count), np.ones(count, bool)
    while True:
        weights[free] = np.linalg.solve(left[np.ix_(free, free)], right[free])
        if weights[worst := weights.argmin()] >= 0:
            return np.append(1, weights)
        weights[worst], free[worst] = 0, False


def fitted_spreads(all_games, weights):
    leads = np.concatenate([game.before @ [1, *weights] for game in all_games])
    doubts = np.concatenate([game.doubts for game in all_games])
    results = np.concatenate([[game.result] * len(game.doubts) for game in all_games])

    def surprise(logs):
        wins = expit(leads / np.sqrt(doubts @ np.exp(logs) + 1e-9)).clip(1e-3, 1 - 1e-3)
        return -np.mean(results * np.log(wins) + (1 - results) * np.log(1 - wins))

    return np.exp(minimize(surprise, np.full(len(SPREADS), -2.0), bounds=[(-6, 2)] * 4).x)


def show(all_games):
    weights = fitted_weights(all_games)
    spreads = fitted_spreads(all_games, weights)
    for title, names, values in (("WEIGHTS", WEIGHTS, weights), ("SPREADS", SPREADS, spreads)):
        rows = (f'    "{name}": {value:.3g},' for name, value in zip(names, values, strict=True))
        print(f"{title} = {{", *rows, "}", sep="\n")


if __name__ == "__main__":
    show(studied(_measured_game, range(games(600)), SEED))
