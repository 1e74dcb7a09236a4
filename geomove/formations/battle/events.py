"""What happens in a battle, and the entries that a file holds for it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from geomove.core.narration import Played
from geomove.core.plain import plain
from geomove.core.play import Play
from geomove.formations.battle.fights import Fight
from geomove.formations.battle.turns import Turn


@dataclass(frozen=True)
class Orders:
    """The order dice that open a turn: by side, the number of each face rolled, from 1."""

    turn: int
    rolls: Mapping[str, tuple[int, ...]]

    def entries(self) -> Iterator[dict[str, Any]]:
        yield {"action": "orders", "turn": self.turn, "rolls": plain(self.rolls)}


@dataclass(frozen=True)
class Go:
    """The `play` that `side` made when the `turn` stood so, and all that came of it.

    `move` is None for a pass. If the dice did not pay for a charge, `play` is that charge and
    `move` is standing still. `rout` is the flight, or the removal, of the fight's loser.
    """

    turn: Turn
    side: str
    play: Play
    move: Played | None = None
    fight: Fight | None = None
    rout: Played | None = None

    @property
    def played(self) -> list[Played]:
        """What it added to the battle's record."""
        return [played for played in (self.move, self.rout) if played is not None]

    @property
    def target(self) -> str | None:
        """The enemy that the play names, as the table spells it."""
        named = self.play.arguments.get("target")
        return None if named is None or self.move is None else self.move.before[named].name

    @property
    def fell_short(self) -> bool:
        """Whether it is a charge that the dice did not pay for."""
        return self.move is not None and self.target != self.move.verdict.target

    @property
    def moved(self) -> bool:
        if (move := self.move) is None:
            return False
        start, end = move.before[move.verdict.name], move.verdict.end
        return bool((start.at, start.facing) != (end.at, end.facing))

    @property
    def charged(self) -> bool:
        """Whether it moved against a target, as opposed to fighting where it stood."""
        return self.target is not None and self.moved

    @property
    def destroyed(self) -> str | None:
        """The formation that it took off the table."""
        if self.fight is None or self.rout is None or self.fight.loser in self.rout.after:
            return None
        return self.fight.loser

    def entries(self) -> Iterator[dict[str, Any]]:
        yield self.play.to_dict()
        if (fight := self.fight) is not None:
            result = {"rolls": plain(fight.rolls), "loser": fight.loser}
            yield {"action": "fight", **{key: value for key, value in result.items() if value}}
        if self.rout is not None:
            yield self.rout.play.to_dict()
