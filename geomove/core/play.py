"""One action, written down, and read back from a file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from geomove.core.errors import Fault, GeomoveError, IllegalMove, ScenarioError
from geomove.core.fields import argument, read_flag, read_list, read_name, read_text
from geomove.core.plain import plain


@dataclass(frozen=True)
class Play:
    """A call to one of a state's actions, with its `arguments` by name.

    >>> Play("move", {"name": "Spears", "turns": [0, 30]})
    move(name='Spears', turns=[0, 30])
    """

    action: str
    arguments: Mapping[str, Any]
    note: str = ""
    forced: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", plain(self.arguments))

    def __hash__(self) -> int:
        return hash((self.action, self.note, self.forced))

    def __repr__(self) -> str:
        arguments = ", ".join(f"{key}={value!r}" for key, value in self.arguments.items())
        return f"{self.action}({arguments})" + (" [forced]" if self.forced else "")

    def to_dict(self) -> dict[str, Any]:
        """The entry in a file. TOML has no None, so `unset` lists the arguments that are."""
        given = {key: value for key, value in self.arguments.items() if value is not None}
        unset = [key for key in self.arguments if key not in given]
        marks = {"unset": unset, "note": self.note, "forced": self.forced}
        return {"action": self.action, **plain(given), **{k: v for k, v in marks.items() if v}}


def read_play(entry: Mapping[str, Any]) -> Play:
    """The play that `Play.to_dict` wrote."""
    given = {str(key): value for key, value in entry.items()}
    action = argument("action", given.pop("action", None), read_name)
    note = argument("note", given.pop("note", ""), read_text)
    forced = argument("forced", given.pop("forced", False), read_flag)
    unset = argument("unset", given.pop("unset", []), read_list)
    if "force" in given:
        raise ScenarioError(Fault("is not a known key", field="force", fix="Write 'forced'."))
    return Play(action, dict.fromkeys(map(str, unset)) | given, note, forced)


@contextmanager
def blaming_play(place: Callable[[], tuple[int, object]]) -> Iterator[None]:
    """Turn an error into a fault of the play whose number and action `place` then gives."""
    try:
        yield
    except IllegalMove as error:
        number, action = place()
        reasons = "; ".join(map(str, error.verdict.violations))
        problem = f"{action} by {error.verdict.name} is illegal: {reasons}"
        fix = "Correct the play, or write forced = true if it stood."
        raise ScenarioError(Fault(problem, f"play {number}", fix=fix)) from None
    except GeomoveError as error:
        problem, _, fix = str(error).partition(". ")
        raise ScenarioError(Fault(problem.rstrip("."), f"play {place()[0]}", fix=fix)) from None
