"""A progress bar for a terminal, a notebook or a log."""

from __future__ import annotations

import time
from importlib import import_module
from typing import Any

from rich import progress
from rich.console import Console

_REDRAW_SECONDS = 0.25
_LOG_SECONDS = 30.0


class Bar:
    """It is redrawn only by `show`: a thread of its own would make forking workers unsafe."""

    def __init__(self, title: str, total: int | None, done: int) -> None:
        self._console = Console(stderr=True)
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(elapsed_when_finished=True),
            console=self._console,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task(title, total=total, completed=done)
        self._shown = time.monotonic()
        self._cell: Any = None
        self._live = False
        if self._console.is_jupyter:
            # Rich would use a widget, which needs ipywidgets and is blank in a saved notebook.
            self._cell = import_module("IPython.display").display(self._bar, display_id=True)
        elif self._console.is_interactive:
            self._live = True
            self._bar.start()

    def show(self, done: int) -> None:
        pause = _REDRAW_SECONDS if self._live or self._cell else _LOG_SECONDS
        if time.monotonic() - self._shown >= pause:
            self._draw(done)

    def close(self, done: int, finished: bool) -> None:
        if finished:
            self._bar.update(self._task, total=done)
        self._draw(done)
        if self._live:
            self._bar.stop()

    def _draw(self, done: int) -> None:
        self._shown = time.monotonic()
        self._bar.update(self._task, completed=done)
        if self._cell:
            self._cell.update(self._bar)
        elif self._live:
            self._bar.refresh()
        else:
            self._console.print(self._bar.get_renderable())
