"""Timing one call here and in another checkout of geomove, by turns in the same run."""

import atexit
import inspect
import os
import pickle
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path

import geomove as gm
from benchmarks.measure import Figure, seconds

# This runs in the other checkout. It is sent a function's source and arguments, and calls it;
# then each None that it is sent has it make the call which that gave.
_WORKER = """
import pickle, sys
import geomove as gm, numpy as np
replies, sys.stdout = sys.stdout.buffer, sys.stderr
while sys.stdin.buffer.peek(1):
    if request := pickle.load(sys.stdin.buffer):
        source, name, arguments = request
        exec(source)
        call = globals()[name](*arguments)
    else:
        call()
    replies.write(b".")
    replies.flush()
"""


class Checkout:
    """A copy of geomove, in a process of its own."""

    def __init__(self, path):
        self.path = Path(path).resolve()
        if not (self.path / "geomove" / "__init__.py").is_file():
            raise gm.BadArgument(f"{path} holds no geomove. Give the top folder of a checkout.")
        self._process = subprocess.Popen(
            [sys.executable, "-c", _WORKER],
            cwd=self.path,
            env=os.environ | {"PYTHONPATH": str(self.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        atexit.register(self._process.communicate)

    def prepared(self, prepare, *arguments):
        """A call that has the other checkout make the call which `prepare` gives there."""
        self._ask((textwrap.dedent(inspect.getsource(prepare)), prepare.__name__, arguments))
        return lambda: self._ask(None)

    def _ask(self, request):
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        if not self._process.stdout.read(1):
            raise gm.GeomoveError(f"The checkout in {self.path} failed, as is shown above.")


# What `--against` names, if anything.
other: Checkout | None = None


@cache
def _this_checkout():
    """In a new process too, since all that this one has loaded would slow its collector."""
    return Checkout(Path(gm.__file__).parents[1])


def speedup(name, prepare, *arguments, at_least=None, runs=3) -> Figure:
    """How many times as fast a call is here as in the other checkout; with none, its time.

    `prepare(*arguments)` gives the call. Its source is run in the other checkout too, so it is
    a plain `def` that uses no global but `gm` and `np`, and its arguments are plain data.
    """
    if other is None:
        [ours] = seconds(prepare(*arguments), runs=runs)
        return Figure(name, 1000 * ours, "ms", detail="no --against")
    here, there = (each.prepared(prepare, *arguments) for each in (_this_checkout(), other))
    ours, theirs = seconds(here, there, runs=runs)
    detail = f"{1000 * ours:,.4g} ms against {1000 * theirs:,.4g} ms"
    return Figure(name, theirs / ours, "× the other checkout", at_least, detail=detail)
