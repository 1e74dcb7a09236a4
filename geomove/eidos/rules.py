"""What makes a move illegal, and what happens on the way."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from geomove.core.text import apart, counted
from geomove.core.verdict import Violation
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import Being

Path = tuple[str, ...]


@dataclass(frozen=True)
class Event:
    """An "encounter" with `being`, the arrival at a `place`, or the "event-roll".

    It happens in `eido`, after `step` steps of the path.
    """

    kind: str
    eido: str
    being: str | None = None
    place: str | None = field(default=None, compare=False)
    step: int = field(default=0, compare=False)

    def __str__(self) -> str:
        words = {"encounter": f"encounter with {self.being}", "place": f"place ({self.place})"}
        return f"{words.get(self.kind, 'event roll')} in {self.eido}"

    def __repr__(self) -> str:
        return f"<Event {self}>"

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


def step_costs(atlas: Atlas, mover: Being, path: Path) -> list[float]:
    """What each step costs. One into closed terrain has no price, and counts as nothing."""
    return [mover.cost(atlas.by_name[name].terrain) or 0.0 for name in path]


def not_adjacent(atlas: Atlas, mover: Being, path: Path) -> Iterator[Violation]:
    for step, (here, there) in enumerate(zip((mover.at, *path), path, strict=False), 1):
        if not atlas.graph.has_edge(here, there):
            text = f"step {step} goes from {here} to {there}, which is not adjacent"
            if here == there:
                text = f"step {step} stays in {here}; a path lists only the Eidos entered"
            yield Violation(rule="not-adjacent", text=text, other=there, step=step)


def closed(atlas: Atlas, mover: Being, path: Path) -> Iterator[Violation]:
    for step, name in enumerate(path, 1):
        if mover.cost(terrain := atlas.by_name[name].terrain) is None:
            text = f"step {step} enters {name}, but {terrain} is closed to {mover.name}"
            yield Violation(rule="closed", text=text, other=name, step=step)


def too_far(costs: Sequence[float], points: float, rolled: bool) -> Iterator[Violation]:
    """`step` is the first that is not paid for. Before the roll, `points` is the best one's."""
    if (cost := sum(costs)) > points:
        step = next(step for step, spent in enumerate(accumulate(costs), 1) if spent > points)
        limit = apart(points, cost).rstrip("0").rstrip(".")
        has = f"it has {limit}" if rolled else f"the best roll gives {limit}"
        text = f"the path costs {counted(cost, 'point')}; {has}"
        yield Violation(rule="too-far", text=text, step=step, measured=cost, limit=points)


def hostile(met: Iterable[Event], ignored: Collection[Being]) -> Iterator[Violation]:
    threats = {being.name for being in ignored if being._is_threat}
    for event in met:
        if event.being in threats:
            text = f"step {event.step} meets {event.being}, who is hostile and cannot be ignored"
            yield Violation(rule="hostile", text=text, other=event.being, step=event.step)


def events(
    atlas: Atlas, beings: Iterable[Being], mover: Being, path: Path, ignored: Collection[Being]
) -> Iterator[Event]:
    """What happens on a character's move, in order. Other movers set nothing off."""
    if mover.kind != "character":
        return
    passed_by = {being.name for being in ignored if not being._is_threat}
    waiting: dict[str, list[str]] = {name: [] for name in path}
    for being in beings:
        if being.at in waiting and being._is_met and being.name not in passed_by:
            waiting[being.at].append(being.name)
    for step, name in enumerate(path, 1):
        if step == len(path) and (place := atlas.by_name[name].place):
            yield Event("place", name, place=place, step=step)
        yield from (Event("encounter", name, being, step=step) for being in waiting[name])
    yield Event("event-roll", path[-1] if path else mover.at, step=len(path))
