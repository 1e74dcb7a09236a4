"""A battle between two sides or more, played go by go."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from geomove.core.dice import Seed
from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_choice, read_flag, read_list, read_text, read_whole
from geomove.core.frozen import FrozenMap
from geomove.core.names import suggestion
from geomove.core.options import Options, takes_options
from geomove.core.play import Play
from geomove.core.reading import FilePath
from geomove.core.record import REPORT_TITLE, Record, picked
from geomove.core.recorder import named_arguments
from geomove.core.text import brief
from geomove.formations.arguments import as_formation
from geomove.formations.battle import forecasts, measures, story
from geomove.formations.battle.chance import Rolled
from geomove.formations.battle.evaluation.results import Evaluation, Guess
from geomove.formations.battle.events import Go
from geomove.formations.battle.fights import (
    FightOdds,
    OwnFight,
    edge_struck,
    fight_pools,
    odds_of_pools,
)
from geomove.formations.battle.plays import ACTIONS, LegalPlays, legal_plays
from geomove.formations.battle.score import base_points, plain_points
from geomove.formations.battle.state import BattleState
from geomove.formations.battle.terms import (
    Face,
    own_terms,
    read_terms,
    warn_of_oversights,
    whole_seed,
)
from geomove.formations.model.geometry import Floats
from geomove.formations.model.position import position_of
from geomove.formations.results.maps import ScenarioSheet
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from geomove.core.draw.canvas import Canvas
    from geomove.formations.battle.evaluation.evaluator import Evaluator


class Battle(Drawable):
    """A battle of so many `turns` on `table`. It never changes: `play` returns a later one.

    All its dice come from `seed`. `order_die` lists the faces, each a list of the actions that it
    allows. The side `first` begins, and unless they `alternate` each side takes all its goes in
    a row. Under wheels and pivots, `rout` is what a loser suffers: "remove" or "rank".

    `fight(table, attacker, defender, rng)` replaces the usual fight. It takes two names, and
    gives the loser's, or None, or a dict of the bases that each loses.
    """

    def __init__(
        self,
        table: Table,
        turns: int = 6,
        seed: Seed = None,
        *,
        order_die: Iterable[Iterable[str]] | None = None,
        fight: OwnFight | None = None,
        first: str | None = None,
        alternate: bool = True,
        rout: str | None = None,
    ) -> None:
        if not isinstance(table, Table):
            raise BadArgument(f"A battle is fought on a Table, not on {brief(table)}.")
        self._fight = _read_fight(fight)
        terms = read_terms(table, turns, seed, order_die, first, alternate, rout, fight is not None)
        warn_of_oversights(table, terms)
        self._state = BattleState.begun(table, terms, Rolled(terms, fight, 0))

    @property
    def scenario(self) -> Table:
        """The table that it began from, with the formations that arrive later."""
        return self._state.start

    @property
    def table(self) -> Table:
        return self._state.table

    @property
    def record(self) -> Record:
        """All that has changed its table: moves, charges, flights, losses and arrivals."""
        return self._state.record

    @property
    def goes(self) -> tuple[Go, ...]:
        """Each go, with its `turn`, `side`, `play`, `verdict`, `fight` and the bases `lost`."""
        return self._state.goes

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

    @cached_property
    def waiting(self) -> tuple[str, ...]:
        """The formations that may act now."""
        return () if self.side is None else self._state.turn.waiting(self.table, self.side)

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
    def score(self) -> dict[str, float]:
        """By side, the points that it has gained less the most that any other side has."""
        return {side: plain_points(points) for side, points in self._state.score.items()}

    @cached_property
    def base_points(self) -> Mapping[str, float]:
        """By formation, the points that each of its bases is worth."""
        return FrozenMap({f.name: plain_points(base_points(f)) for f in self.scenario.formations})

    @property
    def panic(self) -> dict[str, int]:
        """By side, the panic of its formations, those destroyed included."""
        return measures.panic(self._state)

    @property
    def winner(self) -> str | None:
        """Once it is over, the side with the highest score of those left; None for a tie."""
        return self._state.winner

    def play(
        self, action: Any, /, *args: Any, note: str = "", force: bool = False, **kwargs: Any
    ) -> Battle:
        """The battle after one go: "move", "charge" or "shoot" and its arguments, or "pass".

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

    def legal_plays(
        self, name: str | None = None, action: str | None = None, target: str | None = None
    ) -> LegalPlays:
        """Plays that can all be made now: the pass, each shot, a charge for each pair that has
        one, and a spread of simple moves for each formation that is waiting.

        Each argument that is given keeps only the plays that match it, and saves finding the rest.
        """
        name, target = (
            n if n is None else as_formation(self.table[n]).name for n in (name, target)
        )
        action = None if action is None else argument("action", action, read_choice, *ACTIONS)
        return legal_plays(self._state, name, action, target)

    def undo(self) -> Battle:
        """The battle before its last go. Playing that go again rolls the same dice."""
        if not self.goes:
            raise BadArgument("There is no go to undo.")
        return self.at(-1)

    def at(self, n: int) -> Battle:
        """The battle before go `n`, counted from 0. After the last go, it is this battle."""
        count = len(self.goes)
        if (n := argument("n", n, read_whole, -count, count)) == count:
            return self
        return resumed(self._state.before(self.goes[n]), self._fight)

    def fork(self, seed: Seed = None) -> Battle:
        """The same battle with other dice to come. It keeps every die that has fallen."""
        terms = replace(self._state.terms, seed=whole_seed(seed))
        return resumed(replace(self._state, terms=terms), self._fight)

    def fight_odds(self, charge: MoveVerdict | MovePlan) -> FightOdds:
        """The odds that the usual fight gives the mover to `.win` and to `.lose`, after a combat
        move. Give its verdict or its plan, on any table.
        """
        return odds_of_pools(*fight_pools(_combat_move(charge), self._state.terms.edition))

    def expected_losses(self, charge: MoveVerdict | MovePlan) -> dict[str, float]:
        """By name, the bases that each should lose in the fight that a combat move starts.

        It is an estimate, for the battle's own fight if it has one.
        """
        verdict = _combat_move(charge)
        outcomes = list(forecasts.after_fight(self._state.terms, self._fight, verdict))
        before = position_of(verdict.before)
        return {
            name: sum(chance * forecasts.bases_lost(before, to, name) for chance, to in outcomes)
            for name in (verdict.name, verdict.target or "")
        }

    def evaluate(self, play: Any = None) -> Evaluation:
        """By side, the `.score` to expect at the end and the chance to `.win`.

        Given a Play or a plan, they are what to expect of making it, before any die falls.
        """
        if play is None:
            return self._evaluator.now
        return self._evaluator.after(self._read(play, (), {}))

    def expected_scores(self, plays: Iterable[Any]) -> Floats:
        """For each of the `plays`, the score that `evaluate` expects for the side that is to go.

        It is quickest with those that `legal_plays` gave.
        """
        if isinstance(plays, LegalPlays):
            return self._evaluator.scores(plays)
        plays = argument("plays", plays, read_list, "Give a list of Plays, or legal_plays().")
        return np.array([self.evaluate(p).score[self.side or ""] for p in plays], float)

    def guesses(self, *names: str) -> tuple[Guess, ...]:
        """The score that each waiting formation's best move, and each attack that it seems to
        have, should lead to; the best first. They are rough, and far quicker than `legal_plays`.

        Given `names`, it keeps to those formations.
        """
        named = {as_formation(self.table[name]).name for name in names}
        wanted = [name for name in self.waiting if name in named or not named]
        return tuple(sorted(self._evaluator.guesses(wanted), key=lambda guess: -guess.score))

    def to_dict(self) -> dict[str, Any]:
        """One row of what designers measure, such as the winner and the turn of first contact."""
        return measures.row(self._state)

    @takes_options
    def plot(self, ax: Axes | None = None, *, turn: int | None = None, options: Options) -> Axes:
        """Draw the table as it stands or, given a `turn`, the map of all that happened in it."""
        from geomove.core.draw.figures import plot
        from geomove.formations.battle.draw import turn_painter

        return plot(self._paint if turn is None else turn_painter(self._state, turn), ax, options)

    def sheet(self, **keywords: Any) -> ScenarioSheet:
        """Its scenario's sheet, with its turns and the side that begins."""
        sheet = self.scenario.sheet(**keywords)
        return replace(sheet, turns=self.turns, first=self._state.terms.first)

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

        captions = story.captions(self._state)
        shown = {n: played for n, played in picked(self.record).items() if n in captions}
        words = story.FILM_START if options.title is None else options.title
        options = replace(options, title=words)
        save_film(path, self.scenario, shown, captions.__getitem__, speed, options)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Battle) and self._state == other._state

    def __hash__(self) -> int:
        return hash((self._state.terms, self._state.turn))

    def __reduce__(self) -> tuple[Any, ...]:
        return resumed, (self._state, Portable(self._fight))

    def __str__(self) -> str:
        return str(story.story(self._state))

    def __repr__(self) -> str:
        return f"<Battle: {story.standing(self._state)}>"

    @cached_property
    def _evaluator(self) -> Evaluator:
        from geomove.formations.battle.evaluation.evaluator import Evaluator

        return Evaluator(self._state, self._fight)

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
        if play.action not in ACTIONS:
            fix = suggestion(play.action, ACTIONS)
            raise BadArgument(f"{brief(play.action)} is not a go in a battle. {fix}")
        if play.action == "pass":
            if args or kwargs not in ({}, {"side": self.side}):
                raise BadArgument("'pass' takes no arguments: it is for the side whose go it is.")
            return play
        method = "check_shot" if play.action == "shoot" else play.action
        arguments = named_arguments(self.table, method, args, kwargs)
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


