"""The page in a notebook's cell."""

from __future__ import annotations

import base64
import html
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from geomove.core.words import Message
from geomove.editor.session import Reply, Session

_SOURCES = {
    file.name: file.read_text("utf-8")
    for file in files("geomove.editor").joinpath("page").iterdir()
    if file.name.endswith((".js", ".css"))
}


class EditorWidget(anywidget.AnyWidget):
    """Where no kernel answers, as in an exported notebook, it shows `still`: the position."""

    _esm = _SOURCES["widget.js"]
    sources = traitlets.Dict(_SOURCES).tag(sync=True)
    still = traitlets.Dict().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pictured: object = None
        session.listeners.append(self._pass_on)
        self.on_msg(lambda _widget, request, _buffers: session.receive(request))
        session.receive({"do": "open"})

    def _pass_on(self, reply: Reply) -> None:
        self.send(reply)
        view: Any = reply.get("view")
        if view and view["scene"] and self._session.history.game is not self._pictured:
            self._pictured = self._session.history.game
            picture = base64.b64encode(view["scene"]["svg"].encode()).decode()
            words = Message(
                "The position. The editor takes its place while Python is running; if it does not,"
                " call its .show(browser=True)."
            )
            self.still = {"src": f"data:image/svg+xml;base64,{picture}", "words": str(words)}

    def _repr_mimebundle_(self, **keywords: Any) -> Any:
        """With the position as HTML, for a notebook that is saved without its widgets."""
        data, metadata = super()._repr_mimebundle_(**keywords) or ({}, {})
        words = html.escape(self.still["words"])
        picture = f'<img src="{self.still["src"]}" alt="" style="max-width: 100%"><p>{words}</p>'
        return data | {"text/html": picture}, metadata

    def __repr__(self) -> str:
        """What stands in a console that shows no widgets, such as Spyder's."""
        return "<The geomove editor. If no board shows here, call its .show(browser=True)>"
