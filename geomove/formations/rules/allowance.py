"""The rules on whether a formation may move at all, and how sharply."""

from __future__ import annotations

from collections.abc import Iterator

from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.core.words import Message, number
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import may_move
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.move import Move


class AtTheStart(Rule[Move]):
    """A rule that is broken where the formation stands, whatever its move."""

    def culprit(self, move: Move, violation: Violation) -> BaseGeometry:
        return move.path.mover.body


class NoOrder(AtTheStart):
    id, words = "no-order", Message("no order to move")

    def broken(self, move: Move) -> Iterator[Violation]:
        if not may_move(move.path.mover):
            yield self.violation(Message("its order does not allow a move"))


class Engaged(AtTheStart):
    id, words = "engaged", Message("already engaged")

    def __init__(self, choices: str) -> None:
        """`choices` says what an engaged formation may do."""
        self._choices = choices

    def broken(self, move: Move) -> Iterator[Violation]:
        position, limit = move.position, move.position.rules.engage_gap
        for enemy, gap in [] if move.withdraws else position.holding(move.path.mover):
            if gap <= TOLERANCE:
                text = Message(
                    "it is engaged with {name}, in contact; {choices}",
                    name=enemy.name,
                    choices=self._choices,
                )
            else:
                text = Message(
                    "it is engaged with {name}, {gap} away; {choices}",
                    name=enemy.name,
                    choices=self._choices,
                    gap=position.units.said(gap, limit),
                )
            yield self.violation(text, other=enemy.name, measured=gap, limit=limit)

    def spare(self, move: Move) -> Iterator[Violation]:
        position, mover = move.position, move.path.mover
        limit, said = position.rules.engage_gap, position.units.said
        if position.motion.declares_engagement:
            return
        for enemy in position.enemies(mover, mover.body, limit + move.lookout):
            if move.target is not None:
                gap = mover.body.distance(enemy.body)
                text = Message(
                    "it starts {gap} from {name}; nearer than {limit} it is engaged",
                    gap=said(gap),
                    name=enemy.name,
                    limit=said(limit),
                )
                yield self.violation(text, other=enemy.name, measured=gap, limit=limit)


class TooSharp(Rule[Move]):
    id, words, measures = "too-sharp", Message("too sharp a turn"), "angle"

    def broken(self, move: Move) -> Iterator[Violation]:
        most = move.position.rules.max_turn
        for step, turn in move.path.sharpness:
            if turn > most + TOLERANCE:
                text = Message(
                    "{step} turns {turn}°; the most is {most}°",
                    step=move.path.step_name(step),
                    turn=number(turn, 0, limit=most),
                    most=most,
                )
                yield self.violation(text, step=step, measured=turn, limit=most)
