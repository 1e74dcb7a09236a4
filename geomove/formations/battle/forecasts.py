"""What may come of a fight or a shot, before any die falls. It never looks at a battle's dice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from geomove.formations.battle.fights import (
    HITS_A_BASE,
    Fight,
    OwnFight,
    fight_pools,
    odds_of_pools,
    own_fights,
    pool,
    shot_pool,
    ways_to_hit,
)
from geomove.formations.battle.state import rout
from geomove.formations.battle.terms import Terms
from geomove.formations.model.geometry import Point, Pose
from geomove.formations.model.pieces import Formation, base_count, footprint, placed
from geomove.formations.model.placing import edge_middle
from geomove.formations.model.position import Position, position_of
from geomove.formations.model.rulings import Rules
from geomove.formations.referee import laid
from geomove.formations.results.verdict import MoveVerdict, move_of, verdict_on
from geomove.formations.table import Table

# A position that may come about, after its chance.
Outcome = tuple[float, Position]

# How often a user's fight is tried: for a real charge, and for one that is only imagined.
_TRIALS, _QUICK_TRIALS = 48, 24
# The bases of each formation that are usually in contact, where a charger is not set flush.
_USUAL_CONTACT = 2
# How often no way out winds round a straight one that is closed.
_DESTROYED_IF_BLOCKED = 0.05
# The gap, in UD, from which an imagined charge sets out. Any formation that moves covers it.
_RUN_UP = 0.9


class Imagined(NamedTuple):
    """The bases that an attacker should deal and take, and its chances to win and to lose."""

    dealt: float
    taken: float
    wins: float
    loses: float


class _Troops(NamedTuple):
    """All that the usual fight reads of a formation."""

    files: int
    ranks: int
    bases: int
    hits_on: int
    base: Point


def after_shot(table: Table, name: str, target: str) -> list[Outcome]:
    chances = _shot_chances(table[name], table[target]).items()
    return [(chance, position_of(table.remove_bases(target, lost))) for lost, chance in chances]


def shot_losses(shooter: Formation, target: Formation) -> float:
    """The bases that a shot should take."""
    return sum(lost * chance for lost, chance in _shot_chances(shooter, target).items())


def _shot_chances(shooter: Formation, target: Formation) -> dict[int, float]:
    ways, chances = ways_to_hit(shot_pool(shooter)), dict[int, float]()
    for hits, count in enumerate(ways):
        lost = min(hits // HITS_A_BASE, base_count(target))
        chances[lost] = chances.get(lost, 0) + count / sum(ways)
    return chances


def after_fight(terms: Terms, fight: OwnFight | None, charge: MoveVerdict) -> Iterator[Outcome]:
    """What may come of the fight, once a combat move is made."""
    table, pair = move_of(charge).after.table, (charge.name, charge.target or "")
    if fight is None:
        win, lose = odds_of_pools(*fight_pools(charge, terms.edition))
        by_loser = {pair[1]: win, pair[0]: lose, None: 1 - win - lose}
        chances = {Fight(*pair, loser): float(odds) for loser, odds in by_loser.items() if odds}
    else:
        chances = _tried(fight, charge, _TRIALS)
    for result, chance in chances.items():
        after = table
        for play in rout(terms, table, result):
            if play.action == "flee":
                yield from ((chance * share, p) for share, p in _fled(table, **play.arguments))
                break
            after = getattr(after, play.action)(**play.arguments)
        else:
            yield chance, position_of(after)


def _fled(table: Table, name: str, away_from: str) -> Iterator[Outcome]:
    """With no planner: a loser whose straight way out is closed is destroyed, or gets as far."""
    position, move = position_of(table), table[name].move
    flight = table.check_flight(name, [0] * move, away_from=away_from)
    destroyed = 0.0 if flight else cornered(table.rules)
    if not move or flight.end is None:
        destroyed = 1.0
    elif destroyed < 1:
        yield 1 - destroyed, position.with_formation(flight.end)
    if destroyed:
        yield destroyed, position.without(name)


def cornered(rules: Rules) -> float:
    """The chance that a loser is destroyed if its straight way out is closed."""
    return _DESTROYED_IF_BLOCKED if rules.flight_arc else 1.0


def bases_lost(before: Position, after: Position, name: str) -> int:
    return base_count(before[name]) - (base_count(after[name]) if name in after else 0)


def imagined(
    terms: Terms,
    fight: OwnFight | None,
    position: Position,
    attacker: Formation,
    defender: Formation,
) -> list[Imagined]:
    """Of a charge on the front, one on a flank, and a fight where they stand front to front."""
    if fight is not None:
        # It was written for real charges. If it fails on one of those, the user will hear of it.
        with suppress(Exception):
            trial = partial(_tried_charge, terms, fight, position, attacker, defender)
            return [front := trial("front"), trial("left"), front]
    return _usual_fights(_troops(attacker), _troops(defender), terms.rout, position.motion.aligns)


def _tried_charge(
    terms: Terms,
    fight: OwnFight,
    position: Position,
    attacker: Formation,
    defender: Formation,
    edge: str,
) -> Imagined:
    """The attacker is set before that edge, with the part that must strike it at its middle."""
    motion, middle = position.motion, edge_middle(defender, edge)
    aside = 0 if motion.aligns else footprint(attacker).scout_offset("left")
    mover = placed(attacker, Pose(*middle.moved(aside, _RUN_UP).point, middle.facing + 180))
    turns = motion.read(motion.spread(mover, charge=True)[0, :1].tolist(), charge=True)
    position = position.with_formation(defender).with_formation(mover)
    charge = verdict_on(laid(position, mover, turns, "left", defender), ())
    chances = _tried(fight, charge, _QUICK_TRIALS).items()

    def suffered(by: Formation, flanked: bool) -> tuple[float, float]:
        beaten = sum(chance for result, chance in chances if result.loser == by.name)
        lost = sum(chance * result.lost.get(by.name, 0) for result, chance in chances)
        return lost + beaten * _if_beaten(_troops(by), terms.rout, flanked), beaten

    (dealt, wins), (taken, loses) = suffered(defender, edge != "front"), suffered(attacker, False)
    return Imagined(dealt, taken, wins, loses)


def _tried(fight: OwnFight, charge: MoveVerdict, trials: int) -> dict[Fight, float]:
    """The share of each result in so many trials of a user's fight, always with the same dice."""
    table = move_of(charge).after.table
    fights = own_fights(fight, table, charge, np.random.default_rng(0), trials)
    return {result: count / trials for result, count in Counter(fights).items()}


