"""NumPy records, in which a kernel is told of a table and keeps its lanes.

A kernel takes moves a *block* at a time. It keeps one array for each quantity, and a move's place
in those arrays is its *lane*. Each step of the work is then a loop over the lanes with no branch
in it, which LLVM turns into vector instructions.
"""

from __future__ import annotations

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[np.void]
RecordType = np.dtype[np.void]

# The lanes in a block of double precision. What is in use then fits the processor's nearest cache.
LANES = 256
_CACHE_LINE = 64


def record(
    floats: str, integers: str = "", shape: tuple[int, ...] = (), real: type = np.float64
) -> RecordType:
    """The type of a record with those fields, each an array if it has a `shape`."""
    kinds = ((integers, np.int64), (floats, real))
    return np.dtype([(name, kind, shape) for names, kind in kinds for name in names.split()])


def combined(*kinds: RecordType) -> RecordType:
    """The type of a record with the fields of all those."""
    return np.dtype([field for kind in kinds for field in kind.descr])


def filled(kind: RecordType, fields: dict[str, Any]) -> Records:
    """An array of one record."""
    return np.array([tuple(map(fields.__getitem__, kind.names or ()))], kind)


def recast(records: Records, kind: RecordType) -> Records:
    """A copy as a type that has more fields, which are 0, or another precision."""
    copy = np.zeros(len(records), kind)
    for name in records.dtype.names or ():
        copy[name] = records[name]
    return copy


def joined(arrays: list[Records]) -> Records:
    """As `np.concatenate`, which is slow to compare the types of records."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)


class Scratch(threading.local):
    """Room for one `block` of lanes, which each thread has to itself."""

    def __init__(self, kind: RecordType) -> None:
        # It starts on a cache line's edge, so that no vector straddles two.
        room = np.zeros(kind.itemsize + _CACHE_LINE, np.uint8)
        start = -room.__array_interface__["data"][0] % _CACHE_LINE
        self.block = room[start : start + kind.itemsize].view(kind)
