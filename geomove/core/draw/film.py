"""A record as a GIF."""

from __future__ import annotations

import dataclasses
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import IO, Any

import numpy as np
from PIL import GifImagePlugin

from geomove.core.draw import pixels
from geomove.core.draw.canvas import Canvas, MovingPiece
from geomove.core.draw.figures import Painter, own_settings
from geomove.core.draw.fonts import add_fallbacks
from geomove.core.draw.keys import checking_keys
from geomove.core.draw.look import FONT_SIZE
from geomove.core.draw.panels import forgiving, paint_state
from geomove.core.draw.pixels import Pixels
from geomove.core.draw.reused_figure import ReusedFigure
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_number
from geomove.core.narration import Played
from geomove.core.options import Options
from geomove.core.reading import FilePath
from geomove.core.text import brief
from geomove.core.verdict import paint_moving_piece
from geomove.core.words import Message, worded
from geomove.core.writing import replacing, require_suffix

Frame = tuple[Pixels, float]  # a picture, and the milliseconds that it stays

_CAPTION_LINES = 5
_NARROWEST = 5.0  # inches, which the caption needs
_FRAMES_A_STEP, _FEWEST_FRAMES, _MOST_FRAMES = 4, 8, 30
_FRAME, _PAUSE, _LAST_PAUSE = 60, 1000, 2500


@checking_keys()
@own_settings()
def save_film(
    path: FilePath,
    start: Any,
    plays: Mapping[int, Played],
    caption: Callable[[int], str],
    speed: float,
    options: Options,
) -> None:
    """Write a GIF of those `plays`, each under the `caption` for its number."""
    require_suffix(path, ".gif")
    if (pace := argument("speed", speed, read_number)) <= 0:
        raise BadArgument(f"'speed' is {brief(speed)}. Give a positive number, such as 2.")
    with replacing(path) as file:
        _write_gif(file, _frames(start, plays, caption, options), pace)


def _frames(
    start: Any, plays: Mapping[int, Played], caption: Callable[[int], str], options: Options
) -> Iterator[Frame]:
    """The start; then for each play, its piece on the way and a pause where it ends."""
    first, last = min(plays, default=1), max(plays, default=0)
    opening = plays[first].before if first > 1 else start
    words: str = (
        Message("Before play {number}", number=first) if first > 1 else Message("The start")
    )
    words = words if options.title is None else options.title
    states = [start, *(played.after for played in plays.values())]
    camera = _Camera(forgiving(partial(paint_state, opening, ""), states), options)
    yield camera.still(opening, words), _PAUSE
    for number, played in plays.items():
        picture = None
        for picture in camera.travel(played, caption(number)):
            yield picture, _FRAME
        # Where the dice had no part, the end of the way shows all that happened.
        if picture is None or number == last or len(played.lines) > 1:
            picture = camera.still(played.after, caption(number))
        yield picture, _LAST_PAUSE if number == last else _PAUSE


def _write_gif(file: IO[bytes], frames: Iterable[Frame], speed: float) -> None:
    """Write each frame as it comes, and of each only the pixels that change.

    Pillow's `save_all` holds every frame in memory, 25 MB for each play, and takes four times as
    long to write a file twice the size.
    """
    shown = None
    for picture, duration in frames:
        if shown is None:
            shown, patch, corner = picture.copy(), pixels.indexed(picture), (0, 0)
            file.writelines(GifImagePlugin.getheader(patch.copy(), info={"loop": 0})[0])
        else:
            changed = picture != shown
            rows, columns = window = pixels.window_of(changed) or np.s_[0:1, 0:1]
            patch = pixels.indexed(picture[window], only=changed[window])
            shown[window], corner = picture[window], (columns.start, rows.start)
        # Browsers slow down any frame of under 20 ms.
        stay = int(np.clip(duration / speed, 20, 60_000))
        keep = {"disposal": 1, "transparency": pixels.UNUSED, "include_color_table": True}
        file.writelines(GifImagePlugin.getdata(patch, corner, duration=stay, **keep))
    file.write(b";")


