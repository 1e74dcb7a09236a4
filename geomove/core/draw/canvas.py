"""One picture in the making. Games draw on a Canvas, which then frames and labels it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator, ScalarFormatter
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.arrows import SweepingArrow, arrow_style
from geomove.core.draw.captions import (
    CAPTION_LINES,
    Captions,
    caption_subplot,
    subplot_aspect,
    wrapped,
)
from geomove.core.draw.fonts import add_fallbacks
from geomove.core.draw.keys import current_keys
from geomove.core.draw.labels import Bounds, Floats, LabelPlacer, Peg, draw_note
from geomove.core.draw.look import FONT_SIZE, STYLES, side_indices
from geomove.core.errors import BadArgument, UnknownName
from geomove.core.fields import Point, argument, read_choice, read_list, read_number, read_point
from geomove.core.language import Language, speaking
from geomove.core.names import find, folded, suggestion
from geomove.core.options import Arrow, Note, Options, Place
from geomove.core.words import worded

_ALL_NUMBERED = 12  # squares across, up to which each has its number on the axis
_MARGIN_IN_SUBPLOT = 0.6  # room is short there, and words can go to the sides
_ARTICLE = re.compile("^(le |el |l’)")
_FINE_HATCH: dict[str, Any] = {"hatch_linewidth": 0.4}


class Canvas:
    """An Axes, the look to draw in, and what has been asked for.

    A `flat` one ends as pixels, so it needs nothing that is out of view, nor its shapes apart.
    """

    def __init__(self, ax: Axes, options: Options, flat: bool = False) -> None:
        self.ax, self.options, self.flat = ax, options, flat
        self.look = STYLES[argument("style", options.style, read_choice, *STYLES)]
        self._used = keys = current_keys()
        if options.colours is not None:
            look = argument("colours", options.colours, self.look.with_colours)
            self.look = replace(look, asked=keys.colours)
            keys.given_colours.update(map(str, options.colours))
        keys.given_words.update(options.words or ())
        self.language = replace(options.wording(), asked=keys.words)
        self.mm_per_unit: float | None = None  # set by a game that has a true size
        self.caption_lines = CAPTION_LINES  # past which the caption of a whole figure is cut
        self.view: Bounds = (0, 0, 1, 1)
        show = [options.show] if isinstance(options.show, str) else options.show
        self._asked = None if show is None else argument("show", show, read_list)
        self._offered: dict[str, None] = {}
        self._extent: Bounds = self.view
        self._margin, self._y_down, self._aspect = 0.0, False, 0.8
        self._pieces: dict[str, Bounds] = {}
        self._spots: dict[str, BaseGeometry] = {}
        self._focus: list[Bounds] = []
        self._headline = ""
        self._later: list[Callable[[], object]] = []
        self._last: list[Callable[[], object]] = []
        self.keys: dict[str, Artist] = {}
        self.arrows: list[SweepingArrow] = []
        # For the colours of arrows: the index of each side, and the side of each piece.
        self.sides: Mapping[str, int] = {}
        self.owners: Mapping[str, str] = {}
        self.read_point: Callable[[object], Point] = read_point  # a game may know of units
        self._placer = LabelPlacer(ax, self.look.ink)

    def frame(
        self, extent: Bounds, margin: float, y_down: bool = False, aspect: float = 0.8
    ) -> None:
        """Set the whole ground.

        A crop leaves `margin` round the things it names, and is `aspect` times as wide as high
        or wider, where the ground allows.
        """
        self._extent, self._margin, self._y_down, self._aspect = extent, margin, y_down, aspect

    def widen(self, extent: Bounds) -> None:
        """Take in more than has been framed, such as a margin for measures."""
        left, bottom = map(min, self._extent[:2], extent[:2])
        right, top = map(max, self._extent[2:], extent[2:])
        self._extent = left, bottom, right, top

    def frame_grid(self, columns: int, rows: int, margin: float) -> None:
        """Set a ground of squares, each centred on its (column, row), with row 0 at the top."""
        self.frame((-0.5, -0.5, columns - 0.5, rows - 0.5), margin, y_down=True)
        self.ax.set_facecolor(self.look.ground)
        bins: Any = _ALL_NUMBERED if max(columns, rows) <= _ALL_NUMBERED else "auto"
        for axis in (self.ax.xaxis, self.ax.yaxis):
            whole = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
            axis.set_major_locator(whole)

    def rule_grid(self, width: float, zorder: float) -> None:
        """Draw the lines between the squares."""
        left, top, right, bottom = self._extent
        lines = [[(x, top), (x, bottom)] for x in np.arange(left + 1, right)]
        lines += [[(left, y), (right, y)] for y in np.arange(top + 1, bottom)]
        self.lines(lines, colors=self.look.faint, linewidths=width, zorder=zorder, gid="grid")

    @property
    def figure(self) -> Figure:
        figure = self.ax.get_figure(root=True)
        assert figure is not None
        return figure

    @property
    def cropped(self) -> bool:
        """Whether the view shows well under the whole ground."""
        (left, bottom, right, top), whole = self.view, self._extent
        return (right - left) * (top - bottom) < (whole[2] - whole[0]) * (whole[3] - whole[1]) / 2

    def shows(self, layer: str, usually: bool = False) -> bool:
        """Whether to draw `layer`. Asking also makes it a name that `show=` accepts."""
        self._offered[layer] = None
        return usually if self._asked is None else layer in self._asked

    def piece(self, name: str, bounds: Bounds) -> None:
        """Say where something is, so that `crop=` can name it."""
        self._pieces[name] = bounds
        self._used.pieces.add(name)

    def spot(self, name: str, shape: BaseGeometry) -> None:
        """Say where a note `at` that name should point. A piece's middle serves otherwise."""
        self._spots[name] = shape

    @contextmanager
    def group(self, name: str) -> Iterator[None]:
        """Give `name`, as its id in an SVG file, to all that is drawn meanwhile and has none."""
        before = set(self.ax.get_children())
        yield
        for artist in self.ax.get_children():
            if artist not in before and artist.get_gid() is None:
                artist.set_gid(name)

    @property
    def pieces(self) -> Collection[str]:
        return self._pieces.keys()

    def bounds_of(self, name: str) -> Bounds | None:
        return self._pieces.get(name)

    def focus(self, bounds: Bounds) -> None:
        """Ask for `bounds` to be in view, and for the view to close in unless `crop=False`."""
        self._focus.append(bounds)

    def headline(self, text: str) -> None:
        """Set the title (the first line) and the caption (the rest). The last call counts."""
        self._headline = text

    def later(self, draw: Callable[[], object]) -> None:
        """Call `draw` once `view` is settled, for what depends on how much is in sight."""
        self._later.append(draw)

    def last(self, draw: Callable[[], object]) -> None:
        """Call `draw` once the Axes has its size, for what is laid out in mm of paper."""
        self._last.append(draw)

    def keep_clear(self, bounds: Bounds) -> None:
        """Keep labels off `bounds` where there is room."""
        self._placer.keep_clear(bounds)

    def label(
        self,
        text: str,
        at: Sequence[float],
        beside: Bounds | None = None,
        priority: int = 0,
        pegs: Sequence[Peg] = (),
        width: float | None = None,
        **style: Any,
    ) -> None:
        """Write `text` at `at` or, given `beside`, just outside those bounds, or by one of `pegs`.

        It moves aside for labels of higher `priority`. Those of priority 0 or less are names,
        which `labels=False` leaves out. Given a `width`, in points, it is wrapped.
        """
        if not self.options.labels and priority <= 0:
            return
        backing = {"boxstyle": "round,pad=0.12", "fc": "white", "ec": "none", "alpha": 0.8}
        style = {"fontsize": FONT_SIZE, "color": self.look.ink, "bbox": backing, **style}
        style.setdefault("gid", "label-" + text[:40])
        words = worded(text, self.language)
        if width is not None:
            words = "\n".join(wrapped(words, width, style["fontsize"], even=True))
        note = self.ax.annotate(
            words, (at[0], at[1]), (0, 0), textcoords="offset points",
            ha="center", va="center", parse_math=False, usetex=False, zorder=20, **style,
        )  # fmt: skip
        note.set_in_layout(False)
        self._placer.add(add_fallbacks(note), beside, pegs, priority)

    def shape(self, geometry: BaseGeometry | Sequence[BaseGeometry], **style: Any) -> PathPatch:
        """Draw Shapely polygons, holes and all, as one patch."""
        return self.patch(polygon_path(geometry), **style)

    def lines(self, lines: Any, **style: Any) -> None:
        """Draw many lines, each a list of points, as one artist."""
        self.ax.add_collection(LineCollection(lines, **style), autolim=False)

    def patch(self, path: Path, **style: Any) -> PathPatch:
        patch = PathPatch(path, **_FINE_HATCH | style)
        self.ax.add_artist(patch)  # add_patch would walk every segment to widen the limits
        patch.set_in_layout(False)
        return patch

    def key(self, text: str, line: bool = False, **style: Any) -> None:
        """Add a patch, or a line or marker, to the legend."""
        if (text := worded(text, self.language)) not in self.keys:
            self.keys[text] = Line2D([], [], **style) if line else Patch(**_FINE_HATCH | style)

    def own_key(self, text: str, artist: Artist) -> None:
        """Add to the legend an artist that has its own `legend_artist` method."""
        self.keys.setdefault(worded(text, self.language), artist)

    def set_view(self, as_subplot: bool = False) -> None:
        """Settle the limits, once everything has been drawn. A crop widens to fill a subplot."""
        if not self.options.axes:
            self.ax.set(xticks=[], yticks=[])
        if as_subplot:
            self._margin *= _MARGIN_IN_SUBPLOT
            self._aspect = max(self._aspect, subplot_aspect(self.ax, *self._words()))
        for layer in self._asked or ():
            if not isinstance(layer, str) or layer not in self._offered:
                fix = suggestion(layer, self._offered)
                raise BadArgument(f"'show' holds {layer!r}, which is no layer here. {fix}")
        remarks = self.options.notes or ()
        notes = [(n.text, self._subject(n.at)) for n in remarks if isinstance(n, Note)]
        self.arrows = [self._arrow(arrow) for arrow in remarks if isinstance(arrow, Arrow)]
        if self._focus:
            self._focus += [subject.bounds for _, subject in notes]
            self._focus += [arrow.line.bounds for arrow in self.arrows]
        self.view = left, bottom, right, top = self._cropped()
        self.ax.set_xlim(left, right)
        self.ax.set_ylim((top, bottom) if self._y_down else (bottom, top))
        self.ax.set_aspect("equal")
        self.ax.tick_params(labelsize=FONT_SIZE - 1, length=2, color=self.look.faint)
        self.ax.spines[:].set_color(self.look.faint)
        _mark_decimals(self.ax, self.language)
        with speaking(self.language):
            for draw in self._later:
                draw()
        for text, subject in notes:
            self._placer.add_note(*draw_note(self.ax, self.look, text, subject, self.view))

    def set_words(self, as_subplot: bool = False) -> None:
        """Add the title, caption and legend, wrapped to the width that the Axes has by now.

        They go round the Axes or, `as_subplot`, within the place that it was given.
        """
        ax, (headline, keys) = self.ax, self._words()
        with speaking(self.language):
            if as_subplot:
                caption_subplot(ax, headline, keys)
            else:
                ax.apply_aspect()
                width = max(ax.bbox.width * 72 / ax.figure.dpi, 150)
                Captions(ax, headline, keys, width, most_lines=self.caption_lines).draw()
        self.set_labels()
        _settle_ids(ax, self.figure)

    def set_labels(self) -> None:
        """Give each label its place, at the size that the Axes has by now."""
        with speaking(self.language):
            while self._last:
                self._last.pop(0)()
        for text in self.ax.texts:
            add_fallbacks(text)
        self._placer.place()

    def _words(self) -> tuple[str, dict[str, Artist]]:
        """The headline and the legend's keys, as far as they are wanted."""
        headline = self._headline if self.options.title is None else self.options.title
        with speaking(self.language):
            headline = str(headline)
        return headline, self.keys if self.options.legend else {}

    def subjects(self) -> dict[str, BaseGeometry]:
        """What notes may be at. A part of a move also answers to its name in the language."""
        middles = {name: shapely.box(*box).centroid for name, box in self._pieces.items()}
        spots = self._spots.items()
        translated = {_ARTICLE.sub("", worded(name, self.language)): at for name, at in spots}
        return translated | middles | self._spots

    def _arrow(self, arrow: Arrow) -> SweepingArrow:
        stops = [self._subject(at, "An arrow goes by") for at in arrow.points]
        if shapely.LineString(shapely.centroid(stops).tolist()).length == 0:
            raise BadArgument("An arrow ends where it starts. Give places that are apart.")
        side, index = arrow.side or self.owners.get(str(arrow.points[0])), None
        if side is not None:
            sides = {folded(name): i for name, i in (self.sides or side_indices([side])).items()}
            index = find(folded(side), sides, "side")
        named = [isinstance(at, str) for at in arrow.points]
        self.ax.add_artist(drawn := SweepingArrow(stops, named, **arrow_style(self.look, index)))
        return drawn

    def _subject(self, at: Place, what: str = "A note is at") -> BaseGeometry:
        if not isinstance(at, str):
            return shapely.Point(argument("notes", at, self.read_point))
        if at not in (subjects := self.subjects()):
            fix = suggestion(at, subjects)
            raise UnknownName(f"{what} {at!r}, which is not in this picture. {fix}")
        return subjects[at]

    def _cropped(self) -> Bounds:
        crop = self.options.crop
        if isinstance(crop, bool) or crop is None:
            return self._around(self._focus) if self._focus and crop is not False else self._extent
        items = argument("crop", [crop] if isinstance(crop, str) else crop, read_list)
        if items and all(isinstance(item, str) for item in items):
            return self._around([find(name, self._pieces, "piece") for name in items] + self._focus)
        return argument("crop", items, _read_bounds)

    def _around(self, boxes: Collection[Bounds]) -> Bounds:
        corners = np.reshape(list(boxes), (-1, 2))
        low, high = corners.min(axis=0), corners.max(axis=0)
        # A sliver of a view leaves no room for words.
        size = high - low + 2 * self._margin
        margin = self._margin + np.maximum(size[::-1] * (self._aspect, 0.4) - size, 0) / 2
        left, bottom = np.maximum(low - margin, np.minimum(self._extent[:2], low))
        right, top = np.minimum(high + margin, np.maximum(self._extent[2:], high))
        return left, bottom, right, top


