"""A formation's special rules of movement, as they are typed."""

from __future__ import annotations

import re

from geomove.core.fields import read_list
from geomove.core.names import folded, suggestion
from geomove.core.text import brief
from geomove.formations.model.throws import throw_of
from geomove.formations.model.units import read_gap

TRAITS = ("fly", "individual", "mighty", "pathfinder", "strider", "shambling")


def read_traits(value: object) -> tuple[str, ...]:
    """Each once, in one order.

    >>> read_traits(["Mighty", "individual"]), read_traits("strider, fly")
    (('individual', 'mighty'), ('fly', 'strider'))
    """
    fix = "Give a list of traits, such as ['fly']."
    words = re.split("[,;]", value) if isinstance(value, str) else read_list(value, fix)
    if not all(isinstance(word, str) for word in words):
        raise ValueError(fix)
    given = dict.fromkeys(filter(None, map(folded, words)))
    for word in (word for word in given if word not in TRAITS):
        advice = "Write nimble = true instead." if word == "nimble" else suggestion(word, TRAITS)
        raise ValueError(f"No trait is called {brief(word)}. {advice}")
    return tuple(trait for trait in TRAITS if trait in given)


def read_charge_bonus(value: object) -> float | str:
    """
    >>> read_charge_bonus("D3"), read_charge_bonus(2)
    ('1d3', 2.0)
    """
    if (throw := throw_of(value)) is not None:
        return str(throw)
    try:
        return read_gap(value)
    except ValueError:
        raise ValueError("Give a length of 0 or more, or dice such as 'd3' or 'd6+1'.") from None
