"""What a position and its plays are worth, in points, before any die falls.

A formation's place is worth its progress towards its goal, and the attack that it threatens,
less the attacks that threaten it. A play gains the change in that, and what its fight or its shot
should take. Threats are guessed from gaps, arcs and the way round terrain, with no planner.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from geomove.formations.battle.battle import Battle
from geomove.formations.battle.bots.goals import (
    Goal,
    gaps,
    goals_of,
    is_at,
    middle,
    size,
    stake,
)
from geomove.formations.battle.bots.ways import Floats, Places, way_to
from geomove.formations.model.pieces import Formation

# How much of an attack's worth counts before it is made, by who could make it and when.
_THEIRS_THIS_TURN, _THEIRS_NEXT_TURN, _OURS_NEXT_TURN = 0.8, 0.5, 0.35
_LESSER_THREATS = 0.25  # what the threats count for, besides the greatest
_FACING_AWAY = 0.15  # of the threat of one that must first turn to face its target
_UNDER_FIRE = 0.4  # of the worth of an enemy's shot, since it would find some other target
_DISLODGING = 0.8  # of an objective's points, for all the bases of a formation that is at it


class Attack(NamedTuple):
    """A charge or a shot that may be open, and the points that it promises."""

    promise: float
    name: str
    action: str
    target: str


class Evaluation:
    """One battle as it stands. It works out only what it is asked, and keeps that."""

    def __init__(self, battle: Battle) -> None:
        self.battle, self.table = battle, battle.table
        self._goals: dict[str, dict[str, Goal]] = {}
        self._enemies: dict[str, _Enemies] = {}

    def goal(self, name: str) -> Goal:
        if (side := self.table[name].side) not in self._goals:
            self._goals[side] = goals_of(self.battle, side)
        return self._goals[side][name]

    def move_worths(self, name: str, landings: Places) -> Floats:
        """What each of a formation's simple moves is worth, with standing still first."""
        threat, danger = self._near(name).threats(landings)
        return self.goal(name).move_worths(landings) + threat - danger

    def danger(self, name: str, places: Places | None = None, but: str | None = None) -> float:
        """What the enemy's attacks on it are worth where it stands, or at one other place."""
        places = Places.of(self.table[name]) if places is None else places
        return float(self._near(name).threats(places, but)[1][0])

    def attacks(self, names: Iterable[str]) -> list[Attack]:
        """The attacks that those formations seem to have and to gain by, the best first."""
        found = []
        for name in names:
            own, pace = self.table[name], self.table.pace(name)
            engaged = self.table.engaged(name)
            reach = max(pace.longest_charge + own.width / 2, own.range or 0)
            for enemy in [self.table[e] for e in engaged] or self.within(own, reach):
                matchup, pair = self.battle.matchup(name, enemy.name), enemy.name
                right, ahead = Places(enemy.at[0], enemy.at[1], enemy.facing).seen(*own.at)
                gap = gaps(right, ahead, enemy.width, enemy.depth)
                worth = matchup.flank if _outside_arc(right, ahead, enemy.width) else matchup.front
                worth += self._dislodging(enemy) / 3
                if worth > 0 and (engaged or gap <= pace.longest_charge + own.width / 2):
                    likely = 1 if engaged else max(_in_reach(pace, gap), 0.05)
                    found.append(Attack(worth * likely, name, "charge", pair))
                if matchup.shot > 0 and gap <= (own.range or 0):
                    found.append(Attack(matchup.shot, name, "shoot", pair))
        return sorted(found, key=lambda attack: -attack.promise)

    def fight(self, charge: Any) -> float:
        """What the fight after a combat move should gain, given the verdict on that move.

        It counts the objectives that either formation would be driven from, or that it leaves.
        """
        losses, gain = self.battle.expected_losses(charge), 0.0
        for formation, sign in ((self.table[charge.target], 1), (charge.end, -1)):
            beaten = losses[formation.name] / size(formation)
            bases = losses[formation.name] * self.battle.base_points[formation.name]
            gain += sign * (bases + beaten * self._dislodging(formation))
        if (goal := self.goal(charge.name)).objective is not None:
            there, here = (goal.worths(Places.of(f))[0] for f in (charge.end, goal.own))
            gain += there - here
        return gain

    def within(self, own: Formation, reach: float) -> list[Formation]:
        """The enemies of which some part may be that near to its `at`."""
        x, y, radii, sides = self._circles
        near = (np.hypot(x - own.at[0], y - own.at[1]) - radii <= reach) & (sides != own.side)
        return [self.table.formations[number] for number in np.flatnonzero(near)]

    @cached_property
    def _circles(self) -> tuple[Floats, Floats, Floats, Any]:
        formations = self.table.formations
        x, y, radii = np.array(
            [(*middle(f), math.hypot(f.width, f.depth) / 2) for f in formations]
        ).T
        return x, y, radii, np.array([formation.side for formation in formations])

    @cached_property
    def _longest_attack(self) -> float:
        formations = self.table.formations
        return max(max(self.table.pace(f.name).longest_charge, f.range or 0) for f in formations)

    def _near(self, name: str) -> _Enemies:
        if name not in self._enemies:
            own = self.table[name]
            reach = self.table.pace(name).march + self._longest_attack + own.depth
            self._enemies[name] = _Enemies(self.battle, own, self.within(own, reach))
        return self._enemies[name]

    def _dislodging(self, formation: Formation) -> float:
        held = (one for one in self.table.objectives if is_at(formation, one))
        return _DISLODGING * sum(stake(self.battle, objective) for objective in held)


