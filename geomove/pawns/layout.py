"""The squares of a board, what joins them and where they are drawn: a grid, or any graph."""

from __future__ import annotations

import dataclasses
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.core.errors import Fault, UnknownName, refuse
from geomove.core.fields import Point, argument
from geomove.core.frozen import FrozenMap
from geomove.core.grid import middle_of, read_rows, square_under
from geomove.core.names import suggestion
from geomove.core.plain import plain
from geomove.core.text import brief, counted
from geomove.pawns.pieces import KINDS, Place, Square, read_place

HOLE = "#"
_EDGES = ((0, -1), (1, 0), (0, 1), (-1, 0))
_CORNERS = ((1, -1), (1, 1), (-1, 1), (-1, -1))
_SUGGESTIONS = 20  # each one compares thousands of names
_MOST_SPRUNG = 400  # springs take quadratic time, and from 500 nodes NetworkX wants SciPy


@dataclass(frozen=True, kw_only=True, repr=False)
class Layout(Mapping[Place, str]):
    """Maps each square to its kind. Looking round one square never costs more on a larger board."""

    blocks: FrozenMap[str, tuple[Place, ...]] = field(default_factory=FrozenMap)
    modifiers: FrozenMap[Place, int] = field(default_factory=FrozenMap)

    @abstractmethod
    def neighbours(self, square: Place, diagonal: bool) -> Sequence[Place]:
        """The squares one step away, always in the same order."""

    @abstractmethod
    def position(self, square: Place) -> Point:
        """The middle of the square in a plot."""

    @abstractmethod
    def locate(self, point: Point) -> Place | None:
        """The square under a point of a plot."""

    @abstractmethod
    def advice(self, square: Place) -> str:
        """What to write in place of a square that is not here."""

    @abstractmethod
    def _order(self, square: Place) -> Any:
        """A key that sorts squares as iteration gives them."""

    def find(self, value: object, name: str) -> Place:
        """The square that the argument called `name` gives."""
        square = argument(name, value, read_place)
        if square not in self:
            raise UnknownName(f"There is no square {brief(square)}. {self.advice(square)}")
        return square

    def missing(self, squares: Iterable[tuple[Place, str, str]]) -> Iterator[Fault]:
        """A fault for each (square, entry, field) whose square is not here."""
        absent = (item for item in squares if item[0] not in self)
        for count, (square, entry, key) in enumerate(absent):
            fix = self.advice(square) if count < _SUGGESTIONS else ""
            yield Fault(f"names {brief(square)}, which is no square", entry, key, fix)

    def marked(
        self, members: Sequence[tuple[str, Place]], modifiers: Sequence[tuple[Place, int]]
    ) -> Self:
        """With those (block, square) members and (square, steps) modifiers, which add up."""
        faults = list(self.missing((at, f"block {brief(name)}", "blocks") for name, at in members))
        faults += self.missing((at, "", "modifiers") for at, _ in modifiers)
        block_of: dict[Place, str] = {}
        blocks: dict[str, set[Place]] = {}
        for name, square in members:
            if (other := block_of.setdefault(square, name)) != name:
                problem = f"puts {square!r} in both {other!r} and {name!r}"
                faults.append(Fault(problem, field="blocks", fix="Keep it in one."))
            blocks.setdefault(name, set()).add(square)
        refuse(faults)
        sums: Counter[Place] = Counter()
        for square, steps in modifiers:
            sums[square] += steps
        return dataclasses.replace(
            self,
            blocks=FrozenMap({k: tuple(sorted(v, key=self._order)) for k, v in blocks.items()}),
            modifiers=FrozenMap({at: sums[at] for at in sorted(sums, key=self._order) if sums[at]}),
        )

    @cached_property
    def block_of(self) -> Mapping[Place, str]:
        return {square: name for name, squares in self.blocks.items() for square in squares}

    def blocks_beside(self, square: Place, diagonal: bool) -> tuple[str, ...]:
        """The blocks that a link joins to the block of `square`."""
        own = self.block_of.get(square)
        if own is None:
            return ()
        if (own, diagonal) not in self._beside:
            around = (near for at in self.blocks[own] for near in self.neighbours(at, diagonal))
            others = {self.block_of.get(near, own) for near in around} - {own}
            self._beside[own, diagonal] = tuple(sorted(others))
        return self._beside[own, diagonal]

    def to_dict(self) -> dict[str, Any]:
        modifiers = [{"at": plain(at), "steps": steps} for at, steps in self.modifiers.items()]
        marks = {"blocks": plain(self.blocks), "modifiers": modifiers}
        return {key: value for key, value in marks.items() if value}

    @cached_property
    def _beside(self) -> dict[tuple[str, bool], tuple[str, ...]]:
        return {}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {counted(len(self), 'square')}>"

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}


