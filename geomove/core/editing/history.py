"""The game being edited: each snapshot that it has been through, and the one that is shown."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from geomove.core.errors import BadArgument
from geomove.core.play import Play
from geomove.core.record import Game, Record, history, record_of
from geomove.core.state import State


class LogEntry(NamedTuple):
    """One act in the log: its `words`, and the `play` that would make it again."""

    words: str
    play: Play


@dataclass(frozen=True)
class Snapshot:
    """The `game` after one more act. A start has no `describe`, which would give that act."""

    game: Game
    describe: Callable[[Any], LogEntry] | None = None

    @cached_property
    def entry(self) -> LogEntry | None:
        return None if self.describe is None else self.describe(self.game)

    @property
    def is_start(self) -> bool:
        return self.describe is None

    @property
    def words(self) -> str:
        return "The start" if self.entry is None else self.entry.words


def last_play(record: Record) -> LogEntry:
    played = history(record)
    lines = [played.last.headline(len(played)), *played.last.lines[1:]]
    return LogEntry("\n".join(map(str, lines)), played.last.play)


class EditHistory:
    """`snapshots` runs from the start to the last play made, and `index` is the one shown.

    `dropped` is a longer line that a new play has just replaced. `announce_wait` shows words at
    once. Each method that plays or steps returns what to tell the player.
    """

    def __init__(
        self,
        game: Game,
        announce_wait: Callable[[str], None],
        last_go: Callable[[Any], LogEntry] | None,
    ) -> None:
        self.announce_wait = announce_wait
        self._describe = last_play if isinstance(game, Record) else last_go
        self.snapshots: list[Snapshot] = []
        self.dropped: list[Snapshot] = []
        self.index = 0
        self._luck = secrets.randbits(64)
        self.take_up(game)

    @property
    def game(self) -> Game:
        return self.snapshots[self.index].game

    @property
    def record(self) -> Record:
        return record_of(self.game)

    @property
    def at_start(self) -> bool:
        return self.snapshots[self.index].is_start

    @property
    def at_end(self) -> bool:
        return self.index == len(self.snapshots) - 1

    @property
    def seed(self) -> int:
        """For the dice of the next play. They fall the same way if it is undone and made again."""
        return self._luck + len(history(self.record))

    def take_up(self, game: Game) -> None:
        """Put another game in the place of this one."""
        games = list(_back_to_start(game))[::-1]
        self._replace_line([Snapshot(games[0]), *map(self._snapshot, games[1:])])

    def play(self, action: object, /, *args: object, **kwargs: Any) -> str:
        return self.go_on(self.game.play(action, *args, **kwargs))

    def go_on(self, game: Game) -> str:
        """Take a game that goes on from the one shown."""
        games = [game]
        if isinstance(game, Record):  # a plan's moves are undone one at a time
            while len(history(record_of(games[0]))) > len(history(self.record)) + 1:
                games.insert(0, games[0].undo())
        snapshots = list(map(self._snapshot, games))
        self._replace_line(self.snapshots[: self.index + 1] + snapshots)
        return " ".join(_in_a_line(snapshot.words) for snapshot in snapshots)

    def set_up(self, action: str, /, *args: object, **kwargs: Any) -> str:
        """Change the position: the start itself before the first play, and by a play after it."""
        if not self.at_start:
            return self.play(action, *args, **kwargs)
        return self.start_from(self.record.play(action, *args, **kwargs).now)

    def start_from(self, state: State) -> str:
        """Change the start in a way that no play could."""
        if not self.at_start:
            raise BadArgument("That can be changed only before the first play.")
        self._replace_line([*self.snapshots[: self.index + 1], Snapshot(Record(state))])
        return ""

    def undo(self) -> str:
        if self.index == 0:
            raise BadArgument("There is no play to undo.")
        undone = self.snapshots[self.index]
        self.index -= 1
        return f"Undone: {'a change to the start' if undone.is_start else _in_a_line(undone.words)}"

    def redo(self) -> str:
        if self.at_end:
            raise BadArgument("There is no play to redo.")
        return self.step_to(self.index + 1)

    def step_to(self, index: int) -> str:
        self.index = self._checked(index)
        return "" if self.at_start else _in_a_line(self.snapshots[index].words)

    def bring_back(self) -> None:
        self._replace_line(self.dropped)

    def annotate(self, index: int, note: str) -> None:
        """Give a play another note. Records cannot change, so the later ones are made again."""
        if self.snapshots[self._checked(index)].is_start:
            raise BadArgument("Only a play can take a note.")
        snapshots = self.snapshots[:index]
        for snapshot in self.snapshots[index:]:
            assert snapshot.entry is not None
            play = snapshot.entry.play
            again = snapshots[-1].game.play(
                replace(play, note=note) if len(snapshots) == index else play
            )
            if record_of(again).now != record_of(snapshot.game).now:
                raise BadArgument("That play cannot take a note now: its dice would fall anew.")
            snapshots.append(self._snapshot(again))
        self.snapshots = snapshots

    def _snapshot(self, game: Game) -> Snapshot:
        return Snapshot(game, self._describe)

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self.snapshots):
            raise BadArgument("That play is no longer in the log.")
        return index

    def _replace_line(self, snapshots: list[Snapshot]) -> None:
        kept = {id(snapshot) for snapshot in snapshots}
        lost = sum(
            not snapshot.is_start and id(snapshot) not in kept for snapshot in self.snapshots
        )
        # Making one move in the place of another is too usual to ask about.
        self.dropped = self.snapshots if lost > 1 else []
        self.snapshots, self.index = snapshots, len(snapshots) - 1


def _back_to_start(game: Game) -> Iterator[Game]:
    with suppress(BadArgument):  # there is nothing more to undo
        while True:
            yield game
            game = game.undo()


def _in_a_line(words: str) -> str:
    return words.replace("\n", ". ").removesuffix(".") + "."


class RolledDice:
    """A piece's dice stand until it has moved, and come back if that move is undone."""

    def __init__(self, history: EditHistory, *actions: str) -> None:
        self._history, self._actions = history, actions
        self._fallen: dict[tuple[str, int], tuple[int, ...]] = {}

    def of(self, name: str) -> tuple[int, ...] | None:
        return self._fallen.get(self._next_move(name)) if self._fallen else None

    def fall(self, name: str, faces: Sequence[int]) -> None:
        self._fallen.setdefault(self._next_move(name), tuple(faces))

    def _next_move(self, name: str) -> tuple[str, int]:
        moves = (play for play in self._history.record.plays if play.action in self._actions)
        return name, sum(play.arguments["name"] == name for play in moves)
