"""Pawns, with their attributes and counters."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.transforms import Affine2D

from geomove.core.draw.canvas import Canvas, MovingPiece
from geomove.core.draw.labels import Floats
from geomove.core.draw.look import side_indices
from geomove.core.words import Message, joined
from geomove.pawns.attributes import attribute_words
from geomove.pawns.draw.tiles import CIRCLE, MOST_WORDS, Tiles
from geomove.pawns.layout import Layout
from geomove.pawns.pieces import Pawn, Place

PAWN_SIZE = 0.56
_MOST_KEYS = 12
_MOST_LABELS = 100


def draw(canvas: Canvas, layout: Layout, pawns: Sequence[Pawn], players: Sequence[str]) -> None:
    tiles, looks = Tiles(canvas, layout), side_indices(list(players))
    canvas.sides, canvas.owners = looks, {pawn.name: pawn.player for pawn in pawns}
    detailed = canvas.shows("attributes", usually=len(pawns) <= 20)
    sharing, seated = Counter(pawn.at for pawn in pawns), Counter[object]()
    groups: dict[tuple[int, float], list[Floats]] = {}
    counters: list[Floats] = []
    for number, pawn in enumerate(pawns):
        offset, size = seat(seated[pawn.at], sharing[pawn.at])
        seated[pawn.at] += 1
        centre = tiles.centres([pawn.at])[0] + offset * tiles.half
        groups.setdefault((looks[pawn.player], size), []).append(centre)
        for count in range(min(len(pawn.spent), 8)):
            angle = math.radians(45 - 42 * count)
            rim = np.array([math.cos(angle), tiles.up * math.sin(angle)])
            counters.append(centre + rim * size * tiles.half)
        box = tiles.bounds(centre[None], size)
        canvas.piece(pawn.name, box)
        if number < _MOST_LABELS:
            canvas.keep_clear(box)
            square = tiles.bounds(tiles.centres([pawn.at]))
            beside = square if tiles.round and sharing[pawn.at] == 1 else box
            canvas.label(_caption(pawn) if detailed else pawn.name, list(centre), beside)
    for (look, size), centres in groups.items():
        style = canvas.look.side(look) | {"linewidth": 1.2 if len(layout) < MOST_WORDS else 0.6}
        tiles.stamp(np.array(centres), CIRCLE, size, zorder=6, gid="pawns", **style)
    for player in players[:_MOST_KEYS]:
        canvas.key(player, **canvas.look.side(looks[player]))
    if counters:
        ink = canvas.look.ink
        tiles.stamp(np.array(counters), CIRCLE, 0.16, facecolor=ink, edgecolor="white", zorder=7)
        canvas.key(Message("counter"), line=True, linestyle="", marker="o", markersize=5, color=ink)


def moving_piece(
    canvas: Canvas, layout: Layout, pawn: Pawn, players: Sequence[str], path: Sequence[Place]
) -> MovingPiece:
    tiles = Tiles(canvas, layout)
    points = tiles.centres([pawn.at, *path])
    style = canvas.look.side(side_indices(list(players))[pawn.player]) | {"linewidth": 1.2}
    disc = Affine2D().scale(PAWN_SIZE * tiles.half).translate(*points[0]).transform_path(CIRCLE)
    return MovingPiece.along([canvas.patch(disc, zorder=10, **style)], points)


def seat(number: int, seats: int) -> tuple[Floats, float]:
    """The offset and size of one of the pawns that share a square."""
    if seats == 1:
        return np.zeros(2), PAWN_SIZE
    sine, angle = math.sin(math.pi / seats), math.pi + math.tau * number / seats
    ring = 0.76 / (1 + sine)
    return ring * np.array([math.cos(angle), math.sin(angle)]), 0.95 * ring * sine


def _caption(pawn: Pawn) -> str:
    """The name over the attributes, with a dot on each that has a counter."""
    counters, words = Counter(pawn.spent), []
    for attribute in pawn.attributes:
        words.append(f"{attribute_words(attribute)}{'●' if counters[attribute] > 0 else ''}")
        counters[attribute] -= 1
    line = ", ".join(words) + (f" ({pawn.modifier:+})".replace("-", "−") if pawn.modifier else "")
    if pawn.rolled:
        line += f"\n{Message('rolled {totals}', totals=joined(pawn.rolled, ' + '))}"
    return f"{pawn.name}\n{line}".strip()
