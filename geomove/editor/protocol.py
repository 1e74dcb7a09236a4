"""What a page may ask, and the plain data that it is sent."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from geomove.core.editing.controls import (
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
from geomove.core.editing.history import EditHistory
from geomove.core.language import current_language
from geomove.core.words import Message, Phrase
from geomove.editor.rendering import Renderer, SceneDrawing

Text = Annotated[str, Field(max_length=20_000)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Pixels = Annotated[float, Field(ge=10, le=20_000)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class PagePointer(_Strict):
    """A point of the page's board, and the key of the grip that it is `on`."""

    at: tuple[Coordinate, Coordinate]
    on: Text | None = None
    touch: bool = False
    shift: bool = False
    double: bool = False


class Request(_Strict):
    """The reply repeats `page` and `number`, since one editor may be shown in several places.

    A drag began at `start`. A button or a field is named by its `id`, and a play by its `index` in
    the log.
    """

    do: Literal[
        "open", "hover", "drag", "click", "drop", "cancel-drag", "key", "command", "set", "step",
        "note", "go-on",
    ]  # fmt: skip
    page: Text = ""
    number: int = 0
    room: tuple[Pixels, Pixels] | None = None
    pointer: PagePointer | None = None
    start: PagePointer | None = None
    key: Text = ""
    id: Text = ""
    value: Text = ""
    index: int = 0


Data = dict[str, object]

_LOG_AROUND = 100  # entries that are sent before the one shown, and after it

# The page's own words, which it looks up by their English.
_PAGE_WORDS = (
    Message("The board"),
    Message("Zoom in (+)"),
    Message("Zoom out (−)"),
    Message("Fit"),
    Message("Show the whole board (0)"),
    Message("Legend"),
    Message("Full screen"),
    Message("Log"),
    Message("A note on this play"),
    Message("Working…"),
    Message("Python is busy, or has stopped. If it has, open the editor again: the game is kept."),
    Message("The editor has stopped. Open it again to take the game up."),
    Message("Trace"),
    Message("Photograph…"),
    Message("Corners"),
    Message("Take away"),
    Message("How strongly the photograph shows"),
    Message("Done"),
    Message("Drag each pin to that corner of the table."),
    Message("Those four points are no table's corners. Drag each pin to its own."),
    Message("That is no picture that this browser can show. Choose a JPEG or a PNG."),
    Message("top left"),
    Message("top right"),
    Message("bottom right"),
    Message("bottom left"),
)


class Viewer:
    """Remembers the scene and the grips that the pages have."""

    def __init__(self) -> None:
        self.renderer = Renderer()
        self._shown: object = None
        self._grips: dict[str, tuple[Grip, Data]] = {}

    def open(self, room: tuple[float, float] | None) -> None:
        """A page has opened or changed its size, so the next scene must be sent whatever it is."""
        self.renderer.room, self._shown = room or self.renderer.room, None

    def scene(self, scene: Scene, label_room: float) -> SceneDrawing | None:
        """None if the pages have it already."""
        if self._shown == (shown := (scene.of, current_language().code)):
            return None
        before = self._placing()
        drawing, self._shown = self.renderer.scene(scene, label_room), shown
        if self._placing() != before:  # the ground has moved, or changed its size
            self._grips = {}
        return drawing

    def feedback(self, feedback: Feedback, alone: bool = False) -> Data:
        """Feedback that is shown `alone` hides the move that waits to be played."""
        words = {"words": str(feedback.words), "legal": feedback.legal, "hint": str(feedback.hint)}
        return {
            **words,
            "drawing": self.renderer.feedback(feedback),
            "alone": alone,
            "twist": feedback.twist,
        }

    def grips(self, grips: Iterable[Grip]) -> list[Data]:
        known, self._grips = self._grips, {}
        for grip in grips:
            key = f"{grip.kind} {grip.part} {grip.name}"
            is_known = key in known and known[key][0] == grip
            self._grips[key] = known[key] if is_known else (grip, self._grip_data(key, grip))
        return [data for _, data in self._grips.values()]

    def pointer(self, sent: PagePointer | None) -> Pointer | None:
        if sent is None:
            return None
        grip = self._grips[sent.on][0] if sent.on in self._grips else None
        return Pointer(self.renderer.to_plot(sent.at), grip, sent.touch, sent.shift, sent.double)

    def drag(self, request: Request) -> Drag | None:
        """None if nothing is dragged, or if what was has gone since."""
        start, end = self.pointer(request.start), self.pointer(request.pointer)
        return Drag(start.on, start.at, end.at) if start and start.on and end else None

    def _placing(self) -> object:
        """Two points fix both where the ground lies on the board and its scale."""
        return self.renderer.to_board((0, 0)), self.renderer.to_board((1, 1))

    def _grip_data(self, key: str, grip: Grip) -> Data:
        renderer = self.renderer
        return {
            "key": key,
            "kind": grip.kind,
            "area": renderer.path(grip.area),
            "outline": renderer.path(grip.outline),
            "at": grip.at and renderer.to_board(grip.at),
            "pivot": grip.pivot and renderer.to_board(grip.pivot),
        }


def key_of(*texts: str) -> str:
    """An id that is the same in every language, and never the same for our words and a name.

    >>> key_of(Message("Flee")) == key_of("Flee")
    False
    """
    return json.dumps([[isinstance(text, Phrase), text] for text in texts])


def page_words() -> dict[str, str]:
    return {words.id: str(words) for words in _PAGE_WORDS if str(words) != words.id}


def command_data(command: Command) -> Data:
    return {name: value for name, value in vars(command).items() if name != "act"} | {
        "id": key_of(command.group, command.label),
        "group_id": key_of(command.group),
        "group": str(command.group),
        "label": str(command.label),
    }


def form_data(form: Form) -> Data:
    """Each of a field's choices is its value, which is English, and then its label."""
    fields = [
        {
            "id": key_of(form.title, field.name),
            "name": str(field.name),
            "value": field.value,
            "choices": [[choice, str(choice)] for choice in field.choices],
            "example": str(field.example),
            "has_lines": field.has_lines,
        }
        for field in form.fields
    ]
    title = {"id": key_of(form.title), "title": str(form.title)}
    return title | {"folded": form.folded, "fields": fields}


def log_data(history: EditHistory, marks: Mapping[int, LogMark]) -> list[Data]:
    """The start has one entry, however often set-up has changed it."""
    snapshots, now = history.snapshots, history.index
    start = min(now, history.start_index)
    near = range(max(now - _LOG_AROUND, 0), min(now + _LOG_AROUND, len(snapshots)))
    return [
        {
            "index": index,
            "words": str(snapshots[index].words),
            "note": entry.play.note if (entry := snapshots[index].entry) else None,
            "mark": _mark_data(marks.get(index)),
            "when": "earlier" if index < now else "now" if index == now else "later",
        }
        for index in [start, *(index for index in near if not snapshots[index].is_start)]
    ]


def graph_data(graph: Graph, marks: Mapping[int, LogMark], now: int) -> Data:
    points = [
        {
            "index": index,
            "shares": shares,
            "mark": _mark_data(marks.get(index)),
            "now": index == now,
        }
        for index, shares in graph.shares.items()
    ]
    return {"words": str(graph.words), "colours": graph.colours, "points": points}


def _mark_data(mark: LogMark | None) -> Data | None:
    return None if mark is None else vars(mark) | {"words": str(mark.words)}
