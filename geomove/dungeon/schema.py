"""A dungeon from the keys of its file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from geomove.core.entries import Entries
from geomove.dungeon.pieces import Figure
from geomove.dungeon.state import Dungeon


def from_dict(data: Mapping[str, Any]) -> Dungeon:
    entries = Entries(data, ["map", "walls", "doors", "rules", "figure"])
    given: dict[str, Any] = {key: data.get(key) for key in ("map", "walls", "doors", "rules")}
    figures = entries.pieces("figure", Figure)
    return entries.finish(lambda: Dungeon(figures=figures, **given))
