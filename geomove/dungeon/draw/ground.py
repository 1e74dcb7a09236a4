"""Drawing the map and the figures. Each square is centred on its (column, row)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.labels import Bounds
from geomove.core.draw.look import side_indices, tint
from geomove.core.fields import Square
from geomove.core.words import Message, lines
from geomove.dungeon.grid import Grid, Mask
from geomove.dungeon.pieces import AHEAD, Edge, Figure
from geomove.dungeon.scene import Scene

RADIUS = 0.33
_WHOLE_MAP = 24  # squares across, up to which a move is shown on the whole map
_RULED = 100  # and up to which the lines between squares can be told apart
_DETAILED = 10_000  # squares of one kind, past which they are mere pixels
_COLOURS = {"rock": "#6f6a63", "furniture": "#cfa872", "bones": "#e6e0cf", "door": "#a8691e"}
_GREYS = {"rock": "#666666", "furniture": "#dcdcdc", "bones": "#eeeeee", "door": "#ffffff"}
_KEYS = {"rock": Message("rock"), "furniture": Message("furniture"), "bones": Message("bones")}
_BONE = np.array([(-0.17, -0.13), (0.17, 0.13)])


def scene(
    canvas: Canvas,
    scene: Scene,
    subject: Figure | None = None,
    near: Sequence[Square] = (),
    own_arcs: bool = False,
    usual_arcs: bool = True,
    without: Figure | None = None,
) -> None:
    """Draw everything that stands still.

    With a `subject`, the arcs are those that stop it or else its own, and a large map closes in on
    it and on the squares `near`.
    """
    grid = scene.grid
    canvas.frame_grid(grid.width, grid.height, margin=2)
    span = float(max(grid.width, grid.height))
    if subject and span > _WHOLE_MAP:
        left, top, right, bottom = focus = bounds(clamped(grid, [subject.at, *near]))
        canvas.focus(focus)
        span = span if canvas.options.crop is False else max(right - left, bottom - top)
    with canvas.group("figures"):
        _figures(canvas, scene, [figure for figure in scene.figures if figure != without])
    shown = [f for f in scene.figures if not subject or scene.stops(f, subject)]
    with canvas.group("arcs"):
        _arcs(canvas, scene, [subject] if subject and own_arcs else shown, usual_arcs, own_arcs)
    close = span <= _RULED or not isinstance(canvas.options.crop, bool | None)
    with canvas.group("ground"):
        _ground(canvas, grid, canvas.shows("grid", usually=close))
    with canvas.group("walls"):
        _barriers(canvas, grid, 2.6 if close else 0.6)


def bounds(squares: ArrayLike) -> Bounds:
    (left, top), (right, bottom) = np.min(squares, axis=0) - 0.5, np.max(squares, axis=0) + 0.5
    return left, top, right, bottom


def clamped(grid: Grid, squares: Sequence[Square]) -> Any:
    """`squares`, with any that are off the map brought to its rim."""
    return np.clip(
        np.reshape(squares, (-1, 2)), (-0.5, -0.5), (grid.width - 0.5, grid.height - 0.5)
    )


def tiles(squares: Iterable[Square], half: float = 0.5) -> Any:
    x, y = np.reshape(list(squares), (-1, 2)).T
    return shapely.box(x - half, y - half, x + half, y + half)


def region(squares: Iterable[Square], inset: float) -> BaseGeometry:
    return shapely.union_all(tiles(squares)).buffer(-inset, join_style="mitre")


def side_looks(scene: Scene) -> dict[str, int]:
    # Heroes first, so that a side keeps its colour while figures come and go.
    figures = sorted(scene.figures, key=lambda figure: (figure.kind != "hero", figure.side))
    return side_indices([figure.side for figure in figures])


def nose(at: Square, facing: str) -> shapely.Polygon:
    """The arrowhead that shows which way a figure faces."""
    across, down = AHEAD[facing]
    outline = np.array([(0.5, 0), (0.14, 0.24), (0.14, -0.24)])
    return shapely.Polygon(outline @ [(across, down), (-down, across)] + at)


def bodies(canvas: Canvas, figures: Sequence[Figure], side: int) -> list[Artist]:
    """Figures of one side, each a disc with a nose."""
    style: dict[str, Any] = canvas.look.side(side) | {"linewidth": 1.2}
    discs = [shapely.Point(figure.at) for figure in figures]
    noses = [nose(figure.at, figure.facing) for figure in figures]
    return [
        canvas.shape(list(shapely.buffer(discs, RADIUS)), zorder=8, **style),
        canvas.shape(noses, facecolor=style["edgecolor"], edgecolor="white", lw=0.5, zorder=9),
    ]


def _figures(canvas: Canvas, scene: Scene, figures: Sequence[Figure]) -> None:
    canvas.sides, canvas.owners = side_looks(scene), {f.name: f.side for f in scene.figures}
    for side, index in canvas.sides.items():
        if own := [figure for figure in figures if figure.side == side]:
            bodies(canvas, own, index)
        style: dict[str, Any] = canvas.look.side(index) | {"linewidth": 1.2}
        canvas.key(side, **style)
    for figure in figures:
        x, y = figure.at
        tip = nose(figure.at, figure.facing).bounds
        body = (x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS)
        canvas.piece(figure.name, (x - 1.5, y - 1.5, x + 1.5, y + 1.5))
        canvas.keep_clear(body)
        canvas.keep_clear(tip)
        notes = [Message.plural("{count} wound", "{count} wounds", count=figure.wounds)]
        notes = notes * bool(figure.wounds) + [Message("has moved")] * scene.has_moved(figure)
        canvas.label(lines(figure.name, notes), figure.at, beside=body)


def _arcs(canvas: Canvas, scene: Scene, figures: list[Figure], front: bool, rear: bool) -> None:
    look, looks, both = canvas.look, side_looks(scene), canvas.shows("arcs")
    layers = {"front": canvas.shows("front", front), "rear": canvas.shows("rear", rear)}
    for layer in (layer for layer, shown in layers.items() if shown or both):
        for side in dict.fromkeys(figure.side for figure in figures):
            colour = look.side_colour(looks[side])
            style: dict[str, Any] = {"edgecolor": colour, "linewidth": 0.8, "facecolor": "none"}
            if layer == "rear":
                style |= {"linestyle": ":", "hatch": "..", "edgecolor": tint(colour, 0.7)}
            elif look.in_print:
                style |= {"hatch": "\\\\\\" if looks[side] % 2 else "///", "edgecolor": look.accent}
            else:
                style |= {"facecolor": (colour, 0.16)}
            arcs = [scene.arc(f, layer == "rear") for f in figures if f.side == side]
            if regions := [region(arc, 0.06) for arc in arcs if arc]:
                canvas.shape(regions, zorder=3, **style)
                front_key = Message("front arc, {side}", side=side)
                rear_key = Message("rear arc, {side}", side=side)
                canvas.key(rear_key if layer == "rear" else front_key, **style)


def _ground(canvas: Canvas, grid: Grid, ruled: bool) -> None:
    look = canvas.look
    usual = _GREYS if look.in_print else _COLOURS
    if ruled:
        canvas.rule_grid(0.5, zorder=2)
    for kind, detail in (("rock", _rock), ("furniture", _furniture), ("bones", _bones)):
        mask, colour = grid.where(kind), look.part(kind, usual[kind])
        if np.count_nonzero(mask) > _DETAILED:
            palette = (to_rgba_array(["none", colour]) * 255).astype(np.uint8)
            extent = (-0.5, grid.width - 0.5, grid.height - 0.5, -0.5)
            canvas.ax.imshow(palette[mask.view(np.uint8)], extent=extent, origin="upper", zorder=4)
            canvas.key(_KEYS[kind], facecolor=colour)
        elif mask.any():
            detail(canvas, mask, colour)


def _rock(canvas: Canvas, mask: Mask, colour: str) -> None:
    # One box for each run along a row.
    rows, ends = np.nonzero(np.diff(np.pad(mask, ((0, 0), (1, 1)))))
    boxes = shapely.box(ends[::2] - 0.5, rows[::2] - 0.5, ends[1::2] - 0.5, rows[::2] + 0.5)
    canvas.shape(list(boxes), facecolor=colour, edgecolor=colour, linewidth=0.3, zorder=4)
    canvas.key(_KEYS["rock"], facecolor=colour)


def _furniture(canvas: Canvas, mask: Mask, colour: str) -> None:
    style: dict[str, Any] = {"facecolor": colour, "edgecolor": tint(canvas.look.ink, 0.7)}
    style |= {"linewidth": 0.8, "hatch": "---"}
    canvas.shape(tiles(np.argwhere(mask.T), 0.4), zorder=4, **style)
    canvas.key(_KEYS["furniture"], **style)


def _bones(canvas: Canvas, mask: Mask, colour: str) -> None:
    knobs = shapely.multipoints(
        [end + way for end in _BONE for way in ((0.03, -0.04), (-0.03, 0.04))]
    )
    bone = shapely.LineString(_BONE).buffer(0.035, 2).union(knobs.buffer(0.055, 3))
    crossed = bone.union(shapely.transform(bone, lambda points: points * (-1, 1)))
    outline = shapely.get_coordinates(crossed.exterior)
    piles: Any = shapely.polygons(outline + np.argwhere(mask.T)[:, None])
    ink = canvas.look.ink
    canvas.shape(piles, facecolor="white", edgecolor=ink, linewidth=0.6, zorder=5)
    canvas.key(
        _KEYS["bones"], line=True, marker=outline, ms=10, ls="", mfc="white", mec=ink, mew=0.6
    )


def _barriers(canvas: Canvas, grid: Grid, width: float) -> None:
    ink = canvas.look.ink
    if grid.walls:
        walls = _along(grid.walls, -0.5, 0.5)
        canvas.lines(walls, colors=ink, linewidths=width, capstyle="projecting", zorder=6)
        canvas.key(Message("wall"), line=True, color=ink, linewidth=2.6)
    wood = (_GREYS if canvas.look.in_print else _COLOURS)["door"]
    for words, is_open, leaf in (
        (Message("shut door"), False, {"facecolor": wood, "linewidth": 1.0}),
        (Message("open door"), True, {"facecolor": "none", "linewidth": 0.7, "ls": (0, (2, 2))}),
    ):
        if edges := [door.between for door in grid.doors if door.open == is_open]:
            style: dict[str, Any] = {"edgecolor": ink, **leaf}
            leaves = shapely.linestrings(_along(edges, -0.46, 0.46))
            leaves = shapely.buffer(leaves, 0.09, cap_style="flat")
            canvas.shape(leaves, zorder=6.5, **style)
            canvas.key(words, **style)


def _along(edges: Sequence[Edge], start: float, end: float) -> Any:
    """A segment on each edge, measured from its middle."""
    a, b = np.array(edges, float).swapaxes(0, 1)
    middle, along = (a + b) / 2, (b - a)[:, ::-1]
    return np.stack([middle + start * along, middle + end * along], axis=1)
