"""Opening scenarios and records."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from geomove.core.bulk import in_bulk
from geomove.core.errors import BadArgument, Fault, ScenarioError
from geomove.core.reading import FilePath, blaming, read_json, shallow
from geomove.core.record import Record
from geomove.core.text import brief
from geomove.files.maps import kind_by_suffix
from geomove.files.records import read_record
from geomove.files.toml import read_toml


def load(
    path: FilePath,
    *,
    snap: float | str | None = None,
    table: Sequence[float | str] | None = None,
    unit: str | None = None,
    ud_mm: float | None = None,
) -> Any:
    """The state in a TOML or JSON file; for a record, the state after its last play.

    `snap` is how far a formation may be shifted to part it from another. A CSV roster of
    formations needs the size of the `table`, and takes the `unit` of its bare lengths.
    """
    settings = {"table": table, "unit": unit, "ud_mm": ud_mm}
    given = {key: value for key, value in settings.items() if value is not None}
    if is_roster(path):
        from geomove.files.roster import read_roster

        with blaming(path):
            return read_roster(path, given, snap)
    if given:
        raise BadArgument(f"{next(iter(given))!r} is for CSV rosters; a scenario holds its own.")
    return load_record(path, snap=snap).now


@in_bulk()
def load_record(path: FilePath, *, snap: float | str | None = None) -> Record:
    """The record in a file, with each play refereed again."""
    suffix = suffix_of(path)
    with blaming(path):
        if suffix in (".toml", ".json"):
            return read_record(read_toml(path) if suffix == ".toml" else read_json(path), snap)
        if kind := kind_by_suffix(suffix):
            raise ScenarioError(kind.fault)
        if is_roster(path):
            raise ScenarioError(
                Fault("is a roster, and holds no plays", fix="Open it with 'load'.")
            )
        fix = "Name a .toml or .json file, or a .csv roster."
        fix = "Save the sheet as CSV." if suffix in (".xlsx", ".xls", ".ods", ".numbers") else fix
        raise ScenarioError(Fault("is not a kind of file that geomove reads", fix=fix))


@in_bulk()
def from_dict(data: Mapping[str, Any], *, snap: float | str | None = None) -> Any:
    """The state that `data` describes, with the keys of a file."""
    return read_record(shallow(data), snap).now


def is_roster(path: FilePath) -> bool:
    return suffix_of(path) in (".csv", ".tsv", ".txt")


def suffix_of(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike):
        raise BadArgument(f"'path' is {brief(path)}. Give the name of a file.")
    return Path(path).suffix.lower()
