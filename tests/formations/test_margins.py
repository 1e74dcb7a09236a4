"""How much room a move has to spare, whom it meets, and how often it survives a real table."""

import math

import numpy as np
import pytest

import geomove as gm
from benchmarks.tables import crowded_table, random_chains
from tests.formations.positions import enemy, friend, rock, table, turned


def tightest(start, turns, target=None):
    verdict = start.check("Spears", turns, target=target, shortest=target and math.inf)
    assert verdict.legal, verdict
    return round(verdict.margin, 6), verdict.tightest.rule, verdict.tightest.other


@pytest.mark.parametrize("degrees", [0, 25])
@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (enemy((10, 9.7)), (0.2, "ends-near-enemy", "Wolves")),
        (enemy((10, 9.5)), (0, "ends-near-enemy", "Wolves")),
        (enemy((11.85, 5.5), files=1, ranks=1), (0.1, "near-enemy", "Wolves")),
        (friend((10, 10.3)), (0.3, "ends-near-friend", "Bows")),
        (friend((10.8, 6.5), files=1, ranks=1), (0.05, "crosses-friend", "Bows")),
        (rock(10.4, 6, 11, 7), (0.15, "impassable", "Rock")),
        (rock(11.75, 8, 12, 9), (0.25, "impassable", "Rock")),
    ],
)
def test_the_margin_of_a_simple_move(degrees, other, expected):
    assert tightest(turned(table(other), degrees), [0, 0, 0]) == expected


def test_on_an_open_table_the_edge_is_tightest():
    assert tightest(table(rock(9, 6, 11, 7, impassable=False)), [0, 0, 0]) == (5, "off-table", None)


@pytest.mark.parametrize(
    ("others", "turns", "expected"),
    [
        ([enemy((10, 8.9))], [0, 0, 0], (0.1, "falls-short", "Wolves")),
        ([enemy((10, 8.2))], [0, 0, 0], (0.5, "falls-short", "Wolves")),  # contact is no fault
        ([enemy((10, 7.2))], [0, 0, 0], (0.2, "overlaps-enemy", "Wolves")),
        ([enemy((10, 5.6))], [0], (0.1, "engaged", "Wolves")),
        (
            [enemy((9.5, 8.2), files=2), enemy((12.05, 8), name="Boars", files=1)],
            [0, 0, 0],
            (0.05, "overlaps-enemy", "Boars"),
        ),
        (
            [enemy((9.5, 8.8), files=1), enemy((11.2, 8.85), name="Boars", files=1)],
            [0, 0, 0],
            (round(math.hypot(0.2, 0.35) - 0.3, 6), "wrong-target", "Boars"),
        ),
    ],
)
def test_the_margin_of_a_charge(others, turns, expected):
    assert tightest(table(*others, enemy_gap=0.5), turns, "Wolves") == expected


def test_under_sweep_the_body_needs_room_too():
    assert tightest(table(rock(11.6, 6, 12, 7), sweep=True), [0, 0, 0]) == (
        0.1,
        "no-passage",
        "Rock",
    )


def test_standing_still_and_illegal_moves_have_no_margin():
    start = table(enemy((10, 8.9)))

    for turns in ([], [0, 0, 0]):
        verdict = start.check("Spears", turns)
        assert (verdict.margin, verdict.tightest) == (None, None)


def test_a_flight_has_a_margin():
    flight = table(enemy((10, 5))).plan_flight("Spears")

    assert (flight.margin, flight.tightest.rule) == (pytest.approx(0.5), "off-table")


@pytest.mark.parametrize("seed", range(3))
def test_no_shift_of_under_half_the_margin_spoils_a_simple_move(seed):
    start, rng = crowded_table(seed), np.random.default_rng(seed)
    for name in list(start)[:4]:
        rows = random_chains(rng, 50, start[name].move)
        for row in rows[start.check_many(name, rows).legal][:1]:
            turns = row[~np.isnan(row)]
            error = start.check(name, turns).margin / 2.001
            assert start.chance(name, turns, error=error, turn_error=0, trials=20).value == 1


def test_contacts_name_each_enemy_and_its_edge_the_nearest_first():
    others = enemy((9.5, 7.7), files=2), enemy((13.8, 7), 90, "Boars", files=1, ranks=4)

    verdict = table(*others).check("Spears", [0, 0], target="Wolves")

    met = [(c.name, c.edge, round(c.gap, 6)) for c in verdict.contacts]
    assert met == [("Wolves", "front", 0.2), ("Boars", "rear", 0.3)]
    assert table(*others).check("Spears", [180]).contacts == ()


@pytest.mark.parametrize(("facing", "edge"), [(90, "right"), (270, "left")])
def test_a_flank_is_the_enemys_own(facing, edge):
    at = (11 if facing == 90 else 9, 8.5)
    verdict = table(enemy(at, facing, files=2, ranks=4)).check("Spears", [0, 0], target="Wolves")

    assert [contact.edge for contact in verdict.contacts] == [edge]


def test_a_move_on_the_limit_is_legal_about_half_the_time():
    start = table(enemy((10, 9.5)))

    share = start.chance("Spears", [0, 0, 0], turn_error=0)

    assert isinstance(share, gm.Share)
    assert share.low < 0.5 < share.high
    assert share == start.chance("Spears", [0, 0, 0], turn_error=0)
    assert start.chance("Spears", [0, 0, 0], error=0, turn_error=0, trials=5).value == 1


def test_turns_that_are_out_spoil_a_tight_gate():
    start = table(rock(5, 7, 9.7, 7.2, "West"), rock(10.3, 7, 15, 7.2, "East"))

    def chance(degrees):
        return start.chance("Spears", [0, 0, 0], error=0, turn_error=degrees, trials=200).value

    assert chance(0.5) == 1 > 0.9 > chance(2) > chance(6) > 0


def test_pieces_in_contact_shift_together():
    # The link runs flush along a rock that the formation touches, and along one that it does not.
    def chance(bottom):
        start = table(rock(10.25, bottom, 11, 5.4))
        return start.chance("Spears", [0, 0], turn_error=0, trials=200).value

    assert chance(5) == 1
    assert 0.3 < chance(5.2) < 0.7


def test_a_charge_that_only_just_arrives_is_chancy():
    def chance(y):
        return table(enemy((10, y))).chance("Spears", [0, 0, 0], target="Wolves", trials=200).value

    assert chance(8.3) == 1
    assert 0.4 < chance(8.99) < 0.9


def test_measure_takes_a_point():
    start = table(rock(20, 0, 21, 1))

    assert start.measure("Spears", (10, "32 cm")).distance == 3
    assert start.measure((17, 5), "Rock").distance == 5
    assert str(start.measure((0, 0), (3, 4))) == "(0, 0) to (3, 4): 5.00 UD"
    assert "5.00 UD" in [text.get_text() for text in start.measure((0, 0), (3, 4)).plot().texts]


def test_a_charge_on_an_enemy_that_it_already_touches_has_no_margin():
    sides = [
        gm.Formation(side, side, (5, 5), way, 2, 2, move=3) for side, way in [("a", 0), ("b", 180)]
    ]
    verdict = gm.Table((20, 20), sides, rules=gm.Rules(preset="kow3")).check(
        "a", [(0, 0)], target="b"
    )

    assert (verdict.legal, verdict.margin, verdict.tightest) == (True, None, None)
