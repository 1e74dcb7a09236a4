"""The answers of wheels and pivots to the shared planners."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence

from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message, broken_rule
from geomove.formations.engine.judge import judge_for
from geomove.formations.manoeuvres import charge, threats, together, traits
from geomove.formations.manoeuvres.space import simple_spaces
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.planning.approach import Passage
from geomove.formations.planning.planner import Planner
from geomove.formations.planning.request import Request
from geomove.formations.planning.route import Aim
from geomove.formations.planning.together import Pair
from geomove.formations.referee import check_charge
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.search.guides import Guide
from geomove.formations.search.space import Space


class ManoeuvrePlanner(Planner):
    follows_ways = False

    def spaces(
        self,
        position: Position,
        mover: Formation,
        target: Formation | None = None,
        margin: float = 0.0,
    ) -> list[Space]:
        if target is None:
            return simple_spaces(judge_for(position, mover, "left", margin=margin))
        return charge.Charge(position, mover, target, Request(margin=margin)).spaces()

    def reach_breadth(self, mover: Formation) -> int:
        return 2500 * min(max(2 * mover.move - 7, 1), 8)

    def out_of_reach(self, position: Position, nearest: MoveVerdict, aim: Aim, miss: str) -> str:
        text = Message("the nearest landing of one move is {miss}", miss=miss)
        return broken_rule(
            "engaged" if position.holding(position[nearest.name]) else "too-far", text
        )

    def passage(self, position: Position, mover: Formation, to: Aim | Formation) -> Passage:
        shape = footprint(mover)
        pieces: list[Formation | Patch] = [*position.formations, *position.rocks(position.top)]
        others = (piece for piece in pieces if piece.name != mover.name)
        bars = {p.name: traits.barring(position.rules, mover, p, "move", None).way for p in others}
        return Passage(
            starts=[shape.pose.box(shape.frame)],
            width=mover.width,
            slack=to.slack(mover) if isinstance(to, Aim) else mover.width / 2,
            # A charge keeps no gaps, nor does a move from an enemy that it starts near.
            no_gap=[formation.name for formation in position.formations],
            crossed=[name for name, barred in bars.items() if not barred],
        )

    def plan_charge(
        self, position: Position, mover: Formation, target: Formation, request: Request
    ) -> MovePlan:
        return charge.plan_charge(position, mover, target, request)

    def can_charge(
        self, position: Position, mover: Formation, target: Formation, edge: str | None
    ) -> bool:
        return charge.find_charge(position, mover, target, edge)

    def plan_aimed_charge(
        self, guide: Guide, aim: Aim, target: Formation, request: Request
    ) -> MovePlan:
        """It ends where it is aligned, so only its offset can aim it."""
        unaimed = charge.Charge(guide.position, guide.mover, target, request)
        plan = unaimed.aligned_near(aim.to, aim.within).plan()
        if plan.verdict is not None and not aim.met_by(end := plan.verdict.end):
            landing = guide.position.units.landing(end.at, end.facing)
            reason = Message("the nearest that it can be aligned is {landing}", landing=landing)
            plan = unaimed.failed(reason, plan.verdict)
        return dataclasses.replace(plan, to=aim.to)

    def together(
        self, position: Position, pairs: Sequence[Pair], alone: Sequence[MoveVerdict]
    ) -> list[MoveVerdict] | None:
        return together.sharing_edges(position, pairs, alone)

    def joint_refusal(self, position: Position, pairs: Sequence[Pair]) -> MovePlan | None:
        return together.undeclared(position, pairs)

    def other_charges(
        self, position: Position, best: MoveVerdict, pair: Pair, rest: Sequence[Pair]
    ) -> Iterator[MoveVerdict]:
        """The same steps, lined up beside the middle of the edge, and then further out."""
        (mover, target), seen = pair, {best.end.at}
        half, furthest = mover.width / 2, (mover.width + max(target.width, target.depth)) / 2
        beside = [half + other.width / 2 for other, its_target in rest if its_target == target]
        for offset in (sign * size for size in (half, *beside, furthest) for sign in (1, -1)):
            verdict = check_charge(position, mover, best.turns, best.scout, target, offset=offset)
            if verdict.end.at not in seen:
                seen.add(verdict.end.at)
                yield verdict

    def chargeable(self, position: Position, mover: Formation, taken: BaseGeometry) -> BaseGeometry:
        return threats.chargeable(position, mover)
