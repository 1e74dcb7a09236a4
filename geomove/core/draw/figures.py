"""Making figures of the right size, and turning them into files."""

from __future__ import annotations

import io
import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.captions import legend_of
from geomove.core.draw.fonts import add_fallbacks, falls_back
from geomove.core.draw.keys import checking_keys
from geomove.core.draw.pixels import packed, small_png
from geomove.core.errors import BadArgument
from geomove.core.language import speaking
from geomove.core.options import Options
from geomove.core.text import brief

Painter = Callable[[Canvas], None]

LARGEST = (9.0, 6.8)  # inches for the drawing itself
_LARGEST_CROPPED = (6.5, 5.0)
_LARGEST_UD = 0.55  # a small table is not blown up, unless its words need the width
_NARROWEST = 5.0
_LARGEST_PAGE = 190.0  # PDF readers stop at 200 inches
_MM_AN_INCH = 25.4
_SCREEN_DPI = 100
_OF_SAVING = ("savefig.", "svg.", "pdf.")
# Settings that are of the user's session, and not of how a picture looks.
_OF_SESSION = (
    "backend", "interactive", "toolbar", "timezone", "webagg.", "tk.", "docstring.", "date.epoch",
    "figure.max_open_warning", "figure.raise_window", "savefig.directory",
)  # fmt: skip
_DEFAULTS = {
    key: mpl.rcParamsDefault[key] for key in mpl.rcParamsDefault if not key.startswith(_OF_SESSION)
}
_SETTINGS_LOCK = threading.RLock()
_in_own_settings = ContextVar("in_own_settings", default=False)
# In inches. The legend's room is enough for three rows, and grows if it needs more.
_MARGIN, _TITLE, _LEGEND = 0.6, 0.45, 0.75


@contextmanager
def settings_of(values: Mapping[Any, Any]) -> Iterator[None]:
    """Like `rc_context`, which takes too long for a drag: it copies every setting."""
    with _SETTINGS_LOCK:
        before = {key: now for key, value in values.items() if (now := mpl.rcParams[key]) != value}
        try:
            mpl.rcParams.update({key: values[key] for key in before})
            yield
        finally:
            mpl.rcParams.update(before)


@contextmanager
def own_settings() -> Iterator[None]:
    """Matplotlib's default settings in place of the user's, so that a picture is alike for all.

    The settings are shared by all threads, so those that draw take turns. It also decorates.
    """
    values = {} if _in_own_settings.get() else _DEFAULTS
    token = _in_own_settings.set(True)
    try:
        with settings_of(values):
            yield
    finally:
        _in_own_settings.reset(token)


@contextmanager
def saving(*figures: Figure) -> Iterator[None]:
    """The settings under which any figure is saved: the default ones, but text stays text."""
    settings: Any = {key: value for key, value in _DEFAULTS.items() if key.startswith(_OF_SAVING)}
    settings |= {"svg.fonttype": "none", "svg.hashsalt": "geomove"}
    # Matplotlib would embed an OpenType fallback as if it were TrueType, which printers refuse.
    texts = (text for figure in figures for text in figure.findobj(Text))
    settings["pdf.fonttype"] = 3 if any(map(falls_back, texts)) else 42
    with settings_of(settings):
        yield


class Diagram(Figure):
    """A figure that looks the same and saves whole, whatever the user's settings."""

    @own_settings()
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)

    @own_settings()
    def draw(self, renderer: Any) -> None:
        super().draw(renderer)

    @own_settings()
    def savefig(self, fname: Any, **options: Any) -> None:
        options.setdefault("bbox_inches", "tight")
        with saving(self):
            super().savefig(fname, **options)


def paint(
    painter: Painter, ax: Axes, options: Options, fit: bool = False, true_size: bool = False
) -> Canvas:
    """Draw on `ax`. With `fit`, its figure is ours, and is sized to suit."""
    canvas = Canvas(ax, options)
    with speaking(canvas.language):
        painter(canvas)
    as_subplot = not fit and ax.get_subplotspec() is not None
    canvas.set_view(as_subplot)
    if fit:
        _fit(canvas, _true_scale(canvas) if true_size else page_scale(canvas))
    else:
        canvas.set_words(as_subplot)
    return canvas


