"""Immutable data: the base of pieces and states, a mapping, and a list that grows by sharing."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, Generic, TypeVar

F = TypeVar("F", bound="FrozenData")
K = TypeVar("K")
V = TypeVar("V")
T = TypeVar("T")
_Link = tuple[T, "_Link[T] | None"]


class FrozenData:
    """For a frozen dataclass that caches what it works out. Its copies start without the caches."""

    def __getstate__(self) -> dict[str, Any]:
        kind: type = type(self)
        return {name: getattr(self, name) for name in _field_names(kind)}


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))


def trusted_copy(data: F, /, **changes: Any) -> F:
    """A copy with `changes` that are sound and in their stored form, and so are not read."""
    copy = object.__new__(type(data))
    vars(copy).update(data.__getstate__(), **changes)
    return copy


class ItemsOf(Mapping[K, V]):
    """Makes a read-only mapping of whatever holds `_items`."""

    _items: Mapping[K, V]

    def __getitem__(self, key: K) -> V:
        return self._items[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


class FrozenMap(ItemsOf[K, V]):
    """Read-only, like MappingProxyType, but it can also be hashed and pickled.

    >>> FrozenMap({"red": (2, 3)}) == {"red": (2, 3)}
    True
    """

    def __init__(self, items: Mapping[K, V] | None = None) -> None:
        self._items = dict(items or {})

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


class History(Generic[T]):
    """An immutable linked list, so that a longer history shares the whole of a shorter one.

    >>> opening = History("ab")
    >>> list(opening.then("c")), list(opening), opening.then("c").undone() == opening
    (['a', 'b', 'c'], ['a', 'b'], True)
    """

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._newest: _Link[T] | None = None
        self._length = 0
        for item in items:
            self._newest, self._length = (item, self._newest), self._length + 1

    @property
    def last(self) -> T:
        return next(reversed(self))

    def then(self, item: T) -> History[T]:
        """This history with one more item."""
        return self._ending((item, self._newest), self._length + 1)

    def undone(self) -> History[T]:
        """This history without its last item."""
        assert self._newest is not None
        return self._ending(self._newest[1], self._length - 1)

    def __len__(self) -> int:
        return self._length

    def __reversed__(self) -> Iterator[T]:
        link = self._newest
        while link is not None:
            item, link = link
            yield item

    def __iter__(self) -> Iterator[T]:
        return reversed(list(reversed(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, History) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # Flat, since pickling would recurse once for each link.
        return History, (tuple(self),)

    @classmethod
    def _ending(cls, newest: _Link[T] | None, length: int) -> History[T]:
        history = cls()
        history._newest, history._length = newest, length
        return history
