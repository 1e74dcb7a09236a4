"""The rules that only chains have, and the book of all that a chain is held to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.core.words import Message, listing, number
from geomove.formations.chains.move import ChainMove
from geomove.formations.chains.path import Chain
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.landscape import Patch
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.rules.allowance import Engaged, NoOrder, TooSharp
from geomove.formations.rules.book import Book
from geomove.formations.rules.charging import FallsShort, OverlapsEnemy
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.ground import Impassable, OffTable, beyond_edge, off_the_table
from geomove.formations.rules.move import Neighbour
from geomove.formations.rules.spacing import (
    CrossesFriend,
    EndsNearEnemy,
    EndsNearFriend,
    KeepsApart,
    NearEnemy,
)


class TooFar(Rule[ChainMove]):
    id, words, measures = "too-far", Message("beyond its move"), "count"

    def broken(self, move: ChainMove) -> Iterator[Violation]:
        links, most = len(move.path.turns), move.path.mover.move
        dearest = {} if move.losses else _dearest_terrain(move)
        spent = list(accumulate(dearest[n].cost if n in dearest else 1 for n in range(links)))
        if spent[-1] <= most:
            return
        text = Message.plural(
            "it lays {count} link; its move is {most}",
            "it lays {count} links; its move is {most}",
            count=links,
            most=most,
        )
        if dearest:
            text = Message.plural(
                "it lays {count} link, which counts as {spent} in {terrain}; its move is {most}",
                "it lays {count} links, which count as {spent} in {terrain}; its move is {most}",
                count=links,
                spent=spent[-1],
                terrain=listing(dict.fromkeys(dearest[n].name for n in sorted(dearest))),
                most=most,
            )
        step = next(step for step, cost in enumerate(spent, 1) if cost > most)
        yield self.violation(text, step=step, measured=spent[-1], limit=most)

    def faulty_steps(self, move: ChainMove, violation: Violation) -> list[int]:
        return list(range(violation.step or 1, len(move.path.turns) + 1))


class NoPassage(KeepsApart[ChainMove]):
    """Under `sweep`, the body must have room to slide along each link."""

    id, words = "no-passage", Message("no room for its body")

    def broken(self, move: ChainMove) -> Iterator[Violation]:
        if not move.position.rules.sweep:
            return
        position, cores = move.position, move.path.swept(TOLERANCE)
        for name, shape, links in _in_the_way(move, cores):
            if step := next((n + 1 for n in links if shape.intersects(cores[n])), None):
                text = Message("its body cannot pass {name} on link {step}", name=name, step=step)
                yield self.violation(text, other=name, step=step)
        for step, area in enumerate(move.path.swept(), 1):
            if not area.is_empty and (amount := beyond_edge(position, area.bounds)) > TOLERANCE:
                far = position.units.said(amount, 0)
                text = Message(
                    "its body goes {length} off the table on link {step}", length=far, step=step
                )
                yield self.violation(text, step=step, measured=amount, limit=0)
                return

    def spare(self, move: ChainMove) -> Iterator[Violation]:
        areas = move.path.swept() if move.position.rules.sweep else []
        rooms: list[tuple[float, int, str | None]] = [
            (-beyond_edge(move.position, area.bounds), n + 1, None)
            for n, area in enumerate(areas)
            if not area.is_empty
        ]
        for name, shape, links in _in_the_way(move, areas) if rooms else ():
            if move.target is not None and name == move.target.name:
                links = links[:-1]  # the last ends in contact
            rooms += [(shape.distance(areas[n]), n + 1, name) for n in links if areas[n].area]
        if rooms:
            room, step, other = min(rooms, key=lambda entry: entry[0])
            gap = move.position.units.said(room := max(room, 0.0))
            text = Message("its body has {gap} to spare on link {step}", gap=gap, step=step)
            yield self.violation(text, other=other, step=step, measured=room, limit=0)

    def culprit(self, move: ChainMove, violation: Violation) -> BaseGeometry:
        return move.path.swept()[(violation.step or 1) - 1]

    def obstacle(self, move: ChainMove, violation: Violation) -> BaseGeometry:
        if violation.other is None:
            return off_the_table(move.position, self.culprit(move, violation))
        return move.position.obstacle(violation.other)


class RunsIntoEnemy(OverlapsEnemy[ChainMove]):
    """Nor may a charger's body overlap one, as it is set down on its last link and slides."""

    def overlap(self, move: ChainMove, near: Neighbour) -> Violation | None:
        if crossing := super().overlap(move, near):
            return crossing
        # A charger that overlaps an enemy where it is set down has no run, and so lands there.
        stuck = move.target is not None and move.path.run == 0 and near.landed == 0
        if not (stuck and footprint(move.path.end).core.intersects(near.formation.body)):
            return None
        name = near.formation.name
        text = Message("its body overlaps {name} where it is set down on its last link", name=name)
        return self.violation(text, other=name)

    def spare(self, move: ChainMove) -> Iterator[Violation]:
        yield from super().spare(move)
        if move.target is not None:
            yield from self._sliding(move, move.path)

    def _sliding(self, move: ChainMove, chain: Chain) -> Iterator[Violation]:
        """The body's room: from the target as it is set down, and from other enemies throughout."""
        set_down, said = chain.slid(0), move.position.units.said
        shape = footprint(set_down)
        strips = [shape.pose.box(r._replace(front=r.front + chain.run)) for r in shape.cover]
        sliding = shapely.union_all(strips)
        for enemy in move.position.enemies(set_down, sliding, move.lookout):
            name = enemy.name
            if enemy == move.target:
                gap = set_down.body.distance(enemy.body)
                text = Message("its body is set down {gap} from {name}", gap=said(gap), name=name)
            else:
                gap = sliding.distance(enemy.body)
                text = Message("its body slides {gap} from {name}", gap=said(gap), name=name)
            yield self.violation(text, other=name, measured=gap, limit=0.0)


