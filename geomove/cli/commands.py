"""What each command does: those that games offer, and those that work on whole files."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import geomove
from geomove.cli import terminal
from geomove.cli.options import (
    FILE,
    LANGUAGE,
    OUTPUT_OPTIONS,
    PICTURE_OPTIONS,
    Output,
    Typed,
    open_game,
    open_game_or_map,
    spelt,
    values_of,
)
from geomove.core.commands import Command, Option, Outcome
from geomove.core.errors import BadArgument, warn
from geomove.core.names import find
from geomove.core.reading import read_text
from geomove.core.record import Game, Record, picked, record_of
from geomove.core.results import Plan
from geomove.core.text import listed
from geomove.core.verdict import Verdict
from geomove.core.writing import write_text
from geomove.files.games import GAMES, IMPORTERS, LOAD_OPTIONS
from geomove.files.loading import example_files, reviewed, suffix_of
from geomove.files.saving import content_of, save
from geomove.files.toml import read_toml

_SHARED_HELP = {
    "report": "Sum up what each piece can do: its charges and flights, or its reach.",
    "check": "Say whether a move is legal, and if not, every reason why.",
    "reach": "Show where a piece can be after one move.",
    "route": "Find a legal way for a piece to get somewhere.",
}


class Subcommand(NamedTuple):
    """`panels` holds its options by heading. Without `help`, `run`'s docstring serves."""

    run: Callable[[Typed], None]
    panels: Mapping[str, Sequence[Option]]
    help: str = ""


def _game_commands() -> dict[str, Subcommand]:
    """One for each name under which any game offers a command."""
    offers: dict[str, dict[str, Command]] = defaultdict(dict)
    for game in GAMES.values():
        for command in game.commands:
            offers[command.name][game.name] = command
    commands = {}
    for name, by_game in offers.items():
        first, *others = by_game.values()
        if others:
            panels = _DRAWING | {game.title(): one.options for game, one in by_game.items()}
        else:
            panels = _DRAWING | {"": (*_DRAWING[""], *first.options)}
        run = partial(_run_in_game, name, by_game)
        commands[name] = Subcommand(run, panels, _SHARED_HELP.get(name, first.help))
    return commands


def _run_in_game(name: str, by_game: Mapping[str, Command], typed: Typed) -> None:
    """Run the command of the file's game, draw and print, and exit with 1 unless it succeeded."""
    output = Output(typed)
    game = open_game(typed, drawn=output.picture is not None)
    state = record_of(game).now
    if (command := by_game.get(state.game)) is None:
        games = listed(by_game)
        raise BadArgument(f"{name} is for {games}; {typed['file']} is a game of {state.game}.")
    _check_options(state.game, by_game, typed)
    if command.only_draws:
        output.require_a_place()
    answer = command.run(game if command.takes_game else state, **values_of(command.options, typed))
    if not isinstance(answer, Outcome):
        answer = Outcome(answer, bool(answer) if isinstance(answer, Verdict | Plan) else True)
    result: Any = answer.result
    if answer.save_to is not None:
        save(result, answer.save_to)
    if answer.text and not (output.as_json or output.picture):
        terminal.print_out(answer.text)
    else:
        output.draw(result)
        output.print(result)
    sys.exit(0 if answer.success else 1)


def _check_options(game: str, by_game: Mapping[str, Command], typed: Typed) -> None:
    """Refuse the options that are only for other games, and ask for those that `game` needs."""
    own = by_game[game].options
    for key in typed:
        owners = [name for name, c in by_game.items() if any(one.key == key for one in c.options)]
        if owners and game not in owners:
            taken = [one.spelling for one in own if not one.is_operand]
            fix = f"It takes {listed(taken)}." if taken else "Leave it out."
            problem = f"{spelt(key)} has no use in this command for {game}"
            raise BadArgument(f"{problem}: it is for {listed(owners)}. {fix}")
    for option in own:
        if option.needed and option.key not in typed:
            raise BadArgument(f"{option.spelling} is needed for {game}. {option.hint}".strip())


def _plot(typed: Typed) -> None:
    """Draw a scenario, or the end of a record, to the file that -o names."""
    output = Output(typed)
    output.require_a_place()
    state = record_of(open_game(typed, drawn=output.picture is not None)).now
    output.draw(state)
    if output.as_json:
        output.print(state)


