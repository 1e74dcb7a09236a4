"""The tools of a game whose pieces stand on places, such as squares or regions."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.drawable import Drawable, paint
from geomove.core.editing import marks
from geomove.core.editing.controls import Command, Drag, Feedback, Grip, Pointer, Scene
from geomove.core.editing.history import EditHistory
from geomove.core.editing.setting_up import Changes, SetUpTool, next_of
from geomove.core.editing.tool import PLAY, SHOW, Tool
from geomove.core.errors import BadArgument
from geomove.core.fields import Point
from geomove.core.results import Plan
from geomove.core.state import BaseState
from geomove.core.words import Message

S = TypeVar("S", bound=BaseState[Any])
Place = Hashable

TOKEN_RADIUS = 0.46  # of a square, so that the rings round neighbours stay apart
_MOST_SHARING = 12  # pieces in one place that each get a button


class OnPlaces(Tool[S]):
    """What playing and setting up have in common: finding the piece that is meant."""

    @abstractmethod
    def locate(self, point: Point) -> Place | None: ...

    @abstractmethod
    def token(self, place: Any) -> BaseGeometry:
        """The outline of a piece that stands on `place`."""

    def area(self, place: Any) -> BaseGeometry:
        """Where such a piece can be taken hold of."""
        return self.token(place).envelope

    def outline(self, name: str) -> BaseGeometry:
        """A ring round the piece as it is drawn."""
        return self.token(self.state[name].at)

    def next_under(self, pointer: Pointer) -> str | None:
        """The piece that is pointed at or, if one there is chosen already, the next."""
        there = self.pieces_on(self.locate(pointer.at))
        if self.name not in there and pointer.piece in there:
            return pointer.piece
        return next_of(there, self.name) if there else None

    def pieces_on(self, place: Place | None) -> list[str]:
        return [name for name in self.state if self.state[name].at == place]

    def piece_grips(self) -> Iterator[Grip]:
        """One for each place that is occupied. Of several pieces there, it holds the chosen one."""
        holders: dict[Place, str] = {}
        for name in self.state:
            if name == self.name or self.state[name].at not in holders:
                holders[self.state[name].at] = name
        for place, name in holders.items():
            yield Grip("piece", name, area=self.area(place), outline=self.outline(name))


class PlaceTool(OnPlaces[S]):
    """Playing: click a piece, and then where it should go. `goal` is a move shown, not played."""

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self.goal: Place | None = None
        self.shows_reach = True

    @abstractmethod
    def reach(self, name: str) -> Drawable: ...

    @abstractmethod
    def route(self, name: str, place: Any) -> Plan:
        """A plan that has a `path` of places."""

    def choices(self) -> object:
        """All that the player has chosen which bears on `reach`."""
        return None

    def carry_out(self, plan: Plan) -> str:
        return self.history.play(plan)

    def hint_for_many_moves(self, name: str) -> str:
        """What `carry_out` does with a plan of several moves."""
        return Message("Enter, or Play, makes them all.")

    def hide_overlays(self) -> None:
        self.shows_reach = False

    def scene(self) -> Scene:
        name = self.name
        if name is None or not self.shows_reach:
            return super().scene()
        return Scene(
            (self.state, name, self.choices()), lambda canvas: paint(self.reach(name), canvas)
        )

    def grips(self) -> list[Grip]:
        return [] if self.armed else list(self.piece_grips())

    def prompt(self) -> Feedback:
        if self.name is None:
            words = Message("Click a piece to see its reach, or drag it to where it should go.")
            return Feedback(words)
        if self.goal is not None:
            hint: str = Message("Click there again, or press Play.")
            return self._feedback(self.name, self.goal, hint)
        is_shared = len(self.pieces_on(self.state[self.name].at)) > 1
        hint = Message("Click again for the next piece there.") if is_shared else ""
        words = Message("Click where {name} should go.", name=self.name)
        return Feedback(words, None, marks.outlined(self.outline(self.name)), hint)

    def commands(self) -> list[Command]:
        reach = Message("Reach")
        show = Command(SHOW, reach, self._switch_reach, ("v",), on=self.shows_reach, place="bar")
        if self.name is None:
            return [show]
        sharing, here = self.pieces_on(self.state[self.name].at), Message("In this place")
        return [
            show,
            Command(self.name, PLAY, self._go, ("enter",), leading=self.goal is not None),
            *(
                Command(here, name, partial(self.choose, name), on=name == self.name)
                for name in (sharing[:_MOST_SHARING] if len(sharing) > 1 else ())
            ),
        ]

    @property
    def wants_hover(self) -> bool:
        return self.name is not None and self.goal is None

    def hover(self, pointer: Pointer) -> Feedback | None:
        place = self.locate(pointer.at)
        if not self.wants_hover or place is None or self.name in self.pieces_on(place):
            return None
        return self._feedback(self.name or "", place, Message("Click to play it."))

    def drag(self, drag: Drag) -> Feedback | None:
        name, place = drag.grip.name, self.locate(drag.end)
        if place is None or place == self.state[name].at:
            return Feedback(Message("Let go to leave {name} where it is.", name=name))
        return self._feedback(name, place, Message("Let go to look at the move."))

    def click(self, pointer: Pointer) -> str | None:
        place = self.locate(pointer.at)
        there = self.pieces_on(place)
        if self.goal is not None:
            if place == self.goal:
                return self._go()
            self.goal = None
            return None
        if self.name is None or self.name in there or place is None:
            return self.choose(self.next_under(pointer))
        plan = self.route(self.name, place)
        if there and not _is_one_move(plan):
            return self.choose(self.next_under(pointer))
        # A mouse has shown the move on its way there, but a finger has not.
        if pointer.touch or not _is_one_move(plan):
            self.goal = place
            return None
        return self.carry_out(plan)

    def drop(self, drag: Drag) -> str | None:
        told, place = self.choose(drag.grip.name), self.locate(drag.end)
        self.goal = None if place == self.state[drag.grip.name].at else place
        return told

    def cancel_drag(self) -> None:
        self.goal = None

    def deselect(self) -> None:
        super().deselect()
        self.goal = None

    def choose(self, name: str | None) -> str | None:
        if name != self.name:
            self.deselect()
            self.name = name
        reason = getattr(self.reach(name), "reason", "") if name else ""
        return (
            Message("{name} cannot move: {reason}.", name=name, reason=reason) if reason else None
        )

    def _feedback(self, name: str, place: Place, hint: str) -> Feedback:
        plan = self.route(name, place)
        path = getattr(plan, "path", ()) if plan.found else [place]
        centres = [ring.centroid for ring in (self.outline(name), *map(self.token, path))]
        line = marks.trail([(centre.x, centre.y) for centre in centres])
        mark = marks.together(marks.outlined(self.token(place)), line)
        if not plan.found:
            return Feedback(str(plan), False, mark)
        if len(plan.actions) > 1:
            words = Message("Too far for one move: {plan}", plan=str(plan))
            return Feedback(words, False, mark, self.hint_for_many_moves(name))
        return Feedback(str(plan.verdict or plan), True, mark, hint)

    def _go(self) -> str:
        """Play the move that is shown: the one that waits, or else the one to the pointer."""
        place = self.goal
        if place is None and self.pointer is not None:
            place = self.locate(self.pointer.at)
        if self.name is None or place is None:
            raise BadArgument(Message("Click where {name} should go.", name=self.name))
        plan = self.route(self.name, place)
        if not plan.found:
            raise BadArgument(Message("Not played: {why}.", why=plan.reason))
        if not plan.actions:
            raise BadArgument(Message("{name} is already there.", name=self.name))
        return self.carry_out(plan)

    def _switch_reach(self) -> None:
        self.shows_reach = not self.shows_reach


class PlaceSetUp(OnPlaces[S], SetUpTool[S]):
    """Setting up pieces that each stand `at` a place."""

    def shape_of(self, piece: Any) -> BaseGeometry:
        stays = piece.at == self.state[piece.name].at
        return self.outline(piece.name) if stays else self.token(piece.at)

    def dragged_to(self, drag: Drag) -> Changes:
        return {"at": self.place_at(drag.end)}

    def placed_at(self, name: str, at: Point) -> Changes:
        return {"at": self.place_at(at)}

    def chosen_by(self, pointer: Pointer) -> str | None:
        return self.next_under(pointer)

    def place_at(self, point: Point) -> Any:
        if (place := self.locate(point)) is None:
            raise BadArgument(Message("No piece can stand there."))
        return place


def disc(centre: Point, radius: float) -> BaseGeometry:
    return shapely.Point(centre).buffer(radius, quad_segs=8)


def _is_one_move(plan: Plan) -> bool:
    return len(plan.actions) == 1
