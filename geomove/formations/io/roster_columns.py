"""The columns of a roster: how each is headed, and how its cells read."""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from geomove.core.errors import Fault, ScenarioError, keyword
from geomove.core.fields import parse_number, read_whole
from geomove.core.names import folded
from geomove.core.text import brief
from geomove.formations.io.spreadsheet import Row, Spreadsheet, column_letters
from geomove.formations.model.pieces import read_points
from geomove.formations.model.position import motion_class
from geomove.formations.model.rulings import Rules
from geomove.formations.model.units import read_unit

PLACING = ("x", "y", "facing")
USUAL = ("name", "side", *PLACING, "files", "ranks", "move")
LENGTHS = ("x", "y", "base", "range", "charge_bonus")
COUNTS = ("files", "ranks", "move", "panic")
_OPTIONAL = ("base", "layout", "order", "panic", "hits_on")
# Lists often use these headings for things of their own, so a cell that does not read is no fault.
_COMMON_WORDS = ("symbol", "points", "range", "arrives", "traits")
_MANOEUVRING = ("height", "nimble", "charge_bonus", "fighting")
_ARMY_LIST = ("type", "size", "special_rules")
_ALIASES = {"pts": "points"}
_ARMY_LIST_ALIASES = {
    "speed": "move",
    "sp": "move",
    "ht": "height",
    "special": "special_rules",
    "unit_type": "type",
    "unit_size": "size",
}
# What may follow a heading that is not a length's.
_NOTES = {
    "facing": r"°|º|deg(rees?)?|bearing",
    "move": "links?",
    "files": "bases",
    "ranks": "bases",
    "nimble": r"\?|y(es)?/no?",
    "arrives": "(on )?turn",
}
# As people tick a box, and as spreadsheets write TRUE and FALSE in their own languages.
_YES = "true yes y x 1 ✓ ✔ nimble vrai oui wahr ja verdadero sí si vero"
_NO = "false no n 0 - – faux non falsch nein falso"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


class Column(NamedTuple):
    """`unit` is that of its bare numbers, if the heading gives one."""

    key: str
    place: int
    heading: str
    unit: str | None

    def __str__(self) -> str:
        return f"column {column_letters(self.place)}"


class Dialect(NamedTuple):
    """Which columns a roster has under the table's rules. Any others are the user's own."""

    manoeuvring: bool = False
    army_list: bool = False

    @classmethod
    def of(cls, rules: Rules, preset: object = None) -> Dialect:
        """Rules do not keep their preset's name, so kow3 is also known by its way of engaging."""
        kow3 = folded(str(preset)) == "kow3" or rules.engagement == "declared"
        manoeuvring = motion_class(rules.motion).move_is_length
        return cls(manoeuvring, manoeuvring and kow3)

    @property
    def fields(self) -> tuple[str, ...]:
        """The columns that hold a field of a formation."""
        return (*USUAL, *_OPTIONAL, *_COMMON_WORDS, *(_MANOEUVRING if self.manoeuvring else ()))

    def excuses(self, key: str) -> bool:
        return key in _COMMON_WORDS and not (self.army_list and key == "traits")

    def likeness(self, cells: list[str]) -> int:
        """How like a header a row is. Six will do, or a fuller one below would hide rows."""
        count = len({column.key for column in self._known(cells)} - {*_COMMON_WORDS, *_MANOEUVRING})
        return min(count, 6) if count > 1 else 0

    def read_header(self, sheet: Spreadsheet, sideless: bool) -> dict[str, Column]:
        """If it may be `sideless`, the sheet's name can stand for that column."""
        header, columns = sheet.header, dict[str, Column]()
        faults, entry = [], sheet.place(f"row {header.number}")
        for column in self._known(header.cells):
            first = columns.setdefault(column.key, column)
            if first is not column and not self.excuses(column.key):
                problem = f"heads both {first} and {column}"
                faults.append(Fault(problem, entry, column.key, "Keep one."))
        places = any(key in columns or _near(key, header, columns) for key in PLACING)
        spared = {
            *(() if places else PLACING),
            *(("side",) if sideless else ()),
            *(("files", "ranks") if columns.keys() & {"layout", "type"} else ()),
        }
        for key in (key for key in USUAL if key not in columns and key not in spared):
            fix = self._how_to_add(key, header, columns)
            faults.append(Fault("is missing from the header", entry, key, fix))
        if faults:
            raise ScenarioError(faults)
        return columns

    def near_misses(self, header: Row, columns: dict[str, Column]) -> Iterator[str]:
        """A notice for each extra column that may have been meant as an optional one."""
        keys = (*_OPTIONAL, *(_MANOEUVRING if self.manoeuvring else ()))
        for key in (*keys, *(("special_rules",) if self.army_list else ())):
            if key not in columns and (near := _near(key, header, columns)):
                yield f"{near} is passed over. If it is the formations' {key}, head it {key!r}"

    def _known(self, cells: list[str]) -> Iterator[Column]:
        keys, pattern = self._headings()
        for place, cell in enumerate(cells):
            if found := pattern.fullmatch(folded(cell[:60]).strip("#*: ")):
                key = keys[re.sub("[ -]", "_", found[1])]
                note = re.sub(r"^in (?=\S)", "", found[2].strip(" _-,/()[]"))
                is_length = key in LENGTHS or (key == "move" and self.manoeuvring)
                unit = unit_in(note) if is_length else None
                if unit or re.fullmatch(f"{_NOTES.get(key, '')}|", note):
                    yield Column(key, place, cell, unit)

    @cache  # noqa: B019 - there are only three dialects
    def _headings(self) -> tuple[dict[str, str], re.Pattern[str]]:
        """The key of each heading, and a pattern that parts a heading from what follows it."""
        keys = {key: key for key in self.fields} | _ALIASES
        if self.army_list:
            keys |= {key: key for key in _ARMY_LIST} | _ARMY_LIST_ALIASES
        words = "|".join(sorted(keys, key=len, reverse=True)).replace("_", "[ _-]")
        return keys, re.compile(rf"({words})(?:[ _]?size)?(?![^\W_])(.*)", re.S)

    def _how_to_add(self, key: str, header: Row, columns: dict[str, Column]) -> str:
        if not (near := _near(key, header, columns)):
            if key in COUNTS and not self.army_list and _near("type", header, columns):
                preset = keyword("rules", {"preset": "kow3"})
                return f"Add that column or, for a list of types and speeds, give {preset}."
            return f"A roster has the columns {self.needed}."
        measure = {"move": "UD" if self.manoeuvring else "links", "facing": "degrees"}.get(key)
        how = f", and give it in {measure}" if measure else ""
        how = f", or with its unit, as '{key} (cm)': UD, mm, cm or in" if key in LENGTHS else how
        return f"Is it {near}? Head it {key!r}{how}."

    @property
    def needed(self) -> str:
        body = "type and speed" if self.army_list else "files, ranks and move"
        return f"name, side, {body}; and x, y and facing, unless it is to be deployed"


