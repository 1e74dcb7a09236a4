"""Drawing in millimetres of paper, for what keeps its size however large the table is."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgb, to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import polygon_path
from geomove.formations.model.geometry import Bounds

MM_A_POINT = 25.4 / 72
NOTHING: BaseGeometry = shapely.Polygon()

Colour = tuple[float, float, float, float]


class _Mark(NamedTuple):
    path: Path
    fill: Colour | None
    line: Colour | None
    width: float = 0
    dashes: tuple[float, float] | None = None
    sharp: bool = False


class Sketch:
    """Fills and strokes, each over the last. Places are in mm, and widths and dashes in points.

    What is drawn is a Path, Shapely geometries, or an array of lines × points × 2.
    """

    def __init__(self) -> None:
        self._marks: list[_Mark] = []

    def fill(self, what: Any, colour: str, alpha: float = 1) -> None:
        self._marks.append(_Mark(_path(what), to_rgba(colour, alpha), None))

    def stroke(
        self,
        what: Any,
        colour: str,
        width: float,
        *,
        fill: str | None = None,
        alpha: float = 1,
        dashes: tuple[float, float] | None = None,
        sharp: bool = False,
    ) -> None:
        """Its corners and ends are round unless `sharp`."""
        inside = None if fill is None else to_rgba(fill)
        self._marks.append(_Mark(_path(what), inside, to_rgba(colour, alpha), width, dashes, sharp))

    def add(self, other: Sketch, at: Any = None, size: float = 1) -> None:
        """Draw `other` on this one: where it is, or with its origin `at` a point."""
        if at is None:
            self._marks += other._marks
            return
        move = Affine2D().scale(size).translate(*at)
        self._marks += [mark._replace(path=mark.path.transformed(move)) for mark in other._marks]

    def render(
        self, renderer: RendererBase, to_screen: Transform, clip: Bbox | None, zoom: float = 1
    ) -> None:
        pen = renderer.new_gc()
        pen.set_snap(False)
        pen.set_clip_rectangle(clip)
        for mark in (mark for mark in self._marks if len(mark.path)):
            pen.set_foreground(mark.line or (0, 0, 0, 0))
            pen.set_linewidth(mark.width * zoom)
            pen.set_dashes(0, mark.dashes and [dash * zoom for dash in mark.dashes])
            pen.set_joinstyle("miter" if mark.sharp else "round")
            pen.set_capstyle("butt" if mark.sharp else "round")
            renderer.draw_path(pen, mark.path, to_screen, mark.fill)
        pen.restore()


class Sketched(Artist):
    """Asks for its sketch as it is drawn, since only then is the size of the Axes known.

    `sketch_at(scale)` is given the mm of paper to a UD, and gives a sketch with the scale that it
    used. It is cut off at the bounds `within`. With a `zoom` of 2, each of its mm is drawn as two.
    """

    def __init__(
        self,
        ax: Axes,
        sketch_at: Callable[[float], tuple[Sketch, float]],
        zorder: float,
        gid: str | None = None,
        within: Bounds | None = None,
        zoom: float = 1,
    ) -> None:
        super().__init__()
        self._ax, self._sketch_at, self._within, self._zoom = ax, sketch_at, within, zoom
        self.set(zorder=zorder, gid=gid, in_layout=False)
        ax.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        ax = self._ax
        clip = ax.bbox.frozen() if self.get_clip_on() else None
        if self._within is not None:
            within = Bbox.from_extents(*self._within).transformed(ax.transData)
            if (clip := Bbox.intersection(within, ax.bbox)) is None:
                return
        if self.get_visible():
            sketch, scale = self._sketch_at(paper_scale(ax) / self._zoom)
            to_screen = (Affine2D().scale(1 / scale) + ax.transData).get_affine()
            renderer.open_group("sketch", self.get_gid())
            sketch.render(renderer, to_screen, clip, self._zoom)
            renderer.close_group("sketch")


def paper_scale(ax: Axes) -> float:
    """The mm of paper to a unit of the Axes."""
    return abs(float(ax.bbox.width / ax.viewLim.width)) * 25.4 / ax.figure.dpi


def scaled(shape: Any, scale: float) -> Any:
    return shapely.transform(shape, lambda points: points * scale)


def shifted(shape: Any, x: float, y: float) -> Any:
    return shapely.transform(shape, lambda points: points + np.array([x, y]))


def mixed(first: str, second: str, share: float) -> str:
    """`first`, with that `share` of `second` in it.

    >>> mixed("black", "white", 0.2)
    '#333333'
    """
    red, green, blue = np.multiply(to_rgb(first), 1 - share) + np.multiply(to_rgb(second), share)
    return to_hex((red, green, blue))


def _path(what: Any) -> Path:
    if isinstance(what, Path):
        return what
    if not isinstance(what, BaseGeometry):
        what = np.asarray(what)
        if what.dtype != object:
            return _lines(
                what.reshape(-1, 2), np.full(len(what), what.shape[1] if len(what) else 0)
            )
    parts = shapely.get_parts(shapely.get_parts(what))
    parts = parts[~shapely.is_empty(parts)]
    dimensions = shapely.get_dimensions(parts)
    if (dimensions == 2).any():
        return polygon_path(parts[dimensions == 2])
    lines = parts[dimensions == 1]
    return _lines(shapely.get_coordinates(lines), shapely.get_num_coordinates(lines))


def _lines(points: Any, counts: Any) -> Path:
    codes = np.full(len(points), Path.LINETO)
    codes[np.cumsum(counts) - counts] = Path.MOVETO
    return Path(points, codes)
