"""Two plain bots: one that plays anything, and one that takes what is to be had at once."""

from __future__ import annotations

import math

import numpy as np

from geomove.core.play import Play
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.evaluation import Evaluation
from geomove.formations.battle.bots.goals import Goal
from geomove.formations.battle.bots.ways import Places

_LEAST_ODDS = 0.4  # a charge that the dice pay for less often is not worth a go's advance
_GOOD_ENOUGH = 0.6  # of the gain that was hoped for, at which it looks at no other formation
_WORTH_A_GO = 0.02  # of the same, below which it does not move


def random(battle: Battle, rng: np.random.Generator) -> Play | None:
    """Any formation that is waiting makes a simple move, a charge or a shot, each as likely."""
    for number in rng.permutation(len(battle.waiting)):
        if plays := battle.legal_plays(battle.waiting[number]):
            moves = plays.action == "move"
            odds = np.where(moves, 1 / max(moves.sum(), 1), 1)
            return plays[int(rng.choice(len(plays), p=odds / odds.sum()))]
    return None


def greedy(battle: Battle, rng: np.random.Generator) -> Play | None:
    """Make the most promising attack that should gain points; or else advance; or pass."""
    evaluation = Evaluation(battle)
    # Shuffled, so that the order of the file breaks no tie.
    waiting = [battle.waiting[number] for number in rng.permutation(len(battle.waiting))]
    for attack in evaluation.attacks(waiting):
        for play in battle.legal_plays(attack.name, attack.action, attack.target):
            if attack.action == "shoot":
                return play
            charge = battle.table.check(**play.arguments, shortest=math.inf)
            has_time = battle.turn < battle.turns
            if (charge.odds or 0) >= _LEAST_ODDS * has_time and evaluation.fight(charge) > 0:
                return play
    return _advance(battle, [evaluation.goal(name) for name in waiting])


def _advance(battle: Battle, goals: list[Goal]) -> Play | None:
    """The move that gains most on a goal. One that is held up lets the others go first."""
    best, most = None, 0.0
    for goal in sorted(goals, key=lambda goal: -goal.hope):
        if most >= _GOOD_ENOUGH * goal.hope:
            break
        if len(moves := battle.legal_plays(goal.own.name, "move")) > 1:
            worths = goal.move_worths(Places(moves.x, moves.y, moves.facing))
            gain = worths.max() - worths[0]  # the first is standing still
            if gain > max(most, _WORTH_A_GO * goal.hope):
                best, most = moves[int(worths.argmax())], gain
    return best
