"""Many games between bots: who wins, how surely, and whether the figures mean anything."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from geomove.core.dice import Seed
from geomove.core.drawable import Drawable, paint
from geomove.core.errors import BadArgument, warn
from geomove.core.fields import argument, read_flag, read_whole
from geomove.core.frozen import FrozenMap
from geomove.core.reading import FilePath
from geomove.core.text import brief, counted
from geomove.core.words import Message, joined, lines, listing, percentage
from geomove.formations.battle.battle import Battle, Portable, restarted, state_of
from geomove.formations.battle.playing import Bot, bot_name, play_out, read_bots
from geomove.formations.battle.score import plain_points
from geomove.studies.comparison import Comparison
from geomove.studies.means import Mean, mean
from geomove.studies.running import study
from geomove.studies.shares import Share, share

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

_MOST_GAMES = 1_000_000
# The shares of the games past which it warns: of those in which nothing happened, and of those in
# which one formation got nowhere.
_OFTEN_EMPTY, _OFTEN_STUCK = 0.2, 0.5


@dataclass(frozen=True)
class Fixture:
    """One game to be played: its battle, a bot for each side, and the side that `a` has."""

    battle: Battle
    bots: Mapping[str, Any]
    side_a: str

    @classmethod
    def of(cls, battle: Battle, bots: Mapping[str, Bot], side_a: str) -> Fixture:
        """It forgets the battle's seed, so that a checkpoint knows it again whatever that was."""
        return cls(_with_seed(battle, 0), {s: Portable(bot) for s, bot in bots.items()}, side_a)


@dataclass(frozen=True, repr=False, eq=False)
class MatchResult(Drawable):
    """The games between the bots named `a` and `b`, with one of the `rows` for each."""

    a: str
    b: str
    rows: list[dict[str, Any]]

    @cached_property
    def wins(self) -> Share:
        """The share of the games that `a` wins. A draw counts half."""
        return _share_of([row[f"result_{row['side_a']}"] for row in self.rows])

    @cached_property
    def by_side(self) -> dict[str, Share]:
        """The same for each side, whoever played it."""
        results: dict[str, list[float]] = {}
        for key, value in (item for row in self.rows for item in row.items()):
            if key.startswith("result_"):
                results.setdefault(key.removeprefix("result_"), []).append(value)
        return {side: _share_of(own) for side, own in results.items()}

    @cached_property
    def margin(self) -> Mean:
        """The mean score of `a`."""
        return mean([row[f"score_{row['side_a']}"] for row in self.rows])

    @cached_property
    def warnings(self) -> list[str]:
        """The reasons to doubt that the figures say anything of the scenario."""
        games, found = len(self.rows), list[str]()
        if (empty := sum(row["uneventful"] for row in self.rows)) > _OFTEN_EMPTY * games:
            found.append(
                Message(
                    "{share} of the games had no fight, no loss and no objective taken."
                    " Give the armies more turns, or something to fight for.",
                    share=percentage(empty / games),
                )
            )
        counts = Counter(name for row in self.rows for name in row["stuck"])
        if stuck := [name for name, count in counts.items() if count > _OFTEN_STUCK * games]:
            found.append(
                Message(
                    "These formations got nowhere in most games: {names}."
                    " Watch a game, to see whether terrain or friends shut them in.",
                    names=listing(stuck),
                )
            )
        return found

    def to_dict(self) -> dict[str, Any]:
        return {
            "a": self.a,
            "b": self.b,
            "games": len(self.rows),
            "draws": self._draws,
            "wins": self.wins.to_dict(),
            "by_side": {side: found.to_dict() for side, found in self.by_side.items()},
            "margin": self.margin.to_dict(),
            "warnings": list(map(str, self.warnings)),
        }

    def __str__(self) -> str:
        shares = [
            Message("{who} wins {share}", who=who, share=str(found))
            for who, found in self._shares.items()
        ]
        scorer = self.a if self._swaps else self.rows[0]["side_a"]
        margin = Message("Mean score of {who}: {mean}", who=scorer, mean=str(self.margin))
        cautions = [Message("Warning: {text}", text=text) for text in self.warnings]
        return str(lines(self._heading, [*shares, margin, *cautions], "  "))

    def __repr__(self) -> str:
        return f"<Match of {counted(len(self.rows), 'game')}: {self.a} wins {self.wins}>"

    def _paint(self, canvas: Canvas) -> None:
        paint(Comparison(self._heading, FrozenMap(self._shares)), canvas)

    @property
    def _draws(self) -> int:
        return sum(row["winner"] is None for row in self.rows)

    @property
    def _swaps(self) -> bool:
        return len({row["side_a"] for row in self.rows}) > 1

    @property
    def _shares(self) -> dict[str, Share]:
        """Those that say something: a bot's is idle if it played itself, or only one side."""
        bot = {self.a: self.wins} if self._swaps and self.a != self.b else {}
        return bot | self.by_side

    @property
    def _heading(self) -> str:
        games = Message.plural(
            "{a} against {b}, {count} game", "{a} against {b}, {count} games",
            count=len(self.rows), a=self.a, b=self.b,
        )  # fmt: skip
        draws = Message.plural(
            "{count} draw, which counts half", "{count} draws, which count half", count=self._draws
        )
        return joined([games, draws], "; ") if self._draws else games


