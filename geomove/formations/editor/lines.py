"""Several formations that advance or charge together, each by a move of its own."""

from __future__ import annotations

import graphlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from geomove.core.editing import marks
from geomove.core.editing.controls import (
    Command,
    Drag,
    Feedback,
    Field,
    Form,
    Grip,
    Marker,
    Pointer,
)
from geomove.core.editing.forms import read_typed
from geomove.core.editing.history import EditHistory
from geomove.core.editing.tool import PLAY
from geomove.core.errors import BadArgument
from geomove.core.fields import argument
from geomove.core.play import Play
from geomove.core.words import Message, listing
from geomove.formations.editor import ghosts
from geomove.formations.editor.playing import MoveTool
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import position_of
from geomove.formations.model.units import read_gap
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

_GHOST = 1  # the `part` of the grips on the ghosts
_LINE = Message("A line")


@dataclass(frozen=True)
class Advance:
    """The formations with those `names`, each going straight ahead by about `distance`.

    Given a `joint` plan, they make its charges instead.
    """

    table: Table
    names: tuple[str, ...] = ()
    distance: float = 0
    joint: MovePlan | None = None

    @cached_property
    def verdicts(self) -> list[MoveVerdict]:
        """On each move, in an order in which none is in another's way, if there is one.

        A move that a comrade spoils is put on the other side of that comrade's, and all are tried
        again, until no comrade is to blame or the demands contradict each other.
        """
        if self.joint:
            return list(self.joint.verdicts)
        order = list(self.names) if self.distance else []
        after: dict[str, set[str]] = {name: set() for name in order}
        while True:
            verdicts = self._in_order(order)
            blamed = [(v.name, fault.other or "") for v in verdicts for fault in v.violations]
            pairs = [sorted(pair, key=order.index) for pair in blamed if pair[1] in after]
            if not pairs:
                return verdicts
            for first, second in pairs:
                after[first].add(second)
            try:
                order = list(graphlib.TopologicalSorter(after).static_order())
            except graphlib.CycleError:
                return verdicts

    @property
    def is_legal(self) -> bool:
        return bool(self.verdicts) and all(verdict.legal for verdict in self.verdicts)

    def toggled(self, name: str) -> Advance:
        """With that formation in it, or out of it if it was in."""
        if self.names and self.table[name].side != self.table[self.names[0]].side:
            raise BadArgument(Message("The formations of a line must be of one side."))
        others = tuple(other for other in self.names if other != name)
        return replace(self, names=others if name in self.names else (*others, name), joint=None)

    def by(self, distance: float) -> Advance:
        return replace(self, distance=max(distance, 0), joint=None)

    def charging(self, target: str) -> Advance:
        plan = self.table.plan_together([(name, target) for name in self.names])
        if not plan.found:
            raise BadArgument(str(plan))
        return replace(self, distance=0, joint=plan)

    @property
    def plays(self) -> Sequence[Play]:
        if self.joint:
            return self.joint.actions
        moves = ({"name": v.name, "turns": v.turns, "scout": v.scout} for v in self.verdicts)
        return [Play("move", move) for move in moves]

    def feedback(self, hint: str) -> Feedback:
        if not self.verdicts:
            outlines = marks.together(*(marks.outlined(self.table[n].body) for n in self.names))
            words = Message("Click each formation of the line, and then drag one ahead.")
            return Feedback(words, None, outlines)
        mark = marks.together(*map(_mark, self.verdicts))
        if not self.is_legal:
            faults = "\n".join(str(verdict) for verdict in self.verdicts if not verdict.legal)
            return Feedback(
                faults, False, mark, Message("Go less far, or leave it out of the line.")
            )
        if self.joint:
            return Feedback(str(self.joint), True, mark, hint)
        units = position_of(self.table).units
        ways = (
            Message("{name} by {way}", name=verdict.name, way=units.short(self._way(verdict)))
            for verdict in self.verdicts
        )
        words = Message("Legal, in this order: {moves}.", moves=listing(ways))
        return Feedback(words, True, mark, hint)

    def _in_order(self, order: Sequence[str]) -> list[MoveVerdict]:
        """Even an illegal move is made, so that those after it are judged as they are meant."""
        position, verdicts = position_of(self.table), []
        for name in order:
            mover, motion = position[name], position.motion
            turns = motion.aiming(position, mover, "left").straight(self.distance)
            tries = (position.table.check(name, turns, scout) for scout in motion.scouts(mover))
            verdicts.append(min(tries, key=lambda verdict: len(verdict.violations)))
            position = position.with_formation(verdicts[-1].end)
        return verdicts

    def _way(self, verdict: MoveVerdict) -> float:
        return math.dist(self.table[verdict.name].at, verdict.end.at)


