"""The blocks that a page is made of. Lengths are in mm, and y falls from 0 at its top."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import Look
from geomove.core.words import joined
from geomove.formations.draw.maps.pen import Pen, Type, said, soft_ink
from geomove.formations.draw.scale import units_shown
from geomove.formations.draw.scenery.markers import Livery, liveries
from geomove.formations.draw.scenery.sketch import Sketch
from geomove.formations.model.position import Position
from geomove.formations.model.units import Units

GUTTER = 6.0  # between columns
ROW = 5.0  # of a list
SIZE = 8.75  # points, of the words of a list

_NARROWEST_COLUMN = 55


@dataclass(frozen=True)
class Subject:
    """What a sheet is of. Its `canvas` gives only the look and the options.

    `numbers` are those of formations that have no room for their names. The map gives them out
    as it is drawn, so a list may read them only as it is drawn itself.
    """

    canvas: Canvas
    position: Position
    turns: int | None
    first: str | None
    numbers: dict[str, int] = field(default_factory=dict)

    @property
    def look(self) -> Look:
        return self.canvas.look

    @cached_property
    def units(self) -> Units:
        return units_shown(self.canvas, self.position)

    @cached_property
    def sides(self) -> dict[str, Livery]:
        return liveries(self.look, self.position)

    @cached_property
    def armies(self) -> list[str]:
        """The sides that have formations."""
        present = {formation.side for formation in self.position.formations}
        return [side for side in self.sides if side in present]


@dataclass(frozen=True)
class Page:
    """All its lines and signs go on one `sketch`, under its words."""

    pen: Pen
    sketch: Sketch = field(default_factory=Sketch)

    def rule(self, x: float, y: float, width: float, colour: str, weight: float) -> None:
        self.sketch.stroke([[(x, y), (x + width, y)]], colour, weight, sharp=True)


class Block(NamedTuple):
    """`draw(page, x, y)` is given its top left corner."""

    height: float
    draw: Callable[[Page, float, float], None] = lambda page, x, y: None


def stacked(blocks: Sequence[Block]) -> Block:
    def draw(page: Page, x: float, y: float) -> None:
        for block in blocks:
            block.draw(page, x, y)
            y -= block.height

    return Block(sum(block.height for block in blocks), draw)


def abreast(blocks: Sequence[Block], step: float) -> Block:
    """Each is `step` to the right of the last."""

    def draw(page: Page, x: float, y: float) -> None:
        for number, block in enumerate(blocks):
            block.draw(page, x + number * step, y)

    return Block(max((block.height for block in blocks), default=0), draw)


def columns_in(width: float) -> int:
    return max(int((width + GUTTER) / (_NARROWEST_COLUMN + GUTTER)), 1)


def column_width(width: float, count: int) -> float:
    return (width - GUTTER * (count - 1)) / count


def line(text: str, face: Type, height: float, indent: float = 0, align: str = "left") -> Block:
    return Block(
        height, lambda page, x, y: page.pen.write(text, (x + indent, y - height / 2), face, align)
    )


def paragraph(text: str, face: Type, width: float) -> list[Block]:
    """A block for each line."""
    return [line(words, face, 1.13 * face.height) for words in face.wrapped(text, width)]


def heading(words: object, look: Look, width: float) -> Block:
    text = said(words).upper()
    face = Type(8.5, look.ink, bold=True)
    face = face._replace(size=max(face.fitting(text, width).size, 7))

    def rule(page: Page, x: float, y: float) -> None:
        page.rule(x, y - 0.6, width, look.ink, 0.6)

    return stacked([*paragraph(text, face, width + 0.1), Block(1.8, rule)])


def named(subject: Subject, name: str, remarks: Sequence[str], width: float, row: float) -> Block:
    """A name in a list, on as many lines as it needs, with `remarks` after it or under it."""
    face, small = Type(SIZE, subject.look.ink), Type(7, soft_ink(subject.look))
    text, remark, width = said(name), said(joined(remarks)), max(width, 12)
    if face.width(text) < 1.12 * width:  # a little smaller is better than a second line
        face = face.fitting(text, width - 0.1)
    lines = face.wrapped(text, width) or [""]
    fits = face.width(lines[-1]) + small.width(remark) + 0.8 < width
    after, below = (remark, []) if fits else ("", small.wrapped(remark, width))

    def draw(page: Page, x: float, y: float) -> None:
        y, fitted = y - row / 2, face
        if name in subject.numbers:
            indent = face.width(str(len(subject.numbers))) + 0.2
            number = str(subject.numbers[name])
            page.pen.write(number, (x + indent - 1, y), face._replace(bold=True), "right")
            room = width - indent - small.width(after)
            x, fitted = x + indent, face.fitting(max(lines, key=face.width), room)
        for index, part in enumerate(lines):
            page.pen.write(part, (x, y - index * face.height), fitted)
        y -= (len(lines) - 1) * face.height
        page.pen.write(after, (x + fitted.width(lines[-1]) + 1.3, y - 0.18), small)
        for index, part in enumerate(below, 1):
            page.pen.write(part, (x, y - index * small.height - 0.3), small)

    return Block(row + (len(lines) - 1) * face.height + len(below) * small.height, draw)


def split(blocks: Sequence[Block], height: float) -> list[list[Block]]:
    """In runs that are no higher than that, unless a single block is."""
    runs: list[list[Block]] = [[]]
    used = 0.0
    for block in blocks:
        if runs[-1] and used + block.height > height:
            runs.append([])
            used = 0
        runs[-1].append(block)
        used += block.height
    return runs
