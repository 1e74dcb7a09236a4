"""Lengths on a picture: the axes, the scale bar and dimension lines."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnchoredOffsetbox, AuxTransformBox, HPacker, TextArea
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import offset_copy

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE
from geomove.core.fields import argument
from geomove.core.text import trimmed
from geomove.core.words import joined, number, quantity
from geomove.formations.draw.shapes import MARKS, dots, strokes
from geomove.formations.model.geometry import bearing
from geomove.formations.model.position import Position
from geomove.formations.model.units import Units, read_unit

_WIDEST_NOTE = 110  # points
_ROUND = (1, 2, 5, 10)


class _RoundTicks(MaxNLocator):
    """Ticks at round numbers of a unit, on an axis that runs in UD."""

    def __init__(self, units: Units) -> None:
        super().__init__("auto", steps=_ROUND)
        self._units = units

    def tick_values(self, vmin: float, vmax: float) -> Any:
        ticks = super().tick_values(self._units.from_ud(vmin), self._units.from_ud(vmax))
        return np.array([self._units.to_ud(tick) for tick in ticks])


class _BesideLabel(AnchoredOffsetbox):
    """A box that gives way to the axis's label, where a picture is too narrow for both."""

    def get_offset(self, *arguments: Any, **keywords: Any) -> tuple[float, float]:
        x, y = super().get_offset(*arguments, **keywords)
        assert self.axes is not None
        label = self.axes.xaxis.label.get_window_extent()
        return max(x, label.x1 + label.height), y


def units_shown(canvas: Canvas, position: Position) -> Units:
    unit = canvas.options.unit
    own = position.units
    return own if unit is None else Units(argument("unit", unit, read_unit), own.ud_mm)


def is_imperial(units: Units) -> bool:
    return units.unit == "in" or (units.unit == "UD" and units.ud_mm == 25.4)


def round_length(most: float) -> tuple[float, int]:
    """The length of a scale bar that may be up to `most`, and how many parts it has."""
    power = 10.0 ** math.floor(math.log10(most))
    step = max(step for step in _ROUND if step * power <= most * (1 + 1e-9))
    return step * power, 2 if step == 2 else 5


def length_text(units: Units, length: float, limit: float | None = None) -> str:
    """A length in the picture's unit alone, never rounded onto its `limit`."""
    value = units.from_ud(length)
    exact = limit is None or abs(length - limit) <= 1e-6
    bound = None if exact else units.from_ud(limit or 0)
    if units.in_inches:
        return joined([number(value, limit=bound), '"'], "")
    return quantity(value, units.unit, limit=bound)


def draw_scale(canvas: Canvas, position: Position, caption: bool = True) -> None:
    """The axes and the scale bar; with `caption`, the words that say what their unit is."""
    units, ax = units_shown(canvas, position), canvas.ax
    canvas.mm_per_unit, figures = units.ud_mm, canvas.language.figures
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(_RoundTicks(units))
        axis.set_major_formatter(
            FuncFormatter(lambda ud, _: figures(trimmed(units.from_ud(ud), 4)))
        )
    real = Units("mm", units.ud_mm) if units.unit == "UD" else units
    words = units.unit if units.in_inches else f"{units.unit}  (1 UD = {length_text(real, 1)})"
    ax.set_xlabel(words if caption else " ", loc="left", fontsize=FONT_SIZE - 1, labelpad=3)
    canvas.later(lambda: _scale_bar(canvas, units))


def draw_dimension(
    canvas: Canvas, line: shapely.LineString, text: str, colour: str, **style: Any
) -> None:
    """A line with a bar across each end, and `text` beside it."""
    start, end = ends = shapely.get_coordinates(line)
    facing = bearing(*(end - start))
    strokes(canvas, [ends], color="white", lw=3, alpha=0.8, zorder=MARKS)
    strokes(canvas, [ends], color=colour, lw=1.3, zorder=MARKS)
    dots(canvas, ends, marker=(2, 2, 90 - facing), ms=8, mew=1.3, color=colour)
    canvas.keep_clear(line.buffer(0.12).bounds)
    note(canvas, (start + end) / 2, text, colour, facing + 90, **style)


def note(
    canvas: Canvas, at: Any, text: str, colour: str, towards: float = 90, **style: Any
) -> None:
    """A remark in a frame, hung from a point: on the bearing `towards` if there is room."""
    angles: Sequence[float] = (0, 180, 45, 225, 135, 315, 90, 270)
    ways = (math.radians(towards + angle) for angle in angles)
    pegs = [(at[0], at[1], math.sin(way), math.cos(way)) for way in ways]
    frame = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": colour, "lw": 0.6}
    usual: dict[str, Any] = {"priority": 3, "color": colour, "bbox": frame}
    canvas.label(text, at, pegs=pegs, width=_WIDEST_NOTE, **usual | style)


def _scale_bar(canvas: Canvas, units: Units) -> None:
    """It stands below the picture, where it hides nothing."""
    ax, ink, paper = canvas.ax, canvas.look.ink, "white"
    if sum(to_rgb(canvas.figure.get_facecolor())) < 1.5:  # a user's own figure, in a dark style
        ink, paper = paper, ink
    length, parts = round_length(units.from_ud(canvas.view[2] - canvas.view[0]) / 5)
    marks = np.linspace(0, units.to_ud(length), parts + 1)
    bar = AuxTransformBox(ax.transData)
    bar.add_artist(Line2D(marks[[0, -1]], [0, 0], color=ink, lw=4, solid_capstyle="butt"))
    for part in range(1, parts, 2):
        blank = marks[part : part + 2]
        bar.add_artist(Line2D(blank, [0, 0], color=paper, lw=2.8, solid_capstyle="butt"))
    bar.add_artist(Line2D(marks, 0 * marks, color=ink, ls="", marker="|", ms=4, mew=0.6))
    words = TextArea(str(quantity(length, units.unit, 6)), textprops={"fontsize": FONT_SIZE - 1})
    drop = 15 if canvas.options.axes else 3
    below = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-drop, units="points")
    row = HPacker(children=[words, bar], align="center", pad=0, sep=4)
    box = _BesideLabel(
        "upper right", child=row, pad=0, borderpad=0, frameon=False, bbox_to_anchor=(1, 0),
        bbox_transform=below,
    )  # fmt: skip
    box.set_clip_on(False)
    box.set_gid("scale-bar")
    ax.add_artist(box)
