"""The rules of a battle: how one go leads to the next."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

from geomove.core.errors import BadArgument, IllegalMove
from geomove.core.frozen import FrozenData, FrozenMap, History
from geomove.core.narration import Played
from geomove.core.play import Play
from geomove.core.record import Record, history
from geomove.core.verdict import Verdict, Violation
from geomove.core.words import Message
from geomove.formations.arguments import as_formation
from geomove.formations.battle.arrivals import standing_at
from geomove.formations.battle.chance import Chance
from geomove.formations.battle.events import Event, Go, TurnStart
from geomove.formations.battle.fights import (
    HITS_A_BASE,
    Fight,
    count_hits,
    edge_struck,
    shot_pool,
    side_attacked,
)
from geomove.formations.battle.score import Points, Tally, leaders
from geomove.formations.battle.terms import Terms
from geomove.formations.battle.turns import Turn
from geomove.formations.model.losses import flight_losses
from geomove.formations.model.pieces import Formation, base_count
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import move_of
from geomove.formations.table import Table, length_to_beat, planned_charge

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

# For each play of a formation, the action that its order die must allow.
NEEDS = {"move": "move", "charge": "move", "shoot": "shoot"}


@dataclass(frozen=True, kw_only=True, repr=False)
class OutOfTurn(Verdict):
    """The verdict on a formation that may not act now, whatever its move."""

    def _outcome(self) -> Any:
        return self.before

    def _summary(self) -> str:
        return Message("stands still")

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.table import draw_table

        position = position_of(self.before)
        draw_table(canvas, position, position[self.name], zones=False)
        canvas.headline(str(self))


@dataclass(frozen=True)
class BattleState(FrozenData):
    """A battle so far: its `events`, the `record` of what they did, and how the `turn` stands.

    The record starts from the whole scenario, and first removes the formations that are to arrive.
    """

    terms: Terms
    record: Record
    events: History[Event]
    turn: Turn
    tally: Tally = field(compare=False)

    @classmethod
    def begun(cls, table: Table, terms: Terms, chance: Chance) -> BattleState:
        record = Record(start := position_of(table).next_turn.table)
        for formation in start.formations:
            if formation.arrives is not None:
                record = record.play("remove", formation.name)
        before_any = Turn(0, (), FrozenMap())
        return cls(terms, record, History(), before_any, Tally.begun(start))._next_go(chance)

    @property
    def start(self) -> Table:
        """The scenario, with the formations that arrive later."""
        return self.tally.start

    @property
    def table(self) -> Table:
        return self.record.now  # type: ignore[no-any-return]

    @cached_property
    def goes(self) -> tuple[Go, ...]:
        return tuple(event for event in self.events if isinstance(event, Go))

    @property
    def reserves(self) -> list[Formation]:
        """The formations that are yet to arrive, and that may before the battle ends."""
        due = [f for f in self.start.formations if f.arrives and f.arrives <= self.terms.turns]
        starts = (e for e in self.events if isinstance(e, TurnStart)) if due else ()
        arrived = {newcomer.name for start in starts for newcomer in start.newcomers}
        return [formation for formation in due if formation.name not in arrived]

    @cached_property
    def unbeaten(self) -> set[str]:
        """The sides that have a formation, on the table or to come."""
        sides = set(self.table.sides)
        if len(sides) < len(self.tally.banked):
            sides |= {formation.side for formation in self.reserves}
        return sides

    @cached_property
    def side(self) -> str | None:
        """Whose go it is; None once the battle is over."""
        return self.turn.side_to_go(self.table) if len(self.unbeaten) > 1 else None

    @cached_property
    def score(self) -> Points:
        """Once it is over, its last turn is paid for, and any that were not played."""
        unpaid = 0 if self.side else self.terms.turns - max(self.turn.number, 1) + 1
        return self.tally.paid(self.table, unpaid).score(self.table, self.terms.edition)

    @property
    def best_sides(self) -> list[str]:
        """The side that would win if it ended now, or those that would draw."""
        may_win = self.score if self.terms.edition == 1 else self.unbeaten
        return leaders({side: points for side, points in self.score.items() if side in may_win})

    @property
    def winner(self) -> str | None:
        return best[0] if self.side is None and len(best := self.best_sides) == 1 else None

    @property
    def results(self) -> dict[str, float]:
        """Were it to end now: 1 for a side that wins, a half for one that draws, and else 0."""
        best = self.best_sides or self.start.sides
        return {side: (side in best) / min(len(best), 2) for side in self.start.sides}

    def after(self, play: Play, chance: Chance) -> BattleState:
        """The battle after the side whose go it is has made `play`."""
        side = self.require_go()
        go = Go(self.turn, side, self.table, play)
        if play.action == "pass":
            record, turn = self.record, self.turn.after_pass(side)
            go = replace(go, play=Play("pass", {"side": side}, play.note))
        else:
            self.require_turn(play)
            record, go = (self._shot if play.action == "shoot" else self._moved)(go, chance)
            turn = self.turn.after_go(self.terms, side, go.name or "", NEEDS[play.action])
        return self._with(go, record, turn)._next_go(chance)

    def before(self, go: Go) -> BattleState:
        """The battle as it was before one of its goes."""
        events, record, undone = self.events, self.record, None
        while undone is not go:
            undone, events = events.last, events.undone()
            for _ in undone.played:
                record = record.undo()
        tally = reduce(Tally.after, events, Tally.begun(self.start))
        return BattleState(self.terms, record, events, go.orders, tally)

    def _with(self, event: Event, record: Record, turn: Turn) -> BattleState:
        tally = self.tally.after(event)
        return BattleState(self.terms, record, self.events.then(event), turn, tally)

    def _next_go(self, chance: Chance) -> BattleState:
        """Begin new turns until a side can go, or the battle is over."""
        state = self
        while not state.side and len(state.unbeaten) > 1 and state.turn.number < self.terms.turns:
            state = state._next_turn(chance)
        return state

    def _next_turn(self, chance: Chance) -> BattleState:
        number, record, arrivals = self.turn.number + 1, self.record, []
        for newcomer in (f for f in self.reserves if (f.arrives or 0) <= number):
            if (at := chance.arrival(record.now, newcomer)) is not None:
                record = record.play("add", standing_at(newcomer, at))
                arrivals.append(history(record).last)
        present = Counter(formation.side for formation in record.now.formations)
        rolls = chance.orders(number, {side: present[side] for side in self.start.sides})
        start = TurnStart(number, self.table, tuple(arrivals), FrozenMap(rolls))
        return self._with(start, record, Turn.begun(number, self.terms, rolls))

    def require_go(self) -> str:
        """The side whose go it is, or an error."""
        if self.side is None:
            raise BadArgument("The battle is over. Undo a go, or begin another battle.")
        return self.side

    def require_turn(self, play: Play) -> None:
        """Raise an error unless the formation that `play` names may act so now."""
        name, side = play.arguments["name"], self.require_go()
        if name not in self.table and name in self.start and self.start[name] in self.reserves:
            raise BadArgument(f"{name} has not arrived. Name a formation that is waiting.")
        mover, violations = as_formation(self.table[name]), []
        if mover.side != side:
            text = Message("it is {own}, and {side} is to go", own=mover.side, side=side)
            violations.append(Violation(rule="not-your-turn", text=text))
        elif not self.turn.allowing(side, action := NEEDS[play.action]):
            text = Message("no unused order die allows a move")
            if action == "shoot":
                text = Message("no unused order die allows a shot")
            violations.append(Violation(rule="no-order", text=text))
        if mover.name in self.turn.acted:
            text = Message("it has already acted this turn")
            violations.append(Violation(rule="already-moved", text=text))
        if violations:
            verdict = OutOfTurn(before=self.table, name=mover.name, violations=tuple(violations))
            raise IllegalMove(verdict)

    def _shot(self, go: Go, chance: Chance) -> tuple[Record, Go]:
        if not (verdict := go.verdict).legal and not go.play.forced:
            raise IllegalMove(verdict)
        pool = shot_pool(self.table[verdict.name])
        rolls = tuple(chance.shot_rolls(pool.dice))
        taken = count_hits(rolls, pool.hits_on) // HITS_A_BASE
        plays = _losing_bases(self.table, {verdict.target: taken})
        record, losses = _suffered(self.record, plays, chance)
        play = replace(go.play, forced=not verdict.legal)
        return record, replace(go, play=play, rolls=rolls, losses=losses)

    def _moved(self, go: Go, chance: Chance) -> tuple[Record, Go]:
        """Make the move, then any fight that it starts."""
        record, go = self._travelled(go, chance)
        if edge_struck(go.verdict) is None:
            return record, go
        attacked = side_attacked(go.verdict, self.terms.edition)
        fight = replace(chance.fight(record.now, go.verdict), side_attacked=attacked)
        record, losses = _suffered(record, rout(self.terms, record.now, fight), chance)
        return record, replace(go, fight=fight, losses=losses)

    def _travelled(self, go: Go, chance: Chance) -> tuple[Record, Go]:
        table, play, arguments = self.table, go.play, dict(go.play.arguments)
        rolls = tuple(chance.range_rolls(table, arguments["name"])) if go.target else ()
        if rolls and arguments.get("turns") is None:
            charge = arguments["name"], arguments["target"], arguments.get("offset")
            arguments["turns"], arguments["scout"] = planned_charge(table, *charge)
        is_held = go.target and position_of(table).motion.shortest_charges
        if is_held and "turns" in arguments and "shortest" not in arguments:
            # Left to itself, the record would ask the planner about every charge.
            laid = move_of(table.check(**arguments, shortest=math.inf))
            arguments["shortest"] = length_to_beat(laid)
        try:
            dice = {"rolls": rolls} if rolls else {}
            record = self.record.play(replace(play, arguments=arguments | dice))
            play = history(record).last.play
            arguments = {key: value for key, value in play.arguments.items() if key != "rolls"}
        except IllegalMove as error:
            if not rolls or "out-of-range" not in error.verdict.broken:
                raise
            # The dice fell short. The go is spent only on a charge that better dice would make.
            if not (declared := table.check(**arguments)).legal:
                raise IllegalMove(declared) from None
            record = self.record.play("move", declared.name, [], note=play.note)
        play = replace(play, arguments=arguments)
        return record, replace(go, play=play, rolls=rolls, move=history(record).last)


def rout(terms: Terms, table: Table, fight: Fight) -> list[Play]:
    """What a fight costs those who fought it."""
    if fight.loser is None:
        return _losing_bases(table, dict(fight.lost))
    loser = table[fight.loser]
    if terms.rout == "rank":
        return _losing_bases(table, {loser.name: loser.files})
    if terms.rout == "remove":
        return [Play("remove", {"name": loser.name})]
    threat = flight_losses(position_of(table), loser, table[fight.winner or ""]).threat
    return [Play("flee", {"name": loser.name, "away_from": threat.name})]


def _losing_bases(table: Table, lost: dict[str, int]) -> list[Play]:
    counts = {name: min(count, base_count(table[name])) for name, count in lost.items() if count}
    return [Play("remove_bases", {"name": name, "count": n}) for name, n in counts.items()]


def _suffered(
    record: Record, plays: list[Play], chance: Chance
) -> tuple[Record, tuple[Played, ...]]:
    losses = []
    for play in plays:
        record = record.play(chance.loss(play))
        losses.append(history(record).last)
    return record, tuple(losses)
