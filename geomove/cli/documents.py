"""The commands that draw, replay, edit and convert whole files."""

import warnings
from pathlib import Path
from typing import Any

import geomove
from geomove.cli import terminal
from geomove.cli.importing import Importing
from geomove.cli.options import Output, Source, flag, operand, option, spelt
from geomove.core.errors import BadArgument, GeomoveWarning
from geomove.core.names import find
from geomove.core.reading import read_text
from geomove.core.record import Record
from geomove.core.writing import write_text
from geomove.files.examples import example_files
from geomove.files.loading import suffix_of
from geomove.files.pictures import save_picture
from geomove.files.saving import save
from geomove.files.toml import read_toml

_NOT_IN_GIF = ("show", "title", "true_size")
_NOT_IN_HTML = ("show", "true_size")


def plot(source: Source, output: Output) -> None:
    """Draw a scenario, or the end of a record, to the file that -o names."""
    if output.picture is None and not output.as_json:
        raise BadArgument("Say where the picture goes, as -o out.png.")
    state = output.open(source).now
    if output.picture is not None:
        save_picture(state, output.picture, **output.keywords(source))
    if output.as_json:
        output.print(state)


def replay(source: Source, output: Output) -> None:
    """Referee a record again, and tell its plays.

    With -o, draw a panel for each play (.png, .pdf, .svg), a film (.gif) or a report (.html).
    """
    record = output.open(source)
    if (path := output.picture) is not None:
        keywords, suffix = output.keywords(source), suffix_of(path)
        if suffix == ".gif":
            record.animate(path, **_without(keywords, _NOT_IN_GIF, suffix))
        elif suffix in (".html", ".htm"):
            record.to_html(path, **_without(keywords, _NOT_IN_HTML, suffix))
        elif suffix in (".png", ".pdf", ".svg"):
            save_picture(record, path, **keywords)
        else:
            raise BadArgument(f"{path}: end the name in .png, .pdf, .svg, .gif or .html.")
    output.print(record)


def edit(
    source: Source,
    destination: str | None = option(
        "-o --output", "PATH", "Where to save; if left out, a record's own file or a new one."
    ),
) -> None:
    """Move the pieces with the mouse, in a window."""
    record = source.record()
    # A record is carried on in its own file. A scenario is left as it was typed, comments and all.
    if destination is None and record.plays:
        destination = source.file
    # The editor warns if it has no window to open, and `show` says the same as an error.
    with warnings.catch_warnings(action="ignore", category=GeomoveWarning):
        editor = geomove.edit(record, path=destination)
    editor.show()


def convert(
    source: Source,
    importing: Importing,
    to: str | None = operand("NEW", "The file to write: .toml, .json or .csv.", False),
    destination: str | None = option("-o --output", "PATH", "The same as NEW."),
    as_json: bool = flag("--json", "Print the scenario as JSON."),
) -> None:
    """Write a scenario, a roster or a Tiled, Universal VTT or GeoJSON map as TOML, JSON or CSV."""
    if None not in (to, destination):
        raise BadArgument(f"Name one file to write: {to} or {destination}.")
    if (to := destination if to is None else to) is None and not as_json:
        raise BadArgument("Name the file to write, as in: geomove convert army.csv army.toml")
    imported = importing.read(source)
    record = source.record() if imported is None else Record(imported)
    content = record if record.plays else record.now
    if to is not None:
        save(content, to)
    if as_json:
        terminal.say_json(content.to_dict())
    else:
        terminal.say(f"Wrote {to}: {repr(content)[1:-1]}")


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
        terminal.say_json(geomove.load(path).to_dict())
    else:
        terminal.say(read_text(path).rstrip() if destination is None else f"Wrote {destination}")


def _without(keywords: dict[str, Any], unfit: tuple[str, ...], suffix: str) -> dict[str, Any]:
    for key in keywords.keys() & unfit:
        raise BadArgument(f"{spelt(key)} has no use in a {suffix} file. Leave it out.")
    return keywords


def _summary(path: Path) -> dict[str, str]:
    shows = read_text(path).partition("\n")[0].lstrip("# ")
    return {"name": path.stem, "game": read_toml(path)["game"], "shows": shows}


def _list(summaries: list[dict[str, str]], as_json: bool) -> None:
    if as_json:
        terminal.say_json(summaries)
        return
    for summary in summaries:
        terminal.say("{name:12} {game:11} {shows}".format(**summary))
