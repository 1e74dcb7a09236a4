"""Telling whether a value is the one that an earlier run of Python saw.

A pickle will not do: it changes with the order of sets, with which equal parts happen to be the
same object, and with caches.
"""

from __future__ import annotations

import copyreg
import dataclasses
import functools
import hashlib
import pickle
import types
from collections.abc import Iterator, Mapping, Set
from typing import Any

import numpy as np

from geomove.core import limits
from geomove.core.checked import Checked
from geomove.core.frozen import History
from geomove.core.state import BaseState

_ATOMS = (type(None), bool, float, complex, str, bytes)
_NAMED = (type, types.FunctionType)

# Checkpoints of the first release must still match their cases. So a class counts by the name that
# it had then, and a field that a piece or its rules gained later counts only if it is set.
_FIRST_NAMES = {"geomove.core.frozen.History": "tuple", "geomove.core.narration.Played": "Step"}
_FIRST_FIELDS = {
    "Formation": "name side at facing files ranks move layout base order panic",
    "Terrain": "name outline holes impassable",
    "Figure": "name side at facing move kind dice armour wounds health bones_at",
    "Door": "between open",
    "Eido": "name outline parts holes terrain place wander",
    "Being": "name at kind travels attitude active bonus costs",
    "Pawn": "name player at attributes modifier spent",
    "Rules": (
        "enemy_gap friend_gap engage_gap link_width max_turn landing charge_zone charge_contact "
        "shortest_slack contact_slack diagonal breakaway gap corners directions wander_rest tie "
        "overlap_corners double_holds"
    ),
}


def fingerprint(value: object) -> bytes:
    """Sixteen bytes that depend on what `value` holds, and not on the process.

    >>> fingerprint({"gap": 1, "sides": {"a", "b"}}) == fingerprint({"sides": {"b", "a"}, "gap": 1})
    True
    """
    return _digest(value, ())


def _digest(value: Any, holders: tuple[int, ...]) -> bytes:
    digest = hashlib.blake2b(digest_size=16)
    if id(value) in holders:
        digest.update(b"cycle %d" % holders.index(id(value)))
    elif len(holders) > 2 * limits.NESTING:
        digest.update(pickle.dumps(value))
    else:
        for part in _parts(value, (*holders, id(value))):
            digest.update(b"%d:%b" % (len(part), part))
    return digest.digest()


def _parts(value: Any, holders: tuple[int, ...]) -> Iterator[bytes]:
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        value = value.item()
    kind = type(value).__qualname__
    yield _FIRST_NAMES.get(f"{type(value).__module__}.{kind}", kind).encode()
    if type(value) is int:
        yield hex(value).encode()
    elif type(value) in _ATOMS:
        yield repr(value).encode()
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield from (f"{value.dtype}{value.shape}".encode(), value.tobytes())
    elif isinstance(value, BaseState):
        yield repr(value.to_dict()).encode()
    elif isinstance(value, _NAMED):
        yield value.__qualname__.encode()
        if isinstance(value, types.FunctionType):
            yield _digest(_behaviour(value), holders)
    elif isinstance(value, types.CodeType):
        yield _digest((value.co_code, value.co_consts, value.co_names), holders)
    elif isinstance(value, types.ModuleType):
        yield value.__name__.encode()
    elif isinstance(value, Mapping):
        yield from sorted(_digest(item, holders) for item in value.items())
    elif isinstance(value, Set):
        yield from sorted(_digest(item, holders) for item in value)
    elif isinstance(value, list | tuple | History):
        yield from (_digest(item, holders) for item in value)
    elif dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value) if field.compare]
        if isinstance(value, Checked) and kind in _FIRST_FIELDS:
            first = _FIRST_FIELDS[kind].split()
            yield from (_digest(x, holders) for x in value.to_dict().items() if x[0] not in first)
            fields = [name for name in fields if name in first]
        yield from (_digest(getattr(value, name), holders) for name in fields)
    else:
        yield _digest(_reduced(value), holders)


def _behaviour(function: types.FunctionType) -> object:
    """What tells apart functions that share a name: lambdas, and those made by other functions."""
    if "<" not in function.__qualname__:
        return None
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return function.__code__, function.__defaults__, cells


def _reduced(value: Any) -> object:
    """The parts that pickle would rebuild `value` from, without cached properties."""
    reducer = copyreg.dispatch_table.get(type(value))
    recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(recipe, str):
        return recipe
    maker, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
    if isinstance(state, dict):
        state = {
            key: item
            for key, item in state.items()
            if key != "__networkx_cache__"
            and not isinstance(getattr(type(value), str(key), None), functools.cached_property)
        }
    return getattr(maker, "__name__", ""), arguments, state, list(items or ()), list(pairs or ())
