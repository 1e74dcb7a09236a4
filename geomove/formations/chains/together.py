"""Other chains for a charge, to leave room for those who charge with it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from geomove.formations.model.geometry import TOLERANCE, Floats, Shapes, all_boxes
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.planning.together import (
    Pair,
    without_others,
)
from geomove.formations.referee import check_charge
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.search import exploring

_OTHER_WAYS = 10
_LANDINGS_COMPARED = 150


def other_chains(
    position: Position, best: MoveVerdict, pair: Pair, rest: Sequence[Pair]
) -> Iterator[MoveVerdict]:
    """Charges that are short enough: the one that leaves most room, then those least like it."""
    shortest = best.length or 0.0
    moves, poses = _charges(position, pair, shortest + position.rules.shortest_slack)
    if not moves:
        return
    bodies, room = _bodies(pair[0], poses), np.ones(len(moves))
    for other in rest:
        _, theirs = _charges(without_others(position, [pair, *rest], other[0]), other, np.inf)
        if len(theirs):
            gap = position.rules.friend_gap - TOLERANCE
            crowded = shapely.dwithin(bodies[:, None], _bodies(other[0], theirs), gap)
            room = np.minimum(room, 1 - crowded.mean(axis=1))
    corners = shapely.get_coordinates(bodies).reshape(len(moves), -1)
    unlike = np.where(room > 0, np.inf, 0.0) if room.any() else np.full(len(moves), np.inf)
    pick = int(room.argmax())
    for _ in range(_OTHER_WAYS):
        turns, scout = moves[pick]
        yield check_charge(position, pair[0], turns, scout, pair[1], lambda _: shortest)
        unlike = np.minimum(unlike, np.linalg.norm(corners - corners[pick], axis=1))
        if not unlike[pick := int(unlike.argmax())]:
            return


def _charges(
    position: Position, pair: Pair, longest: float
) -> tuple[list[tuple[tuple[float, ...], str]], Floats]:
    """Legal charges that land in all sorts of ways: the turns and scout, and the pose, of each."""
    moves, poses = [], [np.empty((0, 3))]
    for space in (
        position.motion.planner.spaces(position, *pair) if position.can_move(pair[0]) else ()
    ):
        rows = exploring.landings(space, 400, 4).turns
        outcome = space.judge(rows)
        short = np.flatnonzero(outcome.length <= longest)
        # Those at the extremes leave most room, so they must not be thinned away.
        ends = [
            int(f(c[short])) for c in outcome[1:4] for f in (np.argmin, np.argmax) if len(short)
        ]
        short = np.union1d(short[:: len(short) // _LANDINGS_COMPARED + 1], short[ends])
        moves += [(space.turns(row), space.judge.scout) for row in rows[short]]
        poses.append(np.column_stack(outcome[1:4])[short])
    return moves, np.concatenate(poses)


def _bodies(formation: Formation, poses: Floats) -> Shapes:
    x, y, facing = poses.T
    return all_boxes(x, y, facing, *footprint(formation).frame)
