"""Pictures of wheels, pivots, arcs and sight."""

import numpy as np
import pytest

import geomove as gm
from geomove.formations.results.verdict import move_of
from tests.formations.regiments import block, charge, enemy, friend, table

PITCHED, WHEELS = gm.example("pitched"), gm.example("wheels")
WHEELING = WHEELS.check("Spears", [(0, 4.5), (25, 0)], target="Orcs")


def keys(ax):
    return {text.get_text() for text in ax.get_legend().get_texts()}


def labels(ax):
    return {" ".join(text.get_text().split()) for text in ax.texts}


def test_a_charge_shows_its_path_its_turns_and_how_it_arrives():
    ax = WHEELING.plot(notes=[gm.Note("Here", at="step 2")])

    assert keys(ax) >= {"swept path", "edge of an arc", "line of sight", "charged edge"}
    assert keys(ax) >= {"first contact", "before aligning", "as aligned"}
    assert labels(ax) >= {'advance 4.5"', "wheel 25° right", 'charge 6.5"', "Here"}


def test_layers_can_be_left_out():
    ax = WHEELING.plot(show=["sight"], language="fr")

    assert "ligne de vue" in keys(ax)
    assert "limite d’un arc" not in keys(ax)
    assert not [label for label in labels(ax) if "roue" in label]


@pytest.mark.parametrize(
    ("verdict", "key", "words"),
    [
        (PITCHED.check("Pikes", [], target="Warlocks"), "hidden", "out of sight"),
        (PITCHED.check("Halberds", [], target="Catapult"), "overlap", "no room to align"),
        (charge(table("pivot", enemy((34, 12)))), "straight ahead", "outside the front arc"),
        (charge(table("wheel", enemy((20, 18))), rolls=2), "charged edge", 'out of range 8.00"'),
        (
            charge(table("pivot", enemy((27, 17))), [(0, 12), (90, 0)]),
            "first contact",
            "it must touch this edge",
        ),
        (table("pivot").check("Pikes", [(9, 1), (9, 0)]), "step at fault", "too many turns"),
        (table("wheel").check("Pikes", [(0, 0, 3)]), "step at fault", 'shift 3" right'),
        (table("wheel", friend((25, 10))).check("Pikes", [(0, 0)]), "illegal landing", "Bows"),
        (table("wheel", block(18, 11, 19, 12)).check("Pikes", [(400, 1)]), "overlap", "Rock"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_is_marked(verdict, key, words):
    ax = verdict.plot(style="print")

    assert key in keys(ax)
    assert words in labels(ax)


def test_a_charge_that_may_not_be_declared_is_drawn_without_a_way():
    ax = PITCHED.plan_charge("Pikes", "Warlocks").plot()

    assert "hidden" in keys(ax)
    assert "step at fault" not in keys(ax)


def test_arcs_and_sight_draw_themselves():
    assert labels(PITCHED.arcs("Trolls").plot()) >= {"front arc", "left flank arc", "rear arc"}
    assert keys(PITCHED.sight("Pikes").plot()) >= {"in sight", "hidden", "line of sight"}


def test_a_film_carries_a_charger_smoothly_to_where_it_is_aligned():
    poses = np.array(move_of(WHEELING).path.poses())

    assert tuple(poses[0]) == (8, 7, 0)
    assert tuple(poses[-1]) == pytest.approx((*WHEELING.end.at, WHEELING.end.facing))
    assert np.abs(np.diff(poses[:, 2])).max() < 20
