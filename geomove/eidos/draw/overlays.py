"""What results add to the picture of a map."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from matplotlib.colors import to_hex
from matplotlib.patches import FancyArrowPatch

from geomove.core.draw.canvas import Canvas
from geomove.core.fields import Point
from geomove.core.verdict import Violation
from geomove.core.words import Message, joined, rule_name
from geomove.eidos.atlas import Atlas
from geomove.eidos.draw import ground
from geomove.eidos.draw.ground import FEW
from geomove.eidos.pieces import DIRECTIONS
from geomove.eidos.rules import Event, Path

_SHADES = 24
_FAULTS = {
    "not-adjacent": Message("not adjacent"),
    "closed": Message("closed terrain"),
    "too-far": Message("too far"),
    "hostile": Message("hostile being"),
}


def path(
    canvas: Canvas,
    atlas: Atlas,
    start: str,
    path: Path,
    violations: Iterable[Violation] = (),
    ahead: Path = (),
) -> None:
    """An arrow for each step. Those that break a rule are dashed, and those `ahead` dotted."""
    look, stops = canvas.look, (start, *path, *ahead)
    broken = defaultdict(list)
    for violation in violations:
        broken[violation.step].append(rule_name(violation.rule, _FAULTS[violation.rule]))
    for step, (here, there) in enumerate(pairwise(stops), 1):
        style = {"color": look.legal, "linestyle": "-"}
        if step in broken:
            style = {"color": look.illegal, "linestyle": "--"}
        elif step > len(path):
            style["linestyle"] = ":"
            canvas.key(Message("still ahead"), line=True, **style)
        words = joined(broken.get(step, ()))
        canvas.spot(Message("step {n}", n=step), shapely.Point(atlas.centre(there)))
        _arrow(canvas, atlas.centre(here), atlas.centre(there), words, **style)
    _close_in(canvas, atlas, stops)


def events(canvas: Canvas, atlas: Atlas, events: Iterable[Event]) -> None:
    badges(canvas, atlas, ((event.eido, str(number)) for number, event in enumerate(events, 1)))


def badges(canvas: Canvas, atlas: Atlas, words: Iterable[tuple[str, str]]) -> None:
    """One badge in each Eido, with all its words."""
    by_eido = defaultdict(list)
    for name, word in words:
        if name in atlas.index:
            by_eido[name].append(word)
    for name, own in by_eido.items():
        _badge(canvas, joined(own), atlas.centre(name), canvas.look.ink)


def shaded(
    canvas: Canvas, atlas: Atlas, values: Mapping[str, Any], word: Callable[[Any], str], key: str
) -> None:
    """Shade Eidos by a value, and fade the rest, whose terrain would pass for a shade.

    `key` is the template of the legend's keys, and its field is `value`.
    """
    look, least, most = canvas.look, min(values.values()), max(values.values())
    shapes = atlas.ground.shapes
    rest = [atlas.index[name] for name in atlas.index if name not in values]
    canvas.shape(shapes[rest], facecolor="white", alpha=0.8, linewidth=0, zorder=1.5)
    by_shade = defaultdict(list)
    for name, value in values.items():
        by_shade[round(_SHADES * value / (most or 1))].append(atlas.index[name])
    for shade, indices in by_shade.items():
        colour = look.shades(shade / _SHADES)
        canvas.shape(shapes[indices], facecolor=colour, linewidth=0, zorder=1.5)
    for value in (least, most):
        colour_name = to_hex(look.shades(float(value / (most or 1))))
        words = Message(key, value=word(value))
        canvas.key(words, facecolor=colour_name, edgecolor=look.ink, lw=0.5)
    if len(values) <= FEW:
        for name, value in values.items():
            canvas.label(word(value), atlas.centre(name), priority=1, fontweight="bold", bbox=None)
    _close_in(canvas, atlas, values, named=False)


def sides(canvas: Canvas, atlas: Atlas, eido: str, borders: Mapping[str, Any]) -> None:
    """Each border as a numbered line, with a dot wherever the neighbour changes."""
    look, ax = canvas.look, canvas.ax
    for number, (name, border) in enumerate(borders.items(), 1):
        colour = look.side_colour(number - 1)
        if border.is_empty:
            _arrow(
                canvas, atlas.centre(eido), atlas.centre(name), str(number), color=colour, ls=":"
            )
        else:
            parts = shapely.get_parts(border)
            lines = [shapely.get_coordinates(part) for part in parts]
            canvas.lines(lines, colors=colour, linewidths=3, zorder=4)
            ends = shapely.get_coordinates(border.boundary)
            ax.plot(*ends.T, "o", ms=5, mfc="white", mec=look.ink, zorder=5)
            longest = parts[np.argmax(shapely.length(parts))]
            _badge(canvas, str(number), longest.interpolate(0.5, normalized=True).coords[0], colour)
    _close_in(canvas, atlas, (eido, *borders))


def wander_arrows(
    canvas: Canvas, atlas: Atlas, eido: str, table: Mapping[str, Sequence[str]]
) -> None:
    """An arrow to each Eido of the table, with the rolls that lead there."""
    faces = defaultdict(list)
    for face, (direction, names) in enumerate(table.items(), 1):
        for name in names:
            initial = str(DIRECTIONS[direction])[0].upper()
            faces[name].append((f"{face} {initial}", len(names) > 1))
    for name, rolls in faces.items():
        in_doubt = all(shared for _, shared in rolls)
        style = {"color": canvas.look.ink, "linestyle": "--" if in_doubt else "-"}
        key = Message("shares each of its rolls") if in_doubt else Message("has a roll to itself")
        canvas.key(key, line=True, **style)
        words = ", ".join(roll for roll, _ in rolls)
        _arrow(canvas, atlas.centre(eido), atlas.centre(name), words, **style)
    _close_in(canvas, atlas, (eido, *faces))


def _arrow(canvas: Canvas, start: Point, end: Point, words: str = "", **style: Any) -> None:
    """An arrow, with any `words` in a badge at its middle."""
    arrow = FancyArrowPatch(
        start, end, arrowstyle="-|>", mutation_scale=12, shrinkA=6, shrinkB=7, linewidth=1.5,
        zorder=6, **style,
    )  # fmt: skip
    canvas.ax.add_artist(arrow)
    arrow.set_in_layout(False)
    marks = np.linspace(start, end, 13)
    if words:
        _badge(canvas, words, marks[6], style["color"])
    # Names keep off the arrow. Where badges sit, at its middle or else its ends, is left free.
    pad = math.dist(start, end) / 60
    for piece in (0, 1, 10, 11) if words else range(2, 10):
        (left, bottom), (right, top) = np.sort(marks[piece : piece + 2], axis=0)
        canvas.keep_clear((left - pad, bottom - pad, right + pad, top + pad))


def _badge(canvas: Canvas, text: str, at: Point, colour: str) -> None:
    box = {"boxstyle": "round,pad=0.25,rounding_size=0.6", "fc": colour, "ec": "none"}
    canvas.label(text, at, priority=2, color="white", fontweight="bold", bbox=box)


def _close_in(canvas: Canvas, atlas: Atlas, names: Collection[str], named: bool = True) -> None:
    """On a map too large to name every Eido, close in on those that matter and name them."""
    if len(atlas.eidos) > FEW:
        for name in dict.fromkeys(names):
            canvas.focus(atlas.bounds(name))
            if named and len(names) <= FEW:
                ground.name(canvas, atlas, name)
