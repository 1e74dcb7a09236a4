"""Pictures of boards and results."""

import io

import networkx as nx
import pytest

import geomove as gm
from geomove import Board, Pawn


def words(ax):
    return [text.get_text() for text in ax.texts]


@pytest.mark.parametrize(
    ("seed", "style"), [(0, "colour"), (1, "print"), (2, "print"), (5, "colour")]
)
def test_everything_draws_the_pawns(random_board, seed, style):
    board = random_board(seed)
    squares = list(board.squares)
    results = [board.reach("Mover"), board.route("Mover", squares[-1]), board.report()]
    for drawable in (board, board.check("Mover", squares[:3], use=["block"]), *results):
        ax = drawable.plot(style=style)
        ax.figure.canvas.draw()
        assert set(board) <= {text.split("\n")[0] for text in words(ax)}


def test_a_reach_shows_odds_and_a_pawn_its_counters():
    board = Board("....", [Pawn("Ann", "red", (0, 0), [1, 1, "1d4"], spent=[1])])
    shown = words(board.reach("Ann", use=["1d4"]).plot())
    assert {"100%", "75%", "50%", "Ann\n1●, 1, 1d4"} <= set(shown)


def test_names_stay_text_in_svg():
    board = Board.from_networkx(nx.path_graph(["$a$", "b"]), [Pawn("<b>$x$", "$p$", "b", [1])])
    svg = io.StringIO()
    board.plot().figure.savefig(svg, format="svg")
    assert all(f">{name}<" in svg.getvalue() for name in ("$a$", "&lt;b&gt;$x$", "$p$"))


@pytest.mark.parametrize(
    "board",
    [
        gm.example("courtyard"),
        gm.example("crossroads"),
        *map(Board.from_networkx, [nx.empty_graph(1), nx.empty_graph(5), nx.cycle_graph(600)]),
    ],
)
def test_locate_finds_each_square_at_its_position(board):
    assert [board.locate(board.position(at)) for at in board.squares] == list(board.squares)
    assert board.locate((-1e6, 0)) is None


def test_a_reach_on_a_huge_grid_closes_in():
    ax = Board(["." * 600] * 600, [Pawn("Ann", "red", (300, 300), [3])]).reach("Ann").plot()
    assert 290 < ax.get_xlim()[0] < 297 < 303 < ax.get_xlim()[1] < 310
