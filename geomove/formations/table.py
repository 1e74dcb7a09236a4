"""The table: formations, terrain and rules, and all that can be asked of them.

Each method reads its arguments, and hands a Position over. Planners are imported where they are
called, since they load Numba.
"""

from __future__ import annotations

import dataclasses
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.checked import Checked, changed
from geomove.core.dice import Seed, generator
from geomove.core.document import read_keywords
from geomove.core.errors import BadArgument, IllegalMove, refuse, warn
from geomove.core.fields import argument, read_bearing, read_flag, read_whole
from geomove.core.names import find
from geomove.core.options import Options
from geomove.core.plain import GeoJSON, collection, feature
from geomove.core.state import BaseState
from geomove.core.text import counted, trimmed
from geomove.core.verdict import Verdict
from geomove.formations import arguments, oversights, referee
from geomove.formations.io import writing
from geomove.formations.model import soundness
from geomove.formations.model.geometry import Floats
from geomove.formations.model.house import supplying
from geomove.formations.model.losses import Losses, flight_losses, without_bases
from geomove.formations.model.measured import in_ud
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation, with_replaced
from geomove.formations.model.placing import built_in_place
from geomove.formations.model.position import Piece, Position
from geomove.formations.model.rulings import Rules
from geomove.formations.model.scenario import DeploymentZone, Objective, Scenario
from geomove.formations.model.terrain import Terrain
from geomove.formations.model.units import (
    USUAL_UD_MM,
    Assumed,
    Units,
    read_extent,
    read_gap,
    read_point,
)
from geomove.formations.motion import Pace
from geomove.formations.results.control import Control
from geomove.formations.results.flight import Flight
from geomove.formations.results.found_moves import FoundMoves
from geomove.formations.results.maps import Map, ScenarioSheet
from geomove.formations.results.measures import Measure, Zones
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.reach import AreaReach
from geomove.formations.results.report import TableReport
from geomove.formations.results.safety import Safety
from geomove.formations.results.shot import ShotVerdict, check_shot
from geomove.formations.results.sight import Arcs, Sight, arcs_of
from geomove.formations.results.threats import Threats
from geomove.formations.results.verdict import MoveVerdict, move_of
from geomove.formations.results.verdicts import Verdicts
from geomove.formations.rules.move import Move
from geomove.studies.shares import Share, share

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

    from geomove.core.draw.canvas import Canvas


