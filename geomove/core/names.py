"""Names: one spelling for each, and help when one is mistyped."""

from __future__ import annotations

import difflib
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeVar

from geomove.core.errors import Fault, UnknownName
from geomove.core.text import brief, listed

T = TypeVar("T")

_CANDIDATES = 5_000


def normal(name: str) -> str:
    """The one form of a name, however its accents were encoded."""
    return unicodedata.normalize("NFC", name).strip()


def folded(name: str) -> str:
    """A name without its case and spacing."""
    return " ".join(normal(name).casefold().split())


def suggestion(word: object, known: Collection[object]) -> str:
    """A sentence that offers the nearest of `known`, or else lists them.

    >>> suggestion("spaers", ["Spears", "Wolves"])
    "Did you mean 'Spears'?"
    """
    spellings = {folded(str(name)): name for name in islice(known, _CANDIDATES)}
    if close := difflib.get_close_matches(folded(str(word)[:200]), spellings, n=1):
        return f"Did you mean {spellings[close[0]]!r}?"
    return f"Choose from {listed(map(repr, known), 'or', 20)}." if known else "There are none."


def find(name: object, among: Mapping[str, T], kind: str) -> T:
    """The `kind` of thing called `name`, or UnknownName."""
    if isinstance(name, float) and name.is_integer():
        name = int(name)
    if isinstance(name, str | int | float):
        for key in (str(name), normal(str(name))):
            if key in among:
                return among[key]
    raise UnknownName(f"No {kind} is called {brief(name)}. {suggestion(name, among)}")


def used_twice(names: Iterable[str], kind: str) -> Iterator[Fault]:
    for name, count in Counter(names).items():
        if count > 1:
            times = "twice" if count == 2 else f"{count} times"
            yield Fault(f"is used {times}", f"{kind} {name!r}", "name", "Give each its own name.")


def spelt_two_ways(values: Iterable[tuple[str, str]], field: str) -> Iterator[Fault]:
    """Faults for (entry, value) pairs such as sides "Blue" and "blue", which would be enemies."""
    first: dict[str, str] = {}
    for entry, value in values:
        if (other := first.setdefault(folded(value), value)) != value:
            problem = f"is {value!r}, but elsewhere it is {other!r}"
            yield Fault(problem, entry, field, f"Spell each {field} one way.")
