"""The rules of a battle: how one go leads to the next."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from geomove.core.errors import BadArgument, IllegalMove
from geomove.core.frozen import FrozenMap, History
from geomove.core.play import Play
from geomove.core.record import Record, history
from geomove.core.verdict import Verdict, Violation
from geomove.core.words import Message
from geomove.formations.arguments import as_formation
from geomove.formations.battle.chance import Chance, Terms
from geomove.formations.battle.events import Go, Orders
from geomove.formations.battle.fights import Fight, edge_struck
from geomove.formations.battle.turns import Turn
from geomove.formations.model.losses import flight_losses
from geomove.formations.model.pieces import base_count
from geomove.formations.model.position import position_of
from geomove.formations.table import Table, planned_charge

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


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
class BattleState:
    """A battle so far: its `events`, the `record` of their moves, and how the `turn` stands."""

    terms: Terms
    record: Record
    events: History[Orders | Go]
    turn: Turn

    @classmethod
    def begun(cls, table: Table, terms: Terms, chance: Chance) -> BattleState:
        if len(table.sides) < 2:
            raise BadArgument("A battle needs formations of two sides or more. Add an enemy.")
        for formation in table.formations:
            if formation.order is not None:
                table = table.replace(formation.name, order=None)
        return cls(terms, Record(table), History(), Turn(0, (), FrozenMap()))._next_go(chance)

    @property
    def start(self) -> Table:
        return self.record.start  # type: ignore[return-value]

    @property
    def table(self) -> Table:
        return self.record.now  # type: ignore[no-any-return]

    @cached_property
    def side(self) -> str | None:
        """Whose go it is; None once the battle is over."""
        return self.turn.side_to_go(self.table) if len(self.table.sides) > 1 else None

    @property
    def goes(self) -> list[Go]:
        return [event for event in self.events if isinstance(event, Go)]

    @property
    def winner(self) -> str | None:
        return leader(score(self.start, self.table)) if self.side is None else None

    def after(self, play: Play, chance: Chance) -> BattleState:
        """The battle after the side whose go it is has made `play`: a move, a charge or a pass."""
        if (side := self.side) is None:
            raise BadArgument("The battle is over. Undo a go, or begin another battle.")
        if play.action == "pass":
            record, turn = self.record, self.turn.after_pass(side)
            go = Go(self.turn, side, Play("pass", {"side": side}, play.note))
        else:
            self._require_turn(side, play)
            record, go = self._moved(side, play, chance)
            record, go = _fought(record, go, chance)
            turn = self.turn.after_go(side, self.table[play.arguments["name"]].name)
        return BattleState(self.terms, record, self.events.then(go), turn)._next_go(chance)

    def undone(self) -> BattleState:
        """The battle as it was before its last go."""
        events = self.events
        while events and isinstance(events.last, Orders):
            events = events.undone()
        if not (events and isinstance(go := events.last, Go)):
            raise BadArgument("There is no go to undo.")
        record = self.record
        for _ in go.played:
            record = record.undo()
        return BattleState(self.terms, record, events.undone(), go.turn)

    def _next_go(self, chance: Chance) -> BattleState:
        """Begin new turns until a side can go, or the battle is over."""
        state, sides, faces = self, self.start.sides, self.terms.order_die
        standing = Counter(formation.side for formation in self.table.formations)
        while state.side is None and len(standing) > 1 and state.turn.number < self.terms.turns:
            number = state.turn.number + 1
            rolls = chance.orders(number, {side: standing[side] for side in sides})
            dice = {side: tuple(faces[face - 1] for face in rolls[side]) for side in sides}
            events = state.events.then(Orders(number, FrozenMap(rolls)))
            state = replace(state, events=events, turn=Turn.begun(number, sides, dice))
        return state

    def _require_turn(self, side: str, play: Play) -> None:
        mover = as_formation(self.table[play.arguments["name"]])
        violations = []
        if mover.side != side:
            text = Message("it is {own}, and {side} is to go", own=mover.side, side=side)
            violations.append(Violation(rule="not-your-turn", text=text))
        if mover.name in self.turn.acted:
            text = Message("it has already acted this turn")
            violations.append(Violation(rule="already-moved", text=text))
        if violations:
            verdict = OutOfTurn(before=self.table, name=mover.name, violations=tuple(violations))
            raise IllegalMove(verdict)

    def _moved(self, side: str, play: Play, chance: Chance) -> tuple[Record, Go]:
        table, arguments = self.table, dict(play.arguments)
        if arguments.get("target") is not None and (rolls := chance.range_rolls(table, play)):
            if arguments.get("turns") is None:
                charge = arguments["name"], arguments["target"], arguments.get("offset")
                arguments["turns"], arguments["scout"] = planned_charge(table, *charge)
            play = replace(play, arguments=arguments | {"rolls": rolls})
        try:
            record = self.record.play(play)
            return record, Go(self.turn, side, history(record).last.play, history(record).last)
        except IllegalMove as error:
            if "rolls" not in play.arguments or "out-of-range" not in error.verdict.broken:
                raise
        # The dice fell short. The go is spent only on a charge that better dice would have made.
        arguments.pop("rolls", None)
        if not (declared := table.check(**arguments)).legal:
            raise IllegalMove(declared)
        record = self.record.play("move", declared.name, [], note=play.note)
        return record, Go(self.turn, side, play, history(record).last)


def score(start: Table, now: Table) -> dict[str, int]:
    """Each side's score: the enemy bases removed since the `start`, less its own."""
    before, left = bases(start), bases(now)
    lost = {side: before[side] - left[side] for side in start.sides}
    return {side: sum(lost.values()) - 2 * own for side, own in lost.items()}


def bases(table: Table) -> Counter[str]:
    """How many bases each side has."""
    counts: Counter[str] = Counter()
    for formation in table.formations:
        counts[formation.side] += base_count(formation)
    return counts


def leader(scores: dict[str, int]) -> str | None:
    """The side with the highest score; None for a tie."""
    best = [side for side, points in scores.items() if points == max(scores.values())]
    return best[0] if len(best) == 1 else None


def _fought(record: Record, go: Go, chance: Chance) -> tuple[Record, Go]:
    """Add the fight that the go's move starts, if it starts one, and the loser's rout."""
    verdict = history(record).last.verdict
    if edge_struck(verdict) is None:
        return record, go
    fight = chance.fight(record.now, verdict)
    if fight.loser is None:
        return record, replace(go, fight=fight)
    record = record.play(chance.rout(_rout(record.now, fight)))
    return record, replace(go, fight=fight, rout=history(record).last)


def _rout(table: Table, fight: Fight) -> Play:
    if not position_of(table).motion.flees:
        return Play("remove", {"name": fight.loser})
    loser, winner = table[fight.loser or ""], table[fight.winner or ""]
    threat = flight_losses(position_of(table), loser, winner).threat
    return Play("flee", {"name": loser.name, "away_from": threat.name})
