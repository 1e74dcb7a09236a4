"""Drawing every charge and flight of a table at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import shapely
from matplotlib.patches import FancyArrowPatch

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE
from geomove.core.words import Message, numbered
from geomove.formations.draw import shapes
from geomove.formations.draw.table import close_in, draw_table
from geomove.formations.model.losses import Losses
from geomove.formations.model.position import Position
from geomove.formations.model.sight import View
from geomove.formations.rules.move import Move

_UNCROWDED = 12  # charges, or blocked pairs, past which they would be a tangle
_LISTED = 20  # lines of a caption, past which it would dwarf the picture


def draw_report(
    canvas: Canvas,
    position: Position,
    charges: Sequence[Move],
    blocked: Mapping[tuple[str, str], str],
    flights: Sequence[tuple[Losses, Move | None]],
    about: str | None = None,
) -> list[str]:
    """Draw, and return the lines of the caption.

    `blocked` says why, for the charger and the target of each pair in range with no charge. If
    the report is `about` one formation, the view closes in on it.
    """
    motion, painter = position.motion, position.motion.painter
    draw_table(canvas, position, zones=not motion.aligns and len(charges) <= _UNCROWDED)
    look, looks = canvas.look, shapes.side_looks(position)
    laid = [charge for charge in charges if charge.path.turns or charge.counters]
    drawn = laid if canvas.shows("charges", usually=len(laid) <= _UNCROWDED) else _shortest(laid)
    links = canvas.shows("links") or len(drawn) <= _UNCROWDED
    landings = canvas.shows("landings")
    for charge in drawn:
        mover = charge.path.mover
        with canvas.group(f"charge-{mover.name}"):
            painter.summary(canvas, charge, look.side_colour(looks[mover.side]), links)
            if landings:
                shapes.draw_ghost(canvas, charge.end, looks[mover.side])
    tried = [pair for pair in blocked if not motion.needs_sight or _faces(position, *pair)]
    if canvas.shows("blocked", usually=len(tried) <= _UNCROWDED):
        _blocked(canvas, position, tried)
    for losses, way in flights:
        side = looks[losses.mover.side]
        if way is None:
            style: dict[str, Any] = {
                "marker": "X",
                "ms": 10,
                "mfc": look.illegal,
                "mec": "white",
                "mew": 0.9,
            }
            shapes.dots(canvas, [shapes.middle(losses.mover)], **style)
            canvas.key(Message("destroyed if it flees"), line=True, ls="", **style)
            continue
        painter.summary(canvas, way, look.side_colour(side))
        shapes.draw_ghost(canvas, landed := way.end, side)
        shapes.keep_clear(canvas, landed)
        canvas.key(Message("survivors of a flight"), **shapes.ghost_style(look, side))
    if about is not None and about in position:
        ways = [*charges, *(way for _, way in flights if way is not None)]
        names = {about, *(name for _, name in blocked), *(m.target.name for m in ways if m.target)}
        bodies = [position[name].body for name in names]
        close_in(canvas, position, [*bodies, *(way.window for way in ways)])
    caption: list[str] = []
    if len(drawn) < len(laid):
        count = len(laid)
        caption += [Message("Of {count} charges, each formation's shortest is drawn", count=count)]
    if painter.lists_charges and canvas.shows("list", usually=len(drawn) + len(blocked) <= _LISTED):
        caption += _listed(canvas, drawn, blocked)
    return caption


def _faces(position: Position, name: str, target: str) -> bool:
    """Whether the target is in the front arc. A line to any other would only be in the way."""
    mover, enemy = (position.counted(position[piece]) for piece in (name, target))
    must_face = position.motion.pace(mover).must_face
    return not (must_face and View(position, mover, enemy).in_arc.is_empty)


def _listed(
    canvas: Canvas, charges: Sequence[Move], blocked: Mapping[tuple[str, str], str]
) -> list[str]:
    """Number each charge on its arrow. Returns a line for each, and for each that is blocked."""
    looks = shapes.side_looks(charges[0].position) if charges else {}
    for number, charge in enumerate(charges, 1):
        colour = canvas.look.side_colour(looks[charge.path.mover.side])
        at = shapely.LineString(charge.path.trail()).interpolate(0.7, normalized=True).coords[0]
        badge = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": colour, "lw": 1}
        canvas.label(str(number), at, priority=2, bbox=badge, fontsize=FONT_SIZE - 1)
    canvas.caption_lines = 2 * (len(charges) + len(blocked)) + 1  # each may be wrapped
    made = numbered(charge.told() for charge in charges)
    return [*made, *blocked.values()]


def _shortest(charges: Sequence[Move]) -> list[Move]:
    longest_first = sorted(charges, key=lambda charge: -charge.length)
    return list({charge.path.mover.name: charge for charge in longest_first}.values())


def _blocked(canvas: Canvas, position: Position, pairs: Sequence[tuple[str, str]]) -> None:
    """A dotted line to each target, bowed so that it is not taken for a chain or hidden by one."""
    style: dict[str, Any] = {"color": canvas.look.illegal, "lw": 1.2, "ls": shapes.DOTTED}
    for name, target in pairs:
        line = shapely.shortest_line(shapely.Point(position[name].at), position[target].body)
        start, end = shapely.get_coordinates(line)
        bow = FancyArrowPatch(
            start, end, arrowstyle="-", connectionstyle="arc3,rad=0.5", shrinkA=0, shrinkB=0,
            zorder=shapes.GHOSTS, **style,
        )  # fmt: skip
        canvas.ax.add_artist(bow).set_in_layout(False)
        ring: dict[str, Any] = {"marker": "o", "ms": 5, "mfc": "white", "mew": 1.2}
        shapes.dots(canvas, [end], color=style["color"], **ring)
        canvas.key(Message("in range, no charge"), line=True, **style, **ring)
