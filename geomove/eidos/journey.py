"""A move played one encounter at a time."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument
from geomove.core.plain import plain_fields
from geomove.core.play import Play
from geomove.core.text import counted
from geomove.eidos.moves import WorldVerdict, numbered
from geomove.eidos.pieces import Being
from geomove.eidos.referee import Referee
from geomove.eidos.routes import tidy
from geomove.eidos.rules import Event, Path

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, repr=False)
class Journey(Drawable):
    """A move that halts at each encounter. Each call returns a new Journey.

    At a halt, `resolve` or `ignore` each `encounter`; then `go` on, or `stop`. `path` is what
    has been walked, and `ahead` what is left of the path last given.
    """

    _referee: Referee
    points: float
    path: Path = ()
    ahead: Path = ()
    _waiting: tuple[Event, ...] = ()
    _resolved: tuple[Event, ...] = ()
    _ignored: tuple[Being, ...] = ()
    _closed: bool = False

    @property
    def name(self) -> str:
        return self._referee.mover.name

    @property
    def at(self) -> str:
        return self.path[-1] if self.path else self._referee.mover.at

    @property
    def points_left(self) -> float:
        return tidy(self.points - self.verdict.cost)

    @property
    def encounter(self) -> Event | None:
        """The encounter that waits to be resolved or ignored."""
        return self._waiting[0] if self._waiting else None

    @property
    def finished(self) -> bool:
        return not self._waiting and not self.ahead

    @cached_property
    def verdict(self) -> WorldVerdict:
        """The verdict on the move, were it to end here."""
        return self._referee.check(self.path, self.points, self._ignored)

    @property
    def events(self) -> tuple[Event, ...]:
        """What has happened so far, up to the encounter that waits."""
        if self.finished:
            return self.verdict.events
        # A place counts only where the path ends, and there it comes before the encounters.
        events = [e for e in self.verdict.events[:-1] if e.kind != "place" or not self.ahead]
        return tuple(events[: len(events) - len(self._waiting[1:])])

    @property
    def after(self) -> Any:
        """The new state; None until the journey is finished."""
        return self.verdict.after if self.finished else None

    @property
    def actions(self) -> tuple[Play, ...]:
        """The move that a finished journey came to, for `Record.play`."""
        if not self.finished:
            raise BadArgument(f"The journey is not finished. {self._next_step()}")
        move = {"name": self.name, "path": self.path, "points": self.points}
        ignore = {"ignore": [being.name for being in self._ignored]} if self._ignored else {}
        return (Play("move", move | ignore),)

    def resolve(self) -> Journey:
        """Play out the encounter that waits."""
        resolved = (*self._resolved, self._met("resolve"))
        return replace(self, _waiting=self._waiting[1:], _resolved=resolved)

    def ignore(self) -> Journey:
        """Ignore that being for the rest of the move, or raise IllegalMove if it is hostile."""
        being = self._referee.state[str(self._met("ignore").being)]
        ignored = (*self._ignored, being)
        self._referee.check(self.path, self.points, ignored)._require()
        if any(event.being == being.name for event in self._resolved):
            ignored = self._ignored  # a move that ignored it would deny the earlier encounter
        return replace(self, _waiting=self._waiting[1:], _ignored=ignored)

    def go(self, path: Iterable[str] | None = None) -> Journey:
        """Go on with the points left, by `path` or else by the same one, to the next halt."""
        if self._waiting:
            self.ignore()  # walking past a hostile being is illegal, and not merely early
            raise BadArgument(f"The journey cannot go on yet. {self._next_step()}")
        ahead = self.ahead if path is None else self._referee.atlas.names("path", path)
        if not ahead:
            return self.stop()
        if self._closed:
            raise BadArgument(f"The journey has ended in {self.at}. Start another with travel().")
        whole = self._referee.check(self.path + ahead, self.points, self._ignored)
        whole._require()
        met = [e for e in whole.events if e.kind == "encounter" and e.step > len(self.path)]
        halt = met[0].step if met else len(whole.path)
        waiting = tuple(event for event in met if event.step == halt)
        walked, ahead = whole.path[:halt], whole.path[halt:]
        return replace(self, path=walked, ahead=ahead, _waiting=waiting, _closed=not met)

    def stop(self) -> Journey:
        """End the move here. Encounters that still wait happen before the event roll."""
        return replace(self, ahead=(), _waiting=(), _closed=True)

    def _met(self, verb: str) -> Event:
        if self.encounter is None:
            raise BadArgument(f"There is no encounter to {verb}. {self._next_step()}")
        return self.encounter

    def _next_step(self) -> str:
        if self.encounter is None:
            return "The journey is finished." if self.finished else "Now go() on, or stop()."
        being = self._referee.state[str(self.encounter.being)]
        calls = "resolve()" if being._is_threat else "resolve() or ignore()"
        return f"{being.name} is {being.attitude}: {calls} the encounter."

    def _status(self) -> str:
        verb = "ends" if self.finished else "halts"
        return f"{self.name} {verb} in {self.at} with {counted(self.points_left, 'point')} left"

    def __str__(self) -> str:
        advice = [] if self.finished else [self._next_step()]
        return "\n".join([self._status(), *numbered(self.events), *advice])

    def __repr__(self) -> str:
        return f"<Journey: {self._status()}>"

    def to_dict(self) -> dict[str, Any]:
        keys = ("name", "at", "path", "ahead", "points", "points_left", "finished", "events")
        return plain_fields(self, *keys, "encounter")

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import overlays

        referee = self._referee
        referee.state._paint(canvas)
        overlays.path(canvas, referee.atlas, referee.mover.at, self.path, ahead=self.ahead)
        overlays.events(canvas, referee.atlas, self.events)
        canvas.headline(str(self))
