"""Compiling with Numba, with a cache wherever one can be kept."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# NaN pads short chains, so the flags that assume it away stay off.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "nsz"}}


def kernel(function: F) -> F:
    """A function that Python calls. It lets go of the GIL, and is cached on disk."""
    try:
        return cast(F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except (RuntimeError, OSError):  # no folder can be written to
        return cast(F, numba.njit(nogil=True, **_OPTIONS)(function))


def part(function: F) -> F:
    """A function that only kernels in the same file call, so it needs no way in from Python."""
    bare = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(**bare, **_OPTIONS)(function))
