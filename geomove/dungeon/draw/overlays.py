"""What results add to the picture of a map: paths, reach and free attacks."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import shapely
from matplotlib.markers import MarkerStyle

from geomove.core.draw.canvas import Canvas, MovingPiece
from geomove.core.draw.look import FONT_SIZE
from geomove.core.fields import Square
from geomove.core.verdict import Violation
from geomove.core.words import Message, joined, rule_name
from geomove.dungeon.draw.ground import RADIUS, bodies, bounds, clamped, nose, side_looks, tiles
from geomove.dungeon.fights import Bout
from geomove.dungeon.pieces import Figure
from geomove.dungeon.scene import Scene

_NUMBERED = 26  # squares across, up to which a number fits in each
# Each mark of reach has a shape and a place in the square of its own.
_MARKS = (
    ("o", (-1, -1)),
    ("s", (1, -1)),
    ("^", (-1, 1)),
    ("X", (1, 1)),
    ("v", (0, 1)),
    ("P", (0, -1)),
    ("d", (-1, 0)),
    ("*", (1, 0)),
)
_FAULTS = {
    "not-adjacent": Message("not adjacent"),
    "too-far": Message("too far"),
    "blocked": Message.within("square", "blocked"),
    "corner": Message("cuts a corner"),
    "must-stop": Message("had to stop"),
    "breakaway": Message("still in a front arc"),
    "already-moved": Message("has moved already"),
    "no-bones": Message("no bones here"),
    "occupied": Message.within("square", "occupied"),
}
_ANGLES = np.radians(np.arange(22.5, 360, 45))
_OCTAGON = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def route(
    canvas: Canvas,
    scene: Scene,
    mover: Figure,
    legs: Sequence[Sequence[Square]],
    facing: str,
    legal: bool = True,
) -> None:
    """A path, with the end of each activation marked, and the figure's outline where it ends."""
    look = canvas.look
    colour = look.legal if legal else look.illegal
    points = clamped(scene.grid, [mover.at, *(square for leg in legs for square in leg)])
    style: dict[str, Any] = {"color": colour, "linewidth": 2, "linestyle": "-" if legal else "--"}
    numbered = canvas.shows("steps", usually=len(legs) > 1 and _fits(points, 2 * _NUMBERED))
    if len(points) > 1:
        dots = {"marker": "o" if _fits(points, 2 * _NUMBERED) else "", "ms": 4, **style}
        canvas.ax.plot(*points.T, zorder=7, scalex=False, scaley=False, **dots)
        canvas.key(Message("path") if legal else Message("illegal path"), line=True, **style)
    for step, (x, y) in enumerate(points[1:200], 1):
        canvas.spot(Message("step {n}", n=step), shapely.Point(x, y))
        canvas.keep_clear((x - 0.3, y - 0.3, x + 0.3, y + 0.3))
    if legal:
        end = tuple(points[-1])
        canvas.keep_clear(bounds([end]))
        ghost = {"edgecolor": colour, "linewidth": 1.2, "zorder": 7.5}
        canvas.shape(shapely.Point(end).buffer(RADIUS), facecolor="white", ls="--", **ghost)
        canvas.shape(nose(end, facing), facecolor="white", **ghost | {"zorder": 10})
    if numbered:
        marks = [leg[-1] for leg in legs] if len(legs) > 1 else points[1:]
        ring = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": colour}
        for number, square in enumerate(marks, 1):
            _number(canvas, number, square, bbox=ring, zorder=11)
        if len(legs) > 1:
            canvas.key(
                Message("activation ends"), line=True, marker="o", ls="", mfc="white", mec=colour
            )


def moving_piece(
    canvas: Canvas, scene: Scene, mover: Figure, path: Sequence[Square]
) -> MovingPiece:
    return MovingPiece.along(
        bodies(canvas, [mover], side_looks(scene)[mover.side]), [mover.at, *path]
    )


def faults(
    canvas: Canvas,
    scene: Scene,
    start: Square,
    path: Sequence[Square],
    violations: Iterable[Violation],
) -> None:
    """A cross on each step that breaks a rule, or on the start if the fault is no step's."""
    by_square: dict[Square, dict[str, None]] = {}
    for violation in violations:
        by_square.setdefault([start, *path][violation.step or 0], {})[violation.rule] = None
    for square, rules in by_square.items():
        cross(canvas, scene, square, joined(rule_name(rule, _FAULTS[rule]) for rule in rules))


