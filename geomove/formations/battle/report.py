"""A battle as a page of HTML: the result, then each turn with its picture and its story."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from geomove.core.draw.look import STYLES
from geomove.core.draw.page import Html, Illustrator, document, tag
from geomove.core.fields import read_choice
from geomove.core.options import Options
from geomove.core.words import Message, joined
from geomove.formations.battle import story
from geomove.formations.battle.draw import draw_start, draw_turn
from geomove.formations.battle.events import Go
from geomove.formations.battle.fights import Fight, hits
from geomove.formations.battle.measures import panic
from geomove.formations.battle.state import BattleState, bases, score
from geomove.formations.draw.shapes import side_looks
from geomove.formations.model.position import position_of

_DPI = 160  # there are few pictures, so they can be sharp when enlarged


def battle_page(state: BattleState, title: str, options: Options) -> str:
    illustrator = Illustrator(options, _DPI)
    start = illustrator.picture(partial(draw_start, start=state.start), Message("The start"))
    look = STYLES[read_choice(options.style, *STYLES)].with_colours(options.colours or {})
    looks = side_looks(position_of(state.start))
    page = _Page(
        state, illustrator, {s: f"--side: {look.side_colour(n)}" for s, n in looks.items()}
    )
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


@dataclass(frozen=True)
class _Page:
    """`styles` give an element the colour of each side."""

    state: BattleState
    illustrator: Illustrator
    styles: dict[str, str]

    def tally(self) -> Html:
        state, start, now = self.state, self.state.start, self.state.table
        sides, goes = start.sides, state.goes
        winners = [start[go.fight.winner].side for go in goes if go.fight and go.fight.winner]
        fallen = [start[go.destroyed].side for go in goes if go.destroyed]
        rows: dict[str, list[Any]] = {
            Message("Score"): [story.signed(points) for points in score(start, now).values()],
            Message("Bases left"): [f"{bases(now)[side]} / {bases(start)[side]}" for side in sides],
            Message("Charges made"): [
                sum(go.charged for go in goes if go.side == s) for s in sides
            ],
            Message("Fights won"): list(map(winners.count, sides)),
            Message("Formations lost"): list(map(fallen.count, sides)),
            Message.within("a battle's tally", "Panic"): list(panic(state).values()),
        }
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
        lead = tag("small", story.lead_told(self.state.start, chapter.after))
        return tag("a", chapter.heading, lead, href=f"#turn-{chapter.orders.turn}")

    def turn(self, chapter: story.Chapter) -> Html:
        start = self.state.start
        return tag(
            "section",
            tag("h2", chapter.heading),
            tag("p", story.orders_told(self.state, chapter.orders), class_="aside"),
            self.illustrator.picture(
                partial(draw_turn, start=start, chapter=chapter), chapter.heading
            ),
            tag("ol", *(self._go(go, n) for n, go in enumerate(chapter.goes, 1)), class_="goes"),
            tag("p", tag("strong", story.score_told(start, chapter.after))),
            id=f"turn-{chapter.orders.turn}",
            class_="turn",
        )

    def _go(self, go: Go, number: int) -> Html:
        deed, *outcome = story.sentences(go)
        parts = [tag("span", number, class_="number"), tag("strong" if go.fight else "span", deed)]
        parts += [tag("span", joined(["", *outcome], " "))] * bool(outcome)
        if go.fight and go.fight.rolls:
            parts.append(tag("div", *self._dice(go.fight), class_="dice"))
        parts += [tag("blockquote", go.play.note)] * bool(go.play.note)
        parts += [part for played in go.played for part in self.illustrator.objection(played)]
        marks = ["fight"] * bool(go.fight) + ["forced"] * go.play.forced
        return tag("li", *parts, class_=" ".join(marks), style=self.styles[go.side])

    def _dice(self, fight: Fight) -> Iterator[Html]:
        for name, rolls in zip((fight.attacker, fight.defender), fight.rolls, strict=True):
            faces = (tag("kbd", face, class_="hit" * hits([face])) for face in sorted(rolls)[::-1])
            yield tag("span", name, " ", *faces, style=self.styles[self.state.start[name].side])
