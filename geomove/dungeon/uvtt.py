"""Importing Universal VTT maps (.uvtt, .dd2vtt, .df2vtt), whose walls are drawn freehand."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from geomove.core import limits
from geomove.core.entries import Entries
from geomove.core.errors import BadArgument, Fault, ScenarioError, keyword, warn
from geomove.core.fields import (
    Point,
    argument,
    read_choice,
    read_flag,
    read_list,
    read_number,
    read_square,
)
from geomove.core.grid import check_size
from geomove.core.reading import FilePath, blaming, read_json
from geomove.core.text import listed
from geomove.dungeon.grid import Mask, map_text
from geomove.dungeon.links import Links
from geomove.dungeon.pieces import Door, Edge
from geomove.dungeon.state import Dungeon

Portal = tuple[list[Point], bool]  # its ends, and whether it is shut

# Where the centre of square (0, 0) is taken to be. Many walls run through true centres, but a
# line through a point this odd is most unlikely.
_CENTRE = (0.5 + 1e-6, 0.5 + 1.7e-6)
_MOST_EDGES = 1_000_000
_POINTS_TO_WARN_BY = 20_000  # of objects that make no walls: enough to see that there are some
_OPEN_ENDS = 0.5  # squares apart, from which an outline is a line, such as a fence


class _Drawing(NamedTuple):
    """A map's lines, with the centres of its squares at whole numbers."""

    size: tuple[int, int]
    walls: list[list[Point]]
    portals: list[Portal]
    objects: list[list[Point]]


def from_uvtt(
    path: FilePath,
    inside: Sequence[int] | None = None,
    *,
    open_portals: str | None = None,
    objects: bool | None = None,
) -> Dungeon:
    """A dungeon without figures, from a Universal VTT map.

    Every square is floor; with `inside`, only those that can be reached from that square with the
    doors open. A wall or door stands between the squares whose centres it parts.

    The format cannot tell a window from an open door, so `open_portals` says which they are:
    "doors", or "windows", which are walls. `objects=True` makes walls of the outlines of objects,
    such as pillars. Left out, they mean "doors" and False, with a warning where that matters.
    """
    start = None if inside is None else argument("inside", inside, read_square)
    if open_portals is not None:
        open_portals = argument("open_portals", open_portals, read_choice, "doors", "windows")
    if objects is not None:
        objects = argument("objects", objects, read_flag)
    with blaming(path):
        drawing = _read(read_json(path), objects)
        width, height = drawing.size
        if start and not (0 <= start[0] < width and 0 <= start[1] < height):
            raise BadArgument(f"'inside' is {start}, off this map of {width} × {height} squares.")
        # Each is indexed [0 for the edge to the east or 1 for that to the south, row, column].
        walled, outlined, shut, opened = np.zeros((4, 2, height, width), bool)
        for edges, lines in ((walled, drawing.walls), (outlined, drawing.objects)):
            for line in lines:
                _mark(edges, line)
        for line, closed in drawing.portals:
            _mark_door(shut if closed else walled if open_portals == "windows" else opened, line)
        doors = shut | opened
        walled = (walled | outlined if objects else walled) & ~doors
        floor = np.ones((height, width), bool)
        if start:
            parts = Links.among(floor, *walled).parts()
            floor = parts == parts[start[::-1]]
        by_floor = np.stack([floor | np.roll(floor, -1, axis) for axis in (1, 0)])
        dungeon = _dungeon(floor, walled & by_floor, shut & by_floor, opened & ~shut & by_floor)
    notices = []
    if open_portals is None and (ways := [door.between for door in dungeon.doors if door.open]):
        notices.append(
            f"open portals are read as open doors, such as between {listed(ways[0])}, but "
            "Dungeondraft saves windows that way too. "
            f"Give {keyword('open_portals', 'windows')} or {keyword('open_portals', 'doors')}."
        )
    if objects is None and (outlined & by_floor & ~walled & ~doors).any():
        notices.append(
            "figures can walk through its objects, such as pillars. "
            f"Give {keyword('objects', True)} to make walls of their outlines, "
            f"or {keyword('objects', False)}."
        )
    for notice in notices:
        warn(f"{os.fspath(path)}: {notice}")
    return dungeon


def _dungeon(floor: Mask, walled: Mask, shut: Mask, opened: Mask) -> Dungeon:
    if np.count_nonzero(walled | shut | opened) > _MOST_EDGES:
        problem = f"has walls and doors past the limit of {_MOST_EDGES:,} edges"
        raise ScenarioError(Fault(problem, fix="Simplify it."))
    doors = [Door(edge) for edge in _edges(shut)] + [Door(e, open=True) for e in _edges(opened)]
    height, width = floor.shape
    text = map_text(width, height, {"floor": floor})
    return Dungeon(text, walls=tuple(_edges(walled)), doors=tuple(doors))


