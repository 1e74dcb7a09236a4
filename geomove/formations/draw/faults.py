"""Marking each broken rule where it is broken."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.text import apart
from geomove.core.verdict import Violation
from geomove.formations.chain import Chain
from geomove.formations.draw import shapes
from geomove.formations.draw.scale import draw_dimension, length_text, note, units_shown
from geomove.formations.geometry import Pose
from geomove.formations.ground import Ground
from geomove.formations.rules import Move

_AT_THE_START = ("no-order", "engaged")
_AT_THE_CONTACT = ("falls-short", "wrong-target")
_ANGLES = ("too-sharp", "turns-back")


def broken_links(chain: Chain, violations: Iterable[Violation]) -> list[int]:
    """The numbers of the links at fault."""
    numbers: list[int] = []
    for violation in violations:
        if step := violation.step:
            numbers += range(step, len(chain.turns) + 1) if violation.rule == "too-far" else [step]
    return numbers


def draw_fault(canvas: Canvas, ground: Ground, chain: Chain, violation: Violation) -> BaseGeometry:
    """Mark an overlap, measure a gap, or else point at the culprit. Returns the place marked."""
    rule, measured, limit = violation.rule, violation.measured, violation.limit
    colour, units = canvas.look.illegal, units_shown(canvas, ground)
    part, other = _culprit(ground, chain, violation), _other(ground, violation)
    figure = ""
    if measured is not None and limit is not None and rule not in ("too-far", "too-short"):
        angle = f"{apart(measured, limit, 0)}°"
        figure = f"\n{angle if rule in _ANGLES else length_text(units, measured, limit)}"
    place = part
    if rule == "off-table":
        place = _overlap(canvas, part.difference(shapely.box(0, 0, *ground.size)), part)
    elif other is not None and part.intersection(other).area > 1e-9:
        place, figure = _overlap(canvas, part.intersection(other), part), ""
    elif other is not None:
        line = gap_line(part, other)
        draw_dimension(canvas, line, rule + figure, colour)
        return line
    # It hangs from the right edge, as a link's number is in the middle.
    facing = chain.edges[violation.step - 1].facing if violation.step else chain.end.facing
    far = Pose(place.centroid.x, place.centroid.y, facing).moved(right=100)
    middle = shapely.LineString([far.moved(right=-200).point, far.point]).intersection(place)
    peg = shapely.shortest_line(place if middle.is_empty else middle, shapely.Point(far.point))
    note(canvas, peg.coords[0], rule + figure, colour, facing + 90)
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


def _culprit(ground: Ground, chain: Chain, violation: Violation) -> BaseGeometry:
    """The link, base or body that breaks the rule."""
    if violation.rule in _AT_THE_START or not chain.turns:
        return chain.mover.body
    if violation.rule in _AT_THE_CONTACT:
        return Move(ground, chain).contact
    if violation.step is None:
        return chain.end.body
    if violation.step > len(chain.links):  # a charge's last link, cut to nothing
        return shapely.Point(chain.edges[violation.step - 1].point)
    link: BaseGeometry = chain.links[violation.step - 1]
    return link


def _other(ground: Ground, violation: Violation) -> BaseGeometry | None:
    if violation.rule == "not-shortest":
        return None
    bodies = (f.body for f in ground.formations if f.name == violation.other)
    return next(bodies, next((t.shape for t in ground.terrain if t.name == violation.other), None))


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
    canvas.key("overlap", **style)
    for patch in patches:
        canvas.keep_clear(patch.bounds)
    return shapely.union_all(patches)
