"""Things that draw themselves. Matplotlib is loaded only when one does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Protocol

from geomove.core.options import Options, takes_options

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

    @takes_options
    def plot(self, ax: Axes | None = None, *, options: Options) -> Axes:
        """Draw on `ax`, or on a new pyplot figure, and return the Axes."""
        from geomove.core.draw.figures import plot

        return plot(self._paint, ax, options)

    def _repr_png_(self) -> bytes:
        from geomove.core.draw.figures import png

        return png(self._paint, Options.read(keywords_of(self)))


def keywords_of(thing: object) -> dict[str, Any]:
    """The keywords that it is drawn with unless others are given. Most things have none."""
    return dict(getattr(thing, "_keywords", {}))


class Paintable(Protocol):
    def _paint(self, canvas: Canvas) -> None: ...


def paint(thing: Paintable, canvas: Canvas) -> None:
    """Draw a state or a result, as the ground for another's picture."""
    thing._paint(canvas)
