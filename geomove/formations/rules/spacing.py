"""The rules that keep a move clear of other formations."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator

from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import footprint
from geomove.formations.rules.entry import M, Rule
from geomove.formations.rules.move import Move, Neighbour


class KeepsApart(Rule[M]):
    """A rule that holds the path or the landing away from other pieces."""

    def passing(
        self, move: Move, name: str, gaps: list[float], parts: Iterable[int], limit: float
    ) -> Iterator[Violation]:
        """How near the nearest of those parts comes to a piece. The first wins a tie."""
        if not (parts := [part for part in parts if part < len(gaps)]):
            return
        gap, said = min(gaps[part] for part in parts), move.position.units.said
        step = move.path.step_of(next(part for part in parts if gaps[part] < gap + 1e-9))
        values = {"step": move.path.step_name(step), "name": name}
        if not limit:
            text = Message("{step} passes {gap} from {name}", gap=said(gap), **values)
        elif gap <= TOLERANCE:
            text = Message(
                "{step} runs into {name}; it must keep {limit}", limit=said(limit), **values
            )
        else:
            text = Message(
                "{step} passes {gap} from {name}; it must keep {limit}",
                gap=said(gap, limit),
                limit=said(limit),
                **values,
            )
        yield self.violation(text, other=name, step=step, measured=gap, limit=limit)

    def ending(self, move: Move, name: str, gap: float, limit: float) -> Violation:
        """How near the landing is to a piece."""
        said = move.position.units.said
        if not limit:
            text = Message("it ends {gap} from {name}", gap=said(gap), name=name)
        elif gap <= TOLERANCE:
            text = Message("it lands on {name}; it must keep {limit}", name=name, limit=said(limit))
        else:
            text = Message(
                "it ends {gap} from {name}; it must keep {limit}",
                gap=said(gap, limit),
                name=name,
                limit=said(limit),
            )
        return self.violation(text, other=name, measured=gap, limit=limit)


class CrossesFriend(KeepsApart[Move]):
    id, words = "crosses-friend", Message("crosses a friend")

    def broken(self, move: Move) -> Iterator[Violation]:
        for near in move.friends:
            if step := move.first_overlap(near, move.barred_by(near.formation)):
                name, what = near.formation.name, move.path.step_name(step)
                text = Message("{step} crosses {name}, a friend", step=what, name=name)
                yield self.violation(text, other=name, step=step)

    def spare(self, move: Move) -> Iterator[Violation]:
        for friend, gaps, _ in move.friends:
            yield from self.passing(move, friend.name, gaps, move.barred_by(friend), 0.0)


class NearEnemy(KeepsApart[Move]):
    id, words = "near-enemy", Message("too near an enemy")

    def broken(self, move: Move) -> Iterator[Violation]:
        for near in move.enemies:
            name, bound = near.formation.name, _bound(move, near)
            limit = move.gap_from(near.formation)
            if any(near.gaps[part] < limit - TOLERANCE for part in bound):
                yield from self.passing(move, name, near.gaps, bound, limit)
            elif step := move.first_overlap(near, bound):  # where it need keep no gap
                what = move.path.step_name(step)
                text = Message("{step} crosses {name}, an enemy", step=what, name=name)
                yield self.violation(text, other=name, step=step)

    def spare(self, move: Move) -> Iterator[Violation]:
        for near in move.enemies:
            limit = move.gap_from(near.formation)
            yield from self.passing(move, near.formation.name, near.gaps, _bound(move, near), limit)


class _EndsNear(KeepsApart[Move]):
    @abstractmethod
    def kept_from(self, move: Move) -> list[Neighbour]:
        """The formations that the landing keeps a gap from."""

    def broken(self, move: Move) -> Iterator[Violation]:
        for other, _, gap in self.kept_from(move):
            if gap < (limit := move.landing_gap(other)) - TOLERANCE:
                yield self.ending(move, other.name, gap, limit)
            elif gap == 0 and footprint(move.path.end).core.intersects(other.body):
                text = Message("it ends on top of {name}", name=other.name)
                yield self.violation(text, other=other.name, measured=0.0, limit=limit)

    def spare(self, move: Move) -> Iterator[Violation]:
        for other, _, gap in self.kept_from(move):
            yield self.ending(move, other.name, gap, move.landing_gap(other))


class EndsNearFriend(_EndsNear):
    id, words = "ends-near-friend", Message("ends too near a friend")

    def kept_from(self, move: Move) -> list[Neighbour]:
        return move.friends


class EndsNearEnemy(_EndsNear):
    id, words = "ends-near-enemy", Message("ends too near an enemy")

    def kept_from(self, move: Move) -> list[Neighbour]:
        return move.enemies


def _bound(move: Move, enemy: Neighbour) -> list[int]:
    """The parts of the path that must keep the gap from that enemy."""
    waived = move.waived(enemy.formation)
    return [part for part in move.barred_by(enemy.formation) if part not in waived]
