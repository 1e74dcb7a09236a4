"""The records in which the evaluation's kernel is told of a battle, and what it measures."""

from __future__ import annotations

from geomove.formations.engine.records import combined, record

# A formation as its rectangle, all within `radius` of its middle. `worth` is the points of a base,
# `defeat` those that a lost fight costs it, and `flight` how far it must then flee. `route` is its
# row of the routes.
TROOPS = record(
    "half depth radius height bases worth defeat flight range"
    " march passage sure_charge longest_charge charge_front",
    "side route must_face",
)
# Where it stands, and its `kind`, which is its row of the matchups. The kernel fills in the rest.
PLACE = record("x y facing", "kind")
BEARINGS = record("sin cos middle_x middle_y")
# `absent` counts the turns until it arrives. `may_move` and `may_shoot` are the chances that it has
# such a die this turn; `goes_now` and `goes_later` that it gets a move, now and in each later turn.
CHANCES = record("absent may_move may_shoot goes_now goes_later")
UNIT = combined(TROOPS, PLACE, BEARINGS, CHANCES)
# A cell of the table: the links that it `cost`s, or 0 if it is impassable; the height of the
# `piece` that hides most there; and the `rise` of its hill.
CELL = record("cost hides rise", "piece")
# From a cell to an objective: how much longer the way is than a straight line, and its heading.
ROUTE = record("detour sin cos")
# The `points` that an `objective` pays once so many `later` turns have followed this one: -1 if
# they are due at once. Only `side` scores them, unless that is -1.
PAYDAY = record("x y radius points later", "objective side is_last")
# One of the next few goes: the `side` that has it, and how much a charge in it counts.
GO = record("weight", "side is_next_turn")
# `later` turns follow this one, and a share of this one's goes are `to_come`. `cornered` is the
# chance that a loser is destroyed if its straight way out is closed.
FIELD = record("width depth cell later to_come engage_gap cornered", "sides")

# The axes of a matchup: the way of attacking, and what should come of it.
FRONT, FLANK, STANDING, SHOT = range(4)
DEALT, TAKEN, WINS, LOSES = range(4)

# What the kernel measures for each side, in points. `weights.py` explains them.
(
    OBJECTIVES,
    FIRST_CHARGE,
    SURE_CHARGES,
    AVOIDABLE_CHARGES,
    FIRST_CHARGE_NEXT_TURN,
    SURE_CHARGES_NEXT_TURN,
    AVOIDABLE_CHARGES_NEXT_TURN,
    CHARGES_IN_PROSPECT,
    MIGHT,
    SHOTS,
    LATER_SHOTS,
    SHOTS_IN_PROSPECT,
    GOES_IN_HAND,
    # What should widen the spread of the final score, in points squared.
    DOUBT_OF_OBJECTIVES,
    DOUBT_OF_CHARGES,
    DOUBT_OF_PROSPECTS,
    DOUBT_OF_GOES,
    FEATURES,
) = range(18)
