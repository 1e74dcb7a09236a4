"""Measuring a battle for each of many places of one formation. What it does not touch is kept."""

from __future__ import annotations

from typing import Any

import numpy as np

from geomove.formations.battle.evaluation import records, shapes
from geomove.formations.battle.evaluation.attacks import (
    PAIR,
    PROSPECT,
    add_prospect,
    lay_pair,
    may_meet,
    screened,
)
from geomove.formations.battle.evaluation.objectives import CONTEST, contest, stake_claims
from geomove.formations.engine.compiling import kernel, part
from geomove.formations.engine.records import record

# Of one unit: its best `charge`, on `target`, with its chance to `reach`, and its best `shot`; the
# `stake` that it holds in objectives; and how much of it is `left` to attack and be attacked.
_BEST = record("charge reach shot stake left", "target is_engaged")

_AFTER_A_FIGHT = 0.35  # what is left of the other attacks by and on those that have fought
_MOST_FIGHTS = 6.0  # that a unit lives through, however long the battle
_SLIPPING = 0.4  # how much less an objective is at stake in a fight, for each turn before it pays


@kernel
def measure(
    fields: Any,
    cells: Any,
    routes: Any,
    paydays: Any,
    goes: Any,
    matchups: Any,
    units: Any,
    mover: int,
    landings: Any,
) -> tuple[Any, Any, Any]:
    """The features of each side, with the unit `mover` at each row of x, y and facing in turn.

    Also, for the last of those, the pairs that have an attack and the contest of each payday.
    """
    field, count, moved = fields[0], len(units), units[mover]
    features = np.zeros((len(landings), field.sides, records.FEATURES))
    pairs, best = np.empty(count * count, PAIR), np.empty(count, _BEST)
    contests = np.empty((len(paydays), field.sides), CONTEST)
    claims = np.empty((count, len(paydays)))
    kept_prospects, prospects = np.zeros(count, PROSPECT), np.empty(count, PROSPECT)
    scene, kept, laid = (field, cells, matchups, units, mover), 0, 0
    for unit in units:
        shapes.set_down(unit, unit.x, unit.y, unit.facing)
    for own in range(count):
        stake_claims(field, routes, paydays, units[own], claims[own])
        for enemy in range(count):
            if own != mover and enemy != mover:
                kept += _meet(scene, own, enemy, pairs[kept], kept_prospects[own])
    for number in range(len(landings)):
        shapes.set_down(moved, landings[number, 0], landings[number, 1], landings[number, 2])
        stake_claims(field, routes, paydays, moved, claims[mover])
        laid, prospects[mover] = kept, kept_prospects[mover]
        for other in range(count):
            if other != mover:
                prospects[other] = kept_prospects[other]
                laid += _meet(scene, mover, other, pairs[laid], prospects[mover])
                laid += _meet(scene, other, mover, pairs[laid], prospects[other])
        _count_objectives(field, paydays, units, claims, contests, best, features[number])
        _choose_attacks(field, units, mover, pairs[:laid], best)
        _count_charges(goes, units, best, features[number])
        _count_the_rest(field, units, best, prospects, features[number])
    return features, pairs[:laid], contests


@part
def _meet(scene: Any, attacker: int, target: int, pair: Any, prospect: Any) -> bool:
    """Add to the attacker's prospect, and fill in the pair, with all screens but the mover."""
    field, cells, matchups, units, mover = scene
    own, enemy = units[attacker], units[target]
    if own.side == enemy.side:
        return False
    matchup = matchups[own.kind, enemy.kind]
    add_prospect(field, matchup, own, enemy, prospect)
    if not may_meet(field, own, enemy) or not lay_pair(field, cells, matchup, own, enemy, pair):
        return False
    pair.attacker, pair.target = attacker, target
    for third in range(len(units)):
        if third != attacker and third != target and third != mover:
            reach, sight, way_out = screened(own, enemy, pair, units[third])
            pair.reach *= reach
            pair.sight *= sight
            pair.way_out *= way_out
    return True


@part
def _count_objectives(
    field: Any, paydays: Any, units: Any, claims: Any, contests: Any, best: Any, features: Any
) -> None:
    for one in best:
        one.stake = 0.0
    for number in range(len(paydays)):
        payday, sides = paydays[number], contests[number]
        contest(field, units, claims[:, number], payday.later, sides)
        later = max(payday.later, 0.0)
        for side in range(len(sides)):
            if payday.side < 0 or payday.side == side:
                holds, points, own = sides[side].holds, payday.points, features[side]
                own[records.OBJECTIVES] += points * holds
                own[records.DOUBT_OF_OBJECTIVES] += points**2 * holds * (1 - holds)
        for holder in range(len(units)):
            if claims[holder, number] == 1 and payday.later >= 0:
                share = units[holder].bases / sides[units[holder].side].bases
                best[holder].stake += share * payday.points / (1 + _SLIPPING * later)


