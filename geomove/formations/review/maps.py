"""Drawing a review on the table: a play and the better one, and a remark."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE, tint
from geomove.core.verdict import outcome
from geomove.core.words import Message
from geomove.formations.battle.draw import draw_deed, draw_outline, side_colours
from geomove.formations.draw import shapes
from geomove.formations.draw.moves import draw_laid
from geomove.formations.draw.table import close_in, draw_table
from geomove.formations.model.arcs import arc, arc_holding
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position, position_of
from geomove.formations.results.verdict import MoveVerdict, move_of
from geomove.formations.review.reasons import Point, Variation
from geomove.formations.table import Table

# A map takes in its neighbour's ground unless that makes it so many times as wide, and wider
# than a close view, in UD.
_WIDER_AT_MOST, _CLOSE_VIEW = 1.6, 18
_ROOM = 1.2  # UD round a formation that is brought into view, for its name
_NEAREST = 7.0  # UD across, the least that a map shows
_ARC = 4.0  # UD, as far as a front arc is shaded
_PLAYED = Message("the play made")


def draw_variation(
    canvas: Canvas, variation: Variation, point: Point, beside: Sequence[BaseGeometry] = ()
) -> None:
    """The table as a play leaves it, with what is to be said of it.

    `beside` is what the map next to it shows, which it takes in too if that is near.
    """
    table, shown = variation.table, ground_of(variation, point)
    position = position_of(table)
    mover = None if variation.name is None else table[variation.name]
    target = point.attack.name if point.attack else variation.target
    _draw_table(canvas, position, mover, target)
    if variation.verdict is not None:
        _draw_play(canvas, variation.verdict, variation.battle.scenario)
    if point.attack is not None:
        _draw_sequel(canvas, point.attack, variation.battle.scenario)
    together = [*shown, *beside]
    is_near = _span(together) <= max(_WIDER_AT_MOST * _span(shown), _CLOSE_VIEW)
    _close_in(canvas, position, together if is_near or not shown else shown)


def ground_of(variation: Variation, point: Point) -> list[BaseGeometry]:
    """What the map of a play has to show."""
    ground = [part for verdict in (variation.verdict, point.attack) for part in _ground(verdict)]
    if point.objective is not None:
        objective = variation.table[point.objective]
        ground.append(shapely.Point(objective.at).buffer(objective.radius))
    return ground


def draw_advice(canvas: Canvas, made: Variation, best: Variation, merit: Point) -> None:
    """The best play in full, and the play made as an outline."""
    draw_variation(canvas, best, merit)
    if made.play != best.play:
        _draw_instead(canvas, made.verdict)


def draw_remark(canvas: Canvas, kind: str, made: MoveVerdict, shown: Any) -> None:
    """`made` is the verdict on the move, and `shown` that on the remark's plan, if it has one."""
    before: Table = made.before  # type: ignore[assignment]
    table = outcome(made) if kind in ("exposed", "boxed-in") else before
    position = position_of(table)
    if kind == "tight":
        laid = made if shown is None else shown
        _draw_table(canvas, position, table[made.name], made.target, zones=True)
        close_in(canvas, position, draw_laid(canvas, move_of(laid), numbered=False))
    else:
        other = shown.target if kind == "missed" else shown.name
        _draw_table(canvas, position, table[made.name], other)
        _draw_sequel(canvas, shown, table)
    if table is not before:
        _draw_play(canvas, made, table)
    elif shown is not None:
        _draw_instead(canvas, made)
    _close_in(canvas, position, [*_ground(made), *_ground(shown)])


def draw_places(canvas: Canvas, table: Table, ends: Mapping[int, Formation]) -> None:
    """A table, with the number of each play that is remarked on where its formation ended."""
    draw_table(canvas, position_of(table), zones=False)
    for number, end in ends.items():
        draw_outline(canvas, end, canvas.look.ink)
        badge = {"boxstyle": "circle,pad=0.15", "fc": canvas.look.illegal, "ec": "white", "lw": 0.5}
        canvas.label(
            str(number), shapes.middle(end), priority=1,
            color="white", bbox=badge, fontsize=FONT_SIZE - 1, fontweight="bold",
        )  # fmt: skip


