"""What comes of a flight."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import shapely

from geomove.core.plain import plain_fields
from geomove.core.plan import Status
from geomove.core.play import Play
from geomove.core.text import counted
from geomove.core.verdict import Verdict
from geomove.formations.chain import Chain
from geomove.formations.ground import TableState
from geomove.formations.losses import PANIC_A_BASE, Losses
from geomove.formations.pieces import Formation
from geomove.formations.results.verdict import chain_text

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas
    from geomove.core.draw.motion import Motion


@dataclass(frozen=True, kw_only=True, repr=False)
class Flight(Verdict):
    """A flight from `threat`, at the formation's `edge`: what is `lost`, and where the rest go.

    `status` is "found" if there is a way out. If not, the formation is `destroyed` for the
    `reason` "no-survivors" or "no-way-out", which is either proved ("impossible") or not
    ("not-found"), and `nearest` is the flight that came closest.
    """

    before: TableState
    status: Status
    _losses: Losses
    _chain: Chain | None = None
    nearest: Flight | None = None

    @property
    def threat(self) -> str:
        return self._losses.threat.name

    @property
    def edge(self) -> str:
        return self._losses.edge

    @property
    def lost(self) -> tuple[shapely.Polygon, ...]:
        """The bases of the front row and those in contact, where they stood."""
        return self._losses.lost

    @property
    def removed(self) -> int:
        return len(self.lost)

    @property
    def panic(self) -> int:
        """What this flight adds to the formation's panic."""
        return PANIC_A_BASE * self.removed

    @property
    def destroyed(self) -> bool:
        return self._chain is None

    @property
    def reason(self) -> str:
        if not self.destroyed:
            return ""
        return "no-survivors" if self._losses.survivors is None else "no-way-out"

    @property
    def turns(self) -> tuple[float, ...] | None:
        """The chain, turned from the way out."""
        return None if self._chain is None else self._chain.turns

    @property
    def scout(self) -> str | None:
        return None if self._chain is None else self._chain.scout

    @property
    def links(self) -> tuple[shapely.Polygon, ...]:
        return () if self._chain is None else tuple(self._chain.links)

    @property
    def end(self) -> Formation | None:
        """The survivors as landed."""
        return None if self._chain is None else self._losses.carried(self._chain.end)

    @property
    def actions(self) -> tuple[Play, ...]:
        way = {"destroyed": True} if self.destroyed else {"turns": self.turns, "scout": self.scout}
        return (Play("flee", {"name": self.name, "away_from": self.threat, **way}),)

    def to_dict(self) -> dict[str, Any]:
        keys = ("threat", "edge", "removed", "panic", "destroyed", "reason", "status")
        return super().to_dict() | plain_fields(self, *keys, "turns", "scout", "end")

    def __str__(self) -> str:
        if not self.legal:
            return super().__str__()
        lines = [f"{self.name} {self._summary()}"]
        if self.nearest is not None:
            lines.append(f"  nearest miss: {'; '.join(map(str, self.nearest.violations))}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        fate = f"destroyed ({self.reason})" if self.destroyed else "gets away"
        return f"<Flight {self.name}: loses {self.removed}, {fate if self.legal else 'illegal'}>"

    def _outcome(self) -> Any:
        if (end := self.end) is None:
            return self.before.remove(self.name)
        changes = {key: getattr(end, key) for key in ("at", "facing", "layout", "panic")}
        return self.before.replace(self.name, **changes)

    def _summary(self) -> str:
        cost = f"flees from {self.threat}, at its {self.edge}: {counted(self.removed, 'base')} lost"
        cost += f", {self.panic} panic"
        if self._chain is None or (end := self.end) is None:
            why = {"impossible": "there is no way out", "not-found": "no way out was found"}
            fate = why[self.status] if self._losses.survivors else "no base is left"
            return f"{cost}, and is destroyed: {fate} ({self.reason})"
        landing = self.before._ground.units.landing(end.at, end.facing)
        chain = chain_text(self._chain.turns, self._chain.scout, self._chain.mover)
        return f"{cost}, and lands at {landing}, by {chain}"

    def _paint_motion(self, canvas: Canvas) -> Motion | None:
        from geomove.formations.draw.motion import draw_motion

        if self._chain is None or not self.turns or self._losses.survivors is None:
            return None
        return draw_motion(canvas, self.before._ground, self._chain, self._losses.survivors)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.flights import draw_flight

        shown = self if self.nearest is None else self.nearest
        draw_flight(canvas, self.before._ground, self._losses, shown._chain, shown.violations)
        canvas.headline(str(self))
