"""What each formation of a side is sent to do, and what a place is worth for that, in points."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.lookahead import first_move
from geomove.formations.battle.bots.ways import Floats, Places, Point, way_to
from geomove.formations.model.pieces import Formation
from geomove.formations.model.scenario import Objective

# What an objective is worth to the first formation that is sent to it, and to the second.
_SHARES = (1.0, 0.4)
_ON_ITS_WAY = 0.7  # the most of its worth that counts before a formation is at it
_TO_BE_FOUGHT_FOR = 0.5  # what one that an enemy holds promises, against one that is free
# For each move nearer its goal, as a share of a formation's points, so that it seeks battle.
_DRIFT = 0.02
_HELD_UP = 0.25  # of a move, if that is all that a formation can gain
_A_TRIFLE = 0.03  # of what a move should gain
_MOVES_A_TURN = 0.8  # for a formation that is given the first dice
# The moves that are added to the way of archers, and of those on a hill, so that others go first.
_SPARING_ARCHERS, _SPARING_A_HILL = 1.5, 4
_STAND_OFF = 0.85  # the share of their range that archers close to


def gaps(right: Floats, ahead: Floats, width: Any, depth: Any) -> Floats:
    """How far from a formation's rectangle are points that lie so from its `at`."""
    beside = np.maximum(np.abs(right) - width / 2, 0)
    return np.asarray(np.hypot(beside, np.maximum(np.maximum(ahead, -depth - ahead), 0)))


def middle(formation: Formation) -> Point:
    (x, y), angle, back = formation.at, math.radians(formation.facing), formation.depth / 2
    return x - back * math.sin(angle), y - back * math.cos(angle)


def size(formation: Formation) -> int:
    return "".join(formation.layout).count("X")


def points(battle: Battle, formation: Formation) -> float:
    """What its bases are worth. One that is worth nothing must still want to move."""
    return size(formation) * battle.base_points[formation.name] or 1.0


def is_at(formation: Formation, objective: Objective) -> bool:
    near = (
        math.dist(formation.at, objective.at) < objective.radius + formation.width + formation.depth
    )
    return near and formation.body.distance(shapely.Point(objective.at)) <= objective.radius


def stake(battle: Battle, objective: Objective) -> float:
    """The points that it has still to give."""
    return objective.points * (battle.turns - battle.turn + 1 if objective.each_turn else 1)


@dataclass(frozen=True)
class Goal:
    """`own` is to get `within` so much of a `point`, and to face `enemy`, the nearest.

    If it is sent to an `objective`, that is `worth` so many points to it.
    """

    battle: Battle
    own: Formation
    enemy: Formation | None
    point: Point
    within: float = 0.0
    objective: Objective | None = None
    worth: float = 0.0
    keeps_hill: bool = False

    @cached_property
    def hope(self) -> float:
        """About what one more move should gain, if nothing is in its way."""
        # The way round is slow to find, and matters here only if there is an objective to reach.
        way = self.battle, self.own, self.point, self.within
        moves = 0 if self.has_arrived else _moves_to(*way, straight=self.objective is None)
        # Those that lag go first, which keeps a line together.
        hope = _DRIFT * points(self.battle, self.own) * (min(moves, 1) + 0.05 * moves + 0.1)
        if moves:
            nearer = 1.0 if moves < 1 else _closeness(self.battle, moves - 1)
            hope += self.worth * float(nearer - _closeness(self.battle, moves))
        return hope

    def worths(self, places: Places) -> Floats:
        """What each place is worth, in points. Only the differences mean anything."""
        moves, arrived = self._moves_left(places)
        worths = -_DRIFT * points(self.battle, self.own) * moves
        if self.objective is not None:
            worths += self.worth * np.where(arrived, self._grip, _closeness(self.battle, moves))
        return np.asarray(worths)

    def move_worths(self, landings: Places) -> Floats:
        """The same for all its simple moves, standing still first. It may look further ahead."""
        worths, table = self.worths(landings), self.battle.table
        best = int(worths.argmax())
        if not self._may_get_stuck(Places(*np.array(landings)[:, [0, best]])):
            return worths

        def moves_left(places: Places) -> Floats:
            moves, arrived = self._moves_left(places)
            return np.where(arrived, 0, moves)

        # Friends that hold an objective will stay in its way, and the rest will have moved on.
        staying = {f.name for f in table.formations for one in table.objectives if is_at(f, one)}
        if (first := first_move(table, self.own.name, landings, moves_left, staying)) is not None:
            most, worths = worths[best] + self.hope / 4, np.minimum(worths, worths[0])
            worths[first] = most
        return worths

    def _may_get_stuck(self, here_and_best: Places) -> bool:
        """Whether it is slow to turn and near terrain, or is held up far from the enemy."""
        own, battle, pace = self.own, self.battle, self.battle.table.pace(self.own.name)
        if battle.turn == battle.turns or self.has_arrived:
            return False
        way_left = _moves_to(battle, own, self.point, self.within) * pace.march
        room = way_to(battle.table, own.name, self.point).room(*np.array(here_and_best)[:2, 1])
        if pace.must_face and way_left > own.width and room <= own.width + own.depth:
            return True
        (here, best), _ = self._moves_left(here_and_best)
        is_safe = self.enemy is None or math.dist(own.at, self.enemy.at) > 2 * pace.march
        return is_safe and way_left > 1 and here - best < _HELD_UP

    @property
    def trifle(self) -> float:
        """A gain that is not worth a go."""
        return _A_TRIFLE * (self.hope + _DRIFT * points(self.battle, self.own))

    @cached_property
    def has_arrived(self) -> bool:
        return self.objective is not None and is_at(self.own, self.objective)

    def _moves_left(self, places: Places) -> tuple[Floats, Any]:
        """About how many moves each place is from standing as it should; and if it has arrived."""
        own, table = self.own, self.battle.table
        pace, (x, y) = table.pace(own.name), places.middles(own.depth)
        lengths, bearings = way_to(table, own.name, self.point).onward(x, y, self.point)
        moves = np.maximum(lengths - self.within, 0) / max(pace.march, 1)
        arrived = moves == 0
        if self.objective is not None:
            arrived = gaps(*places.seen(*self.point), own.width, own.depth) <= self.objective.radius
            moves = np.where(arrived, moves / 10, moves)
        if self.enemy is not None:
            enemy_x, enemy_y = middle(self.enemy)
            at_enemy = np.degrees(np.arctan2(enemy_x - x, enemy_y - y))
            bearings = np.where(arrived | (not pace.must_face), at_enemy, bearings)
        astray = np.abs((places.facing - bearings + 180) % 360 - 180)
        # To face about costs most of a move. One that is slow to turn also loses its march by it.
        return moves + astray / 300 + pace.must_face * np.minimum(astray / 150, 0.2), arrived

    @cached_property
    def _grip(self) -> float:
        """The share of the objective that it wins by being at it: all, unless it is outnumbered."""
        assert self.objective is not None
        there = (f for f in self.battle.table.formations if is_at(f, self.objective))
        others = [f for f in there if f.name != self.own.name]
        lead = size(self.own) + sum(
            size(f) * (1 if f.side == self.own.side else -1) for f in others
        )
        return 1.0 if lead > 0 else 0.8 if lead == 0 else _ON_ITS_WAY


