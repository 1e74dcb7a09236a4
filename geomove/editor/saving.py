"""The two files of an editor: the one that Save writes, and the recovery file."""

from __future__ import annotations

import hashlib
import json
import os
import secrets
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import platformdirs

from geomove.core.editing.tool import tools_for
from geomove.core.errors import BadArgument, GeomoveError
from geomove.core.reading import FilePath
from geomove.core.record import Game, Match, Record, record_of
from geomove.files.loading import load_game, suffix_of
from geomove.files.saving import save

_KEPT = 10  # recovery files of one start; older ones are deleted
Stamp = tuple[int, int]


class Earlier(NamedTuple):
    """A game that could be taken up, and when it was last played, as a POSIX time."""

    game: Game
    time: float


class Keeper:
    """Keeps one editor's game on the disk.

    The recovery file is named after the start and where it is played (`path`, or else the working
    folder), both as it was opened and as it was last saved: set-up may have changed the start.
    Each editor has a file of its own, so that two never write over each other.
    """

    def __init__(self, opened: Game, path: FilePath | None) -> None:
        if path is not None and suffix_of(path) not in (".toml", ".json"):
            raise BadArgument(f"{path}: the editor saves a record. End it in .toml or .json.")
        self.path = None if path is None else Path(path).absolute()
        self.recovery: Path | None = None
        self._opened = self._saved = opened
        self._folder = recovery_folder()
        self._opened_key = self._saved_key = self._key(opened)
        self._own = secrets.token_hex(4)
        # `path` may be replaced without a word while it is as it was at one of these times.
        self._written: Stamp | None = None
        self._warned: Stamp | None = None

    @property
    def has_warned(self) -> bool:
        return self._warned is not None

    def is_saved(self, game: Game) -> bool:
        return game is self._saved

    def earlier(self) -> Earlier | None:
        """The game last played from the same start, unless it is the one that was opened."""
        for file in _newest_first([*self._recoveries(), *filter(None, [self.path])]):
            game = self._read(file)
            if game is None:
                continue
            if file == self.path:
                if record_of(game).start != record_of(self._opened).start:
                    continue
                if game == self._opened and not record_of(game).plays:
                    continue  # only the scenario
            return None if game == self._opened else Earlier(game, _changed(file) / 1e9)
        return None

    def resumed(self, game: Game) -> None:
        """`game` was taken up, so Save may replace an earlier snapshot of it without asking."""
        saved = self._read(self.path) if self.path else None
        if saved is not None and _leads_to(record_of(saved), record_of(game)):
            self._saved, self._saved_key = game if saved == game else saved, self._key(saved)

    def keep(self, game: Game) -> None:
        """Write the recovery file."""
        file = self._folder / f"{self._opened_key}-{self._saved_key}-{self._own}.json"
        with suppress(OSError):  # `save` then says what is wrong
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        save(game, file)
        if file != self.recovery:
            for old in filter(None, [self.recovery, *_newest_first(self._recoveries())[_KEPT:]]):
                with suppress(OSError):
                    old.unlink()
            self.recovery = file

    def save(self, game: Game) -> str:
        """Write `path`. A file that holds something else is replaced only on a second try."""
        path = self.path = self.path or _unused_path()
        stamp = _stamp(path)
        if stamp not in (None, self._written, self._warned) and self._read(path) != self._saved:
            self._warned = stamp
            raise BadArgument(f"{path} holds something else. Save again to replace it.")
        save(game, path)
        self._saved, self._saved_key = game, self._key(game)
        self._written, self._warned = _stamp(path), None
        return f"Saved to {path}"

    def forget_warning(self) -> None:
        self._warned = None

    def _key(self, game: Game) -> str:
        place = str(self.path or Path.cwd())
        text = json.dumps([place, type(game).__name__, record_of(game).start.to_dict()])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def _recoveries(self) -> list[Path]:
        return list(self._folder.glob(f"*{self._opened_key}-*.json"))

    def _read(self, file: Path) -> Game | None:
        """The game in a file, if it is of the kind that was opened, and with the same functions."""
        opened = self._opened
        rules = (getattr(state.rules, "house", ()) for state in record_of(opened).states)
        house = {rule.id: rule for some in rules for rule in some}
        try:
            game = load_game(file, house=list(house.values()) or None)
        except GeomoveError:
            return None
        if type(game) is not type(opened):
            return None
        revived = tools_for(opened).revived
        return revived(game, opened) if revived and isinstance(game, Match) else game


def recovery_folder() -> Path:
    chosen = os.environ.get("GEOMOVE_RECOVERY")
    return (
        Path(chosen).absolute() if chosen else platformdirs.user_state_path("geomove") / "recovery"
    )


def _leads_to(shorter: Record, longer: Record) -> bool:
    return shorter.start == longer.start and longer.plays[: len(shorter.plays)] == shorter.plays


def _unused_path() -> Path:
    names = (f"record-{number}.toml" if number > 1 else "record.toml" for number in count(1))
    return next(path for name in names if _stamp(path := Path(name).absolute()) is None)


def _newest_first(files: list[Path]) -> list[Path]:
    return sorted(filter(_stamp, files), key=_changed, reverse=True)


def _changed(file: Path) -> int:
    return (_stamp(file) or (0, 0))[0]


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
