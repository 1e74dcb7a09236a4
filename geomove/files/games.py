"""The list of games, and picking the one that a scenario is for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from geomove.core import shell
from geomove.core.commands import Game, MatchFormat, Option
from geomove.core.entries import FORMAT
from geomove.core.errors import BadArgument, Fault, ScenarioError
from geomove.core.fields import read_choice, read_whole
from geomove.core.text import brief, listed
from geomove.dungeon.commands import GAME as DUNGEON
from geomove.eidos.commands import GAME as EIDOS
from geomove.files.maps import refuse_map_content
from geomove.formations.commands import GAME as FORMATIONS
from geomove.pawns.commands import GAME as PAWNS

GAMES = {game.name: game for game in (FORMATIONS, DUNGEON, EIDOS, PAWNS)}
IMPORTERS = tuple(importer for game in GAMES.values() for importer in game.importers)
MATCH_FORMATS = {game.name: game.match for game in GAMES.values() if game.match}
LOAD_OPTIONS = (
    *(option for game in GAMES.values() for option in game.load_options),
    Option("--rules", "PAIRS", "Change rulings: preset=strict,sweep=true.", shell.rulings),
    Option("--encoding", "NAME", "The code page of a file that is not Unicode: cp1250, cp932."),
)


def read_state(data: object, snap: float | str | None = None) -> Any:
    """The state that `data` describes, without any plays."""
    if not isinstance(data, Mapping):
        fix = "Give keys and values, starting with 'format' and 'game'."
        raise ScenarioError(Fault(f"holds {brief(data)}, which is no scenario", fix=fix))
    if not data:
        fix = "Start from one of the examples: 'geomove examples' lists them."
        raise ScenarioError(Fault("is missing, and so is all else", field="game", fix=fix))
    refuse_map_content(data, IMPORTERS)
    _check_format(data.get("format", FORMAT))
    try:
        game = GAMES[read_choice(data.get("game"), *GAMES)]
    except ValueError as error:
        problem = f"is {brief(data['game'])}" if "game" in data else "is missing"
        raise ScenarioError(Fault(problem, field="game", fix=str(error))) from None
    keywords = {} if snap is None else {"snap": snap}
    refuse_other_keywords(game, keywords)
    return game.from_dict(data, **keywords)


def match_format(thing: object) -> MatchFormat | None:
    """How `thing` is saved and told, if it is a Match."""
    return next((one for one in MATCH_FORMATS.values() if isinstance(thing, one.kind)), None)


def refuse_other_keywords(game: Game, keywords: Iterable[str]) -> None:
    for key in set(keywords).difference(game.keywords):
        owners = listed(other.name for other in GAMES.values() if key in other.keywords)
        raise BadArgument(f"{key!r} is for {owners}; it means nothing for {game.name}.")


def _check_format(value: object) -> None:
    try:
        version = read_whole(value, 1)
    except ValueError:
        fault = Fault(f"is {brief(value)}", field="format", fix=f"Write format = {FORMAT}.")
        raise ScenarioError(fault) from None
    if version > FORMAT:
        problem = f"is {version}, newer than this geomove reads ({FORMAT})"
        raise ScenarioError(Fault(problem, field="format", fix="Upgrade geomove."))
