"""Drawing a battle: how it stands now, and the moves of one turn as arrows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE
from geomove.core.narration import Played
from geomove.core.words import Message, lines
from geomove.formations.battle import story
from geomove.formations.battle.events import Go
from geomove.formations.battle.state import BattleState
from geomove.formations.draw import shapes
from geomove.formations.draw.table import close_in, draw_table
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.table import Table


def draw_battle(canvas: Canvas, state: BattleState) -> None:
    """The table, with whose go it is, who may act, who has acted, and the score."""
    table, side, look = state.table, state.side, canvas.look
    draw_table(canvas, position_of(table), zones=False)
    if side is not None:
        if acted := [table[name].body for name in sorted(state.turn.acted) if name in table]:
            canvas.shape(acted, fc=(1, 1, 1, 0.6), lw=0, zorder=shapes.BODIES + 1.2, gid="acted")
            tick: dict[str, Any] = {
                "marker": r"$\checkmark$",
                "ms": 8,
                "mew": 0.3,
                "color": look.ink,
            }
            shapes.dots(canvas, shapely.get_coordinates(shapely.centroid(acted)), **tick)
            canvas.key(Message("has acted"), line=True, ls="", **tick)
        waiting = [table[name].body.buffer(0.22) for name in state.turn.fresh(table, side)]
        halo: dict[str, Any] = {"fc": to_rgba(look.accent, 0.5), "ec": look.accent, "lw": 0.8}
        canvas.shape(waiting, zorder=shapes.ZONES, gid="waiting", **halo)
        canvas.key(Message("may act now"), **halo)
    canvas.headline(lines(story.standing(state), [story.score_told(state.start, table)]))


def draw_start(canvas: Canvas, start: Table) -> None:
    draw_table(canvas, position_of(start), zones=False)


def draw_turn(canvas: Canvas, start: Table, chapter: story.Chapter) -> None:
    """The table as a turn left it, with an arrow for each move and the number of each go."""
    # The fallen stay in the position, undrawn, so that a side that is gone keeps its colour.
    fallen = [formation for formation in start.formations if formation.name not in chapter.after]
    position = position_of(chapter.after).with_formations((*chapter.after.formations, *fallen))
    draw_table(canvas, position, zones=False, without=[formation.name for formation in fallen])
    looks = shapes.side_looks(position_of(start))
    for number, go in enumerate(chapter.goes, 1):
        _draw_go(canvas, go, number, looks)
    close_in(
        canvas, position, [f.body for t in (chapter.before, chapter.after) for f in t.formations]
    )
    canvas.headline(lines(chapter.heading, [story.score_told(start, chapter.after)]))


def draw_last_go(canvas: Canvas, state: BattleState) -> None:
    """Over the table as it stands, the marks of the go that led there."""
    for go in state.goes[-1:]:
        _draw_go(canvas, go, None, shapes.side_looks(position_of(state.start)))


def _draw_go(canvas: Canvas, go: Go, number: int | None, looks: dict[str, int]) -> None:
    if go.move is None or not (go.moved or go.fight):
        return
    look, verdict = canvas.look, go.move.verdict
    colour, way = look.side_colour(looks[go.side]), _way(go.move)
    if go.moved:
        _draw_outline(canvas, go.move.before[verdict.name], colour)
        kind = (
            Message.within("a battle's arrows", "charge")
            if go.charged
            else Message.within("a battle's arrows", "move")
        )
        _draw_arrow(canvas, way, kind, colour, lw=2.6 if go.charged else 1.2)
    if go.fight:
        meeting = shapely.shortest_line(verdict.end.body, go.move.before[go.target].body)
        star: dict[str, Any] = {
            "marker": (8, 1),
            "ms": 11,
            "mfc": "white" if look.in_print else "#ffd23f",
            "mec": look.ink,
            "mew": 0.6,
        }
        shapes.dots(canvas, meeting.centroid.coords[0], **star)
        canvas.key(Message.within("a battle's arrows", "fight"), line=True, ls="", **star)
    if go.rout:
        loser = go.rout.before[go.rout.names[0]]
        theirs = look.side_colour(looks[loser.side])
        _draw_outline(canvas, loser, theirs)
        if go.destroyed:
            cross: dict[str, Any] = {
                "marker": "X",
                "ms": 10,
                "mfc": look.ink,
                "mec": "white",
                "mew": 0.7,
            }
            shapes.dots(canvas, shapes.middle(loser), **cross)
            canvas.key(Message.within("a battle's arrows", "destroyed"), line=True, ls="", **cross)
            canvas.label(
                loser.name,
                shapes.middle(loser),
                pegs=shapes.pegs(loser),
                priority=-1,
                fontstyle="italic",
                color=theirs,
            )
        else:
            kind = Message.within("a battle's arrows", "flight")
            _draw_arrow(canvas, _way(go.rout), kind, theirs, lw=1.5, ls=(0, (1.2, 1.4)))
    if number is None:
        return
    badge = {"boxstyle": "circle,pad=0.15", "fc": colour, "ec": "white", "lw": 0.5}
    canvas.label(
        str(number), way[0], priority=1, color="white", fontsize=FONT_SIZE - 1, fontweight="bold",
        bbox=badge,
    )  # fmt: skip


def _way(played: Played) -> list[Sequence[float]]:
    """From the middle of a formation, through the ground that it crossed, to where it ended."""
    verdict = played.verdict
    start, end = played.before[verdict.name], verdict.end
    crossed = [link.centroid.coords[0] for link in verdict.links if not link.is_empty]
    points = [
        shapes.middle(start),
        *(p for p in crossed if end.body.distance(shapely.Point(p)) > 0.4),
    ]
    # The arrow stops at the body, where it hides neither the facing nor the mark of a fight.
    tip = shapely.shortest_line(shapely.Point(points[-1]), end.body).coords[1]
    return [*points, tip if tip != points[-1] else end.at]


def _draw_outline(canvas: Canvas, formation: Formation, colour: str) -> None:
    style = {
        "fc": to_rgba(colour, 0.06),
        "ec": to_rgba(colour, 0.5),
        "lw": 0.6,
        "ls": shapes.DASHED,
    }
    canvas.shape(formation.body, zorder=shapes.ZONES, **style)


def _draw_arrow(
    canvas: Canvas, way: list[Sequence[float]], kind: str, colour: str, lw: float, ls: Any = "-"
) -> None:
    points = np.array(way)
    halo = [withStroke(linewidth=lw + 1.6, foreground=(1, 1, 1, 0.8))]
    shapes.strokes(
        canvas, [points], color=colour, lw=lw, ls=ls, zorder=shapes.CHAINS, path_effects=halo
    )
    head = FancyArrowPatch(
        path=Path([points[-1] + 0.01 * (points[-2] - points[-1]), points[-1]]), arrowstyle="-|>",
        mutation_scale=9 + 3 * lw, color=colour, lw=0, zorder=shapes.CHAINS + 1,
    )  # fmt: skip
    canvas.ax.add_artist(head).set_in_layout(False)
    canvas.key(kind, line=True, color=canvas.look.ink, lw=lw, ls=ls)
