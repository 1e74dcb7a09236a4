"""The rules of a move once more, for many chains at once.

Chains go through in blocks. Each is a lane of a few arrays, and every step is a loop over the
lanes with no branch in it, which LLVM turns into vector instructions.

A test measures the *excess*, by how much a rule is broken, and a lane keeps its worst. So one
loop serves three ends. A referee drops a lane whose excess passes the tolerance. A search keeps
it, and has a slope to follow. A proof gives each link's heading a *spread*, which makes the
lane a whole box of chains, and takes off each excess the *slack*, the most that any of them
could mend.

Numba's cache does not see changes in other files, so all that the kernel uses is in this one.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geomove.formations.hot.compiling import kernel, part

RULES = (
    "",
    "no-order",
    "engaged",
    "too-far",
    "too-sharp",
    "crosses-friend",
    "near-enemy",
    "impassable",
    "off-table",
    "ends-near-friend",
    "ends-near-enemy",
    "overlaps-enemy",
    "falls-short",
    "wrong-target",
)
(
    LEGAL,
    NO_ORDER,
    ENGAGED,
    TOO_FAR,
    TOO_SHARP,
    CROSSES_FRIEND,
    NEAR_ENEMY,
    IMPASSABLE,
    OFF_TABLE,
    ENDS_NEAR_FRIEND,
    ENDS_NEAR_ENEMY,
    OVERLAPS_ENEMY,
    FALLS_SHORT,
    WRONG_TARGET,
) = map(float, range(len(RULES)))

FAR = 1e30
_ZERO: Any = np.int64(0)  # a bare 0 would have Numba compile the callee again, for that literal
_LANES = 256
_RADIAN = math.pi / 180
_SINE = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(9))
_COSINE = tuple((-1) ** k / math.factorial(2 * k) for k in range(9))


def _record(floats: str, integers: str = "", shape: tuple[int, ...] = ()) -> np.dtype[np.void]:
    kinds = ((floats, np.float64), (integers, np.int64))
    return np.dtype([(name, kind, shape) for names, kind in kinds for name in names.split()])


# Coordinates are measured from the chain's start, and `distance` is a piece's from there.
# One rectangle of a formation. One that `roams` is shifted by each lane's own mark.
BLOCK = _record("x y sin cos half_width half_depth distance roams")
# One convex piece of terrain: its corners, its sides' normals and offsets, and a circle round it.
ROCK = np.dtype(
    _record("xs ys normal_x normal_y offset", shape=(4,)).descr
    + _record("x y radius distance").descr
)
# One rectangle of the mover, from the middle of its scout's front edge. `lever` is the most
# that a point of it moves for each radian of the last link's heading.
PART = _record("across along half_width half_depth lever")
# The blocks are sorted: friends up to `enemies`, then enemies up to `waivable`, then those whose
# gap can be waived up to `target`, then the target up to `blocks`. The parts are the body's up
# to `body`; those from `contact` on must reach the target.
SCENE = _record(
    "x y facing scout_offset left bottom right top half_link stride full_run contact_lever"
    " max_turn enemy_gap friend_gap engage_gap tolerance barred standing",
    "move charge waive_near_target waive_first enemies waivable target blocks body contact",
)
# A lane's chain so far, then the box that is being tested, then scratch. The rows are a little
# longer than a block, so that they do not all fall in one set of the cache.
_ROWS = _record(
    "x y heading sin cos links turning excess code waived mark_x mark_y run run_doubt"
    " box_x box_y half_depth slack clear turn new_sin new_cos halt least_run to_target",
    "row kept",
    shape=(_LANES + 8,),
)
# In a proof all lanes share the last link's `spread`, in radians, and its near edge's `drift`.
_BLOCK_OF_LANES = np.dtype(_ROWS.descr + _record("drift spread").descr)


def scratch() -> Any:
    """Room for one block of lanes, on a cache line's edge so that no vector straddles two."""
    room = np.empty(_BLOCK_OF_LANES.itemsize + 64, np.uint8)
    start = -room.__array_interface__["data"][0] % 64
    return room[start : start + _BLOCK_OF_LANES.itemsize].view(_BLOCK_OF_LANES)


