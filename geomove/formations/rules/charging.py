"""The rules that every motion holds a charge to."""

from __future__ import annotations

from collections.abc import Iterator

from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.rules.entry import M, Rule
from geomove.formations.rules.move import Neighbour
from geomove.formations.rules.spacing import KeepsApart


class OverlapsEnemy(KeepsApart[M]):
    """Where a path need keep no gap from an enemy, it still may not cross it."""

    id, words = "overlaps-enemy", Message("overlaps an enemy")

    def broken(self, move: M) -> Iterator[Violation]:
        return filter(None, (self.overlap(move, near) for near in move.enemies))

    def overlap(self, move: M, near: Neighbour) -> Violation | None:
        name = near.formation.name
        if not (step := move.first_overlap(near, move.waived(near.formation))):
            return None
        text = Message("{step} overlaps {name}", step=move.path.step_name(step), name=name)
        return self.violation(text, other=name, step=step)

    def spare(self, move: M) -> Iterator[Violation]:
        for enemy, gaps, _ in move.enemies:
            parts = list(move.waived(enemy))
            if enemy == move.target:  # the last step ends in contact
                parts = [part for part in parts if part in move.path.before_contact]
            yield from self.passing(move, enemy.name, gaps, parts, 0.0)


class FallsShort(Rule[M]):
    """A formation that stands still fights only an enemy that its body is engaged with."""

    id, words = "falls-short", Message("falls short")

    def broken(self, move: M) -> Iterator[Violation]:
        if self.gap(move) >= move.position.rules.engage_gap - TOLERANCE:
            yield from self.spare(move)

    def spare(self, move: M) -> Iterator[Violation]:
        assert move.target is not None
        said, limit = move.position.units.said, move.position.rules.engage_gap
        gap, name = self.gap(move), move.target.name
        shown = said(gap, limit if abs(gap - limit) > TOLERANCE else None)
        text = self.in_words(move, gap=shown, name=name, limit=said(limit))
        yield self.violation(text, other=name, measured=gap, limit=limit)

    def culprit(self, move: M, violation: Violation) -> BaseGeometry:
        return move.path.mover.body

    def gap(self, move: M) -> float:
        assert move.target is not None
        return move.path.mover.body.distance(move.target.body)

    def in_words(self, move: M, **values: str) -> str:
        return Message("it stands {gap} from {name}; it must be less than {limit} away", **values)