class LineTool(MoveTool):
    """While there is an `advance`, a click adds to its line, and a drag moves the whole line."""

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self.advance: Advance | None = None

    def grips(self) -> list[Grip]:
        if self.advance is None or self.ruler.is_on:
            return super().grips()
        ends = (ghosts.body_grip(verdict.end, _GHOST) for verdict in self.advance.verdicts)
        return [*super().grips(), *ends]

    def prompt(self) -> Feedback:
        if self.advance is None or self.ruler.is_on:
            return super().prompt()
        if self.by_hand and self.advance.names and not self.advance.verdicts:
            hint = Message("Or click an enemy, to charge it together.")
            return replace(self._judged(self.advance, ""), hint=hint)
        return self._judged(self.advance, Message("Click a ghost to play them."))

    def commands(self) -> list[Command]:
        advance, line = self.advance, partial(Command, _LINE)
        switch = line(Message("Choose several"), self._switch, ("a",), on=advance is not None)
        if advance is None:
            return super().commands() if self.name else [*super().commands(), switch]
        further, nearer = (partial(self._go, advance.distance + step) for step in (1, -1))
        play = line(PLAY, self._play_line, ("enter",), advance.is_legal, leading=True)
        steps = [
            line(Message("Further"), further, ("up",), bool(advance.names)),
            line(Message("Less far"), nearer, ("down",), advance.distance > 0),
        ]
        return [*super().commands(), switch, play, *(() if advance.joint else steps)]

    def forms(self) -> list[Form]:
        if self.advance is None:
            return super().forms()
        if self.advance.joint:
            return []
        units = position_of(self.state).units

        def read(text: str) -> None:
            with units.reading():
                self._go(argument("distance", read_typed(text, [float], units.unit), read_gap))

        shown = str(units.short(self.advance.distance))
        return [Form(Message("The advance"), [Field(Message("distance"), shown, read)])]

    def drag(self, drag: Drag) -> Feedback | None:
        if (dragged := self._dragged(drag)) is None:
            return super().drag(drag)
        return self._judged(dragged, Message("Let go, and then play it."))

    def drop(self, drag: Drag) -> str | None:
        if (dragged := self._dragged(drag)) is None:
            return super().drop(drag)
        self.advance = dragged
        return None

    def click(self, pointer: Pointer) -> str | None:
        if pointer.shift and pointer.piece and self.advance is None:
            self._switch()
        if self.advance is None or self.ruler.is_on:
            return super().click(pointer)
        if pointer.on and pointer.on.part == _GHOST and not pointer.shift:
            return self._play_line()
        advance, name = self.advance, pointer.piece
        if name is None:
            self.advance = advance.by(0)
        elif self.by_hand and advance.names and self._are_enemies(name, advance.names[0]):
            self.history.announce_wait(Message("Looking for moves…"))
            self.advance = advance.charging(name)
        else:
            self.advance = advance.toggled(name)
        return None

    def deselect(self) -> None:
        super().deselect()
        self.advance = None

    def _judged(self, advance: Advance, hint: str) -> Feedback:
        feedback = advance.feedback(hint)
        if refusal := next(filter(None, map(self.why_not, advance.names)), ""):
            return replace(feedback, words=f"{refusal}\n{feedback.words}", legal=False, hint="")
        return feedback

    def _are_enemies(self, one: str, other: str) -> bool:
        return bool(self.state[one].side != self.state[other].side)

    def _switch(self) -> None:
        chosen, was_on = self.name, self.advance is not None
        self.deselect()
        self.advance = None if was_on else Advance(self.state, (chosen,) if chosen else ())

    def _go(self, distance: float) -> None:
        self.advance = self.advance and self.advance.by(distance)

    def _dragged(self, drag: Drag) -> Advance | None:
        """The advance were the drag to end here. None if it is no drag of a line."""
        advance, name = self.advance, drag.grip.name
        if advance is None or drag.grip.kind != "piece":
            return None
        advance = advance if name in advance.names else advance.toggled(name)
        start, end = footprint(self.state[name]).pose.seen(np.array([drag.start, drag.end]))[:, 1]
        so_far = advance.distance if drag.grip.part == _GHOST else 0
        return advance.by(round(so_far + float(end - start), 1))

    def _play_line(self) -> str:
        """In a battle, the other side's go may come between: those that are left then wait."""
        assert self.advance is not None
        advance, judged = self.advance, self._judged(self.advance, "")
        if not judged.legal:
            raise BadArgument(Message("Not played. {why}", why=judged.words))
        if advance.joint:
            return " ".join(self.history.play(self._rolled(play)) for play in advance.plays)
        names, moved = [verdict.name for verdict in advance.verdicts], 0
        while moved < len(names) and not self.why_not(names[moved]):
            self.history.play(advance.plays[moved])
            moved += 1
        told, left = (
            Message("Advanced: {names}.", names=listing(names[:moved])),
            listing(names[moved:]),
        )
        return f"{told} {Message('Left for a later go: {names}.', names=left)}" if left else told

    def _rolled(self, charge: Play) -> Play:
        draft = self._empty_draft(charge.arguments["name"])
        rolls = {"rolls": self._dice.rolled(draft).rolls} if self._rolls(draft) else {}
        return replace(charge, arguments={**charge.arguments, **rolls})


def _mark(verdict: MoveVerdict) -> Marker:
    mark = ghosts.move_mark(verdict)
    return marks.as_legal(mark) if verdict.legal else mark
