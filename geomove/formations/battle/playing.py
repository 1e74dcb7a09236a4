"""Letting bots play a battle."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import numpy as np

from geomove.core.errors import BadArgument, GeomoveError, IllegalMove
from geomove.core.fields import argument, read_whole
from geomove.core.names import suggestion
from geomove.core.play import Play
from geomove.core.text import brief, listed
from geomove.formations.battle.battle import Battle, state_of
from geomove.formations.battle.bots.search import search
from geomove.formations.battle.bots.simple import greedy, random
from geomove.formations.battle.chance import for_bot
from geomove.formations.model.position import position_of

# `bot(battle, rng)` gives a Play, a plan, or None to pass.
Bot = Callable[[Battle, np.random.Generator], Any]

BOTS: Mapping[str, Bot] = {"random": random, "greedy": greedy, "search": search}


class BotError(GeomoveError):
    """The `bot` of that name failed, or gave a `play` that cannot be made.

    `battle` is the battle so far, and `verdict` is the referee's if the play is illegal.
    """

    def __init__(self, message: str, bot: str, play: Any, battle: Battle, verdict: Any) -> None:
        GeomoveError.__init__(self, message)
        self.bot, self.play, self.battle, self.verdict = bot, play, battle, verdict

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.bot, self.play, self.battle, self.verdict)


class IllegalBotMove(BotError, IllegalMove):
    """A bot's play that the rules refuse."""


def play_out(
    battle: Battle, bots: Mapping[str, str | Bot] | str | Bot, *, goes: int | None = None
) -> Battle:
    """The battle once `bots` have played it to its end, or for so many `goes`.

    Give a bot for each side, or one for all: "random", "greedy", "search", or a function
    `bot(battle, rng)` that gives a Play, a plan, or None to pass. It is handed a fork, so it cannot
    learn the dice to come. The same battle and bots always end the same.
    """
    if not isinstance(battle, Battle):
        raise BadArgument(f"'battle' is {brief(battle)}. Give a Battle, such as gm.Battle(table).")
    players = read_bots(bots, state_of(battle).start.sides)
    for _ in count() if goes is None else range(argument("goes", goes, read_whole, 0)):
        if battle.side is None:
            break
        if battle.side not in players:
            raise BadArgument(f"'bots' has none for {battle.side}. Give one, such as 'greedy'.")
        battle = _after_go(battle, players[battle.side])
        _forget_last_go(battle)
    return battle


def _after_go(battle: Battle, bot: Bot) -> Battle:
    state, name = state_of(battle), bot_name(bot)
    who = f"The bot {name!r}, for {battle.side} in turn {battle.turn},"
    kept = "The battle so far is this error's .battle."
    seed, rng = for_bot(state.terms, len(state.events))
    try:
        choice = bot(battle.fork(seed), rng)
    except Exception as error:
        message = f"{who} failed: {type(error).__name__}: {error}\n{kept}"
        raise BotError(message, name, None, battle, None) from error
    play = next(iter(getattr(choice, "actions", ())), choice)
    try:
        # A bot may not force a move.
        fair = Play(play.action, play.arguments, play.note) if isinstance(play, Play) else play
        return battle.play("pass" if choice is None else fair)
    except IllegalMove as error:
        rules = "; ".join(map(str, error.verdict.violations))
        message = f"{who} played {play!r}, which is illegal: {rules}\n{kept}"
        raise IllegalBotMove(message, name, play, battle, error.verdict) from None
    except GeomoveError as error:
        message = f"{who} gave {brief(play)}, which cannot be played: {error}\n{kept}"
        raise BotError(message, name, play, battle, None) from error


def _forget_last_go(battle: Battle) -> None:
    """Drop what was worked out on its tables. A whole game's worth would slow the collector."""
    for played in battle.goes[-1].played:
        if played.before is not battle.scenario:  # which keeps what holds for all its battles
            position_of(played.before).memo.clear()


def read_bots(bots: Any, sides: tuple[str, ...]) -> dict[str, Bot]:
    given = bots if isinstance(bots, Mapping) else dict.fromkeys(sides, bots)
    players: dict[str, Any] = {}
    for side, bot in given.items():
        if side not in sides:
            raise BadArgument(
                f"'bots' names {brief(side)}, which is no side. {suggestion(side, sides)}"
            )
        players[side] = BOTS.get(bot, bot) if isinstance(bot, str) else bot
        if not callable(players[side]):
            fix = f"Give {listed(map(repr, BOTS), 'or')}, or a function of (battle, rng)."
            raise BadArgument(f"The bot for {side} is {brief(bot)}. {fix}")
    return players


def bot_name(bot: Bot) -> str:
    return getattr(bot, "__name__", None) or brief(bot)
