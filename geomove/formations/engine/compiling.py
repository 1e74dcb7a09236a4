"""Compiling with Numba. A kernel may use parts and constants from any file."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types import unliteral
from numba.extending import intrinsic

from geomove.formations.engine.cache import CheckedCache

F = TypeVar("F", bound=Callable[..., Any])


class _UnbuiltLibrary(JITCodeLibrary):
    """A part's code, left for the kernel that uses it to optimise and turn into machine code.

    Numba would do both for each part and again for each of its callers, which takes half as long
    again in all.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        # Numba ends by storing a pointer in the machine code, and there is none.
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen


class _PartCompiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _UnbuiltLibrary(self.state.targetctx.codegen(), "part")  # type: ignore[no-untyped-call]
        return super().define_pipelines()  # type: ignore[no-untyped-call]


# NaN pads short chains, so the flags that assume it away stay off.
_KERNEL: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "nsz"},
    "no_cfunc_wrapper": True,
}
_PART: dict[str, Any] = _KERNEL | {"no_cpython_wrapper": True}
# Some savings lean on Numba's insides, so they are only for the versions that they were tried with.
_TRIED = numba.version_info.short <= (0, 68)
if _TRIED:
    _PART |= {"pipeline_class": _PartCompiler, "no_rewrites": True, "_nrt": False}


def kernel(function: F) -> F:
    """A function that Python calls. It lets go of the GIL, and is cached on disk."""
    compiled: Any = numba.njit(nogil=True, **_KERNEL)(function)
    compiled._cache = CheckedCache(function)  # Numba has no public way to be given a cache
    return cast(F, compiled)


def part(function: F) -> F:
    """A function that only kernels call. It may not allocate."""
    return _part(function)


def inlined(function: F) -> F:
    """A part that is called inside a loop over lanes, where a real call would stop vectorising."""
    return _part(function, forceinline=True)


def _part(function: F, **options: Any) -> F:
    compiled: Any = numba.njit(**options, **_PART)(function)
    if _TRIED:
        # Or it would be compiled once more for each literal, such as 0, that it is called with.
        typed = compiled.get_call_template
        compiled.get_call_template = lambda kinds, named: typed(list(map(unliteral, kinds)), named)
    return cast(F, compiled)


def instruction(emit: Callable[..., Any]) -> Callable[..., float]:
    """A function for kernels that `emit(builder, *values)` writes as LLVM instructions.

    Its last two arguments are widened to one type, which is that of its result.
    """

    def typed(typing: Any, *kinds: Any) -> Any:
        kind = typing.unify_types(*kinds[-2:])

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, *values)

        return kind(*kinds[:-2], kind, kind), generate

    return cast(Callable[..., float], intrinsic(wraps(emit)(typed)))
