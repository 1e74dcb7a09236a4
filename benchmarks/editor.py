"""The editor: following the pointer costs at most a fifth of a full redraw of the battle."""

import warnings
from collections.abc import Callable, Iterator
from itertools import cycle

import numpy as np
from matplotlib import pyplot
from matplotlib.backend_bases import KeyEvent, MouseEvent

import geomove as gm
from benchmarks.measure import Figure, seconds
from geomove.editor.editor import Editor

_POINTS = 24


def _mouse(editor: Editor, name: str, point: np.ndarray, button: int | None = None) -> None:
    canvas = editor.figure.canvas
    event = MouseEvent(name, canvas, *editor.ax.transData.transform(point), button)
    canvas.callbacks.process(name, event)


def _sweep(editor: Editor, middle: np.ndarray) -> Callable[[], None]:
    """The pointer goes once round `middle`, by other points each time, so nothing is cached."""
    rng, turns = np.random.default_rng(0), cycle(np.linspace(0, 2 * np.pi, _POINTS, endpoint=False))

    def sweep() -> None:
        for _ in range(_POINTS):
            angle = next(turns) + rng.uniform(0, 2 * np.pi / _POINTS)
            point = middle + rng.uniform(1.5, 4) * np.array([np.sin(angle), np.cos(angle)])
            _mouse(editor, "motion_notify_event", point)

    return sweep


def _following(doing: str, key: str, clicks: int) -> Figure:
    """Press on a formation in the thick of the battle, and after that many `clicks`, sweep.

    The redraw that it is held against is the cheapest: of the battle with nothing chosen.
    """
    battle = gm.example("battle")
    with warnings.catch_warnings(action="ignore", category=gm.GeomoveWarning):
        editor, bare = gm.edit(battle), gm.edit(battle)
    canvas, middle = editor.figure.canvas, np.array(battle["Halberds"].body.centroid.coords[0])
    canvas.callbacks.process("key_press_event", KeyEvent("key_press_event", canvas, key))
    _mouse(editor, "button_press_event", middle, 1)
    for click in range(clicks):
        _mouse(editor, "button_release_event", middle, 1)
        _mouse(editor, "button_press_event", middle + np.array([0, 2 + click]), 1)
    sweep, redraw = seconds(_sweep(editor, middle), bare.figure.canvas.draw, runs=7)
    pyplot.close(editor.figure)
    pyplot.close(bare.figure)
    follow = sweep / _POINTS
    detail = f"{follow * 1000:.1f} ms a pointer event, {redraw * 1000:.0f} ms a redraw"
    return Figure(
        f"editor, {doing}", follow / redraw, "of a full redraw", at_most=0.2, detail=detail
    )


def run() -> Iterator[Figure]:
    pyplot.switch_backend("agg")
    yield _following("laying a link", "escape", clicks=1)
    yield _following("dragging a ghost", "escape", clicks=0)
    yield _following("dragging a piece in set-up", "e", clicks=0)
