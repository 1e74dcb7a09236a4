"""Compiling with Numba. A kernel may use parts and constants from any file."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast

import numba
from numba.extending import intrinsic

from geomove.core.errors import GeomoveError
from geomove.formations.engine.cache import note_source

try:
    from geomove.formations.engine import numba_internals as _internals
except (ImportError, AttributeError):
    _internals = None  # type: ignore[assignment]

note_source(__name__)

F = TypeVar("F", bound=Callable[..., Any])

# NaN pads short chains, so the flags that assume it away stay off.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "nsz"},
    "no_cfunc_wrapper": True,
}


def kernel(function: F) -> F:
    """A function that Python calls. It lets go of the GIL, and is cached on disk."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return cast(F, _switched_off)
    note_source(function.__module__)
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    if _internals:
        _internals.give_cache(compiled)
    return cast(F, compiled)


def part(function: F) -> F:
    """A function that only kernels call. It may not allocate."""
    return _part(function)


def inlined(function: F) -> F:
    """A part that is called inside a loop over lanes, where a real call would stop vectorising."""
    return _part(function, forceinline=True)


def _part(function: F, **options: Any) -> F:
    note_source(function.__module__)
    jit: Any = _internals.quick_part if _internals else numba.njit
    return cast(F, jit(function, no_cpython_wrapper=True, **_OPTIONS, **options))


def instruction(emit: Callable[..., Any]) -> Callable[..., float]:
    """A function for kernels that `emit(builder, *values)` writes as LLVM instructions.

    Its last two arguments are widened to one type, which is that of its result.
    """

    def typed(typing: Any, *kinds: Any) -> Any:
        kind = typing.unify_types(*kinds[-2:])

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, *values)

        return kind(*kinds[:-2], kind, kind), generate

    note_source(emit.__module__)
    return cast(Callable[..., float], intrinsic(wraps(emit)(typed)))


# A kernel's view of a record of arrays, which is quicker to compile than the record itself.
as_pointers: Any = _internals.as_pointers if _internals else inlined(lambda record: record)


def _switched_off(*_: object) -> NoReturn:
    raise GeomoveError(
        "The formations planners and check_many cannot run uncompiled, and NUMBA_DISABLE_JIT is"
        " set. Unset it, or set it to 0."
    )
