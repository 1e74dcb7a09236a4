import json

import pytest

import geomove as gm

OUTCOMES = {"old": [(3, 10), (5, 10)] * 10, "$x_1$": [True] + [False] * 9, 2: [False] * 4}


def test_each_variant_gets_its_share_in_order():
    found = gm.compare(OUTCOMES, confidence=0.9)
    assert list(found.items()) == [(str(k), gm.share(v, 0.9)) for k, v in OUTCOMES.items()]
    assert json.loads(json.dumps(found.to_dict()))["shares"][1]["variant"] == "$x_1$"


@pytest.mark.parametrize("style", ["colour", "print"])
def test_the_chart_has_a_bar_for_each_interval_and_names_as_typed(style):
    found = gm.compare(OUTCOMES, "Blocked")
    ax = found.plot(style=style)
    bars = [tuple(line.get_xdata()) for line in ax.lines if line.get_marker() == "|"]
    assert bars == [(100 * share.low, 100 * share.high) for share in found.values()]
    names = [(label.get_text(), label.get_parse_math()) for label in ax.get_yticklabels()]
    assert names == [("old", False), ("$x_1$", False), ("2", False)]


@pytest.mark.parametrize(
    ("variants", "words"),
    [({}, "Give a dict"), ([True], "Give a dict"), ({"a": []}, "'a'"), ({1: [1], "1": [1]}, "Two")],
)
def test_bad_variants_are_named(variants, words):
    with pytest.raises(gm.BadArgument, match=words):
        gm.compare(variants)


def test_a_comparison_cannot_be_changed():
    found = gm.compare({"old": [1, 0, 1], "new": [1, 1, 1]}, paired=True)
    with pytest.raises(TypeError):
        found.differences["new"] = None
