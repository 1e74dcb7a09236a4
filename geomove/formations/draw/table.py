"""Drawing everything that stands still: the table, its terrain, the formations and their zones."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE, Look, tint
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.scale import draw_scale, length_text, units_shown
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.terrain import Terrain

CHAIN_LAYERS = ("pivots", "angles", "links", "numbers")
_CHARGE_LAYERS = ("arcs", "sight")

_MARGIN = 1.6
_ASPECT = 1.25  # a verdict's words need the width
_NAMED = 150  # pieces in view, past which names and zones would hide them
_APART = 60  # formations in view, up to which each is a shape of its own in an SVG file
_DETAILED = 1000  # and past which single bases are too small to see
_SIDES_IN_KEY = 12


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
    canvas.frame((0, 0, *position.size), _MARGIN, aspect=_ASPECT)
    draw_scale(canvas, position)
    for layer in (
        *CHAIN_LAYERS,
        *_CHARGE_LAYERS,
    ):  # one `show=` serves for every picture
        canvas.shows(layer)
    usual, asked = canvas.shows("zones", zones), canvas.shows("zones")
    standing = [formation for formation in position.formations if formation.name not in without]
    boxes = shapely.bounds(
        [f.body for f in position.formations] + [t.shape for t in position.terrain]
    )
    pieces: list[Formation | Terrain] = [*position.formations, *position.terrain]
    for piece, bounds in zip(pieces, boxes.tolist(), strict=True):
        canvas.piece(piece.name, bounds)
        canvas.spot(piece.name, position.outline(piece.name))
    looks = shapes.side_looks(position)
    for side, index in list(looks.items())[:_SIDES_IN_KEY]:
        canvas.key(side, **canvas.look.side(index))
    _ground(canvas, position)

    def in_view() -> None:
        seen = _seen(canvas, standing, [f.body for f in standing], position.rules.enemy_gap)
        _bodies(canvas, seen, looks)
        if asked or (usual and len(seen) <= _NAMED):
            _zones_binding(canvas, position, seen, mover, target)
        if len(seen) <= _NAMED:
            _names(canvas, seen, {target, mover and mover.name})
        _terrain_words(canvas, position)

    canvas.later(in_view)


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
        canvas.frame((low[0], low[1], high[0], high[1]), _MARGIN, aspect=_ASPECT)


def draw_zone(
    canvas: Canvas, position: Position, formations: Sequence[Formation], whom: str
) -> None:
    """The ground round `formations` that is closed to an "enemy" or to a "friend"."""
    gap = position.rules.enemy_gap if whom == "enemy" else position.rules.friend_gap
    if not gap or not formations:
        return
    look, looks = canvas.look, shapes.side_looks(position)
    for side, group in _by_side(formations).items():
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


def _bodies(canvas: Canvas, formations: list[Formation], looks: Mapping[str, int]) -> None:
    if len(formations) <= _APART and not canvas.flat:
        groups = {f"formation-{formation.name}": [formation] for formation in formations}
    else:
        groups = {f"side-{side}": group for side, group in _by_side(formations).items()}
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


def _ground(canvas: Canvas, position: Position) -> None:
    look = canvas.look
    canvas.ax.set_facecolor("#e2e2e2")  # what lies off the table
    top = position.top
    canvas.shape(top, fc=look.ground, ec=look.ink, lw=0.8, zorder=shapes.GROUND, gid="table")
    groups: dict[tuple[bool, str], list[BaseGeometry]] = {}
    for piece in position.terrain:
        groups.setdefault((piece.impassable, look.part(piece.name, "")), []).append(piece.shape)
    for (impassable, colour), outlines in sorted(groups.items()):
        style = _terrain_style(look, impassable, colour)
        style["gid"] = "impassable" if impassable else "terrain"
        canvas.shape(outlines, zorder=shapes.TERRAIN if impassable else shapes.GROUND, **style)


def _terrain_style(look: Look, impassable: bool, colour: str = "") -> dict[str, Any]:
    if impassable:
        fill, edge = ("#c4c4c4", "#404040") if look.in_print else ("#b4bfa0", "#5c6b4a")
        style = {"linewidth": 0.9, "hatch": "xx"}
    else:
        fill, edge = ("#f6f6f6", "#909090") if look.in_print else ("#eeeacb", "#b5ab74")
        style = {"linewidth": 0.6, "hatch": ".."}
    if chosen := colour or look.part("impassable" if impassable else "terrain", ""):
        fill, edge = tint(chosen, 0.45), chosen
    return style | {"facecolor": fill, "edgecolor": edge}


def _names(canvas: Canvas, formations: list[Formation], leading: Collection[object]) -> None:
    size = FONT_SIZE - (len(formations) > 24 and not canvas.cropped)
    for formation in formations:
        shapes.keep_clear(canvas, formation)
        leads = formation.name in leading
        canvas.label(
            formation.name, shapes.middle(formation), pegs=shapes.pegs(formation),
            priority=0 if leads else -1, fontsize=size, fontweight="bold" if leads else "normal",
        )  # fmt: skip


def _terrain_words(canvas: Canvas, position: Position) -> None:
    view = shapely.box(*canvas.view)
    pieces = [piece for piece in position.terrain if piece.shape.intersects(view)]
    own = {piece.name: canvas.look.part(piece.name, "") for piece in pieces}
    for impassable in sorted({p.impassable for p in pieces if not own[p.name]}, reverse=True):
        words = Message.within("terrain", "impassable") if impassable else Message("open terrain")
        canvas.key(words, **_terrain_style(canvas.look, impassable))
    for piece in pieces if len(pieces) <= _NAMED else ():
        if colour := own[piece.name]:
            canvas.key(piece.name, **_terrain_style(canvas.look, piece.impassable, colour))
        part = piece.shape.intersection(view)
        if part.area > min(piece.shape.area / 4, view.area / 50):
            centre = part.centroid if part.contains(part.centroid) else part.point_on_surface()
            canvas.label(piece.name, centre.coords[0], priority=-2, fontstyle="italic")


def _seen(
    canvas: Canvas, formations: list[Formation], bodies: list[BaseGeometry], reach: float
) -> list[Formation]:
    """A small table is drawn whole, so that it can be panned; a vast one only where it is seen."""
    if len(formations) <= _NAMED and not canvas.flat:
        return formations
    near = shapely.dwithin(bodies, shapely.box(*canvas.view), reach)
    return [formation for formation, is_near in zip(formations, near, strict=True) if is_near]


def _by_side(formations: Iterable[Formation]) -> dict[str, list[Formation]]:
    sides: dict[str, list[Formation]] = {}
    for formation in formations:
        sides.setdefault(formation.side, []).append(formation)
    return sides
