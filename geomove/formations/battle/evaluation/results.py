"""An evaluation, as users hold it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from geomove.core.words import Message, figures, joined, percentage


class Attack(NamedTuple):
    """A charge on a `target`'s "front" or "flank", or a "shot" at it, that `name` seems to have.

    It should gain so many `points`, allowing for the chance that it cannot be made.
    """

    name: str
    target: str
    kind: str
    points: float


class Guess(NamedTuple):
    """The `score` to expect if `name` makes its best "move", or can "charge" or "shoot" `target`.

    Its first three are the arguments with which `legal_plays` finds such plays, if there are any.
    """

    name: str
    action: str
    target: str | None
    score: float


@dataclass(frozen=True, repr=False)
class Evaluation:
    """By side, the `score` to expect at the end and the chance to `win`, a draw counting half.

    `objectives` gives, for each by name, each side's chance to hold it at the end. `attacks` are
    those of every side that it counts on, the best first.
    """

    score: dict[str, float]
    win: dict[str, float]
    objectives: dict[str, dict[str, float]]
    attacks: tuple[Attack, ...]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"attacks": [attack._asdict() for attack in self.attacks]}

    def __str__(self) -> str:
        sides = (
            Message(
                "{side} can expect a score of {score}, and wins {share}",
                side=side, score=figures(f"{round(score, 1) + 0:+}".replace("-", "−")),
                share=percentage(self.win[side]),
            )
            for side, score in self.score.items()
        )  # fmt: skip
        return str(joined(sides, "\n"))

    def __repr__(self) -> str:
        sides = (f"{s} {score:+.1f} ({self.win[s]:.0%})" for s, score in self.score.items())
        return f"<Evaluation: {', '.join(sides)}>"
