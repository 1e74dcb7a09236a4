"""The words round a drawing: its title and caption above, and its legend below."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, offset_copy

from geomove.core.draw.fonts import add_fallbacks
from geomove.core.draw.look import FONT_SIZE
from geomove.core.words import Message

CAPTION_LINES = 8
_LETTER = 0.55  # the width of a letter, as a share of its height
_LINE = 1.3
_SMALLEST_FONT = 4
_FEWEST_LETTERS = 8
# Shares of a subplot's height. The gap is what Matplotlib leaves under it, less a little.
_MOST_FOR_WORDS, _LEAST_FOR_DRAWING, _GAP_BELOW = 0.5, 0.15, 0.1


@dataclass(frozen=True)
class Captions:
    """A `headline` (a title, then a caption) and a legend's `keys`, so many points in `width`."""

    ax: Axes
    headline: str
    keys: Mapping[str, Artist]
    width: float
    size: float = FONT_SIZE
    most_lines: int = CAPTION_LINES

    def draw(self) -> None:
        ax, (title, caption) = self.ax, self._lines()
        height = 0.0
        if caption:
            words = ax.annotate(
                "\n".join(caption), (0, 1), (0, 5), xycoords="axes fraction", va="bottom",
                textcoords="offset points", fontsize=self.size, parse_math=False, gid="caption",
            )  # fmt: skip
            height = add_fallbacks(words).get_window_extent().height * 72 / ax.figure.dpi
        if title:
            heading = ax.set_title(
                "\n".join(title), loc="center", x=0, ha="left", fontsize=self._title_size,
                pad=7 + height + 2 * bool(caption), y=1, parse_math=False, gid="title",
            )  # fmt: skip
            add_fallbacks(heading)
        if self.keys:
            figure = ax.get_figure(root=True)
            below = offset_copy(ax.transAxes, figure, y=-self._axis_depth, units="points")
            place = {"loc": "upper left", "bbox_to_anchor": (0, 0), "bbox_transform": below}
            legend_of(ax, self.keys, self.width, self.size, **place)

    def room(self) -> tuple[float, float]:
        """The points that the words take above the drawing, and below it."""
        title, caption = self._lines()
        above = _LINE * (self._title_size * len(title) + self.size * len(caption))
        rows = _rows(self.keys, self.width, self.size) if self.keys else 0
        return above + 8 * bool(above), self._axis_depth + 1.6 * self.size * rows + 6 * bool(rows)

    @property
    def _title_size(self) -> float:
        return 1.25 * self.size

    @property
    def _axis_depth(self) -> float:
        ax = self.ax
        return 4 + 12 * bool(len(ax.get_xticks())) + 13 * bool(ax.get_xlabel())

    def _lines(self) -> tuple[list[str], list[str]]:
        title, *caption = self.headline.split("\n")
        if (more := len(caption) - self.most_lines) > 0:
            rest = Message.plural("... and {count} more", "... and {count} more", count=more)
            caption[self.most_lines :] = [str(rest)]
        lines = [part for line in caption for part in wrapped(line.strip(), self.width, self.size)]
        return wrapped(title, self.width, self._title_size), lines


def subplot_aspect(ax: Axes, headline: str, keys: Mapping[str, Artist]) -> float:
    """How many times wider than high a drawing must be to fill a subplot, under those words."""
    captions, above, below = _fitted(ax, headline, keys)
    height = _size(ax)[1]
    return captions.width / max(height - above - below, _LEAST_FOR_DRAWING * height)


def caption_subplot(ax: Axes, headline: str, keys: Mapping[str, Artist]) -> None:
    """Fit the drawing and its words together in a subplot's place, clear of its neighbours."""
    captions, above, below = _fitted(ax, headline, keys)
    captions.draw()
    locator = _Inset(ax, above, below)
    ax.set_anchor("NW")  # the words start at the drawing's left, and may need the whole width
    ax.set_axes_locator(locator)
    ax.apply_aspect(locator(ax, None))


