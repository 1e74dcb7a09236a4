"""Drawing moves, their landings, and plans made of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE
from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.chains.drawing import draw_links
from geomove.formations.draw import shapes
from geomove.formations.draw.faults import draw_fault, faulty_steps
from geomove.formations.draw.table import close_in, draw_table
from geomove.formations.manoeuvres.drawing import draw_declaration, draw_manoeuvre
from geomove.formations.manoeuvres.move import SteppedMove
from geomove.formations.model.contacts import contacts
from geomove.formations.model.geometry import Point
from geomove.formations.model.placing import edge_ends
from geomove.formations.model.position import Position
from geomove.formations.rules.move import Move

_MET = "#7a2b8f"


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
    assert isinstance(move, SteppedMove)
    mover, target = move.path.mover, move.declaration.target
    draw_table(canvas, move.position, mover, target.name, zones=False)
    shown = [mover.body, target.body, *draw_declaration(canvas, move, detailed=True)]
    close_in(canvas, move.position, shown + _faults(canvas, move, violations))


def draw_laid(
    canvas: Canvas, move: Move, violations: Sequence[Violation] = (), numbered: bool = True
) -> list[BaseGeometry]:
    """A path, its landing and its faults, with the layers asked for. Returns what it covers."""
    covered = []
    if move.path.turns:
        broken = faulty_steps(move, violations)
        if isinstance(move, SteppedMove):
            covered = draw_manoeuvre(canvas, move, broken, numbered)
        else:
            covered = draw_links(canvas, move, broken, numbered)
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
    for contact in contacts(position, position.counted(move.end)):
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
