"""The rules that a charge adds."""

from __future__ import annotations

from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.chains.path import Chain
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import footprint
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.move import Move
from geomove.formations.rules.spacing import KeepsApart


class OverlapsEnemy(KeepsApart):
    id, words = "overlaps-enemy", Message("overlaps an enemy")

    def broken(self, move: Move) -> Iterator[Violation]:
        path = move.path
        # A charger that overlaps an enemy where it is set down has no run, and so lands there.
        stuck = move.target is not None and isinstance(path, Chain) and path.run == 0
        for near in move.enemies:
            enemy = near.formation
            if step := move.first_overlap(near, move.waived(enemy)):
                text = Message("{step} overlaps {name}", step=path.step_name(step), name=enemy.name)
                yield self.violation(text, other=enemy.name, step=step)
            elif stuck and near.landed == 0 and footprint(path.end).core.intersects(enemy.body):
                text = Message(
                    "its body overlaps {name} where it is set down on its last link",
                    name=enemy.name,
                )
                yield self.violation(text, other=enemy.name)

    def spare(self, move: Move) -> Iterator[Violation]:
        path = move.path
        for enemy, gaps, _ in move.enemies:
            parts = list(move.waived(enemy))
            if enemy == move.target:  # the last step ends in contact
                parts = [part for part in parts if part in path.before_contact]
            yield from self.passing(move, enemy.name, gaps, parts, 0.0)
        if move.target is not None and isinstance(path, Chain):
            yield from self._sliding(move, path)

    def _sliding(self, move: Move, chain: Chain) -> Iterator[Violation]:
        """The body's room: from the target as it is set down, and from other enemies throughout."""
        set_down, said = chain.slid(0), move.position.units.said
        shape = footprint(set_down)
        lanes = [shape.pose.box(r._replace(front=r.front + chain.run)) for r in shape.cover]
        sliding = shapely.union_all(lanes)
        for enemy in move.position.enemies(set_down, sliding, move.lookout):
            name = enemy.name
            if enemy == move.target:
                gap = set_down.body.distance(enemy.body)
                text = Message("its body is set down {gap} from {name}", gap=said(gap), name=name)
            else:
                gap = sliding.distance(enemy.body)
                text = Message("its body slides {gap} from {name}", gap=said(gap), name=name)
            yield self.violation(text, other=name, measured=gap, limit=0.0)


class FallsShort(Rule[Move]):
    id, words = "falls-short", Message("falls short")

    def broken(self, move: Move) -> Iterator[Violation]:
        if _gap_to_target(move) >= move.position.rules.engage_gap - TOLERANCE:
            yield from self.spare(move)

    def spare(self, move: Move) -> Iterator[Violation]:
        assert move.target is not None
        said, limit = move.position.units.said, move.position.rules.engage_gap
        gap, name = _gap_to_target(move), move.target.name
        shown = said(gap, limit if abs(gap - limit) > TOLERANCE else None)
        values = {"gap": shown, "name": name, "limit": said(limit)}
        if not move.path.turns:
            text = Message(
                "it stands {gap} from {name}; it must be less than {limit} away", **values
            )
        elif move.position.rules.charge_contact == "any":
            text = Message("it ends {gap} from {name}; it must be less than {limit} away", **values)
        else:
            text = Message(
                "its scout ends {gap} from {name}; it must be less than {limit} away", **values
            )
        yield self.violation(text, other=name, measured=gap, limit=limit)

    def culprit(self, move: Move, violation: Violation) -> BaseGeometry:
        return move.contact if move.path.turns else move.path.mover.body


class WrongTarget(Rule[Move]):
    id, words = "wrong-target", Message("nearer another enemy")

    def broken(self, move: Move) -> Iterator[Violation]:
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

    def spare(self, move: Move) -> Iterator[Violation]:
        for _, name, gap, limit in _rivals(move):
            values = _compared(move, name, gap, limit)
            text = Message("it ends {limit} from {target}, and {gap} from {name}", **values)
            yield self.violation(text, other=name, measured=gap, limit=limit)

    def culprit(self, move: Move, violation: Violation) -> BaseGeometry:
        gap = move.contact.distance(move.position.outline(violation.other or ""))
        return move.contact if gap == violation.measured else move.path.end.body


class NotShortest(Rule[Move]):
    id, words = "not-shortest", Message("not the shortest way")

    def broken(self, move: Move) -> Iterator[Violation]:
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

    def obstacle(self, move: Move, violation: Violation) -> None:
        return None


def _gap_to_target(move: Move) -> float:
    assert move.target is not None
    # A formation that stands still fights only if its body is engaged.
    return move.final_gap if move.path.turns else move.path.mover.body.distance(move.target.body)


def _rivals(move: Move) -> Iterator[tuple[bool, str, float, float]]:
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


def _compared(move: Move, name: str, gap: float, limit: float) -> dict[str, str]:
    assert move.target is not None
    said, target = move.position.units.said, move.target.name
    return {"name": name, "gap": said(gap, limit), "target": target, "limit": said(limit, gap)}