def _draw_table(
    canvas: Canvas,
    position: Position,
    mover: Formation | None,
    target: str | None,
    zones: bool = False,
) -> None:
    draw_table(canvas, position, mover, target, zones=zones)
    if not canvas.options.axes:  # the scale bar then says enough of the unit
        canvas.ax.set_xlabel(" ")  # a blank keeps the legend clear of that bar


def _draw_play(canvas: Canvas, verdict: Any, scenario: Table) -> None:
    """Its arrow, and a halo round the formation where that leaves it."""
    own = verdict.end if isinstance(verdict, MoveVerdict) else verdict.before[verdict.name]
    halo: dict[str, Any] = {"fill": False, "ec": tint(canvas.look.accent, 0.6), "lw": 8}
    canvas.shape(own.body, joinstyle="round", zorder=shapes.ZONES, gid="acting", **halo)
    draw_deed(canvas, verdict, side_colours(canvas, scenario)[own.side])


def _draw_sequel(canvas: Canvas, verdict: Any, scenario: Table) -> None:
    """An attack or a flight that could be made, and for a flank attack the arc that it avoids."""
    table, own = verdict.before, verdict.before[verdict.name]
    draw_deed(canvas, verdict, side_colours(canvas, scenario)[own.side])
    if (end := getattr(verdict, "end", None)) is not None and end.at != own.at:
        shapes.draw_ghost(canvas, end, shapes.side_looks(position_of(table))[own.side])
    if isinstance(verdict, MoveVerdict):
        target = table[verdict.target]
        if arc_holding(target, own.at) != "front":
            near = shapely.LineString(target.front).buffer(_ARC) & position_of(table).top
            ahead = arc(target, "front", _ARC) & near
            style: dict[str, Any] = {"fc": to_rgba(canvas.look.ink, 0.07), "lw": 0}
            canvas.shape(ahead, zorder=shapes.ZONES, gid="front-arc", **style)
            canvas.key(Message("front arc"), **style)


def _draw_instead(canvas: Canvas, made: Any) -> None:
    """Where a formation really went, on the map of something else."""
    if isinstance(made, MoveVerdict):
        style: dict[str, Any] = {"fill": False, "ec": canvas.look.ink, "lw": 0.9}
        style["ls"] = shapes.DOTTED
        canvas.shape(made.end.body, zorder=shapes.GHOSTS + 1, gid="played", **style)
        shapes.strokes(canvas, [made.end.front], color=canvas.look.ink, zorder=shapes.GHOSTS + 1)
        canvas.key(_PLAYED, **style)
        close_in(canvas, position_of(made.before), _ground(made))


def _close_in(canvas: Canvas, position: Position, ground: Sequence[BaseGeometry]) -> None:
    """Never so near that the neighbours are lost."""
    middle = shapely.GeometryCollection(ground).envelope.centroid
    close_in(canvas, position, [*ground, middle.buffer(_NEAREST / 2) & position.top])


def _ground(verdict: Any) -> list[BaseGeometry]:
    """The formation, its target, its way and its landing, as far as a verdict has them."""
    if verdict is None:
        return []
    names = filter(None, (verdict.name, getattr(verdict, "target", None)))
    formations = [*(verdict.before[name] for name in names), getattr(verdict, "end", None)]
    bodies = [formation.body.buffer(_ROOM, quad_segs=2) for formation in formations if formation]
    top = position_of(verdict.before).top
    return [part & top for part in (*bodies, *getattr(verdict, "links", ()))]


def _span(ground: Sequence[BaseGeometry]) -> float:
    if not ground:
        return 0.0
    left, bottom, right, top = shapely.total_bounds(ground).tolist()
    return float(max(right - left, top - bottom))
