"""Drawing chains, their landings, and plans made of them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE
from geomove.core.text import trimmed
from geomove.core.verdict import Violation
from geomove.formations.chain import Chain
from geomove.formations.draw import shapes
from geomove.formations.draw.faults import broken_links, draw_fault
from geomove.formations.draw.scale import note
from geomove.formations.draw.table import close_in, draw_table, named
from geomove.formations.geometry import Point, Pose, ahead
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation

_ARM = 0.8  # of the angle that marks a turn


def draw_move(
    canvas: Canvas,
    ground: Ground,
    chain: Chain,
    violations: Sequence[Violation] = (),
    target: str | None = None,
) -> None:
    draw_plan(canvas, ground, chain.mover.name, [(chain, violations)], target, None)


def draw_plan(
    canvas: Canvas,
    ground: Ground,
    name: str,
    moves: Sequence[tuple[Chain, Sequence[Violation]]],
    target: str | None,
    to: Point | None,
) -> None:
    """Moves made one after another, towards a `target` or the point `to`."""
    mover = named(ground, name)
    draw_table(canvas, ground, mover, target)
    shown = [mover.body]
    for number, (chain, violations) in enumerate(moves, 1):
        shown += draw_laid(canvas, ground, chain, violations, numbered=len(moves) == 1)
        if len(moves) > 1:
            canvas.label(
                f"move {number}", shapes.middle(chain.end), pegs=shapes.pegs(chain.end)[1:],
                priority=1, fontsize=FONT_SIZE - 1,
            )  # fmt: skip
    if target is not None:
        shown.append(named(ground, target).body)
    if to is not None:
        style = {"marker": "P", "ms": 8, "mfc": canvas.look.ink, "mec": "white", "mew": 0.8}
        shapes.dots(canvas, [to], **style)
        canvas.key("aim", line=True, ls="", **style)
        shown.append(shapely.Point(to))
    close_in(canvas, ground, shown)


def draw_laid(
    canvas: Canvas,
    ground: Ground,
    chain: Chain,
    violations: Sequence[Violation] = (),
    landed: Formation | None = None,
    numbered: bool = True,
) -> list[BaseGeometry]:
    """A chain, its landing and its faults, with the layers asked for. Returns what it covers."""
    look, covered = canvas.look, []
    if chain.turns:
        landed, side = landed or chain.end, shapes.side_looks(ground)[chain.mover.side]
        broken, legal = broken_links(chain, violations), not violations
        shapes.draw_chain(canvas, chain, broken)
        shapes.draw_ghost(canvas, landed, side, legal)
        canvas.key("link", **shapes.link_style(look))
        if broken:
            canvas.key("link at fault", **shapes.link_style(look, legal=False))
        words = "landing" if legal else "illegal landing"
        canvas.key(words, **shapes.ghost_style(look, side, legal))
        shapes.keep_clear(canvas, landed)
        for link in chain.links:
            canvas.keep_clear(link.bounds)
        _layers(canvas, chain, numbered)
        covered = [*chain.links, landed.body]
    blamed = {violation.other for violation in violations}
    covered += [other.body for other in ground.formations if other.name in blamed]
    return covered + [draw_fault(canvas, ground, chain, violation) for violation in violations]


def _layers(canvas: Canvas, chain: Chain, numbered: bool) -> None:
    if canvas.shows("links", numbered) or canvas.shows("numbers"):
        for number, link in enumerate(chain.links, 1):
            canvas.ax.text(
                link.centroid.x, link.centroid.y, str(number), ha="center", va="center_baseline",
                fontsize=FONT_SIZE - 1, color=canvas.look.ink, clip_on=True, in_layout=False,
                zorder=shapes.MARKS + 1,
            )  # fmt: skip
    bends = [
        (edge.moved(right=np.sign(turn) * chain.link_width / 2), turn)
        for edge, turn in zip(chain.edges, chain.turns, strict=True)
        if turn
    ]
    if canvas.shows("angles"):
        for pivot, turn in bends:
            _angle(canvas, pivot, turn, chain.link_width)
    if canvas.shows("pivots") and bends:
        style = {"marker": "o", "ms": 4.5, "mfc": "white", "mec": canvas.look.ink, "mew": 1.2}
        shapes.dots(canvas, [pivot.point for pivot, _ in bends], **style)
        canvas.key("pivot", line=True, ls="", **style)


def _angle(canvas: Canvas, pivot: Pose, turn: float, link_width: float) -> None:
    """The wedge that a turn opens on the outside of the bend."""
    outward = pivot.facing - np.sign(turn) * 90
    bearings = outward - np.linspace(np.clip(turn, -360, 360), 0, 40)
    ways = np.array([ahead(bearing) for bearing in bearings])
    style = {"color": canvas.look.ink, "lw": 0.6, "zorder": shapes.CHAINS + 1}
    arms = [[pivot.point, pivot.point + way * (link_width + _ARM / 2)] for way in ways[[0, -1]]]
    shapes.strokes(canvas, arms, **style)
    arc = pivot.point + ways * (link_width + _ARM / 3)
    shapes.strokes(canvas, [arc], **style)
    words = f"{'+' if turn > 0 else '−'}{trimmed(abs(turn), 1)}°"
    note(canvas, arc[20], words, canvas.look.ink, bearings[20], priority=2, bbox=None)
