"""TOML in and out."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from typing import Any

import tomli_w

from geomove.core import limits
from geomove.core.errors import Fault, ScenarioError
from geomove.core.reading import TOO_DEEP, FilePath, read_bracketed, shallow, syntax_fix

_LINE = 100
# Counted in the text too, since tomllib would take most of a minute over the largest file.
_MOST_ENTRIES = {"formation": (limits.FORMATIONS, "formations"), "eido": (limits.EIDOS, "Eidos")}
# tomllib takes quadratic time over a key with thousands of dots.
_DEEP_KEY = re.compile(
    rf"""^[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{limits.NESTING},}}+"""
    r"""[^=\]\n]*+[=\]]""",
    re.MULTILINE,
)


def read_toml(path: FilePath) -> Any:
    text = read_bracketed(path)
    if _DEEP_KEY.search(text):
        raise ScenarioError(TOO_DEEP, path)
    for key, (most, pieces) in _MOST_ENTRIES.items():
        if (count := text.count(f"\n[[{key}]]")) > most:
            fix = f"The limit is {most:,} {pieces}. Split the file."
            raise ScenarioError(Fault(f"has {count:,} entries", field=key, fix=fix), path)
    try:
        return shallow(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        fault = _syntax_fault(str(error), text.split("\n"))
    except RecursionError:
        fault = TOO_DEEP
    except ScenarioError as error:
        fault = error.faults[0]
    except ValueError:
        fault = Fault("holds a number with thousands of digits", fix="Shorten it.")
    raise ScenarioError(fault, path)


def toml_text(data: Mapping[str, Any]) -> str:
    """TOML laid out as a person would type it: a line a field, a [[table]] a piece."""
    tables = {key: value for key, value in data.items() if _is_entries(value)}
    blocks = [_fields({key: value for key, value in data.items() if key not in tables})]
    blocks += [f"[[{key}]]\n{_fields(entry)}" for key in tables for entry in tables[key]]
    return "\n".join(blocks)


def _syntax_fault(message: str, lines: list[str]) -> Fault:
    found = re.fullmatch(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", message, re.S)
    number = int(found[2]) if found and found[2] else len(lines)
    fix = syntax_fix(lines[number - 1])
    return Fault(f"is not valid TOML ({found[1] if found else message})", f"line {number}", fix=fix)


def _is_entries(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _fields(table: Mapping[str, Any]) -> str:
    return "".join(f"{_key(key)} = {_value(value, True)}\n" for key, value in table.items())


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _value(value: Any, own_line: bool = False) -> str:
    # tomli-w spells every key and string; it would give each number of a list its own line.
    if isinstance(value, dict):
        fields = ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items())
        return f"{{ {fields} }}" if fields else "{}"
    if isinstance(value, list):
        items = [_value(item) for item in value]
        if own_line and sum(map(len, items)) + 2 * len(items) > _LINE:
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    if type(value) in (int, float):
        return repr(value)
    multiline = own_line and isinstance(value, str) and "\r" not in value
    return tomli_w.dumps({"v": value}, multiline_strings=multiline)[len("v = ") : -1]
