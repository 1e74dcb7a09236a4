"""Several charges by one side, in an order and by ways that leave each other room."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import shapely

from geomove.core.errors import BadArgument
from geomove.core.words import Message
from geomove.formations.model.geometry import TOLERANCE, Floats, Shapes, all_boxes
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.planning.charge import can_charge, plan_charge
from geomove.formations.planning.spaces import spaces_for
from geomove.formations.referee import check_charge
from geomove.formations.results.joint_plan import JointPlan, joint_plan_of
from geomove.formations.results.verdict import MoveVerdict, move_of
from geomove.formations.search import exploring

Pair = tuple[Formation, Formation]

# How many charges are set down in all, first with the shortest alone and then with others.
_TRIES = 60, 240
_OTHER_WAYS = 10
_LANDINGS_COMPARED = 150


def plan_together(position: Position, pairs: Sequence[Pair]) -> JointPlan:
    names = tuple((mover.name, target.name) for mover, target in pairs)
    if len(dict(names)) < len(names):
        raise BadArgument("A formation is named twice in 'charges'. Each may charge once.")
    if len({mover.side for mover, _ in pairs}) > 1:
        raise BadArgument("The chargers in 'charges' must all be of one side.")
    failed = partial(JointPlan, before=position.table, name=names[0][0], _pairs=names)
    for mover, target in pairs:
        alone = plan_charge(_without_others(position, pairs, mover), mover, target)
        if not alone:
            reason = Message(
                "even with the others out of its way, {name} has no charge on {target}: {reason}",
                name=mover.name, target=target.name, reason=alone.reason,
            )  # fmt: skip
            return failed(status=alone.status, reason=reason)
    for tries, other_ways in zip(_TRIES, (False, True), strict=True):
        if verdicts := _Search(tries, other_ways).onward(position, pairs):
            return joint_plan_of(verdicts)
    reason = Message("in every order tried, one takes the room that another needs")
    return failed(status="not-found", reason=reason)


@dataclass
class _Search:
    """Goes depth first, and sets down so many more charges as it has `tries`."""

    tries: int
    other_ways: bool

    def onward(self, position: Position, pairs: Sequence[Pair]) -> list[MoveVerdict] | None:
        for pair in pairs:
            rest = [other for other in pairs if other is not pair]
            for verdict in self._ways(position, pair, rest):
                if not rest:
                    return [verdict]
                if self.tries <= 0:
                    return None
                self.tries -= 1
                after = move_of(verdict).after
                hopeful = all(can_charge(_without_others(after, rest, m), m, t) for m, t in rest)
                if hopeful and (later := self.onward(after, rest)):
                    return [verdict, *later]
        return None

    def _ways(self, position: Position, pair: Pair, rest: list[Pair]) -> Iterator[MoveVerdict]:
        best = plan_charge(position, *pair).verdict
        if best is None:
            return
        yield best
        if self.other_ways and best.turns:
            others = _other_chains if position.rules.motion == "chain" else _other_offsets
            yield from filter(None, others(position, best, pair, rest))


def _other_offsets(
    position: Position, best: MoveVerdict, pair: Pair, rest: list[Pair]
) -> Iterator[MoveVerdict]:
    """The same steps, lined up beside the middle of the edge, and then further and further out."""
    (mover, target), seen = pair, {best.end.at}
    half, furthest = mover.width / 2, (mover.width + max(target.width, target.depth)) / 2
    beside = [half + other.width / 2 for other, its_target in rest if its_target == target]
    for offset in (half, *beside, furthest):
        for signed in (offset, -offset):
            verdict = check_charge(position, mover, best.turns, best.scout, target, offset=signed)
            if verdict.end.at not in seen:
                seen.add(verdict.end.at)
                yield verdict


def _other_chains(
    position: Position, best: MoveVerdict, pair: Pair, rest: list[Pair]
) -> Iterator[MoveVerdict]:
    """Charges that are short enough: the one that leaves most room, then those least like it."""
    shortest = best.length or 0.0
    moves, poses = _charges(position, pair, shortest + position.rules.shortest_slack)
    if not moves:
        return
    bodies, room = _bodies(pair[0], poses), np.ones(len(moves))
    for other in rest:
        _, theirs = _charges(_without_others(position, [pair, *rest], other[0]), other, np.inf)
        if len(theirs):
            gap = position.rules.friend_gap - TOLERANCE
            crowded = shapely.dwithin(bodies[:, None], _bodies(other[0], theirs), gap)
            room = np.minimum(room, 1 - crowded.mean(axis=1))
    corners = shapely.get_coordinates(bodies).reshape(len(moves), -1)
    unlike = np.where(room > 0, np.inf, 0.0) if room.any() else np.full(len(moves), np.inf)
    pick = int(room.argmax())
    for _ in range(_OTHER_WAYS):
        turns, scout = moves[pick]
        yield check_charge(position, pair[0], turns, scout, pair[1], lambda: shortest)
        unlike = np.minimum(unlike, np.linalg.norm(corners - corners[pick], axis=1))
        if not unlike[pick := int(unlike.argmax())]:
            return


def _charges(
    position: Position, pair: Pair, longest: float
) -> tuple[list[tuple[tuple[float, ...], str]], Floats]:
    """Legal charges that land in all sorts of ways: the turns and scout, and the pose, of each."""
    moves, poses = [], [np.empty((0, 3))]
    for space in spaces_for(position, *pair) if position.can_move(pair[0]) else ():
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


def _without_others(position: Position, pairs: Sequence[Pair], mover: Formation) -> Position:
    """The best that the other chargers could do for `mover`: to be gone."""
    others = (other.name for other, _ in pairs if other.name != mover.name)
    return reduce(Position.without, others, position)