@kernel
def judge(
    turns: Any,
    spreads: Any,
    runs: Any,
    marks: Any,
    scenes: Any,
    parts: Any,
    blocks: Any,
    rocks: Any,
    lands: bool,
    give_up: float,
    codes: Any,
    results: Any,
    start: int,
    stop: int,
    scratch: Any,
) -> bool:
    """Judge rows `start` to `stop` of `turns`. False if one holds infinity or a gap.

    `results` takes x, y and facing, then length and excess if it has the rows. They are NaN for
    a chain whose excess passed `give_up`. Unless it `lands`, only a chain's links are tested,
    and the result is the middle of the last one's far edge. The next three may be empty.
    `spreads` has an angle for each link, and needs chains that are all of one length. `runs` has
    the least and most run of each box, and `marks` a point for each chain.
    """
    scene, proving = scenes[0], len(spreads) > 0
    most_links = turns.shape[1] if lands else scene.move
    lanes, flat = scratch[0], turns.reshape(-1)
    # For each turn of a block, whether the next belongs to the same chain.
    within_row = np.empty(min(_LANES, stop - start) * turns.shape[1], np.uint8)
    within_row[:] = 1
    within_row[turns.shape[1] - 1 :: max(turns.shape[1], 1)] = 0
    for first in range(start, stop, _LANES):
        count = min(_LANES, stop - first)
        if not _well_formed(flat, turns.shape[1], within_row, first, count):
            return False
        _begin(lanes, count, first, scene, marks, first == start or proving)
        # What a lane must carry besides its pose, as the lanes close up.
        extras = len(results) > 3, scene.waivable < scene.target, proving, len(marks) > 0
        laid = _ZERO
        while laid < turns.shape[1] and _read_turns(lanes, count, turns, laid):
            if laid:
                _aim_at_link(lanes, count, scene)
                _test_link(lanes, count, scene, blocks, rocks, laid)
            _swing(lanes, count, scene, laid)
            spread = spreads[laid] * _RADIAN if proving else 0.0
            _test_turn(lanes, count, scene, laid, (lanes.spread + spread) / _RADIAN)
            # Each radian of a link's heading moves all that follows by its diagonal at most.
            lanes.drift, lanes.spread = lanes.drift + scene.stride * lanes.spread, spread
            laid += 1
            if laid > 1:
                if scene.charge:
                    _test_range(lanes, count, scene, blocks, most_links, 0.0)
                count = _drop(lanes, count, give_up, extras, codes, results)
        _fill(lanes.run, count, scene.full_run if lands else 1.0)
        if scene.charge and lands:
            _slide(lanes, count, scene, parts, blocks, runs, proving, laid)
        _aim_at_last_link(lanes, count, scene)
        _test_link(lanes, count, scene, blocks, rocks, laid)
        if lands:
            if scene.charge:
                _test_contact(lanes, count, scene, parts, blocks)
            for index in range(scene.body):
                count = _drop(lanes, count, give_up, extras, codes, results)
                _test_landing(lanes, count, scene, parts[index], blocks, rocks, laid)
        elif scene.charge:
            _test_range(lanes, count, scene, blocks, most_links - 1, 1.0)
        _finish(lanes, count, scene, lands, give_up)
        if len(results) > 3:
            _measure_length(lanes, count, scene, blocks)
        _write(lanes, count, codes, results)
    return True


# The rules.


@part
def _test_turn(lanes: Any, count: int, scene: Any, laid: int, slack: float) -> None:
    max_turn, sharp = scene.max_turn + slack, 0
    for i in range(count):
        sharp += abs(lanes.turn[i]) > max_turn
    for i in range(count if sharp else 0):
        _blame(lanes, i, abs(lanes.turn[i]) - max_turn, TOO_SHARP)
    for i in range(count if laid >= scene.move else 0):
        _blame(lanes, i, FAR if lanes.turn[i] == lanes.turn[i] else 0.0, TOO_FAR)


@part
def _test_link(lanes: Any, count: int, scene: Any, blocks: Any, rocks: Any, laid: int) -> None:
    half, gap = scene.half_link, scene.enemy_gap
    size = _hypot(half, 0.5)
    furthest = half + laid * scene.stride
    _test_ground(lanes, count, scene, rocks, half, size, furthest)
    if _clearance(lanes, count, blocks, _ZERO, scene.enemies, half, size, 0.0, furthest):
        _require(lanes, count, 0.0, CROSSES_FRIEND)
    zone = FAR if scene.waive_near_target else 0.0
    if _clearance(lanes, count, blocks, scene.target, scene.blocks, half, size, zone, furthest):
        _require(lanes, count, 0.0, OVERLAPS_ENEMY)
        if scene.waive_near_target:
            _waive(lanes, count, scene)
    if _clearance(lanes, count, blocks, scene.enemies, scene.waivable, half, size, gap, furthest):
        no_gap = scene.charge and gap <= scene.tolerance
        _require(lanes, count, gap, OVERLAPS_ENEMY if no_gap else NEAR_ENEMY)
    if _clearance(lanes, count, blocks, scene.waivable, scene.target, half, size, gap, furthest):
        for i in range(count):
            waived = lanes.waived[i] > 0
            excess = (0.0 if waived else gap) - lanes.clear[i] - lanes.slack[i]
            _blame(lanes, i, excess, OVERLAPS_ENEMY if waived else NEAR_ENEMY)


