"""The shapes of formations and their ghosts, and plain marks. Each returns its artists."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.labels import Peg
from geomove.core.draw.look import Look, side_indices, tint
from geomove.core.words import Message
from geomove.formations.model import layouts
from geomove.formations.model.geometry import Floats, Point, ahead
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.placing import edge_middle
from geomove.formations.model.position import Position

# What lies on what.
GROUND, PLAIN, SCENERY, AREAS, TERRAIN, MARKERS = 0.1, 0.2, 0.3, 1, 2, 2.5
ZONES, BODIES, GHOSTS, CHAINS, MARKS = 3, 4, 6, 8, 10

DASHED, DOTTED = (0, (4, 2)), (0, (1, 1.6))


def side_looks(position: Position) -> dict[str, int]:
    """The index of each side's colour and hatch."""
    # Sorted, so that two sides do not swap colours when a formation is destroyed.
    sides = {formation.side for formation in position.formations}
    return side_indices(sorted(sides | {zone.side for zone in position.scenario.deployment}))


def body_style(look: Look, side: int) -> dict[str, Any]:
    """The hatch is paler than the lines between bases, so that they can still be counted."""
    return look.side(side) | {"edgecolor": tint(look.side_colour(side), 0.8), "linewidth": 0}


def ghost_style(look: Look, side: int, legal: bool = True) -> dict[str, Any]:
    colour = look.part("landing", look.side_colour(side))
    return {
        "facecolor": to_rgba(tint(colour, 0 if look.in_print else 0.16), 0.75),
        "edgecolor": colour if legal else look.illegal,
        "linewidth": 1.0,
        "linestyle": (0, (3, 1.5)),
    }


def link_style(look: Look, legal: bool = True) -> dict[str, Any]:
    sound = look.part("link", "#e4e4e4" if look.in_print else tint(look.accent, 0.6))
    broken = "#8c8c8c" if look.in_print else tint(look.illegal, 0.5)
    fill = to_rgba(sound if legal else broken, 0.9)
    return {"facecolor": fill, "edgecolor": look.ink, "linewidth": 0.6}


def draw_formations(
    canvas: Canvas, formations: Sequence[Formation], side: int, detailed: bool = True
) -> list[Artist]:
    """Formations of one side. If `detailed`, the lines between their bases too."""
    look, bodies = canvas.look, [formation.body for formation in formations]
    colour, weight = look.side_colour(side), 1.1 if detailed else 0.3
    return [
        canvas.shape(bodies, zorder=BODIES, **body_style(look, side)),
        *_markings(canvas, formations, colour, look.ink, BODIES, detailed),
        canvas.shape(bodies, fill=False, edgecolor=colour, linewidth=weight, zorder=BODIES),
    ]


def draw_ghost(canvas: Canvas, landed: Formation, side: int, legal: bool = True) -> list[Artist]:
    """A formation where it would land."""
    style = ghost_style(canvas.look, side, legal)
    seams = tint(canvas.look.side_colour(side), 0.35)
    return [
        canvas.shape(landed.body, zorder=GHOSTS, **style),
        *_markings(canvas, [landed], seams, style["edgecolor"], GHOSTS, True),
    ]


def draw_arrow(
    canvas: Canvas, points: ArrayLike, colour: str, lw: float = 1.2, head: float = 13, **style: Any
) -> None:
    """A line through `points` in that `style`, with a solid head on the last."""
    line = np.asarray(points, float)
    strokes(canvas, [line], color=colour, lw=lw, zorder=CHAINS + 1, **style)
    tip = FancyArrowPatch(
        path=Path([line[-1] + 0.01 * (line[-2] - line[-1]), line[-1]]), arrowstyle="-|>",
        mutation_scale=head, color=colour, lw=0, zorder=CHAINS + 1,
    )  # fmt: skip
    canvas.ax.add_artist(tip).set_in_layout(False)


def draw_pivots(canvas: Canvas, points: Sequence[Point]) -> None:
    """The points that turns are made about."""
    style = {"marker": "o", "ms": 4.5, "mfc": "white", "mec": canvas.look.ink, "mew": 1.2}
    dots(canvas, points, gid="pivots", **style)
    canvas.key(Message("pivot"), line=True, ls="", **style)


