"""The charges that are open to a formation, and the dice for their range."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from geomove.core.editing.controls import Command, Field
from geomove.core.editing.forms import read_typed
from geomove.core.editing.history import EditHistory, RolledDice
from geomove.core.text import listed
from geomove.formations import arguments
from geomove.formations.editor.drafts import Draft
from geomove.formations.model.position import position_of
from geomove.formations.results.plan import MovePlan

Show = Callable[[Draft], None]


class Charges:
    """Remembers the planner's charges for the last formation that it was asked about."""

    def __init__(self, wait: Callable[[str], None]) -> None:
        self._wait = wait
        self._of: object = None
        self._plans: dict[str, MovePlan] = {}

    def commands(self, draft: Draft, show: Show) -> list[Command]:
        def take(target: str) -> None:
            show(self.on(draft.cleared(), target))

        return [
            Command("Charge", target, partial(take, target), on=draft.target == target)
            for target, plan in self._known(draft).items()
            if plan.found
        ]

    def on(self, draft: Draft, target: str) -> Draft:
        """The planner's charge or, if the player has laid part of a move, a charge by that."""
        plans = self._known(draft)
        if target not in plans and (draft.is_plannable or not draft.is_laying):
            plans[target] = draft.table.plan_charge(draft.mover.name, target)
        if draft.is_laying:
            return draft.as_charge(target, plans.get(target))
        return draft.following(plans[target])

    def offset_field(self, draft: Draft, show: Show) -> Field:
        def align(text: str) -> None:
            length = read_typed(text, [float, type(None)], position_of(draft.table).units.unit)
            aligned = replace(draft, offset=None if length is None else str(length))
            _ = aligned.verdict  # which refuses what is no length
            show(aligned)

        return Field("offset", str(draft.offset or ""), align, example="to its right")

    def _known(self, draft: Draft) -> dict[str, MovePlan]:
        if self._of != (asked := (draft.table, draft.mover.name)):
            self._wait("")
            plans = draft.table.plan_charges(name=asked[1]) if draft.is_plannable else []
            self._of, self._plans = asked, {plan.target or "": plan for plan in plans}
        return self._plans


class RangeDice(RolledDice):
    def __init__(self, history: EditHistory) -> None:
        super().__init__(history, "move", "charge")

    def told(self, draft: Draft) -> str:
        return f"{draft.mover.name} rolled {listed(draft.rolls)} to charge." if draft.rolls else ""

    def commands(self, draft: Draft, show: Show) -> list[Command]:
        can_roll = draft.rolls is None
        return [
            Command("Charge", "Roll the range", lambda: show(self.rolled(draft)), ("d",), can_roll)
        ]

    def fields(self, draft: Draft, show: Show) -> list[Field]:
        def typed(text: str) -> None:
            faces = read_typed(text.replace(" ", ",").replace(",,", ","), [tuple])
            checked = arguments.rolls(position_of(draft.table).motion.dice, faces, charge=True)
            show(self.rolled(draft, checked))

        return [] if draft.rolls else [Field("your own dice", "", typed, example="3, 4")]

    def rolled(self, draft: Draft, faces: tuple[int, ...] | None = None) -> Draft:
        """The draft with its dice: those that stand, or else `faces`, or else a new roll."""
        self.fall(
            draft.mover.name, arguments.rolled(position_of(draft.table).motion.dice, None, faces)
        )
        return replace(draft, rolls=self.of(draft.mover.name))
