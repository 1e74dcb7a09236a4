"""Writing a file whole or not at all: to a hidden draft beside it, which then takes its place.

A draft is named after its file and is locked while in use. So one that a killed process left
behind is known for what it is, and the next save of that file removes it.
"""

from __future__ import annotations

import errno
import io
import itertools
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from geomove.core.errors import BadArgument, GeomoveError
from geomove.core.reading import FilePath
from geomove.core.text import brief

if sys.platform != "win32":
    import fcntl

_CLOSE_IT = "If it is open in another program, such as Excel, close it. Or choose another name."
_READ_ONLY = "It is read-only: make it writable, or choose another name."
_CHECK_THE_FOLDER = "Check that the folder exists, is writable and has room."


class WriteError(GeomoveError, OSError):
    """A file could not be written. Whatever stood there before is untouched."""


def write_text(path: FilePath, text: str, encoding: str = "utf-8") -> None:
    write_bytes(path, text.encode(encoding))


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file in memory to write to. It takes the place of `path` if all goes well.

    No library meets a full disk half way through, and no draft lies about while it draws.
    """
    _target(path)
    content = io.BytesIO()
    yield content
    write_bytes(path, content.getvalue())


def write_bytes(path: FilePath, content: bytes) -> None:
    target, written = _target(path), False
    try:
        with _draft_of(target) as (draft, file):
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            written = True
            mode = stat.S_IMODE(target.stat().st_mode) if target.is_file() else None
            if mode is not None:
                draft.chmod(mode | stat.S_IWUSR)  # a read-only draft could not be cleared away
            if sys.platform == "win32":
                file.close()  # Windows renames no file that is open
            draft.replace(target)
        if mode is not None and not mode & stat.S_IWUSR:
            with suppress(OSError):  # it is saved, come what may
                target.chmod(mode)
    except OSError as error:
        # The folder took the draft, so it is the file itself that is refused.
        refused = written and error.errno in (errno.EACCES, errno.EBUSY) and target.is_file()
        raise WriteError(
            f"{os.fspath(path)}: cannot be written ({error.strerror or error}). "
            f"{_how_to_free(target) if refused else _CHECK_THE_FOLDER} Nothing was changed."
        ) from error


def _how_to_free(target: Path) -> str:
    return _CLOSE_IT if target.stat().st_mode & stat.S_IWUSR else _READ_ONLY


def _target(path: FilePath) -> Path:
    try:
        return Path(os.path.realpath(path))  # write through a link, not over it
    except (TypeError, ValueError):
        raise BadArgument(f"'path' is {brief(path)}. Give the name of a file.") from None


@contextmanager
def _draft_of(target: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new, locked file, which is removed if writing it fails. Saves at one time take one each."""
    stem = f".geomove-draft-{zlib.crc32(os.fsencode(target.name)):08x}"
    drafts = (target.parent / f"{stem}-{number}" for number in itertools.count())
    while (file := _claim(draft := next(drafts))) is None:
        pass
    try:
        for later in itertools.takewhile(os.path.lexists, drafts):
            _remove_if_abandoned(later)
        yield draft, file
    except BaseException:
        with suppress(OSError):
            if sys.platform == "win32":
                file.close()
            draft.unlink()
        raise
    finally:
        with suppress(OSError):  # closing tries again to write what a full disk refused
            file.close()


def _claim(draft: Path) -> BinaryIO | None:
    """None if another save is using it."""
    _remove_if_abandoned(draft)
    try:
        file = draft.open("xb")
    except FileExistsError:
        return None
    if sys.platform != "win32":
        with suppress(OSError):  # where there are no locks, no draft is taken for abandoned either
            fcntl.flock(file, fcntl.LOCK_EX)
        if not _is_at(draft, file.fileno()):  # another save removed it before it was locked
            file.close()
            return None
    return file


def _remove_if_abandoned(draft: Path) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            draft.unlink()  # refused while its writer has it open
        else:
            descriptor = os.open(draft, os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if _is_at(draft, descriptor):
                    draft.unlink()
            finally:
                os.close(descriptor)


def _is_at(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.lstat(), os.fstat(descriptor))
    except FileNotFoundError:
        return False


def require_suffix(path: object, *suffixes: str) -> None:
    """Check a file's name before the long work of drawing what goes in it."""
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in suffixes:
        raise BadArgument(f"'path' is {brief(path)}. Give a file name that ends in {suffixes[0]}.")