def _replay(typed: Typed) -> None:
    """Referee a record or a battle again, tell its plays, and mark those that a planner refutes.

    With -o, draw a panel for each play (.png, .pdf, .svg), a film (.gif) or a report (.html).
    """
    output = Output(typed)
    game = open_game(typed, drawn=output.picture is not None)
    in_panels = suffix_of(output.picture or "") in (".png", ".pdf", ".svg")
    output.draw(record_of(game) if in_panels else game)
    if not output.as_json:
        terminal.print_out(reviewed(game))
        return
    for number, played in picked(record_of(game)).items():
        if played.objection:
            warn(f"play {number}: {played.objection.text}")
    terminal.print_json(content_of(game))


def _edit(typed: Typed) -> None:
    """Move the pieces with the mouse, in your browser."""
    game = open_game(typed)
    # A game is carried on in its own file. A scenario takes no plays.
    path = typed.get("output", typed["file"] if _is_played(game) else None)
    # Given the name, the editor can save a set-up back. An option would be saved into it too.
    is_plain = suffix_of(typed["file"]) in (".toml", ".json") and not values_of(LOAD_OPTIONS, typed)
    opened = typed["file"] if path is None and is_plain else game
    geomove.edit(opened, path=path, resume=typed.get("resume")).show()


def _convert(typed: Typed) -> None:
    """Write a scenario, a roster or another program's map as TOML, JSON or CSV."""
    if "new" in typed and "output" in typed:
        raise BadArgument(f"Name one file to write: {typed['new']} or {typed['output']}.")
    if (to := typed.get("new", typed.get("output"))) is None and "json" not in typed:
        raise BadArgument("Name the file to write, as in: geomove convert army.csv army.toml")
    game = open_game_or_map(typed)
    content = game if _is_played(game) else record_of(game).now
    if to is not None:
        save(content, to)
    if "json" in typed:
        terminal.print_json(content_of(content))
    else:
        terminal.print_out(f"Wrote {to}: {repr(content)[1:-1]}")


def _examples(typed: Typed) -> None:
    """List the examples, or give a copy of one to start from."""
    files, copy = example_files(), typed.get("output")
    if "name" not in typed:
        if copy is not None:
            raise BadArgument(f"Name the example to copy. Choose from {', '.join(files)}.")
        _list([_summary(path) for path in files.values()], "json" in typed)
        return
    path = find(typed["name"], files, "example")
    if copy is not None:
        if Path(copy).exists():
            raise BadArgument(f"{copy} is there already. Give a new name, or delete it.")
        if suffix_of(copy) == ".toml":
            write_text(copy, read_text(path))  # with its comments
        else:
            save(geomove.load(path), copy)
    if "json" in typed:
        terminal.print_json(geomove.load(path).to_dict())
    else:
        terminal.print_out(read_text(path).rstrip() if copy is None else f"Wrote {copy}")


def _is_played(game: Game) -> bool:
    """Whether it holds more than a scenario does."""
    return not isinstance(game, Record) or bool(game.plays)


def _summary(path: Path) -> dict[str, str]:
    shows = read_text(path).partition("\n")[0].lstrip("# ")
    return {"name": path.stem, "game": read_toml(path)["game"], "shows": shows}


def _list(summaries: list[dict[str, str]], as_json: bool) -> None:
    if as_json:
        terminal.print_json(summaries)
        return
    for summary in summaries:
        terminal.print_out("{name:12} {game:11} {shows}".format(**summary))


_READING: dict[str, Sequence[Option]] = {"Reading the file": LOAD_OPTIONS}
_DRAWING = {"": (FILE, *OUTPUT_OPTIONS), "The picture": PICTURE_OPTIONS, **_READING}
_EDIT = (
    FILE,
    Option("--output -o", "PATH", "Where to save; if left out, a record's own file or a new one."),
    Option("--resume", "", "Take up the last game from the same start, unasked."),
    LANGUAGE,
)
_CONVERT = (
    FILE,
    Option("new", "NEW", "The file to write: .toml, .json or .csv."),
    Option("--output -o", "PATH", "The same as NEW."),
    Option("--json", "", "Print the scenario as JSON."),
)
_EXAMPLES = (
    Option("name", "NAME", "The one to print, or with -o to copy."),
    Option("--output -o", "PATH", "A new .toml, .json or .csv file."),
    Option("--json", "", "Print JSON."),
)
_MAPS = {importer.title: importer.options for importer in IMPORTERS}

COMMANDS = _game_commands() | {
    "plot": Subcommand(_plot, _DRAWING),
    "replay": Subcommand(_replay, _DRAWING),
    "edit": Subcommand(_edit, {"": _EDIT, **_READING}),
    "convert": Subcommand(_convert, {"": _CONVERT, **_READING, **_MAPS}),
    "examples": Subcommand(_examples, {"": _EXAMPLES}),
}
