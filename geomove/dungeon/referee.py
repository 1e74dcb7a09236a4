"""Putting rules, fights and searches together into results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from geomove.core.bulk import in_bulk
from geomove.core.errors import BadArgument
from geomove.core.fields import Square, argument, read_names
from geomove.core.play import Play
from geomove.core.state import State
from geomove.core.text import listed
from geomove.dungeon import fights, rules
from geomove.dungeon.fights import Bout, Fight
from geomove.dungeon.pieces import AHEAD, Figure
from geomove.dungeon.reach import spread
from geomove.dungeon.results import DungeonPlan, DungeonReach, DungeonVerdict
from geomove.dungeon.routes import NoRouteError, find_route
from geomove.dungeon.scene import Scene, is_behind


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
    order: Iterable[str] | None = None,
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
        _bouts=free_attacks(state, scene, mover, order) if path else (),
        _fight=fight,
    )


def reach(state: State, scene: Scene, mover: Figure, fight: Fight | None = None) -> DungeonReach:
    costs, stops = spread(scene, mover)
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


@in_bulk()
def route(state: State, scene: Scene, mover: Figure, to: Square, facing: str) -> DungeonPlan:
    known: dict[str, Any] = {"before": state, "name": mover.name, "to": to}
    known |= {"_scene": scene, "_figure": mover}
    try:
        legs = tuple(map(tuple, find_route(scene, mover, to)))
    except NoRouteError as error:
        return DungeonPlan(status="impossible", reason=str(error), **known)
    if not legs and facing != mover.facing:
        legs = ((),)
    watched = {s for other in scene.figures if other.side != mover.side for s in scene.arc(other)}
    actions, at, turned = [], mover.at, mover.facing
    bouts: list[Bout] = []
    for number, leg in enumerate(legs, 1):
        if leg and at in watched:
            halted = mover._with_trusted(at=at, facing=turned)
            figures = tuple(halted if f.name == mover.name else f for f in scene.figures)
            bouts += free_attacks(state, Scene(scene.grid, figures, scene.rules), halted)
        at, before = leg[-1] if leg else at, turned
        if number == len(legs):
            turned = facing
        elif at in watched:
            turned = _on_guard(mover, at, turned, scene.watchers(at, mover.side))
        turn = {"facing": turned} if turned != before else {}
        actions.append(Play("move", {"name": mover.name, "path": leg, **turn}))
    first_facing = actions[0].arguments.get("facing", mover.facing) if actions else facing
    return DungeonPlan(
        status="found",
        length=sum(map(len, legs)),
        actions=tuple(actions),
        verdict=check(state, scene, mover, legs[0] if legs else (), first_facing),
        legs=legs,
        _bouts=tuple(bouts),
        **known,
    )


def _on_guard(mover: Figure, at: Square, facing: str, enemies: Sequence[Figure]) -> str:
    """The facing for a forced stop: it turns only to have fewer enemies at its back."""

    def at_its_back(facing: str) -> int:
        halted = mover._with_trusted(at=at, facing=facing)
        return sum(is_behind(halted, enemy.at) for enemy in enemies)

    return min([facing, *AHEAD], key=at_its_back)
