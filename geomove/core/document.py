"""Things that are set out on pages of paper. Matplotlib is loaded only when one is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from geomove.core.drawable import keywords_of
from geomove.core.fields import Point, argument
from geomove.core.options import Options, read_paper

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from geomove.core.draw.documents import Printer


class Document(ABC):
    """It is saved like a picture, and shows itself like one."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""

    @abstractmethod
    def _print(self, new_page: Callable[[], Axes], paper: Point, options: Options) -> None:
        """`new_page` gives an Axes that covers one more page of that `paper`, which is in mm."""

    def plot(self, **keywords: Any) -> Figure:
        """Draw its pages side by side on a new pyplot figure, and return that.

        It takes `paper`, and the keywords of any picture.
        """
        from geomove.core.draw.documents import draw_together
        from geomove.core.draw.figures import Paper, on_screen
        from geomove.core.draw.keys import checking_keys

        with checking_keys(), on_screen(Paper) as figure:
            return draw_together(printer_of(self, keywords), figure)

    def _repr_png_(self) -> bytes:
        from geomove.core.draw.documents import draw_together
        from geomove.core.draw.figures import Paper, for_notebook

        return for_notebook(draw_together(printer_of(self, {}), Paper()))


def read_keywords(keywords: Mapping[str, Any]) -> tuple[Point, Options]:
    """The paper's size in mm, and the other keywords."""
    others = dict(keywords)
    paper = argument("paper", others.pop("paper", "A4"), read_paper)
    return paper, Options.read(others, ["paper"])


def printer_of(document: Document, keywords: Mapping[str, Any]) -> Printer:
    """`keywords` are added to the document's own."""
    paper, options = read_keywords(keywords_of(document) | dict(keywords))

    def printer(new_page: Callable[[Point], Axes]) -> None:
        with options.spoken():
            document._print(partial(new_page, paper), paper, options)

    return printer
