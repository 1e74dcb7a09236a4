"""What `check`, `route`, `reach` and `report` give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from geomove.core.drawable import paint
from geomove.core.plain import plain, plain_fields
from geomove.core.results import MappedReach, Plan, Report
from geomove.core.sheet import Sheet
from geomove.core.verdict import Verdict
from geomove.core.words import Message, joined, lines, listing, number, percentage, valued
from geomove.pawns import planning
from geomove.pawns.attributes import Attribute, Spend, attribute_words
from geomove.pawns.pieces import Pawn, Place, with_roll
from geomove.pawns.rules import Mover

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas, MovingPiece

_SQUARES_LISTED = 40


@dataclass(frozen=True, kw_only=True, repr=False)
class BoardVerdict(Verdict):
    """The verdict on a `path`. Until dice are rolled, legal means that the best roll would do."""

    path: tuple[Place, ...]
    _mover: Mover = field(compare=False)
    _spend: Spend
    _carry_out: Callable[[Pawn, tuple[int, ...]], Any] = field(compare=False)

    @property
    def end(self) -> Pawn:
        """The pawn where the path ends, legal or not, with counters on what it has used."""
        pawn = self._mover.pawn
        counters = (Counter(self._spend.counters) & Counter(pawn.ready)).elements()
        return replace(pawn, at=self._at, spent=(*pawn.spent, *counters), rolled=())

    @property
    def _at(self) -> Place:
        return self.path[-1] if self.path else self._mover.pawn.at

    @property
    def use(self) -> tuple[Attribute, ...]:
        return self._spend.use

    @property
    def cards(self) -> tuple[int, ...]:
        return self._spend.cards

    @property
    def rolls(self) -> tuple[int, ...] | None:
        return self._spend.rolls

    @cached_property
    def odds(self) -> Fraction:
        """The chance that the move stands once its dice are rolled."""
        return self._spend.odds(self._mover.modifier, len(self.path)) if self.legal else Fraction(0)

    def to_dict(self) -> dict[str, Any]:
        move = plain_fields(self, "path", "use", "cards", "rolls", "odds")
        return super().to_dict() | move | {"at": plain(self._at)}

    def _outcome(self) -> Any:
        return None if self._spend.unrolled else self._carry_out(self.end, self.cards)

    def _summary(self) -> str:
        at, spent = self._at, self._spend.words()
        if not self.path:
            return Message("stays on {at}, using {spent}", at=at, spent=spent)
        if self._spend.by_block:
            if (block := self._mover.layout.block_of.get(at)) is None:
                return Message("moves a block, to {at}", at=at)
            return Message("moves a block, to {at} in {block}", at=at, block=block)
        move = Message.plural(
            "takes {count} step to {at}, using {spent}",
            "takes {count} steps to {at}, using {spent}",
            count=len(self.path), at=at, spent=spent,
        )  # fmt: skip
        if 0 < self.odds < 1:
            return Message("{move}, if the dice allow: {odds}", move=move, odds=_chance(self.odds))
        return move

    def _paint_moving_piece(self, canvas: Canvas) -> MovingPiece | None:
        from geomove.pawns.draw import overlays, pawns

        if not self.path:
            return None
        mover = self._mover
        paint(cast(Any, self.before).remove(self.name), canvas)
        overlays.path(canvas, mover, self.path, self._spend, self.violations)
        return pawns.moving_piece(canvas, mover.layout, mover.pawn, mover.players, self.path)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.pawns.draw import overlays

        paint(self.before, canvas)
        overlays.path(canvas, self._mover, self.path, self._spend, self.violations)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class RollVerdict(BoardVerdict):
    """The verdict on rolling a pawn's dice ahead of its move."""

    @property
    def end(self) -> Pawn:
        """The pawn with counters on its dice, and their totals kept."""
        pawn, totals = super().end, iter(self.rolls or ())
        rolled = [a if isinstance(a, int) else next(totals) for a in self.use]
        # A forced roll of spent dice takes the place of the last one.
        return with_roll(with_roll(pawn, rolled), (*self._mover.pawn.rolled, *rolled))

    def _summary(self) -> str:
        steps, _ = self._spend.steps(self._mover.modifier)
        return Message.plural(
            "rolls {dice}, and has {count} step to move",
            "rolls {dice}, and has {count} steps to move",
            count=steps, dice=listing(self.use),
        )  # fmt: skip


