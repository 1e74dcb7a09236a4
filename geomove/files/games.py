"""Picking the game that a scenario is for."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from geomove.core.entries import FORMAT
from geomove.core.errors import BadArgument, Fault, ScenarioError
from geomove.core.fields import read_choice, read_whole
from geomove.core.text import brief
from geomove.files.maps import kind_by_content

# Each is a package whose `schema.from_dict` builds its state.
GAMES = ("formations", "dungeon", "eidos", "pawns")


def read_state(data: object, snap: float | str | None = None) -> Any:
    """The state that `data` describes, without any plays."""
    if not isinstance(data, Mapping):
        fix = "Give keys and values, starting with 'format' and 'game'."
        raise ScenarioError(Fault(f"holds {brief(data)}, which is no scenario", fix=fix))
    if not data:
        fix = "Start from one of the examples: 'geomove examples' lists them."
        raise ScenarioError(Fault("is missing, and so is all else", field="game", fix=fix))
    if kind := kind_by_content(data):
        raise ScenarioError(kind.fault)
    _check_format(data.get("format", FORMAT))
    try:
        game = read_choice(data.get("game"), *GAMES)
    except ValueError as error:
        problem = f"is {brief(data['game'])}" if "game" in data else "is missing"
        raise ScenarioError(Fault(problem, field="game", fix=str(error))) from None
    if snap is not None and game != "formations":
        raise BadArgument(f"'snap' parts formations; it means nothing for {game}.")
    options = {} if snap is None else {"snap": snap}
    return import_module(f"geomove.{game}.schema").from_dict(data, **options)


def _check_format(value: object) -> None:
    try:
        version = read_whole(value, 1)
    except ValueError:
        fault = Fault(f"is {brief(value)}", field="format", fix=f"Write format = {FORMAT}.")
        raise ScenarioError(fault) from None
    if version > FORMAT:
        problem = f"is {version}, newer than this geomove reads ({FORMAT})"
        raise ScenarioError(Fault(problem, field="format", fix="Upgrade geomove."))
