"""The rules of a move, one function each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from geomove.core.text import counted, listed
from geomove.core.verdict import Violation
from geomove.pawns.attributes import CARDS, NONE, Spend, once_a_turn
from geomove.pawns.layout import Layout
from geomove.pawns.pieces import Pawn, Place, Rules


@dataclass(frozen=True, eq=False)
class Mover:
    """A pawn about to move, with all that the rules ask about."""

    pawn: Pawn
    hand: tuple[int, ...]
    players: tuple[str, ...]
    turn: str | None
    layout: Layout
    rules: Rules
    occupants: Mapping[Place, Sequence[str]]

    @property
    def modifier(self) -> int:
        return self.pawn.modifier + self.layout.modifiers.get(self.pawn.at, 0)

    def neighbours(self, square: Place) -> Sequence[Place]:
        return self.layout.neighbours(square, self.rules.diagonal)

    def blocks_beside(self) -> tuple[str, ...]:
        return self.layout.blocks_beside(self.pawn.at, self.rules.diagonal)

    def may_end_on(self, square: Place) -> bool:
        if square == self.pawn.at or square not in self.occupants:
            return True
        return has_room(self.layout[square], len(self.occupants[square]) + 1, self.rules)


def capacity(kind: str, rules: Rules) -> int | None:
    """How many pawns a square holds; None for any number."""
    return {"normal": 1, "double": rules.double_holds}.get(kind)


def has_room(kind: str, pawns: int, rules: Rules) -> bool:
    most = capacity(kind, rules)
    return most is None or pawns <= most


def violations(mover: Mover, path: Sequence[Place], spend: Spend) -> Iterator[Violation]:
    yield from unaffordable(mover, spend)
    yield from (block_not_adjacent if spend.by_block else not_adjacent)(mover, path)
    yield from too_far(mover, path, spend)
    yield from occupied(mover, path)


def unaffordable(mover: Mover, spend: Spend) -> Iterator[Violation]:
    """What forbids the move whatever its path."""
    yield from barred(mover)
    yield from no_attribute(mover.pawn, spend)
    yield from spent(mover.pawn, spend)
    yield from no_card(mover, spend)


def barred(mover: Mover) -> Iterator[Violation]:
    """What forbids the move whatever it uses."""
    yield from not_your_turn(mover.pawn, mover.turn)
    yield from immobile(mover.pawn)


def not_your_turn(pawn: Pawn, turn: str | None) -> Iterator[Violation]:
    if pawn.player != turn:
        text = f"it is {turn}'s turn, not {pawn.player}'s"
        yield Violation(rule="not-your-turn", text=text, other=turn)


def immobile(pawn: Pawn) -> Iterator[Violation]:
    if NONE in pawn.attributes:
        yield Violation(rule="immobile", text="it has 'none', so it cannot move at all")


def no_attribute(pawn: Pawn, spend: Spend) -> Iterator[Violation]:
    wanted = Counter(spend.counters)
    wanted.update({attribute for attribute in spend.use if not once_a_turn(attribute)})
    if spend.cards:
        wanted[CARDS] = 1
    texts = [
        f"it uses {wanted[attribute]} of the attribute {attribute!r} but has {held}"
        if (held := pawn.attributes.count(attribute))
        else f"it does not have the attribute {attribute!r}"
        for attribute in sorted(wanted - Counter(pawn.attributes), key=str)
    ]
    used = len(spend.counters) + len(spend.cards)
    if not used:
        texts.append("it uses nothing; a move needs an attribute or a card")
    if spend.by_block and used > 1:
        texts.append("a block move is used alone")
    for text in texts:
        yield Violation(rule="no-attribute", text=text)


def spent(pawn: Pawn, spend: Spend) -> Iterator[Violation]:
    for attribute in Counter(spend.counters) - Counter(pawn.ready):
        if attribute in pawn.spent:
            text = f"its attribute {attribute!r} has a counter until {pawn.player}'s next turn"
            yield Violation(rule="spent", text=text)


def no_card(mover: Mover, spend: Spend) -> Iterator[Violation]:
    if Counter(spend.cards) - Counter(mover.hand):
        player, holds = mover.pawn.player, listed(mover.hand) or "no cards"
        text = f"it plays {listed(spend.cards)}, but {player} holds {holds}"
        yield Violation(rule="no-card", text=text, other=player)


def not_adjacent(mover: Mover, path: Sequence[Place]) -> Iterator[Violation]:
    for step, (here, there) in enumerate(pairwise([mover.pawn.at, *path]), 1):
        if there not in mover.neighbours(here):
            text = f"step {step} goes from {here} to {there}, which no link joins"
            yield Violation(rule="not-adjacent", text=text, step=step)


def block_not_adjacent(mover: Mover, path: Sequence[Place]) -> Iterator[Violation]:
    if not path:
        return
    start, end = mover.pawn.at, path[-1]
    own, other = mover.layout.block_of.get(start), mover.layout.block_of.get(end)
    if other in mover.blocks_beside():
        return
    if own is None or other is None:
        text = f"{start if own is None else end} is in no block"
    elif own == other:
        text = f"{end} is in its own block, {own}; it must go to an adjacent one"
    else:
        text = f"no link joins the block {own} to {other}"
    yield Violation(rule="not-adjacent", text=text, other=other, step=len(path))


def too_far(mover: Mover, path: Sequence[Place], spend: Spend) -> Iterator[Violation]:
    """Dice that are still to be rolled count at their best."""
    _, most = spend.steps(mover.modifier)
    if len(path) <= most or not (spend.counters or spend.cards):
        return
    if spend.by_block:
        text = f"the path lists {len(path)} squares; a block move lists only the last"
    else:
        has = f"has at most {most:,}" if spend.unrolled else f"has only {most:,}"
        each = f", with its modifier of {mover.modifier:+}" if mover.modifier else ""
        text = f"it takes {counted(len(path), 'step')} but {has}{each}"
    yield Violation(rule="too-far", text=text, step=most + 1, measured=len(path), limit=most)


def occupied(mover: Mover, path: Sequence[Place]) -> Iterator[Violation]:
    if path and not mover.may_end_on(end := path[-1]):
        others, kind = mover.occupants[end], mover.layout[end]
        yield Violation(
            rule="occupied",
            text=f"{end} is a {kind} square that already holds {listed(others)}",
            other=others[0],
            step=len(path),
            measured=len(others) + 1,
            limit=capacity(kind, mover.rules),
        )
