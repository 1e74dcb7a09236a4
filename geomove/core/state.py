"""What every game's state is, and the part of it that is the same for all."""

from __future__ import annotations

import dataclasses
import inspect
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, Self, TypeVar

from geomove.core.checked import Checked
from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument
from geomove.core.frozen import FrozenData
from geomove.core.names import find, normal
from geomove.core.text import brief, listed

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

P = TypeVar("P", bound=Checked)


class State(Protocol):
    """All that results and records know of a state."""

    game: ClassVar[str]
    _actions: ClassVar[tuple[str, ...]]
    _piece_types: ClassVar[Mapping[str, type[Checked]]]

    def __getitem__(self, name: str) -> Any: ...
    def replace(self, name: str, /, **changes: Any) -> Self: ...
    def to_dict(self) -> dict[str, Any]: ...
    def _paint(self, canvas: Canvas) -> None: ...
    def _settle(self, action: str, arguments: dict[str, Any]) -> dict[str, Any]: ...
    def _judge(self, action: str, arguments: dict[str, Any]) -> Any: ...
    def _force(self, action: str, arguments: dict[str, Any], verdict: Any) -> Self: ...


class BaseState(FrozenData, Drawable, Generic[P]):
    """The base of the four states, each a frozen dataclass with a field `rules`.

    A state also has `check`, `move`, `reach`, `route` and `report`, with its game's arguments.
    """

    game: ClassVar[str]
    # The methods that return a new state: all that a record may name.
    _actions: ClassVar[tuple[str, ...]] = ("move", "add", "remove", "replace", "with_rules")
    # How a record tells each action that has no verdict. The fields are its arguments, and also
    # `changes` (all but the name) and `where` (the piece's place afterwards).
    _sayings: ClassVar[Mapping[str, str]] = {
        "add": "{name} is added",
        "remove": "{name} is removed",
        "replace": "{name} is set by hand: {changes}",
        "with_rules": "The rules change: {changes}",
    }
    # Each kind of piece that `add` takes, by its key in a file.
    _piece_types: ClassVar[Mapping[str, type[Checked]]]

    @property
    @abstractmethod
    def _pieces(self) -> Mapping[str, P]:
        """The pieces by name, in the file's order."""

    @abstractmethod
    def _with_pieces(self, pieces: list[P]) -> Self:
        """This state with those pieces, checked."""

    def __getitem__(self, name: str) -> P:
        return find(name, self._pieces, listed(self._piece_types, "or"))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and normal(name) in self._pieces

    def __iter__(self) -> Iterator[str]:
        """The names of the pieces."""
        return iter(self._pieces)

    def add(self, piece: P) -> Self:
        """This state with one more piece."""
        if not isinstance(piece, tuple(self._piece_types.values())):
            kinds = listed((cls.__name__ for cls in self._piece_types.values()), "or")
            raise BadArgument(f"{brief(piece)} is no piece of this game. Give a {kinds}.")
        return self._with_pieces([*self._pieces.values(), piece])

    def remove(self, name: str) -> Self:
        """This state without that piece."""
        gone = self[name]
        return self._with_pieces([piece for piece in self._pieces.values() if piece is not gone])

    def replace(self, name: str, /, **changes: Any) -> Self:
        """This state with some of a piece's fields changed. No rule of movement applies."""
        old = self[name]
        new = old._with(**changes)
        return self._with_pieces([new if p is old else p for p in self._pieces.values()])

    def with_rules(self, /, **changes: Any) -> Self:
        """This state under changed rulings."""
        state: Any = self
        return dataclasses.replace(state, rules=state.rules._with(**changes))  # type: ignore[no-any-return]

    def _settle(self, action: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A play's arguments with nothing left to chance or to a planner, as plain data.

        `seed` gives way to `rolls`. Settling what is already settled changes nothing.
        """
        return arguments

    def _judge(self, action: str, arguments: dict[str, Any]) -> Any:
        """The verdict on a settled play, or None where the action is not refereed."""
        if action != "move":
            return None
        check = getattr(self, "check")  # noqa: B009 - each game has its own signature
        taken = inspect.signature(check).parameters
        return check(**{key: value for key, value in arguments.items() if key in taken})

    def _force(self, action: str, arguments: dict[str, Any], verdict: Any) -> Self:
        """The state after an illegal play that was allowed to stand."""
        return verdict._outcome()  # type: ignore[no-any-return]

    def _aftermath(self, names: list[str], after: Self) -> Iterator[str]:
        """What the dice did to the pieces of a play, in words."""
        return iter(())

    def _as_move(self, action: str, name: str, after: Self) -> Any:
        """For an action that moves a piece unrefereed, a verdict to animate it by."""
        return None
