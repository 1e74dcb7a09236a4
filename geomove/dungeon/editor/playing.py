"""Playing in a dungeon: moves, facings, fights, doors and newcomers."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

from geomove.core.checked import changed
from geomove.core.editing.controls import Command, Form, Pointer, Scene
from geomove.core.editing.desk import Desk
from geomove.core.editing.places import PlaceTool
from geomove.core.editing.setting_up import unused_name
from geomove.core.editing.tool import Aim
from geomove.core.errors import BadArgument
from geomove.core.fields import Square
from geomove.core.grid import square_under
from geomove.core.play import Play
from geomove.core.results import Plan
from geomove.core.text import percent
from geomove.dungeon.editor.dice import FightDice
from geomove.dungeon.editor.squares import OnSquares
from geomove.dungeon.pieces import Door
from geomove.dungeon.results import DungeonPlan, DungeonReach
from geomove.dungeon.state import Dungeon

_ARROWS = {"N": "up", "E": "right", "S": "down", "W": "left"}


class DungeonTool(OnSquares, PlaceTool[Dungeon]):
    """The chosen figure is to end its move with that `facing`, if one is given."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.facing: str | None = None
        self._dice = FightDice(desk)
        self._shows_arcs = False

    def reach(self, name: str) -> DungeonReach:
        return self.state.reach(name)

    def route(self, name: str, place: Square) -> DungeonPlan:
        return self.state.route(name, place, self.facing if name == self.name else None)

    def scene(self) -> Scene:
        scene = super().scene()
        if not self._shows_arcs:
            return scene
        steps = ("steps",) if self.name is not None and self.shows_reach else ()
        return Scene((scene.of, "arcs"), scene.paint, ("grid", "arcs", *steps))

    def commands(self) -> list[Command]:
        arcs = Command("Show", "Arcs", self._switch_arcs, ("k",), on=self._shows_arcs, place="bar")
        own = () if self.name is None else self._figure_commands(self.name)
        return [*super().commands(), arcs, *own, *self._dungeon_commands()]

    def forms(self) -> list[Form]:
        return [self._dice.form()]

    def carry_out(self, plan: Plan) -> str:
        """Typed dice are for the free attacks of the first move."""
        with self._dice.spent(bool(getattr(plan.verdict, "free_attacks", ()))) as first:
            plays = (
                _with_dice(play, {"seed": self.desk.seed + number} if number else first)
                for number, play in enumerate(plan.actions)
            )
            return self.desk.play(replace(plan, actions=tuple(plays)))

    def let_go(self) -> None:
        super().let_go()
        self.facing = None

    def _figure_commands(self, name: str) -> Iterator[Command]:
        dungeon = self.state
        yield self.aimed(name, Aim("Attack…", "Click the enemy to attack.", self._attack_at), "f")
        front = dungeon.arcs(name).front
        for enemy in dungeon.figures:
            if enemy.at in front and enemy.side != dungeon[name].side:
                hits = 1 - dungeon.fight_odds(name, enemy.name).get(0, Fraction(0))
                label = f"Attack {enemy.name}: {percent(hits)} to hit"
                yield Command(name, label, partial(self._attack, enemy.name))
        another = Aim("Another appears…", "Click its square.", partial(self._appear, name))
        yield self.aimed(name, another, "a")
        for way, key in _ARROWS.items():
            face = partial(self._face, name, way)
            yield Command("Facing at the end", way, face, (key,), on=way == self.facing)

    def _dungeon_commands(self) -> Iterator[Command]:
        if self.state.doors:
            door = Aim("Open or shut a door", "Click the door.", self._door)
            yield self.aimed("Dungeon", door, "o")
        if "b" in self.state.map:
            yield self.aimed("Dungeon", Aim("Raise bones", "Click the pile.", self._raise), "b")
        if self.state.rules.activations:
            yield Command("Dungeon", "End the turn", partial(self.desk.play, "end_turn"), ("t",))

    def _attack_at(self, pointer: Pointer) -> str:
        there = self.pieces_on(self.locate(pointer.at))
        if not there or there == [self.name]:
            raise BadArgument(f"Point at the enemy that {self.name} should attack.")
        return self._attack(there[0])

    def _attack(self, enemy: str) -> str:
        with self._dice.spent() as dice:
            return self.desk.play("fight", self.name, enemy, **dice)

    def _appear(self, like: str, pointer: Pointer) -> str:
        model, name = self.state[like], unused_name(like, self.state)
        place = {"at": square_under(pointer.at), "facing": self.facing or model.facing}
        figure = changed(model, name=name, wounds=0, moved=False, **place)
        with self._dice.spent(bool(self.state.check_appear(figure).free_attacks)) as dice:
            return self.desk.play("appear", figure, **dice)

    def _raise(self, pointer: Pointer) -> str:
        """The skeleton joins the chosen figure's side, or else that of the other monsters."""
        monsters = (figure.side for figure in self.state.figures if figure.kind != "hero")
        side = self.state[self.name].side if self.name else next(monsters, "monsters")
        name = unused_name("Skeleton", self.state)
        rising = square_under(pointer.at), name, side, self.facing or "S"
        with self._dice.spent(bool(self.state.check_raise(*rising).free_attacks)) as dice:
            return self.desk.play("raise_bones", *rising, **dice)

    def _face(self, name: str, way: str) -> str:
        self.facing = way
        if self.goal is None and self.pointer is None:
            self.goal = self.state[name].at
        return f"{name} is to end facing {way}. On its own square, Play only turns it."

    def _door(self, pointer: Pointer) -> str:
        def distance(door: Door) -> float:
            (x0, y0), (x1, y1) = door.between
            return math.dist(((x0 + x1) / 2, (y0 + y1) / 2), pointer.at)

        door = min(self.state.doors, key=distance)
        if distance(door) > 1:
            raise BadArgument("Point at a door.")
        return self.desk.play("shut_door" if door.open else "open_door", *door.between)

    def _switch_arcs(self) -> None:
        self._shows_arcs = not self._shows_arcs


def _with_dice(play: Play, dice: Mapping[str, object]) -> Play:
    return replace(play, arguments={**play.arguments, **dice}) if play.action == "move" else play
