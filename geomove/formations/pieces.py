"""What stands on a table, and the rulings that it is played under."""

from __future__ import annotations

from dataclasses import field
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
import shapely
from pydantic import PlainValidator
from shapely.geometry.base import BaseGeometry

from geomove.core import limits
from geomove.core.checked import Checked, checked
from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import (
    Bearing,
    Count,
    Flag,
    Name,
    one_of,
    optional,
    read_list,
    read_name,
    read_number,
    read_whole,
    whole,
)
from geomove.core.text import trimmed
from geomove.formations import layouts
from geomove.formations.geometry import TOLERANCE, Floats, Point, Pose, Rect
from geomove.formations.units import Taped, read_extent, read_gap, read_point, read_size

Ring = tuple[Point, ...]
Gap = Annotated[float, PlainValidator(read_gap)]
Extent = Annotated[float, PlainValidator(read_extent)]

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


def _read_max_turn(value: object) -> float:
    fix = "Give an angle from 0 to 360 degrees."
    if not 0 <= (angle := read_number(value, fix)) <= 360:
        raise ValueError(fix)
    return angle


def _as_typed(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_as_typed(item) for item in value]
    return f"{value.mm!r} mm" if isinstance(value, Taped) else value


class Measured(Checked):
    """Data with lengths in it, which may have been typed before the size of a UD was known."""

    @cached_property
    def _taped(self) -> dict[str, Any]:
        """The fields that hold such lengths, with those lengths as text."""

        def holds(value: object) -> bool:
            return isinstance(value, Taped) or (isinstance(value, tuple) and any(map(holds, value)))

        return {key: _as_typed(value) for key, value in self.__getstate__().items() if holds(value)}

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self._taped


@checked
class Formation(Measured):
    """A block of bases: `files` × `ranks`, or a `layout` of rows such as ["XXX", "X.X"].

    `at` is the middle of its front edge, `facing` a compass bearing, `move` the most links that
    it may lay, and `base` one base's (frontage, depth). `order`, if given, lists the actions
    that it is allowed.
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
        return self._shrunk(0)

    @cached_property
    def bases(self) -> tuple[shapely.Polygon, ...]:
        """Each base, front row first, from left to right."""
        corners = [self._pose.corners(self._cell(*cell)) for cell in layouts.cells(self.layout)]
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
        _, _, right, left = self._pose.corners(self._frame)
        return left, right

    def to_dict(self) -> dict[str, Any]:
        unused = ("layout",) if len(self._cover) == 1 else ("files", "ranks")
        return {key: value for key, value in super().to_dict().items() if key not in unused}

    def __repr__(self) -> str:
        x, y, facing = map(trimmed, self._pose)
        shape = f"{self.files} × {self.ranks}" + ("" if len(self._cover) == 1 else " with holes")
        return f"<Formation {self.name} ({self.side}): {shape} at ({x}, {y}) facing {facing}>"

    def _with(self, /, **changes: Any) -> Self:
        if "layout" in changes:
            changes = {"files": None, "ranks": None} | changes
        elif {"files", "ranks"} & changes.keys():
            changes["layout"] = None
        return super()._with(**changes)

    @property
    def _pose(self) -> Pose:
        return Pose(*self.at, self.facing)

    @property
    def _frame(self) -> Rect:
        """Its bounding rectangle, in its own axes."""
        return Rect(-self.width / 2, -self.depth, self.width / 2, 0)

    @property
    def _cover(self) -> tuple[Rect, ...]:
        return layouts.cover(self.layout, self.base)

    @cached_property
    def _corners(self) -> Floats:
        """Those of each rectangle of its cover, on the table."""
        return np.array([self._pose.corners(rect) for rect in self._cover])

    @cached_property
    def _boxes(self) -> list[BaseGeometry]:
        """The rectangles of its cover, on the table."""
        return [self._pose.box(rect) for rect in self._cover]

    @cached_property
    def _core(self) -> BaseGeometry:
        """The body less the tolerance: whatever meets this overlaps, and does not just touch."""
        return self._shrunk(TOLERANCE)

    @property
    def _may_move(self) -> bool:
        return self.order is None or "move" in self.order

    @property
    def _scouts(self) -> tuple[str, ...]:
        """The scouts that differ: a front row of an odd number of bases has only one."""
        return ("left",) if self.layout[0].count("X") % 2 else ("left", "right")

    def _scout(self, scout: str) -> Rect:
        return self._cell(0, layouts.scout_column(self.layout, scout))

    def _scout_offset(self, scout: str) -> float:
        """How far to the right of `at` the middle of the scout's front edge is."""
        return (layouts.scout_column(self.layout, scout) + 0.5 - self.files / 2) * self.base[0]

    def _start(self, scout: str) -> Pose:
        return self._pose.moved(right=self._scout_offset(scout))

    def _placed(self, pose: Pose) -> Self:
        return self._with_trusted(at=pose.point, facing=pose.facing % 360 % 360)

    def _cell(self, row: int, column: int) -> Rect:
        return layouts.span(self.layout, self.base, range(row, row + 1), range(column, column + 1))

    def _shrunk(self, by: float) -> BaseGeometry:
        if len(self._cover) == 1:
            return self._pose.box(self._frame.shrunk(by))
        return self._pose.placed(layouts.outline(self.layout, self.base, by))


@checked
class Terrain(Measured):
    """A piece of ground: an `outline` of points, perhaps with `holes`."""

    name: Name
    outline: Annotated[Ring, PlainValidator(_read_ring)]
    holes: Annotated[tuple[Ring, ...], PlainValidator(_read_holes)] = ()
    impassable: Flag = True

    def __post_init__(self) -> None:
        if self._points > limits.TERRAIN_POINTS:
            raise ScenarioError(Fault("has too many points", field="holes", fix=TOO_MANY_POINTS))
        if not shapely.Polygon(self.outline).is_valid:
            fix = "List the points in order round the edge, each once."
            raise ScenarioError(Fault("crosses or touches itself", field="outline", fix=fix))
        if self.holes and not self.shape.is_valid:
            fix = "Keep each hole inside the outline, and clear of itself and of the others."
            raise ScenarioError(Fault("cross a line, or lie outside", field="holes", fix=fix))

    @cached_property
    def shape(self) -> shapely.Polygon:
        shape = shapely.Polygon(self.outline, self.holes)
        shapely.prepare(shape)
        return shape

    def __repr__(self) -> str:
        return f"<Terrain {self.name}: {'impassable' if self.impassable else 'open'}>"

    @property
    def _points(self) -> int:
        return len(self.outline) + sum(map(len, self.holes))


@checked
class Rules(Measured):
    """The gaps and the rulings. Lengths are in UD, whatever the table's unit."""

    enemy_gap: Gap = 1.0
    friend_gap: Gap = 0.5
    engage_gap: Extent = 0.5
    link_width: Extent = 0.5
    max_turn: Annotated[float, PlainValidator(_read_max_turn)] = 180.0
    landing: Annotated[str, one_of("beyond", "flush")] = "beyond"
    charge_zone: Annotated[str, one_of("target", "first")] = "target"
    charge_contact: Annotated[str, one_of("scout", "any")] = "scout"
    shortest_slack: Gap = 0.5
    contact_slack: Gap = 0.05
