"""Grids of squares: typed as rows of characters, and plotted with each on its (column, row)."""

from __future__ import annotations

import math
import textwrap

from geomove.core import limits
from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import Point, Square
from geomove.core.text import listed


def read_rows(text: object, symbols: str, filler: str, field: str) -> tuple[str, ...]:
    """Rows of equal length, from text that may be indented or ragged.

    A space, or the end of a short row, is `filler`.

    >>> read_rows('''
    ...     ..#
    ...      .''', ".#", "#", "map")
    ('..#', '#.#')
    """
    if isinstance(text, list | tuple) and all(isinstance(row, str) for row in text):
        text = "\n".join(text)
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"Give rows of {listed(map(repr, symbols))}, one to a line.")
    lines = [line.rstrip() for line in text.replace("\xa0", " ").splitlines()]
    rows = textwrap.dedent("\n".join(lines)).strip("\n").split("\n")
    width = max(map(len, rows))
    check_size(width, len(rows), field=field)
    fix = f"Use {listed(map(repr, symbols), 'or')}, and indent every row alike."
    faults = [
        Fault(f"has {symbol!r} at column {row.index(symbol)}, row {number}", field=field, fix=fix)
        for number, row in enumerate(rows)
        for symbol in sorted(set(row) - {" ", *symbols})
    ]
    if faults:
        raise ScenarioError(faults)
    return tuple(row.replace(" ", filler).ljust(width, filler) for row in rows)


def check_size(width: int, height: int, *, field: str = "") -> None:
    if max(width, height) > limits.GRID_SIDE:
        side = f"{limits.GRID_SIDE:,}"
        problem = f"is {width:,} × {height:,} squares, past the limit of {side} × {side}"
        raise ScenarioError(Fault(problem, field=field, fix="Crop it or split it."))


def square_under(point: Point) -> Square:
    """
    >>> square_under((2.4, -0.5))
    (2, 0)
    """
    return math.floor(point[0] + 0.5), math.floor(point[1] + 0.5)


def middle_of(square: Square) -> Point:
    return float(square[0]), float(square[1])