class EndsShort(FallsShort[ChainMove]):
    """A charger must end engaged with its target: by its scout, or by any of its body."""

    def culprit(self, move: ChainMove, violation: Violation) -> BaseGeometry:
        return move.contact if move.path.turns else super().culprit(move, violation)

    def gap(self, move: ChainMove) -> float:
        return move.final_gap

    def in_words(self, move: ChainMove, **values: str) -> str:
        if move.position.rules.charge_contact == "any":
            return Message("it ends {gap} from {name}; it must be less than {limit} away", **values)
        return Message(
            "its scout ends {gap} from {name}; it must be less than {limit} away", **values
        )


class WrongTarget(Rule[ChainMove]):
    id, words = "wrong-target", Message("nearer another enemy")

    def broken(self, move: ChainMove) -> Iterator[Violation]:
        if move.final_gap >= move.position.rules.engage_gap - TOLERANCE:
            return
        blamed = set()
        for by_body, name, gap, limit in _rivals(move):
            if gap < limit - TOLERANCE and name not in blamed:
                blamed.add(name)
                values = _compared(move, name, gap, limit)
                if by_body:
                    text = Message(
                        "it ends {gap} from {name}, nearer than {target} at {limit}", **values
                    )
                else:
                    text = Message(
                        "its scout ends {gap} from {name}, nearer than {target} at {limit}",
                        **values,
                    )
                yield self.violation(text, other=name, measured=gap, limit=limit)

    def spare(self, move: ChainMove) -> Iterator[Violation]:
        for _, name, gap, limit in _rivals(move):
            values = _compared(move, name, gap, limit)
            text = Message("it ends {limit} from {target}, and {gap} from {name}", **values)
            yield self.violation(text, other=name, measured=gap, limit=limit)

    def culprit(self, move: ChainMove, violation: Violation) -> BaseGeometry:
        gap = move.contact.distance(move.position.outline(violation.other or ""))
        return move.contact if gap == violation.measured else move.path.end.body


class NotShortest(Rule[ChainMove]):
    id, words = "not-shortest", Message("not the shortest way")

    def broken(self, move: ChainMove) -> Iterator[Violation]:
        assert move.target is not None
        said, slack = move.position.units.said, move.position.rules.shortest_slack
        length, limit = move.length, move.shortest + slack
        if length > limit + TOLERANCE:
            text = Message(
                "the charge is {length} long, more than {slack} over the shortest, of {shortest}",
                length=said(length, limit),
                slack=said(slack),
                shortest=said(move.shortest, length - slack),
            )
            yield self.violation(text, other=move.target.name, measured=length, limit=limit)

    def obstacle(self, move: ChainMove, violation: Violation) -> None:
        return None


