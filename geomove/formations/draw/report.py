"""Drawing every charge and flight of a table at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.patches import FancyArrowPatch

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import tint
from geomove.formations.chain import Chain
from geomove.formations.draw import shapes
from geomove.formations.draw.table import draw_table
from geomove.formations.ground import Ground
from geomove.formations.losses import Losses


def draw_report(
    canvas: Canvas,
    ground: Ground,
    charges: Sequence[Chain],
    blocked: Sequence[tuple[str, str]],
    flights: Sequence[tuple[Losses, Chain | None]],
) -> None:
    """`blocked` holds the charger and the target of each pair in range that has no charge."""
    draw_table(canvas, ground)
    look, looks = canvas.look, shapes.side_looks(ground)
    landings = canvas.shows("landings")
    for chain in charges:
        if chain.turns:
            _way(canvas, chain, "charge", look.side_colour(looks[chain.mover.side]))
            if landings:
                shapes.draw_ghost(canvas, chain.end, looks[chain.mover.side])
    if canvas.shows("blocked", usually=len(blocked) <= 12):
        _blocked(canvas, ground, blocked)
    for losses, way in flights:
        side = looks[losses.mover.side]
        if way is None:
            style: dict[str, Any] = {
                "marker": "X",
                "ms": 10,
                "mfc": look.illegal,
                "mec": "white",
                "mew": 0.9,
            }
            shapes.dots(canvas, [shapes.middle(losses.mover)], **style)
            canvas.key("destroyed if it flees", line=True, ls="", **style)
            continue
        _way(canvas, way, "flight", look.side_colour(side))
        shapes.draw_ghost(canvas, landed := losses.carried(way.end), side)
        shapes.keep_clear(canvas, landed)
        canvas.key("survivors of a flight", **shapes.ghost_style(look, side))


def _way(canvas: Canvas, chain: Chain, kind: str, colour: str) -> None:
    """The links, and an arrow along them, since a report's chains run every way."""
    look = canvas.look
    style: dict[str, Any] = shapes.link_style(look) | {
        "edgecolor": tint(look.ink, 0.65),
        "linewidth": 0.5,
    }
    if kind == "flight":
        style |= {"facecolor": "white", "linestyle": shapes.DASHED}
    if len(chain.links):
        canvas.shape(list(chain.links), zorder=shapes.CHAINS, **style)
    canvas.key(kind, **style)
    for link in chain.links:
        canvas.keep_clear(link.bounds)
    last = chain.edges[-1].moved(forward=max(chain.run if kind == "charge" else 1, 0.01))
    ends = [end.point for edge in chain.edges[:-1] for end in (edge, edge.moved(forward=1))]
    points = np.array([*ends, chain.edges[-1].point, last.point])
    shapes.strokes(canvas, [points[:-1]], color=colour, lw=1.2, zorder=shapes.CHAINS + 1)
    head = FancyArrowPatch(
        points[-2], points[-1], arrowstyle="-|>", mutation_scale=9, shrinkA=0, shrinkB=0,
        color=colour, lw=1.2, zorder=shapes.CHAINS + 1,
    )  # fmt: skip
    canvas.ax.add_artist(head).set_in_layout(False)


def _blocked(canvas: Canvas, ground: Ground, pairs: Sequence[tuple[str, str]]) -> None:
    """A dotted line to each target, bowed so that it is not taken for a chain or hidden by one."""
    by_name = {formation.name: formation for formation in ground.formations}
    style: dict[str, Any] = {"color": canvas.look.illegal, "lw": 1.2, "ls": shapes.DOTTED}
    for name, target in pairs:
        line = shapely.shortest_line(shapely.Point(by_name[name].at), by_name[target].body)
        start, end = shapely.get_coordinates(line)
        bow = FancyArrowPatch(
            start, end, arrowstyle="-", connectionstyle="arc3,rad=0.5", shrinkA=0, shrinkB=0,
            zorder=shapes.GHOSTS, **style,
        )  # fmt: skip
        canvas.ax.add_artist(bow).set_in_layout(False)
        ring: dict[str, Any] = {"marker": "o", "ms": 5, "mfc": "white", "mew": 1.2}
        shapes.dots(canvas, [end], color=style["color"], **ring)
        canvas.key("in range, no charge", line=True, **style, **ring)
