"""A file of finished cases that survives being cut short at any byte.

It is a signature, then frames: a length, a CRC-32 and that many bytes. The first frame is the
seed; each later one is a case's index, its fingerprint and its pickled result. Frames are only
ever appended, so a crash can spoil the last alone.
"""

from __future__ import annotations

import os
import pickle
import struct
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from geomove.core.errors import BadArgument
from geomove.core.reading import FilePath
from geomove.core.writing import WriteError

OUTDATED = object()

_SIGNATURE = b"geomove checkpoint 1\n"
_FRAME = struct.Struct("<QI")
_CASE = struct.Struct("<Q16s")
_SYNC_SECONDS = 2.0
_FRESH_START = "Name another checkpoint, or delete this one to start again."


class Checkpoint:
    """The results kept in `path` for `seed`. Nothing is written until the first `add`."""

    def __init__(self, path: FilePath, seed: int) -> None:
        self._name = os.fspath(path)
        self._start = _SIGNATURE + _framed(hex(seed).encode())
        self._kept: dict[int, tuple[bytes, bytes]] = {}
        self._synced = time.monotonic()
        self._appending = False
        with self._writing():
            # Opened now, so that a bad path is known before any work is done.
            self._file = Path(path).open("a+b", buffering=0)  # noqa: SIM115
        try:
            with self._writing():
                self._sound = self._read(seed)
        except BaseException:
            self._file.close()
            raise

    @property
    def extent(self) -> int:
        """The number of cases up to the last one kept."""
        return max(self._kept, default=-1) + 1

    def holds(self, index: int, fingerprint: bytes) -> bool:
        """Whether that case is finished. Another case kept under its index is an error."""
        if index in self._kept and self._kept[index][0] != fingerprint:
            raise BadArgument(
                f"{self._name}: the checkpoint was made with other cases; case {index} differs. "
                + _FRESH_START
            )
        return index in self._kept

    def result(self, index: int) -> Any:
        """OUTDATED if it holds classes of geomove's that have changed since it was kept."""
        pickled = self._kept[index][1]
        try:
            return pickle.loads(pickled)
        except Exception as error:
            users_own = isinstance(error, ImportError | AttributeError)
            if b"geomove." in pickled and ("geomove." in str(error) or not users_own):
                return OUTDATED
            raise BadArgument(
                f"{self._name}: the result of case {index} cannot be rebuilt ({error}). Define "
                "or import the classes that it uses, or delete the checkpoint to start again."
            ) from error

    def add(self, index: int, fingerprint: bytes, pickled_result: bytes) -> None:
        data = _framed(_CASE.pack(index, fingerprint) + pickled_result)
        with self._writing():
            if not self._appending:
                self._file.truncate(self._sound)
                data = data if self._sound else self._start + data
            self._appending = False  # until this frame is whole
            rest = memoryview(data)
            while rest:
                rest = rest[self._file.write(rest) :]
            self._sound += len(data)
            self._appending = True
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()

    def close(self) -> None:
        with suppress(OSError), self._file:
            os.fsync(self._file.fileno())

    def _read(self, seed: int) -> int:
        """Take in the sound frames, and return where they end."""
        self._file.seek(0)
        signature = self._file.read(len(_SIGNATURE))
        if not _SIGNATURE.startswith(signature):
            raise BadArgument(f"{self._name}: is not a checkpoint. Name a new file.")
        frames = _frames(self._file.readall())
        made_with, sound = next(frames, (None, 0))
        if made_with is None:
            return 0
        if int(made_with, 16) != seed:
            raise BadArgument(
                f"{self._name}: the checkpoint was made with seed {int(made_with, 16)}, "
                f"not {seed}. {_FRESH_START}"
            )
        for payload, end in frames:
            index, fingerprint = _CASE.unpack_from(payload)
            self._kept[index] = fingerprint, payload[_CASE.size :]
            sound = end
        return len(_SIGNATURE) + sound

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WriteError(
                f"{self._name}: cannot be written ({error.strerror or error}). Check that the "
                "folder exists, is writable and has room. What it already holds is kept."
            ) from error


def _framed(payload: bytes) -> bytes:
    return _FRAME.pack(len(payload), zlib.crc32(payload)) + payload


def _frames(data: bytes) -> Iterator[tuple[bytes, int]]:
    """Each payload and where it ends, up to the first that is cut short or spoilt."""
    end = 0
    while end + _FRAME.size <= len(data):
        length, crc = _FRAME.unpack_from(data, end)
        start = end + _FRAME.size
        payload = data[start : start + length]
        # A power cut can leave zeros, which would pass as empty frames.
        if not length or len(payload) < length or zlib.crc32(payload) != crc:
            return
        end = start + length
        yield payload, end
