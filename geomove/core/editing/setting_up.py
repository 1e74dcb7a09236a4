"""Setting up: adding, dragging, changing and removing pieces, by no rule of movement."""

from __future__ import annotations

import dataclasses
import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Container, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, ClassVar, TypeVar

from shapely.geometry.base import BaseGeometry

from geomove.core.checked import Checked
from geomove.core.editing import marks, outlines
from geomove.core.editing.controls import Command, Drag, Feedback, Field, Form, Grip, Pointer
from geomove.core.editing.forms import Lengths, fields_of
from geomove.core.editing.history import EditHistory
from geomove.core.editing.tool import ClickAction, Tool
from geomove.core.errors import ScenarioError
from geomove.core.fields import Point
from geomove.core.state import BaseState
from geomove.core.words import Message

S = TypeVar("S", bound=BaseState[Any])
T = TypeVar("T")
Changes = dict[str, object]

ADD, NEXT_SIDE, PROPERTIES = Message("Add"), Message("Next side"), Message("Properties")


class SetUpTool(Tool[S]):
    """What setting up is in every game. `tracing` is the shape that is being drawn, if one is."""

    # Fields that are no text to type, such as an outline.
    UNTYPED: ClassVar[Collection[str]] = ("outline", "holes", "parts", "line", "circle")

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self.tracing: outlines.Tracing | None = None

    @abstractmethod
    def piece_grips(self) -> Iterator[Grip]: ...

    @abstractmethod
    def shape_of(self, piece: Any) -> BaseGeometry:
        """What to draw round a piece to show that it is chosen, or where it would stand."""

    @abstractmethod
    def dragged_to(self, drag: Drag) -> Changes:
        """The fields of a piece that change when it is dragged."""

    @abstractmethod
    def placed_at(self, name: str, at: Point) -> Changes:
        """The fields that put a copy of a piece there."""

    @abstractmethod
    def palette(self) -> list[Command]:
        """What can be added. The plainest piece has the key "a"."""

    def piece_commands(self, piece: Any) -> list[Command]:
        return []

    def ground_forms(self) -> list[Form]:
        return []

    @property
    def lengths(self) -> Lengths | None:
        return None

    def tidied(self, point: Point, ring: Sequence[Point]) -> Point:
        """A corner that a hand has placed, in figures that are fit to save."""
        return outlines.tidied(point, ring)

    def grips(self) -> list[Grip]:
        if self.tracing:
            return self.tracing.grips()
        if self.armed:
            return []
        return [
            *self.piece_grips(),
            *(outlines.handles(self.state[self.name]) if self.name else ()),
        ]

    def prompt(self) -> Feedback:
        if self.tracing:
            return self.tracing.feedback()
        if self.name is None:
            return Feedback(Message("Add a piece, drag one, or click one to change it."))
        piece = self.state[self.name]
        hint = Message("Drag a handle to reshape it.") if any(outlines.handles(piece)) else ""
        words = Message("{name} is chosen.", name=self.name)
        return Feedback(words, None, marks.outlined(self.shape_of(piece)), hint)

    def commands(self) -> list[Command]:
        if self.tracing:
            return self.tracing.commands()
        if self.name is None:
            return self.palette()
        name, remove = self.name, partial(self.history.set_up, "remove", self.name)
        prompt = Message("Click where the copy should go.")
        copy = ClickAction(Message("Copy"), prompt, partial(self._copy, name))
        return [
            self.click_command(name, copy, "a"),
            Command(name, Message("Remove"), remove, ("delete", "backspace")),
            *self.piece_commands(self.state[name]),
        ]

    def forms(self) -> list[Form]:
        if self.tracing:
            return []
        if self.name is not None:
            return self.piece_forms(self.state[self.name])
        state: Any = self.state
        rules = self.fields_of(state.rules, self.change_rules)
        return [*self.ground_forms(), Form(Message("Rules"), rules, folded=True)]

    def piece_forms(self, piece: Any) -> list[Form]:
        return [Form(PROPERTIES, self.fields_of(piece, self.change))]

    def change_rules(self, **changes: Any) -> str:
        return self.history.set_up("with_rules", **changes)

    @property
    def wants_hover(self) -> bool:
        return self.tracing is not None and bool(self.tracing.points)

    def hover(self, pointer: Pointer) -> Feedback | None:
        return self.tracing.feedback(pointer.at) if self.tracing and self.wants_hover else None

    def drag(self, drag: Drag) -> Feedback | None:
        if self.tracing:
            return None if self.tracing.points else self.tracing.feedback(drag.start, drag.end)
        name, changes = drag.grip.name, self._changes(drag)
        mark = None
        try:
            mark = marks.outlined(self.shape_of(dataclasses.replace(self.state[name], **changes)))
            self.state.replace(name, **changes)
        except ScenarioError as error:
            return Feedback(problem(error), False, mark)
        return Feedback(Message("Let go to put {name} here.", name=name), True, mark)

    def click(self, pointer: Pointer) -> str | None:
        if self.tracing:
            return self.tracing.click(pointer)
        self.name = self.chosen_by(pointer)
        return None

    def chosen_by(self, pointer: Pointer) -> str | None:
        return pointer.on.name if pointer.on else None

    def drop(self, drag: Drag) -> str | None:
        if self.tracing:
            return self.tracing.drop(drag)
        self.name = drag.grip.name
        return self.change(**self._changes(drag))

    def deselect(self) -> None:
        super().deselect()
        self.tracing = None

    def position_changed(self) -> None:
        if self.name not in self.state:
            self.name = None

    def change(self, **changes: Any) -> str | None:
        """Change fields of the chosen piece."""
        assert self.name is not None
        if self.state.replace(self.name, **changes) == self.state:
            return None
        told = self.history.set_up("replace", self.name, **changes)
        if "name" in changes:
            self.name = self.state[changes["name"]].name
        return told

    def adding(self, label: str, make: Callable[[Point], Checked], *keys: str) -> Command:
        """The palette's button for a piece that one click places."""
        prompt = Message("Click where it should go.")
        action = ClickAction(label, prompt, lambda pointer: self.add(make(pointer.at)))
        return self.click_command(ADD, action, *keys)

    def drawing(
        self,
        group: str,
        label: str,
        add: Callable[[dict[str, Any]], str],
        shapes: Sequence[outlines.Shape] = (outlines.OUTLINE,),
        usual: outlines.Shape = outlines.OUTLINE,
    ) -> Command:
        """The palette's button for something that is drawn. `add` is given its shape's fields."""

        def begin() -> None:
            self.deselect()
            self.tracing = outlines.Tracing(shapes, usual, add, self.tidied)

        return Command(group, label, begin)

    def add(self, piece: Any) -> str:
        """Put the piece on the board under a name that is free, and choose it."""
        name = unused_name(piece.name, self.state)
        told = self.history.set_up("add", dataclasses.replace(piece, name=name))
        self.deselect()
        self.name = name
        return told

    def fields_of(self, thing: Checked, change: Callable[..., str | None]) -> list[Field]:
        return list(fields_of(thing, change, self.UNTYPED, self.lengths))

    def _changes(self, drag: Drag) -> Changes:
        if drag.grip.kind in ("corner", "edge"):
            return outlines.reshaped(self.state[drag.grip.name], drag, self.tidied)
        return self.dragged_to(drag)

    def _copy(self, name: str, pointer: Pointer) -> str:
        return self.add(dataclasses.replace(self.state[name], **self.placed_at(name, pointer.at)))


def unused_name(like: str, taken: Container[str]) -> str:
    """
    >>> unused_name("Orc 2", {"Orc", "Orc 2"})
    'Orc 3'
    """
    stem = re.sub(r" \d+$", "", like)
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def next_of(items: Sequence[T], current: object) -> T:
    """The item after `current`, round and round; or else the first."""
    return next(
        (items[(i + 1) % len(items)] for i, x in enumerate(items) if x == current), items[0]
    )


def next_side(sides: Collection[str], side: str) -> str:
    """The next of `sides`. Where there is only one, it makes up another."""
    other = "blue" if side.casefold() == "red" else "red"
    return next_of(sorted(set(sides)), side) if len(set(sides)) > 1 else other


def problem(error: ScenarioError) -> str:
    """What is wrong with a position. Advice on `at` is for mending a file, so it is left out."""
    fault = error.faults[0]
    why = dataclasses.replace(fault, fix="") if fault.field == "at" else fault
    return Message("Not possible: {why}", why=str(why))
