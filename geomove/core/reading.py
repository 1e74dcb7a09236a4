"""Getting text and JSON out of files as people save them, within the limits."""

from __future__ import annotations

import codecs
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from geomove.core import limits
from geomove.core.bulk import in_bulk
from geomove.core.errors import Fault, ScenarioError
from geomove.core.text import brief

FilePath = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LEFT_OPEN = "Look for a bracket or quote left open."
TOO_BIG = f"is past the limit of {limits.FILE_BYTES // 1_000_000} MB"
TOO_DEEP = Fault(f"is nested past the limit of {limits.NESTING} levels", fix="Flatten it.")


@contextmanager
def blaming(path: FilePath) -> Iterator[None]:
    """Name `path` in any ScenarioError raised inside."""
    try:
        yield
    except ScenarioError as error:
        raise ScenarioError(error.faults, error.file or os.fspath(path)) from None


def read_bytes(path: FilePath) -> bytes:
    try:
        with Path(path).open("rb") as file:
            too_big = os.fstat(file.fileno()).st_size > limits.FILE_BYTES
            content = b"" if too_big else file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        fault = Fault(f"cannot be read ({reason.lower()})", fix="Check the path.")
        raise ScenarioError(fault, path) from None
    if too_big or len(content) > limits.FILE_BYTES:
        raise ScenarioError(Fault(TOO_BIG, fix="Split it or simplify it."), path)
    return content


def read_text(path: FilePath) -> str:
    """A file's text, from UTF-8, UTF-16, UTF-32 or Windows-1252, with lines ending in LF."""
    content = read_bytes(path)
    for encoding in _encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")
    raise ScenarioError(Fault("is not text", fix="Save it as UTF-8."), path)


def read_bracketed(path: FilePath) -> str:
    """TOML or JSON text. A list takes 20 times the memory of its brackets, so they are counted."""
    text = read_text(path)
    if problem := too_many_brackets(text):
        raise ScenarioError(Fault(problem, fix="Split it or simplify it."), path)
    return text


def too_many_brackets(text: str) -> str:
    too_many = text.count("[") + text.count("{") > limits.BRACKETS
    return f"is past the limit of {limits.BRACKETS:,} lists and tables" if too_many else ""


def read_json(path: FilePath) -> Any:
    with blaming(path), in_bulk():
        try:
            return shallow(json.loads(read_bracketed(path), object_pairs_hook=_without_repeats))
        except json.JSONDecodeError as error:
            fault = _json_fault(error)
        except RecursionError:
            fault = TOO_DEEP
        except ScenarioError:
            raise
        except ValueError:
            fault = Fault("holds a number with thousands of digits", fix="Shorten it.")
        raise ScenarioError(fault)


def shallow(data: Any) -> Any:
    """`data`, once it is known not to be nested past the limit."""
    level = [data]
    for depth in range(limits.NESTING + 1):
        if depth > 8:  # deeper than any scenario; a list that holds itself twice would double
            level = list({id(holder): holder for holder in level}.values())
        level = [
            item
            for holder in level
            if isinstance(holder, list | tuple | dict)
            for item in (holder.values() if isinstance(holder, dict) else holder)
            if type(item) not in (float, int, str)
        ]
        if not level:
            return data
    raise ScenarioError(TOO_DEEP)


def syntax_fix(line: str) -> str:
    """How to mend a line that does not parse, for the slips of word processors and web pages."""
    if re.search("[“”‘’]", line):
        return 'Use straight quotes ("), not curly ones.'
    if "\xa0" in line:
        return "Type its spaces again: one is a no-break space."
    return f"Mend it near: {line.strip()[:80]}" if line.strip() else _LEFT_OPEN


def _json_fault(error: json.JSONDecodeError) -> Fault:
    text, at = error.doc, error.pos
    if not text.strip():
        return Fault("is empty", fix="Check the path.")
    fix = syntax_fix(text[max(text.rfind("\n", 0, at) + 1, at - 40) : at + 40].split("\n")[0])
    if text[at : at + 1] in ("]", "}") and text[:at].rstrip().endswith(","):
        fix = "Take out the comma before that bracket."
    elif text.startswith(("//", "/*", "#"), at):
        fix = "JSON has no comments: take it out, or use TOML."
    place = f"line {error.lineno}, column {error.colno}"
    return Fault(f"is not valid JSON ({error.msg})", place, fix=fix)


def _encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return (encoding,)
    even, odd = content[:200:2].count(0), content[1:200:2].count(0)
    if max(even, odd) > min(len(content), 200) // 4:  # UTF-16 that was saved without its mark
        return ("utf-16-be" if even > odd else "utf-16-le",)
    return ("utf-8", "cp1252")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        for key, value in pairs:
            if table[key] != value:
                problem = f"is given twice, as {brief(value)} and {brief(table[key])}"
                raise ScenarioError(Fault(problem, field=key, fix="Keep one."))
    return table
