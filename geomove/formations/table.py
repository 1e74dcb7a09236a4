"""The table: formations, terrain and rules, and all that can be asked of them.

Planners are imported where they are called, since they load Numba.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np
import shapely

from geomove.core.checked import Checked
from geomove.core.errors import BadArgument, refuse
from geomove.core.fields import argument, read_bearing, read_flag, read_whole
from geomove.core.state import BaseState
from geomove.core.text import counted, trimmed
from geomove.formations import arguments, plays, referee, soundness, writing
from geomove.formations.ground import Ground
from geomove.formations.losses import Losses, losses
from geomove.formations.pieces import Formation, Rules, Terrain
from geomove.formations.placing import placed
from geomove.formations.results.bulk import Verdicts
from geomove.formations.results.flight import Flight
from geomove.formations.results.measures import Measure, Zones
from geomove.formations.results.plan import ChainPlan
from geomove.formations.results.reach import AreaReach
from geomove.formations.results.report import TableReport
from geomove.formations.results.safety import Safety
from geomove.formations.results.threats import Threats
from geomove.formations.results.verdict import ChainVerdict
from geomove.formations.units import USUAL_UD_MM, Units, read_extent, read_point

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

Length = float | str
T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Table(BaseState[Any]):
    """A table of `size` (width, depth), with its origin at the lower left corner.

    Numbers are in UD, and a length may also be text such as "12 cm". `unit` is for saving, for
    axes and for messages. Facings and turns are in degrees, clockwise.
    """

    size: tuple[float, float]
    formations: tuple[Formation, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    rules: Rules = dataclasses.field(default_factory=Rules)
    unit: str = "UD"
    ud_mm: float = USUAL_UD_MM

    game: ClassVar[str] = "formations"
    _actions: ClassVar[tuple[str, ...]] = (*BaseState._actions, "charge", "flee")
    _piece_types: ClassVar[Mapping[str, type[Checked]]] = {
        "formation": Formation,
        "terrain": Terrain,
    }

    def __post_init__(self) -> None:
        self.__dict__.update(arguments.table_fields(**self.__getstate__()))
        refuse(soundness.faults(self._ground))

    # Refereeing.

    def check(
        self,
        name: str,
        turns: Sequence[float],
        scout: str = "left",
        target: str | None = None,
        shortest: Length | None = None,
    ) -> ChainVerdict:
        """The verdict on a chain of `turns`, one for each link: a charge if it has a `target`.

        A charge is held against the planner's, or against the length `shortest` if that is
        given; `math.inf` leaves that rule out.
        """
        mover, chain, scout = self._formation(name), arguments.turns(turns), arguments.scout(scout)
        if target is None:
            if shortest is not None:
                raise BadArgument("'shortest' is for a charge. Name its 'target' too.")
            return referee.check_move(self, mover, chain, scout)
        enemy = self._enemy(mover, target)
        with self._ground.units.reading():
            known = None if shortest is None else arguments.shortest(shortest)
        return referee.check_charge(
            self,
            mover,
            chain,
            scout,
            enemy,
            lambda: plays.shortest(self, name, target) if known is None else known,
        )

    def move(
        self,
        name: str,
        turns: Sequence[float],
        scout: str = "left",
        target: str | None = None,
        shortest: Length | None = None,
    ) -> Table:
        """The table after the move that `check` judges. Raises IllegalMove if it is illegal."""
        verdict = self.check(name, turns, scout, target, shortest)
        verdict._require()
        return verdict.after  # type: ignore[no-any-return]

    def check_many(
        self,
        name: str,
        turns: Any,
        scout: str = "left",
        target: str | None = None,
        threads: int | None = None,
    ) -> Verdicts:
        """Judge an array of chains × links, with short chains padded with NaN.

        It uses every core unless `threads` says otherwise, and leaves out `not-shortest`.
        """
        from geomove.formations.hot import bulk, kernel, scene

        mover, chains = self._formation(name), arguments.many_turns(turns)
        enemy = None if target is None else self._enemy(mover, target)
        threads = None if threads is None else argument("threads", threads, read_whole, 1)
        prepared = scene.scene_for(self._ground, mover, arguments.scout(scout), enemy)
        codes, (x, y, facing, *length) = bulk.judge_all(
            prepared, chains, threads, enemy is not None
        )
        return Verdicts(
            before=self, name=mover.name, target=enemy.name if enemy else None, legal=codes == 0,
            x=x, y=y, facing=facing,
            length=length[0] if length else np.broadcast_to(np.nan, x.shape),
            _codes=codes, _rules=kernel.RULES,
        )  # fmt: skip

    # Charges and flights.

    def plan_charge(self, name: str, target: str, *, budget: int | None = None) -> ChainPlan:
        """The shortest legal charge. `budget` is the most boxes of chains that a proof may test."""
        from geomove.formations.planning.charge import plan_charge

        mover = self._formation(name)
        return plan_charge(self, mover, self._enemy(mover, target), arguments.budget(budget))

    def plan_charges(
        self, side: str | None = None, *, name: str | None = None, budget: int | None = None
    ) -> list[ChainPlan]:
        """The plan of every pair in range, or of those in which one `side` or `name` charges."""
        from geomove.formations.planning.charge import in_range

        side = None if side is None else arguments.side(self._ground, side)
        movers = self.formations if name is None else [self._formation(name)]
        return [
            self.plan_charge(mover.name, target.name, budget=budget)
            for mover in movers
            if side in (None, mover.side)
            for target in in_range(self._ground, mover)
        ]

    def charge(
        self,
        name: str,
        target: str,
        *,
        turns: Sequence[float] | None = None,
        scout: str = "left",
        shortest: Length | None = None,
    ) -> Table:
        """The table after the planner's charge, or after one by `turns`. Raises IllegalMove."""
        if turns is None:
            turns, scout = plays.planned_charge(self, name, target)
        return self.move(name, turns, scout, target, shortest)

    def plan_flight(
        self, name: str, away_from: str | None = None, *, budget: int | None = None
    ) -> Flight:
        """What a flight would cost, and where it would end. `away_from` breaks a tie of threats."""
        from geomove.formations.planning.flight import plan_flight

        return plan_flight(self, self._losses(name, away_from), arguments.budget(budget))

    def flee(
        self,
        name: str,
        away_from: str | None = None,
        *,
        turns: Sequence[float] | None = None,
        scout: str = "left",
        destroyed: bool = False,
    ) -> Table:
        """The table after the planner's flight, or one by `turns`, or one that `destroyed` it."""
        flight = self._flight(name, away_from, turns, scout, destroyed)
        flight._require()
        return flight.after  # type: ignore[no-any-return]

    # Analysis.

    def reach(self, name: str) -> AreaReach:
        """Where a formation can be after one simple move."""
        from geomove.formations.planning.reach import reach

        return reach(self, self._formation(name))

    def threats(self, side: str) -> Threats:
        """Where each formation of `side` could charge an enemy the size of a point."""
        from geomove.formations.planning.reach import threats

        return threats(self, arguments.side(self._ground, side))

    def safe_landings(self, name: str, spacing: Length = 1, facings: int = 1) -> Safety:
        """Which landings no enemy could charge next turn, by the charge planner's word.

        It tries one in each square of `spacing`, for each of so many `facings`.
        """
        from geomove.formations.planning.safety import safe_landings

        facings = argument("facings", facings, read_whole, 1, 8)
        return safe_landings(
            self, self._formation(name), self._read("spacing", spacing, read_extent), facings
        )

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
    ) -> ChainPlan:
        """One move that lands `at` on `to`, with that `facing` if one is given."""
        from geomove.formations.planning.route import Aim, plan_route

        mover = self._formation(name)
        aim = Aim(
            self._read("to", to, read_point),
            None if facing is None else argument("facing", facing, read_bearing),
            self._read("within", within, read_extent),
            arguments.angle("facing_within", facing_within),
        )
        enemy = None if target is None else self._enemy(mover, target)
        return plan_route(self, mover, aim, enemy, arguments.budget(budget))

    def approach(self, name: str, to: str | Sequence[Length], within: Length = 0.1) -> ChainPlan:
        """The fewest moves found that land on a point, or that end in a charge on a named enemy."""
        from geomove.formations.planning.approach import plan_approach
        from geomove.formations.planning.route import Aim

        mover = self._formation(name)
        if isinstance(to, str):
            return plan_approach(self, mover, self._enemy(mover, to))
        aim = Aim(
            self._read("to", to, read_point), within=self._read("within", within, read_extent)
        )
        return plan_approach(self, mover, aim)

    def report(self) -> TableReport:
        """Who can charge whom and how, and what each flight would cost."""
        flights = [self.plan_flight(f.name) for f in self.formations if self._ground.engaged(f)]
        return TableReport(state=self, charges=tuple(self.plan_charges()), flights=tuple(flights))

    # Measuring.

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(formation.side for formation in self.formations))

    def engaged(self, name: str) -> tuple[str, ...]:
        """The enemies that a formation is engaged with."""
        return tuple(enemy.name for enemy, _ in self._ground.engaged(self._formation(name)))

    def zones(self, name: str) -> Zones:
        formation = self._formation(name)
        gaps = (self.rules.enemy_gap, self.rules.friend_gap)
        enemy, friend = (formation.body.buffer(gap, quad_segs=32) for gap in gaps)
        return Zones(before=self, name=formation.name, enemy=enemy, friend=friend)

    def measure(self, a: str, b: str) -> Measure:
        """The gap between two formations or pieces of terrain, edge to edge."""
        pieces = self[a], self[b]
        line = shapely.shortest_line(
            *(p.body if isinstance(p, Formation) else p.shape for p in pieces)
        )
        return Measure(
            before=self, names=(pieces[0].name, pieces[1].name), distance=line.length, line=line
        )

    # Setting up.

    def replace(self, name: str, /, **changes: Any) -> Self:
        """This table with some of a piece's fields changed. No rule of movement applies.

        `front` or `against` may stand in for `at` and `facing`, as in a file.
        """
        old, units = self[name], self._ground.units
        with units.reading():
            if isinstance(old, Formation):
                new = placed(old._with, changes, self._formation, units)
            else:
                new = old._with(**changes)
        return self._with_pieces([new if p is old else p for p in self._pieces.values()])

    def with_rules(self, /, **changes: Any) -> Self:
        """This table under changed rulings."""
        with self._ground.units.reading():
            return super().with_rules(**changes)

    def to_dict(self) -> dict[str, Any]:
        return writing.to_dict(self._ground)

    def __iter__(self) -> Any:
        """The names of the formations."""
        return (formation.name for formation in self.formations)

    def __repr__(self) -> str:
        size = " × ".join(trimmed(self._ground.units.from_ud(length)) for length in self.size)
        return f"<Table {size} {self.unit}: {counted(len(self.formations), 'formation')}>"

    @cached_property
    def _ground(self) -> Ground:
        return Ground(
            self.size, self.formations, self.terrain, self.rules, Units(self.unit, self.ud_mm)
        )

    @cached_property
    def _pieces(self) -> Mapping[str, Formation | Terrain]:
        return {piece.name: piece for piece in (*self.formations, *self.terrain)}  # type: ignore[attr-defined,misc]

    def _with_pieces(self, pieces: list[Any]) -> Self:
        formations = tuple(piece for piece in pieces if isinstance(piece, Formation))
        terrain = tuple(piece for piece in pieces if isinstance(piece, Terrain))
        return dataclasses.replace(self, formations=formations, terrain=terrain)

    def _formation(self, name: str) -> Formation:
        if not isinstance(piece := self[name], Formation):
            raise BadArgument(f"{piece.name} is terrain. Name a formation.")
        return piece

    def _enemy(self, mover: Formation, name: str) -> Formation:
        return arguments.enemy(mover, self._formation(name))

    def _read(self, name: str, value: object, reader: Callable[[object], T]) -> T:
        with self._ground.units.reading():
            return argument(name, value, reader)

    def _losses(self, name: str, away_from: str | None) -> Losses:
        mover = self._formation(name)
        return losses(
            self._ground, mover, None if away_from is None else self._enemy(mover, away_from)
        )

    def _flight(
        self,
        name: str,
        away_from: str | None = None,
        turns: Sequence[float] | None = None,
        scout: str = "left",
        destroyed: bool = False,
    ) -> Flight:
        if argument("destroyed", destroyed, read_flag) and turns is not None:
            raise BadArgument("A formation that is destroyed lays no chain. Leave 'turns' out.")
        if turns is None and not destroyed:
            return self.plan_flight(name, away_from)
        chain = None if turns is None else arguments.turns(turns)
        return referee.check_flight(
            self, self._losses(name, away_from), chain, arguments.scout(scout)
        )

    def _settle(self, action: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return plays.settled(self, action, arguments)

    def _judge(self, action: str, arguments: dict[str, Any]) -> Any:
        if action == "flee":
            return self._flight(**arguments)
        return self.check(**arguments) if action in ("move", "charge") else None

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.table import draw_table

        draw_table(canvas, self._ground)
