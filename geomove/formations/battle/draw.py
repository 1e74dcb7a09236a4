"""Drawing a battle: how it stands now, and the moves of one turn as arrows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from matplotlib.patheffects import withStroke

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.figures import Painter
from geomove.core.draw.look import FONT_SIZE
from geomove.core.fields import argument, read_whole
from geomove.core.words import Message, lines
from geomove.formations.battle import story
from geomove.formations.battle.events import Go
from geomove.formations.battle.fights import edge_struck, has_moved
from geomove.formations.battle.state import BattleState
from geomove.formations.draw import shapes
from geomove.formations.draw.table import close_in, draw_table
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.results.flight import Flight
from geomove.formations.results.shot import ShotVerdict
from geomove.formations.table import Table

_KEY = {
    "move": Message.within("a battle's arrows", "move"),
    "charge": Message.within("a battle's arrows", "charge"),
    "shot": Message.within("a battle's arrows", "shot"),
    "fight": Message.within("a battle's arrows", "fight"),
    "flight": Message.within("a battle's arrows", "flight"),
    "lost": Message.within("a battle's arrows", "bases lost"),
    "destroyed": Message.within("a battle's arrows", "destroyed"),
    "arrival": Message.within("a battle's arrows", "arrival"),
}
_SMALL_BOLD: dict[str, Any] = {"fontsize": FONT_SIZE - 1, "fontweight": "bold"}


def draw_battle(canvas: Canvas, state: BattleState) -> None:
    """The table, with whose go it is, who may act, who has acted, and the score."""
    table, side, look = state.table, state.side, canvas.look
    draw_standing(canvas, state.start, table)
    if side is not None:
        if acted := [table[name] for name in sorted(state.turn.acted) if name in table]:
            draw_acted(canvas, acted)
        waiting = [table[name].body.buffer(0.22) for name in state.turn.waiting(table, side)]
        halo: dict[str, Any] = {"fc": to_rgba(look.accent, 0.5), "ec": look.accent, "lw": 0.8}
        canvas.shape(waiting, zorder=shapes.ZONES, gid="waiting", **halo)
        canvas.key(Message("may act now"), **halo)
    canvas.headline(lines(story.standing(state), [story.score_told(state.score)]))


def draw_acted(canvas: Canvas, formations: Sequence[Formation]) -> None:
    """A veil and a tick on each."""
    bodies = [formation.body for formation in formations]
    canvas.shape(bodies, fc=(1, 1, 1, 0.6), lw=0, zorder=shapes.BODIES + 1.2, gid="acted")
    tick: dict[str, Any] = {"marker": r"$\checkmark$", "ms": 8, "mew": 0.3}
    tick["color"] = canvas.look.ink
    shapes.dots(canvas, shapely.get_coordinates(shapely.centroid(bodies)), **tick)
    canvas.key(Message("has acted"), line=True, ls="", **tick)


def draw_start(canvas: Canvas, start: Table) -> None:
    draw_table(canvas, position_of(start), zones=False)


def draw_turn(canvas: Canvas, start: Table, chapter: story.Chapter) -> None:
    """The table as a turn left it, with all that happened in it, and each go's number."""
    draw_standing(canvas, start, chapter.after)
    colours = side_colours(canvas, start)
    for newcomer in chapter.start.newcomers:
        marks = {"marker": "^", "ms": 8, "mfc": "white", "mew": 1.4}
        _mark(canvas, shapes.middle(newcomer), _KEY["arrival"], **marks)
    for number, go in enumerate(chapter.goes, 1):
        if (origin := _draw_go(canvas, go, colours)) is not None:
            badge = {
                "boxstyle": "circle,pad=0.15",
                "fc": colours[go.side],
                "ec": "white",
                "lw": 0.5,
            }
            canvas.label(str(number), origin, priority=1, color="white", bbox=badge, **_SMALL_BOLD)
    _draw_losses(canvas, chapter.goes, colours)
    bodies = [f.body for table in (chapter.start.after, chapter.after) for f in table.formations]
    bodies += [flight.end.body for go in chapter.goes for flight in _flights(go)]
    objectives = [shapely.Point(one.at).buffer(one.radius) for one in start.objectives]
    close_in(canvas, position_of(start), [*bodies, *objectives])
    canvas.headline(lines(chapter.heading, [story.score_told(chapter.score)]))


def turn_painter(state: BattleState, turn: object) -> Painter:
    """What draws the turn that a user asks for, counted from 1."""
    chapters = story.chapters(state)
    chapter = chapters[argument("turn", turn, read_whole, 1, len(chapters)) - 1]
    return partial(draw_turn, start=state.start, chapter=chapter)


def draw_last_go(canvas: Canvas, state: BattleState) -> None:
    """Over the table as it stands, the marks of the go that led there."""
    for go in state.goes[-1:]:
        _draw_go(canvas, go, colours := side_colours(canvas, state.start))
        _draw_losses(canvas, [go], colours)


def side_colours(canvas: Canvas, start: Table) -> dict[str, str]:
    looks = shapes.side_looks(position_of(start))
    return {side: canvas.look.side_colour(index) for side, index in looks.items()}


def draw_standing(canvas: Canvas, start: Table, table: Table) -> None:
    """The formations that are on the table, and a ring round each objective that is held."""
    # The absent stay in the position, undrawn, so that a side that is gone keeps its colour.
    absent = [formation for formation in start.formations if formation.name not in table]
    position = position_of(table).with_formations((*table.formations, *absent))
    draw_table(canvas, position, zones=False, without=[formation.name for formation in absent])
    for objective in table.objectives:
        if side := table.holder(objective.name):
            colour = side_colours(canvas, start)[side]
            style: dict[str, Any] = {"fc": to_rgba(colour, 0.18), "ec": colour, "lw": 2}
            ring = shapely.Point(objective.at).buffer(objective.radius)
            canvas.shape(ring, zorder=shapes.ZONES, gid=f"held-{objective.name}", **style)
            canvas.key(Message("held by {side}", side=side), **style)


