"""The rulings that a table is played under, and the presets that stand for several at once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY
from functools import partial
from typing import Annotated, ClassVar

from pydantic import PlainValidator

from geomove.core.checked import Presets, checked
from geomove.core.fields import Count, Flag, one_of, read_number
from geomove.core.names import folded
from geomove.formations.model.house import HouseRule, read_house
from geomove.formations.model.measured import Extent, Gap, Measured
from geomove.formations.model.throws import throw_of
from geomove.formations.model.units import Units

# Each way to move, and its class. They are named and not imported, since they build on all else.
MOTIONS = {
    "chain": "geomove.formations.chains.motion:ChainMotion",
    "wheel": "geomove.formations.manoeuvres.motion:WheelMotion",
    "pivot": "geomove.formations.manoeuvres.motion:PivotMotion",
}

_PIVOT = {
    "motion": "pivot",
    "enemy_gap": 1,
    "friend_gap": 0,
    "engage_gap": 0.05,
    "max_turn": 90,
    "through_friends": True,
    "charge_moves": 2,
    "charge_dice": None,
    "charge_from": "leader",
}
PRESETS: Presets = {
    "strict": {"first_met": "body", "flight_contact": "nearest", "flight_arc": 0},
    "wheel": {
        "motion": "wheel",
        "enemy_gap": 1,
        "friend_gap": 1,
        "engage_gap": 0.05,
        "max_turn": 90,
        "through_friends": False,
        "charge_moves": 1,
        "charge_dice": "2d6",
        "charge_from": "body",
    },
    "pivot": _PIVOT,
    "kow3": {
        **_PIVOT,
        "charge_from": "front",
        "engagement": "declared",
        "clear_pivots": True,
        "may_stay_near": True,
        "shift_pivot": True,
        "sight_slack": 0.02,
    },
}


def usual_units(rules: object) -> Units:
    """Those of a file or a roster that gives none, by its `rules` as they are typed."""
    preset = rules.get("preset") if isinstance(rules, Mapping) else None
    return Units("in", 25.4) if isinstance(preset, str) and folded(preset) == "kow3" else Units()


def _read_angle(value: object, most: float) -> float:
    fix = f"Give an angle from 0 to {most} degrees."
    if not 0 <= (angle := read_number(value, fix)) <= most:
        raise ValueError(fix)
    return angle


def _angle(most: float) -> PlainValidator:
    return PlainValidator(partial(_read_angle, most=most))


def _read_multiple(value: object) -> float:
    fix = "Give how many times its move a formation may charge, from 0 to 10, such as 2."
    if not 0 <= (times := read_number(value, fix)) <= 10:
        raise ValueError(fix)
    return times


def _read_dice(value: object) -> str | None:
    # TOML has no null, so a file says "none".
    if value is None or value is False or (isinstance(value, str) and folded(value) == "none"):
        return None
    if (dice := throw_of(value)) is None:
        raise ValueError("Give dice such as '2d6', 'd6+4' or '3d6kh2', or 'none'.")
    return str(dice)


@checked
class Rules(Measured):
    """The gaps and the rulings. Lengths are in UD, whatever the table's unit.

    `preset` sets several at once, and those given beside it override it. `house` lists the
    user's own rules. `motion` is how formations move: by a chain of links, by wheels or by
    pivots. The fields after it are for the last two, but for `sight_slack`, which shots obey too.
    """

    enemy_gap: Gap = 1.0
    friend_gap: Gap = 0.5
    engage_gap: Extent = 0.5
    link_width: Extent = 0.5
    max_turn: Annotated[float, _angle(360)] = 180.0
    landing: Annotated[str, one_of("beyond", "flush")] = "beyond"
    charge_zone: Annotated[str, one_of("target", "first")] = "target"
    charge_contact: Annotated[str, one_of("scout", "any")] = "scout"
    shortest_slack: Gap = 0.5
    contact_slack: Gap = 0.05
    _: KW_ONLY
    sweep: Flag = False
    first_met: Annotated[str, one_of("scout", "body")] = "scout"
    flight_contact: Annotated[str, one_of("engaged", "nearest")] = "engaged"
    flight_arc: Annotated[float, _angle(90)] = 90.0
    panic_per_base: Count = 2
    house: Annotated[tuple[HouseRule, ...], PlainValidator(read_house)] = ()
    motion: Annotated[str, one_of(*MOTIONS)] = "chain"
    through_friends: Flag = False
    charge_moves: Annotated[float, PlainValidator(_read_multiple)] = 1.0
    charge_dice: Annotated[str | None, PlainValidator(_read_dice)] = None
    charge_from: Annotated[str, one_of("body", "leader", "front")] = "body"
    engagement: Annotated[str, one_of("measured", "declared")] = "measured"
    clear_pivots: Flag = False
    may_stay_near: Flag = False
    shift_pivot: Flag = False
    sight_slack: Gap = 0.0

    _presets: ClassVar[Presets] = PRESETS