def _fitted(ax: Axes, headline: str, keys: Mapping[str, Artist]) -> tuple[Captions, float, float]:
    """Words in a font small enough for a subplot, and the points of it that they take."""
    width, height = _size(ax)
    for size in range(int(FONT_SIZE), _SMALLEST_FONT - 1, -1):
        captions = Captions(ax, headline, keys, width, size)
        above, below = captions.room()
        below = max(below - _GAP_BELOW * height, 0)
        if above + below <= _MOST_FOR_WORDS * height:
            break
    return captions, above, below


def _size(ax: Axes) -> tuple[float, float]:
    place = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return place.width * 72 / ax.figure.dpi, place.height * 72 / ax.figure.dpi


@dataclass(frozen=True)
class _Inset:
    """An Axes locator: the subplot's own place, less so many points `above` and `below`."""

    ax: Axes
    above: float
    below: float

    def __call__(self, ax: object, renderer: object) -> Bbox:
        if not self.ax.artists:  # it has been cleared, for something else to be drawn
            return self.ax.get_position(original=True)
        figure = self.ax.figure
        left, bottom, right, top = self.ax.get_position(original=True).extents
        point = figure.dpi / 72 / figure.bbox.height
        most = (1 - _LEAST_FOR_DRAWING) * (top - bottom)
        point *= min(1, most / (point * (self.above + self.below + 1)))
        return Bbox.from_extents(left, bottom + point * self.below, right, top - point * self.above)

    def get_subplotspec(self) -> SubplotSpec | None:
        """Without this, `tight_layout` would pass the Axes over."""
        return self.ax.get_subplotspec()


def legend_of(
    parent: Axes | Figure,
    keys: Mapping[str, Artist],
    points: float,
    size: float = FONT_SIZE,
    **place: Any,
) -> Legend:
    """A legend in as many columns as fit in a width of so many `points`."""
    own_handlers: Any = {key: key for key in keys.values() if hasattr(key, "legend_artist")}
    legend = parent.legend(
        list(keys.values()), [" "] * len(keys), borderaxespad=0, frameon=False,
        ncols=math.ceil(len(keys) / _rows(keys, points, size)), fontsize=size, columnspacing=1.2,
        handlelength=1.8, handler_map=own_handlers, **place,
    )  # fmt: skip
    legend.set_gid("legend")
    # Set afterwards, as a legend would drop a name that starts with an underscore.
    for text, words in zip(legend.get_texts(), keys, strict=True):
        text.set(text=words, parse_math=False)
        add_fallbacks(text)
    return legend


def wrapped(text: str, points: float, font_size: float, even: bool = False) -> list[str]:
    """`text` in lines of about so many `points`. `even` lines are as short as so few can be."""

    def wrap(letters: int) -> list[str]:
        wrapper = textwrap.TextWrapper(letters, break_on_hyphens=False)
        return [part for line in text.split("\n") for part in wrapper.wrap(line)]

    letter = _width(text, font_size) / len(text) if text else 1
    letters = max(int(points / letter), _FEWEST_LETTERS)
    shortest = max([_FEWEST_LETTERS, *map(len, text.split(" "))]) if even else letters
    while letters > shortest and len(wrap(letters - 1)) == len(wrap(letters)):
        letters -= 1
    return wrap(letters)


def _rows(keys: Mapping[str, Artist], points: float, size: float) -> int:
    """The fewest rows in which a legend is no wider than `points`."""
    widths = [_width(str(words), size) + 3.8 * size for words in keys]
    for columns in range(len(widths), 1, -1):
        rows = math.ceil(len(widths) / columns)
        if sum(map(max, np.array_split(widths, math.ceil(len(widths) / rows)))) <= points:
            return rows
    return len(widths)


def _width(text: str, font_size: float) -> float:
    return font_size * sum(1 if east_asian_width(x) in "WF" else _LETTER for x in text)
