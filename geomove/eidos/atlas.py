"""The map without its beings: Eidos by name, and the graph of which are adjacent."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from geomove.core.errors import Fault, ScenarioError, refuse
from geomove.core.fields import Point, argument, read_names
from geomove.core.names import find, suggestion, used_twice
from geomove.eidos.borders import Borders
from geomove.eidos.ground import Ground
from geomove.eidos.pieces import Being, Eido, Pair, Rules

if TYPE_CHECKING:
    import networkx as nx

Bounds = tuple[float, float, float, float]  # left, bottom, right, top

MOST_EIDOS = 100_000
TOO_MANY = Fault(f"holds more than the limit of {MOST_EIDOS:,} Eidos", fix="Split the map.")


class Atlas:
    """What is worked out from the Eidos, once, and shared by every state of a game on them."""

    def __init__(
        self, eidos: tuple[Eido, ...], links: tuple[Pair, ...], cuts: tuple[Pair, ...], rules: Rules
    ) -> None:
        if len(eidos) > MOST_EIDOS:
            refuse([TOO_MANY])
        if not eidos:
            refuse([Fault("is missing", field="eido", fix="Give the map at least one Eido.")])
        self.eidos, self.links, self.cuts, self.rules = eidos, links, cuts, rules
        self.by_name = {eido.name: eido for eido in eidos}
        self.index = {eido.name: index for index, eido in enumerate(eidos)}

    def changed(
        self, eidos: tuple[Eido, ...], links: tuple[Pair, ...], cuts: tuple[Pair, ...], rules: Rules
    ) -> Atlas:
        """The atlas of a changed map, with as much of this one's work as still holds."""
        same_eidos = eidos is self.eidos or eidos == self.eidos
        if same_eidos and (links, cuts, rules) == (self.links, self.cuts, self.rules):
            return self
        atlas = Atlas(eidos, links, cuts, rules)
        drawing = attrgetter("outline", "parts", "holes")
        if same_eidos or list(map(drawing, eidos)) == list(map(drawing, self.eidos)):
            atlas.ground = self.ground
            closing = attrgetter("gap", "overlap_corners")
            if closing(rules) == closing(self.rules) and "borders" in vars(self):
                atlas.borders = self.borders
        return atlas

    def name(self, name: object) -> str:
        """An Eido's name in its stored form, or UnknownName."""
        if isinstance(name, np.generic):
            name = name.item()
        return find(name, self.by_name, "Eido").name

    def names(self, field: str, names: object) -> tuple[str, ...]:
        """The Eidos that the argument `field` lists."""
        return tuple(map(self.name, argument(field, names, read_names)))

    @cached_property
    def ground(self) -> Ground:
        return Ground(self.eidos)

    @cached_property
    def borders(self) -> Borders:
        return Borders(self.ground, self.rules)

    @property
    def gap(self) -> float:
        """`gap`, with room for rounding."""
        return self.rules.gap + self.ground.tiny

    def shape(self, name: str) -> Any:
        return self.ground.shapes[self.index[name]]

    def bounds(self, name: str) -> Bounds:
        left, bottom, right, top = self.ground.bounds[self.index[name]].tolist()
        return left, bottom, right, top

    def centre(self, name: str) -> Point:
        x, y = self.ground.centres[self.index[name]].tolist()
        return x, y

    def sides(self, name: str) -> dict[str, Any]:
        """The border with each neighbour, clockwise from north."""
        x, y = self.centre(name)
        lines = {
            n: self.borders.line(self.index[name], self.index[n]) for n in self.neighbours(name)
        }

        def bearing(other: str) -> float:
            middle = (lines[other] or self.shape(other)).centroid
            return math.atan2(middle.x - x, middle.y - y) % math.tau

        return {other: lines[other] for other in sorted(lines, key=bearing)}

    def locate(self, point: Point) -> str | None:
        """The Eido at a point; in a sliver that `gap` closes, the nearest."""
        found = self.ground.tree.query_nearest(shapely.Point(point), max_distance=self.gap)
        return self.eidos[found.min()].name if len(found) else None

    def neighbours(self, name: str) -> list[str]:
        """The adjacent Eidos, in the file's order."""
        return sorted(self.graph[name], key=self.index.__getitem__)

    @cached_property
    def graph(self) -> nx.Graph[str]:
        return self.new_graph()

    def new_graph(self) -> nx.Graph[str]:
        """A graph whose edges each have a `kind`: "border", "corner" or "link"."""
        import networkx as nx

        names = np.array(list(self.index), dtype=object)
        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from((e.name, {"terrain": e.terrain, "place": e.place}) for e in self.eidos)
        graph.add_edges_from(zip(*names[self.borders.pairs.T].tolist(), strict=True), kind="border")
        corners: Any = ()
        if self.rules.corners:
            pairs = self.ground.tree.query(self.ground.shapes, "dwithin", self.gap)
            corners = names[np.unique(pairs[:, pairs[0] < pairs[1]], axis=1).T].tolist()
        for kind, more in (("corner", corners), ("link", self.links)):
            graph.add_edges_from([pair for pair in more if not graph.has_edge(*pair)], kind=kind)
        graph.remove_edges_from(self.cuts)
        return graph

    def faults(self) -> Iterator[Fault]:
        """All that is wrong with the map."""
        faults = list(self._faults_of_names())
        try:
            self.ground  # noqa: B018 - laying it out finds the faults of the shapes
        except ScenarioError as error:
            faults += error.faults
        yield from faults or self._faults_of_tables()

    def faults_of(self, beings: Sequence[Being]) -> Iterator[Fault]:
        unknown = self._unknown_finder()
        yield from used_twice((being.name for being in beings), "being")
        for being in beings:
            entry, eido = f"being {being.name!r}", self.by_name.get(being.at)
            if being.name in self.by_name:
                yield Fault("is also an Eido's", entry, "name", "Give each its own name.")
            if eido is None:
                yield from unknown((being.at,), entry, "at")
            elif being.cost(eido.terrain) is None:
                problem = f"is {eido.name!r}, but {eido.terrain} is closed to it"
                yield Fault(problem, entry, "at", "Move it, or change its 'travels' or 'costs'.")

    def _faults_of_names(self) -> Iterator[Fault]:
        unknown = self._unknown_finder()
        if len(self.by_name) < len(self.eidos):
            yield from used_twice((eido.name for eido in self.eidos), "eido")
        for field, pairs in (("links", self.links), ("cuts", self.cuts)):
            for first, second in pairs:
                yield from unknown((first, second), "", field)
                if first == second:
                    problem = f"pairs {first!r} with itself"
                    yield Fault(problem, field=field, fix="Name two Eidos.")
        linked = set(map(frozenset, self.links))
        for first, second in self.cuts:
            if frozenset((first, second)) in linked:
                problem = f"parts {first!r} and {second!r}, which 'links' joins"
                yield Fault(problem, field="cuts", fix="Keep one of the two.")
        for eido, names in self._set_by_hand():
            yield from unknown(names, f"eido {eido.name!r}", "wander")

    def _faults_of_tables(self) -> Iterator[Fault]:
        """Wander tables that lead to an Eido which is not adjacent."""
        for eido, names in self._set_by_hand():
            for name in names:
                if name not in self.graph[eido.name]:
                    problem = f"names {name!r}, which is not adjacent"
                    fix = "Name a neighbour, or join the two in 'links'."
                    yield Fault(problem, f"eido {eido.name!r}", "wander", fix)

    def _unknown_finder(self) -> Callable[[Sequence[str], str, str], Iterator[Fault]]:
        """A function that gives a fault for each name that is no Eido's."""
        found = count(1)

        def unknown(names: Sequence[str], entry: str, field: str) -> Iterator[Fault]:
            for name in (name for name in names if name not in self.index):
                # A suggestion searches the map, and a file may have thousands of such faults.
                fix = suggestion(name, self.index) if next(found) <= 50 else "Name an Eido."
                yield Fault(f"names {name!r}, which is no Eido", entry, field, fix)

        return unknown

    def _set_by_hand(self) -> Iterator[tuple[Eido, tuple[str, ...]]]:
        for eido in self.eidos:
            if eido.wander:
                yield eido, tuple(dict.fromkeys(n for row in eido.wander.values() for n in row))