@part
def _waive(lanes: Any, count: int, scene: Any) -> None:
    """From the first link that is near the target, a chain need keep no gap from any enemy."""
    near = scene.enemy_gap - scene.tolerance
    for i in range(count):
        tested = lanes.slack[i] < FAR
        now = tested & (lanes.clear[i] - lanes.slack[i] < near)
        lanes.waived[i] = 1.0 if now else lanes.waived[i]


@part
def _test_landing(
    lanes: Any, count: int, scene: Any, piece: Any, blocks: Any, rocks: Any, laid: int
) -> None:
    friend_gap, enemy_gap, friends = scene.friend_gap, scene.enemy_gap, scene.enemies
    half, size = piece.half_width, _hypot(piece.half_width, piece.half_depth)
    furthest = scene.half_link + (laid - 1) * scene.stride + piece.lever
    _aim_at_part(lanes, count, piece, 1.0)
    _test_ground(lanes, count, scene, rocks, half, size, furthest)
    if _clearance(lanes, count, blocks, _ZERO, friends, half, size, friend_gap, furthest):
        _require(lanes, count, friend_gap, ENDS_NEAR_FRIEND)
    last = friends if scene.charge else scene.blocks
    if _clearance(lanes, count, blocks, friends, last, half, size, enemy_gap, furthest):
        _require(lanes, count, enemy_gap, ENDS_NEAR_ENEMY)


@part
def _test_ground(
    lanes: Any, count: int, scene: Any, rocks: Any, half: float, size: float, furthest: float
) -> None:
    """The box must stay on the table and out of impassable terrain."""
    left, bottom, right, top = scene.left, scene.bottom, scene.right, scene.top
    if min(-left, -bottom, right, top) < furthest:
        for i in range(count):
            sin, cos, depth = abs(lanes.sin[i]), abs(lanes.cos[i]), lanes.half_depth[i]
            x, y = lanes.box_x[i], lanes.box_y[i]
            across = half * cos + depth * sin + _most(left - x, x - right)
            up = half * sin + depth * cos + _most(bottom - y, y - top)
            _blame(lanes, i, _most(across, up) - lanes.slack[i], OFF_TABLE)
    for index in range(len(rocks)):
        rock = rocks[index]
        if rock.distance > furthest:
            break
        if _any_near_rock(lanes, count, rock, size):
            _test_rock(lanes, count, rock, half)


@part
def _slide(
    lanes: Any, count: int, scene: Any, parts: Any, blocks: Any, runs: Any, proving: bool, laid: int
) -> None:
    """Set the charger down on its last link, and find its run.

    A box has a range of runs, which its row of `runs` may narrow.
    """
    enemies, tolerance = scene.enemies, scene.tolerance
    _fill(lanes.halt, count, scene.full_run)
    _fill(lanes.least_run, count, 0.0)
    for i in range(count if len(runs) else 0):
        lanes.least_run[i], lanes.run[i] = runs[lanes.row[i], 0], runs[lanes.row[i], 1]
    for index in range(scene.body):
        piece = parts[index]
        half, size = piece.half_width, _hypot(piece.half_width, piece.half_depth)
        furthest = scene.half_link + (laid - 1) * scene.stride + piece.lever
        _aim_at_part(lanes, count, piece, 0.0)
        if _clearance(lanes, count, blocks, enemies, scene.blocks, half, size, 0.0, furthest):
            _require(lanes, count, 0.0, OVERLAPS_ENEMY)
        for other in range(enemies, scene.blocks):
            block = blocks[other]
            if proving or _any_near_block(lanes, count, block, size + scene.full_run):
                _halt(lanes, count, block, piece, tolerance, 1.0, lanes.run)
                if proving:
                    _halt(lanes, count, block, piece, tolerance, -1.0, lanes.halt)
    if proving:
        for i in range(count):
            doubt = (lanes.run[i] - _most(lanes.halt[i], lanes.least_run[i])) / 2
            _blame(lanes, i, -doubt, OVERLAPS_ENEMY)  # it cannot halt within that range
            lanes.run_doubt[i] = _most(doubt, 0.0)
            lanes.run[i] -= lanes.run_doubt[i]


