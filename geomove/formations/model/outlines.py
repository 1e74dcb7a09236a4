"""The ways to give the shape of some ground: an outline, a box, a circle, or a line and a width."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
import shapely
from pydantic import PlainValidator

from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import optional, read_list
from geomove.core.text import listed
from geomove.formations.model import limits
from geomove.formations.model.geometry import Floats, Point
from geomove.formations.model.measured import Measured
from geomove.formations.model.units import read_extent, read_length, read_point

Ring = tuple[Point, ...]

TOO_MANY_POINTS = f"The limit is {limits.TERRAIN_POINTS:,} terrain points. Simplify the outlines."

_SIDES_A_QUARTER = 12  # of a circle, or of a bend in a line
_CUTS = 3  # of each corner, to smooth it; each doubles the points


class Circle(NamedTuple):
    at: Point
    radius: float


def _read_points(value: object, least: int, fix: str) -> Ring:
    points = read_list(value, fix)
    if len(points) > limits.TERRAIN_POINTS:
        raise ValueError(TOO_MANY_POINTS)
    if len(set(read := tuple(map(read_point, points)))) < least:
        raise ValueError(fix)
    return read


def _read_ring(value: object) -> Ring:
    if isinstance(value, shapely.Geometry):
        raise ValueError("Give one Shapely polygon. Make each part a piece of its own.")
    return _read_points(value, 3, "Give three or more points, such as [[0, 0], [4, 0], [4, 3]].")


def _read_holes(value: object) -> tuple[Ring, ...]:
    return tuple(map(_read_ring, read_list(value, "Give a list of outlines.")))


def _read_line(value: object) -> Ring:
    points = shapely.get_coordinates(value) if isinstance(value, shapely.LineString) else value
    return _read_points(points, 2, "Give two or more points, such as [[0, 16], [45, 14]].")


def read_box(value: object) -> tuple[float, ...]:
    fix = "Give [left, bottom, right, top], with left less than right and bottom less than top."
    left, bottom, right, top = box = tuple(map(read_length, read_list(value, fix, 4)))
    if left >= right or bottom >= top:
        raise ValueError(fix)
    return box


def _read_circle(value: object) -> Circle:
    if isinstance(value, Mapping) and value.keys() == {"at", "radius"}:
        value = value["at"], value["radius"]
    fix = "Give its middle and its radius: { at = [22, 23], radius = 4 }, or ((22, 23), 4)."
    at, radius = read_list(value, fix, 2)
    return Circle(read_point(read_list(at, fix, 2)), read_extent(radius))


OutlineField = Annotated[Ring | None, optional(_read_ring)]
HolesField = Annotated[tuple[Ring, ...], PlainValidator(_read_holes)]
BoxField = Annotated[tuple[float, ...] | None, optional(read_box)]
CircleField = Annotated[Circle | None, optional(_read_circle)]
LineField = Annotated[Ring | None, optional(_read_line)]
ExtentField = Annotated[float | None, optional(read_extent)]


class Outlined(Measured):
    """Checked data with the fields outline, holes, box, circle, line, width and smooth.

    It keeps the form that it was given, and `polygon_of` works out the shape.
    """

    # Each field that gives the shape, with the fields that go only with it.
    _forms: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "outline": ("holes",),
        "box": (),
        "circle": (),
        "line": ("width",),
    }

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        if "circle" in fields:
            fields["circle"] = dict(zip(Circle._fields, fields["circle"], strict=True))
        return fields

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(polygon := given.get("outline"), shapely.Polygon) or polygon.is_empty:
            return given
        outline, *holes = (shapely.get_coordinates(r)[:-1] for r in shapely.get_rings(polygon))
        return given | {"outline": outline, **({"holes": holes} if holes else {})}

    def _with(self, /, **changes: Any) -> Self:
        return type(self)(**self._kept(changes) | changes)

    def _kept(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that outlast `changes`. A shape in another form replaces the old one."""
        given = {form for form in self._forms if changes.get(form) is not None}
        gone = {key for form in self._forms.keys() - given for key in (form, *self._forms[form])}
        gone |= {"smooth"} if given - {"outline", "line"} else set()
        gone |= {"holes"} if isinstance(changes.get("outline"), shapely.Polygon) else set()
        return {k: v for k, v in self.__getstate__().items() if not given or k not in gone}

    def _check_form(self) -> None:
        fields = self.__getstate__()
        if not (given := [form for form in self._forms if fields[form] is not None]):
            fix = f"Give its shape as one of {listed(map(repr, self._forms), 'or')}."
            raise ScenarioError(Fault("is missing", field="outline", fix=fix))
        form, *others = given
        if others:
            problem, fix = f"is given beside {form!r}", "Give one shape, and leave the other out."
            raise ScenarioError(Fault(problem, field=others[0], fix=fix))
        for owner, key in ((owner, key) for owner, keys in self._forms.items() for key in keys):
            if owner != form and fields[key]:
                fix = f"Leave it out, or give {owner!r} in place of {form!r}."
                raise ScenarioError(Fault(f"goes only with {owner!r}", field=key, fix=fix))
            if owner == form and fields[key] is None:
                fix = f"Give the {key} too, such as {key} = 2."
                raise ScenarioError(Fault(f"is missing beside {form!r}", field=key, fix=fix))
        if fields["smooth"] and form not in ("outline", "line", "box"):
            problem = f"has no corners to round in {form!r}"
            raise ScenarioError(Fault(problem, field="smooth", fix="Leave it out."))
        if point_count(self) > limits.TERRAIN_POINTS:
            where = "holes" if fields["holes"] else form
            raise ScenarioError(Fault("has too many points", field=where, fix=TOO_MANY_POINTS))
        if form in ("outline", "line"):
            _require_one_polygon(self)


