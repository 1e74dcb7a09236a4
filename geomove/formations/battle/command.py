"""`geomove play`."""

from __future__ import annotations

from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from typing import Any

from geomove.core import shell
from geomove.core.commands import Command, Option, Outcome
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_whole
from geomove.core.record import Record
from geomove.core.text import listed
from geomove.formations.battle.battle import Battle, restarted
from geomove.formations.battle.match import Fixture, MatchResult, play_games, read_games
from geomove.formations.battle.playing import Bot, bot_name, play_out, read_bots

_MOST_WORKERS = 1024


def _play(
    game: Record | Battle,
    blue: str | None = None,
    red: str | None = None,
    bots: dict[str, str] | None = None,
    save: str | None = None,
    games: int | None = None,
    workers: int | None = None,
    checkpoint: str | None = None,
    **terms: Any,
) -> Outcome:
    if games is None:
        for option, value in (("workers", workers), ("checkpoint", checkpoint)):
            if value is not None:
                raise BadArgument(f"--{option} is for many games. Add --games, or leave it out.")
        battle = _battle(game, terms)
        return Outcome(play_out(battle, _players(battle, blue, red, bots)), True, save_to=save)
    if save is not None:
        raise BadArgument("--save is for one game. Leave it out, or keep many by --checkpoint.")
    seed = terms.pop("seed", 0)
    if (battle := _battle(game, terms)).over:
        raise BadArgument("The battle in this file is over. Give its scenario.")
    players, games = _players(battle, blue, red, bots), read_games(games)
    first, *others = battle.scenario.sides
    workers = (
        workers if workers is None else argument("--workers", workers, read_whole, 1, _MOST_WORKERS)
    )
    with nullcontext() if workers == 1 else ProcessPoolExecutor(workers) as pool:
        fixture = Fixture.of(battle, players, first)
        rows = play_games([fixture], games, pool, seed, checkpoint=checkpoint)
    opponents = listed(dict.fromkeys(bot_name(players[side]) for side in others))
    return Outcome(MatchResult(bot_name(players[first]), opponents, rows), True)


def _battle(game: Record | Battle, terms: dict[str, Any]) -> Battle:
    if not isinstance(game, Battle):
        return Battle(game.now, terms.get("turns", 6), terms.get("seed", 0))
    if terms and game.goes:
        own = next(iter(terms))
        raise BadArgument(f"The battle in this file has begun, with its own --{own}. Leave it out.")
    return restarted(game, **terms) if terms else game


def _players(
    battle: Battle, blue: str | None, red: str | None, bots: dict[str, str] | None
) -> dict[str, Bot]:
    sides = battle.scenario.sides
    players = dict.fromkeys(sides, "greedy") | (bots or {})
    for colour, bot in (("blue", blue), ("red", red)):
        named = [side for side in sides if side.casefold() == colour]
        if bot is not None and not named:
            fix = f"Name its own, as in --bots '{sides[0]}={bot}'."
            raise BadArgument(f"--{colour} is for a side of that name, and there is none. {fix}")
        players |= dict.fromkeys(named, bot) if bot is not None else {}
    return read_bots(players, sides)


PLAY = Command(
    "play",
    _play,
    (
        Option("--blue", "BOT", "Who plays blue: random, greedy (if left out) or search."),
        Option("--red", "BOT", "Who plays red."),
        Option(
            "--bots", "SIDE=BOT", "For sides of any name: Orcs=search,Elves=random.", shell.settings
        ),
        Option("--turns", "N", "How long it may last; 6 if left out.", shell.number),
        Option("--seed", "N", "Another number rolls other dice; 0 if left out.", shell.number),
        Option("--save", "PATH", "Save the battle, with every die, as .toml or .json."),
        Option("--games", "N", "Play so many, and print who wins how often.", shell.number),
        Option(
            "--workers", "N", "The processes for --games; one a core if left out.", shell.number
        ),
        Option("--checkpoint", "PATH", "Keep finished --games here, to go on after a stop."),
    ),
    help="Let bots fight a battle, or finish a saved one. -o may also be .html or .gif.",
    takes_game=True,
)
