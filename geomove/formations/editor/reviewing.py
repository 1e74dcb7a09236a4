"""Looking back on a game: the marks in the log, the chance to win, and the better play."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from typing import Any

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import COLOUR
from geomove.core.editing import marks
from geomove.core.editing.controls import (
    Command,
    Drag,
    Feedback,
    Graph,
    Grip,
    LogMark,
    Marker,
    Pointer,
    Scene,
)
from geomove.core.editing.history import EditHistory
from geomove.core.editing.tool import Tool
from geomove.core.words import Message, joined, lines, listing, percentage
from geomove.formations.battle.battle import Battle, state_of
from geomove.formations.battle.draw import draw_deed, draw_last_go
from geomove.formations.draw import shapes
from geomove.formations.editor import ghosts
from geomove.formations.editor.overlays import LABEL_ROOM, Overlays, draw_last_moves
from geomove.formations.model.position import position_of
from geomove.formations.results.flight import Flight
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.review import summary
from geomove.formations.review.findings import Findings
from geomove.formations.review.goes import MARKS, ReviewedGo, compared, heading
from geomove.formations.review.graph import TITLE
from geomove.formations.review.remarks import KINDS, Remark
from geomove.formations.review.review import Review, findings_of, review
from geomove.formations.table import Table

_MARKS = Message.within("a group of buttons", "Marked plays")


class ReviewTool(Tool[Table]):
    """It reviews the whole log, whichever play is shown. Plays are known by their index there."""

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self._overlays = Overlays(set(), history.announce_wait)
        self._reviewed: object = None
        self._review: Review | None = None

    @property
    def label_room(self) -> float:
        return LABEL_ROOM

    def scene(self) -> Scene:
        game = self.history.game
        if isinstance(game, Battle):
            last_go = partial(draw_last_go, state=state_of(game))
            return self._overlays.scene(game.table, None, game).under(last_go, game)
        last_moves = partial(draw_last_moves, record=self.history.record)
        return self._overlays.scene(self.state, None).under(last_moves, game)

    def grips(self) -> list[Grip]:
        return []

    def prompt(self) -> Feedback:
        go, remarks = self._go, self._remarks.get(self.history.index, [])
        told = [str(remark) for remark in remarks]
        if go and go.mark:
            _, (best, _) = compared(go)
            return Feedback(
                "\n".join([str(go), *told]), None, marks.as_legal(_ghost_of(best.verdict))
            )
        if remarks:
            return Feedback("\n".join(told), None, marks.together(*map(_shown, remarks)))
        hint = Message("Click a marked play in the log.") if self.log_marks() else ""
        if go and not self.history.at_end:
            return Feedback(heading(go), hint=hint)
        return Feedback(
            lines(summary.standing(self._found), summary.verdict(self._found)), hint=hint
        )

    def commands(self) -> list[Command]:
        history, marked, go = self.history, sorted(self.log_marks()), self._go
        before = [index for index in marked if index < history.index]
        after = [index for index in marked if index > history.index]

        def step(label: str, key: str, indices: list[int]) -> Command:
            return Command(
                _MARKS, label, lambda: history.step_to(indices[0]), (key,), bool(indices)
            )

        commands = [
            step(Message.within("a mark", "Previous"), "left", before[::-1]),
            step(Message.within("a mark", "Next"), "right", after),
        ]
        if go and go.mark:
            instead = partial(self._play_instead, go)
            commands.append(Command(_MARKS, Message("Play the better one"), instead, guarded=True))
        return commands

    def log_marks(self) -> dict[int, LogMark]:
        marked = {
            index: LogMark("•", listing(dict.fromkeys(KINDS[one.kind].word for one in remarks)))
            for index, remarks in self._remarks.items()
        }
        for go in (go for go in self._found.goes if go.mark):
            mark, gravity = MARKS[go.mark], 1 + list(MARKS).index(go.mark)
            marked[self._index_of(go.index)] = LogMark(mark.sign, mark.word, gravity)
        return marked

    def graph(self) -> Graph | None:
        if not (found := self._found).goes:
            return None
        looks, now = shapes.side_looks(position_of(found.scenario)), self._go or found.start
        chances = {
            self._index_of(number): [prospects.win[side] for side in found.sides]
            for number, prospects in enumerate([found.start, *found.goes], -1)
        }
        each = (joined([side, percentage(now.win[side])], " ") for side in found.sides)
        words = Message("{title}: {chances}", title=TITLE, chances=joined(each, ", "))
        return Graph(words, [COLOUR.side_colour(looks[side]) for side in found.sides], chances)

    def drag(self, drag: Drag) -> Feedback | None:
        return None

    def click(self, pointer: Pointer) -> str | None:
        return None

    def drop(self, drag: Drag) -> str | None:
        return None

    @property
    def _found(self) -> Findings:
        game: Any = self.history.last
        if game is not self._reviewed:
            self.history.announce_wait(Message("Reviewing the game…"))
            # If the review fails, the page is told once, and then shown the game with no findings.
            earlier, self._reviewed, self._review = self._review, game, None
            self._review = review(game, earlier=earlier, progress=False)
        return Findings(game, ()) if self._review is None else findings_of(self._review)

    @property
    def _go(self) -> ReviewedGo | None:
        """The go of a battle that is shown."""
        number, goes = self.history.index - self._index_of(0), self._found.goes
        return goes[number] if 0 <= number < len(goes) else None

    @property
    def _remarks(self) -> dict[int, list[Remark]]:
        found, by_play = self._found, defaultdict(list)
        for remark in found.remarks:
            by_play[self._index_of((found.go_at(remark) or remark).index)].append(remark)
        return by_play

    def _index_of(self, number: int) -> int:
        """Of a battle's go or a record's play, counted from 0."""
        return self.history.start_index + 1 + number

    def _play_instead(self, go: ReviewedGo) -> str:
        self.history.undo()
        return self.history.play(go.best)


def _ghost_of(verdict: object) -> Marker:
    """A move or a flight as a ghost, a shot as its arrow, and a pass as nothing."""

    def mark(canvas: Canvas, colour: str) -> None:
        if isinstance(verdict, MoveVerdict):
            ghosts.move_mark(verdict)(canvas, colour)
        elif verdict is not None:
            draw_deed(canvas, verdict, colour)
        if isinstance(verdict, Flight) and verdict.end:
            ghosts.ghost(verdict.end)(canvas, colour)

    return mark


def _shown(remark: Remark) -> Marker:
    """Its plan: in red if it is the enemy's, and in green if it was open to the player."""
    mark = _ghost_of(remark.plan and remark.plan.verdict)
    if remark.kind == "exposed":
        return lambda canvas, _colour: mark(canvas, canvas.look.illegal)
    return marks.as_legal(mark)
