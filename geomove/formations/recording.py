"""Writing dice and planners' choices into a play, so that neither can change a record later."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import ClassVar

from geomove.core.plain import plain
from geomove.core.recorder import Arguments, Objection, Recorder, Ruling, recorder_for
from geomove.core.verdict import Verdict, told
from geomove.core.words import Message, template
from geomove.formations.arguments import as_formation, rolled
from geomove.formations.model.position import position_of
from geomove.formations.results.flight import Flight
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table, flight_of, planned_charge

# What a player may lose to the planner's exactness: in UD on a charge, in degrees on a flight.
_LENGTH_ALLOWED, _TURNING_ALLOWED = 0.01, 1.0


class TableRecorder(Recorder[Table]):
    """A record keeps each move's turns, a charge's dice, and the length that it had to beat."""

    actions = (*Recorder.actions, "charge", "flee", "remove_bases")
    sayings: ClassVar[Mapping[str, str]] = {
        **Recorder.sayings,
        "remove_bases": template("{name} loses {count} of its bases"),
    }

    def referee(self, action: str, arguments: Arguments) -> Ruling:
        if action in ("move", "charge"):
            return self._move(arguments, planned=action == "charge")
        if action == "flee":
            return self._flight(arguments)
        if action == "with_rules":
            # A house rule is written as its id, but carried out as its function.
            after = self.state.with_rules(**arguments)
            house = {"house": after.rules.house} if "house" in arguments else {}
            return Ruling(plain(arguments | house), None, lambda: after)
        return super().referee(action, arguments)

    def objection(self, verdict: Verdict) -> Objection | None:
        table, motion = self.state, position_of(self.state).motion
        if not motion.shortest_charges or table[verdict.name].move > motion.planned_move:
            return None
        if isinstance(verdict, Flight):
            return self._against_flight(verdict)
        if isinstance(verdict, MoveVerdict) and verdict.target and verdict.turns:
            return self._against_charge(verdict, verdict.target)
        return None

    def _against_charge(self, charge: MoveVerdict, target: str) -> Objection | None:
        table, length = self.state, charge.length or 0
        better = table.plan_charge(charge.name, target).verdict
        slack = table.rules.shortest_slack + _LENGTH_ALLOWED
        if better is None or length <= (better.length or 0) + slack:
            return None
        text = Message(
            "Refuted: it goes {length}, and a shorter charge was open. {better}",
            length=position_of(table).units.said(length), better=told(better),
        )  # fmt: skip
        return Objection(text, better)

    def _against_flight(self, flight: Flight) -> Objection | None:
        if flight.reason == "no-survivors":
            return None
        if (better := self.state.plan_flight(flight.name, flight.threat)).turns is None:
            return None
        if flight.turns is None:
            text = Message("Refuted: a way out was open. {better}", better=told(better))
        elif sum(map(abs, flight.turns)) > sum(map(abs, better.turns)) + _TURNING_ALLOWED:
            text = Message("Refuted: a straighter way out was open. {better}", better=told(better))
        else:
            return None
        return Objection(text, better)

    def _move(self, given: Arguments, planned: bool) -> Ruling:
        table, motion, given = self.state, position_of(self.state).motion, dict(given)
        if planned and given.get("turns") is None:
            charge = given["name"], given["target"], given.get("offset")
            given["turns"], given["scout"] = planned_charge(table, *charge)
        seed, is_charge = given.pop("seed", None), given.get("target") is not None
        dice = motion.dice(as_formation(table[given["name"]]))
        if is_charge and (rolls := rolled(dice, seed, given.get("rolls"))) is not None:
            given["rolls"] = rolls
        shortest = given.pop("shortest", None)
        written = plain(given)
        verdict = table.check(**written, shortest=shortest)
        if verdict.counter_charge:  # which has no range to roll for
            written.pop("rolls", None)
        if not is_charge or not motion.shortest_charges:
            return Ruling.by(verdict, written)
        if shortest is None:
            from geomove.formations.planning.charge import shortest_length

            shortest = shortest_length(
                position_of(table), table[verdict.name], table[given["target"]]
            )
        if shortest == math.inf:  # a file cannot hold that
            shortest = verdict.length
        return Ruling.by(verdict, written | {"shortest": plain(shortest)})

    def _flight(self, given: Arguments) -> Ruling:
        flight = flight_of(self.state, **given)
        written = dict(flight.actions[0].arguments)
        if flight.nearest is not None:
            # The planner's proof is not saved, so it is told as a replay will tell it.
            flight = flight_of(self.state, **written)
        return Ruling.by(flight, written)


recorder_for.register(Table, TableRecorder)
