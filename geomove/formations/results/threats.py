"""The ground that a side can charge."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import shapely
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from geomove.core.drawable import Drawable
from geomove.core.fields import argument
from geomove.core.plain import GeoJSON, collection, feature, plain
from geomove.core.state import State
from geomove.core.text import trimmed
from geomove.core.words import Message
from geomove.formations.model.position import position_of
from geomove.formations.model.units import read_point

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class Threats(Drawable):
    """For each formation of `side`, where it could charge an enemy the size of a point."""

    before: State
    side: str
    regions: Mapping[str, BaseGeometry]

    @cached_property
    def region(self) -> BaseGeometry:
        return shapely.union_all(list(self.regions.values()))

    def at(self, point: Any) -> list[str]:
        """The formations that could charge that point."""
        with position_of(self.before).units.reading():
            where = shapely.Point(argument("point", point, read_point))
        return [name for name, region in self.regions.items() if region.intersects(where)]

    @property
    def __geo_interface__(self) -> GeoJSON:
        regions = self.regions.items()
        return collection(feature(region, name=name, side=self.side) for name, region in regions)

    def to_dict(self) -> dict[str, Any]:
        regions = {name: plain(mapping(region)) for name, region in self.regions.items()}
        return {"side": self.side, "area": self.region.area, "regions": regions}

    def __str__(self) -> str:
        area = position_of(self.before).units.area(self.region.area)
        return str(Message("Where {side} can charge: {area}", side=self.side, area=area))

    def __repr__(self) -> str:
        return f"<Threats of {self.side}: {trimmed(self.region.area, 1)} square UD>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.areas import draw_threats

        draw_threats(canvas, position_of(self.before), self.regions)
        canvas.headline(str(self))
