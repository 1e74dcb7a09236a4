"""Reading a record or a battle: every play is refereed again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from geomove.core.entries import Entries
from geomove.core.errors import Fault, ScenarioError
from geomove.core.play import Play, blaming_play, read_play
from geomove.core.record import Game, Record, history, record_of, record_text
from geomove.files.games import MATCH_FORMATS, match_format, read_state


def read_game(data: Any, snap: float | str | None = None) -> Game:
    """The match that `data` holds, or else its record, which may have no plays."""
    played = {"play", *(one.key for one in MATCH_FORMATS.values())}
    if not isinstance(data, Mapping) or not data.keys() & played:
        return Record(read_state(data, snap))
    start = read_state({key: data[key] for key in data if key not in played}, snap)
    entries = Entries({"play": data.get("play", [])}, ["play"])
    plays = [table for _, table in entries.tables("play")]
    entries.refuse()
    for game, form in MATCH_FORMATS.items():
        if form.key in data:
            if game != start.game:
                raise ScenarioError(Fault(f"is only for {game}", field=form.key, fix="Delete it."))
            match: Game = form.read(start, data[form.key], plays)
            return match
    record, number = Record(start), 0
    with blaming_play(lambda: (number, plays[number - 1].get("action"))):
        for number in range(1, len(plays) + 1):
            record = _replayed(record, read_play(plays[number - 1]))
    return record


def reviewed(game: Game) -> str:
    """A game in words, with a mark on each play that the planners can refute."""
    if form := match_format(game):
        return form.reviewed(game)
    return record_text(record_of(game), reviewed=True)


def _replayed(record: Record, play: Play) -> Record:
    longer = record.play(play)
    used, given = history(longer).last.play.arguments.get("rolls"), play.arguments.get("rolls", [])
    # A die that the file leaves out would fall differently each time that it is opened.
    if used and "seed" not in play.arguments and _count(used) > _count(given):
        problem = "lacks a die" if given else "is missing"
        raise ScenarioError(Fault(problem, field="rolls", fix="Give the dice as they fell."))
    return longer


def _count(rolls: object) -> int:
    return len(rolls) if isinstance(rolls, list | tuple) else int(rolls is not None)
