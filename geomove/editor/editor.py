"""The editor: it passes Matplotlib's events to a tool, and keeps the screen up to date."""

from __future__ import annotations

import math
import warnings
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseButton
from matplotlib.figure import Figure

from geomove.core.errors import (
    BadArgument,
    GeomoveError,
    GeomoveWarning,
    IllegalMove,
    ScenarioError,
)
from geomove.core.fields import Point
from geomove.core.reading import FilePath
from geomove.core.record import Record
from geomove.core.state import BaseState, State
from geomove.core.text import brief, counted
from geomove.editor import backends
from geomove.editor.chains import ChainTool
from geomove.editor.history import History
from geomove.editor.places import BoardTool, DungeonTool, WorldTool
from geomove.editor.screen import Screen
from geomove.editor.setting_up import PlaceSetUp, TableSetUp, problem
from geomove.editor.tool import Key, Sketch, Tool, ruling

# For each game, the tool that plays and the one that sets up.
_TOOLS: dict[str, tuple[type[Tool], type[Tool]]] = {
    "formations": (ChainTool, TableSetUp),
    "dungeon": (DungeonTool, PlaceSetUp),
    "eidos": (WorldTool, PlaceSetUp),
    "pawns": (BoardTool, PlaceSetUp),
}
_SHAKE = 5  # pixels that a click may wander before it is a drag
_SAVE = ("s", "ctrl+s")


