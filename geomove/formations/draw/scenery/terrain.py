"""Drawing a table's terrain, with as much texture as there is room for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.formations.draw import shapes
from geomove.formations.draw.scenery.hues import Hues, chosen_colour, hues_of
from geomove.formations.draw.scenery.samples import (
    SketchKey,
    Sort,
    draw_bar,
    plain_style,
    sample,
    sorts_of,
)
from geomove.formations.draw.scenery.sketch import NOTHING, Sketch, Sketched, scaled
from geomove.formations.draw.scenery.textures import LAYERS, Ground, textured
from geomove.formations.model.geometry import with_area
from geomove.formations.model.landscape import CROSSINGS, WATER
from geomove.formations.model.position import Position
from geomove.formations.model.terrain import Terrain

_MOST_TEXTURED = 200  # pieces in view
_SMALLEST = 6  # square mm of a piece that has a texture
_THINNEST = 0.6  # and mm across
_MOST_AREA = 20_000  # square mm of texture, past which it is drawn coarser
_BEYOND_VIEW = 20  # mm: a large piece is cut this far out, where its new edge does not show
_STEPS = 4  # scales to each doubling, so that pictures of about one size share their textures


class _Part(NamedTuple):
    """A piece as it is drawn, in UD; or all the water, or all the roads, so that they join."""

    name: str
    kind: str
    shape: BaseGeometry
    hues: Hues
    barred: bool


def draw_terrain(
    canvas: Canvas, position: Position, clear: BaseGeometry = NOTHING, zoom: float = 1
) -> None:
    """Textures leave the ground `clear` for words, and are `zoom` times their usual size."""
    plain: dict[tuple[Sort, str], list[BaseGeometry]] = {}
    for piece in (piece for piece in position.terrain if piece.kind is None):
        group = Sort.of(piece), chosen_colour(canvas.look, piece)
        plain.setdefault(group, []).append(piece.shape)
    for (sort, colour), outlines in plain.items():
        gid, zorder = (
            ("impassable", shapes.TERRAIN) if sort.impassable else ("terrain", shapes.PLAIN)
        )
        on_table: Any = shapely.clip_by_rect(outlines, *position.top.bounds)
        canvas.shape(on_table, zorder=zorder, gid=gid, **plain_style(canvas.look, sort, colour))
    parts = _parts(canvas, position)
    water = shapely.union_all([part.shape for part in parts if part.kind in WATER])
    scenery = _Scenery(canvas, parts, water, clear)
    for kind in sorted({part.kind for part in parts}, key=LAYERS.index):
        zorder = shapes.TERRAIN if kind in ("rock", "building") else shapes.SCENERY
        sketch_at = partial(scenery.sketch, kind)
        Sketched(canvas.ax, sketch_at, zorder, f"terrain-{kind}", position.top.bounds, zoom)


def key_terrain(canvas: Canvas, position: Position, pieces: Sequence[Terrain]) -> None:
    look = canvas.look
    for (sort, own_name), [piece, *_] in sorts_of(look, pieces).items():
        colour, words = chosen_colour(look, piece), own_name or sort.words(position)
        if sort.kind is None:
            canvas.key(words, **plain_style(look, sort, colour))
        else:
            canvas.own_key(words, SketchKey(sample(look, piece), colour or look.ink))


def own_ground(position: Position, piece: Terrain) -> BaseGeometry:
    """Where a piece shows, and so where its name belongs: not under a crossing, or in a lake."""
    ground = position.landscape.ground(piece)
    if piece.kind in ("road", "river"):
        kinds = (*WATER, *CROSSINGS) if piece.kind == "road" else ("lake",)
        over = position.landscape.overlapping(ground, kinds)
        ground = with_area(ground - shapely.union_all([other.shape for other in over]))
    return piece.shape if ground.is_empty else ground


def _drawn_shape(position: Position, piece: Terrain) -> BaseGeometry:
    """A ford is its wet part, and a road cuts its way. Water runs on under its crossings."""
    ground = piece.shape if piece.kind in WATER else position.landscape.ground(piece)
    return piece.shape if ground.is_empty else ground


def _parts(canvas: Canvas, position: Position) -> list[_Part]:
    joined: dict[tuple[str, str, Hues, bool], list[BaseGeometry]] = {}
    for piece in position.terrain:
        if piece.kind is not None:
            kind = "river" if piece.kind in WATER else piece.kind
            name = "" if kind in ("river", "road") else piece.name
            hues = hues_of(canvas.look, kind, chosen_colour(canvas.look, piece))
            group = name, kind, hues, Sort.of(piece).barred
            joined.setdefault(group, []).append(_drawn_shape(position, piece))
    return [
        _Part(name, kind, shapely.union_all(group) if group[1:] else group[0], hues, barred)
        for (name, kind, hues, barred), group in joined.items()
    ]


class _Scenery:
    """Sketches the parts that are in view, at whatever size the Axes has."""

    def __init__(
        self, canvas: Canvas, parts: list[_Part], water: BaseGeometry, clear: BaseGeometry
    ) -> None:
        self._ax, self._parts, self._water, self._clear = canvas.ax, parts, water, clear
        self._last: tuple[object, dict[str, Sketch], float] = None, {}, 1

    def sketch(self, kind: str, scale: float) -> tuple[Sketch, float]:
        scale = 2 ** (round(_STEPS * math.log2(scale)) / _STEPS)
        if (view := (scale, *self._ax.viewLim.extents)) != self._last[0]:
            self._last = view, *self._sketches(shapely.box(*view[1:]), scale)
        return self._last[1][kind], self._last[2]

    def _sketches(self, view: BaseGeometry, scale: float) -> tuple[dict[str, Sketch], float]:
        window = view.buffer(_BEYOND_VIEW / scale, join_style="mitre")
        seen = shapely.intersects([part.shape for part in self._parts], view)
        parts = [
            part._replace(shape=with_area(part.shape & window))
            if part.shape.envelope.area > window.area
            else part
            for part, in_view in zip(self._parts, seen, strict=True)
            if in_view
        ]
        area = sum(part.shape.area for part in parts)
        scale = min(scale, math.sqrt(_MOST_AREA / area)) if area else scale
        sketches = {kind: Sketch() for kind in LAYERS}
        flat: dict[tuple[str, Hues, bool], list[BaseGeometry]] = {}
        for part in parts:
            shape = scaled(part.shape, scale)
            roomy = shape.area > max(_SMALLEST, _THINNEST * shape.length / 2)
            if not roomy or len(parts) > _MOST_TEXTURED:
                flat.setdefault((part.kind, part.hues, part.barred), []).append(shape)
                continue
            sketches[part.kind].add(textured(part.kind, part.name, self._ground(part, scale)))
            if part.barred:
                draw_bar(sketches[part.kind], shape, part.hues)
        for (kind, hues, barred), outlines in flat.items():
            sketches[kind].stroke(outlines, hues.line, 1 if barred else 0.4, fill=hues.flat)
        return sketches, scale

    def _ground(self, part: _Part, scale: float) -> Ground:
        near = part.shape.envelope.buffer(2 / scale, join_style="mitre")
        water = self._water & near if part.kind in CROSSINGS else NOTHING
        shape, water, clear = (
            NOTHING if shape.is_empty else scaled(shape, scale)
            for shape in (part.shape, with_area(water), self._clear & near)
        )
        return Ground(shape.simplify(0.02), part.hues, water, clear)
