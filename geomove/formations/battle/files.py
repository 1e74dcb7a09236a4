"""A battle as a file holds it: a record, with its terms and its dice among the plays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from geomove.core.dice import Seed, generator
from geomove.core.errors import BadArgument, Fault, ScenarioError
from geomove.core.fields import argument, read_choice, read_flag, read_list, read_whole
from geomove.core.names import suggestion
from geomove.core.plain import plain
from geomove.core.play import Play, blaming_play, read_play
from geomove.core.recorder import named_arguments
from geomove.core.text import brief, counted, listed
from geomove.formations.battle.chance import Rolled, Terms
from geomove.formations.battle.fights import Fight, fight_dice
from geomove.formations.battle.state import BattleState
from geomove.formations.battle.turns import USUAL_ORDER_DIE, read_order_die
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

_MOST_TURNS = 1000
_TERMS = ("turns", "seed", "order_die", "own_fight")


def read_terms(
    turns: Any = 6, seed: Any = None, order_die: Any = None, own_fight: Any = False
) -> Terms:
    """A battle's terms as a user or a file gives them. A seed that is no number gives one."""
    return Terms(
        argument("turns", turns, read_whole, 1, _MOST_TURNS),
        _whole_seed(seed),
        USUAL_ORDER_DIE if order_die is None else argument("order_die", order_die, read_order_die),
        argument("own_fight", own_fight, read_flag),
    )


def file_content(state: BattleState) -> dict[str, Any]:
    terms = {
        key: plain(value) for key in _TERMS if (value := getattr(state.terms, key)) is not False
    }
    plays = [entry for event in state.events for entry in event.entries()]
    return state.start.to_dict() | {"battle": terms, "play": plays}


def read_battle(start: Table, given: object, entries: Sequence[Mapping[str, Any]]) -> BattleState:
    """Referee every go again, by the dice, the fights and the flights that the file holds."""
    terms = _terms_in_file(given)
    if not entries:
        return BattleState.begun(start, terms, Rolled(terms, None, 0))
    written = _FromFile(terms, entries)
    with blaming_play(lambda: written.place):
        state = BattleState.begun(start, terms, written)
        while written.read < len(entries):
            play = written.go(state)
            state = state.after(play, written)
    return state


class _FromFile:
    """The Chance of a battle that is being opened: each answer is its file's next entry."""

    def __init__(self, terms: Terms, entries: Sequence[Mapping[str, Any]]) -> None:
        self._terms, self._entries = terms, entries
        self.read = 0

    @property
    def place(self) -> tuple[int, object]:
        """The number and the action of the entry last read."""
        return self.read, self._entries[self.read - 1].get("action")

    def go(self, state: BattleState) -> Play:
        play = self._next("move", "charge", "pass")
        if play.action != "pass":
            named_arguments(state.table, play.action, (), play.arguments)
            return play
        if state.side and _only(play, "side").get("side", state.side) != state.side:
            raise BadArgument(f"{brief(play.arguments['side'])} passes, but {state.side} is to go.")
        return play

    def orders(self, turn: int, counts: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
        given = _only(self._next("orders"), "turn", "rolls")
        if given.get("turn", turn) != turn:
            raise BadArgument(f"'turn' is {brief(given['turn'])}, but turn {turn} begins here.")
        if not isinstance(rolls := given.get("rolls"), dict) or rolls.keys() != counts.keys():
            fix = f"Give a list of dice for each of {', '.join(counts)}."
            raise BadArgument(f"'rolls' is {brief(rolls)}. {fix}")
        faces = len(self._terms.order_die)
        return {side: _dice(rolls[side], count, faces) for side, count in counts.items()}

    def range_rolls(self, table: Table, charge: Play) -> list[int]:
        if position_of(table).motion.dice is None:
            return []
        fix = "Give the dice as they fell."
        return argument("rolls", charge.arguments.get("rolls"), read_list, fix)

    def fight(self, table: Table, verdict: MoveVerdict) -> Fight:
        given = _only(self._next("fight"), "rolls", "loser")
        pair, loser = (verdict.name, verdict.target or ""), given.get("loser")
        if self._terms.own_fight:
            return Fight(*pair, loser and argument("loser", loser, read_choice, *pair))
        fix = "Give the attacker's dice, then the defender's, as two lists."
        rolls = argument("rolls", given.get("rolls"), read_list, fix, 2)
        dice = [_dice(one, count, 6) for one, count in zip(rolls, fight_dice(verdict), strict=True)]
        if (fight := Fight.rolled(*pair, dice)).loser != loser:
            raise BadArgument(f"'loser' is {brief(loser)}, but the dice say {fight.loser!r}.")
        return fight

    def rout(self, unplanned: Play) -> Play:
        play = self._next(unplanned.action)
        if play.arguments.get("name") != (loser := unplanned.arguments["name"]):
            raise BadArgument(f"'name' is {brief(play.arguments.get('name'))}, but {loser} lost.")
        return play

    def _next(self, *actions: str) -> Play:
        if self.read == len(self._entries):
            raise BadArgument(f"The file ends here, where {actions[0]!r} must follow.")
        self.read += 1
        play = read_play(self._entries[self.read - 1])
        if play.action not in actions:
            due = listed(map(repr, actions), "or")
            raise BadArgument(f"'action' is {brief(play.action)}, but {due} must come here.")
        return play


def _terms_in_file(given: object) -> Terms:
    if not isinstance(given, Mapping):
        fix = "Give a table of keys, such as turns = 6."
        raise ScenarioError(Fault(f"is {brief(given)}", field="battle", fix=fix))
    for key in given.keys() - _TERMS:
        raise ScenarioError(Fault("is not a known key", "battle", key, suggestion(key, _TERMS)))
    try:
        return read_terms(**{"seed": 0} | dict(given))
    except BadArgument as error:
        raise ScenarioError(Fault(str(error).rstrip("."), "battle")) from None


def _whole_seed(seed: Seed) -> int:
    if seed is None or isinstance(seed, np.random.Generator):
        return int(generator(seed).integers(2**53))  # which any reader of JSON holds exactly
    return seed if type(seed) is int and seed >= 0 else argument("seed", seed, read_whole, 0)


def _only(play: Play, *keys: str) -> Mapping[str, Any]:
    for key in play.arguments.keys() - keys:
        raise BadArgument(f"{key!r} is not a known key. {suggestion(key, keys)}")
    return play.arguments


def _dice(value: object, count: int, faces: int) -> tuple[int, ...]:
    dice = argument("rolls", value, read_list, f"Give a list of {counted(count, 'roll')}.", count)
    return tuple(argument("rolls", face, read_whole, 1, faces) for face in dice)
