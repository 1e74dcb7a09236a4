"""Layouts: rows of bases, front row first, `X` a base and `.` a hole."""

from __future__ import annotations

import re
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.fields import read_list
from geomove.formations.model import limits
from geomove.formations.model.geometry import Point, Rect

Layout = tuple[str, ...]

TOO_MANY_BASES = f"The limit is {limits.BASES} bases. Split the formation."


def read_layout(value: object) -> Layout:
    """Rows of equal length, from a list of rows or from lines of text."""
    fix = "Give rows of X for a base and . for a hole, front row first, such as ['XXX', 'X.X']."
    typed = (
        re.split(r"[\s/]+", value.strip(), maxsplit=limits.BASES)
        if isinstance(value, str)
        else value
    )
    rows = read_list(typed, fix)
    if not rows or not all(isinstance(row, str) for row in rows):
        raise ValueError(fix)
    rows = [row.strip().upper() for row in rows]
    width = max(map(len, rows))
    if max(sum(row.count("X") for row in rows), width, len(rows)) > limits.BASES:
        raise ValueError(TOO_MANY_BASES)
    if not all(re.fullmatch("[X.]+", row) for row in rows):
        raise ValueError(fix)
    if min(map(len, rows)) < width:
        raise ValueError("Make the rows equally long, with . for each hole.")
    if trimmed(tuple(rows))[0] != tuple(rows):
        raise ValueError("Put a base in each outer row and column, or take the empty ones away.")
    return tuple(rows)


def cells(layout: Layout) -> list[tuple[int, int]]:
    """The (row, column) of each base, in reading order."""
    return [(r, c) for r, row in enumerate(layout) for c, mark in enumerate(row) if mark == "X"]


def trimmed(layout: Layout) -> tuple[Layout, int, int]:
    """`layout` without its empty outer rows and columns, and how many went at front and left.

    >>> trimmed(("...", ".XX"))
    (('XX',), 1, 1)
    """
    if not (held := cells(layout)):
        return (), 0, 0
    rows, columns = zip(*held, strict=True)
    kept = layout[min(rows) : max(rows) + 1]
    return tuple(row[min(columns) : max(columns) + 1] for row in kept), min(rows), min(columns)


def faced_right(layout: Layout) -> Layout:
    """The same bases, listed as if their right side were the front.

    >>> faced_right(("XXX", "X.."))
    ('X.', 'X.', 'XX')
    """
    return tuple("".join(column) for column in zip(*layout, strict=True))[::-1]


@lru_cache(maxsize=1024)
def scout_column(layout: Layout, scout: str) -> int:
    columns = [column for column, mark in enumerate(layout[0]) if mark == "X"]
    return columns[(len(columns) - (scout == "left")) // 2]


def span(layout: Layout, base: Point, rows: range, columns: range) -> Rect:
    """The rectangle over those rows and columns, measured from the middle of the front."""
    middle, (frontage, depth) = len(layout[0]) / 2, base
    left, right = (columns.start - middle) * frontage, (columns.stop - middle) * frontage
    return Rect(left, -rows.stop * depth, right, -rows.start * depth)


@lru_cache(maxsize=1024)
def base_rects(layout: Layout, base: Point) -> tuple[Rect, ...]:
    """The rectangle of each base, in reading order."""
    return tuple(span(layout, base, range(r, r + 1), range(c, c + 1)) for r, c in cells(layout))


@lru_cache(maxsize=1024)
def cover(layout: Layout, base: Point) -> tuple[Rect, ...]:
    """A few large rectangles whose union is the body, the largest first. They may overlap."""
    blocks: dict[tuple[range, range], None] = {}
    for number, row in enumerate(layout):
        for run in re.finditer("X+", row):
            first, last, columns = number, number + 1, slice(*run.span())
            while first > 0 and layout[first - 1][columns] == run[0]:
                first -= 1
            while last < len(layout) and layout[last][columns] == run[0]:
                last += 1
            blocks[range(first, last), range(*run.span())] = None
    largest = sorted(blocks, key=lambda block: -len(block[0]) * len(block[1]))
    return tuple(span(layout, base, rows, columns) for rows, columns in largest)


def swept(layout: Layout, base: Point, slide: float) -> list[Rect]:
    """Rectangles whose union is the ground that the bases' front edges cross in a `slide`."""
    if slide >= base[1]:
        return [
            r._replace(rear=r.rear + base[1], front=r.front + slide) for r in cover(layout, base)
        ]
    rows = (
        span(layout, base, range(number, number + 1), range(*run.span()))
        for number, row in enumerate(layout)
        for run in re.finditer("X+", row)
    )
    return [row._replace(rear=row.front, front=row.front + slide) for row in rows]


@lru_cache(maxsize=1024)
def outline(layout: Layout, base: Point, shrink: float) -> BaseGeometry:
    """The body, measured from the middle of the front, and `shrink` smaller all round."""
    return shapely.union_all([shapely.box(*rect.shrunk(shrink)) for rect in cover(layout, base)])
