"""The dungeon as it stands, and all that can be asked of it or done to it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from geomove.core.checked import Checked
from geomove.core.dice import Seed
from geomove.core.entries import Entries, file_content
from geomove.core.errors import BadArgument, Fault, refuse
from geomove.core.fields import (
    Point,
    Square,
    argument,
    read_choice,
    read_list,
    read_point,
    read_square,
)
from geomove.core.frozen import trusted_copy
from geomove.core.grid import middle_of, square_under
from geomove.core.plain import plain
from geomove.core.state import BaseState
from geomove.core.text import brief, counted, listed
from geomove.core.verdict import required
from geomove.dungeon import attempts, fights, referee
from geomove.dungeon.attempts import Path
from geomove.dungeon.fights import Fight, Hits, Rolls, read_fight
from geomove.dungeon.grid import SYMBOLS, Grid, edge_faults, extent_fix, read_map
from geomove.dungeon.pieces import Door, Edge, Figure, Rules, facing_or_own, read_edge
from geomove.dungeon.results import (
    Arcs,
    ArrivalVerdict,
    DungeonPlan,
    DungeonReach,
    DungeonReport,
    DungeonVerdict,
)
from geomove.dungeon.scene import Scene, placing_faults

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

C = TypeVar("C", bound=Checked)


@dataclass(frozen=True, repr=False)
class Dungeon(BaseState[Figure]):
    """A `map` of squares with `figures` on it, and `walls` and `doors` between its squares.

    In the map, "." is floor, "#" or a space rock, "F" furniture and "b" a pile of bones. A square
    is (column, row), counted from 0 at the top left.

    Where there are fights, their dice come from `seed` or from `rolls`, an (attack, defence) pair
    of lists a fight; or `hits` gives each fight's result. `fight` is a function to use in place
    of the usual fight: it takes a Bout and returns the odds of its hits.
    """

    map: str
    figures: tuple[Figure, ...] = ()
    walls: tuple[Edge, ...] = ()
    doors: tuple[Door, ...] = ()
    rules: Rules = field(default_factory=Rules)

    game: ClassVar[str] = "dungeon"
    _piece_types: ClassVar[Mapping[str, type[Checked]]] = {"figure": Figure}

    def __post_init__(self) -> None:
        self.__dict__.update(_read_parts(self.__getstate__()))

    @property
    def size(self) -> tuple[int, int]:
        """The number of columns and of rows."""
        return self._grid.width, self._grid.height

    @property
    def squares(self) -> Mapping[Square, str]:
        """Each square that is not rock, and its kind: "floor", "furniture" or "bones"."""
        return self._grid

    def arcs(self, name: str) -> Arcs:
        """The squares in a figure's front and rear arcs."""
        figure, scene = self[name], self._scene
        front, rear = frozenset(scene.arc(figure)), frozenset(scene.arc(figure, rear=True))
        return Arcs(name=figure.name, front=front, rear=rear, _scene=scene, _figure=figure)

    def check(
        self,
        name: str,
        path: Path,
        facing: str | None = None,
        order: Iterable[str] | None = None,
        *,
        rolls: Rolls | None = None,
        hits: Hits | None = None,
        fight: Fight | None = None,
    ) -> DungeonVerdict:
        """Referee a move along `path`, the squares stepped on after the start.

        The figure keeps its facing unless given one. `order` is that of the free attacks.
        Given their `rolls` or `hits`, the verdict has an `after`.
        """
        attempt = attempts.move(self, self._scene, name, path, facing, order, fight)
        return attempt.rolled(rolls, hits, fight)

    def move(
        self,
        name: str,
        path: Path,
        facing: str | None = None,
        order: Iterable[str] | None = None,
        *,
        seed: Seed = None,
        rolls: Rolls | None = None,
        hits: Hits | None = None,
        fight: Fight | None = None,
    ) -> Dungeon:
        """The dungeon after the free attacks and, if the figure lives, the move; or IllegalMove."""
        attempt = attempts.move(self, self._scene, name, path, facing, order)
        required(attempt.verdict)
        return attempt.carry_out(seed=seed, rolls=rolls, hits=hits, fight=fight)

    def reach(self, name: str, *, fight: Fight | None = None) -> DungeonReach:
        """The fewest steps to each square on which one legal move can end."""
        return referee.reach(self, self._scene, self[name], argument("fight", fight, read_fight))

    def route(self, name: str, to: Sequence[int], facing: str | None = None) -> DungeonPlan:
        """The way to a square in the fewest activations, then steps, then free attacks.

        Of routes that still tie it takes the straightest. The other figures stand still.
        """
        mover, goal = self[name], argument("to", to, read_square)
        return referee.route(self, self._scene, mover, goal, facing_or_own(mover, facing))

    def report(self) -> DungeonReport:
        """Each figure's reach, and what it risks by moving."""
        return DungeonReport(state=self, reaches=tuple(map(self.reach, self)), _scene=self._scene)

    def check_raise(
        self,
        at: Sequence[int],
        name: str,
        side: str,
        facing: str,
        order: Iterable[str] | None = None,
        *,
        rolls: Rolls | None = None,
        hits: Hits | None = None,
        fight: Fight | None = None,
        **fields: Any,
    ) -> ArrivalVerdict:
        """Referee raising the pile of bones `at` a square. `fields` replace a skeleton's own."""
        attempt = attempts.raise_bones(
            self, self._scene, at, name, side, facing, order, fight, **fields
        )
        return attempt.rolled(rolls, hits, fight)

    def raise_bones(
        self,
        at: Sequence[int],
        name: str,
        side: str,
        facing: str,
        order: Iterable[str] | None = None,
        *,
        seed: Seed = None,
        rolls: Rolls | None = None,
        hits: Hits | None = None,
        fight: Fight | None = None,
        **fields: Any,
    ) -> Dungeon:
        """The dungeon after a skeleton rises and takes its free attacks; or IllegalMove."""
        attempt = attempts.raise_bones(self, self._scene, at, name, side, facing, order, **fields)
        required(attempt.verdict)
        return attempt.carry_out(seed=seed, rolls=rolls, hits=hits, fight=fight)

    def check_appear(
        self,
        figure: Figure,
        order: Iterable[str] | None = None,
        *,
        rolls: Rolls | None = None,
        hits: Hits | None = None,
        fight: Fight | None = None,
    ) -> ArrivalVerdict:
        """Referee a new figure's appearing on its square."""
        return attempts.appear(self, self._scene, figure, order, fight).rolled(rolls, hits, fight)

    def appear(
        self,
        figure: Figure,
        order: Iterable[str] | None = None,
        *,
        seed: Seed = None,
        rolls: Rolls | None = None,
        hits: Hits | None = None,
        fight: Fight | None = None,
    ) -> Dungeon:
        """The dungeon after a new figure appears and takes its free attacks; or IllegalMove.

        To set a figure up before play, with no attack, use `add`.
        """
        attempt = attempts.appear(self, self._scene, figure, order)
        required(attempt.verdict)
        return attempt.carry_out(seed=seed, rolls=rolls, hits=hits, fight=fight)

    def fight(
        self,
        attacker: str,
        defender: str,
        *,
        seed: Seed = None,
        rolls: Rolls | None = None,
        hits: Hits | None = None,
        fight: Fight | None = None,
    ) -> Dungeon:
        """The dungeon after an attack on an enemy in the attacker's front arc."""
        bout = attempts.bout(self, self._scene, attacker, defender)
        one, other = bout.attacker, bout.defender
        if not self._scene.in_arc(other.at, one):
            fix = "Move or turn it first."
            raise BadArgument(f"{other.name} is not in the front arc of {one.name}. {fix}")
        return attempts.fought(self, [bout], seed=seed, rolls=rolls, hits=hits, fight=fight)

    def fight_odds(
        self, attacker: str, defender: str, *, fight: Fight | None = None
    ) -> dict[int, Fraction]:
        """The odds of each number of hits, with the modifiers of where the two now stand."""
        bout = attempts.bout(self, self._scene, attacker, defender)
        return fights.hit_odds(bout, argument("fight", fight, read_fight))

    def open_door(self, a: Sequence[int], b: Sequence[int]) -> Dungeon:
        """The dungeon with the door between two squares open."""
        return self._with_door(a, b, True)

    def shut_door(self, a: Sequence[int], b: Sequence[int]) -> Dungeon:
        """The dungeon with the door between two squares shut."""
        return self._with_door(a, b, False)

    def set_square(self, at: Sequence[int], kind: str) -> Dungeon:
        """The dungeon with a square made "floor", "furniture", "bones" or "rock"."""
        square, kind = (
            argument("at", at, read_square),
            argument("kind", kind, read_choice, *SYMBOLS),
        )
        if self._grid.kind(square) is None:
            raise BadArgument(f"'at' is {square}, off the map. {extent_fix(self._grid)}")
        if kind in ("furniture", "rock") and (figure := self._scene.occupants.get(square)):
            raise BadArgument(f"{figure.name} stands on {square}. Move or remove it first.")
        return trusted_copy(self, map=self._grid.text_with(square, kind))

    def end_turn(self) -> Dungeon:
        """The dungeon in which every figure may move again, under the ruling `activations`."""
        figures = (trusted_copy(f, moved=False) if f.moved else f for f in self.figures)
        return trusted_copy(self, figures=tuple(figures), _grid=self._grid)

    def locate(self, point: Sequence[float]) -> Square | None:
        """The square under a point of the plot; None for rock, or off the map."""
        square = square_under(argument("point", point, read_point))
        return square if square in self._grid else None

    def position(self, place: Sequence[int]) -> Point:
        """The point of the plot at the centre of a square."""
        return middle_of(argument("place", place, read_square))

    def to_dict(self) -> dict[str, Any]:
        parts = {"map": self.map, "walls": self.walls, "doors": self.doors, "rules": self.rules}
        return file_content(self.game, plain(parts | {"figure": self.figures}))

    def __repr__(self) -> str:
        return "<Dungeon {} × {}: {}>".format(*self.size, counted(len(self.figures), "figure"))

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self.map, self.walls, self.doors)

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self._grid, self.figures, self.rules)

    @cached_property
    def _pieces(self) -> Mapping[str, Figure]:
        return {figure.name: figure for figure in self.figures}

    def _with_pieces(self, pieces: list[Figure]) -> Self:
        refuse(placing_faults(self._grid, tuple(pieces)))
        return trusted_copy(self, figures=tuple(pieces), _grid=self._grid)

    def _with_door(self, a: Sequence[int], b: Sequence[int], is_open: bool) -> Self:
        edge = argument("a, b", (a, b), read_edge)
        if all(door.between != edge for door in self.doors):
            nearest = sorted(self.doors, key=lambda door: math.dist(door.between[0], edge[0]))
            fix = f"The nearest is between {listed(nearest[0].between)}." if nearest else ""
            raise BadArgument(f"There is no door between {listed(edge)}. {fix}".strip())
        doors = (Door(edge, is_open) if door.between == edge else door for door in self.doors)
        return trusted_copy(self, doors=tuple(doors))

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground

        ground.scene(canvas, self._scene)