@checking_keys()
def plot(painter: Painter, ax: Axes | None, options: Options) -> Axes:
    if ax is not None:
        if not isinstance(ax, Axes):
            raise BadArgument(f"'ax' is {brief(ax)}. Give one Matplotlib Axes, or leave it out.")
        canvas = paint(painter, ax, options)
    else:
        with on_screen() as figure:
            canvas = paint(painter, figure.add_subplot(), options, fit=True)
    return canvas.ax


@contextmanager
def on_screen(kind: type[Figure] = Diagram, **options: Any) -> Iterator[Figure]:
    """A new pyplot figure, which is closed again if drawing on it fails."""
    from matplotlib import pyplot

    # Made under the user's settings, as a notebook's first figure changes them for good.
    figure = pyplot.figure(FigureClass=kind, **options)
    try:
        with own_settings():
            yield figure
    except BaseException:
        pyplot.close(figure)
        raise


@own_settings()
def off_screen(painter: Painter, options: Options, true_size: bool = False) -> Canvas:
    """Draw on a figure that pyplot does not know of, so that it needs no closing."""
    return paint(painter, Diagram().add_subplot(), options, fit=True, true_size=true_size)


def png(painter: Painter, options: Options | None = None) -> bytes:
    return for_notebook(off_screen(painter, options or Options()).figure)


def for_notebook(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=_SCREEN_DPI)
    return small_png(packed(Image.open(picture).convert("RGBA")))


def resize(canvas: Canvas, width: float, height: float) -> None:
    """Make the drawing that many inches, and its figure just big enough for the words too."""
    ax, figure = canvas.ax, canvas.figure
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


def page_scale(canvas: Canvas) -> float:
    """Inches to a unit of the drawing."""
    left, bottom, right, top = canvas.view
    most = _LARGEST_CROPPED if canvas.cropped else LARGEST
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


class Paper(Diagram):
    """A figure that is saved at its own size, margins and all."""

    def savefig(self, fname: Any, **options: Any) -> None:
        super().savefig(fname, **{"bbox_inches": None} | options)


def lay_out_page(
    figure: Figure, pictures: Sequence[tuple[Painter, Options]], columns: int, title: str | None
) -> None:
    """Draw the pictures in rows. Those whose options want a legend share one."""
    figure.set_layout_engine("none")
    width, height = figure.get_size_inches()
    left, foot = _MARGIN / width, _MARGIN / height
    with_legend = any(options.legend for _, options in pictures)
    places = figure.add_gridspec(
        math.ceil(len(pictures) / columns), columns, left=left, right=1 - left, hspace=0.14,
        wspace=0.16 if any(options.axes for _, options in pictures) else 0.06,
        bottom=foot + _LEGEND * with_legend / height, top=1 - foot - _TITLE * bool(title) / height,
    )  # fmt: skip
    if title:
        heading = figure.suptitle(title, x=left, y=1 - foot, ha="left", fontsize=16)
        add_fallbacks(heading).set(parse_math=False, gid="page-title")
    canvases, keys = [], dict[str, Artist]()
    for number, (painter, options) in enumerate(pictures):
        canvas = paint(painter, figure.add_subplot(places[number]), replace(options, legend=False))
        keys |= {
            words: key for words, key in canvas.keys.items() if words not in keys and options.legend
        }
        canvases.append(canvas)
    if keys:
        points = 72 * (width - 2 * _MARGIN)
        legend = legend_of(figure, keys, points, loc="lower left", bbox_to_anchor=(left, foot))
        needed = legend.get_window_extent().height / figure.dpi + 0.35
        places.update(bottom=min(foot + max(_LEGEND, needed) / height, 0.5))
        for number, canvas in enumerate(canvases):
            canvas.ax.set_subplotspec(places[number])