@dataclass(frozen=True, kw_only=True, repr=False)
class BoardPlan(Plan):
    """One move `to` a square: its `path`, what to `use`, the `cards` to play, and the `odds`."""

    to: Place
    path: tuple[Place, ...] = ()
    use: tuple[Attribute, ...] = ()
    cards: tuple[int, ...] = ()
    odds: Fraction = Fraction(0)

    @property
    def legs(self) -> tuple[tuple[Place, ...], ...]:
        return (self.path,) if self.found else ()

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | plain_fields(self, "to", "path", "legs", "use", "cards", "odds")

    def _summary(self) -> str:
        assert isinstance(self.verdict, BoardVerdict)
        return self.verdict._summary()


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class BoardReach(MappedReach[Place, int]):
    """Maps each square where the pawn may end to its steps; `odds` maps it to its chance.

    `reason` says why, if the pawn cannot move at all.
    """

    odds: Mapping[Place, Fraction]
    reason: str = ""
    _mover: Mover

    @property
    def sure(self) -> tuple[Place, ...]:
        """The squares that it reaches on any roll."""
        return tuple(square for square, odds in self.odds.items() if odds == 1)

    def __str__(self) -> str:
        rows = (joined([_chance(odds), squares], ": ") for odds, squares in self._by_odds())
        return str(lines(self._headline(), rows, "  "))

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        for entry, square in zip(data["places"], self.costs, strict=True):
            entry["odds"] = plain(self.odds[square])
        return data | {"reason": self.reason}

    def _by_odds(self) -> list[tuple[Fraction, str]]:
        """The squares other than the start, listed from the best odds down."""
        groups: dict[Fraction, list[str]] = {}
        for square, odds in self.odds.items():
            if square != self._mover.pawn.at:
                # Without its space, a (column,row) is never split over two lines.
                text = square if isinstance(square, str) else f"({square[0]},{square[1]})"
                groups.setdefault(odds, []).append(text)
        ordered = sorted(groups, reverse=True)
        return [(odds, listing(groups[odds], most=_SQUARES_LISTED)) for odds in ordered]

    def _headline(self) -> str:
        if self.reason:
            return Message("{name} cannot move: {reason}", name=self.name, reason=self.reason)
        others, sure = len(self) - 1, len(self.sure) - 1
        reach = Message.plural(
            "{name} can reach {count} other square",
            "{name} can reach {count} other squares",
            count=others, name=self.name,
        )  # fmt: skip
        if sure == others:
            return reach
        return Message("{reach}, {sure} of them surely", reach=reach, sure=number(sure))

    def _paint(self, canvas: Canvas) -> None:
        from geomove.pawns.draw import overlays

        paint(self.before, canvas)
        overlays.reach(canvas, self._mover, self.costs, self.odds)
        canvas.headline(self._headline())


@dataclass(frozen=True, kw_only=True, repr=False)
class BoardReport(Report):
    """Each pawn's reach with all that it can spend: now, or else in its player's next turn."""

    reaches: tuple[BoardReach, ...] = field(compare=False)

    @cached_property
    def sheets(self) -> tuple[Sheet, ...]:
        pawn = Message("pawn")
        pawns = (pawn, Message("player"), Message.within("square", "at"), Message("attributes"))
        pawns_left = Message("counters"), Message("cards")
        counts = Message.within("squares", "sure"), Message.within("squares", "possible")
        odds = tuple(
            (reach.name, _chance(odds), squares)
            for reach in self.reaches
            for odds, squares in reach._by_odds()
        )
        return (
            Sheet(
                Message("Pawns"),
                (*pawns, *pawns_left, *counts),
                tuple(map(self._row, self.reaches)),
            ),
            Sheet(Message("Reach in one move"), (pawn, Message("odds"), Message("squares")), odds),
        )

    def _row(self, reach: BoardReach) -> tuple[str, ...]:
        pawn, mover = self.state[reach.name], reach._mover
        lists = (pawn.attributes, pawn.spent, planning.everything(mover).cards)
        attributes, counters, cards = (joined(map(attribute_words, items)) for items in lists)
        if mover.modifier:
            attributes = joined([attributes, f"({mover.modifier:+})"], " ")
        at = valued(joined([pawn.at]), pawn.at)
        counts = number(len(reach.sure) - 1), number(len(reach) - 1)
        return pawn.name, pawn.player, at, attributes, counters, cards, *counts

    def _paint(self, canvas: Canvas) -> None:
        from geomove.pawns.draw import overlays

        paint(self.state, canvas)
        overlays.reaches(canvas, [(reach._mover, reach.odds) for reach in self.reaches])
        key = Message("Filled: surely. Open: on a good roll.")
        canvas.headline(lines(Message("Where each pawn can end one move"), [key]))


def _chance(odds: Fraction) -> str:
    if odds == 1:
        return valued(Message("sure"), odds)
    if odds.denominator >= 10**6:
        return percentage(odds)
    return valued(joined([f"{odds} (", percentage(odds), ")"], ""), odds)
