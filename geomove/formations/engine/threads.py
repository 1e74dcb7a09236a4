"""Sharing many rows among threads. The kernels let go of the GIL."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

# With fewer rows than this each, waking a thread costs more than it saves.
_ROWS_A_THREAD = 16_384
# A smaller share would spend too much of its time in Python.
_LEAST_SHARE = 4_096
# Python sees Ctrl-C only between calls of a kernel, so none may be long.
_MOST_SHARE = 131_072


def in_shares(judge: Callable[[int, int], None], count: int, threads: int | None) -> None:
    """Call `judge(start, stop)` for shares of `count` rows."""
    threads = max(1, min(threads or cores(), count // _ROWS_A_THREAD))
    # The shares get smaller, so a thread that starts late or runs slowly holds no other up.
    shares = deque(pairwise(_cuts(count, threads)))

    def work() -> None:
        while True:
            try:
                start, stop = shares.popleft()
            except IndexError:
                return
            judge(start, stop)

    others = [_pool(os.getpid()).submit(work) for _ in range(threads - 1)]
    try:
        work()
    finally:
        shares.clear()  # after an error or Ctrl-C, the other threads stop too
    for other in others:
        if not other.cancel():
            other.result()


def _cuts(count: int, threads: int) -> list[int]:
    cuts = [0]
    while (left := count - cuts[-1]) > 0:
        share = max(left // (2 * threads - 1), _LEAST_SHARE)
        cuts.append(cuts[-1] + min(share, left, _MOST_SHARE))
    return cuts


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """A pool for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(thread_name_prefix="geomove")
