"""Looking several moves ahead, for a formation that must get its whole front past an obstacle.

The move that ends nearest its goal may leave it with a corner against a wall, or askew before a
ford. So its best landings are moved on from, until one has clearly got further.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from geomove.formations.battle.bots.ways import Floats, Places
from geomove.formations.table import Table

_CLEARLY_FURTHER = 1.2  # moves; more than one, so that it never just steps back and then forward
_MOST_TRIED = 48  # landings that are moved on from, at about a millisecond each
_A_MOVE = 0.3  # what each move of a plan counts for; at less than 1, it follows promising ones on
_ALIKE = 0.6, 15  # landings are tried only once in so many UD and degrees
# Of landings that are much alike, all but the best count as so many moves worse. Or else all the
# tries would go on shuffling before an obstacle.
_MUCH_ALIKE, _CROWDING = (2.0, 30), 0.4


def first_move(
    table: Table,
    name: str,
    landings: Places,
    moves_left: Callable[[Places], Floats],
    staying: set[str],
) -> int | None:
    """Which of its `landings` leads on; None if none is seen to. The first is standing still.

    `moves_left` guesses how far places are from its goal. After the first move only terrain is in
    the way, and the formations that are `staying`.
    """
    alone = reduce(Table.remove, (other for other in table if other not in {name, *staying}), table)
    alone = alone.with_rules(house=[]) if table.rules.house else alone
    spread, left = table.spread(name), moves_left(landings)
    enough, tried = max(left[0] - _CLEARLY_FURTHER, 0), set[int]()
    if left.min() <= enough:
        return int(left.argmin())
    queue = [(cost, 1, n, pose) for cost, n, pose in _best_of_each_kind(landings, left)]
    while queue and len(tried) < _MOST_TRIED:
        _, depth, first, (x, y, facing) = heapq.heappop(queue)
        if (kind := int(_kinds(Places(x, y, facing), *_ALIKE))) in tried:
            continue
        tried.add(kind)
        found = alone.replace(name, at=(x, y), facing=facing).check_many(name, spread, threads=1)
        onward = Places(found.x[found.legal], found.y[found.legal], found.facing[found.legal])
        if ((left := moves_left(onward)) <= enough).any():
            return first
        for cost, _, pose in _best_of_each_kind(onward, left):
            heapq.heappush(queue, (cost + _A_MOVE * depth, depth + 1, first, pose))
    return None


def _best_of_each_kind(places: Places, left: Floats) -> Iterator[tuple[float, int, list[float]]]:
    """The cost, the number and the pose of the best few that are unlike, the best first."""
    order = np.argsort(left)
    fine, coarse = (
        order[np.unique(_kinds(places, *alike)[order], return_index=True)[1]]
        for alike in (_ALIKE, _MUCH_ALIKE)
    )
    costs = left + _CROWDING * ~np.isin(np.arange(len(left)), coarse)
    best = fine[np.argsort(costs[fine])[:_MOST_TRIED]]
    return zip(costs[best].tolist(), best.tolist(), np.array(places).T[best].tolist(), strict=True)


def _kinds(places: Places, length: float, angle: float) -> Floats:
    """A number that is the same for places that are alike."""
    cell = places.x // length * 1e6 + places.y // length
    return np.asarray(cell * 360 + (places.facing + angle / 2) % 360 // angle)
