"""A map's symbols: a block with a sign for each formation, and a letter for each objective."""

from __future__ import annotations

from typing import Any

import numpy as np
import shapely
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import Look, tint
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.maps.pen import Pen, Type
from geomove.formations.draw.scenery.markers import Livery, objective_letter, objective_sign
from geomove.formations.draw.scenery.sketch import NOTHING, Sketch, scaled, shifted
from geomove.formations.model.geometry import Pose
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position

SYMBOL_NAMES = {
    "infantry": Message("infantry"),
    "cavalry": Message("cavalry"),
    "archers": Message("archers"),
    "artillery": Message("artillery"),
    "monster": Message("monster"),
    "leader": Message("leader"),
}

# Each sign is about 2 high, round the origin.
_ALONG = np.linspace(-1, 1, 13)
_BOW = shapely.MultiLineString(
    [np.column_stack([1.35 * _ALONG, 0.22 - 0.72 * _ALONG**2]), [(0, -0.8), (0, 0.6)]]
)
_STRING = shapely.LineString([(-1.35, -0.5), (1.35, -0.5)])
_CLAW = np.vstack(
    [
        np.column_stack([0.22 * _ALONG + by * (1 - _ALONG**2), 0.72 * _ALONG])[::way]
        for by, way in ((-0.2, 1), (0.06, -1))
    ]
)
_STAR = [
    (0.86, 0.36)[k % 2] * np.array([np.sin(k * np.pi / 5), np.cos(k * np.pi / 5)])
    for k in range(10)
]
_SIGNS = {
    "archers": shapely.Polygon([(-0.27, 0.38), (0, 0.9), (0.27, 0.38)]),
    "artillery": shapely.Point(0, 0).buffer(0.5, quad_segs=6),
    "monster": shapely.MultiPolygon(
        [shapely.Polygon(_CLAW + np.array([x, 0])) for x in (-0.4, 0.05, 0.5)]
    ),
    "leader": shifted(shapely.Polygon(_STAR), 0, -0.07),
}


def formation_sign(formation: Formation, scale: float, side: Livery, ink: str) -> Sketch:
    """Where it stands, at `scale` mm to a UD."""
    pose = footprint(formation).pose
    body = shapely.transform(formation.body, lambda points: pose.seen(points) * scale)
    place = Pose(pose.x * scale, pose.y * scale, pose.facing)
    sketch = _sign(body, place, formation.symbol, side, ink, arrives_later(formation))
    if formation.symbol is None and min(formation.base) * scale > 1.2 and len(formation.bases) > 1:
        seams = shapely.union_all(scaled(shapely.boundary(formation.bases), scale), grid_size=0.01)
        inner = seams & place.placed(body.buffer(-0.6))
        sketch.stroke(inner, _colours(side, ink, arrives_later(formation))[1], 0.3, alpha=0.5)
    return sketch


def sample_sign(symbol: str | None, side: Livery, ink: str, later: bool = False) -> Sketch:
    """For a key or a list, round the origin: 10 mm wide at most, and 5.5 high."""
    half = 2.7 if symbol in ("artillery", "monster", "leader") else 5
    return _sign(shapely.box(-half, -5.4, half, 0), Pose(0, 2.3, 0), symbol, side, ink, later)


def arrives_later(formation: Formation) -> bool:
    return (formation.arrives or 1) > 1


def draw_aura(
    sketch: Sketch, zone: BaseGeometry, side: Livery, clear: BaseGeometry = NOTHING
) -> None:
    """The ground that enemies must keep out of. Its edge breaks for what is `clear`."""
    sketch.fill(zone, "white" if side.in_print else tint(side.colour, 0.1), alpha=0.62)
    sketch.stroke(zone.boundary - clear, side.colour, 0.8, dashes=(0.05, 1.5))


def draw_markers(canvas: Canvas, position: Position, pen: Pen) -> None:
    """Those of the objectives that are in view."""
    for index, objective in enumerate(position.scenario.objectives):
        if shapely.intersects_xy(shapely.box(*canvas.view), *objective.at):
            draw_marker(pen, canvas.look, index, np.multiply(objective.at, pen.scale))


