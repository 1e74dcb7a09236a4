"""A bot that weighs each play against the enemy's reply."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from geomove.core.play import Play
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.evaluation import Evaluation
from geomove.formations.battle.bots.ways import Places

# It looks closely at only so many attacks, and at the moves of only so many formations that can
# gain by one, so that a go takes little longer in a large battle than in a small one.
_ATTACKS_TRIED, _MOVERS_TRIED = 3, 3
_WORTH_A_GO = 0.05  # of what a formation hopes to gain on its goal
_AFTER_A_FIGHT = 0.5  # how much the danger where a charge lands counts, as it may not stay there

Option = tuple[float, Play]


def search(battle: Battle, rng: np.random.Generator) -> Play | None:
    """Keep out of bad charges, seek flanks and objectives, and wait when nothing gains."""
    evaluation = Evaluation(battle)
    waiting = [battle.waiting[number] for number in rng.permutation(len(battle.waiting))]
    urgency = {name: evaluation.goal(name).hope + evaluation.danger(name) for name in waiting}
    waiting.sort(key=lambda name: -urgency[name])
    options = [
        *islice(_attacks(evaluation, waiting), _ATTACKS_TRIED),
        *islice(_moves(evaluation, waiting), _MOVERS_TRIED),
    ]
    gain, best = max(options, key=lambda option: option[0], default=(0, None))
    if gain > 0:
        return best
    # Passing would give up the goes that could answer what the enemy does next.
    return next(iter(battle.legal_plays(waiting[-1], "move")), None)


def _attacks(evaluation: Evaluation, waiting: list[str]) -> Iterator[Option]:
    battle = evaluation.battle
    for promise, name, action, target in evaluation.attacks(waiting)[: 3 * _ATTACKS_TRIED]:
        for play in battle.legal_plays(name, action, target):
            if action == "shoot":
                yield promise, play
                continue
            charge = battle.table.check(**play.arguments, shortest=math.inf)
            risk = evaluation.danger(name, Places.of(charge.end), target) - evaluation.danger(name)
            yield float(charge.odds or 0) * (evaluation.fight(charge) - _AFTER_A_FIGHT * risk), play


def _moves(evaluation: Evaluation, waiting: list[str]) -> Iterator[Option]:
    """The best simple move of each formation in turn, if it gains on standing still."""
    for name in waiting:
        if len(moves := evaluation.battle.legal_plays(name, "move")) > 1:
            worths = evaluation.move_worths(name, Places(moves.x, moves.y, moves.facing))
            if (gain := worths.max() - worths[0]) > _WORTH_A_GO * evaluation.goal(name).hope:
                yield gain, moves[int(worths.argmax())]
