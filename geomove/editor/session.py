"""One game being edited: it takes the pages' requests to a tool, and sends back what to show."""

from __future__ import annotations

import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from geomove.core.editing.controls import Act, Command, Feedback, Pointer
from geomove.core.editing.history import EditHistory
from geomove.core.editing.setting_up import problem
from geomove.core.editing.tool import ClickAction, Tool, tools_for
from geomove.core.errors import GeomoveError, GeomoveWarning, IllegalMove, ScenarioError
from geomove.core.options import Options
from geomove.core.record import Game
from geomove.core.words import Message
from geomove.editor import protocol
from geomove.editor.protocol import Data, Request, Viewer, key_of
from geomove.editor.recovery import Recovery
from geomove.editor.saving import Content, Question, SaveFile

Reply = Data

# As in a picture: lengths are in the table's own unit alone, and the rules' ids are left out.
_WORDING = Options()


class Session:
    """Each of the `listeners` is given every reply, and passes it on to its pages."""

    def __init__(self, file: SaveFile, resume: bool | None = None) -> None:
        self.listeners: list[Callable[[Reply], object]] = []
        tools = tools_for(file.opened)
        self.history = EditHistory(file.opened, self._announce_wait, tools.match)
        self.viewer = Viewer()
        self._file = file
        self._playing, self._setting_up = tools.play(self.history), tools.set_up(self.history)
        self._reviewing = tools.review(self.history) if tools.review else None
        self._tool: Tool[Any] = self._playing
        self._notice = Feedback("")
        self._question: Question | None = None
        self._lock = threading.RLock()  # a script may play while the server's thread answers
        self._recovery = Recovery(self.history, file, self._playing.settings)
        if resume is not False:
            self._act(partial(self._recovery.look_back, bool(resume)))

    def receive(self, message: object) -> None:
        try:
            request = Request.model_validate(message)
        except ValidationError:
            return  # no page of ours sends that
        with self._lock, _WORDING.spoken():
            reply: Reply = {"page": request.page, "number": request.number}
            if request.do in ("hover", "drag"):
                self._send(reply | {"preview": self._preview(request)})
            else:
                self._act(partial(self._do, request))
                self._tool.pointer = self._tool.dragged = None
                self._send(reply | {"view": self._view()})

    def take_up(self, game: Game) -> None:
        """Go on from a game that a program has played."""
        with self._lock, _WORDING.spoken():
            self._act(partial(self.history.take_up, game))
            if self.listeners:
                self._send({"view": self._view()})

    def _send(self, reply: Reply) -> None:
        for listener in self.listeners:
            listener(reply)

    def _announce_wait(self, words: str) -> None:
        self._send({"wait": str(words)})

    # Answering a request.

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
        if request.do not in ("open", "go-on"):  # which are no answer, since the page sends them
            self._question = None
        match request.do:
            case "open":
                self.viewer.open(request.room)
                return None if self._notice.legal is False else self._notice.words
            case "click" if pointer and tool.armed:
                return self._click_for(tool.armed, pointer)
            case "click" if pointer:
                return tool.click(pointer)
            case "drop" if drag:
                return tool.drop(drag)
            case "cancel-drag":
                tool.cancel_drag()
            case "key" | "command" if command:
                return command.act()
            case "set":
                fields = {key_of(f.title, one.name): one for f in tool.forms() for one in f.fields}
                if field := fields.get(request.id):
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
        asked = (
            command
            for command in self._commands()
            if request.key in command.keys or key_of(command.group, command.label) == request.id
        )
        return next((command for command in asked if command.enabled), None)

    def _click_for(self, action: ClickAction, pointer: Pointer) -> str | None:
        """A click that is refused leaves the action armed, to try another place."""
        told = action.act(pointer)
        self._tool.armed = action if action.lasting else None
        return told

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
        if not self._can_use(self._tool):
            self._use(self._playing)
        if self.history.game is not shown:
            self._tool.position_changed()
        try:
            remark = self._recovery.keep()
        except GeomoveError as error:
            remark = Message("There is no recovery file, so save often. {why}", why=str(error))
        self._notice = Feedback(f"{self._notice.words} {remark}".strip(), self._notice.legal)

    def _next_act(self) -> Act | None:
        return self._tool.next_act() if self.history.at_end else None

    # What the pages show.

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
        armed = tool.armed and Feedback(tool.armed.prompt, hint=Message("Esc gives up."))
        prompt, marks, graph = armed or tool.prompt(), tool.log_marks(), tool.graph()
        controls = {
            "commands": list(map(protocol.command_data, self._commands())),
            "forms": list(map(protocol.form_data, tool.forms())),
            "status": str(tool.status()),
        }
        return {
            "scene": viewer.scene(tool.scene(), tool.label_room),
            "prompt": viewer.feedback(prompt),
            "grips": viewer.grips(tool.grips()),
            **controls,
            "log": protocol.log_data(self.history, marks),
            "graph": graph and protocol.graph_data(graph, marks, self.history.index),
            "notice": {"words": str(self._notice.words), "legal": self._notice.legal},
            "words": protocol.page_words(),
            "setting_up": tool is self._setting_up,
            "wants_hover": tool.wants_hover,
            "goes_on": self._next_act() is not None,
        }

    def _commands(self) -> list[Command]:
        history = self.history
        game = partial(Command, Message("Game"), place="bar")
        is_saved = self._to_save is self._file.saved
        return [
            *self._modes(),
            *self._tool.commands(),
            *self._sheet_button(),
            *self._answers(),
            *self._recovery.commands(),
            game(Message("Let go"), self._tool.deselect, ("escape",)),
            game(Message("Undo"), history.undo, ("u", "ctrl+z"), history.index > 0),
            game(
                Message("Redo"), history.redo, ("r", "ctrl+y", "ctrl+shift+z"), not history.at_end
            ),
            game(Message("Save"), self._save, ("s", "ctrl+s"), leading=not is_saved),
        ]

    def _modes(self) -> Iterator[Command]:
        """A mode's key leads to it from playing, and back again."""
        now = self._tool
        others = [
            (Message("Setting up"), self._setting_up, "e"),
            (Message.within("a button", "Review"), self._reviewing, "i"),
        ]
        back = next((key for _, tool, key in others if tool is now), "")
        for label, tool, key in [(Message("Playing"), self._playing, back), *others]:
            if tool is not None:
                use, keys = partial(self._use, tool), () if tool is now else (key,)
                may, on = self._can_use(tool), tool is now
                yield Command(Message("Mode"), label, use, keys, may, on, place="bar")

    def _can_use(self, tool: Tool[Any]) -> bool:
        if tool is self._setting_up:
            return self.history.can_set_up
        return tool is self._playing or self.history.has_plays

    def _use(self, tool: Tool[Any]) -> None:
        self._tool.deselect()
        self._tool = tool

    # Saving.

    @property
    def _to_save(self) -> Game:
        """A step back in a review only looks, and undoes nothing."""
        return self.history.last if self._tool is self._reviewing else self.history.game

    def _save(self) -> str | None:
        path = self._file.target(self._to_save)
        self._question = self._file.question(self._to_save, path)
        return Message("Not saved yet.") if self._question else self._write(path)

    def _sheet_button(self) -> list[Command]:
        if (make_sheet := self._tool.make_sheet) is None:
            return []

        def save() -> str:
            self._announce_wait(Message("Drawing the sheet…"))
            return Message("Saved to {file}.", file=str(self._file.write_sheet(make_sheet())))

        return [Command(Message("To print"), Message("Save the sheet"), save)]

    def _answers(self) -> list[Command]:
        if self._question is None:
            return []
        answer, new = (
            partial(Command, self._question.words, place="question"),
            self._file.new_path(),
        )
        return [
            answer(Message("Replace"), partial(self._replace, self._question.path), guarded=True),
            answer(Message("Save as {file}", file=new.name), partial(self._write, new)),
            answer(Message("Cancel"), lambda: None),
        ]

    def _replace(self, path: Path) -> str:
        held = self._file.held_in(path)
        if held is not None and self._file.count_plays(Content.of(held)):
            self._recovery.set_aside(held)
        return self._write(path)

    def _write(self, path: Path) -> str:
        self._file.write(game := self._to_save, path)
        self._recovery.files.follow(game, self._file.path)
        if game is self.history.last:
            return Message("Saved to {file}.", file=str(path))
        return Message("Saved to {file}, without the plays that were undone.", file=str(path))


def _refusal(error: Exception) -> Feedback:
    if isinstance(error, IllegalMove):
        return Feedback(Message("Not played. {why}", why=str(error.verdict)), False)
    if isinstance(error, GeomoveError):
        return Feedback(problem(error) if isinstance(error, ScenarioError) else str(error), False)
    # A page waits for its reply, so even a fault of ours must come back as one.
    logging.getLogger("geomove.editor").error("The editor failed: %r", error, exc_info=error)
    return Feedback(
        Message("The editor failed, but the game is kept: {why}", why=repr(error)), False
    )
