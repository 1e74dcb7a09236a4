"""One action, written down."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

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
