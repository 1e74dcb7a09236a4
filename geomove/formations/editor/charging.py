"""The charges that are open to a formation, and the dice for their range."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from geomove.core.editing.controls import Command, Field
from geomove.core.editing.forms import read_typed
from geomove.core.editing.history import EditHistory, RolledDice
from geomove.core.words import Message, listing
from geomove.formations import arguments
from geomove.formations.editor.drafts import Draft
from geomove.formations.model.position import position_of
from geomove.formations.results.plan import MovePlan

Show = Callable[[Draft], None]

_CHARGE = Message.within("a group of buttons", "Charge")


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
            Command(_CHARGE, target, partial(take, target), on=draft.target == target)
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
            aligned = replace(draft, offset=str(read_typed(text, [float], unit)) or None)
            _ = aligned.verdict  # which refuses what is no length
            show(aligned)

        unit = position_of(draft.table).units.unit
        example = Message("{unit} to its right", unit=unit)
        return Field(Message("offset"), str(draft.offset or ""), align, example=example)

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
        if not draft.rolls:
            return ""
        dice = listing(draft.rolls)
        return Message("{name} rolled {dice} to charge.", name=draft.mover.name, dice=dice)

    def commands(self, draft: Draft, show: Show) -> list[Command]:
        label = Message("Roll the range")
        return [Command(_CHARGE, label, lambda: show(self.rolled(draft)), ("d",), not draft.rolls)]

    def fields(self, draft: Draft, show: Show) -> list[Field]:
        def typed(text: str) -> None:
            faces = read_typed(text.replace(" ", ",").replace(",,", ","), [tuple])
            checked = arguments.rolls(draft.motion.dice(draft.mover), faces, charge=True)
            show(self.rolled(draft, checked))

        return [] if draft.rolls else [Field(Message("your own dice"), "", typed, example="3, 4")]

    def rolled(self, draft: Draft, faces: tuple[int, ...] | None = None) -> Draft:
        """The draft with its dice: those that stand, or else `faces`, or else a new roll."""
        dice = draft.motion.dice(draft.mover)
        self.fall(draft.mover.name, arguments.rolled(dice, None, faces))
        return replace(draft, rolls=self.of(draft.mover.name))
