"""Making figures of the right size, and turning them into files."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from geomove.core.draw.canvas import Canvas, Options
from geomove.core.errors import BadArgument
from geomove.core.text import brief

Painter = Callable[[Canvas], None]

_LARGEST = (9.0, 6.8)  # inches for the drawing itself
_LARGEST_CROPPED = (6.5, 5.0)
_LARGEST_UD = 0.55  # a small table is not blown up, unless its words need the width
_NARROWEST = 5.0
_LARGEST_PAGE = 190.0  # PDF readers stop at 200 inches
_MM_AN_INCH = 25.4
_SCREEN_DPI = 100
_EXACT_COLOURS = 48


class Diagram(Figure):
    """A figure that saves whole, with text that stays text, whatever the global settings."""

    def savefig(self, fname: Any, **options: Any) -> None:
        options.setdefault("bbox_inches", "tight")
        with mpl.rc_context(
            {"svg.fonttype": "none", "svg.hashsalt": "geomove", "pdf.fonttype": 42}
        ):
            super().savefig(fname, **options)


def paint(
    painter: Painter, ax: Axes, options: Options, fit: bool = False, true_size: bool = False
) -> Canvas:
    """Draw on `ax`. With `fit`, its figure is ours, and is sized to suit."""
    canvas = Canvas(ax, options)
    painter(canvas)
    canvas.set_view()
    if fit:
        _fit(canvas, _true_scale(canvas) if true_size else _page_scale(canvas))
    else:
        canvas.set_words()
    return canvas


def plot(painter: Painter, ax: Axes | None, options: Options) -> Axes:
    if ax is not None:
        if not isinstance(ax, Axes):
            raise BadArgument(f"'ax' is {brief(ax)}. Give one Matplotlib Axes, or leave it out.")
        return paint(painter, ax, options).ax
    with on_screen() as figure:
        return paint(painter, figure.add_subplot(), options, fit=True).ax


@contextmanager
def on_screen() -> Iterator[Figure]:
    """A new pyplot figure, which is closed again if drawing on it fails."""
    from matplotlib import pyplot

    figure = pyplot.figure(FigureClass=Diagram)
    try:
        yield figure
    except BaseException:
        pyplot.close(figure)
        raise


def off_screen(painter: Painter, options: Options, true_size: bool = False) -> Canvas:
    """Draw on a figure that pyplot does not know of, so that it needs no closing."""
    return paint(painter, Diagram().add_subplot(), options, fit=True, true_size=true_size)


def png(painter: Painter, options: Options | None = None) -> bytes:
    figure = off_screen(painter, options or Options()).ax.get_figure(root=True)
    assert figure is not None
    return for_notebook(figure)


def for_notebook(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=_SCREEN_DPI)
    return _in_256_colours(picture)


def _in_256_colours(picture: io.BytesIO) -> bytes:
    """A third of the size, which keeps notebooks small. The commonest colours stay exact."""
    image = Image.open(picture).convert("RGB")
    rough = image.quantize(256 - _EXACT_COLOURS, Image.Quantize.FASTOCTREE)
    indices, palette = np.array(rough), rough.getpalette() or []
    codes = np.asarray(image) @ np.array([1 << 16, 1 << 8, 1])
    colours, counts = np.unique(codes, return_counts=True)
    for code in colours[np.argsort(-counts)[:_EXACT_COLOURS]].tolist():
        indices[codes == code] = len(palette) // 3
        palette += code.to_bytes(3)
    small, file = Image.fromarray(indices), io.BytesIO()
    small.putpalette(palette)
    small.save(file, "png")
    return file.getvalue()


def resize(canvas: Canvas, width: float, height: float) -> None:
    """Make the drawing that many inches, and its figure just big enough for the words too."""
    ax = canvas.ax
    figure = ax.get_figure(root=True)
    assert figure is not None
    figure.set_layout_engine("none")
    figure.set_size_inches(width, height)
    ax.set_position((0, 0, 1, 1))
    whole = ax.get_tightbbox()
    assert whole is not None
    left, bottom, right, top = (
        edge / figure.dpi for edge in whole.padded(0.1 * figure.dpi).extents
    )
    across, up = right - left, top - bottom
    figure.set_size_inches(across, up)
    ax.set_position((-left / across, -bottom / up, width / across, height / up))


def _page_scale(canvas: Canvas) -> float:
    """Inches to a unit of the drawing."""
    left, bottom, right, top = canvas.view
    most = _LARGEST_CROPPED if canvas.cropped else _LARGEST
    scale = min(most[0] / (right - left), most[1] / (top - bottom))
    if canvas.mm_per_unit is None:
        return scale
    return min(scale, max(_LARGEST_UD, _NARROWEST / (right - left)))


def _true_scale(canvas: Canvas) -> float:
    if canvas.mm_per_unit is None:
        raise BadArgument("Only formations have a true size. Leave 'true_size' out.")
    left, bottom, right, top = canvas.view
    scale = canvas.mm_per_unit / _MM_AN_INCH
    if scale * max(right - left, top - bottom) > _LARGEST_PAGE:
        most = f"{_LARGEST_PAGE * _MM_AN_INCH / 1000:.1f} m"
        raise BadArgument(f"At true size the limit is {most} across. Choose a part with 'crop'.")
    return scale


def _fit(canvas: Canvas, scale: float) -> None:
    left, bottom, right, top = canvas.view
    size = scale * (right - left), scale * (top - bottom)
    resize(canvas, *size)
    canvas.set_words()
    resize(canvas, *size)
