"""A battle as it stands or may come to, in the kernel's records, and the score that follows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from geomove.formations.battle import forecasts
from geomove.formations.battle.evaluation import records
from geomove.formations.battle.evaluation.attacks import PAIR
from geomove.formations.battle.evaluation.ground import ground_of
from geomove.formations.battle.evaluation.kernel import measure
from geomove.formations.battle.evaluation.matchups import Matchups
from geomove.formations.battle.evaluation.objectives import CONTEST
from geomove.formations.battle.evaluation.weights import SPREADS, WEIGHTS
from geomove.formations.battle.fights import OwnFight
from geomove.formations.battle.score import base_points
from geomove.formations.battle.terms import Terms
from geomove.formations.battle.turns import Turn
from geomove.formations.engine.records import Records, filled
from geomove.formations.model.geometry import Floats
from geomove.formations.model.pieces import Formation, base_count
from geomove.formations.model.position import Position

_GOES_AHEAD = 4  # of each side in a turn, for which charges are counted
_EACH_GO = 0.85  # what a charge counts for, for each of its side's goes that comes before it
_PAYDAYS = 3  # of an objective that scores each turn; the last stands for all the rest


class Setting:
    """All that holds throughout the battles of one scenario, under the same rules of combat."""

    def __init__(self, scenario: Position, terms: Terms, fight: OwnFight | None) -> None:
        self.scenario, self.fight, self._terms = scenario, fight, terms
        self.sides: tuple[str, ...] = scenario.table.sides
        self.worths = {f.name: float(base_points(f)) for f in scenario.formations}
        self.ground = scenario.memo("evaluation's ground", lambda: ground_of(scenario))
        self.matchups = Matchups(scenario, terms, fight)
        self.unit = lru_cache(maxsize=8 * len(self.worths))(self._unit)

    def _unit(self, formation: Formation) -> bytes:
        """Its record, but for what goes by the turn."""
        motion, angle = self.scenario.motion, math.radians(formation.facing)
        unit, worth = np.zeros(1, records.UNIT), self.worths[formation.name]
        for key, value in {
            "x": formation.at[0],
            "y": formation.at[1],
            "sin": math.sin(angle),
            "cos": math.cos(angle),
            "half": formation.width / 2,
            "depth": formation.depth,
            "height": formation.height,
            "bases": base_count(formation),
            "worth": worth,
            "defeat": worth * forecasts.usual_defeat(formation, self._terms.rout),
            "flight": motion.flees * (formation.move + formation.depth),
            "range": formation.range or 0,
            "side": self.sides.index(formation.side),
            "route": self.ground.route_of[formation.name],
            **motion.pace(formation)._asdict(),
        }.items():
            unit[key] = value
        return unit.tobytes()


class Measures(NamedTuple):
    """For each landing and side: its `features`, the `score` to expect and the chance to `win`.

    The `pairs` that have an attack and the `contests` of the `paydays` are the last landing's.
    """

    features: Floats
    score: Floats
    win: Floats
    pairs: Records
    paydays: Records
    contests: Records


@dataclass(frozen=True)
class Outlook:
    """A `position` in a `turn`, with the `reserves` to come and the points that are `banked`.

    If nobody can go in that turn, it looks on to the next, with order dice of average luck.
    `known` is the real position, whose matchups stand for this one's under a user's fight.
    """

    setting: Setting
    terms: Terms
    known: Position
    position: Position
    reserves: tuple[Formation, ...]
    turn: Turn
    banked: Mapping[str, float]

    @cached_property
    def formations(self) -> tuple[Formation, ...]:
        return (*self.position.formations, *self.reserves)

    def measured(self, name: str | None = None, landings: Floats | None = None) -> Measures:
        """As it stands, or with that formation at each row of x, y and facing in turn."""
        if not self.formations:  # the last two have destroyed each other
            nothing = (np.empty(0, kind) for kind in (PAIR, records.PAYDAY, CONTEST))
            return self._valued(np.zeros((1, len(self.banked), records.FEATURES)), *nothing)
        mover = 0 if name is None else [f.name for f in self.formations].index(name)
        if landings is None:
            landings = np.array([[*self.formations[mover].at, self.formations[mover].facing]])
        units, matchups = self._units()
        goes, paydays = self._schedule(units), np.array([*self._paydays()], records.PAYDAY)
        ground, rules = self.setting.ground, self.position.rules
        field = {
            "sides": len(self.banked),
            "width": self.position.size[0],
            "depth": self.position.size[1],
            "cell": ground.cell,
            "later": self._later,
            "to_come": units["goes_now"].mean(),
            "engage_gap": rules.engage_gap,
            "cornered": forecasts.cornered(rules),
        }
        fields, landings = filled(records.FIELD, field), np.ascontiguousarray(landings, float)
        features, pairs, contests = measure(
            fields, ground.cells, ground.routes, paydays, goes, matchups, units, mover, landings
        )
        return self._valued(features, pairs, paydays, contests)

    def _valued(self, features: Floats, *details: Records) -> Measures:
        gains = features[..., : len(WEIGHTS)] @ list(WEIGHTS.values()) + list(self.banked.values())
        doubts = features[..., len(WEIGHTS) :].sum(axis=1) @ list(SPREADS.values())
        may_win = np.array([side in self._unbeaten or not self._unbeaten for side in self.banked])
        return Measures(features, leads(gains), chances(gains, doubts, may_win), *details)

    @cached_property
    def _unbeaten(self) -> set[str]:
        return {formation.side for formation in self.formations}

    @cached_property
    def _turn_has_ended(self) -> bool:
        return self.turn.side_to_go(self.position.table) is None

    @cached_property
    def _is_over(self) -> bool:
        was_last = self._turn_has_ended and self.turn.number == self.terms.turns
        return was_last or len(self._unbeaten) < 2

    @property
    def _number(self) -> int:
        """That of the turn in which the next go falls."""
        return self.turn.number + self._turn_has_ended

    @property
    def _later(self) -> int:
        return 0 if self._is_over else self.terms.turns - self._number

    def _units(self) -> tuple[Records, Floats]:
        formations = self.formations
        units = np.frombuffer(bytearray().join(map(self.setting.unit, formations)), records.UNIT)
        if self.setting.fight is not None:
            formations = (*(self.known[f.name] for f in self.position.formations), *self.reserves)
        units["kind"], matchups = self.setting.matchups.among(formations)
        for number, reserve in enumerate(self.reserves, len(self.position.formations)):
            # One that is overdue has found no room, and tries again next turn.
            due = max(reserve.arrives or 0, self.turn.number + 1)
            units["absent"][number] = due - self._number
        return units, matchups

    def _schedule(self, units: Records) -> Records:
        """The next goes. It fills in the chances that each of the `units` has one."""
        if self._is_over:
            return np.empty(0, records.GO)
        terms, sides, ended = self.terms, self.setting.sides, self._turn_has_ended
        moving, shooting = (
            sum(action in face for face in terms.order_die) / len(terms.order_die)
            for action in ("move", "shoot")
        )
        fresh = np.array([ended or f.name not in self.turn.acted for f in self.formations])
        now, later = {}, {}
        for number, side in enumerate(sides):
            own = (units["side"] == number) & (units["absent"] == 0)
            count = int(own.sum())
            waiting = own & fresh & (ended or side in self.turn.sides)
            later[side] = moving * count
            now[side] = later[side] if ended else len(self.turn.allowing(side, "move"))
            shots = shooting * count if ended else len(self.turn.allowing(side, "shoot"))
            archers = int((waiting & (units["range"] > 0)).sum())
            units["may_move"][waiting] = min(now[side], 1)
            units["may_shoot"][waiting] = _served(shots, archers)
            units["goes_now"][waiting] = _served(now[side], int(waiting.sum()))
            units["goes_later"][units["side"] == number] = _served(
                moving * (count or 1), count or 1
            )
        order = Turn.order(self._number, terms, sides) if ended else self.turn.sides
        goes = [*self._goes(order, now, is_next_turn=False)]
        if self._later:
            goes += self._goes(Turn.order(self._number + 1, terms, sides), later, is_next_turn=True)
        return np.array(goes, records.GO)

    def _goes(
        self, order: tuple[str, ...], dice: Mapping[str, float], is_next_turn: bool
    ) -> Iterator[tuple[Any, ...]]:
        goes = [(number, side) for side in order for number in range(_GOES_AHEAD)]
        for number, side in sorted(goes, key=lambda go: go[0] * self.terms.alternate):
            if dice[side] > number:
                weight = min(dice[side] - number, 1) * _EACH_GO**number
                yield self.setting.sides.index(side), is_next_turn, weight

    def _paydays(self) -> Iterator[tuple[Any, ...]]:
        sides = self.setting.sides
        for number, objective in enumerate(self.position.scenario.objectives):
            # How many turns follow this one before it pays, and for how many turns it then does.
            days = [(-1 if self._is_over else self._later, 1)]
            if objective.each_turn and self._is_over:
                days = [(-1, self.terms.turns - self.turn.number + 1)]
            elif objective.each_turn:
                soon, rest = np.split(np.arange(self._later + 1), [_PAYDAYS - 1])
                days = [(later, 1) for later in (*[-1] * self._turn_has_ended, *soon)]
                days += [(rest.mean(), len(rest))] if len(rest) else []
            side = -1 if objective.side is None else (*sides, objective.side).index(objective.side)
            for day in days:
                where = *objective.at, objective.radius
                yield number, side, day == days[-1], *where, objective.points * day[1], day[0]


def _served(dice: float, waiting: int) -> float:
    """The chance of a die for a formation that matters, as such are served first."""
    return 1 - (1 - min(dice / waiting, 1)) ** min(waiting, 2) if waiting else 0


def leads(gains: Floats) -> Floats:
    """In each row, each side's gain less the greatest of any other."""
    second, first = np.sort(gains)[:, -2:].T[..., None]
    return np.asarray(gains - np.where(gains == first, second, first))


def chances(gains: Floats, doubts: Floats, may_win: Any = True) -> Floats:
    """In each row, each side's chance to win. With no doubt, the leaders share it."""
    gains = np.where(may_win, gains.round(9), -np.inf)
    odds = np.exp((gains - gains.max(axis=1)[:, None]) / np.sqrt(doubts + 1e-24)[:, None])
    return np.asarray(odds / odds.sum(axis=1)[:, None])
