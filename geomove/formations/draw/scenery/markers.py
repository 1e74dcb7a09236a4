"""Drawing what a scenario marks on the table: deployment zones, objectives and a grid."""

from __future__ import annotations

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import Look, tint
from geomove.core.words import Message, count_of
from geomove.formations.draw import shapes
from geomove.formations.draw.scale import is_imperial, length_text, units_shown
from geomove.formations.draw.scenery.samples import SketchKey
from geomove.formations.draw.scenery.sketch import NOTHING, Sketch, Sketched, mixed, scaled
from geomove.formations.model.position import Position
from geomove.formations.model.units import Units

DIAMOND = 2.5  # mm from an objective's spot to the corners of its marker

_GOLD = "#f5cb45"
_BAND = 1.5  # mm inside the edge of a deployment zone
_MOST_GRID_LINES = 60


class Livery(NamedTuple):
    """How a side is shown. In print it is told by its `rank` among the sides, from 0."""

    colour: str
    rank: int
    in_print: bool

    @property
    def words(self) -> str:
        return mixed(self.colour, "black", 0.2)

    @property
    def wash(self) -> str:
        """The colour of its deployment zone."""
        if self.in_print:
            return ("#f1f1f1", "#ffffff", "#e6e6e6", "#fafafa")[self.rank % 4]
        return mixed("#fdfcf6", self.colour, 0.12)


def liveries(look: Look, position: Position) -> dict[str, Livery]:
    indices = shapes.side_looks(position)
    return {
        side: Livery(look.side_colour(index), rank, look.in_print)
        for rank, (side, index) in enumerate(sorted(indices.items(), key=lambda pair: pair[1]))
    }


def deploys(side: str) -> str:
    return Message.plural("{side} deploys", "{side} deploy", count=count_of(side), side=side)


def draw_deployment(canvas: Canvas, position: Position, zoom: float = 1) -> None:
    """A wash under the terrain, where it stains nothing, and an edge over it."""
    sides = liveries(canvas.look, position)
    zones = zones_by_side(position)
    for side, zone in zones.items():
        style = {"fc": sides[side].wash, "lw": 0, "gid": f"deployment-{side}"}
        canvas.shape(zone, zorder=shapes.GROUND, **style)

    def sketch_at(scale: float) -> tuple[Sketch, float]:
        sketch = Sketch()
        for side, zone in zones.items():
            edge = scaled(inner_edge(position, zone), scale)
            draw_zone_edge(sketch, scaled(zone, scale), edge, sides[side])
        return sketch, scale

    if zones:
        Sketched(canvas.ax, sketch_at, shapes.MARKERS, "deployment", position.top.bounds, zoom)


def zones_by_side(position: Position) -> Mapping[str, BaseGeometry]:
    sides = dict.fromkeys(side for side, _ in position.deployment)
    return {
        side: shapely.union_all([zone for owner, zone in position.deployment if owner == side])
        for side in sides
    }


def inner_edge(position: Position, zone: BaseGeometry) -> BaseGeometry:
    """The part of a zone's edge that is not the table's."""
    return shapely.line_merge(zone.boundary - position.top.boundary.buffer(1e-6))


def draw_zone_edge(sketch: Sketch, zone: BaseGeometry, edge: BaseGeometry, side: Livery) -> None:
    band = edge.buffer(_BAND, quad_segs=4, cap_style="square") & zone
    if side.in_print and side.rank % 2 and not band.is_empty:
        left, bottom, right, top = band.bounds
        starts = np.arange(left - (top - bottom), right, max(1.1, (right - left) / 400))
        lines = [[(x, bottom), (x + top - bottom, top)] for x in starts]
        hatching = shapely.intersection(shapely.linestrings(lines), band)
        sketch.stroke(hatching, tint(side.colour, 0.67), 0.4)
    else:
        sketch.fill(band, side.colour, alpha=0.2 if side.in_print else 0.16)
    sketch.stroke(edge, side.colour, 0.9, dashes=(4.5, 2.25), sharp=True)


