"""Parting formations that a tape measure has left overlapping."""

from __future__ import annotations

from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation


def snapped(ground: Ground, most_shift: float) -> tuple[Formation, ...]:
    raise NotImplementedError
