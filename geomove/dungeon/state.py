"""The dungeon as it stands, and all that can be asked of it or done to it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from geomove.core.checked import Checked
from geomove.core.dice import Seed
from geomove.core.entries import file_content
from geomove.core.errors import BadArgument, refuse
from geomove.core.fields import (
    Point,
    Square,
    argument,
    read_list,
    read_point,
    read_square,
)
from geomove.core.grid import middle_of, square_under
from geomove.core.plain import plain
from geomove.core.state import BaseState
from geomove.core.text import counted, listed
from geomove.dungeon import fights, referee
from geomove.dungeon.fights import Bout, Fight, read_fight
from geomove.dungeon.grid import Grid
from geomove.dungeon.parts import read_parts
from geomove.dungeon.pieces import SKELETON, Door, Edge, Figure, Rules, read_edge, read_facing
from geomove.dungeon.results import (
    Arcs,
    DungeonPlan,
    DungeonReach,
    DungeonReport,
    DungeonVerdict,
    RaisingVerdict,
)
from geomove.dungeon.rolling import CHANCE, Rolls, fight_out
from geomove.dungeon.rules import raising_violations
from geomove.dungeon.scene import Scene, placing_faults

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

V = TypeVar("V", DungeonVerdict, RaisingVerdict)
Hits = int | Sequence[int]
Path = Iterable[Sequence[int]]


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
    _actions = (*BaseState._actions, "raise_bones", "fight", "open_door", "shut_door")
    _sayings: ClassVar[Mapping[str, str]] = {
        **BaseState._sayings,
        "fight": "{attacker} attacks {defender}",
        "open_door": "The door between {a} and {b} opens",
        "shut_door": "The door between {a} and {b} shuts",
    }
    _piece_types: ClassVar[Mapping[str, type[Checked]]] = {"figure": Figure}

    def __post_init__(self) -> None:
        self.__dict__.update(read_parts(self.__getstate__()))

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
        mover = self[name]
        steps, fight = argument("path", path, _read_path), argument("fight", fight, read_fight)
        facing = _facing(mover, facing)
        verdict = referee.check(self, self._scene, mover, steps, facing, order, fight)
        return self._with_dice(verdict, rolls, hits)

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
        verdict = self.check(name, path, facing, order)
        verdict._require()
        return self._carried_out(verdict, seed=seed, rolls=rolls, hits=hits, fight=fight)

    def reach(self, name: str, *, fight: Fight | None = None) -> DungeonReach:
        """The fewest steps to each square on which one legal move can end."""
        return referee.reach(self, self._scene, self[name], argument("fight", fight, read_fight))

    def route(self, name: str, to: Sequence[int], facing: str | None = None) -> DungeonPlan:
        """The way to a square in the fewest activations, then steps, then free attacks.

        Of routes that still tie it takes the straightest. The other figures stand still.
        """
        mover, goal = self[name], argument("to", to, read_square)
        return referee.route(self, self._scene, mover, goal, _facing(mover, facing))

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
    ) -> RaisingVerdict:
        """Referee raising the pile of bones `at` a square. `fields` replace a skeleton's own."""
        entry: dict[str, Any] = {"name": name, "side": side, "at": at, "facing": facing}
        risen, after = Figure(**SKELETON | entry | fields), None
        if self._scene.obstacle(risen.at, risen) is None:
            after = self._with_square(risen.at, "floor").add(risen)
        verdict = RaisingVerdict(
            before=self,
            name=risen.name,
            violations=tuple(raising_violations(self._scene, risen.at)),
            _scene=(after or self)._scene,
            _figure=risen,
            _bouts=referee.free_attacks(after, after._scene, risen, order) if after else (),
            _fight=argument("fight", fight, read_fight),
            _risen=after,
        )
        return self._with_dice(verdict, rolls, hits)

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
        verdict = self.check_raise(at, name, side, facing, order, **fields)
        verdict._require()
        return self._carried_out(verdict, seed=seed, rolls=rolls, hits=hits, fight=fight)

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
        bout = self._bout(attacker, defender)
        one, other = bout.attacker, bout.defender
        if not self._scene.in_arc(other.at, one):
            fix = "Move or turn it first."
            raise BadArgument(f"{other.name} is not in the front arc of {one.name}. {fix}")
        return self._fought(other, [bout], seed=seed, rolls=rolls, hits=hits, fight=fight)

    def fight_odds(
        self, attacker: str, defender: str, *, fight: Fight | None = None
    ) -> dict[int, Fraction]:
        """The odds of each number of hits, with the modifiers of where the two now stand."""
        return fights.hit_odds(self._bout(attacker, defender), argument("fight", fight, read_fight))

    def open_door(self, a: Sequence[int], b: Sequence[int]) -> Dungeon:
        """The dungeon with the door between two squares open."""
        return self._with_door(a, b, True)

    def shut_door(self, a: Sequence[int], b: Sequence[int]) -> Dungeon:
        """The dungeon with the door between two squares shut."""
        return self._with_door(a, b, False)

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
        return self._with_trusted(figures=tuple(pieces), _grid=self._grid)

    def _with_square(self, square: Square, kind: str) -> Self:
        return self._with_trusted(map=self._grid.text_with(square, kind))

    def _with_door(self, a: Sequence[int], b: Sequence[int], is_open: bool) -> Self:
        edge = argument("a, b", (a, b), read_edge)
        if all(door.between != edge for door in self.doors):
            nearest = sorted(self.doors, key=lambda door: math.dist(door.between[0], edge[0]))
            fix = f"The nearest is between {listed(nearest[0].between)}." if nearest else ""
            raise BadArgument(f"There is no door between {listed(edge)}. {fix}".strip())
        doors = (Door(edge, is_open) if door.between == edge else door for door in self.doors)
        return self._with_trusted(doors=tuple(doors))

    def _bout(self, attacker: str, defender: str) -> Bout:
        one, other = self[attacker], self[defender]
        if one.side == other.side:
            raise BadArgument(f"{other.name} is on the side of {one.name}. Name an enemy.")
        return fights.bouts(self._scene, [one], other)[0]

    def _fought(self, defender: Figure, bouts: Sequence[Bout], **chance: Any) -> Self:
        fought = fight_out(bouts, defender.wounds, **chance)
        if fought.wounds is not None:
            return self.replace(defender.name, wounds=fought.wounds)
        after = self.remove(defender.name)
        return after._with_square(defender.at, "bones") if fought.crumbled else after

    def _with_dice(self, verdict: V, rolls: Rolls | None, hits: Hits | None) -> V:
        if not verdict.legal or (rolls is None and hits is None):
            return verdict
        after = self._carried_out(verdict, rolls=rolls, hits=hits, fight=verdict._fight)
        return dataclasses.replace(verdict, _fought=after) if verdict._bouts else verdict

    def _carried_out(self, verdict: DungeonVerdict | RaisingVerdict, **chance: Any) -> Dungeon:
        """The dungeon were the verdict's play to stand, legal or not."""
        figure = verdict._figure
        if isinstance(verdict, RaisingVerdict):
            risen: Dungeon = verdict._risen or self.add(figure)
            return risen._fought(figure, verdict._bouts, **chance)
        after = self._fought(figure, verdict._bouts, **chance)
        if figure.name not in after:
            return after
        return after.replace(figure.name, at=verdict.end.at, facing=verdict.facing)

    def _settle(self, action: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if action not in ("move", "raise_bones", "fight"):
            return arguments
        chance = {key: arguments[key] for key in CHANCE if key in arguments}
        rest = plain({key: value for key, value in arguments.items() if key not in CHANCE})
        bouts = (self._bout(**rest),) if action == "fight" else self._judge(action, rest)._bouts
        wounds = bouts[0].defender.wounds if bouts else 0
        return {**rest, **fight_out(bouts, wounds, **chance).replay}

    def _judge(self, action: str, arguments: dict[str, Any]) -> Any:
        if action == "raise_bones":
            return self.check_raise(**arguments)
        return super()._judge(action, arguments)

    def _force(self, action: str, arguments: dict[str, Any], verdict: Any) -> Any:
        return self._carried_out(verdict, **{k: v for k, v in arguments.items() if k in CHANCE})

    def _aftermath(self, names: list[str], after: Self) -> Iterator[str]:
        for name in names:
            if name not in after:
                yield f"{name} is out"
            elif (wounds := after[name].wounds) > (self[name].wounds if name in self else 0):
                yield f"{name} now has {counted(wounds, 'wound')}"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground

        ground.scene(canvas, self._scene)


def _facing(figure: Figure, facing: str | None) -> str:
    return figure.facing if facing is None else argument("facing", facing, read_facing)


def _read_path(value: object) -> tuple[Square, ...]:
    fix = "Give a list of squares, each a (column, row), such as [(2, 1), (3, 2)]."
    try:
        return tuple(map(read_square, read_list(value)))
    except ValueError:
        raise ValueError(fix) from None
