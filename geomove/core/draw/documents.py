"""Drawing a document's pages: a figure for each, or all of them on one."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from geomove.core.draw.figures import Paper, own_settings
from geomove.core.fields import Point

# It is handed a function that gives one more page, of a width and a height in mm.
Printer = Callable[[Callable[[Point], Axes]], None]

_ACROSS = 2  # pages on one figure


@own_settings()
def draw_apart(printer: Printer) -> list[Figure]:
    figures: list[Figure] = []

    def new_page(paper: Point) -> Axes:
        figures.append(Paper())
        return _page_on(figures[-1], paper)

    printer(new_page)
    return figures


@own_settings()
def draw_together(printer: Printer, figure: Figure) -> Figure:
    """Side by side, like an open book."""
    printer(lambda paper: _page_on(figure, paper))
    pages = figure.axes
    across, down = min(len(pages), _ACROSS), math.ceil(len(pages) / _ACROSS)
    figure.set_size_inches(*figure.get_size_inches() * (across, down))
    for number, ax in enumerate(pages):
        row, column = divmod(number, across)
        ax.set_position((column / across, 1 - (row + 1) / down, 1 / across, 1 / down))
    return figure


def _page_on(figure: Figure, paper: Point) -> Axes:
    figure.set_layout_engine("none")
    figure.set_size_inches(*np.divide(paper, 25.4))
    return figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
