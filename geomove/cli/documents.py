"""The commands that draw, replay, edit and convert whole files."""

from collections.abc import Callable
from pathlib import Path

import geomove
from geomove.cli import terminal
from geomove.cli.importing import Importing
from geomove.cli.options import Output, Source
from geomove.cli.parameters import flag, operand, option
from geomove.core.errors import BadArgument, warn
from geomove.core.names import find
from geomove.core.reading import read_text
from geomove.core.record import Record, picked, record_of
from geomove.core.writing import write_text
from geomove.files.examples import example_files
from geomove.files.loading import suffix_of
from geomove.files.records import AnyGame, reviewed
from geomove.files.saving import content_of, save
from geomove.files.toml import read_toml


def plot(source: Source, output: Output) -> None:
    """Draw a scenario, or the end of a record, to the file that -o names."""
    if output.picture is None and not output.as_json:
        raise BadArgument("Say where the picture goes, as -o out.png.")
    state = record_of(output.open(source)).now
    output.draw(state, source)
    if output.as_json:
        output.print(state)


def replay(source: Source, output: Output) -> None:
    """Referee a record or a battle again, tell its plays, and mark those that a planner refutes.

    With -o, draw a panel for each play (.png, .pdf, .svg), a film (.gif) or a report (.html).
    """
    game = output.open(source)
    in_panels = suffix_of(output.picture or "") in (".png", ".pdf", ".svg")
    output.draw(record_of(game) if in_panels else game, source)
    if not output.as_json:
        terminal.print_out(reviewed(game))
        return
    for number, played in picked(record_of(game)).items():
        if played.objection:
            warn(f"play {number}: {played.objection.text}")
    terminal.print_json(content_of(game))


def edit(
    source: Source,
    destination: str | None = option(
        "-o --output", "PATH", "Where to save; if left out, a record's own file or a new one."
    ),
    resume: bool = flag("--resume", "Take up the last game from the same start, unasked."),
) -> None:
    """Move the pieces with the mouse, in your browser."""
    game = source.game()
    # A game is carried on in its own file. A scenario is left as it was typed, comments and all.
    if destination is None and _is_played(game):
        destination = source.file
    geomove.edit(game, path=destination, resume=resume or None).show()


def convert(
    source: Source,
    importing: Importing,
    to: str | None = operand("NEW", "The file to write: .toml, .json or .csv.", False),
    destination: str | None = option("-o --output", "PATH", "The same as NEW."),
    as_json: bool = flag("--json", "Print the scenario as JSON."),
) -> None:
    """Write a scenario, a roster or another program's map as TOML, JSON or CSV."""
    if None not in (to, destination):
        raise BadArgument(f"Name one file to write: {to} or {destination}.")
    if (to := destination if to is None else to) is None and not as_json:
        raise BadArgument("Name the file to write, as in: geomove convert army.csv army.toml")
    game = importing.game(source)
    content = game if _is_played(game) else record_of(game).now
    if to is not None:
        save(content, to)
    if as_json:
        terminal.print_json(content_of(content))
    else:
        terminal.print_out(f"Wrote {to}: {repr(content)[1:-1]}")


def examples(
    name: str | None = operand("NAME", "The one to print, or with -o to copy.", False),
    destination: str | None = option("-o --output", "PATH", "A new .toml, .json or .csv file."),
    as_json: bool = flag("--json", "Print JSON."),
) -> None:
    """List the examples, or give a copy of one to start from."""
    files = example_files()
    if name is None:
        if destination is not None:
            raise BadArgument(f"Name the example to copy. Choose from {', '.join(files)}.")
        _list([_summary(path) for path in files.values()], as_json)
        return
    path = find(name, files, "example")
    if destination is not None:
        if Path(destination).exists():
            raise BadArgument(f"{destination} is there already. Give a new name, or delete it.")
        if suffix_of(destination) == ".toml":
            write_text(destination, read_text(path))  # with its comments
        else:
            save(geomove.load(path), destination)
    if as_json:
        terminal.print_json(geomove.load(path).to_dict())
    else:
        terminal.print_out(
            read_text(path).rstrip() if destination is None else f"Wrote {destination}"
        )


COMMANDS: dict[str, Callable[..., None]] = {
    "plot": plot,
    "replay": replay,
    "edit": edit,
    "convert": convert,
    "examples": examples,
}


def _is_played(game: AnyGame) -> bool:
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
