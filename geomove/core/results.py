"""The bases of every game's plans, reaches and reports. A verdict's is in `verdict.py`."""

from __future__ import annotations

import base64
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from geomove.core.drawable import Drawable
from geomove.core.fields import read_name, read_square
from geomove.core.plain import plain, plain_fields
from geomove.core.play import Play
from geomove.core.sheet import Sheet
from geomove.core.state import State
from geomove.core.text import trimmed
from geomove.core.verdict import Verdict
from geomove.core.words import Message, figures, joined, lines

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

Status = Literal["found", "impossible", "not-found"]
K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


@dataclass(frozen=True, kw_only=True, repr=False)
class Plan(Drawable):
    """A way for the piece `name` to do something, or the `reason` that there is none.

    `status` is "found", "impossible" (proved) or "not-found" (searched in vain). `actions` are
    the plays that carry it out, and `verdict` is the referee's on the first. Where nothing is
    found, `nearest` may hold the verdict on the move that came closest.
    """

    before: State
    name: str
    status: Status
    reason: str = ""
    length: float | None = None
    actions: tuple[Play, ...] = ()
    verdict: Verdict | None = None
    nearest: Verdict | None = None

    @property
    def found(self) -> bool:
        return self.status == "found"

    @abstractmethod
    def _summary(self) -> str:
        """What a plan that is found does, to follow the piece's name: "takes 7 steps"."""

    def _paint(self, canvas: Canvas) -> None:
        shown = self.verdict if self.found else self.nearest
        (self.before if shown is None else shown)._paint(canvas)
        canvas.headline(str(self))

    def __bool__(self) -> bool:
        return self.found

    def __str__(self) -> str:
        name, reason = self.name, self.reason
        if self.found:
            return str(Message("{name} {does}", name=name, does=self._summary()))
        if self.status == "impossible":
            return str(Message("Impossible for {name}: {reason}", name=name, reason=reason))
        return str(Message("Nothing found for {name}: {reason}", name=name, reason=reason))

    def __repr__(self) -> str:
        length = "" if self.length is None else f", length {trimmed(self.length)}"
        return f"<Plan {self.name}: {self.status}{length}>"

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "name", "status", "reason", "length", "actions", "nearest")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Reach(Drawable):
    """Where the piece `name` can be after one move."""

    before: State
    name: str


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class MappedReach(Reach, Mapping[K, V], Generic[K, V]):
    """A reach over squares or regions: each maps to its cost, and the start to 0."""

    costs: Mapping[K, V]

    def __getitem__(self, place: K) -> V:
        key: Any = place
        try:
            if isinstance(key, str) or not isinstance(key, Iterable):
                key = read_name(key)
            elif type(key) is not tuple:
                key = read_square(key)
            return self.costs[key]
        except (TypeError, ValueError):  # no place at all, so not one in reach
            raise KeyError(place) from None

    def __iter__(self) -> Iterator[K]:
        return iter(self.costs)

    def __len__(self) -> int:
        return len(self.costs)

    def __str__(self) -> str:
        return str(self._by_cost())

    def _by_cost(self) -> str:
        by_cost: dict[V, list[K]] = {}
        for place, cost in self.costs.items():
            by_cost.setdefault(cost, []).append(place)
        rows = (
            Message("{cost}: {places}", cost=figures(str(plain(cost))), places=joined(places))
            for cost, places in by_cost.items()
        )
        return lines(Message("{name} can reach, by cost:", name=self.name), rows, "  ")

    def __repr__(self) -> str:
        return f"<Reach {self.name}: {len(self):,} in all>"

    def to_dict(self) -> dict[str, Any]:
        places = [{"at": plain(place), "cost": plain(cost)} for place, cost in self.items()]
        return {"name": self.name, "count": len(self), "places": places}


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(Drawable):
    """What `geomove report` prints and draws."""

    state: State

    @property
    @abstractmethod
    def sheets(self) -> tuple[Sheet, ...]:
        """The report's tables."""

    def to_dict(self) -> dict[str, Any]:
        return {"game": self.state.game, "sheets": [sheet.to_dict() for sheet in self.sheets]}

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.sheets))

    def __repr__(self) -> str:
        return f"<Report: {', '.join(str(sheet.title) for sheet in self.sheets)}>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        picture = base64.b64encode(self._repr_png_()).decode()
        tables = "".join(sheet._repr_html_() for sheet in self.sheets)
        image = f'<img alt="{Message("Diagram")}" src="data:image/png;base64,{picture}">'
        return {"text/html": tables + image, "image/png": picture}
