"""The rules of moving and of raising bones. Each yields its violations, and none raises."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from geomove.core.fields import Square
from geomove.core.text import counted
from geomove.core.verdict import Violation
from geomove.dungeon.pieces import Figure
from geomove.dungeon.scene import Scene, around

_BLOCKED = {
    "off": "ends off the map",
    "rock": "ends on rock",
    "furniture": "ends on furniture",
    "wall": "crosses a wall",
    "shut door": "crosses a shut door",
}


@dataclass(frozen=True)
class Step:
    number: int
    start: Square
    end: Square

    def breaks(self, rule: str, words: str, other: Figure | None = None) -> Violation:
        text = f"step {self.number}, to {self.end}, {words}"
        name = other.name if other else None
        return Violation(rule=rule, text=text, step=self.number, other=name)


def move_violations(scene: Scene, mover: Figure, path: Sequence[Square]) -> tuple[Violation, ...]:
    """Every rule that `path` breaks, step by step."""
    steps = [Step(number, *ends) for number, ends in enumerate(pairwise([mover.at, *path]), 1)]
    rules = (not_adjacent, blocked, corner, must_stop, breakaway)
    found = [v for step in steps for rule in rules for v in rule(scene, mover, step)]
    return tuple(sorted([*found, *too_far(mover, path)], key=lambda v: v.step or 0))


def not_adjacent(scene: Scene, mover: Figure, step: Step) -> Iterator[Violation]:
    """Each step goes to one of the eight squares around."""
    if step.end not in around(step.start):
        words = f"is not to a square next to {step.start}"
        if step.number == 1 and step.end == step.start:
            words = "goes nowhere; a path leaves out the square that it starts from"
        yield step.breaks("not-adjacent", words)


def too_far(mover: Figure, path: Sequence[Square]) -> Iterator[Violation]:
    """A figure takes at most `move` steps. A diagonal is one."""
    if len(path) > mover.move:
        text = f"the path takes {counted(len(path), 'step')}; {mover.name} may take {mover.move}"
        yield Violation(
            rule="too-far", text=text, step=mover.move + 1, measured=len(path), limit=mover.move
        )


def blocked(scene: Scene, mover: Figure, step: Step) -> Iterator[Violation]:
    """A step ends on a free square, and a straight one crosses no wall."""
    blocker = scene.blocker(step.start, step.end, mover)
    if isinstance(blocker, Figure):
        yield step.breaks("blocked", f"ends on {blocker.name}", blocker)
    elif blocker:
        yield step.breaks("blocked", _BLOCKED[blocker])


def corner(scene: Scene, mover: Figure, step: Step) -> Iterator[Violation]:
    """A diagonal step needs a free side, or two."""
    if step.end not in around(step.start) or scene.blocker(step.start, step.end, mover):
        return
    if scene.cuts_corner(step.start, step.end, mover):
        lack = "without both sides free" if scene.rules.diagonal == "both" else "with no free side"
        yield step.breaks("corner", f"is a diagonal {lack}")


def must_stop(scene: Scene, mover: Figure, step: Step) -> Iterator[Violation]:
    """A step into an enemy's front arc is the last."""
    if step.number > 1:
        for enemy in scene.watchers(step.start, mover.side):
            words = f"goes on after entering the front arc of {enemy.name} at {step.start}"
            yield step.breaks("must-stop", words, enemy)


def breakaway(scene: Scene, mover: Figure, step: Step) -> Iterator[Violation]:
    """The first step out of a front arc must get clear."""
    if step.number == 1:
        for enemy in holding_back(scene, mover.side, step.start, step.end):
            words = f"breaks away into the front arc of {enemy.name}; it must get clear"
            yield step.breaks("breakaway", words, enemy)


def holding_back(scene: Scene, side: str, start: Square, end: Square) -> list[Figure]:
    """The enemies whose front arcs forbid a first step from `start` to `end`."""
    engaged = scene.watchers(start, side)
    if not engaged:
        return []
    waiting = scene.watchers(end, side)
    return waiting if scene.rules.breakaway == "any" else [e for e in waiting if e in engaged]


def raising_violations(scene: Scene, at: Square) -> Iterator[Violation]:
    """A skeleton rises from a pile of bones that nobody stands on."""
    if scene.grid.kind(at) != "bones":
        yield Violation(rule="no-bones", text=f"there is no pile of bones at {at}")
    elif other := scene.occupants.get(at):
        text = f"{other.name} stands on the pile at {at}"
        yield Violation(rule="occupied", text=text, other=other.name)
