"""The legal charge by wheels or pivots that turns least, or why there is none."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
import shapely

from geomove.core.errors import BadArgument
from geomove.core.verdict import Violation
from geomove.core.words import Message, broken_rule
from geomove.formations.engine.judge import Judge, judge_for
from geomove.formations.manoeuvres.aligning import Berth, berth
from geomove.formations.manoeuvres.declaring import declared, nearest_turns
from geomove.formations.manoeuvres.free_turns import Opening, directest, openings, trouble
from geomove.formations.manoeuvres.least_turning import LeastTurning, improving, turning_of
from geomove.formations.manoeuvres.move import ManoeuvreMove
from geomove.formations.manoeuvres.rules import no_room_in_words
from geomove.formations.manoeuvres.space import DEGREE, ChargeSpace
from geomove.formations.manoeuvres.traits import turn_limit, turns_freely
from geomove.formations.model.contacts import edge_of
from geomove.formations.model.geometry import TOLERANCE, Point
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation, footprint, may_move
from geomove.formations.model.position import Position
from geomove.formations.planning.reasons import barred_by, in_the_way, none_as_asked, too_tight
from geomove.formations.planning.request import Request, edges_meant
from geomove.formations.referee import check_charge, laid
from geomove.formations.results.plan import MovePlan, plan_of
from geomove.formations.results.verdict import MoveVerdict, move_of
from geomove.formations.rules.book import broken, entry
from geomove.formations.search.pool import SAFE
from geomove.formations.search.solving import Search, nearest_misses
from geomove.formations.search.space import Space

_STRAIGHT = ((0.0, 0.0),)
# The breadth of the first guesses, for each turn. It is small, as proofs lead the search on.
_BREADTH = 50
# So many charges in round figures are tried for one that shows what is in the way.
_ROWS_TO_EXPLAIN = 2_000
# An individual's proofs only lead its search, so they test this many boxes at most.
_BUDGET_TO_FIND, _BUDGET_TO_BETTER = 24_000, 4_000


def plan_charge(
    position: Position, mover: Formation, target: Formation, request: Request
) -> MovePlan:
    if request.prove_within is not None:
        raise BadArgument(
            "'prove_within' is for chains: a charge by wheels or pivots turns least, and need not"
            " be the shortest. Leave it out."
        )
    charge = Charge(position, mover, target, request)
    return position.memo(("charge", mover, target, request), charge.plan)


def find_charge(position: Position, mover: Formation, target: Formation, edge: str | None) -> bool:
    return Charge(position, mover, target, Request(edge=edge)).exists()


@dataclass(frozen=True)
class Charge:
    """The planning of one charge. With a `landing`, it must be aligned `within` that of it."""

    position: Position
    mover: Formation
    target: Formation
    request: Request
    landing: Point | None = None
    within: float = 0.0

    def check(self, turns: Turns) -> MoveVerdict:
        offset = self.request.offset
        return check_charge(self.position, self.mover, turns, "left", self.target, offset=offset)

    def aligned_near(self, point: Point, within: float) -> Charge:
        """This charge, aligned as near to a point as there is room, or `within` that of it."""
        edges = [opening.edge for opening in self._openings]
        edges += [str(self._standing.edge)] if self._standing is not None else []
        landings = []
        for room in map(self._room, edges or [self._plainest.edge]):
            place = room.place((-room.half_edge, room.half_edge), room.place_of(point)) or 0.0
            landings.append((room.middle.moved(right=place).point, place, room.edge))
        landing, place, edge = min(landings, key=lambda entry: math.dist(entry[0], point))
        request = self.request._replace(offset=round(place, 9), edge=edge)
        return replace(self, request=request, landing=landing, within=within)

    def spaces(self) -> list[Space]:
        openings = self._openings or [self._plainest]
        limit = turn_limit(self.mover)
        return [self._space(each, turns) for turns in range(1, limit + 1) for each in openings]

    @property
    def may_declare(self) -> bool:
        return self._standing is not None or bool(self._openings)

    def exists(self) -> bool:
        if self._standing is not None and self.request.met_by(self._standing):
            return True
        if self._direct() is not None:
            return True
        return bool(self._hopeful) and self._search(any_will_do=True)[0] is not None

    def plan(self) -> MovePlan:
        if (standing := self._standing) is None:
            return self._by_moving()
        if self.request.met_by(standing):
            return plan_of([standing], lower_bound=0.0)
        if not self.position.holding(self.mover):
            moving = self._by_moving()
            if moving.found or standing.legal:
                return moving
            return replace(moving, reason=barred_by(standing), nearest=standing)
        if not standing.legal:
            return self.failed(barred_by(standing))
        return self.failed(broken_rule("engaged", none_as_asked(standing, self.request)))

    def _by_moving(self) -> MovePlan:
        # Only some of an individual's free turns are tried, so its failures prove little.
        sure = not turns_freely(self.mover)
        if (direct := self._direct()) is not None:
            return plan_of([direct], lower_bound=self._least_length)
        if not self._openings:
            nearest = self.check(((self._plainest.turns[0], 0.0),))
            faults = check_declaration(self.position, self.mover, self.target, nearest.turns)
            sure |= any(fault.rule not in ("out-of-arc", "out-of-sight") for fault in faults)
            first = (faults or nearest.violations)[0]
            return self.failed(broken_rule(first.rule, first.text), nearest, sure)
        if not self._on_edge:
            edge = edge_of(self.target.name, self._openings[0].edge)
            reason = Message("it must charge {edge}, in whose arc it starts", edge=edge)
            return self.failed(broken_rule("wrong-edge", reason), proved=sure)
        if not self._hopeful:
            return self._without_room(sure)
        best, searches = self._search()
        for verdict in map(self.check, best or ()):
            if self.request._replace(edge=None).met_by(verdict):
                return plan_of([verdict], lower_bound=self._least_length)
        return self._without_a_way(searches, proved=sure and best is None and searches[-1].proved)

    def _direct(self) -> MoveVerdict | None:
        """An individual's most direct charge, if that is legal. It spares trying every turn."""
        if not turns_freely(self.mover) or self.landing is not None:
            return None
        verdict = self.check(((directest(self.position, self.mover, self.target), 0.0),))
        return verdict if self.request.met_by(verdict) else None

    @cached_property
    def _standing(self) -> MoveVerdict | None:
        """The verdict on a charge of no steps, if it is engaged with its target."""
        engaged = self.position.engaged(self.mover)
        return self.check(()) if any(e.name == self.target.name for e, _ in engaged) else None

    @cached_property
    def _plainest(self) -> Opening:
        """No turn, or the free turn that brings it nearest, whether it may then declare or not."""
        position, pair = self.position, (self.mover, self.target)
        turn = nearest_turns(position.rules, *pair)[0] if turns_freely(self.mover) else 0.0
        return Opening(declared(position, *pair, turn).edge, (turn,))

    @cached_property
    def _openings(self) -> list[Opening]:
        """The ways in which it may declare."""
        position, pair = self.position, (self.mover, self.target)
        if not turns_freely(self.mover):
            return [] if check_declaration(position, *pair, _STRAIGHT) else [self._plainest]
        if not may_move(self.mover) or position.holding(self.mover):
            return []
        return position.memo(("openings", *pair), lambda: openings(position, *pair))

    @property
    def _on_edge(self) -> list[Opening]:
        edge = self.request.edge
        return [each for each in self._openings if edge is None or each.edge in edges_meant(edge)]

    @property
    def _hopeful(self) -> list[Opening]:
        return [opening for opening in self._on_edge if self._room(opening.edge).stretches]

    def _room(self, edge: str) -> Berth:
        return berth(self.position, self.mover, self.target, edge)

    def _judge(self, edge: str) -> Judge:
        options = {"margin": self.request.margin or 0.0, "offset": self.request.offset}
        return judge_for(self.position, self.mover, "left", self.target, edge=edge, **options)

    def _space(self, opening: Opening, turns: int) -> ChargeSpace:
        free = opening.turns[0], opening.turns[-1]
        return ChargeSpace(self._judge(opening.edge), self._room(opening.edge), turns, free)

    @property
    def _least_length(self) -> float:
        """However it turns, its front starts within half a diagonal of its centre."""
        mover = self.mover
        centre = shapely.Point(footprint(mover).pose.moved(forward=-mover.depth / 2).point)
        return max(self.target.body.distance(centre) - math.hypot(mover.width, mover.depth) / 2, 0)

    def _search(self, any_will_do: bool = False) -> tuple[list[Turns] | None, list[Search]]:
        """The best charge as `improving` gives it, or None; and a search for each turn limit."""
        if straight := self._straight():
            return straight, []
        best, least, searches = None, math.inf, []
        for turns, opening in product(range(1, turn_limit(self.mover) + 1), self._hopeful):
            goal = LeastTurning(
                space=self._space(opening, turns),
                whole_degrees=self.request.margin is not None,
                landing=self.landing,
                within=self.within,
            )
            searches.append(
                Search(goal, goal.space.guesses(goal, _BREADTH * turns, DEGREE * least))
            )
            budget = self.request.budget
            if turns_freely(self.mover):
                budget = min(budget, _BUDGET_TO_BETTER if best else _BUDGET_TO_FIND)
            for better in improving(searches[-1], least, budget):
                best, least = better, turning_of(self.mover, better[0])
                if any_will_do:
                    return best, searches
        return best, searches

    def _straight(self) -> list[Turns]:
        """The best few charges that make no turn but a free one."""
        found: list[tuple[float, float]] = []
        for edge, given in self._hopeful:
            turns = np.array(given)
            turns = turns if self.request.margin is None else turns[turns % 1 == 0]
            outcome = self._judge(edge)(np.column_stack([turns, 0 * turns]), TOLERANCE)
            legal = outcome.excess <= SAFE
            if self.landing is not None:
                x, y = self.landing
                legal &= np.hypot(outcome.x - x, outcome.y - y) <= self.within
            costs = outcome.length + trouble(self.mover, self.target, turns)
            found += zip(costs[legal].tolist(), turns[legal].tolist(), strict=True)
        return [((math.remainder(turn, 360), 0.0),) for _, turn in sorted(found)[:3]]

    def _without_room(self, proved: bool) -> MovePlan:
        move = move_of(nearest := self._misses(1)[0])
        assert isinstance(move, ManoeuvreMove)
        blockers = move.berth.in_the_way((-move.berth.half_edge, move.berth.half_edge))
        reason = broken_rule("no-room", no_room_in_words(move, blockers))
        return self.failed(reason, nearest, proved)

    def _misses(self, count: int) -> list[MoveVerdict]:
        """Charges in round figures that fail by least. One that never touches explains least."""
        space = self._space((self._hopeful or self._on_edge)[0], 1)
        outcome = space.judge(rows := space.spread(_ROWS_TO_EXPLAIN, math.inf))
        rules = np.take(space.judge.rule_ids, space.judge(rows, TOLERANCE).code)
        aside = rules == "falls-short" if self._hopeful else rules != "no-room"
        order = np.lexsort((outcome.length, space.turning(rows), outcome.excess.round(1), aside))
        return [self.check(space.turns(row)) for row in rows[order[:count]]]

    def _without_a_way(self, searches: list[Search], proved: bool) -> MovePlan:
        if self.request.margin is not None:
            plain = replace(self, request=self.request._replace(margin=None)).plan()
            if plain.verdict is None or self.request._replace(edge=None).met_by(plain.verdict):
                return plain
            return self.failed(too_tight(plain.verdict, self.request.margin), plain.verdict, proved)
        misses = self._misses(2)
        grazing = (self.check(m.turns) for m in nearest_misses(searches) if m.cost < 2 * TOLERANCE)
        if legal := next(filter(None, [*misses, *grazing]), None):
            if self.landing is None:  # it passes by the tolerance alone
                return plan_of([legal], lower_bound=self._least_length)
            return self.failed(Message("no charge tried is aligned there"), legal, proved=False)
        first = misses[0].violations[0]
        cause = in_the_way(misses)
        if first.rule in ("wrong-edge", "no-room"):
            cause = broken_rule(first.rule, first.text)
        if proved:
            reason = Message.plural(
                "there is no way there with {count} change of direction; {cause}",
                "there is no way there with {count} changes of direction; {cause}",
                count=turn_limit(self.mover),
                cause=cause,
            )
        else:
            reason = Message("every way tried breaks a rule; {cause}", cause=cause)
        return self.failed(reason, misses[0], proved)

    def failed(
        self, reason: str, nearest: MoveVerdict | None = None, proved: bool = True
    ) -> MovePlan:
        return MovePlan(
            before=self.position.table,
            name=self.mover.name,
            target=self.target.name,
            status="impossible" if proved else "not-found",
            reason=reason,
            nearest=nearest,
            lower_bound=math.inf if proved else self._least_length,
        )


def check_declaration(
    position: Position, mover: Formation, target: Formation, steps: Turns
) -> tuple[Violation, ...]:
    """What forbids a charge by those steps whatever its way, which is all but any free turn."""
    move = laid(position, mover, steps, "left", target)
    return broken(
        move,
        (entry(position, "no-order"), entry(position, "engaged"), *position.motion.book.declaring),
    )
