"""Which rules apply to which move, and what they say of it together."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_name
from geomove.core.text import brief
from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.chains.rules import NotStraight, TooShort, TurnsBack
from geomove.formations.manoeuvres.move import SteppedMove
from geomove.formations.manoeuvres.rules import (
    DECLARING,
    BeyondAllowance,
    NeverTouches,
    NoRoom,
    TooManyTurns,
    WrongEdge,
)
from geomove.formations.model.house import HouseRule
from geomove.formations.model.rulings import Rules
from geomove.formations.rules.allowance import Engaged, NoOrder, TooFar, TooSharp
from geomove.formations.rules.charging import FallsShort, NotShortest, OverlapsEnemy, WrongTarget
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.ground import Impassable, NoPassage, OffTable, beyond_edge
from geomove.formations.rules.house import HouseEntry, Moves
from geomove.formations.rules.move import Kind, Move
from geomove.formations.rules.spacing import CrossesFriend, EndsNearEnemy, EndsNearFriend, NearEnemy

Entries = tuple[Rule[Any], ...]


class Book(NamedTuple):
    """One motion's rules for each kind of move, and the class of its moves.

    Those in `comparing` hold a move against others, so the referee asks them last.
    """

    move: type[Move]
    entries: dict[Kind, Entries]
    comparing: dict[Kind, Entries]


def _of_chains() -> Book:
    start = (NoOrder(), Engaged(Message("it may only fight or flee")))
    ground = (Impassable(), OffTable(), NoPassage())
    way = (TooFar(), TooSharp(), CrossesFriend(), NearEnemy(), *ground, EndsNearFriend())
    entries: dict[Kind, Entries] = {
        "move": (*start, *way, EndsNearEnemy()),
        "charge": (*start, *way, OverlapsEnemy(), FallsShort(), WrongTarget()),
        "flight": (TooShort(), TurnsBack(), *way, OverlapsEnemy(), EndsNearEnemy()),
    }
    return Book(Move, entries, {"charge": (NotShortest(),), "flight": (NotStraight(),)})


def _of_steps(*allowance: Rule[SteppedMove]) -> Book:
    """Wheels and pivots differ only in the `allowance` of a simple move."""
    start = (NoOrder(), Engaged(Message("it may only fight or shift backward")))
    way = (TooSharp(), CrossesFriend(), Impassable(), OffTable())
    arriving = (OverlapsEnemy(), NeverTouches(), WrongEdge(), NoRoom())
    entries: dict[Kind, Entries] = {
        "move": (*start, *allowance, *way, NearEnemy(), EndsNearFriend(), EndsNearEnemy()),
        "charge": (*start, *DECLARING, TooManyTurns(), *way, *arriving),
    }
    return Book(SteppedMove, entries, {})


_BOOKS = {
    "chain": _of_chains(),
    "wheel": _of_steps(BeyondAllowance(turns_halt=False)),
    "pivot": _of_steps(BeyondAllowance(turns_halt=True), TooManyTurns()),
}
_BY_ID = {
    motion: {e.id: e for some in (*book.entries.values(), *book.comparing.values()) for e in some}
    for motion, book in _BOOKS.items()
}


def book_of(rules: Rules) -> Book:
    return _BOOKS[rules.motion]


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
    if any(id in ours for ours in _BY_ID.values()):
        raise BadArgument(f"{id!r} is one of geomove's own rules. Give yours another id.")

    def decorate(function: Callable[[Moves], Any]) -> HouseRule:
        if not callable(function):
            raise BadArgument(f"The house rule {id!r} is {brief(function)}. Give a function.")
        return HouseRule(id, words, function)

    return decorate


def entry(rules: Rules, id: str) -> Rule[Any]:
    """The rule of that id: one of ours, or one of the house."""
    ours = _BY_ID[rules.motion].get(id)
    return ours or next(HouseEntry(own) for own in rules.house if own.id == id)


def applying(move: Move) -> Entries:
    """The rules that a move is held to, unless it is standing still."""
    rules = move.position.rules
    return (*book_of(rules).entries[move.kind], *map(HouseEntry, rules.house))


def broken(move: Move, by: Iterable[Rule[Any]]) -> tuple[Violation, ...]:
    return tuple(violation for rule in by for violation in rule.broken(move))


def tightest(move: Move) -> tuple[float, Violation]:
    """The least room that a legal move has to spare, and where that is."""
    # Nothing that is further off than the table's edge can be the tightest.
    to_edge = -max(beyond_edge(move.position, bounds) for bounds in move.bounds or [move.extent])
    wide = dataclasses.replace(move, lookout=max(to_edge, 0.0))
    spares = (spare for rule in applying(move) for spare in rule.spare(wide))
    return min(((abs((s.measured or 0) - (s.limit or 0)), s) for s in spares), key=lambda e: e[0])