@part
def _test_contact(lanes: Any, count: int, scene: Any, parts: Any, blocks: Any) -> None:
    """The charger must end near the target, and no nearer to another enemy."""
    gap, tolerance, target = scene.engage_gap, scene.tolerance, scene.target
    to_other = lanes.halt
    _fill(lanes.to_target, count, FAR)
    _fill(to_other, count, FAR)
    for index in range(scene.contact, len(parts)):
        piece = parts[index]
        half, size = piece.half_width, _hypot(piece.half_width, piece.half_depth)
        _aim_at_part(lanes, count, piece, 1.0)
        _clearance(lanes, count, blocks, target, scene.blocks, half, size, FAR, FAR)
        for i in range(count):
            lanes.to_target[i] = _least(lanes.to_target[i], lanes.clear[i] - lanes.slack[i])
        if _clearance(lanes, count, blocks, scene.enemies, target, half, size, gap, FAR):
            for i in range(count):
                to_other[i] = _least(to_other[i], _most(lanes.clear[i] + lanes.slack[i], 0.0))
    for i in range(count):
        # Exactly the gap falls short, so here the tolerance counts against the chain.
        short = lanes.to_target[i] - gap + 2 * tolerance
        excess = _most(short, _least(lanes.to_target[i], gap) - to_other[i])
        _blame(lanes, i, excess, FALLS_SHORT if short > tolerance else WRONG_TARGET)


@part
def _test_range(
    lanes: Any, count: int, scene: Any, blocks: Any, most_links: int, slid: float
) -> None:
    """Fail early a charge that must fall short, however the rest of its chain is laid."""
    _point_to_target(lanes, count, scene, blocks, slid)
    half, stride = scene.half_link, scene.stride
    last = half + scene.contact_lever + scene.engage_gap
    slack = lanes.drift + (stride if slid else half) * lanes.spread
    for i in range(count):
        left = _most(most_links - lanes.links[i], 0.0) * stride + last
        _blame(lanes, i, lanes.to_target[i] - left - slack, FALLS_SHORT)


# Laying the chains.


@part
def _begin(lanes: Any, count: int, first: int, scene: Any, marks: Any, afresh: bool) -> None:
    """Unless `afresh`, the rows that only proofs and marks change still hold zero."""
    sin, cos = _sin_cos(scene.facing)
    _fill(lanes.x, count, 0.0)
    _fill(lanes.y, count, 0.0)
    _fill(lanes.heading, count, scene.facing)
    _fill(lanes.sin, count, sin)
    _fill(lanes.cos, count, cos)
    _fill(lanes.links, count, 0.0)
    _fill(lanes.turning, count, 0.0)
    _fill(lanes.excess, count, FAR if scene.barred else 0.0)
    _fill(lanes.code, count, scene.barred)
    _fill(lanes.waived, count, float(scene.waive_first))
    for i in range(count):
        lanes.row[i] = first + i
    lanes.drift = lanes.spread = 0.0
    for i in range(count if afresh else 0):
        lanes.run_doubt[i] = lanes.mark_x[i] = lanes.mark_y[i] = 0.0
    for i in range(count if len(marks) else 0):
        lanes.mark_x[i] = marks[first + i, 0] - scene.x
        lanes.mark_y[i] = marks[first + i, 1] - scene.y


@part
def _well_formed(flat: Any, width: int, within_row: Any, first: int, count: int) -> bool:
    """Whether these rows hold only finite turns, and NaN only after them."""
    start, size, faults = np.uint64(first * width), count * width, 0
    for i in range(size):
        faults += abs(flat[start + np.uint64(i)]) == np.inf
    for i in range(size - 1):
        before, after = flat[start + np.uint64(i)], flat[start + np.uint64(i + 1)]
        faults += (before != before) & (after == after) & (within_row[i] > 0)
    return faults == 0


@part
def _read_turns(lanes: Any, count: int, turns: Any, link: int) -> bool:
    """Fetch each lane's next turn. False if every chain has ended."""
    column, going = turns[:, link], 0
    for i in range(count):
        lanes.turn[i] = column[np.uint64(lanes.row[i])]
    for i in range(count):
        going += lanes.turn[i] == lanes.turn[i]
    return going > 0


@part
def _swing(lanes: Any, count: int, scene: Any, laid: int) -> None:
    """Go on to the near edge of the next link, in each lane that has one."""
    half, step = scene.half_link, 1.0 if laid else 0.0
    for i in range(count):
        turn = lanes.turn[i]
        heading = lanes.heading[i] = lanes.heading[i] + (turn if turn == turn else 0.0)
        lanes.new_sin[i], lanes.new_cos[i] = _sin_cos(heading)
    for i in range(count):
        turn, sin, cos = lanes.turn[i], lanes.new_sin[i], lanes.new_cos[i]
        forward, inner = step if turn == turn else 0.0, math.copysign(half, turn)
        lanes.x[i] += forward * lanes.sin[i] + inner * (lanes.cos[i] - cos)
        lanes.y[i] += forward * lanes.cos[i] + inner * (sin - lanes.sin[i])
        lanes.sin[i], lanes.cos[i] = sin, cos
        lanes.links[i] += 1.0 if turn == turn else 0.0
        lanes.turning[i] += _most(abs(turn), 0.0)
    for i in range(count if scene.waive_first and laid else 0):
        lanes.waived[i] *= 0.0 if lanes.turn[i] == lanes.turn[i] else 1.0