def match(
    battle: Battle | Iterable[Battle],
    a: str | Bot,
    b: str | Bot,
    games: int = 100,
    swap: bool = True,
    seed: Seed = 0,
    executor: Any = None,
    *,
    checkpoint: FilePath | None = None,
    progress: bool = True,
) -> MatchResult:
    """So many `games` of bot `a` against bot `b`, each with its own dice, which come from `seed`.

    `a` has the first side, and `b` the others. With `swap`, `a` takes each side in turn. Of
    several battles, each is played in turn, once from each side if they swap. `executor`,
    `checkpoint` and `progress` are as for a study.
    """
    games, swap = read_games(games), argument("swap", swap, read_flag)
    one, other = read_bots({"a": a, "b": b}, ("a", "b")).values()

    def fixtures(battles: Sequence[Battle]) -> Iterator[Fixture]:
        for each in battles:
            sides = each.scenario.sides
            for side in sides if swap else sides[:1]:
                yield Fixture.of(each, dict.fromkeys(sides, other) | {side: one}, side)

    rota = list(islice(fixtures(_read_battles(battle, games)), games))
    rows = play_games(rota, games, executor, seed, checkpoint=checkpoint, progress=progress)
    result = MatchResult(bot_name(one), bot_name(other), rows)
    for text in result.warnings:
        warn(str(text))
    return result


def play_games(
    rota: Sequence[Fixture], games: int, executor: Any, seed: Seed, **options: Any
) -> list[dict[str, Any]]:
    """A row for each game. The fixtures are played in turn, as often as it takes."""
    return study(_played, [rota[n % len(rota)] for n in range(games)], executor, seed, **options)


def read_games(games: object) -> int:
    return argument("games", games, read_whole, 1, _MOST_GAMES)


def _played(fixture: Fixture, rng: np.random.Generator) -> dict[str, Any]:
    # A bot that has been to another process is a plain function again.
    bots = {s: b.function if isinstance(b, Portable) else b for s, b in fixture.bots.items()}
    done = play_out(_with_seed(fixture.battle, rng), bots)  # type: ignore[arg-type]
    state = state_of(done)
    held = (e.before.holder(o.name) for e in state.events for o in done.scenario.objectives)
    taken = any(held) or any(done.table.holder(o.name) for o in done.scenario.objectives)
    return {
        "seed": state.terms.seed,
        "side_a": fixture.side_a,
        **done.to_dict(),
        **{f"result_{side}": result for side, result in state.results.items()},
        "uneventful": not (taken or any(go.fight or go.lost for go in done.goes)),
        "stuck": _stuck(done),
    }


def _with_seed(battle: Battle, seed: Seed) -> Battle:
    """One that has had no go rolls even its first order dice afresh."""
    return battle.fork(seed) if battle.goes else restarted(battle, seed=seed)


def _stuck(done: Battle) -> list[str]:
    """The formations that could move, but took no part, and had stopped by half time."""
    busy = {name for go in done.goes if go.target for name in (go.name, go.target)}
    halfway = next((go.before for go in done.goes if go.turn > done.turns / 2), None)
    stuck = []
    for own in done.table.formations:
        if halfway is None or own.name in busy or own.name not in halfway or not own.move:
            continue
        on_guard = any(
            own.body.distance(shapely.Point(one.at)) <= one.radius for one in done.table.objectives
        )
        if not on_guard and math.dist(own.at, halfway[own.name].at) < own.move / 2:
            stuck.append(own.name)
    return stuck


def _share_of(results: list[float]) -> Share:
    """The interval is of half points, two to a game, but the counts are of games."""
    halves = share([(round(2 * result), 2) for result in results])
    return replace(halves, hits=plain_points(Fraction(halves.hits, 2)), trials=len(results))  # type: ignore[arg-type]


def _read_battles(given: Any, most: int) -> list[Battle]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    battles = list(islice(given, most)) if is_many else [given]
    if not battles or not all(isinstance(one, Battle) for one in battles):
        fix = "Give a Battle, such as gm.Battle(table), or a list of them."
        raise BadArgument(f"'battle' is {brief(given)}. {fix}")
    if any(one.over and one.goes for one in battles):  # with no goes, new dice begin it afresh
        raise BadArgument("That battle is over. Give its start, which is battle.at(0).")
    return battles
