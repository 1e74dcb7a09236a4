"""Whose go it is: the order dice of a turn, and who has used them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from geomove.core.frozen import FrozenMap
from geomove.formations.battle.terms import Face, Terms
from geomove.formations.table import Table


@dataclass(frozen=True)
class Turn:
    """A turn between two goes. `sides` take goes in that order, from the first, which is next.

    `dice` are the faces that each side has yet to use. A side that passes leaves `sides`.
    """

    number: int
    sides: tuple[str, ...]
    dice: Mapping[str, tuple[Face, ...]]
    acted: frozenset[str] = frozenset()

    @classmethod
    def begun(cls, number: int, terms: Terms, rolls: Mapping[str, Sequence[int]]) -> Turn:
        """`rolls` are each side's order dice."""
        dice = {side: tuple(terms.order_die[face - 1] for face in rolls[side]) for side in rolls}
        return cls(number, cls.order(number, terms, tuple(rolls)), FrozenMap(dice))

    @staticmethod
    def order(number: int, terms: Terms, sides: tuple[str, ...]) -> tuple[str, ...]:
        """The sides, from the one that begins that turn. If goes alternate, so does that."""
        first = (sides.index(terms.first) + (number - 1) * terms.alternate) % len(sides)
        return sides[first:] + sides[:first]

    def side_to_go(self, table: Table) -> str | None:
        """The next side that has a formation waiting."""
        return next((side for side in self.sides if self.waiting(table, side)), None)

    def allowing(self, side: str, *actions: str) -> list[Face]:
        """The unused dice of `side` that allow any of those actions."""
        return list(filterfalse(frozenset(actions).isdisjoint, self.dice[side]))

    def waiting(self, table: Table, side: str) -> tuple[str, ...]:
        """The formations of `side` that have not acted, and that some unused die allows to."""
        may_move, may_shoot = self.allowing(side, "move"), self.allowing(side, "shoot")
        fresh = (f for f in table.formations if f.side == side and f.name not in self.acted)
        return tuple(f.name for f in fresh if may_move or (may_shoot and f.range))

    def after_go(self, terms: Terms, side: str, name: str, action: str) -> Turn:
        """The turn once `side` has given the formation `name` a die that allows `action`."""
        able, left = self.allowing(side, action), list(self.dice[side])
        left.remove(able[0] if terms.edition == 1 else min(able, key=lambda face: len(set(face))))
        dice = FrozenMap({**self.dice, side: tuple(left)})
        sides = (*self._others(side), side) if terms.alternate else self.sides
        return Turn(self.number, sides, dice, self.acted | {name})

    def after_pass(self, side: str) -> Turn:
        return replace(self, sides=self._others(side))

    def _others(self, side: str) -> tuple[str, ...]:
        """The other sides, from the one that follows `side`."""
        place = self.sides.index(side)
        return self.sides[place + 1 :] + self.sides[:place]
