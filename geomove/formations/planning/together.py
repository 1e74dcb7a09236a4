"""Several charges by one side, in an order and by ways that leave each other room."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce

from geomove.core.errors import BadArgument
from geomove.core.words import Message
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.planning.charge import can_charge, plan_charge
from geomove.formations.results.plan import JointPlan, joint_plan_of
from geomove.formations.results.verdict import MoveVerdict, move_of

Pair = tuple[Formation, Formation]

# How many charges are set down in all, first with the shortest alone and then with others.
_TRIES = 60, 240


def plan_together(position: Position, pairs: Sequence[Pair]) -> JointPlan:
    names = tuple((mover.name, target.name) for mover, target in pairs)
    if len(dict(names)) < len(names):
        raise BadArgument("A formation is named twice in 'charges'. Each may charge once.")
    if len({mover.side for mover, _ in pairs}) > 1:
        raise BadArgument("The chargers in 'charges' must all be of one side.")
    failed = partial(JointPlan, before=position.table, name=names[0][0], _pairs=names)
    alone, planner = [], position.motion.planner
    for mover, target in pairs:
        plan = plan_charge(without_others(position, pairs, mover), mover, target)
        if plan.verdict is None:
            reason = Message(
                "even with the others out of its way, {name} has no charge on {target}: {reason}",
                name=mover.name, target=target.name, reason=plan.reason,
            )  # fmt: skip
            return failed(status=plan.status, reason=reason)
        alone.append(plan.verdict)
    if (refusal := planner.joint_refusal(position, pairs)) is not None:
        reason = Message(
            "{name} must declare its charge before the others move: {reason}",
            name=refusal.name, reason=refusal.reason,
        )  # fmt: skip
        return failed(status=refusal.status, reason=reason)
    if verdicts := planner.together(position, pairs, alone):
        return joint_plan_of(verdicts)
    reason = Message("in every order tried, one takes the room that another needs")
    return failed(status="not-found", reason=reason)


def in_some_order(position: Position, pairs: Sequence[Pair]) -> list[MoveVerdict] | None:
    found = (each.onward(position, pairs) for each in (OrderSearch(), OrderSearch(thorough=True)))
    return next(filter(None, found), None)


class OrderSearch:
    """Goes depth first through the orders. If it is `thorough`, it tries other ways than the best.

    A subclass may choose the `ways`, given the charges that are already `made`.
    """

    def __init__(self, thorough: bool = False) -> None:
        self.thorough, self._tries = thorough, _TRIES[thorough]

    def onward(
        self, position: Position, pairs: Sequence[Pair], made: Sequence[MoveVerdict] = ()
    ) -> list[MoveVerdict] | None:
        for pair in pairs:
            rest = [other for other in pairs if other is not pair]
            for verdict in self.ways(position, pair, rest, made):
                if not rest:
                    return [*made, verdict]
                if self._tries <= 0:
                    return None
                self._tries -= 1
                after = move_of(verdict).after
                hopeful = all(can_charge(without_others(after, rest, m), m, t) for m, t in rest)
                if hopeful and (whole := self.onward(after, rest, [*made, verdict])):
                    return whole
        return None

    def ways(
        self, position: Position, pair: Pair, rest: Sequence[Pair], made: Sequence[MoveVerdict]
    ) -> Iterator[MoveVerdict]:
        best = plan_charge(position, *pair).verdict
        if best is None:
            return
        yield best
        if self.thorough and best.turns:
            yield from filter(
                None, position.motion.planner.other_charges(position, best, pair, rest)
            )


def without_others(position: Position, pairs: Sequence[Pair], mover: Formation) -> Position:
    """The best that the other chargers could do for `mover`: to be gone."""
    others = (other.name for other, _ in pairs if other.name != mover.name)
    return reduce(Position.without, others, position)
