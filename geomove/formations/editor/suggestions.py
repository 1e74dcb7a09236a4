"""Suggested moves: what the player asks of `find_moves`, and what it finds."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from geomove.core.editing import marks
from geomove.core.editing.controls import Command, Field, Form, Marker
from geomove.core.errors import BadArgument
from geomove.formations.editor import ghosts
from geomove.formations.model.pieces import Formation
from geomove.formations.results.plan import MovePlan
from geomove.formations.table import Table

_EDGES = ("front", "flank", "left", "right", "rear")
_NEAREST = 20  # formations that a list offers


class Suggestions:
    """For one mover on one table. `take` is given a move that the player wants to look at."""

    def __init__(
        self,
        table: Table,
        mover: Formation,
        take: Callable[[MovePlan], None],
        wait: Callable[[str], None],
    ) -> None:
        self._table, self._mover, self._take, self._wait = table, mover, take, wait
        self._asked: dict[str, Any] = {"safe": True}
        self._moves: tuple[MovePlan, ...] = ()

    def commands(self, shown: object) -> list[Command]:
        """`shown` is the turns of the move that is on the table."""
        found = (
            Command("Suggest", str(n), partial(self._take, plan), (str(n),), on=plan.turns == shown)
            for n, plan in enumerate(self._moves, 1)
        )
        return [Command("Suggest", "Find moves", self._find, ("g",)), *found]

    def form(self) -> Form:
        mover, asked = self._mover, self._asked
        others = sorted(self._table.formations, key=lambda other: other.body.distance(mover.body))
        enemies = [other.name for other in others if other.side != mover.side][:_NEAREST]
        friends = [f.name for f in others if f.side == mover.side and f is not mover][:_NEAREST]
        choices = {"threatens": enemies, "edge": _EDGES, "screens": friends, "cuts_off": enemies}
        fields = [
            Field(
                key.replace("_", " "), asked.get(key) or "", partial(self._ask, key), ["", *names]
            )
            for key, names in choices.items()
        ]
        safe = Field("is safe", asked["safe"], lambda text: self._ask("safe", text == "true"))
        return Form("A suggested move…", [safe, *fields], folded=True)

    def mark(self) -> Marker:
        ends = (plan.verdict.end for plan in self._moves if plan.verdict is not None)
        return marks.together(*(ghosts.ghost(end, faint=True) for end in ends))

    def _ask(self, key: str, value: str | bool) -> None:
        self._asked[key], self._moves = None if value == "" else value, ()

    def _find(self) -> str:
        self._wait("Looking for moves…")
        found = self._table.find_moves(self._mover.name, **self._asked)
        self._moves = found.moves
        if not found.moves:
            raise BadArgument(str(found))
        self._take(found.moves[0])
        return str(found).split("\n")[0]
