"""A bot that makes the play of which the battle's evaluation expects the most."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from geomove.core.play import Play
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.goals import Goal, goals_of, points
from geomove.formations.battle.bots.simple import shuffled
from geomove.formations.battle.bots.ways import Floats, Places

# It follows up only so many of the evaluation's guesses, since plays are slow to find.
_MOST_TRIED = 3
_MOST_GUESSED = 16  # formations, since each guess takes the longer the more there are
_FAR_BEHIND = 0.1  # of a formation's points; a guess so far below a real play is not followed up
# How much progress towards a goal counts besides. The evaluation alone is content to put that off.
_URGE = 0.25
# It fears what the enemy could do, and so might wait for ever on one that does nothing. So the urge
# grows by this factor with each turn of a stand-off, for so many turns.
_IMPATIENCE, _MOST_PATIENCE = 8, 3


def search(battle: Battle, rng: np.random.Generator) -> Play | None:
    """Keep out of bad charges, seek flanks and objectives, and wait when nothing gains."""
    goals, urge = goals_of(battle), _URGE * _IMPATIENCE ** _turns_of_stand_off(battle)
    # Shuffled, so that the order of the file breaks no tie.
    places = {name: place for place, name in enumerate(shuffled(battle.waiting, rng))}
    guesses = [
        (name, action, target, score + _urged(urge, action) * goals[name].hope)
        for name, action, target, score in battle.guesses(*_most_at_stake(battle, goals))
    ]
    guesses.sort(key=lambda guess: (-round(guess[-1], 6), places[guess[0]]))
    best, most, tried = None, -math.inf, 0
    for name, action, target, promise in guesses:
        goal = goals[name]
        if promise + _FAR_BEHIND * points(battle, goal.own) < most:
            continue
        if not (plays := battle.legal_plays(name, action, target)):
            continue
        worths = battle.expected_scores(plays)
        if action != "move":
            worths += _urged(urge, action) * goal.hope
        elif len(plays) > 1:
            worths += urge * _progress(battle, goal, Places(plays.x, plays.y, plays.facing))
        if worths.max() > most:
            best, most = plays[int(worths.argmax())], worths.max()
        tried += action != "move" or len(plays) > 1
        if tried == _MOST_TRIED:
            break
    return best


def _most_at_stake(battle: Battle, goals: dict[str, Goal]) -> Sequence[str]:
    """In a large army, only those that have most to gain or to lose are worth a guess."""
    if len(battle.waiting) <= _MOST_GUESSED:
        return battle.waiting
    stakes = Counter({name: goals[name].hope for name in battle.waiting})
    for attack in battle.evaluate().attacks:
        stakes.update({name: attack.points for name in attack[:2] if name in stakes})
    return [name for name, _ in stakes.most_common(_MOST_GUESSED)]


def _urged(urge: float, action: str) -> float:
    """Impatience must not make a step nearer seem better than the attack itself."""
    return urge if action == "move" else urge - _URGE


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


def _progress(battle: Battle, goal: Goal, landings: Places) -> Floats:
    """What each gains on a goal, against the first, which is standing still."""
    worths = goal.move_worths(landings)
    progress = np.append(0, worths[1:] - worths[0] - goal.trifle)
    if goal.keeps_hill and not _may_be_charged(battle, goal.own.name):
        x, y = goal.own.at
        progress[np.hypot(landings.x - x, landings.y - y) > goal.own.width] = -np.inf
    return progress


def _may_be_charged(battle: Battle, name: str) -> bool:
    return any(one.target == name and one.kind != "shot" for one in battle.evaluate().attacks)
