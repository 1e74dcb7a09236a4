"""`check_many` against the referee, and at its door."""

import math
import multiprocessing
import sys

import numpy as np
import pytest
import shapely
from numba.core.dispatcher import Dispatcher

import geomove as gm
from benchmarks.accuracy import disagreements
from benchmarks.tables import crowded_table, odd_table, random_chains
from geomove.formations.benchmarking.timing import baseline_for
from geomove.formations.engine.convex import quadrilaterals
from tests.formations.positions import enemy, table


@pytest.mark.parametrize("seed", [*range(10), 20, 28])
def test_the_hot_loop_agrees_with_the_referee(seed):
    differ, legal, _ = disagreements(seed, chains=30)
    assert legal > 30, "the sample needs legal chains too"
    assert differ == []


@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_on_tables_in_round_figures(seed):
    differ, legal, _ = disagreements(seed, chains=30, round_figures=True)
    assert legal > 30, "the sample needs legal chains too"
    assert differ == []


@pytest.mark.parametrize("count", [1, 20_000])
def test_a_landing_that_is_flush_against_a_friend_is_too_near(count):
    mover = gm.Formation("A", "blue", (10, 10), 90, files=2, ranks=3, move=1)
    friend = gm.Formation("B", "blue", (11.5, 9), 0, files=1, ranks=2, move=2)
    start = gm.Table((20, 20), [mover, friend])

    assert start.check_many("A", np.zeros((count, 1))).counts == {"ends-near-friend": count}


def test_no_proof_denies_a_charge_that_ends_flush():
    mover = gm.Formation("A", "blue", (10, 10), 270, files=3, ranks=2, move=3, base=(2, 1))
    target = gm.Formation("B", "red", (9, 10), 180, files=1, ranks=1, move=2)
    start = gm.Table((20, 20), [mover, target]).with_rules(max_turn=0)

    assert start.plan_charge("A", "B").turns == (0,)


def test_terrain_of_thousands_of_points():
    angles = np.linspace(0, 2 * math.pi, 3000, endpoint=False)
    radii = 5 + 0.4 * np.sin(40 * angles)
    shore = np.column_stack([10 + radii * np.cos(angles), 12 + radii * np.sin(angles)])
    start = table(gm.Terrain("Lake", shore))
    turns = np.random.default_rng(0).uniform(-70, 70, (300, 3))
    expected = [start.check("Spears", row).legal for row in turns]
    assert 0.1 < np.mean(expected) < 0.9
    assert start.check_many("Spears", turns).legal.tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_convex_pieces_make_up_the_terrain(seed):
    for piece in odd_table(seed).terrain:
        pieces = shapely.polygons(quadrilaterals(piece.shape))
        assert shapely.area(pieces) == pytest.approx(shapely.area(shapely.convex_hull(pieces)))
        assert shapely.area(pieces).sum() == pytest.approx(piece.shape.area)
        assert shapely.union_all(pieces).symmetric_difference(piece.shape).area < 1e-9


def test_threads_change_nothing():
    start, turns = crowded_table(0), random_chains(np.random.default_rng(0), 70_001, 3)
    one, three = (start.check_many("Blue 1", turns, threads=count) for count in (1, 3))
    assert one.legal.any()
    assert (one.legal == three.legal).all()
    np.testing.assert_allclose(one.x, three.x, atol=1e-12)


@pytest.mark.parametrize("count", [500, 20_000])
@pytest.mark.parametrize("preset", [None, "wheel", "pivot"])
def test_without_landings_the_verdicts_are_the_same(preset, count):
    east = gm.formations.rule("too-far-east")(lambda moves: moves.x - 10)
    plain = table(enemy((10, 8.5))).with_rules(preset=preset)
    turns = baseline_for(plain, "Spears").sample(np.random.default_rng(0), count)
    for start in (plain, plain.with_rules(house=[east])):
        full, bare = (start.check_many("Spears", turns, landings=flag) for flag in (True, False))
        assert 0 < bare.legal.sum() < count
        assert (bare.counts, str(bare)) == (full.counts, str(full))
        assert bare.to_dict() == {"legal": full.legal.tolist(), "rule": full.rule.tolist()}
    assert bare.counts["too-far-east"]


