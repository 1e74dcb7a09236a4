"""What has been played and undone, and the file that it is saved to."""

from __future__ import annotations

from itertools import count
from pathlib import Path
from typing import Any

from geomove.core.errors import BadArgument, GeomoveError
from geomove.core.reading import FilePath
from geomove.core.record import Record
from geomove.files.loading import load_record, suffix_of
from geomove.files.saving import save


class History:
    """A record that grows and shrinks. Each method returns what to tell the player."""

    def __init__(self, record: Record, path: FilePath | None) -> None:
        if path is not None and suffix_of(path) not in (".toml", ".json"):
            raise BadArgument(f"{path}: the editor saves a record. End it in .toml or .json.")
        self.record = record
        self._undone: list[Record] = []
        self._path = None if path is None else Path(path).absolute()
        self._saved = record
        # The file may be replaced without a word while it is as it was at one of these times.
        self._written: tuple[int, int] | None = None
        self._warned: tuple[int, int] | None = None

    @property
    def now(self) -> Any:
        return self.record.now

    @property
    def unsaved(self) -> bool:
        return self.record is not self._saved and self.record.plays != self._saved.plays

    def play(self, action: Any, /, *args: Any, **kwargs: Any) -> str:
        self.go_on_from(self.record.play(action, *args, **kwargs))
        return self._last()

    def go_on_from(self, record: Record) -> None:
        self.record, self._undone = record, []

    def undo(self) -> str:
        shorter = self.record.undo()
        undone = self._last()
        self._undone.append(self.record)
        self.record = shorter
        return f"Undone: {undone}"

    def redo(self) -> str:
        if not self._undone:
            raise BadArgument("There is no play to redo.")
        self.record = self._undone.pop()
        return self._last()

    def save(self) -> str:
        """Write the record. A file that holds something else is replaced only on a second try."""
        path = self._path = self._path or _unused_path()
        stamp = _stamp(path)
        if stamp not in (None, self._written, self._warned) and not self._holds_this_game(path):
            self._warned = stamp
            raise BadArgument(f"{path} holds something else. Press s again to replace it.")
        save(self.record, path)
        self._saved, self._written = self.record, _stamp(path)
        return f"Saved to {path}"

    def forget_warning(self) -> None:
        self._warned = None

    def _holds_this_game(self, path: Path) -> bool:
        try:
            return load_record(path) == self._saved
        except GeomoveError:
            return False

    def _last(self) -> str:
        steps = self.record._steps
        return ". ".join([steps[-1].headline(len(steps)), *steps[-1].lines[1:]])


def _unused_path() -> Path:
    names = (f"record-{number}.toml" if number > 1 else "record.toml" for number in count(1))
    return next(path for name in names if _stamp(path := Path(name).absolute()) is None)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
