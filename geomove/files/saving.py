"""Saving scenarios and records."""

from __future__ import annotations

import json
from typing import Any

from geomove.core import limits
from geomove.core.errors import BadArgument
from geomove.core.reading import TOO_BIG, FilePath, too_many_brackets
from geomove.core.record import Game, Match, Record
from geomove.core.state import BaseState, State
from geomove.core.text import brief
from geomove.core.writing import write_text
from geomove.files.games import match_format
from geomove.files.loading import suffix_of
from geomove.files.toml import toml_text


def save(state: State | Game, path: FilePath) -> None:
    """Write a state, a record or a battle as TOML or JSON, or formations as a CSV roster.

    The file is written whole or not at all.
    """
    if not (isinstance(state, BaseState | Record) or match_format(state)):
        raise BadArgument(f"{brief(state)} cannot be saved. Give a state, a Record or a Battle.")
    suffix = suffix_of(path)
    if suffix == ".csv":
        from geomove.formations.io.roster_writing import write_roster

        write_roster(state.record if isinstance(state, Match) else state, path)
        return
    if suffix not in (".toml", ".json"):
        raise BadArgument(f"{path}: end the name in .toml or .json, or .csv for a roster.")
    data = content_of(state)
    text = toml_text(data) if suffix == ".toml" else _json_text(data)
    if problem := TOO_BIG if len(text.encode()) > limits.FILE_BYTES else too_many_brackets(text):
        raise BadArgument(f"{path}: the file {problem}, and would not open again. Simplify it.")
    write_text(path, text)


def content_of(state: State | Game) -> dict[str, Any]:
    """What its file holds, as plain data."""
    return form.content(state) if (form := match_format(state)) else state.to_dict()


def _json_text(data: dict[str, object]) -> str:
    """JSON with a line for each field and each piece."""

    def dumped(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    def laid_out(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {dumped(entry)}" for entry in value) + "\n  ]"
        return dumped(value)

    fields = ",\n".join(f"  {dumped(key)}: {laid_out(value)}" for key, value in data.items())
    return f"{{\n{fields}\n}}\n"
