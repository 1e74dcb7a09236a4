"""Who could charge where."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from geomove.core.drawable import Drawable
from geomove.core.state import State
from geomove.core.words import Message, joined, lines, percentage
from geomove.formations.model.geometry import Floats
from geomove.formations.model.position import position_of
from geomove.formations.results.threats import Threats

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Control(Drawable):
    """`counts[side][j, i]` of that side's formations could charge the point (`x[i]`, `y[j]`)."""

    before: State
    x: Floats
    y: Floats
    counts: Mapping[str, NDArray[np.int64]]
    _threats: Mapping[str, Threats]

    def to_dict(self) -> dict[str, Any]:
        counts = {side: count.tolist() for side, count in self.counts.items()}
        return {"x": self.x.tolist(), "y": self.y.tolist(), "counts": counts}

    def __str__(self) -> str:
        shares = [
            Message(
                "{side} can charge {share} of the table",
                side=side,
                share=percentage(float(np.mean(count > 0))),
            )
            for side, count in self.counts.items()
        ]
        if len(shares) > 1:
            contested = np.mean(np.count_nonzero(list(self.counts.values()), axis=0) > 1)
            shares.append(Message("{share} is contested", share=percentage(float(contested))))
        return str(
            lines(Message("Who could charge where"), [joined(shares, "; ")] * bool(shares), "  ")
        )

    def __repr__(self) -> str:
        return f"<Control of {len(self.x):,} × {len(self.y):,} points>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.areas import draw_control

        regions = {side: threats.regions for side, threats in self._threats.items()}
        draw_control(canvas, position_of(self.before), regions)
        canvas.headline(str(self))
