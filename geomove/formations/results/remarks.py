"""What a player should know of a legal charge: whom it meets, and how tight it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from geomove.core.verdict import Violation
from geomove.core.words import Message, broken_rule, listing, quantity, valued
from geomove.formations.model.contacts import Contact, edge_of
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.units import Units
from geomove.formations.rules.move import Move

# With less than this to spare, a hand cannot be sure of laying a move.
TIGHT_MM = 1.0


def contacts_met(contacts: Sequence[Contact]) -> str:
    return listing(edge_of(contact.name, contact.edge) for contact in contacts)


def on_contacts(move: Move) -> Iterator[str]:
    # The words for a charge that is aligned already name one edge.
    if len(move.contacts) > (1 if move.position.motion.aligns else 0):
        met = contacts_met(move.contacts)
        if halters := move.halted_by():
            yield Message("it meets {edges}, halted by {names}", edges=met, names=listing(halters))
        else:
            yield Message("it meets {edges}", edges=met)


def is_tight(units: Units, margin: float) -> bool:
    return margin + TOLERANCE < TIGHT_MM / units.ud_mm


def in_mm(units: Units, margin: float) -> str:
    """A margin as a hand feels it. It is rounded down, and stands for its value in UD."""
    return valued(quantity(int((margin + TOLERANCE) * units.ud_mm * 10) / 10, "mm", 1), margin)


def on_margin(units: Units, margin: float, tightest: Violation) -> str:
    values = {"margin": in_mm(units, margin), "where": broken_rule(tightest.rule, tightest.text)}
    if is_tight(units, margin):
        return Message("it is tight, with {margin} to spare: {where}", **values)
    return Message("it has {margin} to spare", margin=values["margin"])
