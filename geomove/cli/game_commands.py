"""The commands that games offer. Each opens the file, and runs the command of its game."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import typer

from geomove.cli import terminal
from geomove.cli.options import Output, Source
from geomove.cli.parameters import Typed, offered, spelt
from geomove.core.commands import Command, Outcome, Result
from geomove.core.errors import BadArgument
from geomove.core.record import record_of
from geomove.core.results import Plan
from geomove.core.text import listed
from geomove.core.verdict import Verdict
from geomove.files.games import GAMES
from geomove.files.saving import save

_SHARED_HELP = {
    "report": "Sum up what each piece can do: its charges and flights, or its reach.",
    "check": "Say whether a move is legal, and if not, every reason why.",
    "reach": "Show where a piece can be after one move.",
    "route": "Find a legal way for a piece to get somewhere.",
}


def game_commands() -> dict[str, Callable[..., None]]:
    """A function for each name under which any game offers a command."""
    offers: dict[str, dict[str, Command]] = defaultdict(dict)
    for game in GAMES.values():
        for command in game.commands:
            offers[command.name][game.name] = command
    return {name: _dispatcher(name, by_game) for name, by_game in offers.items()}


def _dispatcher(name: str, by_game: Mapping[str, Command]) -> Callable[..., None]:
    alone = len(by_game) == 1
    options = offered({"" if alone else game.title(): c.options for game, c in by_game.items()})

    def dispatch(source: Source, output: Output, typed: Typed = options) -> None:
        game = output.open(source)
        state = record_of(game).now
        if state.game not in by_game:
            games = listed(by_game)
            raise BadArgument(f"{name} is for {games}; {source.file} is a game of {state.game}.")
        command = by_game[state.game]
        for key in typed:
            if all(option.key != key for option in command.options):
                raise _unused(key, state.game, by_game)
        subject = game if command.takes_game else state
        _finish(command.run(subject, **_values(command, typed, state.game)), source, output)

    dispatch.__doc__ = _SHARED_HELP.get(name) or next(iter(by_game.values())).help
    return dispatch


def _values(command: Command, typed: Typed, game: str) -> dict[str, object]:
    for option in command.options:
        if option.needed and option.key not in typed:
            raise BadArgument(f"{option.spelling} is needed for {game}. {option.hint}".strip())
    return {one.key: one.value(typed[one.key]) for one in command.options if one.key in typed}


def _unused(key: str, game: str, by_game: Mapping[str, Command]) -> BadArgument:
    owners = [name for name, c in by_game.items() if any(one.key == key for one in c.options)]
    taken = [one.spelling for one in by_game[game].options if not one.is_operand]
    fix = f"It takes {listed(taken)}." if taken else "Leave it out."
    problem = f"{spelt(key)} has no use in this command for {game}: it is for {listed(owners)}"
    return BadArgument(f"{problem}. {fix}")


def _finish(answer: Result | Outcome, source: Source, output: Output) -> None:
    """Draw, print, and exit with 1 unless it was a success."""
    outcome = answer if isinstance(answer, Outcome) else Outcome(answer, _is_success(answer))
    if outcome.save_to is not None:
        game: Any = outcome.result
        save(game, outcome.save_to)
    if outcome.text and not (output.as_json or output.picture):
        terminal.print_out(outcome.text)
    else:
        output.draw(outcome.result, source)
        output.print(outcome.result)
    raise typer.Exit(0 if outcome.success else 1)


def _is_success(result: Result) -> bool:
    return bool(result) if isinstance(result, Verdict | Plan) else True
