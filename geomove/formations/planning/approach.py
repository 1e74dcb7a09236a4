"""Several moves to a point, or to a charge, while all the others stand still."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message
from geomove.formations.model.geometry import TOLERANCE, Pose
from geomove.formations.model.path import angles
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position
from geomove.formations.planning.charge import plan_charge
from geomove.formations.planning.last_moves import LastMoves
from geomove.formations.planning.reach import legal_ends
from geomove.formations.planning.route import Aim, no_room, plan_route
from geomove.formations.referee import check_move
from geomove.formations.results.charts import Chart, charted
from geomove.formations.results.plan import MovePlan, plan_of
from geomove.formations.results.reach import End, Ends
from geomove.formations.results.verdict import MoveVerdict, move_of
from geomove.formations.search import grids
from geomove.formations.search.guides import barriers, chart_of, widened
from geomove.formations.search.space import require_plannable
from geomove.formations.search.ways import Ways

# A last move is tried from many places, so each try gets only a short proof.
_TRIAL_BUDGET = 5_000
# How many pairs of last moves are tried from each way.
_PAIRS = 24
# A longer move lands so densely that the edge of its reach need not be filled in.
_FEW_LINKS = 7


class Passage(NamedTuple):
    """What a formation needs of the ground, over several moves.

    A way leads from one of `starts` to within `slack` of the goal, and is `width` wide. It need
    keep no gap from the formations named in `no_gap`, and may go through the pieces in `crossed`.
    """

    starts: Sequence[BaseGeometry]
    width: float
    slack: float
    no_gap: Sequence[str] = ()
    crossed: Sequence[str] = ()


class _Style(NamedTuple):
    """How a walk towards the goal searches."""

    # It visits each cell of place (in UD) and of facing (in degrees) once.
    cell: float
    angle: float
    # What a degree of turning counts for, in UD.
    degree: float
    # For how many moves it may get no nearer.
    patience: int
    # How many ways it follows at once.
    beam: int = 4
    # How widely, and in how many rounds, it explores the landings of each move.
    stems: int = 120
    rounds: int = 2
    # Whether it goes back to the ways that it passed over.
    backtracks: bool = False

    def rank(self, way: _Way) -> float:
        turning = _turning(way.moves[-1:]) if self.backtracks else way.turning
        return way.remaining + self.degree * turning


# The first walk finds how few moves will do, and the second makes that many with least turning.
_QUICKEST = _Style(cell=0.9, angle=120, degree=0, patience=3)
_PLAINEST = _QUICKEST._replace(degree=0.005, beam=3, rounds=0)
# For when the body does not fit along the way that the links do.
_DOGGED = _Style(cell=1.5, angle=360, degree=0.001, patience=40, beam=6, stems=300, backtracks=True)
# For when it cannot turn about in one move, so that it may have to come by twice.
_CIRCLING = _DOGGED._replace(angle=90, patience=60)


@dataclass(frozen=True)
class _Way:
    """Some `moves` of the formation that stood at `start`, their `turning`, and the length left."""

    remaining: float
    start: Formation
    moves: tuple[End, ...] = ()
    turning: float = 0.0

    @property
    def pose(self) -> Pose:
        return Pose(*self.moves[-1][:3]) if self.moves else footprint(self.start).pose

    @cached_property
    def mover(self) -> Formation:
        return placed(self.start, self.pose)

    def then(self, end: End, remaining: float = 0) -> _Way:
        return _Way(remaining, self.start, (*self.moves, end), self.turning + _turning([end]))

    def cell(self, style: _Style) -> tuple[float, ...]:
        x, y, facing = self.pose
        return x // style.cell, y // style.cell, facing // style.angle


def plan_approach(position: Position, mover: Formation, to: Aim | Formation) -> MovePlan:
    require_plannable(position, mover)
    chart = partial(_chart, position, mover, to)
    return charted(_plan(position, mover, to), chart)


def _plan(position: Position, mover: Formation, to: Aim | Formation) -> MovePlan:
    finish: Callable[[Position, Formation], MovePlan]
    if isinstance(to, Aim):
        finish = partial(plan_route, aim=to, budget=_TRIAL_BUDGET)
    else:
        finish = partial(plan_charge, target=to, budget=_TRIAL_BUDGET)
    first = finish(position, mover)
    if first.found or not position.can_move(mover):
        return first
    failed = partial(
        MovePlan, before=position.table, name=mover.name, target=first.target, to=first.to
    )
    if isinstance(to, Aim) and (reason := no_room(position, mover, to)):
        return failed(status="impossible", reason=reason)
    ground = _Ground(position, mover, to)
    if ground.sealed:
        reason = Message("it is sealed off by terrain, friends, enemies' zones or the table's edge")
        return failed(status="impossible", reason=reason)

    last_moves = LastMoves(position, mover, to) if isinstance(to, Aim) else None
    walker = _Walker(position, mover, ground.ways, finish, last_moves)
    last_resort = _DOGGED if mover.move * position.rules.max_turn >= 180 else _CIRCLING
    if moves := walker.walk(_QUICKEST):
        return plan_of(walker.walk(_PLAINEST, most_moves=len(moves)) or moves, to=first.to)
    if moves := walker.walk(last_resort):
        return plan_of(moves, to=first.to)
    nearest = min(walker.leaders, key=lambda way: way.remaining, default=None)
    stuck = (
        first if nearest is None else finish(position.with_formation(nearest.mover), nearest.mover)
    )
    place = position.units.place(stuck.before[mover.name].at)
    reason = Message(
        "it gets no nearer than {place}; from there, {reason}", place=place, reason=stuck.reason
    )
    return failed(status="not-found", reason=reason, nearest=stuck.nearest)


@dataclass
class _Walker:
    """Follows a few ways at once, a move at a time, until `finish` finds the last move."""

    position: Position
    mover: Formation
    ways: Ways
    finish: Callable[[Position, Formation], MovePlan]
    last_moves: LastMoves | None
    leaders: list[_Way] = field(default_factory=list)

    @cached_property
    def _one_move(self) -> float:
        return self.position.motion.one_move(self.mover) + self.mover.width / 2

    def walk(self, style: _Style, most_moves: float = math.inf) -> list[MoveVerdict] | None:
        whole_way = float(self.ways.remaining(np.array([self.mover.at]))[0])
        beam, reserve = [_Way(whole_way, self.mover)], []
        seen, nearest, stalled = {beam[0].cell(style)}, math.inf, 0
        while beam and stalled < style.patience and len(beam[0].moves) + 2 <= most_moves:
            moves_left = most_moves - len(beam[0].moves)
            before = [way for way in beam if way.remaining <= moves_left * self._one_move]
            reaches = [self._ends(way, style) for way in before]
            for way, ends in zip(before, reaches, strict=True):
                reserve += self._onward(way, ends, style)
            waiting, beam, reserve = sorted(reserve, key=style.rank), [], []
            for way in (way for way in waiting if way.cell(style) not in seen):
                if len(beam) < style.beam:
                    seen.add(way.cell(style))
                    beam.append(way)
                elif style.backtracks:
                    reserve.append(way)
            finished = (self._finished(way) for way in beam if way.remaining <= self._one_move)
            if plans := [moves for moves in finished if moves]:
                return min(plans, key=_turning)
            if moves := next(filter(None, map(self._met, before, reaches)), None):
                return moves
            self.leaders += beam[:1]
            nearer = beam and beam[0].remaining < nearest - 0.1
            nearest, stalled = (beam[0].remaining, 0) if nearer else (nearest, stalled + 1)
        return None

    def _ends(self, way: _Way, style: _Style) -> Ends:
        """The edge of the reach is filled only where it gets on, unless the aim may be there."""
        if self.last_moves and way.remaining <= 2 * self._one_move:
            rounds = 2 if self.mover.move <= _FEW_LINKS else 0
            return legal_ends(self.position, way.mover, 400, rounds)
        return legal_ends(self.position, way.mover, style.stems, style.rounds, lure=self.ways.about)

    def _onward(self, way: _Way, ends: Ends, style: _Style) -> list[_Way]:
        """The most promising places that one more move reaches."""
        effort = style.degree * ends.turning
        gain = np.hypot(ends.x - way.mover.at[0], ends.y - way.mover.at[1]) - effort
        rows = grids.best_in_cells(
            ends.x, ends.y, ends.facing, -gain, max(style.cell / 3, 0.25), 90.0
        )
        angles = np.radians(ends.facing[rows])
        # Measured from a little ahead, a landing that faces the right way counts for more.
        at = np.column_stack([ends.x[rows], ends.y[rows]])
        step = 0.2 * np.column_stack([np.sin(angles), np.cos(angles)])
        # But not from the far side of a thin wall that it stands against.
        free = self.ways.clear(at, at + step) & ~shapely.contains_xy(self.ways.obstacles, at)
        points = np.where(free[:, None], at + step, at - step / 4)
        lengths = self.ways.about(points)
        best = np.argsort(lengths + effort[rows], kind="stable")
        best = best[: None if style.backtracks else 12 * style.beam]
        reached = zip(rows[best].tolist(), lengths[best].tolist(), strict=True)
        return [way.then(ends[row], length) for row, length in reached if length < math.inf]

    def _met(self, way: _Way, ends: Ends) -> list[MoveVerdict] | None:
        """The moves of `way` and two more, by any of `ends` that is just a move from the aim."""
        if self.last_moves is None or way.remaining > 2 * self._one_move:
            return None
        for first, last in self.last_moves.after(ends, _PAIRS):
            onward = way.then(first)
            legal = check_move(self.position, onward.mover, last.turns, last.scout).legal
            if legal and (moves := self._finished(onward)):
                return moves
        return None

    def _finished(self, way: _Way) -> list[MoveVerdict] | None:
        """The referee's verdicts on the moves of `way` and on a last one, if all are legal."""
        position, mover, verdicts = self.position, self.mover, []
        for move in way.moves:
            verdicts.append(check_move(position, mover, move.turns, move.scout))
            if not verdicts[-1].legal:
                return None
            position, mover = move_of(verdicts[-1]).after, verdicts[-1].end
        last = self.finish(position, mover)
        return verdicts + [v for v in last.verdicts if v.turns or v.target] if last else None


