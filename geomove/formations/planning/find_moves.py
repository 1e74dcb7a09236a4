"""Simple moves that do all that a player asks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.results import Status
from geomove.core.words import Message, listing
from geomove.formations.model.geometry import TOLERANCE, Point
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.planning import areas
from geomove.formations.planning.demands import Demands, Test
from geomove.formations.planning.reach import REGION_MARGIN, legal_ends
from geomove.formations.planning.survey import Survey, poses_of
from geomove.formations.referee import check_move
from geomove.formations.results.found_moves import FoundMoves
from geomove.formations.results.plan import plan_of
from geomove.formations.results.reach import End, Ends
from geomove.formations.results.verdict import MoveVerdict, move_of
from geomove.formations.search.space import require_plannable

# How many landings are tried for the first move, for a better first one, and for each further one.
_TRIES, _TRIES_FOR_BETTER, _TRIES_FOR_MORE = 700, 16, 32
_TRIES_FOR_REGION = 300
# A landing is presumed to pass only this far from one that failed, in UD.
_CLEAR = 0.3
# Moves land at least this far apart: in UD, or as a share of the formation's move.
_APART, _APART_SHARE = 1.2, 0.3
# How far one would go, in UD, to make the plainest move and not the most contorted.
_PLAINNESS, _PLAINNESS_NEAR_A_POINT = 8.0, 0.4


def find_moves(
    demands: Demands,
    near: Point | None,
    count: int,
    margin: float,
) -> FoundMoves:
    position, mover = demands.position, demands.mover
    require_plannable(position, mover)
    tests = dict(demands.tests())
    words = tuple(tests)
    found = partial(
        FoundMoves,
        before=position.table,
        name=mover.name,
        _near=near,
        _asked=words,
        _named=demands.named,
    )
    ends = _ranked(_candidates(position, mover, demands, margin), mover, near)
    if not len(ends):
        status, reason = _no_candidate(position, mover, demands)
        return found(moves=(), status=status, reason=reason, _trace=shapely.Polygon)

    @cache
    def laid(landing: int) -> MoveVerdict | None:
        return _by_hand(position, mover, ends[landing], margin)

    def taking(test: Test, landing: int) -> bool:
        verdict = laid(landing)
        return verdict is not None and test(move_of(verdict).after)

    # With nothing asked, a landing must still be one that a hand can lay.
    survey = Survey(poses_of(ends, mover), [partial(taking, t) for t in tests.values() or [bool]])
    picked = sorted(_picked(survey, ends, count, max(_APART, _APART_SHARE * mover.move)))
    verdicts = [verdict for verdict in map(laid, picked) if verdict is not None]
    if near is not None:
        verdicts.sort(key=lambda verdict: math.dist(verdict.end.at, near))
    moves = tuple(plan_of([verdict]) for verdict in verdicts)
    if not moves:
        reason = Message.plural(
            "of {count} landing tried, there is none where it {demands}",
            "of {count} landings tried, there is none where it {demands}",
            count=survey.tries,
            demands=listing(words or [Message("has the margin")]),
        )
        return found(moves=(), status="not-found", reason=reason, _trace=shapely.Polygon)
    return found(moves=moves, status="found", _trace=partial(_region, survey, ends))


def _candidates(position: Position, mover: Formation, demands: Demands, margin: float) -> Ends:
    """Legal landings all over the reach, less those that are plainly of no use."""
    ends = legal_ends(position, mover, stems=600, rounds=3, margin=margin)
    useful = np.ones(len(ends), bool)
    useful[0] = not margin  # standing still has none
    if demands.threatens is not None:
        furthest = position.motion.charge_range(mover) + mover.width
        useful &= shapely.dwithin(demands.threatens.body, shapely.points(ends.x, ends.y), furthest)
    return ends[np.flatnonzero(useful)]


def _ranked(ends: Ends, mover: Formation, near: Point | None) -> Ends:
    """The nearest to a point first, or else to the start. `ends` come with the plainest first."""
    x, y = mover.at if near is None else near
    contorted = np.linspace(0, _PLAINNESS if near is None else _PLAINNESS_NEAR_A_POINT, len(ends))
    return ends[np.argsort(np.hypot(ends.x - x, ends.y - y) + contorted, kind="stable")]


def _picked(survey: Survey, ends: Ends, count: int, apart: float) -> Iterator[int]:
    """The best landing that passes, then the best that is well apart from it, and so on."""
    free, numbers = np.ones(len(ends), bool), np.arange(len(ends))
    most_tries, second_looks = _TRIES, _TRIES_FOR_BETTER
    for _ in range(count):
        while True:
            may_try = survey.tries < most_tries
            hopeful = free & (survey.likely(_CLEAR) if may_try else survey.passed)
            best = int(hopeful.argmax()) if hopeful.any() else None
            if best is not None and survey.passed[best] and second_looks:
                # A better landing may lie in a pocket that nothing has pointed to yet.
                second_looks -= 1
                if (better := survey.most_hopeful(numbers < best)) is not None:
                    survey.passes(better)
            elif best is not None and survey.passed[best]:
                break
            elif best is not None:
                survey.passes(best)
            elif may_try and (unknown := survey.most_hopeful(free)) is not None:
                survey.passes(unknown)
            else:
                return
        yield best
        free &= np.hypot(ends.x - ends.x[best], ends.y - ends.y[best]) > apart
        most_tries = survey.tries + _TRIES_FOR_MORE


def _by_hand(position: Position, mover: Formation, end: End, margin: float) -> MoveVerdict | None:
    """The move to a landing in whole degrees. Unless a margin is asked, finer ones will do."""
    whole = position.motion.with_turns(end.turns, lambda turn: round(turn) + 0.0)
    for turns in (whole,) if margin else (whole, end.turns):
        verdict = check_move(position, mover, turns, end.scout)
        if verdict.legal and (not margin or (verdict.margin or 0) >= margin):
            return verdict
    return None


def _no_candidate(position: Position, mover: Formation, demands: Demands) -> tuple[Status, str]:
    if (target := demands.threatens) is None:
        return "not-found", Message("no move tried has that margin")
    gap = target.body.distance(shapely.Point(mover.at))
    moving = position.motion.farthest(mover) if position.can_move(mover) else 0
    proved = gap > moving + position.motion.charge_range(mover) + mover.width + TOLERANCE
    reason = Message("{name} is out of range wherever it lands", name=target.name)
    return "impossible" if proved else "not-found", reason


def _region(survey: Survey, ends: Ends) -> BaseGeometry:
    likely = survey.refined(_TRIES_FOR_REGION, _CLEAR / 3).likely()
    return areas.around(ends.x[likely], ends.y[likely], REGION_MARGIN)
