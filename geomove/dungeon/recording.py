"""How a record referees and tells the plays of a dungeon."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

from geomove.core.plain import plain
from geomove.core.play import Play
from geomove.core.recorder import Arguments, Recorder, Ruling, recorder_for
from geomove.core.words import Message, template
from geomove.dungeon import attempts
from geomove.dungeon.attempts import Attempt
from geomove.dungeon.fights import CHANCE, Bout, fight_out
from geomove.dungeon.state import Dungeon, scene_of

_REFEREED = ("move", "raise_bones", "appear")


class DungeonRecorder(Recorder[Dungeon]):
    """A record keeps the dice of each fight, or the hits that the user's own fight gave."""

    actions = (
        *Recorder.actions,
        *("raise_bones", "appear", "fight", "open_door", "shut_door", "set_square", "end_turn"),
    )
    sayings: ClassVar[Mapping[str, str]] = {
        **Recorder.sayings,
        "fight": template("{attacker} attacks {defender}"),
        "open_door": template("The door between {a} and {b} opens"),
        "shut_door": template("The door between {a} and {b} shuts"),
        "set_square": template("The square {at} is set by hand"),
        "end_turn": template("The turn ends"),
    }

    def referee(self, action: str, arguments: Arguments) -> Ruling:
        if action not in (*_REFEREED, "fight"):
            return super().referee(action, arguments)
        rest, chance = _split(arguments)
        if action == "fight":
            dice = fight_out(self._bouts(action, rest), **chance).replay
            return super().referee(action, rest | dice)
        attempt = self._attempt(action, rest)
        dice = fight_out(attempt.bouts, **chance).replay
        if not attempt.verdict.legal:
            return Ruling(rest | dice, attempt.verdict, partial(attempt.carry_out, **dice))
        return Ruling.by(attempt.rolled(dice.get("rolls"), dice.get("hits")), rest | dice)

    def aftermath(self, play: Play, after: Dungeon) -> Iterator[str]:
        rest, dice = _split(play.arguments)
        if play.action == "set_square":
            yield _SQUARE_IS[after.squares.get(tuple(rest["at"]), "rock")]
        if not dice:
            return
        bouts = self._bouts(play.action, rest)
        result, defender = fight_out(bouts, **dice), bouts[0].defender
        for bout, hits in zip(bouts, result.hits, strict=False):
            if not hits:
                names = {"attacker": bout.attacker.name, "defender": defender.name}
                yield Message("{attacker} scores no hit on {defender}", **names)
        if result.wounds is None:
            yield Message("{name} is out", name=defender.name)
            if result.crumbled:
                yield Message("A pile of bones is left at {at}", at=defender.at)
        elif result.wounds > defender.wounds:
            yield Message.plural(
                "{name} now has {count} wound", "{name} now has {count} wounds",
                count=result.wounds, name=defender.name,
            )  # fmt: skip
        elif any(result.hits):
            yield Message("{name} takes too few hits to fall", name=defender.name)

    def _attempt(self, action: str, arguments: Arguments) -> Attempt[Dungeon, Any]:
        attempt: Attempt[Dungeon, Any] = getattr(attempts, action)(
            self.state, scene_of(self.state), **arguments
        )
        return attempt

    def _bouts(self, action: str, arguments: Arguments) -> tuple[Bout, ...]:
        if action == "fight":
            return (attempts.bout(self.state, scene_of(self.state), **arguments),)
        return self._attempt(action, arguments).bouts


recorder_for.register(Dungeon, DungeonRecorder)

_SQUARE_IS = {
    "floor": Message("It is now bare floor"),
    "rock": Message("It is now rock"),
    "furniture": Message("It now holds furniture"),
    "bones": Message("It now holds a pile of bones"),
}


def _split(arguments: Mapping[str, Any]) -> tuple[Arguments, Arguments]:
    """A play's arguments as plain data, and apart from them those that decide its fights."""
    chance = {key: arguments[key] for key in CHANCE if key in arguments}
    return plain({key: value for key, value in arguments.items() if key not in CHANCE}), chance
