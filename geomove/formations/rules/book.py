"""Which rules apply to which move, and what they say of it together."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_name
from geomove.core.text import brief
from geomove.core.verdict import Violation
from geomove.formations.model.house import HouseRule
from geomove.formations.model.position import Position, motion_class
from geomove.formations.model.rulings import MOTIONS
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.ground import beyond_edge
from geomove.formations.rules.house import HouseEntry, Moves
from geomove.formations.rules.move import Kind, Move

Entries = tuple[Rule[Any], ...]


@dataclasses.dataclass(frozen=True)
class Book:
    """One motion's rules for each kind of move, and the class of its moves.

    Those in `comparing` hold a move against others, so the referee asks them last. Those in
    `declaring` are among a charge's entries, and forbid it whatever its way. Those in `standing`
    are for a charge with no steps, besides that it needs an order and an enemy at hand.
    """

    move: type[Move]
    entries: dict[Kind, Entries]
    comparing: dict[Kind, Entries] = dataclasses.field(default_factory=dict)
    declaring: Entries = ()
    standing: Entries = ()

    @cached_property
    def by_id(self) -> dict[str, Rule[Any]]:
        groups = (*self.entries.values(), *self.comparing.values())
        return {rule.id: rule for group in groups for rule in group}


def rule(id: str, text: str | None = None) -> Callable[[Callable[[Moves], Any]], HouseRule]:
    """Make a house rule of a function, for `table.with_rules(house=[...])`.

    The function is given many moves at once. It returns an array that is true, or a number
    above 0, for each that breaks the rule. `id` names the rule in verdicts and files, and `text`
    says what is wrong.

    >>> @rule("too-far-north", "it may not end north of the river")
    ... def north_of_the_river(moves):
    ...     return moves.y - 12
    """
    if callable(id):
        raise BadArgument('Give the rule an id: @gm.formations.rule("my-rule", "what is wrong").')
    id = argument("id", id, read_name)
    words = id.replace("-", " ") if text is None else argument("text", text, read_name)
    if any(id in motion_class(name).book.by_id for name in MOTIONS):
        raise BadArgument(f"{id!r} is one of geomove's own rules. Give yours another id.")

    def decorate(function: Callable[[Moves], Any]) -> HouseRule:
        if not callable(function):
            raise BadArgument(f"The house rule {id!r} is {brief(function)}. Give a function.")
        return HouseRule(id, words, function)

    return decorate


def entry(position: Position, id: str) -> Rule[Any]:
    """The rule of that id: one of ours, or one of the house."""
    ours = position.motion.book.by_id.get(id)
    return ours or next(HouseEntry(own) for own in position.rules.house if own.id == id)


def applying(move: Move) -> Entries:
    """The rules that a move is held to, unless it is standing still."""
    position = move.position
    return (*position.motion.book.entries[move.kind], *map(HouseEntry, position.rules.house))


def broken(move: Move, by: Iterable[Rule[Any]]) -> tuple[Violation, ...]:
    return tuple(violation for rule in by for violation in rule.broken(move))


def tightest(move: Move) -> tuple[float, Violation] | None:
    """The least room that a legal move has to spare, and where; None if no rule measures any."""
    # Nothing that is further off than the table's edge can be the tightest.
    to_edge = -max(beyond_edge(move.position, bounds) for bounds in move.bounds or [move.extent])
    wide = dataclasses.replace(move, lookout=max(to_edge, 0.0))
    spares = (spare for rule in applying(move) for spare in rule.spare(wide))
    rooms = ((abs((s.measured or 0) - (s.limit or 0)), s) for s in spares)
    return min(rooms, key=lambda room: room[0], default=None)
