"""Playing a Battle: its turns, its passes, its shots and its bots."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from geomove.core.draw.canvas import Canvas
from geomove.core.drawable import Drawable
from geomove.core.editing.controls import Act, Command, Feedback, Field, Form, Pointer
from geomove.core.editing.history import EditHistory, LogEntry, MatchTools
from geomove.core.errors import BadArgument
from geomove.core.words import Message, percentage
from geomove.formations.battle import story
from geomove.formations.battle.battle import Battle, fight_of, restarted, resumed, state_of
from geomove.formations.battle.draw import draw_last_go
from geomove.formations.battle.playing import BOTS, play_out
from geomove.formations.editor.drafts import Draft
from geomove.formations.editor.lines import LineTool
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.results.shot import ShotVerdict
from geomove.formations.rules.shooting import shot_distance
from geomove.formations.table import Table

_PLAYER = Message("a player")
# The entries of a battle's file that follow from the dice, and are nobody's go.
_OUTCOMES = ("orders", "fight", "flee", "remove", "remove_bases", "arrive")


class BattleTool(LineTool):
    """The battle itself rolls the dice, and makes the loser flee. `settings` names the bots."""

    by_hand = False

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self._aimed: tuple[Draft, ShotVerdict] | None = None

    @property
    def state(self) -> Table:
        """Without the reserves, which set-up shows."""
        return self.battle.table

    @property
    def battle(self) -> Battle:
        assert isinstance(self.history.game, Battle)
        return self.history.game

    def why_not(self, name: str, action: str = "move") -> str:
        battle = self.battle
        if battle.over:
            return Message("The battle is over.")
        if name in battle.acted:
            return Message("{name} has acted.", name=name)
        if (side := self.state[name].side) != battle.side:
            return Message("It is for {side} to go.", side=battle.side)
        if self._bot:
            return Message("A bot plays {side}.", side=side)
        if any(action in face for face in battle.dice[side]):
            return ""
        if action == "shoot":
            return Message("{side} has no order die left for a shot.", side=side)
        return Message("{side} has no order die left for a move.", side=side)

    def results(self) -> list[Drawable]:
        return [self.battle] if self._shot is None else [self.battle, self._shot]

    def draw_what_happened(self, canvas: Canvas) -> None:
        draw_last_go(canvas, state_of(self.battle))

    def status(self) -> str:
        state = state_of(self.battle)
        return f"{story.standing(state)}\n{story.score_told(state.score)}"

    def prompt(self) -> Feedback:
        if (shot := self._shot) is None or self.ruler.is_on:
            return super().prompt()
        if refusal := self.why_not(shot.name, "shoot"):
            return Feedback(f"{refusal}\n{shot}", False)
        hint = Message("Click {name} to play it.", name=shot.target) if shot.legal else ""
        return Feedback(str(shot), shot.legal, hint=hint)

    def idle_prompt(self) -> Feedback:
        side = self.battle.side
        if side is None:
            hint = Message("Click a play in the log to look back.")
            return Feedback(Message("The battle is over."), hint=hint)
        if not self._bot:
            return super().idle_prompt()
        if self.history.at_end:
            return Feedback(Message("A bot plays {side}.", side=side))
        words = Message("The bot for {side} waits while you look back.", side=side)
        return Feedback(words, hint=Message("Undo or redo further, or let it play from here."))

    def judged(self, draft: Draft, hint: str, faint: bool = False) -> Feedback:
        feedback = super().judged(draft, hint, faint)
        if draft.target and feedback.legal and not state_of(self.battle).terms.own_fight:
            odds = self.battle.fight_odds(draft.verdict)
            win, lose = percentage(odds.win), percentage(odds.lose)
            fight = Message("Fight: wins {win}, loses {lose}.", win=win, lose=lose)
            return dataclasses.replace(feedback, hint=f"{fight} {hint}")
        return feedback

    def commands(self) -> list[Command]:
        name, go, play = self.name, partial(Command, Message("This go")), self.history.play
        may_stand = name is not None and not self.why_not(name)
        may_pass = not (self.battle.over or self._bot)
        commands = [
            *super().commands(),
            *self._shot_commands(),
            go(Message("Stand still"), partial(play, "move", name, []), ("h",), may_stand),
            go(Message("Pass"), partial(play, "pass"), ("p",), may_pass, guarded=True),
        ]
        if (bot_go := self.next_act()) and not self.history.at_end:
            commands.append(go(Message("Let the bot play"), bot_go, ("b",)))
        return commands

    def forms(self) -> list[Form]:
        seats = [
            Field(
                side, self.settings.get(side, _PLAYER), partial(self._seat, side), [_PLAYER, *BOTS]
            )
            for side in state_of(self.battle).start.sides
        ]
        return super().forms() or [Form(Message("Played by"), seats)]

    @property
    def wants_hover(self) -> bool:
        return super().wants_hover and self._shot is None

    def click(self, pointer: Pointer) -> str | None:
        if (shot := self._shot) is None:
            return super().click(pointer)
        if pointer.piece == shot.target:
            return self._shoot(shot)
        self._aimed = None
        return None

    def next_act(self) -> Act | None:
        return partial(self._bot_go, self.battle.side or "") if self._bot else None

    @property
    def _bot(self) -> str | None:
        """The bot whose go it is."""
        bot = self.settings.get(self.battle.side or "")
        return bot if bot in BOTS else None

    @property
    def _shot(self) -> ShotVerdict | None:
        """The shot that waits to be played. Any other draft puts an end to it."""
        return self._aimed[1] if self._aimed and self._aimed[0] is self.draft else None

    def _shot_commands(self) -> Iterator[Command]:
        """A button for each enemy in range, even a hidden one: its verdict says what hides it."""
        if self.draft is None or (reach := self.draft.mover.range) is None:
            return
        shooter, shot, group = self.draft.mover, self._shot, Message("Shoot at")
        for enemy in self.state.formations:
            if enemy.side != shooter.side and shot_distance(shooter, enemy) <= reach + TOLERANCE:
                is_on = shot is not None and shot.target == enemy.name
                yield Command(group, enemy.name, partial(self._aim_at, enemy.name), on=is_on)
        if shot is not None:
            may, shoot = (
                shot.legal and not self.why_not(shot.name, "shoot"),
                partial(self._shoot, shot),
            )
            yield Command(group, Message("Shoot"), shoot, ("enter",), may, leading=True)

    def _aim_at(self, target: str) -> None:
        assert self.draft is not None
        self.draft = self.draft.cleared()
        self._aimed = self.draft, self.state.check_shot(self.draft.mover.name, target)

    def _shoot(self, shot: ShotVerdict) -> str:
        if refusal := self.why_not(shot.name, "shoot"):
            raise BadArgument(refusal)
        return self.history.play("shoot", shot.name, shot.target)

    def _seat(self, side: str, player: str) -> None:
        self.settings[side] = player

    def _bot_go(self, side: str) -> str:
        self.history.announce_wait(Message("The bot for {side} is thinking…", side=side))
        bot = self.settings.pop(side)  # one that fails must not try for ever
        battle = play_out(self.battle, {side: bot}, goes=1)
        self.settings[side] = bot
        return self.history.go_on(battle)


def _last_go(battle: Battle) -> LogEntry:
    """The battle rolls the same dice if the play is made again."""
    go = battle.goes[-1]
    return LogEntry(Message("Turn {turn}: {go}", turn=go.turn, go=story.go_told(go)), go.play)


def _count_goes(entries: Sequence[Mapping[str, Any]]) -> int:
    return sum(entry.get("action") not in _OUTCOMES for entry in entries)


def _revived(loaded: Battle, opened: Battle) -> Battle:
    state = state_of(loaded)
    return resumed(state, fight_of(opened) if state.terms.own_fight else None)


BATTLES = MatchTools(_last_go, _count_goes, restarted, _revived)
