"""The picture: a scene that seldom changes, under a sketch that follows the pointer."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Text

from geomove.core.draw.canvas import Canvas, Options, legend_of
from geomove.core.draw.look import COLOUR, FONT_SIZE
from geomove.core.drawable import Drawable
from geomove.editor import backends
from geomove.editor.quick_text import QuickText
from geomove.editor.tool import Sketch

_INCHES = (9.0, 7.4)
_LEFT, _RIGHT, _ABOVE, _BELOW = 0.5, 0.2, 0.95, 1.4  # inches round the drawing
_EDGE = 0.15
_OPTIONS = Options(crop=False, legend=False, title="")
_COLOURS = {True: COLOUR.legal, False: COLOUR.illegal, None: COLOUR.ink}


class _Figure(Figure):
    """A figure that hands its drawing to a Screen."""

    screen: Screen | None = None

    def draw(self, renderer: Any) -> None:
        if self.screen is None:
            super().draw(renderer)
        else:
            self.screen.draw(renderer, super().draw)


class Screen:
    """`sketch` is asked, at each frame, for what to show over the scene."""

    def __init__(self, sketch: Callable[[], Sketch]) -> None:
        self.figure = backends.new_figure(_Figure, _INCHES)
        self.ax = self.figure.add_axes((0, 0, 1, 1))
        self._sketch = sketch
        self._canvas = Canvas(self.ax, _OPTIONS)
        self._scene: Drawable | None = None
        self._limits: tuple[Any, ...] = ()
        self._notice, self._verdict = self._text("notice"), self._text("verdict", QuickText)
        self._keys = self._text("keys", va="bottom", fontsize=FONT_SIZE, color="#444444")
        self._verdict.set_animated(True)
        self._overlay: list[Artist] = []
        self._background: Any = None
        self._background_view: tuple[float, ...] = ()
        self._only_sketch = False
        self.figure.screen = self

    def refresh(self, scene: Drawable, notice: Sketch, keys: list[str]) -> None:
        """Draw everything anew."""
        if scene is not self._scene:
            self._paint(scene)
        self._lay_out()
        self._notice.set(text=self._wrapped(notice.words, 2), color=_COLOURS[notice.legal])
        unbroken = "    ".join(key.replace(" ", "\N{NO-BREAK SPACE}") for key in keys)
        self._keys.set_text(self._wrapped(unbroken, 3, FONT_SIZE))
        self._background = None
        self.figure.canvas.draw_idle()

    def follow(self) -> None:
        """Draw only the sketch anew."""
        canvas = self.figure.canvas
        if canvas.supports_blit and self._has_background():
            self._blit(self._sketch())
        else:
            # A browser would fall behind a stream of blits. Asked to draw when idle, it takes one
            # frame at a time, and `draw` then makes that frame from the background.
            self._only_sketch = True
            canvas.draw_idle()

    def hold_on(self, words: str) -> None:
        """Show `words` now, ahead of a long wait."""
        if self._has_background():
            self._send_whole()
            self._blit(Sketch(words))
            self.figure.canvas.flush_events()

    def draw(self, renderer: Any, draw_all: Callable[[Any], None]) -> None:
        if self.figure.canvas.is_saving():
            self._prepare(self._sketch())
            draw_all(renderer)  # which then takes in the Axes' animated artists
            self._verdict.draw(renderer)
            return
        if self._only_sketch and self._has_background():
            renderer.restore_region(self._background)
        else:
            draw_all(renderer)
            self._send_whole()
            if hasattr(renderer, "copy_from_bbox"):
                self._background = renderer.copy_from_bbox(self.figure.bbox)
                self._background_view = self._view()
        self._only_sketch = False
        for artist in self._prepare(self._sketch()):
            artist.draw(renderer)

    def _blit(self, sketch: Sketch) -> None:
        canvas: Any = self.figure.canvas
        canvas.restore_region(self._background)
        for artist in self._prepare(sketch):
            self.figure.draw_artist(artist)
        canvas.blit(self.figure.bbox)

    def _send_whole(self) -> None:
        """A browser is sent what differs from the last frame, and may drop one in a burst."""
        if backends.in_browser(self.figure):
            setattr(self.figure.canvas, "_force_full", True)  # noqa: B010

    def _prepare(self, sketch: Sketch) -> list[Artist]:
        for artist in self._overlay:
            artist.remove()
        colour = _COLOURS[sketch.legal]
        self._overlay = sketch.paint(self._canvas, colour) if sketch.paint else []
        for artist in self._overlay:
            artist.set_animated(True)
        self._verdict.set(text=self._wrapped(sketch.words, 3), color=colour)
        return [*self._overlay, self._verdict]

    def _paint(self, scene: Drawable) -> None:
        ax = self.ax
        limits = ax.get_xlim(), ax.get_ylim()
        ax.clear()
        self._overlay, self._canvas = [], Canvas(ax, _OPTIONS)
        scene._paint(self._canvas)
        self._canvas.set_view()
        if self._scene is not None:  # the ground stays put under the pointer, zoomed or not
            ax.set(xlim=limits[0], ylim=limits[1])
        self._scene = scene

    def _lay_out(self) -> None:
        figure = self.figure
        across, up = (max(inches, 3) for inches in figure.get_size_inches())
        size = (across - _LEFT - _RIGHT) / across, (up - _ABOVE - _BELOW) / up
        self.ax.set_position((_LEFT / across, _BELOW / up, *size))
        self.ax.apply_aspect()
        self._notice.set_position((_EDGE / across, 1 - 0.08 / up))
        self._verdict.set_position((_EDGE / across, 1 - 0.42 / up))
        self._keys.set_position((_EDGE / across, 0.08 / up))
        for legend in list(figure.legends):
            legend.remove()
        if keys := self._canvas.keys:
            # The longest name sets the width of every column, so ask for more than there is.
            corner = _EDGE / across, (_BELOW - 0.42) / up
            legend_of(figure, keys, 100 * across, loc="upper left", bbox_to_anchor=corner)

    def _view(self) -> tuple[float, ...]:
        return (*self.figure.bbox.bounds, *self.ax.viewLim.bounds)

    def _has_background(self) -> bool:
        return self._background is not None and self._background_view == self._view()

    def _text(self, name: str, kind: type[Text] = Text, **style: Any) -> Text:
        style = {"va": "top", "fontsize": FONT_SIZE + 1, **style}
        text = kind(gid=name, parse_math=False, usetex=False, **style)
        self.figure.add_artist(text)
        return text

    def _wrapped(self, words: str, most: int, size: float = FONT_SIZE + 1) -> str:
        letters = max(int((self.figure.get_figwidth() - 2 * _EDGE) * 72 / (0.54 * size)), 20)
        lines = [part for line in words.split("\n") for part in textwrap.wrap(line, letters)]
        if len(lines) > most:
            lines[most - 1 :] = [f"{lines[most - 1][: letters - 4]} ..."]
        return "\n".join(lines)
