"""What the tools draw under the pointer, in the colour of the verdict."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import tint
from geomove.formations import Formation
from geomove.formations.draw import shapes
from geomove.formations.draw.faults import broken_links
from geomove.formations.results.verdict import ChainVerdict

_ON_TOP = 30


def ghost(formation: Formation, canvas: Canvas, colour: str) -> list[Artist]:
    body, *markings = shapes.draw_ghost(canvas, formation, 0)
    body.set(facecolor=(tint(colour, 0.3), 0.85), edgecolor=colour, linewidth=1.6, linestyle="-")
    for marking in markings:
        marking.set(color=colour)
    return [body, *markings]


def links(verdict: ChainVerdict, canvas: Canvas, colour: str) -> list[Artist]:
    chain = verdict._chain
    drawn = shapes.draw_chain(canvas, chain, broken_links(chain, verdict.violations))
    for link in drawn:
        link.set(edgecolor=colour, linewidth=1.1)
    return drawn


def outline(shape: BaseGeometry, canvas: Canvas, colour: str) -> list[Artist]:
    style: dict[str, Any] = {"facecolor": (colour, 0.2), "edgecolor": colour, "linewidth": 2}
    return [canvas.shape(shape, zorder=_ON_TOP, **style)]


def trail(points: Sequence[Sequence[float]], canvas: Canvas, colour: str) -> list[Artist]:
    """A line through `points`, with a ring round the first and the last."""
    x, y = np.transpose(points)
    line = Line2D(x, y, color=colour, lw=2.5, marker="o", ms=5, zorder=_ON_TOP)
    ends = Line2D(x[[0, -1]], y[[0, -1]], color=colour, ls="", marker="o", zorder=_ON_TOP)
    ends.set(markersize=24, markerfacecolor="none", markeredgewidth=2)
    return [canvas.ax.add_artist(artist) for artist in ((line, ends) if len(x) > 1 else (ends,))]
