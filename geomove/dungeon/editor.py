"""The editor's tools for a dungeon."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial

from shapely.geometry.base import BaseGeometry

from geomove.core.checked import changed
from geomove.core.editing.controls import Command, Field, Form, Pointer, Scene
from geomove.core.editing.history import EditHistory
from geomove.core.editing.places import TOKEN_RADIUS, OnPlaces, PlaceSetUp, PlaceTool, disc
from geomove.core.editing.setting_up import NEXT_SIDE, next_side, unused_name
from geomove.core.editing.tool import SHOW, ClickAction, Tools
from geomove.core.errors import BadArgument
from geomove.core.fields import Point, Square
from geomove.core.grid import square_under
from geomove.core.play import Play
from geomove.core.results import Plan
from geomove.core.words import Message, percentage
from geomove.dungeon.pieces import AHEAD, Door, Edge, Figure, read_edge
from geomove.dungeon.results import DungeonPlan, DungeonReach
from geomove.dungeon.state import Dungeon

_ARROWS = {
    "N": (Message.within("a compass point", "N"), "up"),
    "E": (Message.within("a compass point", "E"), "right"),
    "S": (Message.within("a compass point", "S"), "down"),
    "W": (Message.within("a compass point", "W"), "left"),
}
_SQUARES = {
    "floor": Message("Floor"),
    "rock": Message("Rock"),
    "furniture": Message("Furniture"),
    "bones": Message("Bones"),
}
_SIDES = {"wall": Message("Wall"), "door": Message("Door")}
_DUNGEON = Message("Dungeon")


class OnSquares(OnPlaces[Dungeon]):
    def locate(self, point: Point) -> Square | None:
        return self.state.locate(point)

    def token(self, place: Square) -> BaseGeometry:
        return disc(self.state.position(place), TOKEN_RADIUS)


def edge_at(point: Point) -> Edge:
    """The side of a square that is nearest to the point."""
    column, row = square_under(point)
    beside = ((column + across, row + down) for across, down in AHEAD.values())
    return read_edge([(column, row), min(beside, key=partial(math.dist, point))])


class FightDice:
    """The dice of the next fights: those that the player has typed, or else the editor's."""

    def __init__(self, history: EditHistory) -> None:
        self._history, self._typed = history, ""

    def form(self) -> Form:
        field = Field(Message("the next fights"), self._typed, self._type, example="6 3 4 v 5 2; …")
        return Form(Message("Your own dice"), [field], folded=True)

    @contextmanager
    def spent(self, fights: bool = True) -> Iterator[dict[str, object]]:
        """The keywords for a play. Typed dice are used up if it `fights`, unless it is refused."""
        if not (fights and self._typed):
            yield {"seed": self._history.seed}
            return
        yield {"rolls": read_dice(self._typed)}
        self._typed = ""

    def _type(self, text: str) -> None:
        read_dice(text)
        self._typed = text.strip()


def read_dice(text: str) -> list[list[list[int]]]:
    """The attack and defence dice of each fight, as a player types them.

    >>> read_dice("6 3 4 v 5, 2; 11 against 66")
    [[[6, 3, 4], [5, 2]], [[1, 1], [6, 6]]]
    """
    fights = [re.split("[a-z/]+", fight) for fight in text.lower().split(";") if fight.strip()]
    if any(len(sides) != 2 or not re.fullmatch(r"[1-6,\s]*", "".join(sides)) for sides in fights):
        raise BadArgument(
            Message("Type the attack, v and the defence, with ; between fights: 6 3 4 v 5 2")
        )
    return [[list(map(int, re.findall(r"\d", side))) for side in sides] for sides in fights]


