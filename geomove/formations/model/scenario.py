"""What a scenario adds to a table: deployment zones, objectives, a title and a briefing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY
from typing import Annotated, ClassVar, NamedTuple

import shapely
from pydantic import PlainValidator
from shapely.geometry.base import BaseGeometry

from geomove.core.checked import checked
from geomove.core.fields import Flag, Name, OneOf, optional, read_name
from geomove.core.plain import GeoJSON, feature
from geomove.core.text import trimmed
from geomove.formations.model.geometry import Bounds, Point
from geomove.formations.model.measured import Extent, Measured
from geomove.formations.model.outlines import (
    BoxField,
    CircleField,
    ExtentField,
    HolesField,
    LineField,
    Outlined,
    OutlineField,
    polygon_of,
)
from geomove.formations.model.pieces import read_points
from geomove.formations.model.units import read_point

TABLE_EDGES = ("bottom", "top", "left", "right")


@checked
class DeploymentZone(Outlined):
    """Where a `side` sets up: a `depth` from one `edge` of the table, or any shape, as for Terrain.

    It bars no move.
    """

    side: Name
    outline: OutlineField = None
    holes: HolesField = ()
    _: KW_ONLY
    edge: Annotated[str | None, optional(OneOf(TABLE_EDGES))] = None
    depth: ExtentField = None
    box: BoxField = None
    circle: CircleField = None
    line: LineField = None
    width: ExtentField = None
    smooth: Flag = False

    _forms: ClassVar[Mapping[str, tuple[str, ...]]] = {"edge": ("depth",), **Outlined._forms}

    def __post_init__(self) -> None:
        self._check_form()

    def __repr__(self) -> str:
        where = f": {trimmed(self.depth)} UD from the {self.edge}" if self.depth else ""
        return f"<DeploymentZone of {self.side}{where}>"


@checked
class Objective(Measured):
    """A place worth `points` to the side that has the most bases within `radius` of `at`.

    With `each_turn` it scores at the end of every turn. If it names a `side`, only that side
    scores for it, though others can deny it. It bars no move.
    """

    name: Name
    at: Annotated[Point, PlainValidator(read_point)]
    radius: Extent = 2.0
    points: Annotated[float, PlainValidator(read_points)] = 10
    each_turn: Flag = False
    side: Annotated[str | None, optional(read_name)] = None

    @property
    def __geo_interface__(self) -> GeoJSON:
        own = {key: getattr(self, key) for key in ("name", "radius", "points", "each_turn", "side")}
        return feature(shapely.Point(self.at), kind="objective", **own)

    def __repr__(self) -> str:
        x, y = map(trimmed, self.at)
        return f"<Objective {self.name}: {trimmed(self.points)} points at ({x}, {y})>"


class Scenario(NamedTuple):
    """The fields of a table that no rule of movement reads."""

    deployment: tuple[DeploymentZone, ...] = ()
    objectives: tuple[Objective, ...] = ()
    title: str = ""
    briefing: str = ""


def zone_shape(zone: DeploymentZone, size: Point) -> BaseGeometry:
    """A zone on a table of that `size`, with any part that hangs over its edge."""
    if zone.edge is None or zone.depth is None:
        return polygon_of(zone)
    width, depth = size
    boxes: dict[str, Bounds] = {
        "bottom": (0, 0, width, zone.depth),
        "top": (0, depth - zone.depth, width, depth),
        "left": (0, 0, zone.depth, depth),
        "right": (width - zone.depth, 0, width, depth),
    }
    return shapely.box(*boxes[zone.edge])
