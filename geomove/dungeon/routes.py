"""Where a figure can get to in one activation, and the best route over several.

For a route, a clock counts the steps taken and those lost to a forced stop. Divided by the
figure's move, it gives the activations. A search outwards, a step at a time, finds the fewest
activations and then the fewest steps. A search back through its layers picks among the routes that
tie. Squares are numbered row by row.
"""

from __future__ import annotations

from array import array
from itertools import accumulate, pairwise

from geomove.core.fields import Square
from geomove.core.words import Message, listing
from geomove.dungeon.links import Links
from geomove.dungeon.pieces import Figure
from geomove.dungeon.rules import holding_back, not_free
from geomove.dungeon.scene import STEPS, Scene, around

# One number ranks the routes that tie: by free attacks, then diagonals, then turns.
_TURN, _DIAGONAL, _ATTACK = 1, 1 << 24, 1 << 48
_STRAIGHT = 0b1111  # the bits of the first four STEPS
_NEVER = 2**31 - 1
# A search that has gone this many steps first makes sure that there is a way at all.
_NEARBY = 48

# The best ways on from a square: their rank, and the rest of each by the offset of its first step.
_Ways = dict[int, "_Way"]
_Way = tuple[int, _Ways]


def reachable(scene: Scene, mover: Figure) -> tuple[dict[Square, int], frozenset[Square]]:
    """The fewest steps to each square in reach, and the squares on which the mover must stop."""
    costs, stops, frontier = {mover.at: 0}, set(), [mover.at]
    move = 0 if scene.has_moved(mover) else mover.move
    for steps in range(1, move + 1):
        starts, frontier = frontier, []
        for start in starts:
            for end in around(start):
                if end in costs or not scene.can_step(start, end, mover):
                    continue
                if steps == 1 and holding_back(scene, mover.side, start, end):
                    continue
                costs[end] = steps
                if scene.stoppers(end, mover):
                    stops.add(end)
                else:
                    frontier.append(end)
    return costs, frozenset(stops)


class NoRouteError(Exception):
    """Its one argument is the reason."""


def find_route(scene: Scene, mover: Figure, goal: Square) -> list[list[Square]]:
    """The path of each activation, or NoRouteError."""
    if obstacle := scene.obstacle(goal, mover):
        raise NoRouteError(not_free(goal, obstacle))
    if goal == mover.at:
        return []
    if not mover.move:
        raise NoRouteError(Message("its move is 0"))
    return _Search(scene, mover, goal).legs()