def zone_sample(side: Livery, width: float = 13) -> Sketch:
    sketch, zone = Sketch(), shapely.box(-width / 2, -2.8, width / 2, 2.8)
    sketch.fill(zone, side.wash)
    draw_zone_edge(sketch, zone, shapely.LineString([(-width / 2, 2.8), (width / 2, 2.8)]), side)
    return sketch


def draw_objectives(canvas: Canvas, position: Position, zoom: float = 1) -> None:
    objectives, look = position.scenario.objectives, canvas.look

    def sketch_at(scale: float) -> tuple[Sketch, float]:
        sketch = Sketch()
        for objective in objectives:
            sketch.add(
                objective_sign(look, objective.radius * scale), np.multiply(objective.at, scale)
            )
        return sketch, scale

    if objectives:
        Sketched(canvas.ax, sketch_at, shapes.MARKERS, "objectives", position.top.bounds, zoom)


def objective_sign(look: Look, radius: float = 0) -> Sketch:
    """Its marker, in a circle of so many mm."""
    sketch, gold = Sketch(), look.part("objective", "white" if look.in_print else _GOLD)
    if radius:
        circle = shapely.Point(0, 0).buffer(radius)
        sketch.fill(circle, gold, alpha=0.3 if look.in_print else 0.2)
        sketch.stroke(circle, look.ink, 0.6)
    sketch.stroke(shapely.Point(0, 0).buffer(DIAMOND, 1), look.ink, 0.8, fill=gold, sharp=True)
    return sketch


def objective_letter(index: int) -> str:
    """A to Z, and then a number."""
    return ascii_uppercase[index] if index < len(ascii_uppercase) else str(index + 1)


def key_markers(canvas: Canvas, position: Position) -> None:
    """Those that are in view."""
    view, look = shapely.box(*canvas.view), canvas.look
    sides = liveries(look, position)
    for side, zone in zones_by_side(position).items():
        if zone.intersects(view):
            key = SketchKey(zone_sample(sides[side]), sides[side].colour)
            canvas.own_key(deploys(side), key)
    if any(view.dwithin(shapely.Point(o.at), o.radius) for o in position.scenario.objectives):
        canvas.own_key(Message("objective"), SketchKey(objective_sign(look, 4), look.ink))
    if canvas.shows("grid"):
        step, units = grid_of(canvas, position)
        words = Message("{size} grid", size=length_text(units, step))
        canvas.key(words, line=True, **_grid_style(look))


def grid_of(canvas: Canvas, position: Position) -> tuple[float, Units]:
    """The side of a square, which is a foot or 30 cm but on a vast table, and its unit."""
    units = units_shown(canvas, position)
    imperial = is_imperial(units)
    real = Units("in" if imperial else "cm", units.ud_mm)
    step = real.to_ud(12 if imperial else 30)
    while max(position.size) / step > _MOST_GRID_LINES:
        step *= 10
    return step, real


def draw_grid(canvas: Canvas, position: Position, clear: BaseGeometry = NOTHING) -> None:
    """From the lower left corner. Its lines break for the ground that is `clear`."""
    step, (width, depth) = grid_of(canvas, position)[0], position.size
    lines = [[(x, 0), (x, depth)] for x in np.arange(step, width - 1e-6, step)]
    lines += [[(0, y), (width, y)] for y in np.arange(step, depth - 1e-6, step)]
    parts = shapely.get_parts(shapely.MultiLineString(lines) - clear)
    lines = [shapely.get_coordinates(part).tolist() for part in parts if not part.is_empty]
    canvas.lines(lines, zorder=shapes.MARKERS, gid="grid", **_grid_style(canvas.look))


def _grid_style(look: Look) -> dict[str, Any]:
    return {"color": tint(look.ink, 0.6), "lw": 0.4, "alpha": 0.6}
