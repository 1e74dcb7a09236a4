"""Dragging a formation: its grips, where a drag takes it, and the ghost of its move."""

from __future__ import annotations

from functools import lru_cache

import shapely

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import tint
from geomove.core.editing.controls import Drag, Feedback, Grip, Marker
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.faults import faulty_steps
from geomove.formations.model.geometry import Pose, bearing
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import MoveVerdict, move_of

# The buttons that turn a formation, each with its degrees clockwise.
TURNS = {"↺ 15°": -15, "↻ 15°": 15, "↺ 1°": -1, "↻ 1°": 1}

_ROUND_TURN, _SNAP = 15, 2  # a turn within 2° of a multiple of 15° is taken to mean that


@lru_cache(maxsize=4096)  # so that the page's outline of one that has not moved is kept too
def body_grip(formation: Formation, part: int = 0) -> Grip:
    outline = shapely.GeometryCollection([formation.body, _arrowhead(formation)])
    pivot = shapes.middle(formation)
    return Grip("piece", formation.name, part, formation.body, outline, pivot=pivot)


def turn_grip(formation: Formation, part: int = 0) -> Grip:
    body = body_grip(formation)
    return Grip(
        "turn", formation.name, part, outline=body.outline, at=formation.at, pivot=body.pivot
    )


def choice_grip(formation: Formation, part: int) -> Grip:
    """For a ghost that can be clicked, but not dragged."""
    return Grip("choice", formation.name, part, formation.body)


def carried(formation: Formation, drag: Drag, twist: float = 0) -> Pose:
    """Where a drag takes a formation: along with the same facing, or round by its handle."""
    if drag.grip.kind == "turn":
        return turned(formation, swing_of(formation, drag))
    x, y, facing = turned(formation, twist)
    return Pose(x + drag.shift[0], y + drag.shift[1], facing)


def swing_of(formation: Formation, drag: Drag) -> int:
    """The whole degrees through which a drag swings a formation's handle."""
    x, y = shapes.middle(formation)
    start, end = (bearing(at[0] - x, at[1] - y) for at in (drag.start, drag.end))
    nearest = _ROUND_TURN * round((end - start) / _ROUND_TURN)
    return nearest if abs(end - start - nearest) <= _SNAP else round(end - start)


def turned(formation: Formation, degrees: float) -> Pose:
    """Its pose after a turn about its middle."""
    middle = Pose(*shapes.middle(formation), (formation.facing + degrees) % 360)
    return middle.moved(forward=formation.depth / 2) if degrees % 360 else footprint(formation).pose


def ghost(formation: Formation, faint: bool = False) -> Marker:
    def mark(canvas: Canvas, colour: str) -> None:
        body, *markings = shapes.draw_ghost(canvas, formation, 0)
        fill = (tint(colour, 0.16), 0.25 if faint else 0.9)
        body.set(
            facecolor=fill, edgecolor=colour, lw=0.9 if faint else 1.6, ls=":" if faint else "-"
        )
        for marking in markings:
            marking.set(color=colour, alpha=0.35 if faint else 1)

    return mark


def choice_ghost(formation: Formation) -> Marker:
    """A legal landing that a click would choose. It must stand out on the green of a reach."""

    def mark(canvas: Canvas, _colour: str) -> None:
        colour = canvas.look.legal
        body, *markings = shapes.draw_ghost(canvas, formation, 0)
        body.set(facecolor=(1, 1, 1, 0.75), edgecolor=colour, lw=1.5, ls=":")
        for marking in markings:
            marking.set(color=colour, alpha=0.6)

    return mark


def move_feedback(verdict: MoveVerdict, hint: str, faint: bool = False) -> Feedback:
    """The verdict with its margin, and its mark. A `faint` move is not yet laid."""
    return Feedback(_words(verdict, faint), verdict.legal, move_mark(verdict, faint), hint)


def move_mark(verdict: MoveVerdict, faint: bool = False) -> Marker:
    """The way and the ghost."""
    move = move_of(verdict)
    faulty = faulty_steps(move, verdict.violations)

    def mark(canvas: Canvas, colour: str) -> None:
        ghost(verdict.end, faint)(canvas, colour)
        for index, part in enumerate(move.path.parts):
            step = move.path.step_of(index)
            if step == len(verdict.turns) or step in faulty or not faint:
                style = shapes.link_style(canvas.look, step not in faulty)
                patch = canvas.shape(part, zorder=shapes.GHOSTS - 0.5, **style)
                patch.set(edgecolor=colour, alpha=0.45 if faint else 0.8)

    return mark


def _words(verdict: MoveVerdict, brief: bool) -> str:
    if brief or verdict.margin is None or (tightest := verdict.tightest) is None:
        return str(verdict)
    margin = position_of(verdict.before).units.said(round(verdict.margin, 4))
    if tightest.other:
        words = Message("Margin {margin}, tightest at {name}", margin=margin, name=tightest.other)
    else:
        words = Message("Margin {margin}: {where}", margin=margin, where=tightest.text)
    return f"{verdict}\n{words}"


def _arrowhead(formation: Formation) -> shapely.LineString:
    pose, size = footprint(formation).pose, min(formation.depth, formation.width) / 3
    return shapely.LineString(
        [pose.moved(-size, -size).point, pose.point, pose.moved(size, -size).point]
    )
