"""Drawing a flight: the bases lost, the way out and where the rest end."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.patches import FancyArrow
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.verdict import Violation
from geomove.formations.chain import Chain
from geomove.formations.draw import shapes
from geomove.formations.draw.moves import draw_laid
from geomove.formations.draw.table import close_in, draw_table, named
from geomove.formations.geometry import ahead
from geomove.formations.ground import Ground
from geomove.formations.losses import Losses


def draw_flight(
    canvas: Canvas,
    ground: Ground,
    losses: Losses,
    chain: Chain | None,
    violations: Sequence[Violation],
) -> None:
    """`chain` is the way taken or, for a formation that is destroyed, the nearest miss."""
    draw_table(canvas, ground, losses.mover)
    _lost(canvas, losses.lost)
    shown = [losses.mover.body, *(named(ground, name).body for name in losses.engaged)]
    if chain is not None:
        shown += draw_laid(canvas, ground, chain, violations, losses.carried(chain.end))
    elif losses.survivors is not None:
        shown.append(_way_out(canvas, losses))
    close_in(canvas, ground, shown)


def _lost(canvas: Canvas, bases: Sequence[BaseGeometry]) -> None:
    """Each base is paled and struck out."""
    colour, zorder = canvas.look.illegal, shapes.BODIES + 1.5
    canvas.shape(bases, facecolor=(1, 1, 1, 0.75), edgecolor=colour, lw=0.7, zorder=zorder)
    corners = shapely.get_coordinates(bases).reshape(-1, 5, 2)
    crosses = np.concatenate([corners[:, [0, 2]], corners[:, [1, 3]]])
    shapes.strokes(canvas, crosses, color=colour, lw=1.0, zorder=zorder)
    canvas.key("base lost", line=True, ls="", marker="x", ms=7, color=colour)


def _way_out(canvas: Canvas, losses: Losses) -> BaseGeometry:
    start, ink = losses.runner._pose.moved(forward=0.1), canvas.look.ink
    arrow = FancyArrow(
        *start.point, *ahead(start.facing), width=0.08, head_width=0.35, head_length=0.35,
        length_includes_head=True, color=ink, lw=0, zorder=shapes.MARKS,
    )  # fmt: skip
    canvas.ax.add_artist(arrow)
    canvas.key("way out", line=True, ls="", marker=r"$\rightarrow$", ms=11, color=ink)
    return shapely.Point(start.moved(forward=1).point)
