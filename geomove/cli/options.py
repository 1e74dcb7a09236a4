"""What the commands share: the file that they read, and how they give their result."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from geomove.cli import terminal, words
from geomove.core.errors import BadArgument, Fault, ScenarioError
from geomove.core.fields import argument
from geomove.core.names import suggestion
from geomove.core.record import Record
from geomove.files.examples import example_files
from geomove.files.loading import is_roster, load, load_record
from geomove.files.pictures import save_picture

_ROSTER, _PICTURE = "Rosters and tape measurements", "The picture"


def operand(metavar: str, text: str, needed: bool = True) -> Any:
    return typer.Argument(... if needed else None, metavar=metavar, help=text, show_default=False)


def option(names: str, metavar: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(None, *names.split(), metavar=metavar, help=text, rich_help_panel=panel)


def flag(name: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(False, name, metavar="", help=text, rich_help_panel=panel)


def read(key: str, text: str | None, reader: Callable[[str], Any]) -> Any:
    """The value of the option for `key`; None if it is not given."""
    return None if text is None else argument(spelt(key), text, reader)


def spelt(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None and value is not False}


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """`command`, with the fields of each dataclass that it takes laid out as its parameters."""
    groups = {}
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command, eval_str=True).parameters.values():
        if isinstance(group := parameter.annotation, type) and dataclasses.is_dataclass(group):
            groups[parameter.name] = group
            parameters += inspect.signature(group).parameters.values()
        else:
            parameters.append(parameter)

    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{f.name: values.pop(f.name) for f in dataclasses.fields(group)})
        command(**values)

    functools.update_wrapper(run, command)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return run


@dataclass(frozen=True)
class Source:
    file: str = operand("FILE", "A TOML or JSON file, a CSV roster, or an example's name.")
    table: str | None = option("--table", "WxD", "A roster's table: 30x20, 120x80cm.", _ROSTER)
    unit: str | None = option(
        "--unit", "UNIT", "UD, mm, cm or in: of a roster's bare lengths, and of a picture.", _ROSTER
    )
    ud_mm: str | None = option("--ud-mm", "MM", "A roster's UD in mm; 40 if left out.", _ROSTER)
    snap: str | None = option(
        "--snap", "LENGTH", "Part overlaps by shifts of up to this, such as 5mm.", _ROSTER
    )

    def path(self) -> Path:
        """A file of that name comes before an example of it."""
        path, examples = Path(self.file), example_files()
        if path.suffix or path.is_file():
            return path
        if self.file in examples:
            return examples[self.file]
        fix = suggestion(self.file, examples)
        raise ScenarioError(Fault("is neither a file nor an example", fix=fix), self.file)

    def record(self, drawn: bool = False) -> Record:
        """With `drawn`, `--unit` has a use even where the file has a unit of its own."""
        path = self.path()
        settings = given(
            table=read("table", self.table, words.pair),
            unit=None if drawn and not is_roster(path) else self.unit,
            ud_mm=self.ud_mm,
        )
        if is_roster(path):
            return Record(load(path, snap=self.snap, **settings))
        for key in settings:
            raise BadArgument(f"{spelt(key)} is for CSV rosters; {self.file} holds its own.")
        return load_record(path, snap=self.snap)


@dataclass(frozen=True)
class Output:
    as_json: bool = flag("--json", "Print the result as JSON.")
    picture: str | None = option("-o --output", "PATH", "Draw it: .png, .pdf or .svg.")
    style: str | None = option(
        "--style", "STYLE", "colour, or print for black and white.", _PICTURE
    )
    crop: str | None = option(
        "--crop", "NAMES", "Close in on these pieces, or on left,bottom,right,top.", _PICTURE
    )
    whole: bool = flag("--whole", "Show all the ground, however little is used.", _PICTURE)
    show: str | None = option("--show", "LAYERS", "Draw these, such as zones,pivots.", _PICTURE)
    title: str | None = option("--title", "TEXT", "In place of the title; '' for none.", _PICTURE)
    no_labels: bool = flag("--no-labels", "Leave the names out.", _PICTURE)
    true_size: bool = flag("--true-size", "As large as the real table, to lay bases on.", _PICTURE)

    def __post_init__(self) -> None:
        if self.picture is None:
            for key in given(**vars(self)).keys() - {"as_json"}:
                raise BadArgument(f"{spelt(key)} is for a picture. Ask for one, as -o out.png.")
        if self.whole and self.crop is not None:
            raise BadArgument("Give either --crop or --whole, not both.")

    def open(self, source: Source) -> Record:
        return source.record(drawn=self.picture is not None)

    def keywords(self, source: Source) -> dict[str, Any]:
        """Those of `plot` that were asked for."""
        crop, show = read("crop", self.crop, _crop), read("show", self.show, words.names)
        asked = given(style=self.style, crop=crop, show=show, title=self.title, unit=source.unit)
        denied = given(crop=self.whole, labels=self.no_labels)
        return asked | dict.fromkeys(denied, False) | given(true_size=self.true_size)

    def give(self, result: Any, source: Source, success: bool = True) -> None:
        """Draw, print, and exit with 1 unless it was a `success`."""
        if self.picture is not None:
            save_picture(result, self.picture, **self.keywords(source))
        self.print(result)
        raise typer.Exit(0 if success else 1)

    def print(self, result: Any) -> None:
        if self.as_json:
            terminal.say_json(result.to_dict())
        else:
            terminal.say_result(result)


def _crop(text: str) -> list[Any]:
    try:
        window = words.numbers(text)
    except ValueError:
        window = []
    return window if len(window) == 4 else words.names(text)
