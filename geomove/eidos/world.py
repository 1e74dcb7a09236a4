"""A map of Eidos and the beings on it."""

from __future__ import annotations

import warnings
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

from geomove.core.checked import Checked, read_pieces, read_rules
from geomove.core.dice import Seed
from geomove.core.entries import file_content
from geomove.core.errors import BadArgument, GeomoveWarning, refuse
from geomove.core.fields import Point, argument, read_flag, read_point, read_whole
from geomove.core.names import find
from geomove.core.plain import plain
from geomove.core.sheet import Sheet
from geomove.core.state import BaseState
from geomove.core.text import counted
from geomove.eidos import arguments, routes, rules, untidy, wandering
from geomove.eidos.atlas import Atlas
from geomove.eidos.journey import Journey
from geomove.eidos.moves import WorldPlan, WorldVerdict
from geomove.eidos.pieces import Being, Eido, Pair, Rules, read_pairs
from geomove.eidos.referee import Referee
from geomove.eidos.report import WorldReport
from geomove.eidos.results import Borders, WanderOdds, WanderTable, WorldReach

if TYPE_CHECKING:
    import networkx as nx

    from geomove.core.draw.canvas import Canvas

Rolls = int | Sequence[int] | None


@dataclass(frozen=True, repr=False)
class World(BaseState[Being | Eido]):
    """Eidos, the beings in them, and the pairs that `links` joins and `cuts` parts.

    Eidos and beings are both its pieces, so no two of them share a name.
    """

    eidos: tuple[Eido, ...]
    beings: tuple[Being, ...] = ()
    links: tuple[Pair, ...] = ()
    cuts: tuple[Pair, ...] = ()
    rules: Rules = field(default_factory=Rules)

    game: ClassVar[str] = "eidos"
    _actions: ClassVar[tuple[str, ...]] = (*BaseState._actions, "wander", "link", "cut")
    _sayings: ClassVar[Mapping[str, str]] = {
        **BaseState._sayings,
        "wander": "{name} wanders, and ends in {where}",
        "link": "{a} and {b} are linked",
        "cut": "{a} and {b} are cut apart",
    }
    _piece_types: ClassVar[Mapping[str, type[Checked]]] = {"being": Being, "eido": Eido}

    def __post_init__(self) -> None:
        self.__dict__.update(
            eidos=argument("eidos", self.eidos, read_pieces, Eido),
            beings=argument("beings", self.beings, read_pieces, Being),
            links=argument("links", self.links, read_pairs),
            cuts=argument("cuts", self.cuts, read_pairs),
            rules=argument("rules", self.rules, read_rules, Rules),
        )
        refuse([*self._atlas.faults(), *self._atlas.faults_of(self.beings)])
        for notice in untidy.notices(self._atlas, self.beings):
            warnings.warn(notice, GeomoveWarning, stacklevel=3)

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name)

    def __iter__(self) -> Iterator[str]:
        """The names of the beings."""
        return iter(self._beings)

    def shape(self, eido: str) -> Any:
        """An Eido's Shapely polygon: mended, and with any smaller one cut out."""
        return self._atlas.shape(self._atlas.name(eido))

    def locate(self, point: Sequence[float]) -> str | None:
        """The Eido at a point of the map, or None."""
        return self._atlas.locate(argument("point", point, read_point))

    def position(self, place: str) -> Point:
        """A point well inside an Eido."""
        return self._atlas.centre(self._atlas.name(place))

    def to_networkx(self) -> nx.Graph[str]:
        """A copy of the adjacency graph. Nodes have `terrain` and `place`, and edges a `kind`."""
        return self._atlas.new_graph()

    def sides(self, eido: str) -> int:
        """How many Eidos are adjacent to it."""
        return len(self._atlas.graph[self._atlas.name(eido)])

    def borders(self, eido: str) -> Borders:
        """Each adjacent Eido, clockwise from north, with the border that it shares."""
        atlas, eido = self._atlas, self._atlas.name(eido)
        return Borders(before=self, eido=eido, _atlas=atlas, _items=atlas.sides(eido))

    def untidy(self) -> tuple[untidy.Spot, ...]:
        """Mended outlines, overlaps, pairs that nearly touch, and Eidos with no neighbour."""
        return untidy.spots(self._atlas)

    def link(self, a: str, b: str) -> Self:
        """This world with two Eidos adjacent, border or not."""
        pair = self._atlas.name(a), self._atlas.name(b)
        return self._with(links=(*_less(self.links, pair), pair), cuts=_less(self.cuts, pair))

    def cut(self, a: str, b: str) -> Self:
        """This world with two Eidos not adjacent, border or not."""
        pair = self._atlas.name(a), self._atlas.name(b)
        return self._with(links=_less(self.links, pair), cuts=(*_less(self.cuts, pair), pair))

    def check(
        self,
        name: str,
        path: Iterable[str],
        points: float | None = None,
        ignore: Iterable[str] = (),
        *,
        rolls: Rolls = None,
    ) -> WorldVerdict:
        """Referee a path: the Eidos entered, without the start.

        Give the `points`, or the die in `rolls`; with neither, it is judged by the best roll.
        `ignore` names the beings that a character passes by.
        """
        referee = self._referee(name)
        points = arguments.points(referee.mover, points, rolls)
        ignored = [self._being(other) for other in arguments.names("ignore", ignore)]
        return referee.check(self._atlas.names("path", path), points, ignored)

    def move(
        self,
        name: str,
        path: Iterable[str],
        points: float | None = None,
        ignore: Iterable[str] = (),
        *,
        rolls: Rolls = None,
        seed: Seed = None,
    ) -> Self:
        """The world after the move, or IllegalMove. Without `points` or `rolls`, it rolls."""
        verdict = self.check(name, path, points, ignore, rolls=arguments.die(points, rolls, seed))
        verdict._require()
        return verdict.after  # type: ignore[no-any-return]

    def travel(
        self,
        name: str,
        path: Iterable[str],
        points: float | None = None,
        *,
        rolls: Rolls = None,
        seed: Seed = None,
    ) -> Journey:
        """Set out on a move that halts at each encounter. Without `points` or `rolls`, it rolls."""
        referee = self._referee(name)
        points = arguments.points(referee.mover, points, arguments.die(points, rolls, seed))
        return Journey(referee, referee.at_most(points)).go(self._atlas.names("path", path))

    def reach(self, name: str, points: float | None = None, *, rolls: Rolls = None) -> WorldReach:
        """The cost of each Eido that it can enter in one move; by default, with the best roll."""
        referee, atlas = self._referee(name), self._atlas
        mover = referee.mover
        points = referee.at_most(arguments.points(mover, points, rolls))
        costs = routes.reachable(atlas, mover, points)
        return WorldReach(before=self, name=mover.name, costs=costs, points=points, _atlas=atlas)

    def route(
        self, name: str, to: str, points: float | None = None, *, avoid_hostile: bool = False
    ) -> WorldPlan:
        """The cheapest path, over as many rolls of `points` as it takes; by default, the best."""
        referee = self._referee(name)
        avoid = argument("avoid_hostile", avoid_hostile, read_flag)
        return referee.route(self._atlas.name(to), arguments.points(referee.mover, points), avoid)

    def odds(
        self, name: str, to: str, n_rolls: int = 1, *, avoid_hostile: bool = False
    ) -> Fraction:
        """The chance that one roll, or `n_rolls` in turn, pay for the cheapest route."""
        n_rolls = argument("n_rolls", n_rolls, read_whole, 0, arguments.MOST_ROLLS)
        route, mover = self.route(name, to, avoid_hostile=avoid_hostile), self._being(name)
        costs = rules.step_costs(self._atlas, mover, route.path)
        return routes.odds_of_paying(mover, costs, n_rolls) if route.found else Fraction(0)

    def wander_table(self, name: str, position: Sequence[float] | None = None) -> WanderTable:
        """Where each direction takes it. An agreed `position` keeps the nearest of several."""
        atlas, being = self._atlas, self._being(name)
        table = wandering.table(atlas, being, being.at, arguments.position(atlas, being, position))
        return WanderTable(before=self, name=being.name, eido=being.at, _atlas=atlas, _items=table)

    def wander_tables(self, name: str | None = None) -> Sheet:
        """Every Eido's table, by sea and by air or for one being, to print or save as CSV."""
        wanderers = wandering.BY_SEA_AND_AIR if name is None else [self._being(name)]
        return wandering.sheet(self._atlas, wanderers)

    def wander(
        self,
        name: str,
        rolls: Rolls = None,
        seed: Seed = None,
        choose: str | wandering.Chooser | None = None,
        position: Sequence[float] | None = None,
    ) -> Self:
        """The world after one wander roll.

        `rolls` are the dice in order: the wander die, then the oracle's, which is rolled if it is
        left out. In place of the oracle, `choose` is an Eido or a function that picks from a tuple.
        """
        return self.replace(name, at=self._wander(name, rolls, seed, choose, position).to)

    def wander_odds(
        self, name: str, n_rolls: int = 1, position: Sequence[float] | None = None
    ) -> WanderOdds:
        """The exact odds of each Eido after so many rolls. `position` holds for the first."""
        n_rolls = argument("n_rolls", n_rolls, read_whole, 0, arguments.MOST_ROLLS)
        atlas, being = self._atlas, self._being(name)
        odds = wandering.odds(atlas, being, self.wander_table(name, position), n_rolls)
        return WanderOdds(before=self, name=being.name, n_rolls=n_rolls, _atlas=atlas, _items=odds)

    def report(self) -> WorldReport:
        """Each being's reach, the wander tables, and the untidy spots of the map."""
        return WorldReport(state=self, _beings=self.beings, _atlas=self._atlas)

    def replace(self, name: str, /, **changes: Any) -> Self:
        """This world with fields of a being or an Eido changed. No rule of movement applies."""
        old = self[name]
        if isinstance(old, Eido):
            return super().replace(name, **changes)
        new = old._with(**changes)
        return self._with(beings=tuple(new if being is old else being for being in self.beings))

    def with_rules(self, /, **changes: Any) -> Self:
        """This world under changed rulings."""
        return self._with(rules=self.rules._with(**changes))

    def to_dict(self) -> dict[str, Any]:
        fields = {"links": self.links, "cuts": self.cuts, "rules": self.rules}
        return file_content(self.game, plain(fields | {"eido": self.eidos, "being": self.beings}))

    def __repr__(self) -> str:
        return f"<World: {counted(len(self.eidos), 'Eido')}, {counted(len(self.beings), 'being')}>"

    @cached_property
    def _atlas(self) -> Atlas:
        return Atlas(self.eidos, self.links, self.cuts, self.rules)

    @cached_property
    def _beings(self) -> dict[str, Being]:
        return {being.name: being for being in self.beings}

    @property
    def _pieces(self) -> Mapping[str, Being | Eido]:
        return ChainMap[str, Any](self._beings, self._atlas.by_name)

    def _being(self, name: object) -> Being:
        if isinstance(name, str) and name in self._atlas.by_name:
            raise BadArgument(f"{name!r} is an Eido. Name a being.")
        return find(name, self._beings, "being")

    def _referee(self, name: str) -> Referee:
        return Referee(self, self._being(name), self.beings, self._atlas)

    def _with_pieces(self, pieces: list[Being | Eido]) -> Self:
        eidos = tuple(piece for piece in pieces if isinstance(piece, Eido))
        beings = tuple(piece for piece in pieces if isinstance(piece, Being))
        return self._with(eidos=eidos, beings=beings)

    def _with(self, **changes: Any) -> Self:
        """A checked copy that keeps what it can of the work done on the map."""
        world = self._with_trusted(**changes)
        atlas = self._atlas.changed(world.eidos, world.links, world.cuts, world.rules)
        world.__dict__["_atlas"] = atlas
        refuse([*(() if atlas is self._atlas else atlas.faults()), *atlas.faults_of(world.beings)])
        if atlas.ground is not self._atlas.ground:
            for notice in set(untidy.notices(atlas, ())) - set(untidy.notices(self._atlas, ())):
                warnings.warn(notice, GeomoveWarning, stacklevel=4)
        return world

    def _wander(
        self,
        name: str,
        rolls: Rolls = None,
        seed: Seed = None,
        choose: str | wandering.Chooser | None = None,
        position: Sequence[float] | None = None,
    ) -> wandering.Roll:
        table = self.wander_table(name, position)
        chooser = choose if choose is None or callable(choose) else self._atlas.name(choose)
        return wandering.roll(self._atlas, table.eido, table, rolls, seed, chooser)

    def _settle(self, action: str, given: dict[str, Any]) -> dict[str, Any]:
        if action == "move":
            dice = {"rolls": arguments.die(*map(given.get, ("points", "rolls", "seed")))}
        elif action == "wander":
            roll = self._wander(**given)
            dice = {"rolls": roll.rolls, "choose": roll.choice}
        else:
            return given
        return {k: v for k, v in (given | dice).items() if v is not None and k != "seed"}

    def _as_move(self, action: str, name: str, after: Self) -> WorldVerdict | None:
        if action != "wander" or (to := after[name].at) == self[name].at:
            return None
        return self.check(name, [to], points=self[name].cost(self[to].terrain))

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import ground

        ground.world(canvas, self._atlas, self.beings)
        if canvas.shows("untidy"):
            ground.spots(canvas, self._atlas, self.untidy())


def _less(pairs: tuple[Pair, ...], pair: Pair) -> tuple[Pair, ...]:
    return tuple(other for other in pairs if set(other) != set(pair))
