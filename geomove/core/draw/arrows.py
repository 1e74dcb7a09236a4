"""The sweeping arrows of a plan of attack."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.labels import Floats
from geomove.core.draw.look import Look

_GAP = 3.0  # mm between an arrow and a piece that it starts or ends at
_POINTS = 40


class SweepingArrow(PathPatch):
    """A curve through the middle of each of `stops`, whose width is in mm of paper."""

    def __init__(self, stops: Sequence[BaseGeometry], named: Sequence[bool], **style: Any) -> None:
        halo = withStroke(linewidth=1.6, foreground=(1, 1, 1, 0.85))
        super().__init__(Path(np.zeros((1, 2))), path_effects=[halo], gid="arrow", **style)
        self.set(zorder=9, in_layout=False)
        middles = shapely.get_coordinates(shapely.centroid(stops))
        self.line = shapely.LineString(_curve(middles))
        self._ends = [stops[end] if named[end] else None for end in (0, -1)]

    def outline(self) -> BaseGeometry:
        """In the Axes' own coordinates, at the size that it has now."""
        ax: Any = self.axes
        scale = abs(ax.bbox.width / ax.viewLim.width) * 25.4 / ax.figure.dpi
        points = self.line.interpolate(np.linspace(0, 1, 5 * _POINTS), normalized=True)
        free = [np.flatnonzero(~shapely.dwithin(end, points, _GAP / scale)) for end in self._ends]
        first, last = free[0].min(initial=len(points)), free[1].max(initial=0)
        way = shapely.get_coordinates(points[first : last + 1] if last > first + 10 else points)
        return shapely.Polygon(arrow_outline(way * scale) / scale)

    def draw(self, renderer: Any) -> None:
        self.set_path(Path(shapely.get_coordinates(self.outline()), closed=True))
        super().draw(renderer)


def arrow_style(look: Look, side: int | None) -> dict[str, Any]:
    """In print, the arrows of every other side are hollow."""
    colour = look.part("note", look.ink) if side is None else look.side_colour(side)
    if look.in_print and side is not None and side % 2:
        return {"facecolor": "white", "edgecolor": colour, "linewidth": 0.6}
    colour = "#444444" if colour == "#000000" else colour
    return {"facecolor": colour, "edgecolor": colour, "linewidth": 0}


def arrow_outline(way: Floats) -> Floats:
    """The corners of an arrow along those points, in mm. A longer one is broader."""
    line = shapely.LineString(way)
    half = min(float(np.clip(line.length / 50, 0.7, 1.3)), line.length / 10)
    shaft = shapely.get_coordinates(
        line.interpolate(np.linspace(0, line.length - 4.5 * half, _POINTS))
    )
    ahead = np.gradient(shaft, axis=0)
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True) + 1e-12
    left = ahead[:, ::-1] * (-half, half)
    width = left * np.linspace(0.3, 1, _POINTS)[:, None]
    neck, tip = shaft[-1] - 0.75 * half * ahead[-1], shaft[-1] + 4.5 * half * ahead[-1]
    head = [neck + 2.6 * left[-1], tip, neck - 2.6 * left[-1]]
    return np.vstack([shaft + width, head, (shaft - width)[::-1]])


def _curve(points: Floats) -> Floats:
    from scipy.interpolate import CubicSpline

    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    points, marks = points[np.append(True, steps > 0)], np.append(0, np.cumsum(steps[steps > 0]))
    spline = CubicSpline(marks, points, bc_type="natural")
    curve: Floats = spline(np.linspace(0, marks[-1], _POINTS * len(points)))
    return curve
