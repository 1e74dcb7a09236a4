"""Laying a scenario out: as much on one page as leaves the map large, and the rest on others.

It is set for paper 210 mm across its shorter side, and then enlarged or shrunk as a whole.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.figures import paint
from geomove.core.options import Options
from geomove.formations.draw.maps.map import MapPainter
from geomove.formations.draw.maps.pen import Pen, on_parchment
from geomove.formations.draw.maps.room import margins_of
from geomove.formations.draw.sheet import head
from geomove.formations.draw.sheet.blocks import (
    GUTTER,
    ROW,
    Block,
    Page,
    Subject,
    abreast,
    column_width,
    columns_in,
    split,
    stacked,
)
from geomove.formations.draw.sheet.forces import forces_abreast, forces_in_bands
from geomove.formations.draw.sheet.key import key_block
from geomove.formations.draw.sheet.victory import victory
from geomove.formations.model.position import Position

_SHORT_SIDE = 210
_MARGIN = 12
_GAP, _WIDEST_GAP = 3.5, 8.0  # between the parts of a page
_TIGHT_ROW = 4.0
_SIDE_COLUMNS = (118, 101, 84, 67, 56)  # the widths that are tried beside the map
_LONGEST_BRIEFING = 0.17  # of the page, past which it goes on the next
_MOST_ON_ONE_PAGE = 150  # formations
# The shares of its scale that a map gives up to keep the lists on its page.
_SHRINKING, _SHRINKING_IF_CROWDED, _CROWDED = 0.3, 0.14, 24


class _Plan(NamedTuple):
    """The map's `scale`, and what is `under` it. With a `side` column, the key is in that."""

    scale: float
    under: Sequence[Block] = ()
    side: float = 0
    beside: Sequence[Block] = ()


def print_sheet(
    position: Position,
    turns: int | None,
    first: str | None,
    new_page: Callable[[], Axes],
    paper: Sequence[float],
    options: Options,
) -> None:
    """`new_page` gives an Axes that covers a page of that `paper`, whose size is in mm."""
    zoom, canvas = min(paper) / _SHORT_SIDE, Canvas(new_page(), options)
    canvas.look = on_parchment(canvas.look)
    width, height = np.divide(paper, zoom).tolist()
    subject = Subject(canvas, position, turns, first)
    layout = _Layout(subject, width - 2 * _MARGIN, height - 2 * _MARGIN, zoom)
    for number, blocks in enumerate(layout.pages()):
        page = Page(Pen(new_page() if number else canvas.ax, zoom=zoom))
        page.pen.ax.set(xlim=(0, width), ylim=(-height, 0))
        stacked(blocks).draw(page, _MARGIN, -_MARGIN)
        page.pen.draw(page.sketch, zorder=1)


