"""A table as the content of its file, in its own unit."""

from __future__ import annotations

from typing import Any

from geomove.core.entries import file_content
from geomove.core.plain import plain
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation, Terrain

_LENGTHS = ("at", "base", "outline", "holes")
_ORDER = ("name", "side", "at", "facing", "files", "ranks", "layout", "move")


def to_dict(ground: Ground) -> dict[str, Any]:
    def written(value: Any) -> Any:
        if isinstance(value, tuple):
            return [written(item) for item in value]
        return plain(ground.units.written(value))

    def entry(piece: Formation | Terrain) -> dict[str, Any]:
        fields = piece.to_dict()
        lengths = {key: written(getattr(piece, key)) for key in _LENGTHS if key in fields}
        return {key: fields[key] for key in _ORDER if key in fields} | fields | lengths

    head = plain(vars(ground.units)) | {"table": written(ground.size)}
    rest = {
        "rules": ground.rules.to_dict(),
        "formation": [entry(formation) for formation in ground.formations],
        "terrain": [entry(piece) for piece in ground.terrain],
    }
    return file_content("formations", head | rest)
