"""A game as it was played: a start, and every action since."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from geomove.core.actions import named_arguments, perform, piece_entry
from geomove.core.errors import BadArgument, IllegalMove
from geomove.core.fields import argument, read_flag, read_list, read_number, read_text, read_whole
from geomove.core.plan import Plan
from geomove.core.play import Play
from geomove.core.reading import FilePath
from geomove.core.state import BaseState, State
from geomove.core.telling import Step
from geomove.core.text import brief, counted
from geomove.core.writing import replacing, write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from geomove.core.draw.canvas import Options

Crop = bool | str | Iterable[str] | Iterable[float] | None

_MOST_PANELS = 120
_PANELS_IN_A_CELL = 12


@dataclass(frozen=True, repr=False)
class Record:
    """A `start` and the plays made from it. Playing returns a longer record."""

    start: State
    _steps: tuple[Step, ...] = field(default=(), kw_only=True)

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
            return self._then(action, named_arguments(self.now, action, args, kwargs), note, force)
        plays = (action,) if isinstance(action, Play) else getattr(action, "actions", None)
        if plays is None or args or kwargs:
            raise BadArgument("Give an action's name and its arguments, or else a plan alone.")
        if not getattr(action, "found", True):
            raise BadArgument(f"That plan cannot be played. {action}")
        record = self
        for play in plays:
            arguments = named_arguments(record.now, play.action, (), play.arguments)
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

    def plot(
        self,
        *,
        plays: int | Iterable[int] | None = None,
        columns: int | None = None,
        style: str = "colour",
        crop: Crop = None,
        labels: bool = True,
        show: str | Iterable[str] | None = None,
        unit: str | None = None,
        title: str | None = None,
        legend: bool = True,
    ) -> Figure:
        """Draw a panel for each play on a new pyplot figure, and return the Figure.

        `plays` picks some by number, from 1. The other keywords are those of a state's `plot`.
        """
        from geomove.core.draw.canvas import Options
        from geomove.core.draw.figures import on_screen

        options = Options(style, crop, labels, show, unit, title, legend)
        with on_screen() as figure:
            return self._panels(figure, options, plays, columns)

    def animate(
        self,
        path: FilePath,
        *,
        plays: int | Iterable[int] | None = None,
        speed: float = 1,
        style: str = "colour",
        crop: Crop = None,
        labels: bool = True,
        unit: str | None = None,
    ) -> None:
        """Write a GIF in which each piece travels its way. At `speed=2` it runs twice as fast."""
        from geomove.core.draw import film
        from geomove.core.draw.canvas import Options

        _require_suffix(path, ".gif")
        if (pace := argument("speed", speed, read_number)) <= 0:
            raise BadArgument(f"'speed' is {brief(speed)}. Give a positive number, such as 2.")
        options = Options(style, crop, labels, unit=unit)
        frames = film.frames(self.start, self._picked(plays), options)
        with replacing(path) as draft, draft.open("wb") as file:
            film.write_gif(file, frames, pace)

    def to_html(
        self,
        path: FilePath,
        *,
        title: str = "Battle report",
        style: str = "colour",
        crop: Crop = None,
        labels: bool = True,
        unit: str | None = None,
    ) -> None:
        """Write a report in one file: the start, each play with its diagram, and the end."""
        from geomove.core.draw.canvas import Options
        from geomove.core.draw.page import page

        _require_suffix(path, ".html", ".htm")
        title, options = (
            argument("title", title, read_text),
            Options(style, crop, labels, unit=unit),
        )
        write_text(path, page(self.start, self._picked(None), title, options))

    def _panels(
        self, figure: Figure, options: Options, plays: object = None, columns: object = None
    ) -> Figure:
        from geomove.core.draw.panels import lay_out

        steps = self._picked(plays)
        if len(steps) > _MOST_PANELS:
            fix = "Write it as HTML, or pick some with plot(plays=range(1, 13))."
            raise BadArgument(f"The limit is {_MOST_PANELS} panels on a page. {fix}")
        across = None if columns is None else argument("columns", columns, read_whole, 1)
        lay_out(figure, self.start, steps, options, across)
        return figure

    def _repr_png_(self) -> bytes:
        from geomove.core.draw.canvas import Options
        from geomove.core.draw.figures import Diagram, for_notebook

        count = len(self._steps)
        last = range(1, count + 1)[-_PANELS_IN_A_CELL:]
        title = f"The last {len(last)} of {count:,} plays" if len(last) < count else None
        return for_notebook(self._panels(Diagram(), Options(title=title), last or None))

    def __str__(self) -> str:
        plays = (step.text(number) for number, step in enumerate(self._steps, 1))
        return "\n".join([repr(self)[1:-1], *plays])

    def __repr__(self) -> str:
        return f"<Record of {self.start.game}: {counted(len(self._steps), 'play')}>"

    def _picked(self, plays: object) -> dict[int, Step]:
        """The plays with those numbers, in the order played."""
        count = len(self._steps)

        def read(value: object) -> list[int]:
            numbers = read_list(value) if isinstance(value, Iterable) else [value]
            if not (count and numbers):
                raise ValueError(f"Pick at least one; the record has {counted(count, 'play')}.")
            return sorted(read_whole(number, 1, count) for number in numbers)

        numbers = range(1, count + 1) if plays is None else argument("plays", plays, read)
        return {number: self._steps[number - 1] for number in numbers}

    def _then(self, action: str, arguments: dict[str, Any], note: str, force: bool) -> Record:
        state = self.now
        if action == "add":
            arguments = {"piece": piece_entry(state, arguments["piece"])}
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
        after = perform(state, action, settled) if after is None else after
        step = Step(Play(action, settled, note, illegal), state, after, verdict)
        return Record(self.start, _steps=(*self._steps, step))


def _require_suffix(path: object, *suffixes: str) -> None:
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in suffixes:
        raise BadArgument(f"'path' is {brief(path)}. Give a file name that ends in {suffixes[0]}.")
