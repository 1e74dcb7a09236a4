"""What hems in a formation that has no way out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.chains.path import Chain
from geomove.formations.motions.choice import motion_of
from geomove.formations.rules.book import applying, broken, entry
from geomove.formations.rules.move import Move

_TRIES = 13
_EDGE = Message("the table's edge")


@dataclass(frozen=True)
class Hemming:
    """Flights in every direction, and the few things that between them stop all of those.

    Each of `blockers` is a piece's name, or else words for an edge or a rule.
    """

    tries: tuple[Move, ...]
    blockers: tuple[str, ...]


def hemming(nearest: Move) -> Hemming:
    """Explain a formation's fate by its `nearest` miss and a fan of straight flights."""
    tries = _fan(nearest)
    pieces = nearest.position.pieces
    missed, *causes = (_causes(move, broken(move, applying(move))) for move in (nearest, *tries))
    blockers = [cause for cause in missed if cause in pieces or cause is _EDGE]
    causes = [some for some in causes if not set(some) & set(blockers)]
    while counts := Counter(cause for some in causes for cause in some):
        blockers.append(commonest := counts.most_common(1)[0][0])
        causes = [some for some in causes if commonest not in some]
    return Hemming(tries, tuple(blockers))


def _fan(nearest: Move) -> tuple[Move, ...]:
    position, path = nearest.position, nearest.path
    if not isinstance(path, Chain) or not path.turns:
        return ()
    widest, lay = (
        min(position.rules.flight_arc, position.rules.max_turn),
        motion_of(position.rules).lay,
    )
    straight_on = [0.0] * (len(path.turns) - 1)
    return tuple(
        replace(nearest, path=lay(position, path.mover, [turn, *straight_on], path.scout))
        for turn in np.linspace(-widest, widest, _TRIES).tolist()
    )


def _causes(move: Move, violations: Iterable[Violation]) -> list[str]:
    def cause(violation: Violation) -> str:
        if violation.rule == "off-table":
            return _EDGE
        return violation.other or entry(move.position.rules, violation.rule).words

    return list(dict.fromkeys(map(cause, violations)))
