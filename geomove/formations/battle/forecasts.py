"""What fights and shots should cost, before any die falls. It never looks at a battle's dice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geomove.formations.battle.fights import (
    HITS_A_BASE,
    OwnFight,
    fight_pools,
    odds_of_pools,
    own_fights,
    pool,
    shot_pool,
    ways_to_hit,
)
from geomove.formations.battle.terms import Terms
from geomove.formations.model.geometry import Point, Pose
from geomove.formations.model.pieces import Formation, base_count, placed
from geomove.formations.model.placing import edge_middle
from geomove.formations.model.position import Position
from geomove.formations.referee import laid
from geomove.formations.results.verdict import MoveVerdict, move_of, verdict_on
from geomove.formations.table import Table

# How often a user's fight is tried: for a real charge, and for one that is only imagined.
_TRIALS, _QUICK_TRIALS = 48, 16
# The bases of each formation that are usually in contact, where a charger is not set flush.
_USUAL_CONTACT = 2
# The guessed odds that no way out winds round a straight one that is closed.
_DESTROYED_IF_BLOCKED = 0.3
# The gap, in UD, from which an imagined charge sets out. Any formation that moves covers it.
_RUN_UP = 0.9


class _Troops(NamedTuple):
    """All that the usual fight reads of a formation."""

    files: int
    ranks: int
    bases: int
    hits_on: int
    base: Point


def shot_losses(shooter: Formation, target: Formation) -> float:
    """The bases that a shot should take."""
    ways, most = ways_to_hit(shot_pool(shooter)), base_count(target)
    return sum(n * min(hits // HITS_A_BASE, most) for hits, n in enumerate(ways)) / sum(ways)


def fight_losses(terms: Terms, fight: OwnFight | None, charge: MoveVerdict) -> tuple[float, float]:
    """The bases that the attacker and the defender should lose, once a combat move is made."""
    table: Table = move_of(charge).after.table

    def if_beaten(name: str) -> float:
        loser = table[name]
        if terms.rout is not None:
            return _if_beaten(_troops(loser), terms.rout, flanked=False)
        flight = table.check_flight(name, [0] * loser.move)
        trapped = _DESTROYED_IF_BLOCKED if table.rules.flight_arc and loser.move else 1
        return float(flight.removed + trapped * (not flight) * (base_count(loser) - flight.removed))

    if fight is not None:
        return _tried(fight, charge, _TRIALS, if_beaten)
    win, lose = odds_of_pools(*fight_pools(charge, terms.edition))
    return lose * if_beaten(charge.name), win * if_beaten(charge.target or "")


def imagined_losses(
    terms: Terms,
    fight: OwnFight | None,
    position: Position,
    pair: tuple[Formation, Formation],
    flanks: bool,
) -> tuple[float, float]:
    """The same for a charge on the defender's front or flank, wherever the attacker now stands."""
    attacker, defender = pair
    if fight is None:
        troops = _troops(attacker), _troops(defender)
        return _usual_losses(*troops, flanks, terms.rout, position.motion.aligns)
    edge = edge_middle(defender, "left" if flanks else "front")
    attacker = placed(attacker, Pose(*edge.moved(forward=_RUN_UP).point, edge.facing + 180))
    straight = position.motion.spread(attacker, charge=True)[0, :1].tolist()
    turns = position.motion.read(straight, charge=True)
    charge = laid(position.with_formation(attacker), attacker, turns, "left", defender)

    def if_beaten(name: str) -> float:
        return _if_beaten(_troops(position[name]), terms.rout, flanks and name == defender.name)

    return _tried(fight, verdict_on(charge, ()), _QUICK_TRIALS, if_beaten)


def _tried(
    fight: OwnFight, charge: MoveVerdict, trials: int, if_beaten: Callable[[str], float]
) -> tuple[float, float]:
    """The mean losses in so many trials of a user's fight, which always get the same dice."""
    table = move_of(charge).after.table
    fights = own_fights(fight, table, charge, np.random.default_rng(0), trials)
    defeats = Counter(one.loser for one in fights)

    def mean(name: str) -> float:
        taken = sum(min(one.lost.get(name, 0), base_count(table[name])) for one in fights)
        return (taken + (defeats[name] and defeats[name] * if_beaten(name))) / trials

    return mean(charge.name), mean(charge.target or "")


@lru_cache(maxsize=4096)
def _usual_losses(
    attacker: _Troops, defender: _Troops, flanks: bool, rout: str | None, aligned: bool
) -> tuple[float, float]:
    facing, step = (
        (defender.ranks, defender.base[1]) if flanks else (defender.files, defender.base[0])
    )
    ours = theirs = _USUAL_CONTACT
    if aligned:  # a base that touches only at its corner is in contact too
        ours = int(facing * step / attacker.base[0]) + 2
        theirs = int(attacker.files * attacker.base[0] / step) + 2
    win, lose = odds_of_pools(
        pool(attacker.ranks, attacker.hits_on, min(attacker.files, ours), True, flanks),
        pool(defender.ranks, defender.hits_on, min(facing, theirs), False, False),
    )
    return lose * _if_beaten(attacker, rout, False), win * _if_beaten(defender, rout, flanks)


def _if_beaten(loser: _Troops, rout: str | None, flanked: bool) -> float:
    """The bases that it loses with a fight. A flight costs its front row, and those in contact."""
    if rout == "remove":
        return float(loser.bases)
    beside = min(loser.ranks - 1, _USUAL_CONTACT) if flanked and rout is None else 0
    return float(min(loser.files + beside, loser.bases))


def _troops(of: Formation) -> _Troops:
    return _Troops(of.files, of.ranks, base_count(of), of.hits_on, of.base)
