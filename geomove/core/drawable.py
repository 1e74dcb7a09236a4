"""Things that draw themselves. Matplotlib is loaded only when one does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from geomove.core.draw.canvas import Canvas


class Drawable(ABC):
    """A state or a result: it has `plot` and `to_dict`, and shows itself in a notebook."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON or for a row of a DataFrame."""

    @abstractmethod
    def _paint(self, canvas: Canvas) -> None: ...

    def plot(
        self,
        ax: Axes | None = None,
        *,
        style: str = "colour",
        crop: bool | str | Iterable[str] | Iterable[float] | None = None,
        labels: bool = True,
        show: str | Iterable[str] | None = None,
        unit: str | None = None,
        title: str | None = None,
        legend: bool = True,
    ) -> Axes:
        """Draw on `ax`, or on a new pyplot figure, and return the Axes.

        `style` is "colour" or "print" (black and white, hatched). `crop` names the pieces to
        close in on, or is (left, bottom, right, top), or False for everything. `show` lists the
        layers to draw in place of the usual ones. `unit` is that of axes and dimension lines.
        `title` replaces the title; "" leaves it out, and the caption with it.
        """
        from geomove.core.draw.canvas import Options
        from geomove.core.draw.figures import plot

        options = Options(style, crop, labels, show, unit, title, legend)
        return plot(self._paint, ax, options)

    def _repr_png_(self) -> bytes:
        from geomove.core.draw.figures import png

        return png(self._paint)
