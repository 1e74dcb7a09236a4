"""The dice of a shot, and of the fight that a combat move starts."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from geomove.core.errors import BadArgument
from geomove.core.fields import read_whole
from geomove.core.frozen import FrozenMap
from geomove.core.text import brief
from geomove.formations.model.arcs import arc_holding
from geomove.formations.model.contacts import bases_near
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import Formation
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

# `fight(table, attacker, defender, rng)` gives the loser's name, None, or the bases lost by name.
OwnFight = Callable[..., str | Mapping[str, int] | None]

HITS_A_BASE = 2  # of a shot
_RANKS_IN_SUPPORT = 2
_FOR_MOVING, _FOR_FLANK_ATTACK = 1, 2


class Pool(NamedTuple):
    """So many six-sided `dice`, each of which is a hit if it shows `hits_on` or more."""

    dice: int
    hits_on: int


@dataclass(frozen=True)
class Fight:
    """How a fight ended. `rolls` and `hits` are the attacker's and then the defender's.

    A user's fight has neither. It may give the bases `lost`, by name, in place of a `loser`.
    Any `side_attacked` but "front" makes it a flank attack.
    """

    attacker: str
    defender: str
    loser: str | None
    rolls: tuple[tuple[int, ...], ...] = ()
    hits: tuple[int, ...] = ()
    lost: Mapping[str, int] = field(default_factory=FrozenMap)
    side_attacked: str = "front"

    @property
    def winner(self) -> str | None:
        return {self.attacker: self.defender, self.defender: self.attacker}.get(self.loser or "")


class FightOdds(NamedTuple):
    """The attacker's odds to `win` and to `lose`. The rest is a tie."""

    win: Fraction
    lose: Fraction


def count_hits(rolls: Sequence[int], hits_on: int) -> int:
    return sum(face >= hits_on for face in rolls)


def edge_struck(verdict: MoveVerdict) -> str | None:
    """The edge of its target that a move ends engaged with; None if it starts no fight."""
    if verdict.target is None:
        return None
    return next((met.edge for met in verdict.contacts if met.name == verdict.target), None)


def has_moved(verdict: MoveVerdict) -> bool:
    start, end = verdict.before[verdict.name], verdict.end
    # A counter-charger that is already flush is aligned afresh, to within rounding.
    turn = math.remainder(end.facing - start.facing, 360)
    return max(math.dist(start.at, end.at), abs(turn)) > TOLERANCE


def side_attacked(verdict: MoveVerdict, edition: int) -> str:
    """The side of its target that a combat move attacks. Any but "front" is a flank attack."""
    touched = edge_struck(verdict) or "front"
    if verdict.counter_charge:
        return "front"
    if edition == 1:
        return touched
    arc = arc_holding(verdict.before[verdict.target or ""], verdict.before[verdict.name].at)
    return arc if has_moved(verdict) or touched != "front" else "front"


def pool(ranks: int, hits_on: int, in_contact: int, moved: bool, flanks: bool) -> Pool:
    """What a formation rolls in the usual fight, with so many bases `in_contact`."""
    support = min(ranks - 1, _RANKS_IN_SUPPORT)
    return Pool(in_contact + support + _FOR_MOVING * moved + _FOR_FLANK_ATTACK * flanks, hits_on)


def fight_pools(verdict: MoveVerdict, edition: int) -> tuple[Pool, Pool]:
    """What the attacker and the defender roll after a combat move."""
    table: Table = verdict.before  # type: ignore[assignment]
    attacker, defender = verdict.end, table[verdict.target or ""]
    within = attacker.body.distance(defender.body) + table.rules.contact_slack + TOLERANCE

    def rolled_by(own: Formation, other: Formation, moved: bool, flanks: bool) -> Pool:
        in_contact = sum(bases_near(own, other, within))
        return pool(own.ranks, own.hits_on, in_contact, moved, flanks)

    flanks = side_attacked(verdict, edition) != "front"
    moved = has_moved(verdict) and not (edition > 1 and verdict.hindered)
    return (
        rolled_by(attacker, defender, moved, flanks),
        rolled_by(defender, attacker, moved=False, flanks=False),
    )


def usual_fight(
    verdict: MoveVerdict, pools: Sequence[Pool], rolls: Sequence[Sequence[int]]
) -> Fight:
    """The fight in which the dice fell so. The one with fewer hits loses."""
    attacker, defender = verdict.name, verdict.target or ""
    ours, theirs = (count_hits(dice, of.hits_on) for dice, of in zip(rolls, pools, strict=True))
    loser = None if ours == theirs else attacker if ours < theirs else defender
    return Fight(attacker, defender, loser, tuple(map(tuple, rolls)), (ours, theirs))


@cache
def odds_of_pools(attack: Pool, defence: Pool) -> FightOdds:
    """
    >>> odds_of_pools(Pool(dice=2, hits_on=4), Pool(dice=1, hits_on=4))
    FightOdds(win=Fraction(1, 2), lose=Fraction(1, 8))
    """
    ours, theirs = ways_to_hit(attack), ways_to_hit(defence)
    won = sum(ways * sum(theirs[:hits]) for hits, ways in enumerate(ours))
    lost = sum(ways * sum(ours[:hits]) for hits, ways in enumerate(theirs))
    throws = 6 ** (attack.dice + defence.dice)
    return FightOdds(Fraction(won, throws), Fraction(lost, throws))


def ways_to_hit(rolled: Pool) -> list[int]:
    """How many of all the throws give no hit, one hit, two hits and so on."""
    dice, misses = rolled.dice, rolled.hits_on - 1
    return [math.comb(dice, n) * (6 - misses) ** n * misses ** (dice - n) for n in range(dice + 1)]


def shot_pool(shooter: Formation) -> Pool:
    return Pool(shooter.layout[0].count("X"), shooter.hits_on)


def own_fights(
    fight: OwnFight, table: Table, verdict: MoveVerdict, rng: np.random.Generator, count: int = 1
) -> list[Fight]:
    """So many answers of a user's function, on the `table` as a combat move left it."""
    pair = verdict.name, verdict.target or ""
    more = {"charge": verdict} if _takes_charge(fight) else {}
    return [read_outcome(pair, fight(table, *pair, rng, **more)) for _ in range(count)]


def read_outcome(pair: tuple[str, str], given: Any) -> Fight:
    """The fight between that attacker and defender, for which a user's function gave this."""
    if given is None or (isinstance(given, str) and given in pair):
        return Fight(*pair, None if given is None else str(given))
    try:
        if not isinstance(given, Mapping) or not given.keys() <= set(pair):
            raise ValueError
        lost = {name: read_whole(given.get(name, 0), 0) for name in pair}
    except ValueError:
        fix = (
            f"Return the loser's name, {pair[0]!r} or {pair[1]!r}; None for a tie;"
            f" or the whole bases that each loses, such as {{{pair[1]!r}: 2}}."
        )
        raise BadArgument(f"'fight' gave {brief(given)}. {fix}") from None
    return Fight(*pair, None, lost=FrozenMap({name: n for name, n in lost.items() if n}))


def _takes_charge(fight: OwnFight) -> bool:
    parameters = list(inspect.signature(fight).parameters.values())
    # One of the four that are given by place may happen to have that name.
    named = (p for n, p in enumerate(parameters) if n >= 4 or p.kind is p.KEYWORD_ONLY)
    return any(parameter.name == "charge" for parameter in named)
