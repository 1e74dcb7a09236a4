"""A sheet's key: its sides and scale, and a sample of each thing that is on the map."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.patches import PathPatch

from geomove.core.draw.arrows import arrow_outline, arrow_style
from geomove.core.draw.canvas import Canvas, polygon_path
from geomove.core.options import Arrow
from geomove.core.words import Message, number
from geomove.formations.draw.maps.map import keyed_signs
from geomove.formations.draw.maps.pen import Type, capitalised, said, soft_ink, taped
from geomove.formations.draw.maps.symbols import draw_marker, sample_sign
from geomove.formations.draw.scale import is_imperial, round_length, units_shown
from geomove.formations.draw.scenery.hues import chosen_colour
from geomove.formations.draw.scenery.markers import (
    grid_of,
    liveries,
    objective_sign,
    zone_sample,
    zones_by_side,
)
from geomove.formations.draw.scenery.samples import plain_style, sample, sorts_of
from geomove.formations.draw.scenery.sketch import Sketch
from geomove.formations.draw.shapes import side_looks
from geomove.formations.draw.sheet.blocks import Block, Page, Subject, abreast, line, stacked
from geomove.formations.draw.table import SIDES_IN_KEY
from geomove.formations.model.position import Position
from geomove.formations.model.terrain import Terrain

_NARROWEST, _WIDEST = 16.5, 22  # mm of an entry
_PICTURE = 9.2  # mm high
_LONGEST_BAR = 32
_MOST_SORTS = 33


class _Entry(NamedTuple):
    """Its `picture` is a sketch, or the style of a patch."""

    picture: Sketch | dict[str, Any]
    name: str
    remarks: Sequence[str] = ()
    lettered: bool = False


def key_block(subject: Subject, width: float, scale: float) -> Block:
    """`scale` is the map's, in mm to a UD. It has no bearing on the height."""
    canvas, position, look = subject.canvas, subject.position, subject.look
    title, face = said(Message("Key")).upper(), Type(8.5, look.ink)
    sides = {
        capitalised(side): sample_sign(None, livery, look.ink)
        for side, livery in list(liveries(look, position).items())[:SIDES_IN_KEY]
    }
    start, end = face.width(title) + 9, width - _LONGEST_BAR - 14
    steps = [face.width(name) + 12 for name in sides]
    in_heading = start + sum(steps) < end
    terrain = list(_terrain(canvas, position))[:_MOST_SORTS]
    others = [] if in_heading else [_Entry(sign, name) for name, sign in sides.items()]
    others += _signs(canvas, position)

    def draw_heading(page: Page, x: float, y: float) -> None:
        page.pen.write(title, (x, y - 3.6), face._replace(bold=True))
        page.rule(x, y - 6.1, width, look.ink, 0.6)
        _draw_scale_bar(page, canvas, position, (x + width, y - 4.2), scale, width - start)
        if not in_heading:
            return
        places = x + start + np.cumsum([0, *steps])
        for (name, sign), at in zip(sides.items(), places, strict=False):
            page.sketch.add(sign, (at + 2.4, y - 3.6), 0.5)
            page.pen.write(name, (at + 6.2, y - 3.6), face)
        remark = said(Message("The bar and its point mark a formation’s front."))
        small = Type(7.5, soft_ink(look), italic=True)
        if position.formations and places[-1] + small.width(remark) < x + end:
            page.pen.write(remark, (places[-1], y - 3.6), small)

    most = int(width / _NARROWEST)
    rows = _in_rows(terrain, most) + _in_rows(others, most)
    rows = min(rows, _in_rows(terrain + others, most), key=len)
    step = min(width / max(map(len, rows), default=1), _WIDEST)
    grid = [abreast([_cell(canvas, entry, step) for entry in row], step) for row in rows]
    return stacked([Block(7.6, draw_heading), *grid])


def _in_rows(entries: list[_Entry], most: int) -> list[list[_Entry]]:
    """As few as can be, and about equally long."""
    each = math.ceil(len(entries) / math.ceil(len(entries) / most)) if entries else 1
    return [entries[start : start + each] for start in range(0, len(entries), each)]


def _terrain(canvas: Canvas, position: Position) -> Iterator[_Entry]:
    look = canvas.look
    for (sort, own_name), pieces in sorts_of(look, position.terrain).items():
        remarks = [said(words) for words in (sort.going(position), _cover(pieces)) if words]
        style = plain_style(look, sort, chosen_colour(look, pieces[0]))
        picture = sample(look, pieces[0]) if sort.kind else style
        yield _Entry(picture, capitalised(own_name or sort.name), remarks)


