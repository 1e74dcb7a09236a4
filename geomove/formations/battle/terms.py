"""What is agreed before a battle, and warnings of what its author is unlikely to have meant."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from geomove.core.dice import Seed, generator
from geomove.core.errors import BadArgument, warn
from geomove.core.fields import (
    argument,
    read_choice,
    read_each,
    read_flag,
    read_list,
    read_name,
    read_whole,
)
from geomove.core.names import folded, suggestion
from geomove.core.text import brief, listed
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import position_of
from geomove.formations.table import Table

# A face of the order die: the actions that it allows.
Face = tuple[str, ...]

# Edition 1 differs in what earns the flank's dice and the die for moving, in the die that a go
# spends, and in its score and winner. Only a saved battle has it.
EDITION = 2

_MOST_TURNS = 1000
_DIE: tuple[Face, ...] = (("move",),) * 4 + ((),) * 2
_DIE_WITH_SHOTS: tuple[Face, ...] = (("move",),) * 2 + (("move", "shoot"),) * 2 + (("shoot",), ())


@dataclass(frozen=True)
class Terms:
    """`rout` is None where losers flee. With `own_fight`, a user's function decides the fights."""

    turns: int
    seed: int
    order_die: tuple[Face, ...]
    first: str
    alternate: bool
    rout: str | None
    own_fight: bool
    edition: int

    def rng(self, use: int, *numbers: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(use, *numbers)))


def read_terms(
    table: Table,
    turns: Any = 6,
    seed: Any = None,
    order_die: Any = None,
    first: Any = None,
    alternate: Any = True,
    rout: Any = None,
    own_fight: Any = False,
    edition: Any = EDITION,
) -> Terms:
    """The terms of a battle on `table`, as a user or a file gives them."""
    if len(table.sides) < 2:
        raise BadArgument("A battle needs formations of two sides or more. Add an enemy.")
    if order_die is None:
        order_die = _DIE_WITH_SHOTS if any(f.range for f in table.formations) else _DIE
    return Terms(
        turns=argument("turns", turns, read_whole, 1, _MOST_TURNS),
        seed=whole_seed(seed),
        order_die=argument("order_die", order_die, _read_order_die),
        first=table.sides[0] if first is None else argument("first", first, _read_side, table),
        alternate=argument("alternate", alternate, read_flag),
        rout=_rout(table, rout),
        own_fight=argument("own_fight", own_fight, read_flag),
        edition=argument("edition", edition, _read_edition),
    )


def own_terms(table: Table, terms: Terms) -> dict[str, Any]:
    """The terms that a battle on `table` would not have had by itself, with its turns and seed."""
    usual = read_terms(table, seed=0)
    return {
        key: value
        for key, value in vars(terms).items()
        if key in ("turns", "seed") or value != getattr(usual, key)
    }


def whole_seed(seed: Seed) -> int:
    """A seed that a file can hold. One that is no number gives one."""
    if seed is None or isinstance(seed, np.random.Generator):
        return int(generator(seed).integers(2**53))  # which any reader of JSON holds exactly
    return seed if type(seed) is int and seed >= 0 else argument("seed", seed, read_whole, 0)


def _rout(table: Table, given: object) -> str | None:
    """What the loser of a fight suffers, where the motion has no flight."""
    motion = position_of(table).motion
    usual = "rank" if motion.declares_engagement else "remove"
    rout = usual if given is None else argument("rout", given, read_choice, "remove", "rank")
    if not motion.flees:
        return rout
    if given is not None:
        warn(f"a loser flees under the {table.rules.motion!r} motion, so 'rout' does nothing")
    return None


def _read_order_die(value: object) -> tuple[Face, ...]:
    """
    >>> _read_order_die(["Move", ["move", "shoot"], []])
    (('move',), ('move', 'shoot'), ())
    """
    fix = "Give a list of faces, each a list of actions, such as [['move'], ['move'], []]."
    try:
        faces = [read_each(face, _read_action) for face in read_list(value)]
    except ValueError:
        raise ValueError(fix) from None
    if not faces:
        raise ValueError(fix)
    return tuple(faces)


def _read_action(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError
    return read_name(value).casefold()


def _read_side(value: object, table: Table) -> str:
    sides = {folded(side): side for side in table.sides}
    if not isinstance(value, str | int) or folded(str(value)) not in sides:
        raise ValueError(f"Name a side. {suggestion(value, table.sides)}")
    return sides[folded(str(value))]


def _read_edition(value: object) -> int:
    if (edition := read_whole(value, 1)) > EDITION:
        raise ValueError(f"This geomove knows editions up to {EDITION}. Install a later one.")
    return edition


def warn_of_oversights(table: Table, terms: Terms) -> None:
    """Warn of what a battle that is about to begin allows, but that is probably a slip."""
    actions = sorted({action for face in terms.order_die for action in face})
    if "move" not in actions:
        unknown = [action for action in actions if action != "shoot"]
        fix = f"Write 'move' in place of {brief(unknown[0])}" if unknown else "Add ['move'] to it"
        warn(f"no face of the order die allows 'move', so nothing will move or fight. {fix}")
    unpriced = [f.name for f in table.formations if f.points is None]
    if 0 < len(unpriced) < len(table.formations):
        warn(
            f"some formations have 'points', but not {listed(unpriced)},"
            " whose bases are then worth 1 each. Give points to all or to none"
        )
    if late := [f.name for f in table.formations if (f.arrives or 0) > terms.turns]:
        warn(
            f"the battle ends with turn {terms.turns}, so {listed(late)} will never arrive."
            " Lower 'arrives', or raise 'turns'"
        )
    _warn_of_deployment(table)


def _warn_of_deployment(table: Table) -> None:
    zones = position_of(table).deployment
    for side in dict.fromkeys(side for side, _ in zones):
        ground = shapely.union_all([shape for owner, shape in zones if owner == side])
        present = (f for f in table.formations if f.side == side and (f.arrives or 1) == 1)
        if outside := [f.name for f in present if not ground.covers(footprint(f).core)]:
            warn(
                f"{side} begins with {listed(outside)} outside its deployment zone."
                " Deploy within the zone, or give 'arrives' to what comes later"
            )
