"""Playing the games of squares and regions: click a piece, and then where it should go."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from geomove.core.errors import BadArgument, IllegalMove
from geomove.core.fields import Point
from geomove.core.text import counted, listed
from geomove.editor import marks
from geomove.editor.history import History
from geomove.editor.tool import Key, Sketch, Tool, ruling

_FACINGS = {"up": "N", "right": "E", "down": "S", "left": "W"}


class PlaceTool(Tool):
    """`options` go to the state's `route`, beside the piece and the place."""

    def __init__(self, history: History, hold_on: Callable[[str], None]) -> None:
        super().__init__(history, hold_on)
        self.options: dict[str, Any] = {}
        self._last: tuple[object, Any] = None, None

    def sketch(self) -> Sketch:
        if self.name is None:
            return Sketch(f"{self.lead()}Click a piece to see its reach.")
        start, place = self.state[self.name].at, self._place()
        if place is None or (place == start and not self.options.get("facing")):
            return Sketch(f"Click where {self.name} should go.", None, self._trail([start]))
        plan = self._plan(place)
        if not plan.found:
            return Sketch(f"Illegal: {plan.reason}", False, self._trail([start, place]))
        trail = self._trail([start, *plan.path])
        if len(plan.actions) > 1:
            return Sketch(_too_far(plan), False, trail)
        return Sketch(ruling(plan.verdict), True, trail)

    def click(self, point: Point) -> str | None:
        place = self.state.locate(point)
        there = pieces_on(self.state, place)
        if self.name is None or self.name in there:
            return self._choose(next_of(there, self.name))
        if there and len(self._plan(place).actions) != 1:
            return self._choose(there[0])
        return self.drop(point)

    def holds(self, point: Point) -> bool:
        return self.name in pieces_on(self.state, self.state.locate(point))

    def drop(self, point: Point) -> str | None:
        place = self.state.locate(point)
        if place is None or self.holds(point):
            return None
        if len((plan := self._plan(place)).actions) > 1:
            raise BadArgument(_too_far(plan))
        return self._play(plan)

    def keys(self) -> list[Key]:
        label = "enter, right click: go to the pointer, however many moves it takes"
        return [] if self.name is None else [Key(("enter",), label, lambda _: self._go())]

    def lead(self) -> str:
        """What to say of the position while no piece is chosen."""
        return ""

    def _choose(self, name: str | None) -> str | None:
        if name != self.name:
            self.name, self.options = name, {}
            self.scene = self.state if name is None else self.state.reach(name)
        if name is None:
            return None
        others = [other for other in pieces_on(self.state, self.state[name].at) if other != name]
        reason = getattr(self.scene, "reason", "")
        chosen = f"{name} cannot move: {reason}." if reason else f"{name} is chosen."
        return chosen + f" Click again for {listed(others, 'or')}." * bool(others)

    def _place(self) -> Any:
        return None if self.pointer is None else self.state.locate(self.pointer)

    def _plan(self, place: Any) -> Any:
        asked = self.name, place, dict(self.options)
        if asked != self._last[0]:
            self._last = asked, self.state.route(self.name, place, **self.options)
        return self._last[1]

    def _go(self) -> str:
        if (place := self._place()) is None:
            raise BadArgument(f"Point at where {self.name} should go.")
        return self._play(self._plan(place))

    def _play(self, plan: Any) -> str:
        if not plan.found:
            raise BadArgument(f"Not played: {plan.reason}.")
        if not plan.actions:
            raise BadArgument(f"{self.name} is already there.")
        return self.history.play(plan)

    def _trail(self, places: list[Any]) -> Any:
        return partial(marks.trail, [self.state.position(place) for place in places])


class DungeonTool(PlaceTool):
    def keys(self) -> list[Key]:
        door = Key(("o",), "o: open or shut the door at the pointer", lambda _: self._door())
        if self.name is None:
            return [door]
        face = Key(tuple(_FACINGS), "arrows: facing at the end", self._face)
        fight = Key(("f",), "f: attack the enemy at the pointer", lambda _: self._fight())
        return [*super().keys(), face, fight, door]

    def _face(self, key: str) -> str:
        self.options["facing"] = _FACINGS[key]
        return (
            f"{self.name} is to end facing {_FACINGS[key]}. Enter on its own square just turns it."
        )

    def _fight(self) -> str:
        there = pieces_on(self.state, self._place())
        if not there or there == [self.name]:
            raise BadArgument(f"Point at the enemy that {self.name} should attack.")
        return self.history.play("fight", self.name, there[0])

    def _door(self) -> str:
        def distance(door: Any) -> float:
            (x0, y0), (x1, y1) = door.between
            return math.dist(((x0 + x1) / 2, (y0 + y1) / 2), self.pointer or (math.inf, 0))

        door = min(self.state.doors, key=distance, default=None)
        if door is None or distance(door) > 1:
            raise BadArgument("Point at a door.")
        return self.history.play("shut_door" if door.open else "open_door", *door.between)


class WorldTool(PlaceTool):
    def keys(self) -> list[Key]:
        if self.name is None:
            return []
        die = Key(tuple("123456"), "1-6: the die as it fell (else the best roll)", self._rolled)
        wander = Key(("w",), "w: wander", lambda _: self.history.play("wander", self.name))
        return [*super().keys(), die, wander]

    def _rolled(self, face: str) -> str:
        self.scene = reach = self.state.reach(self.name, rolls=int(face))
        self.options["points"] = reach.points
        return f"{self.name} rolled {face}, and has {counted(reach.points, 'point')}."


class BoardTool(PlaceTool):
    def keys(self) -> list[Key]:
        return [Key(("t",), "t: end the turn", lambda _: self.history.play("end_turn"))]

    def lead(self) -> str:
        turn = self.state.turn
        cards = listed(self.state.hands.get(turn, ()))
        return "" if turn is None else f"{turn} to play{f', holding {cards}' * bool(cards)}. "

    def _play(self, plan: Any) -> str:
        try:
            return super()._play(plan)
        except IllegalMove as error:
            rolled = listed(error.verdict.rolls or ())
            raise BadArgument(f"{self.name} rolled {rolled}. {ruling(error.verdict)}") from None


def pieces_on(state: Any, place: Any) -> list[str]:
    return [name for name in state if state[name].at == place]


def next_of(names: list[str], current: str | None) -> str | None:
    """The name after `current`, round and round; or else the first."""
    if current in names:
        return names[(names.index(current) + 1) % len(names)]
    return names[0] if names else None


def _too_far(plan: Any) -> str:
    return f"Too far for one move: {plan}".split("\n")[0] + ". Enter plays them all."