def polygon_of(piece: Any) -> shapely.Polygon:
    """The shape of an Outlined piece, which the rules use and the pictures draw."""
    if piece.circle is not None:
        return shapely.Point(piece.circle.at).buffer(piece.circle.radius, _SIDES_A_QUARTER)
    if piece.line is not None:
        return centre_line(piece).buffer(piece.width / 2, _SIDES_A_QUARTER, cap_style="flat")
    if piece.box is not None:
        left, bottom, right, top = piece.box
        rings = [((left, bottom), (right, bottom), (right, top), (left, top))]
    else:
        rings = [piece.outline, *piece.holes]
    outline, *holes = (_smoothed(ring, closed=True) if piece.smooth else ring for ring in rings)
    return shapely.Polygon(outline, holes)


def centre_line(piece: Any) -> shapely.LineString:
    """The middle of a piece that is given as a line."""
    return shapely.LineString(_smoothed(piece.line, closed=False) if piece.smooth else piece.line)


def point_count(piece: Any) -> int:
    """About how many corners an Outlined piece has, without working out its shape."""
    if piece.circle is not None:
        return 4 * _SIDES_A_QUARTER
    typed = sum(map(len, (piece.outline or piece.box or (), *piece.holes)))
    return (typed + 2 * len(piece.line or ())) * (1 << _CUTS if piece.smooth else 1)


def shifted(piece: Any, by: Point) -> dict[str, Any]:
    """The changes to an Outlined piece's fields that move it."""

    def moved(*points: Point) -> Ring:
        return tuple((x + by[0], y + by[1]) for x, y in points)

    if piece.circle is not None:
        return {"circle": Circle(moved(piece.circle.at)[0], piece.circle.radius)}
    if piece.line is not None:
        return {"line": moved(*piece.line)}
    if piece.box is not None:
        return {"box": tuple(chain(*moved(piece.box[:2], piece.box[2:])))}
    holes = {"holes": tuple(moved(*hole) for hole in piece.holes)} if piece.holes else {}
    return {"outline": moved(*piece.outline), **holes}


def _require_one_polygon(piece: Any) -> None:
    if piece.line is not None:
        if not isinstance(band := polygon_of(piece), shapely.Polygon) or band.is_empty:
            fix = "Put its points further apart, or make it narrower."
            raise ScenarioError(Fault("folds back on itself", field="line", fix=fix))
    elif not shapely.Polygon(piece.outline).is_valid:
        fix = "List the points in order round the edge, each once."
        raise ScenarioError(Fault("crosses or touches itself", field="outline", fix=fix))
    elif piece.holes and not shapely.Polygon(piece.outline, piece.holes).is_valid:
        fix = "Keep each hole inside the outline, and clear of itself and of the others."
        raise ScenarioError(Fault("cross a line, or lie outside", field="holes", fix=fix))
    elif piece.smooth and not polygon_of(piece).is_valid:
        fix = "Widen its narrow parts, keep its holes away from its corners, or leave it out."
        raise ScenarioError(Fault("makes the outline cross itself", field="smooth", fix=fix))


def _smoothed(typed: Ring, closed: bool) -> Floats:
    """Chaikin's method: cut off each corner, a quarter of the way along both of its sides."""
    points = np.array(typed[:-1] if closed and typed[0] == typed[-1] else typed)
    for _ in range(_CUTS):
        starts = points if closed else points[:-1]
        quarters = (np.roll(points, -1, axis=0)[: len(starts)] - starts) / 4
        cut = np.stack([starts + quarters, starts + 3 * quarters], axis=1).reshape(-1, 2)
        points = cut if closed else np.vstack([points[:1], cut, points[-1:]])
    return points
