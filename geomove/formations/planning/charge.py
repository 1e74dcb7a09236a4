"""Who can charge whom, and the best way to do it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import partial

import networkx as nx

from geomove.core.words import Message
from geomove.formations.arguments import PROOF_BUDGET
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.planning.parallel import all_done
from geomove.formations.planning.request import Request
from geomove.formations.results.charts import charted
from geomove.formations.results.plan import MovePlan
from geomove.formations.search.guides import guide_to_enemy
from geomove.formations.search.space import require_plannable


def in_range(position: Position, mover: Formation) -> list[Formation]:
    """The enemies that `mover` is engaged with, or that its range alone does not rule out."""
    near = position.motion.enemies_in_range(position, mover)
    return near + [enemy for enemy, _ in position.engaged(mover) if enemy not in near]


def plan_charge(
    position: Position,
    mover: Formation,
    target: Formation,
    budget: int = PROOF_BUDGET,
    margin: float | None = None,
    edge: str | None = None,
    prove_within: float | None = None,
    offset: float = 0.0,
) -> MovePlan:
    """The best legal charge. The last five are as in `Request`."""
    require_plannable(position, mover)
    request = Request(budget, margin, edge, prove_within, offset)
    plan = position.motion.planner.plan_charge(position, mover, target, request)
    guide = guide_to_enemy(position, mover, target, position.motion.charge_range(mover))
    return charted(plan, guide.chart)


def plan_charges(
    position: Position, movers: Sequence[Formation], budget: int, margin: float | None
) -> list[MovePlan]:
    """The plan of each of `movers` against each enemy in its range."""
    pairs = [(mover, target) for mover in movers for target in in_range(position, mover)]
    plans = [partial(plan_charge, position, *pair, budget, margin) for pair in pairs]
    return all_done(position, plans, Message("Planning charges"))


def can_charge(
    position: Position, mover: Formation, target: Formation, edge: str | None = None
) -> bool:
    """Whether `plan_charge` would find one. It is far quicker, as any charge will do."""
    require_plannable(position, mover)
    return position.motion.planner.can_charge(position, mover, target, edge)


def shortest_length(position: Position, mover: Formation, target: Formation) -> float:
    """The length of the planner's charge, with no more links than it takes; infinite if none."""
    length = plan_charge(position, position.motion.plannable(mover), target).length
    return math.inf if length is None else length


def charge_graph(position: Position, plans: Iterable[MovePlan]) -> nx.DiGraph[str]:
    """A node for each formation, and an edge for each of `plans` that is found."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for formation in position.formations:
        graph.add_node(formation.name, side=formation.side, pos=formation.at)
    for plan in plans:
        if plan.verdict is not None and plan.target is not None:
            details = {"length": plan.length, "edge": plan.edge, "margin": plan.verdict.margin}
            graph.add_edge(plan.name, plan.target, **details, turns=plan.turns, scout=plan.scout)
    return graph
