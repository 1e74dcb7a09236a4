"""Fights: their dice, hits and wounds; their odds; and fighting them out."""

from __future__ import annotations

import dataclasses
import functools
import numbers
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from geomove.core.dice import Seed, generator, odds_of, refuse_two_sources, roll, using_icepool
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_each, read_list, read_number, read_whole
from geomove.core.frozen import trusted_copy
from geomove.core.text import brief, counted, listed
from geomove.dungeon.pieces import Figure
from geomove.dungeon.scene import Scene

_INJURED_AT = 3
_FEWEST_DICE = 2
Roll = tuple[list[int], list[int]]
Rolls = Sequence[Sequence[Any]]
Hits = int | Sequence[int]

CHANCE = ("seed", "rolls", "hits", "fight")


@dataclass(frozen=True, kw_only=True)
class Bout:
    """One fight about to be rolled: what a `fight=` function of your own is handed.

    A figure is outnumbered if it stands in two or more enemies' front arcs.
    """

    attacker: Figure
    defender: Figure
    attacker_outnumbered: bool
    defender_outnumbered: bool
    from_behind: bool

    @property
    def attack_dice(self) -> int:
        """How many dice the attacker rolls, after the modifiers."""
        return _dice(self.attacker, self.attacker_outnumbered)

    @property
    def defence_dice(self) -> int:
        """How many dice the defender rolls, after the modifiers."""
        return _dice(self.defender, self.defender_outnumbered, self.from_behind)


# Gives the hits: a whole number, an icepool die, or a mapping from hits to odds or weights.
Fight = Callable[[Bout], Any]


def bouts(scene: Scene, attackers: Iterable[Figure], defender: Figure) -> tuple[Bout, ...]:
    """A fight for each attacker, as things stand before the first."""
    return tuple(
        Bout(
            attacker=attacker,
            defender=defender,
            attacker_outnumbered=len(scene.watchers(attacker.at, attacker.side)) > 1,
            defender_outnumbered=len(scene.watchers(defender.at, defender.side)) > 1,
            from_behind=scene.in_arc(attacker.at, defender, rear=True),
        )
        for attacker in attackers
    )


def with_wounds(bout: Bout, wounds: int) -> Bout:
    return dataclasses.replace(bout, defender=trusted_copy(bout.defender, wounds=wounds))


def wounds_after(defender: Figure, hits: int) -> int | None:
    """The defender's wounds after a fight, or None if it is out."""
    if defender.kind == "minion":
        return None if hits >= defender.health or crumbles(defender, hits) else defender.wounds
    wounds = defender.wounds + (hits > 0)
    return wounds if wounds < defender.health else None


def crumbles(defender: Figure, hits: int) -> bool:
    least = defender.bones_at
    return defender.kind == "minion" and least is not None and least <= hits < defender.health


def hits_rolled(attack: Sequence[int], defence: Sequence[int], armour: int) -> int:
    """
    >>> hits_rolled([6, 4, 2], [5, 4], armour=2)  # the 6 beats the 5, the 4 ties, the 2 is dropped
    1
    """
    [hits] = _hits([[face] for face in attack], [[face] for face in defence], armour)
    return hits


def hit_odds(bout: Bout, fight: Fight | None = None) -> dict[int, Fraction]:
    """Each number of hits that can come of a fight, with its odds."""
    if fight is None:
        return dict(_usual_odds(bout.attack_dice, bout.defence_dice, bout.defender.armour))
    return _read_odds(fight(bout))


def survival(fights: Sequence[Bout], fight: Fight | None = None) -> Fraction:
    """The odds that one defender lives through all of `fights`, its wounds carried along."""
    alive = {fights[0].defender.wounds if fights else 0: Fraction(1)}
    for bout in fights:
        before, alive = alive, defaultdict(Fraction)
        for wounds, chance in before.items():
            now = with_wounds(bout, wounds)
            for hits, odds in hit_odds(now, fight).items():
                if (after := wounds_after(now.defender, hits)) is not None:
                    alive[after] += chance * odds
    return sum(alive.values(), Fraction(0))


def read_fight(value: object) -> Fight | None:
    if value is not None and not callable(value):
        raise ValueError("Give a function that takes a Bout and returns its hits.")
    return value


def _dice(figure: Figure, *handicaps: bool) -> int:
    injured = figure.kind == "hero" and figure.wounds >= _INJURED_AT
    return max(figure.dice - injured - sum(handicaps), min(figure.dice, _FEWEST_DICE))


@functools.lru_cache(maxsize=4096)
def _usual_odds(attack: int, defence: int, armour: int) -> dict[int, Fraction]:
    return _hits([range(1, 7)] * attack, [range(1, 7)] * defence, armour)


def _hits(
    attack: Sequence[Sequence[int]], defence: Sequence[Sequence[int]], armour: int
) -> dict[int, Fraction]:
    """The odds of the hits, given the faces that each die may show. A rolled die has one."""
    if not attack:
        return {0: Fraction(1)}
    with using_icepool() as icepool:
        attacking, defending = (icepool.Pool(list(map(icepool.Die, d))) for d in (attack, defence))
        piercing = attacking.keep_outcomes([f for f in range(1, 7) if f > armour or f == 6])
        return odds_of(piercing.sort_pair(">", defending, extra="keep").size())


