"""Moving pieces with the mouse. Matplotlib is loaded only when an editor opens."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geomove.core.reading import FilePath
    from geomove.core.record import Record
    from geomove.core.state import State
    from geomove.editor.editor import Editor

__all__ = ["edit"]


def edit(state: State | Record, path: FilePath | None = None) -> Editor:
    """Open an editor on a state, or on a record to go on with. Its save key writes to `path`.

    In a notebook it appears at once. In a script, call its `show` for a window.
    """
    from geomove.editor.editor import Editor

    return Editor(state, path)