def scene_of(dungeon: Dungeon) -> Scene:
    """The map with its figures, as the rules look at it."""
    return dungeon._scene


def _read_parts(given: Mapping[str, Any]) -> dict[str, Any]:
    """A Dungeon's fields in their stored form, with its grid; or all their faults at once."""
    entries = Entries({key: value for key, value in given.items() if value is not None}, given)
    text = entries.value("map", read_map, "", required=True)
    walls: tuple[Edge, ...] = entries.value("walls", _read_walls, ())
    doors = tuple(sorted(_each(entries, "doors", Door), key=lambda door: door.between))
    figures = _each(entries, "figures", Figure)
    rules = given["rules"] if isinstance(given["rules"], Rules) else entries.rules(Rules)
    grid = Grid(text, walls, doors)
    misplaced = [*edge_faults(grid), *placing_faults(grid, figures)] if text else []
    refuse(entries.faults + misplaced)
    fields = {"map": text, "figures": figures, "walls": walls, "doors": doors, "rules": rules}
    return fields | {"_grid": grid}


def _each(entries: Entries, key: str, cls: type[C]) -> tuple[C, ...]:
    """Those of a list that are sound: each may be a `cls`, or its keys and values."""
    kind = cls.__name__.lower()
    items: list[Any] = entries.value(key, lambda v: read_list(v, f"Give a list of {key}."), [])
    built = (
        item if isinstance(item, cls) else entries.build(cls, item, f"{kind} {number}")
        for number, item in enumerate(items, 1)
    )
    return tuple(piece for piece in built if piece is not None)


def _read_walls(value: object) -> tuple[Edge, ...]:
    walls, faults = set(), []
    for number, wall in enumerate(read_list(value, "Give a list of pairs of squares."), 1):
        try:
            walls.add(read_edge(wall))
        except ValueError as error:
            faults.append(Fault(f"holds {brief(wall)}", f"wall {number}", "walls", str(error)))
    refuse(faults)
    return tuple(sorted(walls))
