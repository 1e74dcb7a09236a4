"""The shares of several variants of a study, side by side."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument
from geomove.core.frozen import ItemsOf
from geomove.core.text import brief, counted, percent, trimmed
from geomove.studies.shares import Share, share

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

_ROW = 0.07  # of the chart's width


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Drawable, ItemsOf[str, Share]):
    """The Share of each variant, by its name. It draws them with their intervals."""

    title: str
    _items: Mapping[str, Share]

    def to_dict(self) -> dict[str, Any]:
        rows = [{"variant": name, **found.to_dict()} for name, found in self.items()]
        return {"title": self.title, "shares": rows}

    def __str__(self) -> str:
        width = max(map(len, self))
        return "\n".join([self.title, *(f"  {name:{width}}  {self[name]}" for name in self)])

    def __repr__(self) -> str:
        return f"<Comparison {self.title}: {counted(len(self), 'variant')}>"

    def _paint(self, canvas: Canvas) -> None:
        ax, colour = canvas.ax, canvas.look.side_colour(0)
        first = next(iter(self.values()))
        right = 100 * max(found.high for found in self.values()) * 1.05
        # A canvas keeps its two axes to one scale, so rows are spaced in per cent too.
        rows = [right * _ROW * (number + 0.5) for number in range(len(self))]
        canvas.frame((-0.02 * right, 0, right, right * _ROW * len(self)), 0, y_down=True)
        ax.axvline(100 * first.value, color=canvas.look.faint, linestyle="--", linewidth=0.8)
        for y, found in zip(rows, self.values(), strict=True):
            ax.plot([100 * found.low, 100 * found.high], [y, y], "|-", color=colour)
            ax.plot(100 * found.value, y, "o", color=colour)
        ax.set_yticks(rows, list(self), parse_math=False)
        ax.xaxis.set_major_formatter("{x:g}%")
        figures = [f"{percent(Fraction(s.value))} of {s.trials:,}" for s in self.values()]
        margin = ax.secondary_yaxis("right")
        margin.set_yticks(rows, figures)
        margin.spines[:].set_visible(False)
        margin.tick_params(length=0, labelsize=9)
        canvas.later(lambda: ax.tick_params(labelsize=9))
        canvas.headline(f"{self.title}\nBars are {trimmed(100 * first.confidence, 4)}% intervals.")


def compare(
    variants: Mapping[Any, Iterable[bool | Sequence[int]]],
    title: str = "Share of hits",
    confidence: float = 0.95,
) -> Comparison:
    """The `share` of each variant's outcomes. The chart marks the first as the one to beat.

    >>> print(compare({"old": [(3, 10)] * 20, "new": [(1, 10)] * 20}, "Charges blocked"))
    Charges blocked
      old  30% (60 of 200; 95% interval ...)
      new  10% (20 of 200; 95% interval ...)
    """
    if not isinstance(variants, Mapping) or not variants:
        fix = "Give a dict from each variant's name to its outcomes."
        raise BadArgument(f"'variants' is {brief(variants)}. {fix}")
    shares = {}
    for name, outcomes in variants.items():
        if str(name) in shares:
            raise BadArgument(f"Two variants are called {str(name)!r}. Rename one.")
        try:
            shares[str(name)] = share(outcomes, confidence)
        except BadArgument as error:
            raise BadArgument(f"Variant {str(name)!r}: {error}") from None
    return Comparison(str(title), shares)
