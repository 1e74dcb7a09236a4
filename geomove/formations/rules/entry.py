"""What is known of one rule: its id, its words, when it is broken, and where that is drawn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Generic, Literal, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.formations.rules.move import Move

M = TypeVar("M", bound=Move, contravariant=True)


class Rule(ABC, Generic[M]):
    """`words` say on a picture that it is broken. `measures` is the kind of figure beside them."""

    id: str
    words: str
    measures: Literal["length", "angle", "count"] = "length"

    @abstractmethod
    def broken(self, move: M) -> Iterator[Violation]:
        """Each way in which the move breaks it: once for each piece, at the worst step."""

    def spare(self, move: M) -> Iterator[Violation]:
        """Each length by which a legal move keeps it, as what is `measured` and its `limit`."""
        return iter(())

    def culprit(self, move: M, violation: Violation) -> BaseGeometry:
        """The part of the move to mark: by default the step at fault, or else the landing."""
        path = move.path
        if violation.step is None:
            return path.end.body
        ground = path.ground_of(violation.step)
        # A charge's last link may be cut to nothing.
        return shapely.Point(path.end.at) if ground.is_empty else ground

    def obstacle(self, move: M, violation: Violation) -> BaseGeometry | None:
        """What the culprit overlaps or is too near, if anything."""
        return None if violation.other is None else move.position.obstacle(violation.other)

    def faulty_steps(self, move: M, violation: Violation) -> list[int]:
        return [] if violation.step is None else [violation.step]

    def violation(self, text: str, **details: Any) -> Violation:
        return Violation(rule=self.id, text=text, **details)
