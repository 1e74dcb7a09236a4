"""A formation's zones, and the gap between two pieces."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import shapely
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from geomove.core.drawable import Drawable
from geomove.core.plain import plain
from geomove.formations.ground import TableState

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class Zones(Drawable):
    """Where an `enemy` may not come, and where a `friend` may not land.

    They are for drawing. The referee measures distances, which are exact on the curves too.
    """

    before: TableState
    name: str
    enemy: BaseGeometry
    friend: BaseGeometry

    def to_dict(self) -> dict[str, Any]:
        zones = {"enemy": mapping(self.enemy), "friend": mapping(self.friend)}
        return {"name": self.name, **plain(zones)}

    def __str__(self) -> str:
        ground = self.before._ground
        enemy, friend = map(ground.units.said, (ground.rules.enemy_gap, ground.rules.friend_gap))
        return f"Enemies keep {enemy} from {self.name}, and friends land {friend} from it"

    def __repr__(self) -> str:
        return f"<Zones of {self.name}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.measures import draw_zones

        draw_zones(canvas, self.before._ground, self.name)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class Measure(Drawable):
    """The `distance` between two pieces, edge to edge, and the `line` that it is measured along."""

    before: TableState
    names: tuple[str, str]
    distance: float
    line: shapely.LineString

    def to_dict(self) -> dict[str, Any]:
        line = plain(shapely.get_coordinates(self.line))
        return {"from": self.names[0], "to": self.names[1], "distance": self.distance, "line": line}

    def __str__(self) -> str:
        ground = self.before._ground
        gaps = (ground.rules.enemy_gap, ground.rules.friend_gap, ground.rules.engage_gap)
        limit = min(gaps, key=lambda gap: abs(gap - self.distance))
        distance = limit if abs(limit - self.distance) <= 1e-6 else self.distance
        return f"{self.names[0]} to {self.names[1]}: {ground.units.said(distance, limit)}"

    def __repr__(self) -> str:
        return f"<Measure {self}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.measures import draw_measure

        draw_measure(canvas, self.before._ground, self.names, self.line)
        canvas.headline(str(self))