def _read_odds(given: Any) -> dict[int, Fraction]:
    odds: dict[int, Fraction] = defaultdict(Fraction)
    try:
        for hits, weight in (given if isinstance(given, Mapping) else {given: 1}).items():
            exact = isinstance(weight, numbers.Rational)
            # By way of text, so that 0.1 is a tenth.
            odds[read_whole(int(hits) if isinstance(hits, bool) else hits, 0)] += Fraction(
                str(weight if exact else read_number(weight))
            )
    except (TypeError, ValueError):
        odds.clear()
    if not any(odds.values()) or min(odds.values()) < 0:
        raise BadArgument(
            f"'fight' returned {brief(given)}. Return the hits: a whole number, an icepool die, "
            "or a mapping from hits to odds."
        )
    total = sum(odds.values())
    return {hits: odds[hits] / total for hits in sorted(odds) if odds[hits]}


@dataclass(frozen=True)
class Fought:
    """What came of the fights. `wounds` is None if the defender is out.

    `hits` are those of each fight that took place, and `replay` holds the keywords that give the
    same result again.
    """

    wounds: int | None
    crumbled: bool
    hits: list[int]
    replay: dict[str, Any]


def fight_out(
    bouts: Sequence[Bout],
    seed: Seed = None,
    rolls: Rolls | None = None,
    hits: Hits | None = None,
    fight: Fight | None = None,
) -> Fought:
    """Fight `bouts` in turn against one defender until it is out."""
    refuse_two_sources(seed=seed, rolls=rolls, hits=hits)
    refuse_two_sources(fight=fight, rolls=rolls, hits=hits)
    fight, rng = argument("fight", fight, read_fight), generator(seed)
    given_rolls = _one_a_fight("rolls", rolls, _read_rolls, bouts)
    given_hits = _one_a_fight("hits", hits, _read_hits, bouts)
    key = "rolls" if hits is None and fight is None else "hits"
    made: list[Any] = []
    wounds, scores = bouts[0].defender.wounds if bouts else 0, []
    for bout in bouts:
        bout = with_wounds(bout, wounds)
        if key == "hits":
            scored = next(given_hits) if fight is None else _drawn(bout, fight, rng)
            made.append(scored)
        else:
            dice = _thrown(bout, rng) if rolls is None else _fitting(next(given_rolls), bout)
            scored = hits_rolled(*dice, bout.defender.armour)
            made.append(dice)
        scores.append(scored)
        after = wounds_after(bout.defender, scored)
        if after is None:
            return Fought(None, crumbles(bout.defender, scored), scores, {key: made})
        wounds = after
    return Fought(wounds, False, scores, {key: made} if made else {})


def _one_a_fight(key: str, value: object, reader: Any, bouts: Sequence[Bout]) -> Iterator[Any]:
    """The entries of an argument. Too few is an error only if the defender lasts that long."""
    entries = [] if value is None else argument(key, value, reader)
    attackers = listed(bout.attacker.name for bout in bouts)
    due = f"the attacks are by {attackers}" if bouts else "nobody attacks"
    error = BadArgument(f"{key!r} covers {counted(len(entries), 'fight')}, but {due}.")
    if len(entries) > len(bouts):
        raise error

    def in_turn() -> Iterator[Any]:
        yield from entries
        raise error

    return in_turn()


def _thrown(bout: Bout, rng: np.random.Generator) -> Roll:
    return roll(rng, bout.attack_dice), roll(rng, bout.defence_dice)


def _drawn(bout: Bout, fight: Fight, rng: np.random.Generator) -> int:
    odds = hit_odds(bout, fight)
    return list(odds)[rng.choice(len(odds), p=[float(chance) for chance in odds.values()])]


def _fitting(dice: Roll, bout: Bout) -> Roll:
    attack, defence = map(len, dice)
    if (attack, defence) != (bout.attack_dice, bout.defence_dice):
        raise BadArgument(
            f"'rolls' has {attack} against {defence} dice, but after the modifiers "
            f"{bout.attacker.name} attacks with {bout.attack_dice} "
            f"and {bout.defender.name} defends with {bout.defence_dice}."
        )
    return dice


def _read_rolls(value: object) -> list[Roll]:
    fix = "Give an (attack, defence) pair of dice from 1 to 6 a fight, such as [([6, 3], [4, 1])]."

    def pair(entry: object) -> Roll:
        attack, defence = (read_list(dice) for dice in read_list(entry, fix, 2))
        return [read_whole(f, 1, 6) for f in attack], [read_whole(f, 1, 6) for f in defence]

    entries = read_list(value, fix)
    for reading in (entries, [entries]):  # one fight's pair may stand alone
        try:
            return [pair(entry) for entry in reading]
        except ValueError:
            continue
    raise ValueError(fix)


def _read_hits(value: Any) -> list[int]:
    fix = "Give the number of hits in each fight, such as [1, 0]."
    return list(read_each(value, lambda hits: read_whole(hits, 0), fix))
