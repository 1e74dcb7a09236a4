"""Marking each broken rule where it is broken."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.verdict import Violation
from geomove.core.words import Message, joined, lines, number, rule_name
from geomove.formations.draw import shapes
from geomove.formations.draw.scale import draw_dimension, length_text, note, units_shown
from geomove.formations.model.geometry import Pose
from geomove.formations.rules.book import entry
from geomove.formations.rules.move import Move


def faulty_steps(move: Move, violations: Iterable[Violation]) -> list[int]:
    """The numbers of the links or steps at fault."""
    return [step for v in violations for step in entry(move.position, v.rule).faulty_steps(move, v)]


def draw_fault(canvas: Canvas, move: Move, violation: Violation) -> BaseGeometry:
    """Mark an overlap, measure a gap, or else point at the culprit. Returns the place marked."""
    rule, measured, limit = (
        entry(move.position, violation.rule),
        violation.measured,
        violation.limit,
    )
    colour, units = canvas.look.illegal, units_shown(canvas, move.position)
    part, other = rule.culprit(move, violation), rule.obstacle(move, violation)
    words = measurement = rule_name(rule.id, rule.words)
    if measured is not None and limit is not None and rule.measures != "count":
        angle = joined([number(measured, 0, limit=limit), "°"], "")
        figure = angle if rule.measures == "angle" else length_text(units, measured, limit)
        measurement = lines(words, [figure])
    place = part
    if other is not None and part.intersection(other).area > 1e-9:
        place = _overlap(canvas, part.intersection(other), part)
        measurement = words if violation.other else measurement
    elif other is not None:
        line = gap_line(part, other)
        draw_dimension(canvas, line, measurement, colour)
        return line
    # It hangs from the right edge, as a link's number is in the middle.
    facing = move.path.facing_on(violation.step) if violation.step else move.path.end.facing
    far = Pose(place.centroid.x, place.centroid.y, facing).moved(right=100)
    middle = shapely.LineString([far.moved(right=-200).point, far.point]).intersection(place)
    peg = shapely.shortest_line(place if middle.is_empty else middle, shapely.Point(far.point))
    note(canvas, peg.coords[0], measurement, colour, facing + 90)
    return place


def gap_line(first: BaseGeometry, second: BaseGeometry) -> shapely.LineString:
    """A shortest line between two shapes: between parallel edges, the one in the middle."""
    line = shapely.shortest_line(first, second)
    facing = first.boundary.intersection(second.buffer(line.length + 1e-7))
    if facing.is_empty:
        return line
    middle = shapely.shortest_line(facing, facing.centroid).coords[0]
    centred = shapely.shortest_line(shapely.Point(middle), second)
    return centred if abs(centred.length - line.length) < 1e-6 else line


def _overlap(canvas: Canvas, shared: BaseGeometry, whole: BaseGeometry) -> BaseGeometry:
    patches = [part for part in shapely.get_parts(shared) if part.area]
    if not patches:
        return whole
    colour = canvas.look.illegal
    style: dict[str, Any] = {
        "facecolor": to_rgba(colour, 0.55),
        "edgecolor": colour,
        "linewidth": 1.0,
    }
    canvas.shape(patches, zorder=shapes.CHAINS + 1, **style)
    canvas.key(Message("overlap"), **style)
    for patch in patches:
        canvas.keep_clear(patch.bounds)
    return shapely.union_all(patches)
