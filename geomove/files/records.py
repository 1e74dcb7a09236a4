"""Reading a record: every play is refereed again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from geomove.core.entries import Entries
from geomove.core.errors import Fault, GeomoveError, IllegalMove, ScenarioError
from geomove.core.fields import argument, read_list, read_name
from geomove.core.record import Record
from geomove.files.games import read_state


def read_record(data: Any, snap: float | str | None = None) -> Record:
    if not isinstance(data, Mapping) or "play" not in data:
        return Record(read_state(data, snap))
    now = start = read_state({key: data[key] for key in data if key != "play"}, snap)
    entries = Entries({"play": data["play"]}, ["play"])
    plays = [table for _, table in entries.tables("play")]
    entries.refuse()
    steps = []  # gathered here, since a record copies all of its steps at each play
    for number, play in enumerate(plays, 1):
        try:
            played = _replay(Record(now), {str(key): value for key, value in play.items()})
        except IllegalMove as error:
            reasons = "; ".join(map(str, error.verdict.violations))
            problem = f"{play['action']} by {error.verdict.name} is illegal: {reasons}"
            fix = "Correct the play, or write forced = true if it stood."
            raise ScenarioError(Fault(problem, f"play {number}", fix=fix)) from None
        except GeomoveError as error:
            raise ScenarioError(Fault(str(error).rstrip("."), f"play {number}")) from None
        steps.append(played._steps[0])
        now = played.now
    return Record(start, _steps=tuple(steps))


def _replay(record: Record, play: dict[str, Any]) -> Record:
    action = argument("action", play.pop("action", None), read_name)
    note, forced = play.pop("note", ""), play.pop("forced", False)
    unset = argument("unset", play.pop("unset", []), read_list)
    if "force" in play:
        raise ScenarioError(Fault("is not a known key", field="force", fix="Write 'forced'."))
    arguments = dict.fromkeys(map(str, unset)) | play
    longer = record.play(action, note=note, force=forced, **arguments)
    used, given = longer.plays[-1].arguments.get("rolls"), play.get("rolls", [])
    # A die that the file leaves out would fall differently each time that it is opened.
    if used and "seed" not in play and _count(used) > _count(given):
        problem = "lacks a die" if given else "is missing"
        raise ScenarioError(Fault(problem, field="rolls", fix="Give the dice as they fell."))
    return longer


def _count(rolls: object) -> int:
    return len(rolls) if isinstance(rolls, list | tuple) else int(rolls is not None)
