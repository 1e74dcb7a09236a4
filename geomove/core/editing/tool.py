"""What the editor asks of whatever gives the pointer its meaning."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from geomove.core.document import Document
from geomove.core.drawable import Drawable, paint
from geomove.core.editing.controls import (
    Act,
    Command,
    Drag,
    Feedback,
    Form,
    Graph,
    Grip,
    LogMark,
    Pointer,
    Scene,
)
from geomove.core.editing.history import EditHistory, MatchTools
from geomove.core.record import Game, record_of
from geomove.core.words import Message

S = TypeVar("S", bound=Drawable)

# Words that several games use.
SHOW = Message.within("a group of buttons", "Show")
PLAY = Message.within("a button", "Play")


@dataclass(frozen=True)
class ClickAction:
    """A command that needs a place on the board. A `lasting` one takes any number of clicks."""

    label: str
    prompt: str
    act: Callable[[Pointer], str | None]
    lasting: bool = False


class Tool(ABC, Generic[S]):
    """One way of using the pointer, such as playing or setting up. `name` is the chosen piece.

    `armed` waits for the next click. `settings` are kept with the game, such as who plays a side.
    While a key is handled, `pointer` and `dragged` say what the mouse is doing. A method that
    changes something may return words to tell the player, or raise a GeomoveError.
    """

    def __init__(self, history: EditHistory) -> None:
        self.history = history
        self.name: str | None = None
        self.armed: ClickAction | None = None
        self.pointer: Pointer | None = None
        self.dragged: Drag | None = None
        self.settings: dict[str, str] = {}

    @property
    def state(self) -> S:
        state: S = self.history.record.now
        return state

    # What is shown.

    @property
    def label_room(self) -> float:
        """A length of the plot that must be drawn wide enough for a word, such as a square."""
        return 1.0

    def scene(self) -> Scene:
        return Scene(self.state, partial(paint, self.state))

    @abstractmethod
    def grips(self) -> list[Grip]:
        """Later ones lie on top of earlier ones."""

    @abstractmethod
    def prompt(self) -> Feedback:
        """The move that waits to be played, or else what the player can do."""

    @abstractmethod
    def commands(self) -> list[Command]: ...

    def forms(self) -> list[Form]:
        return []

    def status(self) -> str:
        """Such as whose turn it is."""
        return ""

    def log_marks(self) -> Mapping[int, LogMark]:
        """By each play's index in the log."""
        return {}

    def graph(self) -> Graph | None:
        """What is drawn under the log."""
        return None

    @property
    def make_sheet(self) -> Callable[[], Document] | None:
        """Makes the printed sheet of what is being set up, if it has one."""
        return None

    # What would happen. These are asked many times a second, and change nothing.

    @property
    def wants_hover(self) -> bool:
        """Whether `hover` has anything to say just now."""
        return False

    def hover(self, pointer: Pointer) -> Feedback | None:
        return None

    @abstractmethod
    def drag(self, drag: Drag) -> Feedback | None: ...

    # What the player does.

    @abstractmethod
    def click(self, pointer: Pointer) -> str | None: ...

    @abstractmethod
    def drop(self, drag: Drag) -> str | None: ...

    def cancel_drag(self) -> None:
        """A drag was given up."""

    def deselect(self) -> None:
        """Forget the chosen piece, and any move that was not played."""
        self.name = self.armed = None

    def position_changed(self) -> None:
        """A play was made or undone."""
        self.deselect()

    def hide_overlays(self) -> None:
        """The scene could not be drawn with them."""

    def next_act(self) -> Act | None:
        """What to do by itself after a pause, such as a bot's go."""
        return None

    def click_command(self, group: str, action: ClickAction, *keys: str) -> Command:
        """A command whose key acts at the pointer, and whose button waits for a click."""
        waiting = self.armed is not None and self.armed.label == action.label

        def act() -> str | None:
            if self.pointer is not None:
                return action.act(self.pointer)
            self.armed = None if waiting else action
            return None

        return Command(group, action.label, act, keys, on=waiting)


class Tools(NamedTuple):
    """What a game's `editor` module offers as `TOOLS`."""

    play: Callable[[EditHistory], Tool[Any]]
    set_up: Callable[[EditHistory], Tool[Any]]
    match: MatchTools | None = None
    review: Callable[[EditHistory], Tool[Any]] | None = None


def tools_for(game: Game) -> Tools:
    tools: Tools = import_module(f"geomove.{record_of(game).start.game}.editor").TOOLS
    return tools
