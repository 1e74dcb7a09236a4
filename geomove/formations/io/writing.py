"""A table as the content of its file, in its own unit."""

from __future__ import annotations

from typing import Any

from geomove.core.entries import file_content
from geomove.core.plain import plain
from geomove.formations.model.measured import Measured
from geomove.formations.model.outlines import Circle
from geomove.formations.model.position import Position

LENGTHS = (
    "at",
    "base",
    "range",
    "charge_bonus",
    "radius",
    "depth",
    "outline",
    "holes",
    "box",
    "circle",
    "line",
    "width",
)
_ORDER = ("name", "kind", "side", "at", "facing", "files", "ranks", "layout", "move")


def to_dict(position: Position) -> dict[str, Any]:
    def written(value: Any) -> Any:
        if isinstance(value, Circle):
            return {key: written(part) for key, part in value._asdict().items()}
        if isinstance(value, tuple):
            return [written(item) for item in value]
        return value if isinstance(value, str) else plain(position.units.written(value))

    def entry(piece: Measured) -> dict[str, Any]:
        fields = piece.to_dict()
        lengths = {key: written(getattr(piece, key)) for key in LENGTHS if key in fields}
        return {key: fields[key] for key in _ORDER if key in fields} | fields | lengths

    scenario = position.scenario
    head: dict[str, Any] = {"title": scenario.title, "briefing": scenario.briefing}
    head |= plain(vars(position.units)) | {"table": written(position.size)}
    rest = {
        "rules": position.rules.to_dict(),
        "formation": [entry(formation) for formation in position.formations],
        "terrain": [entry(piece) for piece in position.terrain],
        "deployment": [entry(zone) for zone in scenario.deployment],
        "objective": [entry(objective) for objective in scenario.objectives],
    }
    return file_content("formations", head | rest)