def _turning(moves: Sequence[MoveVerdict | End]) -> float:
    return sum(abs(turn) for move in moves for turn in angles(move.turns))


def _chart(position: Position, mover: Formation, to: Aim | Formation) -> Chart:
    return chart_of(_Ground(position, mover, to).ways, mover.at)


class _Ground:
    """The whole table, as obstacles between `mover` and where it is going."""

    def __init__(self, position: Position, mover: Formation, to: Aim | Formation) -> None:
        self._mover, self._passage = mover, position.motion.planner.passage(position, mover, to)
        self._aims: Sequence[BaseGeometry] = (
            [shapely.Point(to.to)] if isinstance(to, Aim) else footprint(to).boxes
        )
        crossed = set(self._passage.crossed)
        position = position.with_formations(
            tuple(other for other in position.formations if other.name not in crossed)
        )
        if crossed & position.landscape.by_name.keys():  # what goes over one rock goes over all
            position = replace(position, terrain=())
        self._world = shapely.box(-1, -1, position.size[0] + 1, position.size[1] + 1)
        near_enough = 1.03 * self._passage.slack + TOLERANCE  # a buffer draws its arcs as chords
        self._near_aims = shapely.union_all(self._aims).buffer(near_enough)
        self._solid = barriers(position, mover, self._world, self._passage.no_gap)

    @property
    def sealed(self) -> bool:
        """Whether no open ground joins the mover's scouts to the goal. What touches is joined."""
        scouts = self._passage.starts
        if not scouts[0].dwithin(scouts[-1], TOLERANCE):
            return False  # it could step over a wall that runs between its two scouts
        solid = self._solid.buffer(TOLERANCE, join_style="mitre")
        open_ground = shapely.get_parts(self._world.difference(solid))
        here = shapely.dwithin(open_ground, shapely.union_all(scouts), 10 * TOLERANCE)
        return not (here & shapely.intersects(open_ground, self._near_aims)).any()

    @property
    def ways(self) -> Ways:
        """The ways that a link or the front fits through or, failing those, any way at all."""
        for clearance in (0.49 * self._passage.width, 0.01):
            ways = Ways(widened(self._solid, clearance).difference(self._near_aims), self._aims)
            if ways.remaining(np.array([self._mover.at]))[0] < math.inf:
                break
        return ways
