"""What stands on a table: formations and terrain."""

from __future__ import annotations

from dataclasses import KW_ONLY, field
from functools import cached_property
from typing import Annotated, Any, Self

import shapely
from pydantic import PlainValidator
from shapely.geometry.base import BaseGeometry

from geomove.core.checked import checked
from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import (
    Bearing,
    Count,
    Flag,
    Name,
    optional,
    read_list,
    read_name,
    read_number,
    read_whole,
    whole,
)
from geomove.core.frozen import trusted_copy
from geomove.core.plain import GeoJSON, feature
from geomove.core.tags import NO_TAGS, Tags, read_tags
from geomove.core.text import trimmed
from geomove.formations.model import layouts, limits
from geomove.formations.model.footprint import Footprint
from geomove.formations.model.geometry import Point, Pose
from geomove.formations.model.measured import Measured
from geomove.formations.model.units import read_point, read_size

Ring = tuple[Point, ...]

TOO_MANY_POINTS = f"The limit is {limits.TERRAIN_POINTS:,} terrain points. Simplify the outlines."


def _read_order(value: object) -> tuple[str, ...]:
    fix = "Give a list of the actions allowed, such as ['move']."
    actions = [value] if isinstance(value, str) else read_list(value, fix)
    if not all(isinstance(action, str) for action in actions):
        raise ValueError(fix)
    return tuple(read_name(action).casefold() for action in actions)


def _read_count(value: object) -> int:
    if (count := read_whole(value, 1)) > limits.BASES:
        raise ValueError(layouts.TOO_MANY_BASES)
    return count


def _read_height(value: object) -> float:
    fix = "Give a number of 0 or more, such as 2. Heights are only compared with each other."
    if (height := read_number(value, fix)) < 0:
        raise ValueError(fix)
    return height


def _read_ring(value: object) -> Ring:
    fix = "Give three or more points, such as [[0, 0], [4, 0], [4, 3]]."
    points = read_list(value, fix)
    if len(points) > limits.TERRAIN_POINTS:
        raise ValueError(TOO_MANY_POINTS)
    if len(set(ring := tuple(map(read_point, points)))) < 3:
        raise ValueError(fix)
    return ring


def _read_holes(value: object) -> tuple[Ring, ...]:
    return tuple(map(_read_ring, read_list(value, "Give a list of outlines.")))


@checked
class Formation(Measured):
    """A block of bases: `files` × `ranks`, or a `layout` of rows such as ["XXX", "X.X"].

    `at` is the middle of its front edge, `facing` a compass bearing, `move` the most links that
    it may lay, and `base` one base's (frontage, depth). `order`, if given, lists the actions
    that it is allowed. Under wheels and pivots `move` is in UD, `height` decides what it hides
    and sees over, and one that is `nimble` may turn twice. `tags` are the user's own values.
    """

    name: Name
    side: Name
    at: Annotated[Point, PlainValidator(read_point)]
    facing: Bearing
    files: Annotated[int, optional(_read_count)] = None  # type: ignore[assignment]
    ranks: Annotated[int, optional(_read_count)] = None  # type: ignore[assignment]
    move: Annotated[int, whole(0, limits.MOVE)] = field(kw_only=True)
    layout: Annotated[tuple[str, ...], optional(layouts.read_layout)] = None  # type: ignore[assignment]
    base: Annotated[Point, PlainValidator(read_size)] = (1.0, 0.5)
    order: Annotated[tuple[str, ...] | None, optional(_read_order)] = None
    panic: Count = 0
    height: Annotated[float, PlainValidator(_read_height)] = field(default=1.0, kw_only=True)
    nimble: Flag = field(default=False, kw_only=True)
    tags: Annotated[Tags, PlainValidator(lambda value: read_tags(value))] = field(
        default=NO_TAGS, kw_only=True
    )

    def __post_init__(self) -> None:
        given = {"files": self.files, "ranks": self.ranks}
        layout = self.layout
        if not layout:
            fix = "Give 'files' and 'ranks', or a 'layout'."
            if missing := [key for key, count in given.items() if count is None]:
                raise ScenarioError(Fault("is missing", field=key, fix=fix) for key in missing)
            if self.files * self.ranks > limits.BASES:
                problem = f"× 'ranks' is {self.files * self.ranks:,}"
                raise ScenarioError(Fault(problem, field="files", fix=layouts.TOO_MANY_BASES))
            layout = ("X" * self.files,) * self.ranks
        counts = {"files": len(layout[0]), "ranks": len(layout)}
        for key, count in counts.items():
            if given[key] not in (None, count):
                problem = f"is {given[key]}, but the layout has {count}"
                raise ScenarioError(Fault(problem, field=key, fix="Give the layout alone."))
        self.__dict__.update(counts, layout=layout)

    @cached_property
    def body(self) -> BaseGeometry:
        """The union of its bases."""
        return self._footprint.shrunk(0)

    @cached_property
    def bases(self) -> tuple[shapely.Polygon, ...]:
        """Each base, front row first, from left to right."""
        shape = self._footprint
        corners = [shape.pose.corners(shape.cell(*cell)) for cell in layouts.cells(self.layout)]
        return tuple(shapely.polygons(corners))

    @property
    def width(self) -> float:
        return self.files * self.base[0]

    @property
    def depth(self) -> float:
        return self.ranks * self.base[1]

    @property
    def front(self) -> tuple[Point, Point]:
        """Its left and right front corners."""
        _, _, right, left = self._footprint.pose.corners(self._footprint.frame)
        return left, right

    @property
    def __geo_interface__(self) -> GeoJSON:
        """Its body, in UD. Each tag is a property too, unless a field has its name."""
        keys = ("name", "side", "facing", "files", "ranks", "move", "panic")
        own = {"kind": "formation", "bases": len(self.bases)} | {k: getattr(self, k) for k in keys}
        tags = {key: value for key, value in self.tags.items() if key not in own}
        return feature(self.body, **own | tags | ({"tags": self.tags} if self.tags else {}))

    def to_dict(self) -> dict[str, Any]:
        unused = ("layout",) if len(self._footprint.cover) == 1 else ("files", "ranks")
        return {key: value for key, value in super().to_dict().items() if key not in unused}

    def __repr__(self) -> str:
        x, y, facing = map(trimmed, self._footprint.pose)
        shape = f"{self.files} × {self.ranks}" + (
            "" if len(self._footprint.cover) == 1 else " with holes"
        )
        return f"<Formation {self.name} ({self.side}): {shape} at ({x}, {y}) facing {facing}>"

    def _with(self, /, **changes: Any) -> Self:
        if "layout" in changes:
            changes = {"files": None, "ranks": None} | changes
        elif {"files", "ranks"} & changes.keys():
            changes["layout"] = None
        return super()._with(**changes)

    @cached_property
    def _footprint(self) -> Footprint:
        return Footprint(self.layout, self.base, Pose(*self.at, self.facing))