def restarted(battle: Battle, table: Table | None = None, **changes: Any) -> Battle:
    """A battle begun afresh with the same fight and terms, but for another `table` or `changes`."""
    start, table = battle.scenario, battle.scenario if table is None else table
    terms = read_terms(table, **own_terms(start, battle._state.terms) | changes)
    return resumed(BattleState.begun(table, terms, Rolled(terms, battle._fight, 0)), battle._fight)


@dataclass(frozen=True)
class Portable:
    """Unpickles as its `function`. Pickle alone cannot send a lambda, or a notebook's function."""

    function: Callable[..., Any] | None

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        return cloudpickle.loads, (cloudpickle.dumps(self.function),)


def _combat_move(charge: object) -> MoveVerdict:
    verdict = charge.verdict if isinstance(charge, MovePlan) else charge
    if not isinstance(verdict, MoveVerdict) or edge_struck(verdict) is None:
        fix = "Give the verdict or the plan of a charge that reaches its target."
        raise BadArgument(f"{brief(charge)} starts no fight. {fix}")
    return verdict


def _read_fight(fight: OwnFight | None) -> OwnFight | None:
    if fight is not None and not callable(fight):
        fix = "Give a function of (table, attacker, defender, rng) that returns the loser's name."
        raise BadArgument(f"'fight' is {brief(fight)}. {fix}")
    return fight
