"""Two plain bots: one that plays anything, and one that takes what is to be had at once."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from geomove.core.play import Play
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.goals import Goal, goals_of, is_at, size, stake
from geomove.formations.battle.bots.ways import Places
from geomove.formations.model.pieces import Formation

_LEAST_ODDS = 0.4  # a charge that the dice pay for less often is not worth a go's advance
_DISLODGING = 0.8  # of an objective's points, for all the bases of a formation that is at it
_GOOD_ENOUGH = 0.6  # of the gain that was hoped for, at which it looks at no other formation


def random(battle: Battle, rng: np.random.Generator) -> Play | None:
    """Any formation that is waiting makes a simple move, a charge or a shot, each as likely."""
    for name in shuffled(battle.waiting, rng):
        if plays := battle.legal_plays(name):
            moves = plays.action == "move"
            odds = np.where(moves, 1 / max(moves.sum(), 1), 1)
            return plays[int(rng.choice(len(plays), p=odds / odds.sum()))]
    return None


def greedy(battle: Battle, rng: np.random.Generator) -> Play | None:
    """Make the most promising attack that should gain points; or else advance; or pass."""
    goals = goals_of(battle)
    for attack in (one for one in battle.evaluate().attacks if one.name in battle.waiting):
        action = "shoot" if attack.kind == "shot" else "charge"
        for play in battle.legal_plays(attack.name, action, attack.target):
            if action == "shoot" or _is_worth_making(battle, play, goals[attack.name]):
                return play
    # Shuffled, so that the order of the file breaks no tie.
    return _advance(battle, [goals[name] for name in shuffled(battle.waiting, rng)])


def shuffled(names: Sequence[str], rng: np.random.Generator) -> list[str]:
    return [names[number] for number in rng.permutation(len(names))]


def _is_worth_making(battle: Battle, play: Play, goal: Goal) -> bool:
    """It counts the bases, the objectives that either would be driven from, and its own goal."""
    charge = battle.table.check(**play.arguments, shortest=math.inf)
    if (charge.odds or 0) < _LEAST_ODDS and battle.turn < battle.turns:
        return False
    losses = battle.expected_losses(charge)

    def cost(to: Formation) -> float:
        held = sum(stake(battle, one) for one in battle.table.objectives if is_at(to, one))
        return losses[to.name] * (battle.base_points[to.name] + _DISLODGING * held / size(to))

    gain = cost(battle.table[play.arguments["target"]]) - cost(charge.end)
    if goal.objective is not None:
        gain += goal.worths(Places.of(charge.end))[0] - goal.worths(Places.of(goal.own))[0]
    return gain > 0


def _advance(battle: Battle, goals: list[Goal]) -> Play | None:
    """The move that gains most on a goal. One that is held up lets the others go first."""
    best, most = None, 0.0
    for goal in sorted(goals, key=lambda goal: -goal.hope):
        if most >= _GOOD_ENOUGH * goal.hope:
            break
        if len(moves := battle.legal_plays(goal.own.name, "move")) > 1:
            worths = goal.move_worths(Places(moves.x, moves.y, moves.facing))
            gain = worths.max() - worths[0]  # the first is standing still
            if gain > max(most, goal.trifle):
                best, most = moves[int(worths.argmax())], gain
    return best
