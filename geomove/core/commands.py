"""What a game offers `files/` and `cli/`, as plain data, so that neither need know it by name."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from geomove.core.fields import argument


@dataclass(frozen=True)
class Option:
    """One thing that may be typed. Its value is passed on as the keyword `key`, if it is given.

    - `Option("--turns", "ANGLES", help, shell.numbers)` takes text, which `read` turns into a
      value or refuses with a ValueError that gives the fix. Further names follow after a space.
    - `Option("--y-down", "", help)` is a flag, and its value is True.
    - `Option("name", "NAME", help)` is an operand, known by its place.

    An option that is `needed` may not be left out, and the error for that ends with `hint`.
    One that is `repeatable` is read as a list each time, and gives those lists joined.
    """

    names: str
    metavar: str
    help: str
    read: Callable[[str], object] = str
    needed: bool = False
    hint: str = ""
    repeatable: bool = False

    @property
    def key(self) -> str:
        return self.names.split()[0].lstrip("-").replace("-", "_")

    @property
    def is_operand(self) -> bool:
        return not self.names.startswith("-")

    @property
    def spelling(self) -> str:
        """How a message names it."""
        return self.metavar if self.is_operand else self.names.split()[0]

    def value(self, typed: str | bool | tuple[str, ...]) -> Any:
        if isinstance(typed, tuple):
            return [item for text in typed for item in self.value(text)]
        return typed if isinstance(typed, bool) else argument(self.spelling, typed, self.read)


class Result(Protocol):
    """What a command can print: as `str` gives it, or as JSON. With -o, it must also draw."""

    def to_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Outcome:
    """A result, for a command to return when it must say itself whether it exits with 0 or 1.

    `text` is printed in place of the result, unless JSON or a picture is asked for. A result that
    is a game is saved as the file `save_to`.
    """

    result: Result
    success: bool
    text: str = ""
    save_to: str | None = None


@dataclass(frozen=True)
class Command:
    """`geomove NAME FILE ...`, which calls `run` with the file's state and the options given.

    It exits with 1 if `run` returns an illegal Verdict, a Plan that is not found, or an Outcome
    that is no success. Games may offer commands of one name, each with its own options. `help`
    is left out of those that all games have: report, check, reach and route. With `takes_game`,
    `run` gets the file's whole record or battle, and not only its last state. One that
    `only_draws` needs -o or --json.
    """

    name: str
    run: Callable[..., Result | Outcome]
    options: tuple[Option, ...] = ()
    help: str = ""
    takes_game: bool = False
    only_draws: bool = False


@dataclass(frozen=True)
class Importer:
    """Another program's map format, which `geomove convert` reads with `read(path, **options)`.

    A file is known by one of the `suffixes` or, if it ends in .json, by holding `key` at its top.
    `function` is what a Python user calls to read it, as in "geomove.game.from_format".
    """

    title: str
    function: str
    read: Callable[..., Any]
    suffixes: tuple[str, ...]
    key: str
    options: tuple[Option, ...] = ()


PIECE = Option("name", "NAME", "The piece that moves.", needed=True)


def path_option(read: Callable[[str], object] = str) -> Option:
    """`--path`, for the games whose pieces step from place to place."""
    text = "The steps, without the start: squares as '2,1 3,2', or names as Reef,Bay."
    return Option(
        "--path", "STEPS", text, read, needed=True, hint="To stand still, give --path ''."
    )


def destination_option(read: Callable[[str], object] = str) -> Option:
    """`--to`, of the command `route`."""
    text = "Where to go: a point such as '40,34 cm', a square, or a name."
    return Option("--to", "PLACE", text, read, needed=True)


@dataclass(frozen=True)
class MatchFormat:
    """How a game's `Match`, an instance of `kind`, is kept: as a record's file with one more `key`.

    `read(start, value of the key, plays)` gives the match, and `content(match)` its file's content.
    `reviewed(match)` tells it with the planners' objections. `resumed(match, fight)` hands it the
    user's own function, which no file can hold.
    """

    key: str
    kind: type
    read: Callable[[Any, object, Sequence[Mapping[str, Any]]], Any]
    content: Callable[[Any], dict[str, Any]]
    reviewed: Callable[[Any], str]
    resumed: Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Game:
    """`name` is the `game` of its files, and `from_dict(data)` builds its state.

    `keywords` are those of `load` that only some games take, and `load_options` are how the command
    line gives the keywords of `load` that this game brings. `most_entries` holds, by a file's
    key, how many entries it may have and what they are called.
    """

    name: str
    from_dict: Callable[..., Any]
    commands: tuple[Command, ...]
    importers: tuple[Importer, ...] = ()
    keywords: tuple[str, ...] = ()
    load_options: tuple[Option, ...] = ()
    most_entries: Mapping[str, tuple[int, str]] = field(default_factory=dict)
    match: MatchFormat | None = None
