"""Plays that may bring fights: refereed first, and carried out once the dice are known."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from geomove.core.errors import BadArgument
from geomove.core.fields import Square, argument, read_list, read_square
from geomove.core.verdict import Violation
from geomove.dungeon import fights, referee, rules
from geomove.dungeon.fights import Bout, Fight, Hits, Rolls, fight_out, read_fight
from geomove.dungeon.pieces import SKELETON, Figure, facing_or_own
from geomove.dungeon.referee import DungeonState
from geomove.dungeon.results import ArrivalVerdict, DungeonVerdict
from geomove.dungeon.scene import Scene

S = TypeVar("S", bound=DungeonState)
V = TypeVar("V", DungeonVerdict, ArrivalVerdict)
Path = Iterable[Sequence[int]]


@dataclass(frozen=True)
class Attempt(Generic[S, V]):
    """A verdict and its free attacks. Given their dice, `carry_out` lets it stand, legal or not."""

    verdict: V
    bouts: tuple[Bout, ...]
    carry_out: Callable[..., S]

    def rolled(self, rolls: Rolls | None, hits: Hits | None, fight: Fight | None = None) -> V:
        """The verdict, which knows the state after it if the dice are given."""
        if not self.verdict.legal or (rolls is None and hits is None):
            return self.verdict
        after = self.carry_out(rolls=rolls, hits=hits, fight=fight)
        return replace(self.verdict, _fought=after) if self.bouts else self.verdict


def move(
    dungeon: S,
    scene: Scene,
    name: str,
    path: Path,
    facing: str | None = None,
    order: Iterable[str] | None = None,
    fight: Fight | None = None,
) -> Attempt[S, DungeonVerdict]:
    mover = dungeon[name]
    steps, fight = argument("path", path, _read_path), argument("fight", fight, read_fight)
    bouts = referee.free_attacks(dungeon, scene, mover, order) if steps else ()
    verdict = referee.check(
        dungeon, scene, mover, steps, facing_or_own(mover, facing), bouts, fight
    )

    def carry_out(**chance: Any) -> S:
        after, end = fought(dungeon, bouts, **chance), verdict.end
        if mover.name not in after:
            return after
        return after.replace(mover.name, at=end.at, facing=end.facing, moved=end.moved)

    return Attempt(verdict, bouts, carry_out)


def raise_bones(
    dungeon: S,
    scene: Scene,
    /,
    at: Sequence[int],
    name: str,
    side: str,
    facing: str,
    order: Iterable[str] | None = None,
    fight: Fight | None = None,
    **fields: Any,
) -> Attempt[S, ArrivalVerdict]:
    entry: dict[str, Any] = {"name": name, "side": side, "at": at, "facing": facing}
    risen = Figure(**SKELETON | entry | fields)
    violations = rules.raising_violations(scene, risen.at)
    return _arrival(dungeon, scene, risen, violations, order, fight, from_bones=True)


def appear(
    dungeon: S,
    scene: Scene,
    figure: Figure | Mapping[str, Any],
    order: Iterable[str] | None = None,
    fight: Fight | None = None,
) -> Attempt[S, ArrivalVerdict]:
    newcomer = argument("figure", figure, _read_figure)
    violations = rules.appearing_violations(scene, newcomer.at)
    return _arrival(dungeon, scene, newcomer, violations, order, fight, from_bones=False)


def bout(dungeon: DungeonState, scene: Scene, attacker: str, defender: str) -> Bout:
    one, other = dungeon[attacker], dungeon[defender]
    if one.side == other.side:
        raise BadArgument(f"{other.name} is on the side of {one.name}. Name an enemy.")
    return fights.bouts(scene, [one], other)[0]


def fought(dungeon: S, bouts: Sequence[Bout], **chance: Any) -> S:
    """The dungeon after those fights, which all have one defender."""
    result = fight_out(bouts, **chance)
    if not bouts:
        return dungeon
    defender = bouts[0].defender
    if result.wounds is not None:
        return dungeon.replace(defender.name, wounds=result.wounds)
    after = dungeon.remove(defender.name)
    return after.set_square(defender.at, "bones") if result.crumbled else after


def _arrival(
    dungeon: S,
    scene: Scene,
    figure: Figure,
    violations: Iterable[Violation],
    order: Iterable[str] | None,
    fight: Fight | None,
    from_bones: bool,
) -> Attempt[S, ArrivalVerdict]:
    arrived, bouts = None, tuple[Bout, ...]()
    if scene.obstacle(figure.at, figure) is None:
        arrived = (dungeon.set_square(figure.at, "floor") if from_bones else dungeon).add(figure)
        scene = Scene(scene.grid, arrived.figures, scene.rules)
        bouts = referee.free_attacks(arrived, scene, figure, order)
    verdict = ArrivalVerdict(
        before=dungeon,
        name=figure.name,
        violations=tuple(violations),
        _scene=scene,
        _figure=figure,
        _bouts=bouts,
        _fight=argument("fight", fight, read_fight),
        _arrived=arrived,
        _from_bones=from_bones,
    )
    # Where the square is not free, `add` says why the play cannot stand even by force.
    return Attempt(
        verdict, bouts, lambda **chance: fought(arrived or dungeon.add(figure), bouts, **chance)
    )


def _read_figure(value: object) -> Figure:
    if isinstance(value, Mapping):  # as a record holds it
        return Figure(**{str(key): item for key, item in value.items()})
    if not isinstance(value, Figure):
        raise ValueError("Give a Figure.")
    return value


def _read_path(value: object) -> tuple[Square, ...]:
    fix = "Give a list of squares, each a (column, row), such as [(2, 1), (3, 2)]."
    try:
        return tuple(map(read_square, read_list(value)))
    except ValueError:
        raise ValueError(fix) from None