def strokes(canvas: Canvas, lines: ArrayLike, **style: Any) -> Line2D:
    """Any number of lines of equally many points, as one artist."""
    points = np.asarray(lines, dtype=float)
    if points.size:
        points = np.concatenate([points, np.full((len(points), 1, 2), np.nan)], axis=1)
    x, y = points.reshape(-1, 2).T
    line = Line2D(x, y, solid_capstyle="butt", **style)
    line.set_in_layout(False)
    canvas.ax.add_artist(line)
    return line


def dots(canvas: Canvas, points: ArrayLike, **style: Any) -> Line2D:
    return strokes(canvas, np.reshape(points, (1, -1, 2)), **{"ls": "", "zorder": MARKS} | style)


def keep_clear(canvas: Canvas, formation: Formation) -> None:
    """Keep labels off a body. The box round a slanting one is too large, so its bases serve."""
    slanting = formation.facing % 90 and formation.files * formation.ranks <= 40
    cores = shapely.buffer(formation.bases, -min(formation.base) / 5) if slanting else None
    for bounds in shapely.bounds([formation.body] if cores is None else cores).tolist():
        canvas.keep_clear(bounds)


def pegs(formation: Formation) -> list[Peg]:
    """Where its name may go: behind it for choice, out of the way of its moves."""
    edges = (edge_middle(formation, edge) for edge in ("rear", "left", "right", "front"))
    return [(*edge.point, *ahead(edge.facing)) for edge in edges]


def middle(formation: Formation) -> Point:
    return footprint(formation).pose.moved(forward=-formation.depth / 2).point


def _markings(
    canvas: Canvas,
    formations: Sequence[Formation],
    seam: str,
    front: str,
    zorder: float,
    detailed: bool,
) -> list[Artist]:
    """The seams between bases, a heavy line along the front, and an arrowhead behind it."""

    def placed(part: int) -> Floats:
        return np.concatenate([_on_table(f, _pattern(f.layout, f.base)[part]) for f in formations])

    fronts = strokes(canvas, placed(1), color=front, lw=1.8 if detailed else 0.5, zorder=zorder + 1)
    if not detailed:
        return [fronts]
    heads: Any = shapely.polygons(placed(2))
    return [
        strokes(canvas, placed(0), color=seam, lw=0.5, zorder=zorder),
        fronts,
        canvas.shape(heads, facecolor=front, linewidth=0, zorder=zorder + 1),
    ]


def _on_table(formation: Formation, points: Floats) -> Floats:
    sin, cos = ahead(formation.facing)
    placed: Floats = points @ ((cos, -sin), (sin, cos)) + formation.at
    return placed


@lru_cache(maxsize=256)
def _pattern(layout: layouts.Layout, base: Point) -> tuple[Floats, Floats, Floats]:
    """A layout's seams, front edges and arrowhead, measured from the middle of its front."""
    held = np.array([[mark == "X" for mark in row] for row in layout])

    def edges(where: Any, start: tuple[int, int], end: tuple[int, int]) -> Floats:
        cells = np.argwhere(where)[:, None, ::-1]
        ends: Floats = cells + np.array([start, end]) - (held.shape[1] / 2, 0)
        return ends * (base[0], -base[1])

    beside = edges(held[:, :-1] & held[:, 1:], (1, 0), (1, 1))
    behind = edges(held[:-1] & held[1:], (0, 1), (1, 1))
    fronts = edges(held[:1], (0, 0), (1, 0))
    left, right = (layouts.scout_column(layout, scout) for scout in ("left", "right"))
    across = ((left + right if right - left < 2 else 2 * left) + 1 - held.shape[1]) / 2 * base[0]
    size = 0.62 * min(*base, 0.55)
    head = np.array([[(-0.75, -1), (0.75, -1), (0, 0)]]) * size + (across, 0)
    return np.concatenate([beside, behind]), fronts, head
