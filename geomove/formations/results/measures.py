"""A formation's zones, and the gap between two pieces."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import shapely
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from geomove.core.drawable import Drawable
from geomove.core.plain import GeoJSON, collection, feature, plain
from geomove.core.state import State
from geomove.core.words import Message
from geomove.formations.model.position import position_of

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class Zones(Drawable):
    """Where an `enemy` may not come, and where a `friend` may not land.

    They are for drawing. The referee measures distances, which are exact on the curves too.
    """

    before: State
    name: str
    enemy: BaseGeometry
    friend: BaseGeometry

    @property
    def __geo_interface__(self) -> GeoJSON:
        zones = {"enemy": self.enemy, "friend": self.friend}
        return collection(feature(zone, name=self.name, zone=whom) for whom, zone in zones.items())

    def to_dict(self) -> dict[str, Any]:
        zones = {"enemy": mapping(self.enemy), "friend": mapping(self.friend)}
        return {"name": self.name, **plain(zones)}

    def __str__(self) -> str:
        position = position_of(self.before)
        enemy, friend = map(
            position.units.said, (position.rules.enemy_gap, position.rules.friend_gap)
        )
        values = {"name": self.name, "enemy": enemy, "friend": friend}
        return str(
            Message("Enemies keep {enemy} from {name}, and friends land {friend} from it", **values)
        )

    def __repr__(self) -> str:
        return f"<Zones of {self.name}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.measures import draw_zones

        draw_zones(canvas, position_of(self.before), self.name)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class Measure(Drawable):
    """The `distance` between two pieces or points, and the `line` that it is measured along."""

    before: State
    names: tuple[str, str]
    distance: float
    line: shapely.LineString
    _ends: tuple[BaseGeometry, BaseGeometry]

    @property
    def __geo_interface__(self) -> GeoJSON:
        return feature(self.line, names=self.names, distance=self.distance)

    def to_dict(self) -> dict[str, Any]:
        line = plain(shapely.get_coordinates(self.line))
        return {"from": self.names[0], "to": self.names[1], "distance": self.distance, "line": line}

    def __str__(self) -> str:
        position = position_of(self.before)
        gaps = (position.rules.enemy_gap, position.rules.friend_gap, position.rules.engage_gap)
        limit = min(gaps, key=lambda gap: abs(gap - self.distance))
        distance = limit if abs(limit - self.distance) <= 1e-6 else self.distance
        (first, second), gap = self.names, position.units.said(distance, limit)
        return str(Message("{first} to {second}: {gap}", first=first, second=second, gap=gap))

    def __repr__(self) -> str:
        return f"<Measure {self}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.measures import draw_measure

        draw_measure(canvas, position_of(self.before), self._ends, self.line)
        canvas.headline(str(self))