@part
def _aim_at_link(lanes: Any, count: int, scene: Any) -> None:
    """Test the link just laid, unless it is the last, which a charge may yet cut."""
    slack = lanes.drift + scene.stride * lanes.spread
    for i in range(count):
        lanes.box_x[i] = lanes.x[i] + 0.5 * lanes.sin[i]
        lanes.box_y[i] = lanes.y[i] + 0.5 * lanes.cos[i]
        lanes.half_depth[i] = 0.5
        going = lanes.turn[i] == lanes.turn[i]
        lanes.slack[i] = slack + (0.0 if going else FAR)


@part
def _aim_at_last_link(lanes: Any, count: int, scene: Any) -> None:
    """Test the last link, cut to the least run that the lane may have."""
    slack, nothing = lanes.drift + scene.stride * lanes.spread, 2 * scene.tolerance
    for i in range(count):
        length = _least(lanes.run[i] - lanes.run_doubt[i], 1.0)
        lanes.box_x[i] = lanes.x[i] + 0.5 * length * lanes.sin[i]
        lanes.box_y[i] = lanes.y[i] + 0.5 * length * lanes.cos[i]
        lanes.half_depth[i] = 0.5 * length
        lanes.slack[i] = slack + (0.0 if length > nothing else FAR)
    # With a longer run, the link might come near enough to the target to waive the gaps.
    for i in range(count if scene.waive_near_target else 0):
        unsure = (lanes.run_doubt[i] > 0) & (lanes.half_depth[i] < 0.5)
        lanes.waived[i] = 1.0 if unsure else lanes.waived[i]


@part
def _aim_at_part(lanes: Any, count: int, piece: Any, slid: float) -> None:
    """Test one rectangle of the mover: as it is set down, or `slid` to the end of its run."""
    across, along, half_depth = piece.across, piece.along, piece.half_depth
    slack = lanes.drift + piece.lever * lanes.spread
    for i in range(count):
        forward = along + slid * lanes.run[i]
        lanes.box_x[i] = lanes.x[i] + forward * lanes.sin[i] + across * lanes.cos[i]
        lanes.box_y[i] = lanes.y[i] + forward * lanes.cos[i] - across * lanes.sin[i]
        lanes.half_depth[i] = half_depth
        lanes.slack[i] = slack + slid * lanes.run_doubt[i]


# Keeping the score.


@part
def _blame(lanes: Any, i: int, excess: float, code: float) -> None:
    worst = lanes.excess[i]
    lanes.code[i] = code if excess > worst else lanes.code[i]
    lanes.excess[i] = _most(excess, worst)


@part
def _require(lanes: Any, count: int, gap: float, code: float) -> None:
    for i in range(count):
        _blame(lanes, i, gap - lanes.clear[i] - lanes.slack[i], code)


@part
def _drop(lanes: Any, count: int, give_up: float, extras: Any, codes: Any, results: Any) -> int:
    """Write off the lanes that have failed and close up the rest, if enough have to pay for it."""
    failed = 0
    for i in range(count):
        failed += lanes.excess[i] > give_up
    if 5 * failed <= 2 * count:
        return count
    kept = 0
    for i in range(count):
        lanes.kept[np.uint64(kept)] = i
        kept += (lanes.excess[i] <= give_up) | (lanes.links[i] == 0)
    _scatter(lanes.code, lanes.row, count, codes)
    for result in range(len(results)):
        first, last = lanes.row[0], lanes.row[count - 1]
        _fill(results[result, first:], last - first + 1, np.nan)
    for to in range(kept):
        lane = np.uint64(lanes.kept[to])
        lanes.row[to], lanes.x[to], lanes.y[to] = lanes.row[lane], lanes.x[lane], lanes.y[lane]
        lanes.heading[to], lanes.links[to] = lanes.heading[lane], lanes.links[lane]
        lanes.sin[to], lanes.cos[to] = lanes.sin[lane], lanes.cos[lane]
        lanes.excess[to], lanes.code[to] = lanes.excess[lane], lanes.code[lane]
    measuring, waiving, proving, marked = extras
    _close_up(lanes.turning, lanes.kept, kept * measuring)
    _close_up(lanes.run, lanes.kept, kept * measuring)
    _close_up(lanes.run_doubt, lanes.kept, kept * proving)
    _close_up(lanes.waived, lanes.kept, kept * waiving)
    _close_up(lanes.mark_x, lanes.kept, kept * marked)
    _close_up(lanes.mark_y, lanes.kept, kept * marked)
    return kept


