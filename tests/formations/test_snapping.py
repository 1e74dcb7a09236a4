import math
import warnings

import numpy as np
import pytest
import shapely

import geomove as gm

MM = 1 / 40


def block(name, x, y=5, **more):
    usual = {"side": "blue", "facing": 0, "files": 2, "ranks": 2, "move": 3}
    return {"name": name, "at": [x, y], **usual, **more}


def scenario(*formations, **more):
    return {"game": "formations", "table": [30, 20], "formation": list(formations), **more}


def snap(data, length="5 mm"):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        table = gm.from_dict(data, snap=length)
    assert all(warning.category is gm.GeomoveWarning for warning in caught)
    return table, [str(warning.message) for warning in caught]


def xs(table):
    return [formation.at[0] for formation in table.formations]


def test_two_that_overlap_share_the_shift_and_end_in_contact():
    table, said = snap(scenario(block("A", 5), block("B", 7 - 4 * MM), block("Far", 20)))

    assert xs(table) == pytest.approx([5 - 2 * MM, 7 - 2 * MM, 20], abs=1e-9)
    assert said == [
        "snap shifted formation 'A' by 0.05 UD, to (4.95, 5)",
        "snap shifted formation 'B' by 0.05 UD, to (6.95, 5)",
    ]


def test_a_shift_is_told_in_the_tables_unit():
    _, said = snap(scenario(block("A", 10, 10), block("B", 17.6, 10), unit="cm"))

    assert said[0] == "snap shifted formation 'A' by 0.2 cm, to (9.8, 10)"


def test_a_table_that_is_sound_is_left_alone():
    data = scenario(block("A", 5), block("B", 7 - 1 * MM))

    assert snap(data) == (gm.from_dict(data), [])


def test_a_chain_of_overlaps_opens_from_the_middle():
    #  AABBCCDD, each 3 mm into the next
    table, _ = snap(scenario(*(block(n, 5 + i * (2 - 3 * MM)) for i, n in enumerate("ABCD"))))

    assert xs(table) == pytest.approx([5 - 4.5 * MM + 2 * i for i in range(4)], abs=1e-8)


def test_a_push_passes_along_a_long_line():
    line = [block(f"F{i}", 5 + 2 * i - (4 * MM if i >= 100 else 0)) for i in range(200)]

    table, said = snap(scenario(*line, table=[500, 20]))

    assert np.diff(xs(table)) == pytest.approx(2, abs=1e-8)
    assert len(said) == 200


def test_one_at_the_table_edge_stays_and_its_neighbour_gives_way():
    table, said = snap(scenario(block("A", 1), block("B", 3 - 4 * MM)))

    assert xs(table) == pytest.approx([1, 3], abs=1e-8)
    assert len(said) == 1


def test_one_a_little_off_a_corner_comes_back_on():
    table, said = snap(scenario(block("A", 1 - 3 * MM, 20 + 4 * MM)))

    assert table["A"].at == pytest.approx((1, 20), abs=1e-8)
    assert "by 0.125 UD" in said[0]


def test_the_snap_bounds_the_whole_shift_not_each_axis():
    with pytest.raises(gm.ScenarioError, match="off the table"):
        snap(scenario(block("A", 1 - 4 * MM, 20 + 4 * MM)))


def test_where_they_cannot_be_parted_fully_the_slack_is_used():
    table, _ = snap(scenario(block("A", 5), block("B", 7 - 11 * MM)))

    assert xs(table) == pytest.approx([5 - 4.5 * MM, 7 - 6.5 * MM], abs=1e-5)


def test_a_block_in_the_notch_of_a_ragged_one_leaves_by_the_short_way():
    #  XXX
    #  XoX
    ragged = block("U", 5, layout=["XXX", "X.X"], files=3)
    table, _ = snap(scenario(ragged, block("o", 5, 4.5 + 4 * MM, files=1, ranks=1)))

    assert table["U"].at == pytest.approx((5, 5 + 2 * MM))
    assert table["o"].at == pytest.approx((5, 4.5 + 2 * MM))