def test_without_landings_none_can_be_asked_for():
    start = table(enemy((10, 8)))
    charges = start.check_many("Spears", [[0, 0, 0], [90, 0, 0]], target="Wolves", landings=False)
    assert charges.legal.tolist() == [True, False]
    for name in ("x", "y", "facing", "length"):
        with pytest.raises(gm.BadArgument, match=f"no '{name}'.*landings=False"):
            getattr(charges, name)
    with pytest.raises(gm.BadArgument, match="landings=False"):
        charges.plot()
    assert charges._repr_png_() is None


def test_only_legal_rows_have_a_landing():
    turns = [[0, 0, 0], [90, np.nan, np.nan], [np.nan] * 3]
    many = table(enemy((10, 9.4))).check_many("Spears", turns)
    assert many.rule.tolist() == ["ends-near-enemy", "", ""]
    np.testing.assert_allclose(many.x, [np.nan, 11.75, 10])
    np.testing.assert_allclose(many.facing, [np.nan, 90, 0])
    assert np.isnan(many.length).all()


@pytest.mark.parametrize(
    "turns",
    [
        [[0, 30], [90]],
        np.array([[0, 30], [90, 0]], dtype=np.int8),
        np.asfortranarray([[0, 30], [90, 0]], dtype=np.float32),
        np.broadcast_to([0.0, 30.0], (2, 2)),
        np.empty((2, 0)),
    ],
)
def test_any_array_of_numbers_will_do(turns):
    assert table().check_many("Spears", turns).legal.tolist() == [True, True]


def test_a_list_is_read_once_even_with_house_rules():
    class Chain(list):
        reads = 0

        def __iter__(self):
            Chain.reads += 1
            return super().__iter__()

    def reads(start):
        Chain.reads = 0
        assert start.check_many("Spears", [Chain([0, 30]), [90]]).legal.all()
        return Chain.reads

    rule = gm.formations.rule("not-left")(lambda moves: moves.turns[:, 0] < 0)
    assert reads(table().with_rules(house=[rule])) == reads(table()) > 0


def test_no_chains_give_no_verdicts():
    assert len(table().check_many("Spears", np.empty((0, 3)))) == 0


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        ([[0, 0], [np.nan, 5]], "Row 1"),
        ([[0, 0]] * 999 + [[0, np.inf]], "Row 999"),
        ([0, 30], "chains × links"),
        ([["a"]], "chains × links"),
    ],
)
def test_a_malformed_array_is_refused(turns, message):
    with pytest.raises(gm.BadArgument, match=message):
        table().check_many("Spears", turns)


def legal_count(start):
    return int(start.check_many("Spears", np.zeros((50_000, 3)), threads=2).legal.sum())


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_it_runs_in_workers_after_running_in_their_parent(method):
    assert legal_count(table()) == 50_000
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(legal_count, [table()]).get(timeout=120) == 50_000


def test_ctrl_c_stops_a_long_call_on_one_thread(monkeypatch):
    shares = []

    def interrupted(turns, width, follows, codes, results, start, stop, *scene):
        shares.append(stop - start)
        raise KeyboardInterrupt

    monkeypatch.setattr("geomove.formations.chains.kernel.sieve.sift", interrupted)
    with pytest.raises(KeyboardInterrupt):
        table().check_many("Spears", np.zeros((2_000_000, 1)), threads=1)
    assert sum(shares) < 200_000


def test_no_public_call_compiles_a_kernel_for_a_second_set_of_types():
    ambush, turns = gm.example("ambush"), np.zeros((4, 6))
    frozen = turns.copy()
    frozen.flags.writeable = False
    for array in (turns, frozen, turns[:, ::2], turns[:1], turns[:0], turns.astype(np.float32)):
        ambush.check_many("Spears", array)
        ambush.check_many("Spears", array, target="Wolves")
    for start in (ambush, ambush.with_rules(sweep=True)):
        start.plan_charge("Spears", "Wolves"), start.plan_charge("Knights", "Shaman")
    ambush.reach("Spears"), ambush.route("Spears", ambush.check("Spears", [20]).end.at)
    table(enemy((10, 5)), gm.Terrain("Rock", [(9, 1), (11, 1), (10, 2)])).plan_flight("Spears")

    modules = [module for name, module in sys.modules.items() if name.startswith("geomove.")]
    kernels = {
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Dispatcher) and value.targetoptions.get("nogil")
    }
    assert {len(kernel.signatures) for kernel in kernels} - {0} == {1}
