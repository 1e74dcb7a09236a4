"""Marks on the board that every game can use."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.editing.controls import Marker
from geomove.core.fields import Point

ON_TOP = 15  # above the pieces, and below their names


def outlined(shape: BaseGeometry) -> Marker:
    def mark(canvas: Canvas, colour: str) -> None:
        canvas.shape(shape, facecolor=(colour, 0.15), edgecolor=colour, lw=1.8, zorder=ON_TOP)

    return mark


def trail(points: Sequence[Point]) -> Marker:
    """A line through `points`, with a dot on each."""

    def mark(canvas: Canvas, colour: str) -> None:
        x, y = np.transpose(points)
        canvas.ax.plot(x, y, "o-", color=colour, lw=2, ms=4, zorder=ON_TOP)

    return mark


def as_legal(marker: Marker) -> Marker:
    """In the colour of a legal move, whatever the verdict that it is shown with."""
    return lambda canvas, _colour: marker(canvas, canvas.look.legal)


def together(*markers: Marker | None) -> Marker:
    def mark(canvas: Canvas, colour: str) -> None:
        for marker in filter(None, markers):
            marker(canvas, colour)

    return mark
