"""The rules of a move, in Shapely: one function a rule, each yielding its violations.

A rule that several links break against one formation is reported once, at the worst of them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.text import apart, counted, trimmed
from geomove.core.verdict import Violation
from geomove.formations.chain import Chain
from geomove.formations.geometry import TOLERANCE, shapes
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation

# How far from the way out a link of a flight may point.
FLIGHT_ARC = 90.0


@dataclass(frozen=True)
class Move:
    """A chain on the ground: a charge if it has a `target`, a flight if `fled` names enemies."""

    ground: Ground
    chain: Chain
    target: Formation | None = None
    fled: Collection[str] = ()

    @cached_property
    def hull(self) -> BaseGeometry:
        """A box round the links and the landed body."""
        left, bottom, right, top = self.bounds
        return shapely.box(left, bottom, right, top)

    @cached_property
    def bounds(self) -> list[float]:
        end = self.chain.end
        parts = [*self.chain.corners, *(end._pose.corners(rect) for rect in end._cover)]
        xs, ys = zip(*(corner for part in parts for corner in part), strict=True)
        return [min(xs), min(ys), max(xs), max(ys)]

    @cached_property
    def gaps(self) -> list[tuple[Formation, list[float], float]]:
        """Each formation near enough to matter, its gap from each link, and from the landing."""
        rules, chain = self.ground.rules, self.chain
        near = self.ground.neighbours(
            chain.mover, self.hull, max(rules.enemy_gap, rules.friend_gap)
        )
        if not near:
            return []
        parts, bodies = shapes([*chain.links, chain.end.body]), shapes([f.body for f in near])
        rows = shapely.distance(bodies[:, None], parts).tolist()
        return [(other, row[:-1], row[-1]) for other, row in zip(near, rows, strict=True)]

    @property
    def friends(self) -> list[tuple[Formation, list[float], float]]:
        return [entry for entry in self.gaps if entry[0].side == self.chain.mover.side]

    @property
    def enemies(self) -> list[tuple[Formation, list[float], float]]:
        return [entry for entry in self.gaps if entry[0].side != self.chain.mover.side]

    @cached_property
    def contact(self) -> BaseGeometry:
        """The part of a landed charger that must reach the target."""
        end = self.chain.end
        whole = self.ground.rules.charge_contact == "any"
        return end.body if whole else end._pose.box(end._scout(self.chain.scout))

    @cached_property
    def final_gap(self) -> float:
        assert self.target is not None
        return self.contact.distance(self.target.body)

    def waived(self, enemy: Formation) -> range:
        """The links, counted from 0, that need keep no gap from `enemy`."""
        rules, count = self.ground.rules, len(self.chain.links)
        if self.target is None:
            return range(1 if enemy.name in self.fled else 0)
        if enemy.name == self.target.name or rules.enemy_gap <= TOLERANCE:
            return range(count)
        if rules.charge_zone == "first":
            return self._near_target
        return range(0)

    @cached_property
    def _near_target(self) -> range:
        """The links from the first that is within the enemy gap of the target."""
        assert self.target is not None
        links, gap = self.chain.links, self.ground.rules.enemy_gap
        close = shapely.distance(links, self.target.body) < gap - TOLERANCE
        return range(int(close.argmax()) if close.any() else len(links), len(links))

    def link_over(self, other: Formation, gaps: list[float], links: Collection[int]) -> int | None:
        """The number of the first of those links that overlaps `other`."""
        touching = (i for i in links if i < len(gaps) and gaps[i] == 0)
        return next((i + 1 for i in touching if self.chain.cores[i].intersects(other.body)), None)


Rule = Callable[[Move], Iterator[Violation]]


def no_order(move: Move) -> Iterator[Violation]:
    if not move.chain.mover._may_move:
        yield Violation(rule="no-order", text="its order does not allow a move")


def engaged(move: Move) -> Iterator[Violation]:
    ground = move.ground
    for enemy, gap in ground.engaged(move.chain.mover):
        limit = ground.rules.engage_gap
        away = "in contact" if gap <= TOLERANCE else f"{ground.units.said(gap, limit)} away"
        text = f"it is engaged with {enemy.name}, {away}; it may only fight or flee"
        yield Violation(rule="engaged", text=text, other=enemy.name, measured=gap, limit=limit)


def too_far(move: Move) -> Iterator[Violation]:
    links, most = len(move.chain.turns), move.chain.mover.move
    if links > most:
        text = f"it lays {counted(links, 'link')}; its move is {most}"
        yield Violation(rule="too-far", text=text, step=most + 1, measured=links, limit=most)


def too_sharp(move: Move) -> Iterator[Violation]:
    most = move.ground.rules.max_turn
    for step, turn in enumerate(map(abs, move.chain.turns), 1):
        if turn > most + TOLERANCE:
            text = f"link {step} turns {apart(turn, most, 0)}°; the most is {trimmed(most)}°"
            yield Violation(rule="too-sharp", text=text, step=step, measured=turn, limit=most)


def crosses_friend(move: Move) -> Iterator[Violation]:
    for friend, gaps, _ in move.friends:
        if step := move.link_over(friend, gaps, range(len(gaps))):
            text = f"link {step} crosses {friend.name}, a friend"
            yield Violation(rule="crosses-friend", text=text, other=friend.name, step=step)


def near_enemy(move: Move) -> Iterator[Violation]:
    limit = move.ground.rules.enemy_gap
    for enemy, gaps, _ in move.enemies:
        waived = move.waived(enemy)
        bound = [link for link in range(len(gaps)) if link not in waived]
        least = min((gaps[link] for link in bound), default=limit)
        if least < limit - TOLERANCE:
            step = next(link + 1 for link in bound if gaps[link] < least + 1e-9)
            yield _too_near("near-enemy", move, enemy, least, limit, step)
        elif over := move.link_over(enemy, gaps, bound):  # where the gap is set to nothing
            text = f"link {over} crosses {enemy.name}, an enemy"
            yield Violation(rule="near-enemy", text=text, other=enemy.name, step=over)


def impassable(move: Move) -> Iterator[Violation]:
    for rock in move.ground.rocks(move.hull):
        met = shapely.intersects(rock.shape, [*move.chain.cores, move.chain.end._core])
        if met.any():
            step, part = _part(int(met.argmax()), move.chain)
            text = f"{part} overlaps {rock.name}, which is impassable"
            yield Violation(rule="impassable", text=text, other=rock.name, step=step)


def off_table(move: Move) -> Iterator[Violation]:
    def beyond(left: float, bottom: float, right: float, top: float) -> float:
        return float(max(-left, -bottom, right - move.ground.size[0], top - move.ground.size[1]))

    if beyond(*move.bounds) > TOLERANCE:
        amounts = [beyond(*part.bounds) for part in (*move.chain.links, move.chain.end.body)]
        first = next(index for index, amount in enumerate(amounts) if amount > TOLERANCE)
        step, part = _part(first, move.chain)
        text = f"{part} goes {move.ground.units.said(amounts[first], 0)} off the table"
        yield Violation(rule="off-table", text=text, step=step, measured=amounts[first], limit=0)


def ends_near_friend(move: Move) -> Iterator[Violation]:
    yield from _ends_near("ends-near-friend", move, move.friends, move.ground.rules.friend_gap)


def ends_near_enemy(move: Move) -> Iterator[Violation]:
    yield from _ends_near("ends-near-enemy", move, move.enemies, move.ground.rules.enemy_gap)


def overlaps_enemy(move: Move) -> Iterator[Violation]:
    # A charger that overlaps an enemy where it is set down has no run, and so lands there.
    stuck = move.target is not None and move.chain.run == 0
    for enemy, gaps, landed in move.enemies:
        if step := move.link_over(enemy, gaps, move.waived(enemy)):
            text = f"link {step} overlaps {enemy.name}"
            yield Violation(rule="overlaps-enemy", text=text, other=enemy.name, step=step)
        elif stuck and landed == 0 and move.chain.end._core.intersects(enemy.body):
            text = f"its body overlaps {enemy.name} where it is set down on its last link"
            yield Violation(rule="overlaps-enemy", text=text, other=enemy.name)


def falls_short(move: Move) -> Iterator[Violation]:
    assert move.target is not None
    units, limit, name = move.ground.units, move.ground.rules.engage_gap, move.target.name
    # A formation that stands still fights only if its body is engaged.
    gap = move.final_gap if move.chain.turns else move.chain.mover.body.distance(move.target.body)
    if gap >= limit - TOLERANCE:
        part = f"{_contact_word(move)} ends" if move.chain.turns else "it stands"
        shown = units.said(gap, limit if gap > limit + TOLERANCE else None)
        text = f"{part} {shown} from {name}; it must be less than {units.said(limit)} away"
        yield Violation(rule="falls-short", text=text, other=name, measured=gap, limit=limit)


def wrong_target(move: Move) -> Iterator[Violation]:
    assert move.target is not None
    ground, limit = move.ground, move.final_gap
    if limit >= ground.rules.engage_gap - TOLERANCE:
        return
    for enemy in ground.enemies(move.chain.mover, move.contact, limit):
        if (gap := move.contact.distance(enemy.body)) < limit - TOLERANCE:
            text = (
                f"{_contact_word(move)} ends {ground.units.said(gap, limit)} from {enemy.name},"
                f" nearer than {move.target.name} at {ground.units.said(limit, gap)}"
            )
            yield Violation(
                rule="wrong-target", text=text, other=enemy.name, measured=gap, limit=limit
            )


def not_shortest(move: Move, length: float, shortest: float) -> Iterator[Violation]:
    assert move.target is not None
    units, slack = move.ground.units, move.ground.rules.shortest_slack
    limit = shortest + slack
    if length > limit + TOLERANCE:
        text = (
            f"the charge is {units.said(length, limit)} long, more than {units.said(slack)}"
            f" over the shortest, of {units.said(shortest, length - slack)}"
        )
        yield Violation(
            rule="not-shortest", text=text, other=move.target.name, measured=length, limit=limit
        )


def too_short(move: Move) -> Iterator[Violation]:
    links, all_of_them = len(move.chain.turns), move.chain.mover.move
    if links < all_of_them:
        text = f"it lays {counted(links, 'link')}; a flight lays all {all_of_them}"
        yield Violation(rule="too-short", text=text, measured=links, limit=all_of_them)


def turns_back(move: Move) -> Iterator[Violation]:
    for step, angle in enumerate(map(abs, accumulate(move.chain.turns)), 1):
        if angle > FLIGHT_ARC + TOLERANCE:
            text = f"link {step} points {apart(angle, FLIGHT_ARC, 0)}° from the way out"
            text += f"; the most is {trimmed(FLIGHT_ARC)}°"
            yield Violation(
                rule="turns-back", text=text, step=step, measured=angle, limit=FLIGHT_ARC
            )


_ANY_CHAIN = (
    too_far,
    too_sharp,
    crosses_friend,
    near_enemy,
    impassable,
    off_table,
    ends_near_friend,
)
SIMPLE_MOVE: tuple[Rule, ...] = (no_order, engaged, *_ANY_CHAIN, ends_near_enemy)
CHARGE: tuple[Rule, ...] = (
    no_order,
    engaged,
    *_ANY_CHAIN,
    overlaps_enemy,
    falls_short,
    wrong_target,
)
FLIGHT: tuple[Rule, ...] = (too_short, turns_back, *_ANY_CHAIN, overlaps_enemy, ends_near_enemy)


def _ends_near(
    rule: str, move: Move, others: list[tuple[Formation, list[float], float]], limit: float
) -> Iterator[Violation]:
    for other, _, gap in others:
        if gap < limit - TOLERANCE:
            yield _too_near(rule, move, other, gap, limit)
        elif gap == 0 and move.chain.end._core.intersects(other.body):  # the gap is set to nothing
            text = f"it ends on top of {other.name}"
            yield Violation(rule=rule, text=text, other=other.name, measured=0.0, limit=limit)


def _too_near(
    rule: str,
    move: Move,
    other: Formation,
    gap: float,
    limit: float,
    step: int | None = None,
) -> Violation:
    units = move.ground.units
    what = f"link {step}" if step else "it"
    if gap <= TOLERANCE:
        deed = "runs into" if step else "lands on"
    else:
        deed = f"{'passes' if step else 'ends'} {units.said(gap, limit)} from"
    text = f"{what} {deed} {other.name}; it must keep {units.said(limit)}"
    return Violation(rule=rule, text=text, other=other.name, step=step, measured=gap, limit=limit)


def _part(index: int, chain: Chain) -> tuple[int | None, str]:
    """The step and the words for one of the links, or for the landed body after them."""
    return (index + 1, f"link {index + 1}") if index < len(chain.links) else (None, "its landing")


def _contact_word(move: Move) -> str:
    return "it" if move.ground.rules.charge_contact == "any" else "its scout"
