"""What makes a move illegal, and what happens on the way."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from geomove.core.text import apart
from geomove.core.verdict import Violation
from geomove.core.words import Message, figures
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import Being, is_met, is_threat, terrain_words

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
        return str(event_words(self))

    def __repr__(self) -> str:
        return "<Event " + event_words(self) + ">"

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


def event_words(event: Event) -> str:
    if event.kind == "encounter":
        return Message("encounter with {being} in {eido}", being=event.being, eido=event.eido)
    if event.kind == "place":
        return Message("place ({place}) in {eido}", place=event.place, eido=event.eido)
    return Message("event roll in {eido}", eido=event.eido)


def step_costs(atlas: Atlas, mover: Being, path: Path) -> list[float]:
    """What each step costs. One into closed terrain has no price, and counts as nothing."""
    return [mover.cost(atlas.by_name[name].terrain) or 0.0 for name in path]


def not_adjacent(atlas: Atlas, mover: Being, path: Path) -> Iterator[Violation]:
    for step, (here, there) in enumerate(zip((mover.at, *path), path, strict=False), 1):
        if not atlas.graph.has_edge(here, there):
            text = Message(
                "step {step} goes from {here} to {there}, which is not adjacent",
                step=step, here=here, there=there,
            )  # fmt: skip
            if here == there:
                text = Message(
                    "step {step} stays in {here}; a path lists only the Eidos entered",
                    step=step, here=here,
                )  # fmt: skip
            yield Violation(rule="not-adjacent", text=text, other=there, step=step)


def closed(atlas: Atlas, mover: Being, path: Path) -> Iterator[Violation]:
    for step, name in enumerate(path, 1):
        if mover.cost(terrain := atlas.by_name[name].terrain) is None:
            text = Message(
                "step {step} enters {eido}, but {terrain} is closed to {name}",
                step=step, eido=name, terrain=terrain_words(terrain), name=mover.name,
            )  # fmt: skip
            yield Violation(rule="closed", text=text, other=name, step=step)


def too_far(costs: Sequence[float], points: float, rolled: bool) -> Iterator[Violation]:
    """`step` is the first that is not paid for. Before the roll, `points` is the best one's."""
    if (cost := sum(costs)) > points:
        step = next(step for step, spent in enumerate(accumulate(costs), 1) if spent > points)
        limit = figures(apart(points, cost).rstrip("0").rstrip("."))
        if rolled:
            text = Message.plural(
                "the path costs {count} point; it has {limit}",
                "the path costs {count} points; it has {limit}",
                count=cost, limit=limit,
            )  # fmt: skip
        else:
            text = Message.plural(
                "the path costs {count} point; the best roll gives {limit}",
                "the path costs {count} points; the best roll gives {limit}",
                count=cost, limit=limit,
            )  # fmt: skip
        yield Violation(rule="too-far", text=text, step=step, measured=cost, limit=points)


def hostile(met: Iterable[Event], ignored: Collection[Being]) -> Iterator[Violation]:
    threats = {being.name for being in ignored if is_threat(being)}
    for event in met:
        if event.being in threats:
            text = Message(
                "step {step} meets {name}, who is hostile and cannot be ignored",
                step=event.step, name=event.being,
            )  # fmt: skip
            yield Violation(rule="hostile", text=text, other=event.being, step=event.step)


def met_in(beings: Iterable[Being], mover: Being) -> dict[str, list[str]]:
    """The names of those that the mover would meet, by Eido. Only a character meets any."""
    names: dict[str, list[str]] = {}
    for being in filter(is_met, beings if mover.kind == "character" else ()):
        names.setdefault(being.at, []).append(being.name)
    return names


def events(
    atlas: Atlas,
    beings: Iterable[Being],
    mover: Being,
    path: Path,
    ignored: Collection[Being],
    halts: bool = False,
) -> Iterator[Event]:
    """What happens on a character's move, in order. One that `halts` has not ended yet."""
    if mover.kind != "character":
        return
    waiting = met_in(beings, mover)
    passed_by = {being.name for being in ignored if not is_threat(being)}
    for step, name in enumerate((path or (mover.at,)) if halts else path[:-1], 1 if path else 0):
        met = (being for being in waiting.get(name, ()) if being not in passed_by)
        yield from (Event("encounter", name, being, step=step) for being in met)
    if halts:
        return
    end, step = path[-1] if path else mover.at, len(path)
    if path and (place := atlas.by_name[end].place):
        yield Event("place", end, place=place, step=step)
    yield from (Event("encounter", end, being, step=step) for being in waiting.get(end, ()))
    yield Event("event-roll", end, step=step)