def unit_column(header: Row) -> int | None:
    """Where a row may name the unit of its own lengths."""
    headings = [folded(cell) for cell in header.cells]
    return next((n for n, heading in enumerate(headings) if heading in ("unit", "units")), None)


def unit_in(text: str) -> str | None:
    with suppress(ValueError):
        return read_unit(text)
    return None


def read_count(cell: str) -> float:
    try:
        return parse_number(cell)
    except ValueError:
        raise ValueError("Give a whole number, with no unit.") from None


def read_battle_cell(key: str, cell: str) -> object:
    """`points`, `hits_on` or `arrives`, as lists write them: "120 pts", "4+", "turn 3"."""
    bare = re.sub(r"^turn|(\+|pts?\.?|points?)$", "", folded(cell)).strip()
    # Nobody counts thousandths of a point, so such a mark parts thousands.
    number = read_count(re.sub(r"^([1-9]\d{0,2})[.,](\d{3})$", r"\1\2", bare))
    if key == "points":
        return read_points(number)
    return read_whole(number, *((2, 6) if key == "hits_on" else (1,)))


def read_height(cell: str) -> float:
    try:
        return parse_number(cell)
    except ValueError:
        raise ValueError("Give a number, with no unit. Heights are only compared.") from None


def read_tick(cell: str) -> bool:
    if (ticked := _FLAGS.get(folded(cell))) is None:
        raise ValueError("Give yes or no, or leave it empty.")
    return ticked


def read_order(cell: str) -> object:
    """Words, such as "move, shoot"; or a JSON list, which can also be empty."""
    fix = "Give the actions allowed, such as 'move shoot', or [] for none; or rename the column."
    if cell.startswith("["):
        return _json(cell, fix)
    words = re.findall(r"[^\s,;/|+&]+", cell)
    if not words or not all(word[0].isalpha() for word in words):
        raise ValueError(fix)
    return words


def read_enemies(cell: str) -> object:
    """Names between commas or semicolons; or a JSON list, whose names may hold those."""
    if cell.startswith("["):
        return _json(cell, "Give the enemies' names, such as 'Wolves, Boars'.")
    return [name for name in re.split("[,;]", cell) if name.strip()]


def list_cell(words: tuple[str, ...], between: str) -> str:
    simple = words and all(word.isalpha() for word in words)
    return between.join(words) if simple else json.dumps(words, ensure_ascii=False)


def _json(cell: str, fix: str) -> object:
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        raise ValueError(fix) from None


def _near(key: str, header: Row, columns: dict[str, Column]) -> str | None:
    taken = {column.place for column in columns.values()}
    for place, cell in enumerate(header.cells):
        heading = folded(cell[:60])
        words = [heading] if "_" in key else re.findall(r"[^\W_]+", heading)
        if place not in taken and difflib.get_close_matches(key, words, cutoff=0.75):
            return f"column {column_letters(place)}, {brief(cell)}"
    return None
