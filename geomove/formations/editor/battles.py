"""Playing a Battle: its turns, its passes and its bots."""

from __future__ import annotations

import dataclasses
from functools import partial

from geomove.core.drawable import Drawable
from geomove.core.editing.controls import Act, Command, Feedback, Field, Form
from geomove.core.editing.history import EditHistory, LogEntry
from geomove.core.text import percent
from geomove.formations.battle import story
from geomove.formations.battle.battle import Battle, fight_of, resumed, state_of
from geomove.formations.battle.playing import BOTS, play_out
from geomove.formations.editor.drafts import Draft
from geomove.formations.editor.playing import MoveTool

_PLAYER = "a player"


class BattleTool(MoveTool):
    """The battle itself refuses a move out of turn, rolls the dice, and makes the loser flee."""

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self._bots = dict.fromkeys(self.battle.record.states[0].sides, _PLAYER)

    @property
    def battle(self) -> Battle:
        assert isinstance(self.history.game, Battle)
        return self.history.game

    @property
    def rolls_by_hand(self) -> bool:
        return False

    def results(self) -> list[Drawable]:
        return [self.battle]

    def status(self) -> str:
        state = state_of(self.battle)
        return f"{story.standing(state)}\n{story.score_told(state.start, state.table)}"

    def judged(self, draft: Draft, hint: str, faint: bool = False) -> Feedback:
        feedback = super().judged(draft, hint, faint)
        if refusal := self._why_not(draft.mover.name):
            return dataclasses.replace(
                feedback, words=f"{refusal}\n{feedback.words}", legal=False, hint=""
            )
        if draft.target and draft.is_legal and not state_of(self.battle).terms.own_fight:
            odds = self.battle.fight_odds(draft.verdict)
            fight = f"Fight: wins {percent(odds.win)}, loses {percent(odds.lose)}."
            return dataclasses.replace(feedback, hint=f"{fight} {hint}")
        return feedback

    def commands(self) -> list[Command]:
        name, is_on = self.name, not self.battle.over
        hold = partial(self.history.play, "move", name, [])
        return [
            *(command for command in super().commands() if command.label != "Flee"),
            Command("This go", "Stand still", hold, ("h",), name in self.battle.waiting),
            Command("This go", "Pass", partial(self.history.play, "pass"), ("p",), is_on),
        ]

    def forms(self) -> list[Form]:
        seats = [
            Field(side, bot, partial(self._bots.__setitem__, side), [_PLAYER, *BOTS])
            for side, bot in self._bots.items()
        ]
        return super().forms() or [Form("Played by", seats)]

    def next_act(self) -> Act | None:
        side = self.battle.side
        return None if side is None or self._bots[side] == _PLAYER else partial(self._bot_go, side)

    def _bot_go(self, side: str) -> str:
        self.history.announce_wait(f"The bot for {side} is thinking…")
        bot, self._bots[side] = self._bots[side], _PLAYER  # one that fails must not try for ever
        battle = play_out(self.battle, {side: bot}, goes=1)
        self._bots[side] = bot
        return self.history.go_on(battle)

    def _why_not(self, name: str) -> str:
        battle = self.battle
        if name in battle.waiting:
            return ""
        if battle.over:
            return "The battle is over."
        return f"{name} has acted." if name in battle.acted else f"It is for {battle.side} to go."


def last_go(battle: Battle) -> LogEntry:
    """For the log. The battle rolls the same dice if the play is made again."""
    go = state_of(battle).goes[-1]
    arguments = {key: value for key, value in go.play.arguments.items() if key != "rolls"}
    words = f"Turn {go.turn.number}: {story.go_told(go)}"
    return LogEntry(words, dataclasses.replace(go.play, arguments=arguments))


def revived(loaded: Battle, opened: Battle) -> Battle:
    """A battle from a file, with the user's own fight, which no file can hold."""
    state = state_of(loaded)
    return resumed(state, fight_of(opened) if state.terms.own_fight else None)
