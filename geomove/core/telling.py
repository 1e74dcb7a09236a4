"""A play in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from geomove.core.play import Play
from geomove.core.text import listed, trimmed

_SET_UP = ("add", "remove", "replace", "with_rules")
_LONGEST_VALUE = 80


@dataclass(frozen=True)
class Step:
    """A play, with the states on either side of it and the verdict on it, if it has one."""

    play: Play
    before: Any = field(compare=False)
    after: Any
    verdict: Any = field(compare=False)

    @property
    def names(self) -> list[str]:
        """The pieces that the play names, the one that acts first."""
        arguments = self.play.arguments
        if self.play.action == "add":
            [arguments] = arguments["piece"].values()
        given = (arguments.get(key) for key in ("name", "new_name", "attacker", "defender"))
        names = (str(name) for name in given if name is not None)
        return [self._piece(n).name for n in names if n in self.before or n in self.after]

    @property
    def move(self) -> Any:
        """The verdict that holds the way travelled. None if there is none, or the piece fell."""
        names = self.names
        if not names or names[0] not in self.before or names[0] not in self.after:
            return None
        unrefereed = self.verdict is None
        return (
            self.before._as_move(self.play.action, names[0], self.after)
            if unrefereed
            else self.verdict
        )

    @cached_property
    def lines(self) -> list[str]:
        """What was done, then the rules broken, the dice, and what came of it. No note."""
        return [*map(str.strip, self._deed().split("\n")), *self._details()]

    def headline(self, number: int) -> str:
        return f"{number}. {'Forced: ' * self.play.forced}{self.lines[0]}"

    def text(self, number: int) -> str:
        note = f"Note: {self.play.note}".splitlines() if self.play.note else []
        return "\n   ".join([self.headline(number), *self.lines[1:], *note])

    def _piece(self, name: str) -> Any:
        return (self.before if name in self.before else self.after)[name]

    def _deed(self) -> str:
        if self.verdict is not None:
            return str(self.verdict._told())
        arguments, names = self.play.arguments, self.names
        words = {key: _worded(value) for key, value in arguments.items()}
        changes = listed(
            f"{key.replace('new_name', 'name')} = {words[key]}" for key in words if key != "name"
        )
        words |= {"changes": changes or "no change"}
        if names:
            words["name"] = names[0]
            if names[0] in self.after:
                words["where"] = _worded(getattr(self.after[names[0]], "at", ""))
        return str(self.before._sayings[self.play.action].format_map(words))

    def _details(self) -> Iterator[str]:
        play = self.play
        if play.forced:
            yield from (f"Illegal: {violation}" for violation in self.verdict.violations)
        if play.action in _SET_UP:
            return
        for key, label in (("rolls", "Dice"), ("hits", "Hits")):
            if play.arguments.get(key) not in (None, []):
                yield f"{label}: {_dice(play.arguments[key])}"
        yield from self.before._aftermath(self.names, self.after)


def _worded(value: object) -> str:
    """
    >>> _worded({"formation": "Wolves", "at": [1.004, 2.5]})
    '{formation = Wolves, at = (1, 2.5)}'
    """
    if isinstance(value, Mapping):
        text = "{" + ", ".join(f"{key} = {_worded(item)}" for key, item in value.items()) + "}"
    elif isinstance(value, list | tuple):
        text = f"({', '.join(map(_worded, value[:_LONGEST_VALUE]))})"
    else:
        return trimmed(value) if isinstance(value, float) else str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def _dice(rolls: Any) -> str:
    """
    >>> _dice([4, 2]), _dice([[[6, 3], [4]], [[1], []]])
    ('4, 2', '6, 3 against 4; 1 against none')
    """
    if not isinstance(rolls, list):
        return str(rolls)
    if rolls and isinstance(rolls[0], list):
        return "; ".join(" against ".join(map(_dice, pair)) for pair in rolls)
    return ", ".join(map(str, rolls)) or "none"