class _Layout:
    def __init__(self, subject: Subject, width: float, height: float, zoom: float) -> None:
        self._subject, self._width, self._height = subject, width, height
        self._map = MapPainter(subject.position, zoom=zoom, numbers=subject.numbers)
        margins = margins_of(subject.position, subject.canvas.shows("dimensions", usually=True))
        self._margins = margins[:2] + margins[2:]
        self._key = cache(self._key_block)

    def pages(self) -> Iterator[list[Block]]:
        subject, width = self._subject, self._width
        top, later = head.masthead(subject, width), []
        if (briefing := head.briefing(subject, width)).height <= _LONGEST_BRIEFING * self._height:
            top = stacked([top, briefing])
        else:
            later = head.long_briefing(subject, width)
        running_head = head.running_head(subject, width)
        page_height = self._height - running_head.height
        plan, rest = self._plan(self._height - top.height - 2 * _GAP, page_height)
        parts = [top, *self._map_and_key(plan), stacked(plan.under)]
        gap = Block(min((self._height - stacked(parts).height) / (len(parts) - 1), _WIDEST_GAP))
        yield [block for part in parts for block in (part, gap)]
        for blocks in split([*later, *rest], page_height) if later or rest else ():
            yield [running_head, *blocks]

    def _plan(self, height: float, page_height: float) -> tuple[_Plan, list[Block]]:
        """The first page, in so much `height`, and what is left for the others."""
        subject, count = self._subject, len(self._subject.position.formations)
        bare = self._largest(height, [])
        least = bare.scale * (1 - (_SHRINKING_IF_CROWDED if count > _CROWDED else _SHRINKING))
        if count <= _MOST_ON_ONE_PAGE:
            # Each with how well it is liked, at the same scale.
            plans = [(1.0, self._largest(height, self._lists(self._width, ROW)))]
            plans += [(0.9, self._largest(height, self._lists(self._width, _TIGHT_ROW)))]
            plans += [
                (0.95, self._beside(height, [], s, self._lists(s, ROW))) for s in _SIDE_COLUMNS
            ]
            if plans := [(liking, plan) for liking, plan in plans if plan.scale >= least]:
                return max(plans, key=lambda pair: pair[0] * pair[1].scale)[1], []
        forces = forces_in_bands(subject, self._width, page_height - _GAP)
        winning = victory(subject, self._width)
        if (plan := self._largest(height, winning)).scale >= least:
            return plan, forces
        return bare, [*winning, Block(2 * _GAP), *forces]

    def _largest(self, height: float, under: Sequence[Block]) -> _Plan:
        """The largest map above those blocks, with the key under it or else beside it."""
        free = height - stacked(under).height - self._key(self._width).height - _GAP
        plans = [_Plan(self._scale(self._width, free), under)]
        plans += [self._beside(height, under, side) for side in _SIDE_COLUMNS]
        return max(plans, key=lambda plan: plan.scale * (0.95 if plan.side else 1))

    def _beside(
        self, height: float, under: Sequence[Block], side: float, beside: Sequence[Block] = ()
    ) -> _Plan:
        free = height - stacked(under).height
        if self._key(side).height + _GAP + stacked(beside).height > free:
            return _Plan(-np.inf)
        return _Plan(self._scale(self._width - side - GUTTER, free), under, side, beside)

    def _scale(self, width: float, height: float) -> float:
        return float(min(((width, height) - self._margins) / self._subject.position.size))

    def _lists(self, width: float, row: float) -> list[Block]:
        """The forces, and how it is won: in a column beside them, if one is free."""
        subject, count = self._subject, len(self._subject.armies) + 1
        each = column_width(width, count)
        if 1 < count <= columns_in(width) and (winning := victory(subject, each)):
            return [abreast([*forces_abreast(subject, each, row), stacked(winning)], each + GUTTER)]
        return [*forces_in_bands(subject, width, np.inf, row), *victory(subject, width)]

    def _key_block(self, width: float, scale: float = 1) -> Block:
        shown = self._subject.canvas.options.legend
        return key_block(self._subject, width, scale) if shown else Block(0)

    def _map_and_key(self, plan: _Plan) -> list[Block]:
        size = np.multiply(self._subject.position.size, plan.scale) + self._margins
        room, key_width = self._width - (plan.side and plan.side + GUTTER), plan.side or self._width
        options = replace(self._subject.canvas.options, title="", legend=False, axes=False)

        def draw_map(page: Page, x: float, y: float) -> None:
            place = (x + (room - size[0]) / 2, y - size[1], *size)
            self._map.scale = plan.scale
            paint(
                self._map, page.pen.ax.inset_axes(place, transform=page.pen.ax.transData), options
            )

        def draw_key(page: Page, x: float, y: float) -> None:
            # A crop changes the scale, which is known only once the map is drawn.
            self._key(key_width, self._map.scale).draw(page, x, y)

        chart, key = Block(size[1], draw_map), Block(self._key(key_width).height, draw_key)
        if not plan.side:
            return [chart, key]
        return [abreast([chart, stacked([key, Block(_GAP), *plan.beside])], room + GUTTER)]
