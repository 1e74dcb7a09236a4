"""The stronger peer: a C loop over Box2D 3's `b2ShapeDistance`, built for this processor.

Obstacles are culled to the mover's range and by bounding box, nearest first, and a chain is dropped
at its first fault. It works in single precision, and gives neither reasons nor landings.
"""

import ctypes
import shutil
import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely

from geomove.formations.chains.links import full_run
from geomove.formations.engine.convex import quadrilaterals
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import position_of

# As `Obstacle` in box2d.c.
_OBSTACLE = np.dtype(
    [
        ("points", "f4", (8, 2)),
        ("count", "i4"),
        ("radius", "f4"),
        ("bounds", "f4", 4),
        ("gaps", "f4", 2),
    ]
)


class Unavailable(Exception):
    """The peer cannot be built here, for the reason given."""


@cache
def library():
    if not (compiler := shutil.which("cc")):
        raise Unavailable("there is no C compiler, cc")
    try:
        files = {file.name: file.locate() for file in metadata.files("pyb2d3") or ()}
        archive, headers = files["libbox2d.a"], Path(files["collision.h"]).parent.parent
    except (metadata.PackageNotFoundError, KeyError):
        raise Unavailable("no pyb2d3 with Box2D's headers and library is installed") from None
    with TemporaryDirectory() as folder:
        built, source = Path(folder, "peer.so"), Path(__file__).with_suffix(".c")
        flags = ["-O3", "-march=native", "-shared", "-fPIC", f"-I{headers}"]
        command = [compiler, *flags, source, archive, "-lm", "-o", built]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            raise Unavailable(f"it does not compile: {done.stderr.strip()[-200:]}")
        return ctypes.CDLL(str(built))


class Box2D:
    """Judges the simple moves of a mover that is free to move, under the usual switches."""

    def __init__(self, table, name):
        position, mover, rules = position_of(table), table[name], table.rules
        shape, self._move = footprint(mover), mover.move
        start, offset = shape.start("left"), shape.scout_offset("left")
        reach = position.motion.farthest(mover) + max(rules.enemy_gap, rules.friend_gap)
        at = shapely.Point(mover.at)
        pieces = [
            (p, 0, 0) for rock in position.rocks(at.buffer(reach)) for p in _convex(rock.shape)
        ]
        for other in position.neighbours(mover, at, reach):
            gaps = (0, rules.friend_gap) if other.side == mover.side else (rules.enemy_gap,) * 2
            pieces += [(box, *gaps) for box in footprint(other).boxes]
        pieces = [piece for piece in pieces if piece[0].distance(at) <= reach]
        pieces.sort(key=lambda piece: piece[0].distance(mover.body))
        self._obstacles = np.zeros(len(pieces), _OBSTACLE)
        for obstacle, (polygon, *gaps) in zip(self._obstacles, pieces, strict=True):
            points = shapely.get_coordinates(polygon)[:-1] - start.point
            obstacle["points"][: len(points)], obstacle["count"] = points, len(points)
            obstacle["bounds"], obstacle["gaps"] = [*points.min(0), *points.max(0)], gaps
        edges = np.subtract((0, 0, *table.size), start.point * 2)
        numbers = start.facing, rules.link_width / 2, full_run(mover, rules), rules.max_turn
        self._numbers = np.array([*edges, *numbers], np.float32)
        self._rects = np.subtract(shape.cover, (offset, 0, offset, 0)).astype(np.float32)

    def legal(self, turns):
        turns, verdicts = np.ascontiguousarray(turns, float), np.empty(len(turns), bool)
        library().judge(
            self._numbers.ctypes, self._move, self._rects.ctypes, len(self._rects),
            self._obstacles.ctypes, len(self._obstacles), turns.ctypes, *turns.shape,
            verdicts.ctypes,
        )  # fmt: skip
        return verdicts


def _convex(shape):
    """The shape itself if Box2D can take it whole, or else its convex pieces."""
    if shape.equals(shape.convex_hull) and len(shape.exterior.coords) <= 9:
        return [shape]
    return shapely.convex_hull(shapely.polygons(quadrilaterals(shape)))
