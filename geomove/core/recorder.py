"""What a record needs of a game: its actions, and how each is refereed and told."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial, singledispatch
from typing import Any, ClassVar, Generic, TypeVar

from geomove.core.errors import BadArgument
from geomove.core.plain import plain
from geomove.core.play import Play
from geomove.core.state import State, piece_types
from geomove.core.text import listed
from geomove.core.verdict import Verdict, outcome
from geomove.core.words import template

S = TypeVar("S", bound=State)
Arguments = dict[str, Any]


@dataclass(frozen=True)
class Ruling:
    """A play that has been refereed, and is yet to be carried out.

    `arguments` are what a file will hold: plain data that leaves nothing to chance or to a
    planner, so `seed` has given way to `rolls`. `verdict` is None if the action is not refereed.
    `carry_out` gives the state after the play, even if it is illegal.
    """

    arguments: Arguments
    verdict: Verdict | None
    carry_out: Callable[[], Any]

    @classmethod
    def by(cls, verdict: Verdict, arguments: Arguments) -> Ruling:
        """The ruling on a play whose verdict knows the state that follows."""
        return cls(arguments, verdict, partial(outcome, verdict))


@dataclass(frozen=True)
class Objection:
    """Why a play that the referee passes would not stand: a planner finds a `better` move."""

    text: str
    better: Verdict


@dataclass(frozen=True)
class Recorder(Generic[S]):
    """Referees and tells the plays made from `state`. Each game registers a subclass."""

    state: S

    # The state's methods that return a new state: all that a record may name.
    actions: ClassVar[tuple[str, ...]] = ("move", "add", "remove", "replace", "with_rules")
    # How each action without a verdict is told. The fields are its arguments, and also `changes`
    # (all but the name) and `where` (the piece's place afterwards).
    sayings: ClassVar[Mapping[str, str]] = {
        "add": template("{name} is added"),
        "remove": template("{name} is removed"),
        "replace": template("{name} is set by hand: {changes}"),
        "with_rules": template("The rules change: {changes}"),
    }

    def referee(self, action: str, arguments: Arguments, /) -> Ruling:
        """Rule on a play. A subclass takes the actions that have rules or dice; the rest stand."""
        written = plain(arguments)
        return Ruling(written, None, partial(perform, self.state, action, written))

    def aftermath(self, play: Play, after: S) -> Iterator[str]:
        """What the dice did to the pieces of a play, in words."""
        return iter(())

    def objection(self, verdict: Verdict) -> Objection | None:
        """Ask the planners about a legal play, which a replay takes on trust to be the best."""
        return None

    def as_move(self, action: str, name: str, after: S) -> Verdict | None:
        """For an action that moves a piece unrefereed, a verdict to animate it by."""
        return None


@singledispatch
def recorder_for(state: State) -> Recorder[Any]:
    """The recorder that the state's game has registered, by `recorder_for.register`."""
    raise NotImplementedError(f"{state.game} has registered no Recorder.")


def named_arguments(
    state: State, action: str, args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """A call's arguments by name. A name that `replace` gives stands as "new_name"."""
    if action == "replace":
        given = dict(kwargs)
        if not args and "name" in given:
            args = (given.pop("name"),)
        if len(args) != 1:
            raise BadArgument("'replace' takes a piece's name, then the fields to change.")
        renamed = {"new_name" if key == "name" else key: value for key, value in given.items()}
        return {"name": args[0], **renamed}
    kind: type = type(state)
    signature = _signature(kind, action)
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        takes = listed(signature.parameters)
        raise BadArgument(f"{action!r}: {error}. It takes {takes or 'no arguments'}.") from None
    named: dict[str, Any] = {}
    for key, value in bound.arguments.items():
        parameter = signature.parameters[key]
        if parameter.kind is parameter.VAR_KEYWORD:
            if "self" in value:  # Python would take it for the state
                raise BadArgument(f"{action!r} takes no argument 'self'.")
            named |= value
        elif value is None and parameter.default is parameter.empty:
            raise BadArgument(f"{action!r} needs a value for {key!r}.")
        elif value is not None or parameter.default is not None:
            named[key] = value
    return named


@cache
def _signature(kind: type, action: str) -> inspect.Signature:
    """That of a state's method, without `self`."""
    whole = inspect.signature(getattr(kind, action))
    return whole.replace(parameters=list(whole.parameters.values())[1:])


def piece_entry(state: State, piece: object) -> object:
    """A piece as a file holds it, under its kind: {"terrain": {...}}."""
    for kind, cls in piece_types(state).items():
        if isinstance(piece, cls):
            return {kind: piece.to_dict()}
    return piece


def perform(state: State, action: str, arguments: dict[str, Any]) -> Any:
    if action == "replace":
        changes = {"name" if k == "new_name" else k: v for k, v in arguments.items() if k != "name"}
        return state.replace(arguments["name"], **changes)
    if action == "add" and isinstance(entry := arguments["piece"], dict) and len(entry) == 1:
        [(kind, fields)] = entry.items()
        if kind in piece_types(state) and isinstance(fields, dict):
            arguments = {"piece": piece_types(state)[kind](**fields)}
    return getattr(state, action)(**arguments)
