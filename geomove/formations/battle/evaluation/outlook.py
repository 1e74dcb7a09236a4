"""A battle as it stands or may come to, in the kernel's records, and the score that follows."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from geomove.formations.battle import forecasts
from geomove.formations.battle.evaluation import records
from geomove.formations.battle.evaluation.attacks import PAIR
from geomove.formations.battle.evaluation.kernel import measure
from geomove.formations.battle.evaluation.objectives import CONTEST
from geomove.formations.battle.evaluation.schedule import Schedule
from geomove.formations.battle.evaluation.setting import Setting
from geomove.formations.battle.evaluation.weights import SPREADS, WEIGHTS
from geomove.formations.battle.score import bases
from geomove.formations.battle.terms import Terms
from geomove.formations.battle.turns import Turn
from geomove.formations.engine.records import Records, filled
from geomove.formations.model.geometry import Floats
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position

# The fields of a UNIT that follow its TROOPS. NumPy is slow to fill in so few records.
_pack = struct.Struct(f"=q3d{records.BEARINGS.itemsize}x5d").pack
_WEIGHTS, _SPREADS = (np.array([*table.values()]) for table in (WEIGHTS, SPREADS))


class Measures(NamedTuple):
    """The `features` of each side, for each landing.

    The `pairs` that have an attack and the `contests` of the `paydays` are the last landing's.
    """

    features: Floats
    pairs: Records
    paydays: Records
    contests: Records


@dataclass(frozen=True)
class Outlook:
    """A `position` in a `turn`, with the `reserves` to come and the points that are `banked`.

    `known` is the real position, whose matchups stand for this one's under a user's fight.
    """

    setting: Setting
    terms: Terms
    known: Position
    position: Position
    reserves: tuple[Formation, ...]
    turn: Turn
    banked: Mapping[str, float]

    @property
    def formations(self) -> tuple[Formation, ...]:
        return (*self.position.formations, *self.reserves)

    def measured(self, name: str | None = None, landings: Floats | None = None) -> Measures:
        """As it stands, or with that formation at each row of x, y and facing in turn."""
        if not (formations := self.formations):  # the last two have destroyed each other
            nothing = (np.empty(0, kind) for kind in (PAIR, records.PAYDAY, CONTEST))
            return Measures(np.zeros((1, len(self.banked), records.FEATURES)), *nothing)
        mover = 0 if name is None else [f.name for f in formations].index(name)
        if landings is None:
            landings = np.array([[*formations[mover].at, formations[mover].facing]])
        return self.measures_of(*self.units(), mover, np.ascontiguousarray(landings, float))

    def measures_of(
        self, units: Records, matchups: Floats, mover: int, landings: Floats
    ) -> Measures:
        """The same, for its `units()` or for others that are imagined in their place."""
        ground, (fields, paydays, goes) = self.setting.ground, self._records
        features, pairs, contests = measure(
            fields, ground.cells, ground.routes, paydays, goes, matchups, units, mover, landings
        )
        return Measures(features, pairs, paydays, contests)

    def scores(self, features: Floats) -> Floats:
        """For each row of features, the score that each side can expect."""
        gains = self._gains(features)
        if self.terms.edition == 1:  # the bases that all others have lost, less its own
            return np.asarray(2 * gains - gains.sum(axis=1)[:, None])
        second, first = np.sort(gains)[:, -2:].T[..., None]
        return np.asarray(gains - np.where(gains == first, second, first))

    def wins(self, features: Floats) -> Floats:
        """For each row of features, each side's chance to win. With no doubt, leaders share it."""
        unbeaten, gains = self._schedule.unbeaten, self._gains(features).round(9)
        if unbeaten and self.terms.edition > 1:
            gains[:, [side not in unbeaten for side in self.banked]] = -np.inf
        doubts = features[..., len(WEIGHTS) :].sum(axis=1) @ _SPREADS
        odds = np.exp((gains - gains.max(axis=1)[:, None]) / np.sqrt(doubts + 1e-24)[:, None])
        return np.asarray(odds / odds.sum(axis=1)[:, None])

    def _gains(self, features: Floats) -> Floats:
        """By the end. In edition 1 a side has only its losses, which are negative gains."""
        to_come = features[..., : len(WEIGHTS)] @ _WEIGHTS
        if self.terms.edition > 1:
            return np.asarray(to_come + list(self.banked.values()))
        lost = bases(self.setting.scenario.table) - bases(self.position.table)
        # What a side has yet to take is taken evenly from the others.
        to_lose = (to_come.sum(axis=1)[:, None] - to_come) / (len(self.banked) - 1)
        return np.asarray(-to_lose - [lost[side] for side in self.banked])

    @cached_property
    def turn_has_ended(self) -> bool:
        return self.turn.side_to_go(self.position.table) is None

    @cached_property
    def _schedule(self) -> Schedule:
        formations = self.position.formations, self.reserves
        return Schedule(self.terms, self.turn, self.turn_has_ended, self.setting.sides, *formations)

    @cached_property
    def _records(self) -> tuple[Records, Records, Records]:
        """The field, the paydays and the goes."""
        schedule, position = self._schedule, self.position
        field = {
            "sides": len(self.banked),
            "width": position.size[0],
            "depth": position.size[1],
            "cell": self.setting.ground.cell,
            "later": schedule.later,
            "to_come": schedule.to_come,
            "engage_gap": position.rules.engage_gap,
            "cornered": forecasts.cornered(position.rules),
        }
        paydays = np.array([*schedule.paydays(position.scenario.objectives)], records.PAYDAY)
        return filled(records.FIELD, field), paydays, np.array([*schedule.goes()], records.GO)

    def units(self) -> tuple[Records, Floats]:
        """The UNIT record of each formation, and the matchups of their kinds."""
        setting, formations = self.setting, self.formations
        matched = formations
        if setting.fight is not None:
            matched = (*(self.known[f.name] for f in self.position.formations), *self.reserves)
        kinds, matchups = setting.matchups.among(matched)
        rows = zip(formations, kinds, self._schedule.chances, strict=True)
        units = bytearray().join(
            [setting.troops(f) + _pack(kind, *f.at, f.facing, *more) for f, kind, more in rows]
        )
        return np.frombuffer(units, records.UNIT), matchups
