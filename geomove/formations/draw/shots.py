"""Drawing a shot: its range, and its line of fire or what blocks it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import shapely
from matplotlib.colors import to_rgba

from geomove.core.draw.canvas import Canvas
from geomove.core.verdict import Violation
from geomove.core.words import Message, lines, rule_name
from geomove.formations.draw import shapes
from geomove.formations.draw.scale import draw_dimension, length_text, note, units_shown
from geomove.formations.draw.sight import draw_arc_lines, draw_view
from geomove.formations.draw.table import close_in, draw_table, on_table
from geomove.formations.model.arcs import arc
from geomove.formations.model.sight import View

_WORDS = {
    "no-order": Message("no order to shoot"),
    "engaged": Message("already engaged"),
    "out-of-arc": Message("outside the front arc"),
    "out-of-sight": Message("out of sight"),
    "out-of-range": Message("out of range"),
}


def draw_shot(canvas: Canvas, view: View, violations: Sequence[Violation]) -> None:
    position, shooter, target, look = view.position, view.viewer, view.target, canvas.look
    assert target is not None
    draw_table(canvas, position, shooter, target.name, zones=False)
    eye, most = shapely.Point(shooter.at), shooter.range or 0
    in_range = on_table(position, eye.buffer(most, quad_segs=32) & arc(shooter, "front", most))
    style: dict[str, Any] = {"facecolor": to_rgba(look.accent, 0.22), "linewidth": 0}
    canvas.shape(in_range, zorder=shapes.ZONES, gid="in-range", **style)
    canvas.key(Message("in range"), **style)
    draw_arc_lines(canvas, position, shooter, ["front"], look.ink)
    covered = draw_view(canvas, view)
    for violation in violations:
        words = rule_name(violation.rule, _WORDS[violation.rule])
        if violation.measured is None:
            culprit = position[violation.other or shooter.name]
            note(canvas, shapes.middle(culprit), words, look.illegal)
        else:
            length = length_text(units_shown(canvas, position), violation.measured, most)
            line = shapely.shortest_line(eye, target.body)
            draw_dimension(canvas, line, lines(words, [length]), look.illegal)
    close_in(canvas, position, [shooter.body, target.body, in_range, *covered])