def cross(canvas: Canvas, scene: Scene, square: Square, words: str) -> None:
    [(x, y)], colour = clamped(scene.grid, [square]), canvas.look.illegal
    style: dict[str, Any] = {"marker": "X", "markersize": 12, "mfc": colour, "mec": "white"}
    canvas.ax.plot(x, y, zorder=12, scalex=False, scaley=False, **style)
    canvas.label(words, (x, y), (x - 0.25, y - 0.25, x + 0.25, y + 0.25), 1, color=colour)


def attacks(canvas: Canvas, bouts: Sequence[Bout]) -> None:
    """An arrow from each attacker to the figure that it strikes."""
    if not canvas.shows("attacks", usually=True) or not bouts:
        return
    arrows = []
    outline = np.array([(-0.25, 0.045), (0, 0.045), (0, 0.14), (0.25, 0)])
    outline = np.vstack([outline, outline[-2::-1] * (1, -1)])
    for bout in bouts:
        start, end = np.array(bout.attacker.at), np.array(bout.defender.at)
        across, down = (end - start) / np.hypot(*(end - start))
        # To its own right, so that two figures can strike at each other.
        placed = (outline + np.array((0, 0.17))) @ [(across, down), (-down, across)]
        arrows.append(shapely.Polygon(placed + (start + end) / 2))
        canvas.keep_clear(arrows[-1].bounds)
    colour = canvas.look.illegal
    canvas.shape(arrows, facecolor=colour, edgecolor="white", linewidth=0.7, zorder=12)
    canvas.key(Message("free attack"), line=True, marker=outline, ms=13, ls="", mfc=colour, mew=0)


def reach(
    canvas: Canvas, scene: Scene, costs: Mapping[Square, int], stops: Collection[Square]
) -> None:
    """Squares shaded and numbered by steps, with a stop sign where the move must end."""
    look, most = canvas.look, max(costs.values())
    numbered = canvas.shows("steps", usually=_fits(list(costs), _NUMBERED))
    for steps in range(1, most + 1):
        squares = [square for square, cost in costs.items() if cost == steps]
        shade = look.shades(0.8 * (1 - (steps - 1) / max(most - 1, 1)))
        canvas.shape(tiles(squares), facecolor=shade, edgecolor="none", zorder=1)
        if steps in (1, most):
            canvas.key(
                Message.plural("{count} step", "{count} steps", count=steps), facecolor=shade
            )
        for x, y in squares if numbered else ():
            backing = {"boxstyle": "circle,pad=0.15", "fc": shade, "ec": "none"}
            on_bones = scene.grid[x, y] == "bones" and (x, y) not in stops
            _number(canvas, steps, (x, y), zorder=11, bbox=backing if on_bones else None)
            canvas.keep_clear((x - 0.15, y - 0.15, x + 0.15, y + 0.15))
    if stops:
        signs: Any = shapely.polygons(0.3 * _OCTAGON + np.array(sorted(stops))[:, None])
        canvas.shape(signs, facecolor="white", edgecolor=look.illegal, linewidth=1.4, zorder=7)
        sign = {"marker": "8", "ms": 9, "ls": "", "mfc": "white", "mec": look.illegal, "mew": 1.4}
        canvas.key(Message("must stop"), line=True, **sign)


def reaches(canvas: Canvas, scene: Scene, costs: Mapping[Figure, Collection[Square]]) -> None:
    """A mark on each square for each figure that can move there; in a crowd, for each side."""
    looks, crowded = side_looks(scene), len(costs) > len(_MARKS)
    groups: dict[tuple[str, str], set[Square]] = {}
    for figure, squares in costs.items():
        owner = figure.side if crowded else figure.name
        groups.setdefault((owner, figure.side), set()).update(set(squares) - {figure.at})
    for ((owner, side), squares), (marker, corner) in zip(groups.items(), cycle(_MARKS)):
        shape: Any = MarkerStyle(marker)
        outline = shape.get_path().to_polygons(shape.get_transform().scale(100))[0] / 100
        centres = np.reshape(sorted(squares), (-1, 1, 2)) + 0.22 * np.array(corner)
        colour = canvas.look.side_colour(looks[side])
        marks: Any = shapely.polygons(centres + outline * (0.17, -0.17))
        canvas.shape(marks, facecolor=colour, linewidth=0, zorder=7)
        key = Message("{name} can move here", name=owner)
        canvas.key(key, line=True, marker=marker, ls="", color=colour, ms=5)


def _fits(squares: Any, span: int) -> bool:
    return bool(np.ptp(squares, axis=0).max() < span)


def _number(canvas: Canvas, number: int, square: Square, **style: Any) -> None:
    text = canvas.ax.text(
        *square, str(number), ha="center", va="center_baseline", fontsize=FONT_SIZE,
        color=canvas.look.ink, clip_on=True, **style,
    )  # fmt: skip
    text.set_in_layout(False)
