"""The picture of docs/editor.md."""

import warnings

from matplotlib.backend_bases import MouseEvent

import geomove as gm


def laying():
    with warnings.catch_warnings(action="ignore", category=gm.GeomoveWarning):
        editor = gm.edit(gm.example("ambush"))
    canvas = editor.figure.canvas
    press, release, move = "button_press_event", "button_release_event", "motion_notify_event"
    knights, ahead, left = (14, 7), (13.2, 9), (9, 9.6)
    for name, point in ((press, knights), (release, knights), (press, ahead), (move, left)):
        button = None if name == move else 1
        event = MouseEvent(name, canvas, *editor.ax.transData.transform(point), button)
        canvas.callbacks.process(name, event)
    return editor.ax


DIAGRAMS = {"editor-laying": laying}
