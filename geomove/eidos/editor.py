"""The editor's tools for a world of Eidos."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.dice import generator, roll
from geomove.core.editing.controls import Command, Grip, Pointer
from geomove.core.editing.history import EditHistory, RolledDice
from geomove.core.editing.outlines import shifted, tidied
from geomove.core.editing.places import OnPlaces, PlaceSetUp, PlaceTool, disc
from geomove.core.editing.setting_up import ADD, Changes, next_of
from geomove.core.editing.tool import ClickAction, Tools
from geomove.core.fields import Point
from geomove.core.results import Plan
from geomove.core.words import Message
from geomove.eidos.draw.ground import seat_of
from geomove.eidos.pieces import FACES, Being, Eido, points_for
from geomove.eidos.results import WorldPlan, WorldReach
from geomove.eidos.world import World, atlas_of


class _OnEidos(OnPlaces[World]):
    @property
    def label_room(self) -> float:
        return math.sqrt(np.median(shapely.area(atlas_of(self.state).ground.shapes))) / 2

    def locate(self, point: Point) -> str | None:
        return self.state.locate(point)

    def token(self, place: str) -> BaseGeometry:
        centre = self.state.position(place)
        return disc(centre, self.area(place).boundary.distance(shapely.Point(centre)) / 4)

    def outline(self, name: str) -> BaseGeometry:
        seat, room = seat_of(atlas_of(self.state), self.state.beings, self.state[name])
        return disc(seat, room / 4)

    def piece_grips(self) -> Iterator[Grip]:
        """Beings that share an Eido have a grip each, until one of them is chosen."""
        yield from super().piece_grips()
        crowds = Counter(being.at for being in self.state.beings)
        chosen_in = [being.at for being in self.state.beings if being.name == self.name]
        for being in self.state.beings:
            if crowds[being.at] > 1 and being.at not in chosen_in:
                ring = self.outline(being.name)
                yield Grip("piece", being.name, 1, ring, ring)

    def area(self, place: str) -> BaseGeometry:
        shape: BaseGeometry = self.state.shape(place)
        return shape


class WorldTool(_OnEidos, PlaceTool[World]):
    """A being's die stands until it has moved. Without one, it moves as on the best roll."""

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self._dice = RolledDice(history, "move", "wander")

    def reach(self, name: str) -> WorldReach:
        return self.state.reach(name, rolls=self._die(name))

    def route(self, name: str, place: str) -> WorldPlan:
        die = self._die(name)
        return self.state.route(name, place, points_for(self.state[name], die) if die else None)

    def choices(self) -> object:
        return self._die(self.name or "")

    def status(self) -> str:
        if self.name is None or (die := self._die(self.name)) is None:
            return ""
        points = points_for(self.state[self.name], die)
        return Message.plural(
            "{name} rolled {die}, and has {count} point.",
            "{name} rolled {die}, and has {count} points.",
            count=points,
            name=self.name,
            die=die,
        )

    def commands(self) -> list[Command]:
        commands, name = super().commands(), self.name
        wander_all = partial(self.history.play, "wander_all", seed=self.history.seed)
        everyone = Command(Message("World"), Message("All animals wander"), wander_all)
        if name is None:
            return [*commands, everyone]
        die = self._die(name)
        return [
            *commands,
            Command(name, Message("Wander"), partial(self._wander, name), ("w",)),
            Command(
                Message("The die"), Message("Roll"), partial(self._roll, name), ("d",), die is None
            ),
            *(
                Command(
                    Message("The die"),
                    str(face),
                    partial(self._dice.fall, name, [face]),
                    (str(face),),
                    die is None,
                    face == die,
                )
                for face in FACES
            ),
        ]

    def hint_for_many_moves(self, name: str) -> str:
        if self._die(name) is None:
            return super().hint_for_many_moves(name)
        return Message("Enter, or Play, makes the first: the die pays for one.")

    def carry_out(self, plan: Plan) -> str:
        """A die pays for one move. Any more that the plan needs wait for their own."""
        if (die := self._die(plan.name)) is None:
            return super().carry_out(plan)
        return self.history.play("move", plan.name, plan.actions[0].arguments["path"], rolls=die)

    def _wander(self, name: str) -> str:
        die = self._die(name)
        return self.history.play("wander", name, rolls=die, seed=None if die else self.history.seed)

    def _roll(self, name: str) -> None:
        self._dice.fall(name, roll(generator(None)))

    def _die(self, name: str) -> int | None:
        return faces[0] if (faces := self._dice.of(name)) else None


class WorldSetUp(_OnEidos, PlaceSetUp[World]):
    def palette(self) -> list[Command]:
        return [
            self.adding(Message("Character"), lambda at: Being("Being", self.place_at(at)), "a"),
            self.adding(Message("NPC"), lambda at: Being("NPC", self.place_at(at), "npc")),
            self.adding(Message("Animal"), lambda at: Being("Animal", self.place_at(at), "animal")),
            self.drawing(ADD, Message("Eido"), lambda shape: self.add(Eido("Eido", **shape))),
        ]

    def piece_commands(self, piece: Being | Eido) -> list[Command]:
        if isinstance(piece, Being):
            return []
        return [
            self.click_command(
                piece.name,
                ClickAction(
                    label, Message("Click the other Eido."), partial(self._join, action, piece.name)
                ),
            )
            for label, action in ((Message("Link to…"), "link"), (Message("Cut from…"), "cut"))
        ]

    def chosen_by(self, pointer: Pointer) -> str | None:
        """Each being in an Eido in turn, and then the Eido itself."""
        if pointer.on and pointer.piece is None:
            return pointer.on.name
        eido = self.locate(pointer.at)
        there = [] if eido is None else [*self.pieces_on(eido), eido]
        return next_of(there, self.name) if self.name in there else self.next_under(pointer) or eido

    def shape_of(self, piece: Being | Eido) -> BaseGeometry:
        if isinstance(piece, Being):
            return super().shape_of(piece)
        return shapely.MultiPolygon(
            [shapely.Polygon(ring) for ring in piece.parts or [piece.outline]]
        )

    def placed_at(self, name: str, at: Point) -> Changes:
        if isinstance(piece := self.state[name], Being):
            return super().placed_at(name, at)
        x, y = self.state.position(name)
        shift = partial(shifted, by=tidied((at[0] - x, at[1] - y), piece.outline or piece.parts[0]))
        rings = {"parts": list(map(shift, piece.parts)), "holes": list(map(shift, piece.holes))}
        return {"outline": piece.outline and shift(piece.outline), "wander": None, **rings}

    def _join(self, action: str, name: str, pointer: Pointer) -> str:
        return self.history.set_up(action, name, self.place_at(pointer.at))


TOOLS = Tools(WorldTool, WorldSetUp)
