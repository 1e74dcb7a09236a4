"""A form for any piece or set of rules, made from its fields, so that a new one just appears."""

from __future__ import annotations

import dataclasses
import functools
import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from geomove.core.checked import Checked
from geomove.core.editing.controls import Field
from geomove.core.errors import BadArgument
from geomove.core.fields import OneOf, OrNone, parse_number
from geomove.core.text import trimmed

# Given some fields' new values by name, it changes them.
Change = Callable[..., str | None]

_UNIT = re.compile(r"[^\d¼½¾.,][^\d¼½¾]*$")  # whatever follows the last figure


@dataclass(frozen=True)
class Lengths:
    """The fields that one of `readers` reads are shown and typed in `unit`, by `convert`."""

    readers: Collection[object] = ()
    unit: str = ""
    convert: Callable[[float], float] = float


def fields_of(
    thing: Checked, change: Change, without: Collection[str] = (), lengths: Lengths | None = None
) -> Iterator[Field]:
    cls: type = type(thing)
    hints = _hints(cls)
    for name in (field.name for field in dataclasses.fields(cls)):
        if name in without:
            continue
        kind, *extras = get_args(hints[name]) if get_origin(hints[name]) is Annotated else [str]
        reader = getattr(extras[0], "func", None) if extras else None
        reader, blank = (reader.reader, [""]) if isinstance(reader, OrNone) else (reader, [])
        measured = lengths if lengths and reader in lengths.readers else None
        choices = [*blank, *reader.choices] if isinstance(reader, OneOf) else []
        field = typed_field(name, getattr(thing, name), kind, change, measured)
        yield dataclasses.replace(field, choices=choices)


def typed_field(
    name: str, value: object, kind: object, change: Change, lengths: Lengths | None = None
) -> Field:
    """A field that reads what is typed as the type `kind`."""
    options = get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]
    types = {get_origin(option) or option for option in options}

    def read(text: str) -> str | None:
        return change(**{name: read_typed(text, types, lengths.unit if lengths else "")})

    shown = value if isinstance(value, bool) else _shown(value, lengths)
    return Field(name.replace("_", " "), shown, read, example="key = 1" * _holds_mapping(types))


def read_typed(text: str, types: Collection[object], unit: str = "") -> object:
    """What was typed, as one of `types`. What does not fit stays text, for its reader to refuse.

    >>> read_typed("3, 1d6", [tuple]), read_typed("2,5", [float], "cm"), read_typed("7", [str])
    ([3, '1d6'], '2.5 cm', '7')
    >>> read_typed("72 x 48", [tuple], "in"), read_typed("1 1/2, 20 mm", [tuple], "in")
    (['72.0 in', '48.0 in'], ['1 1/2 mm', '20 mm'])
    """
    text = text.strip()
    if not text:
        return _nothing(types)
    if bool in types and text in ("true", "false"):
        return text == "true"
    if _holds_mapping(types):
        try:
            return tomllib.loads(f"table = {{{text}}}")["table"]
        except (tomllib.TOMLDecodeError, RecursionError):
            raise BadArgument('Type keys and values, such as: land = 1, kind = "elite"') from None
    if tuple in types and len(items := _items(text, bool(unit))) > 1:
        # A unit at the end serves for all, as in "40 x 20 mm".
        typed = _UNIT.search(items[-1]) if unit else None
        return [_number_or_text(item, typed[0].strip() if typed else unit) for item in items]
    return text if str in types and not unit else _number_or_text(text, unit)


def _nothing(types: Collection[object]) -> object:
    """What an empty box stands for."""
    if NoneType in types:
        return None
    if _holds_mapping(types):
        return {}
    return () if tuple in types else ""


def _items(text: str, are_lengths: bool) -> list[str]:
    """Commas part the items only where nothing else does, since they may be decimal marks."""
    marks = [*["[xX×*]"] * are_lengths, ";"]
    mark = next((mark for mark in marks if re.search(mark, text)), ",")
    return [item.strip() for item in re.split(mark, text.strip("()[]"))]


def _number_or_text(text: str, unit: str) -> object:
    try:
        number = parse_number(text)
    except ValueError:
        is_bare = text and not _UNIT.search(text) and not any(map(str.isalpha, text))
        return f"{text} {unit}" if unit and is_bare else text
    return f"{number!r} {unit}" if unit else int(number) if number.is_integer() else number


def _shown(value: object, lengths: Lengths | None = None) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{_key(key)} = {_literal(item)}" for key, item in value.items())
    if isinstance(value, tuple):
        return ", ".join(_shown(item, lengths) for item in value)
    if isinstance(value, float):
        return (
            f"{trimmed(lengths.convert(value), 4)} {lengths.unit}" if lengths else trimmed(value, 4)
        )
    return "" if value is None else str(value)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _literal(key)


def _literal(value: object) -> str:
    """A value as TOML writes it."""
    if isinstance(value, Mapping):
        return f"{{{_shown(value)}}}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _holds_mapping(types: Collection[object]) -> bool:
    return any(isinstance(kind, type) and issubclass(kind, Mapping) for kind in types)


@functools.cache
def _hints(cls: type) -> dict[str, Any]:
    return get_type_hints(cls, include_extras=True)
