"""Keeping what was worked out lately, safely among threads."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_KEPT = 256


class Memo:
    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def __call__(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gave for `key` before, if that was recent enough; or else what it gives."""
        try:
            return self._values[key]  # type: ignore[no-any-return]
        except KeyError:
            pass
        value = make()
        with self._lock:
            if len(self._values) >= _KEPT:
                del self._values[next(iter(self._values))]
            self._values[key] = value
        return value

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
