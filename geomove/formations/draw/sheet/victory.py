"""What a sheet says of how the game is won: the score, the objectives, and how they are held."""

from __future__ import annotations

from geomove.core.words import Message, joined
from geomove.formations.draw.maps.pen import Type, capitalised, said, taped
from geomove.formations.draw.maps.symbols import draw_marker
from geomove.formations.draw.sheet.blocks import (
    GUTTER,
    ROW,
    SIZE,
    Block,
    Page,
    Subject,
    abreast,
    column_width,
    columns_in,
    heading,
    named,
    paragraph,
    stacked,
)

_MOST_IN_A_COLUMN = 5  # objectives, on a page that has room for three columns


def victory(subject: Subject, width: float) -> list[Block]:
    """Nothing, for a table that has no objectives and is of no battle."""
    objectives, face = subject.position.scenario.objectives, Type(SIZE, subject.look.ink)
    if subject.turns is None and not objectives:
        return []
    head = heading(Message("How it is won"), subject.look, width)
    if not objectives:
        return [stacked([head, *paragraph(_score(subject), face, width)])]
    count = min(columns_in(width), 3)
    each = column_width(width, count)
    rows = [_objective(subject, index, each) for index in range(len(objectives))]
    in_thirds = count == 3 and len(rows) <= _MOST_IN_A_COLUMN
    score, holding = (
        stacked(paragraph(words, face, each if in_thirds else width))
        for words in (_score(subject), _holding(subject))
    )
    if in_thirds:
        return [stacked([head, abreast([score, holding, stacked(rows)], each + GUTTER)])]
    grid = [abreast(rows[n : n + count], each + GUTTER) for n in range(0, len(rows), count)]
    return [stacked([head, score, Block(1.2)]), *grid, Block(1.2), holding]


def _score(subject: Subject) -> str:
    position = subject.position
    if subject.turns is None:
        sentences = [Message("The highest score wins.")]
    else:
        sentences = [Message("After turn {turn} the highest score wins.", turn=subject.turns)]
    if any(formation.points is not None for formation in position.formations):
        sentences.append(Message("Score the points of the enemy bases that you remove."))
    else:
        sentences.append(Message("Score a point for each enemy base that you remove."))
    if position.scenario.objectives:
        sentences.append(Message("Add those of each objective that you hold."))
    return said(joined(sentences, " "))


def _holding(subject: Subject) -> str:
    if radius := _common_radius(subject):
        words = Message(
            "An objective is held by the side with the most bases in formations within {radius}"
            " of it; in a tie, by nobody.",
            radius=radius,
        )
    else:
        words = Message(
            "An objective is held by the side with the most bases in formations that reach its"
            " circle; in a tie, by nobody."
        )
    return said(words)


def _common_radius(subject: Subject) -> str | None:
    radii = {objective.radius for objective in subject.position.scenario.objectives}
    return taped(subject.units, radii.pop()) if len(radii) == 1 else None


def _objective(subject: Subject, index: int, width: float) -> Block:
    objective, face = subject.position.scenario.objectives[index], Type(SIZE, subject.look.ink)
    remarks: list[str] = []
    if not _common_radius(subject):
        remarks.append(Message("within {radius}", radius=taped(subject.units, objective.radius)))
    if objective.each_turn:
        remarks.append(Message("each turn"))
    if objective.side is not None:
        remarks.append(Message("{side} only", side=capitalised(objective.side)))
    worth = said(Message.plural("{count} point", "{count} points", count=objective.points))
    row = ROW + 0.8
    name = named(subject, objective.name, remarks, width - face.width(worth) - 9, row)

    def draw(page: Page, x: float, y: float) -> None:
        draw_marker(page.pen, subject.look, index, (x + 2.7, y - row / 2))
        name.draw(page, x + 7.2, y)
        page.pen.write(worth, (x + width, y - row / 2), face, "right")

    return Block(name.height, draw)