@pytest.mark.parametrize(
    "data",
    [
        scenario(block("A", 5), block("B", 6.6), block("C", 20), block("D", 21.9)),
        scenario(block("A", 1), block("B", 2.9), table=[3.9, 20]),
        scenario(block("A", 5), block("B", 6.6), block("C", 3.1)),
    ],
    ids=["too deep", "wedged", "beside one that can be mended"],
)
def test_what_cannot_be_parted_is_an_error_that_does_not_advise_snap(data):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(gm.ScenarioError) as caught:
            gm.from_dict(data, snap="5 mm")

    [fault] = caught.value.faults
    assert fault.entry == "formation 'B'"
    assert "'A'" in fault.problem
    assert "snap" not in fault.fix
    assert "up to 0.12 UD" in fault.fix


def test_another_fault_does_not_bring_the_advice_back():
    data = scenario(block("A", 5), block("B", 6.9), block("C", 20, move=-1))

    with pytest.raises(gm.ScenarioError) as caught:
        snap(data)

    assert [fault.field for fault in caught.value.faults] == ["move"]


def test_the_snap_that_an_error_advises_is_enough():
    data = scenario(block("A", 1), block("B", 3 - 12 * MM))

    with pytest.raises(gm.ScenarioError, match="snap='15 mm'"):
        gm.from_dict(data)
    assert xs(snap(data, "15 mm")[0]) == pytest.approx([1, 3], abs=1e-8)


def test_a_heap_is_refused():
    with pytest.raises(gm.ScenarioError, match="overlap"):
        snap(scenario(*(block(f"F{i}", 5) for i in range(300))), 100)


@pytest.mark.parametrize("length", [-1, math.nan, "wide", True])
def test_a_snap_that_is_no_length_is_a_bad_argument(length):
    with pytest.raises(gm.BadArgument, match="'snap'"):
        gm.from_dict(scenario(block("A", 5)), snap=length)


@pytest.mark.parametrize("length", [5 * MM, 1e6])
@pytest.mark.parametrize("seed", range(12))
def test_lines_in_contact_taped_a_few_mm_out_are_always_parted(seed, length):
    rng = np.random.default_rng(seed)
    turn = rng.uniform(0, 360) * (seed % 2)
    sin, cos = math.sin(math.radians(turn)), math.cos(math.radians(turn))
    typed = []
    for line, facing in enumerate((turn, turn + 180)):
        for i in range(8):
            across = 2 * i - 8 + line * (seed % 3) / 2
            x, y = np.array([15 + across * cos, 15 - across * sin]) + rng.uniform(-3, 3, 2) * MM
            typed.append(block(f"F{line}{i}", x, y, facing=facing))

    table, said = snap(scenario(*typed, table=[30, 30]), length)

    shifts = [math.dist(entry["at"], table[entry["name"]].at) for entry in typed]
    assert 0 < max(shifts) <= min(length, 10 * MM) + 1e-12
    assert len(said) == np.count_nonzero(shifts)
    cores = [f.body.buffer(-0.0251, join_style="mitre") for f in table.formations]
    assert shapely.union_all(cores).area == pytest.approx(sum(core.area for core in cores))


def test_a_solid_mass_settles_within_the_slack():
    rng = np.random.default_rng(0)
    places = [(5 + 2 * column, 5 + row) for column in range(25) for row in range(25)]
    typed = [block(n, *(at + rng.uniform(-3, 3, 2) * MM)) for n, at in enumerate(places)]

    table, _ = snap(scenario(*typed, table=[60, 40]))

    shifts = [math.dist(a["at"], b.at) for a, b in zip(typed, table.formations, strict=True)]
    assert 0 < max(shifts) <= 5 * MM + 1e-12


def test_snap_is_advised_only_for_a_table_that_is_being_loaded():
    with pytest.raises(gm.ScenarioError, match="snap='10 mm'"):
        gm.from_dict(scenario(block("A", 5), block("B", 6.8)))
    with pytest.raises(gm.ScenarioError, match=r"overlap 'A' by 0\.20 UD") as caught:
        gm.from_dict(scenario(block("A", 5), block("B", 9))).replace("B", at=(6.8, 5))
    assert "snap" not in str(caught.value)
