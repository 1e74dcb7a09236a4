"""The rules of a shot. A charge by wheels or pivots is declared under the same two of sight."""

from __future__ import annotations

from collections.abc import Iterator

import shapely

from geomove.core.verdict import Violation
from geomove.core.words import Message, listing
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import Formation
from geomove.formations.model.sight import View


def broken_by_shot(view: View, target: Formation) -> Iterator[Violation]:
    """Every rule that the viewer breaks by shooting at `target`, the slowest to test last."""
    position, shooter = view.position, view.viewer
    if shooter.order is not None and "shoot" not in shooter.order:
        yield Violation(rule="no-order", text=Message("its order does not allow a shot"))
    for formation in (shooter, target):
        if enemies := [enemy.name for enemy, _ in position.engaged(formation)]:
            text = Message(
                "{name} is engaged with {others}", name=formation.name, others=listing(enemies)
            )
            yield Violation(rule="engaged", text=text, other=formation.name)
    distance, most, said = shot_distance(shooter, target), shooter.range or 0, position.units.said
    if distance > most + TOLERANCE:
        text = Message(
            "it is {gap} from {name}; its range is {range}",
            gap=said(distance, most), name=target.name, range=said(most),
        )  # fmt: skip
        yield Violation(
            rule="out-of-range", text=text, other=target.name, measured=distance, limit=most
        )
    yield from out_of_arc(view, target.name)
    yield from out_of_sight(view, target.name)


def shot_distance(shooter: Formation, target: Formation) -> float:
    return target.body.distance(shapely.Point(shooter.at))


def out_of_arc(view: View, name: str) -> Iterator[Violation]:
    if view.in_arc.is_empty:
        text = Message("no part of {name} is in its front arc", name=name)
        yield Violation(rule="out-of-arc", text=text, other=name)


def out_of_sight(view: View, name: str) -> Iterator[Violation]:
    if not view.in_arc.is_empty and view.seen.is_empty:
        text = Message(
            "it cannot see {name} past {screens}", name=name, screens=listing(view.shadows)
        )
        yield Violation(rule="out-of-sight", text=text, other=name)
