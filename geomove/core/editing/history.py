"""The game being edited, as it was after each act, so that any act can be undone."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from geomove.core.errors import BadArgument
from geomove.core.play import Play
from geomove.core.record import Game, Match, Record, history, record_of
from geomove.core.state import State
from geomove.core.words import Message, lines


class LogEntry(NamedTuple):
    """One act in the log: its `words`, and the `play` that would make it again."""

    words: str
    play: Play


class MatchTools(NamedTuple):
    """What the editor needs to know of a game's Match, such as a Battle.

    `last_go(match)` gives the log's entry for its last go. `count_goes(entries)` counts those among
    the plays of its file. `restarted(match, state)` gives one like it from another start.
    `revived(loaded, opened)` gives one from a file the user's functions that the other has.
    """

    last_go: Callable[[Any], LogEntry]
    count_goes: Callable[[Sequence[Mapping[str, Any]]], int]
    restarted: Callable[[Any, Any], Match]
    revived: Callable[[Any, Any], Match]


@dataclass(frozen=True)
class Snapshot:
    """The `game` after one more act. `describe` gives that act's entry; a start has none."""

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
        return Message("The start") if self.entry is None else self.entry.words


class Replaced(NamedTuple):
    """A `game` that has left the log. It is not `surprising` to play one move for another."""

    game: Game
    surprising: bool


class EditHistory:
    """`snapshots` runs from the start to the last play made, and `index` is the one shown.

    Each game that leaves the log goes to `replaced`, for the editor to keep. `announce_wait` shows
    words at once. Each method that plays or steps returns what to tell the player.
    """

    def __init__(
        self, game: Game, announce_wait: Callable[[str], None], match: MatchTools | None
    ) -> None:
        self.announce_wait = announce_wait
        self._match = None if isinstance(game, Record) else match
        self.snapshots = self._snapshots_of(game)
        self.index = len(self.snapshots) - 1
        self.replaced: list[Replaced] = []
        self._first_seed = secrets.randbits(64)

    @property
    def game(self) -> Game:
        return self.snapshots[self.index].game

    @property
    def last(self) -> Game:
        """The game with every play in the log, even those that are undone."""
        return self.snapshots[-1].game

    @property
    def record(self) -> Record:
        return record_of(self.game)

    @property
    def start_index(self) -> int:
        """That of the start which the plays go on from: set-up may have made several."""
        return max(index for index, snapshot in enumerate(self.snapshots) if snapshot.is_start)

    @property
    def has_plays(self) -> bool:
        return not self.snapshots[-1].is_start

    @property
    def at_start(self) -> bool:
        return self.snapshots[self.index].is_start

    @property
    def at_end(self) -> bool:
        return self.index == len(self.snapshots) - 1

    @property
    def can_set_up(self) -> bool:
        """A Match has no play that changes its position, so it is set up before its first go."""
        return self._match is None or self.at_start

    @property
    def seed(self) -> int:
        """For the dice of the next play. They fall the same way if it is undone and made again."""
        return self._first_seed + len(history(self.record))

    def take_up(self, game: Game) -> None:
        """Put another game in the place of this one."""
        self.replaced.append(Replaced(self.last, surprising=False))
        self.snapshots = self._snapshots_of(game)
        self.index = len(self.snapshots) - 1

    def play(self, action: object, /, *args: object, **kwargs: Any) -> str:
        return self.go_on(self.game.play(action, *args, **kwargs))

    def go_on(self, game: Game) -> str:
        """Take a game that goes on from the one shown."""
        games = [game]
        if isinstance(game, Record):  # a plan's moves are undone one at a time
            while len(history(record_of(games[0]))) > len(history(self.record)) + 1:
                games.insert(0, games[0].undo())
        snapshots = list(map(self._snapshot, games))
        self._continue_with(snapshots)
        return " ".join(_in_a_line(snapshot.words) for snapshot in snapshots)

    def set_up(self, action: str, /, *args: object, **kwargs: Any) -> str:
        """Change the position: the start itself before the first play, and by a play after it."""
        if not self.at_start:
            return self.play(action, *args, **kwargs)
        return self.start_from(self.record.play(action, *args, **kwargs).now)

    def start_from(self, state: State) -> str:
        """Change the start in a way that no play could."""
        if not self.at_start:
            raise BadArgument(Message("That can be changed only before the first play."))
        game = self._match.restarted(self.game, state) if self._match else Record(state)
        self._continue_with([Snapshot(game)])
        return ""

    def undo(self) -> str:
        undone = self.snapshots[self.index]
        self.index = self._checked(self.index - 1)
        if undone.is_start:
            return Message("Undone: a change to the start")
        return Message("Undone: {play}", play=_in_a_line(undone.words))

    def redo(self) -> str:
        return self.step_to(self.index + 1)

    def step_to(self, index: int) -> str:
        self.index = self._checked(index)
        return "" if self.at_start else _in_a_line(self.snapshots[index].words)

    def annotate(self, index: int, note: str) -> None:
        """Give a play another note. Records cannot change, so the later ones are made again."""
        if self.snapshots[self._checked(index)].is_start:
            raise BadArgument(Message("Only a play can take a note."))
        snapshots = self.snapshots[:index]
        for snapshot in self.snapshots[index:]:
            assert snapshot.entry is not None
            play = snapshot.entry.play
            again = snapshots[-1].game.play(
                replace(play, note=note) if len(snapshots) == index else play
            )
            if record_of(again).now != record_of(snapshot.game).now:
                raise BadArgument(
                    Message("That play cannot take a note now: its dice would fall anew.")
                )
            snapshots.append(self._snapshot(again))
        self.snapshots = snapshots

    def _snapshot(self, game: Game) -> Snapshot:
        return Snapshot(game, self._match.last_go if self._match else _last_play)

    def _snapshots_of(self, game: Game) -> list[Snapshot]:
        start, *later = reversed(list(_back_to_start(game)))
        return [Snapshot(start), *map(self._snapshot, later)]

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self.snapshots):
            raise BadArgument(Message("That play is no longer in the log."))
        return index

    def _continue_with(self, snapshots: list[Snapshot]) -> None:
        """Put those in the place of all that follow the one shown."""
        if lost := sum(not later.is_start for later in self.snapshots[self.index + 1 :]):
            self.replaced.append(Replaced(self.last, lost > 1 or snapshots[0].is_start))
        self.snapshots = self.snapshots[: self.index + 1] + snapshots
        self.index = len(self.snapshots) - 1


class RolledDice:
    """Dice that are rolled ahead of a piece's move, which is a play of one of `actions`.

    They stand until it has moved, and come back if that move is undone.
    """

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


def _last_play(record: Record) -> LogEntry:
    played = history(record)
    words = lines(played.last.headline(len(played)), played.last.lines[1:])
    return LogEntry(words, played.last.play)


def _back_to_start(game: Game) -> Iterator[Game]:
    with suppress(BadArgument):  # there is nothing more to undo
        while True:
            yield game
            game = game.undo()


def _in_a_line(words: str) -> str:
    return str(words).replace("\n", ". ").removesuffix(".") + "."
