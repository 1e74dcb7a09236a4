"""Drawing a move by wheels or pivots: its path, each turn, and how a charge arrives."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE, Look
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.painter import Painter
from geomove.formations.draw.scale import note
from geomove.formations.draw.sight import draw_arc_lines, draw_view
from geomove.formations.draw.table import on_table
from geomove.formations.manoeuvres.move import ManoeuvreMove
from geomove.formations.manoeuvres.path import Leg, Manoeuvre
from geomove.formations.model.geometry import Point, bounds_of
from geomove.formations.model.pieces import placed
from geomove.formations.model.placing import edge_ends

# The path is wide, so it lies under the formations, and lets the terrain show through.
_PATH = shapes.ZONES + 0.5
_WORDS: dict[str, Any] = {"priority": 2, "fontsize": FONT_SIZE - 0.5}


class ManoeuvrePainter(Painter):
    lists_charges = True

    def path(
        self, canvas: Canvas, move: ManoeuvreMove, broken: Sequence[int], detailed: bool
    ) -> list[BaseGeometry]:
        path, look = move.path, canvas.look
        _legs(canvas, path, broken)
        for legal in sorted({leg.step not in broken for leg in path.legs}, reverse=True):
            words = Message("swept path") if legal else Message("step at fault")
            canvas.key(words, **_path_style(look, legal))
        for step in range(1, len(path.turns) + 1):
            if not (ground := path.ground_of(step)).is_empty:
                canvas.spot(Message.within("manoeuvre", "step {step}", step=step), ground)
        labelled = canvas.shows("angles", detailed)
        for leg in path.legs:
            (_turn if leg.turns else _straight)(canvas, path, leg, labelled)
        if canvas.shows("pivots", detailed) and path.turning:
            shapes.draw_pivots(canvas, [leg.centre for leg in path.turning])
        if not path.arrival:
            return list(path.parts)
        return [*path.parts, *self.declaration(canvas, move, detailed), _arrival(canvas, move)]

    def track(self, canvas: Canvas, move: ManoeuvreMove) -> None:
        _legs(canvas, move.path)

    def summary(
        self, canvas: Canvas, move: ManoeuvreMove, colour: str, with_ground: bool = True
    ) -> None:
        if with_ground:
            style: dict[str, Any] = {"facecolor": to_rgba(colour, 0.13), "linewidth": 0}
            canvas.shape(shapely.union_all(move.path.parts), zorder=shapes.ZONES, **style)
            canvas.key(Message("swept path"), facecolor=to_rgba(canvas.look.ink, 0.13), linewidth=0)
        shapes.draw_arrow(canvas, move.path.trail(), colour)
        canvas.key(Message("charge"), line=True, color=canvas.look.ink, lw=1.2, marker=">", ms=4)
        _charged_edge(canvas, move)
        if touch := _first_contact(move):
            _star(canvas, touch, size=8)
        if turns := move.path.turning:
            shapes.draw_pivots(canvas, [leg.centre for leg in turns])

    def declaration(
        self, canvas: Canvas, move: ManoeuvreMove, detailed: bool
    ) -> list[BaseGeometry]:
        look, position, charge = canvas.look, move.position, move.declaration
        looks, covered = shapes.side_looks(position), []
        detailed &= not move.counters  # which needs neither arc nor sight
        if canvas.shows("arcs", detailed):
            for formation, edge in ((charge.mover, "front"), (charge.target, charge.edge)):
                colour = look.side_colour(looks[formation.side])
                draw_arc_lines(canvas, position, formation, [edge], colour)
        if canvas.shows("sight", detailed):
            covered += draw_view(canvas, charge.view)
        _charged_edge(canvas, move)
        return covered


def _path_style(look: Look, legal: bool = True) -> dict[str, Any]:
    colour = look.part("link", look.accent) if legal else look.illegal
    strength = 0.18 if look.in_print and legal else 0.3
    return {"facecolor": to_rgba(colour, strength), "edgecolor": colour, "linewidth": 0.6}


def _legs(canvas: Canvas, path: Manoeuvre, broken: Collection[int] = ()) -> list[Artist]:
    """The ground of each leg."""
    return [
        canvas.shape(
            leg.ground.polygon,
            zorder=_PATH,
            gid=f"step-{leg.step}-{leg.kind}",
            **_path_style(canvas.look, leg.step not in broken),
        )
        for leg in path.legs
    ]


def _charged_edge(canvas: Canvas, move: ManoeuvreMove) -> None:
    ends = edge_ends(move.berth.target)[move.berth.edge]
    style: dict[str, Any] = {"color": canvas.look.legal, "lw": 3}
    shapes.strokes(canvas, [ends], zorder=shapes.CHAINS, gid="charged-edge", **style)
    canvas.key(Message("charged edge"), line=True, solid_capstyle="butt", **style)
    canvas.spot(Message("charged edge"), shapely.LineString(ends))


def _star(canvas: Canvas, at: Point, size: float = 11) -> None:
    star = {"marker": "*", "ms": size, "mfc": "white", "mec": canvas.look.ink, "mew": 0.8}
    shapes.dots(canvas, [at], gid="first-contact", **star)
    canvas.key(Message("first contact"), line=True, ls="", **star)
    canvas.spot(Message("first contact"), shapely.Point(at))


def _first_contact(move: ManoeuvreMove) -> Point | None:
    """The middle of what the front edge first touches, on the charged edge or another."""
    arrival = move.path.arrival
    if arrival is None or not arrival.touches:
        return None
    if arrival.contact is not None:
        return move.berth.middle.moved(right=sum(arrival.contact) / 2).point
    front = shapely.LineString(placed(move.path.mover, move.path.halt).front)
    touched = move.declaration.target.body.intersection(front.buffer(1e-4)).centroid
    return None if touched.is_empty else (touched.x, touched.y)


def _arrival(canvas: Canvas, move: ManoeuvreMove) -> BaseGeometry:
    """Where a charge first touches, or how it misses. Returns what it covers."""
    look, path = canvas.look, move.path
    if (touch := _first_contact(move)) is None:
        return _miss(canvas, move)
    halted = placed(path.mover, path.halt).body
    if halted.symmetric_difference(path.end.body).area > 1e-4:
        outline: dict[str, Any] = {"edgecolor": look.ink, "lw": 0.8, "ls": shapes.DOTTED}
        canvas.shape(halted, fill=False, zorder=shapes.GHOSTS + 1.5, gid="at-contact", **outline)
        canvas.key(Message("before aligning"), fill=False, **outline)
    if (flush := move.without_room) is not None:
        refused: dict[str, Any] = {"edgecolor": look.illegal, "lw": 1.0, "fill": False}
        canvas.shape(flush.body, zorder=shapes.GHOSTS + 1.5, gid="flush", **refused)
        canvas.key(Message("if set flush"), **refused)
    _star(canvas, touch)
    return halted


def _miss(canvas: Canvas, move: ManoeuvreMove) -> BaseGeometry:
    """The lines that the front corners would follow, past the target."""
    halt, target, half = move.path.halt, move.declaration.target, move.path.mover.width / 2
    far = max(float(halt.seen(shapely.get_coordinates(target.body))[:, 1].max()), 2 * half)
    lines = [[halt.moved(side, run).point for run in (0, far)] for side in (-half, half)]
    style: dict[str, Any] = {"color": canvas.look.illegal, "lw": 0.9, "ls": shapes.DOTTED}
    shapes.strokes(canvas, lines, zorder=shapes.CHAINS, gid="straight-ahead", **style)
    canvas.key(Message("straight ahead"), line=True, **style)
    return on_table(move.position, shapely.MultiLineString(lines))


def _turn(canvas: Canvas, path: Manoeuvre, leg: Leg, labelled: bool) -> None:
    """An arrow round the way that a wheel's outer corner goes, or a pivot's leader point."""
    outer = -np.sign(leg.amount) * path.mover.width / 2 if leg.kind == "wheel" else 0.0
    poses = [pose.moved(right=outer) for pose in leg.poses()]
    ink = canvas.look.ink
    arms = [[leg.centre, poses[end].point] for end in (0, -1)]
    shapes.strokes(canvas, arms, color=ink, lw=0.5, zorder=shapes.CHAINS)
    shapes.draw_arrow(canvas, [pose.point for pose in poses], ink)
    canvas.keep_clear(bounds_of(pose.point for pose in poses))
    if not labelled:
        return
    middle, outside = poses[len(poses) // 2], -np.sign(leg.amount)
    if leg.kind != "wheel":  # its arrow is short, and words would hide it
        middle = leg.end.moved(outside * path.mover.width / 2, -path.mover.depth / 4)
    note(canvas, middle.point, leg.said(path.units), ink, middle.facing + 90 * outside, **_WORDS)


def _straight(canvas: Canvas, path: Manoeuvre, leg: Leg, labelled: bool) -> None:
    # A sideways arrow would be lost on the front edge.
    behind = path.mover.depth / 2 if leg.shifts else 0.0
    ends = np.array([pose.moved(forward=-behind).point for pose in (leg.start, leg.end)])
    shapes.draw_arrow(canvas, ends, canvas.look.ink)
    if not labelled:
        return
    middle, towards = ends.mean(axis=0), leg.start.facing + (0 if leg.kind == "sideways" else 90)
    if not leg.shifts and path.end.body.dwithin(shapely.Point(middle), 0.5):
        # Labels keep off the landing, so this one hangs from the side of the path.
        middle = leg.start.moved(path.mover.width / 2, leg.length / 2).point
    note(canvas, middle, leg.said(path.units), canvas.look.ink, towards, **_WORDS)
