"""Tables typed in round figures, where the only legal chains have no room to spare."""

import math

import pytest
import shapely

from tests.formations.positions import enemy, friend, rock, spears, table, turned

# Two links that turn this far and back shift a chain ½ UD sideways.
SIDESTEP = math.degrees(math.atan(0.5))


def gate(*others):
    """A wall across the table, with a gap just a link wide, ½ UD right of the Spears' line."""
    walls = rock(0, 7, 10.25, 8.5, "West"), rock(10.75, 7, 30, 8.5, "East")
    return table(*walls, *others, mover=spears(move=6))


@pytest.mark.parametrize("degrees", [0, 30, 270])
def test_a_charge_threads_a_gap_just_a_link_wide(degrees):
    start = turned(gate(enemy((10.5, 11))), degrees)
    known = start.check("Spears", [SIDESTEP, -SIDESTEP, 0, 0, 0, 0], "left", "Wolves", math.inf)
    assert known.legal
    assert start.plan_charge("Spears", "Wolves").length <= known.length + 0.01


def test_a_charge_passes_between_friends_half_a_ud_apart():
    line = [friend((x, 8.5), name=f"Bows {x}", files=6) for x in (7.25, 13.75)]
    start = table(*line, enemy((10.5, 11)), mover=spears(move=6))
    assert start.plan_charge("Spears", "Wolves").length < 6.2


def test_reach_route_and_approach_pass_a_gap_just_a_link_wide():
    start = gate()
    assert start.reach("Spears").region.contains(shapely.Point(10.5, 11.3))
    assert start.route("Spears", (10.5, 10.6), facing=0).found
    assert len(start.approach("Spears", (14, 18)).actions) == 2


def test_a_flight_threads_a_gap_just_a_link_wide():
    walls = rock(0, 6.5, 10.25, 7, "West"), rock(10.75, 6.5, 30, 7, "East")
    start = table(*walls, enemy((10, 10)), mover=spears((10, 10), move=5))
    assert start.plan_flight("Spears").turns == pytest.approx(
        [-SIDESTEP, SIDESTEP, 0, 0, 0], abs=0.01
    )


def test_a_route_lands_in_a_gap_that_the_body_just_fits():
    line = [friend((x, 9), name=f"Bows {x}", ranks=4) for x in (7.25, 14.25)]
    plan = table(*line).route("Spears", (10.75, 8.4), facing=0, within=0.3)
    assert plan.verdict.end.at[0] == pytest.approx(10.75, abs=1e-5)


def test_a_charge_turns_by_right_angles_in_a_tight_corner():
    start = table(
        enemy((5, 8), 0, files=1),
        friend((6.5, 7), 270, files=2, ranks=3),
        enemy((4, 8.25), 90, "Imps", layout=["X", ".", "X"], base=(0.5, 0.5)),
        mover=spears((7, 8.5), files=2, ranks=1),
        size=(9, 9),
    )
    known = start.check("Spears", [-180, 90], target="Wolves", shortest=math.inf)
    assert known.legal
    assert start.plan_charge("Spears", "Wolves").length <= known.length
