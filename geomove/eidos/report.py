"""All that a game master wants on paper before play."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from geomove.core.fields import Point
from geomove.core.results import Report
from geomove.core.sheet import Sheet
from geomove.core.words import Message, figures, joined, listing, point, valued
from geomove.eidos import routes, untidy, wandering
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import FACES, Being, points_for

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

_REACH = (
    Message("being"),
    Message.within("Eido", "at"),
    Message.within("movement", "points"),
    Message("with any roll"),
    Message("also, with the points in brackets"),
)
_SPOTS = Message("kind"), Message("what"), Message.within("point", "at")


@dataclass(frozen=True, kw_only=True, repr=False)
class WorldReport(Report):
    """Each being's reach, the wander tables, and the untidy spots of the map."""

    _beings: tuple[Being, ...]
    _atlas: Atlas = field(compare=False)

    @cached_property
    def sheets(self) -> tuple[Sheet, ...]:
        spots = tuple(
            (valued(untidy.KINDS[spot.kind], spot.kind), spot.text, _place(spot.at))
            for spot in self._spots
        )
        spots_title = Message("Untidy spots") if spots else Message("Untidy spots: none")
        return (
            Sheet(Message("Reach"), _REACH, tuple(self._reaches())),
            wandering.sheet(self._atlas, wandering.BY_SEA_AND_AIR),
            Sheet(spots_title, _SPOTS, spots),
        )

    @cached_property
    def _spots(self) -> tuple[untidy.Spot, ...]:
        return untidy.spots(self._atlas)

    def _reaches(self) -> Iterator[tuple[str, ...]]:
        for being in self._beings:
            worst, best = points_for(being, min(FACES)), points_for(being, max(FACES))
            costs = routes.reachable(self._atlas, being, best)
            sure = [name for name, cost in costs.items() if 0 < cost <= worst]
            rest = [joined([n, point([cost])], " ") for n, cost in costs.items() if cost > worst]
            cells = (listing(names, most=40) for names in (sure, rest))
            points = valued(Message("{least} to {most}", least=worst, most=best), (worst, best))
            yield being.name, being.at, points, *cells

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import ground

        ground.world(canvas, self._atlas, self._beings, with_graph=True)
        ground.spots(canvas, self._atlas, self._spots)
        plain, marked = Message("Adjacent Eidos"), Message("Adjacent Eidos, and untidy spots")
        canvas.headline(marked if self._spots else plain)


def _place(at: Point) -> str:
    return valued(point((figures(f"{value:.6g}") for value in at), brackets=""), at)
