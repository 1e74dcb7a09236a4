"""A formation travelling along its path."""

from __future__ import annotations

import numpy as np

from geomove.core.draw.canvas import Canvas, MovingPiece
from geomove.formations.chains.path import Chain
from geomove.formations.draw import shapes
from geomove.formations.draw.table import draw_table
from geomove.formations.manoeuvres.drawing import draw_path
from geomove.formations.manoeuvres.path import Manoeuvre
from geomove.formations.rules.move import Move

_UD_A_DEGREE = 1 / 60  # a wheel of 60° takes as long as a link


def draw_motion(canvas: Canvas, move: Move) -> MovingPiece:
    """In a flight, it is the survivors that are carried along."""
    position, path = move.position, move.path
    body = move.losses.survivors if move.losses else position[path.mover.name]
    assert body is not None
    draw_table(canvas, position, without=[body.name])
    if isinstance(path, Manoeuvre):
        draw_path(canvas, path)
    elif isinstance(path, Chain):
        for link in shapes.draw_chain(canvas, path):
            link.set_zorder(shapes.ZONES)
    artists = shapes.draw_formations(canvas, [body], shapes.side_looks(position)[body.side])
    poses = np.array(path.poses())
    turning = float(np.abs(np.diff(poses[:, 2])).sum())
    return MovingPiece(
        artists, poses, max(len(path.turns), path.way / 2) + _UD_A_DEGREE * turning, _UD_A_DEGREE
    )
