"""The calls that search for a move."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from geomove.core.dice import Seed
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_bearing, read_flag
from geomove.formations import arguments
from geomove.formations.calls.base import Length, Rolls, Way
from geomove.formations.calls.refereeing import Refereeing
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation
from geomove.formations.model.units import read_extent, read_point
from geomove.formations.motions.choice import motion_of
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.reach import AreaReach
from geomove.formations.results.report import TableReport

if TYPE_CHECKING:
    import networkx as nx


class Planning(Refereeing):
    def plan_charge(
        self,
        name: str,
        target: str,
        *,
        budget: int | None = None,
        margin: Length | None = None,
        edge: str | None = None,
        prove_within: Length | None = None,
        offset: Length | None = None,
    ) -> MovePlan:
        """The shortest legal charge, on that `edge` of the target if one is given.

        With a `margin`, it is in whole degrees and has that much room to spare. `prove_within`
        proves on until `.lower_bound` is that near. A proof tests `budget` boxes of moves at most.

        By wheels or pivots it is the charge that turns least, aligned at `offset` as in `check`.
        """
        from geomove.formations.planning.charge import plan_charge

        mover = self._formation(name)
        with self._position.units.reading():
            place = arguments.offset(self.rules, offset, charge=True)
        return plan_charge(
            self._position,
            mover,
            self._enemy(mover, target),
            arguments.budget(budget, thorough=prove_within is not None),
            self._margin(margin),
            arguments.edge(edge),
            None if prove_within is None else self._read("prove_within", prove_within, read_extent),
            place,
        )

    def plan_charges(
        self,
        side: str | None = None,
        *,
        name: str | None = None,
        budget: int | None = None,
        margin: Length | None = None,
    ) -> list[MovePlan]:
        """The plan of every pair in range, or of those in which one `side` or `name` charges."""
        from geomove.formations.planning.charge import plan_charges

        movers = self._movers(side, name)
        return plan_charges(self._position, movers, arguments.budget(budget), self._margin(margin))

    def charge_graph(self, *, margin: Length | None = None) -> nx.DiGraph[str]:
        """Who can charge whom. Each edge has the plan's `length`, `edge` and `margin`.

        With a `margin`, it holds only the charges that can have that much room to spare.
        """
        from geomove.formations.planning.charge import charge_graph

        return charge_graph(self._position, self.plan_charges(margin=margin))

    def charge(
        self,
        name: str,
        target: str,
        *,
        turns: Way | None = None,
        scout: str = "left",
        shortest: Length | None = None,
        rolls: Rolls | None = None,
        offset: Length | None = None,
        seed: Seed = None,
    ) -> Self:
        """The table after the planner's charge, or after one by `turns`. Raises IllegalMove."""
        if turns is None:
            turns, scout = planned_charge(self, name, target, offset)
        return self.move(
            name, turns, scout, target, shortest, rolls=rolls, offset=offset, seed=seed
        )

    def plan_flight(
        self,
        name: str,
        away_from: str | None = None,
        *,
        budget: int | None = None,
        margin: Length | None = None,
    ) -> Flight:
        """What a flight would cost, and where it would end. `away_from` breaks a tie of threats."""
        from geomove.formations.chains.flight import plan_flight

        losses = self._losses(name, away_from)
        return plan_flight(self._position, losses, arguments.budget(budget), self._margin(margin))

    def flee(
        self,
        name: str,
        away_from: str | None = None,
        *,
        turns: Sequence[float] | None = None,
        scout: str = "left",
        destroyed: bool = False,
    ) -> Self:
        """The table after the planner's flight, or one by `turns`, or one that `destroyed` it."""
        return self._after(flight_of(self, name, away_from, turns, scout, destroyed))

    def reach(self, name: str) -> AreaReach:
        """Where a formation can be after one simple move."""
        from geomove.formations.planning.reach import reach

        return reach(self._position, self._formation(name))

    def route(
        self,
        name: str,
        to: Sequence[Length],
        facing: float | str | None = None,
        within: Length = 0.1,
        facing_within: float = 2,
        target: str | None = None,
        *,
        budget: int | None = None,
        margin: Length | None = None,
    ) -> MovePlan:
        """One move that lands `at` on `to`, with that `facing` if one is given."""
        from geomove.formations.planning.route import Aim, plan_route

        mover = self._formation(name)
        aim = Aim(*self._aim(to, facing, within, facing_within))
        enemy = None if target is None else self._enemy(mover, target)
        return plan_route(
            self._position, mover, aim, enemy, arguments.budget(budget), self._margin(margin)
        )

    def approach(
        self,
        name: str,
        to: str | Sequence[Length],
        within: Length = 0.1,
        *,
        facing: float | str | None = None,
        facing_within: float = 2,
    ) -> MovePlan:
        """The fewest moves found that land on a point, with that `facing` if one is given; or
        that end in a charge on a named enemy.
        """
        from geomove.formations.planning.approach import plan_approach
        from geomove.formations.planning.route import Aim

        mover = self._formation(name)
        if isinstance(to, str):
            if facing is not None:
                raise BadArgument("'facing' is for an approach to a point, not to an enemy.")
            return plan_approach(self._position, mover, self._enemy(mover, to))
        aim = Aim(*self._aim(to, facing, within, facing_within))
        return plan_approach(self._position, mover, aim)

    def report(self, side: str | None = None, *, name: str | None = None) -> TableReport:
        """Who can charge whom and how, and what each flight would cost.

        `side` or `name` narrows it to the charges and flights of that side or formation.
        """
        from geomove.formations.planning.report import report

        position, charges = self._position, self.plan_charges(side, name=name)
        engaged = filter(position.engaged, self._movers(side, name))
        flights = tuple(self.plan_flight(f.name) for f in engaged if motion_of(self.rules).flees)
        side = None if side is None else arguments.side(position, side)
        return report(position, charges, flights, side if name is None else self[name].name)

    def _movers(self, side: str | None, name: str | None) -> list[Formation]:
        """The formations of that side and that name, where either is given."""
        side = None if side is None else arguments.side(self._position, side)
        named = self.formations if name is None else [self._formation(name)]
        return [self._formation(mover.name) for mover in named if side in (None, mover.side)]

    def _aim(
        self, to: Sequence[Length], facing: float | str | None, within: Length, facing_within: float
    ) -> tuple[tuple[float, float], float | None, float, float]:
        return (
            self._read("to", to, read_point),
            None if facing is None else argument("facing", facing, read_bearing),
            self._read("within", within, read_extent),
            arguments.angle("facing_within", facing_within),
        )


def planned_charge(
    table: Planning, name: str, target: str, offset: Length | None
) -> tuple[Turns, str]:
    """The planner's turns and scout or, for the referee to refuse, the nearest that it came."""
    plan = table.plan_charge(name, target, offset=offset)
    shown = plan.verdict if plan.found else plan.nearest
    return ((), "left") if shown is None else (shown.turns, shown.scout)


def flight_of(
    table: Planning,
    name: str,
    away_from: str | None = None,
    turns: Sequence[float] | None = None,
    scout: str = "left",
    destroyed: bool = False,
) -> Flight:
    """The flight that `flee` makes with these arguments: the planner's, unless they give one."""
    if argument("destroyed", destroyed, read_flag) and turns is not None:
        raise BadArgument("A formation that is destroyed lays no chain. Leave 'turns' out.")
    if turns is None and not destroyed:
        return table.plan_flight(name, away_from)
    return table.check_flight(name, turns, scout, away_from)
