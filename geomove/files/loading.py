"""Opening scenarios, records, rosters, and the examples that ship with the package."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from geomove.core.entries import Entries
from geomove.core.errors import BadArgument, Fault, ScenarioError, keyword
from geomove.core.names import find, suggestion
from geomove.core.play import Play, blaming_play, read_play
from geomove.core.reading import FilePath, blaming, read_json, shallow
from geomove.core.record import Game, Record, history, record_of, record_text
from geomove.core.text import brief
from geomove.files.games import (
    GAMES,
    IMPORTERS,
    MATCH_FORMATS,
    match_format,
    read_state,
    refuse_other_keywords,
)
from geomove.files.maps import refuse_map_suffix
from geomove.files.toml import read_toml
from geomove.formations.io.spreadsheet import WORKBOOKS
from geomove.formations.model.house import HouseRule, supplied, supplying
from geomove.formations.table import Table

# The keywords of `load` that give a roster what a scenario holds itself.
ROSTER_KEYWORDS = ("table", "unit", "ud_mm", "onto")

House = Iterable[HouseRule] | None
_EXAMPLES = Path(__file__).parent.parent / "scenarios"


def load(
    path: FilePath,
    *,
    snap: float | str | None = None,
    table: Sequence[float | str] | None = None,
    unit: str | None = None,
    ud_mm: float | None = None,
    encoding: str | None = None,
    rules: Mapping[str, Any] | None = None,
    house: House = None,
    onto: Table | FilePath | None = None,
) -> Any:
    """The state in a TOML or JSON file; for a record, the state after its last play.

    `snap` is how far a formation may be shifted to part it from another. A roster of formations,
    in CSV or a workbook, needs the size of the `table`, or a Table or scenario to be set `onto`,
    and takes the `unit` of its bare lengths.
    `encoding` is the code page of a file that is not Unicode. `rules` are changes to the rulings,
    as for `with_rules`. `house` gives the functions of the house rules that the file names; if it
    names none, they all apply.
    """
    game = open_file(
        path, snap=snap, table=table, unit=unit, ud_mm=ud_mm, encoding=encoding, rules=rules,
        house=house, onto=onto,
    )  # fmt: skip
    return record_of(game).now


def load_record(
    path: FilePath,
    *,
    snap: float | str | None = None,
    encoding: str | None = None,
    house: House = None,
) -> Record:
    """The record in a file, with each play refereed again under the rules that it was played by.

    `house` gives the functions of the house rules that the file names.
    """
    return record_of(load_game(path, snap=snap, encoding=encoding, house=house))


def load_battle(
    path: FilePath,
    *,
    fight: Callable[..., Any] | None = None,
    encoding: str | None = None,
    house: House = None,
) -> Any:
    """The battle in a file, to read or to carry on, with each go refereed again.

    A battle with a `fight` of its own opens without that function, but needs it to fight again.
    """
    battle = load_game(path, encoding=encoding, house=house)
    if (form := match_format(battle)) is None:
        fault = Fault("holds no battle", fix="Begin one with gm.Battle(gm.load(path)).")
        raise ScenarioError(fault, path)
    return form.resumed(battle, fight)


def load_game(
    path: FilePath,
    *,
    snap: float | str | None = None,
    encoding: str | None = None,
    house: House = None,
) -> Game:
    """The battle in a file if it holds one, and otherwise its record."""
    with blaming(path), supplying(house):
        return read_game(read_data(path, encoding), snap)


def from_dict(
    data: Mapping[str, Any], *, snap: float | str | None = None, house: House = None
) -> Any:
    """The state that `data` describes, with the keys of a file. `house` is as for `load`."""
    with supplying(house):
        return record_of(_with_changes(shallow(data), snap, {})).now


def open_file(
    path: FilePath,
    *,
    snap: float | str | None = None,
    encoding: str | None = None,
    rules: Mapping[str, Any] | None = None,
    house: House = None,
    **roster_settings: object,
) -> Game:
    """Any file that `load` reads, as a record or a battle.

    Changes to the rules are one more play of a record, and leave of a battle only its record.
    """
    settings = {key: value for key, value in roster_settings.items() if value is not None}
    changes = _read_changes(rules)
    if settings and not is_roster(path):
        raise BadArgument(
            f"{next(iter(settings))!r} is for CSV rosters and workbooks; a scenario holds its own."
        )
    with supplying(house):
        if is_roster(path):
            return _open_roster(path, settings, changes, snap, encoding)
        with blaming(path):
            return _with_changes(read_data(path, encoding), snap, changes)


def _open_roster(
    path: FilePath,
    settings: dict[str, Any],
    changes: dict[str, Any],
    snap: float | str | None,
    encoding: str | None,
) -> Game:
    """A scenario that it is set onto may give the terms of a battle."""
    from geomove.formations.io.roster import read_roster

    form, terms = MATCH_FORMATS[Table.game], None
    if (onto := settings.get("onto")) is not None:
        for key in sorted(settings.keys() & {"table", "ud_mm"}):
            raise BadArgument(
                f"{keyword(key)} has no use with {keyword('onto')}, which has its own."
            )
        if isinstance(onto, str | os.PathLike):
            with blaming(scenario := file_or_example(onto)):
                data = read_data(scenario)
                if isinstance(data, dict) and "play" not in data:
                    terms = data.pop(form.key, None)
                onto = record_of(read_game(data)).now
        if not isinstance(onto, Table):
            raise BadArgument(f"'onto' is {brief(onto)}. Give a Table of formations, or its file.")
        settings = settings | {"onto": onto}
    with blaming(path):
        changes = {"house": supplied()} | changes if supplied() else changes
        table = read_roster(path, settings, changes, snap, encoding)
        return Record(table) if terms is None else form.read(table, terms, [])


def read_data(path: FilePath, encoding: str | None = None) -> Any:
    """What a TOML or JSON file holds. Any other kind of file is refused, with what to do."""
    if (suffix := suffix_of(path)) in (".toml", ".json"):
        reader = read_toml if suffix == ".toml" else read_json
        return reader(path, encoding)
    with blaming(path):
        refuse_map_suffix(suffix, IMPORTERS)
    if is_roster(path):
        fault = Fault("is a roster, and holds no plays", fix="Open it with 'load'.")
        raise ScenarioError(fault, path)
    fix = "Name a .toml or .json file, or a roster in .csv, .xlsx or .ods."
    fix = "Save the sheet as CSV or .xlsx." if suffix in (".xls", ".xlsb", ".numbers") else fix
    raise ScenarioError(Fault("is not a kind of file that geomove reads", fix=fix), path)


def is_roster(path: FilePath) -> bool:
    return suffix_of(path) in (".csv", ".tsv", ".txt", *WORKBOOKS)


def suffix_of(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike):
        raise BadArgument(f"'path' is {brief(path)}. Give the name of a file.")
    return Path(path).suffix.lower()


def _read_changes(rules: object) -> dict[str, Any]:
    if rules is None:
        return {}
    if not isinstance(rules, Mapping) or not all(isinstance(key, str) for key in rules):
        raise BadArgument(f"'rules' is {brief(rules)}. Give a dict of rulings, by their names.")
    return dict(rules)


def _with_changes(data: Any, snap: float | str | None, changes: dict[str, Any]) -> Game:
    """The record in `data`, then those changes of rules and any house rules that it leaves open."""
    record = record_of(game := read_game(data, snap))
    if house := supplied():
        refuse_other_keywords(GAMES[record.now.game], ["house"])
        if not any("house" in part for part in (data.get("rules", {}), *data.get("play", ()))):
            changes = {"house": house} | changes
    if not changes:
        return game
    try:
        if record.plays:
            return record.play("with_rules", **changes)
        return Record(record.now.with_rules(**changes))
    except ScenarioError as error:  # the fault is the caller's, and not the file's
        raise BadArgument(str(error)) from None


def examples() -> list[str]:
    """The names that `example` takes."""
    return list(example_files())


def example(name: str) -> Any:
    """One of the scenarios that ship with geomove."""
    return load(find(name, example_files(), "example"))


def file_or_example(name: FilePath) -> Path:
    """A file of that name comes before an example of it."""
    path, files = Path(name), example_files()
    if path.suffix or path.is_file():
        return path
    if str(name) in files:
        return files[str(name)]
    fault = Fault("is neither a file nor an example", fix=suggestion(name, files))
    raise ScenarioError(fault, name)


def example_files() -> dict[str, Path]:
    """Each file starts with a comment line that says what it shows."""
    return {path.stem: path for path in sorted(_EXAMPLES.glob("*.toml"))}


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
