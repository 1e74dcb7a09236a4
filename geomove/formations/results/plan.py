"""The plan of a charge, a route or an approach, and that of several charges together."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from geomove.core.plain import plain, plain_fields
from geomove.core.play import Play
from geomove.core.results import Plan
from geomove.core.text import trimmed
from geomove.core.verdict import Violation, told
from geomove.core.words import Message, lines, listing, numbered
from geomove.formations.model.geometry import Point
from geomove.formations.model.path import Turns
from geomove.formations.model.position import position_of
from geomove.formations.results.charts import Charted
from geomove.formations.results.verdict import MoveVerdict, move_of, nearest_miss, remarks_on

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class MovePlan(Plan, Charted):
    """A plan of one move or several, with the `verdicts` on them. `turns` are the first's.

    `length` is that of a charge, or else the way of the middle of the scout's front edge. No
    legal charge is shorter than `lower_bound`. `to` is the point aimed for, if there is one.
    """

    verdict: MoveVerdict | None = None
    nearest: MoveVerdict | None = None
    verdicts: tuple[MoveVerdict, ...] = ()
    target: str | None = None
    to: Point | None = None
    lower_bound: float | None = None

    @property
    def turns(self) -> Turns | None:
        return None if self.verdict is None else self.verdict.turns

    @property
    def scout(self) -> str | None:
        return None if self.verdict is None else self.verdict.scout

    @property
    def edge(self) -> str | None:
        """The target's edge that it charges."""
        return self.verdicts[-1].edge if self.verdicts else None

    @property
    def odds(self) -> Fraction | None:
        """The chance that the dice bring its charge in range."""
        return self.verdicts[-1].odds if self.verdicts else None

    @property
    def after(self) -> Any:
        """The table once the whole plan is played; None if there is no plan."""
        return self.verdicts[-1].after if self.verdicts else None

    def to_dict(self) -> dict[str, Any]:
        more = plain_fields(self, "target", "to", "turns", "scout", "edge", "odds")
        # JSON has no infinity: where every way is closed, there is no bound to give.
        bound = None if self.lower_bound == math.inf else plain(self.lower_bound)
        return super().to_dict() | more | {"lower_bound": bound}

    def __str__(self) -> str:
        if self.found:
            return super().__str__()
        miss = [] if self._undeclared else nearest_miss(self.nearest)
        return str(lines(refusal(self), miss, "  "))

    def __repr__(self) -> str:
        aim = f" at {self.target}" if self.target else ""
        length = f", {trimmed(self.length)} UD" if self.length is not None else ""
        return f"<Plan {self.name}{aim}: {self.status}{length}>"

    @property
    def _undeclared(self) -> list[Violation]:
        """Why its charge may not be declared, if it may not."""
        ids = {rule.id for rule in position_of(self.before).motion.book.declaring}
        return (
            [v for v in self.nearest.violations if v.rule in ids]
            if self.nearest is not None
            else []
        )

    def _summary(self) -> str:
        if len(self.verdicts) == 1:
            [verdict] = self.verdicts
            return lines(move_of(verdict).in_words(), remarks_on(verdict), "  ")
        moves = (move_of(verdict).as_item() for verdict in self.verdicts)
        count = len(self.verdicts)
        heading = Message.plural("takes {count} move:", "takes {count} moves:", count=count)
        return lines(heading, numbered(moves), "  ")

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.moves import draw_plan, draw_undeclared

        canvas.headline(str(self))
        if self.nearest is not None and self._undeclared:
            draw_undeclared(canvas, move_of(self.nearest), self._undeclared)
            return
        shown = self.verdicts or ((self.nearest,) if self.nearest is not None else ())
        moves = [(move_of(verdict), verdict.violations) for verdict in shown]
        draw_plan(canvas, position_of(self.before), self.name, moves, self.target, self.to)
        self._paint_ways(canvas)


def refusal(plan: MovePlan) -> str:
    """One line on a plan that was not found."""
    if plan.target:
        aim = Message("charge {target}", target=plan.target)
    elif plan.to:
        aim = Message("land at {place}", place=position_of(plan.before).units.place(plan.to))
    else:
        aim = Message("get there")
    values = {"name": plan.name, "aim": aim, "reason": plan.reason}
    if plan.status == "impossible":
        return Message("{name} cannot {aim}: {reason}", **values)
    return Message("No way was found for {name} to {aim}: {reason}", **values)


def plan_of(verdicts: Sequence[MoveVerdict], **more: Any) -> MovePlan:
    """The plan to make those legal moves, one after another."""
    return MovePlan(
        before=verdicts[0].before,
        name=verdicts[0].name,
        status="found",
        length=math.fsum(move_of(verdict).length for verdict in verdicts),
        actions=tuple(map(_play, verdicts)),
        verdict=verdicts[0],
        verdicts=tuple(verdicts),
        target=verdicts[-1].target,
        **more,
    )


def _play(verdict: MoveVerdict) -> Play:
    arguments: dict[str, Any] = {key: getattr(verdict, key) for key in ("name", "turns", "scout")}
    charge = {"target": verdict.target, **move_of(verdict).choices} if verdict.target else {}
    return Play("move", arguments | charge)


@dataclass(frozen=True, kw_only=True, repr=False)
class JointPlan(MovePlan):
    """`verdicts` and `actions` are in the order of play. `name` and `target` are the first's."""

    _pairs: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        names = listing(name for name, _ in self._pairs)
        if self.found:
            charges = numbered(map(told, self.verdicts))
            return str(lines(Message("In this order:"), charges, "  "))
        values = {"names": names, "reason": self.reason}
        if self.status == "impossible":
            return str(Message("{names} cannot all charge: {reason}", **values))
        return str(Message("No way was found for {names} all to charge: {reason}", **values))

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.tactics import draw_together

        position = position_of(self.before)
        names = [name for pair in self._pairs for name in pair]
        draw_together(canvas, position, names, [move_of(verdict) for verdict in self.verdicts])
        canvas.headline(str(self))


def joint_plan_of(verdicts: Sequence[MoveVerdict]) -> JointPlan:
    plan = plan_of(verdicts)
    given: dict[str, Any] = {field.name: getattr(plan, field.name) for field in fields(plan)}
    pairs = tuple((verdict.name, str(verdict.target)) for verdict in verdicts)
    given["target"] = verdicts[0].target
    return JointPlan(**given, _pairs=pairs)
