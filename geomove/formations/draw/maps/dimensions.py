"""The measures that a scenario is laid out by: round the table's edge, and to each objective."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.words import joined
from geomove.formations.draw import shapes
from geomove.formations.draw.maps.lettering import Label, Lettering, Offer, Place, hung
from geomove.formations.draw.maps.pen import Pen, Type, said, soft_ink, taped
from geomove.formations.draw.scale import units_shown
from geomove.formations.draw.scenery.markers import DIAMOND, inner_edge, objective_letter
from geomove.formations.draw.scenery.patterns import leftward, unit
from geomove.formations.draw.scenery.samples import KIND_NAMES
from geomove.formations.draw.scenery.sketch import Sketch
from geomove.formations.model.geometry import Floats
from geomove.formations.model.landscape import CROSSINGS, WATER
from geomove.formations.model.position import Position

_EDGES = ("left", "bottom", "right", "top")
_FIRST_ROW, _ROW = 4.6, 5.2  # mm from the table to a row of measures, and on to the next
_HEAD = 1.5  # mm of an arrowhead
_MOST_CORNERS = 8  # of a zone whose every corner is measured
_MOST_OBJECTIVES = 12
_LONGEST_OFFSET = 0.26  # of the table
_SIZE = 8
_SLIDES = np.array([0, 0.3, -0.3, 0.6, -0.6, 1, -1, 1.5, -1.5])  # shares of half a caption


class _Row(NamedTuple):
    """Measures end to end along an edge, from each of `stops` to the next, in UD."""

    stops: tuple[float, ...]
    captions: Mapping[float, str] = {}


def margins(position: Position) -> Floats:
    """The mm that the measures need to the left of the table, below, to the right and above."""
    rows = _rows(position)
    return np.array(
        [_FIRST_ROW + _ROW * (_depth(rows[edge]) - 1) + 4 if rows[edge] else 2 for edge in _EDGES]
    )


def draw_dimensions(canvas: Canvas, position: Position, pen: Pen, lettering: Lettering) -> None:
    sketch = Sketch()
    room = np.multiply(np.subtract(canvas.view, position.top.bounds), (-1, -1, 1, 1)) * pen.scale
    if room.min() >= 0:
        for (edge, rows), has, needs in zip(
            _rows(position).items(), room, margins(position), strict=True
        ):
            for number, row in enumerate(rows):
                out = (_FIRST_ROW + _ROW * _depth(rows[:number])) * min(1, has / needs)
                _draw_row(canvas, position, pen, sketch, edge, row, out)
    for index, objective in enumerate(position.scenario.objectives[:_MOST_OBJECTIVES]):
        if shapely.intersects_xy(shapely.box(*canvas.view), *objective.at):
            _draw_offsets(canvas, position, pen, sketch, lettering, index)
    pen.draw(sketch, shapes.ZONES + 0.5, "dimensions")


def _rows(position: Position) -> dict[str, list[_Row]]:
    """For each edge, from the table outwards."""
    rows: dict[str, list[_Row]] = {edge: [] for edge in _EDGES}
    corners = np.vstack([np.zeros((0, 2)), *(_corners(zone) for _, zone in position.deployment)])
    crossings = list(_crossings(position))
    for axis, (near, far) in enumerate((("bottom", "top"), ("left", "right"))):
        length = position.size[axis]
        if len(stops := _stops(corners[:, axis], length)) > 2:
            rows[near].append(_Row(stops))
        along = [
            ((objective.at[axis],) * 2, objective_letter(index))
            for index, objective in enumerate(position.scenario.objectives[:_MOST_OBJECTIVES])
            if _is_remote(position, index, axis)
        ]
        along += [(ends, words) for way, ends, words in crossings if way == axis]
        if along:
            stops = _stops((end for ends, _ in along for end in ends), length)
            captions: dict[float, list[str]] = {}
            for ends, words in along:
                captions.setdefault(round(sum(ends) / 2, 6), []).append(words)
            rows[far].append(_Row(stops, {mark: joined(c) for mark, c in captions.items()}))
        # The whole length goes below the table, or on whichever side is emptier.
        edge = min("right", "left", key=lambda side: _depth(rows[side])) if axis else "bottom"
        rows[edge].append(_Row((0, length)))
    return rows


def _depth(rows: Iterable[_Row]) -> float:
    """How many rows' room they take."""
    return sum(1.4 if row.captions else 1 for row in rows)


def _stops(marks: Iterable[float], length: float) -> tuple[float, ...]:
    return tuple(
        sorted({0, length, *(m for m in np.round(list(marks), 6) if 1e-5 < m < length - 1e-5)})
    )


