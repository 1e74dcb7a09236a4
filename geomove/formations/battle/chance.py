"""All that the players do not decide: the dice, the fights, the flights and the arrivals."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from geomove.core.dice import roll
from geomove.core.errors import BadArgument
from geomove.core.play import Play
from geomove.formations.arguments import rolled
from geomove.formations.battle.arrivals import arrival_place
from geomove.formations.battle.fights import Fight, OwnFight, fight_pools, own_fights, usual_fight
from geomove.formations.battle.terms import Terms
from geomove.formations.model.geometry import Point
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

# Each use of chance has its own stream of a battle's seed, so that none disturbs another.
_ORDERS, _RANGE, _FIGHT, _BOT, _SHOT = range(5)


class Chance(Protocol):
    """A battle in play rolls or plans these, and one that is opened reads them from its file."""

    def arrival(self, table: Table, newcomer: Formation) -> Point | None:
        """Where a formation that is due comes on; None if there is no room for it."""

    def orders(self, turn: int, counts: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
        """For each side, the faces of so many order dice, by their numbers from 1."""

    def range_rolls(self, table: Table, name: str) -> list[int]:
        """The dice for the range of that formation's charge; none if it rolls none."""

    def shot_rolls(self, count: int) -> list[int]:
        """So many dice for a shot."""

    def fight(self, table: Table, verdict: MoveVerdict) -> Fight:
        """The fight that a combat move starts. `table` is as the move left it."""

    def loss(self, unplanned: Play) -> Play:
        """A flight, a removal or a loss of bases, given that play without any chain."""


@dataclass(frozen=True)
class Rolled:
    """The chance of the go that follows so many `events`. The same go always rolls the same."""

    terms: Terms
    own_fight: OwnFight | None
    events: int

    def arrival(self, table: Table, newcomer: Formation) -> Point | None:
        return arrival_place(position_of(table), newcomer)

    def orders(self, turn: int, counts: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
        faces = len(self.terms.order_die)
        return {
            side: tuple(roll(self.terms.rng(_ORDERS, turn, place), count, faces))
            for place, (side, count) in enumerate(counts.items())
        }

    def range_rolls(self, table: Table, name: str) -> list[int]:
        dice = position_of(table).motion.dice(table[name])
        return list(rolled(dice, self.terms.rng(_RANGE, self.events), None) or ())

    def shot_rolls(self, count: int) -> list[int]:
        return roll(self.terms.rng(_SHOT, self.events), count)

    def fight(self, table: Table, verdict: MoveVerdict) -> Fight:
        rng = self.terms.rng(_FIGHT, self.events)
        if not self.terms.own_fight:
            pools = fight_pools(verdict, self.terms.edition)
            return usual_fight(verdict, pools, [roll(rng, pool.dice) for pool in pools])
        if self.own_fight is None:
            raise BadArgument(
                "This battle has a fight of its own, which a file cannot hold."
                " To carry it on, open it with load_battle(path, fight=...)."
            )
        return own_fights(self.own_fight, table, verdict, rng)[0]

    def loss(self, unplanned: Play) -> Play:
        return unplanned


def for_bot(terms: Terms, events: int) -> tuple[int, np.random.Generator]:
    """A seed for a bot's fork, and its own dice. Neither gives the battle's seed away."""
    digest = hashlib.blake2b(f"{terms.seed:x} {events}".encode(), digest_size=6).digest()
    rng = np.random.default_rng(seed := int.from_bytes(digest))
    # A generator remembers the seed that it was made from, so only the state is handed over.
    rng.bit_generator.state = terms.rng(_BOT, events).bit_generator.state
    return seed, rng
