"""The verdict on a chain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import shapely

from geomove.core.plain import plain, plain_fields
from geomove.core.text import trimmed
from geomove.core.verdict import Verdict
from geomove.formations.chain import Chain
from geomove.formations.ground import TableState
from geomove.formations.pieces import Formation

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas
    from geomove.core.draw.motion import Motion


def chain_text(turns: Sequence[float], scout: str, mover: Formation) -> str:
    """A chain as a player would type it, with its scout where there is a choice."""
    text = f"[{', '.join(trimmed(turn, 6) for turn in turns)}]"
    return f"{text} from its {scout} scout" if turns and len(mover._scouts) > 1 else text


@dataclass(frozen=True, kw_only=True, repr=False)
class ChainVerdict(Verdict):
    """The verdict on a simple move or a charge. `length` is None unless it is a charge."""

    before: TableState
    _chain: Chain
    target: str | None = None
    length: float | None = None

    @property
    def turns(self) -> tuple[float, ...]:
        return self._chain.turns

    @property
    def scout(self) -> str:
        return self._chain.scout

    @property
    def links(self) -> tuple[shapely.Polygon, ...]:
        """A polygon for each turn. A charge's last is cut to its run, and may be empty."""
        links = tuple(self._chain.links)
        return links + (shapely.Polygon(),) * (len(self.turns) - len(links))

    @property
    def end(self) -> Formation:
        """The formation as landed, whether that is legal or not."""
        return self._chain.end

    def to_dict(self) -> dict[str, Any]:
        move = plain_fields(self, "turns", "scout", "target", "length")
        landing = dict(zip(("x", "y", "facing"), plain(self.end._pose), strict=True))
        return super().to_dict() | move | landing

    def _outcome(self) -> Any:
        return self.before.replace(self.name, at=self.end.at, facing=self.end.facing)

    def _summary(self) -> str:
        units = self.before._ground.units
        if not self.turns:
            return f"fights {self.target} where it stands" if self.target else "stands still"
        landing = f"lands at {units.landing(self.end.at, self.end.facing)}"
        if self.length is None:
            return landing
        return f"charges {self.target} over {units.said(self.length)}, and {landing}"

    def _told(self) -> str:
        chain = f", by {chain_text(self.turns, self.scout, self.end)}"
        return super()._told() + chain * bool(self.turns)

    def _paint_motion(self, canvas: Canvas) -> Motion | None:
        from geomove.formations.draw.motion import draw_motion

        chain = self._chain
        return draw_motion(canvas, self.before._ground, chain, chain.mover) if self.turns else None

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.moves import draw_move

        draw_move(canvas, self.before._ground, self._chain, self.violations, self.target)
        canvas.headline(str(self))