def _corners(zone: BaseGeometry) -> Floats:
    """Those of the box round it, if it has many."""
    corners = shapely.get_coordinates(zone.simplify(1e-6))
    return corners if len(corners) <= _MOST_CORNERS + 1 else np.reshape(zone.bounds, (2, 2))


def _crossings(position: Position) -> Iterator[tuple[int, tuple[float, float], str]]:
    """The axis that the water runs along, and on it a ford's ends or a bridge's middle."""
    for piece in (piece for piece in position.terrain if piece.kind in CROSSINGS):
        water = [other.shape for other in position.landscape.overlapping(piece.shape, WATER)]
        wet = piece.shape & shapely.union_all(water) & position.top
        if wet.area:
            stream = shapely.union_all(water) & wet.centroid.buffer(wet.length / 2)
            axis = int(np.argmax(np.subtract(stream.bounds[2:], stream.bounds[:2])))
            low, high = wet.bounds[axis::2]
            middle = (low + high) / 2
            ends = (low, high) if piece.kind == "ford" else (middle, middle)
            yield axis, ends, KIND_NAMES[piece.kind or ""]


def _draw_row(
    canvas: Canvas, position: Position, pen: Pen, sketch: Sketch, edge: str, row: _Row, out: float
) -> None:
    axis, far = int(edge in ("left", "right")), edge in ("right", "top")
    along, outward = np.eye(2)[axis], np.eye(2)[1 - axis] * (1 if far else -1)
    origin = outward * position.size[1 - axis] * pen.scale * far
    units = units_shown(canvas, position)
    soft, face = soft_ink(canvas.look), Type(_SIZE, canvas.look.ink)
    spans = list(pairwise(row.stops))
    # Short figures stand upright beside the table.
    upright = not row.captions and all(face.width(taped(units, b - a)) < 6 for a, b in spans)
    angle = 0 if upright or not axis else 90
    outer: list[tuple[float, float]] = []

    def point(mark: float, away: float) -> Any:
        return origin + along * mark + outward * away

    def write_outside(text: str, mark: float, small: Type) -> None:
        """It slides a little along the row, if that clears what is written already."""
        half = small.width(text) / 2 + 0.4
        for at in np.clip(mark + _SLIDES * (half + 1), half, row.stops[-1] * pen.scale - half):
            if all(abs(at - other) > half + reach for other, reach in outer):
                outer.append((at, half))
                pen.write(text, point(at, out + 3.1), small, "center", 90 * axis)
                return

    marks = np.multiply(row.stops, pen.scale)
    sketch.stroke([[point(mark, 0.9), point(mark, out + 1.2)] for mark in marks], soft, 0.35)
    for (low, high), (start, end) in zip(spans, pairwise(marks), strict=True):
        middle = (start + end) / 2
        figures = [taped(units, high - low, bare) for bare in (False, True)]
        sizes = {text: face.width(text) if angle == 90 * axis else face.height for text in figures}
        text = next(
            (text for text in figures if sizes[text] + 2 * _HEAD + 2 < end - start), figures[1]
        )
        gap = sizes[text] / 2 + 0.7
        if 2 * gap - 0.6 < end - start:
            pen.write(text, point(middle, out), face, "center", angle)
        else:
            write_outside(text, middle, face._replace(size=6.5))
            gap = 0
        for tip, way in ((start, -1), (end, 1)):
            if gap < (end - start) / 2:
                _draw_pointer(sketch, point(middle + way * gap, out), point(tip, out), soft)
    for mark, words in row.captions.items():
        write_outside(said(words), mark * pen.scale, Type(7.5, soft, italic=True))


def _draw_pointer(sketch: Sketch, start: Floats, tip: Floats, colour: str) -> None:
    """A line, with a head if it is long enough."""
    sketch.stroke([[start, tip]], colour, 0.4, sharp=True)
    if np.linalg.norm(tip - start) >= _HEAD:
        back = unit(start - tip)
        base, side = tip + _HEAD * back, 0.42 * leftward(back)
        sketch.fill([[tip, base + side, base - side]], colour)


