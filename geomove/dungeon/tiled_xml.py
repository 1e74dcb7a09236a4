"""Reading a TMX map into the shape that Tiled gives the same map in JSON."""

from __future__ import annotations

from typing import Any, NoReturn
from xml.parsers import expat

from geomove.core import limits
from geomove.core.errors import Fault, ScenarioError
from geomove.core.reading import TOO_DEEP

_LAYERS = {
    "layer": "tilelayer",
    "group": "group",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
}


def read_tmx(text: str) -> dict[str, Any]:
    """The map's attributes and its layers. Tilesets, objects and the rest are passed over."""
    reader = _Reader()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.text
    parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entity
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        line = error.lineno + text[: len(text) - len(text.lstrip())].count("\n")
        problem = f"is not valid XML ({expat.ErrorString(error.code)})"
        raise ScenarioError(Fault(problem, f"line {line}", fix="Mend that line.")) from None
    return reader.map


def _refuse_entity(*_: object) -> NoReturn:
    fix = "Tiled writes none: remove it, or save the map from Tiled again."
    raise ScenarioError(Fault("holds an XML entity, which geomove refuses", fix=fix))


class _Reader:
    def __init__(self) -> None:
        self.map: dict[str, Any] = {}
        # Each open element: its tag, or "" if it is passed over, and the table that it fills.
        self._open: list[tuple[str, dict[str, Any]]] = []
        self._text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > limits.NESTING:
            raise ScenarioError(TOO_DEEP)
        outer, parent = self._open[-1] if self._open else (None, {})
        table: dict[str, Any] = dict(attributes)
        if outer is None:
            self.map = table
            table.update(type=tag, layers=[])
        elif outer in ("map", "group") and tag in _LAYERS:
            table.update(type=_LAYERS[tag], layers=[])
            parent["layers"].append(table)
        elif (outer, tag) == ("layer", "data"):
            table = parent
            table.update({key: attributes.get(key, "") for key in ("encoding", "compression")})
            table.update(data=[], chunks=[])
        elif (outer, tag) == ("data", "chunk"):
            table["data"] = []
            parent["chunks"].append(table)
        elif outer in ("data", "chunk") and tag == "tile":
            parent["data"].append(attributes.get("gid", "0"))
        else:
            tag = ""
        self._open.append((tag, table))

    def text(self, text: str) -> None:
        if self._open[-1][0] in ("data", "chunk"):
            self._text.append(text)

    def end(self, _: str) -> None:
        tag, table = self._open.pop()
        if tag in ("data", "chunk"):
            table["data"] = ",".join(table["data"]) or "".join(self._text)
            self._text.clear()