def draw_marker(pen: Pen, look: Look, index: int, at: ArrayLike) -> None:
    """That of the objective with that index, with its letter: whole, even on the table's edge."""
    letter, marker = objective_letter(index), Sketch()
    marker.add(objective_sign(look), at)
    pen.draw(marker, shapes.MARKS, f"objective-{letter}").set_clip_on(False)
    face = Type(7.5, look.ink, bold=True).fitting(letter, 2.6)
    pen.write(letter, np.add(at, (0, -0.08)), face, "center")


def _sign(body: Any, pose: Pose, symbol: str | None, side: Livery, ink: str, later: bool) -> Sketch:
    """`body` is measured from the middle of its front, which `pose` then puts in its place."""
    sketch, (fill, sign) = Sketch(), _colours(side, ink, later)
    left, rear, right, _ = body.bounds
    bar, point = min(0.6, -0.16 * rear), min(1.3, 0.27 * (right - left), max(-0.25 * rear, 0.7))
    nose = shapely.Polygon([(-point, -0.01), (0, point), (point, -0.01)])
    front = (body & shapely.box(left, -bar, right, 0)) | nose
    if not later:
        sketch.stroke(pose.placed(body | nose), "white", min(2.2, -0.7 * rear), sharp=True)
    sketch.fill(pose.placed(body), fill)
    _draw_symbol(sketch, body - shapely.box(left, -bar, right, 1), pose, symbol, sign)
    if sign == "white" and (side.in_print or rear < -4):  # parts the bar from a dark block
        gap = shapely.LineString([(left, -bar - 0.08), (right, -bar - 0.08)]) & body
        sketch.stroke(pose.placed(gap), "white", 0.5, sharp=True)
    outline, dashes = (side.colour, (2, 1.4)) if later else (ink, None)
    sketch.stroke(
        pose.placed(body), outline, 0.45 if sign == "white" else 0.7, dashes=dashes, sharp=True
    )
    sketch.fill(pose.placed(front), outline)
    return sketch


def _draw_symbol(sketch: Sketch, face: Any, pose: Pose, symbol: str | None, colour: str) -> None:
    left, rear, right, front = face.bounds
    if symbol in ("infantry", "cavalry"):
        lines = [[(left, rear), (right, front)], [(left, front), (right, rear)]]
        cross = shapely.MultiLineString(lines if symbol == "infantry" else lines[:1]) & face
        sketch.stroke(pose.placed(cross), colour, min(0.9, 0.2 + 0.2 * (front - rear)), sharp=True)
    elif symbol is not None:
        middle = face.envelope.centroid.coords[0]
        width = (right - left) / (1.5 if symbol == "archers" else 1)
        size = min(width, front - rear) / 2
        if face.area < 0.99 * face.envelope.area:  # it has holes
            radius = shapely.maximum_inscribed_circle(face)
            middle, size = radius.coords[0], radius.length
        # A star stands upright, whichever way it faces.
        centre = pose.moved(*middle)._replace(facing=0 if symbol == "leader" else pose.facing)
        sketch.fill(centre.placed(scaled(_SIGNS[symbol], size)), colour)
        if symbol == "archers":
            sketch.stroke(centre.placed(scaled(_BOW, size)), colour, min(0.95, 0.55 * size))
            sketch.stroke(centre.placed(scaled(_STRING, size)), colour, min(0.4, 0.3 * size))


def _colours(side: Livery, ink: str, later: bool) -> tuple[str, str]:
    """Those of its block and of its sign."""
    fill = side.colour
    if side.in_print and fill == "#000000":
        fill = ("#666666", "#ffffff", "#bdbdbd", "#222222", "#e2e2e2", "#949494")[side.rank % 6]
    if later:
        return tint(fill, 0.28), tint(side.colour, 0.7)
    return fill, "white" if np.dot(to_rgb(fill), (0.3, 0.6, 0.1)) < 0.62 else ink
