"""Drawing everything that stands still: the table, its terrain, the formations and their zones."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE, Look
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.maps.dimensions import draw_dimensions
from geomove.formations.draw.maps.room import frame_with_margins, lettering_of, pen_of
from geomove.formations.draw.maps.symbols import draw_markers
from geomove.formations.draw.scale import draw_scale, length_text, units_shown
from geomove.formations.draw.scenery.markers import (
    draw_deployment,
    draw_grid,
    draw_objectives,
    key_markers,
)
from geomove.formations.draw.scenery.sketch import NOTHING, scaled
from geomove.formations.draw.scenery.terrain import draw_terrain, key_terrain, own_ground
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.units import read_point

CHAIN_LAYERS = ("pivots", "angles", "links", "numbers")
SIDES_IN_KEY = 12
_CHARGE_LAYERS = ("arcs", "sight")

_MARGIN = 1.6
_ASPECT = 1.25  # a verdict's words need the width
NAMED = 150  # pieces in view, past which names and zones would hide them
_APART = 60  # formations in view, up to which each is a shape of its own in an SVG file
_DETAILED = 1000  # and past which single bases are too small to see


def draw_table(
    canvas: Canvas,
    position: Position,
    mover: Formation | None = None,
    target: str | None = None,
    *,
    zones: bool = True,
    without: Collection[str] = (),
) -> None:
    """Draw the table, less the formations named in `without`.

    Given a `mover`, the zones are those that bind it, and so not its `target`'s. `zones` says
    whether they are drawn when `show=` is left out.

    A canvas that has its table already is left as it is, so several results can share one.
    """
    if canvas.pieces:
        return
    set_out(canvas, position)
    draw_scale(canvas, position)
    canvas.ax.set_facecolor("#e2e2e2")  # what lies off the table
    draw_scenery(canvas, position)
    usual, asked = canvas.shows("zones", zones), canvas.shows("zones")
    standing = [formation for formation in position.formations if formation.name not in without]
    looks = shapes.side_looks(position)
    for side, index in list(looks.items())[:SIDES_IN_KEY]:
        canvas.key(side, **canvas.look.side(index))
    if canvas.shows("dimensions"):
        frame_with_margins(canvas, position, measured=True)
        canvas.last(lambda: _dimensions(canvas, position))

    def in_view() -> None:
        seen = _seen(canvas, standing, [f.body for f in standing], position.rules.enemy_gap)
        _bodies(canvas, seen, looks)
        if asked or (usual and len(seen) <= NAMED):
            _zones_binding(canvas, position, seen, mover, target)
        if len(seen) <= NAMED:
            _names(canvas, seen, {target, mover and mover.name})
        _scenery_words(canvas, position)

    canvas.later(in_view)


def set_out(canvas: Canvas, position: Position) -> None:
    """Frame the table, and say where each piece is for crops, notes and arrows."""
    canvas.frame((0, 0, *position.size), _MARGIN, aspect=_ASPECT)
    for layer in (*CHAIN_LAYERS, *_CHARGE_LAYERS):  # one `show=` serves for every picture
        canvas.shows(layer)
    grounds = {formation.name: formation.body for formation in position.formations}
    grounds |= {piece.name: piece.shape for piece in position.terrain}
    grounds |= {o.name: shapely.Point(o.at).buffer(o.radius) for o in position.scenario.objectives}
    for name, bounds in zip(grounds, shapely.bounds(list(grounds.values())).tolist(), strict=True):
        canvas.piece(name, bounds)
        canvas.spot(name, position.outline(name))
    for ford in (piece for piece in position.terrain if piece.kind == "ford"):
        canvas.spot(ford.name, own_ground(position, ford))
    canvas.read_point = position.units.reading()(read_point)
    canvas.sides = shapes.side_looks(position)
    canvas.owners = {formation.name: formation.side for formation in position.formations}


def draw_scenery(
    canvas: Canvas, position: Position, clear: BaseGeometry = NOTHING, zoom: float = 1
) -> None:
    """All but the formations. `clear` and `zoom` are as for `draw_terrain`."""
    look, top = canvas.look, position.top
    canvas.shape(top, fc=look.ground, lw=0, zorder=shapes.GROUND, gid="table")
    draw_deployment(canvas, position, zoom)
    draw_terrain(canvas, position, clear, zoom)
    if canvas.shows("grid"):
        draw_grid(canvas, position, clear)
    draw_objectives(canvas, position, zoom)
    canvas.shape(top, fill=False, ec=look.ink, lw=0.8, zorder=shapes.MARKERS, gid="table-edge")


def on_table(position: Position, area: BaseGeometry) -> BaseGeometry:
    return area.intersection(position.top)


def close_in(canvas: Canvas, position: Position, things: Iterable[BaseGeometry]) -> None:
    """Bring `things` into view, even those that stray off the table."""
    if shown := [thing for thing in things if not thing.is_empty]:
        left, bottom, right, top = shapely.total_bounds(shown).tolist()
        canvas.focus((left, bottom, right, top))
        width, depth = position.size
        low = [0 if edge > -1e-6 else edge - _MARGIN for edge in (left, bottom)]
        high = [
            m if edge < m + 1e-6 else edge + _MARGIN for edge, m in ((right, width), (top, depth))
        ]
        # A view that runs far off one edge would otherwise be a sliver.
        spare = max(high[1] - low[1] - depth - (high[0] - low[0]), 0) / 4
        low[0], high[0] = low[0] - spare, high[0] + spare
        canvas.widen((low[0], low[1], high[0], high[1]))


def draw_zone(
    canvas: Canvas, position: Position, formations: Sequence[Formation], whom: str
) -> None:
    """The ground round `formations` that is closed to an "enemy" or to a "friend"."""
    gap = position.rules.enemy_gap if whom == "enemy" else position.rules.friend_gap
    if not gap or not formations:
        return
    look, looks = canvas.look, shapes.side_looks(position)
    for side, group in by_side(formations).items():
        zone = shapely.union_all(shapely.buffer([f.body for f in group], gap, quad_segs=16))
        style = _zone_style(look, look.side_colour(looks[side]), whom)
        canvas.shape(zone, zorder=shapes.ZONES, gid=f"{whom}-zone-{side}", **style)
    width = length_text(units_shown(canvas, position), gap)
    if whom == "enemy":
        words = Message("enemy zone, {gap}", gap=width)
    else:
        words = Message("friend zone, {gap}", gap=width)

    def key_if_seen() -> None:
        if shapely.dwithin([f.body for f in formations], shapely.box(*canvas.view), gap).any():
            canvas.key(words, **_zone_style(look, "#555555", whom))

    canvas.later(key_if_seen)


def _dimensions(canvas: Canvas, position: Position) -> None:
    pen = pen_of(canvas)
    draw_dimensions(canvas, position, pen, lettering := lettering_of(canvas, position, pen))
    lettering.write(pen)
    draw_markers(canvas, position, pen)  # the measures name objectives by their letters
    for place in lettering.places:
        canvas.keep_clear(scaled(place.box, 1 / pen.scale).bounds)


def _bodies(canvas: Canvas, formations: list[Formation], looks: Mapping[str, int]) -> None:
    if len(formations) <= _APART and not canvas.flat:
        groups = {f"formation-{formation.name}": [formation] for formation in formations}
    else:
        groups = {f"side-{side}": group for side, group in by_side(formations).items()}
    for gid, group in groups.items():
        side, detailed = looks[group[0].side], len(formations) <= _DETAILED
        for artist in shapes.draw_formations(canvas, group, side, detailed):
            artist.set_gid(gid)


def _zones_binding(
    canvas: Canvas,
    position: Position,
    seen: list[Formation],
    mover: Formation | None,
    target: str | None,
) -> None:
    enemies = friends = seen
    if mover is not None:
        enemies = [f for f in seen if f.side != mover.side and f.name != target]
        friends = [f for f in seen if f.side == mover.side and f.name != mover.name]
    draw_zone(canvas, position, enemies, "enemy")
    draw_zone(canvas, position, friends, "friend")


def _zone_style(look: Look, colour: str, whom: str) -> dict[str, Any]:
    colour = look.part("zone", colour)
    return {
        "facecolor": to_rgba(colour, 0.04 if look.in_print else 0.07),
        "edgecolor": to_rgba(colour, 0.75),
        "linewidth": 0.6 if whom == "enemy" else 0.8,
        "linestyle": (0, (6, 3)) if whom == "enemy" else shapes.DOTTED,
    }


def _names(canvas: Canvas, formations: list[Formation], leading: Collection[object]) -> None:
    size = FONT_SIZE - (len(formations) > 24 and not canvas.cropped)
    for formation in formations:
        shapes.keep_clear(canvas, formation)
        leads = formation.name in leading
        canvas.label(
            formation.name, shapes.middle(formation), pegs=shapes.pegs(formation),
            priority=0 if leads else -1, fontsize=size, fontweight="bold" if leads else "normal",
        )  # fmt: skip


def _scenery_words(canvas: Canvas, position: Position) -> None:
    view = shapely.box(*canvas.view)
    pieces = [piece for piece in position.terrain if piece.shape.intersects(view)]
    key_terrain(canvas, position, pieces)
    key_markers(canvas, position)
    for piece in pieces if len(pieces) <= NAMED else ():
        shape = own_ground(position, piece)
        part = shape.intersection(view)
        if part.area > min(shape.area / 4, view.area / 50):
            part = max(shapely.get_parts(part), key=shapely.area) if piece.kind else part
            centre = part.centroid if part.contains(part.centroid) else part.point_on_surface()
            # A name would hide a house or a bridge.
            small = piece.kind is not None and shape.envelope.area < view.area / 120
            beside = shape.bounds if small else None
            canvas.label(piece.name, centre.coords[0], beside, priority=-2, fontstyle="italic")
            if small:
                canvas.keep_clear(shape.bounds)
    for objective in position.scenario.objectives[:NAMED]:
        marker = shapely.Point(objective.at).buffer((canvas.view[2] - canvas.view[0]) / 70).bounds
        canvas.keep_clear(marker)
        canvas.label(objective.name, objective.at, marker, priority=-1, fontsize=FONT_SIZE - 1)


def _seen(
    canvas: Canvas, formations: list[Formation], bodies: list[BaseGeometry], reach: float
) -> list[Formation]:
    """A small table is drawn whole, so that it can be panned; a vast one only where it is seen."""
    if len(formations) <= NAMED and not canvas.flat:
        return formations
    near = shapely.dwithin(bodies, shapely.box(*canvas.view), reach)
    return [formation for formation, is_near in zip(formations, near, strict=True) if is_near]


def by_side(formations: Iterable[Formation]) -> dict[str, list[Formation]]:
    sides: dict[str, list[Formation]] = {}
    for formation in formations:
        sides.setdefault(formation.side, []).append(formation)
    return sides