class DungeonTool(OnSquares, PlaceTool[Dungeon]):
    """The chosen figure is to end its move with that `facing`, if one is given."""

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self.facing: str | None = None
        self._dice = FightDice(history)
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
        arcs = Command(
            SHOW, Message("Arcs"), self._switch_arcs, ("k",), on=self._shows_arcs, place="bar"
        )
        own = () if self.name is None else self._figure_commands(self.name)
        return [*super().commands(), arcs, *own, *self._dungeon_commands()]

    def forms(self) -> list[Form]:
        return [self._dice.form()]

    def carry_out(self, plan: Plan) -> str:
        """Typed dice are for the free attacks of the first move."""
        with self._dice.spent(bool(getattr(plan.verdict, "free_attacks", ()))) as first:
            plays = (
                _with_dice(play, {"seed": self.history.seed + number} if number else first)
                for number, play in enumerate(plan.actions)
            )
            return self.history.play(replace(plan, actions=tuple(plays)))

    def deselect(self) -> None:
        super().deselect()
        self.facing = None

    def _figure_commands(self, name: str) -> Iterator[Command]:
        dungeon = self.state
        attack = ClickAction(
            Message("Attack…"), Message("Click the enemy to attack."), self._attack_at
        )
        yield self.click_command(name, attack, "f")
        front = dungeon.arcs(name).front
        for enemy in dungeon.figures:
            if enemy.at in front and enemy.side != dungeon[name].side:
                hits = 1 - dungeon.fight_odds(name, enemy.name).get(0, Fraction(0))
                label = Message(
                    "Attack {name}: {odds} to hit", name=enemy.name, odds=percentage(hits)
                )
                yield Command(name, label, partial(self._attack, enemy.name))
        another = ClickAction(
            Message("Another appears…"), Message("Click its square."), partial(self._appear, name)
        )
        yield self.click_command(name, another, "a")
        for way, (point, key) in _ARROWS.items():
            face = partial(self._face, name, way)
            yield Command(Message("Facing at the end"), point, face, (key,), on=way == self.facing)

    def _dungeon_commands(self) -> Iterator[Command]:
        if self.state.doors:
            door = ClickAction(
                Message("Open or shut a door"), Message("Click the door."), self._door
            )
            yield self.click_command(_DUNGEON, door, "o")
        if "b" in self.state.map:
            bones = ClickAction(Message("Raise bones"), Message("Click the pile."), self._raise)
            yield self.click_command(_DUNGEON, bones, "b")
        if self.state.rules.activations:
            end = partial(self.history.play, "end_turn")
            yield Command(_DUNGEON, Message("End the turn"), end, ("t",))

    def _attack_at(self, pointer: Pointer) -> str:
        there = self.pieces_on(self.locate(pointer.at))
        if not there or there == [self.name]:
            raise BadArgument(
                Message("Point at the enemy that {name} should attack.", name=self.name)
            )
        return self._attack(there[0])

    def _attack(self, enemy: str) -> str:
        with self._dice.spent() as dice:
            return self.history.play("fight", self.name, enemy, **dice)

    def _appear(self, like: str, pointer: Pointer) -> str:
        model, name = self.state[like], unused_name(like, self.state)
        place = {"at": square_under(pointer.at), "facing": self.facing or model.facing}
        figure = changed(model, name=name, wounds=0, moved=False, **place)
        with self._dice.spent(bool(self.state.check_appear(figure).free_attacks)) as dice:
            return self.history.play("appear", figure, **dice)

    def _raise(self, pointer: Pointer) -> str:
        """The skeleton joins the chosen figure's side, or else that of the other monsters."""
        monsters = (figure.side for figure in self.state.figures if figure.kind != "hero")
        side = self.state[self.name].side if self.name else next(monsters, "monsters")
        name = unused_name("Skeleton", self.state)
        rising = square_under(pointer.at), name, side, self.facing or "S"
        with self._dice.spent(bool(self.state.check_raise(*rising).free_attacks)) as dice:
            return self.history.play("raise_bones", *rising, **dice)

    def _face(self, name: str, way: str) -> str:
        self.facing = way
        if self.goal is None and self.pointer is None:
            self.goal = self.state[name].at
        return Message(
            "{name} is to end facing {way}. On its own square, Play only turns it.",
            name=name,
            way=_ARROWS[way][0],
        )

    def _door(self, pointer: Pointer) -> str:
        def distance(door: Door) -> float:
            (x0, y0), (x1, y1) = door.between
            return math.dist(((x0 + x1) / 2, (y0 + y1) / 2), pointer.at)

        door = min(self.state.doors, key=distance)
        if distance(door) > 1:
            raise BadArgument(Message("Point at a door."))
        return self.history.play("shut_door" if door.open else "open_door", *door.between)

    def _switch_arcs(self) -> None:
        self._shows_arcs = not self._shows_arcs


def _with_dice(play: Play, dice: Mapping[str, object]) -> Play:
    return replace(play, arguments={**play.arguments, **dice}) if play.action == "move" else play


class DungeonSetUp(OnSquares, PlaceSetUp[Dungeon]):
    def palette(self) -> list[Command]:
        return [
            self.adding(Message("Hero"), partial(self._figure, "hero"), "a"),
            self.adding(Message("Minion"), partial(self._figure, "minion")),
            self.adding(Message("Boss"), partial(self._figure, "boss")),
            *(self.click_command(Message("The map"), brush) for brush in self._brushes()),
        ]

    def piece_commands(self, piece: Figure) -> list[Command]:
        ways, side = list(AHEAD), next_side([f.side for f in self.state.figures], piece.side)
        left, right = (ways[(ways.index(piece.facing) + by) % 4] for by in (-1, 1))
        return [
            Command(piece.name, NEXT_SIDE, partial(self.change, side=side), ("n",)),
            Command(piece.name, Message("Turn left"), partial(self.change, facing=left), ("left",)),
            Command(
                piece.name, Message("Turn right"), partial(self.change, facing=right), ("right",)
            ),
        ]

    def _brushes(self) -> Iterator[ClickAction]:
        for kind, label in _SQUARES.items():
            prompt: str = Message("Click each square to change it.")
            yield ClickAction(label, prompt, partial(self._set_square, kind), lasting=True)
        for kind, label in _SIDES.items():
            prompt = Message("Click a square's side to put one there, or to take it away.")
            yield ClickAction(label, prompt, partial(self._set_edge, kind), lasting=True)

    def _figure(self, kind: str, at: Point) -> Figure:
        is_hero = kind == "hero"
        sides = (f.side for f in self.state.figures if (f.kind == "hero") == is_hero)
        side = next(sides, "heroes" if is_hero else "monsters")
        return Figure(kind.capitalize(), side, self.place_at(at), "N", 6, kind)

    def _set_square(self, kind: str, pointer: Pointer) -> str:
        return self.history.set_up("set_square", square_under(pointer.at), kind)

    def _set_edge(self, kind: str, pointer: Pointer) -> str:
        dungeon, edge = self.state, edge_at(pointer.at)
        walls = [wall for wall in dungeon.walls if wall != edge]
        doors = [door for door in dungeon.doors if door.between != edge]
        if kind == "wall" and len(walls) == len(dungeon.walls):
            walls.append(edge)
        if kind == "door" and len(doors) == len(dungeon.doors):
            doors.append(Door(edge))
        return self.history.start_from(replace(dungeon, walls=tuple(walls), doors=tuple(doors)))


TOOLS = Tools(DungeonTool, DungeonSetUp)
