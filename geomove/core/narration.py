"""A play that has been made, and how it is told in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from geomove.core.play import Play
from geomove.core.recorder import Objection, recorder_for
from geomove.core.text import trimmed
from geomove.core.verdict import told
from geomove.core.words import Message, joined, listing

_SET_UP = ("add", "remove", "replace", "with_rules")
_LONGEST_VALUE = 80


@dataclass(frozen=True)
class Played:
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
        elif self.verdict is not None:
            arguments = {**arguments, "name": self.verdict.name}
        given = (arguments.get(key) for key in ("name", "new_name", "attacker", "defender"))
        names = (str(name) for name in given if name is not None)
        return [self._piece(n).name for n in names if n in self.before or n in self.after]

    @property
    def move(self) -> Any:
        """The verdict that holds the way travelled. None if there is none, or the piece fell."""
        names = self.names
        if not names or names[0] not in self.before or names[0] not in self.after:
            return None
        if self.verdict is not None:
            return self.verdict
        return recorder_for(self.before).as_move(self.play.action, names[0], self.after)

    @cached_property
    def objection(self) -> Objection | None:
        """What the planners have against it. Asking may take as long as planning it did."""
        if self.verdict is None or self.play.forced:
            return None
        return recorder_for(self.before).objection(self.verdict)

    @property
    def lines(self) -> list[str]:
        """What was done, then the rules broken, the dice, and what came of it. No note.

        Like `headline` and `text`, it is in the language of the moment.
        """
        return [*map(str.strip, str(self._deed()).split("\n")), *map(str, self._details())]

    def headline(self, number: int) -> str:
        return self._numbered(number, self.lines[0])

    def text(self, number: int, reviewed: bool = False) -> str:
        """All that there is to tell; if `reviewed`, the planners' objection too."""
        note = str(Message("Note: {note}", note=self.play.note)) if self.play.note else ""
        objections = [str(self.objection.text)] if reviewed and self.objection else []
        deed, *details = self.lines
        return "\n   ".join(
            [self._numbered(number, deed), *details, *objections, *note.splitlines()]
        )

    def _numbered(self, number: int, deed: str) -> str:
        return f"{number}. {Message('Forced: {deed}', deed=deed) if self.play.forced else deed}"

    def _piece(self, name: str) -> Any:
        return (self.before if name in self.before else self.after)[name]

    def _deed(self) -> str:
        if self.verdict is not None:
            return told(self.verdict)
        arguments, names = self.play.arguments, self.names
        words = {key: _worded(value) for key, value in arguments.items()}
        changes = listing(
            f"{key.replace('new_name', 'name')} = {words[key]}" for key in words if key != "name"
        )
        words |= {"changes": changes or Message("no change")}
        if names:
            words["name"] = names[0]
            if names[0] in self.after:
                words["where"] = _worded(getattr(self.after[names[0]], "at", ""))
        return Message(recorder_for(self.before).sayings[self.play.action], **words)

    def _details(self) -> Iterator[str]:
        play = self.play
        if play.forced:
            yield from (
                Message("Illegal: {fault}", fault=fault) for fault in self.verdict.violations
            )
        if play.action in _SET_UP:
            return
        rolls, hits = (play.arguments.get(key) for key in ("rolls", "hits"))
        if rolls not in (None, [], {}):
            yield Message("Dice: {dice}", dice=_dice(rolls))
        if hits not in (None, [], {}):
            yield Message("Hits: {hits}", hits=_dice(hits))
        yield from recorder_for(self.before).aftermath(play, self.after)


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
    if isinstance(rolls, Mapping):  # of several pieces, by name
        return joined((joined([name, _dice(own)], " ") for name, own in rolls.items()), "; ")
    if not isinstance(rolls, list):
        return str(rolls)
    if rolls and isinstance(rolls[0], list):
        pairs = (
            Message("{attack} against {defence}", attack=_dice(a), defence=_dice(b))
            for a, b in rolls
        )
        return joined(pairs, "; ")
    return joined(rolls) if rolls else Message.within("dice", "none")
