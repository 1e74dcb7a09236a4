"""A scene's records in single precision, with what the sieve must allow for and may skip."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geomove.formations.chains.kernel import records
from geomove.formations.chains.kernel.obstacles import Ground, Records

_SCENE = records.scene(np.float32)
_KINDS = [kind(np.float32) for kind in (records.piece, records.block, records.rock)]
# With a wider blur than this the sieve would leave too many chains unsure.
_MOST_BLUR = 0.02


def in_single_precision(
    fields: dict[str, Any], pieces: Records, blocks: Records, ground: Ground, furthest: float
) -> tuple[Records, ...] | None:
    """The scene, pieces, blocks and rocks; or None if this is not a scene for the sieve."""
    if len(ground.outlines) or any(fields[key] for key in ("charge", "flight", "barred", "margin")):
        return None
    blur = _blur(fields["move"], fields["max_turn"], furthest, blocks, ground.rocks)
    if blur > _MOST_BLUR:
        return None
    fields = fields | {"margin": blur, "blur": blur}
    if fields["strips"] == len(pieces):  # a body that sweeps has more to test with each link
        fields["open_links"] = _open_links(fields, blocks, ground.rocks)
        fields["covers_link"] = _covers_link(fields, pieces)
    pairs = zip((pieces, blocks, ground.rocks), _KINDS, strict=True)
    singles = (array.view(float).astype(np.float32).view(kind) for array, kind in pairs)
    return records.filled(_SCENE, fields), *singles


def _blur(links: int, max_turn: float, furthest: float, blocks: Records, rocks: Records) -> float:
    """The most that single precision can put a length, or a turn in degrees, out."""
    rounding = float(np.finfo(np.float32).eps)
    # Each turn rounds the heading again, and an error in it swings all that follows.
    askew = (links + 2) * rounding * math.radians(360 + links * max_turn) + 4e-6
    # No place or size in the sums is greater than a few times the greatest in the records.
    numbers = np.append(blocks.view(float), rocks.view(float))
    extent = furthest + 2 * float(np.abs(numbers).max(initial=0))
    return max(askew * furthest + (16 + links) * rounding * extent + 4e-6 * extent, 720 * rounding)


def _open_links(fields: dict[str, Any], blocks: Records, rocks: Records) -> int:
    """How many first links can come near nothing, however they turn."""
    distances, first_enemy = blocks["distance"].tolist(), fields["enemies"]
    edges = -fields["left"], -fields["bottom"], fields["right"], fields["top"]
    zones = (distance - fields["enemy_gap"] for distance in distances[first_enemy:])
    room = min(*edges, *distances[:first_enemy], *zones, *rocks["distance"].tolist())
    return max(int((room - fields["margin"] - fields["half_link"]) / fields["stride"]), 0)


def _covers_link(fields: dict[str, Any], pieces: Records) -> bool:
    """Whether the body lands over all its last link, which is then legal if the landing is."""
    behind = fields["full_run"] - 0.5  # from the scout's front edge to the middle of that link
    return any(
        abs(across) + fields["half_link"] <= half_width and abs(along + behind) + 0.5 <= half_depth
        for across, along, half_width, half_depth, *_ in pieces.tolist()
    )
