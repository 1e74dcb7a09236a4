"""A review as a page of HTML: the graph, the sums, the goes that mattered, and the remarks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import Any

from geomove.core.draw.figures import Painter, own_settings
from geomove.core.draw.page import Html, Illustrator, document, fragment, tag
from geomove.core.draw.panels import forgiving
from geomove.core.drawable import paint
from geomove.core.options import Options
from geomove.core.verdict import told
from geomove.core.words import Message, joined, number, percentage
from geomove.formations.battle import story
from geomove.formations.battle.report import side_styles
from geomove.formations.review import graph, summary
from geomove.formations.review.findings import Findings
from geomove.formations.review.goes import MARKS, ReviewedGo, compared, go_of, heading
from geomove.formations.review.maps import draw_variation, ground_of
from geomove.formations.review.reasons import Point, Variation
from geomove.formations.review.remarks import KINDS, Remark
from geomove.formations.review.wording import chance, signed

_DPI, _CELL_DPI = 160, 100
# In inches: a map in half of the page, and the graph across the page and across a phone.
_MAP, _GRAPH, _PHONE_GRAPH = (4.5, 4.2), (8.9, 3.4), (3.3, 3.0)
_PHONE_GRAPH_WIDTH = 1.7
# How many remarks have a map, where there are also goes to show and where there are not.
_REMARKS_DRAWN, _RECORD_REMARKS_DRAWN = 4, 24
_LUCKIEST = 3
_COUNTED_AGAIN = Message(
    "A chance that is let slip in several goes counts in each, so the totals can exceed any score."
)
_MAP_KEY = Message(
    "The formation that acts is ringed. An attack that could follow ends in a dashed outline,"
    " and if it takes a flank, its target’s front arc is shaded."
)


def usual_title(found: Findings) -> str:
    title = found.scenario.title
    return Message("Review of {title}", title=title) if title else Message("Review of the game")


def review_page(found: Findings, title: str, options: Options) -> str:
    page = _Page(found, options, _DPI)
    parts = page.top(for_phones=True), page.key_goes(), page.luck(), page.remarks(), page.goes()
    return document(title, chain(*parts))


@own_settings()
def review_cell(found: Findings) -> str:
    """The heart of the page, for a notebook."""
    page = _Page(found, Options(), _CELL_DPI)
    lessons = page.key_goes() if found.battle else page.remarks()
    return fragment([*page.top(for_phones=False), *lessons])


class _Page:
    def __init__(self, found: Findings, options: Options, dpi: int) -> None:
        self.found, self.options, self.dpi = found, options, dpi
        self.styles = dict.fromkeys(found.sides, "--side: gray") | side_styles(
            found.scenario, options
        )
        self.maps = Illustrator(replace(options, legend=False, axes=False), dpi)

    def top(self, for_phones: bool) -> Iterator[Html]:
        found = self.found
        yield tag("p", summary.standing(found), class_="result")
        yield tag("p", joined(summary.verdict(found), " "))
        if found.goes:
            yield tag("h2", graph.TITLE)
            yield self._graph(_GRAPH, "wide" * for_phones)
            if for_phones:
                yield self._graph(_PHONE_GRAPH, "narrow", width=_PHONE_GRAPH_WIDTH)
        if found.goes or found.remarks:
            sums = [self._account()] if found.goes else []
            yield tag("div", self._tally(), *sums, class_="sums")
        if found.battle is not None:
            marks = Message(
                "A go that gives away {inaccuracy} of its side’s starting points is an inaccuracy,"
                " {mistake} a mistake, and {blunder} a blunder.",
                **{name: percentage(mark.share) for name, mark in MARKS.items()},
            )
            notes = *summary.basis(found.battle), marks, _COUNTED_AGAIN
            yield tag("p", joined(notes, " "), class_="aside note")

    def key_goes(self) -> Iterator[Html]:
        if goes := self.found.key_goes:
            links = tag("nav", *map(self._link, goes))
            when = Message("Each map shows the table after the play, before any die falls.")
            yield _section(summary.KEY_GOES, _aside(when, _MAP_KEY), links)
            yield from map(self._key_go, goes)

    def luck(self) -> Iterator[Html]:
        """The goes in which the dice did most, for good or ill."""
        lucky = [go for go in self.found.goes if go_of(go).target and round(go.luck, 1)]
        goes = sorted(lucky, key=lambda go: -abs(go.luck))[:_LUCKIEST]
        if items := [self._lucky_go(go) for go in sorted(goes, key=lambda go: go.index)]:
            yield _section(Message("The dice that mattered most"), self._list(items))

    def remarks(self) -> Iterator[Html]:
        found = self.found
        most = _REMARKS_DRAWN if found.battle else _RECORD_REMARKS_DRAWN
        # A bot's shortest charge is nearly always tight, and a battle has better things to show.
        grave = [r for r in found.gravest_remarks if r.kind != "tight" or not found.battle]
        drawn = sorted(grave[:most], key=lambda remark: remark.index)
        parts = [tag("div", *map(self._drawn_remark, drawn), class_="pair")] * bool(drawn)
        if rest := [self._remark(remark) for remark in found.remarks if remark not in drawn]:
            words = Message.plural("{count} remark", "{count} remarks", count=len(rest))
            if drawn:
                words = Message.plural("{count} more", "{count} more", count=len(rest))
            parts.append(tag("details", tag("summary", words), self._list(rest)))
        if parts:
            key = [_MAP_KEY] * bool(drawn and not found.key_goes)
            yield _section(summary.REMARKS, _aside(summary.OF_REMARKS, *key), *parts)

    def goes(self) -> Iterator[Html]:
        turns = [
            self._turn(turn, list(goes))
            for turn, goes in groupby(self.found.goes, lambda go: go.turn)
        ]
        if turns:
            yield _section(Message("Every go"), *turns)

    # The graph and the sums.

    def _graph(self, box: tuple[float, float], marks: str, **shape: Any) -> Html:
        # A figure of its own, since a reused one would keep its ticks.
        options = replace(self.options, crop=None, notes=None, axes=True)
        painter = partial(graph.draw_graph, found=self.found, **shape)
        picture = Illustrator(options, self.dpi).picture(painter, graph.TITLE, box)
        return tag("div", picture, class_=marks)

    def _tally(self) -> Html:
        found, sides = self.found, self.found.sides
        rows: dict[str, list[Any]] = {}
        if found.goes:
            rows[Message("Mean loss a go")] = [number(found.mean_loss(side), 1) for side in sides]
            rows[Message("Luck in its own goes")] = [
                signed(luck) for luck in found.total("luck").values()
            ]
            for name, mark in MARKS.items():
                words = tag(
                    "span", mark.heading, " ", tag("span", mark.sign, class_=f"mark {name}")
                )
                rows[words] = [found.counts(side)[name] for side in sides]
        for name, kind in KINDS.items():
            if any(counted := [found.counts(side)[name] for side in sides]):
                rows[kind.heading] = counted
        return self._table(Message("Skill and luck") if found.goes else "", sides, rows.items())

    def _account(self) -> Html:
        """For the side that is ahead."""
        side = max(self.found.sides, key=self.found.end.win.__getitem__)
        steps = summary.account(self.found, side)
        rows = ((words, [signed(points)]) for words, points in steps)
        return self._table(Message("How the score adds up"), [side], rows, "account")

    def _table(
        self, title: str, sides: Sequence[str], rows: Iterable[tuple[str, Any]], marks: str = ""
    ) -> Html:
        heads = (tag("th", tag("span", s, class_="side", style=self.styles[s])) for s in sides)
        body = (tag("tr", tag("th", name), *(tag("td", x) for x in row)) for name, row in rows)
        return tag("table", tag("tr", tag("th", tag("b", title)), *heads), *body, class_=marks)

    # Goes.

    def _link(self, go: ReviewedGo) -> Html:
        name = joined([go.index + 1, go.name or go.side], ". ")
        cost = tag("small", _cost(go))
        marks = {"href": f"#go-{go.index + 1}", "class_": "side", "style": self.styles[go.side]}
        return tag("a", name, cost, **marks)

    def _key_go(self, go: ReviewedGo) -> Html:
        made, best = compared(go)
        halves = [
            self._half(Message("Played"), *made, beside=best, marks="played"),
            self._half(Message("Better"), *best, beside=made, marks="better"),
        ]
        parts = [self._heading(go.side, heading(go)), tag("div", *halves, class_="pair")]
        if len(story.sentences(go_of(go))) > 1 or go_of(go).fell_short:
            outcome = tag("b", Message("In the game:")), " ", story.go_told(go_of(go))
            parts.append(tag("p", *outcome, class_="aside"))
        parts += [tag("blockquote", go.play.note)] * bool(go.play.note)
        return tag("article", *parts, id=f"go-{go.index + 1}")

    def _half(
        self, label: str, play: Variation, point: Point, beside: tuple[Variation, Point], marks: str
    ) -> Html:
        prospect = Message(
            "score {score}, and {chance} to win",
            score=signed(play.evaluation.score[play.side]),
            chance=chance(play.evaluation.win[play.side]),
        )
        words = [
            tag("h4", label, " ", tag("small", prospect)),
            tag("p", tag("strong", play.deed), " ", point.text),
        ]
        painter = partial(draw_variation, variation=play, point=point, beside=ground_of(*beside))
        picture = self._map(painter, play.deed)
        return tag("figure", tag("figcaption", *words), picture, class_=marks)

    def _lucky_go(self, go: ReviewedGo) -> Html:
        luck = Message("Luck: {points} for {side}.", points=signed(go.luck), side=go.side)
        return self._item(go.side, go.index, story.go_told(go_of(go)), " ", tag("strong", luck))

    def _turn(self, turn: int, goes: list[ReviewedGo]) -> Html:
        first = self.found.sides[0]
        side = max(self.found.sides, key=lambda side: (goes[-1].win[side], side == first))
        lead = Message(
            "{side} ends it with {chance} to win", side=side, chance=chance(goes[-1].win[side])
        )
        title = tag("summary", Message("Turn {turn}", turn=turn), " ", tag("small", lead))
        return tag("details", title, self._list(map(self._go, goes)))

    def _go(self, go: ReviewedGo) -> Html:
        parts: list[object] = [story.go_told(go_of(go))]
        if go.mark:
            is_key = go in self.found.key_goes
            parts += [
                " ",
                tag(
                    "a", _cost(go), class_=f"mark {go.mark}", href=is_key and f"#go-{go.index + 1}"
                ),
            ]
            parts.append(tag("div", Message("Better: {play}", play=go.advice), class_="advice"))
        return self._item(go.side, go.index, *parts)

    # Remarks.

    def _drawn_remark(self, remark: Remark) -> Html:
        words = joined([summary.remark_place(self.found, remark), KINDS[remark.kind].word], ": ")
        said = [remark.text, *_what_is_drawn(remark)]
        caption = tag("figcaption", self._heading(remark.side, words), tag("p", joined(said, " ")))
        return tag("figure", caption, self._map(partial(paint, remark), remark.text))

    def _remark(self, remark: Remark) -> Html:
        go = self.found.go_at(remark)
        return self._item(remark.side, remark.index if go is None else go.index, remark.text)

    # Parts.

    def _map(self, painter: Painter, description: str) -> Html:
        return self.maps.picture(forgiving(painter, self.found.record.states), description, _MAP)

    def _heading(self, side: str, words: str) -> Html:
        return tag("h3", words, class_="side", style=self.styles[side])

    def _list(self, items: Iterable[Html]) -> Html:
        return tag("ol", *items, class_="goes")

    def _item(self, side: str, index: int, *parts: object) -> Html:
        return tag("li", tag("span", index + 1, class_="number"), *parts, style=self.styles[side])


def _section(title: str, *parts: Html) -> Html:
    return tag("section", tag("h2", title), *parts, class_="turn")


def _aside(*sentences: str) -> Html:
    return tag("p", joined(sentences, " "), class_="aside")


def _cost(go: ReviewedGo) -> str:
    return joined([MARKS[go.mark].word, signed(-go.loss)], " ")


def _what_is_drawn(remark: Remark) -> Iterator[str]:
    if remark.kind == "missed":
        yield Message("The dotted outline is where it ended instead.")
    elif remark.kind == "boxed-in":
        yield Message("The map shows the flight that it had.")
    elif remark.kind == "tight" and remark.plan and remark.plan.verdict:
        yield Message("With 2 mm to spare: {move}.", move=told(remark.plan.verdict))
    elif remark.kind == "tight":
        yield Message("No way was found to make it with 2 mm to spare.")
