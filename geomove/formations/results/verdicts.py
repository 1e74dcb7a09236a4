"""The verdicts on many chains, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument
from geomove.core.language import ENGLISH
from geomove.core.state import State
from geomove.core.words import Message, joined, lines, number, rule_name, worded
from geomove.formations.model.geometry import Floats
from geomove.formations.model.position import position_of
from geomove.formations.rules.book import entry

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

_RESULTS = "x", "y", "facing", "length"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Verdicts(Drawable):
    """An entry for each chain. `x`, `y`, `facing` and `length` are NaN where it is not `legal`.

    `length` is NaN for every simple move. With `landings=False`, to ask for any of the four, or
    for a picture, is an error.
    """

    before: State
    name: str
    target: str | None
    legal: NDArray[np.bool_]
    _codes: NDArray[np.uint8]
    _rules: tuple[str, ...]
    _results: Floats

    @property
    def x(self) -> Floats:
        return self._result("x")

    @property
    def y(self) -> Floats:
        return self._result("y")

    @property
    def facing(self) -> Floats:
        return self._result("facing")

    @property
    def length(self) -> Floats:
        return self._result("length")

    def _result(self, name: str) -> Floats:
        if not len(self._results):
            raise BadArgument(
                f"These verdicts have no {name!r}, since check_many was given landings=False."
                " Leave that out to learn where the moves land."
            )
        row = _RESULTS.index(name)
        if row >= len(self._results):
            return np.broadcast_to(np.nan, len(self))
        return self._results[row, :]

    @cached_property
    def rule(self) -> NDArray[np.object_]:
        """The id of one rule that each chain breaks, or ""."""
        return np.array(self._rules, dtype=object)[self._codes]

    @property
    def counts(self) -> dict[str, int]:
        """How many chains each rule was named for, the commonest first."""
        counts = {rule: int((self._codes == n).sum()) for n, rule in enumerate(self._rules) if rule}
        return dict(sorted(((r, n) for r, n in counts.items() if n), key=lambda item: -item[1]))

    def to_dict(self) -> dict[str, Any]:
        """A list for each array, with None for NaN: `pandas.DataFrame` takes it as it is."""
        numbers = {key: getattr(self, key) for key in _RESULTS if len(self._results)}
        lists = {key: [None if v != v else v for v in row.tolist()] for key, row in numbers.items()}
        return {"legal": self.legal.tolist(), "rule": self.rule.tolist(), **lists}

    def __len__(self) -> int:
        return len(self.legal)

    def __str__(self) -> str:
        position, counts = position_of(self.before), self.counts.items()
        causes = [
            joined([number(n), rule_name(id, entry(position, id).words)], " ") for id, n in counts
        ]
        heading = Message("{name}: {share}", name=self.name, share=self._share())
        return str(lines(heading, [joined(causes)] if causes else [], "  "))

    def __repr__(self) -> str:
        return f"<Verdicts {self.name}: {worded(self._share(), ENGLISH)}>"

    def _share(self) -> str:
        return position_of(self.before).motion.share_in_words(int(self.legal.sum()), len(self))

    def _repr_png_(self) -> Any:
        return super()._repr_png_() if len(self._results) else None  # a notebook then prints it

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.areas import draw_landings

        points = np.column_stack([self.x[self.legal], self.y[self.legal]])
        draw_landings(canvas, position_of(self.before), self.name, points)
        canvas.headline(str(self))
