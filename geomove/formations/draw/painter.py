"""What the shared pictures ask of each motion."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas


class Painter(ABC):
    """Each `move` is of the motion's own class. What returns shapes returns those it covers."""

    # A move can be read out as a sentence, so a report's picture lists its charges.
    lists_charges: ClassVar[bool] = False

    @abstractmethod
    def path(
        self, canvas: Canvas, move: Any, broken: Sequence[int], detailed: bool
    ) -> list[BaseGeometry]:
        """All of a move but its landing and its faults.

        The steps whose numbers are in `broken` stand out. If `detailed`, each step is labelled.
        """

    @abstractmethod
    def track(self, canvas: Canvas, move: Any) -> None:
        """Only the ground that it crosses, for a film to carry the formation over."""

    @abstractmethod
    def summary(self, canvas: Canvas, move: Any, colour: str, with_ground: bool = True) -> None:
        """A charge or a flight as one of many in a report: an arrow, and perhaps its ground."""

    def declaration(self, canvas: Canvas, move: Any, detailed: bool) -> list[BaseGeometry]:
        """What is settled of a charge before its way is chosen, such as its line of sight."""
        return []
