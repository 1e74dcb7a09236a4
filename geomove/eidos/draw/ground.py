"""The map itself: terrain, names, places, beings, the adjacency graph and untidy spots."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.labels import Bounds
from geomove.core.draw.look import FONT_SIZE, tint
from geomove.core.fields import Point
from geomove.core.names import folded
from geomove.core.words import Message
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import Being, terrain_words
from geomove.eidos.untidy import KINDS, Spot

FEW = 120  # Eidos or beings: up to this many, each has room for its name

# A colour, and a hatch for print. Other terrains take the spare ones in turn.
_TERRAINS = {
    "land": ("#f0e4bc", ""),
    "sea": ("#cfe6f5", ".."),
    "forest": ("#b9d8b0", "//"),
    "hills": ("#dcc3a1", "\\\\"),
    "mountain": ("#cfc9c4", "xx"),
}
_SPARE = (("#e6c9dc", "||"), ("#c4e0d8", "--"), ("#f3cfae", "++"), ("#d3d0ec", "oo"))
_MOST_KEYS = 12
# A marker, and the index of a side's colour.
_STANCES = {"character": ("o", 0), "friendly": ("s", 2), "neutral": ("D", 4), "hostile": ("^", 1)}
_KEYS = {
    "place": Message.within("Eido", "place"),
    "character": Message("character"),
    "friendly": Message.within("being", "friendly"),
    "neutral": Message.within("being", "neutral"),
    "hostile": Message.within("being", "hostile"),
    "friendly, not active": Message("friendly, not active"),
    "neutral, not active": Message("neutral, not active"),
    "hostile, not active": Message("hostile, not active"),
}
# A line's style, and its key.
_EDGES = {
    "border": ("-", Message("adjacent by a border")),
    "corner": (":", Message("adjacent by a corner")),
    "link": ("--", Message("adjacent by a link")),
}


def world(canvas: Canvas, atlas: Atlas, beings: Sequence[Being], with_graph: bool = False) -> None:
    ground = atlas.ground
    left, bottom, right, top = shapely.total_bounds(ground.shapes)
    edge = 0.015 * max(right - left, top - bottom)
    typical = float(np.median(np.sqrt(shapely.area(ground.shapes))))
    canvas.frame((left - edge, bottom - edge, right + edge, top + edge), typical / 2)
    if canvas.options.crop is not None:
        for eido in atlas.eidos:
            canvas.piece(eido.name, atlas.bounds(eido.name))
    for eido in atlas.eidos if canvas.options.notes else ():
        canvas.spot(eido.name, shapely.Point(atlas.centre(eido.name)))
    with canvas.group("eidos"):
        _terrain(canvas, atlas)
    if canvas.shows("graph", with_graph):
        with canvas.group("graph"):
            _graph(canvas, atlas)
    if len(atlas.eidos) <= FEW:
        for eido in atlas.eidos:
            name(canvas, atlas, eido.name)
    with canvas.group("beings"):
        _contents(canvas, atlas, beings)


def name(canvas: Canvas, atlas: Atlas, eido: str) -> None:
    """Write an Eido's name just above its centre, which is kept for arrows and figures."""
    x, y = atlas.centre(eido)
    above = (x, y + 0.12 * _room(atlas, eido))
    canvas.label(eido, above, (x, y, *above), fontstyle="italic", bbox=_backing(canvas))


def spots(canvas: Canvas, atlas: Atlas, spots: Sequence[Spot]) -> None:
    if spots:
        ring: dict[str, Any] = {"marker": "o", "ms": 11, "mfc": "none", "mew": 1.5, "ls": ""}
        ring["mec"] = canvas.look.illegal
        canvas.ax.plot(*np.transpose([spot.at for spot in spots]), zorder=9, **ring)
        canvas.key(Message("untidy spot"), line=True, **ring)
    radius = np.ptp(atlas.ground.bounds.reshape(-1, 2), axis=0).max() / 80
    for spot in spots if len(spots) <= FEW // 4 else ():
        box = _around(spot.at, radius)
        canvas.keep_clear(box)
        canvas.label(KINDS[spot.kind], spot.at, box, 1, color=canvas.look.illegal)


def _terrain(canvas: Canvas, atlas: Atlas) -> None:
    look, shapes = canvas.look, atlas.ground.shapes
    by_terrain = defaultdict(list)
    for index, eido in enumerate(atlas.eidos):
        by_terrain[folded(eido.terrain)].append(index)
    spare = cycle([*_SPARE, *(v for k, v in list(_TERRAINS.items())[2:] if k not in by_terrain)])
    by_look = defaultdict(list)
    for terrain, indices in by_terrain.items():
        colour, hatch = _TERRAINS.get(terrain) or next(spare)
        by_look[colour, hatch, look.part(terrain, "")].append(indices)
    for (colour, hatch, chosen), groups in by_look.items():
        style: dict[str, Any] = {"facecolor": colour, "edgecolor": look.faint}
        if look.in_print:
            style = {"facecolor": "white", "edgecolor": tint(look.ink, 0.5), "hatch": hatch or None}
        style["facecolor"] = chosen or style["facecolor"]
        canvas.shape(shapes[np.concatenate(groups)], linewidth=0, zorder=1, **style)
        for indices in groups if len(by_terrain) <= _MOST_KEYS else ():
            canvas.key(terrain_words(atlas.eidos[indices[0]].terrain), linewidth=0.5, **style)
    width = float(np.clip(12 / len(shapes) ** 0.5, 0.05, 0.8))
    canvas.shape(shapes, fill=False, edgecolor=tint(look.ink, 0.65), linewidth=width, zorder=2)


