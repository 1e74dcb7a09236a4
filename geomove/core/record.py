"""A game as it was played: a start, and every action since."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from geomove.core.errors import BadArgument, IllegalMove
from geomove.core.fields import argument, read_flag, read_text
from geomove.core.names import suggestion
from geomove.core.plan import Plan
from geomove.core.play import Play
from geomove.core.state import BaseState, State
from geomove.core.text import brief, counted, listed


@dataclass(frozen=True)
class _Step:
    play: Play
    after: State
    verdict: Any = field(compare=False)


@dataclass(frozen=True, repr=False)
class Record:
    """A `start` and the plays made from it. Playing returns a longer record."""

    start: State
    _steps: tuple[_Step, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.start, BaseState):
            raise BadArgument(f"A record starts from a state, not from {brief(self.start)}.")

    @property
    def plays(self) -> tuple[Play, ...]:
        return tuple(step.play for step in self._steps)

    @property
    def states(self) -> tuple[Any, ...]:
        """The start, then the state after each play."""
        return (self.start, *(step.after for step in self._steps))

    @property
    def verdicts(self) -> tuple[Any, ...]:
        """The verdict on each play; None for one that is not refereed, such as `replace`."""
        return tuple(step.verdict for step in self._steps)

    @property
    def now(self) -> Any:
        return self._steps[-1].after if self._steps else self.start

    def play(
        self, action: Any, /, *args: Any, note: str = "", force: bool = False, **kwargs: Any
    ) -> Record:
        """This record and one more play: the name of an action, then its arguments.

        `action` may instead be a Play, or anything with `.actions`, such as a Plan. An illegal
        move raises IllegalMove, unless `force=True` lets it stand, marked as forced.
        """
        note = argument("note", note, read_text)
        force = argument("force", force, read_flag)
        if isinstance(action, str):
            return self._then(action, _named(self.now, action, args, kwargs), note, force)
        plays = (action,) if isinstance(action, Play) else getattr(action, "actions", None)
        if plays is None or args or kwargs:
            raise BadArgument("Give an action's name and its arguments, or else a plan alone.")
        if not getattr(action, "found", True):
            raise BadArgument(f"That plan cannot be played. {action}")
        record = self
        for play in plays:
            arguments = _named(record.now, play.action, (), play.arguments)
            record = record._then(play.action, arguments, note or play.note, force or play.forced)
            note = ""
            if isinstance(action, Plan) and action.name not in record.now:
                break  # the dice went against it on the way
        return record

    def undo(self) -> Record:
        """This record without its last play."""
        if not self._steps:
            raise BadArgument("There is no play to undo.")
        return Record(self.start, _steps=self._steps[:-1])

    def to_dict(self) -> dict[str, Any]:
        return self.start.to_dict() | {"play": [play.to_dict() for play in self.plays]}

    def __repr__(self) -> str:
        return f"<Record of {self.start.game}: {counted(len(self._steps), 'play')}>"

    def _then(self, action: str, arguments: dict[str, Any], note: str, force: bool) -> Record:
        state = self.now
        if action == "add":
            arguments = {"piece": _piece_entry(state, arguments["piece"])}
        # What is played is what will be saved, so that a replay is the same game.
        settled = dict(Play(action, state._settle(action, arguments)).arguments)
        verdict = state._judge(action, settled)
        illegal = verdict is not None and not getattr(verdict, "legal", True)
        if illegal and not force:
            raise IllegalMove(verdict)
        try:
            after = state._force(action, settled, verdict) if illegal else None
        except BadArgument as error:
            raise BadArgument(f"That move cannot stand, even by force: {error}") from None
        after = _call(state, action, settled) if after is None else after
        step = _Step(Play(action, settled, note, illegal), after, verdict)
        return Record(self.start, _steps=(*self._steps, step))


def _named(
    state: State, action: str, args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """A call's arguments by name. A name that `replace` gives stands as "new_name"."""
    if action not in state._actions:
        fix = suggestion(action, state._actions)
        raise BadArgument(f"{brief(action)} is not an action of {state.game}. {fix}")
    if action == "replace":
        given = dict(kwargs)
        if not args and "name" in given:
            args = (given.pop("name"),)
        if len(args) != 1:
            raise BadArgument("'replace' takes a piece's name, then the fields to change.")
        renamed = {"new_name" if key == "name" else key: value for key, value in given.items()}
        return {"name": args[0], **renamed}
    signature = inspect.signature(getattr(state, action))
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        takes = listed(signature.parameters)
        raise BadArgument(f"{action!r}: {error}. It takes {takes or 'no arguments'}.") from None
    named: dict[str, Any] = {}
    for key, value in bound.arguments.items():
        parameter = signature.parameters[key]
        if parameter.kind is parameter.VAR_KEYWORD:
            named |= value
        elif value is not None or parameter.default is not None:
            named[key] = value
    return named


def _piece_entry(state: State, piece: object) -> object:
    """A piece as a file holds it, under its kind: {"terrain": {...}}."""
    for kind, cls in state._piece_types.items():
        if isinstance(piece, cls):
            return {kind: piece.to_dict()}
    return piece


def _call(state: State, action: str, arguments: dict[str, Any]) -> Any:
    if action == "replace":
        changes = {"name" if k == "new_name" else k: v for k, v in arguments.items() if k != "name"}
        return state.replace(arguments["name"], **changes)
    if action == "add" and isinstance(entry := arguments["piece"], dict) and len(entry) == 1:
        [(kind, fields)] = entry.items()
        if kind in state._piece_types and isinstance(fields, dict):
            arguments = {"piece": state._piece_types[kind](**fields)}
    return getattr(state, action)(**arguments)
