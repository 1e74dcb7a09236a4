"""Putting rules, fights and searches together into results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, Self

from geomove.core.errors import BadArgument
from geomove.core.fields import Square, argument, read_names
from geomove.core.frozen import trusted_copy
from geomove.core.play import Play
from geomove.core.state import State
from geomove.core.text import listed
from geomove.dungeon import fights, rules
from geomove.dungeon.fights import Bout, Fight
from geomove.dungeon.pieces import AHEAD, Figure
from geomove.dungeon.results import DungeonPlan, DungeonReach, DungeonVerdict
from geomove.dungeon.routes import NoRouteError, find_route, reachable
from geomove.dungeon.scene import Scene, is_behind


class DungeonState(State, Protocol):
    """What the referee needs of a Dungeon, which stands on a higher layer."""

    @property
    def figures(self) -> tuple[Figure, ...]: ...
    def add(self, piece: Figure) -> Self: ...
    def remove(self, name: str) -> Self: ...
    def set_square(self, at: Sequence[int], kind: str) -> Self: ...
    def end_turn(self) -> Self: ...
    def check(
        self, name: str, path: Iterable[Square], facing: str | None = None
    ) -> DungeonVerdict: ...


def free_attacks(
    state: State, scene: Scene, figure: Figure, order: Iterable[str] | None = None
) -> tuple[Bout, ...]:
    """The fights with the enemies whose front arcs hold `figure`."""
    attackers = scene.watchers(figure.at, figure.side)
    if order is not None:
        chosen = [state[name] for name in argument("order", order, read_names)]
        if len(chosen) != len(attackers) or set(chosen) != set(attackers):
            due = listed(repr(attacker.name) for attacker in attackers)
            fix = f"Name {due}, once each." if due else "Leave it out, as nobody attacks."
            raise BadArgument(f"'order' must list the enemies that attack {figure.name}. {fix}")
        attackers = chosen
    return fights.bouts(scene, attackers, figure)


def check(
    state: State,
    scene: Scene,
    mover: Figure,
    path: tuple[Square, ...],
    facing: str,
    bouts: tuple[Bout, ...],
    fight: Fight | None = None,
) -> DungeonVerdict:
    return DungeonVerdict(
        before=state,
        name=mover.name,
        violations=rules.move_violations(scene, mover, path),
        path=path,
        facing=facing,
        _scene=scene,
        _figure=mover,
        _bouts=bouts,
        _fight=fight,
    )


def reach(state: State, scene: Scene, mover: Figure, fight: Fight | None = None) -> DungeonReach:
    costs, stops = reachable(scene, mover)
    return DungeonReach(
        before=state,
        name=mover.name,
        costs=costs,
        stops=stops,
        _scene=scene,
        _figure=mover,
        _bouts=free_attacks(state, scene, mover) if len(costs) > 1 else (),
        _fight=fight,
    )


def route(state: DungeonState, scene: Scene, mover: Figure, to: Square, facing: str) -> DungeonPlan:
    known: dict[str, Any] = {"before": state, "name": mover.name, "to": to}
    known |= {"_scene": scene, "_figure": mover}
    try:
        legs = tuple(map(tuple, find_route(scene, mover, to)))
    except NoRouteError as error:
        return DungeonPlan(status="impossible", reason=error.args[0], **known)
    if not legs and facing != mover.facing:
        legs = ((),)
    watched = {s for other in scene.figures if other.side != mover.side for s in scene.arc(other)}
    actions, at, turned = [], mover.at, mover.facing
    bouts: list[Bout] = []
    for number, leg in enumerate(legs, 1):
        if leg and at in watched:
            halted = trusted_copy(mover, at=at, facing=turned)
            figures = tuple(halted if f.name == mover.name else f for f in scene.figures)
            bouts += free_attacks(state, Scene(scene.grid, figures, scene.rules), halted)
        at, before = leg[-1] if leg else at, turned
        if number == len(legs):
            turned = facing
        elif at in watched:
            turned = _on_guard(mover, at, turned, scene.watchers(at, mover.side))
        turn = {"facing": turned} if turned != before else {}
        if scene.rules.activations and (number > 1 or mover.moved):
            actions.append(Play("end_turn", {}))
        actions.append(Play("move", {"name": mover.name, "path": leg, **turn}))
    moves = [play.arguments for play in actions if play.action == "move"]
    ready = state.end_turn() if scene.has_moved(mover) else state
    return DungeonPlan(
        status="found",
        length=sum(map(len, legs)),
        actions=tuple(actions),
        verdict=ready.check(**moves[0]) if moves else ready.check(mover.name, ()),
        legs=legs,
        _bouts=tuple(bouts),
        **known,
    )


def _on_guard(mover: Figure, at: Square, facing: str, enemies: Sequence[Figure]) -> str:
    """The facing for a forced stop: it turns only to have fewer enemies at its back."""

    def at_its_back(facing: str) -> int:
        halted = trusted_copy(mover, at=at, facing=facing)
        return sum(is_behind(halted, enemy.at) for enemy in enemies)

    return min([facing, *AHEAD], key=at_its_back)