@part
def _close_up(row: Any, kept: Any, count: int) -> None:
    for to in range(count):
        row[to] = row[np.uint64(kept[to])]


@part
def _finish(lanes: Any, count: int, scene: Any, lands: bool, give_up: float) -> None:
    """Settle each lane's code and excess, and put its landing in `box_x`, `box_y` and `heading`."""
    start_x, start_y, standing, tolerance = scene.x, scene.y, scene.standing, scene.tolerance
    offset = scene.scout_offset if lands else 0.0
    for i in range(count):
        moved = lanes.links[i] > 0
        excess = lanes.excess[i] if moved else standing * FAR
        code = lanes.code[i] if moved else standing
        lanes.code[i] = code if excess > tolerance else LEGAL
        lanes.excess[i] = np.nan if excess > give_up else excess
    for i in range(count):
        lost = lanes.excess[i] - lanes.excess[i]  # NaN, or nothing
        run = lanes.run[i] if lanes.links[i] > 0 else 0.0
        facing = lanes.heading[i] - 360 * np.floor(lanes.heading[i] * (1 / 360))
        lanes.box_x[i] = lanes.x[i] + run * lanes.sin[i] - offset * lanes.cos[i] + start_x + lost
        lanes.box_y[i] = lanes.y[i] + run * lanes.cos[i] + offset * lanes.sin[i] + start_y + lost
        lanes.heading[i] = (_most(facing, 0.0) if facing < 360 else 0.0) + lost


@part
def _measure_length(lanes: Any, count: int, scene: Any, blocks: Any) -> None:
    """Put in `turning` the length of a charge, or of the way alone where there is no target."""
    _point_to_target(lanes, count, scene, blocks, 1.0)
    arc, charge = scene.half_link * _RADIAN, float(scene.charge)
    for i in range(count):
        way = lanes.links[i] - 1 + arc * lanes.turning[i] + lanes.run[i]
        length = way + charge * lanes.to_target[i] if lanes.links[i] > 0 else 0.0
        lanes.turning[i] = length + (lanes.excess[i] - lanes.excess[i])


@part
def _write(lanes: Any, count: int, codes: Any, results: Any) -> None:
    _scatter(lanes.code, lanes.row, count, codes)
    _scatter(lanes.box_x, lanes.row, count, results[0])
    _scatter(lanes.box_y, lanes.row, count, results[1])
    _scatter(lanes.heading, lanes.row, count, results[2])
    if len(results) > 3:
        _scatter(lanes.turning, lanes.row, count, results[3])
    if len(results) > 4:
        _scatter(lanes.excess, lanes.row, count, results[4])


@part
def _scatter(values: Any, rows: Any, count: int, out: Any) -> None:
    if count and rows[count - 1] - rows[0] == count - 1:  # no row is missing: a plain copy
        first = np.uint64(rows[0])
        for i in range(count):
            out[first + np.uint64(i)] = values[i]
    else:
        for i in range(count):
            out[np.uint64(rows[i])] = values[i]


# Geometry.


@part
def _clearance(
    lanes: Any,
    count: int,
    blocks: Any,
    first: int,
    last: int,
    half: float,
    size: float,
    gap: float,
    furthest: float,
) -> bool:
    """Set `clear` to the box's distance from those blocks, or minus its depth in one.

    It is exact below `gap`. False if no box comes that near, and `clear` is then not set.
    """
    found = False
    for index in range(first, last):
        block = blocks[index]
        if block.distance <= furthest + gap and _any_near_block(lanes, count, block, size + gap):
            if not found:
                _fill(lanes.clear, count, FAR)
                found = True
            if gap > 0:
                _measure_distance(lanes, count, block, half)
            else:
                _measure_overlap(lanes, count, block, half)
    return found


@part
def _measure_overlap(lanes: Any, count: int, block: Any, half: float) -> None:
    at, width, depth = _place(block), block.half_width, block.half_depth
    for i in range(count):
        a, b, c, d = _separations(_relative(lanes, i, at), half, lanes.half_depth[i], width, depth)
        lanes.clear[i] = _least(lanes.clear[i], _most(_most(a, b), _most(c, d)))


