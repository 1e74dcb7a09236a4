"""Reading a scenario's entries while gathering every fault."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from geomove.core import limits
from geomove.core.checked import Checked, unknown_key
from geomove.core.errors import Fault, ScenarioError
from geomove.core.text import brief

C = TypeVar("C", bound=Checked)
T = TypeVar("T")

FORMAT = 1


def file_content(game: str, parts: Mapping[str, Any]) -> dict[str, Any]:
    """What a scenario's file holds: the format, the game, and those `parts` that are not empty."""
    return {"format": FORMAT, "game": game} | {key: part for key, part in parts.items() if part}


class Entries:
    """A scenario being read. Call `finish` once all of it has been looked at."""

    def __init__(self, data: Mapping[str, Any], keys: Iterable[str]) -> None:
        self.data = data
        known = ["format", "game", *keys]
        unknown = islice((key for key in data if key not in known), limits.FAULTS)
        self.faults = [unknown_key(key, known) for key in unknown]

    def value(self, key: str, reader: Callable[[Any], T], default: T, required: bool = False) -> T:
        """A top-level field. `default` also stands in for a bad one, so that reading goes on."""
        if key not in self.data and not required:
            return default
        try:
            return reader(self.data.get(key))
        except ScenarioError as error:
            self.faults += error.faults
        except ValueError as error:
            problem = f"is {brief(self.data[key])}" if key in self.data else "is missing"
            self.faults.append(Fault(problem, field=key, fix=str(error)))
        return default

    def tables(self, key: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """Each entry of `[[key]]`, with the words that name it in a message."""
        tables = self.data.get(key, [])
        if not isinstance(tables, list | tuple):
            fix = f"Give a list of entries; in TOML, start each with [[{key}]]."
            self.faults.append(Fault(f"is {brief(tables)}", field=key, fix=fix))
            return
        for number, table in enumerate(tables, 1):
            if len(self.faults) >= limits.FAULTS:
                problem = f"is not read, nor is what follows: {limits.FAULTS:,} faults is the limit"
                raise ScenarioError([*self.faults, Fault(problem, f"{key} {number}")])
            if self._is_table(table, f"{key} {number}"):
                name = table.get("name")
                yield f"{key} {brief(name) if isinstance(name, str) else number}", table

    def build(self, cls: type[C], table: object, entry: str) -> C | None:
        """`cls` from one entry, or None if it has faults."""
        if self._is_table(table, entry):
            with self.gathering(entry):
                return cls(**{str(key): value for key, value in table.items()})  # type: ignore[attr-defined]
        return None

    def pieces(self, key: str, cls: type[C]) -> tuple[C, ...]:
        """Those entries of `[[key]]` that are sound."""
        built = (self.build(cls, table, entry) for entry, table in self.tables(key))
        return tuple(piece for piece in built if piece is not None)

    def rules(self, cls: type[C]) -> C:
        return self.build(cls, self.data.get("rules", {}), "rules") or cls()

    @contextmanager
    def gathering(self, entry: str = "") -> Iterator[None]:
        """Keep the faults of a ScenarioError raised inside, under `entry` if one is given."""
        try:
            yield
        except ScenarioError as error:
            self.faults += [dataclasses.replace(f, entry=entry or f.entry) for f in error.faults]

    def finish(self, build: Callable[[], T]) -> T:
        """Build the state, and raise its faults together with those found so far."""
        with self.gathering():
            state = build()
        self.refuse()
        return state

    def refuse(self) -> None:
        """Raise the faults found so far, if there are any."""
        if self.faults:
            raise ScenarioError(self.faults)

    def _is_table(self, table: object, entry: str) -> bool:
        if not isinstance(table, Mapping):
            self.faults.append(Fault(f"is {brief(table)}", entry, fix="Give keys and values."))
        return isinstance(table, Mapping)
