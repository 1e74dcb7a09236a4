"""The scenarios that ship with the package."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from geomove.core.names import find
from geomove.files.loading import load

_FOLDER = Path(__file__).parent.parent / "scenarios"


def examples() -> list[str]:
    """The names that `example` takes."""
    return list(example_files())


def example(name: str) -> Any:
    """One of the scenarios that ship with geomove."""
    return load(find(name, example_files(), "example"))


def example_files() -> dict[str, Path]:
    """Each file starts with a comment line that says what it shows."""
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}
