"""A map of Eidos and the beings on it."""

from __future__ import annotations

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

from geomove.core.checked import Checked, changed, read_pieces, read_rules
from geomove.core.dice import Seed
from geomove.core.entries import file_content
from geomove.core.errors import BadArgument, refuse, warn
from geomove.core.fields import Point, argument, read_flag, read_point, read_whole
from geomove.core.frozen import trusted_copy
from geomove.core.names import find
from geomove.core.plain import GeoJSON, collection, feature, plain
from geomove.core.sheet import Sheet
from geomove.core.state import BaseState
from geomove.core.text import brief, counted
from geomove.core.verdict import required
from geomove.eidos import arguments, routes, rules, untidy, wandering
from geomove.eidos.atlas import Atlas
from geomove.eidos.journey import Journey, set_out
from geomove.eidos.pieces import Being, Eido, Pair, Rules, read_pairs
from geomove.eidos.referee import Referee
from geomove.eidos.results import (
    Borders,
    WanderOdds,
    WanderTable,
    WorldPlan,
    WorldReach,
    WorldReport,
    WorldVerdict,
)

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
            warn(notice)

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
        halts: bool = False,
    ) -> WorldVerdict:
        """Referee a path: the Eidos entered, without the start.

        Give the `points`, or the die in `rolls`; with neither, it is judged by the best roll.
        `ignore` names the beings that a character passes by. With `halts`, the path is only the
        first part of a move, so its last Eido is passed through like the rest.
        """
        referee = _referee_of(self, name)
        points = arguments.points(referee.mover, points, rolls)
        ignored = [self._being(other) for other in arguments.names("ignore", ignore)]
        halts = argument("halts", halts, read_flag)
        return referee.check(self._atlas.names("path", path), points, ignored, halts)

    def move(
        self,
        name: str,
        path: Iterable[str],
        points: float | None = None,
        ignore: Iterable[str] = (),
        *,
        rolls: Rolls = None,
        seed: Seed = None,
        halts: bool = False,
    ) -> Self:
        """The world after the move, or IllegalMove. Without `points` or `rolls`, it rolls."""
        die = arguments.die(points, rolls, seed)
        after: Self = required(self.check(name, path, points, ignore, rolls=die, halts=halts)).after
        return after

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
        referee = _referee_of(self, name)
        points = arguments.points(referee.mover, points, arguments.die(points, rolls, seed))
        return set_out(referee, referee.at_most(points), self._atlas.names("path", path))

    def reach(self, name: str, points: float | None = None, *, rolls: Rolls = None) -> WorldReach:
        """The cost of each Eido that it can enter in one move; by default, with the best roll."""
        referee, atlas = _referee_of(self, name), self._atlas
        mover = referee.mover
        points = referee.at_most(arguments.points(mover, points, rolls))
        costs = routes.reachable(atlas, mover, points)
        return WorldReach(before=self, name=mover.name, costs=costs, points=points, _atlas=atlas)

    def route(
        self, name: str, to: str, points: float | None = None, *, avoid_hostile: bool = False
    ) -> WorldPlan:
        """The cheapest path, over as many rolls of `points` as it takes; by default, the best."""
        referee = _referee_of(self, name)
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
        table = self.wander_table(name, position)
        roll = wandering.roll(self._atlas, table.eido, table, rolls, seed, choose)
        return self.replace(name, at=roll.to)

    def wander_all(self, seed: Seed = None, *, rolls: Mapping[str, Rolls] | None = None) -> Self:
        """The world after a wander roll for every active animal that goes by sea or by air.

        `rolls` gives the dice of some or all of them by name, as `wander` takes them.
        """
        moves = wandering.roll_all(self._atlas, self.beings, rolls, seed)
        moved = (
            trusted_copy(b, at=moves[b.name].to) if b.name in moves else b for b in self.beings
        )
        return self._with(beings=tuple(moved))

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
        new = changed(old, **changes)
        return self._with(beings=tuple(new if being is old else being for being in self.beings))

    def with_rules(self, /, **changes: Any) -> Self:
        """This world under changed rulings."""
        return self._with(rules=changed(self.rules, **changes))

    def to_dict(self) -> dict[str, Any]:
        fields = {"links": self.links, "cuts": self.cuts, "rules": self.rules}
        return file_content(self.game, plain(fields | {"eido": self.eidos, "being": self.beings}))

    @property
    def __geo_interface__(self) -> GeoJSON:
        """A GeoJSON FeatureCollection of the Eidos as played, each with its sides and beings."""
        atlas, beings = self._atlas, defaultdict(list)
        for being in self.beings:
            beings[being.at].append(being.name)
        return collection(
            feature(
                atlas.shape(eido.name), name=eido.name, terrain=eido.terrain, place=eido.place,
                sides=len(atlas.graph[eido.name]), beings=beings[eido.name],
            )
            for eido in self.eidos
        )  # fmt: skip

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

    def _with_pieces(self, pieces: list[Being | Eido]) -> Self:
        eidos = tuple(piece for piece in pieces if isinstance(piece, Eido))
        beings = tuple(piece for piece in pieces if isinstance(piece, Being))
        return self._with(eidos=eidos, beings=beings)

    def _with(self, **changes: Any) -> Self:
        """A checked copy that keeps what it can of the work done on the map."""
        world = trusted_copy(self, **changes)
        atlas = self._atlas.changed(world.eidos, world.links, world.cuts, world.rules)
        world.__dict__["_atlas"] = atlas
        refuse([*(() if atlas is self._atlas else atlas.faults()), *atlas.faults_of(world.beings)])
        if atlas.ground is not self._atlas.ground:
            for notice in set(untidy.notices(atlas, ())) - set(untidy.notices(self._atlas, ())):
                warn(notice)
        return world

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import ground

        ground.world(canvas, self._atlas, self.beings)
        if canvas.shows("untidy"):
            ground.spots(canvas, self._atlas, self.untidy())


def atlas_of(world: World) -> Atlas:
    return world._atlas


def _referee_of(world: object, name: str) -> Referee:
    if not isinstance(world, World):
        raise BadArgument(f"'world' is {brief(world)}. Give the World that the encounter left.")
    return Referee(world, world._being(name), world.beings, world._atlas, _referee_of)


def world_on(atlas: Atlas) -> World:
    """A world without beings, on an atlas whose work need not be done again."""
    world = object.__new__(World)
    vars(world)["_atlas"] = atlas
    World.__init__(world, atlas.eidos, (), atlas.links, atlas.cuts, atlas.rules)
    return world


def _less(pairs: tuple[Pair, ...], pair: Pair) -> tuple[Pair, ...]:
    return tuple(other for other in pairs if set(other) != set(pair))
