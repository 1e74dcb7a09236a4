"""Playing on a table: laying a move, dragging a ghost, charging and fleeing."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

from geomove.core.draw.canvas import Canvas
from geomove.core.drawable import Drawable
from geomove.core.editing import marks
from geomove.core.editing.controls import Command, Drag, Feedback, Form, Grip, Pointer, Scene
from geomove.core.editing.history import EditHistory
from geomove.core.editing.tool import PLAY, Tool
from geomove.core.errors import BadArgument
from geomove.core.words import Message, lines
from geomove.formations.editor import ghosts
from geomove.formations.editor.charging import Charges, RangeDice
from geomove.formations.editor.drafts import Draft
from geomove.formations.editor.overlays import LABEL_ROOM, Overlays, draw_last_moves, formation_at
from geomove.formations.editor.suggestions import Suggestions
from geomove.formations.model.position import position_of
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import MovePlan
from geomove.formations.table import Table

_COMPILING = Message("Starting the planner. The first time after installing, that takes a while…")
_CLICK_THE_GHOST = Message("Click the ghost to play it.")
_TURN_KEYS = ("left", "right", "shift+left", "shift+right")
# The `part` of the grips on the ghost, on the nearest landing, and on the first suggestion.
_GHOST, _NEAREST, _SUGGESTED = 1, 2, 3


class MoveTool(Tool[Table]):
    """The chosen formation has a `draft` of its move, or a `flight` that waits to be played."""

    # The player rolls for charges, makes losers flee and removes the fallen. A battle does its own.
    by_hand: ClassVar[bool] = True

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self.draft: Draft | None = None
        self.flight: Flight | None = None
        self._overlays = Overlays({"reach", "zones"}, self._wait)
        self.ruler = self._overlays.ruler
        self._charges = Charges(self._wait)
        self._dice = RangeDice(history)
        self._suggestions: Suggestions | None = None
        self._facing_is_switched = False
        self._twist = 0

    def why_not(self, name: str) -> str:
        """Why the player may not move that formation now, whatever its move; or else nothing."""
        return ""

    def results(self) -> list[Drawable]:
        """What else to draw on the table."""
        return [] if self.flight is None else [self.flight]

    def draw_what_happened(self, canvas: Canvas) -> None:
        draw_last_moves(canvas, self.history.record)

    def judged(self, draft: Draft, hint: str, faint: bool = False) -> Feedback:
        feedback = draft.feedback(hint, faint)
        if refusal := self.why_not(draft.mover.name):
            return replace(feedback, words=f"{refusal}\n{feedback.words}", legal=False, hint="")
        return feedback

    @property
    def label_room(self) -> float:
        return LABEL_ROOM

    def scene(self) -> Scene:
        mover = self.draft.mover if self.draft else None
        scene = self._overlays.scene(self.state, mover, *self.results())
        return scene.under(self.draw_what_happened, len(self.history.record.plays))

    def grips(self) -> list[Grip]:
        draft, grips = self.draft, list(map(ghosts.body_grip, self.state.formations))
        if draft and self._suggestions:
            ends = enumerate(self._suggestions.ends, _SUGGESTED)
            grips = [*(ghosts.choice_grip(end, part) for part, end in ends), *grips]
        if self.flight is not None and self.flight.end is not None:
            grips.append(ghosts.choice_grip(self.flight.end, _GHOST))
        if draft and draft.nearest:
            grips.append(ghosts.choice_grip(draft.nearest.ghost, _NEAREST))
        if draft and self._can_turn(draft) and not draft.is_laying:
            held = (draft.ghost, _GHOST) if draft.planned else (draft.mover, 0)
            grips += [ghosts.body_grip(*held), ghosts.turn_grip(*held)]
        return self.ruler.grips() or grips

    def prompt(self) -> Feedback:
        if self.ruler.is_on:
            return self.ruler.reading
        if self.draft is None or self._suggestions is None:
            return self.idle_prompt()
        if self.flight is not None:
            if self.flight.destroyed:
                return Feedback(
                    str(self.flight), False, hint=Message("Play takes it off the table.")
                )
            return Feedback(str(self.flight), True, hint=_CLICK_THE_GHOST)
        feedback = self._waiting(self.draft)
        return replace(feedback, mark=marks.together(self._suggestions.mark(), feedback.mark))

    def idle_prompt(self) -> Feedback:
        """What to do while nothing is chosen."""
        words = Message("Click a formation to see its reach, or drag it to where it should land.")
        return Feedback(words)

    def status(self) -> str:
        return self._dice.told(self.draft) if self.draft else ""

    def commands(self) -> list[Command]:
        draft, commands = self.draft, self._overlays.commands()
        if self.dragged:
            return [*commands, *self._turning(True)]
        if draft is None or self._suggestions is None:
            return commands
        name, is_move = draft.mover.name, not draft.is_empty and draft.unreachable is None
        waits, may = self.flight is not None or not draft.is_empty, not self.why_not(name)
        legal = self.flight is not None or (is_move and draft.is_legal)
        own, force = partial(Command, name), partial(self._play, force=True)
        back = partial(self._show, draft.shortened())
        commands += [
            own(PLAY, self._play, ("enter",), waits and may, leading=legal),
            own(Message("Force"), force, ("!",), is_move and may and not legal),
            own(Message("Back"), back, ("backspace", "delete"), waits),
        ]
        # Ahead of the buttons that come and go, or it could slide under a finger.
        if self.by_hand:
            remove = partial(self.history.play, "remove", name)
            commands.append(own(Message("Remove"), remove, ("shift+delete",)))
        if draft.nearest:
            nearest = partial(self._show, draft.nearest)
            commands.append(own(Message("Nearest landing"), nearest, ("n",), leading=True))
        if len(draft.motion.scouts(draft.mover)) > 1:
            other = partial(self._show, draft.from_other_scout())
            commands.append(own(Message("Other scout"), other, ("c",)))
        if self.by_hand and draft.motion.flees and self.state.engaged(name):
            commands.append(own(Message("Flee"), partial(self._flee, draft), ("f",)))
        return [
            *commands,
            own(Message("Keep facing"), self._switch_facing, ("x",), on=self._keeps_facing),
            *self._turning(self._can_turn(draft)),
            *self._stepping(draft),
            *self._charges.commands(draft, self._show),
            *(self._dice.commands(draft, self._show) if self._rolls(draft) else ()),
            *self._suggestions.commands(draft.turns if draft.planned else None),
        ]

    def forms(self) -> list[Form]:
        draft = self.draft
        if draft is None or self._suggestions is None:
            return []
        if draft.target is None or not draft.motion.aligns:
            return [self._suggestions.form()]
        dice = self._dice.fields(draft, self._show) if self._rolls(draft) else []
        return [Form(Message("The charge"), [*dice, self._charges.offset_field(draft, self._show)])]

    @property
    def wants_hover(self) -> bool:
        is_busy = self.flight is not None or self.ruler.is_on
        return self.draft is not None and not self.draft.planned and not is_busy

    def hover(self, pointer: Pointer) -> Feedback | None:
        draft = self.draft
        if draft is None or not self.wants_hover or (pointer.on and pointer.on.kind == "choice"):
            return None
        if enemy := self._new_enemy(draft, pointer.piece):
            charge = self._charges.on(draft, enemy)
            hint = Message("Click to charge {name}.", name=enemy)
            return self.judged(charge, hint, faint=draft.is_laying)
        if (pointer.piece and not draft.is_laying) or draft.aiming.is_full(draft.turns):
            return None
        longer = draft.towards(pointer.at)
        hint = Message("Click to lay {part}.", part=longer.last_part)
        return self.judged(longer, hint, faint=draft.is_laying)

    def drag(self, drag: Drag) -> Feedback | None:
        if drag.grip.kind == "ground":
            return self.ruler.measure(self.state, drag)
        dropped = self._dropped(drag)
        if dropped.is_empty:
            words = Message("Let go to leave {name} where it is.", name=drag.grip.name)
            return Feedback(words, twist=self._twist)
        hint = Message("Let go, and then play it.") if dropped.is_legal else ""
        return replace(self.judged(dropped, hint), twist=self._twist)

    def click(self, pointer: Pointer) -> str | None:
        draft, piece = self.draft, pointer.piece
        if self.ruler.is_on:
            return None
        if draft is None:
            return self._choose(piece)
        if pointer.on and pointer.on.part:
            return self._click_ghost(draft, pointer.on)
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
            self.ruler.lay_down(self.state, drag)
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
        self.ruler.put_away()
        self.cancel_drag()

    def hide_overlays(self) -> None:
        self._overlays.shown &= {"zones"}

    def _rolls(self, draft: Draft) -> bool:
        """Whether the player rolls for the range of its charge."""
        has_dice = self.by_hand and draft.motion.dice(draft.mover) is not None
        return has_dice and not (draft.target and draft.verdict.counter_charge)

    @property
    def _keeps_facing(self) -> bool:
        return position_of(self.state).motion.aiming.keeps_facing != self._facing_is_switched

    def _click_ghost(self, draft: Draft, grip: Grip) -> str | None:
        if grip.kind == "turn":
            return None
        if grip.part >= _SUGGESTED and self._suggestions:
            self._follow(self._suggestions.moves[grip.part - _SUGGESTED])
        elif draft.nearest:  # which the ghost itself may all but hide
            self._show(draft.nearest)
        else:
            return self._play()
        return None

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
        if not enemies:
            return None
        return Message("{name} is engaged with {enemy}.", name=name, enemy=enemies[0])

    def _empty_draft(self, name: str) -> Draft:
        return Draft(self.state, self.state[name], rolls=self._dice.of(name))

    def _show(self, draft: Draft) -> None:
        self.draft, self.flight = draft, None

    def _follow(self, plan: MovePlan | None) -> None:
        draft = self._empty_draft(self.name or "")
        self._show(draft if plan is None else draft.following(plan))

    def _waiting(self, draft: Draft) -> Feedback:
        name = draft.mover.name
        if draft.is_empty:
            mark = marks.outlined(draft.mover.body)
            if refusal := self.why_not(name):
                return Feedback(refusal, None, mark)
            special = ", ".join([*draft.mover.traits, *["nimble"] * draft.mover.nimble])
            words = lines(Message("{name} is chosen.", name=name), filter(None, [special]))
            return Feedback(words, None, mark, self._hint(draft))
        feedback = self.judged(draft, self._hint(draft))
        if draft.nearest is None:
            return feedback
        nearest = ghosts.choice_ghost(draft.nearest.ghost)
        return replace(feedback, mark=marks.together(feedback.mark, nearest))

    def _hint(self, draft: Draft) -> str:
        if draft.is_empty and self.state.engaged(draft.mover.name):
            if draft.motion.flees:
                return Message("Click its enemy to attack it.")
            return Message("Click its enemy to attack it, or drag it back to withdraw.")
        if draft.is_empty:
            return Message(
                "Drag it, click the ground to lay its move, or click an enemy to charge."
            )
        if draft.nearest:
            return Message("Click the dotted ghost for the nearest legal landing.")
        if not draft.is_legal and draft.planned and not draft.target:
            return Message("Drag the ghost, or turn it.")
        if not draft.is_legal:
            return Message("Take some of it back, or let go of it.")
        if not draft.planned:
            return Message("Play it, or lay some more.")
        if draft.target:
            return Message("Click {name} to play it.", name=draft.target)
        return _CLICK_THE_GHOST

    def _can_turn(self, draft: Draft) -> bool:
        is_stiff = draft.is_laying and draft.aiming.turned(draft.turns, 0) is None
        return self.flight is None and draft.target is None and not is_stiff

    def _turning(self, enabled: bool) -> list[Command]:
        return [
            Command("", label, partial(self._turn, degrees), (key,), enabled)
            for (label, degrees), key in zip(ghosts.TURNS.items(), _TURN_KEYS, strict=True)
        ]

    def _stepping(self, draft: Draft) -> Iterator[Command]:
        """On a whole table, a UD is too few pixels to drag."""
        one = position_of(self.state).units.short(1)
        for sign, key, by in (("+", "up", 1), ("−", "down", -1)):
            if (after := draft.lengthened(by)) is not None:
                yield Command("", f"{sign}{one}", partial(self._show, after), (key,))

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
        if draft.is_turned or self._twist:
            return replace(draft.landing_on(pose, keep_facing=True), is_turned=True)
        return draft.landing_on(pose, self._keeps_facing)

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
        if refusal := self.why_not(self.draft.mover.name):
            raise BadArgument(refusal)
        if self.flight is not None:
            return self.history.play(self.flight)
        if self._rolls(self.draft) and self.draft.target and (self.draft.is_legal or force):
            self.draft = self._dice.rolled(self.draft)
        return self.history.play(replace(self.draft.play, forced=force))

    def _turn(self, degrees: int) -> None:
        if self.dragged:
            self._twist += degrees
        elif self.draft:
            self._show(self.draft.turned(degrees))

    def _switch_facing(self) -> str:
        self._facing_is_switched = not self._facing_is_switched
        return (
            ""
            if self._keeps_facing
            else Message("A dragged ghost now faces whichever way it arrives.")
        )

    def _wait(self, words: str) -> None:
        if words := words if "numba" in sys.modules else _COMPILING:
            self.history.announce_wait(words)
