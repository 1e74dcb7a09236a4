"""Drawing the chance to win, go by go, with the marks on it."""

from __future__ import annotations

from itertools import groupby
from typing import Any

import numpy as np
import shapely
from matplotlib.colors import to_rgba

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE
from geomove.core.words import Message, lines, percentage
from geomove.formations.battle.draw import side_colours
from geomove.formations.draw import shapes
from geomove.formations.review import summary
from geomove.formations.review.findings import Findings
from geomove.formations.review.goes import MARKS, ReviewedGo

TITLE = Message("The chance to win")

# A canvas keeps its two axes to one scale. So the chance runs up from 0 to 1, and the goes are
# spread over a width that gives the graph its shape.
_WIDTH = 3.2
_SPARE = 0.09  # above and below, for the marks
_MARKERS = {"inaccuracy": ("o", 4.5), "mistake": ("D", 6.5), "blunder": ("X", 11)}
_DASHES = ("-", shapes.DASHED, shapes.DOTTED, "-.")


def draw_graph(canvas: Canvas, found: Findings, width: float = _WIDTH) -> None:
    """Two sides share one line, which each pulls its own way. With more, each has a line."""
    colours, ax = side_colours(canvas, found.scenario), canvas.ax
    wins = [found.start.win, *(go.win for go in found.goes or [found.start])]
    xs = np.linspace(0, width, len(wins))
    chances = {side: np.array([win[side] for win in wins]) for side in found.sides}
    canvas.frame((-width / 60, -_SPARE, width * 61 / 60, 1 + _SPARE), 0)
    if len(found.sides) == 2:
        chances = dict.fromkeys(found.sides, chances[found.sides[0]])
        _draw_tug(canvas, xs, chances[found.sides[0]], {s: colours[s] for s in found.sides})
    else:
        for place, (side, ys) in enumerate(chances.items()):
            style: dict[str, Any] = {"color": colours[side], "lw": 1.6, "ls": _DASHES[place % 4]}
            shapes.strokes(canvas, [np.column_stack([xs, ys])], zorder=3, **style)
            canvas.key(side, line=True, **style)
        ax.set_yticks([0, 0.5, 1], [str(percentage(chance)) for chance in (0, 0.5, 1)])
    _draw_turns(canvas, found, xs)
    for go in (go for go in found.goes if go.mark):
        at = xs[go.index + 1], chances[go.side][go.index + 1]
        # In print all sides are black, so every other one has hollow marks.
        hollow = canvas.look.in_print and found.sides.index(go.side) % 2 == 1
        _draw_mark(canvas, go, at, colours[go.side], hollow, go in found.key_goes)
    for name, (marker, size) in _MARKERS.items() if found.goes else ():
        style = {"marker": marker, "ms": size, "color": canvas.look.ink, "mec": "white"}
        canvas.key(MARKS[name].word, line=True, ls="", **style)
    canvas.headline(lines(TITLE, [summary.standing(found)]))


def _draw_tug(canvas: Canvas, xs: Any, ys: Any, colours: dict[str, str]) -> None:
    """The first side's chance. The ground between it and evens is in the leader's colour."""
    for (side, colour), leads, y in zip(
        colours.items(), (ys >= 0.5, ys <= 0.5), (0.93, 0.07), strict=True
    ):
        canvas.ax.fill_between(
            xs, ys, 0.5, where=leads, interpolate=True, fc=to_rgba(colour, 0.25), lw=0, zorder=2
        )
        corner = xs[0], y, xs[0], y
        words = Message("{side} wins", side=side)
        canvas.label(words, (xs[0], y), corner, pegs=[(xs[0], y, 1, 0)], priority=1, color=colour,
                     fontweight="bold")  # fmt: skip
    shapes.strokes(canvas, [[(xs[0], 0.5), (xs[-1], 0.5)]], color=canvas.look.faint, lw=0.8)
    shapes.strokes(canvas, [np.column_stack([xs, ys])], color=canvas.look.ink, lw=1.3, zorder=3)
    ticks = (0, 0.25, 0.5, 0.75, 1)
    canvas.ax.set_yticks(ticks, [str(percentage(max(tick, 1 - tick))) for tick in ticks])


def _draw_turns(canvas: Canvas, found: Findings, xs: Any) -> None:
    """A band behind every other turn, and the numbers of as many as there is room for."""
    middles = {}
    for turn, goes in groupby(found.goes, lambda go: go.turn):
        indices = [go.index for go in goes]
        left, right = xs[indices[0]], xs[indices[-1] + 1]
        if turn % 2:
            band = shapely.box(left, -_SPARE, right, 1 + _SPARE)
            canvas.shape(band, fc=to_rgba(canvas.look.faint, 0.18), lw=0, zorder=1)
        middles[turn] = (left + right) / 2
    shown = list(middles)[:: len(middles) // 16 + 1]
    names = [Message("Turn {turn}", turn=turn) if turn == shown[0] else turn for turn in shown]
    canvas.ax.set_xticks([middles[turn] for turn in shown], list(map(str, names)))


def _draw_mark(
    canvas: Canvas, go: ReviewedGo, at: tuple[float, float], colour: str, hollow: bool, named: bool
) -> None:
    marker, size = _MARKERS[go.mark]
    fill, edge = ("white", colour) if hollow else (colour, "white")
    shapes.dots(canvas, at, marker=marker, ms=size, mfc=fill, mec=edge, mew=0.7, gid=go.mark)
    around = shapely.Point(at).buffer(size / 300).bounds
    canvas.keep_clear(around)
    if named:
        words = f"{go.index + 1}{MARKS[go.mark].sign}"
        canvas.label(words, at, around, 2, color=colour, fontweight="bold", fontsize=FONT_SIZE)
