"""Reading a board from the keys of a file."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import PlainValidator

from geomove.core.checked import Checked, checked
from geomove.core.entries import Entries
from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import optional, read_flag, read_list, read_name, whole
from geomove.core.frozen import trusted_copy
from geomove.core.names import spelt_two_ways
from geomove.core.text import brief
from geomove.pawns.board import Board
from geomove.pawns.layout import Graph, Grid, Layout
from geomove.pawns.pieces import Pawn, Place, Rules, Square, read_place
from geomove.pawns.rules import read_hands, read_players

_KEYS = (
    *("grid", "square", "links", "blocks", "modifiers", "diagonal"),
    *("players", "turn", "hands", "rules", "pawn"),
)


def _read_links(value: object) -> list[tuple[Place, Place]]:
    fix = 'Give each link as a pair of squares, such as [["a", "b"], ["b", "c"]].'
    links = []
    for link in read_list(value, fix):
        try:
            first, second = read_list(link, fix, 2)
            links.append((read_place(first), read_place(second)))
        except ValueError:
            raise ValueError(f"{brief(link)} is no link. {fix}") from None
    return links


def _read_blocks(value: object) -> list[tuple[str, Place]]:
    fix = "Give each block's name and a list of its squares, such as { West = [[0, 0], [0, 1]] }."
    if not isinstance(value, Mapping):
        raise ValueError(fix)
    members = []
    for name, squares in value.items():
        if not (listed := read_list(squares, fix)):
            raise ValueError(f"{brief(name)} has no squares. {fix}")
        members += [(read_name(name), read_place(square)) for square in listed]
    return members


@checked
class _Modifier(Checked):
    at: Annotated[Place, PlainValidator(read_place)]
    steps: Annotated[int, whole()]


@checked
class _SquareEntry(Square):
    """A square may say its own block and modifier. In TOML, `links` typed below one are its too."""

    block: Annotated[str | None, optional(read_name)] = None
    modifier: Annotated[int, whole()] = 0
    links: Annotated[list[tuple[Place, Place]] | None, optional(_read_links)] = None


def from_dict(data: Mapping[str, Any]) -> Board:
    entries = Entries(data, _KEYS)
    layout = _layout(entries)
    pawns = entries.pieces("pawn", Pawn)
    rules = _rules(entries)
    faults = len(entries.faults)
    players: tuple[str, ...] = entries.value("players", read_players, ())
    turn = entries.value("turn", read_name, None)
    hands: dict[str, tuple[int, ...]] = entries.value("hands", read_hands, {})
    if layout is None:
        raise ScenarioError(entries.faults)
    if not players and (entries.faults[faults:] or len(pawns) < _count(data.get("pawn"))):
        turn, hands = None, {}  # who plays is not known, so these cannot be judged
    return entries.finish(lambda: Board(layout, pawns, players, turn, hands, rules))


def _count(entries: object) -> int:
    return len(entries) if isinstance(entries, list | tuple) else 0


def _rules(entries: Entries) -> Rules:
    """`diagonal` describes the grid, so it may stand beside it as well as in `rules`."""
    rules = entries.rules(Rules)
    diagonal = entries.value("diagonal", read_flag, rules.diagonal)
    ruled = entries.data.get("rules")
    if diagonal != rules.diagonal and isinstance(ruled, Mapping) and "diagonal" in ruled:
        entries.faults.append(Fault("disagrees with 'rules'", field="diagonal", fix="Keep one."))
    return trusted_copy(rules, diagonal=diagonal)


def _layout(entries: Entries) -> Layout | None:
    """As much of the layout as is sound, so that the pawns can still be checked against it."""
    members: list[tuple[str, Place]] = entries.value("blocks", _read_blocks, [])
    modifiers = [(entry.at, entry.steps) for entry in entries.pieces("modifiers", _Modifier)]
    layout: Layout | None
    if "grid" in entries.data or not entries.data.get("square"):
        layout = _grid(entries)
    else:
        squares = _squares(entries)
        members += [(square.block, square.name) for square in squares if square.block]
        modifiers += [(square.name, square.modifier) for square in squares if square.modifier]
        layout = _graph(entries, squares)
    entries.faults += spelt_two_ways(dict.fromkeys(("blocks", n) for n, _ in members), "block")
    if layout is not None:
        with entries.gathering():
            return layout.marked(members, modifiers)
    return layout


def _grid(entries: Entries) -> Grid | None:
    if "grid" not in entries.data:
        fix = "Give the board as a 'grid', or as [[square]] entries with 'links'."
        entries.faults.append(Fault("is missing", field="grid", fix=fix))
        return None
    for key in ("square", "links"):
        if key in entries.data:
            fix = "A board is a grid or a graph: keep one."
            entries.faults.append(Fault("stands beside 'grid'", field=key, fix=fix))
    return entries.value("grid", Grid.read, None)


def _squares(entries: Entries) -> list[_SquareEntry]:
    squares = []
    for entry, table in entries.tables("square"):
        if square := entries.build(_SquareEntry, table, entry):
            squares.append(square)
        else:  # a stand-in, or all that names this square would be reported as well
            with suppress(ScenarioError):
                squares.append(_SquareEntry(table.get("name"), "special"))  # type: ignore[arg-type]
    return squares


def _graph(entries: Entries, squares: list[_SquareEntry]) -> Graph:
    links: list[tuple[Place, Place]] = entries.value("links", _read_links, [])
    links += [link for square in squares for link in square.links or ()]
    graph = Graph(tuple(Square(square.name, square.kind, square.at) for square in squares))
    entries.faults += graph.faults()
    with entries.gathering():
        return graph.linked(links)
    return graph
