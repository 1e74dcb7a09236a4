"""The shortest legal charge by a chain."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import takewhile
from typing import ClassVar

import numpy as np

from geomove.core.words import Message, broken_rule
from geomove.formations.chains import bounds, edges, starts
from geomove.formations.chains.bounds import no_last_link
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import straight_line, stride
from geomove.formations.chains.move import contact_of
from geomove.formations.chains.space import ChainSpace
from geomove.formations.engine.judge import Outcome
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position
from geomove.formations.planning.reasons import barred_by, in_the_way, none_as_asked
from geomove.formations.planning.request import Request
from geomove.formations.referee import check_charge
from geomove.formations.results.plan import MovePlan, plan_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.search.guides import Guide, guide_to_enemy
from geomove.formations.search.polishing import Effort
from geomove.formations.search.pool import SAFE
from geomove.formations.search.proofs import prove
from geomove.formations.search.rounding import in_whole_degrees, tidied
from geomove.formations.search.solving import (
    Candidate,
    Search,
    legal_moves,
    nearest_misses,
    solve,
)
from geomove.formations.search.space import SURE, Boxes, Goal, padded, total, tried

# Charges that differ by less than this, in UD, are tied, and the rules then choose between them.
_TIE = 1e-4
# A straight charge that is within this of the straight line is taken for the shortest.
_STRAIGHT_ENOUGH = 0.02
# The boxes that it is worth testing before any search: for a plan, and if any charge will do.
_FIRST_BUDGET, _GLANCE_BUDGET = 4_000, 15_000
# If any charge will do, a last proof serves only to give the search leads, and so can be short.
_LEADS_BUDGET = 50_000
# Where there is no charge, the nearest miss only has to show why.
_NEAREST_MISS = (Effort(parents=8, brood=48, rounds=3),)
# The prefixes that the search follows, for each link of the move.
_BREADTH = 36
# What a chain may gain in length by being put in round figures.
_ROUNDING = 8e-4
# Finding the edge that a charge ends on is slow, so it is skipped for an excess of more than this.
_HOPEFUL = 0.4
# A charger runs up to the tolerance into what halts it, and so into a wall that is flush with that.
_OVERRUN = 0.999 * TOLERANCE - SAFE


def plan_charge(
    position: Position, mover: Formation, target: Formation, request: Request
) -> MovePlan:
    charge = _Charge(position, mover, target)
    return position.memo(("charge", mover, target, request), lambda: charge.plan(request))


def find_charge(position: Position, mover: Formation, target: Formation, edge: str | None) -> bool:
    """Whether there is a charge. Quick tests come first, since any charge will do."""
    charge, request = _Charge(position, mover, target), Request(_LEADS_BUDGET, edge=edge)
    if not position.can_move(mover):
        return request.met_by(charge.check(()))
    slack = position.rules.shortest_slack
    if charge.direct > charge.range:
        return False
    if edge is None:
        return charge.exists(request)
    # `not-shortest` surely allows a charge this short, so the shortest need not be planned.
    if charge.at_a_glance(request, charge.direct + slack):
        return True
    if charge.ruled_out(request) or not charge.exists(Request(_LEADS_BUDGET)):
        return False
    shortest = plan_charge(position, mover, target, Request()).length or 0.0
    return charge.exists(request, shortest + slack)


@dataclass(frozen=True)
class _Charge:
    """The planning of one charge. Each scout has a goal of its own."""

    position: Position
    mover: Formation
    target: Formation

    @cached_property
    def direct(self) -> float:
        return straight_line(self.mover, self.target)

    @cached_property
    def range(self) -> float:
        return self.position.motion.charge_range(self.mover)

    def check(self, turns: Sequence[float], scout: str = "left") -> MoveVerdict:
        return check_charge(self.position, self.mover, turns, scout, self.target)

    def exists(self, request: Request, longest: float = math.inf) -> bool:
        if self.at_a_glance(request, longest):
            return True
        if self.ruled_out(request, longest):
            return False
        return any(each.pool.legal for each in self._solved(request, longest, any_will_do=True))

    def at_a_glance(self, request: Request, longest: float) -> bool:
        """Whether one of a fixed set of chains, laid towards the target, is a legal charge."""
        glances = (
            tried(goal, goal.scattered, give_up=TOLERANCE) for goal in self._goals(request, longest)
        )
        return any(glance.legal for glance in glances)

    def ruled_out(self, request: Request, longest: float = math.inf) -> bool:
        return all(goal.ruled_out(_GLANCE_BUDGET) for goal in self._goals(request, longest))

    def plan(self, request: Request) -> MovePlan:
        if request.prove_within is not None:
            plain = request._replace(prove_within=None)
            plan = plan_charge(self.position, self.mover, self.target, plain)
            return self._proved(plan, request) if plan.turns else plan
        if request.margin is not None or request.edge is not None:
            return self._as_requested(request)
        return self._plain(request)

    def _plain(self, request: Request) -> MovePlan:
        if not self.position.can_move(self.mover):
            if (standing := self.check(())).legal:
                return plan_of([standing], lower_bound=0.0)
            barred = self.check((0.0,)) if "falls-short" in standing.broken else standing
            return self._failed(True, barred_by(barred))
        if self.direct > self.range:
            said = self.position.units.said
            reason = Message.plural(
                "it is {distance} away, and {count} link reaches {range} at most",
                "it is {distance} away, and {count} links reach {range} at most",
                count=self.mover.move,
                distance=said(self.direct, self.range),
                range=said(self.range, self.direct),
            )
            return self._failed(True, reason)

        floors: list[float] = []

        def raised(longest: float) -> list[float]:
            floors[:] = bounds.lower_bounds(self.position, goals, self.target, longest)[1].tolist()
            return floors

        goals = self._goals(request, math.inf)
        searches = self._obvious(goals, request.budget) or solve(
            goals, request.budget, self._breadth, self._guide, floors=raised
        )
        best = self._best(searches, request)
        misses = [] if best else self._misses(searches)
        if best := best or next(filter(None, misses), None):  # one may pass by the tolerance alone
            length = best.length or 0.0
            return plan_of(
                [best], lower_bound=max(min(*floors or raised(length), length) - SAFE, 0)
            )

        cause, failed = in_the_way(misses), partial(self._failed, nearest=misses[0])
        if all(search.proved for search in searches):
            return failed(True, Message("every chain breaks a rule; {cause}", cause=cause))
        ways_round, better = bounds.lower_bounds(self.position, goals, self.target, self.range)
        if ways_round.min() > self.range:
            reason = Message("every way there is closed or too long; {cause}", cause=cause)
            return failed(True, reason)
        reason = Message("every chain tried breaks a rule; {cause}", cause=cause)
        return failed(False, reason, bound=float(better.min()))

    def _obvious(self, goals: Sequence[_Shortest], budget: int) -> list[Search] | None:
        """Most pairs need no search: a straight charge is open, or the body has nowhere to land."""
        searches = [Search(goal, tried(goal, goal.straight)) for goal in goals]
        least = min(search.pool.least for search in searches)
        if least <= self.direct + _STRAIGHT_ENOUGH:
            ties = ((s, (s.pool.cost <= least + _ROUNDING).nonzero()[0]) for s in searches)
            return [Search(search.goal, search.pool.take(rows)) for search, rows in ties]
        if least < math.inf or not all(g.ruled_out(min(budget, _FIRST_BUDGET)) for g in goals):
            return None
        nearest = min(goals, key=lambda goal: goal.floor)
        search = Search(
            nearest, tried(nearest, np.vstack([nearest.straight, nearest.scattered])), proved=True
        )
        search.polish(_NEAREST_MISS)
        return [search]

    def _as_requested(self, request: Request) -> MovePlan:
        """The shortest charge with that margin and edge, if `not-shortest` allows it."""
        shortest = plan_charge(self.position, self.mover, self.target, Request())
        if shortest.verdict is None or request.met_by(shortest.verdict):
            return shortest
        reason, bound = none_as_asked(shortest.verdict, request), shortest.lower_bound or 0.0
        if not shortest.turns:  # it is engaged, and so cannot go round
            return self._failed(True, broken_rule("engaged", reason), shortest.verdict)
        least = shortest.length or 0.0
        searches = self._solved(request, least + self.position.rules.shortest_slack)
        if best := self._best(searches, request):
            return plan_of([best], lower_bound=bound)
        proved = all(search.proved for search in searches)
        if request.edge and (best := self._best(self._solved(request._replace(budget=0)), request)):
            position, mover, target = self.position, self.mover, self.target
            best = check_charge(position, mover, best.turns, best.scout, target, lambda _: least)
            if best.legal:
                return plan_of([best], lower_bound=bound)
            cause = barred_by(best)
            reason = Message("it can reach that edge only by a detour: {cause}", cause=cause)
            return self._failed(proved, reason, best, bound)
        return self._failed(proved, reason, shortest.verdict, bound)

    def _proved(self, plan: MovePlan, request: Request) -> MovePlan:
        """`plan` with a lower bound raised step by step, as far as is asked or the budget goes."""
        assert request.prove_within is not None
        length, bound, budget = plan.length or 0.0, plan.lower_bound or 0.0, request.budget
        while length - bound > request.prove_within:
            # A proof gets dearer as it nears the plan, so each closes two thirds of the gap.
            aim = length - max((length - bound) / 3, request.prove_within - TOLERANCE)
            if not all(prove(goal, budget).proved for goal in self._goals(request, aim)):
                break
            bound = aim
        return replace(plan, lower_bound=bound)

    def _failed(
        self, proved: bool, reason: str, nearest: MoveVerdict | None = None, bound: float = 0.0
    ) -> MovePlan:
        return MovePlan(
            before=self.position.table,
            name=self.mover.name,
            target=self.target.name,
            status="impossible" if proved else "not-found",
            reason=reason,
            nearest=nearest,
            lower_bound=math.inf if proved else bound,
        )

    def _goals(self, request: Request, longest: float) -> list[_Shortest]:
        position, mover, target = self.position, self.mover, self.target
        spare = math.floor((self.range - self.direct) / stride(position.rules))
        links = range(max(mover.move - spare, 1), mover.move + 1)
        scouts, margin = footprint(mover).scouts, request.margin or 0.0
        judges = (ChainJudge.of(position, mover, scout, target, margin=margin) for scout in scouts)
        return [
            _Shortest(
                space=ChainSpace(judge, links), target=target, edge=request.edge, longest=longest
            )
            for judge in judges
        ]

    def _solved(
        self, request: Request, longest: float = math.inf, any_will_do: bool = False
    ) -> list[Search]:
        goals = self._goals(request, longest)
        return solve(goals, request.budget, self._breadth, self._guide, any_will_do)

    @property
    def _breadth(self) -> int:
        return _BREADTH * self.mover.move

    @property
    def _guide(self) -> Guide:
        return guide_to_enemy(self.position, self.mover, self.target, self.range)

    def _best(self, searches: Sequence[Search], request: Request) -> MoveVerdict | None:
        """The shortest charge found that the referee passes, with ties broken by the rules."""
        if request.margin is not None:
            verdicts = (self.check(move.turns, move.scout) for move in in_whole_degrees(searches))
            return next(filter(request.met_by, verdicts), None)
        if not (found := legal_moves(searches)):
            return None
        moves = sorted(
            [*found, *_possible_ties(searches, found[0].turns)], key=lambda move: move.cost
        )
        while moves:
            tied: dict[tuple[int, str], Candidate] = {}
            for move in takewhile(lambda move: move.cost <= moves[0].cost + _TIE, moves):
                tied.setdefault((len(move.turns), move.scout), move)
            gaps = {kind: self._final_gap(tied[kind]) if len(tied) > 1 else 0.0 for kind in tied}
            best = tied[min(kind for kind in tied if gaps[kind] <= min(gaps.values()) + _TIE)]
            for turns in tidied(best.goal, best.row, _ROUNDING):
                if request.met_by(verdict := self.check(turns, best.scout)):
                    return verdict
            moves[:] = [move for move in moves if move is not best]
        return None

    def _final_gap(self, move: Candidate) -> float:
        landed = placed(self.mover, move.landing)
        return self.target.body.distance(contact_of(landed, move.scout, self.position.rules))

    def _misses(self, searches: Sequence[Search]) -> list[MoveVerdict]:
        """The verdicts on the nearest misses, until one shows more than that it falls short."""
        verdicts = []
        for move in nearest_misses(searches):
            verdicts.append(self.check(move.turns, move.scout))
            if verdicts[-1].broken != {"falls-short"}:
                break
        return verdicts


def _possible_ties(searches: Sequence[Search], turns: tuple[float, ...]) -> Iterator[Candidate]:
    """Legal chains that may tie with `turns`: mirrored, or with a straight link more or fewer."""
    for search in searches:
        goal, width = search.goal, search.goal.space.width
        kin = [chain for chain in (turns, turns[:-1], (*turns, 0.0)) if 0 < len(chain) <= width]
        rows = np.vstack([padded(np.array([chain]), width) for chain in kin])
        yield from legal_moves([Search(goal, tried(goal, np.vstack([rows, -rows])))])


@dataclass(frozen=True, kw_only=True)
class _Shortest(Goal):
    """The goal of a charge on `target` that is no longer than `longest`, perhaps on one `edge`."""

    space: ChainSpace
    target: Formation
    edge: str | None = None
    longest: float = math.inf

    detour_cost: ClassVar[float] = 0.7

    @cached_property
    def floor(self) -> float:
        return footprint(self.target).distance(self.judge.start.point)

    @cached_property
    def straight(self) -> Floats:
        return starts.straight(self.space.links, self._turn_to_target)

    @property
    def scattered(self) -> Floats:
        return starts.scattered(self.space.links, self._turn_to_target)

    @cached_property
    def _turn_to_target(self) -> float:
        return starts.turn_to_target(self.space.judge)

    def weigh(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
        excess = np.maximum(outcome.excess - _OVERRUN, 0.0)
        if self.longest < math.inf:
            excess = np.maximum(excess, outcome.length - self.longest)
        if self.edge is not None:
            wrong, hopeful = np.full(len(rows), _HOPEFUL), np.flatnonzero(excess < _HOPEFUL)
            landings = Landings(outcome.x[hopeful], outcome.y[hopeful], outcome.facing[hopeful])
            mover, rules = self.judge.mover, self.judge.position.rules
            wrong[hopeful] = edges.wrong_edge(mover, self.target, self.edge, rules, landings)
            # Capped, so that a chain that was skipped always ranks below one that was not.
            excess = excess + _HOPEFUL * np.tanh(wrong / _HOPEFUL) + (excess >= _HOPEFUL) / 10
        return outcome.length, excess

    def promise(self, rows: Floats, outcome: Outcome) -> Floats:
        if self.longest == math.inf:
            return outcome.length
        return np.where(outcome.length <= self.longest, outcome.length, math.inf)

    def longest_way(self, cost: float) -> float:
        return min(cost, self.longest)

    def ruled_out(self, budget: int) -> bool:
        return no_last_link(
            self.space.judge, self.longest, budget, self._off_edge if self.edge else None
        )

    def misses(self, boxes: Boxes, outcome: Outcome) -> Floats:
        misses = np.zeros(len(outcome.x))
        if self.longest < math.inf:
            misses = self._least_lengths(boxes, outcome) - self.longest
        if self.edge is not None and boxes.whole:
            left = np.flatnonzero(np.maximum(outcome.excess, misses) <= SURE)
            landings = Landings(outcome.x[left], outcome.y[left], outcome.facing[left])
            misses[left] = self._off_edge(landings, self.space.body_drift(boxes))
        return misses

    def _off_edge(self, landings: Landings, drift: float) -> np.ndarray:
        assert self.edge is not None
        mover, rules = self.judge.mover, self.judge.position.rules
        return edges.never_on_edge(mover, self.target, self.edge, rules, landings, drift)

    def _least_lengths(self, boxes: Boxes, outcome: Outcome) -> Floats:
        """A length that no charge in each box can beat."""
        limits, spreads = self.space.judge.limits, boxes.spreads
        doubts = spreads + np.append(0, spreads[:-1])
        straighter = total(np.minimum(np.abs(boxes.middles), doubts))
        drift = self.space.drift(boxes._replace(whole=True))[0]
        return outcome.length - limits.half_link * np.radians(straighter) - drift
