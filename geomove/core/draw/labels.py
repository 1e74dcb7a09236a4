"""Placing labels and a user's notes so that they cover neither each other nor what matters."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.text import Annotation
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.captions import wrapped
from geomove.core.draw.fonts import add_fallbacks
from geomove.core.draw.look import FONT_SIZE, Look
from geomove.core.errors import warn

Bounds = tuple[float, float, float, float]
Floats = NDArray[np.float64]
# A point that a label may hang from, and the way that it hangs: (x, y, dx, dy).
Peg = tuple[float, float, float, float]

_MOST_LABELS = 400
_FRAMED = 3  # the priority from which a label is opaque, and hides what it covers
_PAD = 1.5  # points round each label
_RINGS = (0.0, 5.0, 12.0, 22.0, 34.0, 50.0, 70.0)
_WAYS = np.array(
    [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
    + [(x, y) for y in (1, -1) for x in (0.5, -0.5)]
)
_NOTE_RINGS = (14.0, 22.0, 32.0, 44.0, 60.0, 80.0, 105.0, 135.0)
_NOTE_WAYS = np.array([(np.sin(a), np.cos(a)) for a in np.radians(np.arange(0, 360, 15))])
_NARROWEST = 80  # points
_INSET = 0.2  # of its subject's size: how far inside a line ends


@dataclass(frozen=True)
class _Label:
    text: Annotation
    beside: Bounds | None
    pegs: Floats
    half: Floats
    priority: int


@dataclass(frozen=True)
class _Note:
    text: Annotation
    subject: BaseGeometry
    half: Floats


class LabelPlacer(Artist):
    """Lays the labels out whenever the view changes, since their size is fixed in points."""

    def __init__(self, ax: Axes, colour: str) -> None:
        super().__init__()
        self._ax = ax
        self._labels: list[_Label] = []
        self._notes: list[_Note] = []
        self._clear: list[Bounds] = []
        self._view: tuple[float, ...] = ()
        self._leaders = LineCollection([], colors=colour, linewidths=0.4, zorder=19, gid="leaders")
        ax.add_collection(self._leaders, autolim=False)
        self.set_zorder(-100)  # drawn first, so that the labels have moved before their turn
        self.set_in_layout(False)
        ax.add_artist(self)

    def add(
        self, text: Annotation, beside: Bounds | None, pegs: Sequence[Peg], priority: int
    ) -> None:
        self._labels.append(_Label(text, beside, np.reshape(pegs, (-1, 4)), _half(text), priority))
        self._view = ()

    def add_note(self, text: Annotation, subject: BaseGeometry) -> None:
        """A note takes the room that the labels leave, and its arrow ends on `subject`."""
        self._notes.append(_Note(text, subject, _half(text) + 2 * _PAD))
        self._view = ()

    def keep_clear(self, bounds: Bounds) -> None:
        self._clear.append(bounds)

    def draw(self, renderer: Any) -> None:
        self.place()

    def place(self) -> None:
        ax = self._ax
        view = (*ax.bbox.bounds, *ax.viewLim.bounds, ax.figure.dpi)
        if view == self._view:
            return
        self._view = view
        scale = 72 / ax.figure.dpi
        frame = np.array(ax.bbox.extents) * scale
        clear = self._in_points(self._clear)
        clear = clear[_overlaps(clear, frame[None])[:, 0] > 0]
        taken: list[Floats] = []
        leaders = []
        for label in sorted(self._labels, key=lambda label: -label.priority):
            anchor = ax.transData.transform(label.text.xy) * scale
            in_view = bool(np.all((frame[:2] <= anchor) & (anchor <= frame[2:])))
            label.text.set_visible(in_view and len(taken) < _MOST_LABELS)
            if not label.text.get_visible():
                continue
            centres, costs, roots = self._candidates(label, anchor)
            boxes = np.hstack([centres - label.half, centres + label.half])
            area = 4 * label.half.prod()
            spoilt = 1 - _overlaps(boxes, frame[None])[:, 0] / area
            spoilt += _overlaps(boxes, np.reshape(taken, (-1, 4))).sum(axis=1) / area
            covered = _covered(boxes, clear, area, label.priority >= _FRAMED)
            best = int(np.argmin(costs + 150 * covered + 1000 * (spoilt > 1e-6) + 1000 * spoilt))
            if spoilt[best] > 1e-6:  # no room: better left out than illegible
                label.text.set_visible(False)
                continue
            taken.append(boxes[best])
            label.text.xyann = tuple(centres[best] - anchor)
            ends = np.array([roots[best], np.clip(roots[best], boxes[best, :2], boxes[best, 2:])])
            if np.ptp(ends, axis=0).max() > 6 if len(label.pegs) else costs[best] >= _RINGS[2]:
                leaders.append(ax.transData.inverted().transform(ends / scale))
        self._leaders.set_segments(leaders)
        pointers: list[BaseGeometry] = []
        for note in self._notes:
            self._place_note(note, frame, clear, taken, pointers)

    def _place_note(
        self,
        note: _Note,
        frame: Floats,
        clear: Floats,
        taken: list[Floats],
        pointers: list[BaseGeometry],
    ) -> None:
        """Add the note's box to those `taken`, and its line to the `pointers`."""
        to_screen, scale = self._ax.transData, 72 / self._ax.figure.dpi
        subject = shapely.transform(note.subject, lambda xy: to_screen.transform(xy) * scale)
        owner = np.array(subject.bounds)
        middle, reach = (owner[:2] + owner[2:]) / 2, (owner[2:] - owner[:2]) / 2 + note.half
        ways = _NOTE_WAYS / np.abs(_NOTE_WAYS).max(axis=1, keepdims=True)
        centres = np.vstack([middle + ways * reach + _NOTE_WAYS * ring for ring in _NOTE_RINGS])
        centres = np.clip(centres, frame[:2] + note.half + _PAD, frame[2:] - note.half - _PAD)
        boxes = np.hstack([centres - note.half, centres + note.half])
        outlines = shapely.box(*boxes.T)
        lines = shapely.shortest_line(subject, shapely.points(centres))
        lengths = shapely.distance(subject, outlines)
        others = np.reshape(taken, (-1, 4))
        hurdles = shapely.union_all([_union(others), *pointers])
        area = 4 * note.half.prod()
        covered = _covered(boxes, clear, area, opaque=True)
        costs = lengths + 300 * (lengths < 10) + 400 * covered + 40 * (covered > 0)
        costs += 5000 * _overlaps(boxes, others).sum(axis=1) / area
        costs += 1000 * shapely.intersects(outlines, hurdles)
        costs += 150 * shapely.intersects(lines, hurdles)
        costs += 2 * shapely.length(shapely.intersection(lines, _union(clear)))
        best = int(np.argmin(costs))
        tip = shapely.get_coordinates(lines[best])[0]
        note.text.xy = tuple(to_screen.inverted().transform(tip / scale))
        note.text.xyann = tuple(centres[best] - tip)
        taken.append(boxes[best])
        pointers.append(lines[best])

    def _candidates(self, label: _Label, anchor: Floats) -> tuple[Floats, Floats, Floats]:
        """Centres to try, how much less each is liked than the first, and where it points."""
        if len(label.pegs):
            to_screen = self._ax.transData.transform
            points = to_screen(label.pegs[:, :2])
            ways = to_screen(label.pegs[:, :2] + label.pegs[:, 2:]) - points
            return _hung(label, points * 72 / self._ax.figure.dpi, ways)
        owner = np.tile(anchor, 2) if label.beside is None else self._in_points([label.beside])[0]
        centres, costs = _around(label, owner, anchor)
        return centres, costs, np.broadcast_to(anchor, centres.shape)

    def _in_points(self, boxes: list[Bounds]) -> Floats:
        corners = self._ax.transData.transform(np.reshape(boxes, (-1, 2))).reshape(-1, 2, 2)
        ordered: Floats = np.sort(corners, axis=1).reshape(-1, 4)
        return ordered * 72 / self._ax.figure.dpi


