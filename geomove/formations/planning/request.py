"""What a user may ask of a plan, beyond that it be legal."""

from __future__ import annotations

from typing import NamedTuple

from geomove.formations.arguments import PROOF_BUDGET
from geomove.formations.model.path import angles
from geomove.formations.results.verdict import Margined, MoveVerdict


class Request(NamedTuple):
    """With a `margin`, a plan is in whole degrees and has that much room to spare.

    A charge must end on that `edge` of its target, and is proved to be no more than
    `prove_within` longer than the shortest. A proof tests `budget` boxes at most. A charge by
    wheels or pivots is aligned at `offset`.
    """

    budget: int = PROOF_BUDGET
    margin: float | None = None
    edge: str | None = None
    prove_within: float | None = None
    offset: float = 0.0

    def has_room(self, verdict: Margined) -> bool:
        """Whether a legal move keeps the margin. One that stands still needs none."""
        if self.margin is None or verdict.margin is None:
            return True
        return verdict.margin >= self.margin

    def met_by(self, verdict: MoveVerdict) -> bool:
        if self.margin is not None and any(turn % 1 for turn in angles(verdict.turns)):
            return False
        return verdict.legal and self.on_edge(verdict) and self.has_room(verdict)

    def on_edge(self, verdict: MoveVerdict) -> bool:
        if self.edge is None:
            return True
        edges = (contact.edge for contact in verdict.contacts if contact.name == verdict.target)
        return next(edges, None) in edges_meant(self.edge)


def edges_meant(edge: str) -> tuple[str, ...]:
    return ("left", "right") if edge == "flank" else (edge,)
