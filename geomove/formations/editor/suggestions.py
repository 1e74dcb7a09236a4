"""Suggested moves: what the player asks of `find_moves`, and what it finds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from geomove.core.editing import marks
from geomove.core.editing.controls import Command, Field, Form, Marker
from geomove.core.errors import BadArgument
from geomove.core.words import Message
from geomove.formations.editor import ghosts
from geomove.formations.model.pieces import Formation
from geomove.formations.results.plan import MovePlan
from geomove.formations.table import Table

_EDGES = (
    Message.within("an edge", "front"),
    Message.within("an edge", "flank"),
    Message.within("an edge", "left"),
    Message.within("an edge", "right"),
    Message.within("an edge", "rear"),
)
_NEAREST = 20  # formations that a list offers


class Suggestions:
    """The `moves` found for one mover on one table. `show` is given the one to look at, or None."""

    def __init__(
        self,
        table: Table,
        mover: Formation,
        show: Callable[[MovePlan | None], None],
        wait: Callable[[str], None],
    ) -> None:
        self._table, self._mover, self._show, self._wait = table, mover, show, wait
        self._asked: dict[str, Any] = {"safe": True}
        self.moves: tuple[MovePlan, ...] = ()

    @property
    def ends(self) -> list[Formation]:
        return [plan.verdict.end for plan in self.moves if plan.verdict is not None]

    def commands(self, shown: object) -> list[Command]:
        """`shown` is the turns of the move that is on the table."""
        suggest = partial(Command, Message("Suggest"))
        found = (
            suggest(str(n), partial(self._show, plan), (str(n),), on=plan.turns == shown)
            for n, plan in enumerate(self.moves, 1)
        )
        return [suggest(Message("Find moves"), self._find, ("g",)), *found]

    def form(self) -> Form:
        mover, asked = self._mover, self._asked
        others = sorted(self._table.formations, key=lambda other: other.body.distance(mover.body))
        enemies = [other.name for other in others if other.side != mover.side][:_NEAREST]
        friends = [f.name for f in others if f.side == mover.side and f is not mover][:_NEAREST]

        def choice(key: str, label: str, choices: Sequence[str]) -> Field:
            return Field(label, asked.get(key) or "", partial(self._ask, key), ["", *choices])

        fields = [
            Field(Message("is safe"), asked["safe"], lambda on: self._ask("safe", on == "true")),
            choice("threatens", Message("threatens"), enemies),
            choice("edge", Message("edge"), _EDGES),
            choice("screens", Message("screens"), friends),
            choice("cuts_off", Message("cuts off"), enemies),
        ]
        return Form(Message("A suggested move…"), fields, folded=True)

    def mark(self) -> Marker:
        return marks.together(*map(ghosts.choice_ghost, self.ends))

    def _ask(self, key: str, value: str | bool) -> None:
        self._asked[key], self.moves = None if value == "" else value, ()

    def _find(self) -> str:
        self._wait(Message("Looking for moves…"))
        found = self._table.find_moves(self._mover.name, **self._asked)
        self.moves = found.moves
        self._show(next(iter(found.moves), None))
        if not found.moves:
            raise BadArgument(str(found))
        return Message.plural(
            "{count} move was found.",
            "{count} moves were found. Click a dotted ghost to see its move.",
            count=len(found.moves),
        )
