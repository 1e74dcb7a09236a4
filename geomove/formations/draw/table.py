"""Drawing everything that stands still: the table, its terrain, the formations and their zones."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE, Look
from geomove.formations.draw import shapes
from geomove.formations.draw.scale import draw_scale, length_text, units_shown
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation, Terrain

CHAIN_LAYERS = ("pivots", "angles", "links", "numbers")

_MARGIN = 1.6
_ASPECT = 1.25  # a verdict's words need the width
_NAMED = 150  # pieces in view, past which names and zones would hide them
_DETAILED = 1000  # and past which single bases are too small to see
_SIDES_IN_KEY = 12


def draw_table(
    canvas: Canvas,
    ground: Ground,
    mover: Formation | None = None,
    target: str | None = None,
    *,
    zones: bool = True,
    without: Collection[str] = (),
) -> None:
    """Draw the table, less the formations named in `without`.

    Given a `mover`, the zones are those that bind it, and so not its `target`'s. `zones` says
    whether they are drawn when `show=` is left out.
    """
    canvas.frame((0, 0, *ground.size), _MARGIN, aspect=_ASPECT)
    draw_scale(canvas, ground)
    for layer in CHAIN_LAYERS:  # one `show=` serves for every picture of a table
        canvas.shows(layer)
    usual, asked = canvas.shows("zones", zones), canvas.shows("zones")
    standing = [formation for formation in ground.formations if formation.name not in without]
    boxes = shapely.bounds([f.body for f in ground.formations] + [t.shape for t in ground.terrain])
    pieces: list[Formation | Terrain] = [*ground.formations, *ground.terrain]
    for piece, bounds in zip(pieces, boxes.tolist(), strict=True):
        canvas.piece(piece.name, bounds)
    looks = shapes.side_looks(ground)
    for side, index in list(looks.items())[:_SIDES_IN_KEY]:
        canvas.key(side, **canvas.look.side(index))
    _ground(canvas, ground)

    def in_view() -> None:
        seen = _seen(canvas, standing, [f.body for f in standing], ground.rules.enemy_gap)
        for side, formations in _by_side(seen).items():
            shapes.draw_formations(canvas, formations, looks[side], len(seen) <= _DETAILED)
        if asked or (usual and len(seen) <= _NAMED):
            _zones_binding(canvas, ground, seen, mover, target)
        if len(seen) <= _NAMED:
            _names(canvas, seen, {target, mover and mover.name})
        _terrain_words(canvas, ground)

    canvas.later(in_view)


def on_table(ground: Ground, area: BaseGeometry) -> BaseGeometry:
    return area.intersection(shapely.box(0, 0, *ground.size))


def close_in(canvas: Canvas, ground: Ground, things: Iterable[BaseGeometry]) -> None:
    """Bring `things` into view, even those that stray off the table."""
    if shown := [thing for thing in things if not thing.is_empty]:
        left, bottom, right, top = shapely.total_bounds(shown).tolist()
        canvas.focus((left, bottom, right, top))
        width, depth = ground.size
        low = [0 if edge > -1e-6 else edge - _MARGIN for edge in (left, bottom)]
        high = [
            m if edge < m + 1e-6 else edge + _MARGIN for edge, m in ((right, width), (top, depth))
        ]
        # A view that runs far off one edge would otherwise be a sliver.
        spare = max(high[1] - low[1] - depth - (high[0] - low[0]), 0) / 4
        low[0], high[0] = low[0] - spare, high[0] + spare
        canvas.frame((low[0], low[1], high[0], high[1]), _MARGIN, aspect=_ASPECT)


def named(ground: Ground, name: str) -> Formation:
    return next(formation for formation in ground.formations if formation.name == name)


def draw_zone(canvas: Canvas, ground: Ground, formations: Sequence[Formation], whom: str) -> None:
    """The ground round `formations` that is closed to an "enemy" or to a "friend"."""
    gap = ground.rules.enemy_gap if whom == "enemy" else ground.rules.friend_gap
    if not gap or not formations:
        return
    look, looks = canvas.look, shapes.side_looks(ground)
    for side, group in _by_side(formations).items():
        zone = shapely.union_all(shapely.buffer([f.body for f in group], gap, quad_segs=16))
        style = _zone_style(look, look.side_colour(looks[side]), whom)
        canvas.shape(zone, zorder=shapes.ZONES, **style)
    words = f"{whom} zone, {length_text(units_shown(canvas, ground), gap)}"

    def key_if_seen() -> None:
        if shapely.dwithin([f.body for f in formations], shapely.box(*canvas.view), gap).any():
            canvas.key(words, **_zone_style(look, "#555555", whom))

    canvas.later(key_if_seen)


def _zones_binding(
    canvas: Canvas,
    ground: Ground,
    seen: list[Formation],
    mover: Formation | None,
    target: str | None,
) -> None:
    enemies = friends = seen
    if mover is not None:
        enemies = [f for f in seen if f.side != mover.side and f.name != target]
        friends = [f for f in seen if f.side == mover.side and f.name != mover.name]
    draw_zone(canvas, ground, enemies, "enemy")
    draw_zone(canvas, ground, friends, "friend")


def _zone_style(look: Look, colour: str, whom: str) -> dict[str, Any]:
    return {
        "facecolor": to_rgba(colour, 0.04 if look.in_print else 0.07),
        "edgecolor": to_rgba(colour, 0.75),
        "linewidth": 0.6 if whom == "enemy" else 0.8,
        "linestyle": (0, (6, 3)) if whom == "enemy" else shapes.DOTTED,
    }


def _ground(canvas: Canvas, ground: Ground) -> None:
    look = canvas.look
    canvas.ax.set_facecolor("#e2e2e2")  # what lies off the table
    top = shapely.box(0, 0, *ground.size)
    canvas.shape(top, facecolor=look.ground, edgecolor=look.ink, lw=0.8, zorder=shapes.GROUND)
    for impassable in (False, True):
        if outlines := [piece.shape for piece in ground.terrain if piece.impassable == impassable]:
            style = _terrain_style(look, impassable)
            canvas.shape(outlines, zorder=shapes.TERRAIN if impassable else shapes.GROUND, **style)


def _terrain_style(look: Look, impassable: bool) -> dict[str, Any]:
    if impassable:
        fill, edge = ("#c4c4c4", "#404040") if look.in_print else ("#b4bfa0", "#5c6b4a")
        return {"facecolor": fill, "edgecolor": edge, "linewidth": 0.9, "hatch": "xx"}
    fill, edge = ("#f6f6f6", "#909090") if look.in_print else ("#eeeacb", "#b5ab74")
    return {"facecolor": fill, "edgecolor": edge, "linewidth": 0.6, "hatch": ".."}


def _names(canvas: Canvas, formations: list[Formation], leading: Collection[object]) -> None:
    size = FONT_SIZE - (len(formations) > 24 and not canvas.cropped)
    for formation in formations:
        shapes.keep_clear(canvas, formation)
        leads = formation.name in leading
        canvas.label(
            formation.name, shapes.middle(formation), pegs=shapes.pegs(formation),
            priority=0 if leads else -1, fontsize=size, fontweight="bold" if leads else "normal",
        )  # fmt: skip


def _terrain_words(canvas: Canvas, ground: Ground) -> None:
    view = shapely.box(*canvas.view)
    pieces = [piece for piece in ground.terrain if piece.shape.intersects(view)]
    for impassable in sorted({piece.impassable for piece in pieces}, reverse=True):
        words = "impassable" if impassable else "open terrain"
        canvas.key(words, **_terrain_style(canvas.look, impassable))
    for piece in pieces if len(pieces) <= _NAMED else ():
        part = piece.shape.intersection(view)
        if part.area > min(piece.shape.area / 4, view.area / 50):
            centre = part.centroid if part.contains(part.centroid) else part.point_on_surface()
            canvas.label(piece.name, centre.coords[0], priority=-2, fontstyle="italic")


def _seen(
    canvas: Canvas, formations: list[Formation], bodies: list[BaseGeometry], reach: float
) -> list[Formation]:
    """A small table is drawn whole, so that it can be panned; a vast one only where it is seen."""
    if len(formations) <= _NAMED:
        return formations
    near = shapely.dwithin(bodies, shapely.box(*canvas.view), reach)
    return [formation for formation, is_near in zip(formations, near, strict=True) if is_near]


def _by_side(formations: Iterable[Formation]) -> dict[str, list[Formation]]:
    sides: dict[str, list[Formation]] = {}
    for formation in formations:
        sides.setdefault(formation.side, []).append(formation)
    return sides
