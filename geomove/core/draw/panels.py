"""A record on one page: a panel for each play."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.captions import legend_of
from geomove.core.draw.figures import Painter, own_settings
from geomove.core.draw.fonts import add_fallbacks
from geomove.core.drawable import paint
from geomove.core.language import is_template, speaking
from geomove.core.narration import Played
from geomove.core.options import Arrow, Note, Options
from geomove.core.words import Message

_PANEL = (4.4, 3.6)  # inches, at most, for the drawing itself
_GAP = 0.15


def paint_state(state: Any, headline: str, canvas: Canvas) -> None:
    paint(state, canvas)
    canvas.headline(headline)


def paint_play(played: Played, number: int, canvas: Canvas) -> None:
    """The verdict's own diagram; or else the position, with a box round the pieces concerned."""
    if played.verdict is not None:
        paint(played.verdict, canvas)
    else:
        names = played.names
        gone = played.play.action != "replace" and any(name not in played.after for name in names)
        paint(played.before if gone else played.after, canvas)
        if boxes := list(filter(None, map(canvas.bounds_of, names))):
            (left, bottom), (right, top) = np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]
            pad = 0.12 * min(right - left, top - bottom)
            box = Rectangle(
                (left - pad, bottom - pad), right - left + 2 * pad, top - bottom + 2 * pad,
                fill=False, edgecolor=canvas.look.accent, linewidth=1.6, linestyle="--", zorder=15,
            )  # fmt: skip
            canvas.ax.add_artist(box).set_in_layout(False)
    canvas.headline(played.text(number))


def forgiving(painter: Painter, states: Sequence[Any]) -> Painter:
    """`painter`, under a `crop` and notes that may name a piece of any of the `states`."""

    def forgive(canvas: Canvas) -> None:
        painter(canvas)
        crop = canvas.options.crop
        items = [crop] if isinstance(crop, str) else crop
        if isinstance(items, Collection) and (names := [n for n in items if isinstance(n, str)]):
            away = {n for n in names if not canvas.bounds_of(n) and any(n in s for s in states)}
            present: Any = [item for item in items if not (isinstance(item, str) and item in away)]
            canvas.options = dataclasses.replace(canvas.options, crop=present or None)
        if notes := canvas.options.notes:
            here = canvas.subjects()
            kept = [
                note
                for note in notes
                if all(at in here or not elsewhere(at) for at in _places(note))
            ]
            canvas.options = dataclasses.replace(canvas.options, notes=kept)

    def elsewhere(at: object) -> bool:
        """Whether another panel may have it: a piece, or a part of a move such as "link 2"."""
        return isinstance(at, str) and (
            is_template(at) or at[-1].isdigit() or any(at in s for s in states)
        )

    return forgive


def _places(note: Note | Arrow) -> Sequence[object]:
    return note.points if isinstance(note, Arrow) else [note.at]


@own_settings()
def lay_out(
    figure: Figure,
    states: Sequence[Any],
    plays: Mapping[int, Played],
    options: Options,
    columns: int | None = None,
) -> None:
    """Draw the panels in rows under one title and over one legend, and size `figure` to suit."""
    figure.set_layout_engine("none")
    figure.set_size_inches(*_PANEL)
    own = dataclasses.replace(options, legend=False, title="" if options.title == "" else None)
    painters = [partial(paint_play, played, number) for number, played in plays.items()]
    painters = painters or [partial(paint_state, states[0], Message("The start"))]
    canvases = [_panel(figure, forgiving(painter, states), own) for painter in painters]
    count = len(canvases)
    columns = min(columns or (2 if count <= 4 else 3), count)
    # For each panel: its drawing's size, then the room for words to its left, below, right, above.
    sizes = np.zeros((math.ceil(count / columns) * columns, 6))
    sizes[:count] = [_measured(canvas) for canvas in canvases]
    width, height, left, below, right, above = sizes.reshape(-1, columns, 6).transpose(2, 0, 1)
    left, above = left.max(axis=0), above.max(axis=1)
    xs = _GAP + np.cumsum([0, *(left + (width + right).max(axis=0) + _GAP)])
    ys = _GAP + np.cumsum([0, *(above + (height + below).max(axis=1) + _GAP)])
    ys += 0.3 * bool(options.title)
    across, up = xs[-1], ys[-1]
    keys = {text: key for canvas in canvases for text, key in canvas.keys.items()}
    if keys and options.legend:
        legend = legend_of(figure, keys, 72 * (across - 2 * _GAP), loc="lower left")
        legend.borderaxespad = 1
        up += legend.get_window_extent().height / figure.dpi + _GAP
    figure.set_size_inches(across, up)
    if options.title:
        place = {"x": _GAP / across, "y": 1 - _GAP / up, "ha": "left"}
        add_fallbacks(figure.suptitle(str(options.title), fontsize=12, parse_math=False, **place))
    for index, canvas in enumerate(canvases):
        row, column = divmod(index, columns)
        wide, high = sizes[index, :2]
        x, y = xs[column] + left[column], up - ys[row] - above[row] - high
        canvas.ax.set_position((x / across, y / up, wide / across, high / up))


def _panel(figure: Figure, painter: Painter, options: Options) -> Canvas:
    canvas = Canvas(figure.add_axes((0, 0, 1, 1)), options)
    with speaking(canvas.language):
        painter(canvas)
    canvas.set_view()
    canvas.set_words()
    return canvas


def _measured(canvas: Canvas) -> Any:
    drawing, whole = canvas.ax.bbox, canvas.ax.get_tightbbox()
    assert whole is not None
    room = np.abs(np.subtract(whole.extents, drawing.extents))
    return np.concatenate([drawing.size, room]) / canvas.ax.figure.dpi