def _draw_offsets(
    canvas: Canvas, position: Position, pen: Pen, sketch: Sketch, lettering: Lettering, index: int
) -> None:
    """An objective's radius, and how far it is across the table and up it from what is handiest."""
    objective, scale = position.scenario.objectives[index], pen.scale
    units, face = units_shown(canvas, position), Type(_SIZE, canvas.look.ink)
    spot, radius, free = np.multiply(objective.at, scale), objective.radius * scale, np.eye(2)
    for axis in (axis for axis in (0, 1) if not _is_remote(position, index, axis)):
        ends = _near_landmarks(position, index, axis)
        lines = [shapely.LineString([spot, end * scale]) for end in ends]
        end = ends[np.argmin([lettering.cost_along(line) + 0.3 * line.length for line in lines])]
        way, length = unit(end - objective.at), float(np.linalg.norm(end - objective.at))
        at_marker = any(np.allclose(other.at, end) for other in position.scenario.objectives)
        near, far = DIAMOND + 0.1, length * scale - (DIAMOND + 0.1) * at_marker
        if far > near + _HEAD:
            label = Label.of(face, taped(units, length))
            _draw_offset(
                sketch, lettering, label, spot + way * near, spot + way * far, radius - near
            )
            free[axis] = -way
    _draw_radius(sketch, lettering, face, taped(units, objective.radius), spot, radius, free)


def _draw_radius(
    sketch: Sketch,
    lettering: Lettering,
    face: Type,
    text: str,
    spot: Floats,
    radius: float,
    free: Floats,
) -> None:
    """Inside the circle if it fits, on a side that is `free`: across, or else up."""
    beside = Label.of(face._replace(size=7), text)
    over = Label.of(face._replace(size=6.25), f"r {text}")
    places = [
        Place(beside, spot + free[0] * ((DIAMOND + radius) / 2 - 0.35) + (0, beside.half[1]), 0),
        Place(over, spot + free[1] * (DIAMOND + over.half[1] - 0.2), 0),
    ]
    fitting = [
        radius > DIAMOND + 2 * beside.half[0] - 1.6,
        radius > np.hypot(over.half[0] - 0.7, DIAMOND + 1.3 * over.half[1]),
    ]
    for place in compress(places, fitting):
        if lettering.is_free(place.box.buffer(-0.9)):
            lettering.take(place, backed=False)
            if place.label is beside:
                sketch.stroke(
                    [[spot + free[0] * DIAMOND, spot + free[0] * radius]], face.colour, 0.4
                )
            return


def _draw_offset(
    sketch: Sketch, lettering: Lettering, label: Label, start: Floats, end: Floats, circle: float
) -> None:
    """A line that breaks for its figure, which for choice is past the first `circle` mm."""
    line, way, ink = shapely.LineString([start, end]), unit(end - start), label.lines[0][1].colour
    marks, reach = np.linspace(0, line.length, 41), float(np.abs(way) @ label.half) + _HEAD
    points = start + way * marks[:, None]
    costs = 0.15 * np.abs(marks - (line.length + min(circle, line.length - 2 * reach)) / 2)
    on_line = (marks > reach) & (marks < line.length - reach)
    offers = [Offer(label, points[on_line], costs[on_line])]
    for side in (leftward(way), -leftward(way)):
        offers.append(
            Offer(label, hung(label.half, points, np.tile(side, (41, 1)), 0.1), costs + 6)
        )
    if (place := lettering.best(offers)) is not None:
        lettering.take(place)
        sketch.stroke(line - place.box, ink, 0.4, sharp=True)
        for tip, back in ((start, way), (end, -way)):
            _draw_pointer(sketch, tip + back * (_HEAD + 0.01), tip, ink)
        lettering.avoid_line(line - place.box.buffer(0.6), 10)


def _is_remote(position: Position, index: int, axis: int) -> bool:
    """Whether a line to an objective would be so long that it is better measured along the edge."""
    return not _near_landmarks(position, index, axis)


def _near_landmarks(position: Position, index: int, axis: int) -> list[Floats]:
    at, most = position.scenario.objectives[index].at, _LONGEST_OFFSET * max(position.size)
    return [end for end in _landmarks(position, index, axis) if np.linalg.norm(end - at) <= most]


def _landmarks(position: Position, index: int, axis: int) -> list[Floats]:
    """Each way from an objective: the edge of the table or of a zone, or an earlier objective."""
    *earlier, objective = position.scenario.objectives[: index + 1]
    here, level = objective.at[axis], objective.at[1 - axis]
    marks = [other.at[axis] for other in earlier if abs(other.at[1 - axis] - level) < 1e-6]
    for _, zone in position.deployment:
        for part in shapely.get_parts(inner_edge(position, zone)):
            for start, end in pairwise(shapely.get_coordinates(part)):
                low, high = sorted((start[1 - axis], end[1 - axis]))
                if abs(start[axis] - end[axis]) < 1e-6 and low <= level <= high:
                    marks.append(start[axis])
    before = max([0, *(mark for mark in marks if mark < here - objective.radius)])
    after = min([position.size[axis], *(mark for mark in marks if mark > here + objective.radius)])
    return [np.array([level, mark] if axis else [mark, level]) for mark in (before, after)]
