"""The attacks that each formation seems to have, guessed from gaps, arcs and what lies between."""

from __future__ import annotations

from typing import Any

from geomove.formations.battle.evaluation import shapes
from geomove.formations.battle.evaluation.records import (
    DEALT,
    FLANK,
    FRONT,
    LOSES,
    SHOT,
    STANDING,
    TAKEN,
    WINS,
)
from geomove.formations.battle.evaluation.shapes import ramp
from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.records import record

# The attacks of one unit on another. A charge has a chance to `reach`, and should `gain` so many
# points, and more if the target's `way_out` is closed, so that it is `cut_off`. It `ousts` the
# target from an objective, or is `ousted`. A `shot` should gain so many, if it has a `sight`.
# The charge and the shot go along one line, and the target's flight along the other.
# In the end it `may_charge` with some chance, and `charging` and `shooting` are what they come to.
PAIR = record(
    "reach gain cut_off way_out ousts ousted shot sight height may_charge charging shooting"
    " x y to_x to_y flight_x flight_y flight_to_x flight_to_y",
    "attacker target way",
)

# What a unit can look forward to, summed over its `enemies`: how `likely` each is to be its next
# target, and the `gains` of those charges by that; the `might` that it has time to bring against
# them wherever they stand; and what its `shots` at them should gain.
PROSPECT = record("enemies likely gains might shots")

# What is left of the chance of a charge whose straight way is closed by terrain, or by a formation.
_PAST_TERRAIN, _PAST_A_FORMATION = 0.15, 0.2
# One that turns freely gets round terrain this often, given the closed length and so many UD more.
_ROUND_TERRAIN, _DETOUR = 0.7, 1.5
_STEP_OF_DOUBT = 0.2  # UD; an edge of an arc is blurred by so much, since a player's aim is too
_MOST_ATTACKS = 4.0  # that a unit can count on, however long the battle


@inlined
def may_meet(field: Any, own: Any, enemy: Any) -> bool:
    """False if `own` is sure to have no attack on `enemy`."""
    touching = 2 * own.radius + field.engage_gap
    furthest = max(own.longest_charge + own.charge_front, own.range, touching) + enemy.radius
    is_near = (own.x - enemy.middle_x) ** 2 + (own.y - enemy.middle_y) ** 2 <= furthest**2
    return bool(is_near and not own.absent and not enemy.absent)


@part
def lay_pair(field: Any, cells: Any, matchup: Any, own: Any, enemy: Any, pair: Any) -> bool:
    """Fill in a pair as if the two were alone. False if `own` has no attack on `enemy`."""
    span = own.half + own.depth + enemy.half + enemy.depth
    pair.to_x, pair.to_y = shapes.nearest(enemy, own.x, own.y)
    right, _ = shapes.seen(own, pair.to_x, pair.to_y)
    pair.x, pair.y = shapes.point(own, min(max(right, -own.charge_front), own.charge_front), 0.0)
    gap = shapes.gap_to(enemy, pair.x, pair.y)
    flanks = shapes.beyond_arc(enemy, own.x, own.y) > 1e-6
    pair.way, pair.sight, pair.height = FLANK if flanks else FRONT, 1.0, 0.0
    if gap < span and shapes.gap_between(own, enemy) < field.engage_gap:
        pair.way, pair.reach, pair.shot = STANDING, 1.0, 0.0
    else:
        pair.reach = ramp((own.longest_charge - gap) / (own.longest_charge - own.sure_charge))
        in_range = shapes.gap_to(enemy, own.x, own.y) <= own.range
        pair.shot = in_range * min(matchup[SHOT, DEALT], enemy.bases) * enemy.worth
        if pair.reach == 0 and pair.shot == 0:
            return False
        _look_and_go(field, cells, own, enemy, pair, gap)
    _weigh_fight(own, enemy, matchup, FLANK if flanks else pair.way, pair)
    _lay_flight(field, cells, own, enemy, pair)
    return True


@part
def _look_and_go(field: Any, cells: Any, own: Any, enemy: Any, pair: Any, gap: float) -> None:
    """What the arc and the terrain leave of a charge and of a shot."""
    # The line goes on into the target, so that a wood that holds it is known for one.
    x, y = shapes.middle(enemy)
    line = pair.x, pair.y, 0.8 * pair.to_x + 0.2 * x, 0.8 * pair.to_y + 0.2 * y
    closed, slowed, highest = shapes.crossed(field, cells, line)
    pair.height = max(_height(field, cells, own), _height(field, cells, enemy))
    outside = shapes.beyond_arc(own, x, y)
    for number in range(4):
        x, y = shapes.corner(enemy, number)
        outside = min(outside, shapes.beyond_arc(own, x, y))
    pair.sight = ramp(0.5 - outside / _STEP_OF_DOUBT)
    if highest >= pair.height:
        pair.sight *= _PAST_TERRAIN
    spare = own.longest_charge - gap - slowed
    if own.must_face:
        pair.reach *= pair.sight * (_PAST_TERRAIN if closed else 1.0)
    elif closed:
        pair.reach = _ROUND_TERRAIN * ramp(spare / (_DETOUR + closed))
    else:
        pair.reach = ramp(spare / (own.longest_charge - own.sure_charge))