def _half(text: Annotation) -> Floats:
    """Half the width and height, in points, of the room that `text` needs."""
    font, lines = text.get_fontproperties(), text.get_text().split("\n")
    width = max(_width(line, font.copy(), findfont(font)) for line in lines)
    return np.array([width / 2 + _PAD, 1.15 * font.get_size_in_points() * len(lines) / 2 + _PAD])


@lru_cache(maxsize=1024)
def _width(line: str, font: FontProperties, file: str) -> float:
    """`file` is only a key of the cache: the user's settings decide which font is meant."""
    return float(text_to_path.get_text_width_height_descent(line, font, False)[0])


def _union(boxes: Floats) -> BaseGeometry:
    return shapely.union_all(shapely.box(*boxes.T))


def _hung(label: _Label, points: Floats, ways: Floats) -> tuple[Floats, Floats, Floats]:
    ways = ways / np.hypot(*ways.T)[:, None]
    # Far enough out to clear an edge that runs square across the peg.
    hang = ways * (np.abs(ways) @ label.half)[:, None]
    slide = np.where(np.abs(ways[:, 1:]) > np.abs(ways[:, :1]), (1, 0), (0, 1)) * label.half
    tries = [(ring, by) for ring in _RINGS for by in (0, 0.45, -0.45, 0.9, -0.9)]
    centres = np.vstack([points + hang + ways * (ring + 1) + by * slide for ring, by in tries])
    order = 2.0 * np.arange(len(points))
    costs = np.concatenate([1.5 * ring + 6 * abs(by) + order for ring, by in tries])
    return centres, costs, np.tile(points, (len(tries), 1))


