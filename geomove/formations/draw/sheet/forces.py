"""A sheet's list of each side's forces."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from geomove.core.words import Message, count_of, number
from geomove.formations.draw.maps.pen import Type, said, soft_ink, taped
from geomove.formations.draw.maps.symbols import arrives_later, sample_sign
from geomove.formations.draw.sheet.blocks import (
    GUTTER,
    ROW,
    SIZE,
    Block,
    Page,
    Subject,
    abreast,
    column_width,
    columns_in,
    heading,
    named,
    split,
    stacked,
)
from geomove.formations.model.pieces import Formation, base_count

_INDENT = 8.6  # mm, past a row's sign
_ROOMY = 80  # mm of a list that has room for the figures of a fight


class _Listing(NamedTuple):
    """Its `head` is repeated wherever its rows run on to another column."""

    head: Block
    rows: list[Block]
    foot: Block

    def columns(self, height: float) -> list[_Listing]:
        """As many as it takes for none to be higher than that."""
        *runs, last = split(self.rows, height - self.head.height - self.foot.height)
        return [*(_Listing(self.head, run, Block(0)) for run in runs), self._replace(rows=last)]


class _Column(NamedTuple):
    title: str
    cells: list[str]
    total: str = ""


def forces_abreast(subject: Subject, width: float, row: float = ROW) -> list[Block]:
    """A whole list for each army, each of that `width`. A `row` is so many mm high."""
    return _levelled([_listing(subject, side, width, row) for side in subject.armies])


def forces_in_bands(subject: Subject, width: float, height: float, row: float = ROW) -> list[Block]:
    """Bands of columns across that `width`, none of which is higher than `height`."""
    if not (armies := len(subject.armies)):
        return []
    most = columns_in(width)
    count = min(max(math.ceil(armies / math.ceil(armies / most)), 2), most)
    each = column_width(width, count)
    listings = (_listing(subject, side, each, row) for side in subject.armies)
    columns = [column for listing in listings for column in listing.columns(height)]
    bands = (_levelled(columns[start : start + count]) for start in range(0, len(columns), count))
    return [stacked([abreast(band, each + GUTTER), Block(3)]) for band in bands]


def _levelled(listings: Sequence[_Listing]) -> list[Block]:
    """The totals of lists of about one length are in a row."""
    bodies = [stacked([listing.head, *listing.rows]) for listing in listings]
    longest = max(body.height for body in bodies)
    padding = [gap if (gap := longest - body.height) < 3.5 * ROW else 0 for body in bodies]
    return [
        stacked([body, Block(gap), listing.foot])
        for body, gap, listing in zip(bodies, padding, listings, strict=True)
    ]


def _listing(subject: Subject, side: str, width: float, row: float) -> _Listing:
    look, livery = subject.look, subject.sides[side]
    troops = [formation for formation in subject.position.formations if formation.side == side]
    columns = _columns(subject, troops, roomy=width >= _ROOMY)
    face, small = Type(SIZE, look.ink), Type(7.25, soft_ink(look), italic=True)
    bold = face._replace(bold=True)
    widths = [
        (3.5 if width >= _ROOMY else 1.6)
        + max(small.width(column.title), bold.width(column.total), *map(face.width, column.cells))
        for column in columns
    ]
    room = width - sum(widths)

    def write_figures(texts: Sequence[str], style: Type, page: Page, x: float, y: float) -> None:
        for index, text in enumerate(texts):
            page.pen.write(text, (x + room + sum(widths[: index + 1]), y), style, "right")

    def draw_titles(page: Page, x: float, y: float) -> None:
        count = said(Message.plural("{count} formation", "{count} formations", count=len(troops)))
        page.pen.write(count, (x, y - 2.2), Type(9, livery.words, bold=True).fitting(count, room))
        write_figures([column.title for column in columns], small, page, x, y - 2.4)

    def draw_total(page: Page, x: float, y: float) -> None:
        page.rule(x, y - 0.5, width, look.faint, 0.5)
        page.pen.write(said(Message("In all")), (x + _INDENT, y - 3.2), bold)
        write_figures([column.total for column in columns], bold, page, x, y - 3.2)

    def entry(index: int, formation: Formation) -> Block:
        remarks = _remarks(subject, formation, with_range=width < _ROOMY)
        name = named(subject, formation.name, remarks, room - _INDENT, row)

        def draw(page: Page, x: float, y: float) -> None:
            sign = sample_sign(formation.symbol, livery, look.ink, arrives_later(formation))
            page.sketch.add(sign, (x + 3.3, y - row / 2), row / 8)
            name.draw(page, x + _INDENT, y)
            write_figures([column.cells[index] for column in columns], face, page, x, y - row / 2)

        return Block(name.height, draw)

    plural = any(count_of(said(army)) > 1 for army in subject.armies)  # no "Orcs forces"
    title = side if plural else Message("{side} forces", side=side)
    head = stacked([heading(title, look, width), Block(4.6, draw_titles)])
    return _Listing(head, [entry(*each) for each in enumerate(troops)], Block(5.2, draw_total))


def _columns(subject: Subject, troops: Sequence[Formation], roomy: bool) -> list[_Column]:
    """A column is left out if it would say nothing of any side."""
    units, everyone = subject.units, subject.position.formations
    in_links = not subject.position.motion.move_is_length
    moves = [str(f.move) if in_links else taped(units, f.move, bare=True) for f in troops]
    columns = [_Column(said(Message.within("a list of forces", "move")), moves)]
    if roomy and any(formation.range for formation in everyone):
        ranges = [taped(units, f.range) if f.range else "" for f in troops]
        columns.append(_Column(said(Message.within("a list of forces", "range")), ranges))
    if roomy and any(formation.hits_on != 4 for formation in everyone):
        columns.append(_Column(said(Message("hits on")), [f"{f.hits_on}+" for f in troops]))
    summed: dict[str, list[float]] = {Message("bases"): list(map(base_count, troops))}
    if any(formation.points is not None for formation in everyone):
        worth = [base_count(f) if f.points is None else f.points for f in troops]
        summed[Message("points")] = worth
    for title, values in summed.items():
        *cells, total = (said(number(value)) for value in (*values, sum(values)))
        columns.append(_Column(said(title), cells, total))
    return columns


def _remarks(subject: Subject, formation: Formation, with_range: bool) -> list[str]:
    remarks: list[str] = []
    if arrives_later(formation):
        remarks.append(Message("turn {turn}", turn=formation.arrives))
    if with_range and formation.range:
        remarks.append(Message("range {range}", range=taped(subject.units, formation.range)))
    return remarks
