"""How a record referees and tells the plays of a world."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import ClassVar

from geomove.core.plain import plain
from geomove.core.play import Play
from geomove.core.recorder import Arguments, Recorder, Ruling, recorder_for
from geomove.core.words import Message, listing, template
from geomove.eidos import arguments, wandering
from geomove.eidos.results import WorldVerdict
from geomove.eidos.world import World, atlas_of


class WorldRecorder(Recorder[World]):
    """A record keeps the die of a move, and a wanderer's dice and what was chosen for it."""

    actions = (*Recorder.actions, "wander", "wander_all", "link", "cut")
    sayings: ClassVar[Mapping[str, str]] = {
        **Recorder.sayings,
        "wander": template("{name} wanders, and ends in {where}"),
        "wander_all": template("The animals of the sea and the air wander"),
        "link": template("{a} and {b} are linked"),
        "cut": template("{a} and {b} are cut apart"),
    }

    def referee(self, action: str, given: Arguments) -> Ruling:
        world, atlas = self.state, atlas_of(self.state)
        if action == "move":
            die = arguments.die(*map(given.get, ("points", "rolls", "seed")))
            written = _as_rolled(given, rolls=die)
            return Ruling.by(world.check(**written), written)
        if action == "wander":
            table = world.wander_table(given["name"], given.get("position"))
            roll = wandering.roll(
                atlas, table.eido, table, *map(given.get, ("rolls", "seed", "choose"))
            )
            given = _as_rolled(given, rolls=roll.rolls, choose=roll.choice)
        elif action == "wander_all":
            rolls = wandering.roll_all(atlas, world.beings, given.get("rolls"), given.get("seed"))
            given = {"rolls": {name: roll.rolls for name, roll in rolls.items()}}
        return super().referee(action, given)

    def aftermath(self, play: Play, after: World) -> Iterator[str]:
        if play.action == "wander":
            yield from self._arrival(play.arguments["name"], after)
        elif play.action == "wander_all":
            for name in play.arguments["rolls"]:
                yield Message(self.sayings["wander"], name=name, where=after[name].at)
                yield from self._arrival(name, after)

    def as_move(self, action: str, name: str, after: World) -> WorldVerdict | None:
        world = self.state
        if action != "wander" or (to := after[name].at) == world[name].at:
            return None
        return world.check(name, [to], points=world[name].cost(world[to].terrain))

    def _arrival(self, name: str, after: World) -> Iterator[str]:
        """Word of a wanderer that has come to where characters are."""
        wanderer = after[name]
        there = (b for b in after.beings if b.at == wanderer.at and b is not wanderer)
        characters = [being.name for being in there if being.kind == "character"]
        if characters and wanderer.at != self.state[name].at:
            yield Message.plural(
                "{name} arrives in {at}, where {characters} is",
                "{name} arrives in {at}, where {characters} are",
                count=len(characters), name=wanderer.name, at=wanderer.at,
                characters=listing(characters),
            )  # fmt: skip


recorder_for.register(World, WorldRecorder)


def _as_rolled(given: Arguments, **dice: object) -> Arguments:
    """A play's arguments with the dice in place of its seed."""
    rolled = given | dice | {"seed": None}
    return {key: plain(value) for key, value in rolled.items() if value is not None}
