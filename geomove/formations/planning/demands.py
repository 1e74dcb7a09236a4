"""What a player may ask of the table after a move."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from geomove.core.errors import BadArgument
from geomove.core.text import brief
from geomove.core.words import Message
from geomove.formations.model.contacts import edge_of
from geomove.formations.model.losses import flight_losses
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.planning.charge import can_charge, in_range
from geomove.formations.planning.request import Request

Test = Callable[[Position], bool]

_ESCAPES_KEPT = 6


@dataclass(frozen=True, kw_only=True)
class Demands:
    """All that must be true once `mover` has made a simple move from `position`."""

    position: Position
    mover: Formation
    safe: bool = False
    threatens: Formation | None = None
    edge: str | None = None
    screens: Formation | None = None
    cuts_off: Formation | None = None
    where: Callable[[Any], object] | None = None

    def __post_init__(self) -> None:
        mover, friend, enemy = self.mover, self.screens, self.cuts_off
        if self.edge is not None and self.threatens is None:
            raise BadArgument("'edge' is that of an enemy to charge. Name it as 'threatens'.")
        if friend is not None and friend.side != mover.side:
            raise BadArgument(f"{mover.name} cannot screen {friend.name}, an enemy. Name a friend.")
        if enemy is not None and not self.position.motion.flees:
            raise BadArgument("There is no flight to cut off under wheels and pivots.")
        if enemy is not None and not self.position.engaged(enemy):
            raise BadArgument(f"{enemy.name} is not engaged, and so has no flight to cut off.")
        if self.where is not None and not callable(self.where):
            raise BadArgument(f"'where' is {brief(self.where)}. Give a function of a table.")

    @property
    def named(self) -> tuple[str, ...]:
        """The other formations that it is about."""
        return tuple(other.name for other in (self.threatens, self.screens, self.cuts_off) if other)

    def tests(self) -> Iterator[tuple[str, Test]]:
        """Each demand in words, and its test of the position after the move."""
        if self.where is not None:
            yield Message("meets your condition"), self._user_agrees
        if self.safe:
            yield Message("is safe from a charge"), self._is_safe
        if (target := self.threatens) is not None:
            what = edge_of(target.name, self.edge) if self.edge else target.name
            yield Message("threatens {target}", target=what), self._threatens
        if (friend := self.screens) is not None:
            yield Message("screens {name}", name=friend.name), self._screens
        if (enemy := self.cuts_off) is not None:
            yield Message("cuts off {name}", name=enemy.name), _CutsOff(enemy)

    def _user_agrees(self, after: Position) -> bool:
        assert self.where is not None
        answer = self.where(after.table)
        if answer is None:
            raise BadArgument(f"'where' gave {brief(answer)}. It must return true or false.")
        return bool(answer)

    def _is_safe(self, after: Position) -> bool:
        return charger_of(after.next_turn, self.mover.name) is None

    def _threatens(self, after: Position) -> bool:
        assert self.threatens is not None
        then = after.next_turn
        mover, target = (then.counted(then[f.name]) for f in (self.mover, self.threatens))
        return can_charge(then, mover, target, self.edge)

    def _screens(self, after: Position) -> bool:
        assert self.screens is not None
        return charger_of(after.next_turn, self.screens.name) is None


def charger_of(position: Position, name: str) -> str | None:
    """The nearest enemy that can charge that formation."""
    target = position.counted(position[name])
    enemies = [other for other in position.formations if other.side != target.side]
    furthest = max(
        (position.motion.charge_range(enemy) + enemy.width for enemy in enemies), default=0
    )
    near = position.enemies(target, target.body, furthest)
    for enemy in sorted(near, key=lambda enemy: enemy.body.distance(target.body)):
        if target in in_range(position, enemy) and can_charge(position, enemy, target):
            return enemy.name
    return None


class _CutsOff:
    """Whether a flight would destroy an enemy. A way out that served before is tried first."""

    def __init__(self, enemy: Formation) -> None:
        self._enemy = enemy
        self._escapes: list[tuple[tuple[float, ...], str]] = []

    def __call__(self, after: Position) -> bool:
        if not after.engaged(self._enemy):
            return False
        losses = flight_losses(after, self._enemy, None)
        if losses.survivors is not None:
            for escape in self._escapes:
                if after.motion.check_flight(after, losses, *escape).broken <= {"not-straight"}:
                    return False
        flight = after.motion.planner.plan_flight(after, losses, Request())
        if flight.turns and flight.scout:
            self._escapes = [(flight.turns, flight.scout), *self._escapes[: _ESCAPES_KEPT - 1]]
        return flight.destroyed