@part
def _choose_attacks(field: Any, units: Any, mover: int, pairs: Any, best: Any) -> None:
    """Each unit's best charge and best shot. One that is engaged can only fight where it is."""
    for one in best:
        one.charge, one.shot, one.left, one.target, one.is_engaged = 0.0, 0.0, 1.0, 0, False
    for pair in pairs:
        best[pair.attacker].is_engaged |= pair.way == records.STANDING
    for pair in pairs:
        own, theirs, enemy = best[pair.attacker], best[pair.target], units[pair.target]
        reach = sight = way_out = 1.0
        if mover != pair.attacker and mover != pair.target:
            reach, sight, way_out = screened(units[pair.attacker], enemy, pair, units[mover])
        gain = pair.gain + pair.cut_off * field.cornered * (1 - pair.way_out * way_out)
        gain += pair.ousts * theirs.stake - pair.ousted * own.stake
        is_free = pair.way == records.STANDING or not own.is_engaged
        pair.may_charge = is_free * pair.reach * reach
        pair.charging = pair.may_charge * max(gain, 0.0)
        pair.shooting = (
            (not own.is_engaged and not theirs.is_engaged) * pair.shot * pair.sight * sight
        )
        own.shot = max(own.shot, pair.shooting)
        if pair.charging > own.charge:
            own.charge, own.target, own.reach = pair.charging, pair.target, pair.may_charge


@part
def _count_charges(goes: Any, units: Any, best: Any, features: Any) -> None:
    """In each of the next goes, its side makes its best charge, which spoils some of the rest."""
    is_first = True
    for number in range(len(goes)):
        go, last = goes[number], goes[max(number - 1, 0)]
        is_first = (is_first and go.side == last.side) or go.is_next_turn != last.is_next_turn
        chosen, most = _best_charger(go, units, best)
        if not most:
            continue
        own, target = best[chosen], best[best[chosen].target]
        avoidable = units[own.target].goes_now * (not target.is_engaged)
        if is_first and not go.is_next_turn:
            avoidable = 0.0
        column = records.FIRST_CHARGE_NEXT_TURN if go.is_next_turn else records.FIRST_CHARGE
        features[go.side, column + (not is_first)] += go.weight * most * (1 - avoidable)
        features[go.side, column + 2] += go.weight * most * avoidable
        likely = go.weight * own.reach * most / own.charge
        if not go.is_next_turn:
            at_risk = units[own.target].defeat + target.stake
            features[go.side, records.DOUBT_OF_CHARGES] += likely * at_risk**2 / 4
        own.charge = 0.0
        own.left *= 1 - (1 - _AFTER_A_FIGHT) * likely
        target.left *= 1 - (1 - _AFTER_A_FIGHT) * likely


@part
def _best_charger(go: Any, units: Any, best: Any) -> tuple[int, float]:
    """The unit that has most to gain by a charge in that go, and how much."""
    chosen, most = 0, 0.0
    for number in range(len(units)):
        unit, own = units[number], best[number]
        able = unit.goes_later if go.is_next_turn else unit.may_move
        worth = able * own.charge * own.left * best[own.target].left
        if worth > most and unit.side == go.side:
            chosen, most = number, worth
    return chosen, most


@part
def _count_the_rest(field: Any, units: Any, best: Any, prospects: Any, features: Any) -> None:
    for number in range(len(units)):
        unit, prospect, shot = units[number], prospects[number], best[number].shot
        own, involved = features[unit.side], prospect.likely / (0.5 + prospect.likely)
        own[records.CHARGES_IN_PROSPECT] += prospect.gains / (0.5 + prospect.likely)
        lasting = 1 - unit.defeat / max(unit.bases * unit.worth, unit.defeat, 1e-9)
        enemies = max(prospect.enemies, 1.0)
        own[records.MIGHT] += lasting * prospect.might / enemies
        own[records.SHOTS] += unit.may_shoot * shot
        own[records.LATER_SHOTS] += min(field.later, 2.0) * shot
        own[records.SHOTS_IN_PROSPECT] += prospect.shots / enemies
        own[records.GOES_IN_HAND] += unit.goes_now * unit.defeat * involved
        doubt = unit.defeat**2 * min(unit.goes_now + field.later * unit.goes_later, _MOST_FIGHTS)
        own[records.DOUBT_OF_PROSPECTS] += doubt * involved + prospect.shots / enemies * unit.worth
        own[records.DOUBT_OF_GOES] += doubt
