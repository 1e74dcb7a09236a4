"""All that the players do not decide: the dice, the fights, and where a loser flees."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from geomove.core.dice import roll
from geomove.core.errors import BadArgument
from geomove.core.play import Play
from geomove.core.text import brief
from geomove.formations.arguments import rolled
from geomove.formations.battle.fights import Fight, OwnFight, fight_dice
from geomove.formations.battle.turns import Face
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

# Each use of chance has its own stream of a battle's seed, so that none disturbs another.
ORDERS, RANGE, FIGHT, BOT = range(4)


@dataclass(frozen=True)
class Terms:
    """What is agreed before a battle. With `own_fight`, a user's function decides the fights."""

    turns: int
    seed: int
    order_die: tuple[Face, ...]
    own_fight: bool = False

    def rng(self, use: int, *numbers: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(use, *numbers)))


class Chance(Protocol):
    """A battle in play rolls for these, and one that is opened reads them from its file."""

    def orders(self, turn: int, counts: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
        """For each side, the faces of so many order dice, by their numbers from 1."""

    def range_rolls(self, table: Table, charge: Play) -> list[int]:
        """The dice for a charge's range; none where the rules have none."""

    def fight(self, table: Table, verdict: MoveVerdict) -> Fight:
        """The fight that a combat move starts. `table` is as the move left it."""

    def rout(self, unplanned: Play) -> Play:
        """The loser's flight or removal, given that play without its chain."""


@dataclass(frozen=True)
class Rolled:
    """The chance of the go that follows so many `events`. The same go always rolls the same."""

    terms: Terms
    own_fight: OwnFight | None
    events: int

    def orders(self, turn: int, counts: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
        faces = len(self.terms.order_die)
        return {
            side: tuple(roll(self.terms.rng(ORDERS, turn, place), count, faces))
            for place, (side, count) in enumerate(counts.items())
        }

    def range_rolls(self, table: Table, charge: Play) -> list[int]:
        dice = position_of(table).motion.dice
        return list(rolled(dice, self.terms.rng(RANGE, self.events), None) or ())

    def fight(self, table: Table, verdict: MoveVerdict) -> Fight:
        rng, pair = self.terms.rng(FIGHT, self.events), (verdict.name, verdict.target or "")
        if not self.terms.own_fight:
            return Fight.rolled(*pair, [roll(rng, count) for count in fight_dice(verdict)])
        if self.own_fight is None:
            raise BadArgument(
                "This battle has a fight of its own, which a file cannot hold."
                " To carry it on, open it with load_battle(path, fight=...)."
            )
        loser = self.own_fight(table, *pair, rng)
        if loser is not None and not (isinstance(loser, str) and loser in pair):
            fix = f"Return the loser's name, {pair[0]!r} or {pair[1]!r}, or None for a tie."
            raise BadArgument(f"'fight' gave {brief(loser)}. {fix}")
        return Fight(*pair, None if loser is None else str(loser))

    def rout(self, unplanned: Play) -> Play:
        return unplanned
