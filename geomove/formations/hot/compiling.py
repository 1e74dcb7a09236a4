"""Compiling with Numba, with a cache wherever one can be kept."""

from __future__ import annotations

import logging
import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.cpu import CPUTargetOptions

F = TypeVar("F", bound=Callable[..., Any])

# NaN pads short chains, so the flags that assume it away stay off.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "nsz"}}
_NO_FOLDER = (RuntimeError, OSError)
_ONCE = "Compiling the planners for this machine. Later runs will start at once."
_EACH_TIME = (
    "Compiling the planners. No folder can be written to, so each run will do this:"
    " set NUMBA_CACHE_DIR to one that can."
)


class _Herald(event.Listener):
    """Logs the first real compilation. Numba sends no such event for what is in its cache."""

    def __init__(self) -> None:
        self.notices: dict[Any, str] = {}

    def on_start(self, started: Any) -> None:
        if notice := self.notices.get(started.data["dispatcher"]):
            self.notices.clear()
            logging.getLogger("geomove").info(notice)

    def on_end(self, ended: Any) -> None:
        pass


_herald = _Herald()
event.register("numba:compile", _herald)  # type: ignore[no-untyped-call]


def kernel(function: F) -> F:
    """A function that Python calls. It lets go of the GIL, and is cached on disk."""
    compiled = _cached(function)
    notice = _EACH_TIME if compiled is None else _ONCE
    if compiled is None:
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    _herald.notices[compiled] = notice
    return cast(F, compiled)


def part(function: F) -> F:
    """A function that only kernels in the same file call, so it needs no way in from Python."""
    bare: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    if hasattr(CPUTargetOptions, "_nrt"):  # it allocates nothing, so need not count references
        bare["_nrt"] = False
    return cast(F, numba.njit(**bare, **_OPTIONS)(function))


def _cached(function: Callable[..., Any]) -> Any:
    """Numba tries NUMBA_CACHE_DIR, the install folder and the home folder; we add a fourth."""
    decorate = numba.njit(cache=True, nogil=True, **_OPTIONS)
    with suppress(*_NO_FOLDER):
        return decorate(function)
    config: Any = numba.config
    usual = config.CACHE_DIR
    try:
        config.CACHE_DIR = os.fspath(_private_folder())
        return decorate(function)
    except _NO_FOLDER:
        return None
    finally:
        config.CACHE_DIR = usual


def _private_folder() -> Path:
    """A temporary folder that nobody else can write to: what is cached there will be run."""
    user = os.getuid() if hasattr(os, "getuid") else None  # Windows gives each user their own
    folder = Path(tempfile.gettempdir()) / f"geomove-cache-{user or 0}"
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    shared = user is not None and (found.st_uid != user or found.st_mode & 0o077)
    if shared or not stat.S_ISDIR(found.st_mode):
        raise PermissionError(f"{folder} is not private")
    return folder
