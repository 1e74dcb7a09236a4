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
from geomove.core.plain import plain
from geomove.core.text import trimmed
from geomove.formations.ground import TableState
from geomove.formations.units import read_point

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class Threats(Drawable):
    """For each formation of `side`, where it could charge an enemy the size of a point."""

    before: TableState
    side: str
    regions: Mapping[str, BaseGeometry]

    @cached_property
    def region(self) -> BaseGeometry:
        return shapely.union_all(list(self.regions.values()))

    def at(self, point: Any) -> list[str]:
        """The formations that could charge that point."""
        with self.before._ground.units.reading():
            where = shapely.Point(argument("point", point, read_point))
        return [name for name, region in self.regions.items() if region.intersects(where)]

    def to_dict(self) -> dict[str, Any]:
        regions = {name: plain(mapping(region)) for name, region in self.regions.items()}
        return {"side": self.side, "area": self.region.area, "regions": regions}

    def __str__(self) -> str:
        return f"Where {self.side} can charge: {trimmed(self.region.area, 1)} square UD"

    def __repr__(self) -> str:
        return f"<Threats of {self.side}: {trimmed(self.region.area, 1)} square UD>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.areas import draw_threats

        draw_threats(canvas, self.before._ground, self.regions)
        canvas.headline(str(self))
