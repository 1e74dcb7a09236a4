"""Offering the player a game that would otherwise be lost."""

from __future__ import annotations

import time

from geomove.core.editing.controls import Command
from geomove.core.editing.history import EditHistory
from geomove.core.record import record_of
from geomove.core.text import counted
from geomove.editor.saving import Keeper


class Offers:
    """An earlier game from the same start, or the plays that a new one has just replaced."""

    def __init__(self, history: EditHistory, keeper: Keeper, resume: bool | None) -> None:
        self._history, self._keeper = history, keeper
        self._earlier = None if resume is False else keeper.earlier()
        if resume:
            self._resume()

    @property
    def words(self) -> str:
        if self._history.dropped:
            return "That took the place of later plays."
        if self._earlier is None:
            return ""
        when = time.strftime("%d %b at %H:%M", time.localtime(self._earlier.time))
        plays = len(record_of(self._earlier.game).plays)
        what = f"game of {counted(plays, 'play')}" if plays else "set-up"
        return f"An earlier {what} from this start was left on {when}."

    def commands(self) -> list[Command]:
        if self._history.dropped:
            label, accept = "Bring them back", self._history.bring_back
        elif self._earlier is not None:
            label, accept = "Take it up", self._resume
        else:
            return []
        return [
            Command("Offer", label, accept, leading=True, place="offer"),
            Command("Offer", "No thanks", self._decline, place="offer"),
        ]

    def _resume(self) -> None:
        if self._earlier is not None:
            self._history.take_up(self._earlier.game)
            self._keeper.resumed(self._earlier.game)
            self._earlier = None

    def _decline(self) -> None:
        if self._history.dropped:
            self._history.dropped = []
        else:
            self._earlier = None
