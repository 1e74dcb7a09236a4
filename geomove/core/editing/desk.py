"""The game being edited: each stage that it has been through, and the one that is shown."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from geomove.core.errors import BadArgument
from geomove.core.play import Play
from geomove.core.record import Game, Record, history, record_of
from geomove.core.state import State


class Entry(NamedTuple):
    """One act in the log: its `words`, and the `play` that would make it again."""

    words: str
    play: Play


@dataclass(frozen=True)
class Stage:
    """The `game` after one more act. A start has no `describe`, which would give that act."""

    game: Game
    describe: Callable[[Any], Entry] | None = None

    @cached_property
    def entry(self) -> Entry | None:
        return None if self.describe is None else self.describe(self.game)

    @property
    def is_start(self) -> bool:
        return self.describe is None

    @property
    def words(self) -> str:
        return "The start" if self.entry is None else self.entry.words


def last_play(record: Record) -> Entry:
    played = history(record)
    lines = [played.last.headline(len(played)), *played.last.lines[1:]]
    return Entry("\n".join(map(str, lines)), played.last.play)


class Desk:
    """`stages` runs from the start to the last play made, and `index` is the one shown.

    `dropped` is a longer line of stages that a new play has just replaced. `hold_on` shows words
    at once, ahead of a long wait. Each method that plays or steps returns what to tell the player.
    """

    def __init__(
        self, game: Game, hold_on: Callable[[str], None], last_go: Callable[[Any], Entry] | None
    ) -> None:
        self.hold_on = hold_on
        self._describe = last_play if isinstance(game, Record) else last_go
        self.stages: list[Stage] = []
        self.dropped: list[Stage] = []
        self.index = 0
        self._luck = secrets.randbits(64)
        self.take_up(game)

    @property
    def game(self) -> Game:
        return self.stages[self.index].game

    @property
    def record(self) -> Record:
        return record_of(self.game)

    @property
    def at_start(self) -> bool:
        return self.stages[self.index].is_start

    @property
    def at_end(self) -> bool:
        return self.index == len(self.stages) - 1

    @property
    def seed(self) -> int:
        """For the dice of the next play. They fall the same way if it is undone and made again."""
        return self._luck + len(history(self.record))

    def take_up(self, game: Game) -> None:
        """Put another game in the place of this one."""
        games = list(_back_to_start(game))[::-1]
        self._replace_line([Stage(games[0]), *map(self._stage, games[1:])])

    def play(self, action: object, /, *args: object, **kwargs: Any) -> str:
        return self.go_on(self.game.play(action, *args, **kwargs))

    def go_on(self, game: Game) -> str:
        """Take a game that goes on from the one shown."""
        games = [game]
        if isinstance(game, Record):  # a plan's moves are undone one at a time
            while len(history(record_of(games[0]))) > len(history(self.record)) + 1:
                games.insert(0, games[0].undo())
        stages = list(map(self._stage, games))
        self._replace_line(self.stages[: self.index + 1] + stages)
        return " ".join(_in_a_line(stage.words) for stage in stages)

    def set_up(self, action: str, /, *args: object, **kwargs: Any) -> str:
        """Change the position: the start itself before the first play, and by a play after it."""
        if not self.at_start:
            return self.play(action, *args, **kwargs)
        return self.start_from(self.record.play(action, *args, **kwargs).now)

    def start_from(self, state: State) -> str:
        """Change the start in a way that no play could."""
        if not self.at_start:
            raise BadArgument("That can be changed only before the first play.")
        self._replace_line([*self.stages[: self.index + 1], Stage(Record(state))])
        return ""

    def undo(self) -> str:
        if self.index == 0:
            raise BadArgument("There is no play to undo.")
        undone = self.stages[self.index]
        self.index -= 1
        return f"Undone: {'a change to the start' if undone.is_start else _in_a_line(undone.words)}"

    def redo(self) -> str:
        if self.at_end:
            raise BadArgument("There is no play to redo.")
        return self.step_to(self.index + 1)

    def step_to(self, index: int) -> str:
        self.index = self._checked(index)
        return "" if self.at_start else _in_a_line(self.stages[index].words)

    def bring_back(self) -> None:
        self._replace_line(self.dropped)

    def annotate(self, index: int, note: str) -> None:
        """Give a play another note. Records cannot change, so the later ones are made again."""
        if self.stages[self._checked(index)].is_start:
            raise BadArgument("Only a play can take a note.")
        stages = self.stages[:index]
        for stage in self.stages[index:]:
            assert stage.entry is not None
            play = stage.entry.play
            again = stages[-1].game.play(replace(play, note=note) if len(stages) == index else play)
            if record_of(again).now != record_of(stage.game).now:
                raise BadArgument("That play cannot take a note now: its dice would fall anew.")
            stages.append(self._stage(again))
        self.stages = stages

    def _stage(self, game: Game) -> Stage:
        return Stage(game, self._describe)

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self.stages):
            raise BadArgument("That play is no longer in the log.")
        return index

    def _replace_line(self, stages: list[Stage]) -> None:
        kept = {id(stage) for stage in stages}
        lost = sum(not stage.is_start and id(stage) not in kept for stage in self.stages)
        # Making one move in the place of another is too usual to ask about.
        self.dropped = self.stages if lost > 1 else []
        self.stages, self.index = stages, len(stages) - 1


def _back_to_start(game: Game) -> Iterator[Game]:
    with suppress(BadArgument):  # there is nothing more to undo
        while True:
            yield game
            game = game.undo()


def _in_a_line(words: str) -> str:
    return words.replace("\n", ". ").removesuffix(".") + "."
