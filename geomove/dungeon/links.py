"""Which neighbouring squares a step can join, worked out for a whole map at once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geomove.dungeon.grid import Mask
from geomove.dungeon.pieces import Rules
from geomove.dungeon.scene import STEPS, corner_passes


@dataclass(frozen=True)
class Links:
    """The squares that a straight step joins to the one `east` of them, and to the one `south`."""

    east: Mask
    south: Mask

    @classmethod
    def among(cls, free: Mask, barred_east: Mask, barred_south: Mask) -> Self:
        return cls(
            free & _beside(free, 1, 0) & ~barred_east, free & _beside(free, 0, 1) & ~barred_south
        )

    def exits(self, rules: Rules) -> bytes:
        """A byte for each square, row by row, with a bit for each of STEPS that can be taken."""
        straight = {
            (1, 0): self.east,
            (0, 1): self.south,
            (-1, 0): _beside(self.east, -1, 0),
            (0, -1): _beside(self.south, 0, -1),
        }
        bits = np.zeros(self.east.shape, np.uint8)
        for bit, (across, down) in enumerate(STEPS):
            if across and down:
                sideways, upright = straight[across, 0], straight[0, down]
                one = sideways & _beside(upright, across, 0)
                other = upright & _beside(sideways, 0, down)
                allowed = corner_passes(one, other, rules)
            else:
                allowed = straight[across, down]
            bits |= allowed.view(np.uint8) * np.uint8(1 << bit)
        return bits.tobytes()

    def parts(self) -> NDArray[np.int32]:
        """A number for each square, shared by all that steps join it to.

        Diagonals join nothing more, as each needs a free side.
        """
        runs = np.cumsum(~_beside(self.east, -1, 0), dtype=np.int32).reshape(self.east.shape)
        upper, lower = runs[self.south], runs[1:][self.south[:-1]]
        root = np.arange(runs[-1, -1] + 1, dtype=np.int32)
        # Union-find for all the runs at once: hang each root on a lesser one, then flatten.
        while (apart := upper != lower).any():
            upper, lower = upper[apart], lower[apart]
            np.minimum.at(root, np.maximum(upper, lower), np.minimum(upper, lower))
            while not np.array_equal(root, flatter := root[root]):
                root = flatter
            upper, lower = root[upper], root[lower]
        return root[runs]


def _beside(mask: Mask, across: int, down: int) -> Mask:
    """For each square, the value of the one that far from it; False off the map."""
    height, width = mask.shape
    return np.pad(mask, 1)[1 + down : 1 + down + height, 1 + across : 1 + across + width]
