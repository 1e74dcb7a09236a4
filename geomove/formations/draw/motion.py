"""A formation travelling along its chain."""

from __future__ import annotations

import numpy as np

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.motion import Motion
from geomove.formations.chain import Chain, swing
from geomove.formations.draw import shapes
from geomove.formations.draw.table import draw_table
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation

_POSES_A_TURN = 12
_UD_A_DEGREE = 1 / 60  # a wheel of 60° takes as long as a link


def draw_motion(canvas: Canvas, ground: Ground, chain: Chain, body: Formation) -> Motion:
    """`body` is carried as the chain's mover is. In a flight it is the survivors."""
    draw_table(canvas, ground, without=[body.name])
    for link in shapes.draw_chain(canvas, chain):
        link.set_zorder(shapes.ZONES)
    artists = shapes.draw_formations(canvas, [body], shapes.side_looks(ground)[body.side])
    # The poses are those of the middle of the scout's front edge: it wheels, then goes ahead.
    poses = [chain.mover._start(chain.scout)]
    for number, turn in enumerate(chain.turns, 1):
        far = poses[-1]
        poses += [
            swing(far, part, chain.link_width) for part in np.linspace(0, turn, _POSES_A_TURN)
        ]
        poses.append(poses[-1].moved(forward=chain.run if number == len(chain.turns) else 1))
    steps = len(chain.turns) + _UD_A_DEGREE * sum(map(abs, chain.turns))
    return Motion(artists, np.array(poses), steps, _UD_A_DEGREE)
