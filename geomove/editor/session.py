"""One game being edited: it takes the pages' requests to a tool, and sends back what to show."""

from __future__ import annotations

import logging
import threading
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import ValidationError

from geomove.core.editing.controls import Act, Command, Feedback
from geomove.core.editing.history import EditHistory
from geomove.core.editing.setting_up import problem
from geomove.core.editing.tool import Tool, tools_for
from geomove.core.errors import GeomoveError, GeomoveWarning, IllegalMove, ScenarioError
from geomove.core.record import Game, Record
from geomove.editor.protocol import Data, Request, Viewer, command_data, form_data, log_data
from geomove.editor.recovery import Offers
from geomove.editor.saving import Keeper

Reply = Data

_SAVE_KEYS = ("s", "ctrl+s")


class Session:
    """Each of the `listeners` is given every reply, and passes it on to its pages."""

    def __init__(self, game: Game, keeper: Keeper, resume: bool | None = None) -> None:
        self.listeners: list[Callable[[Reply], object]] = []
        tools = tools_for(game)
        self.history = EditHistory(game, lambda words: self._send({"wait": words}), tools.last_go)
        self._keeper, self.viewer = keeper, Viewer()
        self._playing, self._setting_up = tools.play(self.history), tools.set_up(self.history)
        self._tool: Tool[Any] = self._playing
        self._notice = Feedback("")
        self._lock = threading.RLock()  # a script may play while the server's thread answers
        self._offers = Offers(self.history, keeper, resume)
        self._kept = self.history.snapshots[-1].game

    def receive(self, message: object) -> None:
        try:
            request = Request.model_validate(message)
        except ValidationError:
            return  # no page of ours sends that
        with self._lock:
            reply: Reply = {"page": request.page, "number": request.number}
            if request.do in ("hover", "drag"):
                self._send(reply | {"preview": self._preview(request)})
            else:
                self._act(partial(self._do, request))
                self._tool.pointer = self._tool.dragged = None
                self._send(reply | {"view": self._view()})

    def take_up(self, game: Game) -> None:
        """Go on from a game that a program has played."""
        with self._lock:
            self._act(partial(self.history.take_up, game))
            self.history.dropped = []
            if self.listeners:
                self._send({"view": self._view()})

    def _send(self, reply: Reply) -> None:
        for listener in self.listeners:
            listener(reply)

    def _preview(self, request: Request) -> Data | None:
        pointer, drag = self.viewer.pointer(request.pointer), self.viewer.drag(request)
        try:
            if request.do == "drag":
                feedback = self._tool.drag(drag) if drag else None
            else:
                feedback = self._tool.hover(pointer) if pointer and not self._tool.armed else None
            return self.viewer.feedback(feedback, alone=drag is not None) if feedback else None
        except Exception as error:
            return self.viewer.feedback(_refusal(error), alone=True)

    def _do(self, request: Request) -> str | None:
        tool, history = self._tool, self.history
        tool.pointer = pointer = self.viewer.pointer(request.pointer)
        tool.dragged = drag = self.viewer.drag(request)
        command = self._command_for(request)
        if request.do != "open" and not (command and command.keys == _SAVE_KEYS):
            self._keeper.forget_warning()
        match request.do:
            case "open":
                self.viewer.open(request.room)
            case "click" if pointer and tool.armed:
                aim, tool.armed = tool.armed, tool.armed if tool.armed.lasting else None
                return aim.act(pointer)
            case "click" if pointer:
                return tool.click(pointer)
            case "drop" if drag:
                return tool.drop(drag)
            case "cancel-drag":
                tool.cancel_drag()
            case "key" | "command" if command:
                return command.act()
            case "set":
                fields = {(f.title, field.name): field for f in tool.forms() for field in f.fields}
                if field := fields.get((request.group, request.label)):
                    return field.change(request.value)
            case "step":
                return history.step_to(request.index)
            case "note":
                history.annotate(request.index, request.value)
            case "go-on" if act := self._next_act():
                return act()
        return None

    def _command_for(self, request: Request) -> Command | None:
        if request.do not in ("key", "command"):
            return None
        named = request.group, request.label
        asked = (
            c for c in self._commands() if request.key in c.keys or (c.group, c.label) == named
        )
        return next((command for command in asked if command.enabled), None)

    def _act(self, act: Act) -> None:
        """Do it, tell the player what came of it, and keep the game safe."""
        shown = self.history.game
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", GeomoveWarning)
            try:
                told = act() or ""
                remarks = (str(w.message) for w in caught if w.category is GeomoveWarning)
                self._notice = Feedback(" ".join(dict.fromkeys([str(told), *remarks])))
            except Exception as error:
                self._notice = _refusal(error)
        if self.history.game is not shown:
            self._tool.position_changed()
        self._keep()

    def _keep(self) -> None:
        """Stepping back through the log loses nothing, so it is the last snapshot that is kept."""
        if (last := self.history.snapshots[-1].game) is self._kept:
            return
        try:
            self._keeper.keep(last)
        except GeomoveError as error:
            self._notice = Feedback(f"There is no recovery file, so save often. {error}", False)
        self._kept = last

    def _view(self) -> Data:
        try:
            return self._tools_view()
        except Exception as error:  # such as a house rule that raises
            self._notice = _refusal(error)
            self._tool.deselect()
            self._tool.hide_overlays()
            return self._tools_view()

    def _tools_view(self) -> Data:
        tool, viewer = self._tool, self.viewer
        standing = (
            Feedback(tool.armed.prompt, hint="Esc gives up.") if tool.armed else tool.prompt()
        )
        controls = {
            "commands": [command_data(command) for command in self._commands()],
            "forms": [form_data(form) for form in tool.forms()],
            "status": str(tool.status()),
        }
        return {
            "scene": viewer.scene(tool.scene(), tool.label_room),
            "prompt": viewer.feedback(standing),
            "grips": viewer.grips(tool.grips()),
            **controls,
            "log": log_data(self.history),
            "notice": {"words": self._notice.words, "legal": self._notice.legal},
            "offer": self._offers.words,
            "setting_up": tool is self._setting_up,
            "wants_hover": tool.wants_hover,
            "goes_on": self._next_act() is not None,
        }

    def _next_act(self) -> Act | None:
        return self._tool.next_act() if self.history.at_end else None

    def _commands(self) -> list[Command]:
        history, keeper = self.history, self._keeper
        game = partial(Command, "Game", place="bar")
        save = "Replace" if keeper.has_warned else "Save"
        return [
            self._mode("Playing", self._playing, True),
            self._mode("Setting up", self._setting_up, isinstance(history.game, Record)),
            *self._tool.commands(),
            game("Let go", self._tool.deselect, ("escape",)),
            game("Undo", history.undo, ("u", "ctrl+z"), history.index > 0),
            game("Redo", history.redo, ("r", "ctrl+y", "ctrl+shift+z"), not history.at_end),
            game(save, self._save, _SAVE_KEYS, leading=not keeper.is_saved(history.game)),
            *self._offers.commands(),
        ]

    def _mode(self, label: str, tool: Tool[Any], enabled: bool) -> Command:
        on = tool is self._tool
        keys = () if on else ("e",)
        return Command("Mode", label, partial(self._use, tool), keys, enabled, on, place="bar")

    def _use(self, tool: Tool[Any]) -> None:
        self._tool.deselect()
        self._tool = tool

    def _save(self) -> str:
        told = self._keeper.save(self.history.game)
        if self._keeper.recovery:
            self._keeper.keep(self._kept)  # under the name that the saved file will look for
        return told if self.history.at_end else f"{told}, without the plays that were undone."


def _refusal(error: Exception) -> Feedback:
    if isinstance(error, IllegalMove):
        return Feedback(f"Not played. {error.verdict}", False)
    if isinstance(error, GeomoveError):
        return Feedback(problem(error) if isinstance(error, ScenarioError) else str(error), False)
    # A page waits for its reply, so even a fault of ours must come back as one.
    logging.getLogger("geomove.editor").error("The editor failed", exc_info=error)
    return Feedback(f"The editor failed, but the game is kept: {error!r}", False)
