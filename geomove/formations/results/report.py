"""Who can charge whom, and what each flight would cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from geomove.core.report import Report
from geomove.core.sheet import Sheet
from geomove.formations.ground import TableState
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import ChainPlan
from geomove.formations.results.verdict import chain_text

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class TableReport(Report):
    """The plan of each pair in range, and the flight of each formation that is engaged."""

    state: TableState
    charges: tuple[ChainPlan, ...]
    flights: tuple[Flight, ...]

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        found = tuple(self._charge(plan) for plan in self.charges if plan.found)
        # One row for all the targets that a charger is kept from for the same reason.
        targets: dict[tuple[str, str, str], list[str]] = {}
        for plan in (plan for plan in self.charges if not plan.found):
            targets.setdefault((plan.name, plan.status, plan.reason), []).append(str(plan.target))
        blocked = tuple((name, ", ".join(names), *why) for (name, *why), names in targets.items())
        flights = tuple(map(self._flight, self.flights))
        sheets = (
            Sheet("Charges", ("charger", "target", "length", "turns"), found),
            Sheet("In range, but no charge", ("charger", "target", "status", "why"), blocked),
            Sheet("Flights", ("formation", "from", "edge", "bases lost", "panic", "then"), flights),
        )
        nothing = Sheet("Charges and flights: no enemy is in range of another", (), ())
        return tuple(sheet for sheet in sheets if sheet.rows) or (nothing,)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "charges": [plan.to_dict() for plan in self.charges],
            "flights": [flight.to_dict() for flight in self.flights],
        }

    def _charge(self, plan: ChainPlan) -> tuple[str, ...]:
        length = self.state._ground.units.said(plan.length or 0)
        chain = chain_text(plan.turns or (), plan.scout or "", self.state[plan.name])
        return plan.name, str(plan.target), length, chain if plan.turns else "already engaged"

    def _flight(self, flight: Flight) -> tuple[str, ...]:
        if (chain := flight._chain) is not None:
            fate = f"gets away by {chain_text(chain.turns, chain.scout, chain.mover)}"
        else:
            fate = f"destroyed ({flight.reason}{', not proved' * (flight.status == 'not-found')})"
        return flight.name, flight.threat, flight.edge, str(flight.removed), str(flight.panic), fate

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.report import draw_report

        charges = [plan.verdict._chain for plan in self.charges if plan.verdict]
        blocked = [(plan.name, str(plan.target)) for plan in self.charges if not plan.found]
        flights = [(flight._losses, flight._chain) for flight in self.flights]
        draw_report(canvas, self.state._ground, charges, blocked, flights)
        canvas.headline("Charges and flights")
