"""Warnings of what a table allows, but its author is unlikely to have meant."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import fields

import shapely

from geomove.core.errors import keyword, warn
from geomove.core.text import listed, trimmed
from geomove.formations.model.geometry import with_area
from geomove.formations.model.landscape import CROSSINGS, WATER
from geomove.formations.model.position import Position, motion_class
from geomove.formations.model.rulings import MOTIONS, Rules
from geomove.formations.model.terrain import Terrain


def warn_of_idle_switches(position: Position, given: Container[str] | None = None) -> None:
    """Warn of the switches that are set, but that the table's motion never reads.

    If some are `given`, it is only of those.
    """
    rules, own = position.rules, position.motion.switches
    usual = {field.name: field.default for field in fields(Rules)}
    readers: dict[tuple[str, ...], list[str]] = {}
    for switch in (key for key in usual if getattr(rules, key) != usual[key] and key not in own):
        motions = tuple(name for name in MOTIONS if switch in motion_class(name).switches)
        if motions and (given is None or switch in given):
            readers.setdefault(motions, []).append(switch)
    for motions, switches in readers.items():
        warn(
            f"the {rules.motion!r} motion takes no notice of {listed(map(repr, switches), 'or')}."
            f" Leave that out of the rules, or set motion to {listed(map(repr, motions), 'or')}"
        )


def warn_of_assumed_ud(position: Position) -> None:
    """For a table that does not say how long a UD is: warn if its moves look like real lengths."""
    units = position.units
    # Nobody takes a move of 5 for millimetres, or for feet.
    if position.motion.move_is_length and units.unit in ("in", "cm"):
        one_unit = round(units.to_ud(units.ud_mm), 6)
        warn(
            f"the unit is {units.unit!r}, but 'move' and the rules' gaps and dice are in UD of"
            f" {trimmed(units.ud_mm)} mm, so a move of 5 is {trimmed(units.from_ud(5), 1)}"
            f" {units.unit}. To make a UD 1 {units.unit}, add ud_mm = {trimmed(one_unit)} beside"
            f" 'unit' (for a roster, {keyword('ud_mm', one_unit)}); to keep it as it is,"
            f" give {trimmed(units.ud_mm)}"
        )


def warn_of_crossings(position: Position, pieces: Iterable[Terrain]) -> None:
    """Warn of each ford among `pieces` that is dry, and each road that no crossing carries over."""
    landscape = position.landscape
    for piece in pieces:
        if piece.kind == "ford" and landscape.ground(piece).is_empty:
            warn(
                f"the ford {piece.name!r} lies on dry ground, so does nothing."
                f" Move it onto a river or a lake"
            )
        for water in landscape.overlapping(piece.shape, WATER) if piece.kind == "road" else ():
            stretches = shapely.get_parts(with_area(piece.shape & water.shape))
            if not all(any(landscape.overlapping(wet, CROSSINGS)) for wet in stretches):
                warn(
                    f"the road {piece.name!r} runs into {water.name!r} with no crossing."
                    f" Add a bridge or a ford there"
                )
