"""All that a game master wants on paper before play."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from geomove.core.report import Report
from geomove.core.sheet import Sheet
from geomove.core.text import listed, trimmed
from geomove.eidos import routes, untidy, wandering
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import FACES, Being

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class WorldReport(Report):
    """Each being's reach, the wander tables, and the untidy spots of the map."""

    _beings: tuple[Being, ...]
    _atlas: Atlas = field(compare=False)

    @cached_property
    def sheets(self) -> tuple[Sheet, ...]:
        rolls = ("with any roll", "also, with the points in brackets")
        reach = Sheet("Reach", ("being", "at", "points", *rolls), tuple(self._reaches()))
        spots = tuple(
            (spot.kind, spot.text, "{:.6g}, {:.6g}".format(*spot.at)) for spot in self._spots
        )
        return (
            reach,
            wandering.sheet(self._atlas, wandering.BY_SEA_AND_AIR),
            Sheet("Untidy spots" if spots else "Untidy spots: none", ("kind", "what", "at"), spots),
        )

    @cached_property
    def _spots(self) -> tuple[untidy.Spot, ...]:
        return untidy.spots(self._atlas)

    def _reaches(self) -> Iterator[tuple[str, ...]]:
        for being in self._beings:
            worst, best = being._points(min(FACES)), being._points(max(FACES))
            costs = routes.reachable(self._atlas, being, best)
            sure = [name for name, cost in costs.items() if 0 < cost <= worst]
            rest = [f"{name} ({trimmed(cost)})" for name, cost in costs.items() if cost > worst]
            cells = (listed(names, most=40) for names in (sure, rest))
            yield being.name, being.at, f"{worst} to {best}", *cells

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import ground

        ground.world(canvas, self._atlas, self._beings, with_graph=True)
        ground.spots(canvas, self._atlas, self._spots)
        canvas.headline("Adjacent Eidos" + ", and untidy spots" * bool(self._spots))
