"""A record as a GIF."""

from __future__ import annotations

import dataclasses
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import IO, Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import GifImagePlugin, Image, ImageChops

from geomove.core.draw.canvas import Canvas, Options
from geomove.core.draw.figures import Painter, off_screen
from geomove.core.draw.look import FONT_SIZE
from geomove.core.draw.motion import Motion
from geomove.core.draw.panels import forgiving, paint_state
from geomove.core.telling import Step

Frame = tuple[Image.Image, float]  # a picture, and the milliseconds that it stays

_DPI = 100
_CAPTION_LINES = 5
_FRAMES_A_STEP, _FEWEST_FRAMES, _MOST_FRAMES = 4, 8, 30
_FRAME, _PAUSE, _LAST_PAUSE = 60, 1000, 2500


def frames(start: Any, steps: Mapping[int, Step], options: Options) -> Iterator[Frame]:
    """The start; then for each play, its piece on the way and the position that it leaves."""
    first = min(steps, default=1)
    opening, words = (
        (steps[first].before, f"Before play {first}") if first > 1 else (start, "The start")
    )
    stage = _Stage(forgiving(partial(paint_state, opening, ""), steps, start), options)
    yield stage.still(opening, words), _PAUSE
    for number, step in steps.items():
        caption = step.text(number)
        yield from ((picture, _FRAME) for picture in stage.travel(step, caption))
        yield stage.still(step.after, caption), _LAST_PAUSE if number == max(steps) else _PAUSE


def write_gif(file: IO[bytes], frames: Iterable[Frame], speed: float) -> None:
    """Write each frame as it comes, since Pillow's `save` would hold them all in memory."""
    last = None
    for picture, duration in frames:
        changed = (
            picture.getbbox() if last is None else ImageChops.difference(picture, last).getbbox()
        )
        box = changed or (0, 0, 1, 1)
        patch = picture.crop(box).quantize(dither=Image.Dither.NONE)
        if last is None:
            file.writelines(GifImagePlugin.getheader(patch.copy(), info={"loop": 0})[0])
        # Browsers slow down any frame of under 20 ms.
        stay = int(np.clip(duration / speed, 20, 60_000))
        data = GifImagePlugin.getdata(
            patch, box[:2], duration=stay, disposal=1, include_color_table=True
        )
        file.writelines(data)
        last = picture
    file.write(b";")


class _Stage:
    """One figure, with the same view, legend and room for words in every frame."""

    def __init__(self, opening: Painter, options: Options) -> None:
        first = off_screen(opening, dataclasses.replace(options, title=""))
        self._ax, self._keys = first.ax, first.keys
        self._options = dataclasses.replace(options, crop=first.view, title="")
        figure: Any = first.ax.figure
        self._screen: Any = FigureCanvasAgg(figure)
        width, height = figure.get_size_inches()
        across, up = max(width, 5), height + 0.1 + _CAPTION_LINES * 1.3 * (FONT_SIZE + 2) / 72
        shrink = np.tile((width / across, height / up), 2)
        self._ax.set_position(tuple(self._ax.get_position().bounds * shrink))
        figure.set(dpi=_DPI, size_inches=(across, up), facecolor="white")
        self._letters = int((across - 0.3) * 72 / (0.55 * (FONT_SIZE + 2)))
        self._caption = figure.text(
            0.15 / across, 1 - 0.1 / up, "", va="top", fontsize=FONT_SIZE + 2, parse_math=False
        )

    def still(self, state: Any, caption: str) -> Image.Image:
        canvas = self._cleared()
        state._paint(canvas)
        self._draw(canvas, caption)
        return self._picture()

    def travel(self, step: Step, caption: str) -> Iterator[Image.Image]:
        """The frames of a piece on its way; none if it is only set down or taken off."""
        if (move := step.move) is None:
            return
        canvas, ax, name = self._cleared(), self._ax, move.name
        motion: Motion | None = move._paint_motion(canvas)
        if motion is None:
            return
        label = ax.annotate(
            name, (0.5, 1), (0, 4), xycoords=motion.artists[0], textcoords="offset points",
            ha="center", fontsize=FONT_SIZE, fontweight="bold", parse_math=False,
            visible=bool(canvas.options.labels),
            bbox={"boxstyle": "round,pad=0.12", "fc": "white", "ec": "none", "alpha": 0.8},
        )  # fmt: skip
        moving = [*sorted(motion.artists, key=lambda artist: artist.get_zorder()), label]
        for artist in moving:
            artist.set_animated(True)
        self._draw(canvas, caption)
        background = self._screen.copy_from_bbox(ax.figure.bbox)
        count = int(np.clip(_FRAMES_A_STEP * motion.steps, _FEWEST_FRAMES, _MOST_FRAMES))
        for share in np.linspace(0, 1, count + 1):
            carried = motion.carried(share)
            for artist in motion.artists:
                artist.set_transform(carried + ax.transData)
            self._screen.restore_region(background)
            for artist in moving:
                ax.draw_artist(artist)
            yield self._picture()

    def _cleared(self) -> Canvas:
        self._ax.clear()
        return Canvas(self._ax, self._options)

    def _draw(self, canvas: Canvas, caption: str) -> None:
        canvas.keys = self._keys
        canvas.set_view()
        canvas.set_words()
        wrap = partial(textwrap.wrap, width=self._letters, subsequent_indent="   ")
        lines = [part for line in caption.split("\n") for part in wrap(line)]
        if len(lines) > _CAPTION_LINES:
            lines[_CAPTION_LINES - 1 :] = [f"{lines[_CAPTION_LINES - 1][: self._letters - 4]} ..."]
        self._caption.set_text("\n".join(lines))
        self._screen.draw()

    def _picture(self) -> Image.Image:
        return Image.fromarray(np.asarray(self._screen.buffer_rgba())).convert("RGB")
