"""Playing on a table: laying a move, dragging a ghost, charging and fleeing."""

from __future__ import annotations

import sys
from dataclasses import replace
from functools import partial

from geomove.core.drawable import Drawable
from geomove.core.editing import marks
from geomove.core.editing.controls import Command, Drag, Feedback, Form, Grip, Pointer, Scene
from geomove.core.editing.history import EditHistory
from geomove.core.editing.tool import Tool
from geomove.formations.editor import ghosts
from geomove.formations.editor.charging import Charges, RangeDice
from geomove.formations.editor.drafts import Draft
from geomove.formations.editor.overlays import LABEL_ROOM, Overlays, formation_at
from geomove.formations.editor.suggestions import Suggestions
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import MovePlan
from geomove.formations.table import Table

_COMPILING = "Starting the planner. The first time after installing, that takes a while…"
_GHOST = 1  # the `part` of the grips that are on the ghost


class MoveTool(Tool[Table]):
    """The chosen formation has a `draft` of its move, or a `flight` that waits to be played."""

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self.draft: Draft | None = None
        self.flight: Flight | None = None
        self._overlays = Overlays({"Reach", "Zones"}, self._wait)
        self._charges = Charges(self._wait)
        self._dice = RangeDice(history)
        self._suggestions: Suggestions | None = None
        self._keeps_facing = True
        self._twist = 0

    @property
    def rolls_by_hand(self) -> bool:
        """Whether the player rolls for a charge's range."""
        return bool(self.state.rules.charge_dice) and self.state.rules.motion != "chain"

    def results(self) -> list[Drawable]:
        """What else to draw on the table."""
        return [] if self.flight is None else [self.flight]

    def judged(self, draft: Draft, hint: str, faint: bool = False) -> Feedback:
        return draft.feedback(hint, faint)

    @property
    def label_room(self) -> float:
        return LABEL_ROOM

    def scene(self) -> Scene:
        mover = self.draft.mover if self.draft else None
        return self._overlays.scene(self.state, mover, *self.results())

    def grips(self) -> list[Grip]:
        draft, grips = self.draft, list(map(ghosts.body_grip, self.state.formations))
        if draft and self._can_turn(draft):
            held = (draft.ghost, _GHOST) if draft.planned else (draft.mover, 0)
            grips += [ghosts.body_grip(*held), ghosts.turn_grip(*held)]
        return self._overlays.ruler.grips() or grips

    def prompt(self) -> Feedback:
        if self._overlays.ruler.is_on:
            return self._overlays.ruler.reading
        if self.draft is None or self._suggestions is None:
            return Feedback(
                "Click a formation to see its reach, or drag it to where it should land."
            )
        if self.flight is not None:
            return Feedback(
                str(self.flight), not self.flight.destroyed, hint="Play makes the flight."
            )
        feedback = self._waiting(self.draft)
        return replace(feedback, mark=marks.together(self._suggestions.mark(), feedback.mark))

    def status(self) -> str:
        return self._dice.told(self.draft) if self.draft else ""

    def commands(self) -> list[Command]:
        draft, commands = self.draft, self._overlays.commands()
        if self.dragged:
            return [*commands, *self._turning(True)]
        if draft is None or self._suggestions is None:
            return commands
        name, is_move = draft.mover.name, not draft.is_empty and draft.unreachable is None
        waits = self.flight is not None or not draft.is_empty
        legal = self.flight is not None or (is_move and draft.is_legal)
        own = partial(Command, name)
        commands += [
            own("Play", self._play, ("enter",), waits, leading=legal),
            own("Force", partial(self._play, force=True), ("!",), is_move and not legal),
            own("Back", partial(self._show, draft.shortened()), ("backspace", "delete"), waits),
        ]
        if len(draft.aiming.scouts) > 1:
            commands.append(
                own("Other scout", partial(self._show, draft.from_other_scout()), ("c",))
            )
        if self.state.engaged(name) and self.state.rules.motion == "chain":
            commands.append(own("Flee", partial(self._flee, draft), ("f",)))
        return [
            *commands,
            own("Keep facing", self._switch_facing, ("x",), on=self._keeps_facing),
            *self._turning(self._can_turn(draft)),
            *self._charges.commands(draft, self._show),
            *(self._dice.commands(draft, self._show) if self.rolls_by_hand else ()),
            *self._suggestions.commands(draft.turns),
        ]

    def forms(self) -> list[Form]:
        draft = self.draft
        if draft is None or self._suggestions is None:
            return []
        if draft.target is None or self.state.rules.motion == "chain":
            return [self._suggestions.form()]
        dice = self._dice.fields(draft, self._show) if self.rolls_by_hand else []
        return [Form("The charge", [*dice, self._charges.offset_field(draft, self._show)])]

    @property
    def wants_hover(self) -> bool:
        is_busy = self.flight is not None or self._overlays.ruler.is_on
        return self.draft is not None and not self.draft.planned and not is_busy

    def hover(self, pointer: Pointer) -> Feedback | None:
        draft = self.draft
        if draft is None or not self.wants_hover:
            return None
        if enemy := self._new_enemy(draft, pointer.piece):
            charge = self._charges.on(draft, enemy)
            return self.judged(charge, f"Click to charge {enemy}.", faint=draft.is_laying)
        if (pointer.piece and not draft.is_laying) or draft.aiming.is_full(draft.turns):
            return None
        longer = draft.towards(pointer.at)
        return self.judged(longer, f"Click to lay {longer.last_part}.", faint=draft.is_laying)

    def drag(self, drag: Drag) -> Feedback | None:
        if drag.grip.kind == "ground":
            return self._overlays.ruler.measure(self.state, drag)
        dropped = self._dropped(drag)
        if dropped.is_empty:
            return Feedback(f"Let go to leave {drag.grip.name} where it is.", twist=self._twist)
        return replace(self.judged(dropped, "Let go, and then play it."), twist=self._twist)

    def click(self, pointer: Pointer) -> str | None:
        draft, piece = self.draft, pointer.piece
        if self._overlays.ruler.is_on:
            return None
        if draft is None:
            return self._choose(piece)
        if pointer.on and pointer.on.part == _GHOST:
            return self._play() if piece else None
        if draft.planned and piece and piece == draft.target:
            return self._play()
        if enemy := self._new_enemy(draft, piece):
            self._show(self._charges.on(draft, enemy))
        elif piece and not draft.is_laying:
            return self._choose(piece)
        elif draft.planned or self.flight is not None:
            self._show(draft.cleared())
        else:
            self._show(draft.towards(pointer.at))
        return None

    def drop(self, drag: Drag) -> str | None:
        if drag.grip.kind == "ground":
            self._overlays.ruler.lay_down(self.state, drag)
            return None
        try:
            dropped = self._dropped(drag)
        finally:
            self.cancel_drag()
        told = self._choose(drag.grip.name)
        self._show(dropped)
        return told

    def cancel_drag(self) -> None:
        self._twist = 0

    def deselect(self) -> None:
        super().deselect()
        self.draft = self.flight = self._suggestions = None
        self._overlays.ruler.put_away()
        self.cancel_drag()

    def hide_overlays(self) -> None:
        self._overlays.shown &= {"Zones"}

    def _choose(self, name: str | None) -> str | None:
        advice = self._suggestions if name == self.name else None
        self.deselect()
        if name is None:
            return None
        self.name, self.draft = name, self._empty_draft(name)
        self._suggestions = advice or Suggestions(
            self.state, self.draft.mover, self._follow, self._wait
        )
        enemies = self.state.engaged(name)
        return f"{name} is engaged with {enemies[0]}." if enemies else None

    def _empty_draft(self, name: str) -> Draft:
        rolls = self._dice.of(name) if self.rolls_by_hand else None
        return Draft(self.state, self.state[name], rolls=rolls)

    def _show(self, draft: Draft) -> None:
        self.draft, self.flight = draft, None

    def _follow(self, plan: MovePlan) -> None:
        self._show(self._empty_draft(plan.name).following(plan))

    def _waiting(self, draft: Draft) -> Feedback:
        if draft.is_empty:
            hint = "Drag it, click the ground to lay its move, or click an enemy to charge."
            return Feedback(f"{self.name} is chosen.", None, marks.outlined(draft.mover.body), hint)
        if not draft.is_legal:
            hint = "Drag the ghost, or turn it." if self._can_turn(draft) else ""
        elif not draft.planned:
            hint = "Play it, or lay some more."
        else:
            hint = f"Click {draft.target or 'the ghost'} to play it."
        return self.judged(draft, hint)

    def _can_turn(self, draft: Draft) -> bool:
        return self.flight is None and draft.target is None and not draft.is_laying

    def _turning(self, enabled: bool) -> list[Command]:
        return [
            Command("", label, partial(self._turn, degrees), (key,), enabled)
            for label, key, degrees in ghosts.TURNS
        ]

    def _dropped(self, drag: Drag) -> Draft:
        """The draft were the drag to end here: a charge, if that is on an enemy."""
        name, on_ghost = drag.grip.name, drag.grip.part == _GHOST
        draft = self.draft if self.draft and name == self.name else self._empty_draft(name)
        draft = draft if on_ghost else draft.cleared()
        if drag.grip.kind == "turn":
            return draft.turned(ghosts.swing_of(draft.ghost, drag))
        other = formation_at(self.state, drag.end)
        if other is not None and other.side != draft.mover.side:
            return self._charges.on(draft, other.name)
        pose = ghosts.carried(draft.ghost, drag, self._twist)
        return draft.landing_on(pose, self._keeps_facing or bool(self._twist))

    def _new_enemy(self, draft: Draft, name: str | None) -> str | None:
        is_enemy = name is not None and self.state[name].side != draft.mover.side
        return name if is_enemy and name != draft.target else None

    def _flee(self, draft: Draft) -> str | None:
        if self.flight is not None:
            return self._play()
        name, other = draft.mover.name, self.pointer.piece if self.pointer else None
        self._wait("")
        flight = self.state.plan_flight(name, other if other in self.state.engaged(name) else None)
        self.draft, self.flight = draft.cleared(), flight
        return None

    def _play(self, force: bool = False) -> str:
        assert self.draft is not None
        if self.flight is not None:
            return self.history.play(self.flight)
        if self.rolls_by_hand and self.draft.target and (self.draft.is_legal or force):
            self.draft = self._dice.rolled(self.draft)
        return self.history.play(replace(self.draft.play, forced=force))

    def _turn(self, degrees: int) -> None:
        if self.dragged:
            self._twist += degrees
        elif self.draft:
            self._show(self.draft.turned(degrees))

    def _switch_facing(self) -> str:
        self._keeps_facing = not self._keeps_facing
        return "" if self._keeps_facing else "A dragged ghost now faces whichever way it arrives."

    def _wait(self, words: str) -> None:
        if words := words if "geomove.formations.engine.judge" in sys.modules else _COMPILING:
            self.history.announce_wait(words)
