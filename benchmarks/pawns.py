"""Pawns: `reach` does not feel the size of the board, and the rest grows with it at most."""

import io
import math
import tempfile
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

import icepool
import networkx as nx

import geomove as gm
from benchmarks.measure import Figure, seconds
from geomove.pawns.attributes import ways_to_beat_worst

_SQUARES_A_PAWN = 100


def _board(kind: str, squares: int) -> gm.Board:
    """A square lattice, with a Scout in the middle and other pawns at one density."""
    side = math.ceil(math.sqrt(squares))
    middle = side // 2, side // 2
    crowd = {divmod(n, side) for n in range(0, side * side, _SQUARES_A_PAWN - 3)} - {middle}
    pawns = [gm.Pawn("Scout", "red", middle, [3, "1d6", "cards"])]
    pawns += [gm.Pawn(f"Pawn {n}", "blue", at, [3]) for n, at in enumerate(sorted(crowd))]
    hands = {"red": [2]}
    if kind == "graph":
        return gm.Board.from_networkx(nx.grid_2d_graph(side, side), pawns, hands=hands)
    return gm.Board([("." * 17 + "D.S").ljust(side, ".")[:side]] * side, pawns, hands=hands)


def _reach(board: gm.Board) -> None:
    for _ in range(20):
        board.reach("Scout", use=[3, "1d6"], cards=[2])


def _check(board: gm.Board) -> None:
    column, row = map(int, board["Scout"].at)
    path = [(column + step, row) for step in (1, 2, 3)]
    for _ in range(200):
        board.check("Scout", path, use=[3])


def _plot(board: gm.Board) -> None:
    from matplotlib.figure import Figure as Canvas

    figure = Canvas()
    board.plot(figure.add_subplot())
    figure.savefig(io.BytesIO(), format="png")


def _ratio(
    name: str, small: Callable[[], object], large: Callable[[], object], at_most: float, runs: int
) -> Figure:
    less, more = seconds(small, large, runs=runs)
    detail = f"{1000 * more:.1f} ms against {1000 * less:.1f} ms"
    return Figure(name, more / less, "×", at_most=at_most, detail=detail)


def _many_dice() -> Figure:
    """The odds of a far square with ten attributes of 15d100, against icepool's sum of them."""
    steps = 2_000
    board = gm.Board("." * (steps + 1), [gm.Pawn("Giant", "red", (0, 0), ["15d100"] * 10)])

    def ours() -> Fraction:
        ways_to_beat_worst.cache_clear()
        return board.odds("Giant", (steps, 0))

    start = time.perf_counter()  # once only, as icepool keeps what it has worked out
    total, roll = icepool.Die([0]), 15 @ icepool.d(100)
    for _ in range(10):
        total = (total + roll).clip(None, steps)
    theirs, slow = total.probability(steps), time.perf_counter() - start
    assert ours() == theirs
    [fast] = seconds(ours)
    name = "pawns: odds with ten attributes of 15d100 against icepool"
    detail = f"{fast:.3f} s against {slow:.1f} s, for {steps:,} steps"
    return Figure(name, slow / fast, "× as fast", at_least=10, detail=detail)


def run() -> Iterator[Figure]:
    yield _many_dice()
    for kind in ("grid", "graph"):
        usual, tenfold, huge = (_board(kind, squares) for squares in (1_000, 10_000, 100_000))
        name = f"pawns: reach on a {kind} of 100,000 squares against 1,000"
        yield _ratio(name, partial(_reach, usual), partial(_reach, huge), 1.5, runs=15)
        del huge
        with tempfile.TemporaryDirectory() as folder:
            small, large = Path(folder, "usual.toml"), Path(folder, "tenfold.toml")
            jobs = {
                "saving": (partial(gm.save, usual, small), partial(gm.save, tenfold, large)),
                "loading": (partial(gm.load, small), partial(gm.load, large)),
                "checking": (partial(_check, usual), partial(_check, tenfold)),
                "plotting": (partial(_plot, usual), partial(_plot, tenfold)),
            }
            for job, calls in jobs.items():
                yield _ratio(f"pawns: {job} a {kind} ten times the size", *calls, 12, runs=7)
