"""Drawing many pictures in turn, as a report and a film do.

Most of the time of one picture goes on making its figure and on setting its text. So one figure
serves for them all, and each label and legend is set once and then copied as pixels. Without that
copying, a film takes about 70% longer.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Annotation, Text
from matplotlib.transforms import offset_copy

from geomove.core.draw import pixels
from geomove.core.draw.canvas import Canvas
from geomove.core.draw.captions import legend_of
from geomove.core.draw.figures import LARGEST, Painter, page_scale
from geomove.core.draw.pixels import Pixels
from geomove.core.language import speaking
from geomove.core.options import Options

Size = tuple[float, float]

_AXIS_WORDS_BELOW = 18  # points
_MARGIN = 0.6  # inches round the largest drawing, for the numbers on its axes
_NARROWEST_LEGEND = 4.0
_LAST_CLEAR = 0x00FFFFFF  # the highest packed colour that is wholly transparent


class ReusedFigure:
    """One figure off screen, with an Axes that is painted again for each picture."""

    def __init__(self, dpi: int = 100) -> None:
        self.figure = Figure(np.add(LARGEST, 2 * _MARGIN).tolist(), dpi, facecolor="white")
        self.figure.set_layout_engine("none")
        self.screen: Any = FigureCanvasAgg(self.figure)
        self.ax = self.figure.add_axes((0, 0, 1, 1))
        # Placed once and for all, or Matplotlib would measure the axes' numbers to place them.
        self.ax.set_title("", y=1)
        below = offset_copy(self.ax.transAxes, self.figure, y=-_AXIS_WORDS_BELOW, units="points")
        self.ax.xaxis.set_label_coords(0, 0, below)
        self.ax.yaxis.set_label_coords(0, 0)
        self._stamps: dict[object, tuple[Any, Any]] = {}
        self._scratches: dict[tuple[float, float], Any] = {}
        self._entries: dict[object, Pixels] = {}

    @property
    def pixels(self) -> Pixels:
        """The figure as last drawn. It is a view, which the next drawing overwrites."""
        return pixels.packed(self.screen.buffer_rgba())

    def picture(self, painter: Painter, options: Options, box: Size | None = None) -> Pixels:
        """A drawing with its legend below, and no title. `box` is as for `fit`."""
        canvas = self.paint(painter, options)
        width = self.fit(canvas, box)
        self.draw(canvas)
        legend = [self.legend(canvas.keys, width)] if canvas.keys and options.legend else []
        return pixels.stacked([pixels.trimmed(self.pixels), *legend], int(self.figure.dpi / 12))

    def paint(self, painter: Painter, options: Options) -> Canvas:
        """Replace all that is on the Axes. Unlike `clear`, this keeps its ticks, which are slow."""
        ax = self.ax
        for artist in (*ax.artists, *ax.collections, *ax.images, *ax.lines, *ax.patches, *ax.texts):
            artist.remove()
        canvas = Canvas(ax, options, flat=True)
        with speaking(canvas.language):
            painter(canvas)
        canvas.set_view()
        return canvas

    def fit(self, canvas: Canvas, box: Size | None = None) -> float:
        """Give the Axes the usual size for what is in view, or the largest that a `box` holds.

        Returns its width. All are in inches.
        """
        left, bottom, right, top = canvas.view
        view = np.array([right - left, top - bottom])
        size = view * (page_scale(canvas) if box is None else min(box / view))
        inches = self.figure.get_size_inches()
        self.ax.set_position((*(_MARGIN / inches), *(size / inches)))
        return float(size[0])

    def draw(self, canvas: Canvas) -> None:
        """Draw the figure, but for the artists that are set as animated."""
        self.ax.apply_aspect()
        canvas.set_labels()
        stamped = [text for text in self.ax.texts if _is_label(text)] + self._axis_numbers()
        for text in stamped:
            text.set_visible(False)
        self.screen.draw()
        for text in stamped:
            text.set_visible(True)
            self.stamp(text)

    def stamp(self, text: Any) -> None:
        """Draw a text to the nearest pixel, by copying it if its like has been drawn before."""
        if isinstance(text, Annotation):
            offset = np.multiply(text.xyann, self.figure.dpi / 72)
            at = self.ax.transData.transform(text.xy) + offset
        else:
            at = text.get_transform().transform(text.get_position())
        if (
            text.get_clip_box() is not None
            and text.get_clip_on()
            and not self.ax.bbox.contains(*at)
        ):
            return
        frame = text.get_bbox_patch()
        look = frame and (frame.get_facecolor(), frame.get_edgecolor(), type(frame.get_boxstyle()))
        font = hash(text.get_fontproperties()), str(text.get_color()), text.get_ha(), text.get_va()
        if (key := (text.get_text(), font, look)) not in self._stamps:
            if (cut := self._cut(text)) is None:
                return
            self._stamps[key] = cut[0], cut[1] - at
        image, offset = self._stamps[key]
        renderer = self.screen.get_renderer()
        renderer.draw_image(renderer.new_gc(), *np.rint(at + offset).astype(int).tolist(), image)

    def legend(self, keys: Mapping[str, Artist], inches: float) -> Pixels:
        """A legend in lines of so many `inches` at most."""
        entries = [self._entry(words, key) for words, key in keys.items()]
        return pixels.flowed(entries, int(self.figure.dpi * max(inches, _NARROWEST_LEGEND)))

    def _entry(self, words: str, key: Artist) -> Pixels:
        """One key of a legend. The same words may stand for another colour in another picture."""
        colour = key.get_edgecolor() if isinstance(key, Patch) else getattr(key, "get_color", str)()
        if (kind := (words, str(colour))) not in self._entries:
            legend = legend_of(self.figure, {words: key}, math.inf, loc="lower left", borderpad=0.1)
            width, height = (
                np.ceil([self.figure.bbox.width, self.figure.dpi / 6]).astype(int).tolist()
            )
            scratch = self._scratch(width, height)
            scratch.draw_image(scratch.new_gc(), 0, 0, np.full((height, width, 4), 255, np.uint8))
            legend.draw(scratch)
            legend.remove()
            drawn = pixels.packed(scratch.buffer_rgba())
            right = np.flatnonzero((drawn != pixels.WHITE).any(axis=0)).max(initial=0)
            self._entries[kind] = drawn[:, : right + height].copy()
        return self._entries[kind]

    def _scratch(self, width: float, height: float) -> Any:
        """A clear renderer to draw one thing on."""
        if (width, height) not in self._scratches:
            renderer = type(self.screen.get_renderer())
            self._scratches[width, height] = renderer(width, height, self.figure.dpi)
        self._scratches[width, height].clear()
        return self._scratches[width, height]

    def _axis_numbers(self) -> list[Text]:
        numbers = []
        for axis in (self.ax.xaxis, self.ax.yaxis) if self.ax.axison else ():
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
            numbers += [text for at, text in ticks if low - 1e-9 <= at <= high + 1e-9]
        return numbers

    def _cut(self, text: Text) -> tuple[Any, Any] | None:
        """A text's pixels from the bottom row up, and where their corner is; None if unseen."""
        scratch = self._scratch(*self.screen.get_width_height())
        text.draw(scratch)
        image = np.asarray(scratch.buffer_rgba())
        if (window := pixels.window_of(pixels.packed(image) > _LAST_CLEAR)) is None:
            return None
        rows, columns = window
        return image[window][::-1].copy(), np.array([columns.start, len(image) - rows.stop])


def _is_label(text: Text) -> bool:
    """Whether it is upright, lies over the drawing, and is placed by a point of it."""
    named = (text.get_gid() or "").startswith(("label-", "number-"))
    return named and text.get_visible() and not text.get_rotation()
