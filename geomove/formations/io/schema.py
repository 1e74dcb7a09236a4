"""Reading a formations scenario."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

from geomove.core.entries import Entries
from geomove.core.errors import Fault, ScenarioError, UnknownName, refuse, warn
from geomove.core.fields import argument, read_name, read_text
from geomove.core.frozen import trusted_copy
from geomove.core.names import find, folded, suggestion
from geomove.core.text import brief, listed
from geomove.formations.io.deploying import deployed
from geomove.formations.io.snapping import snapped, warn_of_shifts
from geomove.formations.model import soundness
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.placing import built_in_place
from geomove.formations.model.position import Position, position_of
from geomove.formations.model.rulings import Rules, usual_units
from geomove.formations.model.scenario import DeploymentZone, Objective, Scenario
from geomove.formations.model.terrain import Terrain
from geomove.formations.model.units import (
    LONGEST,
    Units,
    read_gap,
    read_size,
    read_ud_mm,
    read_unit,
)
from geomove.formations.table import Table

_KEYS = (
    "unit",
    "ud_mm",
    "table",
    "rules",
    "formation",
    "terrain",
    "deployment",
    "objective",
    "title",
    "briefing",
)
_SUGGESTIONS = 10  # each compares a name with all the others

Sided = TypeVar("Sided", Formation, DeploymentZone, Objective)


def from_dict(
    data: Mapping[str, Any], snap: float | str | None = None, unplaced: Collection[str] = ()
) -> Table:
    """The house rules that `data` names must be among those that are being supplied.

    The formations named in `unplaced` are deployed, wherever `data` has them.
    """
    entries = Entries(data, _KEYS)
    usual = usual_units(data.get("rules"))
    units = Units(
        entries.value("unit", read_unit, usual.unit),
        entries.value("ud_mm", read_ud_mm, usual.ud_mm),
    )
    refuse(soundness.past_limits(len(_items(data.get("formation"))), _points(data.get("terrain"))))
    with units.reading():
        rules = entries.rules(Rules)
        most_shift = None if snap is None else argument("snap", snap, read_gap)
    with units.reading(bare=True):
        size = entries.value("table", read_size, (LONGEST, LONGEST), required=True)
        terrain = entries.pieces("terrain", Terrain)
        spellings: dict[str, str] = {}
        formations = _one_spelling_a_side(_formations(entries, units), spellings)
        scenario = Scenario(
            _one_spelling_a_side(entries.pieces("deployment", DeploymentZone), spellings),
            _one_spelling_a_side(entries.pieces("objective", Objective), spellings),
            entries.value("title", read_text, ""),
            entries.value("briefing", read_text, ""),
        )
    typed = Position(size, formations, terrain, rules, units, scenario=scenario)
    if unplaced:
        entries.refuse()
        refuse(soundness.ill_defined(typed))
        typed = typed.with_formations(deployed(typed, unplaced))
    table = entries.finish(lambda: _table(typed, most_shift))
    warn_of_shifts(typed.formations, table.formations, units)
    _warn_of_like_sides(table.sides)
    _warn_of_stranded(position_of(table))
    _warn_of_absent_sides(table)
    return table


def _items(value: object) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else ()


def _points(terrain: object) -> int:
    """How many the entries hold, counted before any is read."""
    pieces = (piece for piece in _items(terrain) if isinstance(piece, Mapping))
    rings = (
        ring
        for piece in pieces
        for ring in (piece.get("outline"), piece.get("line"), *_items(piece.get("holes")))
    )
    return sum(len(_items(ring)) for ring in rings)


def _table(typed: Position, most_shift: float | None) -> Table:
    formations = typed.formations if most_shift is None else snapped(typed, most_shift)
    try:
        return Table(
            typed.size,
            formations,
            typed.terrain,
            typed.rules,
            **vars(typed.units),
            **typed.scenario._asdict(),
        )
    except ScenarioError:
        refuse(soundness.faults(typed, loading=True))  # the same faults, with advice for a file
        raise


def _formations(entries: Entries, units: Units) -> tuple[Formation, ...]:
    """The sound entries in the file's order, each built after the one that it stands against."""
    tables = list(entries.tables("formation"))
    numbers = {_name(table.get("name")): n for n, (_, table) in enumerate(tables)}
    numbers.pop("", None)
    anchors = {
        n: numbers.get(_name(table["against"].get("formation")))
        for n, (_, table) in enumerate(tables)
        if isinstance(table.get("against"), Mapping)
    }
    needs = {n: [] if (anchor := anchors.get(n)) is None else [anchor] for n in range(len(tables))}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        ring = [tables[n][0] for n in error.args[1][1:]]
        fix = "Give one of them 'at' and 'facing'."
        entries.faults.append(
            Fault(f"goes round in a ring: {listed(ring)}", ring[0], "against", fix)
        )
        return ()
    built: dict[int, Formation] = {}

    def anchor_called(name: str) -> Formation:
        if name not in numbers and len(entries.faults) > _SUGGESTIONS:
            raise UnknownName(f"No formation is called {brief(name)}.")
        return built[find(name, numbers, "formation")]

    for n in order:
        entry, table = tables[n]
        if all(anchor in built for anchor in needs[n]):  # if not, the anchor's fault is reported
            with entries.gathering(entry):
                fields = {str(key): value for key, value in table.items()}
                built[n] = built_in_place(Formation, fields, anchor_called, units)
    return tuple(built[n] for n in sorted(built))


def _name(value: object) -> str:
    try:
        return read_name(value)
    except ValueError:
        return ""  # the fault is reported as the entry is built


def _one_spelling_a_side(pieces: tuple[Sided, ...], spellings: dict[str, str]) -> tuple[Sided, ...]:
    """ "Blue" beside "blue" is one side, spelt as it first is. `spellings` are those met so far."""
    sides = [p.side and spellings.setdefault(folded(p.side), p.side) for p in pieces]
    pairs = zip(pieces, sides, strict=True)
    return tuple(p if p.side == side else trusted_copy(p, side=side) for p, side in pairs)


def _warn_of_like_sides(sides: tuple[str, ...]) -> None:
    """Sides that differ only in accents, spacing or punctuation were likely meant as one."""
    firsts: dict[str, str] = {}
    for side in sides:
        letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", side.casefold())))
        if letters and (first := firsts.setdefault(letters, side)) != side:
            text = (
                f"the sides {first!r} and {side!r} are enemies. If they are one, spell it one way"
            )
            warn(text)


def _warn_of_stranded(position: Position) -> None:
    for formation in position.formations if position.terrain else ():
        shrink = min(position.rules.contact_slack + 1e-5, min(formation.base) / 4)
        for rock in position.rocks(formation.body):
            if position.landscape.prepared(rock).intersects(footprint(formation).shrunk(shrink)):
                text = f"formation {formation.name!r} stands in {rock.name!r}, which is impassable"
                warn(text)


def _warn_of_absent_sides(table: Table) -> None:
    """With two armies on the table, a zone or an objective of a third side is likely misspelt."""
    named = dict.fromkeys(p.side for p in (*table.deployment, *table.objectives) if p.side)  # type: ignore[attr-defined]
    for side in (side for side in named if len(table.sides) > 1 and side not in table.sides):
        fix = suggestion(side, table.sides)
        warn(f"a deployment zone or an objective is for {side!r}, which has no formation. {fix}")
