"""What the editor asks of whatever interprets the mouse."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist

from geomove.core.draw.canvas import Canvas
from geomove.core.drawable import Drawable
from geomove.core.fields import Point
from geomove.core.text import listed
from geomove.core.verdict import Verdict
from geomove.editor.history import History


@dataclass(frozen=True)
class Sketch:
    """`words`, green if `legal` and red if not, and what to `paint` in the same colour."""

    words: str
    legal: bool | None = None
    paint: Callable[[Canvas, str], list[Artist]] | None = None


@dataclass(frozen=True)
class Key:
    """`act` is given whichever of the `names` was pressed, and may return words to show."""

    names: tuple[str, ...]
    label: str
    act: Callable[[str], str | None]


class Tool(ABC):
    """One way of using the mouse on one position; after each play there is a new tool.

    `pointer` is a point of the plot, or None. `grip` is where a drag began, while it lasts.
    """

    def __init__(self, history: History, hold_on: Callable[[str], None]) -> None:
        self.history, self.hold_on = history, hold_on
        self.state: Any = history.now
        self.scene: Drawable = self.state
        self.name: str | None = None
        self.pointer: Point | None = None
        self.grip: Point | None = None

    @abstractmethod
    def sketch(self) -> Sketch:
        """What would happen with the pointer where it is."""

    @abstractmethod
    def click(self, point: Point) -> str | None: ...

    @abstractmethod
    def holds(self, point: Point) -> bool:
        """Whether a drag from `point` would carry the chosen piece."""

    @abstractmethod
    def drop(self, point: Point) -> str | None: ...

    @abstractmethod
    def keys(self) -> list[Key]: ...

    def next(self) -> Tool:
        """The tool for the position that the history has now."""
        tool = type(self)(self.history, self.hold_on)
        tool.pointer = self.pointer
        return tool


def ruling(verdict: Verdict) -> str:
    """A verdict in few words: the first reason in full, and the other rules by their ids."""
    if verdict.legal:
        return f"Legal: {verdict._told()}".replace("\n  ", "\n").replace("\n", ". ")
    first = verdict.violations[0]
    others = listed(sorted(verdict.broken - {first.rule}))
    return f"Illegal: {first}" + f"; also {others}" * bool(others)
