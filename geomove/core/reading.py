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
from geomove.core.errors import BadArgument, Fault, ScenarioError, keyword, warn
from geomove.core.text import brief

FilePath = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# What spreadsheets and editors save in. docs/files.md says how well they are told apart.
_ENCODINGS = (
    *("utf-16-le", "utf-16-be", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255"),
    *("cp1256", "cp1257", "cp874", "cp932", "gb18030", "big5hkscs", "cp949", "koi8-r", "cp866"),
    *("mac-roman", "cp850"),
)
_WESTERN = "cp1252"
_LEAST_CONFIDENCE = 0.05  # below it chardet is guessing, and the commonest code page is likelier
_SAMPLE_BYTES = 100_000
_CELL_ENDS = rb'[,;="\t\r\n]'
_NO_OPTION = "no option"  # the `encoding` of a caller whose user has no way to name one
_CLOSE_IT = "If it is open in another program, such as Excel, close it. Check that you may read it."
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
        held = isinstance(error, PermissionError) and not os.path.isdir(path)  # noqa: PTH112
        fix = _CLOSE_IT if held else "Check the path."
        fault = Fault(f"cannot be read ({reason.lower()})", fix=fix)
        raise ScenarioError(fault, path) from None
    if too_big or len(content) > limits.FILE_BYTES:
        raise ScenarioError(Fault(TOO_BIG, fix="Split it or simplify it."), path)
    return content


def read_text(path: FilePath, encoding: str | None = _NO_OPTION) -> str:
    """A file's text, with lines ending in LF.

    A byte order mark decides the encoding, and next `encoding`. Without either it is UTF-8 if it
    can be, or else what chardet finds, with a warning unless that is Unicode.
    """
    content = read_bytes(path)
    named = None if encoding in (None, _NO_OPTION) else _read_encoding(encoding)
    marked = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    chosen = marked or named or _detected(content)
    fix = "save it as UTF-8"
    if encoding != _NO_OPTION:
        fix += f", or name its code page with {keyword('encoding')}"
    try:
        text = content.decode(chosen)
    except UnicodeError:
        fault = Fault(f"is not text in {chosen}", fix=f"If it is text at all, {fix}.")
        raise ScenarioError(fault, path) from None
    if not (named or chosen.startswith("utf")):
        shown = brief(b"".join(_foreign_cells(content)[:1]).decode(chosen, "ignore").strip())
        said = f"is not UTF-8, and is read as {chosen}, which gives {shown}"
        warn(f"{os.fspath(path)}: {said}. If that is wrong, {fix}")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def read_bracketed(path: FilePath, encoding: str | None = _NO_OPTION) -> str:
    """TOML or JSON text. A list takes 20 times the memory of its brackets, so they are counted."""
    text = read_text(path, encoding)
    if problem := too_many_brackets(text):
        raise ScenarioError(Fault(problem, fix="Split it or simplify it."), path)
    return text


def too_many_brackets(text: str) -> str:
    too_many = text.count("[") + text.count("{") > limits.BRACKETS
    return f"is past the limit of {limits.BRACKETS:,} lists and tables" if too_many else ""


def read_json(path: FilePath, encoding: str | None = _NO_OPTION) -> Any:
    with blaming(path):
        text = read_bracketed(path, encoding)
        try:
            return shallow(json.loads(text, object_pairs_hook=_without_repeats))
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
    if line.lstrip().startswith("```"):
        return "Take out the lines with ```, which belong to the page that it was copied from."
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


def _read_encoding(name: object) -> str:
    try:
        if isinstance(name, str) and "name".encode(name).decode(name) == "name":
            return name
    except (LookupError, ValueError):
        pass
    fix = "Give the name of a code page, such as 'cp1250', 'mac-roman' or 'shift-jis'."
    raise BadArgument(f"'encoding' is {brief(name)}. {fix}")


def _detected(content: bytes) -> str:
    sample = content
    if b"\0" not in content[:100]:  # or else it is UTF-16, which may also be valid as UTF-8
        if not (cells := _foreign_cells(content)):
            return "utf-8"
        sample = b" ".join(cells)  # among much ASCII, chardet would lose sight of them
        if len({byte for byte in sample if byte > 127}) == 1:
            return _WESTERN  # one letter is no evidence: chardet takes a French à for a Russian а
    import chardet  # only such files need it, and it takes a tenth of a second to load

    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    return _WESTERN if found["confidence"] < _LEAST_CONFIDENCE else found["encoding"] or "utf-8"


def _foreign_cells(content: bytes) -> list[bytes]:
    """The first cells or strings that are not ASCII, in a file that is not UTF-8."""
    try:
        content.decode("utf-8")
    except UnicodeDecodeError as error:
        part = content[max(error.start - 100, 0) : error.start + _SAMPLE_BYTES]
        return [cell for cell in re.split(_CELL_ENDS, part) if not cell.isascii()]
    return []


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        for key, value in pairs:
            if table[key] != value:
                problem = f"is given twice, as {brief(value)} and {brief(table[key])}"
                raise ScenarioError(Fault(problem, field=key, fix="Keep one."))
    return table
