"""The rules that a flight adds."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from geomove.core.verdict import Violation
from geomove.core.words import Message, number
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.move import Move


class TooShort(Rule[Move]):
    id, words, measures = "too-short", Message("stops too soon"), "count"

    def broken(self, move: Move) -> Iterator[Violation]:
        links, all_of_them = len(move.path.turns), move.path.mover.move
        if links < all_of_them:
            text = Message.plural(
                "it lays {count} link; a flight lays all {move}",
                "it lays {count} links; a flight lays all {move}",
                count=links,
                move=all_of_them,
            )
            yield self.violation(text, measured=links, limit=all_of_them)


class TurnsBack(Rule[Move]):
    id, words, measures = "turns-back", Message("too far from the way out"), "angle"

    def broken(self, move: Move) -> Iterator[Violation]:
        most = move.position.rules.flight_arc
        for step, angle in enumerate(map(abs, accumulate(move.path.turns)), 1):
            if angle > most + TOLERANCE:
                text = Message(
                    "link {step} points {angle}° from the way out; the most is {most}°",
                    step=step,
                    angle=number(angle, 0, limit=most),
                    most=most,
                )
                yield self.violation(text, step=step, measured=angle, limit=most)


class NotStraight(Rule[Move]):
    """It is asked only about a flight that passed over a straight way out which is legal."""

    id, words = "not-straight", Message("it could flee straight")

    def broken(self, move: Move) -> Iterator[Violation]:
        yield self.violation(Message("the straight way out is open"))
