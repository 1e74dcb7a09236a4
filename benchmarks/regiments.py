"""Random tables for wheels and pivots, with odd rules, and random moves on them."""

import contextlib
import dataclasses

import numpy as np
import shapely

import geomove as gm
from benchmarks.tables import in_round_figures, to_halves, to_right_angles
from geomove.formations.model.traits import TRAITS

_DIAMOND = np.array([(1, 0.2), (-0.2, 1), (-1, -0.2), (0.2, -1)])


def odd_table(seed, motion=None):
    """A crowded table. Every other seed is on a grid of whole numbers, so that things touch."""
    rng = np.random.default_rng(seed)
    square = seed % 2
    rules = {
        "preset": motion or str(rng.choice(["wheel", "pivot"])),
        "max_turn": float(rng.choice([90, 90, 90, 45, 180, 270])),
        "enemy_gap": float(rng.choice([1, 1, 0, 2.5])),
        "friend_gap": float(rng.choice([0, 1])),
        "through_friends": bool(rng.random() < 0.4),
    }
    terrain = []
    for number in range(rng.integers(4)):
        angles = np.sort(rng.uniform(0, 2 * np.pi, 7))
        star = rng.uniform(0.5, 3, (7, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
        shape = shapely.Polygon(star + rng.uniform(2, 26, 2))
        shape = shapely.box(*np.add(np.round(shape.bounds), (0, 0, 1, 1))) if square else shape
        kind = {"impassable": False, "cost": 2} if number % 2 else {}
        terrain += (
            [gm.Terrain(f"T{number}", shape.exterior.coords[:-1], **kind)] if shape.is_valid else []
        )
    table = gm.Table((32, 28), [], terrain, rules)
    for number in range(16):
        at, facing = rng.uniform(2, 26, 2), rng.uniform(0, 360)
        formation = gm.Formation(
            f"F{number}",
            ("blue", "red")[number % 2],
            tuple(np.round(at) if square else at),
            facing // 90 * 90 if square else facing,
            files=int(rng.integers(1, 7)),
            ranks=int(rng.integers(1, 4)),
            base=(1, 1),
            move=int(rng.integers(3, 9)),
            nimble=bool(rng.random() < 0.4),
        )
        with contextlib.suppress(gm.GeomoveError):
            table = table.add(formation)
    return table


def round_table(seed):
    return in_round_figures(odd_table(seed))


def with_traits(table, seed, share=0.2):
    """The table under kow3, with traits, kinds of terrain and some charges already made."""
    rng = np.random.default_rng([seed, 3])
    table = table.with_rules(preset="kow3")
    for formation in table.formations:
        traits = [trait for trait in TRAITS if rng.random() < share]
        small = {"files": 1, "ranks": 1} if "individual" in traits and rng.random() < 0.8 else {}
        bonus = [None, None, None, 1, "d3"][rng.integers(5)]
        changes = {"traits": traits, "charge_bonus": bonus, "height": int(rng.integers(1, 4))}
        table = table.replace(formation.name, **changes, **small)
    for kind in rng.choice(["wood", "marsh", "wall", "hill"], 4):
        x, y = np.round(rng.uniform(0, table.size))
        width, depth = (6, 0.5) if kind == "wall" else rng.integers(2, 7, 2)
        name = f"{kind.title()} {len(table.terrain)}"
        table = table.add(gm.Terrain(name, kind=str(kind), box=(x, y, x + width, y + depth)))
    for name in list(table)[::4]:
        enemies = [other.name for other in table.formations if other.side != table[name].side]
        charges = (table.check(name, [], target=enemy) for enemy in enemies)
        table = next((charge.after for charge in charges if charge.legal), table)
    return table


def without_traits(table):
    """The same pieces in the same places, under the preset pivot."""
    plain = {"traits": (), "charge_bonus": None, "fighting": ()}
    formations = [dataclasses.replace(formation, **plain) for formation in table.formations]
    return dataclasses.replace(table, formations=formations, rules=gm.Rules(preset="pivot"))


def kow3_table(seed, square=False):
    """Every fourth has odd gaps and some of its switches undone, or moves by wheels."""
    plain = (round_table if square else odd_table)(seed)
    table = with_traits(plain, seed)
    if seed % 4 != 3:
        return table
    rng = np.random.default_rng(seed)
    usual = gm.Rules(preset="wheel")
    switches = ("engagement", "clear_pivots", "may_stay_near", "sight_slack", "charge_from")
    undone = {key: getattr(usual, key) for key in switches if rng.random() < 0.5}
    wheels = {"motion": "wheel", "shift_pivot": False} if seed % 8 == 3 else {}
    odd = {key: getattr(plain.rules, key) for key in ("max_turn", "enemy_gap", "friend_gap")}
    return table.with_rules(**undone, **wheels, **odd)


def odd_moves(rng, count, charge=False, shift_pivot=False):
    """Moves × 3 × 3, padded with NaN: steps, standing still and, unless a charge, shifts."""
    turns = rng.normal(0, 45, (count, 3)) * rng.choice([0, 0.3, 1, 1, 4], (count, 3))
    aheads = rng.exponential(2.5, (count, 3)) * (rng.random((count, 3)) < 0.8)
    whole = rng.random((count, 1)) < 0.4
    turns, aheads = np.where(whole, turns // 45 * 45, turns), np.where(whole, aheads // 1, aheads)
    moves = np.stack([turns, aheads, 0 * aheads], axis=2)
    lengths = rng.choice(4, count, p=[0.02, 0.4, 0.4, 0.18])
    for row in () if charge else np.flatnonzero(rng.random(count) < 0.15):
        far = aheads[row, 0] / 2
        moves[row, 0], lengths[row] = [(0, -far, 0), (0, 0, far), (0, 0, -far)][row % 3], 1
        if shift_pivot and row % 2:
            moves[row, 1:, 1], lengths[row] = 0, rng.integers(2, 4)
            moves[row, : lengths[row]] = rng.permutation(moves[row, : lengths[row]])
    moves[np.arange(3) >= lengths[:, None]] = np.nan
    return moves


def square_moves(rng, count, charge=False, shift_pivot=False):
    """As `odd_moves`, but in right angles and half UD."""
    moves = odd_moves(rng, count, charge, shift_pivot)
    moves[:, :, 0], moves[:, :, 1:] = to_right_angles(moves[:, :, 0]), to_halves(moves[:, :, 1:])
    return moves


def steps_in(move):
    return [step for step in move.tolist() if step[0] == step[0]]


def disagreements(table, name, moves, target=None):
    """The moves on which `check_many` and `check` differ, each with the referee's verdict."""
    many, found = table.check_many(name, moves, target=target), []
    for row, move in enumerate(moves):
        verdict = table.check(name, steps_in(move), target=target)
        if verdict.legal and many.legal[row]:
            (x, y), turned = verdict.end.at, many.facing[row] - verdict.end.facing
            errors = [many.x[row] - x, many.y[row] - y, (turned + 180) % 360 - 180]
            errors += [many.length[row] - verdict.length] if target else []
            agreed = np.abs(errors).max() < 1e-5
        else:
            agreed = many.rule[row] in verdict.broken
        if not agreed:
            found.append((steps_in(move), many.rule[row], str(verdict)))
    return found


def declarable(table):
    """Each pair of names for which a charge may be declared, by an individual after some turn."""
    before_moving = {"no-order", "engaged", "out-of-arc", "out-of-sight", "out-of-range"}
    return [
        (mover.name, target.name)
        for mover in table.formations
        for target in table.formations
        if mover.side != target.side
        and any(
            not table.check(mover.name, [(turn, 0)], target=target.name).broken & before_moving
            for turn in (range(0, 360, 45) if "individual" in mover.traits else [0])
        )
    ]


def fields(motion, count, seed=1, formations=16, size=(48, 36)):
    """Scattered regiments of 3 to 6 files, in inches, among four rocks. A third are nimble."""
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        corners = rng.uniform(0, size, (4, 1, 2)) + rng.uniform(1, 3, (4, 4, 1)) * _DIAMOND
        rocks = [gm.Terrain(f"Rock {n}", outline.tolist()) for n, outline in enumerate(corners)]
        table = gm.Table(size, [], rocks, {"preset": motion}, unit="in", ud_mm=25.4)
        while (placed := len(table.formations)) < formations:
            regiment = gm.Formation(
                f"F{placed}",
                ("blue", "red")[placed % 2],
                tuple(rng.uniform(0, size)),
                rng.uniform(0, 360),
                files=int(rng.integers(3, 7)),
                ranks=int(rng.integers(2, 5)),
                base=(1, 1),
                move=int(rng.integers(4, 9)),
                nimble=placed % 3 == 2,
            )
            if all(regiment.body.distance(other.body) > 1 for other in table.formations):
                with contextlib.suppress(gm.GeomoveError):
                    table = table.add(regiment)
        yield table
