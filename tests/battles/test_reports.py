"""A battle's picture, its report, its film and its command."""

import json
import re
from pathlib import Path

import pytest
from PIL import Image

import geomove as gm
from benchmarks.player import CHROMIUM, chromium


@pytest.fixture
def done(begin, table):
    battle = begin(table.replace("Orcs", name="<b>Orcs</b>"), turns=2)
    battle = battle.play("charge", "Spears", "Wolves", note="<script>1</script>")
    return gm.play_out(battle, "greedy")


def test_it_draws_whose_go_it_is_who_has_acted_and_the_score(begin):
    battle = begin(fight=lambda table, attacker, defender, rng: defender)
    ax = battle.play("charge", "Spears", "Wolves").plot()
    assert ax.get_title() == "Turn 1 of 6: red to go, with 2 moves left"
    assert "Score: blue +3, red −3" in [text.get_text() for text in ax.texts]
    assert {"has acted", "may act now"} <= {text.get_text() for text in ax.get_legend().texts}


def test_a_turns_map_can_be_saved_and_set_on_a_page(done, tmp_path):
    heading = done.plot(turn=1).get_title()
    gm.save_picture(done, tmp_path / "turn.svg", turn=1)
    page = gm.plot_page([(done, {"turn": 1}), done])

    assert f">{heading}<" in (tmp_path / "turn.svg").read_text(encoding="utf-8")
    assert [ax.get_title() == heading for ax in page.axes[:2]] == [True, False]
    with pytest.raises(gm.BadArgument, match="'turn' is 3"):
        gm.save_picture(done, tmp_path / "turn.svg", turn=3)


def test_a_turns_map_shows_where_a_formation_fled_before_it_came_back():
    battle = gm.load_battle(Path(__file__).parents[1] / "fixtures/release-3/battle-forked.toml")
    charge = next(go for go in battle.goes if go.fight)
    fled = battle.at(battle.goes.index(charge) + 1).table["Wolves"]

    assert battle.plot(turn=charge.turn).get_ylim()[1] > fled.body.bounds[3]


def test_a_verdict_out_of_turn_draws_itself(begin):
    with pytest.raises(gm.IllegalMove) as caught:
        begin().play("move", "Orcs", [0])
    assert "Orcs" in caught.value.verdict.plot().get_title()


def test_the_report_has_a_picture_a_turn_and_no_coordinates(done, tmp_path):
    done.to_html(tmp_path / "battle.html")
    page = (tmp_path / "battle.html").read_text()
    text = re.sub("<[^>]*>", "", page.partition("<body>")[2])

    assert page.count("<img") == 1 + done.turn
    assert "Spears charges Wolves." in text
    assert not re.search(r"\(\d[\d.]*, \d|facing|Refuted", text)
    assert not re.search("<b>|<script", page)


@pytest.mark.parametrize(("language", "words"), [("fr", "Spears charge Wolves"), ("es", "Turno 2")])
def test_the_report_in_other_languages_and_for_print(done, tmp_path, language, words):
    done.to_html(tmp_path / "battle.html", language=language, style="print")
    assert words in (tmp_path / "battle.html").read_text()


def test_the_film_shows_each_move(done, tmp_path):
    done.animate(tmp_path / "battle.gif")
    with Image.open(tmp_path / "battle.gif") as gif:
        assert gif.n_frames > 8 * sum(bool(verdict.turns) for verdict in done.record.verdicts)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_on_a_phone_a_tap_enlarges_a_picture_and_another_closes_it(done, tmp_path):
    pytest.importorskip("playwright.sync_api")
    done.to_html(tmp_path / "battle.html")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True)
        page.goto((tmp_path / "battle.html").as_uri())
        picture = page.locator("#turn-1 img")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        picture.tap()
        assert picture.bounding_box()["width"] > 900
        page.touchscreen.tap(200, 400)
        assert picture.bounding_box()["width"] < 390


def test_the_command_carries_a_battle_on_saves_it_and_reports_it(begin, run, tmp_path):
    half = begin(turns=2).play("pass")
    gm.save(half, "half.toml")
    row = run("play half.toml --red search --save done.json -o done.html --json")
    done = gm.play_out(half, {"blue": "greedy", "red": "search"})

    assert json.loads(row) == done.to_dict()
    assert 'id="turn-2"' in (tmp_path / "done.html").read_text()
    run("convert done.json done.toml")
    assert run("replay done.toml") == f"{done}\n"
    assert "its own --turns" in run("play half.toml --turns 9")


def test_the_command_takes_sides_of_any_name(table, run):
    table = table.replace("Wolves", side="Pack").remove("Orcs")
    gm.save(table, "start.toml")
    done = gm.play_out(gm.Battle(table, turns=1, seed=7), {"blue": "greedy", "Pack": "random"})
    assert run("play start.toml --bots Pack=random --turns 1 --seed 7") == f"{done}\n"
    assert "--bots 'blue=search'" in run("play start.toml --red search")
