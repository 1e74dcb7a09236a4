"""A bot that weighs each play against the enemy's reply.

Every play is worth a number of bases. Guesses rank hundreds of moves, and the referee then looks
at the few best.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from geomove.core.play import Play
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.guesses import charge_worth, flanks, in_reach, size
from geomove.formations.battle.bots.moves import (
    Floats,
    as_play,
    can_charge,
    charges,
    enemies_in_range,
    gaps,
    gaps_from,
    legal_moves,
    seen_from,
    shortest_charge,
)
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

Option = tuple[float, MoveVerdict]

# How much of a charge's worth counts before it is made, by who could make it and when.
_THEIRS_THIS_TURN, _THEIRS_NEXT_TURN, _OURS_NEXT_TURN = 0.8, 0.5, 0.35
_DESTROYED_IF_BLOCKED = 0.3  # the guessed odds that no way out winds round a closed straight one
_OVERLOOKED = 0.25  # the guessed odds of a legal charge that the spread of moves misses
_CUTTING_OFF = 0.15  # of the bases of an enemy whose way out it closes
_DRIFT = 0.04  # for each UD nearer the enemy, so that it seeks battle
_WORTH_A_GO = 0.03
_PAIRS_TRIED, _CHARGES_TRIED, _MOVES_TRIED = 2, 4, 3


def search(battle: Battle, rng: np.random.Generator) -> Play:
    """Keep out of bad charges, seek flanks, and cut off flights."""
    table = battle.table
    waiting = [table[battle.waiting[n]] for n in rng.permutation(len(battle.waiting))]
    enemies = [other for other in table.formations if other.side != battle.side]
    view = _View(battle, table, waiting, enemies)
    worth, best = max([*view.charges(), *view.moves()], key=itemgetter(0), default=(0, None))
    if best is not None and worth > _WORTH_A_GO:
        return as_play(best)
    # Passing would give up the goes that could answer what the enemy does next.
    idle = max(waiting, key=lambda own: min(gaps(enemy, np.array(own.at)) for enemy in enemies))
    return Play("move", {"name": idle.name, "turns": []})


@dataclass(frozen=True)
class _View:
    """The battle as the side whose go it is sees it."""

    battle: Battle
    table: Table
    waiting: list[Formation]
    enemies: list[Formation]

    def charges(self) -> Iterator[Option]:
        """The best way to make each of the few most promising attacks."""
        pairs = [
            (own, enemy) for own in self.waiting for enemy in enemies_in_range(self.table, own)
        ]
        guessed = sorted(((self._promise(*pair), *pair) for pair in pairs), key=itemgetter(0))
        for _, own, enemy in [pair for pair in guessed if pair[0] > -np.inf][-_PAIRS_TRIED:]:
            if ways := [(self._fight_worth(way), way) for way in self._ways(own, enemy)]:
                worth, way = max(ways, key=itemgetter(0))
                # It stands where it lands for the reply, but a beaten enemy is gone.
                risk = self._reply(way.after, way.end, enemy) - self._reply(self.table, own)
                yield worth - risk / 2, way

    def moves(self) -> Iterator[Option]:
        """The few best simple moves, each less what the enemy could then really do to it."""
        guessed = []
        for own in self.waiting:
            if len((moves := legal_moves(self.table, own.name)).turns):
                at, facing = np.vstack([own.at, moves.at]), np.append(own.facing, moves.facing)
                hopes = self._hopes(own, at, facing)
                worths = hopes - self._danger(own, at, facing)
                best = int(np.argmax(worths[1:]))
                guessed.append(
                    (worths[best + 1] - worths[0], hopes[best + 1] - hopes[0], moves, best)
                )
        for _, hope, moves, index in sorted(guessed, key=itemgetter(0))[-_MOVES_TRIED:]:
            if move := moves.verdict(self.table, index):
                risk = self._reply(move.after, move.end) - self._reply(
                    self.table, self.table[move.name]
                )
                yield hope - risk, move

    def _promise(self, own: Formation, enemy: Formation) -> float:
        """A guess at an attack's worth; -inf if none seems legal."""
        if not self.table.engaged(own.name) and not can_charge(self.table, own.name, enemy.name):
            return -np.inf
        return float(charge_worth(self.table, own, enemy, _flanking(own, enemy)))

    def _ways(self, own: Formation, enemy: Formation) -> Iterator[MoveVerdict]:
        """The shortest charge, and others near enough to it in length that strike elsewhere."""
        table = self.table
        if (shortest := shortest_charge(table, own.name, enemy.name)) is None:
            return
        yield shortest
        if not position_of(table).motion.shortest_charges or not shortest.turns:
            return
        for found in charges(table, own.name, enemy.name):
            allowed = np.flatnonzero(
                found.length < (shortest.length or 0) + table.rules.shortest_slack
            )
            by_facing = allowed[np.argsort((found.facing[allowed] - enemy.facing) % 360)]
            for group in filter(len, np.array_split(by_facing, _CHARGES_TRIED)):
                if way := found.verdict(table, int(group[np.argmin(found.length[group])])):
                    yield way

    def _fight_worth(self, charge: MoveVerdict) -> float:
        win, lose = self.battle.fight_odds(charge)
        gain = win * _rout_cost(charge.after, charge.target or "")
        return float(
            (gain - lose * _rout_cost(charge.after, charge.name)) * getattr(charge, "odds", 1)
        )

    def _hopes(self, own: Formation, at: Floats, facing: Floats) -> Floats:
        """What it might gain from each place: charges of its own, and flights that it cuts off."""
        motion = position_of(self.table).motion
        best, nearest, astray = np.zeros(len(at)), np.full(len(at), np.inf), np.zeros(len(at))
        for enemy in self.enemies:
            gap, pose = gaps(enemy, at), (np.array(enemy.at), np.array(enemy.facing))
            right, ahead = seen_from(at, facing, enemy.at)
            astray = np.where(gap < nearest, np.abs(np.arctan2(right, ahead)), astray)
            nearest = np.minimum(nearest, gap)
            worth = charge_worth(self.table, own, enemy, flanks(enemy, *pose, at))
            worth = _OURS_NEXT_TURN * worth * in_reach(self.table, own, gap)
            if motion.flees:
                worth += _CUTTING_OFF * size(enemy) * self._closes_way_out(own, enemy, at)
            if motion.needs_sight:
                worth *= ahead > np.abs(right)
            best = np.maximum(best, worth)
        return np.asarray(best - _DRIFT * (nearest + 2 * astray))

    def _closes_way_out(self, own: Formation, enemy: Formation, at: Floats) -> Floats:
        """1 where it stands behind an enemy that a friend could yet attack this turn."""
        fronts = np.array([friend.at for friend in self.waiting if friend is not own]).reshape(
            -1, 2
        )
        if not (gaps(enemy, fronts) < own.move).any():
            return np.zeros(len(at))
        right, ahead = seen_from(enemy.at, enemy.facing, at)
        behind = (ahead < -enemy.depth) & (ahead > -enemy.depth - enemy.move)
        return np.asarray(behind & (np.abs(right) < 1), float)

    def _danger(self, own: Formation, at: Floats, facing: Floats) -> Floats:
        """A guess at the worth of the enemy's best charge on it, at each place."""
        danger = np.zeros(len(at))
        for enemy in self.enemies:
            gap = gaps_from(own, at, facing, enemy.at)
            worth = charge_worth(
                self.table, enemy, own, flanks(own, at, facing, np.array(enemy.at))
            )
            danger = np.maximum(
                danger, self._soon(enemy) * worth * in_reach(self.table, enemy, gap)
            )
        return danger

    def _reply(self, table: Table, own: Formation, beaten: Formation | None = None) -> float:
        """The worth of the enemy's best charge on `own`, of those that are legal on `table`."""
        threats = []
        for enemy in self.enemies:
            likely = in_reach(table, enemy, gaps(own, np.array(enemy.at)))
            worth = charge_worth(table, enemy, own, _flanking(enemy, own))
            if enemy is not beaten and likely * worth > 0:
                threats.append((float(self._soon(enemy) * likely * worth), enemy.name))
        legal = (
            worth for worth, name in sorted(threats)[::-1] if can_charge(table, name, own.name)
        )
        return max(next(legal, 0.0), _OVERLOOKED * max(threats, default=(0.0, ""))[0])

    def _soon(self, enemy: Formation) -> float:
        has_die = any("move" in face for face in self.battle.dice[enemy.side])
        if has_die and enemy.name not in self.battle.acted:
            return _THEIRS_THIS_TURN
        return _THEIRS_NEXT_TURN * (self.battle.turn < self.battle.turns)


def _flanking(attacker: Formation, defender: Formation) -> Floats:
    return flanks(defender, np.array(defender.at), np.array(defender.facing), np.array(attacker.at))


def _rout_cost(table: Table, name: str) -> float:
    """The bases that a formation should lose with the fight that it is in."""
    loser = table[name]
    if not position_of(table).motion.flees:
        return size(loser)
    flight = table.check_flight(name, [0] * loser.move)
    destroyed = 0 if flight.legal else _DESTROYED_IF_BLOCKED if table.rules.flight_arc else 1
    return flight.removed + destroyed * (size(loser) - flight.removed)