def _cover(pieces: Sequence[Terrain]) -> str:
    """What they hide."""
    heights = {math.inf if p.height is None and p.impassable else p.height or 0 for p in pieces}
    if len(heights) > 1:
        return Message("heights vary")
    if (height := heights.pop()) == math.inf:
        return Message("hides all")
    return Message("height {height}", height=number(height)) if height else ""


def _signs(canvas: Canvas, position: Position) -> Iterator[_Entry]:
    look, sides = canvas.look, liveries(canvas.look, position)
    for words, sign in keyed_signs(canvas, position, list(position.formations)).items():
        yield _Entry(sign, capitalised(words))
    if any(isinstance(note, Arrow) for note in canvas.options.notes or ()):
        across, arrow = np.linspace(-6, 6, 20), Sketch()
        outline = arrow_outline(np.column_stack([across, 0.8 - 0.04 * (across - 2) ** 2]))
        first = min(side_looks(position).values(), default=None)
        arrow.fill(shapely.Polygon(outline), arrow_style(look, first)["edgecolor"])
        yield _Entry(arrow, capitalised(Message.within("a map's arrow", "advance")))
    if owners := list(zones_by_side(position))[:3]:
        zones, each = Sketch(), 14 / len(owners)
        for index, side in enumerate(owners):
            zones.add(zone_sample(sides[side], each - 1), ((index + 0.5) * each - 7, 0))
        yield _Entry(zones, capitalised(Message("deployment")))
    if position.scenario.objectives:
        yield _Entry(objective_sign(look, 3.9), capitalised(Message("objective")), lettered=True)
    if canvas.shows("grid"):
        lines, (step, units) = Sketch(), grid_of(canvas, position)
        lines.stroke(
            [[(-5, y), (5, y)] for y in (-2, 2)] + [[(x, -3.5), (x, 3.5)] for x in (-2, 2)],
            soft_ink(look),
            0.4,
        )
        yield _Entry(lines, capitalised(Message("{size} grid", size=taped(units, step))))


def _cell(canvas: Canvas, entry: _Entry, width: float) -> Block:
    def draw_picture(page: Page, x: float, y: float) -> None:
        x, y = x + width / 2, y - _PICTURE / 2
        if isinstance(entry.picture, Sketch):
            page.sketch.add(entry.picture, (x, y))
        else:
            patch = polygon_path(shapely.box(x - 6, y - 3.3, x + 6, y + 3.3))
            page.pen.ax.add_artist(PathPatch(patch, hatch_linewidth=0.4, **entry.picture))
        if entry.lettered:
            draw_marker(page.pen, canvas.look, 0, (x, y))

    lines = []
    texts = [(entry.name, Type(8.25, canvas.look.ink))]
    texts += [(remark, Type(7.25, soft_ink(canvas.look), italic=True)) for remark in entry.remarks]
    for text, face in texts:
        # A little smaller is better than one more line, and much better than a broken word.
        words = [text] if face.width(text) < width else text.split(" ")
        fitting = face.fitting(max(words, key=face.width), width - 1.4)
        fitting = fitting._replace(size=max(fitting.size, 5.5))
        lines += [
            line(part, fitting, face.height, width / 2, "center")
            for part in fitting.wrapped(text, width - 1.3)
        ]
    return stacked([Block(_PICTURE, draw_picture), *lines, Block(1.2)])


def _draw_scale_bar(
    page: Page,
    canvas: Canvas,
    position: Position,
    right: tuple[float, float],
    scale: float,
    room: float,
) -> None:
    units, ink = units_shown(canvas, position), canvas.look.ink
    most = units.from_ud(min(_LONGEST_BAR, room - 6) / scale)
    length, parts = round_length(most)
    if is_imperial(units) and 6 <= most < 48:
        length, parts = (24, 4) if most >= 24 else (12, 4) if most >= 12 else (6, 2)
    words = said(Message("inches")) if is_imperial(units) else units.unit
    face, (x, y) = Type(7.5, ink, italic=True), right
    page.pen.write(words, right, face, "right")
    marks = x - face.width(words) - 2.2 - np.linspace(units.to_ud(length) * scale, 0, parts + 1)
    for part, boxed in enumerate(shapely.box(a, y - 0.55, b, y + 0.55) for a, b in pairwise(marks)):
        page.sketch.stroke(boxed, ink, 0.5, fill="white" if part % 2 else ink, sharp=True)
    figures = [said(number(length * part / parts, 4)) for part in range(parts + 1)]
    small = Type(7, ink)
    crowded = max(map(small.width, figures)) + 0.8 > marks[1] - marks[0]
    for mark, figure in list(zip(marks, figures, strict=True))[:: parts if crowded else 1]:
        page.pen.write(figure, (mark, y + 2.1), small, "center")
