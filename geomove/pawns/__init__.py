"""Pawns step from square to square, driven by action cards and once-a-turn attributes."""

from geomove.pawns.board import Board
from geomove.pawns.pieces import Pawn, Rules

__all__ = ["Board", "Pawn", "Rules"]
