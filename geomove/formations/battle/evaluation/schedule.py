"""What is left of a battle: the goes that are to come, and when the objectives pay."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from geomove.formations.battle.terms import Terms
from geomove.formations.battle.turns import Turn
from geomove.formations.model.pieces import Formation
from geomove.formations.model.scenario import Objective

_GOES_AHEAD = 4  # of each side in a turn, for which charges are counted
_EACH_GO = 0.85  # what a charge counts for, for each of its side's goes that comes before it
_PAYDAYS = 3  # of an objective that scores each turn; the last stands for all the rest


class _Orders(NamedTuple):
    """A side's moves, `now` and in each `later` turn, and its formations' chances of a die."""

    now: float
    later: float
    may_move: float
    may_shoot: float
    goes_now: float
    goes_later: float


class Schedule:
    """From a `turn` on, for the formations that are `present` and the `reserves` to come.

    If that turn `has_ended`, it looks on to the next, with order dice of average luck.
    """

    def __init__(
        self,
        terms: Terms,
        turn: Turn,
        has_ended: bool,
        sides: tuple[str, ...],
        present: Sequence[Formation],
        reserves: Sequence[Formation],
    ) -> None:
        self._terms, self._turn, self._has_ended, self._sides = terms, turn, has_ended, sides
        self._number = turn.number + has_ended  # of the turn in which the next go falls
        self.unbeaten = {formation.side for formation in (*present, *reserves)}
        self._is_over = self._number > terms.turns or len(self.unbeaten) < 2
        self.later = 0 if self._is_over else terms.turns - self._number
        # One that is overdue has found no room, and tries again next turn.
        due = (max(reserve.arrives or 0, turn.number + 1) - self._number for reserve in reserves)
        self._formations = [*((f, 0) for f in present), *zip(reserves, due, strict=True)]
        self._orders = {side: self._orders_of(side) for side in sides}
        self.chances = [self._chances_of(*each) for each in self._formations]
        self.to_come = sum(each[3] for each in self.chances) / max(len(self.chances), 1)

    def goes(self) -> Iterator[tuple[Any, ...]]:
        """The GO records of this turn and the next."""
        terms, sides = self._terms, self._sides
        order = Turn.order(self._number, terms, sides) if self._has_ended else self._turn.sides
        yield from self._goes(order, {s: own.now for s, own in self._orders.items()}, False)
        if self.later:
            order = Turn.order(self._number + 1, terms, sides)
            yield from self._goes(order, {s: own.later for s, own in self._orders.items()}, True)

    def paydays(self, objectives: Sequence[Objective]) -> Iterator[tuple[Any, ...]]:
        """Their PAYDAY records."""
        for number, objective in enumerate(objectives):
            days, where = self._days(objective), (*objective.at, objective.radius)
            scorer = objective.side
            side = -1 if scorer is None else (*self._sides, scorer).index(scorer)
            for day in days:
                yield number, side, day == days[-1], *where, objective.points * day[1], day[0]

    def _days(self, objective: Objective) -> list[tuple[float, int]]:
        """How many turns follow this one before it pays, and for how many turns it then does."""
        if not objective.each_turn:
            return [(-1 if self._is_over else self.later, 1)]
        if self._is_over:
            return [(-1, self._terms.turns - self._turn.number + 1)]
        turns = range(self.later + 1)
        soon, rest = turns[: _PAYDAYS - 1], turns[_PAYDAYS - 1 :]
        days: list[tuple[float, int]] = [(later, 1) for later in (*[-1] * self._has_ended, *soon)]
        return [*days, (fmean(rest), len(rest))] if rest else days

    def _chances_of(self, formation: Formation, absent: int) -> tuple[float, ...]:
        """Its CHANCES record."""
        orders = self._orders[formation.side]
        is_waiting = not absent and self._is_fresh(formation)
        return (absent, *orders[2:]) if is_waiting else (absent, 0, 0, 0, orders.goes_later)

    def _is_fresh(self, formation: Formation) -> bool:
        turn = self._turn
        return self._has_ended or (
            formation.name not in turn.acted and formation.side in turn.sides
        )

    def _orders_of(self, side: str) -> _Orders:
        if self._is_over:
            return _Orders(0, 0, 0, 0, 0, 0)
        own = [f for f, absent in self._formations if f.side == side and not absent]
        waiting, die = list(filter(self._is_fresh, own)), self._terms.order_die
        moving = sum("move" in face for face in die) / len(die)
        if self._has_ended:
            moves = moving * len(own)
            shots = sum("shoot" in face for face in die) / len(die) * len(own)
        else:
            moves, shots = (len(self._turn.allowing(side, each)) for each in ("move", "shoot"))
        return _Orders(
            now=moves,
            later=moving * len(own),
            may_move=min(moves, 1),
            may_shoot=_served(shots, sum(bool(f.range) for f in waiting)),
            goes_now=_served(moves, len(waiting)),
            goes_later=_served(moving * (len(own) or 1), len(own) or 1),
        )

    def _goes(
        self, order: tuple[str, ...], dice: Mapping[str, float], is_next_turn: bool
    ) -> Iterator[tuple[Any, ...]]:
        goes = [(n, side) for side in order for n in range(_GOES_AHEAD) if dice[side] > n]
        for n, side in sorted(goes, key=lambda go: go[0]) if self._terms.alternate else goes:
            yield self._sides.index(side), is_next_turn, min(dice[side] - n, 1) * _EACH_GO**n


def _served(dice: float, waiting: int) -> float:
    """The chance of a die for a formation that matters, as such are served first."""
    return 1 - (1 - min(dice / waiting, 1)) ** min(waiting, 2) if waiting else 0
