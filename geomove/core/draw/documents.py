"""Drawing a document's pages: a figure for each, or all of them on one."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from geomove.core.draw.figures import Paper, own_settings
from geomove.core.drawable import Document, print_document

_ACROSS = 2  # pages on one figure


def draw_apart(document: Document, keywords: Mapping[str, Any]) -> list[Figure]:
    return [ax.get_figure(root=True) for ax in _draw(document, keywords, Paper)]  # type: ignore[misc]


def draw_together(document: Document, keywords: Mapping[str, Any], figure: Figure) -> Figure:
    """Side by side, like an open book."""
    pages = _draw(document, keywords, lambda: figure)
    across, down = min(len(pages), _ACROSS), math.ceil(len(pages) / _ACROSS)
    figure.set_size_inches(*figure.get_size_inches() * (across, down))
    for number, ax in enumerate(pages):
        row, column = divmod(number, across)
        ax.set_position((column / across, 1 - (row + 1) / down, 1 / across, 1 / down))
    return figure


@own_settings()
def _draw(
    document: Document, keywords: Mapping[str, Any], figure_for: Callable[[], Figure]
) -> list[Axes]:
    pages: list[Axes] = []

    def new_page(paper: tuple[float, float]) -> Axes:
        figure = figure_for()
        figure.set_layout_engine("none")
        figure.set_size_inches(*np.divide(paper, 25.4))
        pages.append(figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[]))
        return pages[-1]

    print_document(document, new_page, keywords)
    return pages
