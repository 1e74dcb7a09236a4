"""Search and proof together: the best move for each goal, or the certainty that there is none.

Each of `solve`'s passes is dearer than the one before, and is made only if there may be a gain.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from geomove.formations.model.geometry import Floats, Pose
from geomove.formations.model.path import Turns
from geomove.formations.search.guides import Guide
from geomove.formations.search.polishing import BEATEN, Effort, descended, mended, polished
from geomove.formations.search.pool import PENALTY_LOW, SAFE, Pool, joined
from geomove.formations.search.proofs import prove
from geomove.formations.search.space import Goal, tried

# A first look is brief, and settles most questions on open ground.
_FIRST_LOOK = (Effort(parents=24, brood=24, rounds=3),)
# Later looks begin with many parents, since it is not yet clear which will do best.
_OTHER_WAYS = (Effort(parents=32, brood=24, rounds=3),)
_SECOND_LOOK = (Effort(parents=48, brood=24, rounds=3), Effort(parents=20, brood=40, rounds=5))
_WIDE_LOOK = (
    Effort(parents=128, brood=24, rounds=3),
    Effort(parents=48, brood=32, rounds=4),
    Effort(parents=16, brood=64, rounds=4),
)
_FROM_LEADS = (Effort(parents=48, brood=32, rounds=5),)
# The last hundredths of a UD.
_FINISH = (Effort(parents=3, brood=96, rounds=3, extra_rounds=20),)
# How far a move is above the floor. Below the first it is good enough, below the second there is
# no room for another way, and above the third it is awkward.
_NEAR_ENOUGH, _DETOUR, _AWKWARD = 0.04, 0.25, 1.0
# A long move that winds has many cheap variants that cut a corner and can never be mended. So if
# a row has more columns than this, and the best is this far above the floor, the moves with less
# excess than this are also followed apart from the rest.
_SHORT_ROW, _WINDING, _NEARLY_LEGAL = 6, 0.3, 0.01
# A first look has this many times less breadth than a second, and a wide look this many more.
_WIDENING = 3
# An early proof gets one part in so many of the budget. Most that succeed need no more.
_EARLY_PROOF_SHARE = 10
# So many of the nearest misses are enough to say what is in the way.
_MISSES = 3


class Candidate(NamedTuple):
    """One move of a search: that `number` in its `pool`."""

    cost: float
    goal: Goal
    pool: Pool
    number: int

    @property
    def row(self) -> Floats:
        row: Floats = self.pool.rows[self.number]
        return row

    @property
    def landing(self) -> Pose:
        pool, number = self.pool, self.number
        return Pose(pool.x.item(number), pool.y.item(number), pool.facing.item(number))

    @property
    def turns(self) -> Turns:
        return self.goal.space.turns(self.row)

    @property
    def scout(self) -> str:
        return self.goal.judge.scout


@dataclass
class Search:
    """The best moves so far for one goal. If none is legal, whether that is `proved`."""

    goal: Goal
    pool: Pool
    proved: bool = False

    def candidates(self, rows: np.ndarray, costs: Floats) -> list[Candidate]:
        pairs = zip(costs[rows].tolist(), rows.tolist(), strict=True)
        return [Candidate(cost, self.goal, self.pool, row) for cost, row in pairs]

    def polish(
        self, efforts: Sequence[Effort], more: Floats | None = None, step: float = 12
    ) -> None:
        """Polish the pool, with `more` rows that are first varied by `step` degrees."""
        if more is not None and len(more):
            self.pool = joined([self.pool, tried(self.goal, more, step)])
        self.pool = polished(self.goal, self.pool, efforts)

    def descend(self, effort: Effort, to_beat: float = math.inf) -> None:
        self.pool = descended(self.goal, self.pool, effort, to_beat)

    def mend(self, to_beat: float) -> None:
        effort = _clouds(self.goal, count=4)._replace(rounds=5 * self.goal.space.width, step=10)
        self.pool = mended(self.goal, self.pool, effort, to_beat)


def solve(
    goals: Sequence[Goal],
    budget: int,
    breadth: int,
    guide: Guide | None = None,
    any_will_do: bool = False,
    floors: Callable[[float], Sequence[float]] | None = None,
) -> list[Search]:
    """A search for each goal. The goals compete, so only the best is sure to be finished.

    A proof may test `budget` boxes, and guesses are made in proportion to `breadth`. The `guide`
    shows the ways round the obstacles. If `any_will_do`, the first search to hold a legal move may
    be given alone. A move near a goal's floor ends its search, and `floors` may raise them all,
    given the cost of some legal move.
    """
    searches, floor = (
        _first_look(goals, breadth, any_will_do),
        min((goal.floor for goal in goals), default=0.0),
    )
    least = _least(searches)
    if any_will_do and least < math.inf:
        return searches
    if least == math.inf and _all_proved(searches, budget // _EARLY_PROOF_SHARE):
        return searches
    raised = floors(least) if floors and least < math.inf else [goal.floor for goal in goals]
    unsettled, detouring = (
        [each for each, low in zip(searches, raised, strict=True) if least > low + more]
        for more in (_NEAR_ENOUGH, _DETOUR)
    )
    for search in _look_again(detouring, least, breadth, floor, guide):
        if any_will_do and search.pool.legal:
            return [search]
    if _least(searches) == math.inf:
        _prove_or_follow_leads(searches, budget)
    if not any_will_do:
        _finish(
            searches,
            unsettled if _least(searches) > min(raised, default=0.0) + _NEAR_ENOUGH else (),
        )
    return searches


def legal_moves(searches: Iterable[Search]) -> list[Candidate]:
    """Every legal move found, the cheapest first."""
    found = [
        move
        for each in searches
        for move in each.candidates(np.flatnonzero(each.pool.excess <= SAFE), each.pool.cost)
    ]
    return sorted(found, key=lambda move: move.cost)


def nearest_misses(searches: Iterable[Search]) -> list[Candidate]:
    """The moves that fail by least, each with that excess as its cost."""
    misses = [
        move
        for each in searches
        for move in each.candidates(
            each.pool.excess.argsort(kind="stable")[:_MISSES], each.pool.excess
        )
    ]
    return sorted(misses, key=lambda move: move.cost)[:_MISSES]


def _least(searches: Iterable[Search]) -> float:
    return min((search.pool.least for search in searches), default=math.inf)


def _first_look(goals: Sequence[Goal], breadth: int, any_will_do: bool) -> list[Search]:
    """The goal with the lowest floor goes first, since its moves may leave the others no hope."""
    searches: dict[int, Search] = {}
    for number, goal in sorted(enumerate(goals), key=lambda pair: pair[1].floor):
        least = _least(searches.values())
        if goal.floor > least:
            searches[number] = Search(goal, tried(goal, np.zeros((1, goal.space.width))))
            continue
        search = Search(goal, goal.space.guesses(goal, breadth // _WIDENING, least + BEATEN))
        if not (any_will_do and search.pool.legal) and _may_win(search.pool, least):
            search.polish(_FIRST_LOOK)
        if any_will_do and search.pool.legal:
            return [search]
        searches[number] = search
    return [searches[number] for number in range(len(goals))]


def _all_proved(searches: Sequence[Search], budget: int) -> bool:
    for search in searches:
        search.proved = prove(search.goal, budget).proved
        if not search.proved:
            return False
    return True


def _look_again(
    searches: Sequence[Search], least: float, breadth: int, floor: float, guide: Guide | None
) -> Iterator[Search]:
    """Each search that is not proved, after a wider look at the moves that could beat `least`."""
    ways, lines = None, []
    if searches and guide and least > floor + _AWKWARD:
        longest = searches[0].goal.longest_way(least)
        ways = guide.ways(longest)
        lines = guide.lines(ways, longest)
    for search in searches:
        if search.proved:
            continue
        search.goal = goal = replace(search.goal, ways=ways)
        space, awkward = goal.space, least > floor + _AWKWARD
        wide = awkward and goal.widens
        wider = space.guesses(goal, breadth * (_WIDENING if wide else 1), least)
        search.pool = joined([search.pool, wider])
        least = min(least, wider.least)
        if awkward or space.fits_exactly:
            exact = space.exact_guesses(goal, breadth // _WIDENING, least)
            search.pool = joined([search.pool, *exact])
        # Polishing would drop a move that fails by a hair for a cheaper one that cannot be mended.
        search.mend(least := min(least, search.pool.least))
        sound = search.pool.take(np.flatnonzero(search.pool.excess < _NEARLY_LEGAL))
        following = space.following(lines) if lines else None
        search.polish(_WIDE_LOOK if wide else _SECOND_LOOK if awkward else _OTHER_WAYS, following)
        least = min(least, search.pool.least)
        if space.width > _SHORT_ROW and _WINDING < least - floor < math.inf:
            _follow_apart(search, sound, least)
        least = min(least, search.pool.least)
        yield search


def _follow_apart(search: Search, moves: Pool, to_beat: float) -> None:
    """Improve some `moves` on their own, where cheaper ones cannot crowd them out."""
    if len(moves.cost) and _may_win(search.pool, to_beat):
        apart = Search(search.goal, moves)
        apart.polish(_SECOND_LOOK)
        apart.descend(_clouds(search.goal, count=10), to_beat)
        search.pool = joined([search.pool, apart.pool])


def _prove_or_follow_leads(searches: Sequence[Search], budget: int) -> None:
    """The boxes that a proof cannot discard are just where a legal move would be."""
    for search in searches:
        if budget and not search.proved:
            search.proved, leads = prove(search.goal, budget)
            if not search.proved:
                search.polish(_FROM_LEADS, leads, step=3)
                search.descend(_clouds(search.goal, count=16))
                search.mend(math.inf)
                budget //= 4  # the whole can no longer be proved, so the rest is only for leads


def _finish(searches: Sequence[Search], unsettled: Sequence[Search]) -> None:
    """Take the searches that may yet win as far down as they go."""
    for search in unsettled:
        if (least := _least(searches)) < math.inf and _may_win(search.pool, least):
            search.descend(_clouds(search.goal, count=10), least)
            search.mend(_least(searches))
    for search in searches:
        if search.pool.least < _least(searches) + BEATEN / 4:
            search.pool = joined([polished(search.goal, search.pool, _FINISH), search.pool])


def _may_win(pool: Pool, to_beat: float) -> bool:
    """Illegal moves count too: the best may still need mending while a dearer one is legal."""
    return bool((pool.cost + PENALTY_LOW * pool.excess).min() < to_beat + 2 * BEATEN)


def _clouds(goal: Goal, count: int) -> Effort:
    """A cloud needs more members, and more rounds, to learn its shape in more columns."""
    columns = goal.space.width
    brood = max(48, 12 * columns)
    return Effort(parents=count, brood=brood, rounds=3 * columns, extra_rounds=6 * columns, step=7)
