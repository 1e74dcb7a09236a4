"""TOML in and out. It is read by tomli, since `tomllib` reads TOML 1.1 only from Python 3.15."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

import tomli

from geomove.core import limits
from geomove.core.errors import Fault, ScenarioError
from geomove.core.reading import TOO_DEEP, FilePath, read_bracketed, shallow, syntax_fix
from geomove.files.games import GAMES

_LINE = 100
# Counted in the text too, since tomli would take most of a minute over the largest file.
_MOST_ENTRIES = {key: most for game in GAMES.values() for key, most in game.most_entries.items()}
# tomli takes quadratic time over a key with thousands of dots.
_DEEP_KEY = re.compile(
    rf"""^[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{limits.NESTING},}}+"""
    r"""[^=\]\n]*+[=\]]""",
    re.MULTILINE,
)


def read_toml(path: FilePath, encoding: str | None = None) -> Any:
    text = read_bracketed(path, encoding)
    if _DEEP_KEY.search(text):
        raise ScenarioError(TOO_DEEP, path)
    for key, (most, pieces) in _MOST_ENTRIES.items():
        if (count := text.count(f"\n[[{key}]]")) > most:
            fix = f"The limit is {most:,} {pieces}. Split the file."
            raise ScenarioError(Fault(f"has {count:,} entries", field=key, fix=fix), path)
    try:
        return shallow(tomli.loads(text))
    except tomli.TOMLDecodeError as error:
        fix = syntax_fix(text.split("\n")[error.lineno - 1])
        fault = Fault(f"is not valid TOML ({error.msg})", f"line {error.lineno}", fix=fix)
    except RecursionError:
        fault = TOO_DEEP
    except ScenarioError as error:
        fault = error.faults[0]
    except ValueError:
        fault = Fault("holds a number with thousands of digits", fix="Shorten it.")
    raise ScenarioError(fault, path)


def toml_text(data: Mapping[str, Any]) -> str:
    """TOML laid out as a person would type it: a line a field, a [[table]] a piece.

    tomli-w would give each number of each point a line of its own.
    """
    tables = {key: value for key, value in data.items() if _is_entries(value)}
    blocks = [_fields({key: value for key, value in data.items() if key not in tables})]
    blocks += [f"[[{key}]]\n{_fields(entry)}" for key in tables for entry in tables[key]]
    return "\n".join(blocks)


def _is_entries(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _fields(table: Mapping[str, Any]) -> str:
    return "".join(f"{_key(key)} = {_value(value, True)}\n" for key, value in table.items())


def _key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any, own_line: bool = False) -> str:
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
    if own_line and isinstance(value, str) and "\n" in value:  # such as a map, row by row
        return '"""\n' + "\n".join(_value(line)[1:-1] for line in value.split("\n")) + '"""'
    # JSON spells text, true and false as TOML does, but for one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
