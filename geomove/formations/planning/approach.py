"""Several moves to a point, or to a charge, while all the others stand still."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.geometry import TOLERANCE, Pose
from geomove.formations.ground import Ground, TableState
from geomove.formations.hot import grids
from geomove.formations.pieces import Formation
from geomove.formations.planning import bounds
from geomove.formations.planning.charge import plan_charge
from geomove.formations.planning.goal import require_plannable, turning
from geomove.formations.planning.meeting import LastMoves
from geomove.formations.planning.obstacles import barriers, widened
from geomove.formations.planning.reach import legal_ends
from geomove.formations.planning.route import Aim, no_room, plan_route
from geomove.formations.planning.ways import Ways
from geomove.formations.referee import check_move
from geomove.formations.results.plan import ChainPlan
from geomove.formations.results.reach import End, Ends
from geomove.formations.results.verdict import ChainVerdict

# How many ways are followed at once.
_BEAM = 6
_TRIAL_BUDGET = 5_000
# How many pairs of last moves are tried from each way.
_PAIRS = 24
_FEW_LINKS = 7


class _Style(NamedTuple):
    """How a walk goes: the cell of place and facing that it visits once, what a degree of turning
    counts for, for how many moves it may get no nearer, and whether it goes back to earlier ways.
    """

    cell: float
    angle: float
    degree: float
    patience: int
    backtracks: bool = False


_QUICKEST = _Style(0.5, 90, 0, 3)
_PLAINEST = _Style(0.5, 90, 0.005, 3)
# For when the body does not fit along the way that the links do.
_DOGGED = _Style(1.5, 360, 0.001, 40, backtracks=True)
# For when it cannot turn about in one move, so that it may have to come by twice.
_CIRCLING = _DOGGED._replace(angle=90, patience=60)


@dataclass(frozen=True)
class _Way:
    """Some `moves` of the formation that stood at `start`, and the length that remains."""

    remaining: float
    start: Formation
    moves: tuple[End, ...] = ()

    @property
    def pose(self) -> Pose:
        return Pose(*self.moves[-1][:3]) if self.moves else self.start._pose

    @cached_property
    def mover(self) -> Formation:
        return self.start._placed(self.pose)

    def then(self, end: End, remaining: float = 0) -> _Way:
        return _Way(remaining, self.start, (*self.moves, end))

    def cell(self, style: _Style) -> tuple[float, ...]:
        x, y, facing = self.pose
        return x // style.cell, y // style.cell, facing // style.angle


def plan_approach(table: TableState, mover: Formation, to: Aim | Formation) -> ChainPlan:
    require_plannable(mover)
    ground = table._ground
    aims: Sequence[BaseGeometry]
    if isinstance(to, Aim):
        aims, slack = [shapely.Point(to.to)], to.slack(mover)
        finish = partial(plan_route, aim=to, budget=_TRIAL_BUDGET)
    else:
        aims, slack = to._boxes, bounds.last_stretch(mover, ground.rules)
        finish = partial(plan_charge, target=to, budget=_TRIAL_BUDGET)
    first = finish(table, mover)
    if first.found or not ground.can_move(mover):
        return first
    failed = partial(ChainPlan, before=table, name=mover.name, target=first.target, to=first.to)
    if isinstance(to, Aim) and (reason := no_room(ground, mover, to)):
        return failed(status="impossible", reason=reason)
    world = shapely.box(-1, -1, ground.size[0] + 1, ground.size[1] + 1)
    near_aims = shapely.union_all(aims).buffer(1.03 * slack + TOLERANCE)
    solid = barriers(ground, mover, world, _ungapped(ground, mover, first.target))
    if _sealed(mover, world, solid, near_aims):
        reason = "it is sealed off by terrain, friends, enemies' zones or the table's edge"
        return failed(status="impossible", reason=reason)

    last_moves = LastMoves(ground, mover, to) if isinstance(to, Aim) else None
    ways = _guide(ground, mover, solid, aims, near_aims)
    walker = _Walker(table, mover, ways, finish, last_moves)
    last_resort = _DOGGED if mover.move * ground.rules.max_turn >= 180 else _CIRCLING
    if moves := walker.walk(_QUICKEST):
        return ChainPlan._of(walker.walk(_PLAINEST, most_moves=len(moves)) or moves, to=first.to)
    if moves := walker.walk(last_resort):
        return ChainPlan._of(moves, to=first.to)
    nearest = min(walker.leaders, key=lambda way: way.remaining, default=None)
    stuck = first if nearest is None else finish(_with(table, nearest.mover), nearest.mover)
    place = ground.units.place(stuck.before[mover.name].at)
    reason = f"it gets no nearer than {place}; from there, {stuck.reason}"
    return failed(status="not-found", reason=reason, nearest=stuck.nearest)


@dataclass
class _Walker:
    """Follows a few ways at once, a move at a time, until `finish` finds the last move."""

    table: TableState
    mover: Formation
    ways: Ways
    finish: Callable[[TableState, Formation], ChainPlan]
    last_moves: LastMoves | None
    leaders: list[_Way] = field(default_factory=list)

    def walk(self, style: _Style, most_moves: float = math.inf) -> list[ChainVerdict] | None:
        last_move = bounds.charge_range(self.mover, self.table._ground.rules) + self.mover.width / 2
        beam, reserve = [_Way(math.inf, self.mover)], []
        seen, nearest, stalled = {beam[0].cell(style)}, math.inf, 0
        while beam and stalled < style.patience and len(beam[0].moves) + 2 <= most_moves:
            before, reaches = beam, [self._ends(way.mover) for way in beam]
            for way, ends in zip(before, reaches, strict=True):
                reserve += self._onward(way, ends, style)
            waiting, beam, reserve = sorted(reserve, key=lambda way: way.remaining), [], []
            for way in (way for way in waiting if way.cell(style) not in seen):
                if len(beam) < _BEAM:
                    seen.add(way.cell(style))
                    beam.append(way)
                elif style.backtracks:
                    reserve.append(way)
            finished = (self._finished(way) for way in beam if way.remaining <= last_move)
            if plans := [moves for moves in finished if moves]:
                return min(plans, key=lambda moves: sum(abs(t) for v in moves for t in v.turns))
            if moves := next(filter(None, map(self._met, before, reaches)), None):
                return moves
            self.leaders += beam[:1]
            nearer = beam and beam[0].remaining < nearest - 0.1
            nearest, stalled = (beam[0].remaining, 0) if nearer else (nearest, stalled + 1)
        return None

    def _ends(self, mover: Formation) -> Ends:
        """A long chain lands in so many ways that the edges of its reach need no filling."""
        rounds = 1 if mover.move <= _FEW_LINKS else 0
        return legal_ends(self.table._ground, mover, stems=400, rounds=rounds)

    def _onward(self, way: _Way, ends: Ends, style: _Style) -> list[_Way]:
        """The most promising places that one more move reaches."""
        effort = style.degree * turning(ends.turns)
        gain = np.hypot(ends.x - way.mover.at[0], ends.y - way.mover.at[1]) - effort
        rows = grids.best_in_cells(ends.x, ends.y, ends.facing, -gain, style.cell / 2, 90.0)
        angles = np.radians(ends.facing[rows])
        # Measured from a little ahead, a landing that faces the right way counts for more.
        at = np.column_stack([ends.x[rows], ends.y[rows]])
        step = 0.2 * np.column_stack([np.sin(angles), np.cos(angles)])
        # But not from the far side of a thin wall that it stands against.
        free = self.ways.clear(at, at + step)
        lengths = self.ways.remaining(np.where(free[:, None], at + step, at - step / 4))
        lengths += effort[rows]
        best = np.argsort(lengths, kind="stable")[: None if style.backtracks else 12 * _BEAM]
        reached = ((lengths[i], ends[int(rows[i])]) for i in best if lengths[i] < math.inf)
        return [way.then(end, length) for length, end in reached]

    def _met(self, way: _Way, ends: Ends) -> list[ChainVerdict] | None:
        """The moves of `way` and two more, by any of `ends` that is just a move from the aim."""
        pairs = self.last_moves.after(ends, _PAIRS) if self.last_moves else ()
        for first, last in pairs:
            onward = way.then(first)
            legal = check_move(self.table, onward.mover, last.turns, last.scout).legal
            if legal and (moves := self._finished(onward)):
                return moves
        return None

    def _finished(self, way: _Way) -> list[ChainVerdict] | None:
        """The referee's verdicts on the moves of `way` and on a last one, if all are legal."""
        table, mover, verdicts = self.table, self.mover, []
        for move in way.moves:
            verdicts.append(check_move(table, mover, move.turns, move.scout))
            if not verdicts[-1].legal:
                return None
            table, mover = verdicts[-1].after, verdicts[-1].end
        last = self.finish(table, mover)
        return verdicts + [v for v in last.verdicts if v.turns or v.target] if last else None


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
    aims: Sequence[BaseGeometry],
    near_aims: BaseGeometry,
) -> Ways:
    """The ways that a link fits through or, failing those, any way at all."""
    for margin in (0.49 * ground.rules.link_width, 0.01):
        ways = Ways(widened(solid, margin).difference(near_aims), aims)
        if ways.remaining(np.array([mover.at]))[0] < math.inf:
            break
    return ways


def _with(table: TableState, mover: Formation) -> TableState:
    return table.replace(mover.name, at=mover.at, facing=mover.facing)
