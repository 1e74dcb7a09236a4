"""A hand on an editor, which sends its session what a page would. The tests use it too."""

import json
import math

import shapely

from geomove.editor.editor import session_of

_HANDLE = 8  # units of the board within which a handle is hit


class Hand:
    """Points are those of the game's plot. `view` and `preview` are what a page would show."""

    def __init__(self, editor):
        self.editor, self.view, self.preview = editor, {}, None
        self._to_board = session_of(editor).viewer.renderer.to_board
        self._pointer = self._start = None
        session_of(editor).listeners.append(self._hear)
        self.send("open", room=(900, 520))

    def send(self, do, **request):
        session_of(self.editor).receive({"do": do, **request})

    def point(self, point, over_ground=False):
        self._pointer = {"at": self._to_board(point)} if over_ground else self._at(point)
        self.send("drag" if self._start else "hover", pointer=self._pointer, start=self._start)

    def click(self, *points, **how):
        for point in points:
            self._pointer = self._at(point)
            self.send("click", pointer=self._pointer | how)

    def hold(self, point):
        self._start = self._pointer = self._at(point)

    def drop(self, point):
        self._pointer = self._at(point)
        self.send("drop", start=self._start, pointer=self._pointer)
        self._start = None

    def drag(self, start, end):
        self.hold(start)
        self.drop(end)

    def turn_to(self, point):
        """Drag the turn handle there."""
        [handle] = [grip for grip in self.view["grips"] if grip["kind"] == "turn"]
        self._start = {"at": handle["at"], "on": handle["key"]}
        self.drop(point)

    def type(self, *keys):
        for key in keys:
            self.send("key", key=key, pointer=self._pointer, start=self._start)

    def press(self, label, group=""):
        """Press the one button of that label, in the group whose name holds `group`."""
        [button] = [
            command
            for command in self.view["commands"]
            if command["label"] == label and group in command["group"]
        ]
        self.send("command", id=button["id"])

    def fill(self, form, name, text):
        self.send("set", id=self._fields(form)[name]["id"], value=text)

    def fields(self, title):
        return {name: field["value"] for name, field in self._fields(title).items()}

    def buttons(self, group):
        return [c["label"] for c in self.view["commands"] if c["group"] == group and c["enabled"]]

    @property
    def verdict(self):
        """Whether what is shown is legal, and its words."""
        shown = self.preview or self.view["prompt"]
        return shown["legal"], shown["words"]

    @property
    def questions(self):
        return [*{c["group"]: None for c in self.view["commands"] if c["place"] == "question"}]

    @property
    def notice(self):
        return self.view["notice"]["words"]

    @property
    def plays(self):
        return [(play.action, dict(play.arguments)) for play in self.editor.record.plays]

    def _hear(self, reply):
        reply = json.loads(json.dumps(reply, allow_nan=False))
        self.view, self.preview = reply.get("view", self.view), reply.get("preview")

    def _fields(self, title):
        [form] = [form for form in self.view["forms"] if form["title"] == title]
        return {field["name"]: field for field in form["fields"]}

    def _at(self, point):
        at = self._to_board(point)
        grips = [grip for grip in self.view["grips"] if grip["kind"] != "turn"]
        hit = (grip["key"] for grip in reversed(grips) if _holds(grip, at))
        return {"at": at, "on": next(hit, None)}


def _holds(grip, at):
    if grip["at"] or grip["kind"] == "ground":
        return not grip["at"] or math.dist(grip["at"], at) < _HANDLE
    rings = [
        [tuple(map(float, p.split(","))) for p in ring.split()]
        for ring in grip["area"].split("M")[1:]
    ]
    return sum(shapely.contains_xy(shapely.Polygon(ring), *at) for ring in rings) % 2 == 1