@lru_cache(maxsize=4096)
def _usual_fights(
    attacker: _Troops, defender: _Troops, rout: str | None, aligned: bool
) -> list[Imagined]:
    def fought(moved: bool, flanks: bool) -> Imagined:
        facing, step = (
            (defender.ranks, defender.base[1]) if flanks else (defender.files, defender.base[0])
        )
        ours = theirs = _USUAL_CONTACT
        if aligned:  # a base that touches only at its corner is in contact too
            ours = int(facing * step / attacker.base[0]) + 2
            theirs = int(attacker.files * attacker.base[0] / step) + 2
        odds = odds_of_pools(
            pool(attacker.ranks, attacker.hits_on, min(attacker.files, ours), moved, flanks),
            pool(defender.ranks, defender.hits_on, min(facing, theirs), False, False),
        )
        wins, loses = map(float, odds)
        dealt, taken = _if_beaten(defender, rout, flanks), _if_beaten(attacker, rout, False)
        return Imagined(wins * dealt, loses * taken, wins, loses)

    return [fought(True, False), fought(True, True), fought(False, False)]


def usual_defeat(loser: Formation, rout: str | None) -> float:
    """The bases that it loses with a fight on its front."""
    return _if_beaten(_troops(loser), rout, flanked=False)


def _if_beaten(loser: _Troops, rout: str | None, flanked: bool) -> float:
    """The bases that it loses with a fight. A flight costs its front row, and those in contact."""
    if rout == "remove":
        return float(loser.bases)
    beside = min(loser.ranks - 1, _USUAL_CONTACT) if flanked and rout is None else 0
    return float(min(loser.files + beside, loser.bases))


def _troops(of: Formation) -> _Troops:
    return _Troops(of.files, of.ranks, base_count(of), of.hits_on, of.base)
