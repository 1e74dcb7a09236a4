"""The formations, the terrain and the table's edges, as the kernel's convex pieces."""

from __future__ import annotations

from functools import partial

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.formations.engine.convex import quadrilaterals
from geomove.formations.manoeuvres.kernel.records import PIECE, code_of
from geomove.formations.model.geometry import TOLERANCE, Floats, Pose, Rect
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position

# A piece's `gaps` and `codes`.
_Demand = tuple[float, float, float, float]
_DEMAND = slice(20, 24)
_NO_GAP = -1e30


def pieces_near(
    position: Position,
    mover: Formation,
    target: Formation | None,
    charge: bool,
    within: float,
    margin: float,
) -> NDArray[np.void]:
    """The pieces no further than `within` from the mover's `at`, with any `target` last."""
    x, y = mover.at
    window = shapely.box(x - within, y - within, x + within, y + within)
    others = position.neighbours(mover, window, 0)
    if target is not None:
        others = [*(other for other in others if other.name != target.name), target]
    corners = [*_borders(position), *(footprint(other).corners[0] for other in others)]
    pieces = _records(np.array(corners))
    pieces[:4, _DEMAND] = _demand(margin, "off-table")
    for piece, other in zip(pieces[4:], others, strict=True):
        piece[_DEMAND] = _demand_of(position, mover, other, charge, margin)
    ground = []
    for terrain in position.landscape.near(window):
        if terrain.impassable or (terrain.cost > 1 and not charge):
            cut = position.landscape.memo(("quadrilaterals", terrain.name), partial(_cut, terrain))
            slow = (0.0, _NO_GAP, code_of("too-far"), 0.0)
            ground.append(cut.copy())
            ground[-1][:, _DEMAND] = _demand(margin, "impassable") if terrain.impassable else slow
    return np.concatenate([*ground, pieces]).view(PIECE).ravel()


def _demand(gap: float, rule: str) -> _Demand:
    return gap, gap, code_of(rule), code_of(rule)


def _demand_of(
    position: Position, mover: Formation, other: Formation, charge: bool, margin: float
) -> _Demand:
    rules = position.rules
    if other.side == mover.side:
        passing = _NO_GAP if rules.through_friends and not charge else margin
        codes = code_of("crosses-friend"), code_of("ends-near-friend")
        return passing, rules.friend_gap + margin, *codes
    if charge:
        return _demand(margin, "overlaps-enemy")
    starts_near = mover.body.distance(other.body) < rules.enemy_gap - TOLERANCE
    passing = margin if starts_near else rules.enemy_gap + margin
    return passing, rules.enemy_gap + margin, code_of("near-enemy"), code_of("ends-near-enemy")


def _borders(position: Position) -> list[list[tuple[float, float]]]:
    """The ground beyond each edge of the table."""
    width, depth = position.size
    far = 4 * (width + depth)
    rects = (
        Rect(-far, -far, 0, far),
        Rect(width, -far, far, far),
        Rect(-far, -far, far, 0),
        Rect(-far, depth, far, far),
    )
    return [Pose(0, 0, 0).corners(rect) for rect in rects]


def _cut(terrain: Patch) -> Floats:
    return _records(quadrilaterals(terrain.shape))


def _records(corners: Floats) -> Floats:
    """A row for each piece, laid out as a PIECE is, from its corners in anticlockwise order."""
    points = corners[..., 0] + 1j * corners[..., 1]
    sides = points[:, (1, 2, 3, 0)] - points
    # A triangle's doubled corner makes a side of no length, which takes the next one's normal.
    sides[:, 2] = np.where(sides[:, 2] != 0, sides[:, 2], sides[:, 3])
    normals = -1j * sides / np.abs(sides)
    low, high = corners.min(axis=1), corners.max(axis=1)
    half = (high - low) / 2
    columns = [points.real, points.imag, normals.real, normals.imag, (normals.conj() * points).real]
    columns += [np.zeros(points.shape), low + half, half, np.hypot(*half.T)[:, None]]
    return np.concatenate(columns, axis=1)