@part
def _measure_distance(lanes: Any, count: int, block: Any, half: float) -> None:
    """Two rectangles are nearest between the side that parts them most and the other's corner."""
    at, width, depth = _place(block), block.half_width, block.half_depth
    for i in range(count):
        deep, seen = lanes.half_depth[i], _relative(lanes, i, at)
        a, b, c, d = _separations(seen, half, deep, width, depth)
        x, y, other_x, other_y, sin, cos = seen
        skew, sin, cos = sin * cos, abs(sin), abs(cos)
        # How far that corner lies beyond the end of that side, for each of the four.
        past_a = _offset(y, x * skew, width * sin - depth * cos) - deep
        past_b = _offset(x, y * skew, width * cos - depth * sin) - half
        past_c = _offset(other_y, other_x * skew, deep * cos - half * sin) - depth
        past_d = _offset(other_x, other_y * skew, deep * sin - half * cos) - width
        own, others = _most(a, b), _most(c, d)
        past = (past_a if a > b else past_b) if own > others else (past_c if c > d else past_d)
        # Between parallel sides no one corner is the nearest.
        past = _most(_least(a, b) if abs(skew) < 1e-9 else past, 0.0)
        apart = _most(own, others)
        distance = math.sqrt(apart * apart + past * past) if apart > 0 else apart
        lanes.clear[i] = _least(lanes.clear[i], distance)


@part
def _offset(middle: float, sign: float, by: float) -> float:
    return abs(middle + by * math.copysign(1.0, sign))


@part
def _halt(
    lanes: Any, count: int, block: Any, piece: Any, tolerance: float, sign: float, runs: Any
) -> None:
    """Shorten `runs` to where the box, less its slack (or plus, by `sign`), meets the block."""
    at, width, depth = _place(block), block.half_width, block.half_depth
    half, deep = piece.half_width - tolerance, piece.half_depth
    for i in range(count):
        x, y, other_x, other_y, sin, cos = _relative(lanes, i, at)
        slack = sign * lanes.slack[i]
        lane = half - slack
        # Sweep a line of the box's width forward: on each axis it meets the block for a while.
        along = width * abs(sin) + depth * abs(cos)
        enters, leaves = y - along, y + along
        enters, leaves = _meeting(other_x, -sin, width + lane * abs(cos), enters, leaves)
        enters, leaves = _meeting(other_y, cos, depth + lane * abs(sin), enters, leaves)
        in_lane = (lane > 0) & (abs(x) < lane + width * abs(cos) + depth * abs(sin))
        rear = tolerance + slack - deep
        run = _most(_most(enters, rear) - deep + slack, 0.0)
        # What the box has passed by its least run cannot be what halts it.
        passed = rear if sign > 0 else _most(rear, lanes.least_run[i] + deep + slack - tolerance)
        runs[i] = _least(runs[i], run if in_lane & (leaves > passed) else FAR)


@part
def _meeting(
    offset: float, speed: float, reach: float, enters: float, leaves: float
) -> tuple[float, float]:
    """Narrow a span of time to when something moving at `speed` is within `reach` of `offset`."""
    ahead = offset if speed > 0 else -offset
    slowness = 1 / _most(abs(speed), 1e-14)
    return _most(enters, (ahead - reach) * slowness), _least(leaves, (ahead + reach) * slowness)


@part
def _test_rock(lanes: Any, count: int, rock: Any, half: float) -> None:
    first, second, third, fourth = _side(rock, 0), _side(rock, 1), _side(rock, 2), _side(rock, 3)
    for i in range(count):
        deep = lanes.half_depth[i]
        box = lanes.box_x[i], lanes.box_y[i], lanes.sin[i], lanes.cos[i], half, deep
        x0, y0, past0 = _against_side(first, box)
        x1, y1, past1 = _against_side(second, box)
        x2, y2, past2 = _against_side(third, box)
        x3, y3, past3 = _against_side(fourth, box)
        beside = _most(_outside(x0, x1, x2, x3) - half, _outside(y0, y1, y2, y3) - deep)
        separation = _most(beside, _most(_most(past0, past1), _most(past2, past3)))
        _blame(lanes, i, -separation - lanes.slack[i], IMPASSABLE)


@part
def _side(rock: Any, k: int) -> Any:
    return rock.xs[k], rock.ys[k], rock.normal_x[k], rock.normal_y[k], rock.offset[k]


@part
def _against_side(side: Any, box: Any) -> tuple[float, float, float]:
    """A side's first corner in the box's axes, and how far the box lies outside that side."""
    corner_x, corner_y, normal_x, normal_y, offset = side
    x, y, sin, cos, half, deep = box
    across, along = _turned(normal_x, normal_y, sin, cos)
    past = normal_x * x + normal_y * y - offset - half * abs(across) - deep * abs(along)
    seen_x, seen_y = _turned(corner_x - x, corner_y - y, sin, cos)
    return seen_x, seen_y, past


