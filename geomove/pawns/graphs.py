"""Layouts to and from NetworkX."""

from __future__ import annotations

import dataclasses
from contextlib import suppress
from typing import Any

from geomove.core.entries import Entries
from geomove.core.errors import BadArgument, refuse
from geomove.core.fields import read_name, read_whole
from geomove.core.text import brief
from geomove.pawns.layout import Graph, Layout
from geomove.pawns.pieces import Place, Square, read_place


def from_networkx(graph: Any) -> Graph:
    _check_two_way(graph)
    names = {node: _name(node) for node in graph}
    squares, members, modifiers, faults = [], [], [], []
    for node, data in graph.nodes(data=True):
        name, entry = names[node], f"node {brief(node)}"
        fields = {"kind": data.get("kind", "normal"), "at": data.get("at", data.get("pos"))}
        entries = Entries({key: value for key, value in data.items() if value is not None}, data)
        squares.append(entries.build(Square, {"name": name, **fields}, entry) or Square(name))
        if block := entries.value("block", read_name, ""):
            members.append((block, name))
        if modifier := entries.value("modifier", read_whole, 0):
            modifiers.append((name, modifier))
        faults += [dataclasses.replace(fault, entry=entry) for fault in entries.faults]
    layout = Graph(tuple(squares))
    refuse([*faults, *layout.faults()])
    links = [(names[a], names[b]) for a, b in graph.edges() if a != b]
    return layout.linked(links).marked(members, modifiers)


def to_networkx(layout: Layout, diagonal: bool) -> Any:
    import networkx as nx

    graph: Any = nx.Graph()
    graph.add_nodes_from((square, {"kind": kind}) for square, kind in layout.items())
    graph.add_edges_from((a, b) for a in layout for b in layout.neighbours(a, diagonal))
    nx.set_node_attributes(graph, dict(layout.block_of), "block")
    nx.set_node_attributes(graph, dict(layout.modifiers), "modifier")
    if isinstance(layout, Graph):
        nx.set_node_attributes(graph, {s.name: s.at for s in layout.squares if s.at}, "at")
    return graph


def _check_two_way(graph: Any) -> None:
    import networkx as nx

    if not isinstance(graph, nx.Graph) or not graph:
        raise BadArgument(f"'graph' is {brief(graph)}. Give a NetworkX graph that has nodes.")
    for a, b in graph.edges() if graph.is_directed() else ():
        if not graph.has_edge(b, a):
            raise BadArgument(
                f"The edge from {brief(a)} to {brief(b)} runs one way, but a link is walked both "
                "ways. Give graph.to_undirected()."
            )


def _name(node: object) -> Place:
    if isinstance(node, str | tuple) or not hasattr(node, "__iter__"):
        with suppress(ValueError):
            return read_place(node)
    text = str(node)
    try:
        return read_name(text)
    except ValueError as error:
        raise BadArgument(f"The node {brief(node)} cannot name a square. {error}") from None
