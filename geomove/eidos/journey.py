"""A move played one encounter at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from geomove.core.checked import field_names
from geomove.core.drawable import Drawable, paint
from geomove.core.errors import BadArgument
from geomove.core.plain import plain_fields
from geomove.core.play import Play
from geomove.core.verdict import required
from geomove.core.words import Message, lines, template
from geomove.eidos.pieces import Being, Eido, is_threat
from geomove.eidos.referee import Referee, WorldState
from geomove.eidos.results import WorldVerdict, events_told
from geomove.eidos.routes import tidy
from geomove.eidos.rules import Event, Path

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True)
class _Part:
    """The part of a journey that is walked in one world, with the points that it began with."""

    referee: Referee
    points: float
    path: Path = ()
    ignored: tuple[str, ...] = ()

    def check(self, further: Path = (), halts: bool = False) -> WorldVerdict:
        ignored = [being for being in self.referee.beings if being.name in self.ignored]
        return self.referee.check(self.path + further, self.points, ignored, halts)

    def play(self, halts: bool) -> Play:
        move = {"name": self.referee.mover.name, "path": self.path, "points": self.points}
        marks = {"ignore": [n for n in self.ignored if n in self.referee.state], "halts": halts}
        return Play("move", move | {key: mark for key, mark in marks.items() if mark})


@dataclass(frozen=True, repr=False)
class Journey(Drawable):
    """A move that halts at each encounter. Each call returns a new Journey.

    At a halt, `resolve` or `ignore` each `encounter`; then `go` on, or `stop`. `path` is what
    has been walked, and `ahead` what is left of the path last given.
    """

    _parts: tuple[_Part, ...]
    points: float
    ahead: Path = ()
    _waiting: tuple[Event, ...] = ()
    _resolved: tuple[Event, ...] = ()
    _over: bool = False  # no further step may be taken

    @property
    def name(self) -> str:
        return self._referee.mover.name

    @property
    def path(self) -> Path:
        return tuple(eido for part in self._parts for eido in part.path)

    @property
    def at(self) -> str:
        return self.verdict.end.at

    @property
    def points_left(self) -> float:
        return tidy(self._parts[-1].points - self.verdict.cost)

    @property
    def encounter(self) -> Event | None:
        """The encounter that waits to be resolved or ignored."""
        return self._waiting[0] if self._waiting else None

    @property
    def finished(self) -> bool:
        return not self._waiting and not self.ahead

    @cached_property
    def verdict(self) -> WorldVerdict:
        """The verdict on the move, were it to end here; since the world last changed, if it has."""
        return self._parts[-1].check()

    @property
    def events(self) -> tuple[Event, ...]:
        """What has happened so far, up to the encounter that waits."""
        step, at = len(self.path), self.at
        earlier = [event for event in self._resolved if event.step < step]
        here = [event for event in self._resolved if event.step == step]
        if self._over and step and (place := self._referee.atlas.by_name[at].place):
            earlier.append(Event("place", at, place=place, step=step))
        if not self.finished:
            return (*earlier, *here, *self._waiting[:1])
        # Where the move ends, every being is met, even one that was ignored.
        met = (Event("encounter", at, name, step=step) for name in self._referee.met_in(at))
        others = (event for event in met if event not in here)
        roll = (replace(e, step=step) for e in self.verdict.events if e.kind == "event-roll")
        return (*earlier, *here, *others, *roll)

    @property
    def after(self) -> Any:
        """The new state; None until the journey is finished."""
        return self.verdict.after if self.finished else None

    @property
    def actions(self) -> tuple[Play, ...]:
        """The plays that a finished journey came to, for `Record.play`."""
        if not self.finished:
            raise BadArgument(f"The journey is not finished. {self._next_step()}")
        plays: list[Play] = []
        for number, part in enumerate(self._parts, 1):
            later = self._parts[number:]
            if part.path or number == 1:
                plays.append(part.play(halts=any(other.path for other in later)))
            if later:
                plays += _plays_between(part.check().after, later[0].referee.state)
        return tuple(plays)

    def resolve(self, world: WorldState | None = None) -> Journey:
        """Play out the encounter that waits.

        If it changed anything, give the `world` that it left, and the journey goes on in that.
        """
        resolved = (*self._resolved, self._met("resolve"))
        journey = replace(self, _waiting=self._waiting[1:], _resolved=resolved)
        return journey if world is None else journey._moved_to(world)

    def ignore(self) -> Journey:
        """Ignore that being wherever the move passes it, or raise IllegalMove if it is hostile."""
        name = str(self._met("ignore").being)
        part = replace(self._parts[-1], ignored=(*self._parts[-1].ignored, name))
        if self.path:
            required(part.check(halts=True))
        # A move that ignored it would deny an earlier encounter with it, or be illegal.
        if is_threat(self._referee.state[name]) or any(e.being == name for e in self._resolved):
            return replace(self, _waiting=self._waiting[1:])
        # The step that brought it here may lie in an earlier part.
        first = max((n for n, other in enumerate(self._parts) if other.path), default=0)
        ignoring = (replace(s, ignored=(*s.ignored, name)) for s in self._parts[first:])
        return replace(self, _parts=(*self._parts[:first], *ignoring), _waiting=self._waiting[1:])

    def go(self, path: Iterable[str] | None = None) -> Journey:
        """Go on with the points left, by `path` or else by the same one, to the next halt."""
        if self._waiting:
            self.ignore()  # walking past a hostile being is illegal, and not merely early
            raise BadArgument(f"The journey cannot go on yet. {self._next_step()}")
        atlas, part = self._referee.atlas, self._parts[-1]
        ahead = atlas.names("path", self.ahead if path is None else path)
        if not ahead:
            return self.stop()
        if self._over:
            raise BadArgument(f"The journey has ended in {self.at}. Start another with travel().")
        events, walked = required(part.check(ahead)).events, len(part.path)
        met = [e for e in events if e.kind == "encounter" and e.step > walked]
        steps = met[0].step - walked if met else len(ahead)
        step = len(self.path) + steps
        waiting = tuple(replace(e, step=step) for e in met if e.step == met[0].step)
        # A place is told ahead of its encounters, and only to one who ends the move there.
        over = steps == len(ahead) and bool(not met or atlas.by_name[ahead[-1]].place)
        parts = (*self._parts[:-1], replace(part, path=part.path + ahead[:steps]))
        return replace(self, _parts=parts, ahead=ahead[steps:], _waiting=waiting, _over=over)

    def stop(self) -> Journey:
        """End the move here. Encounters that still wait happen before the event roll."""
        return replace(self, ahead=(), _waiting=(), _over=True)

    @property
    def _referee(self) -> Referee:
        return self._parts[-1].referee

    def _moved_to(self, world: WorldState) -> Journey:
        """This journey, halted where it is in a changed world."""
        standing = self._referee.of(world, self.name).mover.at
        starts = (part.referee.mover.at for part in self._parts)
        if standing not in (self.at, *starts):
            fix = f"Leave it in {self.at}, or stop() and set it down afterwards."
            raise BadArgument(f"{self.name} is in {standing} in that world. {fix}")
        referee = self._referee.of(world.replace(self.name, at=self.at), self.name)
        threats = {being.name for being in referee.beings if is_threat(being)}
        ignored = tuple(name for name in self._parts[-1].ignored if name not in threats)
        step = len(self.path)
        done = {event.being for event in self._resolved if event.step == step}
        due = {event.being for event in self._waiting}
        waiting = tuple(
            Event("encounter", self.at, name, step=step)
            for name in referee.met_in(self.at)
            if name in due or name not in (*done, *ignored)
        )
        parts = (*self._parts, _Part(referee, self.points_left, ignored=ignored))
        return replace(self, _parts=parts, _waiting=waiting)

    def _met(self, verb: str) -> Event:
        if self.encounter is None:
            raise BadArgument(f"There is no encounter to {verb}. {self._next_step()}")
        return self.encounter

    def _next_step(self) -> str:
        if self.encounter is None:
            done, onward = Message("The journey is finished."), Message("Now go() on, or stop().")
            return done if self.finished else onward
        being = self._referee.state[str(self.encounter.being)]
        return Message(_ADVICE[being.attitude], name=being.name)

    def _status(self) -> str:
        name, at, left = self.name, self.at, self.points_left
        if self.finished:
            return Message.plural(
                "{name} ends in {at} with {count} point left",
                "{name} ends in {at} with {count} points left",
                count=left, name=name, at=at,
            )  # fmt: skip
        return Message.plural(
            "{name} halts in {at} with {count} point left",
            "{name} halts in {at} with {count} points left",
            count=left, name=name, at=at,
        )  # fmt: skip

    def __str__(self) -> str:
        advice = [] if self.finished else [self._next_step()]
        return str(lines(lines(self._status(), events_told(self.events), "  "), advice))

    def __repr__(self) -> str:
        return "<Journey: " + self._status() + ">"

    def to_dict(self) -> dict[str, Any]:
        keys = ("name", "at", "path", "ahead", "points", "points_left", "finished", "events")
        return plain_fields(self, *keys, "encounter")

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos.draw import overlays

        atlas, start = self._referee.atlas, self._parts[0].referee.mover.at
        paint(self._referee.state, canvas)
        # An encounter may have taken Eidos off the map.
        [start, *path], ahead = (
            [eido for eido in way if eido in atlas.index]
            for way in ((start, *self.path), self.ahead)
        )
        overlays.path(canvas, atlas, start, tuple(path), ahead=tuple(ahead))
        overlays.events(canvas, atlas, self.events)
        canvas.headline(str(self))


_ADVICE = {
    "friendly": template("{name} is friendly: resolve() or ignore() the encounter."),
    "neutral": template("{name} is neutral: resolve() or ignore() the encounter."),
    "hostile": template("{name} is hostile: resolve() the encounter."),
}


def set_out(referee: Referee, points: float, path: Path) -> Journey:
    """A journey up to its first halt. One of no steps meets those that are where it stands."""
    journey = Journey((_Part(referee, points),), points)
    if path:
        return journey.go(path)
    met = tuple(event for event in journey.verdict.events if event.kind == "encounter")
    return replace(journey, _waiting=met, _over=True)


def _plays_between(old: WorldState, new: WorldState) -> Iterator[Play]:
    """The plays that turn one world into another.

    Their order leaves no being in an Eido that is gone, or not there yet.
    """
    if changes := _changed_fields(old.rules, new.rules):
        yield Play("with_rules", changes)
    yield from _added(old.eidos, new.eidos, "eido")
    yield from _joins(old, new)
    yield from _removed(old.beings, new.beings)
    for before, after in ((old.beings, new.beings), (old.eidos, new.eidos)):
        by_name = {piece.name: piece for piece in before}
        for piece in after:
            if changes := _changed_fields(by_name.get(piece.name, piece), piece):
                yield Play("replace", {"name": piece.name, **changes})
    yield from _added(old.beings, new.beings, "being")
    yield from _removed(old.eidos, new.eidos)


def _changed_fields(old: Any, new: Any) -> dict[str, Any]:
    names = field_names(type(new))
    return {name: getattr(new, name) for name in names if getattr(new, name) != getattr(old, name)}


def _added(old: Sequence[Being | Eido], new: Sequence[Being | Eido], kind: str) -> Iterator[Play]:
    known = {piece.name for piece in old}
    return (Play("add", {"piece": {kind: piece}}) for piece in new if piece.name not in known)


def _removed(old: Sequence[Being | Eido], new: Sequence[Being | Eido]) -> Iterator[Play]:
    left = {piece.name for piece in new}
    return (Play("remove", {"name": piece.name}) for piece in old if piece.name not in left)


def _joins(old: WorldState, new: WorldState) -> Iterator[Play]:
    settled = set(map(frozenset, new.links + new.cuts))
    for a, b in old.links + old.cuts:
        if frozenset((a, b)) not in settled:
            fix = "Change the world by its own methods, such as link() and cut()."
            raise BadArgument(f"No play takes {a!r} and {b!r} out of 'links' and 'cuts'. {fix}")
    for action, before, after in (("link", old.links, new.links), ("cut", old.cuts, new.cuts)):
        yield from (Play(action, {"a": a, "b": b}) for a, b in after if (a, b) not in before)
