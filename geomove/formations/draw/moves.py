"""Drawing moves, their landings, and plans made of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas, MovingPiece
from geomove.core.draw.look import FONT_SIZE
from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.faults import draw_fault, faulty_steps
from geomove.formations.draw.table import close_in, draw_table
from geomove.formations.model.geometry import Point
from geomove.formations.model.placing import edge_ends
from geomove.formations.model.position import Position
from geomove.formations.rules.move import Move

_MET = "#7a2b8f"
_UD_A_DEGREE = 1 / 60  # a wheel of 60° takes as long as a link


def draw_plan(
    canvas: Canvas,
    position: Position,
    name: str,
    moves: Sequence[tuple[Move, Sequence[Violation]]],
    target: str | None,
    to: Point | None,
) -> None:
    """Moves made one after another, towards a `target` or the point `to`."""
    mover = position[name]
    # A charge that is aligned keeps no gaps.
    draw_table(canvas, position, mover, target, zones=any(m.lands for m, _ in moves) or not moves)
    shown = [mover.body]
    for count, (move, violations) in enumerate(moves, 1):
        shown += draw_laid(canvas, move, violations, numbered=len(moves) == 1)
        if len(moves) > 1:
            canvas.spot(words := Message("move {number}", number=count), move.end.body)
            canvas.label(
                words, shapes.middle(move.end), pegs=shapes.pegs(move.end)[1:],
                priority=1, fontsize=FONT_SIZE - 1,
            )  # fmt: skip
    if target is not None:
        shown.append(position[target].body)
    if to is not None:
        style = {"marker": "P", "ms": 8, "mfc": canvas.look.ink, "mec": "white", "mew": 0.8}
        shapes.dots(canvas, [to], gid="aim", **style)
        canvas.key(Message("aim"), line=True, ls="", **style)
        shown.append(shapely.Point(to))
    close_in(canvas, position, shown)


def draw_undeclared(canvas: Canvas, move: Move, violations: Sequence[Violation]) -> None:
    """A charge that may not be declared. No way would do, so none is drawn."""
    assert move.target is not None
    mover, target = move.path.mover, move.target
    draw_table(canvas, move.position, mover, target.name, zones=False)
    declared = move.position.motion.painter.declaration(canvas, move, detailed=True)
    shown = [mover.body, target.body, *declared]
    close_in(canvas, move.position, shown + _faults(canvas, move, violations))


def draw_laid(
    canvas: Canvas, move: Move, violations: Sequence[Violation] = (), numbered: bool = True
) -> list[BaseGeometry]:
    """A path, its landing and its faults, with the layers asked for. Returns what it covers."""
    covered = []
    if move.path.turns or move.counters:
        broken = faulty_steps(move, violations)
        covered = move.position.motion.painter.path(canvas, move, broken, numbered)
        covered.append(_landing(canvas, move, legal=not violations))
        if move.target is not None and not violations:
            covered += _contacts(canvas, move)
    return covered + _faults(canvas, move, violations)


def _faults(canvas: Canvas, move: Move, violations: Sequence[Violation]) -> list[BaseGeometry]:
    blamed = {violation.other for violation in violations}
    covered = [other.body for other in move.position.formations if other.name in blamed]
    for violation in violations:
        with canvas.group(f"fault-{violation.rule}"):
            covered.append(draw_fault(canvas, move, violation))
    return covered


def _contacts(canvas: Canvas, move: Move) -> list[BaseGeometry]:
    """A heavy line on each enemy edge that a charge ends engaged with."""
    position, bodies = move.position, []
    style: dict[str, Any] = {"color": canvas.look.ink if canvas.look.in_print else _MET, "lw": 3.5}
    for contact in move.contacts:
        if not move.lands and move.target and contact.name == move.target.name:
            continue  # it is drawn as the charged edge
        enemy = position.counted(position[contact.name])
        edge = edge_ends(enemy)[contact.edge]
        shapes.strokes(canvas, [edge], zorder=shapes.GHOSTS + 1.5, gid="edge-met", **style)
        canvas.key(Message("edge that it meets"), line=True, **style)
        bodies.append(enemy.body)
    return bodies


def _landing(canvas: Canvas, move: Move, legal: bool) -> BaseGeometry:
    landed, side = move.end, shapes.side_looks(move.position)[move.end.side]
    with canvas.group("landing"):
        shapes.draw_ghost(canvas, landed, side, legal)
    canvas.spot(Message("landing"), landed.body)
    words = Message("landing") if move.lands else Message("as aligned")
    style = shapes.ghost_style(canvas.look, side, legal)
    canvas.key(words if legal else Message("illegal landing"), **style)
    shapes.keep_clear(canvas, landed)
    return landed.body


def draw_motion(canvas: Canvas, move: Move) -> MovingPiece:
    """In a flight, it is the survivors that are carried along."""
    position, path = move.position, move.path
    body = move.losses.survivors if move.losses else position[path.mover.name]
    assert body is not None
    draw_table(canvas, position, without=[body.name])
    position.motion.painter.track(canvas, move)
    artists = shapes.draw_formations(canvas, [body], shapes.side_looks(position)[body.side])
    poses = np.array(path.poses())
    turning = float(np.abs(np.diff(poses[:, 2])).sum())
    return MovingPiece(
        artists, poses, max(len(path.turns), path.way / 2) + _UD_A_DEGREE * turning, _UD_A_DEGREE
    )
