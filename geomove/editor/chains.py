"""Playing formations: laying a chain, dragging a ghost, charging and fleeing."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import shapely
from matplotlib.artist import Artist

from geomove.core import limits
from geomove.core.draw.canvas import Canvas
from geomove.core.errors import BadArgument
from geomove.core.fields import Point
from geomove.core.text import counted, trimmed
from geomove.editor import marks
from geomove.editor.history import History
from geomove.editor.tool import Key, Sketch, Tool, ruling
from geomove.formations import Formation, Table
from geomove.formations.chain import full_run, lay
from geomove.formations.geometry import Pose
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import ChainPlan
from geomove.formations.results.verdict import ChainVerdict, chain_text

TURN_KEYS = {"left": -15, "right": 15, "shift+left": -1, "shift+right": 1}

_NEAR = 0.1  # UD from a body, within which a click is on it
_DROP_WITHIN = 0.25
_STRAIGHT = 2  # degrees within which a link is taken to be meant straight
_COMPILING = "Starting the planner. After installing, it first compiles for about 15 seconds..."


class ChainTool(Tool):
    """The chosen formation has laid `turns` so far, as a charge if there is a `target`."""

    state: Table

    def __init__(self, history: History, hold_on: Callable[[str], None]) -> None:
        super().__init__(history, hold_on)
        self._choose(None)

    def sketch(self) -> Sketch:
        if self.name is None:
            return Sketch("Click a formation to see its reach, or drag it to where it should land.")
        if self.grip is not None and self.pointer is not None:
            return self._ghost(self.grip, self.pointer)
        if self._flight is not None:
            return Sketch(f"{self._flight}\nEnter plays it.", not self._flight.destroyed)
        other = None if self.pointer is None else formation_at(self.state, self.pointer)
        if self._planned or self.pointer is None or self._is_full or self._is_aimed_at(other):
            return self._as_laid(other)
        turn = self._turn_towards(self.pointer)
        verdict = self._check((*self._turns, turn))
        lead = f"Click to lay link {len(self._turns) + 1} at {trimmed(turn)}°."
        return Sketch(f"{lead}\n{ruling(verdict)}", verdict.legal, partial(_draw, verdict))

    def click(self, point: Point) -> str | None:
        other = formation_at(self.state, point)
        if self.name is None or (other and self._is_friend(other) and not self._turns):
            name = None if other is None else other.name
            return self._choose(name) if name != self.name else None
        if other is not None and other.name == self._target and self._planned:
            return self._play()
        if other is not None and self._is_aimed_at(other):
            return self._charge(other.name)
        if self._flight is not None or self._planned:
            return "Enter plays it, and backspace goes back."
        if self._is_full:
            return f"{self.name} has laid all its links. Enter plays the chain."
        self._turns += (self._turn_towards(point),)
        return self._laid()

    def holds(self, point: Point) -> bool:
        other = formation_at(self.state, point)
        return other is not None and other.name == self.name and not self._turns

    def drop(self, point: Point) -> str | None:
        assert self.grip is not None
        plan = self._route(self.grip, point)
        if not plan.found:
            raise BadArgument(str(plan).split("\n")[0])
        return self.history.play(plan) if plan.turns else None

    def keys(self) -> list[Key]:
        if self.name is None:
            return []
        return [
            Key(("enter",), "enter, right click: play", lambda _: self._play()),
            Key(("!",), "!: force", lambda _: self._play(force=True)),
            Key(("backspace", "delete"), "backspace: take a link back", lambda _: self._back()),
            Key(("c",), "c: other scout", lambda _: self._other_scout()),
            Key(("f",), "f: flee", lambda _: self._flee()),
            Key(tuple(TURN_KEYS), "← →: turn a dragged ghost", self._turn_ghost),
        ]

    @property
    def _mover(self) -> Formation:
        return self.state._formation(self.name or "")

    @property
    def _is_full(self) -> bool:
        return len(self._turns) >= self._mover.move

    def _is_friend(self, other: Formation) -> bool:
        return other.side == self._mover.side

    def _is_aimed_at(self, other: Formation | None) -> bool:
        """Whether a click on `other` would choose it, as mover or target, and not lay a link."""
        if other is None:
            return False
        return not self._turns if self._is_friend(other) else other.name != self._target

    def _choose(self, name: str | None) -> str | None:
        self.name, self.scene = name, self.state
        self._turns: tuple[float, ...] = ()
        self._scout, self._shortest = "left", math.inf
        self._target: str | None = None
        self._facing: float | None = None
        self._flight: Flight | None = None
        self._planned = False
        if name is not None and self._mover.move <= limits.PLANNED_MOVE:
            self._wait_for("Working out its reach...")
            self.scene = self.state.reach(name)
        self._reach = self.scene
        if name is not None and (enemies := self.state.engaged(name)):
            return f"{name} is engaged: click {enemies[0]} to fight, or press f to flee."
        return None if self.scene is self.state else str(self.scene)

    def _wait_for(self, words: str) -> None:
        kernel = sys.modules.get("geomove.formations.hot.kernel")
        ready = kernel is not None and getattr(kernel.judge, "signatures", True)
        self.hold_on(words if ready else _COMPILING)

    def _check(self, turns: tuple[float, ...]) -> ChainVerdict:
        shortest = None if self._target is None else self._shortest
        return self.state.check(self._mover.name, turns, self._scout, self._target, shortest)

    def _as_laid(self, other: Formation | None) -> Sketch:
        """The chain without a link to the pointer, which may be on `other`."""
        if other is not None and self._is_aimed_at(other) and not self._is_friend(other):
            if self._planned or not self._turns:
                return Sketch(f"Click for the shortest charge on {other.name}.")
            chain = self._turns, self._scout
            verdict = self.state.check(self._mover.name, *chain, other.name, math.inf)
            hint = f"Click to make it a charge on {other.name}."
        elif self._turns or self._target:
            verdict = self._check(self._turns)
            hint = "Enter plays it." if verdict.legal else "Backspace takes a link back."
        else:
            return Sketch("Click the ground to lay a link, or drag the formation.")
        return Sketch(f"{hint}\n{ruling(verdict)}", verdict.legal, partial(_draw, verdict))

    def _laid(self) -> str | None:
        if not self._turns:
            return None
        verdict, chain = self._check(self._turns), chain_text(self._turns, self._scout, self._mover)
        finding = "legal; enter plays it" if verdict.legal else "illegal as it stands"
        return f"{self.name} has laid {counted(len(self._turns), 'link')}, {chain}: {finding}."

    def _turn_towards(self, point: Point) -> float:
        chain = lay(self._mover, self._turns, self._scout, self.state.rules)
        edge = chain.edges[-1].moved(forward=1) if self._turns else self._mover._start(self._scout)
        return turn_towards(edge, point, self.state.rules.link_width)

    def _charge(self, target: str) -> str | None:
        by_hand, plan = bool(self._turns) and not self._planned, None
        if not by_hand or self._mover.move <= limits.PLANNED_MOVE:
            self._wait_for("Planning the charge...")
            plan = self.state.plan_charge(self._mover.name, target)
        if not by_hand:
            assert plan is not None
            self._back_to_start()
            if plan.verdict is None:
                raise BadArgument(str(plan).replace("\n  ", "; "))
            self._turns, self._scout, self._planned = plan.verdict.turns, plan.verdict.scout, True
        self._target = target
        self._shortest = math.inf if plan is None or plan.length is None else plan.length
        return self._laid() if by_hand else f"The shortest charge. Click {target} again to play it."

    def _flee(self) -> str | None:
        if self._flight is not None:
            return self._play()
        other = None if self.pointer is None else formation_at(self.state, self.pointer)
        name = self._mover.name
        away_from = other.name if other and other.name in self.state.engaged(name) else None
        self._wait_for("Planning the flight...")
        flight = self.state.plan_flight(name, away_from)
        self._back_to_start()
        self.scene = self._flight = flight
        return None

    def _play(self, force: bool = False) -> str:
        if self._flight is not None:
            return self.history.play(self._flight)
        if not self._turns and self._target is None:
            raise BadArgument("There is nothing to play yet. Lay a link first.")
        move = self._mover.name, self._turns, self._scout, self._target
        return self.history.play("move", *move, force=force)

    def _back(self) -> str | None:
        self._turns, self._planned = self._turns[:-1], False
        if not self._turns:
            self._back_to_start()
        return self._laid()

    def _back_to_start(self) -> None:
        self._turns, self._target, self._flight, self._planned = (), None, None, False
        self.scene = self._reach

    def _other_scout(self) -> str:
        if len(self._mover._scouts) == 1:
            raise BadArgument(
                f"{self.name} has one scout: its front row is an odd number of bases."
            )
        self._scout, self._planned = "right" if self._scout == "left" else "left", False
        return self._laid() or f"The chain starts from the {self._scout} scout."

    def _turn_ghost(self, key: str) -> str:
        if self.grip is None:
            raise BadArgument("Drag the formation first, and turn it while the button is down.")
        if self._facing is None:
            plan = self._route(self.grip, self.pointer or self.grip)
            self._facing = 15.0 * round(
                (plan.verdict.end if plan.verdict else self._mover).facing / 15
            )
        self._facing = (self._facing + TURN_KEYS[key]) % 360
        return f"It is to land facing {trimmed(self._facing)}°."

    def _route(self, grip: Point, point: Point) -> ChainPlan:
        mover = self._mover
        to = (np.add(mover.at, point) - grip).tolist()
        # A pixel off straight ahead would take a zigzag to hit, which nobody means.
        run = full_run(mover, self.state.rules)
        straight = (mover._pose.moved(forward=links + run).point for links in range(mover.move))
        to = next((at for at in straight if math.dist(at, to) < _DROP_WITHIN), to)
        return self.state.route(mover.name, to, self._facing, _DROP_WITHIN, budget=0)

    def _ghost(self, grip: Point, point: Point) -> Sketch:
        plan = self._route(grip, point)
        if plan.verdict is not None:
            words = f"Let go to play it.\n{ruling(plan.verdict)}"
            return Sketch(words, True, partial(_draw, plan.verdict))
        assert plan.to is not None
        nearest = plan.nearest
        if nearest is not None and not nearest.legal and math.dist(nearest.end.at, plan.to) < 0.5:
            return Sketch(ruling(nearest), False, partial(_draw, nearest))
        facing = self._mover.facing if self._facing is None else self._facing
        ghost = self._mover._placed(Pose(*plan.to, facing))
        return Sketch(f"Illegal: {plan.reason}", False, partial(marks.ghost, ghost))


def formation_at(table: Table, point: Point) -> Formation | None:
    found = table._ground.tree.query_nearest(shapely.Point(point), _NEAR)
    return table.formations[min(found)] if len(found) else None


def turn_towards(edge: Pose, point: Point, link_width: float) -> float:
    """The whole number of degrees that swings a link on `edge` to point at `point`.

    >>> turn_towards(Pose(10, 5, facing=0), (14, 5.25), link_width=0.5)
    90.0
    """
    [(across, along)], half = edge.seen(np.array([point])), link_width / 2
    # The link's middle line is a tangent to the circle of radius `half` round its pivot.
    beyond = abs(across) - half
    tangent = math.asin(half / max(math.hypot(beyond, along), half))
    turn = min(round(math.degrees(math.atan2(beyond, along) + tangent) % 360) % 360, 180)
    return 0.0 if turn <= _STRAIGHT else math.copysign(turn, across)


def _draw(verdict: ChainVerdict, canvas: Canvas, colour: str) -> list[Artist]:
    return [*marks.ghost(verdict.end, canvas, colour), *marks.links(verdict, canvas, colour)]
