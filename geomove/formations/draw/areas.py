"""Drawing ground: where a formation can land, where a side can charge, and where it is safe."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
import shapely
from matplotlib.colors import to_rgba
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import tint
from geomove.core.words import Message, joined, rule_name
from geomove.formations.draw import shapes
from geomove.formations.draw.table import close_in, draw_table, on_table
from geomove.formations.model import limits
from geomove.formations.model.geometry import Floats, Pose
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.rules.book import entry

_CUT_OFF = (
    ("#cc79a7", "\\\\\\\\"), ("#b07800", "...."), ("#555555", "||||"), ("#56b4e9", "----"),
    ("#c81e3c", "++++"), ("#7a5195", "ooo"), ("#d55e00", "///"),
)  # fmt: skip
_ROSES_ACROSS, _PETALS = 14, 16
_DEEPEST = 4  # chargers at one spot, past which the shade is the same
_CONTROL_HATCHES = ("", "/", "\\", "|", "-")  # in print
_MOST_DOTS = 20_000


def draw_reach(
    canvas: Canvas,
    position: Position,
    name: str,
    region: BaseGeometry,
    poses: Floats,
    covered: Callable[[], BaseGeometry],
    cut_off: Callable[[], Mapping[str, BaseGeometry]],
) -> None:
    """`poses` are legal landings, as rows of x, y and facing."""
    mover, look = position[name], canvas.look
    draw_table(canvas, position, mover)
    region = on_table(position, region)
    shown = [mover.body, region]
    colour, strength = (look.ink, 0.11) if look.in_print else (look.legal, 0.36)
    if canvas.shows("covered", usually=True):
        _area(
            canvas,
            Message("its body can cover"),
            covered(),
            to_rgba(colour, strength / 3),
            tint(colour, 0.45),
        )
        shown.append(covered())
    draw_good_ground(canvas, Message("the middle of its front can land"), region)
    if canvas.shows("rules"):
        for (rule, part), (hue, hatch) in zip(cut_off().items(), cycle(_CUT_OFF)):
            hue = look.ink if look.in_print else hue
            fill = to_rgba(hue, 0 if look.in_print else 0.25)
            shown.append(on_table(position, part))
            why = rule_name(rule, entry(position, rule).words)
            _area(canvas, Message("cut off: {rule}", rule=why), shown[-1], fill, hue, hatch=hatch)
    if canvas.shows("facings"):
        _facings(canvas, poses)
    close_in(canvas, position, shown)


def draw_threats(canvas: Canvas, position: Position, regions: Mapping[str, BaseGeometry]) -> None:
    draw_table(canvas, position, zones=False)
    look = canvas.look
    depths = _by_count([region for region in regions.values() if not region.is_empty])
    for count, area in enumerate(_exactly(depths), 1):
        share = (count - 1) / (_DEEPEST - 1)
        fill = to_rgba(look.ink, 0.1 + 0.45 * share) if look.in_print else look.shades(share, 0.75)
        _area(canvas, _chargers(count), area, fill, tint(look.ink, 0.5))


def draw_control(
    canvas: Canvas, position: Position, regions: Mapping[str, Mapping[str, BaseGeometry]]
) -> None:
    """Each side's ground in its own colour, or hatch: the more chargers, the darker."""
    draw_table(canvas, position, zones=False)
    look, looks, reached = canvas.look, shapes.side_looks(position), []
    # The wash of a deployment zone would pass for a shade of the map, so only its edge is left.
    canvas.shape(position.top, fc=look.ground, lw=0, zorder=shapes.GROUND)
    for rank, (side, own) in enumerate(regions.items()):
        depths = _by_count([region for region in own.values() if not region.is_empty])
        colour = look.side_colour(looks[side])
        for count, area in enumerate(_exactly(depths), 1):
            words = joined([side, _chargers(count)], ": ")
            hatch = look.in_print and _CONTROL_HATCHES[rank % len(_CONTROL_HATCHES)] * (count + 1)
            fill = to_rgba(colour, 0 if hatch else 0.04 + count * (0.1 if look.in_print else 0.14))
            _area(canvas, words, area, fill, tint(colour, 0.7), linewidth=0.3, hatch=hatch or None)
        reached.append(depths[0])
    contested, outline = _by_count(reached)[1], {"linewidth": 1.2, "zorder": shapes.ZONES}
    _area(canvas, Message("contested"), contested, "none", look.ink, **outline)


def _chargers(count: int) -> str:
    if count == _DEEPEST:
        return Message("{count} chargers or more", count=count)
    return Message.plural("{count} charger", "{count} chargers", count=count)


def _exactly(depths: Sequence[BaseGeometry]) -> list[BaseGeometry]:
    """Each of the nested `depths` less the next, so that the terrain shows through them all."""
    return [*(outer - inner for outer, inner in pairwise(depths)), depths[-1]]