@checked
class Terrain(Measured):
    """A piece of ground: an `outline` of points, perhaps with `holes`.

    Where it is not `impassable`, a link that overlaps it counts as `cost` links. Under wheels
    and pivots a `cost` forbids the march, and `height` decides what it hides.
    """

    name: Name
    outline: Annotated[Ring, PlainValidator(_read_ring)]
    holes: Annotated[tuple[Ring, ...], PlainValidator(_read_holes)] = ()
    impassable: Flag = True
    _: KW_ONLY
    cost: Annotated[int, whole(1)] = 1
    height: Annotated[float | None, optional(_read_height)] = None

    def __post_init__(self) -> None:
        if self.cost > 1 and self.impassable:
            fix = "Write impassable = false too, or leave the cost out."
            raise ScenarioError(Fault("is for terrain that can be crossed", field="cost", fix=fix))
        if point_count(self) > limits.TERRAIN_POINTS:
            raise ScenarioError(Fault("has too many points", field="holes", fix=TOO_MANY_POINTS))
        if not shapely.Polygon(self.outline).is_valid:
            fix = "List the points in order round the edge, each once."
            raise ScenarioError(Fault("crosses or touches itself", field="outline", fix=fix))
        if self.holes and not self.shape.is_valid:
            fix = "Keep each hole inside the outline, and clear of itself and of the others."
            raise ScenarioError(Fault("cross a line, or lie outside", field="holes", fix=fix))

    @cached_property
    def shape(self) -> shapely.Polygon:
        return shapely.Polygon(self.outline, self.holes)

    @property
    def __geo_interface__(self) -> GeoJSON:
        properties = {key: getattr(self, key) for key in ("name", "impassable", "cost")}
        return feature(self.shape, kind="terrain", **properties)

    def __repr__(self) -> str:
        return f"<Terrain {self.name}: {'impassable' if self.impassable else 'open'}>"


def footprint(formation: Formation) -> Footprint:
    """A formation's geometry, which is not among the names promised to users."""
    return formation._footprint


def placed(formation: Formation, pose: Pose) -> Formation:
    return trusted_copy(formation, at=pose.point, facing=pose.facing % 360 % 360)


def filled(formation: Formation) -> Formation:
    """The formation as its bounding rectangle: with a base in each hole."""
    if not any("." in row for row in formation.layout):
        return formation
    return trusted_copy(formation, layout=("X" * formation.files,) * formation.ranks)


def may_move(formation: Formation) -> bool:
    """Whether its order allows a move."""
    return formation.order is None or "move" in formation.order


def point_count(piece: Terrain) -> int:
    return len(piece.outline) + sum(map(len, piece.holes))
