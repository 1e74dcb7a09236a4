"""Writing a file whole or not at all."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from geomove.core.errors import BadArgument, GeomoveError
from geomove.core.reading import FilePath
from geomove.core.text import brief


class WriteError(GeomoveError, OSError):
    """A file could not be written. Whatever stood there before is untouched."""


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """A draft to write to, with the same suffix. It takes the place of `path` if all goes well."""
    try:
        target = Path(os.path.realpath(path))  # write through a link, not over it
    except (TypeError, ValueError):
        raise BadArgument(f"'path' is {brief(path)}. Give the name of a file.") from None
    draft = target.parent / f".{uuid.uuid4().hex}{target.suffix}"
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise WriteError(
            f"{os.fspath(path)}: cannot be written ({error.strerror or error}). Check that the "
            "folder exists, is writable and has room. Nothing was changed."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: FilePath, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode(encoding))
