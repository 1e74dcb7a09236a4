"""What the commands share: the file that they read, and how they give their result."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from geomove.cli import terminal
from geomove.core import shell
from geomove.core.commands import Option
from geomove.core.errors import BadArgument
from geomove.core.record import Game, Record
from geomove.core.text import listed
from geomove.files.games import IMPORTERS, LOAD_OPTIONS
from geomove.files.loading import ROSTER_KEYWORDS, file_or_example, is_roster, open_file, suffix_of
from geomove.files.maps import importer_of
from geomove.files.pictures import save_picture

# The options that were given, by key and as they were typed.
Typed = Mapping[str, Any]

FILE = Option("file", "FILE", "A TOML or JSON file, a roster, or an example's name.", needed=True)
LANGUAGE = Option("--language", "CODE", "Word it in en, fr or es.")
OUTPUT_OPTIONS = (
    Option("--json", "", "Print the result as JSON."),
    Option("--output -o", "PATH", "Draw it: .png, .pdf or .svg."),
    LANGUAGE,
)
PICTURE_OPTIONS = (
    Option("--style", "STYLE", "colour, or print for black and white."),
    Option(
        "--crop",
        "NAMES",
        "Close in on these pieces, or on left,bottom,right,top.",
        shell.bounds_or_names,
    ),
    Option("--whole", "", "Show all the ground, however little is used."),
    Option("--show", "LAYERS", "Draw these, such as zones,pivots.", shell.names),
    Option("--title", "TEXT", "In place of the title; '' for none."),
    Option("--no-labels", "", "Leave the names out."),
    Option("--true-size", "", "As large as the real table, to lay bases on."),
)
MAP_OPTIONS = tuple(option for importer in IMPORTERS for option in importer.options)

_NOT_IN_GIF = ("show", "title", "true_size")
_NOT_IN_HTML = ("show", "true_size")


def spelt(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def as_option(key: str, value: object) -> str:
    """What to type for a keyword of the library.

    >>> [as_option(*pair) for pair in [("snap", "5 mm"), ("table", (30, 20)), ("objects", False)]]
    ["--snap '5 mm'", '--table 30x20', '--no-objects']
    """
    if value is False:
        return spelt(f"no_{key}")
    if value is None or any(one.key == key and not one.metavar for one in MAP_OPTIONS):
        return spelt(key)
    if isinstance(value, dict):
        value = ",".join(f"{name}={item}" for name, item in value.items())
    if isinstance(value, tuple):
        value = "x".join(map(str, value))
    return f"{spelt(key)} {'true' if value is True else shlex.quote(str(value))}"


def values_of(options: Iterable[Option], typed: Typed) -> dict[str, Any]:
    """Those of `options` that were given, each as it reads."""
    return {one.key: one.value(typed[one.key]) for one in options if one.key in typed}


def open_game(typed: Typed, drawn: bool = False) -> Game:
    """What FILE holds. If it is `drawn`, `--unit` has a use even where the file has its own."""
    path, keywords = file_or_example(typed["file"]), values_of(LOAD_OPTIONS, typed)
    if not is_roster(path):
        if drawn:
            keywords.pop("unit", None)
        for key in filter(keywords.__contains__, ROSTER_KEYWORDS):
            raise BadArgument(
                f"{spelt(key)} is for CSV rosters and workbooks; {typed['file']} holds its own."
            )
    return open_file(path, **keywords)


def open_game_or_map(typed: Typed) -> Game:
    """What FILE holds, be it another program's map or a file of geomove's own."""
    path = file_or_example(typed["file"])
    importer = importer_of(path, IMPORTERS, typed.get("encoding"))
    taken = importer.options if importer else LOAD_OPTIONS
    for option in (*MAP_OPTIONS, *LOAD_OPTIONS):
        if option.key in typed and all(one.key != option.key for one in taken):
            fix = "It is for another program's map."
            if importer:
                fix = f"A {importer.title} map takes {listed(one.spelling for one in taken)}."
            raise BadArgument(f"{option.spelling} has no use for {path}. {fix}")
    return Record(importer.read(path, **values_of(taken, typed))) if importer else open_game(typed)


class Output:
    """How a command was asked to give its result: as text or as JSON, and as which `picture`."""

    def __init__(self, typed: Typed) -> None:
        self.as_json, self.picture = "json" in typed, typed.get("output")
        asked = values_of(PICTURE_OPTIONS, typed)
        for key in asked if self.picture is None else ():
            raise BadArgument(f"{spelt(key)} is for a picture. Ask for one, as -o out.png.")
        if asked.pop("whole", False):
            if "crop" in asked:
                raise BadArgument("Give either --crop or --whole, not both.")
            asked["crop"] = False
        if asked.pop("no_labels", False):
            asked["labels"] = False
        self._keywords = asked | ({"unit": typed["unit"]} if "unit" in typed else {})

    def require_a_place(self) -> None:
        if self.picture is None and not self.as_json:
            raise BadArgument("Say where the picture goes, as -o out.png.")

    def draw(self, result: Any) -> None:
        """Save the picture, if one was asked for."""
        if (path := self.picture) is None:
            return
        suffix = suffix_of(path)
        has_film = hasattr(result, "animate")
        if not hasattr(result, "to_html") or suffix in (".png", ".pdf", ".svg"):
            save_picture(result, path, **self._keywords)
        elif suffix == ".gif" and has_film:
            result.animate(path, **_without(self._keywords, _NOT_IN_GIF, suffix))
        elif suffix in (".html", ".htm"):
            result.to_html(path, **_without(self._keywords, _NOT_IN_HTML, suffix))
        else:
            film = ", .gif" * has_film
            raise BadArgument(f"{path}: end the name in .png, .pdf, .svg{film} or .html.")

    def print(self, result: Any) -> None:
        if self.as_json:
            terminal.print_json(result.to_dict())
        else:
            terminal.print_result(result)


def _without(keywords: dict[str, Any], unfit: tuple[str, ...], suffix: str) -> dict[str, Any]:
    for key in keywords.keys() & unfit:
        raise BadArgument(f"{spelt(key)} has no use in a {suffix} file. Leave it out.")
    return keywords