def _mark(edges: Mask, line: Sequence[Point]) -> bool:
    """Mark the edges between the centres that `line` parts, and say if there are any."""
    found = False
    for (x0, y0), (x1, y1) in pairwise(line):
        found |= _mark_rows(edges[0], x0, y0, x1, y1)
        found |= _mark_rows(edges[1].T, y0, x0, y1, x1)
    return found


def _mark_rows(edges: Mask, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Mark the centre just before the place where a segment crosses each row of centres."""
    height, width = edges.shape
    first, last = max(math.ceil(min(y0, y1)), 0), min(math.ceil(max(y0, y1)), height)
    if first >= last:
        return False
    rows = np.arange(first, last)
    columns = np.floor(x0 + (rows - y0) / (y1 - y0) * (x1 - x0))
    on_map = (columns >= 0) & (columns < width - 1)
    edges[rows[on_map], columns[on_map].astype(int)] = True
    return bool(on_map.any())


def _mark_door(edges: Mask, line: Sequence[Point]) -> None:
    if _mark(edges, line):
        return
    x, y = np.mean(line, axis=0)
    across, down = x - round(x), y - round(y)
    south = abs(down) > abs(across)
    column, row = (round(x), math.floor(y)) if south else (math.floor(x), round(y))
    _, height, width = edges.shape
    if 0 <= column < width - (not south) and 0 <= row < height - south:
        edges[int(south), row, column] = True


def _edges(edges: Mask) -> Iterator[Edge]:
    for south, row, column in np.argwhere(edges).tolist():
        yield (column, row), (column + 1 - south, row + south)


def _read(data: object, with_objects: bool | None) -> _Drawing:
    if not isinstance(data, dict) or not isinstance(data.get("resolution"), dict):
        fix = "Give a .uvtt, .dd2vtt or .df2vtt file."
        raise ScenarioError(Fault("has no 'resolution', so it is no Universal VTT map", fix=fix))
    given = {key: value for key, value in (data | data["resolution"]).items() if value is not None}
    entries = Entries(given, given)  # exporters add keys of their own
    size = entries.value("map_size", _read_size, (1, 1), required=True)
    origin = entries.value("map_origin", _read_point, (0.0, 0.0))
    lines: list[list[Point]] = entries.value("line_of_sight", _read_lines, [])
    portals: list[Portal] = entries.value("portals", _read_portals, [])
    entries.refuse()
    check_size(*size)
    room = limits.TERRAIN_POINTS - sum(map(len, lines)) - sum(len(line) for line, _ in portals)
    objects: list[list[Point]] = []
    if with_objects:
        objects = entries.value("objects_line_of_sight", _read_lines, [])
        entries.refuse()
        room -= sum(map(len, objects))
    elif with_objects is None:  # they are read only to warn of them, so a fault does not count
        objects = entries.value("objects_line_of_sight", _read_some_lines, [])
    if room < 0:
        problem = f"has walls and doors past the limit of {limits.TERRAIN_POINTS:,} points"
        raise ScenarioError(Fault(problem, fix="Simplify it."))

    def centred(line: list[Point]) -> list[Point]:
        return [(x - origin[0] - _CENTRE[0], y - origin[1] - _CENTRE[1]) for x, y in line]

    portals = [(centred(line), closed) for line, closed in portals]
    outlines = [centred(_closed(outline)) for outline in objects]
    return _Drawing(size, list(map(centred, lines)), portals, outlines)


def _closed(outline: list[Point]) -> list[Point]:
    """An outline is traced from its picture, and stops a little short of where it began."""
    is_ring = len(outline) > 2 and math.dist(outline[0], outline[-1]) < _OPEN_ENDS
    return [*outline, outline[0]] if is_ring else outline


def _read_point(value: Any) -> Point:
    fix = 'Give each point as {"x": 1, "y": 2}, in squares.'
    if not isinstance(value, Mapping):
        raise ValueError(fix)
    return read_number(value.get("x"), fix), read_number(value.get("y"), fix)


def _read_size(value: object) -> tuple[int, int]:
    width, height = map(math.ceil, _read_point(value))
    if min(width, height) < 1:
        raise ValueError("Give at least one square each way.")
    return width, height


def _read_lines(value: object) -> list[list[Point]]:
    fix = "Give a list of walls, each a list of points."
    return [list(map(_read_point, read_list(line, fix))) for line in read_list(value, fix)]


def _read_some_lines(value: object) -> list[list[Point]]:
    """The first of them, up to so many points in all."""
    lines, room = [], _POINTS_TO_WARN_BY
    for line in read_list(value):
        lines.append(read_list(line)[:room])
        if (room := room - max(len(lines[-1]), 1)) <= 0:
            break
    return _read_lines(lines)


def _read_portals(value: object) -> list[Portal]:
    return list(map(_read_portal, read_list(value, "Give a list of doors.")))


def _read_portal(value: object) -> Portal:
    if not isinstance(value, Mapping):
        raise ValueError("Give each door its 'bounds', and whether it is 'closed'.")
    points = read_list(value.get("bounds") or [value.get("position")])
    return list(map(_read_point, points)), read_flag(value.get("closed", True))
