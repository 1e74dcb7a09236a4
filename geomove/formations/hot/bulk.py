"""`check_many`: a caller's array of chains through the kernel, on several threads."""

from __future__ import annotations

import os
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from geomove.core.errors import BadArgument
from geomove.formations.geometry import TOLERANCE, Floats
from geomove.formations.hot.scene import NO_PAIRS, NO_SPREADS, Scene, judge_rows

# With fewer chains than this each, waking a thread costs more than it saves.
_ROWS_A_THREAD = 16_384
_LEAST_SHARE = 4_096


def judge_all(
    scene: Scene, turns: Floats, threads: int | None, charge: bool
) -> tuple[NDArray[np.uint8], Floats]:
    """The code of each chain, and rows of x, y, facing and, for a charge, length."""
    count = len(turns)
    codes, results = np.empty(count, np.uint8), np.empty((3 + charge, count))
    arguments = (
        turns,
        NO_SPREADS,
        NO_PAIRS,
        NO_PAIRS,
        *scene.arrays,
        True,
        TOLERANCE,
        codes,
        results,
    )
    threads = max(1, min(threads or _cores(), count // _ROWS_A_THREAD))
    # The shares get smaller, so a thread that starts late or runs slowly holds no other up.
    shares = deque(pairwise(_cuts(count, threads)))

    def work() -> bool:
        sound = True
        with suppress(IndexError):
            while True:
                sound &= judge_rows(arguments, *shares.popleft())
        return sound

    others = [_pool(os.getpid()).submit(work) for _ in range(threads - 1)]
    if not all([work(), *(other.cancel() or other.result() for other in others)]):
        missing = np.isnan(turns)
        bad = np.isinf(turns).any(axis=1) | (missing[:, :-1] & ~missing[:, 1:]).any(axis=1)
        row = int(bad.argmax())
        raise BadArgument(
            f"Row {row} of 'turns' is {turns[row].tolist()}."
            " Give finite turns, with NaN only after the last of a short chain."
        )
    return codes, results


def _cuts(count: int, threads: int) -> list[int]:
    cuts = [0]
    while (left := count - cuts[-1]) > 0:
        share = max(left // (2 * threads - 1), _LEAST_SHARE)
        cuts.append(cuts[-1] + min(share, left))
    return cuts


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """A pool for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(thread_name_prefix="geomove")
