"""The shares or the means of several variants of a study, side by side."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_flag, read_list
from geomove.core.frozen import FrozenMap, ItemsOf
from geomove.core.text import brief, counted
from geomove.core.words import Message, lines, number, percentage
from geomove.studies import means
from geomove.studies.means import Mean, mean_of, read_values, rounded
from geomove.studies.shares import Share, read_outcomes, share

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

_ROW = 0.07  # of the chart's width


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Drawable, ItemsOf[str, Share | Mean]):
    """The Share or the Mean of each variant, by its name. It draws them with their intervals.

    If the cases are paired, `differences` holds each later variant less the first, as a Mean.
    """

    title: str
    _items: Mapping[str, Share | Mean]
    differences: Mapping[str, Mean] = field(default_factory=FrozenMap)

    def to_dict(self) -> dict[str, Any]:
        def rows(results: Mapping[str, Share | Mean]) -> list[dict[str, Any]]:
            return [{"variant": name, **found.to_dict()} for name, found in results.items()]

        paired = {"differences": rows(self.differences)} if self.differences else {}
        return {"title": self.title, "shares" if self._of_shares else "means": rows(self), **paired}

    def __str__(self) -> str:
        width, text = max(map(len, self)), [str(self.title)]
        for name, found in self.items():
            text.append(f"  {name:{width}}  {found}")
            if name in self.differences:
                text.append(f"  {'':{width}}  {self._difference(name)}")
        return "\n".join(text)

    def __repr__(self) -> str:
        return f"<Comparison {self.title}: {counted(len(self), 'variant')}>"

    @property
    def _of_shares(self) -> bool:
        return isinstance(next(iter(self.values())), Share)

    def _difference(self, name: str) -> str:
        found, first = self.differences[name], next(iter(self))
        if not self._of_shares:
            value, low, high = rounded(found)
            return Message(
                "difference from {first}: {value} ({low} to {high})",
                first=first, value=value, low=low, high=high,
            )  # fmt: skip
        points = {key: 100 * getattr(found, key) for key in ("value", "low", "high")}
        value, low, high = rounded(replace(found, **points))
        return Message(
            "difference from {first}: {value} points ({low} to {high})",
            first=first, value=value, low=low, high=high,
        )  # fmt: skip

    def _bars(self) -> list[tuple[float, float, float]]:
        """Each variant's low end, value and high end, in the chart's units."""
        first, scale = next(iter(self.values())), 100 if self._of_shares else 1
        bars = [(found.low, found.value, found.high) for found in self.values()]
        if self.differences:
            gaps = [(0, 0, 0), *((d.low, d.value, d.high) for d in self.differences.values())]
            bars = [(first.value + a, first.value + b, first.value + c) for a, b, c in gaps]
        return [(scale * low, scale * value, scale * high) for low, value, high in bars]

    def _paint(self, canvas: Canvas) -> None:
        from geomove.core.draw.fonts import add_fallbacks, drawable_text

        ax, colour, bars = canvas.ax, canvas.look.side_colour(0), self._bars()
        ends = [x for bar in bars for x in bar if math.isfinite(x)] + [0] * self._of_shares
        span = max(ends) - min(ends) or 1
        left, right = min(ends) - 0.03 * span, max(ends) + 0.05 * span
        # A canvas keeps its two axes to one scale, so rows are spaced in the values' unit too.
        rows = [span * _ROW * (place + 0.5) for place in range(len(self))]
        canvas.frame((left, 0, right, span * _ROW * len(self)), 0, y_down=True)
        ax.axvline(bars[0][1], color=canvas.look.faint, linestyle="--", linewidth=0.8)
        for y, (low, value, high) in zip(rows, bars, strict=True):
            ax.plot([max(low, left - span), min(high, right + span)], [y, y], "|-", color=colour)
            ax.plot(value, y, "o", color=colour)
        ax.set_yticks(rows, list(map(drawable_text, self)), parse_math=False)
        for label in ax.get_yticklabels():
            add_fallbacks(label)
        ax.xaxis.set_major_formatter("{x:g}%" if self._of_shares else "{x:g}")
        margin = ax.secondary_yaxis("right")
        margin.set_yticks(rows, [str(_figure(found)) for found in self.values()])
        margin.spines[:].set_visible(False)
        margin.tick_params(length=0, labelsize=9)
        canvas.later(lambda: ax.tick_params(labelsize=9))
        canvas.headline(lines(self.title, [self._caption()]))

    def _caption(self) -> str:
        name, first = next(iter(self.items()))
        confidence = number(100 * first.confidence, 4)
        if not self.differences:
            return Message("Bars are {confidence}% intervals.", confidence=confidence)
        return Message(
            "Bars are {confidence}% intervals of the difference from {first}, case by case.",
            confidence=confidence, first=name,
        )  # fmt: skip


def compare(
    variants: Mapping[Any, Iterable[float | Sequence[int]]],
    title: str = "Share of hits",
    confidence: float = 0.95,
    *,
    mean: bool = False,
    paired: bool = False,
) -> Comparison:
    """The `share` of each variant's outcomes, or with `mean=True` the mean of its numbers.

    The chart marks the first as the one to beat. `paired=True` says that the variants were tried
    on the same cases in the same order. Each is then held against the first case by case, which
    shows a small effect through large differences between the cases.

    >>> print(compare({"old": [(3, 10)] * 20, "new": [(1, 10)] * 20}, "Charges blocked"))
    Charges blocked
      old  30% (60 of 200; 95% interval ...)
      new  10% (20 of 200; 95% interval ...)
    """
    if not isinstance(variants, Mapping) or not variants:
        fix = "Give a dict from each variant's name to its outcomes."
        raise BadArgument(f"'variants' is {brief(variants)}. {fix}")
    mean, paired = argument("mean", mean, read_flag), argument("paired", paired, read_flag)
    cases: dict[str, Any] = {}
    found: dict[str, Share | Mean] = {}
    for key, outcomes in variants.items():
        if (name := str(key)) in found:
            raise BadArgument(f"Two variants are called {name!r}. Rename one.")
        try:
            cases[name] = argument("values" if mean else "outcomes", outcomes, read_list)
            found[name] = (means.mean if mean else share)(cases[name], confidence)
        except BadArgument as error:
            raise BadArgument(f"Variant {name!r}: {error}") from None
    if title == "Share of hits":
        title = Message("Mean") if mean else Message("Share of hits")
    differences = _differences(cases, mean, found[name].confidence) if paired else {}
    title = title if isinstance(title, str) else str(title)
    return Comparison(title, FrozenMap(found), FrozenMap(differences))


def _differences(cases: Mapping[str, Any], of_means: bool, confidence: float) -> dict[str, Mean]:
    (first, base), *others = cases.items()
    before, trial = (read_values(base), 0.0) if of_means else _parts_of_share(base)
    differences = {}
    for name, other in others:
        if len(other) != len(base):
            raise BadArgument(
                f"Variant {name!r} has {counted(len(other), 'case')}, and {first!r} has "
                f"{len(base):,}. To pair them, give each the same cases in the same order."
            )
        after = read_values(other) if of_means else _parts_of_share(other)[0]
        # Cases that all agree prove no equality, so allow for one trial going the other way.
        differences[name] = mean_of(after - before, confidence, least_squares=trial**2)
    return differences


def _parts_of_share(outcomes: Any) -> tuple[Any, float]:
    """A number for each case, whose mean is the share and whose spread is that of the share (a
    linearised ratio); and what one trial adds to it.
    """
    hits, trials = np.array(read_outcomes(outcomes), dtype=float).T
    value, trial = hits.sum() / trials.sum(), 1 / float(trials.mean())
    return value + (hits - value * trials) * trial, trial


def _figure(found: Share | Mean) -> str:
    if isinstance(found, Mean):
        return rounded(found)[0]
    trials = number(found.trials)
    return Message("{share} of {trials}", share=percentage(found.value), trials=trials)
