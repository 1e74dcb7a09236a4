"""A game as it was played: a start, and every action since."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, Self, runtime_checkable

from geomove.core.errors import BadArgument, IllegalMove
from geomove.core.fields import argument, read_flag, read_list, read_text, read_whole
from geomove.core.frozen import History
from geomove.core.names import suggestion
from geomove.core.narration import Played
from geomove.core.options import Options, takes_options
from geomove.core.play import Play
from geomove.core.reading import FilePath
from geomove.core.recorder import named_arguments, piece_entry, recorder_for
from geomove.core.results import Plan
from geomove.core.state import BaseState, State
from geomove.core.text import brief, counted
from geomove.core.words import Message, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REPORT_TITLE = Message("Battle report")

_MOST_PANELS = 120
_PANELS_IN_A_CELL = 12
_ROWS_ON_A_PAGE = 3


@dataclass(frozen=True, repr=False)
class Record:
    """A `start` and the plays made from it. Playing returns a longer record."""

    start: State
    _history: History[Played] = field(default_factory=History, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.start, BaseState):
            raise BadArgument(f"A record starts from a state, not from {brief(self.start)}.")

    @property
    def plays(self) -> tuple[Play, ...]:
        return tuple(played.play for played in self._history)

    @property
    def states(self) -> tuple[Any, ...]:
        """The start, then the state after each play."""
        return (self.start, *(played.after for played in self._history))

    @property
    def verdicts(self) -> tuple[Any, ...]:
        """The verdict on each play; None for one that is not refereed, such as `replace`."""
        return tuple(played.verdict for played in self._history)

    @property
    def now(self) -> Any:
        return self._history.last.after if self._history else self.start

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
            return self._then(action, args, kwargs, note, force)
        plays = (action,) if isinstance(action, Play) else getattr(action, "actions", None)
        if plays is None or args or kwargs:
            raise BadArgument("Give an action's name and its arguments, or else a plan alone.")
        if not getattr(action, "found", True):
            raise BadArgument(f"That plan cannot be played. {action}")
        record = self
        for play in plays:
            marks = note or play.note, force or play.forced
            record = record._then(play.action, (), play.arguments, *marks)
            note = ""
            if isinstance(action, Plan) and action.name not in record.now:
                break  # the dice went against it on the way
        return record

    def undo(self) -> Record:
        """This record without its last play."""
        if not self._history:
            raise BadArgument("There is no play to undo.")
        return Record(self.start, _history=self._history.undone())

    def to_dict(self) -> dict[str, Any]:
        return self.start.to_dict() | {"play": [play.to_dict() for play in self.plays]}

    @takes_options
    def plot(
        self,
        *,
        plays: int | Iterable[int] | None = None,
        columns: int | None = None,
        options: Options,
    ) -> Figure:
        """Draw a panel for each play on a new pyplot figure, and return the Figure.

        `plays` picks some by number, from 1.
        """
        from geomove.core.draw.figures import on_screen
        from geomove.core.draw.keys import checking_keys

        with checking_keys(), on_screen() as figure:
            return draw_panels(figure, self, options, plays, columns)

    @takes_options
    def animate(
        self,
        path: FilePath,
        *,
        plays: int | Iterable[int] | None = None,
        speed: float = 1,
        options: Options,
    ) -> None:
        """Write a GIF in which each piece travels its way. At `speed=2` it runs twice as fast."""
        from geomove.core.draw.film import save_film

        shown = picked(self, plays)
        save_film(path, self.start, shown, lambda n: shown[n].text(n), speed, options)

    @takes_options
    def to_html(self, path: FilePath, *, title: str = REPORT_TITLE, options: Options) -> None:
        """Write a report in one file: the start, each play with its diagram, and the end.

        It marks each play that the planners can refute, and shows their better move.
        """
        from geomove.core.draw.page import record_page, save_page

        save_page(path, title, partial(record_page, self.start, picked(self), options=options))

    def _repr_png_(self) -> bytes:
        from geomove.core.draw.figures import Diagram, for_notebook

        count = len(self._history)
        last = range(1, count + 1)[-_PANELS_IN_A_CELL:]
        title = Message("The last {last} of {count} plays", last=len(last), count=number(count))
        options = Options(title=title if len(last) < count else None)
        with options.spoken():
            return for_notebook(draw_panels(Diagram(), self, options, last or None))

    def __str__(self) -> str:
        return record_text(self)

    def __repr__(self) -> str:
        return f"<Record of {self.start.game}: {counted(len(self._history), 'play')}>"

    def _then(
        self, action: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], note: str, force: bool
    ) -> Record:
        state = self.now
        recorder = recorder_for(state)
        if action not in recorder.actions:
            fix = suggestion(action, recorder.actions)
            raise BadArgument(f"{brief(action)} is not an action of {state.game}. {fix}")
        arguments = named_arguments(state, action, args, kwargs)
        if action == "add":
            arguments = {"piece": piece_entry(state, arguments["piece"])}
        ruling = recorder.referee(action, arguments)
        illegal = ruling.verdict is not None and not ruling.verdict.legal
        if illegal and not force:
            raise IllegalMove(ruling.verdict)
        try:
            after = ruling.carry_out()
        except BadArgument as error:
            if not illegal:
                raise
            raise BadArgument(f"That move cannot stand, even by force: {error}") from None
        played = Played(Play(action, ruling.arguments, note, illegal), state, after, ruling.verdict)
        return Record(self.start, _history=self._history.then(played))


@runtime_checkable
class Match(Protocol):
    """A game that keeps more than its record, such as its turns. A Battle is one."""

    @property
    def record(self) -> Record: ...
    @property
    def scenario(self) -> State: ...
    @property
    def goes(self) -> Sequence[object]: ...
    def play(self, action: Any, /, *args: Any, **kwargs: Any) -> Self: ...
    def undo(self) -> Self: ...
    def to_dict(self) -> dict[str, Any]: ...


Game = Record | Match


def record_of(game: Game) -> Record:
    """A match that has had no go is still its scenario, with the pieces that it holds back."""
    if isinstance(game, Record):
        return game
    return game.record if game.goes else Record(game.scenario)


def history(record: Record) -> History[Played]:
    """Each play of a record, with the states on either side of it and its verdict."""
    return record._history


def record_text(record: Record, reviewed: bool = False) -> str:
    """Every play in words; if `reviewed`, with the objections of the planners."""
    heading = Message.plural(
        "Record of {game}: {count} play",
        "Record of {game}: {count} plays",
        count=len(record._history), game=record.start.game,
    )  # fmt: skip
    plays = (played.text(place, reviewed) for place, played in enumerate(record._history, 1))
    return "\n".join([str(heading), *plays])


def picked(record: Record, plays: object = None) -> dict[int, Played]:
    """The plays with those numbers, or all of them, in the order played."""
    played = list(record._history)
    count = len(played)

    def read(value: object) -> list[int]:
        numbers = read_list(value) if isinstance(value, Iterable) else [value]
        if not (count and numbers):
            raise ValueError(f"Pick at least one; the record has {counted(count, 'play')}.")
        return sorted(read_whole(place, 1, count) for place in numbers)

    numbers = range(1, count + 1) if plays is None else argument("plays", plays, read)
    return {place: played[place - 1] for place in numbers}


def draw_panels(
    figure: Figure, record: Record, options: Options, plays: object = None, columns: object = None
) -> Figure:
    from geomove.core.draw.panels import lay_out

    if len(shown := picked(record, plays)) > _MOST_PANELS:
        fix = "Save it as PDF or HTML, or pick some with plays=range(1, 13)."
        raise BadArgument(f"The limit is {_MOST_PANELS} panels on a page. {fix}")
    lay_out(figure, record.states, shown, options, _read_columns(columns))
    return figure


def draw_pages(
    record: Record, options: Options, plays: object = None, columns: object = None
) -> Iterator[Figure]:
    """The panels on one page if they are few, and otherwise on pages of three rows each."""
    from geomove.core.draw.figures import Diagram

    if len(numbers := list(picked(record, plays))) <= _PANELS_IN_A_CELL:
        yield draw_panels(Diagram(), record, options, plays, columns)
        return
    across = _read_columns(columns) or 2
    each = min(_ROWS_ON_A_PAGE * across, _MOST_PANELS)
    for first in range(0, len(numbers), each):
        yield draw_panels(Diagram(), record, options, numbers[first : first + each], across)


def _read_columns(columns: object) -> int | None:
    return None if columns is None else argument("columns", columns, read_whole, 1)