class _Search:
    def __init__(self, scene: Scene, mover: Figure, goal: Square) -> None:
        self.scene, self.mover, self.goal = scene, mover, goal
        self.width = scene.grid.width
        self.links = _links(scene, mover)
        self.exits = self.links.exits(scene.rules)
        offsets = [self.number(step) for step in STEPS]
        self.offsets = [
            tuple(offset for bit, offset in enumerate(offsets) if bits >> bit & 1)
            for bits in range(256)
        ]
        # The squares in front arcs that stop the mover, with the free attacks for leaving each.
        self.attacks: dict[int, int] = {}
        for other in (figure for figure in scene.figures if scene.stops(figure, mover)):
            for square in map(self.number, scene.arc(other)):
                self.attacks[square] = self.attacks.get(square, 0) + (other.side != mover.side)
        self._breakaways: dict[int, tuple[int, ...]] = {}
        # Layer n is squares[ends[n]:ends[n + 1]]: where n steps lead sooner than fewer steps do.
        self.squares, self.clocks = array("i", [self.number(mover.at)]), array("i", [0])
        self.ends = [0, 1]

    def number(self, square: Square) -> int:
        return square[1] * self.width + square[0]

    def square(self, number: int) -> Square:
        return number % self.width, number // self.width

    def legs(self) -> list[list[Square]]:
        numbers = self.beeline() or self.searched()
        path = [(number % self.width, number // self.width) for number in numbers]
        stops = [step for step, number in enumerate(numbers, 1) if number in self.attacks]
        return [
            path[first : min(first + self.mover.move, stop)]
            for start, stop in pairwise([0, *stops, len(path)])
            for first in range(start, stop, self.mover.move)
        ]

    def beeline(self) -> list[int] | None:
        """A straight and a diagonal run, if one is clear. No route beats it, so none is sought."""
        across, down = (there - here for here, there in zip(self.mover.at, self.goal, strict=True))
        slant = (across > 0) - (across < 0), (down > 0) - (down < 0)
        straight = (slant[0], 0) if abs(across) > abs(down) else (0, slant[1])
        slants, straights = min(abs(across), abs(down)), abs(abs(across) - abs(down))
        steps = [self.number(straight)] * straights + [self.number(slant)] * slants
        for order in (steps, steps[::-1]):
            numbers = list(accumulate(order, initial=self.number(self.mover.at)))
            if all(
                here not in self.attacks and offset in self.offsets[self.exits[here]]
                for here, offset in zip(numbers, order, strict=False)
            ):
                return numbers[1:]
        return None

    def searched(self) -> list[int]:
        ways = self.back(*self.outwards())
        here, offset, numbers = self.number(self.mover.at), 0, []
        while ways:
            if offset not in ways:
                offset = next(step for step in self.offsets[self.exits[here]] if step in ways)
            here, ways = here + offset, ways[offset][1]
            numbers.append(here)
        return numbers

    def breakaways(self, number: int) -> tuple[int, ...]:
        """The offsets of the steps that may be taken out of a front arc."""
        if number not in self._breakaways:
            start, side = self.square(number), self.mover.side
            self._breakaways[number] = tuple(
                offset
                for offset in self.offsets[self.exits[number]]
                if not holding_back(self.scene, side, start, self.square(number + offset))
            )
        return self._breakaways[number]

    def outwards(self) -> tuple[int, int]:
        """The steps of the best route, and the clock at the end of its last activation."""
        move, goal = self.mover.move, self.number(self.goal)
        exits, offsets, attacks = self.exits, self.offsets, self.attacks
        squares, clocks, ends = self.squares, self.clocks, self.ends
        layer = {squares[0]: 0}
        soonest = array("i", [_NEVER]) * len(exits)
        soonest[squares[0]] = steps = best_steps = 0
        deadline = _NEVER
        # A longer way round may yet save an activation, by passing no front arc.
        while layer and steps < deadline - move:
            steps += 1
            if steps == _NEARBY and not self.joined(self.links):
                break
            following = {}
            for here, clock in layer.items():
                if here in attacks:
                    clock, ways = clock + -clock % move + 1, self.breakaways(here)
                else:
                    clock, ways = clock + 1, offsets[exits[here]]
                for offset in ways:
                    if clock < soonest[there := here + offset]:
                        soonest[there] = following[there] = clock
            layer = following
            for there, clock in layer.items():  # quicker than `extend`, for the usual few
                squares.append(there)
                clocks.append(clock)
            ends.append(len(squares))
            if goal in layer and layer[goal] <= deadline - move:
                best_steps, deadline = steps, layer[goal] + -layer[goal] % move
        if not best_steps:
            raise NoRouteError(self.reason())
        return best_steps, deadline

    def back(self, steps: int, deadline: int) -> _Ways:
        """The best ways on from the start.

        A layer maps a square, and the latest clock that still meets the deadline from it, to the
        rank of the best ways on and to those ways, by their first step.
        """
        move, exits, offsets, attacks = self.mover.move, self.exits, self.offsets, self.attacks
        squares, clocks, ends = self.squares, self.clocks, self.ends
        layer: dict[tuple[int, int], _Way] = {(self.number(self.goal), deadline): (0, {})}
        for number in reversed(range(steps)):
            low, high = ends[number], ends[number + 1]
            if high - low == len(layer) == 1 and (here := squares[low]) not in attacks:
                # In a corridor every route takes this step, so it need not be ranked.
                [((there, due), way)] = layer.items()
                layer = {(here, due - 1): (way[0], {there - here: way})}
                continue
            soonest = dict(zip(squares[low:high], clocks[low:high], strict=True))
            earlier: dict[tuple[int, int], _Way] = {}
            for (there, due), way in layer.items():
                bits = exits[there]
                for offset in offsets[bits]:
                    here = there + offset
                    if here not in soonest:
                        continue
                    latest, rank = due - 1, way[0]
                    if here in attacks:
                        if -offset not in self.breakaways(here):
                            continue
                        latest, rank = latest - latest % move, rank + _ATTACK * attacks[here]
                    if soonest[here] > latest:
                        continue
                    if offset not in offsets[bits & _STRAIGHT]:
                        rank += _DIAGONAL
                    if -offset not in way[1]:
                        rank += _TURN
                    known = earlier.get((here, latest))
                    if known is None or rank < known[0]:
                        earlier[here, latest] = rank, {-offset: way}
                    elif rank == known[0]:
                        known[1].setdefault(-offset, way)
            layer = earlier
        return min(layer.values(), key=lambda way: way[0])[1]

    def joined(self, links: Links) -> bool:
        parts = links.parts().ravel()
        return bool(parts[self.number(self.mover.at)] == parts[self.number(self.goal)])

    def reason(self) -> str:
        """The least that would have to give way."""
        start, to, grid = self.mover.at, self.goal, self.scene.grid
        if self.joined(self.links):
            return Message("every way to {to} needs a step that the breakaway rule forbids", to=to)
        floor, bare = grid.where("floor", "bones"), grid.where("floor", "bones", "furniture")
        if self.joined(Links.among(floor, *grid.barred())):
            names = listing(self.blockers())
            return Message("figures block every way to {to}: {names}", to=to, names=names)
        if self.joined(Links.among(floor, *grid.barred(doors_open=True))):
            return Message("every way to {to} leads through a shut door", to=to)
        if self.joined(Links.among(bare, *grid.barred(doors_open=True))):
            return Message("furniture blocks the way to {to}", to=to)
        return Message("rock and walls cut {to} off from {start}", to=to, start=start)

    def blockers(self) -> list[str]:
        """The figures that stand between the mover's part of the map and the goal's.

        Where no one figure does, those that hem the mover in.
        """
        scene, parts = self.scene, self.links.parts().T
        beside = {
            figure.name: {parts[s] for s in scene.arc(figure) + scene.arc(figure, rear=True)}
            for figure in scene.figures
            if figure.name != self.mover.name
        }
        near = [name for name in beside if parts[self.mover.at] in beside[name]]
        return [name for name in near if parts[self.goal] in beside[name]] or near


def _links(scene: Scene, mover: Figure) -> Links:
    free = scene.grid.where("floor", "bones")
    for figure in scene.figures:
        free[figure.at[::-1]] = figure.name == mover.name
    return Links.among(free, *scene.grid.barred())
