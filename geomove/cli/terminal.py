"""Standard output and standard error, whatever they are joined to."""

from __future__ import annotations

import codecs
import errno
import io
import json
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from geomove.core.errors import GeomoveWarning
from geomove.core.results import Report

_STAND_INS = {
    "×": "x",
    "°": " deg",
    "─": "-",
    "−": "-",
    "–": "-",
    "→": "->",
    "…": "...",
    "½": "1/2",
}


def print_out(text: str) -> None:
    _write(sys.stdout, f"{text}\n")


def print_error(text: str) -> None:
    _write(sys.stderr, f"{text}\n")


def print_json(data: object) -> None:
    utf8 = codecs.lookup(getattr(sys.stdout, "encoding", None) or "utf-8").name == "utf-8"
    print_out(json.dumps(data, ensure_ascii=not utf8, indent=2))


def print_result(result: Any) -> None:
    """A report's tables are fitted to a terminal; to a pipe, they are the same at any width."""
    if not (isinstance(result, Report) and sys.stdout and sys.stdout.isatty()):
        print_out(str(result))
        return
    from rich.console import Console

    console = Console()
    for number, sheet in enumerate(result.sheets):
        console.line(min(number, 1))
        console.print(sheet, crop=False)


@contextmanager
def attached() -> Iterator[None]:
    """Let any character be printed, and give each warning or notice one plain line."""
    codecs.register_error("geomove", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="geomove")
    logger, handler = logging.getLogger("geomove"), _Notices()
    level, told = logger.level, set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if (line := " ".join(str(message).splitlines())) not in told:
            told.add(line)
            print_error(f"warning: {line}")

    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings(action="always", category=GeomoveWarning):
            warnings.showwarning = show
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print_error(record.getMessage())


def _write(stream: TextIO | None, text: str) -> None:
    """A reader that has gone, such as `head`, is no error, and leaves the exit code alone."""
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # Python would try what is left in the buffer again as it exits, and complain.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # Windows reports a closed pipe as an invalid argument.
        closed = isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL
        if stream is sys.stdout and not closed:
            raise


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    marks = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(mark) or ascii(mark)[1:-1] for mark in marks), error.end
