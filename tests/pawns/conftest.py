"""Seeded random boards, small enough to try every path on."""

import networkx as nx
import numpy as np
import pytest

import geomove as gm

_ATTRIBUTES = [0, 1, 1, 2, "1d2", "1d3", "2d2", "cards", "cards", "block"]
_NAMES = ["Mover", "$x$", "<b>Zoë</b>", '[red] "=1+1"']


def _random_board(seed):
    rng = np.random.default_rng(seed)

    def pick(items):
        return items[rng.integers(len(items))]

    if seed % 2:
        graph = nx.gnm_random_graph(7, 7, seed=seed)
        kinds = [pick(["normal", "normal", "double", "special"]) for _ in graph]
        squares = [str(node) for node in graph]
        data = {
            "square": [{"name": n, "kind": kind} for n, kind in zip(squares, kinds, strict=True)],
            "links": [[str(a), str(b)] for a, b in graph.edges],
        }
    else:
        rows = ["".join(pick("....DS#") for _ in range(4)) + "." for _ in range(2)]
        squares = [[x, y] for y in range(2) for x in range(5) if rows[y][x] != "#"]
        data = {"grid": "\n".join(rows)}
    blocks = {}
    for square in squares:
        if block := pick(["", "A", "B", "C"]):
            blocks.setdefault(block, []).append(square)
    board = gm.from_dict(
        data
        | {
            "game": "pawns",
            "blocks": blocks,
            "modifiers": [{"at": pick(squares), "steps": pick([-1, 1])} for _ in range(3)],
            "players": ["red", "blue"],
            "hands": {"red": [pick([1, 2, 3]) for _ in range(rng.integers(4))]},
            "rules": {"diagonal": seed % 8 == 0, "double_holds": pick([1, 2, 2, 3])},
        }
    )
    for number, name in enumerate(_NAMES):
        attributes = [pick(_ATTRIBUTES) for _ in range(rng.integers(1, 5))]
        spent = [a for a in attributes if a != "cards" and rng.random() < 0.15]
        player, modifier = board.players[number % 2], pick([-1, 0, 0, 1])
        try:
            board = board.add(gm.Pawn(name, player, pick(squares), attributes, modifier, spent))
        except gm.ScenarioError:
            continue  # the square is full
    return board


@pytest.fixture
def random_board():
    """A board from a seed. Its first pawn, Mover, is the one to play."""
    return _random_board