def _draw_go(canvas: Canvas, go: Go, colours: dict[str, str]) -> Sequence[float] | None:
    """Returns the place for its number, unless it left nothing to draw."""
    if go.play.action != "shoot" and not (go.moved or go.fight):
        return None
    origin = draw_deed(canvas, go.verdict, colours[go.side])
    for flight in _flights(go):
        draw_deed(canvas, flight, colours[flight.before[flight.name].side])
    return origin


def _flights(go: Go) -> list[Any]:
    """The verdict of each loser that got away."""
    return [loss.verdict for loss in go.losses if loss.verdict and loss.move]


def draw_deed(canvas: Canvas, verdict: Any, colour: str) -> Sequence[float]:
    """A move, a charge, a shot or a flight as an arrow, given its verdict. Returns its start."""
    table: Table = verdict.before
    own: Formation = table[verdict.name]
    if isinstance(verdict, ShotVerdict):
        line = shapely.shortest_line(shapely.Point(own.at), table[verdict.target].body).coords
        _keyed_arrow(canvas, [*line], _KEY["shot"], colour, lw=0.9, ls=(0, (5, 2.5)))
        return own.at
    if isinstance(verdict, Flight):
        draw_outline(canvas, own, colour)
        _keyed_arrow(canvas, _way(verdict), _KEY["flight"], colour, lw=1.5, ls=(0, (1.2, 1.4)))
        return shapes.middle(own)
    if has_moved(verdict):
        draw_outline(canvas, own, colour)
        kind, weight = ("charge", 2.6) if verdict.target else ("move", 1.2)
        _keyed_arrow(canvas, _way(verdict), _KEY[kind], colour, lw=weight)
    if edge_struck(verdict):
        meeting = shapely.shortest_line(verdict.end.body, table[verdict.target].body)
        fill = "white" if canvas.look.in_print else "#ffd23f"
        _mark(canvas, meeting.centroid.coords[0], _KEY["fight"], marker=(8, 1), ms=11, mfc=fill)
    return shapes.middle(own)


def _draw_losses(canvas: Canvas, goes: Sequence[Go], colours: dict[str, str]) -> None:
    """A cross where each formation was destroyed, and on the others the bases that they lost."""
    lost: Counter[str] = Counter()
    for go in goes:
        lost.update(go.lost)
        for loss in (loss for loss in go.losses if loss.names[0] in go.destroyed):
            fallen = loss.before[loss.names[0]]
            draw_outline(canvas, fallen, colour := colours[fallen.side])
            cross = {"marker": "X", "ms": 10, "mfc": canvas.look.ink, "mec": "white"}
            _mark(canvas, shapes.middle(fallen), _KEY["destroyed"], **cross)
            canvas.label(
                fallen.name, shapes.middle(fallen), pegs=shapes.pegs(fallen), priority=-1,
                fontstyle="italic", color=colour,
            )  # fmt: skip
    for formation in (goes[-1].after[name] for name in lost if name in goes[-1].after):
        colour = colours[formation.side]
        frame = {"boxstyle": "square,pad=0.15", "fc": "white", "ec": colour, "lw": 0.6}
        words, middle = f"−{lost[formation.name]}", shapes.middle(formation)
        canvas.label(words, middle, priority=2, color=colour, bbox=frame, **_SMALL_BOLD)
        canvas.key(
            _KEY["lost"], line=True, ls="", marker="$-n$", ms=13, mew=0, color=canvas.look.ink
        )


def _mark(canvas: Canvas, at: Sequence[float], words: str, **style: Any) -> None:
    style = {"mec": canvas.look.ink, "mew": 0.6} | style
    shapes.dots(canvas, at, **style)
    canvas.key(words, line=True, ls="", **style)


def _way(verdict: Any) -> list[Sequence[float]]:
    """From the middle of a formation, through the ground that it crossed, to where it ended."""
    start, end = verdict.before[verdict.name], verdict.end
    crossed = [link.centroid.coords[0] for link in verdict.links if not link.is_empty]
    points = [
        shapes.middle(start),
        *(p for p in crossed if end.body.distance(shapely.Point(p)) > 0.4),
    ]
    # The arrow stops at the body, where it hides neither the facing nor the mark of a fight.
    tip = shapely.shortest_line(shapely.Point(points[-1]), end.body).coords[1]
    return [*points, tip if tip != points[-1] else end.at]


def draw_outline(canvas: Canvas, formation: Formation, colour: str) -> None:
    style = {
        "fc": to_rgba(colour, 0.06),
        "ec": to_rgba(colour, 0.5),
        "lw": 0.6,
        "ls": shapes.DASHED,
    }
    canvas.shape(formation.body, zorder=shapes.ZONES, **style)


def _keyed_arrow(
    canvas: Canvas, way: list[Sequence[float]], kind: str, colour: str, lw: float, ls: Any = "-"
) -> None:
    halo = [withStroke(linewidth=lw + 1.6, foreground=(1, 1, 1, 0.8))]
    shapes.draw_arrow(canvas, way, colour, lw, head=9 + 3 * lw, ls=ls, path_effects=halo)
    canvas.keep_clear(shapely.Point(way[-1]).buffer(0.5).bounds)  # a name would hide its head
    canvas.key(kind, line=True, color=canvas.look.ink, lw=lw, ls=ls)