def draw_safety(
    canvas: Canvas,
    position: Position,
    name: str,
    region: BaseGeometry,
    safe: Sequence[Pose],
    exposed: Sequence[Pose],
) -> None:
    """A dot at each landing tried, with a tick for its facing."""
    mover, look = position[name], canvas.look
    draw_table(canvas, position, mover)
    draw_good_ground(canvas, Message("safe ground"), region)
    kinds: tuple[tuple[str, Sequence[Pose], dict[str, Any]], ...] = (
        (
            Message("safe"),
            safe,
            {"marker": "o", "ms": 5, "mfc": "white", "mew": 1.3, "color": look.legal},
        ),
        (
            Message("can be charged"),
            exposed,
            {"marker": "X", "ms": 6.5, "mew": 0, "color": look.illegal},
        ),
    )
    for words, poses, style in kinds:
        ticks = [(pose.point, pose.moved(forward=0.35).point) for pose in poses]
        shapes.strokes(canvas, ticks, color=style["color"], lw=0.9, zorder=shapes.MARKS)
        shapes.dots(canvas, [pose.point for pose in poses], **style)
        canvas.key(words, line=True, ls="", **style)
    spots = shapely.MultiPoint([pose.point for pose in (*safe, *exposed)])
    close_in(canvas, position, [mover.body, spots, *_within_a_charge(position, mover, spots)])


def draw_good_ground(canvas: Canvas, words: str, region: BaseGeometry) -> None:
    look = canvas.look
    colour, strength = (look.ink, 0.11) if look.in_print else (look.legal, 0.36)
    _area(canvas, words, region, to_rgba(colour, 0.8 * strength), colour)


def _within_a_charge(
    position: Position, mover: Formation, area: BaseGeometry
) -> list[BaseGeometry]:
    """The bodies of the enemies that are about a charge from `area`, and so belong in a picture."""
    moves = position.motion.march
    near = position.enemies(mover, area, moves * limits.MOVE)
    return [enemy.body for enemy in near if enemy.body.distance(area) < moves * enemy.move + 1]


def draw_landings(canvas: Canvas, position: Position, name: str, points: Floats) -> None:
    mover = position[name]
    draw_table(canvas, position, mover)
    points = points[:: len(points) // _MOST_DOTS + 1]
    style = {"marker": "o", "mew": 0, "color": canvas.look.legal}
    size = float(np.clip(90 / np.sqrt(len(points) + 1), 1.2, 4))
    shapes.dots(canvas, points, ms=size, alpha=0.6, **style)
    canvas.key(Message("legal landing"), line=True, ls="", ms=4, **style)
    close_in(canvas, position, [mover.body, shapely.MultiPoint(points)])


def _area(
    canvas: Canvas, words: str, area: BaseGeometry, fill: Any, edge: str, **more: Any
) -> None:
    style = {"facecolor": fill, "edgecolor": edge, "linewidth": 0.6, "zorder": shapes.AREAS} | more
    if parts := [part for part in shapely.get_parts(area) if part.area]:
        canvas.shape(parts, gid="area-" + words, **style)
        canvas.key(words, **style)


def _by_count(regions: Sequence[BaseGeometry]) -> list[BaseGeometry]:
    """The ground that lies in at least one of `regions`, in at least two, and so on."""
    tree = shapely.STRtree(regions)
    layers: list[list[BaseGeometry]] = [[] for _ in range(_DEEPEST)]
    for index, region in enumerate(regions):
        depths = [region] + [shapely.Polygon()] * (_DEEPEST - 1)
        for earlier in (other for other in tree.query(region) if other < index):
            for count in range(_DEEPEST - 1, 0, -1):
                shared = depths[count - 1].intersection(regions[earlier]).buffer(0)
                depths[count] = depths[count].union(shared)
        for layer, depth in zip(layers, depths, strict=True):
            layer.append(depth)
    return [shapely.union_all(layer) for layer in layers]


def _facings(canvas: Canvas, poses: Floats) -> None:
    """A rose at each point of a grid, with a petal for each way that it can face there."""
    spacing = max(float(np.ptp(poses[:, :2], axis=0).max()) / _ROSES_ACROSS, 0.5)
    spots = np.rint((poses[:, :2] - poses[0, :2]) / spacing) * spacing + poses[0, :2]
    near = np.hypot(*(poses[:, :2] - spots).T) < max(spacing / 4, 0.15)
    petals = np.rint(poses[:, 2] / 360 * _PETALS) % _PETALS * 2 * np.pi / _PETALS
    roses = np.unique(np.column_stack([spots, petals])[near], axis=0)
    centres, ways = roses[:, :2], np.column_stack([np.sin(roses[:, 2]), np.cos(roses[:, 2])])
    style = {"color": canvas.look.ink, "lw": 0.6}
    lines = np.stack([centres, centres + 0.42 * spacing * ways], axis=1)
    shapes.strokes(canvas, lines, zorder=shapes.ZONES, **style)
    shapes.dots(canvas, centres, marker="o", ms=2.2, mew=0, zorder=shapes.ZONES, **style)
    canvas.key(Message("facings there"), line=True, marker="o", ms=2.2, **style)
