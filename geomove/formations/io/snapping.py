"""Parting formations that a tape measure has left overlapping, or just off the table.

Each pair of neighbours, and each table edge, sets a linear demand on the shifts. The shifts are
the least, by their sum of squares, that meet every demand; so a push passes along a battle line.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from geomove.core.errors import refuse, warn
from geomove.core.text import trimmed
from geomove.formations.model import soundness
from geomove.formations.model.geometry import Floats, Pose, depths_along
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position
from geomove.formations.model.units import Units

# A row of demands: `first` must gain `depth` on `second` along (x, y). An edge has no second.
_DEMAND = np.dtype([("first", int), ("second", int), ("way", float, 2), ("depth", float)])
_EDGE = -1
_INWARDS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_EXACT = 1e-10
# Work is steps × demands. Past the first figure, a vast huddle settles for within the slack.
_WORK_FOR_EXACT, _MOST_WORK = 5_000_000, 50_000_000
_STEP_WORK = 500  # what a step costs before it meets any demand
_MOST_NEIGHBOURS = 12  # on average; more than this is a heap, and no slip of the tape


def snapped(position: Position, most_shift: float) -> tuple[Formation, ...]:
    """The formations, each shifted by `most_shift` at most. What that cannot mend is refused."""
    if not any(soundness.misplaced(position)):
        return position.formations
    formations = tuple(
        placed(formation, Pose(formation.at[0] + x, formation.at[1] + y, formation.facing))
        if math.hypot(x, y) > 10 * _EXACT
        else formation
        for formation, (x, y) in zip(
            position.formations, _shifts(position, most_shift).tolist(), strict=True
        )
    )
    refuse(
        soundness.faults(
            Position(position.size, formations, position.terrain, position.rules, position.units),
            most_shift,
        )
    )
    return formations


def warn_of_shifts(
    before: tuple[Formation, ...], after: tuple[Formation, ...], units: Units
) -> None:
    for old, new in zip(before, after, strict=True):
        if distance := math.dist(old.at, new.at):
            x, y = (trimmed(units.from_ud(value), 3) for value in new.at)
            far = f"{units.from_ud(distance):.3g} {units.unit}"
            text = f"snap shifted formation {old.name!r} by {far}, to ({x}, {y})"
            warn(text)


def _shifts(position: Position, most_shift: float) -> Floats:
    """The horizon grows only as far as the shifts do, so that a generous snap is no dearer."""
    shifts, horizon = np.zeros((len(position.formations), 2)), min(most_shift, 0.2)
    while (demands := _demands(position, horizon, most_shift)) is not None:
        shifts[:] = 0
        for group in _groups(demands, position.rules.contact_slack):
            _shift_group(shifts, group, position.rules.contact_slack, most_shift)
        if horizon >= most_shift or (furthest := np.hypot(*shifts.T).max()) <= horizon:
            break
        horizon = min(most_shift, 2 * furthest)
    return shifts


def _demands(position: Position, horizon: float, most_shift: float) -> np.ndarray | None:
    """What could bind shifts of up to `horizon`, less what is hopeless; None for a heap."""
    most_pairs = _MOST_NEIGHBOURS * len(position.formations)
    pairs = list(islice(soundness.pairs_within(position, 2 * horizon), most_pairs + 1))
    if len(pairs) > most_pairs:
        return None
    rows: list[tuple[int, int, object, float]] = []
    for first, second in pairs:
        corners = (
            footprint(position.formations[first]).corners,
            footprint(position.formations[second]).corners,
        )
        axes, depths = depths_along(*corners)
        least, ways = depths.min(axis=1), depths.argmin(axis=1)
        if least.max() <= 2 * most_shift + position.rules.contact_slack + soundness.ALLOWED:
            # Of the rectangles that would part the same way, only the deepest pair counts.
            for way in np.unique(ways[least > -2 * horizon - _EXACT]):
                rows.append((first, second, axes[way], least[ways == way].max()))
    beyond = soundness.beyond_edges(position)
    near = (beyond > -horizon) & (beyond <= most_shift + soundness.ALLOWED)
    rows += [(n, _EDGE, _INWARDS[edge], beyond[n, edge]) for n, edge in np.argwhere(near)]
    return np.array(rows, _DEMAND)


def _groups(demands: np.ndarray, slack: float) -> Iterator[np.ndarray]:
    """The demands of each huddle of formations in which something is wrong."""
    from networkx.utils import UnionFind  # slow to import, and seldom needed

    huddles: UnionFind[int] = UnionFind()
    for first, second in demands[["first", "second"]][demands["second"] != _EDGE].tolist():
        huddles.union(first, second)
    labels = np.array([huddles[first] for first in demands["first"].tolist()], int)
    for label in np.unique(labels[_wrong(demands, slack)]):
        yield demands[labels == label]


def _wrong(demands: np.ndarray, slack: float) -> np.ndarray:
    return demands["depth"] > _allowed(demands, slack) + soundness.ALLOWED


def _allowed(demands: np.ndarray, slack: float) -> Floats:
    return np.where(demands["second"] == _EDGE, 0.0, slack)


def _shift_group(shifts: Floats, demands: np.ndarray, slack: float, most_shift: float) -> None:
    """Part them fully if that can be done, or else to within the slack, or else not at all."""
    depths = demands["depth"]
    # An overlap that was within the slack may stay, but it gets no deeper.
    fully = np.where(_wrong(demands, slack), depths, np.minimum(depths, 0))
    barely = depths - _allowed(demands, slack) - soundness.ALLOWED / 2
    members, ends = np.unique([demands["first"], demands["second"]], return_inverse=True)
    radii = np.where(members == _EDGE, 0.0, most_shift)
    for gains in (fully, barely):
        leeway = gains - barely + soundness.ALLOWED / 4
        found = _least_shifts(ends.reshape(2, -1), demands["way"], gains, leeway, radii)
        if found is not None:
            shifts[members[members != _EDGE]] = found[members != _EDGE]
            return


def _least_shifts(
    ends: np.ndarray, ways: Floats, gains: Floats, leeway: Floats, radii: Floats
) -> Floats | None:
    """The least shifts within `radii` by which each pair of `ends` gains that much on its way.

    Each demand pushes with a force that grows while it is unmet: accelerated ascent of the dual.
    """
    count, sides = len(radii), ends.ravel()
    signed = np.vstack([ways, -ways])
    step = 1 / (np.bincount(sides, minlength=count) * (radii > 0))[ends].sum(axis=0).clip(1)
    forces, ahead, run = np.zeros(len(gains)), np.zeros(len(gains)), 0
    for work in range(0, _MOST_WORK, len(gains) + _STEP_WORK):
        pushes = signed * np.tile(ahead, 2)[:, None]
        pulled = np.column_stack([np.bincount(sides, push, count) for push in pushes.T])
        lengths = np.hypot(*pulled.T)
        shifts: Floats = pulled * np.minimum(1, radii / np.maximum(lengths, 1e-300))[:, None]
        unmet = gains - ((shifts[ends[0]] - shifts[ends[1]]) * ways).sum(axis=1)
        grown = np.maximum(0, ahead + step * unmet)
        if unmet.max() <= _EXACT and np.abs(grown - ahead).max() <= _EXACT:
            return shifts
        if work > _WORK_FOR_EXACT and (unmet <= leeway).all():
            return shifts
        if ahead.min() >= 0 and ahead @ gains > radii @ lengths + _EXACT:
            return None  # these forces prove that no shifts within the radii will do
        run = 0 if (grown - ahead) @ (grown - forces) < 0 else run + 1
        forces, ahead = grown, grown + run / (run + 3) * (grown - forces)
    return None