Length = float | str
# A turn for each link of a chain or, under wheels and pivots, steps (turn, ahead).
Way = Sequence[float] | Sequence[Sequence[Length]]
Rolls = Sequence[int] | int
T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Table(BaseState[Any]):
    """A table of `size` (width, depth), with its origin at the lower left corner.

    Numbers are in UD, and a length may also be text such as "12 cm". `unit` is for saving, for
    axes and for messages. Facings and turns are in degrees, clockwise.

    `deployment`, `objectives`, `title` and `briefing` state a scenario, and bar no move.
    """

    size: tuple[float, float]
    formations: tuple[Formation, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    rules: Rules = dataclasses.field(default_factory=Rules)
    unit: str = "UD"
    ud_mm: float = USUAL_UD_MM
    _: KW_ONLY
    deployment: tuple[DeploymentZone, ...] = ()
    objectives: tuple[Objective, ...] = ()
    title: str = ""
    briefing: str = ""

    game: ClassVar[str] = "formations"
    _piece_types: ClassVar[Mapping[str, type[Checked]]] = {
        "formation": Formation,
        "terrain": Terrain,
        "objective": Objective,
    }

    def __post_init__(self) -> None:
        ud_is_assumed = isinstance(self.ud_mm, Assumed)
        self.__dict__.update(arguments.table_fields(**self.__getstate__()))
        refuse(soundness.faults(self._position))
        oversights.warn_of_idle_switches(self._position)
        oversights.warn_of_crossings(self._position, self.terrain)
        if ud_is_assumed:
            oversights.warn_of_assumed_ud(self._position)

    # Judging a move that the user gives.

    def check(
        self,
        name: str,
        turns: Way,
        scout: str = "left",
        target: str | None = None,
        shortest: Length | None = None,
        *,
        rolls: Rolls | None = None,
        offset: Length | None = None,
    ) -> MoveVerdict:
        """The verdict on a move by `turns`: a charge, if it has a `target`.

        A chain has a turn for each link. Its charge is held against the planner's, or against
        the length `shortest` if that is given; `math.inf` leaves that rule out.

        Wheels and pivots have steps, such as `[(0, 2), (45, 3)]`. `rolls` are the dice of a
        charge's range, or else the best are assumed. It aligns `offset` to its right of the
        middle of the charged edge, or as near as it can.
        """
        position, mover, scout = self._position, self._formation(name), arguments.scout(scout)
        dice = arguments.rolls(position.motion.dice(mover), rolls, charge=target is not None)
        with position.units.reading():
            turns = position.motion.read(turns, charge=target is not None)
            place = arguments.offset(offset, aligned=position.motion.aligns and target is not None)
            known = None if shortest is None else arguments.shortest(shortest)
        if target is None:
            if shortest is not None:
                raise BadArgument("'shortest' is for a charge. Name its 'target' too.")
            return referee.check_move(position, mover, turns, scout)
        enemy = self._enemy(mover, target)

        to_beat = length_to_beat if known is None else lambda _: known
        return referee.check_charge(
            position, mover, turns, scout, enemy, to_beat, rolls=dice, offset=place
        )

    def move(
        self,
        name: str,
        turns: Way,
        scout: str = "left",
        target: str | None = None,
        shortest: Length | None = None,
        *,
        rolls: Rolls | None = None,
        offset: Length | None = None,
        seed: Seed = None,
    ) -> Self:
        """The table after the move that `check` judges. Raises IllegalMove if it is illegal.

        Dice for a charge's range are rolled from `seed`, unless `rolls` gives them.
        """
        if target is not None:
            rolls = arguments.rolled(self._position.motion.dice(self._formation(name)), seed, rolls)
        return self._after(
            self.check(name, turns, scout, target, shortest, rolls=rolls, offset=offset)
        )

    def check_many(
        self,
        name: str,
        turns: Any,
        scout: str = "left",
        target: str | None = None,
        threads: int | None = None,
        *,
        landings: bool = True,
    ) -> Verdicts:
        """Judge an array of chains × links, with short chains padded with NaN.

        It uses every core unless `threads` says otherwise, and leaves out `not-shortest`.
        Without `landings` it is quicker, and gives only `.legal`, `.rule` and `.counts`.
        """
        from geomove.formations.engine.judge import judge_for

        mover = self._formation(name)
        enemy = None if target is None else self._enemy(mover, target)
        threads = None if threads is None else argument("threads", threads, read_whole, 1)
        judge = judge_for(self._position, mover, arguments.scout(scout), enemy)
        codes, results = judge.verdicts(turns, threads, argument("landings", landings, read_flag))
        return Verdicts(
            before=self, name=mover.name, target=enemy.name if enemy else None, legal=codes == 0,
            _codes=codes, _rules=judge.rule_ids, _results=results,
        )  # fmt: skip

    def check_flight(
        self,
        name: str,
        turns: Sequence[float] | None,
        scout: str = "left",
        away_from: str | None = None,
    ) -> Flight:
        """The verdict on a flight by `turns` or, with None, on the claim that it is destroyed."""
        losses = self._losses(name, away_from)
        chain = None if turns is None else self._position.motion.read(turns)
        return self._position.motion.check_flight(
            self._position, losses, chain, arguments.scout(scout)
        )

    def check_shot(self, name: str, target: str) -> ShotVerdict:
        """The verdict on a shot at an enemy, by a formation that has a `range`."""
        if (shooter := self._formation(name)).range is None:
            raise BadArgument(f"{shooter.name} cannot shoot. Give it a 'range'.")
        return check_shot(self._position, shooter, self._enemy(shooter, target))

    # Searching for a move.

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
            place = arguments.offset(offset, aligned=self._position.motion.aligns)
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
        from geomove.formations.planning.request import Request

        losses = self._losses(name, away_from)
        request = Request(arguments.budget(budget), self._margin(margin))
        return self._position.motion.planner.plan_flight(self._position, losses, request)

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
        flights = tuple(self.plan_flight(f.name) for f in engaged if position.motion.flees)
        side = None if side is None else arguments.side(position, side)
        return report(position, charges, flights, side if name is None else self[name].name)

    # Advice on the next turn, and on what a real table does to a move.

    def chance(
        self,
        name: str,
        turns: Way,
        scout: str = "left",
        target: str | None = None,
        error: Length = "2 mm",
        turn_error: float = 2,
        seed: Seed = 0,
        *,
        trials: int = 1000,
    ) -> Share:
        """How often a move is legal when each piece is out by up to `error`, any way at all.

        Each turn is out by up to `turn_error` degrees too. Pieces in contact shift together.
        """
        from geomove.formations.planning.chance import outcomes

        shaken = outcomes(
            move_of(self.check(name, turns, scout, target)),
            self._read("error", error, read_gap),
            arguments.angle("turn_error", turn_error),
            generator(seed),
        )
        return share(list(islice(shaken, argument("trials", trials, read_whole, 1, 1_000_000))))

    def threats(self, side: str) -> Threats:
        """Where each formation of `side` could charge an enemy the size of a point."""
        from geomove.formations.planning.threats import threats

        return threats(self._position, arguments.side(self._position, side))

    def control(self, spacing: Length = 1) -> Control:
        """For each side, how many of its formations could charge each point of a grid."""
        from geomove.formations.planning.threats import control

        return control(self._position, self._read("spacing", spacing, read_extent))

    def safe_landings(self, name: str, spacing: Length = 1, facings: int = 1) -> Safety:
        """Which landings no enemy could charge next turn, by the charge planner's word.

        It tries one in each square of `spacing`, for each of so many `facings`.
        """
        from geomove.formations.planning.safety import safe_landings

        facings = argument("facings", facings, read_whole, 1, 8)
        return safe_landings(
            self._position,
            self._formation(name),
            self._read("spacing", spacing, read_extent),
            facings,
        )

    def find_moves(
        self,
        name: str,
        safe: bool = False,
        threatens: str | None = None,
        edge: str | None = None,
        screens: str | None = None,
        cuts_off: str | None = None,
        where: Callable[[Self], object] | None = None,
        near: Sequence[Length] | None = None,
        count: int = 5,
        *,
        margin: Length | None = None,
    ) -> FoundMoves:
        """The best `count` simple moves after which all that is asked is true.

        `safe`: no enemy can charge it. `threatens`: it can charge that enemy, on that `edge` if
        one is given. `screens`: no enemy can charge that friend. `cuts_off`: a flight would
        destroy that enemy. `where`: that function of the table is true. The best is the nearest
        to the point `near`, or else the one that moves least.
        """
        from geomove.formations.planning.demands import Demands
        from geomove.formations.planning.find_moves import find_moves

        mover = self._formation(name)
        demands = Demands(
            position=self._position,
            mover=mover,
            safe=argument("safe", safe, read_flag),
            threatens=None if threatens is None else self._enemy(mover, threatens),
            edge=arguments.edge(edge),
            screens=None if screens is None else self._formation(screens),
            cuts_off=None if cuts_off is None else self._enemy(mover, cuts_off),
            where=where,
        )
        return find_moves(
            demands,
            None if near is None else self._read("near", near, read_point),
            argument("count", count, read_whole, 1, 100),
            self._margin(margin) or 0.0,
        )

    def plan_together(self, charges: Sequence[tuple[str, str]]) -> MovePlan:
        """All those (name, target) charges, in an order and by ways that leave each other room."""
        from geomove.formations.planning.together import plan_together

        names = argument("charges", charges, arguments.read_pairs)
        movers = [self._formation(name) for name, _ in names]
        targets = [self._enemy(m, target) for m, (_, target) in zip(movers, names, strict=True)]
        return plan_together(self._position, list(zip(movers, targets, strict=True)))

    # Measuring the table as it stands.

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(formation.side for formation in self.formations))

    def engaged(self, name: str) -> tuple[str, ...]:
        """The enemies that a formation is engaged with."""
        return tuple(enemy.name for enemy, _ in self._position.engaged(self._formation(name)))

    def holder(self, name: str) -> str | None:
        """The side that holds an objective, by having the most bases at it; None if none does."""
        objectives = {objective.name: objective for objective in self.objectives}
        return self._position.holder(find(name, objectives, "objective"))

    def ground(self, name: str) -> BaseGeometry:
        """The ground that a piece takes up for movement: terrain is without what crosses it."""
        return self._position.obstacle(self[name].name)

    def pace(self, name: str) -> Pace:
        """About how far a formation moves and charges on open ground, whatever the motion."""
        return self._position.motion.pace(self._formation(name))

    def spread(self, name: str) -> Floats:
        """Some hundreds of simple moves that go every way, legal or not, for `check_many`."""
        return self._position.motion.spread(self._formation(name), charge=False).copy()

    def zones(self, name: str) -> Zones:
        formation = self._formation(name)
        gaps = (self.rules.enemy_gap, self.rules.friend_gap)
        enemy, friend = (formation.body.buffer(gap, quad_segs=32) for gap in gaps)
        return Zones(before=self, name=formation.name, enemy=enemy, friend=friend)

    def arcs(self, name: str) -> Arcs:
        """The ground in a formation's front, flank and rear arcs."""
        return arcs_of(self._position, self._formation(name))

    def sight(self, name: str) -> Sight:
        """What a formation sees from the middle of its front, within its front arc."""
        return Sight(before=self, name=self._formation(name).name)

    def measure(self, a: str | Sequence[Length], b: str | Sequence[Length]) -> Measure:
        """The gap between two pieces or points, edge to edge."""

        def end(key: str, given: Any) -> tuple[str, BaseGeometry]:
            if isinstance(given, str | numbers.Real):
                name = self[cast(str, given)].name
                return name, self._position.outline(name)
            at = self._read(key, given, read_point)
            return self._position.units.place(at), shapely.Point(at)

        (first, start), (second, finish) = end("a", a), end("b", b)
        line = shapely.shortest_line(start, finish)
        return Measure(
            before=self,
            names=(first, second),
            distance=line.length,
            line=line,
            _ends=(start, finish),
        )

    # Printing it.

    def map(self, ax: Axes | None = None, **keywords: Any) -> Map:
        """The table as a rulebook's map, with symbols in place of bases.

        It takes the keywords of `plot`, and keeps them for when it is shown or saved. Given `ax`,
        it is drawn there at once.
        """
        options = Options.read(keywords, ["ax"])
        drawn = Map(table=self, _keywords={"axes": False} | options.as_read(keywords))
        if ax is not None:
            drawn.plot(ax)
        return drawn

    def sheet(self, **keywords: Any) -> ScenarioSheet:
        """The scenario as a printed page: its title, briefing, map, key and forces.

        It takes `paper`, and the keywords of `plot`, and keeps them for when it is shown or saved.
        """
        _, options = read_keywords(keywords)
        return ScenarioSheet(table=self, _keywords=options.as_read(keywords))

    # Changing it, and writing it down.

    @property
    def __geo_interface__(self) -> GeoJSON:
        """The pieces and the deployment zones, in UD, as GeoPandas reads them."""
        position = self._position
        zones = (feature(shape, kind="deployment", side=s) for s, shape in position.deployment)
        found = collection([*(p.__geo_interface__ for p in position.pieces.values()), *zones])
        words = {key: text for key in ("title", "briefing") if (text := getattr(self, key))}
        return found | ({"properties": words} if words else {})

    def replace(self, name: str, /, **changes: Any) -> Self:
        """This table with some of a piece's fields changed. No rule of movement applies.

        `front` or `against` may stand in for `at` and `facing`, as in a file.
        """
        old, position = self[name], self._position
        with position.units.reading():
            if not isinstance(old, Formation):
                return super().replace(name, **changes)
            new = built_in_place(partial(changed, old), changes, self._formation, position.units)
        same_ties = (new.name, new.side, new.fighting) == (old.name, old.side, old.fighting)
        if same_ties and soundness.stands_soundly(position, new):
            return self._at(position.with_formation(new))
        formations = with_replaced(self.formations, old, new)
        return self._with_pieces([*formations, *self.terrain, *self.objectives])

    def remove(self, name: str) -> Self:
        """This table without that piece."""
        if isinstance(gone := self[name], Formation):
            return self._at(self._position.without(gone.name))
        return super().remove(name)

    def remove_bases(self, name: str, count: int) -> Self:
        """This table with so many of a formation's bases gone, or with it gone if that is all.

        They come off the rear row, from its two ends in turn, the formation's right first.
        """
        formation = arguments.as_formation(self[name])
        if (left := without_bases(formation, argument("count", count, read_whole, 0))) is None:
            return self.remove(name)
        return self._at(self._position.with_formation(left))

    def with_rules(self, /, **changes: Any) -> Self:
        """This table under changed rulings. `house=` takes the whole list of house rules."""
        with self._position.units.reading(), supplying(self.rules.house):
            rules = changed(self.rules, **changes)
        before, after = self._position, self._position.with_rules(rules)
        refuse(soundness.misplaced(after))
        old = self.rules.to_dict()
        given = [key for key, value in rules.to_dict().items() if value != old.get(key)]
        oversights.warn_of_idle_switches(after, given)
        if self.ud_mm == USUAL_UD_MM and not before.motion.move_is_length:
            oversights.warn_of_assumed_ud(after)
        return self._at(after)

    def to_dict(self) -> dict[str, Any]:
        return writing.to_dict(self._position)

    def __iter__(self) -> Any:
        """The names of the formations."""
        return (formation.name for formation in self.formations)

    def __repr__(self) -> str:
        size = " × ".join(trimmed(self._position.units.from_ud(length)) for length in self.size)
        return f"<Table {size} {self.unit}: {counted(len(self.formations), 'formation')}>"

    @cached_property
    def _position(self) -> Position:
        units = Units(self.unit, self.ud_mm)
        scenario = Scenario(self.deployment, self.objectives, self.title, self.briefing)
        position = Position(
            self.size, self.formations, self.terrain, self.rules, units, self._at, scenario
        )
        vars(position)["table"] = self
        return position

    @classmethod
    def _at(cls, position: Position) -> Self:
        """The table of a position that is known to be sound, and so is not checked again."""
        table = object.__new__(cls)
        fields = {key: getattr(position, key) for key in ("size", "formations", "terrain", "rules")}
        vars(table).update(
            fields, **vars(position.units), **position.scenario._asdict(), _position=position
        )
        vars(position)["table"] = table
        return table

    @property
    def _pieces(self) -> Mapping[str, Piece]:
        return self._position.pieces

    def _with_pieces(self, pieces: list[Any]) -> Self:
        before = self._position
        with before.units.reading():
            kinds: tuple[Any, ...] = (Formation, Terrain, Objective)
            formations, terrain, objectives = (
                tuple(in_ud(piece) for piece in pieces if isinstance(piece, cls)) for cls in kinds
            )
        scenario = before.scenario._replace(objectives=objectives)
        after = dataclasses.replace(
            before, formations=formations, terrain=terrain, scenario=scenario
        )
        refuse(soundness.faults(after))
        oversights.warn_of_crossings(
            after, [p for p in terrain if p is not before.pieces.get(p.name)]
        )
        return self._at(after)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.table import draw_table

        draw_table(canvas, self._position)

    # Reading arguments.

    def _formation(self, name: str) -> Formation:
        return self._position.counted(arguments.as_formation(self[name]))

    def _enemy(self, mover: Formation, name: str) -> Formation:
        return arguments.enemy(mover, self._formation(name))

    def _read(self, name: str, value: object, reader: Callable[[object], T]) -> T:
        with self._position.units.reading():
            return argument(name, value, reader)

    def _margin(self, margin: Length | None) -> float | None:
        return None if margin is None else self._read("margin", margin, read_gap)

    def _losses(self, name: str, away_from: str | None) -> Losses:
        if not self._position.motion.flees:
            raise BadArgument(
                f"There is no flight under the {self.rules.motion!r} motion."
                " An engaged formation may shift backward, as by [(0, -2)]."
            )
        mover = self._formation(name)
        named = None if away_from is None else self._enemy(mover, away_from)
        losses = flight_losses(self._position, mover, named)
        if named is not None and named.name != losses.threat.name:
            warn(
                f"{mover.name} flees from {losses.threat.name}, not from {named.name}:"
                " 'away_from' only breaks a tie between threats"
            )
        return losses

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

    def _after(self, verdict: Verdict) -> Self:
        if not verdict.legal:
            raise IllegalMove(verdict)
        after: Self = verdict.after
        return after


def length_to_beat(charge: Move) -> float:
    """The straight line, if the charge is short enough by that; or else the planner's length."""
    position, target = charge.position, charge.target
    assert target is not None
    if charge.length <= charge.straight_line + position.rules.shortest_slack:
        return min(charge.length, charge.straight_line)
    from geomove.formations.planning.charge import shortest_length

    return shortest_length(position, charge.path.mover, target)


def planned_charge(
    table: Table, name: str, target: str, offset: Length | None
) -> tuple[Turns, str]:
    """The planner's turns and scout or, for the referee to refuse, the nearest that it came."""
    plan = table.plan_charge(name, target, offset=offset)
    shown = plan.verdict if plan.found else plan.nearest
    return ((), "left") if shown is None else (shown.turns, shown.scout)


def flight_of(
    table: Table,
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
