"""The shortest legal charge by a chain."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import takewhile

import numpy as np
import shapely

from geomove.core.words import Message, broken_rule
from geomove.formations.chains import bounds, starts
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import stride
from geomove.formations.chains.move import contact_of
from geomove.formations.chains.shortest import Shortest
from geomove.formations.chains.space import ChainSpace
from geomove.formations.model.geometry import TOLERANCE, bearing
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position
from geomove.formations.planning.reasons import barred_by, in_the_way, none_as_asked
from geomove.formations.planning.request import Request
from geomove.formations.referee import check_charge
from geomove.formations.results.plan import MovePlan, plan_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.search.graph.guides import guide_to_enemy
from geomove.formations.search.pool import SAFE
from geomove.formations.search.proofs import prove
from geomove.formations.search.rounding import in_whole_degrees, tidied
from geomove.formations.search.solving import (
    Finding,
    Found,
    legal_moves,
    nearest_misses,
    solve,
)
from geomove.formations.search.space import padded, tried

_TIE = 1e-4
# The boxes that it is worth testing before any search.
_GLANCE_BUDGET = 15_000
# The stems that the search follows, for each link of the move.
_BREADTH = 36
# What a chain may gain in length by being put in round figures.
_ROUNDING = 8e-4


def plan_charge(
    position: Position, mover: Formation, target: Formation, asked: Request
) -> MovePlan:
    charge = _Charge(position, mover, target)
    return position.memo(("charge", mover, target, asked), lambda: charge.plan(asked))


def find_charge(position: Position, mover: Formation, target: Formation, edge: str | None) -> bool:
    charge, asked = _Charge(position, mover, target), Request(edge=edge)
    if not position.can_move(mover):
        return asked.met_by(charge.check(()))
    slack = position.rules.shortest_slack
    if charge.crow > charge.range:
        return False
    if edge is None:
        return charge.exists(asked)
    # With any length it may be impossible, and with a short one it is surely allowed.
    if charge.at_a_glance(asked, charge.crow + slack):
        return True
    if charge.ruled_out(asked) or not charge.exists(Request()):
        return False
    shortest = plan_charge(position, mover, target, Request()).length or 0.0
    return charge.exists(asked, shortest + slack)


@dataclass(frozen=True)
class _Charge:
    position: Position
    mover: Formation
    target: Formation

    @cached_property
    def crow(self) -> float:
        """The straight line from the nearer scout, which no charge can beat."""
        scouts = footprint(self.mover).scouts
        return min(bounds.distance(self.mover, scout, self.target) for scout in scouts)

    @cached_property
    def range(self) -> float:
        return self.position.motion.charge_range(self.mover)

    def check(self, turns: Sequence[float], scout: str = "left") -> MoveVerdict:
        return check_charge(self.position, self.mover, turns, scout, self.target)

    def exists(self, asked: Request, longest: float = math.inf) -> bool:
        if self.at_a_glance(asked, longest):
            return True
        if self.ruled_out(asked, longest):
            return False
        return any(f.pool.legal for f in self._solved(asked, longest, any_will_do=True))

    def at_a_glance(self, asked: Request, longest: float) -> bool:
        """Whether one of a fixed set of chains, laid towards the target, is a legal charge."""
        toward = shapely.shortest_line(shapely.Point(self.mover.at), self.target.body)
        (x, y), (to_x, to_y) = shapely.get_coordinates(toward).tolist()
        turn = bearing(to_x - x, to_y - y) - self.mover.facing
        goals = self._goals(asked, longest)
        rows = starts.scattered(goals[0].space.links, turn)
        return any(tried(goal, rows, give_up=TOLERANCE).legal for goal in goals)

    def ruled_out(self, asked: Request, longest: float = math.inf) -> bool:
        return all(goal.ruled_out(_GLANCE_BUDGET) for goal in self._goals(asked, longest))

    def plan(self, asked: Request) -> MovePlan:
        if asked.prove_within is not None:
            plain = asked._replace(prove_within=None)
            plan = plan_charge(self.position, self.mover, self.target, plain)
            return self._proved(plan, asked) if plan.turns else plan
        if asked.margin is not None or asked.edge is not None:
            return self._as_asked(asked)
        return self._plain(asked)

    def _plain(self, asked: Request) -> MovePlan:
        if not self.position.can_move(self.mover):
            if (standing := self.check(())).legal:
                return plan_of([standing], lower_bound=0.0)
            barred = self.check((0.0,)) if "falls-short" in standing.broken else standing
            return self._failed(True, barred_by(barred))
        if self.crow > self.range:
            said = self.position.units.said
            reason = Message.plural(
                "it is {distance} away, and {count} link reaches {range} at most",
                "it is {distance} away, and {count} links reach {range} at most",
                count=self.mover.move,
                distance=said(self.crow, self.range),
                range=said(self.range, self.crow),
            )
            return self._failed(True, reason)

        findings = self._solved(asked)
        goals, best = [finding.goal for finding in findings], self._best(findings, asked)
        misses = [] if best else self._misses(findings)
        if best := best or next(filter(None, misses), None):  # one may pass by the tolerance alone
            length = best.length or 0.0
            bound = bounds.lower_bounds(self.position, goals, self.target, length)[1]
            return plan_of([best], lower_bound=max(min(bound, length) - SAFE, 0))

        cause, failed = in_the_way(misses), partial(self._failed, nearest=misses[0])
        if all(finding.proved for finding in findings):
            return failed(True, Message("every chain breaks a rule; {cause}", cause=cause))
        way_round, bound = bounds.lower_bounds(self.position, goals, self.target, self.range)
        if way_round > self.range:
            reason = Message("every way there is closed or too long; {cause}", cause=cause)
            return failed(True, reason)
        reason = Message("every chain tried breaks a rule; {cause}", cause=cause)
        return failed(False, reason, bound=bound)

    def _as_asked(self, asked: Request) -> MovePlan:
        """The shortest charge with that margin and edge, if `not-shortest` allows it."""
        shortest = plan_charge(self.position, self.mover, self.target, Request())
        if shortest.verdict is None or asked.met_by(shortest.verdict):
            return shortest
        reason, bound = none_as_asked(shortest.verdict, asked), shortest.lower_bound or 0.0
        if not shortest.turns:  # it is engaged, and so cannot go round
            return self._failed(True, broken_rule("engaged", reason), shortest.verdict)
        least = shortest.length or 0.0
        findings = self._solved(asked, least + self.position.rules.shortest_slack)
        if best := self._best(findings, asked):
            return plan_of([best], lower_bound=bound)
        proved = all(finding.proved for finding in findings)
        if asked.edge and (best := self._best(self._solved(asked._replace(budget=0)), asked)):
            position, mover, target = self.position, self.mover, self.target
            best = check_charge(position, mover, best.turns, best.scout, target, lambda: least)
            if best.legal:
                return plan_of([best], lower_bound=bound)
            cause = barred_by(best)
            reason = Message("it can reach that edge only by a detour: {cause}", cause=cause)
            return self._failed(proved, reason, best, bound)
        return self._failed(proved, reason, shortest.verdict, bound)

    def _proved(self, plan: MovePlan, asked: Request) -> MovePlan:
        """`plan` with a lower bound raised step by step, as far as is asked or the budget goes."""
        assert asked.prove_within is not None
        length, bound, budget = plan.length or 0.0, plan.lower_bound or 0.0, asked.budget
        while length - bound > asked.prove_within:
            aim = length - max((length - bound) / 3, asked.prove_within - TOLERANCE)
            if not all(prove(goal, budget).proved for goal in self._goals(asked, aim)):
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

    def _goals(self, asked: Request, longest: float) -> list[Shortest]:
        position, mover, target = self.position, self.mover, self.target
        spare = math.floor((self.range - self.crow) / stride(position.rules))
        links = range(max(mover.move - spare, 1), mover.move + 1)
        scouts, margin = footprint(mover).scouts, asked.margin or 0.0
        judges = (ChainJudge.of(position, mover, scout, target, margin=margin) for scout in scouts)
        return [
            Shortest(
                space=ChainSpace(judge, links), target=target, edge=asked.edge, longest=longest
            )
            for judge in judges
        ]

    def _solved(
        self, asked: Request, longest: float = math.inf, any_will_do: bool = False
    ) -> list[Finding]:
        guide = guide_to_enemy(self.position, self.mover, self.target, self.range)
        goals, breadth = self._goals(asked, longest), _BREADTH * self.mover.move
        return solve(goals, asked.budget, breadth, self.crow, guide, any_will_do)

    def _best(self, findings: Sequence[Finding], asked: Request) -> MoveVerdict | None:
        """The shortest charge found that the referee passes, with ties broken by the rules."""
        if asked.margin is not None:
            verdicts = (self.check(move.turns, move.scout) for move in in_whole_degrees(findings))
            return next(filter(asked.met_by, verdicts), None)
        if not (found := legal_moves(findings)):
            return None
        moves = sorted([*found, *_twins(findings, found[0].turns)], key=lambda move: move.cost)
        while moves:
            tied: dict[tuple[int, str], Found] = {}
            for move in takewhile(lambda move: move.cost <= moves[0].cost + _TIE, moves):
                tied.setdefault((len(move.turns), move.scout), move)
            gaps = {kind: self._final_gap(tied[kind]) if len(tied) > 1 else 0.0 for kind in tied}
            best = tied[min(kind for kind in tied if gaps[kind] <= min(gaps.values()) + _TIE)]
            for turns in tidied(best.goal, best.row, _ROUNDING):
                if asked.met_by(verdict := self.check(turns, best.scout)):
                    return verdict
            moves[:] = [move for move in moves if move is not best]
        return None

    def _final_gap(self, move: Found) -> float:
        landed = placed(self.mover, move.landing)
        return self.target.body.distance(contact_of(landed, move.scout, self.position.rules))

    def _misses(self, findings: Sequence[Finding]) -> list[MoveVerdict]:
        """The verdicts on the nearest misses, until one shows more than that it falls short."""
        verdicts = []
        for move in nearest_misses(findings):
            verdicts.append(self.check(move.turns, move.scout))
            if verdicts[-1].broken != {"falls-short"}:
                break
        return verdicts


def _twins(findings: Sequence[Finding], turns: tuple[float, ...]) -> Iterator[Found]:
    """Legal chains that may tie with `turns`: mirrored, or with a straight link more or fewer."""
    for finding in findings:
        goal, width = finding.goal, finding.goal.space.width
        kin = [chain for chain in (turns, turns[:-1], (*turns, 0.0)) if 0 < len(chain) <= width]
        rows = np.vstack([padded(np.array([chain]), width) for chain in kin])
        yield from legal_moves([Finding(goal, tried(goal, np.vstack([rows, -rows])))])
