"""Playing with the mouse, in a notebook or a browser. Nothing slow loads until an editor opens."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geomove.core.reading import FilePath
    from geomove.core.record import Game
    from geomove.core.state import State
    from geomove.editor.editor import Editor

__all__ = ["edit"]


def edit(
    state: State | Game | FilePath, path: FilePath | None = None, *, resume: bool | None = None
) -> Editor:
    """Open an editor on a state, a Record, a Battle or a file's name. Its Save writes `path`.

    In a notebook it appears at once. In a script, its `show` opens it in the browser. If an
    earlier game had the same start, the editor offers it; `resume=True` takes it up unasked, and
    `resume=False` leaves it be.
    """
    from geomove.editor.editor import Editor

    return Editor(state, path, resume)
