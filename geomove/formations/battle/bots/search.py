"""A bot that makes the play of which the battle's evaluation expects the most."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from geomove.core.play import Play
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.goals import Goal, goals_of
from geomove.formations.battle.bots.simple import shuffled
from geomove.formations.battle.bots.ways import Places

# It weighs the plays of only so many formations, so that a go takes little longer in a large
# battle than in a small one.
_MOST_PRESSED = 5
# How much progress towards a goal counts besides. The evaluation alone is content to put that off.
_URGE = 0.25
# It fears what the enemy could do, and so might wait for ever on one that does nothing. So the urge
# grows by this factor with each turn of a stand-off, for so many turns.
_IMPATIENCE, _MOST_PATIENCE = 8, 3


def search(battle: Battle, rng: np.random.Generator) -> Play | None:
    """Keep out of bad charges, seek flanks and objectives, and wait when nothing gains."""
    goals, attacks = goals_of(battle), battle.evaluate().attacks
    # The attacks come best first, so each formation is left with its greatest.
    threat = {attack.name: attack.points for attack in reversed(attacks)}
    danger = {attack.target: attack.points for attack in reversed(attacks)}
    waiting = shuffled(battle.waiting, rng)
    waiting.sort(key=lambda name: -goals[name].hope - threat.get(name, 0) - danger.get(name, 0) / 2)
    # The one with least to do may wait, and keep the goes that could answer the enemy's next.
    tried = dict.fromkeys([*waiting[:_MOST_PRESSED], waiting[-1]])
    urge = _URGE * _IMPATIENCE ** _turns_of_stand_off(battle)
    options = (option for name in tried for option in _best_play(battle, goals[name], urge))
    return max(options, key=lambda option: option[0], default=(0, None))[1]


def _turns_of_stand_off(battle: Battle) -> int:
    """The whole turns since an enemy moved or anyone fought, unless the side to go is ahead."""
    side = battle.side or ""
    if battle.score[side] > 0:
        return 0
    stirs = (
        go.turn
        for go in reversed(battle.goes)
        if go.fight or (go.side != side and go.play.arguments.get("turns"))
    )
    return min(max(battle.turn - 1 - next(stirs, 0), 0), _MOST_PATIENCE)


def _best_play(battle: Battle, goal: Goal, urge: float) -> Iterator[tuple[float, Play]]:
    """That of one formation, after its worth, if it has any."""
    if not (plays := battle.legal_plays(goal.own.name)):
        return
    worths, moves = battle.expected_scores(plays), np.flatnonzero(plays.action == "move")
    if len(moves) > 1:  # the first is standing still
        progress = goal.move_worths(Places(plays.x[moves], plays.y[moves], plays.facing[moves]))
        worths[moves[1:]] += urge * (progress[1:] - progress[0] - goal.trifle)
        # Impatience must not make a step nearer seem better than the charge itself.
        worths[plays.action == "charge"] += (urge - _URGE) * (progress.max() - progress[0])
        if goal.keeps_hill and not _may_be_charged(battle, goal.own.name):
            away = np.hypot(plays.x - goal.own.at[0], plays.y - goal.own.at[1]) > goal.own.width
            worths[away & (plays.action == "move")] = -np.inf
    yield worths.max(), plays[int(worths.argmax())]


def _may_be_charged(battle: Battle, name: str) -> bool:
    return any(one.target == name and one.kind != "shot" for one in battle.evaluate().attacks)
