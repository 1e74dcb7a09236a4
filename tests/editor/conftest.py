"""A hand on the mouse and keyboard, made of synthetic Matplotlib events."""

import numpy as np
import pytest
from matplotlib.backend_bases import KeyEvent, LocationEvent, MouseEvent
from matplotlib.colors import same_color

import geomove as gm
from geomove.core.draw.look import COLOUR


class Hand:
    def __init__(self, editor):
        self.editor, self.canvas, self._pixel = editor, editor.figure.canvas, (0, 0)

    def _mouse(self, name, point, button=None):
        self._pixel = self.editor.ax.transData.transform(point)
        self.canvas.callbacks.process(name, MouseEvent(name, self.canvas, *self._pixel, button))

    def point(self, point):
        self._mouse("motion_notify_event", point)

    def press(self, point, button=1):
        self._mouse("button_press_event", point, button)

    def release(self, point, button=1):
        self._mouse("button_release_event", point, button)

    def click(self, *points, button=1):
        for point in points:
            self.point(point)
            self.press(point, button)
            self.release(point, button)

    def drag(self, start, end):
        self.press(start)
        self.point(end)
        self.release(end)

    def leave(self):
        name = "figure_leave_event"
        self.canvas.callbacks.process(name, LocationEvent(name, self.canvas, -5, -5))

    def type(self, *keys):
        for key in keys:
            event = KeyEvent("key_press_event", self.canvas, key, *self._pixel)
            self.canvas.callbacks.process("key_press_event", event)

    def _text(self, gid):
        return next(text for text in self.editor.figure.artists if text.get_gid() == gid)

    def reads(self, gid):
        """The words of the "verdict", the "notice" or the "keys"."""
        return " ".join(self._text(gid).get_text().split())

    @property
    def light(self):
        colours = {"green": COLOUR.legal, "red": COLOUR.illegal, "black": COLOUR.ink}
        shown = self._text("verdict").get_color()
        return next(name for name, colour in colours.items() if same_color(shown, colour))

    @property
    def pixels(self):
        return np.array(self.canvas.buffer_rgba())

    @property
    def plays(self):
        return [(play.action, dict(play.arguments)) for play in self.editor.record.plays]


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Opens an editor, in an empty folder, and gives a Hand on it."""
    monkeypatch.chdir(tmp_path)

    def opened(state, path=None):
        with pytest.warns(gm.GeomoveWarning, match="ipympl"):
            return Hand(gm.edit(state, path))

    return opened


@pytest.fixture
def table():
    #        WWW       W  Wolves (red) at (12, 8), facing south
    #
    #     SSS    BBBB  S  Spears (blue) at (10, 5), and B, Bows (blue), at (16, 5), facing north
    return gm.Table(
        (20, 14),
        [
            gm.Formation("Spears", "blue", (10, 5), 0, 3, 2, move=3),
            gm.Formation("Bows", "blue", (16, 5), 0, 4, 1, move=3),
            gm.Formation("Wolves", "red", (12, 8), 180, 3, 3, move=3),
        ],
        [gm.Terrain("Rock", [(1, 10), (3, 10), (3, 12), (1, 12)])],
    )
