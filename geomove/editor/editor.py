"""The editor as a program sees it."""

from __future__ import annotations

import os
import sys
from functools import partial
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from geomove.core.draw.figures import off_screen
from geomove.core.drawable import paint
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_flag
from geomove.core.options import Options
from geomove.core.reading import FilePath
from geomove.core.record import Game, Match, Record, record_of
from geomove.core.state import BaseState, State
from geomove.core.text import brief, counted
from geomove.editor.saving import SaveFile
from geomove.editor.session import Session
from geomove.files.loading import load_game

if TYPE_CHECKING:
    from geomove.editor.widget import EditorWidget


class Editor:
    """A board that takes the mouse. `record` holds what was done, and `now` where it led."""

    def __init__(
        self, state: State | Game | FilePath, path: FilePath | None, resume: bool | None
    ) -> None:
        game: object = Record(state) if isinstance(state, BaseState) else state
        scenario = None
        if isinstance(state, str | os.PathLike):
            game = opened = load_game(state)
            # A game is carried on in its own file. A scenario takes no plays.
            if path is None and (isinstance(opened, Match) or opened.plays):
                path = state
            elif path is None:
                scenario = state
        if not isinstance(game, Record | Match):
            fix = "Give a state, a Record, a Battle or the name of a file."
            raise BadArgument(f"{brief(state)} cannot be edited. {fix}")
        resume = None if resume is None else argument("resume", resume, read_flag)
        self._session = Session(SaveFile(game, path, scenario), resume)
        self._widget: EditorWidget | None = None
        self._picture: tuple[State, Axes] | None = None
        if _in_notebook():
            self.show()

    @property
    def game(self) -> Any:
        """The Battle as it stands, if the editor was given one; or else the record."""
        return self._session.history.game

    @property
    def record(self) -> Record:
        """All that has been played. Set it to go on from another record of the same start."""
        return record_of(self.game)

    @record.setter
    def record(self, record: Record) -> None:
        if not isinstance(self.game, Record):
            raise BadArgument("A battle makes its own record. Open another editor on the battle.")
        if not isinstance(record, Record) or record.start != self.record.start:
            raise BadArgument("Give a Record with the same start, or open another editor.")
        self._session.take_up(record)

    @property
    def now(self) -> Any:
        return self.record.now

    @property
    def ax(self) -> Axes:
        """A Matplotlib picture of the position. Each play brings a new one."""
        if self._picture is None or self._picture[0] is not self.now:
            self._picture = self.now, off_screen(partial(paint, self.now), Options()).ax
        return self._picture[1]

    @property
    def figure(self) -> Figure:
        """The Figure of `ax`."""
        figure = self.ax.get_figure(root=True)
        assert figure is not None
        return figure

    def show(self, *, browser: bool = False) -> None:
        """Open it in the browser, and return when its page is closed. A notebook shows it again.

        With `browser=True` it opens in the browser even from a notebook's kernel, as in Spyder.
        """
        if argument("browser", browser, read_flag) or not _in_notebook():
            from geomove.editor.server import serve

            serve(self._session)
        elif _in_marimo():
            sys.modules["marimo"].output.append(self._as_widget())
        else:
            from IPython.display import display

            display(self._as_widget())  # type: ignore[no-untyped-call]

    def _as_widget(self) -> EditorWidget:
        from geomove.editor.widget import EditorWidget

        self._widget = self._widget or EditorWidget(self._session)
        return self._widget

    def _display_(self) -> EditorWidget:
        """What marimo shows for a cell that ends in the editor."""
        return self._as_widget()

    def __repr__(self) -> str:
        return f"<Editor of {self.now.game}: {counted(len(self.record.plays), 'play')}>"


def session_of(editor: Editor) -> Session:
    """What answers the editor's pages, which is not among the names promised to users."""
    return editor._session


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return _in_marimo() or (ipython is not None and hasattr(ipython.get_ipython(), "kernel"))


def _in_marimo() -> bool:
    return "marimo" in sys.modules and bool(sys.modules["marimo"].running_in_notebook())
