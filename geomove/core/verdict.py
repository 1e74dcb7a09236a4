"""The referee's answer."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from geomove.core.drawable import Drawable
from geomove.core.errors import IllegalMove
from geomove.core.plain import plain_fields
from geomove.core.state import State
from geomove.core.words import Message, broken_rule, lines

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas, MovingPiece


@dataclass(frozen=True, kw_only=True)
class Violation:
    """One rule broken once. `step` counts links or steps from 1; `other` is a name."""

    rule: str
    text: str = field(default="", repr=False)
    other: str | None = None
    step: int | None = None
    measured: float | None = None
    limit: float | None = None

    def __str__(self) -> str:
        return str(broken_rule(self.rule, self.text))

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "rule", "other", "step", "measured", "limit") | {
            "text": str(self)
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Drawable):
    """Whether the piece `name` may make a move, and if not, every reason why."""

    before: State
    name: str
    violations: tuple[Violation, ...]

    @property
    def legal(self) -> bool:
        return not self.violations

    @property
    def broken(self) -> frozenset[str]:
        """The ids of the rules broken."""
        return frozenset(violation.rule for violation in self.violations)

    @cached_property
    def after(self) -> Any:
        """The new state. None if the move is illegal, or dice must still be rolled."""
        return self._outcome() if self.legal else None

    @abstractmethod
    def _outcome(self) -> Any:
        """The state were the move to stand, legal or not. None if dice must still be rolled."""

    @abstractmethod
    def _summary(self) -> str:
        """What a legal move does, to follow the piece's name: "lands at (1, 2)"."""

    def _told(self) -> str:
        """The move as a record tells it."""
        return Message("{name} {does}", name=self.name, does=self._summary())

    def _paint_moving_piece(self, canvas: Canvas) -> MovingPiece | None:
        """Paint the scene with the piece about to set out; None if it goes nowhere."""
        return None

    def _require(self) -> None:
        if not self.legal:
            raise IllegalMove(self)

    def __bool__(self) -> bool:
        return self.legal

    def _finding(self) -> str:
        """That it is legal, and what it does; or else each rule that it breaks."""
        if self.legal:
            return Message("Legal: {name} {does}", name=self.name, does=self._summary())
        reasons = (broken_rule(violation.rule, violation.text) for violation in self.violations)
        return lines(Message("Illegal for {name}:", name=self.name), reasons, "  ")

    def __str__(self) -> str:
        return str(self._finding())

    def __repr__(self) -> str:
        finding = "legal" if self.legal else f"illegal ({', '.join(sorted(self.broken))})"
        return f"<Verdict {self.name}: {finding}>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "legal": self.legal,
            "broken": sorted(self.broken),
            "violations": [violation.to_dict() for violation in self.violations],
        }


V = TypeVar("V", bound=Verdict)


def required(verdict: V) -> V:
    """The verdict if it is legal, or else IllegalMove."""
    verdict._require()
    return verdict


def outcome(verdict: Verdict) -> Any:
    """The state were the move to stand, legal or not."""
    return verdict.after if verdict.legal else verdict._outcome()


def told(verdict: Verdict) -> str:
    """The move as a record tells it, with no word of whether it is legal."""
    return verdict._told()


def paint_moving_piece(verdict: Verdict, canvas: Canvas) -> MovingPiece | None:
    """Paint the scene with the piece about to set out; None if it goes nowhere."""
    return verdict._paint_moving_piece(canvas)
