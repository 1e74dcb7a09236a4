"""A bot that makes the play of which the battle's evaluation expects the most."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from geomove.core.play import Play
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.goals import Goal, goals_of
from geomove.formations.battle.bots.simple import plays_of, shuffled
from geomove.formations.battle.bots.ways import Places

# It weighs only so many attacks, and the moves of only so many formations, so that a go takes
# little longer in a large battle than in a small one.
_ATTACKS_TRIED, _MOVERS_TRIED = 4, 5
# How much progress towards a goal counts besides. The evaluation alone is content to put that off.
_URGE = 0.25

Option = tuple[float, Play]


def search(battle: Battle, rng: np.random.Generator) -> Play | None:
    """Keep out of bad charges, seek flanks and objectives, and wait when nothing gains."""
    goals, attacks = goals_of(battle), battle.evaluate().attacks
    danger = {attack.target: attack.points for attack in reversed(attacks)}
    waiting = shuffled(battle.waiting, rng)
    waiting.sort(key=lambda name: -goals[name].hope - danger.get(name, 0))

    plays = (play for attack in attacks for play in plays_of(battle, attack))
    tried = list(islice(plays, _ATTACKS_TRIED))
    options = list(zip(battle.expected_scores(tried), tried, strict=True))
    # The one with least to do may wait, and keep the goes that could answer the enemy's next.
    for name in dict.fromkeys([*waiting[: _MOVERS_TRIED - 1], waiting[-1]]):
        options += _best_move(battle, goals[name])
    return max(options, key=lambda option: option[0], default=(0, None))[1]


def _best_move(battle: Battle, goal: Goal) -> Iterator[Option]:
    if moves := battle.legal_plays(goal.own.name, "move"):
        progress = goal.move_worths(Places(moves.x, moves.y, moves.facing))
        worths = battle.expected_scores(moves) + _URGE * (progress - progress[0])
        worths[1:] -= _URGE * goal.trifle  # the first is standing still
        yield worths.max(), moves[int(worths.argmax())]
