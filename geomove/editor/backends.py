"""Finding somewhere to draw: a notebook's widget, or a window."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar
from unittest import mock

import matplotlib as mpl
from matplotlib.backends.registry import BackendFilter, backend_registry
from matplotlib.figure import Figure

F = TypeVar("F", bound=Figure)

_NO_WIDGET = (
    "The editor needs ipympl in a notebook. Run '%pip install ipympl', then restart the kernel "
    "and reload the page."
)
_NO_WINDOW = (
    "The editor has no window to open: Matplotlib's backend is {backend!r}. For a window it needs "
    "a screen, Tk or Qt ('pip install PySide6'), and MPLBACKEND unset. Or use it in JupyterLab, "
    "after 'pip install ipympl jupyterlab'."
)
# The browser sends pointer events no faster than this, in milliseconds.
_THROTTLE = 40


def new_figure(cls: type[F], inches: tuple[float, float]) -> F:
    """A figure on the best canvas there is, without Matplotlib's own keys."""
    settings: dict[str, Any] = {"figsize": inches, "dpi": 100, "layout": "none"}
    settings["facecolor"] = "white"
    if _in_notebook() and not _has_toolkit() and find_spec("ipympl"):
        figure = cls(**settings)
        _put_on_widget(figure)
    else:
        from matplotlib import pyplot

        made: Any = pyplot.figure(FigureClass=cls, **settings)
        figure = made
    # In interactive mode, every change to an artist would ask for a full redraw.
    figure.stale_callback = None
    manager: Any = figure.canvas.manager
    manager.set_window_title("geomove")
    figure.canvas.mpl_disconnect(manager.key_press_handler_id)
    return figure


def in_browser(figure: Figure) -> bool:
    return hasattr(figure.canvas, "get_diff_image")


def is_widget(figure: Figure) -> bool:
    return hasattr(figure.canvas, "header_visible")


def lack(figure: Figure) -> str:
    """What to install before the figure can take the mouse; "" if nothing."""
    if figure.canvas.required_interactive_framework or in_browser(figure):
        return ""
    return _NO_WIDGET if _in_notebook() else _NO_WINDOW.format(backend=mpl.get_backend())


def show(figure: Figure) -> None:
    if is_widget(figure):
        import_module("IPython.display").display(figure.canvas)
    else:
        from matplotlib import pyplot

        pyplot.show(block=True)


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _has_toolkit() -> bool:
    """Whether the notebook has asked for windows, as with `%matplotlib qt`."""
    backend = mpl.get_backend().lower()
    builtin = backend_registry.list_builtin(BackendFilter.INTERACTIVE)  # type: ignore[no-untyped-call]
    return backend in builtin and backend not in ("nbagg", "notebook", "webagg")


def _put_on_widget(figure: Figure) -> None:
    """The widget is kept out of pyplot, so the notebook's other plots stay as they are."""
    # Importing ipympl makes it the backend, and switching back does not restore inline plots.
    with mock.patch.object(mpl, "use"):
        ipympl = import_module("ipympl.backend_nbagg")
    canvas = ipympl.Canvas(figure)
    ipympl.FigureManager(canvas, 0)
    canvas.header_visible = canvas.footer_visible = False
    canvas.toolbar_position, canvas.pan_zoom_throttle = "right", _THROTTLE
