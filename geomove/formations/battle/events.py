"""What happens in a battle, and the entries that a file holds for it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from geomove.core.frozen import FrozenData
from geomove.core.narration import Played
from geomove.core.plain import plain
from geomove.core.play import Play
from geomove.formations.battle.fights import Fight, has_moved
from geomove.formations.battle.turns import Turn
from geomove.formations.model.pieces import Formation, base_count
from geomove.formations.table import Table


@dataclass(frozen=True)
class TurnStart:
    """What opens a turn: `arrivals`, then the order dice, by side, as faces counted from 1.

    `before` is the table as the last turn left it.
    """

    turn: int
    before: Table
    arrivals: tuple[Played, ...]
    rolls: Mapping[str, tuple[int, ...]]

    @property
    def played(self) -> tuple[Played, ...]:
        """What it added to the battle's record."""
        return self.arrivals

    @property
    def after(self) -> Table:
        return self.arrivals[-1].after if self.arrivals else self.before

    @property
    def newcomers(self) -> list[Formation]:
        return [played.after[played.names[0]] for played in self.arrivals]

    def entries(self) -> Iterator[dict[str, Any]]:
        for newcomer in self.newcomers:
            yield {"action": "arrive", "name": newcomer.name, "at": plain(newcomer.at)}
        yield {"action": "orders", "turn": self.turn, "rolls": plain(self.rolls)}


@dataclass(frozen=True, repr=False)
class Go(FrozenData):
    """The `play` that `side` made on the table `before`, and all that came of it.

    `orders` is the turn as it then stood, and `rolls` the dice of a charge's range or of a shot.
    If they did not pay for a charge, `play` is that charge and `move` is standing still.
    `losses` are the flight, the removal or the losses of bases that followed.
    """

    orders: Turn
    side: str
    before: Table
    play: Play
    rolls: tuple[int, ...] = ()
    move: Played | None = None
    fight: Fight | None = None
    losses: tuple[Played, ...] = ()

    @property
    def turn(self) -> int:
        return self.orders.number

    @property
    def name(self) -> str | None:
        """The formation that acted; None for a pass."""
        return self._named("name")

    @property
    def target(self) -> str | None:
        return self._named("target")

    @cached_property
    def verdict(self) -> Any:
        """The referee's on its move or its shot; None for a pass."""
        if self.play.action == "shoot":
            return self.before.check_shot(self.name or "", self.target or "")
        return self.move and self.move.verdict

    @cached_property
    def lost(self) -> dict[str, int]:
        """The bases that it took off the table, by formation."""
        names = (played.names[0] for played in self.losses)
        return {name: _bases(self.before, name) - _bases(self.after, name) for name in names}

    @property
    def played(self) -> tuple[Played, ...]:
        """What it added to the battle's record."""
        return (self.move, *self.losses) if self.move else self.losses

    @property
    def after(self) -> Table:
        return self.played[-1].after if self.played else self.before

    @property
    def fell_short(self) -> bool:
        """Whether it is a charge that the dice did not pay for."""
        return self.move is not None and self.target != self.move.verdict.target

    @property
    def moved(self) -> bool:
        return self.move is not None and has_moved(self.move.verdict)

    @property
    def charged(self) -> bool:
        """Whether it moved against a target, as opposed to fighting where it stood."""
        return self.target is not None and self.moved

    @property
    def destroyed(self) -> list[str]:
        """The formations that it took off the table."""
        return [name for name in self.lost if name not in self.after]

    def enemy_of(self, name: str) -> str:
        """The other formation of its fight or its shot."""
        return (self.target if name == self.name else self.name) or ""

    def entries(self) -> Iterator[dict[str, Any]]:
        yield self.play.to_dict() | ({"rolls": list(self.rolls)} if self.rolls else {})
        if (fight := self.fight) is not None:
            result = {"rolls": plain(fight.rolls), "loser": fight.loser, "lost": plain(fight.lost)}
            yield {"action": "fight", **{key: value for key, value in result.items() if value}}
        yield from (played.play.to_dict() for played in self.losses)

    def __repr__(self) -> str:
        return f"<Go of {self.side} in turn {self.turn}: {self.play!r}>"

    def _named(self, key: str) -> str | None:
        """A formation that the play names, as the table spells it."""
        given = self.play.arguments.get(key)
        return None if given is None else self.before[given].name


Event = TurnStart | Go


def _bases(table: Table, name: str) -> int:
    return base_count(table[name]) if name in table else 0
