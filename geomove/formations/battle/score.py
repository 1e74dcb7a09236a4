"""The score: what each side has gained by fights, shots and objectives, worked out exactly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from geomove.formations.battle.events import Event, Go
from geomove.formations.model.pieces import Formation, base_count
from geomove.formations.model.position import position_of
from geomove.formations.table import Table

Points = dict[str, Fraction]


@dataclass(frozen=True)
class Tally:
    """What each side has `banked` since the `start`, and so keeps whatever follows."""

    start: Table
    banked: Mapping[str, Fraction]

    @classmethod
    def begun(cls, start: Table) -> Tally:
        return cls(start, dict.fromkeys(start.sides, Fraction()))

    def after(self, event: Event) -> Tally:
        """A go banks the bases lost in it, and the start of a turn pays for the one before."""
        if not isinstance(event, Go):
            return self.paid(event.before, turns=int(event.turn > 1))
        return self._with(
            (self.start[event.enemy_of(name)].side, count * base_points(self.start[name]))
            for name, count in event.lost.items()
        )

    def paid(self, table: Table, turns: int) -> Tally:
        """With so many turns' points for the objectives that score each turn."""
        return self._with((side, turns * points) for side, points in _held(table, each_turn=True))

    def score(self, table: Table, edition: int) -> Points:
        """Each side's gain as `table` stands, less the greatest gain of any other."""
        if edition == 1:  # all the bases that other sides have lost, less its own
            lost = bases(self.start) - bases(table)
            return {side: Fraction(lost.total() - 2 * lost[side]) for side in self.banked}
        gains = self._with(_held(table, each_turn=False)).banked
        return {
            side: own - max(gain for other, gain in gains.items() if other != side)
            for side, own in gains.items()
        }

    def _with(self, gains: Iterable[tuple[str, Fraction]]) -> Tally:
        banked = dict(self.banked)
        for side, points in gains:
            banked[side] += points
        return replace(self, banked=banked)


def base_points(formation: Formation) -> Fraction:
    """What each base is worth, of a formation as it began."""
    if formation.points is None:
        return Fraction(1)
    return _exact(formation.points) / base_count(formation)


def bases(table: Table) -> Counter[str]:
    """How many bases each side has."""
    counts: Counter[str] = Counter()
    for formation in table.formations:
        counts[formation.side] += base_count(formation)
    return counts


def leaders(score: Points) -> list[str]:
    """The sides that share the highest score."""
    return [side for side, points in score.items() if points == max(score.values())]


def leader(score: Points) -> str | None:
    """The side with the highest score; None for a tie."""
    return best[0] if len(best := leaders(score)) == 1 else None


def plain_points(points: Fraction) -> float:
    """An int where it is whole."""
    return int(points) if points.denominator == 1 else float(points)


def _held(table: Table, each_turn: bool) -> Iterable[tuple[str, Fraction]]:
    """The side that scores for each objective of that kind, and its points."""
    for objective in (one for one in table.objectives if one.each_turn == each_turn):
        if (side := position_of(table).holder(objective)) and objective.side in (None, side):
            yield side, _exact(objective.points)


def _exact(points: float) -> Fraction:
    """As it was typed, so that 0.1 and 0.2 tie with 0.3."""
    return Fraction(str(points))
