"""A record on one page: a panel for each play."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from geomove.core.draw.canvas import Canvas, Options, legend_of
from geomove.core.draw.figures import Painter
from geomove.core.telling import Step

_PANEL = (4.4, 3.6)  # inches, at most, for the drawing itself
_GAP = 0.15


def paint_state(state: Any, headline: str, canvas: Canvas) -> None:
    state._paint(canvas)
    canvas.headline(headline)


def paint_step(step: Step, number: int, canvas: Canvas) -> None:
    """The verdict's own diagram; or else the position, with a box round the pieces concerned."""
    if step.verdict is not None:
        step.verdict._paint(canvas)
    else:
        names = step.names
        gone = step.play.action != "replace" and any(name not in step.after for name in names)
        (step.before if gone else step.after)._paint(canvas)
        if boxes := list(filter(None, map(canvas.bounds_of, names))):
            (left, bottom), (right, top) = np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]
            pad = 0.12 * min(right - left, top - bottom)
            box = Rectangle(
                (left - pad, bottom - pad), right - left + 2 * pad, top - bottom + 2 * pad,
                fill=False, edgecolor=canvas.look.accent, linewidth=1.6, linestyle="--", zorder=15,
            )  # fmt: skip
            canvas.ax.add_artist(box).set_in_layout(False)
    canvas.headline(step.text(number))


def forgiving(painter: Painter, steps: Mapping[int, Step], start: Any) -> Painter:
    """`painter`, under a `crop` that may name a piece which comes later or has gone."""

    def paint(canvas: Canvas) -> None:
        painter(canvas)
        crop = canvas.options.crop
        items = [crop] if isinstance(crop, str) else crop
        if isinstance(items, Collection) and (names := [n for n in items if isinstance(n, str)]):
            states = [start, *(step.after for step in steps.values())]
            away = {n for n in names if not canvas.bounds_of(n) and any(n in s for s in states)}
            present: Any = [item for item in items if not (isinstance(item, str) and item in away)]
            canvas.options = dataclasses.replace(canvas.options, crop=present or None)

    return paint


def lay_out(
    figure: Figure,
    start: Any,
    steps: Mapping[int, Step],
    options: Options,
    columns: int | None = None,
) -> None:
    """Draw the panels in rows under one title and over one legend, and size `figure` to suit."""
    figure.set_layout_engine("none")
    figure.set_size_inches(*_PANEL)
    own = dataclasses.replace(options, legend=False, title="" if options.title == "" else None)
    painters = [partial(paint_step, step, number) for number, step in steps.items()]
    painters = painters or [partial(paint_state, start, "The start")]
    canvases = [_panel(figure, forgiving(painter, steps, start), own) for painter in painters]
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
        figure.suptitle(options.title, fontsize=12, parse_math=False, **place)
    for index, canvas in enumerate(canvases):
        row, column = divmod(index, columns)
        wide, high = sizes[index, :2]
        x, y = xs[column] + left[column], up - ys[row] - above[row] - high
        canvas.ax.set_position((x / across, y / up, wide / across, high / up))


def _panel(figure: Figure, painter: Painter, options: Options) -> Canvas:
    canvas = Canvas(figure.add_axes((0, 0, 1, 1)), options)
    painter(canvas)
    canvas.set_view()
    canvas.set_words()
    return canvas


def _measured(canvas: Canvas) -> Any:
    drawing, whole = canvas.ax.bbox, canvas.ax.get_tightbbox()
    assert whole is not None
    room = np.abs(np.subtract(whole.extents, drawing.extents))
    return np.concatenate([drawing.size, room]) / canvas.ax.figure.dpi
