"""A formation's landings, sorted by whether an enemy could charge them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.drawable import Drawable
from geomove.core.plain import GeoJSON, collection, feature
from geomove.core.state import State
from geomove.core.words import Message, number
from geomove.formations.model.geometry import Pose
from geomove.formations.model.position import position_of
from geomove.formations.results.reach import End

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class Safety(Drawable):
    """The planner finds no charge on any of `ends`. `exposed` maps the others to a charger.

    `region` is the part of the reach that is nearest to a safe landing.
    """

    before: State
    name: str
    ends: tuple[End, ...]
    exposed: Mapping[End, str]
    region: BaseGeometry

    @property
    def __geo_interface__(self) -> GeoJSON:
        """A point for each landing tried."""
        chargers = dict.fromkeys(self.ends) | dict(self.exposed)
        return collection(
            feature(shapely.Point(end.at), facing=end.facing, safe=not charger, charger=charger)
            for end, charger in chargers.items()
        )

    def to_dict(self) -> dict[str, Any]:
        exposed = [end.to_dict() | {"charger": name} for end, name in self.exposed.items()]
        return {"name": self.name, "ends": [end.to_dict() for end in self.ends], "exposed": exposed}

    def __str__(self) -> str:
        words = Message.plural(
            "{name} is safe from a charge at {safe} of {count} landing tried",
            "{name} is safe from a charge at {safe} of {count} landings tried",
            count=len(self.ends) + len(self.exposed), name=self.name, safe=number(len(self.ends)),
        )  # fmt: skip
        return str(words)

    def __repr__(self) -> str:
        return f"<Safety {self.name}: {len(self.ends):,} safe, {len(self.exposed):,} exposed>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.areas import draw_safety

        safe, exposed = ([Pose(*end[:3]) for end in ends] for ends in (self.ends, self.exposed))
        draw_safety(canvas, position_of(self.before), self.name, self.region, safe, exposed)
        canvas.headline(str(self))
