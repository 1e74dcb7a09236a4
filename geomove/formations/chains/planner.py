"""The chain's answers to the shared planners."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message, broken_rule
from geomove.formations.chains import bounds, charge, flight, threats, together
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import last_stretch
from geomove.formations.chains.space import ChainSpace
from geomove.formations.model.losses import Losses
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.planning.approach import Passage
from geomove.formations.planning.planner import Planner
from geomove.formations.planning.request import Request
from geomove.formations.planning.route import Aim
from geomove.formations.planning.together import Pair
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.search.space import Space


class ChainPlanner(Planner):
    follows_ways = True

    def spaces(
        self,
        position: Position,
        mover: Formation,
        target: Formation | None = None,
        margin: float = 0.0,
    ) -> list[Space]:
        return [
            ChainSpace(ChainJudge.of(position, mover, scout, target, margin=margin))
            for scout in footprint(mover).scouts
        ]

    def reach_breadth(self, mover: Formation) -> int:
        return 120 * max(mover.move - 1, 3) ** 2

    def out_of_reach(self, position: Position, nearest: MoveVerdict, aim: Aim, miss: str) -> str:
        mover = position[nearest.name]
        text = Message.plural(
            "with {count} link at most, the nearest landing is {miss}",
            "with {count} links at most, the nearest landing is {miss}",
            count=mover.move,
            miss=miss,
        )
        short = math.dist(nearest.end.at, mover.at) < math.dist(aim.to, mover.at)
        if short and len(nearest.turns) == mover.move:
            return broken_rule("too-far", text)
        return Message("{reason}, since links are whole", reason=text)

    def passage(self, position: Position, mover: Formation, to: Aim | Formation) -> Passage:
        rules, shape = position.rules, footprint(mover)
        starts = [shape.pose.box(shape.scout_base(scout)) for scout in shape.scouts]
        if isinstance(to, Aim):
            return Passage(starts, rules.link_width, to.slack(mover))
        no_gap = bounds.without_gap(position, to)
        return Passage(starts, rules.link_width, last_stretch(mover, rules), no_gap)

    def plan_charge(
        self, position: Position, mover: Formation, target: Formation, request: Request
    ) -> MovePlan:
        return charge.plan_charge(position, mover, target, request)

    def can_charge(
        self, position: Position, mover: Formation, target: Formation, edge: str | None
    ) -> bool:
        return charge.find_charge(position, mover, target, edge)

    def other_charges(
        self, position: Position, best: MoveVerdict, pair: Pair, rest: Sequence[Pair]
    ) -> Iterator[MoveVerdict]:
        return together.other_chains(position, best, pair, rest)

    def chargeable(
        self, position: Position, mover: Formation, taken: BaseGeometry
    ) -> BaseGeometry | None:
        return threats.chargeable(position, mover, taken) if position.can_move(mover) else None

    def plan_flight(self, position: Position, losses: Losses, request: Request) -> Flight:
        return flight.plan_flight(position, losses, request.budget, request.margin)
