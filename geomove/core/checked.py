"""Frozen data that checks its own fields, the same way from Python as from a file."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterator, Mapping
from inspect import Parameter, Signature
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

import pydantic

from geomove.core.errors import BadSetup, Fault, ScenarioError
from geomove.core.fields import read_choice, read_list
from geomove.core.frozen import FrozenData
from geomove.core.names import suggestion
from geomove.core.plain import plain
from geomove.core.text import brief, listed

C = TypeVar("C", bound="Checked")
Presets = Mapping[str, Mapping[str, Any]]

_CONFIG = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False, arbitrary_types_allowed=True)
# Stands in for a field left out, so that the field's own reader words the fix.
_ABSENT = object()


class Checked(FrozenData):
    """The base of pieces and rules. Decorate each subclass with `@checked`.

    A `__post_init__` may weigh fields against each other and raise ScenarioError.
    """

    # Shorthand for several fields at once, given as `preset=`. It is expanded, and not stored.
    _presets: ClassVar[Presets] = {}

    def to_dict(self) -> dict[str, Any]:
        """The fields that are not at their defaults: `type(x)(**x.to_dict()) == x`."""
        return {
            field.name: plain(getattr(self, field.name))
            for field in _fields(type(self))
            if getattr(self, field.name) != _default(field)
        }

    def _with(self, /, **changes: Any) -> Self:
        return type(self)(**self.__getstate__() | _expanded(type(self), changes))

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The fields as given, before any is checked, with the defaults that depend on them."""
        return given


def changed(data: C, /, **changes: Any) -> C:
    """A copy with `changes`, which are checked."""
    return data._with(**changes)


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def checked(cls: type[C]) -> type[C]:
    """Make `cls` a frozen pydantic dataclass whose errors name the entry, field and fix."""
    own_repr = "__repr__" in vars(cls)
    made: Any = pydantic.dataclasses.dataclass(cls, frozen=True, repr=not own_repr, config=_CONFIG)
    validate = made.__init__
    names = [field.name for field in _fields(made)]
    keys = [*names, "preset"] if cls._presets else names
    required = [field.name for field in _fields(made) if _default(field) is dataclasses.MISSING]

    @functools.wraps(validate)
    def init(self: C, /, *args: Any, **given: Any) -> None:
        if len(args) > len(names) or any(name in given for name in names[: len(args)]):
            raise TypeError(f"{cls.__name__} takes each of these once: {', '.join(names)}")
        values = dict.fromkeys(required, _ABSENT) | dict(zip(names, args, strict=False)) | given
        values = cls._completed(_expanded(cls, values))
        try:
            validate(self, **values)
        except pydantic.ValidationError as error:
            entry, name = cls.__name__.lower(), values.get("name")
            entry += f" {brief(name)}" if isinstance(name, str) else ""
            faults = [dataclasses.replace(f, entry=entry) for f in _faults(error, keys)]
            raise BadSetup(faults) from None

    made.__init__ = init
    made.__signature__ = _signature(made)
    return made  # type: ignore[no-any-return]


def field_names(cls: type[Checked]) -> list[str]:
    return [field.name for field in _fields(cls)]


def read_pieces(value: object, cls: type[C]) -> tuple[C, ...]:
    """The pieces of one kind that a state is given in Python."""
    fix = f"Give a list of {cls.__name__}s."
    pieces = tuple(read_list(value, fix))
    for piece in pieces:
        if not isinstance(piece, cls):
            raise ValueError(f"{brief(piece)} is no {cls.__name__}. {fix}")
    return pieces


def read_rules(value: object, cls: type[C]) -> C:
    """A game's rulings: as they are, by name, or None for the usual ones."""
    if isinstance(value, cls):
        return value
    if value is None or isinstance(value, Mapping):
        return cls(**{str(key): item for key, item in (value or {}).items()})
    raise ValueError(f"Give this game's Rules, or some by name: {listed(field_names(cls), 'or')}.")


def unknown_key(key: object, known: list[str], entry: str = "") -> Fault:
    return Fault("is not a known key", entry, str(key)[:60], suggestion(key, known))


def _expanded(cls: type[Checked], given: dict[str, Any]) -> dict[str, Any]:
    """The fields of the preset that `given` names, overridden by those beside it."""
    if not cls._presets or "preset" not in given:
        return given
    fields = dict(given)
    if (name := fields.pop("preset")) is None:
        return fields
    try:
        return {**cls._presets[read_choice(name, *cls._presets)], **fields}
    except ValueError as error:
        fault = Fault(f"is {brief(name)}", cls.__name__.lower(), "preset", str(error))
        raise BadSetup(fault) from None


def _fields(cls: Any) -> tuple[dataclasses.Field[Any], ...]:
    return dataclasses.fields(cls)


def _signature(cls: type[Checked]) -> Signature:
    """The fields and defaults for `help`, without pydantic's validators in the annotations."""
    parameters, named_only = [], False
    for field in _fields(cls):
        named_only |= field.kw_only is True
        kind = Parameter.KEYWORD_ONLY if named_only else Parameter.POSITIONAL_OR_KEYWORD
        default = Parameter.empty if _default(field) is dataclasses.MISSING else _default(field)
        parameters.append(Parameter(field.name, kind, default=default))
    if cls._presets:
        parameters.append(Parameter("preset", Parameter.KEYWORD_ONLY, default=None))
    return Signature(parameters)


def _default(field: dataclasses.Field[Any]) -> object:
    factory = field.default_factory
    return field.default if factory is dataclasses.MISSING else factory()


def _faults(error: pydantic.ValidationError, names: list[str]) -> Iterator[Fault]:
    for detail in error.errors(include_url=False):
        field = str(detail["loc"][0]) if detail["loc"] else ""
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, ScenarioError):
            yield from (dataclasses.replace(f, field=f.field or field) for f in cause.faults)
        elif detail["type"] == "unexpected_keyword_argument":
            yield unknown_key(field, names)
        else:
            verb = "holds" if len(detail["loc"]) > 1 else "is"
            found = detail["input"]
            problem = "is missing" if found is _ABSENT else f"{verb} {brief(found)}"
            yield Fault(problem, field=field, fix=str(cause or f"{detail['msg']}."))
