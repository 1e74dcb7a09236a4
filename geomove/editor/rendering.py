"""Drawing for the page: the games' own Matplotlib pictures, as SVG.

The page's *board* has its origin at the top left, and is 1,000 units along its longer side.
"""

from __future__ import annotations

import dataclasses
import io
import math
from collections.abc import Callable, Mapping
from typing import TypedDict

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Affine2D
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.captions import legend_of
from geomove.core.draw.figures import own_settings, settings_of
from geomove.core.draw.look import FONT_SIZE
from geomove.core.editing.controls import Feedback, Scene
from geomove.core.fields import Point
from geomove.core.options import Options

_BOARD = 1000
_DPI = 72  # so that a figure's pixel is a point, which is SVG's unit
_PIXELS_A_POINT = 1.35  # so that a picture's words come out about as large as the page's
_LABEL_PIXELS = 24  # the least room in which a short label can be read
_LARGEST_DRAWING = 40  # times the room, past which the browser is slow to pan it
_IMAGE_PIXELS = 2400  # pixels along a map so large that it is drawn as an image
_GRIP_TOLERANCE = 0.2  # units of the board, within which a grip follows its shape
_OPTIONS = Options(crop=False, legend=False, title="")


class Drawing(TypedDict):
    """An SVG document, and the units of the board to each of its own."""

    svg: str
    scale: float


class Legend(TypedDict):
    svg: str
    size: tuple[float, float]


class SceneDrawing(Drawing):
    """`pixels` is how many the page should give a unit of the board, for words to look right."""

    size: tuple[float, float]
    pixels: float
    legend: Legend


class Renderer:
    """Draws scenes to fill `room`, in pixels, and the marks that lie over the last scene."""

    def __init__(self) -> None:
        self.room = 900.0, 520.0
        self._scale = 1.0
        self._to_board = Affine2D()
        self._marks = Figure(dpi=_DPI).add_axes((0, 0, 1, 1), autoscale_on=False)
        self._legends: dict[tuple[str, ...], Legend] = {}

    @own_settings()
    def scene(self, scene: Scene, label_room: float = math.inf) -> SceneDrawing:
        """`label_room` is a length of the plot that must be drawn wide enough for a word."""
        figure = Figure(dpi=_DPI, frameon=False)
        ax = figure.add_axes((0, 0, 1, 1))
        canvas = Canvas(ax, dataclasses.replace(_OPTIONS, show=scene.layers))
        scene.paint(canvas)
        canvas.set_view()
        # The page has a ruler, and no room below the board.
        ax.set_xlabel("")
        for bar in [artist for artist in ax.artists if artist.get_gid() == "scale-bar"]:
            bar.remove()
        _name_labels(ax.get_children())
        size = self._fit(ax, label_room)
        return SceneDrawing(
            svg=_svg(figure, ax.draw),
            scale=self._scale,
            size=size,
            pixels=_PIXELS_A_POINT / self._scale,
            legend=self._legend_for(canvas.keys),
        )

    @own_settings()
    def feedback(self, feedback: Feedback) -> Drawing | None:
        if feedback.mark is None:
            return None
        ax = self._marks
        before = set(ax.get_children())

        def added() -> list[Artist]:
            return [artist for artist in ax.get_children() if artist not in before]

        def draw(renderer: RendererSVG) -> None:
            for artist in sorted(added(), key=Artist.get_zorder):
                artist.set_clip_on(False)  # a ghost may stray off the table
                artist.draw(renderer)

        try:
            canvas = Canvas(ax, _OPTIONS)
            colours = {True: canvas.look.legal, False: canvas.look.illegal, None: canvas.look.ink}
            feedback.mark(canvas, colours[feedback.legal])
            _name_labels(added())
            return Drawing(svg=_svg(_figure_of(ax), draw), scale=self._scale)
        finally:
            for artist in added():
                artist.remove()

    def to_board(self, point: Point) -> Point:
        x, y = self._to_board.transform(point).tolist()
        return x, y

    def to_plot(self, point: Point) -> Point:
        x, y = self._to_board.inverted().transform(point).tolist()
        return x, y

    def path(self, shape: BaseGeometry | None) -> str:
        """The outlines and lines of a shape on the board, as an SVG path."""
        if shape is None:
            return ""
        placed = shapely.transform(shape, self._to_board.transform).simplify(_GRIP_TOLERANCE)
        parts = shapely.get_parts(shapely.get_parts(placed))
        lines = [*shapely.get_rings(parts), *parts[shapely.get_dimensions(parts) == 1]]
        return "".join(
            "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in shapely.get_coordinates(line).tolist())
            for line in lines
        )

    def _fit(self, ax: Axes, label_room: float) -> tuple[float, float]:
        """Make a scene as large as the room allows. Gives the size of its board."""
        (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
        extent = np.abs([right - left, top - bottom])
        # A vast map is drawn for the zoom at which it is played, and the page shrinks it to fit.
        fitting = min(self.room / extent)
        pixels = min(max(fitting, _LABEL_PIXELS / label_room), _LARGEST_DRAWING * fitting)
        points = extent * pixels / _PIXELS_A_POINT
        width, height = (extent * _BOARD / extent.max()).tolist()
        stretch = width / (right - left), height / (bottom - top)
        self._to_board = Affine2D().translate(-left, -top).scale(*stretch)
        self._scale = float(_BOARD / points.max())
        self._marks.set(xlim=(left, right), ylim=(bottom, top))
        for axes in (ax, self._marks):
            _figure_of(axes).set_size_inches(*points / _DPI)
        return width, height

    def _legend_for(self, keys: Mapping[str, Artist]) -> Legend:
        if (names := tuple(map(str, keys))) not in self._legends:
            self._legends[names] = _legend(keys)
        return self._legends[names]


def _legend(keys: Mapping[str, Artist]) -> Legend:
    width = 44 + 0.55 * FONT_SIZE * max((len(str(key)) for key in keys), default=0)
    size = width, 10 + 1.5 * FONT_SIZE * len(keys)
    figure = Figure((size[0] / _DPI, size[1] / _DPI), _DPI, frameon=False)
    if keys:
        legend_of(figure, keys, 0, FONT_SIZE, loc="center left")
    return Legend(svg=_svg(figure, figure.draw), size=size)


def _name_labels(artists: list[Artist]) -> None:
    """The page knows labels by these ids, and keeps them small as it zooms."""
    for number, artist in enumerate(artists):
        if isinstance(artist, Annotation):
            artist.set_gid(f"label-{number}")


def _figure_of(artist: Artist) -> Figure:
    figure = artist.get_figure(root=True)
    assert isinstance(figure, Figure)
    return figure


def _svg(figure: Figure, draw: Callable[[RendererSVG], object]) -> str:
    """Far quicker than `savefig`, which lays the whole figure out first."""
    text, (width, height) = io.StringIO(), figure.get_size_inches() * _DPI
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    with settings_of({"svg.fonttype": "none"}):
        renderer = RendererSVG(
            width,
            height,
            text,
            image_dpi=_DPI * _IMAGE_PIXELS / max(width, height),
            metadata=no_metadata,
        )  # type: ignore[no-untyped-call]
        draw(renderer)
        renderer.finalize()  # type: ignore[no-untyped-call]
    return text.getvalue()
