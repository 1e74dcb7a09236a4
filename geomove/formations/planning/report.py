"""Gathering a report: each charge as planned, and in a form that a hand can lay."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from geomove.core.words import Message
from geomove.formations.model.position import Position
from geomove.formations.planning.charge import plan_charge
from geomove.formations.planning.parallel import all_done
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.report import TableReport
from geomove.formations.results.verdict import TIGHT_MM, MoveVerdict, move_of


def report(
    position: Position, charges: Sequence[MovePlan], flights: Sequence[Flight], about: str | None
) -> TableReport:
    """`about` is the side or the formation that it is narrowed to."""
    jobs = [partial(_by_hand, position, plan.verdict) for plan in charges if plan.verdict]
    by_hand = tuple(all_done(position, jobs, Message("Charges")))
    return TableReport(
        state=position.table,
        charges=tuple(charges),
        flights=tuple(flights),
        _by_hand=by_hand,
        _about=about,
    )


def _by_hand(position: Position, shortest: MoveVerdict) -> MoveVerdict:
    """The same charge with room to spare if there is one, or else the shortest itself."""
    move = move_of(shortest)
    if not shortest.turns or move.target is None:
        return shortest
    margin = TIGHT_MM / position.units.ud_mm
    roomy = plan_charge(position, move.path.mover, move.target, margin=margin)
    return roomy.verdict or shortest