class TooShort(Rule[ChainMove]):
    id, words, measures = "too-short", Message("stops too soon"), "count"

    def broken(self, move: ChainMove) -> Iterator[Violation]:
        links, all_of_them = len(move.path.turns), move.path.mover.move
        if links < all_of_them:
            text = Message.plural(
                "it lays {count} link; a flight lays all {move}",
                "it lays {count} links; a flight lays all {move}",
                count=links,
                move=all_of_them,
            )
            yield self.violation(text, measured=links, limit=all_of_them)


class TurnsBack(Rule[ChainMove]):
    id, words, measures = "turns-back", Message("too far from the way out"), "angle"

    def broken(self, move: ChainMove) -> Iterator[Violation]:
        most = move.position.rules.flight_arc
        for step, angle in enumerate(map(abs, accumulate(move.path.turns)), 1):
            if angle > most + TOLERANCE:
                text = Message(
                    "link {step} points {angle}° from the way out; the most is {most}°",
                    step=step,
                    angle=number(angle, 0, limit=most),
                    most=most,
                )
                yield self.violation(text, step=step, measured=angle, limit=most)


class NotStraight(Rule[ChainMove]):
    """It is asked only about a flight that passed over a straight way out which is legal."""

    id, words = "not-straight", Message("it could flee straight")

    def broken(self, move: ChainMove) -> Iterator[Violation]:
        yield self.violation(Message("the straight way out is open"))


def _dearest_terrain(move: ChainMove) -> dict[int, Patch]:
    """For each link that overlaps slow terrain, counted from 0, the piece that costs most."""
    position, dearest = move.position, {}
    if position.landscape.has_costs:
        slow = position.slow_terrain(move.path.mover, move.window)
        for piece in sorted(slow, key=lambda piece: piece.cost):
            overlaps = move.path.overlaps(position.landscape.prepared(piece))
            dearest.update(dict.fromkeys(overlaps.nonzero()[0].tolist(), piece))
    return dearest


def _in_the_way(
    move: ChainMove, areas: list[BaseGeometry]
) -> Iterator[tuple[str, BaseGeometry, range]]:
    """Each piece near the swept `areas`: its name, its shape, and the links on which it counts."""

    def links(other: Formation) -> range:
        fled = move.losses is not None and other.name in move.losses.engaged
        return range(int(fled), len(areas))

    position = move.position
    window = shapely.GeometryCollection(areas).envelope
    if window.is_empty:
        return
    window = window.buffer(move.lookout, join_style="mitre") if move.lookout else window
    for other in position.neighbours(move.path.mover, window, 0):
        yield other.name, other.body, links(other)
    for rock in position.rocks(window):
        yield rock.name, position.landscape.prepared(rock), range(len(areas))


def _rivals(move: ChainMove) -> Iterator[tuple[bool, str, float, float]]:
    """For each other enemy near the landing: its name, its gap, and the target's gap.

    They are measured from the scout, from the body (True), or from each, as the rules say.
    """
    assert move.target is not None
    position, body = move.position, move.path.end.body
    rules, parts = position.rules, {position.rules.charge_contact == "any": move.contact}
    for by_body, part in (parts | ({True: body} if rules.first_met == "body" else {})).items():
        limit = part.distance(move.target.body)
        for enemy in position.enemies(move.path.mover, part, limit + move.lookout):
            if enemy.name != move.target.name:
                yield by_body, enemy.name, part.distance(enemy.body), limit


def _compared(move: ChainMove, name: str, gap: float, limit: float) -> dict[str, str]:
    assert move.target is not None
    said, target = move.position.units.said, move.target.name
    return {"name": name, "gap": said(gap, limit), "target": target, "limit": said(limit, gap)}


_START = (NoOrder(), Engaged(Message("it may only fight or flee")))
_GROUND = (Impassable(), OffTable(), NoPassage())
_WAY = (TooFar(), TooSharp(), CrossesFriend(), NearEnemy(), *_GROUND, EndsNearFriend())

BOOK = Book(
    ChainMove,
    entries={
        "move": (*_START, *_WAY, EndsNearEnemy()),
        "charge": (*_START, *_WAY, RunsIntoEnemy(), EndsShort(), WrongTarget()),
        "flight": (TooShort(), TurnsBack(), *_WAY, RunsIntoEnemy(), EndsNearEnemy()),
    },
    comparing={"charge": (NotShortest(),), "flight": (NotStraight(),)},
)
