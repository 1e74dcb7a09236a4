"""The head of a sheet's page: its title, the facts of the game, and the briefing."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from geomove.core.words import Message, count_of, joined
from geomove.formations.draw.maps.pen import Type, capitalised, said, soft_ink, taped
from geomove.formations.draw.scale import is_imperial
from geomove.formations.draw.sheet.blocks import (
    Block,
    Page,
    Subject,
    heading,
    line,
    paragraph,
    stacked,
)

_TITLE, _SMALLEST_BESIDE_FACTS = 34, 23  # points


def masthead(subject: Subject, width: float) -> Block:
    """The facts stand beside a short title, and under a long one."""
    ink, title, facts = subject.look.ink, _title(subject), _facts(subject)
    plain = Type(9.5, ink)
    large = Type(_TITLE, ink).fitting(title, max(width - plain.width(facts) - 8, 1))
    if large.size < _SMALLEST_BESIDE_FACTS:
        size = float(np.clip(Type(30, ink).fitting(title, width - 1).size, 20, 30))
        large = Type(size, ink).fitting(title, 2.7 * width)  # three lines at most
        lines = [line(part, large, large.height) for part in large.wrapped(title, width)]
        under = [Block(1), *paragraph(facts, plain, width), Block(0.6)]
        return stacked([*lines, *under, _double_rule(ink, width)])

    def draw(page: Page, x: float, y: float) -> None:
        page.pen.write(title, (x, y - 10.6 + 0.26 * large.height), large, gid="title")
        page.pen.write(facts, (x + width, y - 9.6), plain, "right")
        players, face = _players(subject), Type(9, soft_ink(subject.look), italic=True)
        face = face.fitting(players, width - large.width(title) - 3)
        page.pen.write(players, (x + width, y - 5), face, "right")

    return stacked([Block(13.4, draw), _double_rule(ink, width)])


def running_head(subject: Subject, width: float) -> Block:
    """That of each page after the first."""
    face = Type(15, subject.look.ink)
    first, *more = face.wrapped(_title(subject), width - 6) or [""]
    title = line(f"{first} …" if more else first, face, 7)
    return stacked([title, _double_rule(face.colour, width), Block(3)])


def briefing(subject: Subject, width: float) -> Block:
    """As it stands under the title: in smaller type if it is long."""
    for size in (11, 10, 9):
        lines = _briefing(subject, Type(size, subject.look.ink, italic=True), width)
        if len(lines) <= 4:
            break
    return stacked([Block(2.6), *lines] if lines else [])


def long_briefing(subject: Subject, width: float) -> list[Block]:
    """As it stands on a later page, under a heading."""
    first, *lines = _briefing(subject, Type(9.5, subject.look.ink), width)
    return [stacked([heading(Message("Briefing"), subject.look, width), first]), *lines, Block(6)]


def _briefing(subject: Subject, face: Type, width: float) -> list[Block]:
    """An empty line parts paragraphs."""
    parts = re.split(r"\n\s*\n", subject.position.scenario.briefing.strip())
    paragraphs = ([Block(1.4), *paragraph(said(part), face, width)] for part in parts)
    return [block for blocks in paragraphs for block in blocks][1:]


def _title(subject: Subject) -> str:
    if (title := subject.canvas.options.title) is not None:
        return said(title)
    if title := subject.position.scenario.title.strip():
        return said(title)
    if len(subject.sides) == 2:
        one, other = map(capitalised, subject.sides)
        return said(Message("{one} against {other}", one=one, other=other))
    return said(Message("Scenario"))


def _players(subject: Subject) -> str:
    if (count := len(subject.sides)) == 2:
        return said(Message("A scenario for two players"))
    return said(Message("A scenario for {count} players", count=count)) if count > 2 else ""


def _facts(subject: Subject) -> str:
    units, (width, depth) = subject.units, subject.position.size
    size = f"{taped(units, width, bare=True)} × {taped(units, depth)}"
    facts: list[str] = [Message("{size} table", size=size)]
    if units.unit == "UD" and not is_imperial(units):
        facts.append(f"1 UD = {taped(replace(units, unit='mm'), 1)}")
    if subject.turns is not None:
        facts.append(Message.plural("{count} turn", "{count} turns", count=subject.turns))
    if subject.first is not None:
        side = capitalised(subject.first)
        facts.append(
            Message.plural("{side} begins", "{side} begin", count=count_of(side), side=side)
        )
    return capitalised(joined(facts, "  ·  "))


def _double_rule(ink: str, width: float) -> Block:
    def draw(page: Page, x: float, y: float) -> None:
        page.rule(x, y - 1, width, ink, 1.3)
        page.rule(x, y - 1.9, width, ink, 0.4)

    return Block(2.2, draw)
