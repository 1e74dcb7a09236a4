"""The moves that do all that a player asked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from geomove.core.drawable import Drawable
from geomove.core.plain import GeoJSON, feature, plain, plain_fields
from geomove.core.results import Status
from geomove.core.state import State
from geomove.core.words import Message, lines, listing, numbered
from geomove.formations.model.geometry import Point
from geomove.formations.model.position import position_of
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import move_of

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FoundMoves(Drawable):
    """The best few `moves`, well apart and each confirmed; or else the `reason` for none."""

    before: State
    name: str
    moves: tuple[MovePlan, ...]
    status: Status
    reason: str = ""
    _asked: tuple[str, ...]
    _named: tuple[str, ...]
    _near: Point | None
    _trace: Callable[[], BaseGeometry] = field(repr=False)

    @property
    def found(self) -> bool:
        return self.status == "found"

    @cached_property
    def region(self) -> BaseGeometry:
        """About where `at` can land, at some facing, and do all that was asked.

        It is traced when first asked for, from some hundreds of landings.
        """
        return self._trace()

    @property
    def __geo_interface__(self) -> GeoJSON:
        return feature(self.region, name=self.name, status=self.status)

    def to_dict(self) -> dict[str, Any]:
        region = {"region": plain(mapping(self.region))}
        return plain_fields(self, "name", "status", "reason", "moves") | region

    def __bool__(self) -> bool:
        return self.found

    def __getstate__(self) -> dict[str, Any]:
        """The region goes in place of its tracing, which holds a `where` that may not pickle."""
        return vars(self) | {"region": self.region, "_trace": None}

    def __str__(self) -> str:
        moves = (move_of(plan.verdicts[0]).as_item() for plan in self.moves)
        return str(lines(self._title(), numbered(moves), "  "))

    def __repr__(self) -> str:
        return f"<Moves for {self.name}: {len(self.moves) or self.status}>"

    def _title(self) -> str:
        if self.status == "impossible":
            return Message("{name} has no such move: {reason}", name=self.name, reason=self.reason)
        if not self.found:
            return Message(
                "No move was found for {name}: {reason}", name=self.name, reason=self.reason
            )
        if not self._asked:
            return Message("Moves for {name}", name=self.name)
        return Message("Where {name} {demands}", name=self.name, demands=listing(self._asked))

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.tactics import draw_found_moves

        moves = [move_of(plan.verdicts[0]) for plan in self.moves]
        draw_found_moves(
            canvas,
            position_of(self.before),
            (self.name, *self._named),
            self.region,
            moves,
            self._near,
        )
        canvas.headline(str(self))
