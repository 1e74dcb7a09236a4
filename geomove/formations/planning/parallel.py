"""Sharing many planners' questions among the cores, with a progress bar if they take long."""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import TypeVar

from rich.console import Console

from geomove.formations.engine.threads import cores
from geomove.formations.model.position import Position
from geomove.studies.progress import Bar

T = TypeVar("T")

_PATIENCE_SECONDS = 2.0
# Shorter jobs than this hold Python's lock most of the time, and threads would only slow them.
_LONG_JOB_SECONDS = 0.025


def all_done(position: Position, jobs: Sequence[Callable[[], T]], title: str) -> list[T]:
    """What each job gives, in their order."""
    return collected(_results(position, jobs), len(jobs), title)


def collected(coming: Iterable[T], count: int, title: str) -> list[T]:
    """So many results in a list, with a bar for whoever watches if they are slow to come."""
    began, results, bar = monotonic(), [], None
    try:
        for result in coming:
            results.append(result)
            if bar:
                bar.show(len(results))
            elif monotonic() - began > _PATIENCE_SECONDS and len(results) < count:
                bar = Bar(str(title), count, len(results)) if _watched() else None
    finally:
        if bar:
            bar.close(len(results), finished=len(results) == count)
    return results


def _results(position: Position, jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    # A house rule may hold prepared geometry, which crashes if two threads use it at once.
    threads = 1 if position.rules.house or not _in_main_thread() else min(cores(), len(jobs))
    working = 0.0
    for done, job in enumerate(jobs):
        if threads > 1 and working > done * _LONG_JOB_SECONDS:
            yield from _on_threads(jobs[done:], threads)
            return
        began, result = monotonic(), job()
        working += monotonic() - began
        yield result


def _on_threads(jobs: Sequence[Callable[[], T]], threads: int) -> Iterator[T]:
    pool = ThreadPoolExecutor(threads, thread_name_prefix="geomove")
    try:
        futures = [pool.submit(contextvars.copy_context().run, job) for job in jobs]
        yield from (future.result() for future in futures)
    finally:
        pool.shutdown(cancel_futures=True)


def _in_main_thread() -> bool:
    """A caller on another thread is already sharing out the cores."""
    return threading.current_thread() is threading.main_thread()


def _watched() -> bool:
    console = Console(stderr=True)
    return _in_main_thread() and (console.is_jupyter or console.is_interactive)