@dataclass(frozen=True, repr=False)
class Grid(Layout):
    """Squares are (column, row), counted from the top left."""

    rows: tuple[str, ...]

    @classmethod
    def read(cls, text: object) -> Grid:
        grid = cls(read_rows(text, "".join(KINDS) + HOLE, HOLE, "grid"))
        if not grid:
            raise ValueError("Give it at least one square: '.', 'D' or 'S'.")
        return grid

    @property
    def size(self) -> tuple[int, int]:
        return len(self.rows[0]), len(self.rows)

    def __getitem__(self, square: Place) -> str:
        match square:
            case (int(column), int(row)) if (symbol := self._symbol(column, row)) != HOLE:
                return KINDS[symbol]
        raise KeyError(square)

    def __iter__(self) -> Iterator[Place]:
        for row, symbols in enumerate(self.rows):
            yield from ((column, row) for column, symbol in enumerate(symbols) if symbol != HOLE)

    def __len__(self) -> int:
        return sum(len(row) - row.count(HOLE) for row in self.rows)

    def neighbours(self, square: Any, diagonal: bool) -> Sequence[Place]:
        column, row = square
        ways = _EDGES + _CORNERS if diagonal else _EDGES
        return [(column + x, row + y) for x, y in ways if self._symbol(column + x, row + y) != HOLE]

    def position(self, square: Any) -> Point:
        return middle_of(square)

    def locate(self, point: Point) -> Place | None:
        square = square_under(point)
        return square if square in self else None

    def advice(self, square: Place) -> str:
        columns, rows = self.size
        if not isinstance(square, str) and 0 <= square[0] < columns and 0 <= square[1] < rows:
            return f"The grid has a {HOLE!r} there; choose another."
        return f"Give [column, row], from [0, 0] to [{columns - 1}, {rows - 1}]."

    def to_dict(self) -> dict[str, Any]:
        return {"grid": "\n".join(self.rows), **super().to_dict()}

    def _order(self, square: Place) -> Any:
        return square[::-1]

    def _symbol(self, column: int, row: int) -> str:
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0])
        return self.rows[row][column] if inside else HOLE


