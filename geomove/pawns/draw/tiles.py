"""Shapes and figures that sit on squares: square on a grid, round on a graph."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.path import Path
from matplotlib.text import Text

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.labels import Bounds, Floats
from geomove.pawns.layout import Graph, Layout
from geomove.pawns.pieces import Place

CIRCLE = Path.unit_circle()
SQUARE = Path([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], closed=True)
DIAMOND = Path([(0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)], closed=True)
MOST_WORDS = 600

_LEGIBLE, _LARGEST = 4.0, 10.0  # points


class Tiles:
    """Draws on the squares of `layout`. Sizes and offsets are in halves of a square."""

    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        self.canvas, self.layout = canvas, layout
        self.round = isinstance(layout, Graph)
        self.half = layout.placing.radius if isinstance(layout, Graph) else 0.5
        self.outline = CIRCLE if self.round else SQUARE
        self.up = 1 if self.round else -1

    def centres(self, squares: Iterable[Place]) -> Floats:
        return np.reshape([self.layout.position(square) for square in squares], (-1, 2))

    def bounds(self, centres: Floats, size: float = 1.0) -> Bounds:
        left, bottom = centres.min(axis=0) - size * self.half
        right, top = centres.max(axis=0) + size * self.half
        return left, bottom, right, top

    def stamp(self, centres: Floats, shape: Path, size: float = 1.0, **style: Any) -> None:
        """Draw `shape` at every centre, as one patch."""
        if len(centres):
            points = centres[:, None] + np.multiply(shape.vertices, size * self.half)
            codes = np.tile(np.asarray(shape.codes), len(centres))
            self.canvas.patch(Path(points.reshape(-1, 2), codes), **style)

    def inscribe(
        self, words: Mapping[Place, str], offset: tuple[float, float], size: float, **style: Any
    ) -> None:
        """Write on squares, unless they are too many to read."""
        if len(words) > MOST_WORDS:
            return
        shift = np.multiply(offset, (self.half, self.half * self.up))
        for (x, y), text in zip(self.centres(words) + shift, words.values(), strict=True):
            inscription = _Inscription(x, y, text, size * self.half)
            inscription.set(**{"color": self.canvas.look.ink, "zorder": 9, **style})
            self.canvas.ax.add_artist(inscription).set_in_layout(False)

    def close_in(self, squares: Collection[Place]) -> None:
        """Crop to `squares`, if the board is too large to make them out otherwise."""
        if len(self.layout) > MOST_WORDS:
            self.canvas.focus(self.bounds(self.centres(squares)))


class _Inscription(Text):
    """Text that keeps to its square at any zoom, and is left out when too small to read."""

    def __init__(self, x: float, y: float, text: str, height: float) -> None:
        super().__init__(x, y, text, ha="center", va="center_baseline", parse_math=False)
        self._height = height

    def draw(self, renderer: Any) -> None:
        ax = self.axes
        assert ax is not None
        points = self._height * ax.bbox.height / abs(ax.viewLim.height) * 72 / ax.figure.dpi
        if points >= _LEGIBLE and ax.viewLim.contains(*self.get_position()):
            if self.get_fontsize() != min(points, _LARGEST):
                self.set_fontsize(min(points, _LARGEST))
            super().draw(renderer)