def polygon_path(geometry: BaseGeometry | Sequence[BaseGeometry]) -> Path:
    """One Matplotlib path for any number of Shapely polygons."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    rings = shapely.get_rings(shapely.orient_polygons(parts[~shapely.is_empty(parts)]))
    points = shapely.get_coordinates(rings)
    counts = shapely.get_num_coordinates(rings)
    codes = np.full(len(points), Path.LINETO)
    codes[np.cumsum(counts) - counts] = Path.MOVETO
    codes[np.cumsum(counts) - 1] = Path.CLOSEPOLY
    return Path(points, codes)


def _read_bounds(value: object) -> Bounds:
    fix = "Give names of pieces, or (left, bottom, right, top)."
    left, bottom, right, top = (read_number(item, fix) for item in read_list(value, fix, 4))
    if left == right or bottom == top:
        raise ValueError(fix)
    return min(left, right), min(bottom, top), max(left, right), max(bottom, top)


@dataclass(frozen=True)
class MovingPiece:
    """The `artists` of one piece, and the `poses` that carry them, each an (x, y, bearing).

    They are drawn where the first pose has them, and the first is its body. A degree of
    turning takes as long as going `degree` in a straight line. It all takes so many `steps`.
    """

    artists: Sequence[Artist]
    poses: Floats
    steps: float
    degree: float = 0.0

    @classmethod
    def along(cls, artists: Sequence[Artist], points: ArrayLike) -> MovingPiece:
        """From point to point without turning, starting on the first."""
        poses = np.pad(np.asarray(points, float), ((0, 0), (0, 1)))
        return cls(artists, poses, len(poses) - 1)

    def outline(self, ax: Axes) -> Floats:
        """The corners of a box round the body as it is drawn, in the Axes' own coordinates."""
        corners: Floats = self.artists[0].get_window_extent().corners()
        return ax.transData.inverted().transform(corners)

    def carried(self, share: float) -> Affine2D:
        """What takes the piece from its start to that `share` of its way."""
        gaps = np.linalg.norm(np.diff(self.poses, axis=0) * (1, 1, self.degree), axis=1)
        marks = np.concatenate([[0], np.cumsum(gaps)])
        x, y, bearing = (np.interp(share * marks[-1], marks, part) for part in self.poses.T)
        x0, y0, bearing0 = self.poses[0]
        return Affine2D().translate(-x0, -y0).rotate_deg(bearing0 - bearing).translate(x, y)


def _mark_decimals(ax: Axes, language: Language) -> None:
    """Write the ticks as `language` would, unless a game has its own way with them."""
    for axis in (ax.xaxis, ax.yaxis):
        if language.decimal != "." and type(axis.get_major_formatter()) is ScalarFormatter:
            axis.set_major_formatter(_Figures(language))


def _settle_ids(ax: Axes, figure: Figure) -> None:
    """Make each id valid in XML, and the only one of its name in the figure."""
    others = [other for other in figure.axes if other is not ax]
    used = {artist.get_gid() for other in others for artist in other.get_children()}
    numbers: dict[str, int] = {}
    for artist in ax.get_children():
        if gid := artist.get_gid():
            name = gid = re.sub(r"\W+", "-", gid).strip("-")
            while gid in used:
                numbers[name] = numbers.get(name, 1) + 1
                gid = f"{name}-{numbers[name]}"
            used.add(gid)
            artist.set_gid(gid)


class _Figures(ScalarFormatter):
    """An axis's numbers, with the decimal mark of a language."""

    def __init__(self, language: Language) -> None:
        super().__init__()
        self._language = language

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._language.figures(super().__call__(x, pos))
