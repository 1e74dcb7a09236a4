"""A battle between two sides or more, played go by go."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from geomove.core.dice import Seed
from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_flag, read_text
from geomove.core.names import suggestion
from geomove.core.options import Options, takes_options
from geomove.core.play import Play
from geomove.core.reading import FilePath
from geomove.core.record import REPORT_TITLE, Record, picked
from geomove.core.recorder import named_arguments
from geomove.core.text import brief
from geomove.formations.battle import measures, story
from geomove.formations.battle.chance import Rolled
from geomove.formations.battle.fights import (
    FightOdds,
    OwnFight,
    edge_struck,
    fight_dice,
    odds_of_dice,
)
from geomove.formations.battle.files import read_terms
from geomove.formations.battle.state import BattleState, score
from geomove.formations.battle.turns import Face
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

_ACTIONS = ("move", "charge", "pass")


class Battle(Drawable):
    """A battle of so many `turns` on `table`. It never changes: `play` returns a later one.

    All its dice come from `seed`. `order_die` lists the faces, each a list of the actions that it
    allows. `fight(table, attacker, defender, rng)` replaces the usual fight: it takes two names,
    and gives the loser's, or None.
    """

    def __init__(
        self,
        table: Table,
        turns: int = 6,
        seed: Seed = None,
        *,
        order_die: Iterable[Iterable[str]] | None = None,
        fight: OwnFight | None = None,
    ) -> None:
        if not isinstance(table, Table):
            raise BadArgument(f"A battle is fought on a Table, not on {brief(table)}.")
        self._fight = _read_fight(fight)
        terms = read_terms(turns, seed, order_die, own_fight=fight is not None)
        self._state = BattleState.begun(table, terms, Rolled(terms, fight, 0))

    @property
    def table(self) -> Table:
        return self._state.table

    @property
    def record(self) -> Record:
        """Its moves, charges and flights."""
        return self._state.record

    @property
    def turn(self) -> int:
        """The turn that is being played, from 1; once it is over, the last."""
        return self._state.turn.number

    @property
    def turns(self) -> int:
        """The most turns that it may last."""
        return self._state.terms.turns

    @property
    def side(self) -> str | None:
        """Whose go it is; None once it is over."""
        return self._state.side

    @property
    def waiting(self) -> tuple[str, ...]:
        """The formations that may act now."""
        return () if self.side is None else self._state.turn.fresh(self.table, self.side)

    @property
    def acted(self) -> frozenset[str]:
        """The formations, of any side, that have acted this turn."""
        return self._state.turn.acted

    @property
    def dice(self) -> Mapping[str, tuple[Face, ...]]:
        """By side, this turn's unused order dice, each as the actions on its face."""
        return self._state.turn.dice

    @property
    def over(self) -> bool:
        return self.side is None

    @property
    def score(self) -> dict[str, int]:
        """By side, the enemy bases removed less its own."""
        return score(self._state.start, self.table)

    @property
    def panic(self) -> dict[str, int]:
        """By side, the panic of its formations, those destroyed included."""
        return measures.panic(self._state)

    @property
    def winner(self) -> str | None:
        """The side with the highest score once it is over; None until then, and for a tie."""
        return self._state.winner

    def play(
        self, action: Any, /, *args: Any, note: str = "", force: bool = False, **kwargs: Any
    ) -> Battle:
        """The battle after one go: "move" or "charge" and its arguments, or "pass".

        `action` may instead be a Play, or a plan, whose first move is made. The fight that a
        combat move starts, and the loser's flight, follow at once. An illegal play raises
        IllegalMove; `force=True` lets an illegal move stand, but not one out of turn.
        """
        play = self._read(action, args, kwargs)
        note = argument("note", note, read_text) or play.note
        forced = argument("force", force, read_flag) or play.forced
        state = self._state
        chance = Rolled(state.terms, self._fight, len(state.events))
        return resumed(state.after(replace(play, note=note, forced=forced), chance), self._fight)

    def undo(self) -> Battle:
        """The battle before its last go. Playing that go again rolls the same dice."""
        return resumed(self._state.undone(), self._fight)

    def fight_odds(self, charge: MoveVerdict | MovePlan) -> FightOdds:
        """The odds that the usual fight gives the mover to `.win` and to `.lose`, after a combat
        move. Give its verdict or its plan, on any table.
        """
        verdict = charge.verdict if isinstance(charge, MovePlan) else charge
        if not isinstance(verdict, MoveVerdict) or edge_struck(verdict) is None:
            fix = "Give the verdict or the plan of a charge that reaches its target."
            raise BadArgument(f"{brief(charge)} starts no fight. {fix}")
        return odds_of_dice(*fight_dice(verdict))

    def to_dict(self) -> dict[str, Any]:
        """One row of what designers measure, such as the winner and the turn of first contact."""
        return measures.row(self._state)

    @takes_options
    def to_html(self, path: FilePath, *, title: str = REPORT_TITLE, options: Options) -> None:
        """Write a report in one file: the result, then each turn's picture and its story."""
        from geomove.core.draw.page import save_page
        from geomove.formations.battle.report import battle_page

        save_page(path, title, partial(battle_page, self._state, options=options))

    @takes_options
    def animate(self, path: FilePath, *, speed: float = 1, options: Options) -> None:
        """Write a GIF of every move, under its story. At `speed=2` it runs twice as fast."""
        from geomove.core.draw.film import save_film

        record, captions = self.record, story.captions(self._state)
        save_film(path, record.start, picked(record), lambda n: captions[n - 1], speed, options)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Battle) and self._state == other._state

    def __hash__(self) -> int:
        return hash((self._state.terms, self._state.turn))

    def __reduce__(self) -> tuple[Any, ...]:
        return resumed, (self._state, _Portable(self._fight))

    def __str__(self) -> str:
        return str(story.story(self._state))

    def __repr__(self) -> str:
        return f"<Battle: {story.standing(self._state)}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.battle.draw import draw_battle

        draw_battle(canvas, self._state)

    def _read(self, action: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Play:
        if isinstance(action, str):
            play = Play(action, {})
        else:
            plays = (action,) if isinstance(action, Play) else getattr(action, "actions", None)
            if plays is None or args or kwargs:
                raise BadArgument("Give an action's name and its arguments, or else a plan alone.")
            if not plays:
                raise BadArgument(f"That plan cannot be played. {action}")
            play, kwargs = plays[0], dict(plays[0].arguments)
        if play.action not in _ACTIONS:
            fix = suggestion(play.action, _ACTIONS)
            raise BadArgument(f"{brief(play.action)} is not a go in a battle. {fix}")
        if play.action == "pass":
            if args or kwargs not in ({}, {"side": self.side}):
                raise BadArgument("'pass' takes no arguments: it is for the side whose go it is.")
            return play
        arguments = named_arguments(self.table, play.action, args, kwargs)
        for key in arguments.keys() & {"rolls", "seed"}:
            raise BadArgument(f"A battle rolls its own dice. Leave {key!r} out.")
        arguments.pop("shortest", None)  # a player does not choose the length to be held against
        return replace(play, arguments=arguments)


def state_of(battle: Battle) -> BattleState:
    """All that a battle holds, which is not among the names promised to users."""
    return battle._state


def fight_of(battle: Battle) -> OwnFight | None:
    return battle._fight


def resumed(state: BattleState, fight: OwnFight | None = None) -> Battle:
    """The battle that has come so far. `fight` is its own, if it has one."""
    if _read_fight(fight) is not None and not state.terms.own_fight:
        raise BadArgument("This battle is played with the usual fight. Leave 'fight' out.")
    battle = object.__new__(Battle)
    battle._state, battle._fight = state, fight
    return battle


@dataclass(frozen=True)
class _Portable:
    """Unpickles as its `fight`. Pickle alone cannot send a lambda, or a notebook's function."""

    fight: OwnFight | None

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        return cloudpickle.loads, (cloudpickle.dumps(self.fight),)


def _read_fight(fight: OwnFight | None) -> OwnFight | None:
    if fight is not None and not callable(fight):
        fix = "Give a function of (table, attacker, defender, rng) that returns the loser's name."
        raise BadArgument(f"'fight' is {brief(fight)}. {fix}")
    return fight