class _Enemies:
    """The enemies that could matter to one formation's move. Each array has a row for each."""

    def __init__(self, battle: Battle, own: Formation, enemies: list[Formation]) -> None:
        def columns(rows: Iterable[Iterable[float]], count: int) -> Floats:
            return np.array([*rows], float).reshape(-1, count).T[:, :, None]

        table, has_time = battle.table, battle.turn < battle.turns
        self._own, self._pace, self._names = own, table.pace(own.name), [e.name for e in enemies]
        self._ways = [way_to(table, enemy.name, middle(enemy)) for enemy in enemies]
        *pose, self._width, self._depth, self._range = columns(
            ((*e.at, e.facing, e.width, e.depth, e.range or -1) for e in enemies), 6
        )
        self._places = Places(*pose)
        self._paces = type(self._pace)(*columns((table.pace(e.name) for e in enemies), 5))
        ours = columns((battle.matchup(own.name, e.name) for e in enemies), 3)
        theirs = columns((battle.matchup(e.name, own.name) for e in enemies), 3)
        soon = [
            _THEIRS_THIS_TURN
            if enemy.name not in battle.acted and any("move" in f for f in battle.dice[enemy.side])
            else _THEIRS_NEXT_TURN * has_time
            for enemy in enemies
        ]
        self._ours = np.maximum(ours, 0) * _OURS_NEXT_TURN * has_time
        self._theirs = np.maximum(theirs, 0) * np.array(soon)[:, None]

    def threats(self, places: Places, but: str | None = None) -> tuple[Floats, Floats]:
        """From each place: the worth of its best attack, and of the attacks on it, `but` one's."""
        own, theirs = self._own, self._places
        if not self._names:
            return np.zeros(len(places.x)), np.zeros(len(places.x))
        detours = np.array([way.detours(places.x, places.y) for way in self._ways])
        us, them = theirs.seen(places.x, places.y), places.seen(theirs.x, theirs.y)
        our_gap, their_gap = gaps(*us, self._width, self._depth), gaps(*them, own.width, own.depth)
        we_flank, they_flank = _outside_arc(*us, self._width), _outside_arc(*them, own.width)
        # Only a corner need be in the arc for a charge or a shot, and not the enemy's `at`.
        we_face = ~_outside_arc(*them, own.width + self._width)
        they_face = ~_outside_arc(*us, own.width + self._width)

        front, flank, shot = self._ours
        threats = np.where(we_flank, flank, front) * _in_reach(self._pace, our_gap + detours)
        threats *= np.where(we_face | (not self._pace.must_face), 1, _FACING_AWAY)
        if own.range:
            threats = np.maximum(threats, 2 * shot * (we_face & (our_gap <= own.range)))

        front, flank, shot = self._theirs
        dangers = np.where(they_flank, flank, front) * _in_reach(self._paces, their_gap + detours)
        dangers *= np.where(they_face | (self._paces.must_face == 0), 1, _FACING_AWAY)
        dangers = np.maximum(dangers, _UNDER_FIRE * shot * (they_face & (their_gap <= self._range)))
        if but in self._names:
            dangers[self._names.index(but)] = 0
        worst = dangers.max(axis=0)
        return threats.max(axis=0), worst + _LESSER_THREATS * (dangers.sum(axis=0) - worst)


def _outside_arc(right: Any, ahead: Any, width: Any) -> Any:
    """Whether a point that lies so from a formation's `at` is outside its front arc."""
    return ahead < np.maximum(np.abs(right) - width / 2, 0) - 1e-6


def _in_reach(pace: Any, gap: Any) -> Any:
    """From 1 down to 0, how likely a charge is to cover a gap."""
    return np.clip((pace.longest_charge - gap) / (pace.longest_charge - pace.sure_charge), 0, 1)
