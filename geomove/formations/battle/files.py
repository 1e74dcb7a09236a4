"""A battle as a file holds it: a record, with its terms and its dice among the plays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from geomove.core.errors import BadArgument, Fault, ScenarioError
from geomove.core.fields import argument, read_choice, read_list, read_point, read_whole
from geomove.core.names import suggestion
from geomove.core.plain import plain
from geomove.core.play import Play, blaming_play, read_play
from geomove.core.recorder import named_arguments
from geomove.core.text import brief, counted, listed
from geomove.formations.arguments import as_formation
from geomove.formations.battle.arrivals import can_land, standing_at
from geomove.formations.battle.chance import Rolled
from geomove.formations.battle.fights import Fight, fight_pools, read_outcome, usual_fight
from geomove.formations.battle.state import NEEDS, BattleState
from geomove.formations.battle.terms import (
    EDITION,
    Terms,
    own_terms,
    read_terms,
    warn_of_oversights,
)
from geomove.formations.model.geometry import Point
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

_TERMS = tuple(field.name for field in fields(Terms))


def file_content(state: BattleState) -> dict[str, Any]:
    terms = own_terms(state.start, state.terms) | {"order_die": state.terms.order_die}
    terms["edition"] = state.terms.edition
    if state.terms.edition == 1:  # as the release that began it wrote it, and can still read it
        del terms["edition"]
    plays = [entry for event in state.events for entry in event.entries()]
    return state.start.to_dict() | {"battle": plain(terms), "play": plays}


def read_battle(start: Table, given: object, entries: Sequence[Mapping[str, Any]]) -> BattleState:
    """Referee every go again, by the dice, the fights and the flights that the file holds."""
    terms = _terms_in_file(start, given, edition=1 if entries else EDITION)
    if not entries:
        warn_of_oversights(start, terms)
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
        """The next play, without its dice."""
        play = self._next(*NEEDS, "pass")
        if play.action == "pass":
            if state.side and (side := _only(play, "side").get("side", state.side)) != state.side:
                raise BadArgument(f"{brief(side)} passes, but {state.side} is to go.")
            return play
        arguments = dict(play.arguments)
        charger = arguments.get("target") and arguments.get("name")
        if play.action == "shoot" or (charger and _charge_rolls(state.table, charger)):
            arguments.pop("rolls", None)
        method = "check_shot" if play.action == "shoot" else play.action
        named_arguments(state.table, method, (), arguments)
        return replace(play, arguments=arguments)

    def arrival(self, table: Table, newcomer: Formation) -> Point | None:
        """That no nearer place was free, or none at all, is taken on trust, as a plan is."""
        position, ahead = position_of(table), self._entries[self.read : self.read + 1]
        has_room = can_land(position, newcomer)
        if not has_room and not any(entry.get("name") == newcomer.name for entry in ahead):
            return None
        given = _only(self._next("arrive"), "name", "at")
        if given.get("name") != newcomer.name:
            raise BadArgument(f"'name' is {brief(given.get('name'))}, but {newcomer.name} is due.")
        at = argument("at", given.get("at"), read_point)
        if not can_land(position, standing_at(newcomer, at)):
            raise BadArgument(f"'at' is {brief(given['at'])}, where {newcomer.name} cannot land.")
        return at

    def orders(self, turn: int, counts: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
        given = _only(self._next("orders"), "turn", "rolls")
        if given.get("turn", turn) != turn:
            raise BadArgument(f"'turn' is {brief(given['turn'])}, but turn {turn} begins here.")
        if not isinstance(rolls := given.get("rolls"), dict) or rolls.keys() != counts.keys():
            fix = f"Give a list of dice for each of {', '.join(counts)}."
            raise BadArgument(f"'rolls' is {brief(rolls)}. {fix}")
        faces = len(self._terms.order_die)
        return {side: _dice(rolls[side], count, faces) for side, count in counts.items()}

    def range_rolls(self, table: Table, name: str) -> list[int]:
        if not _charge_rolls(table, name):
            return []
        return argument("rolls", self._rolls, read_list, "Give the dice as they fell.")

    def shot_rolls(self, count: int) -> list[int]:
        return list(_dice(self._rolls, count, 6))

    def fight(self, table: Table, verdict: MoveVerdict) -> Fight:
        own = ("lost",) if self._terms.own_fight else ()
        given = _only(self._next("fight"), "rolls", "loser", *own)
        pair, loser = (verdict.name, verdict.target or ""), given.get("loser")
        if self._terms.own_fight:
            loser = argument("loser", loser, read_choice, *pair) if loser else None
            return read_outcome(pair, given.get("lost", loser))
        fix = "Give the attacker's dice, then the defender's, as two lists."
        rolls = argument("rolls", given.get("rolls"), read_list, fix, 2)
        pools = fight_pools(verdict, self._terms.edition)
        dice = [_dice(one, pool.dice, 6) for one, pool in zip(rolls, pools, strict=True)]
        if (fight := usual_fight(verdict, pools, dice)).loser != loser:
            raise BadArgument(f"'loser' is {brief(loser)}, but the dice say {fight.loser!r}.")
        return fight

    def loss(self, unplanned: Play) -> Play:
        play = self._next(unplanned.action)
        if play.arguments.get("name") != (loser := unplanned.arguments["name"]):
            raise BadArgument(f"'name' is {brief(play.arguments.get('name'))}, but {loser} lost.")
        if (given := play.arguments.get("count")) != (count := unplanned.arguments.get("count")):
            raise BadArgument(
                f"'count' is {brief(given)}, but {loser} lost {count or 'otherwise'}."
            )
        return play

    @property
    def _rolls(self) -> object:
        """Those of the entry last read."""
        return self._entries[self.read - 1].get("rolls")

    def _next(self, *actions: str) -> Play:
        if self.read == len(self._entries):
            raise BadArgument(f"The file ends here, where {actions[0]!r} must follow.")
        self.read += 1
        play = read_play(self._entries[self.read - 1])
        if play.action not in actions:
            due = listed(map(repr, actions), "or")
            raise BadArgument(f"'action' is {brief(play.action)}, but {due} must come here.")
        return play


def _terms_in_file(start: Table, given: object, edition: int) -> Terms:
    if not isinstance(given, Mapping):
        fix = "Give a table of keys, such as turns = 6."
        raise ScenarioError(Fault(f"is {brief(given)}", field="battle", fix=fix))
    for key in given.keys() - _TERMS:
        raise ScenarioError(Fault("is not a known key", "battle", key, suggestion(key, _TERMS)))
    try:
        return read_terms(start, **{"seed": 0, "edition": edition} | dict(given))
    except BadArgument as error:
        raise ScenarioError(Fault(str(error).rstrip("."), "battle")) from None


def _charge_rolls(table: Table, name: Any) -> bool:
    return position_of(table).motion.dice(as_formation(table[name])) is not None


def _only(play: Play, *keys: str) -> Mapping[str, Any]:
    for key in play.arguments.keys() - keys:
        raise BadArgument(f"{key!r} is not a known key. {suggestion(key, keys)}")
    return play.arguments


def _dice(value: object, count: int, faces: int) -> tuple[int, ...]:
    dice = argument("rolls", value, read_list, f"Give a list of {counted(count, 'roll')}.", count)
    return tuple(argument("rolls", face, read_whole, 1, faces) for face in dice)
