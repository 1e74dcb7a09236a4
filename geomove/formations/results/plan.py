"""The plan of a charge, a route or an approach."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from geomove.core.plain import plain, plain_fields
from geomove.core.plan import Plan
from geomove.core.play import Play
from geomove.core.text import counted, trimmed
from geomove.formations.geometry import Point
from geomove.formations.ground import TableState
from geomove.formations.results.verdict import ChainVerdict, chain_text

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class ChainPlan(Plan):
    """A plan of one move or several, with the `verdicts` on them. `turns` are the first's.

    `length` is that of a charge, or else the way of the middle of the scout's front edge. No
    legal charge is shorter than `lower_bound`. `to` is the point aimed for, if there is one.
    """

    before: TableState
    verdict: ChainVerdict | None = None
    nearest: ChainVerdict | None = None
    verdicts: tuple[ChainVerdict, ...] = ()
    target: str | None = None
    to: Point | None = None
    lower_bound: float | None = None

    @classmethod
    def _of(cls, verdicts: Sequence[ChainVerdict], **more: Any) -> ChainPlan:
        """The plan to make those legal moves, one after another."""
        ways = [
            v.length if v.length is not None else v._chain.way if v.turns else 0 for v in verdicts
        ]
        return cls(
            before=verdicts[0].before,
            name=verdicts[0].name,
            status="found",
            length=math.fsum(ways),
            actions=tuple(map(_play, verdicts)),
            verdict=verdicts[0],
            verdicts=tuple(verdicts),
            target=verdicts[-1].target,
            **more,
        )

    @property
    def turns(self) -> tuple[float, ...] | None:
        return None if self.verdict is None else self.verdict.turns

    @property
    def scout(self) -> str | None:
        return None if self.verdict is None else self.verdict.scout

    @property
    def after(self) -> Any:
        """The table once the whole plan is played; None if there is no plan."""
        return self.verdicts[-1].after if self.verdicts else None

    def to_dict(self) -> dict[str, Any]:
        more = plain_fields(self, "target", "to", "turns", "scout")
        # JSON has no infinity: where every way is closed, there is no bound to give.
        bound = None if self.lower_bound == math.inf else plain(self.lower_bound)
        return super().to_dict() | more | {"lower_bound": bound}

    def __str__(self) -> str:
        if self.found:
            return super().__str__()
        if self.target:
            aim = f"charge {self.target}"
        else:
            aim = f"land at {self.before._ground.units.place(self.to)}" if self.to else "get there"
        finding = (
            f"{self.name} cannot {aim}"
            if self.status == "impossible"
            else (f"No way was found for {self.name} to {aim}")
        )
        lines = [f"{finding}: {self.reason}"]
        if self.nearest is not None and self.nearest.violations:
            lines.append(f"  nearest miss: {'; '.join(map(str, self.nearest.violations))}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        aim = f" at {self.target}" if self.target else ""
        length = f", {trimmed(self.length)} UD" if self.length is not None else ""
        return f"<Plan {self.name}{aim}: {self.status}{length}>"

    def _summary(self) -> str:
        def move(verdict: ChainVerdict) -> str:
            chain = f", by {chain_text(verdict.turns, verdict.scout, verdict.end)}"
            return verdict._summary() + chain * bool(verdict.turns)

        if len(self.verdicts) == 1:
            return move(self.verdicts[0])
        lines = [f"  {number}. {move(verdict)}" for number, verdict in enumerate(self.verdicts, 1)]
        return "\n".join([f"takes {counted(len(lines), 'move')}:", *lines])

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.moves import draw_plan

        shown = self.verdicts or ((self.nearest,) if self.nearest is not None else ())
        moves = [(verdict._chain, verdict.violations) for verdict in shown]
        draw_plan(canvas, self.before._ground, self.name, moves, self.target, self.to)
        canvas.headline(str(self))


def _play(verdict: ChainVerdict) -> Play:
    arguments: dict[str, Any] = {key: getattr(verdict, key) for key in ("name", "turns", "scout")}
    return Play("move", arguments | ({"target": verdict.target} if verdict.target else {}))