class _Camera:
    """The same view, legend and room for words in every frame."""

    def __init__(self, opening: Painter, options: Options) -> None:
        self._reused = reused = ReusedFigure()
        first, figure, ax = reused.paint(opening, options), reused.figure, reused.ax
        self._options = dataclasses.replace(options, crop=first.view)
        width = max(reused.fit(first), _NARROWEST)
        # Margins in pixels, with the legend below the numbers of the axis.
        keys = first.keys if options.legend else {}
        legend = reused.legend(keys, width) if keys else np.full((1, 1), pixels.WHITE)
        self._legend, dpi, drawing = legend, figure.dpi, ax.bbox.size
        left, below = 0.5 * dpi, 0.55 * dpi + len(legend)
        above = (0.15 + _CAPTION_LINES * 1.3 * (FONT_SIZE + 2) / 72) * dpi
        size = np.ceil(
            [left + max(width * dpi, legend.shape[1]) + 0.2 * dpi, below + drawing[1] + above]
        )
        figure.set_size_inches(*size / dpi)
        ax.set_position((*(left, below) / size, *drawing / size))
        self._letters = int((size[0] / dpi - 0.3) * 72 / (0.55 * (FONT_SIZE + 2)))
        x, y = np.array([0.15 * dpi, size[1] - 0.1 * dpi]) / size
        self._caption = figure.text(x, y, "", va="top", fontsize=FONT_SIZE + 2, parse_math=False)

    def still(self, state: Any, caption: str) -> Pixels:
        self._draw(self._reused.paint(partial(paint_state, state, ""), self._options), caption)
        return self._reused.pixels

    def travel(self, played: Played, caption: str) -> Iterator[Pixels]:
        """The frames of a piece on its way; none if it is only set down or taken off."""
        if (move := played.move) is None:
            return
        reused, ax = self._reused, self._reused.ax
        motions: list[MovingPiece | None] = []
        canvas = reused.paint(
            lambda on: motions.append(paint_moving_piece(move, on)), self._options
        )
        if (motion := motions[0]) is None:
            return
        label = ax.annotate(
            worded(move.name, canvas.language), (0, 0), (0, 4), textcoords="offset points",
            ha="center", fontsize=FONT_SIZE, fontweight="bold", parse_math=False,
            annotation_clip=True,
            bbox={"boxstyle": "round,pad=0.12", "fc": "white", "ec": "none", "alpha": 0.8},
        )  # fmt: skip
        moving = sorted(motion.artists, key=lambda artist: artist.get_zorder())
        for artist in (*moving, label):
            artist.set_animated(True)
        self._draw(canvas, caption)
        background = reused.screen.copy_from_bbox(reused.figure.bbox)
        count = int(np.clip(_FRAMES_A_STEP * motion.steps, _FEWEST_FRAMES, _MOST_FRAMES))
        outline, carrying = motion.outline(ax), motion.carried(0)
        for artist in moving:
            artist.set_transform(carrying + ax.transData)
        for share in np.linspace(0, 1, count + 1):
            carrying.set_matrix(motion.carried(share).get_matrix())
            reused.screen.restore_region(background)
            for artist in moving:
                ax.draw_artist(artist)
            corners = (carrying + ax.transData).transform(outline)
            top = (corners[:, 0].min() + corners[:, 0].max()) / 2, corners[:, 1].max()
            label.xy = tuple(ax.transData.inverted().transform(top))
            if canvas.options.labels:
                reused.stamp(label)
            yield reused.pixels

    def _draw(self, canvas: Canvas, caption: str) -> None:
        wrap = partial(textwrap.wrap, width=self._letters, subsequent_indent="   ")
        lines = [
            part for line in worded(caption, canvas.language).split("\n") for part in wrap(line)
        ]
        if len(lines) > _CAPTION_LINES:
            lines[_CAPTION_LINES - 1 :] = [f"{lines[_CAPTION_LINES - 1][: self._letters - 4]} ..."]
        self._caption.set_text("\n".join(lines))
        add_fallbacks(self._caption)
        self._reused.draw(canvas)
        (height, width), left, foot = self._legend.shape, int(self._reused.ax.bbox.x0), 10
        self._reused.pixels[-height - foot : -foot, left : left + width] = self._legend
