"""The words of an army list for the preset `kow3`: units' types, and their special rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

from geomove.core.names import folded, normal, suggestion
from geomove.core.text import listed
from geomove.formations.model.traits import TRAITS


class _Type(NamedTuple):
    """`sizes` holds the files and ranks of each size that it comes in: none, if it is one base."""

    base_mm: tuple[int, int]
    height: int
    symbol: str
    sizes: dict[str, tuple[int, int]]


_FOOT = {"troop": (5, 2), "regiment": (5, 4), "horde": (10, 4), "legion": (10, 6)}
_HORSE = {"troop": (5, 1), "regiment": (5, 2), "horde": (10, 2)}
_LARGE = {"regiment": (3, 1), "horde": (3, 2), "legion": (6, 2)}
_CHARIOTS = {"troop": (2, 1), "regiment": (3, 1), "horde": (2, 2), "legion": (3, 2)}
_TYPES = {
    "infantry": _Type((20, 20), 2, "infantry", _FOOT),
    "heavy infantry": _Type((25, 25), 2, "infantry", _FOOT),
    "cavalry": _Type((25, 50), 3, "cavalry", _HORSE),
    "swarm": _Type((40, 40), 1, "infantry", _LARGE),
    "large infantry": _Type((40, 40), 3, "infantry", _LARGE),
    "monstrous infantry": _Type((50, 50), 3, "infantry", _LARGE),
    "large cavalry": _Type((50, 50), 4, "cavalry", _LARGE),
    "chariot": _Type((50, 100), 3, "cavalry", _CHARIOTS),
    "war engine": _Type((50, 50), 2, "artillery", {}),
    "monster": _Type((50, 50), 5, "monster", {}),
    "titan": _Type((75, 75), 6, "monster", {}),
}
_SHORT = {
    "inf": "infantry",
    "hv": "heavy",
    "hvy": "heavy",
    "cav": "cavalry",
    "lrg": "large",
    "mon": "monster",
    "cht": "chariot",
    "swm": "swarm",
    "ttn": "titan",
    "heroe": "hero",
}
_NO_BEARING = ("irregular", "spellcaster")  # on a unit's size or movement
# A rule runs to the next comma, semicolon or line that is not inside its brackets.
_RULE = re.compile(r"(?:[^,;\n(]|\((?:[^()]|\([^()]*\))*\)|\()+")
_WILD_CHARGE = re.compile(r"wild ?charge\b[\s(:+]*(.*?)[\s)]*")


def read_type(cell: str, size_cell: str = "") -> dict[str, Any]:
    """The fields that a unit's type stands for.

    >>> read_type("Hero (Lrg Cav)")
    {'files': 1, 'ranks': 1, 'base': '50 x 50 mm', 'height': 4, 'symbol': 'leader'}
    """
    singulars = (re.sub(r"(?<!ou)s$", "", word) for word in re.findall(r"[^\W\d_]+", folded(cell)))
    words = [_SHORT.get(word, word) for word in singulars if word not in _NO_BEARING]
    size = next((word for word in words if word in (*_FOOT, "hero")), None)
    name = " ".join(word for word in words if word != size)
    size = size or next((word for word in (*_FOOT, "hero") if word in folded(size_cell)), None)
    # "Mon" is short for two words: Monster (Inf) is one base, and Mon Inf a type of its own.
    if not re.match(r"monsters?\s*\(", folded(cell)):
        name = name.replace("monster infantry", "monstrous infantry")
    if size is None and name.startswith("monster "):
        size, name = "monster", name.removeprefix("monster ").replace("monster ", "monstrous ")
    if (kind := _TYPES.get(name)) is None:
        sized = [f"{known} {each}" for known in _TYPES for each in _TYPES[known].sizes if not size]
        near = suggestion(name, [known.title() for known in (*_TYPES, *sized)])
        raise ValueError(f"{near} Give a type and a size, as 'Infantry Horde' or 'Hero (Cav)'.")
    alone = {"hero": "leader", "monster": "monster"}.get(size or "")
    if not alone and size not in (kind.sizes or [None]):
        sizes = listed([each.title() for each in kind.sizes], "or")
        raise ValueError(f"{name.title()} comes as {f'a {sizes}' if sizes else 'one base'}.")
    files, ranks = kind.sizes.get(size or "", (1, 1))
    return {
        "files": files,
        "ranks": ranks,
        "base": "{} x {} mm".format(*kind.base_mm),
        "height": kind.height,
        "symbol": alone or kind.symbol,
    }


def read_special_rules(cell: str) -> dict[str, Any]:
    """The fields that the rules stand for. One that does not bear on movement is a tag.

    >>> read_special_rules("Fly, Wild Charge (D3), Crushing Strength (2)")
    {'traits': ['fly'], 'charge_bonus': 'd3', 'tags': {'Crushing Strength (2)': True}}
    """
    fields: dict[str, Any] = {}
    for rule in filter(None, (normal(found).strip(" .*-–—•") for found in _RULE.findall(cell))):
        words = folded(rule.partition("(")[0]).split()
        if bonus := _WILD_CHARGE.fullmatch(folded(rule)):
            if not bonus[1] or "charge_bonus" in fields:
                raise ValueError("Give its Wild Charge once, with how far: 'Wild Charge (D3)'.")
            far = bonus[1].strip('"”″')
            fields["charge_bonus"] = far if "d" in far else f"{far} UD"
        elif words and all(word in (*TRAITS, "nimble") for word in words):
            fields |= {"nimble": True} if "nimble" in words else {}
            fields.setdefault("traits", []).extend(word for word in words if word in TRAITS)
        else:
            fields.setdefault("tags", {})[rule] = True
    return fields


def expanded(row: dict[str, Any]) -> dict[str, Any]:
    """A row's fields, with those of its `type` and `special_rules` where it has none of its own."""
    own = {key: value for key, value in row.items() if key not in ("type", "size", "special_rules")}
    implied: dict[str, Any] = row.get("type", {}) | row.get("special_rules", {})
    if "layout" in own:
        implied = {key: value for key, value in implied.items() if key not in ("files", "ranks")}
    traits = [*implied.get("traits", ()), *own.get("traits", ())]
    return implied | own | ({"traits": traits} if traits else {})


def numbered(names: list[str], taken: Iterable[str]) -> Iterator[str]:
    """The names, with a number after each one that is repeated or `taken`.

    >>> list(numbered(["Wolves", "Giant", "Wolves"], ["Wolves 1"]))
    ['Wolves 2', 'Giant', 'Wolves 3']
    """
    uses, counters = Counter([*names, *taken]), {name: count(1) for name in names}
    for name in names:
        unique = (f"{name} {number}" for number in counters[name])
        yield name if uses[name] == 1 else next(each for each in unique if each not in uses)