@part
def _outside(a: float, b: float, c: float, d: float) -> float:
    """How far 0 lies outside the span of four numbers."""
    return _most(_least(_least(a, b), _least(c, d)), -_most(_most(a, b), _most(c, d)))


@part
def _any_near_block(lanes: Any, count: int, block: Any, within: float) -> bool:
    x, y, sin, cos, roams = _place(block)
    width, depth, near = block.half_width, block.half_depth, 0
    for i in range(count):
        across, along = _turned(lanes.box_x[i] - x, lanes.box_y[i] - y, sin, cos)
        near += _point_to_box(across, along, width, depth) < within * within
    return bool(near > 0 or roams > 0)


@part
def _any_near_rock(lanes: Any, count: int, rock: Any, within: float) -> bool:
    x, y, squared, near = rock.x, rock.y, (rock.radius + within) ** 2, 0
    for i in range(count):
        dx, dy = lanes.box_x[i] - x, lanes.box_y[i] - y
        near += dx * dx + dy * dy < squared
    return near > 0


@part
def _point_to_target(lanes: Any, count: int, scene: Any, blocks: Any, slid: float) -> None:
    """Set `to_target` for the middle of the near edge, or for that point `slid` along the run."""
    _fill(lanes.to_target, count, FAR)
    for index in range(scene.target, scene.blocks):
        block = blocks[index]
        (x, y, sin, cos, roams), width, depth = _place(block), block.half_width, block.half_depth
        for i in range(count):
            run = lanes.run[i] if slid else 0.0
            dx = lanes.x[i] + run * lanes.sin[i] - x - roams * lanes.mark_x[i]
            dy = lanes.y[i] + run * lanes.cos[i] - y - roams * lanes.mark_y[i]
            across, along = _turned(dx, dy, sin, cos)
            distance = math.sqrt(_point_to_box(across, along, width, depth))
            lanes.to_target[i] = _least(lanes.to_target[i], distance)


@part
def _place(block: Any) -> Any:
    return block.x, block.y, block.sin, block.cos, block.roams


@part
def _relative(lanes: Any, i: int, at: Any) -> Any:
    """From the box to a block, in the box's axes and in the block's, and the turn between them."""
    x, y, block_sin, block_cos, roams = at
    dx = x + roams * lanes.mark_x[i] - lanes.box_x[i]
    dy = y + roams * lanes.mark_y[i] - lanes.box_y[i]
    across, along = _turned(dx, dy, lanes.sin[i], lanes.cos[i])
    other_across, other_along = _turned(dx, dy, block_sin, block_cos)
    sin, cos = _turned(block_sin, block_cos, lanes.sin[i], lanes.cos[i])
    return across, along, other_across, other_along, sin, cos


@part
def _separations(seen: Any, half: float, deep: float, width: float, depth: float) -> Any:
    """The gaps between the box and a block: across the box and along it, then so for the block."""
    x, y, other_x, other_y, sin, cos = seen
    sin, cos = abs(sin), abs(cos)
    return (
        abs(x) - half - width * cos - depth * sin,
        abs(y) - deep - width * sin - depth * cos,
        abs(other_x) - width - half * cos - deep * sin,
        abs(other_y) - depth - half * sin - deep * cos,
    )


@part
def _point_to_box(x: float, y: float, half: float, deep: float) -> float:
    """The squared distance."""
    dx, dy = _most(abs(x) - half, 0.0), _most(abs(y) - deep, 0.0)
    return dx * dx + dy * dy


@part
def _turned(x: float, y: float, sin: float, cos: float) -> tuple[float, float]:
    """A vector as seen to the right of a heading, and ahead of it."""
    return x * cos - y * sin, x * sin + y * cos


@part
def _sin_cos(degrees: float) -> tuple[float, float]:
    """Good to 1e-11, by series for half the angle: a call to the library would not vectorise."""
    half = (degrees - 360 * np.rint(degrees * (1 / 360))) * (_RADIAN / 2)
    sin, cos = half * _series(_SINE, half * half), _series(_COSINE, half * half)
    return 2 * sin * cos, 1 - 2 * sin * sin


@part
def _series(terms: Any, x: float) -> float:
    a, b, c, d, e, f, g, h, i = terms
    return a + x * (b + x * (c + x * (d + x * (e + x * (f + x * (g + x * (h + x * i)))))))  # type: ignore[no-any-return]


@part
def _hypot(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@part
def _fill(row: Any, count: int, value: float) -> None:
    for i in range(count):
        row[i] = value


# The built-in max and min take care over NaN, which costs instructions.


@part
def _most(a: float, b: float) -> float:
    return a if a > b else b


@part
def _least(a: float, b: float) -> float:
    return a if a < b else b
