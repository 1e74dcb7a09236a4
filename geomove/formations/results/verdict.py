"""The verdict on a simple move or a charge, and what a player should know of a legal one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from shapely.geometry.base import BaseGeometry

from geomove.core.plain import plain, plain_fields
from geomove.core.verdict import Verdict, Violation
from geomove.core.words import Message, broken_rule, joined, lines, listing, quantity, valued
from geomove.formations.model.contacts import Contact, edge_of
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import position_of
from geomove.formations.model.units import Units
from geomove.formations.rules.book import tightest
from geomove.formations.rules.move import Move

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas, MovingPiece

# With less than this to spare, a hand cannot be sure of laying a move.
TIGHT_MM = 1.0


@dataclass(frozen=True, kw_only=True, repr=False)
class Margined(Verdict):
    """A verdict that can say how much room its move has to spare."""

    _move: Move | None = None

    @property
    def margin(self) -> float | None:
        """The least room to spare, in UD. None if the move is illegal, or goes nowhere."""
        return self._tightest[0]

    @property
    def tightest(self) -> Violation | None:
        """The rule and the piece that leave the `margin`, with what is measured and its limit."""
        return self._tightest[1]

    @cached_property
    def _tightest(self) -> tuple[float, Violation] | tuple[None, None]:
        move = self._move
        found = tightest(move) if self.legal and move and move.path.turns else None
        return found or (None, None)


@dataclass(frozen=True, kw_only=True, repr=False)
class MoveVerdict(Margined):
    """The verdict on a simple move or a charge. `length` is None unless it is a charge."""

    _move: Move

    @property
    def turns(self) -> Turns:
        return self._move.path.turns

    @property
    def scout(self) -> str:
        return self._move.path.scout

    @property
    def target(self) -> str | None:
        return None if self._move.target is None else self._move.target.name

    @property
    def length(self) -> float | None:
        return None if self._move.target is None else self._move.length

    @property
    def edge(self) -> str | None:
        """The target's edge that a charge is made on: "front", "left", "right" or "rear"."""
        return self._move.edge

    @property
    def odds(self) -> Fraction | None:
        """The chance that a charge's dice bring it in range: 1 or 0 once they have fallen."""
        return self._move.odds

    @property
    def hindered(self) -> bool:
        """Whether it is a charge by wheels or pivots that slow terrain hinders."""
        return bool(self._move.hindrances)

    @property
    def counter_charge(self) -> bool:
        """Whether it turns on an enemy that it is already fighting, under declared engagement."""
        return self._move.counters

    @property
    def links(self) -> tuple[BaseGeometry, ...]:
        """The ground of each link or step. A charge's last is cut to its run, and may be empty."""
        return tuple(map(self._move.path.ground_of, range(1, len(self.turns) + 1)))

    @property
    def end(self) -> Formation:
        """The formation as landed, whether that is legal or not."""
        return self._move.end

    @property
    def contacts(self) -> tuple[Contact, ...]:
        """Each enemy that it ends engaged with, the nearest first."""
        return self._move.contacts

    def to_dict(self) -> dict[str, Any]:
        move = plain_fields(self, "turns", "scout", "target", "length", "edge", "odds")
        move |= plain_fields(self, "margin", "tightest", "contacts", "hindered", "counter_charge")
        landing = dict(zip(("x", "y", "facing"), plain(footprint(self.end).pose), strict=True))
        return super().to_dict() | move | landing

    def __str__(self) -> str:
        return str(lines(self._finding(), remarks_on(self, margin=False), "  "))

    def _outcome(self) -> Any:
        if self.legal:
            return self._move.after.table
        landed = self.before.replace(self.name, at=self.end.at, facing=self.end.facing)
        return self._move.with_engagements(position_of(landed)).table

    def _summary(self) -> str:
        return self._move.outcome_in_words()

    def _told(self) -> str:
        return self._move.told()

    def _paint_moving_piece(self, canvas: Canvas) -> MovingPiece | None:
        from geomove.formations.draw.moves import draw_motion

        return draw_motion(canvas, self._move) if self.turns or self.counter_charge else None

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.moves import draw_plan

        moves = [(self._move, self.violations)]
        draw_plan(canvas, self._move.position, self.name, moves, self.target, None)
        canvas.headline(str(self))


def verdict_on(move: Move, violations: tuple[Violation, ...]) -> MoveVerdict:
    table, name = move.position.table, move.path.mover.name
    return MoveVerdict(before=table, name=name, violations=violations, _move=move)


def move_of(verdict: MoveVerdict) -> Move:
    """The move that was judged, which is not among the names promised to users."""
    return verdict._move


def remarks_on(verdict: MoveVerdict, margin: bool = True) -> Iterator[str]:
    """Lines on whom a charge meets and barely sees, and on how much room a move has to spare."""
    move = move_of(verdict)
    if verdict.legal and move.target is not None and verdict.turns:
        yield from on_contacts(move)
    yield from move.on_sight()
    if margin and verdict.margin is not None and verdict.tightest is not None:
        yield on_margin(move.position.units, verdict.margin, verdict.tightest)


def nearest_miss(verdict: Verdict | None) -> list[str]:
    """A line on what is wrong with the move that came closest, if anything is."""
    if verdict is None or verdict.legal:
        return []
    faults = (broken_rule(violation.rule, violation.text) for violation in verdict.violations)
    return [Message("nearest miss: {faults}", faults=joined(faults, "; "))]


def contacts_met(contacts: Sequence[Contact]) -> str:
    return listing(edge_of(contact.name, contact.edge) for contact in contacts)


def on_contacts(move: Move) -> Iterator[str]:
    # The words for a charge that is aligned already name one edge.
    if len(move.contacts) > (1 if move.position.motion.aligns else 0):
        met = contacts_met(move.contacts)
        if halters := move.halted_by():
            yield Message("it meets {edges}, halted by {names}", edges=met, names=listing(halters))
        else:
            yield Message("it meets {edges}", edges=met)


def is_tight(units: Units, margin: float) -> bool:
    return margin + TOLERANCE < TIGHT_MM / units.ud_mm


def in_mm(units: Units, margin: float) -> str:
    """A margin as a hand feels it. It is rounded down, and stands for its value in UD."""
    return valued(quantity(int((margin + TOLERANCE) * units.ud_mm * 10) / 10, "mm", 1), margin)


def on_margin(units: Units, margin: float, tightest: Violation) -> str:
    values = {"margin": in_mm(units, margin), "where": broken_rule(tightest.rule, tightest.text)}
    if is_tight(units, margin):
        return Message("it is tight, with {margin} to spare: {where}", **values)
    return Message("it has {margin} to spare", margin=values["margin"])
