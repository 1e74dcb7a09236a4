"""A battle as a page of HTML: the result, then each turn with its picture and its story."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from geomove.core.draw.look import STYLES
from geomove.core.draw.page import Html, Illustrator, document, tag
from geomove.core.fields import argument, read_choice
from geomove.core.options import Options
from geomove.core.words import Message, joined
from geomove.formations.battle import story
from geomove.formations.battle.draw import draw_start, draw_turn
from geomove.formations.battle.events import Go
from geomove.formations.battle.measures import bases_lost, panic
from geomove.formations.battle.score import bases
from geomove.formations.battle.state import BattleState
from geomove.formations.draw.shapes import side_looks
from geomove.formations.model.position import position_of
from geomove.formations.table import Table

_DPI = 160  # there are few pictures, so they can be sharp when enlarged


def battle_page(state: BattleState, title: str, options: Options) -> str:
    illustrator = Illustrator(options, _DPI)
    start = illustrator.picture(partial(draw_start, start=state.start), Message("The start"))
    page = _Page(state, illustrator, side_styles(state.start, options))
    chapters = story.chapters(state)
    body = [
        tag("p", story.standing(state), class_="result"),
        tag("p", story.summary(state)),
        page.tally(),
        tag("nav", *map(page.link, chapters)),
        tag("section", tag("h2", Message("The start")), start, class_="turn"),
        *map(page.turn, chapters),
    ]
    return document(title, body)


def side_styles(table: Table, options: Options) -> dict[str, str]:
    """For each side, the style that gives an element its colour."""
    look = STYLES[argument("style", options.style, read_choice, *STYLES)]
    look = argument("colours", options.colours or {}, look.with_colours)
    looks = side_looks(position_of(table))
    return {side: f"--side: {look.side_colour(index)}" for side, index in looks.items()}


@dataclass(frozen=True)
class _Page:
    state: BattleState
    illustrator: Illustrator
    styles: dict[str, str]

    def tally(self) -> Html:
        state, start = self.state, self.state.start
        sides, goes, began, lost = start.sides, state.goes, bases(start), bases_lost(state)

        def counted(owners: list[str | None]) -> list[Any]:
            return list(map(owners.count, sides))

        winners = [go.fight.winner for go in goes if go.fight and go.fight.winner]
        rows: dict[str, list[Any]] = {
            Message("Score"): list(map(story.signed, state.score.values())),
            Message("Bases left"): [f"{began[s] - lost[s]} / {began[s]}" for s in sides],
            Message("Charges made"): counted([go.side for go in goes if go.charged]),
            Message("Fights won"): counted([start[name].side for name in winners]),
            Message("Formations lost"): counted([start[n].side for g in goes for n in g.destroyed]),
            Message.within("a battle's tally", "Panic"): list(panic(state).values()),
        }
        if shots := [go.side for go in goes if go.play.action == "shoot"]:
            rows[Message("Shots")] = counted([*shots])
        if holders := [state.table.holder(objective.name) for objective in start.objectives]:
            rows[Message("Objectives held")] = counted(holders)
        heads = (tag("th", tag("span", s, class_="side", style=self.styles[s])) for s in sides)
        return tag(
            "table",
            tag("tr", tag("th"), *heads),
            *(
                tag("tr", tag("th", name), *(tag("td", x) for x in row))
                for name, row in rows.items()
            ),
        )

    def link(self, chapter: story.Chapter) -> Html:
        lead = tag("small", story.lead_told(chapter.score))
        return tag("a", chapter.heading, lead, href=f"#turn-{chapter.start.turn}")

    def turn(self, chapter: story.Chapter) -> Html:
        start = self.state.start
        return tag(
            "section",
            tag("h2", chapter.heading),
            tag("p", joined(story.opening(self.state, chapter.start), " "), class_="aside"),
            self.illustrator.picture(
                partial(draw_turn, start=start, chapter=chapter), chapter.heading
            ),
            tag("ol", *(self._go(go, n) for n, go in enumerate(chapter.goes, 1)), class_="goes"),
            *(tag("p", words) for words in story.objectives_told(chapter.after)),
            tag("p", tag("strong", story.score_told(chapter.score))),
            id=f"turn-{chapter.start.turn}",
            class_="turn",
        )

    def _go(self, go: Go, number: int) -> Html:
        deed, *outcome = story.sentences(go)
        parts = [tag("span", number, class_="number"), tag("strong" if go.fight else "span", deed)]
        parts += [tag("span", joined(["", *outcome], " "))] * bool(outcome)
        if dice := list(self._dice(go)):
            parts.append(tag("div", *dice, class_="dice"))
        parts += [tag("blockquote", go.play.note)] * bool(go.play.note)
        parts += [part for played in go.played for part in self.illustrator.objection(played)]
        marks = ["fight"] * bool(go.fight) + ["forced"] * go.play.forced
        return tag("li", *parts, class_=" ".join(marks), style=self.styles[go.side])

    def _dice(self, go: Go) -> Iterator[Html]:
        thrown = go.fight.rolls if go.fight else [go.rolls] * (go.play.action == "shoot")
        for name, rolls in zip((go.name, go.target), thrown, strict=False):
            own = go.before[name or ""]
            faces = (tag("kbd", n, class_="hit" * (n >= own.hits_on)) for n in sorted(rolls)[::-1])
            yield tag("span", name, " ", *faces, style=self.styles[own.side])
