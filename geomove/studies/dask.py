"""A Dask client as a `concurrent.futures` executor."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


class DaskExecutor:
    """Runs functions on a Dask client, and never waits for that client.

    Dask's blocking calls, such as `result` and `cancel`, wait for ever if the client is closed
    meanwhile. Its own executor makes them, logs an error for each task that is cancelled, and
    fails a task whose worker is lost just as its result is fetched.
    """

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, function: Callable[[], T]) -> Future[T]:
        task = self._client.submit(function, pure=False)
        future: Future[T] = Future()
        future.add_done_callback(lambda _: task.release())  # Dask drops a task that nobody holds
        self._client.loop.add_callback(_hand_over, future, task)
        return future

    def fail_if_closed(self, futures: Iterable[Future[Any]]) -> None:
        """A closed client finishes no more `futures`, so whoever waits for them must ask."""
        if self._client.status == "closed":
            for future in futures:
                with suppress(InvalidStateError):
                    future.set_exception(ConnectionError("the Dask client was closed"))


async def _hand_over(future: Future[Any], task: Any) -> None:
    with suppress(InvalidStateError):  # it was cancelled, and nobody waits for it
        try:
            future.set_result(await task)
        except BaseException as error:
            future.set_exception(error)
