"""Evaluating a battle as it stands, and as each play should leave it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from geomove.core.play import Play
from geomove.core.verdict import required
from geomove.formations.battle import forecasts
from geomove.formations.battle.evaluation import records
from geomove.formations.battle.evaluation.guessing import Guesser
from geomove.formations.battle.evaluation.outlook import Outlook
from geomove.formations.battle.evaluation.results import Attack, Evaluation, Guess
from geomove.formations.battle.evaluation.setting import Setting
from geomove.formations.battle.fights import OwnFight, edge_struck
from geomove.formations.battle.plays import LegalPlays
from geomove.formations.battle.score import plain_points
from geomove.formations.battle.state import NEEDS, BattleState
from geomove.formations.engine.records import Records
from geomove.formations.model.geometry import Floats
from geomove.formations.model.position import Position, position_of
from geomove.formations.results.verdict import move_of
from geomove.formations.table import Table, planned_charge

_WORTH_A_GUESS = 0.1  # the least chance that a charge can be made


@dataclass(frozen=True)
class Evaluator:
    """Of one `state`. It never looks at the battle's seed."""

    state: BattleState
    fight: OwnFight | None

    @cached_property
    def outlook(self) -> Outlook:
        state, terms = self.state, self.state.terms
        scenario, position = position_of(state.start), position_of(state.table)
        # A fight need not be hashable. Its id is safe while the setting keeps it alive.
        key = "evaluation's setting", terms.rout, terms.edition, id(self.fight)
        setting = scenario.memo(key, lambda: Setting(scenario, terms, self.fight))
        banked = {side: float(points) for side, points in state.tally.banked.items()}
        reserves = tuple(state.reserves)
        return Outlook(setting, terms, position, position, reserves, state.turn, banked)

    @cached_property
    def now(self) -> Evaluation:
        found, state = _blended([(1, self.outlook)]), self.state
        if state.side is not None:
            return found
        holders = {name: state.table.holder(name) for name in found.objectives}
        return Evaluation(
            {side: plain_points(points) for side, points in state.score.items()},
            state.results,
            {name: {s: float(s == side) for s in found.score} for name, side in holders.items()},
            attacks=(),
        )

    def after(self, play: Play) -> Evaluation:
        return _blended(list(self.outcomes(play)))

    def scores(self, plays: LegalPlays) -> Floats:
        """For the side that is to go. The simple moves of each formation are measured at once."""
        side, moves = self.state.side or "", plays.action == "move"
        scores, column = np.zeros(len(plays)), self.outlook.setting.sides.index
        for number in np.flatnonzero(~moves).tolist():
            for chance, to in self.outcomes(plays[number]):
                scores[number] += chance * to.scores(to.measured().features)[0, column(side)]
        landings = np.column_stack([plays.x, plays.y, plays.facing])
        for name in dict.fromkeys(plays.name[moves]):
            own = moves & (plays.name == name)
            self.state.require_turn(Play("move", {"name": name}))
            to = self._spent(name, "move")
            scores[own] = to.scores(to.measured(name, landings[own]).features)[:, column(side)]
        return scores

    def guesses(self, wanted: Iterable[str]) -> Iterator[Guess]:
        state, side = self.state, self.state.side
        if side is None:
            return
        names, pairs = [f.name for f in self.outlook.formations], self.outlook.measured().pairs
        waiting = [names.index(name) for name in wanted]
        own = [pair for pair in pairs if pair["attacker"] in waiting]
        column, position = self.outlook.setting.sides.index(side), self.outlook.position
        if state.turn.allowing(side, "move"):
            guesser = Guesser(self._spent("", "move"), column)
            touching = {pair["attacker"] for pair in own if pair["way"] == records.STANDING}
            for n in waiting:
                is_held = n in touching and not position.can_move(position.formations[n])
                score = guesser.standing(n) if is_held else guesser.moving(n)
                yield Guess(names[n], "move", None, score)
            for pair in (pair for pair in own if pair["may_charge"] > _WORTH_A_GUESS):
                name, target = names[pair["attacker"]], names[pair["target"]]
                yield Guess(name, "charge", target, guesser.charging(pair))
        if state.turn.allowing(side, "shoot"):
            guesser = Guesser(self._spent("", "shoot"), column)
            for pair in (pair for pair in own if pair["shooting"]):
                name, target = names[pair["attacker"]], names[pair["target"]]
                yield Guess(name, "shoot", target, guesser.shooting(pair))

    def _spent(self, name: str, action: str) -> Outlook:
        """The outlook once that formation has used its go."""
        state = self.state
        turn = state.turn.after_go(state.terms, state.require_go(), name, NEEDS[action])
        return replace(self.outlook, turn=turn)

    def outcomes(self, play: Play) -> Iterator[tuple[float, Outlook]]:
        """What may come of a play, each after its chance."""
        state, table = self.state, self.state.table
        if play.action == "pass":
            yield 1, replace(self.outlook, turn=state.turn.after_pass(state.require_go()))
            return
        state.require_turn(play)
        verdict = _verdict(table, play)
        spent = self._spent(verdict.name, play.action)
        if play.action == "shoot":
            outcomes = forecasts.after_shot(table, verdict.name, verdict.target)
        elif edge_struck(verdict) is None:
            outcomes = [(1, move_of(verdict).after)]
        else:
            reaches = float(verdict.odds) if verdict.legal else 1
            fought = forecasts.after_fight(state.terms, self.fight, verdict)
            outcomes = [(reaches * chance, position) for chance, position in fought]
            outcomes += [(1 - reaches, spent.position)] * (reaches < 1)
        for chance, position in outcomes:
            yield chance, _come_to(spent, position, verdict.name, verdict.target)


