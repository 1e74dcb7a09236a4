"""One go of a battle, held against the best that could have been played."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from geomove.core.drawable import Drawable
from geomove.core.frozen import FrozenData, FrozenMap
from geomove.core.plain import plain_fields
from geomove.core.play import Play
from geomove.core.text import trimmed
from geomove.core.words import Message, joined, lines
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.events import Go
from geomove.formations.model.pieces import base_count
from geomove.formations.review.reasons import Point, Variation, fault_and_merit

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


class Mark(NamedTuple):
    """A go earns it by giving away that `share` of its side's starting points, or more."""

    share: float
    sign: str
    word: str
    heading: str


MARKS = {
    "inaccuracy": Mark(0.02, "?!", Message("inaccuracy"), Message("Inaccuracies")),
    "mistake": Mark(0.05, "?", Message("mistake"), Message("Mistakes")),
    "blunder": Mark(0.10, "??", Message("blunder"), Message("Blunders")),
}
# Points that differ by no more than this differ only in their rounding.
_ROUNDING = 1e-6


@dataclass(frozen=True, kw_only=True, repr=False)
class ReviewedGo(FrozenData, Drawable):
    """The go `battle.goes[index]`. Its `loss` is what its play gave away against `best`, and its
    `luck` what the dice then gave, both in points for its `side`.

    `score` and `win` are each side's prospects after it. It draws the better play.
    """

    index: int
    best: Play
    loss: float
    luck: float
    mark: str
    score: Mapping[str, float]
    win: Mapping[str, float]
    _go: Go
    _before: Battle = field(compare=False)

    @property
    def turn(self) -> int:
        return self._go.turn

    @property
    def side(self) -> str:
        return self._go.side

    @property
    def play(self) -> Play:
        return self._go.play

    @property
    def name(self) -> str | None:
        """The formation that acted; None for a pass."""
        return self._go.name

    @property
    def advice(self) -> str:
        """The best play in words; "" if it is the one that was made."""
        return self._variations[1].deed if self.loss else ""

    @property
    def reason(self) -> str:
        """Why the best play is better; "" if it is the one that was made."""
        return joined(filter(None, (point.text for point in self._points)), " ")

    def to_dict(self) -> dict[str, Any]:
        """Only a go with a mark is given its `reason`, which takes the planners."""
        keys = ("index", "turn", "side", "name", "play", "best", "loss", "luck", "mark")
        reason = str(self.reason) if self.mark else ""
        return plain_fields(self, *keys, "score", "win", "advice") | {"reason": reason}

    def __str__(self) -> str:
        return str(lines(heading(self), self._told(), "  "))

    def __repr__(self) -> str:
        finding = f"{self.mark or 'loss'} {trimmed(self.loss, 1)}, luck {trimmed(self.luck, 1)}"
        return f"<Go of {self.side} in turn {self.turn}: {finding}>"

    @cached_property
    def _variations(self) -> tuple[Variation, Variation]:
        return Variation(self._before, self.play), Variation(self._before, self.best)

    @cached_property
    def _points(self) -> tuple[Point, Point]:
        nothing = Point(0, "")
        return fault_and_merit(*self._variations, self.loss) if self.loss else (nothing, nothing)

    def _told(self) -> list[str]:
        fault, merit = self._points
        played = joined(filter(None, [self._variations[0].deed, fault.text]), " ")
        better = joined(filter(None, [self.advice, merit.text]), " ")
        return [played, Message("Better: {play}", play=better)] if self.loss else [played]

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.review.maps import draw_advice

        draw_advice(canvas, *self._variations, self._points[1])
        canvas.headline(lines(heading(self), self._told()))


def reviewed_go(index: int, go: Go, before: Battle, after: Battle) -> ReviewedGo:
    side, plays = go.side, before.legal_plays()
    scores = before.expected_scores(plays)
    expected, then = before.evaluate(go.play).score[side], after.evaluate()
    loss = max(_rounded(float(scores.max()) - expected), 0.0)
    points = starting_points(before, side)
    earned = [name for name, mark in MARKS.items() if loss and loss >= mark.share * points]
    return ReviewedGo(
        index=index,
        best=plays[int(scores.argmax())] if loss else go.play,
        loss=loss,
        luck=_rounded(then.score[side] - expected),
        mark=earned[-1] if earned else "",
        score=FrozenMap(then.score),
        win=FrozenMap(then.win),
        _go=go,
        _before=before,
    )


def starting_points(battle: Battle, side: str) -> float:
    """What a side's formations were worth at the start, with those that arrive later."""
    own = (formation for formation in battle.scenario.formations if formation.side == side)
    return sum(base_count(formation) * battle.base_points[formation.name] for formation in own)


def go_of(reviewed: ReviewedGo) -> Go:
    return reviewed._go


def compared(go: ReviewedGo) -> list[tuple[Variation, Point]]:
    """The play made with what is wrong with it, and the best with what it does in its place."""
    return list(zip(go._variations, go._points, strict=True))


def place(go: ReviewedGo) -> str:
    return Message("Turn {turn}, go {number}", turn=go.turn, number=go.index + 1)


def heading(go: ReviewedGo) -> str:
    """Where it came, and what it cost."""
    if not go.loss:
        return Message("{place}: {side} finds the best play", place=place(go), side=go.side)
    cost = Message.plural(
        "{place}: {side} gives away {count} point", "{place}: {side} gives away {count} points",
        count=round(go.loss, 1), place=place(go), side=go.side,
    )  # fmt: skip
    return Message("{cost} ({mark})", cost=cost, mark=MARKS[go.mark].word) if go.mark else cost


def _rounded(points: float) -> float:
    return float(points) if abs(points) > _ROUNDING else 0.0
