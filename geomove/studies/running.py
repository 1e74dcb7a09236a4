"""Running one function over many cases, here or on many machines."""

from __future__ import annotations

import os
import pickle
import queue
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain, count, islice
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from geomove.core.dice import Seed, generator
from geomove.core.errors import BadArgument, GeomoveError, warn
from geomove.core.fields import argument, read_flag, read_whole
from geomove.core.reading import FilePath
from geomove.core.text import brief, counted
from geomove.studies.checkpoint import OUTDATED, Checkpoint
from geomove.studies.dask import DaskExecutor
from geomove.studies.fingerprint import fingerprint

if TYPE_CHECKING:
    from geomove.studies.progress import Bar

C = TypeVar("C")
R = TypeVar("R")

_IN_FLIGHT = 1024  # cases handed out at once; it bounds memory when they come from a generator
_WAKE_SECONDS = 0.25


class StudyError(GeomoveError):
    """The `case` at `index` failed. `results` maps the index of each finished case to its result.

    `__cause__` is the error itself.
    """

    def __init__(self, message: str, index: int, case: Any, results: Mapping[int, Any]) -> None:
        super().__init__(message)
        self.index, self.case, self.results = index, case, results

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.index, self.case, self.results)


def study(
    function: Callable[[C, np.random.Generator], R],
    cases: Iterable[C],
    executor: Any = None,
    seed: Seed = 0,
    *,
    checkpoint: FilePath | None = None,
    progress: bool = True,
) -> list[R]:
    """`function(case, rng)` for each case, in order.

    Each `rng` comes from `seed` and the case's index, so the results are the same on any
    `executor`: a `concurrent.futures` one, a Dask client, or None for this process. With a
    `checkpoint` file, a study that was stopped goes on with the cases that it had not finished.
    A case that raises stops the study with a StudyError.

    >>> study(lambda sides, rng: sides + 1, [4, 6], progress=False)
    [5, 7]
    """
    if not callable(function):
        raise BadArgument(f"'function' is {brief(function)}. Give a function of (case, rng).")
    if not isinstance(checkpoint, str | os.PathLike | None) or "\0" in str(checkpoint):
        raise BadArgument(f"'checkpoint' is {brief(checkpoint)}. Give the name of a file.")
    progress = argument("progress", progress, read_flag)
    run = _Run(_executor(executor))
    entropy = _entropy(seed)
    source = argument("cases", cases, _iterator)
    with ExitStack() as stack:
        if checkpoint is not None:
            run.checkpoint = Checkpoint(checkpoint, entropy)
            stack.callback(run.checkpoint.close)
        jobs = run.unfinished(function, source, entropy)
        if progress:
            from geomove.studies.progress import Bar

            total = len(cases) if isinstance(cases, Sized) else None
            run.bar = bar = Bar("Cases", total, len(run.results))
            stack.push(lambda error, *_: bar.close(len(run.results), finished=error is None))
        return run.finish(jobs)


@dataclass(repr=False)
class _Outcome:
    result: Any = None
    error: BaseException | None = None


@dataclass(repr=False)
class _Job:
    """Executors get its `run` and no arguments, as Dask would look for tasks inside a case."""

    function: Callable[..., Any]
    case: Any
    seed: int
    index: int
    fingerprint: bytes = b""
    home: int = field(default_factory=os.getpid)

    def run(self) -> _Outcome:
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(self.index,)))
        try:
            return _Outcome(self.function(self.case, rng))
        except Exception as error:
            return _Outcome(error=error if os.getpid() == self.home else _portable(error))


