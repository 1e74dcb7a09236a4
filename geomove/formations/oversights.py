"""Warnings of what a table allows, but its author is unlikely to have meant."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import fields

from geomove.core.errors import warn
from geomove.core.text import listed, trimmed
from geomove.formations.model.position import Position, motion_class
from geomove.formations.model.rulings import MOTIONS, Rules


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
        warn(
            f"the unit is {units.unit!r}, but 'move' and the rules' gaps and dice are in UD of"
            f" {trimmed(units.ud_mm)} mm, so a move of 5 is {trimmed(units.from_ud(5), 1)}"
            f" {units.unit}. To make a UD 1 {units.unit}, add ud_mm ="
            f" {trimmed(units.to_ud(units.ud_mm))} beside 'unit'; to keep it as it is,"
            f" add ud_mm = {trimmed(units.ud_mm)}"
        )
