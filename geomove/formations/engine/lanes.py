"""Filling an array of lanes, and listing the few that need more work.

Listing has no branch for the processor to guess. One instruction tests a vector of lanes and gives
a bit for each, and a table turns those bits into a list. Numba has no word for that, so it is
written in LLVM's own terms.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

from geomove.formations.engine.compiling import part
from geomove.formations.engine.maths import Array

_AT_ONCE = 8
_BYTE, _INDEX, _LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)
# For each byte, the places of its set bits, packed a byte each.
_PLACES = ir.ArrayType(_LONG, 1 << _AT_ONCE)(
    [
        int.from_bytes(bytes(place for place in range(_AT_ONCE) if bits >> place & 1), "little")
        for bits in range(1 << _AT_ONCE)
    ]
)


@part
def fill(array: Array, count: int, value: float) -> None:
    for i in range(count):
        array[i] = value


@part
def list_negative(array: Array, count: int, listed: Array) -> int:
    """Put in `listed` the index of each negative number, in order, and give how many there are.

    `count` is a whole number of vectors.
    """
    found = 0
    for first in range(0, count, _AT_ONCE):
        found += _list_vector(array, first, listed, found)
    return found


def _list_vector_type(typing: Any, array: Any, first: Any, listed: Any, found: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers, first, listed, found = values
        if not isinstance(array, types.CPointer):
            numbers = context.make_array(array)(context, builder, numbers).data
            listed = context.make_array(signature.args[2])(context, builder, listed).data
        reals, indices = _vector(context.get_value_type(array.dtype)), _vector(_INDEX)
        source = builder.bitcast(builder.gep(numbers, [first]), reals.as_pointer())
        negative = builder.fcmp_ordered("<", builder.load(source, align=4), reals(None))
        bits = builder.zext(builder.bitcast(negative, _BYTE), _LONG)

        table = ir.GlobalVariable(builder.module, _PLACES.type, "places")
        table.initializer, table.global_constant, table.linkage = _PLACES, True, "internal"
        packed = builder.load(builder.gep(table, [_LONG(0), bits]))
        places = builder.zext(builder.bitcast(packed, _vector(_BYTE)), indices)
        start = builder.insert_element(indices(None), builder.trunc(first, _INDEX), _INDEX(0))
        lanes = builder.add(places, builder.shuffle_vector(start, start, indices(None)))
        # A whole vector is stored. What lies past the last one found is overwritten or unread.
        room = builder.bitcast(builder.gep(listed, [found]), indices.as_pointer())
        builder.store(lanes, room, align=4)
        return builder.ctpop(bits)

    return types.int64(array, first, listed, found), generate


def _vector(kind: Any) -> Any:
    return ir.VectorType(kind, _AT_ONCE)


_list_vector: Any = intrinsic(_list_vector_type)