class Editor:
    """A picture that takes the mouse. `record` holds what was done, and `now` where it led."""

    def __init__(self, state: State | Record, path: FilePath | None = None) -> None:
        if not isinstance(state, BaseState | Record):
            raise BadArgument(f"{brief(state)} cannot be edited. Give a state or a Record.")
        self._history = History(state if isinstance(state, Record) else Record(state), path)
        self._screen = Screen(self._sketch)
        self._setting_up = False
        self._tool = self._new_tool()
        self._shown, self._notice = self.record, Sketch("")
        self._pressed: tuple[Point, Point] | None = None  # in pixels, and on the plot
        self._waiting: deque[Callable[[], object]] = deque()
        handlers: dict[Any, Callable[[Any], object]] = {
            "button_press_event": self._press,
            "motion_notify_event": self._move,
            "button_release_event": self._release,
            "figure_leave_event": self._leave,
            "key_press_event": self._key,
            "resize_event": lambda _: self._refresh(),
        }
        for name, handler in handlers.items():
            # Matplotlib holds a partial strongly, so the editor lives as long as its figure.
            self.figure.canvas.mpl_connect(name, partial(self._in_turn, handler))
        self._refresh()
        if lack := backends.lack(self.figure):
            warnings.warn(lack, GeomoveWarning, stacklevel=3)
        elif backends.is_widget(self.figure):
            self.show()

    @property
    def record(self) -> Record:
        """All that has been played. Set it to go on from another record of the same start."""
        return self._history.record

    @record.setter
    def record(self, record: Record) -> None:
        if not isinstance(record, Record) or record.start != self.record.start:
            raise BadArgument("Give a Record with the same start, or open another editor.")
        self._history.go_on_from(record)
        self._act(lambda: None)

    @property
    def now(self) -> Any:
        return self.record.now

    @property
    def figure(self) -> Figure:
        return self._screen.figure

    @property
    def ax(self) -> Axes:
        return self._screen.ax

    def show(self) -> None:
        """Open the window, and return when it is closed. In a notebook, show it once more."""
        if lack := backends.lack(self.figure):
            raise GeomoveError(lack)
        backends.show(self.figure)

    def __repr__(self) -> str:
        return f"<Editor of {self.now.game}: {counted(len(self.record.plays), 'play')}>"

    def _in_turn(self, handler: Callable[[Any], object], event: Any) -> None:
        """One event at a time: a window delivers more while it shows that we are busy."""
        self._waiting.append(partial(handler, event))
        if len(self._waiting) > 1:
            return
        try:
            while self._waiting:
                self._waiting[0]()
                self._waiting.popleft()
        finally:
            self._waiting.clear()

    def _press(self, event: Any) -> None:
        point = self._tool.pointer = self._point(event)
        # A browser reports a double click on top of its two presses.
        if point is None or (event.dblclick and backends.in_browser(self.figure)):
            return
        self._history.forget_warning()
        if event.button == MouseButton.RIGHT:
            self._command("enter")
        elif event.button == MouseButton.LEFT:
            self._tool.grip = None
            self._act(partial(self._tool.click, point))
            self._pressed = ((event.x, event.y), point) if self._tool.holds(point) else None

    def _move(self, event: Any) -> None:
        tool, was = self._tool, self._tool.pointer
        tool.pointer = self._point(event)
        if self._pressed and math.dist(self._pressed[0], (event.x, event.y)) > _SHAKE:
            tool.grip = self._pressed[1]
        if tool.pointer != was and (tool.name is not None or tool.grip):
            self._screen.follow()

    def _release(self, event: Any) -> None:
        if self._pressed is None or event.button != MouseButton.LEFT:
            return
        (pixel, start), self._pressed = self._pressed, None
        tool, point = self._tool, self._point(event)
        if tool.grip is None and math.dist(pixel, (event.x, event.y)) <= _SHAKE:
            return
        tool.grip, tool.pointer = start, point

        def drop() -> str | None:
            try:
                return None if point is None else tool.drop(point)
            finally:
                tool.grip = None

        self._act(drop)

    def _leave(self, _: Any) -> None:
        # A browser does not report a release outside the picture.
        self._pressed = self._tool.grip = self._tool.pointer = None
        self._screen.follow()

    def _key(self, event: Any) -> None:
        if event.key not in (*_SAVE, "control"):
            self._history.forget_warning()
        if (point := self._point(event)) is not None:
            self._tool.pointer = point
        self._command(event.key)

    def _command(self, name: str) -> None:
        if key := next((key for key in self._keys() if name in key.names), None):
            self._act(partial(key.act, name))

    def _keys(self) -> list[Key]:
        history, mode = self._history, "play" if self._setting_up else "set up"
        return [
            *self._tool.keys(),
            Key(("escape",), "esc: let go", lambda _: self._restart()),
            Key(("u", "ctrl+z"), "u: undo", lambda _: history.undo()),
            Key(("r", "ctrl+y", "ctrl+Z"), "r: redo", lambda _: history.redo()),
            Key(_SAVE, "s: save" + " (not saved yet)" * history.unsaved, lambda _: history.save()),
            Key(("e",), f"e: {mode}", lambda _: self._restart(switch=True)),
        ]

    def _restart(self, switch: bool = False) -> None:
        self._setting_up ^= switch
        pointer, self._tool, self._pressed = self._tool.pointer, self._new_tool(), None
        self._tool.pointer = pointer

    def _new_tool(self) -> Tool:
        return _TOOLS[self.now.game][self._setting_up](self._history, self._screen.hold_on)

    def _act(self, action: Callable[[], str | None]) -> None:
        try:
            self._notice = Sketch(action() or "")
        except GeomoveError as error:
            self._notice = _refusal(error)
        if self.record is not self._shown:
            self._shown, self._tool, self._pressed = self.record, self._tool.next(), None
        self._refresh()

    def _refresh(self) -> None:
        labels = [key.label for key in self._keys()]
        self._screen.refresh(self._tool.scene, self._notice, labels)

    def _sketch(self) -> Sketch:
        try:
            return self._tool.sketch()
        except GeomoveError as error:
            return _refusal(error)

    def _point(self, event: Any) -> Point | None:
        """Where an event is on the plot; None outside, or while the toolbar pans or zooms."""
        if event.inaxes is not self.ax or self.figure.canvas.widgetlock.locked():
            return None
        return float(event.xdata), float(event.ydata)


def _refusal(error: GeomoveError) -> Sketch:
    if isinstance(error, IllegalMove):
        return Sketch(f"Not played. {ruling(error.verdict)}", False)
    return Sketch(problem(error) if isinstance(error, ScenarioError) else str(error), False)
