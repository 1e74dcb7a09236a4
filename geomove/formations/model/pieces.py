"""A formation: a block of bases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, field
from functools import cached_property, partial
from typing import Annotated, Any, Self

import shapely
from pydantic import PlainValidator
from shapely.geometry.base import BaseGeometry

from geomove.core.checked import checked
from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import (
    NO_TAGS,
    Bearing,
    Count,
    Flag,
    Name,
    OneOf,
    Tags,
    optional,
    read_list,
    read_name,
    read_names,
    read_number,
    read_tags,
    read_whole,
    whole,
)
from geomove.core.frozen import trusted_copy
from geomove.core.plain import GeoJSON, feature
from geomove.core.text import trimmed
from geomove.formations.model import layouts, limits
from geomove.formations.model.footprint import Footprint
from geomove.formations.model.geometry import Point, Pose
from geomove.formations.model.measured import Measured
from geomove.formations.model.traits import read_charge_bonus, read_traits
from geomove.formations.model.units import read_extent, read_point, read_size

SYMBOLS = ("infantry", "cavalry", "archers", "artillery", "monster", "leader")
_EXPORTED_IF_SET = (
    "symbol", "points", "hits_on", "range", "arrives", "traits", "charge_bonus", "fighting",
)  # fmt: skip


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


def _read_fighting(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(read_names(value)))


def read_height(value: object) -> float:
    fix = "Give a number of 0 or more, such as 2. Heights are only compared with each other."
    if (height := read_number(value, fix)) < 0:
        raise ValueError(fix)
    return height


def read_points(value: object) -> float:
    """What something is worth. A whole number stays an int, so that it prints as it was typed."""
    fix = "Give a number of points, 0 or more."
    if (points := read_number(value, fix)) < 0:
        raise ValueError(fix)
    return int(points) if points.is_integer() else points


@checked
class Formation(Measured):
    """A block of bases: `files` × `ranks`, or a `layout` of rows such as ["XXX", "X.X"].

    `at` is the middle of its front edge, `facing` a compass bearing, `move` the most links that
    it may lay, and `base` one base's (frontage, depth). `order`, if given, lists the actions
    that it is allowed. Under wheels and pivots `move` is in UD, `height` decides what it hides
    and sees over, and one that is `nimble` may turn twice. `tags` are the user's own values.

    `traits` are its special rules, such as "fly", and `charge_bonus` is a length or dice added to
    its charge's range. Under declared engagement, `fighting` names the enemies that it has charged.

    `symbol` is its sign on a map. The rest are read only by battles: the `points` that it is
    worth, the least face that it `hits_on`, the `range` of its shots, and the turn it `arrives`.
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
    height: Annotated[float, PlainValidator(read_height)] = field(default=1.0, kw_only=True)
    nimble: Flag = field(default=False, kw_only=True)
    tags: Annotated[Tags, PlainValidator(lambda value: read_tags(value))] = field(
        default=NO_TAGS, kw_only=True
    )
    _: KW_ONLY
    symbol: Annotated[str | None, optional(OneOf(SYMBOLS))] = None
    points: Annotated[float | None, optional(read_points)] = None
    hits_on: Annotated[int, whole(2, 6)] = 4
    range: Annotated[float | None, optional(read_extent)] = None
    arrives: Annotated[int | None, optional(partial(read_whole, least=1))] = None
    traits: Annotated[tuple[str, ...], PlainValidator(read_traits)] = ()
    charge_bonus: Annotated[float | str | None, optional(read_charge_bonus)] = None
    fighting: Annotated[tuple[str, ...], PlainValidator(_read_fighting)] = ()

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
        return tuple(self._footprint.bases)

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
        own |= {k: v for k, v in self.to_dict().items() if k in _EXPORTED_IF_SET}
        return feature(self.body, **with_tags(own, self.tags))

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


def with_replaced(
    formations: Iterable[Formation], old: Formation, new: Formation
) -> Iterator[Formation]:
    """Those that are `fighting` it follow a change of its name, and leave off if it joins them."""
    if new.side != old.side and new.fighting == old.fighting:
        new = trusted_copy(new, fighting=())
    for other in formations:
        if old.name in other.fighting:
            rest = (name for name in other.fighting if name != old.name or other.side != new.side)
            yield trusted_copy(
                other, fighting=tuple(new.name if n == old.name else n for n in rest)
            )
        else:
            yield new if other is old else other


def base_count(formation: Formation) -> int:
    return sum(row.count("X") for row in formation.layout)


def may_move(formation: Formation) -> bool:
    """Whether its order allows a move."""
    return formation.order is None or "move" in formation.order


def with_tags(properties: dict[str, Any], tags: Tags) -> dict[str, Any]:
    """A piece's GeoJSON properties with its tags, each by itself unless a field has its name."""
    free = {key: value for key, value in tags.items() if key not in properties}
    return properties | free | ({"tags": tags} if tags else {})
