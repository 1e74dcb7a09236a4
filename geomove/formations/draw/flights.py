"""Drawing a flight: the bases lost, the way out and where the rest end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.patches import FancyArrow
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.moves import draw_laid
from geomove.formations.draw.table import CHAIN_LAYERS, close_in, draw_table
from geomove.formations.model.geometry import Point, ahead
from geomove.formations.model.losses import Losses
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.rules.blockers import Blockade
from geomove.formations.rules.move import Move


def draw_flight(
    canvas: Canvas,
    position: Position,
    losses: Losses,
    move: Move | None,
    violations: Sequence[Violation],
    destroyed: bool,
) -> None:
    """`move` is the way taken or, for a formation that is destroyed, the nearest miss."""
    draw_table(canvas, position, losses.mover)
    with canvas.group("bases-lost"):
        _lost(canvas, losses.lost)
    shown = [losses.mover.body, *(position[name].body for name in losses.engaged)]
    # A nearest miss is a layer, which any layer of its chain brings with it.
    with_miss = any([canvas.shows("nearest", usually=True), *map(canvas.shows, CHAIN_LAYERS)])
    if move is not None and (with_miss or not destroyed):
        shown += draw_laid(canvas, move, violations)
    elif losses.survivors is not None:
        shown.append(_way_out(canvas, losses))
    close_in(canvas, position, shown)


def draw_blockade(canvas: Canvas, position: Position, blockade: Blockade) -> None:
    """A ray for each way that is tried, and a heavy outline round what stops them."""
    colour = canvas.look.illegal
    ray: dict[str, Any] = {"color": colour, "lw": 0.6, "ls": shapes.DOTTED}
    cross: dict[str, Any] = {"marker": "x", "ms": 4, "mew": 1}
    ends = [[_scout_front(m.path.mover, m), _scout_front(m.path.end, m)] for m in blockade.tries]
    if ends:
        shapes.strokes(canvas, ends, zorder=shapes.GHOSTS + 1, gid="ways-tried", **ray)
        shapes.dots(canvas, [end for _, end in ends], color=colour, gid="ways-tried", **cross)
        canvas.keep_clear(shapely.Point(ends[0][0]).buffer(0.6).bounds)  # where they all start
        canvas.key(Message("way that is closed"), line=True, **ray, **cross)
    outlines = [position.obstacle(name) for name in blockade.blockers if name in position.pieces]
    if outlines:
        heavy: dict[str, Any] = {"fill": False, "edgecolor": colour, "linewidth": 2.4}
        canvas.shape(outlines, zorder=shapes.BODIES + 1.5, gid="blockers", **heavy)
        canvas.key(Message("in its way"), **heavy)
    # A long wall is brought into view only where it is met.
    rays = shapely.MultiLineString(ends)
    near = [outline.intersection(rays.buffer(3)) for outline in outlines]
    close_in(canvas, position, [rays, *near])


def _scout_front(formation: Formation, move: Move) -> Point:
    return footprint(formation).start(move.path.scout).point


def _lost(canvas: Canvas, bases: Sequence[BaseGeometry]) -> None:
    """Each base is paled and struck out."""
    colour, zorder = canvas.look.illegal, shapes.BODIES + 1.5
    canvas.shape(bases, facecolor=(1, 1, 1, 0.75), edgecolor=colour, lw=0.7, zorder=zorder)
    corners = shapely.get_coordinates(bases).reshape(-1, 5, 2)
    crosses = np.concatenate([corners[:, [0, 2]], corners[:, [1, 3]]])
    shapes.strokes(canvas, crosses, color=colour, lw=1.0, zorder=zorder)
    canvas.spot(Message("base lost"), shapely.union_all(bases))
    canvas.key(Message("base lost"), line=True, ls="", marker="x", ms=7, color=colour)


def _way_out(canvas: Canvas, losses: Losses) -> BaseGeometry:
    start, ink = footprint(losses.runner).pose.moved(forward=0.1), canvas.look.ink
    arrow = FancyArrow(
        *start.point, *ahead(start.facing), width=0.08, head_width=0.35, head_length=0.35,
        length_includes_head=True, color=ink, lw=0, zorder=shapes.MARKS,
    )  # fmt: skip
    canvas.ax.add_artist(arrow)
    canvas.key(Message("way out"), line=True, ls="", marker=r"$\rightarrow$", ms=11, color=ink)
    return shapely.Point(start.moved(forward=1).point)
