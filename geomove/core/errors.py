"""Every error that geomove raises on purpose."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

_FAULTS_SHOWN = 50

# Set by the command line while it runs, for `keyword`.
option_spelling: ContextVar[Callable[[str, object], str] | None]
option_spelling = ContextVar("option_spelling", default=None)


class GeomoveError(Exception):
    """The base of all of geomove's errors."""


class GeomoveWarning(UserWarning):
    """Something in a file was mended or passed over."""


class BadArgument(GeomoveError, ValueError):
    """A call that makes no sense, as opposed to a move that is merely illegal."""


class UnknownName(GeomoveError, KeyError):
    """Nothing goes by that name. The message suggests the nearest."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the message in quotes


class IllegalMove(GeomoveError):
    """A move that the rules refuse. `.verdict` says why."""

    def __init__(self, verdict: Any) -> None:
        super().__init__(verdict)
        self.verdict = verdict


@dataclass(frozen=True)
class Fault:
    """One thing wrong with a scenario: where it is, and how to mend it.

    >>> print(Fault("is missing", entry="figure 'Orc'", field="at", fix="Give a square."))
    figure 'Orc': 'at' is missing. Give a square.
    """

    problem: str
    entry: str = ""
    field: str = ""
    fix: str = ""

    def __str__(self) -> str:
        entry = f"{self.entry}: " if self.entry else ""
        field = f"'{self.field}' " if self.field else ""
        return f"{entry}{field}{self.problem}. {self.fix}".rstrip()


class ScenarioError(GeomoveError, ValueError):
    """All the `.faults` of a scenario. `.entry`, `.field` and `.fix` are the first one's."""

    def __init__(self, faults: Fault | Iterable[Fault], file: object = None) -> None:
        self.faults = (faults,) if isinstance(faults, Fault) else tuple(faults)
        self.file = None if file is None else str(file)
        first = self.faults[0]
        self.entry, self.field, self.fix = first.entry, first.field, first.fix
        super().__init__(self.faults, self.file)

    def __str__(self) -> str:
        file = f"{self.file}: " if self.file else ""
        if len(self.faults) == 1:
            return f"{file}{self.faults[0]}"
        lines = [f"  - {fault}" for fault in self.faults[:_FAULTS_SHOWN]]
        if len(self.faults) > _FAULTS_SHOWN:
            lines.append(f"  ... and {len(self.faults) - _FAULTS_SHOWN:,} more")
        return "\n".join([f"{file}{len(self.faults):,} faults", *lines])


class BadSetup(ScenarioError, BadArgument):
    """A piece or state built in Python that no file could hold: bad on both counts."""


def warn(message: str) -> None:
    """Give a GeomoveWarning that points at the user's own line, however deep the call has gone."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in ("geomove", "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, GeomoveWarning, stacklevel=level)


def keyword(key: str, value: object = None) -> str:
    """A keyword as advice should give it to whoever reads: in Python, or as an option.

    >>> keyword("snap", "5 mm"), keyword("floor")
    ("snap='5 mm'", 'floor=')
    """
    if spell := option_spelling.get():
        return spell(key, value)
    return f"{key}=" if value is None else f"{key}={value!r}"


def refuse(faults: Iterable[Fault]) -> None:
    """Raise the faults together, if there are any."""
    if found := tuple(faults):
        raise BadSetup(found)
