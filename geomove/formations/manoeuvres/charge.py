"""The legal charge by wheels or pivots that turns least, or why there is none."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from geomove.core.errors import BadArgument
from geomove.core.verdict import Violation
from geomove.core.words import Message, broken_rule
from geomove.formations.engine.judge import Judge, judge_for
from geomove.formations.manoeuvres.aligning import Berth, berth
from geomove.formations.manoeuvres.least_turning import LeastTurning, improving, turning_of
from geomove.formations.manoeuvres.move import ManoeuvreMove, turn_limit
from geomove.formations.manoeuvres.rules import no_room_in_words
from geomove.formations.manoeuvres.space import DEGREE, ChargeSpace
from geomove.formations.model.contacts import edge_of
from geomove.formations.model.geometry import TOLERANCE, Point
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.planning.reasons import barred_by, in_the_way, none_as_asked, too_tight
from geomove.formations.planning.request import Request, edges_meant
from geomove.formations.referee import check_charge, laid
from geomove.formations.results.plan import MovePlan, plan_of
from geomove.formations.results.verdict import MoveVerdict, move_of
from geomove.formations.rules.book import broken, entry
from geomove.formations.search.pool import SAFE
from geomove.formations.search.solving import Search, nearest_misses

_STRAIGHT = ((0.0, 0.0),)
# The breadth of the first guesses, for each turn. It is small, as proofs lead the search on.
_BREADTH = 50
# So many charges in round figures are tried for one that shows what is in the way.
_ROWS_TO_EXPLAIN = 2_000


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

    @cached_property
    def room(self) -> Berth:
        return berth(self.position, self.mover, self.target)

    def check(self, turns: Turns) -> MoveVerdict:
        offset = self.request.offset
        return check_charge(self.position, self.mover, turns, "left", self.target, offset=offset)

    def aligned_near(self, point: Point, within: float) -> Charge:
        """This charge, aligned as near to a point as there is room, or `within` that of it."""
        wanted = float(self.room.middle.seen(np.array(point))[0])
        place = self.room.place((-self.room.half_edge, self.room.half_edge), wanted) or 0.0
        landing = self.room.middle.moved(right=place).point
        request = self.request._replace(offset=round(place, 9))
        return replace(self, request=request, landing=landing, within=within)

    def exists(self) -> bool:
        if self._fights:
            return self.request.met_by(self.check(()))
        if not self._on_edge or check_declaration(self.position, self.mover, self.target):
            return False
        return bool(self.room.stretches) and self._search(any_will_do=True)[0] is not None

    def plan(self) -> MovePlan:
        if self._fights:
            if self.request.met_by(standing := self.check(())):
                return plan_of([standing], lower_bound=0.0)
            if not standing.legal:
                return self.failed(barred_by(standing))
            return self.failed(broken_rule("engaged", none_as_asked(standing, self.request)))
        if faults := check_declaration(self.position, self.mover, self.target):
            reason = broken_rule(faults[0].rule, faults[0].text)
            return self.failed(reason, self.check(_STRAIGHT))
        if not self._on_edge:
            edge = edge_of(self.target.name, self.room.edge)
            reason = Message("it must charge {edge}, in whose arc it starts", edge=edge)
            return self.failed(broken_rule("wrong-edge", reason))
        if not self.room.stretches:
            return self._without_room()
        best, searches = self._search()
        for verdict in map(self.check, best or ()):
            if self.request._replace(edge=None).met_by(verdict):
                return plan_of([verdict], lower_bound=self._least_length)
        return self._without_a_way(searches, proved=best is None and searches[-1].proved)

    @property
    def _fights(self) -> bool:
        return any(enemy.name == self.target.name for enemy, _ in self.position.engaged(self.mover))

    @property
    def _on_edge(self) -> bool:
        return self.request.edge is None or self.room.edge in edges_meant(self.request.edge)

    @property
    def _least_length(self) -> float:
        """However it turns, its front starts within half a diagonal of its centre."""
        mover = self.mover
        centre = shapely.Point(footprint(mover).pose.moved(forward=-mover.depth / 2).point)
        return max(self.target.body.distance(centre) - math.hypot(mover.width, mover.depth) / 2, 0)

    @cached_property
    def _judge(self) -> Judge:
        margin, offset = self.request.margin or 0.0, self.request.offset
        return judge_for(
            self.position, self.mover, "left", self.target, margin=margin, offset=offset
        )

    def _search(self, any_will_do: bool = False) -> tuple[list[Turns] | None, list[Search]]:
        """The best charge as `improving` gives it, or None; and a search for each turn limit."""
        if self.landing is None and self._judge(np.zeros((1, 2))).excess[0] <= SAFE:
            return [_STRAIGHT], []
        best, least, searches = None, math.inf, []
        for turns in range(1, turn_limit(self.mover) + 1):
            goal = LeastTurning(
                space=ChargeSpace(self._judge, turns),
                whole_degrees=self.request.margin is not None,
                landing=self.landing,
                within=self.within,
            )
            searches.append(
                Search(goal, goal.space.guesses(goal, _BREADTH * turns, DEGREE * least))
            )
            for better in improving(searches[-1], least, self.request.budget):
                best, least = better, turning_of(better[0])
                if any_will_do:
                    return best, searches
        return best, searches

    def _without_room(self) -> MovePlan:
        move = move_of(nearest := self._misses(1)[0])
        assert isinstance(move, ManoeuvreMove)
        blockers = self.room.in_the_way((-self.room.half_edge, self.room.half_edge))
        return self.failed(broken_rule("no-room", no_room_in_words(move, blockers)), nearest)

    def _misses(self, count: int) -> list[MoveVerdict]:
        """Charges in round figures that fail by least. One that never touches explains least."""
        space = ChargeSpace(self._judge, 1)
        outcome = self._judge(rows := space.spread(_ROWS_TO_EXPLAIN, math.inf))
        rules = np.take(self._judge.rule_ids, self._judge(rows, TOLERANCE).code)
        aside = rules == "falls-short" if self.room.stretches else rules != "no-room"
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
                "there is no way there with {count} turn; {cause}",
                "there is no way there with {count} turns; {cause}",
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
    position: Position, mover: Formation, target: Formation, rolls: tuple[int, ...] | None = None
) -> tuple[Violation, ...]:
    """What forbids every charge by wheels or pivots on a target not engaged, whatever its way."""
    move = laid(position, mover, [(0.0, 0.0)], "left", target, rolls)
    return broken(
        move,
        (entry(position, "no-order"), entry(position, "engaged"), *position.motion.book.declaring),
    )
