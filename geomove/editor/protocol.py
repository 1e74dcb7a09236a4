"""What a page may ask."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from geomove.core.editing.controls import Command, Drag, Feedback, Form, Grip, Pointer, Scene
from geomove.core.editing.history import EditHistory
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


class Request(_Strict):
    """The reply repeats `page` and `number`, since one editor may be shown in several places.

    A drag began at `start`. A button or a field is named by its `group` and `label`, and a play
    by its `index` in the log.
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
    group: Text = ""
    label: Text = ""
    value: Text = ""
    index: int = 0


Data = dict[str, object]

_LOG_AROUND = 100  # entries that are sent before the one shown, and after it


class Viewer:
    """Remembers the scene and the grips that the pages have."""

    def __init__(self) -> None:
        self.renderer = Renderer()
        self._scene: Scene | None = None
        self._grips: dict[str, tuple[Grip, Data]] = {}

    def open(self, room: tuple[float, float] | None) -> None:
        """A page has opened or changed its size, so the next scene must be sent whatever it is."""
        self.renderer.room, self._scene = room or self.renderer.room, None

    def scene(self, scene: Scene, label_room: float) -> SceneDrawing | None:
        """None if the pages have it already."""
        if self._scene is not None and self._scene.of == scene.of:
            return None
        before = self._placing()
        drawing, self._scene = self.renderer.scene(scene, label_room), scene
        if self._placing() != before:  # the ground has moved, or changed its size
            self._grips = {}
        return drawing

    def feedback(self, feedback: Feedback, alone: bool = False) -> Data:
        """A feedback that is shown `alone` hides the move that waits to be played."""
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
        return Pointer(self.renderer.to_plot(sent.at), grip, sent.touch)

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


def command_data(command: Command) -> Data:
    return {name: value for name, value in vars(command).items() if name != "act"}


def form_data(form: Form) -> Data:
    fields = [
        {"name": f.name, "value": f.value, "choices": list(f.choices), "example": f.example}
        for f in form.fields
    ]
    return {"title": form.title, "folded": form.folded, "fields": fields}


def log_data(history: EditHistory) -> list[Data]:
    """The start has one entry, however often set-up has changed it."""
    snapshots, now = history.snapshots, history.index
    start = min(now, max(index for index, snapshot in enumerate(snapshots) if snapshot.is_start))
    near = range(max(now - _LOG_AROUND, 0), min(now + _LOG_AROUND, len(snapshots)))
    return [
        {
            "index": index,
            "words": snapshots[index].words,
            "note": entry.play.note if (entry := snapshots[index].entry) else None,
            "when": "earlier" if index < now else "now" if index == now else "later",
        }
        for index in [start, *(index for index in near if not snapshots[index].is_start)]
    ]
