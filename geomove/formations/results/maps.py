"""A table as a rulebook's map, and as a printed sheet."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from geomove.core.document import Document
from geomove.core.drawable import Drawable, keywords_of
from geomove.core.fields import Point
from geomove.core.options import Options
from geomove.core.state import State
from geomove.core.words import Message, count_of, joined
from geomove.formations.model.position import Position, position_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Map(Drawable):
    """A table with symbols in place of bases. It keeps the keywords that it was asked for with."""

    table: State
    _keywords: Mapping[str, Any]

    def plot(self, ax: Axes | None = None, **keywords: Any) -> Axes:
        """Draw on `ax`, or on a new pyplot figure, and return the Axes."""
        return super().plot(ax, **keywords_of(self) | keywords)

    def to_dict(self) -> dict[str, Any]:
        return {"table": self.table.to_dict()}

    def __str__(self) -> str:
        return str(Message("Map of {scenario}", scenario=_described(position_of(self.table))))

    def __repr__(self) -> str:
        return f"<Map of {repr(self.table)[1:-1]}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.maps.map import MapPainter

        MapPainter(position_of(self.table))(canvas)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ScenarioSheet(Document):
    """A table's title, briefing, map, key and forces; and a battle's `turns` and `first` side."""

    table: State
    turns: int | None = None
    first: str | None = None
    _keywords: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return {"table": self.table.to_dict(), "turns": self.turns, "first": self.first}

    def __str__(self) -> str:
        facts = [Message("Sheet of {scenario}", scenario=_described(position_of(self.table)))]
        if self.turns is not None:
            facts.append(Message.plural("{count} turn", "{count} turns", count=self.turns))
        if self.first is not None:
            side, count = self.first, count_of(self.first)
            facts.append(Message.plural("{side} begins", "{side} begin", count=count, side=side))
        return str(joined(facts))

    def __repr__(self) -> str:
        return f"<ScenarioSheet of {repr(self.table)[1:-1]}>"

    def _print(self, new_page: Callable[[], Axes], paper: Point, options: Options) -> None:
        from geomove.formations.draw.sheet.layout import print_sheet

        print_sheet(position_of(self.table), self.turns, self.first, new_page, paper, options)


def _described(position: Position) -> str:
    size = joined(map(position.units.short, position.size), " × ")
    count = Message.plural(
        "{count} formation", "{count} formations", count=len(position.formations)
    )
    return joined([position.scenario.title or Message("a table"), joined([size, count])], ": ")