class _Run:
    """A study under way: what is finished, what is handed out, and what has failed."""

    def __init__(self, executor: Any) -> None:
        self.executor = executor
        self.checkpoint: Checkpoint | None = None
        self.bar: Bar | None = None
        self.stopping = False
        self.results: dict[int, Any] = {}
        self.failures: dict[int, tuple[Any, str, BaseException]] = {}
        self.handed_out: dict[Future[_Outcome], _Job] = {}
        self.returned: queue.SimpleQueue[Future[_Outcome]] = queue.SimpleQueue()

    def unfinished(
        self, function: Callable[..., Any], cases: Iterator[Any], seed: int
    ) -> Iterator[_Job]:
        """The jobs to do. All that the checkpoint holds is matched before any of them starts."""
        jobs = self._jobs(function, cases, seed)
        if self.checkpoint is None:
            return jobs
        gaps, outdated = [], []
        for job in islice(jobs, self.checkpoint.extent):
            if not self.checkpoint.holds(job.index, job.fingerprint):
                gaps.append(job)
            elif (result := self.checkpoint.result(job.index)) is OUTDATED:
                outdated.append(job)
            else:
                self.results[job.index] = result
        if outdated:
            some = counted(len(outdated), "case")
            warn(f"The checkpoint has another release's objects for {some}, which will run again.")
        return chain(outdated, gaps, jobs)

    def finish(self, jobs: Iterator[_Job]) -> list[Any]:
        try:
            while not self.failures and (job := next(jobs, None)):
                self._start(job)
                self._collect(leaving=_IN_FLIGHT - 1)
            self._collect(leaving=0)
        except BaseException:
            self.stopping = True
            self._withdraw(after=-1)
            self._collect(leaving=0)  # those that had begun; a second interrupt gives them up
            raise
        if self.failures:
            raise self._error()
        return [self.results[index] for index in range(len(self.results))]

    def _jobs(
        self, function: Callable[..., Any], cases: Iterator[Any], seed: int
    ) -> Iterator[_Job]:
        for index in count():
            case, problem = None, "could not be made"
            try:
                case, problem = next(cases), "cannot go into a checkpoint"
                mark = b"" if self.checkpoint is None else fingerprint(case)
            except StopIteration:
                return
            except Exception as error:
                self._fail(index, case, problem, error)
                return
            yield _Job(function, case, seed, index, mark)

    def _start(self, job: _Job) -> None:
        if self.executor is None:
            self._keep(job, job.run())
            return
        try:
            future = self.executor.submit(job.run)
        except Exception as error:
            self._fail(job.index, job.case, "was refused by the executor", error)
            return
        self.handed_out[future] = job
        future.add_done_callback(self.returned.put)

    def _collect(self, leaving: int) -> None:
        """Take in all that has come back, and wait until at most `leaving` jobs are out."""
        while True:
            if self.bar:
                self.bar.show(len(self.results))
            if len(self.handed_out) <= leaving and self.returned.empty():
                return
            try:
                self._take(self.returned.get(timeout=_WAKE_SECONDS))
            except queue.Empty:
                if isinstance(self.executor, DaskExecutor):
                    self.executor.fail_if_closed(self.handed_out)

    def _take(self, future: Future[_Outcome]) -> None:
        if (job := self.handed_out.pop(future, None)) is None:
            return
        if self.stopping and (future.cancelled() or future.exception()):
            return  # Ctrl-C reaches a pool's workers too; that is not a second interrupt
        try:
            outcome = future.result()
        except Exception as error:
            self._fail(job.index, job.case, "failed in the executor", error)
        else:
            self._keep(job, outcome)

    def _keep(self, job: _Job, outcome: _Outcome) -> None:
        if outcome.error is not None:
            self._fail(job.index, job.case, "failed", outcome.error)
            return
        self.results[job.index] = outcome.result
        if self.checkpoint is not None:
            try:
                self.checkpoint.add(job.index, job.fingerprint, pickle.dumps(outcome.result))
            except Exception as error:
                self._fail(job.index, job.case, "cannot go into the checkpoint", error)

    def _fail(self, index: int, case: Any, problem: str, error: BaseException) -> None:
        self.failures[index] = case, problem, error
        # Earlier cases run on, so that the failure named is the same on any executor.
        self._withdraw(after=index)

    def _withdraw(self, after: int) -> None:
        for future, job in reversed(list(self.handed_out.items())):
            if job.index > after and future.cancel():
                del self.handed_out[future]
            elif future.done():
                self.returned.put(future)  # an interrupt may have struck as it was being taken

    def _error(self) -> StudyError:
        index = min(self.failures)
        case, problem, cause = self.failures[index]
        shown = "" if case is None else f" ({brief(case)})"
        places = "this error's .results" + (" and the checkpoint" if self.checkpoint else "")
        message = (
            f"Case {index}{shown} {problem}: {_worded(cause)}\n"
            f"{counted(len(self.results), 'finished case')} kept, in {places}."
        )
        error = StudyError(message, index, case, dict(sorted(self.results.items())))
        error.__cause__ = cause
        return error


def _executor(executor: Any) -> Any:
    if hasattr(executor, "get_executor") and not isinstance(executor, type):
        return DaskExecutor(executor)
    if executor is None or (hasattr(executor, "submit") and not isinstance(executor, type)):
        return executor
    fix = "Give a concurrent.futures executor, a Dask client, or None for this process."
    raise BadArgument(f"'executor' is {brief(executor)}. {fix}")


def _entropy(seed: Seed) -> int:
    if seed is None or isinstance(seed, np.random.Generator):
        return int(generator(seed).integers(2**63))
    return seed if type(seed) is int and seed >= 0 else argument("seed", seed, read_whole, 0)


def _iterator(cases: Any) -> Iterator[Any]:
    if isinstance(cases, set | frozenset):
        raise ValueError("A set has no order for the results to keep. Give sorted(cases).")
    try:
        return iter(cases)  # type: ignore[no-any-return]
    except TypeError:
        raise ValueError("Give a list or a generator; for a number of runs, range(n).") from None


def _portable(error: Exception) -> Exception:
    """`error` as it can cross to another process, where its traceback would not follow it."""
    trace = "".join(traceback.format_exception(error))
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(_worded(error))
    error.add_note(f"On the worker:\n{trace}")
    return error


def _worded(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
