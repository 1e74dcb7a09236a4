"""Drawing a chain: its links, its scout and its turns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE, Look, tint
from geomove.core.words import Message, joined, number
from geomove.formations.chains.links import pivot
from geomove.formations.chains.move import ChainMove
from geomove.formations.chains.path import Chain
from geomove.formations.draw import shapes
from geomove.formations.draw.painter import Painter
from geomove.formations.draw.scale import note
from geomove.formations.model.geometry import Pose, ahead
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.rules.move import Move

_ARM = 0.8  # of the angle that marks a turn


class ChainPainter(Painter):
    def path(
        self, canvas: Canvas, move: ChainMove, broken: Sequence[int], detailed: bool
    ) -> list[BaseGeometry]:
        chain = move.path
        _links(canvas, chain, broken)
        _scout(canvas, chain)
        if move.position.rules.sweep:
            _swept(canvas, chain)
        canvas.key(Message("link"), **shapes.link_style(canvas.look))
        if broken:
            canvas.key(Message("link at fault"), **shapes.link_style(canvas.look, legal=False))
        for step, link in enumerate(chain.parts, 1):
            canvas.keep_clear(link.bounds)
            canvas.spot(chain.step_name(step), link)
        _layers(canvas, chain, detailed)
        return list(chain.parts)

    def track(self, canvas: Canvas, move: ChainMove) -> None:
        for link in _links(canvas, move.path):
            link.set_zorder(shapes.ZONES)

    def summary(
        self, canvas: Canvas, move: ChainMove, colour: str, with_ground: bool = True
    ) -> None:
        chain, look, trail = move.path, canvas.look, move.path.trail()
        words = Message("charge")
        style = shapes.link_style(look)
        style.update(edgecolor=tint(look.ink, 0.65), linewidth=0.5)
        if move.kind == "flight":
            words = Message("flight")
            style.update(facecolor="white", linestyle=shapes.DASHED)
            trail[-1] = chain.edges[-1].moved(forward=1).point
        if not with_ground:
            canvas.key(words, line=True, color=look.ink, lw=1.2, marker=">", ms=4)
        elif len(chain.parts):
            canvas.shape(list(chain.parts), zorder=shapes.CHAINS, **style)
            canvas.key(words, **style)
        for link in chain.parts:
            canvas.keep_clear(link.bounds)
        shapes.draw_arrow(canvas, trail, colour)
        if not with_ground:
            _contact(canvas, move, colour)


def _contact(canvas: Canvas, charge: Move, colour: str) -> None:
    """A dotted line on to the target, which may be met by a corner far from the scout."""
    assert charge.target is not None
    front = footprint(charge.end).start(charge.path.scout).point
    line = shapely.shortest_line(shapely.Point(front), charge.target.body)
    canvas.lines([line.coords], colors=colour, lw=1.2, ls=shapes.DOTTED, zorder=shapes.CHAINS)


def _swept(canvas: Canvas, chain: Chain) -> None:
    """The ground that the body needs, under `sweep`."""
    style: dict[str, Any] = shapes.link_style(canvas.look) | {"linestyle": shapes.DOTTED}
    style["facecolor"] = (*style["facecolor"][:3], 0.25)
    if not (area := shapely.union_all(chain.swept())).is_empty:
        canvas.shape(area, zorder=shapes.ZONES, gid="swept", **style)
        canvas.key(Message("room that its body needs"), **style)


def _scout(canvas: Canvas, chain: Chain) -> None:
    """The base that the chain starts from, and the same base, paler, as landed."""

    def base(formation: Formation) -> BaseGeometry:
        shape = footprint(formation)
        return shape.pose.box(shape.scout_base(chain.scout))

    style = _scout_style(canvas.look)
    canvas.shape(base(chain.mover), zorder=shapes.BODIES + 0.5, gid="scout", **style)
    pale = {"facecolor": tint(style["facecolor"], 0.55), "edgecolor": canvas.look.ink, "lw": 0.5}
    canvas.shape(base(chain.end), zorder=shapes.GHOSTS + 0.5, gid="scout-landed", **pale)
    canvas.key(Message("scout"), **style)
    canvas.spot(Message("scout"), base(chain.mover))


def _layers(canvas: Canvas, chain: Chain, numbered: bool) -> None:
    if canvas.shows("links", numbered) or canvas.shows("numbers"):
        for step, link in enumerate(chain.parts, 1):
            canvas.ax.text(
                link.centroid.x, link.centroid.y, str(step), ha="center", va="center_baseline",
                fontsize=FONT_SIZE - 1, color=canvas.look.ink, clip_on=True, in_layout=False,
                zorder=shapes.MARKS + 1, gid=f"number-{step}",
            )  # fmt: skip
    bends = []
    for step, (edge, turn) in enumerate(zip(chain.edges, chain.turns, strict=True), 1):
        corner = pivot(edge, turn, chain.link_width) if turn else edge
        canvas.spot(Message("pivot {step}", step=step), shapely.Point(corner.point))
        if turn:
            bends.append((corner, turn))
    if canvas.shows("angles"):
        for corner, turn in bends:
            _angle(canvas, corner, turn, chain.link_width)
    if canvas.shows("pivots") and bends:
        shapes.draw_pivots(canvas, [corner.point for corner, _ in bends])


def _angle(canvas: Canvas, corner: Pose, turn: float, link_width: float) -> None:
    """The wedge that a turn opens on the outside of the bend."""
    outward = corner.facing - np.sign(turn) * 90
    bearings = outward - np.linspace(np.clip(turn, -360, 360), 0, 40)
    ways = np.array([ahead(bearing) for bearing in bearings])
    style = {"color": canvas.look.ink, "lw": 0.6, "zorder": shapes.CHAINS + 1}
    arms = [[corner.point, corner.point + way * (link_width + _ARM / 2)] for way in ways[[0, -1]]]
    shapes.strokes(canvas, arms, **style)
    arc = corner.point + ways * (link_width + _ARM / 3)
    shapes.strokes(canvas, [arc], **style)
    words = joined(["+" if turn > 0 else "−", number(abs(turn), 1), "°"], "")
    note(canvas, arc[20], words, canvas.look.ink, bearings[20], priority=2, bbox=None)


def _scout_style(look: Look) -> dict[str, Any]:
    fill = look.part("scout", "#909090" if look.in_print else "#f0e442")
    return {"facecolor": fill, "edgecolor": look.ink, "linewidth": 1.1}


def _links(canvas: Canvas, chain: Chain, broken: Sequence[int] = ()) -> list[Artist]:
    """The links. Those whose numbers, from 1, are in `broken` stand out."""
    return [
        canvas.shape(
            link,
            zorder=shapes.CHAINS,
            gid=f"link-{number}",
            **shapes.link_style(canvas.look, number not in broken),
        )
        for number, link in enumerate(chain.parts, 1)
    ]
