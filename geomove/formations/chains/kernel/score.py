"""Keeping each lane's worst excess, and dropping the lanes that have failed."""

from __future__ import annotations

import numpy as np

from geomove.formations.chains.kernel.records import VECTOR
from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.maths import ZERO, Array, Record, most, pick
from geomove.formations.engine.picking import list_negative


@inlined
def blame(lanes: Record, i: int, excess: float, code: float) -> None:
    # Neither is ever negative. But if LLVM saw that an old value may be stored back, it would
    # store under a mask instead, which is very slow on AMD's processors.
    worst, blamed = abs(lanes.excess[i]), abs(lanes.code[i])
    lanes.code[i] = pick(excess > worst, code, blamed)
    lanes.excess[i] = most(excess, worst)


@part
def require(lanes: Record, count: int, gap: float, code: int) -> None:
    """The box must be `clear` by `gap`."""
    for i in range(count):
        blame(lanes, i, gap - lanes.clear[i] - lanes.slack[i], code)


@part
def drop(lanes: Record, count: int, codes: Array) -> int:
    """Write off the lanes that have failed, in whole vectors, and give the new count.

    The sound lanes that lie beyond that count move into the places of failed ones.
    """
    give_up = lanes.give_up
    for i in range(count):
        lanes.flag[i] = pick(lanes.links[i] > ZERO, give_up - lanes.excess[i], ZERO)
    left = count - (list_negative(lanes.flag, count, lanes.picked) & -VECTOR)
    moves = 0
    for i in range(left, count):
        codes[np.uint64(lanes.row[i])] = lanes.code[i]
        lanes.sound[moves] = i
        moves += lanes.flag[i] >= ZERO
    for move in range(moves):
        to, lane = lanes.picked[move], lanes.sound[move]
        codes[np.uint64(lanes.row[to])] = lanes.code[to]
        lanes.row[to], lanes.x[to], lanes.y[to] = lanes.row[lane], lanes.x[lane], lanes.y[lane]
        lanes.heading[to], lanes.links[to] = lanes.heading[lane], lanes.links[lane]
        lanes.sin[to], lanes.cos[to] = lanes.sin[lane], lanes.cos[lane]
        lanes.excess[to], lanes.code[to] = lanes.excess[lane], lanes.code[lane]
    lanes.moves = moves
    return left


@part
def carry(lanes: Record, row: Array) -> None:
    """Move one more of the lanes' rows as `drop` has just moved the others."""
    for move in range(lanes.moves):
        row[lanes.picked[move]] = row[lanes.sound[move]]