def _verdict(table: Table, play: Play) -> Any:
    """It is not held against the planner's charge, which is slow to find."""
    arguments = dict(play.arguments)
    if play.action == "charge" and arguments.get("turns") is None:
        charge = arguments["name"], arguments["target"], arguments.get("offset")
        arguments["turns"], arguments["scout"] = planned_charge(table, *charge)
    if play.action == "shoot":
        verdict: Any = table.check_shot(**arguments)
    else:
        arguments["shortest"] = math.inf if arguments.get("target") else None
        verdict = table.check(**arguments)
    return verdict if play.forced else required(verdict)


def _come_to(outlook: Outlook, position: Position, name: str, target: str | None) -> Outlook:
    """The outlook once the two have lost the bases that they lack in `position`."""
    banked, before = dict(outlook.banked), outlook.position
    for own, enemy in ((name, target), (target, name)) if target else ():
        lost = forecasts.bases_lost(before, position, own)
        banked[before[enemy].side] += lost * outlook.setting.worths[own]
    return replace(outlook, position=position, banked=banked)


def _blended(outlooks: list[tuple[float, Outlook]]) -> Evaluation:
    """The mean of the evaluations of those outlooks, by their chances."""
    setting = outlooks[0][1].setting
    objectives = setting.scenario.scenario.objectives
    score, win = np.zeros((2, len(setting.sides)))
    holds = np.zeros((len(objectives), len(setting.sides)))
    attacks = defaultdict[tuple[str, str, str], float](float)
    for chance, outlook in outlooks:
        found = outlook.measured()
        score += chance * outlook.scores(found.features)[0]
        win += chance * outlook.wins(found.features)[0]
        if len(found.paydays):
            holds += chance * found.contests["holds"][found.paydays["is_last"] == 1]
        for attack, points in _attacks(outlook, found.pairs):
            attacks[attack] += chance * points

    def by_side(values: Floats) -> dict[str, float]:
        return dict(zip(setting.sides, values.tolist(), strict=True))

    return Evaluation(
        by_side(score),
        by_side(win),
        {one.name: by_side(row) for one, row in zip(objectives, holds, strict=True)},
        tuple(Attack(*one, attacks[one]) for one in sorted(attacks, key=lambda a: -attacks[a])),
    )


def _attacks(outlook: Outlook, pairs: Records) -> Iterator[tuple[tuple[str, str, str], float]]:
    names = [formation.name for formation in outlook.formations]
    columns = pairs[["attacker", "target", "way", "charging", "shooting"]]
    for attacker, target, way, charging, shooting in columns.tolist():
        edge = "flank" if way == records.FLANK else "front"
        for kind, points in ((edge, charging), ("shot", shooting)):
            if points > 0:
                yield (names[attacker], names[target], kind), points