def _around(label: _Label, owner: Floats, anchor: Floats) -> tuple[Floats, Floats]:
    middle, reach = (owner[:2] + owner[2:]) / 2, (owner[2:] - owner[:2]) / 2 + label.half
    centres = np.vstack([middle + _WAYS * (reach + ring) for ring in _RINGS])
    costs = np.concatenate([ring + 1 + 0.3 * np.arange(len(_WAYS)) for ring in _RINGS])
    if label.beside is None:
        return np.vstack([anchor, centres]), np.concatenate([[0.0], costs])
    return centres, costs


def _covered(boxes: Floats, clear: Floats, area: float, opaque: bool) -> Floats:
    """How much each of `boxes` covers. To hide a small thing whole is as bad as a large one."""
    sizes = np.clip((clear[:, 2:] - clear[:, :2]).prod(axis=1), 1, area) if opaque else area
    shares: Floats = (_overlaps(boxes, clear) / sizes).sum(axis=1)
    return shares


def _overlaps(first: Floats, second: Floats) -> Floats:
    """The area that each box of `first` shares with each of `second`."""
    left, bottom, right, top = first.T[:, :, None]
    across = np.minimum(right, second[:, 2]) - np.maximum(left, second[:, 0])
    up = np.minimum(top, second[:, 3]) - np.maximum(bottom, second[:, 1])
    areas: Floats = np.maximum(across, 0) * np.maximum(up, 0)
    return areas


def draw_note(
    ax: Axes, look: Look, text: str, subject: BaseGeometry, view: Bounds
) -> tuple[Annotation, BaseGeometry]:
    """The note, which is yet to be placed, and the shape on which its line should end."""
    in_view = subject.intersection(shapely.box(*view))
    if in_view.is_empty:
        problem = f"The note {text!r} points outside the view, and is left out."
        warn(f"{problem} Widen 'crop', or move the note.")
    else:
        inside = in_view.buffer(-_INSET * math.sqrt(in_view.area))
        subject = in_view if inside.is_empty else inside
    # About four times as wide as high, so that a long note still finds room.
    width = max(_NARROWEST, 1.6 * FONT_SIZE * math.sqrt(len(text)))
    lines = wrapped(text, width, FONT_SIZE, even=True)
    colour, middle = look.part("note", look.ink), subject.centroid
    note = ax.annotate(
        "\n".join(lines), (middle.x, middle.y), (0, 0), textcoords="offset points",
        ha="center", va="center", ma="left", fontsize=FONT_SIZE, color=colour, zorder=21,
        bbox={"boxstyle": "square,pad=0.3", "fc": "white", "ec": colour, "lw": 0.5},
        arrowprops={
            "arrowstyle": "-|>", "color": colour, "lw": 0.6, "shrinkA": 0, "shrinkB": 0,
            "mutation_scale": 7,
        },
        parse_math=False, usetex=False, in_layout=False, gid="note", visible=not in_view.is_empty,
    )  # fmt: skip
    return add_fallbacks(note), subject
