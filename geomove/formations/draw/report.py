"""Drawing every charge and flight of a table at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyArrowPatch

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import FONT_SIZE, tint
from geomove.core.words import Message, numbered
from geomove.formations.chains.path import Chain
from geomove.formations.draw import shapes
from geomove.formations.draw.table import close_in, draw_table
from geomove.formations.manoeuvres.declaring import declared
from geomove.formations.manoeuvres.drawing import (
    draw_charged_edge,
    draw_first_contact,
    first_contact,
)
from geomove.formations.manoeuvres.move import SteppedMove
from geomove.formations.model.losses import Losses
from geomove.formations.model.path import Path
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import Position
from geomove.formations.rules.move import Move

_UNCROWDED = 12  # charges, or blocked pairs, past which they would be a tangle
_LISTED = 20  # lines of a caption, past which it would dwarf the picture
_KINDS = {"charge": Message("charge"), "flight": Message("flight")}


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
    by_chains = position.rules.motion == "chain"
    draw_table(canvas, position, zones=by_chains and len(charges) <= _UNCROWDED)
    look, looks = canvas.look, shapes.side_looks(position)
    laid = [charge for charge in charges if charge.path.turns]
    drawn = laid if canvas.shows("charges", usually=len(laid) <= _UNCROWDED) else _shortest(laid)
    links = canvas.shows("links") or len(drawn) <= _UNCROWDED
    landings = canvas.shows("landings")
    for charge in drawn:
        mover = charge.path.mover
        with canvas.group(f"charge-{mover.name}"):
            colour = look.side_colour(looks[mover.side])
            if isinstance(charge, SteppedMove):
                _lane(canvas, charge, colour, links)
            else:
                _way(canvas, charge.path, "charge", colour, links)
                if not links:
                    _contact(canvas, charge, colour)
            if landings:
                shapes.draw_ghost(canvas, charge.end, looks[mover.side])
    tried = [pair for pair in blocked if by_chains or _faces(position, *pair)]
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
        _way(canvas, way.path, "flight", look.side_colour(side))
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
    # Steps can be read out, where a chain's turns cannot.
    if not by_chains and canvas.shows("list", usually=len(drawn) + len(blocked) <= _LISTED):
        caption += _listed(canvas, drawn, blocked)
    return caption


def _faces(position: Position, name: str, target: str) -> bool:
    """Whether the target is in the front arc. A line to any other would only be in the way."""
    pair = (position.counted(position[piece]) for piece in (name, target))
    return not declared(position, *pair).view.in_arc.is_empty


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


def _contact(canvas: Canvas, charge: Move, colour: str) -> None:
    """A dotted line on to the target, which may be met by a corner far from the scout."""
    assert charge.target is not None
    front = footprint(charge.end).start(charge.path.scout).point
    line = shapely.shortest_line(shapely.Point(front), charge.target.body)
    canvas.lines([line.coords], colors=colour, lw=1.2, ls=shapes.DOTTED, zorder=shapes.CHAINS)


def _shortest(charges: Sequence[Move]) -> list[Move]:
    longest_first = sorted(charges, key=lambda charge: -charge.length)
    return list({charge.path.mover.name: charge for charge in longest_first}.values())


def _lane(canvas: Canvas, charge: SteppedMove, colour: str, swept: bool) -> None:
    """The ground that a charge by wheels or pivots sweeps, an arrow along it, and its edge."""
    if swept:
        style: dict[str, Any] = {"facecolor": to_rgba(colour, 0.13), "linewidth": 0}
        canvas.shape(shapely.union_all(charge.path.parts), zorder=shapes.ZONES, **style)
        canvas.key(Message("swept path"), facecolor=to_rgba(canvas.look.ink, 0.13), linewidth=0)
    shapes.draw_arrow(canvas, charge.path.trail(), colour)
    canvas.key(_KINDS["charge"], line=True, color=canvas.look.ink, lw=1.2, marker=">", ms=4)
    draw_charged_edge(canvas, charge)
    if touch := first_contact(charge):
        draw_first_contact(canvas, touch, size=8)
    if turns := charge.path.turning:
        shapes.draw_pivots(canvas, [leg.centre for leg in turns])


def _way(canvas: Canvas, chain: Path, kind: str, colour: str, links: bool = True) -> None:
    """The links, and an arrow along them, since a report's chains run every way."""
    assert isinstance(chain, Chain)
    look = canvas.look
    style: dict[str, Any] = shapes.link_style(look) | {
        "edgecolor": tint(look.ink, 0.65),
        "linewidth": 0.5,
    }
    if kind == "flight":
        style |= {"facecolor": "white", "linestyle": shapes.DASHED}
    if not links:
        canvas.key(_KINDS[kind], line=True, color=look.ink, lw=1.2, marker=">", ms=4)
    elif len(chain.parts):
        canvas.shape(list(chain.parts), zorder=shapes.CHAINS, **style)
        canvas.key(_KINDS[kind], **style)
    for link in chain.parts:
        canvas.keep_clear(link.bounds)
    trail = chain.trail()
    if kind == "flight":
        trail[-1] = chain.edges[-1].moved(forward=1).point
    shapes.draw_arrow(canvas, trail, colour)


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