@dataclass(frozen=True, repr=False)
class Graph(Layout):
    """Named squares. `links` are pairs of indices into `squares`, sorted and given once."""

    squares: tuple[Square, ...]
    links: tuple[tuple[int, int], ...] = ()

    def faults(self) -> Iterator[Fault]:
        for name, count in Counter(square.name for square in self.squares).items():
            if count > 1:
                yield Fault("is used twice", f"square {name!r}", "name", "Give each its own name.")

    def linked(self, links: Sequence[tuple[Place, Place]]) -> Graph:
        """With those links, each of which can be walked both ways."""
        faults = list(self.missing((end, "", "links") for link in links for end in link))
        faults += [
            Fault(f"joins {a!r} to itself", field="links", fix="Name two squares.")
            for a, b in links
            if a == b
        ]
        refuse(faults)
        pairs = ((self.index[a], self.index[b]) for a, b in links)
        return dataclasses.replace(self, links=tuple(sorted({(min(p), max(p)) for p in pairs})))

    @cached_property
    def index(self) -> Mapping[Place, int]:
        return {square.name: number for number, square in enumerate(self.squares)}

    @cached_property
    def placing(self) -> Placing:
        return _placed(self.squares, self.links)

    def __getitem__(self, square: Place) -> str:
        return self.squares[self.index[square]].kind

    def __iter__(self) -> Iterator[Place]:
        return iter(self.index)

    def __len__(self) -> int:
        return len(self.index)

    def neighbours(self, square: Place, diagonal: bool) -> Sequence[Place]:
        return self._neighbours[self.index[square]]

    def position(self, square: Place) -> Point:
        x, y = self.placing.points[self.index[square]]
        return float(x), float(y)

    def locate(self, point: Point) -> Place | None:
        number = self.placing.under(point)
        return None if number is None else self.squares[number].name

    def advice(self, square: Place) -> str:
        return suggestion(square, self.index)

    def to_dict(self) -> dict[str, Any]:
        names = [plain(square.name) for square in self.squares]
        return {
            "links": [[names[a], names[b]] for a, b in self.links],
            **super().to_dict(),
            "square": [square.to_dict() for square in self.squares],
        }

    def _order(self, square: Place) -> Any:
        return self.index[square]

    @cached_property
    def _neighbours(self) -> list[list[Place]]:
        near: list[list[Place]] = [[] for _ in self.squares]
        for a, b in self.links:
            near[a].append(self.squares[b].name)
            near[b].append(self.squares[a].name)
        return near


@dataclass(frozen=True, eq=False)
class Placing:
    """The middle of each square, and the one radius that they are all drawn with."""

    points: NDArray[np.float64]
    radius: float

    def under(self, point: Point) -> int | None:
        distances = np.hypot(*(self.points - point).T)
        nearest = int(distances.argmin())
        return nearest if distances[nearest] <= self.radius else None


def _placed(squares: Sequence[Square], links: Sequence[tuple[int, int]]) -> Placing:
    known = {number: at for number, square in enumerate(squares) if (at := _given(square))}
    if len(known) < len(squares):
        known = _arranged(len(squares), links, known)
    points = np.array([known[number] for number in range(len(squares))], dtype=float)
    return Placing(points, 0.33 * _spacing(points))


def _given(square: Square) -> Point | None:
    if square.at is None and not isinstance(square.name, str):
        column, row = square.name
        return column, -row
    return square.at


def _spacing(points: NDArray[np.float64]) -> float:
    """How close the closer squares stand. One crowded pair does not shrink all the rest."""
    dots = np.asarray(shapely.points(np.unique(points, axis=0)))
    _, gaps = shapely.STRtree(dots).query_nearest(dots, exclusive=True, return_distance=True)
    return (float(np.quantile(gaps, 0.1)) if len(gaps) else 0.0) or 1.0


def _arranged(
    count: int, links: Sequence[tuple[int, int]], known: dict[int, Point]
) -> dict[int, Point]:
    """Positions for all the squares, the same every time. Those `known` stay where they are."""
    import networkx as nx

    graph: Any = nx.empty_graph(count)
    graph.add_edges_from(links)
    fixed = np.array(list(known.values()) or [(0.0, 0.0)], dtype=float)
    unit = _spacing(fixed)
    corner = fixed.max(axis=0) + unit
    spots: dict[int, Any] = {}
    column = 0
    # Start from columns by distance, a component after another, clear of what is known.
    for part in nx.connected_components(graph):
        *_, rim = nx.bfs_layers(graph, min(part))
        for layer in nx.bfs_layers(graph, rim[0]):
            for row, number in enumerate(layer):
                spots[number] = corner / unit + (column, row - (len(layer) - 1) / 2)
            column += 1
    spots |= {number: np.divide(at, unit) for number, at in known.items()}
    if 2 < count <= _MOST_SPRUNG and (known or nx.is_connected(graph)):
        spots = nx.spring_layout(
            graph, k=1, pos=spots, fixed=list(known) or None, iterations=200, scale=None, seed=0
        )
    return {number: (x * unit, y * unit) for number, (x, y) in spots.items()} | known