def _graph(canvas: Canvas, atlas: Atlas) -> None:
    centres, colour = atlas.ground.centres, canvas.look.side_colour(0)
    scale = float(np.clip(15 / len(centres) ** 0.5, 0.1, 1))
    by_kind = defaultdict(list)
    for one, other, edge in atlas.graph.edges(data=True):
        by_kind[edge["kind"]].append((atlas.index[one], atlas.index[other]))
    for kind, pairs in by_kind.items():
        dashes, key = _EDGES[kind]
        style: dict[str, Any] = {"color": colour, "linestyle": dashes}
        lines = LineCollection(list(centres[pairs]), linewidth=0.9 * scale, zorder=3, **style)
        canvas.ax.add_collection(lines, autolim=False)
        canvas.key(key, line=True, linewidth=0.9, **style)
    canvas.ax.plot(*centres.T, "o", ms=4 * scale, mew=0, color=colour, zorder=3)


def _contents(canvas: Canvas, atlas: Atlas, beings: Sequence[Being]) -> None:
    """Places and beings, side by side under the centres of their Eidos."""
    held = defaultdict(list)
    for eido in atlas.eidos:
        if eido.place:
            held[eido.name].append((eido.place, "place"))
    for being in beings:
        canvas.piece(being.name, atlas.bounds(being.at))
        held[being.at].append((being.name, _stance(being)))

    small, backing = FONT_SIZE - 1, _backing(canvas)
    named = sum(map(len, held.values())) <= FEW
    by_key = defaultdict(list)
    for eido_name, items in held.items():
        room = _room(atlas, eido_name)
        for (text, key), at in zip(items, _seats(atlas, eido_name, room, len(items)), strict=True):
            by_key[key].append(at)
            if named:
                box = _around(at, room / 9)
                canvas.keep_clear(box)
                weight = "normal" if key == "place" else "bold"
                canvas.label(text, at, box, fontsize=small, fontweight=weight, bbox=backing)
    for key, points in by_key.items():
        marker = _marker(canvas, key)
        canvas.ax.plot(*np.transpose(points), zorder=8, **marker)
        canvas.key(_KEYS[key], line=True, **marker)


def seat_of(atlas: Atlas, beings: Sequence[Being], being: Being) -> tuple[Point, float]:
    """Where a being's marker is drawn in its Eido, and how much room that Eido has."""
    sharing = [other.name for other in beings if other.at == being.at]
    first, room = bool(atlas.by_name[being.at].place), _room(atlas, being.at)
    return _seats(atlas, being.at, room, first + len(sharing))[
        first + sharing.index(being.name)
    ], room


def token(canvas: Canvas, being: Being, at: Point) -> Artist:
    """One being's marker by itself, a little larger than on the map."""
    marker: dict[str, Any] = _marker(canvas, _stance(being)) | {"ms": 10, "zorder": 10}
    return canvas.ax.plot(*at, scalex=False, scaley=False, **marker)[0]


def _stance(being: Being) -> str:
    stance = being.attitude + ", not active" * (not being.active)
    return "character" if being.kind == "character" else stance


def _marker(canvas: Canvas, key: str) -> dict[str, Any]:
    look = canvas.look
    style = {"ls": "", "mec": look.ink, "mew": 0.7}
    if key == "place":
        return style | {"marker": "*", "ms": 11, "mfc": look.accent}
    stance, _, asleep = key.partition(",")
    marker, side = _STANCES[stance]
    fill = "white" if asleep else look.side_colour(side)
    return style | {"marker": marker, "ms": 6 if marker in "sD" else 7.5, "mfc": fill}


def _seats(atlas: Atlas, eido: str, room: float, count: int) -> list[Point]:
    """Points on an arc under the Eido's centre."""
    x, y = atlas.centre(eido)
    angles = (np.arange(count) - (count - 1) / 2) * min(1.5, 4.6 / count)
    return [(x + 0.62 * room * np.sin(a), y - 0.62 * room * np.cos(a)) for a in angles]


def _around(at: Point, radius: float) -> Bounds:
    return at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius


def _room(atlas: Atlas, eido: str) -> float:
    """How far it is from the Eido's centre to its outline."""
    return float(atlas.shape(eido).boundary.distance(shapely.Point(atlas.centre(eido))))


def _backing(canvas: Canvas) -> dict[str, Any]:
    """Hatching needs to be blanked out behind words; a flat colour hardly does."""
    alpha = 0.9 if canvas.look.in_print else 0.45
    return {"boxstyle": "round,pad=0.1", "fc": "white", "ec": "none", "alpha": alpha}
