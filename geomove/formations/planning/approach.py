"""Several moves to a point, or to a charge, while all the others stand still."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.chain import stride
from geomove.formations.geometry import TOLERANCE, Pose
from geomove.formations.ground import Ground, TableState
from geomove.formations.hot import grids
from geomove.formations.pieces import Formation
from geomove.formations.planning import bounds
from geomove.formations.planning.charge import plan_charge
from geomove.formations.planning.goal import require_plannable
from geomove.formations.planning.obstacles import barriers, widened
from geomove.formations.planning.reach import legal_ends
from geomove.formations.planning.route import Aim, plan_route
from geomove.formations.planning.ways import Ways
from geomove.formations.referee import check_move
from geomove.formations.results.plan import ChainPlan
from geomove.formations.results.reach import End
from geomove.formations.results.verdict import ChainVerdict

# How many ways are followed at once, and for how many moves without getting nearer.
_BEAM = 6
_PATIENCE = 4
_PLACE_CELL, _FACING_CELL = 0.5, 90.0
_TRIAL_BUDGET = 20_000


class _Way(NamedTuple):
    remaining: float
    mover: Formation
    moves: tuple[End, ...]


def plan_approach(table: TableState, mover: Formation, to: Aim | Formation) -> ChainPlan:
    require_plannable(mover)
    ground = table._ground
    finish: Callable[[TableState, Formation], ChainPlan]
    if isinstance(to, Aim):
        aims, slack = [shapely.Point(to.to)], to.within + mover.width / 2 * (len(mover._cover) > 1)
        finish = partial(plan_route, aim=to, budget=_TRIAL_BUDGET)
    else:
        aims, slack = to._boxes, bounds.last_stretch(mover, ground.rules)
        finish = partial(plan_charge, target=to)
    first = finish(table, mover)
    if first.found or not mover._may_move or ground.engaged(mover) or not mover.move:
        return first
    failed = partial(ChainPlan, before=table, name=mover.name, target=first.target, to=first.to)
    world = shapely.box(-1, -1, ground.size[0] + 1, ground.size[1] + 1)
    near_aims = shapely.union_all(aims).buffer(1.03 * slack + TOLERANCE)
    solid = barriers(ground, mover, world, _ungapped(ground, mover, first.target))
    if _sealed(mover, world, solid, near_aims):
        reason = "it is sealed off by terrain, friends, enemies' zones or the table's edge"
        return failed(status="impossible", reason=reason)

    ways = _guide(ground, mover, solid, aims, near_aims)
    last_move = bounds.charge_range(mover, ground.rules) + mover.width / 2
    beam, seen = [_Way(math.inf, mover, ())], {_cell(mover._pose)}
    nearest, stalled = beam[0], 0
    while beam and stalled < _PATIENCE:
        beam = _onward(ground, beam, ways, seen)
        for way in beam:
            if way.remaining <= last_move and finish(_with(table, way.mover), way.mover):
                verdicts = _played(table, mover, way.moves)
                last = finish(verdicts[-1].after, verdicts[-1].end)
                if all(verdicts) and last.found:
                    return ChainPlan.of(
                        [*verdicts, *(v for v in last.verdicts if v.turns or v.target)], to=first.to
                    )
        nearer = beam and beam[0].remaining < nearest.remaining - stride(ground.rules) / 10
        nearest, stalled = (beam[0], 0) if nearer else (nearest, stalled + 1)
    stuck = finish(_with(table, nearest.mover), nearest.mover)
    reason = (
        f"it gets no nearer than {ground.units.place(nearest.mover.at)}; from there, {stuck.reason}"
    )
    return failed(status="not-found", reason=reason, nearest=stuck.nearest)


def _ungapped(ground: Ground, mover: Formation, target: str | None) -> list[str]:
    """The enemies whose zones the last move may enter."""
    if target and ground.rules.charge_zone == "first":
        return [formation.name for formation in ground.formations]
    return [target] if target else []


def _sealed(mover: Formation, world: BaseGeometry, solid: BaseGeometry, goal: BaseGeometry) -> bool:
    """Whether no open ground joins the mover's scouts to the goal. What touches is joined."""
    scouts = [mover._pose.box(mover._scout(scout)) for scout in mover._scouts]
    if not scouts[0].dwithin(scouts[-1], TOLERANCE):
        return False  # it could step over a wall that runs between its two scouts
    open_ground = shapely.get_parts(world.difference(solid.buffer(TOLERANCE, join_style="mitre")))
    here = shapely.dwithin(open_ground, shapely.union_all(scouts), 10 * TOLERANCE)
    return not (here & shapely.intersects(open_ground, goal)).any()


def _guide(
    ground: Ground,
    mover: Formation,
    solid: BaseGeometry,
    aims: list[BaseGeometry],
    near_aims: BaseGeometry,
) -> Ways:
    """The ways that a link fits through or, failing those, any way at all."""
    for margin in (0.49 * ground.rules.link_width, 0.01):
        ways = Ways(widened(solid, margin).difference(near_aims), aims)
        if ways.remaining(np.array([mover.at]))[0] < math.inf:
            break
    return ways


def _onward(ground: Ground, beam: list[_Way], ways: Ways, seen: set[tuple[int, ...]]) -> list[_Way]:
    """The most promising places, not yet visited, that one more move reaches."""
    found: list[tuple[float, _Way, End]] = []
    for way in beam:
        ends = legal_ends(ground, way.mover, stems=400, rounds=1)
        furthest = -np.hypot(ends.x - way.mover.at[0], ends.y - way.mover.at[1])
        rows = grids.best_in_cells(ends.x, ends.y, ends.facing, furthest, _PLACE_CELL, _FACING_CELL)
        angles = np.radians(ends.facing[rows])
        # Measured from a little ahead, a landing that faces the right way counts for more.
        ahead = 0.2 * np.column_stack([np.sin(angles), np.cos(angles)])
        lengths = ways.remaining(np.column_stack([ends.x[rows], ends.y[rows]]) + ahead)
        found += [(lengths[i], way, ends[int(rows[i])]) for i in np.argsort(lengths)[: 8 * _BEAM]]
    onward = []
    for remaining, way, end in sorted(found, key=lambda entry: entry[0]):
        pose = Pose(*end.at, end.facing)
        if len(onward) < _BEAM and remaining < math.inf and _cell(pose) not in seen:
            seen.add(_cell(pose))
            onward.append(_Way(remaining, way.mover._placed(pose), (*way.moves, end)))
    return onward


def _cell(pose: Pose) -> tuple[int, ...]:
    return (
        round(pose.x / _PLACE_CELL),
        round(pose.y / _PLACE_CELL),
        round(pose.facing / _FACING_CELL),
    )


def _with(table: TableState, mover: Formation) -> TableState:
    return table.replace(mover.name, at=mover.at, facing=mover.facing)


def _played(table: TableState, mover: Formation, moves: tuple[End, ...]) -> list[ChainVerdict]:
    verdicts = []
    for move in moves:
        verdicts.append(check_move(table, mover, move.turns, move.scout))
        mover = verdicts[-1].end
        table = _with(table, mover)
    return verdicts