def goals_of(battle: Battle) -> dict[str, Goal]:
    """Of the side to go. The best placed are sent to objectives, and the rest against the enemy."""
    formations, side = battle.table.formations, battle.side
    own, enemies = ([f for f in formations if (f.side == side) == ours] for ours in (True, False))
    nearest = {f.name: min(enemies, key=lambda e: math.dist(e.at, f.at), default=None) for f in own}
    goals = {
        f.name: Goal(battle, f, nearest[f.name], objective.at, 0, objective, worth)
        for f, objective, worth in _sent_to_objectives(battle, own)
    }
    return goals | {f.name: _hunt(battle, f, nearest[f.name]) for f in own if f.name not in goals}


def _sent_to_objectives(
    battle: Battle, own: list[Formation]
) -> list[tuple[Formation, Objective, float]]:
    """Again and again, the formation and the objective that promise the most are paired."""
    objectives = battle.table.objectives
    if not objectives:
        return []
    held = [(one, battle.table.holder(one.name)) for one in objectives]
    promise = np.array([[_promise(battle, f, *one) for one in held] for f in own])
    stakes, sent = [stake(battle, one) for one in objectives], [0] * len(objectives)
    pairs: list[tuple[Formation, Objective, float]] = []
    while True:
        worths = [s * (*_SHARES, 0)[count] for s, count in zip(stakes, sent, strict=True)]
        who, where = divmod(int(np.argmax(promise * worths)), len(objectives))
        if promise[who, where] * worths[where] <= 0:
            return pairs
        pairs.append((own[who], objectives[where], worths[where]))
        sent[where] += 1
        promise[who] = 0
        promise[[bool(f.range) for f in own], where] = 0  # archers go only where nobody else does


def _promise(battle: Battle, own: Formation, objective: Objective, holder: str | None) -> float:
    """From 1 for a formation that is at an objective, down to 0 for one that will never be."""
    if is_at(own, objective):
        return 1 + size(own) / 1000  # of two that are there, the larger stays
    moves = _moves_to(battle, own, objective.at, objective.radius)
    if not own.move or moves > battle.turns - battle.turn + (own.name not in battle.acted) + 1:
        return 0.0
    if own.range:
        moves += _SPARING_A_HILL if _on_a_hill(battle, own) else _SPARING_ARCHERS
    return _ON_ITS_WAY / (1 + moves / 2) * (1 if holder in (None, own.side) else _TO_BE_FOUGHT_FOR)


def _hunt(battle: Battle, own: Formation, enemy: Formation | None) -> Goal:
    """Close with the nearest enemy. Archers keep a hill, and stop once they could shoot."""
    if enemy is None or (own.range and _on_a_hill(battle, own)):
        return Goal(battle, own, enemy, middle(own), within=0.1, keeps_hill=enemy is not None)
    within = 0.0
    if own.range:
        within = _STAND_OFF * own.range
        gap = math.dist(own.at, enemy.at)
        if (
            gap < own.range
            and "out-of-sight" in battle.table.check_shot(own.name, enemy.name).broken
        ):
            within = gap / 2
    return Goal(battle, own, enemy, middle(enemy), within)


def _moves_to(
    battle: Battle, own: Formation, point: Point, within: float, straight: bool = False
) -> float:
    table, here = battle.table, middle(own)
    detour = 0 if straight else way_to(table, own.name, point).detour(*here)
    length = math.dist(here, point) + detour
    return max(length - within, 0) / max(table.pace(own.name).march, 1)


def _closeness(battle: Battle, moves: Any) -> Any:
    """The share of an objective that counts for a formation that is so many moves from it."""
    spare = (battle.turns - battle.turn) * _MOVES_A_TURN - moves
    in_time = 0.5 + 0.5 * np.tanh(spare + 0.5)
    return _ON_ITS_WAY * (battle.turn < battle.turns) * (in_time + 1 / (1 + moves / 2)) / 2


def _on_a_hill(battle: Battle, own: Formation) -> bool:
    hills = (piece.shape for piece in battle.table.terrain if piece.kind == "hill")
    return any(hill.intersection(own.body).area > own.body.area / 2 for hill in hills)
