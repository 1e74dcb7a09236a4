"""What `check`, `route`, `reach` and `report` give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from geomove.core.plain import plain, plain_fields
from geomove.core.plan import Plan
from geomove.core.reach import MappedReach
from geomove.core.report import Report
from geomove.core.sheet import Sheet
from geomove.core.text import counted, listed, percent
from geomove.core.verdict import Verdict
from geomove.pawns import planning
from geomove.pawns.attributes import Attribute, Spend
from geomove.pawns.pieces import Pawn, Place
from geomove.pawns.rules import Mover

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas
    from geomove.core.draw.motion import Motion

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
        return pawn._with(at=self._at, spent=(*pawn.spent, *counters))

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
        if not self.path:
            return f"stays on {self._at}, using {self._spend}"
        if self._spend.by_block:
            return f"moves a block, to {self._at} in {self._mover.layout.block_of[self._at]}"
        chance = f", if the dice allow: {_chance(self.odds)}" if 0 < self.odds < 1 else ""
        return f"takes {counted(len(self.path), 'step')} to {self._at}, using {self._spend}{chance}"

    def _paint_motion(self, canvas: Canvas) -> Motion | None:
        from geomove.pawns.draw import overlays, pawns

        if not self.path:
            return None
        mover = self._mover
        cast(Any, self.before).remove(self.name)._paint(canvas)
        overlays.path(canvas, mover, self.path, self._spend, self.violations)
        return pawns.motion(canvas, mover.layout, mover.pawn, mover.players, self.path)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.pawns.draw import overlays

        self.before._paint(canvas)
        overlays.path(canvas, self._mover, self.path, self._spend, self.violations)
        canvas.headline(str(self))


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
        assert self.verdict is not None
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
        lines = [f"  {_chance(odds)}: {squares}" for odds, squares in self._by_odds()]
        return "\n".join([self._headline(), *lines])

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
        return [(odds, listed(groups[odds], most=_SQUARES_LISTED)) for odds in ordered]

    def _headline(self) -> str:
        if self.reason:
            return f"{self.name} cannot move: {self.reason}"
        others, sure = len(self) - 1, len(self.sure) - 1
        surely = f", {sure:,} of them surely" if sure < others else ""
        return f"{self.name} can reach {counted(others, 'other square')}{surely}"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.pawns.draw import overlays

        self.before._paint(canvas)
        overlays.reach(canvas, self._mover, self.costs, self.odds)
        canvas.headline(self._headline())


@dataclass(frozen=True, kw_only=True, repr=False)
class BoardReport(Report):
    """Each pawn's reach with all that it can spend: now, or else in its player's next turn."""

    reaches: tuple[BoardReach, ...] = field(compare=False)

    @cached_property
    def sheets(self) -> tuple[Sheet, ...]:
        columns = ("pawn", "player", "at", "attributes", "counters", "cards", "sure", "possible")
        odds = tuple(
            (reach.name, _chance(odds), squares)
            for reach in self.reaches
            for odds, squares in reach._by_odds()
        )
        return (
            Sheet("Pawns", columns, tuple(map(self._row, self.reaches))),
            Sheet("Reach in one move", ("pawn", "odds", "squares"), odds),
        )

    def _row(self, reach: BoardReach) -> tuple[str, ...]:
        pawn = self.state[reach.name]
        lists = (pawn.attributes, pawn.spent, planning.everything(reach._mover).cards)
        attributes, counters, cards = (", ".join(map(str, items)) for items in lists)
        attributes += f" ({reach._mover.modifier:+})" if reach._mover.modifier else ""
        counts = f"{len(reach.sure) - 1:,}", f"{len(reach) - 1:,}"
        return pawn.name, pawn.player, str(pawn.at), attributes, counters, cards, *counts

    def _paint(self, canvas: Canvas) -> None:
        from geomove.pawns.draw import overlays

        self.state._paint(canvas)
        overlays.reaches(canvas, [(reach._mover, reach.odds) for reach in self.reaches])
        canvas.headline("Where each pawn can end one move\nFilled: surely. Open: on a good roll.")


def _chance(odds: Fraction) -> str:
    if odds == 1:
        return "sure"
    return f"{odds} ({percent(odds)})" if odds.denominator < 10**6 else percent(odds)
