"""All that leans on Numba's private parts. Each use only saves time in compiling or loading.

If a Numba lacks one of them, importing this fails, and `compiling` does without.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import numba
from numba import extending, types
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps
from numba.core.types import unliteral
from numba.core.typing.templates import AttributeTemplate

from geomove.formations.engine.cache import CacheEntry, note_source

note_source(__name__)

# A change in how Numba builds a function could break `quick_part` in silence, so that is used only
# up to the last version that it was tried with.
_TRIED = numba.version_info.short <= (0, 68)


def give_cache(kernel: Any) -> None:
    """Have a kernel kept on disk by `cache`. Numba has no public way to be given a cache."""
    kernel._cache = _Cache(kernel.py_func)


class _Cache(NullCache):
    """Numba asks it before compiling, and gives it the result after, all under one lock."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._entry: CacheEntry | None = None

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(AttributeError, TypeError):  # a Numba that keeps its results otherwise
            processor = target_context.codegen().magic_tuple()
            self._entry = CacheEntry(self._function, f"{sig} {processor}")
            if code := self._entry.read():
                # Numba's own cache loads the whole compiler here. Machine code needs only this.
                rtsys.initialize(target_context)
                return CompileResult._rebuild(target_context, *pickle.loads(code))  # type: ignore[no-untyped-call]
            self._entry.begin_compiling()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if self._entry is None:
            return
        self._entry.end_compiling()
        with suppress(AttributeError, TypeError):
            if not cres.library.has_dynamic_globals:
                self._entry.write(dumps(cres._reduce()))  # type: ignore[no-untyped-call]


def quick_part(function: Callable[..., Any], **options: Any) -> Any:
    """As `numba.njit`, for a function that only kernels call, and with less work."""
    if not _TRIED:
        return numba.njit(**options)(function)
    options |= {"pipeline_class": _PartCompiler, "no_rewrites": True, "_nrt": False}
    compiled: Any = numba.njit(**options)(function)
    # Or it would be compiled once more for each literal, such as 0, that it is called with.
    if typed := getattr(compiled, "get_call_template", None):
        compiled.get_call_template = lambda kinds, named: typed(list(map(unliteral, kinds)), named)
    return compiled


class _UnbuiltLibrary(JITCodeLibrary):
    """A part's code, left for the kernel that uses it to optimise and turn into machine code.

    Numba would do both for each part and again for each of its callers, which takes half as long
    again in all.
    """

    def _optimize_functions(self, module: Any) -> None:
        # Numba would build the passes afresh for each function, even one that is only declared.
        module.data_layout = self._codegen._data_layout
        passes, builder = self._codegen._function_pass_manager()  # type: ignore[no-untyped-call]
        for function in module.functions:
            if not function.is_declaration:
                passes.run(function, builder)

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


class _Pointers(types.Type):
    """The address of a record, whose arrays are seen as plain pointers.

    For each index into an array Numba writes code that finds its shape and allows for a negative
    index. A kernel has hundreds, which take long to compile. An index into a pointer is one
    instruction, and is never checked.
    """

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Pointers{record.size}")

    @property
    def key(self) -> Any:
        return self.record

    def field(self, name: str) -> Any:
        kind = self.record.typeof(name)
        return types.CPointer(kind.dtype) if isinstance(kind, types.NestedArray) else kind  # type: ignore[no-untyped-call]

    def address(self, context: Any, builder: Any, start: Any, name: str) -> Any:
        kind, offset = self.field(name), context.get_constant(types.intp, self.record.offset(name))
        pointer = kind if isinstance(kind, types.CPointer) else types.CPointer(kind)  # type: ignore[no-untyped-call]
        return builder.bitcast(builder.gep(start, [offset]), context.get_value_type(pointer))


class _Fields(AttributeTemplate):
    key = _Pointers

    def generic_resolve(self, view: _Pointers, name: str) -> Any:  # type: ignore[override]
        return view.field(name) if name in view.record.fields else None


def _get(context: Any, builder: Any, view: _Pointers, start: Any, name: str) -> Any:
    address = view.address(context, builder, start, name)
    return address if isinstance(view.field(name), types.CPointer) else builder.load(address)


def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (view, given), (start, value) = signature.args, values
    value = context.cast(builder, value, given, view.field(name))
    builder.store(value, view.address(context, builder, start, name))


def _as_pointers(typing: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(signature.return_type))

    return _Pointers(record)(record), generate


extending.register_model(_Pointers)(extending.models.OpaqueModel)
extending.infer_getattr(_Fields)  # type: ignore[no-untyped-call]
extending.lower_getattr_generic(_Pointers)(_get)  # type: ignore[no-untyped-call]
extending.lower_setattr_generic(_Pointers)(_set)  # type: ignore[no-untyped-call]
as_pointers: Any = extending.intrinsic(_as_pointers)
