"""Who can charge whom, and what each flight would cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from geomove.core.results import Report
from geomove.core.sheet import Sheet
from geomove.core.words import Message, joined, lines, listing, number, valued
from geomove.formations.model.position import position_of
from geomove.formations.results.flight import Flight, flight_move, losses_of
from geomove.formations.results.plan import MovePlan, refusal
from geomove.formations.results.verdict import MoveVerdict, contacts_met, in_mm, is_tight, move_of

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

_CHARGER, _TARGET = Message("charger"), Message("target")
_EDGE = Message.within("of a formation", "edge")
_ROOM = (Message("margin"), Message("also meets"))
_CHARGES = (
    _CHARGER,
    _TARGET,
    Message("length"),
    Message.within("of a chain", "turns"),
    _EDGE,
    *_ROOM,
)
_ALIGNED = (_CHARGER, _TARGET, _EDGE, Message("odds"), Message("length"), Message("how"), *_ROOM)
_BLOCKED = (_CHARGER, _TARGET, Message("status"), Message("why"))
_FLIGHTS = (
    Message("formation"),
    Message.within("fleeing", "from"),
    _EDGE,
    Message("bases lost"),
    Message("panic"),
    Message("then"),
)
# The words for the ids that a sheet's records hold.
_IDS = {
    "impossible": Message("impossible"),
    "not-found": Message("not-found"),
    "front": Message.within("of a formation", "front"),
    "rear": Message.within("of a formation", "rear"),
    "left": Message.within("of a formation", "left"),
    "right": Message.within("of a formation", "right"),
}


@dataclass(frozen=True, kw_only=True, repr=False)
class TableReport(Report):
    """The plan of each pair in range, and the flight of each formation that is engaged."""

    charges: tuple[MovePlan, ...]
    flights: tuple[Flight, ...]
    # Each charge that is found, in the form to lay, if that is not the plan's own.
    _by_hand: tuple[MoveVerdict, ...] = ()
    _about: str | None = None  # the side or formation that it is narrowed to

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        motion = position_of(self.state).motion
        columns: tuple[str, ...]
        columns, row = (_ALIGNED, self._aligned) if motion.aligns else (_CHARGES, self._charge)
        found = tuple(map(row, filter(None, self.charges), self._laid))
        if any(notes := [_notes(laid) for laid in self._laid]):
            columns = (*columns, Message("notes"))
            found = tuple((*cells, note) for cells, note in zip(found, notes, strict=True))
        # One row for all the targets that a charger is kept from for the same reason.
        targets: dict[tuple[str, str, str], list[str]] = {}
        for plan in (plan for plan in self.charges if not plan.found):
            targets.setdefault((plan.name, plan.status, plan.reason), []).append(str(plan.target))
        blocked = tuple(
            (name, joined(names), _worded(status), reason)
            for (name, status, reason), names in targets.items()
        )
        sheets = (
            Sheet(Message("Charges"), columns, found),
            Sheet(Message("In range, but no charge"), _BLOCKED, blocked),
            Sheet(Message("Flights"), _FLIGHTS, tuple(map(self._flight, self.flights))),
        )
        nothing = Sheet(Message("Charges and flights: no enemy is in range of another"), (), ())
        if self._about is not None:
            title = Message("Charges and flights of {name}: no enemy is in range", name=self._about)
            nothing = Sheet(title, (), ())
        if not motion.flees:
            nothing = Sheet(Message("Charges: no enemy is in range"), (), ())
        return tuple(sheet for sheet in sheets if sheet.rows) or (nothing,)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "charges": [plan.to_dict() for plan in self.charges],
            "flights": [flight.to_dict() for flight in self.flights],
        }

    @property
    def _laid(self) -> tuple[MoveVerdict, ...]:
        return self._by_hand or tuple(plan.verdict for plan in self.charges if plan.verdict)

    def _charge(self, plan: MovePlan, laid: MoveVerdict) -> tuple[str, ...]:
        """The length is the shortest, which the form to lay may exceed by the slack."""
        length = position_of(self.state).units.said(plan.length or 0)
        return plan.name, str(plan.target), length, _how(laid), _edge(laid), *_room(laid)

    def _aligned(self, plan: MovePlan, laid: MoveVerdict) -> tuple[str, ...]:
        """A charge that is aligned, with its odds."""
        move = move_of(laid)
        odds, length = move.odds_in_words(), move.position.units.said(move.length)
        return plan.name, str(plan.target), _edge(laid), odds, length, _how(laid), *_room(laid)

    def _flight(self, flight: Flight) -> tuple[str, ...]:
        if (move := flight_move(flight)) is not None:
            fate = Message("gets away by {turns}", turns=move.path.said())
        elif flight.status == "not-found":
            fate = Message("destroyed (no-way-out, not proved)")
        elif flight.reason == "no-way-out":
            fate = Message("destroyed (no-way-out, proved)")
        else:
            fate = Message("destroyed (no-survivors)")
        costs = number(flight.removed), number(flight.panic)
        return flight.name, flight.threat, _worded(flight.edge), *costs, fate

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.report import draw_report

        charges = [move_of(verdict) for verdict in self._laid]
        blocked = {(p.name, str(p.target)): refusal(p) for p in self.charges if not p.found}
        flights = [(losses_of(flight), flight_move(flight)) for flight in self.flights]
        position, about = position_of(self.state), self._about
        remarks = draw_report(canvas, position, charges, blocked, flights, about)
        flees = position.motion.flees
        title = Message("Charges and flights") if flees else Message("Charges")
        if about is not None and not flees:
            title = Message("Charges of {name}", name=about)
        elif about is not None:
            title = Message("Charges and flights of {name}", name=about)
        canvas.headline(lines(title, remarks))


def _how(laid: MoveVerdict) -> str:
    return move_of(laid).path.said() if laid.turns else Message("already engaged")


def _notes(laid: MoveVerdict) -> str:
    if laid.counter_charge:
        return Message("counter-charge")
    names = listing(move_of(laid).hindrances)
    return Message("hindered by {names}", names=names) if laid.hindered else ""


def _edge(laid: MoveVerdict) -> str:
    return _worded(str(laid.edge))


def _room(laid: MoveVerdict) -> tuple[str, str]:
    """How much a charge has to spare, and which other enemies it ends engaged with."""
    move = move_of(laid)
    others = [contact for contact in laid.contacts if contact.name != laid.target]
    met = contacts_met(others)
    if move.halted_by():
        met = Message("{edges} (halted)", edges=met)
    if (margin := laid.margin) is None:
        return valued("", None), met
    spare = in_mm(move.position.units, margin)
    tight = valued(Message("{margin}, tight", margin=spare), margin)
    return tight if is_tight(move.position.units, margin) else spare, met


def _worded(id: str) -> str:
    return valued(_IDS[id], id)
