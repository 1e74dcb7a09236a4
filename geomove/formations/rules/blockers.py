"""What blocks a formation that has no way out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.rules.book import applying, broken, entry
from geomove.formations.rules.move import Move

_EDGE = Message("the table's edge")


@dataclass(frozen=True)
class Blockade:
    """Flights in every direction, and the few things that between them stop all of those.

    Each of `blockers` is a piece's name, or else words for an edge or a rule.
    """

    tries: tuple[Move, ...]
    blockers: tuple[str, ...]


def blockade(nearest: Move) -> Blockade:
    """Explain a formation's fate by its `nearest` miss and a fan of straight flights."""
    tries = nearest.fanned()
    pieces = nearest.position.pieces
    missed, *causes = (_causes(move, broken(move, applying(move))) for move in (nearest, *tries))
    blockers = [cause for cause in missed if cause in pieces or cause is _EDGE]
    causes = [some for some in causes if not set(some) & set(blockers)]
    while counts := Counter(cause for some in causes for cause in some):
        blockers.append(commonest := counts.most_common(1)[0][0])
        causes = [some for some in causes if commonest not in some]
    return Blockade(tries, tuple(blockers))


def _causes(move: Move, violations: Iterable[Violation]) -> list[str]:
    def cause(violation: Violation) -> str:
        if violation.rule == "off-table":
            return _EDGE
        return violation.other or entry(move.position, violation.rule).words

    return list(dict.fromkeys(map(cause, violations)))
