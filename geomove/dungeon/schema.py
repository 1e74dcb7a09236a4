"""A dungeon from the keys of its file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from geomove.core.entries import Entries
from geomove.dungeon.pieces import Figure
from geomove.dungeon.state import Dungeon


def from_dict(data: Mapping[str, Any]) -> Dungeon:
    entries = Entries(data, ["map", "walls", "doors", "rules", "figure"])
    given = {key: data[key] for key in ("walls", "doors", "rules") if key in data}
    figures = entries.pieces("figure", Figure)
    return entries.finish(lambda: Dungeon(data.get("map", ""), figures, **given))
