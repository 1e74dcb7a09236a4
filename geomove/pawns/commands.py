"""What the pawns game offers the command line and the reading of files."""

from __future__ import annotations

from typing import Any

from geomove.core import shell
from geomove.core.commands import PIECE, Command, Game, Option, destination_option, path_option
from geomove.core.fields import argument
from geomove.pawns.board import Board
from geomove.pawns.results import BoardPlan, BoardVerdict
from geomove.pawns.schema import from_dict


def _check(board: Board, name: str, path: str, **spent: Any) -> BoardVerdict:
    if _is_grid(board):
        return board.check(name, argument("--path", path, shell.squares), **spent)
    return board.check(name, shell.names(path), **spent)


def _route(board: Board, name: str, to: str, **spent: Any) -> BoardPlan:
    return board.route(name, argument("--to", to, shell.square) if _is_grid(board) else to, **spent)


def _is_grid(board: Board) -> bool:
    """Whether its squares are known by column and row, not by name."""
    return isinstance(next(iter(board.squares), ""), tuple)


_SPENT = (
    Option("--use", "ATTRIBUTES", "The attributes that it spends: 3,1d6.", shell.names),
    Option("--cards", "CARDS", "The cards that it plays: 2,3.", shell.numbers),
    Option("--rolls", "DICE", "The total rolled for each of --use that has dice.", shell.numbers),
)

GAME = Game(
    "pawns",
    from_dict,
    commands=(
        Command("report", Board.report),
        Command("check", _check, (PIECE, path_option(), *_SPENT)),
        Command("reach", Board.reach, (PIECE, *_SPENT)),
        Command("route", _route, (PIECE, destination_option(), *_SPENT)),
    ),
)
