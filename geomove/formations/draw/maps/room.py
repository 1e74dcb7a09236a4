"""The room that a map has: its margins, the size of its type, and what words must keep off."""

from __future__ import annotations

import numpy as np
import shapely

from geomove.core.draw.canvas import Canvas
from geomove.formations.draw.maps.dimensions import margins
from geomove.formations.draw.maps.lettering import Lettering
from geomove.formations.draw.maps.pen import Pen
from geomove.formations.draw.scenery.markers import DIAMOND, inner_edge
from geomove.formations.draw.scenery.sketch import paper_scale, scaled
from geomove.formations.model.geometry import Floats
from geomove.formations.model.landscape import WATER
from geomove.formations.model.position import Position

_USUAL_SIZE = np.array([175, 130])  # mm of a map whose type is of the usual size
_ZOOMS = (0.6, 1.2)
_BARE_MARGIN = 0.5  # mm, for the line round the table


def margins_of(position: Position, measured: bool) -> Floats:
    """In mm: to the left of the table, below, to the right and above."""
    return margins(position) if measured else np.full(4, _BARE_MARGIN)


def frame_with_margins(
    canvas: Canvas, position: Position, measured: bool, scale: float | None = None
) -> None:
    """Leave white paper round the table, for its dimensions if it is `measured`."""
    scale = scale or float(min(_USUAL_SIZE / position.size))
    wider = margins_of(position, measured) / scale * (-1, -1, 1, 1)
    left, bottom, right, top = (wider + position.top.bounds).tolist()
    canvas.widen((left, bottom, right, top))
    canvas.ax.set_facecolor("none")
    canvas.later(lambda: canvas.ax.spines[:].set_visible(canvas.view != (left, bottom, right, top)))


def pen_of(canvas: Canvas, zoom: float | None = None) -> Pen:
    """Type grows and shrinks a little with the picture, unless a sheet gives its own `zoom`."""
    canvas.ax.apply_aspect()
    real, (left, bottom, right, top) = paper_scale(canvas.ax), canvas.view
    zoom = zoom or float(
        np.clip(max(real * np.array([right - left, top - bottom]) / (_USUAL_SIZE + 20)), *_ZOOMS)
    )
    return Pen(canvas.ax, real / zoom, zoom)


def lettering_of(canvas: Canvas, position: Position, pen: Pen) -> Lettering:
    """Words keep off formations and markers, and off lines and busy ground if they can."""
    scale, shown = pen.scale, shapely.box(*canvas.view) & position.top
    lettering = Lettering(scaled(position.top if shown.is_empty else shown, scale).bounds)
    for arrow in canvas.arrows:
        lettering.avoid(scaled(arrow.outline(), scale).buffer(0.5), 6, busy=True)
    for formation in position.formations:
        lettering.avoid(scaled(formation.body, scale).buffer(0.3, quad_segs=1))
        lettering.avoid(shapely.Point(np.multiply(formation.at, scale)).buffer(1.3, quad_segs=2))
    for objective in position.scenario.objectives:
        spot = shapely.Point(np.multiply(objective.at, scale))
        lettering.avoid(spot.buffer(DIAMOND + 0.2, quad_segs=1))
        lettering.avoid(spot.buffer(objective.radius * scale), 0.15)
        lettering.avoid_line(spot.buffer(objective.radius * scale).boundary)
    for _, zone in position.deployment:
        edge = scaled(inner_edge(position, zone), scale)
        lettering.avoid_line(edge, 4)
        lettering.avoid(edge.buffer(1.6, quad_segs=1), 0.1)
    for piece in position.terrain:
        shape = scaled(
            position.obstacle(piece.name) if piece.kind == "ford" else piece.shape, scale
        )
        if piece.kind in ("building", "rock", "bridge", "wall"):
            lettering.avoid(shape, 1.5 if shape.area < 600 else 0.1, busy=True)
        else:
            lettering.avoid(shape, 0.05, busy=piece.kind is None)
            lettering.avoid_line(shape.boundary, 1.5 if piece.kind in WATER else 0.6, busy=False)
    return lettering
