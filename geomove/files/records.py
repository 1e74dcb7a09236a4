"""Reading a record or a battle: every play is refereed again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from geomove.core.entries import Entries
from geomove.core.errors import Fault, ScenarioError
from geomove.core.play import Play, blaming_play, read_play
from geomove.core.record import Record, history, record_text
from geomove.files.games import read_state
from geomove.formations.battle.battle import Battle, course_of, resumed
from geomove.formations.battle.files import read_course
from geomove.formations.battle.story import story
from geomove.formations.table import Table

# What a file may hold of any game: a start, and what was played from it.
AnyGame = Record | Battle


def read_game(data: Any, snap: float | str | None = None) -> AnyGame:
    """The battle that `data` holds, or else its record, which may have no plays."""
    if not isinstance(data, Mapping) or not data.keys() & {"play", "battle"}:
        return Record(read_state(data, snap))
    start = read_state({key: data[key] for key in data if key not in ("play", "battle")}, snap)
    entries = Entries({"play": data.get("play", [])}, ["play"])
    plays = [table for _, table in entries.tables("play")]
    entries.refuse()
    if "battle" in data:
        if not isinstance(start, Table):
            raise ScenarioError(Fault("is only for formations", field="battle", fix="Delete it."))
        return resumed(read_course(start, data["battle"], plays))
    record, number = Record(start), 0
    with blaming_play(lambda: (number, plays[number - 1].get("action"))):
        for number in range(1, len(plays) + 1):
            record = _replayed(record, read_play(plays[number - 1]))
    return record


def reviewed(game: AnyGame) -> str:
    """A game in words, with a mark on each play that the planners can refute."""
    if isinstance(game, Record):
        return record_text(game, reviewed=True)
    return str(story(course_of(game), reviewed=True))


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
