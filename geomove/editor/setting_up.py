"""Setting up: dragging, turning, adding and removing pieces, by no rule of movement."""

from __future__ import annotations

import re
from abc import abstractmethod
from functools import partial
from itertools import count
from typing import Any

import shapely

from geomove.core.errors import BadArgument, ScenarioError
from geomove.core.fields import Point
from geomove.dungeon import Figure
from geomove.editor import marks
from geomove.editor.chains import TURN_KEYS, formation_at
from geomove.editor.places import next_of, pieces_on
from geomove.editor.tool import Key, Sketch, Tool
from geomove.eidos import Being
from geomove.formations import Formation, Terrain
from geomove.pawns import Pawn


class SetUp(Tool):
    """Each change is a play of `replace`, `add` or `remove`, and so can be undone."""

    @abstractmethod
    def _under(self, point: Point) -> list[str]: ...

    @abstractmethod
    def _shifted(self, grip: Point, point: Point) -> dict[str, Any]:
        """The fields of the chosen piece that change when it is dragged."""

    @abstractmethod
    def _marked(self, piece: Any) -> Any:
        """What paints a piece's outline."""

    @abstractmethod
    def _new(self, point: Point) -> Any:
        """A piece at `point`: like the chosen one, if there is one."""

    def sketch(self) -> Sketch:
        if self.name is None:
            return Sketch("Setting up: drag a piece, or click one to turn, copy or remove it.")
        piece = self.state[self.name]
        if self.grip is None or self.pointer is None:
            return Sketch(f"Setting up: {self.name} is chosen.", None, self._marked(piece))
        changes = self._shifted(self.grip, self.pointer)
        paint = self._marked(piece._with(**changes))
        try:
            self.state.replace(self.name, **changes)
        except ScenarioError as error:
            return Sketch(problem(error), False, paint)
        return Sketch(f"Let go to put {self.name} here.", True, paint)

    def click(self, point: Point) -> None:
        self.name = next_of(self._under(point), self.name)

    def holds(self, point: Point) -> bool:
        return self.name in self._under(point)

    def drop(self, point: Point) -> str | None:
        assert self.grip is not None
        changes, piece = self._shifted(self.grip, point), self.state[self.name]
        if piece._with(**changes) == piece:
            return None
        return self.history.play("replace", self.name, **changes)

    def keys(self) -> list[Key]:
        if self.name is None:
            return [Key(("a",), "a: add a piece at the pointer", lambda _: self._add())]
        piece = self.state[self.name]
        keys = [
            Key(("a",), "a: add a copy at the pointer", lambda _: self._add()),
            Key(("delete", "backspace"), "delete: remove", lambda _: self._remove()),
        ]
        if isinstance(piece, Formation):
            keys.append(Key(tuple(TURN_KEYS), "← →: turn 15°, with shift 1°", self._turn))
        if isinstance(piece, Figure):
            keys.append(Key(("left", "right"), "← →: turn", self._turn))
        if isinstance(piece, Formation | Figure | Pawn):
            keys.append(Key(("n",), "n: next side", lambda _: self._change_sides()))
        return keys

    def next(self) -> Tool:
        tool = super().next()
        tool.name = self.name if self.name in tool.state else None
        return tool

    def _add(self) -> str:
        if self.pointer is None:
            raise BadArgument("Point at where the piece should go.")
        piece = self._new(self.pointer)
        stem = re.sub(r" \d+$", "", piece.name)
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name not in self.state)
        told = self.history.play("add", piece._with(name=name))
        self.name = name
        return told

    def _remove(self) -> str:
        return self.history.play("remove", self.name)

    def _turn(self, key: str) -> str:
        piece = self.state[self.name]
        if isinstance(piece, Figure):
            facing: Any = "NESW"[("NESW".index(piece.facing) + (1 if key == "right" else -1)) % 4]
        else:
            facing = (piece.facing + TURN_KEYS[key]) % 360
        return self.history.play("replace", self.name, facing=facing)

    def _change_sides(self) -> str:
        piece = self.state[self.name]
        if isinstance(piece, Pawn):
            player = next_of(list(self.state.players), piece.player)
            return self.history.play("replace", self.name, player=player)
        sides = sorted({self.state[name].side for name in self.state})
        if len(sides) == 1:
            sides.append("blue" if piece.side.casefold() == "red" else "red")
        return self.history.play("replace", self.name, side=next_of(sides, piece.side))


class TableSetUp(SetUp):
    def _under(self, point: Point) -> list[str]:
        if formation := formation_at(self.state, point):
            return [formation.name]
        return [t.name for t in self.state.terrain if t.shape.intersects(shapely.Point(point))]

    def _shifted(self, grip: Point, point: Point) -> dict[str, Any]:
        dx, dy = round(point[0] - grip[0], 2), round(point[1] - grip[1], 2)

        def moved(points: Any) -> list[Point]:
            return [(round(x + dx, 9), round(y + dy, 9)) for x, y in points]

        piece = self.state[self.name]
        if isinstance(piece, Formation):
            return {"at": moved([piece.at])[0]}
        holes = {"holes": list(map(moved, piece.holes))} if piece.holes else {}
        return {"outline": moved(piece.outline), **holes}

    def _marked(self, piece: Formation | Terrain) -> Any:
        return partial(marks.outline, piece.body if isinstance(piece, Formation) else piece.shape)

    def _new(self, point: Point) -> Formation | Terrain:
        at = round(point[0], 2), round(point[1], 2)
        if self.name is None:
            side = next(iter(self.state.sides), "blue")
            return Formation("Formation", side, at, 0, 3, 2, move=3)
        piece: Formation | Terrain = self.state[self.name]
        if isinstance(piece, Formation):
            return piece._with(at=at)
        return piece._with(**self._shifted(piece.shape.centroid.coords[0][:2], at))  # type: ignore[arg-type]


class PlaceSetUp(SetUp):
    def _under(self, point: Point) -> list[str]:
        return pieces_on(self.state, self.state.locate(point))

    def _shifted(self, grip: Point, point: Point) -> dict[str, Any]:
        if (place := self.state.locate(point)) is None:
            raise BadArgument("No piece can stand there.")
        return {"at": place}

    def _marked(self, piece: Any) -> Any:
        return partial(marks.trail, [self.state.position(piece.at)])

    def _new(self, point: Point) -> Any:
        state, at = self.state, self._shifted(point, point)["at"]
        if self.name is not None:
            return state[self.name]._with(at=at)
        if state.game == "dungeon":
            return Figure("Figure", next((f.side for f in state.figures), "heroes"), at, "N", 6)
        if state.game == "pawns":
            return Pawn("Pawn", state.turn or "red", at, (3,))
        return Being("Being", at)


def problem(error: ScenarioError) -> str:
    """What is wrong with a position, without the advice on mending a file."""
    fault = error.faults[0]
    return f"Not possible: {fault.entry}: '{fault.field}' {fault.problem}."