@part
def _height(field: Any, cells: Any, unit: Any) -> float:
    x, y = shapes.middle(unit)
    return float(unit.height + cells[shapes.cell_at(field, cells, x, y)].rise)


@part
def _weigh_fight(own: Any, enemy: Any, matchup: Any, way: int, pair: Any) -> None:
    dealt, taken = min(matchup[way, DEALT], enemy.bases), min(matchup[way, TAKEN], own.bases)
    pair.gain = _gain(own, enemy, matchup, way)
    routs, routed = matchup[way, WINS] * (enemy.flight > 0), matchup[way, LOSES] * (own.flight > 0)
    pair.cut_off = max(routs * enemy.bases - dealt, 0.0) * enemy.worth
    pair.ousts, pair.ousted = max(routs, dealt / enemy.bases), max(routed, taken / own.bases)


@part
def _lay_flight(field: Any, cells: Any, own: Any, enemy: Any, pair: Any) -> None:
    """A flight leads straight away from the edge that faces the attacker."""
    right, ahead = shapes.seen(enemy, own.x, own.y)
    back = -enemy.depth / 2
    if abs(right) - enemy.half > abs(ahead - back) + back:
        away = -1.0 if right > 0 else 1.0
        start = shapes.point(enemy, away * enemy.half, back)
        end = shapes.point(enemy, away * (enemy.half + enemy.flight), back)
    else:
        away = -1.0 if ahead > back else 1.0
        start = shapes.point(enemy, 0.0, back - away * back)
        end = shapes.point(enemy, 0.0, back + away * (enemy.flight - back))
    (pair.flight_x, pair.flight_y), (pair.flight_to_x, pair.flight_to_y) = start, end
    pair.way_out = 1.0
    if pair.cut_off and pair.reach:
        inside = min(end[0], field.width - end[0], end[1], field.depth - end[1])
        closed, _, _ = shapes.crossed(field, cells, (start[0], start[1], end[0], end[1]))
        pair.way_out = ramp(0.5 + inside) * (closed == 0)


@inlined
def screened(own: Any, enemy: Any, pair: Any, screen: Any) -> tuple[float, float, float]:
    """The shares of a pair's reach, sight and way out that a third unit leaves it."""
    reach = sight = way_out = 1.0
    if screen.absent:
        return reach, sight, way_out
    line = pair.x, pair.y, pair.to_x, pair.to_y
    if pair.way != STANDING and shapes.is_near(screen, line, own.passage / 2):
        room = shapes.clearance(screen, line)
        closes = ramp((own.passage / 2 - room) / (own.passage / 2 + 0.7))
        reach -= (1 - _PAST_A_FORMATION) * closes
        if screen.height >= pair.height:
            sight -= (1 - _PAST_A_FORMATION) * ramp(-room / enemy.half)
    flight = pair.flight_x, pair.flight_y, pair.flight_to_x, pair.flight_to_y
    if pair.cut_off and shapes.is_near(screen, flight, enemy.half + 0.5):
        way_out = ramp(shapes.clearance(screen, flight) / (enemy.half + 0.5))
    return reach, sight, way_out


@part
def add_prospect(field: Any, matchup: Any, own: Any, enemy: Any, prospect: Any) -> None:
    """Add to a unit's prospect what there is time for against one enemy, however far off."""
    x, y = shapes.middle(enemy)
    apart = shapes.distance(own.x, own.y, x, y) + 1e-9
    gap, (_, ahead) = apart - enemy.depth / 2, shapes.seen(own, x, y)
    turning, march = (1 - ahead / apart) / 2, max(own.march, 1e-3)
    later = field.later - max(own.absent, enemy.absent)
    moves = max(gap - own.sure_charge, 0.0) / march + own.must_face * turning
    spare = own.goes_now + later * own.goes_later - moves
    likely = ramp((spare - 0.5) / 3) / (1 + moves) ** 2
    flanks = ramp(0.3 + shapes.beyond_arc(enemy, own.x, own.y) / apart)
    front, flank = _gain(own, enemy, matchup, FRONT), _gain(own, enemy, matchup, FLANK)
    prospect.enemies += 1
    prospect.likely += likely
    prospect.gains += likely * max(front + flanks * (flank - front), 0.0)
    prospect.might += min(max(spare, 0.0), _MOST_ATTACKS) * max(front + flank, 0.0) / 2
    shots = min(max(later - max(gap - own.range, 0.0) / march - turning, 0.0), _MOST_ATTACKS)
    # Each shot counts for less than the last, as its target may be gone by then.
    taken = shots * matchup[SHOT, DEALT]
    prospect.shots += taken / (1 + taken / enemy.bases) * enemy.worth


@part
def _gain(own: Any, enemy: Any, matchup: Any, way: int) -> float:
    dealt, taken = min(matchup[way, DEALT], enemy.bases), min(matchup[way, TAKEN], own.bases)
    return float(dealt * enemy.worth - taken * own.worth)
