"""The rules of a move, one function each, and the faults of a position that no game could reach."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from geomove.core.dice import dice_of
from geomove.core.errors import Fault
from geomove.core.fields import read_list, read_name
from geomove.core.names import spelt_two_ways, suggestion, used_twice
from geomove.core.text import brief, counted, listed
from geomove.core.verdict import Violation
from geomove.core.words import Message, joined, listing
from geomove.pawns.attributes import (
    CARDS,
    NONE,
    Attribute,
    Spend,
    attribute_words,
    once_a_turn,
    read_cards,
)
from geomove.pawns.layout import Layout
from geomove.pawns.pieces import Pawn, Place, Rules


@dataclass(frozen=True, eq=False)
class Mover:
    """A pawn about to move, with all that the rules ask about.

    `due` names the pawn that has rolled and has yet to move, if there is one.
    """

    pawn: Pawn
    hand: tuple[int, ...]
    players: tuple[str, ...]
    turn: str | None
    layout: Layout
    rules: Rules
    occupants: Mapping[Place, Sequence[str]]
    due: str | None = None

    @property
    def modifier(self) -> int:
        return self.pawn.modifier + self.layout.modifiers.get(self.pawn.at, 0)

    def spending(self, spend: Spend) -> Spend:
        """`spend`, with what the pawn has rolled beforehand."""
        return replace(spend, kept=self.pawn.rolled) if self.pawn.rolled else spend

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
    yield from roll_waiting(mover)


def not_your_turn(pawn: Pawn, turn: str | None) -> Iterator[Violation]:
    if pawn.player != turn:
        text = Message("it is {turn}'s turn, not {player}'s", turn=turn, player=pawn.player)
        yield Violation(rule="not-your-turn", text=text, other=turn)


def immobile(pawn: Pawn) -> Iterator[Violation]:
    if NONE in pawn.attributes:
        yield Violation(rule="immobile", text=Message("it has 'none', so it cannot move at all"))


def roll_waiting(mover: Mover) -> Iterator[Violation]:
    if mover.due not in (None, mover.pawn.name):
        text = Message("{name} has rolled, and must move first", name=mover.due)
        yield Violation(rule="roll-waiting", text=text, other=mover.due)


def no_attribute(pawn: Pawn, spend: Spend) -> Iterator[Violation]:
    wanted = Counter(spend.counters)
    wanted.update({attribute for attribute in spend.use if not once_a_turn(attribute)})
    if spend.cards:
        wanted[CARDS] = 1
    texts = [
        Message(
            "it uses {count} of the attribute {attribute} but has {held}",
            count=wanted[attribute], attribute=_quoted(attribute), held=held,
        )
        if (held := pawn.attributes.count(attribute))
        else Message("it does not have the attribute {attribute}", attribute=_quoted(attribute))
        for attribute in sorted(wanted - Counter(pawn.attributes), key=str)
    ]  # fmt: skip
    if not spend.count:
        texts.append(Message("it uses nothing; a move needs an attribute or a card"))
    if spend.by_block and spend.count > 1:
        texts.append(Message("a block move is used alone"))
    for text in texts:
        yield Violation(rule="no-attribute", text=text)


def spent(pawn: Pawn, spend: Spend) -> Iterator[Violation]:
    for attribute in Counter(spend.counters) - Counter(pawn.ready):
        if attribute in pawn.spent:
            text = Message(
                "its attribute {attribute} has a counter until {player}'s next turn",
                attribute=_quoted(attribute), player=pawn.player,
            )  # fmt: skip
            if pawn.rolled and dice_of(attribute):
                text = Message(
                    "its attribute {attribute} has a counter; what it rolled counts by itself",
                    attribute=_quoted(attribute),
                )
            yield Violation(rule="spent", text=text)


def no_card(mover: Mover, spend: Spend) -> Iterator[Violation]:
    if Counter(spend.cards) - Counter(mover.hand):
        player, cards, hand = mover.pawn.player, listing(spend.cards), listing(mover.hand)
        text = (
            Message(
                "it plays {cards}, but {player} holds {hand}", cards=cards, player=player, hand=hand
            )
            if hand
            else Message(
                "it plays {cards}, but {player} holds no cards", cards=cards, player=player
            )
        )
        yield Violation(rule="no-card", text=text, other=player)


def not_adjacent(mover: Mover, path: Sequence[Place]) -> Iterator[Violation]:
    for step, (here, there) in enumerate(pairwise([mover.pawn.at, *path]), 1):
        if there not in mover.neighbours(here):
            text = Message(
                "step {step} goes from {here} to {there}, which no link joins",
                step=step, here=here, there=there,
            )  # fmt: skip
            yield Violation(rule="not-adjacent", text=text, step=step)


def block_not_adjacent(mover: Mover, path: Sequence[Place]) -> Iterator[Violation]:
    if not path:
        return
    start, end = mover.pawn.at, path[-1]
    own, other = mover.layout.block_of.get(start), mover.layout.block_of.get(end)
    if other in mover.blocks_beside():
        return
    if own is None or other is None:
        text = Message("{at} is in no block", at=start if own is None else end)
    elif own == other:
        text = Message(
            "{at} is in its own block, {own}; it must go to an adjacent one", at=end, own=own
        )
    else:
        text = Message("no link joins the block {own} to {other}", own=own, other=other)
    yield Violation(rule="not-adjacent", text=text, other=other, step=len(path))


def too_far(mover: Mover, path: Sequence[Place], spend: Spend) -> Iterator[Violation]:
    """Dice that are still to be rolled count at their best."""
    _, most = spend.steps(mover.modifier)
    count = len(path)
    if count <= most or not spend.count:
        return
    if spend.by_block:
        text = Message(
            "the path lists {count} squares; a block move lists only the last", count=count
        )
    elif spend.unrolled:
        text = Message.plural(
            "it takes {count} step but has at most {most}",
            "it takes {count} steps but has at most {most}",
            count=count, most=most,
        )  # fmt: skip
    else:
        text = Message.plural(
            "it takes {count} step but has only {most}",
            "it takes {count} steps but has only {most}",
            count=count, most=most,
        )  # fmt: skip
    if mover.modifier and not spend.by_block:
        signed = f"{mover.modifier:+}"
        text = Message("{reason}, with its modifier of {modifier}", reason=text, modifier=signed)
    yield Violation(rule="too-far", text=text, step=most + 1, measured=count, limit=most)


def occupied(mover: Mover, path: Sequence[Place]) -> Iterator[Violation]:
    if path and not mover.may_end_on(end := path[-1]):
        others, kind = mover.occupants[end], mover.layout[end]
        names = listing(others)
        text = (
            Message("{at} is a double square that already holds {names}", at=end, names=names)
            if kind == "double"
            else Message("{at} is a normal square that already holds {names}", at=end, names=names)
        )
        yield Violation(
            rule="occupied",
            text=text,
            other=others[0],
            step=len(path),
            measured=len(others) + 1,
            limit=capacity(kind, mover.rules),
        )


def _quoted(attribute: Attribute) -> object:
    if isinstance(attribute, int):
        return attribute
    return joined(["'", attribute_words(attribute), "'"], "")


def read_players(value: object) -> tuple[str, ...]:
    fix = 'Give their names in the order of play, such as ["red", "blue"].'
    return tuple(map(read_name, read_list(value, fix)))


def read_hands(value: object) -> dict[str, tuple[int, ...]]:
    if not isinstance(value, Mapping):
        raise ValueError("Give each player's cards, such as { red = [2, 3] }.")
    hands = {read_name(player): read_cards(cards) for player, cards in value.items()}
    if len(hands) < len(value):
        raise ValueError("Give each player one hand.")
    return hands


def occupants(pawns: Sequence[Pawn]) -> dict[Place, list[str]]:
    """The names of the pawns on each square that has any."""
    names: dict[Place, list[str]] = {}
    for pawn in pawns:
        names.setdefault(pawn.at, []).append(pawn.name)
    return names


def player_faults(
    players: Sequence[str], turn: str | None, hands: Mapping[str, object], pawns: Sequence[Pawn]
) -> Iterator[Fault]:
    yield from used_twice(players, "player")
    yield from spelt_two_ways((("players", player) for player in players), "player")
    named = [(f"pawn {brief(pawn.name)}", "player", pawn.player) for pawn in pawns]
    named += [("", "hands", player) for player in hands]
    named += [] if turn is None else [("", "turn", turn)]
    known = dict.fromkeys(players)
    fixes: dict[str, str] = {}
    for entry, field, player in named:
        if player not in known:
            if player not in fixes and len(fixes) < 20:  # a suggestion is slow to find
                fixes[player] = suggestion(player, known)
            problem = f"names {brief(player)}, who is not among the 'players'"
            yield Fault(problem, entry, field, fixes.get(player, ""))


def pawn_faults(pawns: Sequence[Pawn], layout: Layout, rules: Rules) -> Iterator[Fault]:
    yield from used_twice((pawn.name for pawn in pawns), "pawn")
    for pawn in [pawn for pawn in pawns if pawn.rolled][1:]:
        fix = "Only the pawn that moves next keeps a roll."
        yield Fault("is given for a second pawn", f"pawn {brief(pawn.name)}", "rolled", fix)
    yield from layout.missing((pawn.at, f"pawn {brief(pawn.name)}", "at") for pawn in pawns)
    for square, names in occupants(pawns).items():
        kind = layout.get(square)
        if kind and not has_room(kind, len(names), rules):
            problem = f"puts {listed(map(repr, names))} on the {kind} square {square!r}"
            fix = f"It holds {counted(capacity(kind, rules) or 0, 'pawn')}; move the rest."
            yield Fault(problem, f"pawn {brief(names[-1])}", "at", fix)
