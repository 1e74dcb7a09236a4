"""Keeping compiled kernels on disk, and saying when one has to be compiled.

Numba's own cache goes by the path and time of one source file, and runs whatever it finds. This
one goes by the text of every file that a kernel takes code from, and checks what it reads. A file
that is damaged, or that cannot be written, costs a compilation and nothing more.
"""

from __future__ import annotations

import hashlib
import inspect
import logging
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from platformdirs import user_cache_path

_INSTALLED = Path(__file__).with_name("__pycache__")
# What another version of a kernel left behind is removed once it is this many seconds old.
_STALE = 30 * 24 * 3600
# Numba's settings that change the machine code.
_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")
_ONCE = "Compiling what this needs for your machine. That is done only once."
_EACH_TIME = (
    "Compiling the planners. No folder can be written to, so each run will do this:"
    " set NUMBA_CACHE_DIR to one that can."
)

# The text of each module that holds compiled code.
_sources: dict[ModuleType, bytes] = {}


def note_source(module_name: str) -> None:
    """Read a module while it is being imported, since its file may be changed later."""
    module: Any = sys.modules[module_name]
    if module not in _sources:
        _sources[module] = module.__loader__.get_data(module.__file__)


class CacheEntry:
    """The file of one kernel, as compiled for one `variant`: its types and the processor."""

    def __init__(self, kernel: Any, variant: str) -> None:
        versions = sys.version, numba.__version__, np.__version__
        settings = [getattr(numba.config, name, None) for name in _SETTINGS]
        code = list(_ingredients(sys.modules[kernel.__module__], set()))
        self._key = _digest(repr((kernel.__name__, variant, versions, settings, code)).encode())
        # Names are short, since Windows allows a whole path only 260 characters.
        self._prefix = _digest(f"{kernel.__module__}.{kernel.__name__}".encode()).hex()[:8]
        self._paths = [path / f"{self._prefix}-{self._key.hex()[:16]}.bin" for path in _folders()]
        self._writable: Path | None = None
        self._notice: Any = None

    def read(self) -> bytes | None:
        """The compiled code, if any folder has a sound copy."""
        for path in self._paths:
            with suppress(OSError):
                data = path.read_bytes()
                checksum, code = data[: len(self._key)], data[len(self._key) :]
                if checksum == _digest(self._key + code):
                    return code
        return None

    def begin_compiling(self) -> None:
        """Say that there will be a wait: once in the log, and in a notebook while it lasts."""
        self._writable = next(filter(_can_write, self._paths), None)
        text = _ONCE if self._writable else _EACH_TIME
        _log_once(text)
        ipython = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            from IPython.display import display

            self._notice = display({"text/plain": text}, raw=True, display_id=True)  # type: ignore[no-untyped-call]

    def end_compiling(self) -> None:
        if self._notice:
            self._notice.update({"text/plain": ""}, raw=True)

    def write(self, code: bytes) -> None:
        if self._writable is None:
            return
        with suppress(OSError):  # a full disk, perhaps
            self._writable.write_bytes(_digest(self._key + code) + code)
            for old in self._writable.parent.glob(f"{self._prefix}-*.bin"):
                if old.stat().st_mtime < time.time() - _STALE:
                    old.unlink()


def _folders() -> list[Path]:
    chosen = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    first = Path(chosen, "geomove") if chosen else _INSTALLED
    return [first, user_cache_path("geomove", appauthor=False)]


def _can_write(path: Path) -> bool:
    """It tries the very file. `tempfile` would try for ever in a folder that Windows protects."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
    except OSError:
        return False
    return True


def _ingredients(module: ModuleType, seen: set[ModuleType]) -> Iterator[object]:
    """The text and the constants of a module, and of each that it takes compiled code from.

    Numba builds in a constant's value, which may have been imported from any file.
    """
    seen.add(module)
    yield _digest(_sources.get(module, b""))
    package = module.__name__.partition(".")[0]
    for name, value in vars(module).items():
        if _is_constant(value):
            yield name, _digest(pickle.dumps(value))
        elif (home := inspect.getmodule(value)) and home not in seen:
            ours = home is value and home.__name__.startswith(f"{package}.")
            if ours or home in _sources:
                yield from _ingredients(home, seen)


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, Number | np.generic | np.ndarray)


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


@cache
def _log_once(text: str) -> None:
    logging.getLogger("geomove").info(text)
