"""What formations offers the command line and the reading of files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from geomove.core import shell
from geomove.core.commands import (
    PIECE,
    Command,
    Game,
    MatchFormat,
    Option,
    Outcome,
    destination_option,
)
from geomove.core.errors import BadArgument
from geomove.core.fields import argument
from geomove.core.options import Arrow
from geomove.core.record import Record
from geomove.core.results import Plan
from geomove.core.verdict import Verdict
from geomove.formations.battle.battle import Battle, resumed, state_of
from geomove.formations.battle.command import PLAY
from geomove.formations.battle.files import file_content, read_battle
from geomove.formations.battle.story import story
from geomove.formations.benchmarking.timing import benchmark
from geomove.formations.io.house_file import run_house_file
from geomove.formations.io.schema import from_dict
from geomove.formations.model import limits
from geomove.formations.model.position import position_of
from geomove.formations.model.units import unit_of
from geomove.formations.results.maps import ScenarioSheet
from geomove.formations.results.report import TableReport
from geomove.formations.review.review import review
from geomove.formations.table import Table


def read_pair(text: str) -> list[str]:
    """Two lengths. A unit at the end serves for both.

    >>> read_pair("120 x 80 cm"), read_pair("10,8.5")
    (['120 cm', '80 cm'], ['10', '8.5'])
    """
    for between in ("[xX×*;]", ",", r"\s+(?=[-\d.])"):
        if len(parts := [part.strip() for part in re.split(between, shell.unwrapped(text))]) == 2:
            unit = None if unit_of(parts[0]) else unit_of(parts[1])
            return [f"{parts[0]} {unit}" if unit else parts[0], parts[1]]
    raise ValueError("Give two lengths, such as 30,20 or '120,80 cm'.")


_NARROWING = (
    Option("--side", "SIDE", "Only that side's charges and flights."),
    Option("--name", "NAME", "Only that formation's charges and flight."),
)


def _charge(
    table: Table, name: str, enemy: str | None = None, target: str | None = None, **options: Any
) -> Plan | Verdict | Outcome:
    if None not in (enemy, target) and enemy != target:
        raise BadArgument(f"Name one target: {enemy} or {target}.")
    if (target := enemy if target is None else target) is not None:
        played = {key: options.pop(key) for key in ("rolls", "offset") if key in options}
        plan = table.plan_charge(name, target, offset=played.get("offset"), **options)
        if played and plan.turns is not None:
            return table.check(name, plan.turns, plan.scout or "left", target, **played)
        return plan
    _refuse(options.keys() - {"margin"}, "needs a TARGET")
    plans = tuple(table.plan_charges(name=name, **options))
    text = "" if plans else f"No enemy is in range of {table[name].name}"
    return Outcome(
        TableReport(state=table, charges=plans, flights=(), _about=table[name].name),
        any(plans),
        text,
    )


def _check(table: Table, name: str, turns: str, **options: Any) -> Verdict:
    way = argument("--turns", turns, position_of(table).motion.read_typed)
    return table.check(name, way, **options)


def _flee(table: Table, name: str, **options: Any) -> Outcome:
    if "scout" in options and "turns" not in options:
        raise BadArgument("--scout goes with --turns. Without them, both scouts are tried.")
    if "turns" in options:
        _refuse(options.keys() & {"margin"}, "is for a flight that is planned. Leave --turns out")
    flight = (table.check_flight if "turns" in options else table.plan_flight)(name, **options)
    return Outcome(flight, flight.legal and flight.status == "found")


def _find(table: Table, name: str, **options: Any) -> Outcome:
    found = table.find_moves(name, **options)
    return Outcome(found, found.found)


def _route(table: Table, name: str, to: str, approach: bool = False, **options: Any) -> Plan:
    if not approach:
        return table.route(name, argument("--to", to, read_pair), **options)
    unused = options.keys() - {"within", "facing", "facing_within"}
    _refuse(unused, "has no use with --approach, which takes --to, --facing and how near to each")
    names_an_enemy = to in table or to[:1].isalpha()
    place = to if names_an_enemy else argument("--to", to, read_pair)
    return table.approach(name, place, **options)


def _sheet(game: Record | Battle, arrow: Sequence[Arrow] = (), **options: Any) -> ScenarioSheet:
    scenario: Battle | Table = game if isinstance(game, Battle) else game.now
    return scenario.sheet(notes=arrow, **options)


def _read_paper(text: str) -> str | list[float]:
    sides = re.split("[xX×]", text.removesuffix("mm"))
    return text if len(sides) != 2 else list(map(shell.number, sides))


def _refuse(keys: Iterable[str], why: str) -> None:
    for key in sorted(keys):
        raise BadArgument(f"--{key.replace('_', '-')} {why}.")


_MARGIN = Option("--margin", "LENGTH", "Whole degrees, and this much room to spare, such as 2mm.")
_EDGE = Option("--edge", "EDGE", "That enemy's front, rear, left, right or flank.")
_PLAYED = (
    Option("--rolls", "DICE", "The dice of a charge's range: 3,4 or 7.", shell.numbers),
    Option("--offset", "LENGTH", "Align a charge this far to its right of the middle."),
)
_VIEWER = Option("name", "NAME", "The formation.", needed=True)
_TARGET = Option("--target", "NAME", "The enemy that it charges.")

_CHECK = Command(
    "check",
    _check,
    (
        PIECE,
        Option(
            "--turns",
            "ANGLES",
            "Degrees clockwise, one a link: 0,30,-45. To wheel or pivot, steps: '0,2 45,3'.",
            needed=True,
            hint="To stand still, give --turns ''.",
        ),
        Option("--scout", "SIDE", "left or right, of an even front row."),
        _TARGET,
        Option("--shortest", "LENGTH", "Hold a charge against this, not the planner's."),
        *_PLAYED,
    ),
)
_CHARGE = Command(
    "charge",
    _charge,
    (
        PIECE,
        Option("enemy", "TARGET", "Its enemy; if left out, each one in range."),
        Option("--target", "NAME", "The same as TARGET."),
        _EDGE,
        _MARGIN,
        Option("--prove-within", "LENGTH", "Prove that none is shorter by more than this."),
        *_PLAYED,
    ),
    help="Find a formation's shortest legal charge, or say why there is none.",
)
_FLEE = Command(
    "flee",
    _flee,
    (
        PIECE,
        Option("--away-from --from", "NAME", "The threat, where several tie."),
        Option("--turns", "ANGLES", "Referee this chain, instead of finding one.", shell.numbers),
        Option("--scout", "SIDE", "left or right, for --turns."),
        _MARGIN,
    ),
    help="Say what an engaged formation would lose by fleeing, and find its way out.",
)
_ROUTE = Command(
    "route",
    _route,
    (
        PIECE,
        destination_option(),
        Option("--facing", "WAY", "How it ends: any bearing, such as 90 or east."),
        Option("--within", "LENGTH", "How near it must land."),
        Option("--facing-within", "DEGREES", "How near its facing must be.", shell.number),
        _TARGET,
        _MARGIN,
        Option("--approach", "", "Take several moves, to a point or to charge a named enemy."),
    ),
)

_FIND = Command(
    "find",
    _find,
    (
        PIECE,
        Option("--safe", "", "No enemy can then charge it."),
        Option("--threatens", "NAME", "It can then charge that enemy."),
        _EDGE,
        Option("--screens", "NAME", "No enemy can then charge that friend."),
        Option("--cuts-off", "NAME", "A flight would then destroy that enemy."),
        Option("--near", "PLACE", "The best is the nearest to this point.", read_pair),
        Option("--count", "N", "How many moves; 5 if left out.", shell.number),
        _MARGIN,
    ),
    help="Find a formation's simple moves that do all that is asked.",
)
_SHEET = Command(
    "sheet",
    _sheet,
    (
        Option(
            "--paper", "PAPER", "A3, A4 (if left out), A5, letter, or 297x210 in mm.", _read_paper
        ),
        Option(
            "--arrow",
            "NAMES",
            "Draw an arrow through these pieces, such as Knights,Mill.",
            lambda text: [Arrow(shell.names(text))],
            repeatable=True,
        ),
    ),
    help="Print a scenario: its briefing, map, key and forces.",
    takes_game=True,
    only_draws=True,
)
_BENCH = Command(
    "bench",
    benchmark,
    (Option("name", "NAME", "The formation that moves; if left out, up to eight that may."),),
    help="Time how fast moves are judged on this table, beside Shapely.",
)
_REVIEW = Command(
    "review",
    review,
    help="Say where a game was lost, and what was better. -o may also be .html.",
    takes_game=True,
)

GAME = Game(
    "formations",
    from_dict,
    commands=(
        Command("report", Table.report, _NARROWING),
        _CHECK,
        _CHARGE,
        Command("arcs", Table.arcs, (_VIEWER,), help="Show a formation's four arcs."),
        Command("sight", Table.sight, (_VIEWER,), help="Show what a formation can see."),
        _FLEE,
        Command("reach", Table.reach, (PIECE,)),
        _ROUTE,
        _FIND,
        _SHEET,
        _BENCH,
        PLAY,
        _REVIEW,
    ),
    keywords=("snap", "house"),
    load_options=(
        Option("--table", "WxD", "A roster's table: 30x20, 120x80cm.", read_pair),
        Option("--onto", "FILE", "The scenario or example that a roster's formations are set on."),
        Option("--unit", "UNIT", "UD, mm, cm or in: of a roster's bare lengths, and of a picture."),
        Option("--ud-mm", "MM", "A roster's UD in mm; 40 if left out."),
        Option("--snap", "LENGTH", "Part overlaps by shifts of up to this, such as 5mm."),
        Option(
            "--house",
            "FILE.py",
            "Run this Python file, and take the house rules that it defines.",
            run_house_file,
            repeatable=True,
        ),
    ),
    most_entries={"formation": (limits.FORMATIONS, "formations")},
    match=MatchFormat(
        "battle",
        Battle,
        read=lambda start, terms, plays: resumed(read_battle(start, terms, plays)),
        content=lambda battle: file_content(state_of(battle)),
        reviewed=lambda battle: str(story(state_of(battle), reviewed=True)),
        resumed=lambda battle, fight: resumed(state_of(battle), fight),
    ),
)
