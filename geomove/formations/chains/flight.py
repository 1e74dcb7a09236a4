"""The flight by a chain that turns least."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
import shapely

from geomove.core.results import Status
from geomove.formations.arguments import PROOF_BUDGET
from geomove.formations.chains.beam import single_turn_chains
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.space import ChainSpace
from geomove.formations.engine.judge import Outcome
from geomove.formations.model.geometry import Floats, all_ahead
from geomove.formations.model.losses import Losses
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import Position
from geomove.formations.planning.request import Request
from geomove.formations.results.charts import charted
from geomove.formations.results.flight import Flight
from geomove.formations.search.guides import Guide
from geomove.formations.search.polishing import Effort
from geomove.formations.search.rounding import in_whole_degrees, tidied
from geomove.formations.search.solving import (
    Candidate,
    Search,
    legal_moves,
    nearest_misses,
    solve,
)
from geomove.formations.search.space import Goal, require_plannable, tried

# Costs are in hundreds of degrees, which puts them on the scale of a charge's.
_DEGREE = 0.01
# Flights whose turning differs by less than a hundredth of a degree are tied.
_TIE = 0.01 * _DEGREE
# A flight has no target to make for, so it follows far more prefixes than a charge does. That
# is unless one of so many chains that turn only once gets it away.
_BREADTH, _OPEN_BREADTH, _SINGLE_TURNS = 1500, 300, 72
# Ways out are looked for that are up to this many times as long as a straight one.
_WINDING = 1.6
# Ties are broken by the rules, so the best flights have to be found to well within `_TIE`. One
# that turns more than this takes a further descent for that.
_WINDS = 100 * _DEGREE
_DESCENT = Effort(parents=12, brood=64, rounds=14, extra_rounds=36, step=3)
# A scout that is this far behind the other will not catch up.
_RIVAL = 3 * _DEGREE
_FINISH = (Effort(parents=4, brood=128, rounds=10, step=0.3),)


@dataclass(frozen=True)
class _Straightest(Goal):
    detour_cost: ClassVar[float] = 0.1

    @property
    def floor(self) -> float:
        return 0.0

    @property
    def widens(self) -> bool:
        return False  # it is wide from the start

    def weigh(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        return _DEGREE * self.space.turning(rows), outcome.excess

    def promise(self, rows: Floats, outcome: Outcome) -> Floats:
        return _DEGREE * self.space.turning(rows)


def plan_flight(
    position: Position, losses: Losses, budget: int = PROOF_BUDGET, margin: float | None = None
) -> Flight:
    """The legal flight that turns least.

    If no way out keeps the `margin`, it is the usual flight, but its status is not "found".
    """
    if losses.survivors is None:
        return position.motion.check_flight(position, losses, None, "left")
    guide, request = _guide(position, losses), Request(budget, margin)
    flight = _plan(guide, losses, request)
    if margin is not None and flight.status != "found":
        tight = _plan(guide, losses, Request(budget))
        keeps = tight.destroyed or (
            request.has_room(tight) and not np.mod(tight.turns or 0, 1).any()
        )
        flight = tight if keeps else dataclasses.replace(tight, status=flight.status)
    return charted(flight, guide.chart)


def _plan(guide: Guide, losses: Losses, request: Request) -> Flight:
    position, runner, budget = guide.position, losses.runner, request.budget
    check = partial(position.motion.check_flight, position, losses)
    scouts = footprint(runner).scouts
    straight_open = False
    for scout in scouts:
        if (straight := check([0.0] * runner.move, scout)).legal and request.has_room(straight):
            return straight
        straight_open |= straight.legal
    if straight_open:  # so no other way may be taken
        return dataclasses.replace(check(None, "left"), status="impossible")
    require_plannable(position, runner)
    links, margin = range(runner.move, runner.move + 1), request.margin or 0.0
    judges = [
        ChainJudge.of(position, runner, scout, losses=losses, margin=margin) for scout in scouts
    ]
    goals = [_Straightest(ChainSpace(judge, links, position.rules.flight_arc)) for judge in judges]
    single_turns = single_turn_chains(runner.move, position.rules.flight_arc, _SINGLE_TURNS)
    is_open = any(tried(goal, single_turns).legal for goal in goals)
    searches = solve(goals, budget, _OPEN_BREADTH if is_open else _BREADTH, guide=guide)
    if not any(each.pool.legal for each in searches) and not all(each.proved for each in searches):
        # A whole formation is at stake, so a far dearer search is worth it.
        searches = solve(goals, 4 * budget, 8 * _BREADTH, guide=guide)
    least = min(search.pool.least for search in searches)
    for search in searches:
        if search.pool.least < least + _RIVAL:
            if least > _WINDS:
                search.descend(_DESCENT, least)
            search.polish(_FINISH)
    if request.margin is not None:
        ways = [(move.turns, move.scout) for move in in_whole_degrees(searches)]
    elif best := _best(searches):
        ways = [(turns, best.scout) for turns in tidied(best.goal, best.row, 3 * _TIE)]
    else:
        ways = []
    for turns, scout in ways:
        if (flight := check(turns, scout)).legal and request.has_room(flight):
            return flight
    miss = nearest_misses(searches)[0]
    if (nearest := check(miss.turns, miss.scout)).legal and request.margin is None:
        return nearest  # it passes by the tolerance alone
    # A search stops as soon as one rule is broken worst, and may leave a hair of another.
    plainer = check([float(round(turn)) for turn in miss.turns], miss.scout)
    nearest = plainer if not plainer.legal and plainer.broken < nearest.broken else nearest
    status: Status = "impossible" if all(search.proved for search in searches) else "not-found"
    return dataclasses.replace(check(None, "left"), status=status, nearest=nearest)


def _guide(position: Position, losses: Losses) -> Guide:
    """The ways out to a half circle that is as far off as a straight flight goes."""
    runner, arc = losses.runner, position.rules.flight_arc
    angles = np.linspace(-arc, arc, 9)
    # It is a little further off to the sides, so that the shortest way tends to be straight.
    distances = runner.move * (1 + np.abs(angles[:, None]) / 360)
    horizon = shapely.LineString(
        np.column_stack(all_ahead(runner.facing + angles)) * distances + runner.at
    )
    longest = _WINDING * runner.move
    return Guide(position, runner, runner.at, [horizon], longest, no_gap=losses.engaged)


def _best(searches: Sequence[Search]) -> Candidate | None:
    """Ties go to the left scout, then to the chain whose first turn is to the left."""
    if not (found := legal_moves(searches)):
        return None
    both_ways = np.outer((1, -1), found[0].row)
    found += legal_moves(Search(each.goal, tried(each.goal, both_ways)) for each in searches)
    least = min(move.cost for move in found)

    def rank(move: Candidate) -> tuple[str, bool, float]:
        first_right = next((turn > 0 for turn in move.turns if abs(turn) > 0.01), False)
        return move.scout, first_right, move.cost

    return min((move for move in found if move.cost <= least + _TIE), key=rank)
