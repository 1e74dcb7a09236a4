"""Things that draw themselves. Matplotlib is loaded only when one does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from geomove.core.fields import Point, argument
from geomove.core.options import Options, read_paper, takes_options

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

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


class Document(ABC):
    """What is set out on pages of paper. It is saved like a picture, and shows itself like one."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""

    @abstractmethod
    def _print(
        self, new_page: Callable[[], Axes], paper: Sequence[float], options: Options
    ) -> None:
        """`new_page` gives an Axes that covers one more page of that `paper`, which is in mm."""

    def plot(self, **keywords: Any) -> Figure:
        """Draw its pages side by side on a new pyplot figure, and return that.

        It takes `paper`, and the keywords of any picture.
        """
        from geomove.core.draw.documents import draw_together
        from geomove.core.draw.figures import Paper, on_screen
        from geomove.core.draw.keys import checking_keys

        with checking_keys(), on_screen(Paper) as figure:
            return draw_together(self, keywords, figure)

    def _repr_png_(self) -> bytes:
        from geomove.core.draw.documents import draw_together
        from geomove.core.draw.figures import Paper, for_notebook

        return for_notebook(draw_together(self, {}, Paper()))


def keywords_of(thing: Drawable | Document) -> dict[str, Any]:
    """The keywords that it is drawn with unless others are given. Most things have none."""
    return dict(getattr(thing, "_keywords", {}))


def document_options(keywords: Mapping[str, Any]) -> tuple[Point, Options]:
    """The paper's size in mm, and the other keywords."""
    others = dict(keywords)
    paper = argument("paper", others.pop("paper", "A4"), read_paper)
    return paper, Options.read(others, ["paper"])


def print_document(
    document: Document, new_page: Callable[[Point], Axes], keywords: Mapping[str, Any]
) -> None:
    paper, options = document_options(keywords_of(document) | dict(keywords))
    with options.spoken():
        document._print(lambda: new_page(paper), paper, options)


class Paintable(Protocol):
    def _paint(self, canvas: Canvas) -> None: ...


def paint(thing: Paintable, canvas: Canvas) -> None:
    """Draw a state or a result, as the ground for another's picture."""
    thing._paint(canvas)
