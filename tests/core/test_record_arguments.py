"""Whatever stands in a play's entry, the outcome is a state or a ScenarioError."""

import pytest

import geomove as gm


@pytest.mark.parametrize(
    ("example", "play", "words"),
    [
        ("archipelago", {"action": "move", "name": "Ranger", "unset": ["path"]}, "'path'"),
        ("archipelago", {"action": "move", "path": ["Dunes"], "unset": ["name"]}, "'name'"),
        (
            "crypt",
            {"action": "raise_bones", "at": [11, 7], "name": "B", "side": "undead", "facing": "N"}
            | {"self": 1},
            "'self'",
        ),
    ],
)
def test_an_argument_that_cannot_be_passed_is_named(example, play, words):
    with pytest.raises(gm.ScenarioError, match=f"play 1.*{words}"):
        gm.from_dict(gm.example(example).to_dict() | {"play": [play]})
