"""`geomove play`."""

from __future__ import annotations

from typing import Any

from geomove.core import shell
from geomove.core.commands import Command, Option, Outcome
from geomove.core.errors import BadArgument
from geomove.core.record import Record
from geomove.formations.battle.battle import Battle, state_of
from geomove.formations.battle.playing import play_out


def _play(
    game: Record | Battle,
    blue: str | None = None,
    red: str | None = None,
    bots: dict[str, str] | None = None,
    save: str | None = None,
    **terms: Any,
) -> Outcome:
    if isinstance(game, Battle) and terms:
        raise BadArgument(
            f"The battle in this file has its own --{next(iter(terms))}. Leave it out."
        )
    terms = {"seed": 0} | terms
    battle = game if isinstance(game, Battle) else Battle(game.now, **terms)
    sides = state_of(battle).start.sides
    players = dict.fromkeys(sides, "greedy") | (bots or {})
    for colour, bot in (("blue", blue), ("red", red)):
        named = [side for side in sides if side.casefold() == colour]
        if bot is not None and not named:
            fix = f"Name its own, as in --bots '{sides[0]}={bot}'."
            raise BadArgument(f"--{colour} is for a side of that name, and there is none. {fix}")
        players |= dict.fromkeys(named, bot) if bot is not None else {}
    return Outcome(play_out(battle, players), True, save_to=save)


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
    ),
    help="Let bots fight a battle, or finish a saved one. -o may also be .html or .gif.",
    takes_game=True,
)
