"""Drawing a table as a map."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.maps import names
from geomove.formations.draw.maps.dimensions import draw_dimensions
from geomove.formations.draw.maps.lettering import Lettering
from geomove.formations.draw.maps.pen import Pen, Type, on_parchment, said, set_in_serif, taped
from geomove.formations.draw.maps.room import frame_with_margins, lettering_of, pen_of
from geomove.formations.draw.maps.symbols import (
    SYMBOL_NAMES,
    arrives_later,
    draw_aura,
    draw_markers,
    formation_sign,
    sample_sign,
)
from geomove.formations.draw.scale import draw_scale, units_shown
from geomove.formations.draw.scenery.markers import (
    DIAMOND,
    Livery,
    key_markers,
    liveries,
    zones_by_side,
)
from geomove.formations.draw.scenery.samples import SketchKey
from geomove.formations.draw.scenery.sketch import Sketch, scaled
from geomove.formations.draw.scenery.terrain import key_terrain
from geomove.formations.draw.table import NAMED, SIDES_IN_KEY, by_side, draw_scenery, set_out
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position

_FEW = 16  # formations, up to which their zones are usually drawn
_MANY = 28  # and past which their names are smaller
_GOOD_ENOUGH = 2.5  # the mean cost of their names
_WIDEST_CIRCLE = 12  # mm in radius, past which an objective is named inside it
_NAME_SIZES = (7.5, 6.5, 5.8)  # points, tried in turn


@dataclass
class MapPainter:
    """A map on a sheet is given its `scale`, in mm to a UD, and its `zoom`.

    The sheet's lists then explain its objectives' letters, and any `numbers` that formations get
    for want of room for their names.
    """

    position: Position
    scale: float | None = None
    zoom: float | None = None
    numbers: dict[str, int] = field(default_factory=dict)

    def __call__(self, canvas: Canvas) -> None:
        position, on_sheet = self.position, self.scale is not None
        canvas.look = on_parchment(canvas.look)
        set_out(canvas, position)
        measured = canvas.shows("dimensions", usually=on_sheet)
        frame_with_margins(canvas, position, measured, self.scale)
        canvas.mm_per_unit = position.units.ud_mm
        if not on_sheet:
            draw_scale(canvas, position, caption=canvas.options.axes)
            canvas.later(lambda: self._key(canvas))
        for layer in ("grid", "zones"):  # which are drawn last, when `show=` has been checked
            canvas.shows(layer)
        canvas.headline(position.scenario.title)
        canvas.last(lambda: self._draw(canvas, measured))

    def _draw(self, canvas: Canvas, measured: bool) -> None:
        """The words find their places first, so that all else can leave them clear."""
        position, ink, pen = self.position, canvas.look.ink, pen_of(canvas, self.zoom)
        set_in_serif(canvas.ax)
        self.scale = self.scale and pen.scale  # a crop changes it
        view, sides = shapely.box(*canvas.view), liveries(canvas.look, position)
        seen = [formation for formation in position.formations if formation.body.intersects(view)]
        gap = position.rules.enemy_gap * pen.scale if has_zones(canvas, position) else 0
        auras = _auras(position, seen, pen.scale, gap)
        lettering = lettering_of(canvas, position, pen)
        for aura in auras.values():
            lettering.avoid_line(aura.boundary, 1, busy=False)
        if measured:
            draw_dimensions(canvas, position, pen, lettering)
        if canvas.options.labels:
            lettering = self._name_formations(canvas, pen, lettering, seen, gap)
            self._name_scenery(canvas, pen, lettering)
        lettering.write(pen)
        boxes = [place.box for place in lettering.places]
        for box in (*scaled(boxes, 1 / pen.scale), *(f.body for f in seen[:NAMED])):
            canvas.keep_clear(box.bounds)
        clear = shapely.union_all(boxes)
        draw_scenery(canvas, position, scaled(clear, 1 / pen.scale), pen.zoom)
        over = Sketch()
        for side, aura in auras.items():
            draw_aura(over, aura, sides[side], clear)
        over.stroke(scaled(position.top, pen.scale), ink, 1.1, sharp=True)
        pen.draw(over, shapes.ZONES, "zones")
        for formation in seen:
            sign = formation_sign(formation, pen.scale, sides[formation.side], ink)
            pen.draw(sign, shapes.BODIES, f"formation-{formation.name}")
        draw_markers(canvas, position, pen)

    def _name_scenery(self, canvas: Canvas, pen: Pen, lettering: Lettering) -> None:
        position, look, view = self.position, canvas.look, shapely.box(*canvas.view)
        for objective in position.scenario.objectives[:NAMED] if self.scale is None else ():
            if view.contains(spot := shapely.Point(objective.at)):
                radius = float(np.clip(objective.radius * pen.scale, DIAMOND, _WIDEST_CIRCLE))
                circle = scaled(spot, pen.scale).buffer(radius)
                names.name_spot(lettering, circle, objective.name, Type(7.5, look.ink))
        sides = liveries(look, position)
        for side, zone in zones_by_side(position).items():
            for part in shapely.get_parts(scaled(zone, pen.scale)):
                names.name_zone(lettering, part, side, sides[side])
        names.name_terrain(lettering, look, position, pen.scale)

    def _name_formations(
        self, canvas: Canvas, pen: Pen, room: Lettering, seen: list[Formation], gap: float
    ) -> Lettering:
        """In the largest type in which the names find room. Returns what room they leave."""
        if not 0 < len(seen) <= NAMED:
            return room
        sides = liveries(canvas.look, self.position)
        name = partial(names.name_formations, room, sides, pen.scale, min(gap, 3) + 0.5)
        tries = []
        for size in _NAME_SIZES[len(seen) > _MANY :]:
            tries.append(name({formation: said(formation.name) for formation in seen}, size))
            if tries[-1].cost < _GOOD_ENOUGH:
                break
        # Each smaller size must earn its place.
        naming = tries[np.argmin([tried.cost + 2.5 * n for n, tried in enumerate(tries)])]
        if self.scale is not None and (naming.left_out or len(naming.leaders) > len(seen) / 4):
            in_order = sorted(self.position.formations, key=lambda f: sides[f.side].rank)
            self.numbers.update({formation.name: n for n, formation in enumerate(in_order, 1)})
            naming = name({formation: str(self.numbers[formation.name]) for formation in seen}, 7)
        sketch = Sketch()
        sketch.stroke(naming.leaders, canvas.look.ink, 0.35)
        pen.draw(sketch, shapes.BODIES + 1, "leaders")
        return naming.lettering

    def _key(self, canvas: Canvas) -> None:
        position, ink, view = self.position, canvas.look.ink, shapely.box(*canvas.view)
        sides = liveries(canvas.look, position)
        for side, livery in list(sides.items())[:SIDES_IN_KEY]:
            canvas.own_key(side, SketchKey(sample_sign(None, livery, ink), livery.colour))
        seen = [formation for formation in position.formations if formation.body.intersects(view)]
        for words, sign in keyed_signs(canvas, position, seen).items():
            canvas.own_key(words, SketchKey(sign, ink))
        key_terrain(canvas, position, [p for p in position.terrain if p.shape.intersects(view)])
        key_markers(canvas, position)


def _auras(
    position: Position, seen: list[Formation], scale: float, gap: float
) -> dict[str, BaseGeometry]:
    """By side, in mm: the ground within `gap` mm of the formations that are on the table."""
    sides = by_side(f for f in seen if gap and not arrives_later(f))
    bodies = {side: shapely.union_all([f.body for f in group]) for side, group in sides.items()}
    top = scaled(position.top, scale)
    return {
        side: scaled(body, scale).buffer(gap, quad_segs=6) & top for side, body in bodies.items()
    }


def has_zones(canvas: Canvas, position: Position) -> bool:
    return canvas.shows("zones", len(position.formations) <= _FEW) and position.rules.enemy_gap > 0


def keyed_signs(canvas: Canvas, position: Position, seen: list[Formation]) -> dict[str, Sketch]:
    """What a key says of those formations, each with its sample."""
    if not seen:
        return {}
    ink, symbols = canvas.look.ink, {formation.symbol for formation in seen}
    livery: Livery = next(iter(liveries(canvas.look, position).values()))
    signs: dict[str, Sketch] = {
        words: sample_sign(symbol, livery, ink)
        for symbol, words in SYMBOL_NAMES.items()
        if symbol in symbols
    }
    if late := next(filter(arrives_later, seen), None):
        signs[Message("arrives later")] = sample_sign(late.symbol, livery, ink, later=True)
    if has_zones(canvas, position):
        gap = taped(units_shown(canvas, position), position.rules.enemy_gap)
        signs[Message("{gap} zone", gap=gap)] = aura = Sketch()
        draw_aura(aura, shapely.box(-3, -1.3, 3, 1.3).buffer(2.3), livery)
        aura.add(sample_sign(None, livery, ink), (0, 0), 0.55)
    return signs
