"""The plays that a battle lists."""

import numpy as np
import pytest

import geomove as gm
from benchmarks.battlefields import any_battle


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("number", range(5))
def test_each_listed_play_can_be_made_and_lands_where_it_says(number):
    battle = gm.play_out(any_battle(number, 0), "greedy", goes=6)
    plays = battle.legal_plays()
    moves = np.flatnonzero(plays.action == "move")

    for n in [*np.flatnonzero(plays.action != "move")[:4], *moves[:: len(moves) // 4 + 1]]:
        go = battle.play(plays[n]).goes[-1]
        assert (go.name or "", go.target or "") == (plays.name[n], plays.target[n])
        if go.move and not go.fell_short:
            end = go.verdict.end
            assert end.at == pytest.approx((plays.x[n], plays.y[n]))
            assert (end.facing - plays.facing[n] + 1) % 360 == pytest.approx(1)


@pytest.mark.parametrize("rules", [{}, {"preset": "wheel"}, {"preset": "pivot"}])
def test_there_is_one_charge_for_each_pair_that_the_planner_finds(begin, rules):
    [table] = gm.formations.deployments(1, 3, formations=8, size=(20, 18), apart=3, rules=rules)
    plays = begin(table).legal_plays(action="charge")
    plans = (plan for f in table.formations[::2] for plan in table.plan_charges(name=f.name))

    assert sorted(zip(plays.name, plays.target, strict=True)) == sorted(
        (plan.name, plan.target) for plan in plans if plan
    )
    assert plays


def test_only_what_the_dice_allow_is_listed(begin, table):
    archers = table.replace("Bows", range=12)
    with pytest.warns(UserWarning, match="'move'"):
        plays = begin(archers, order_die=[["shoot"]]).legal_plays()

    assert [(p.action, *p.arguments.values()) for p in plays] == [
        ("pass",),
        ("shoot", "Bows", "Orcs"),
    ]
    assert "shoot" not in begin(archers).legal_plays().action


def test_a_battle_that_is_over_has_no_plays(begin):
    assert not begin(turns=1).play("pass").play("pass").legal_plays()
