import json
import pickle
import re
from pathlib import Path

import pytest
from numpy.random import default_rng

import geomove as gm
from benchmarks.review import planted
from geomove.cli import main
from geomove.core.language import LANGUAGES, speaking
from tests.test_wording import UNITS, Wordless, drawn, words_in


def begun(*more, turns=2, **terms):
    #    WWW      Wolves (red), deep and facing south, 4 UD from Spears
    #
    #    SSS      Spears (blue), facing north
    spears = gm.Formation("Spears", "blue", (10, 5), 0, 3, 2, move=4)
    wolves = gm.Formation("Wolves", "red", (10, 9), 180, 3, 3, move=4)
    table = gm.Table((20, 20), [spears, wolves, *more])
    return gm.Battle(table, turns, **{"seed": 1, "order_die": [["move"]]} | terms)


@pytest.fixture(scope="module")
def blundered():
    """Spears turn their flank, and Wolves charge it."""
    battle = begun().play("move", "Spears", [90], note="<i>oops</i> $1 $2")
    return gm.review(gm.play_out(battle.play("charge", "Wolves", "Spears"), "greedy"))


def assert_adds_up(review):
    for side, score in review.game.evaluate().score.items():
        swings = {each: review.luck[each] - review.loss[each] for each in review.loss}
        own = swings.pop(side)
        total = review.start.score[side] + own - sum(swings.values()) + review.drift[side]
        assert total == pytest.approx(score)


def test_a_flank_that_is_turned_is_marked_and_explained(blundered):
    go = blundered.goes[0]

    assert go.mark == "blunder"
    assert re.match(r"Spears turns its flank to Wolves, who then wins \d times in", go.reason)
    assert go in blundered.key_goes
    assert (blundered.remarks[0].kind, blundered.remarks[0].index) == ("exposed", 0)


def test_loss_is_against_the_best_play_and_luck_comes_only_from_dice(blundered):
    battle = blundered.game
    for index, go in enumerate(blundered.goes):
        before = battle.at(index)
        best, made = (before.evaluate(play).score[go.side] for play in (go.best, go.play))
        assert go.loss == pytest.approx(best - made, abs=1e-5)
        assert best >= before.expected_scores(before.legal_plays()).max() - 1e-5
        assert go.win == battle.at(index + 1).evaluate().win
    assert blundered.goes[0].luck == 0 != blundered.goes[1].luck
    assert blundered.goes[-1].score == battle.score
    assert_adds_up(blundered)


def test_the_best_play_gives_nothing_away(blundered):
    [go] = gm.review(begun().play(blundered.goes[0].best)).goes

    assert (go.loss, go.mark, go.reason, go.best) == (0, "", "", go.play)


@pytest.mark.parametrize(
    ("share", "mark"), [(0.019, ""), (0.021, "inaccuracy"), (0.051, "mistake"), (0.101, "blunder")]
)
def test_a_mark_goes_by_the_share_of_the_starting_points(share, mark):
    # Baggage takes no part, but adds to the 6 points of Spears.
    def reviewed(points):
        baggage = gm.Formation("Baggage", "blue", (1, 1), 0, 1, 1, move=0, points=points, arrives=9)
        with pytest.warns(gm.GeomoveWarning):
            return gm.review(begun(baggage).play("move", "Spears", [90])).goes[0]

    assert reviewed(reviewed(1).loss / share - 6).mark == mark


def test_a_game_that_grows_or_is_undone_keeps_the_goes_that_it_shares(blundered):
    battle = blundered.game

    shorter = gm.review(battle.at(1), earlier=blundered)
    again = gm.review(battle, earlier=shorter)
    other = gm.review(begun().play("pass"), earlier=blundered)

    assert len(shorter.goes) == 1
    assert shorter.goes[0] is again.goes[0] is blundered.goes[0]
    assert again.remarks[0] is blundered.remarks[0]
    assert again.to_dict() == blundered.to_dict()
    assert (other.goes[0].play.action, other.remarks) == ("pass", ())


def test_its_data_and_sheets_hold_numbers(blundered):
    data = json.loads(json.dumps(pickle.loads(pickle.dumps(blundered)).to_dict()))
    sides, goes, remarks = (sheet.records for sheet in blundered.sheets)

    assert data["goes"][0]["reason"] == blundered.goes[0].reason
    assert {row["side"]: row["loss"] for row in sides} == data["loss"] == blundered.loss
    assert (goes[0]["mark"], goes[0]["win blue"]) == ("blunder", blundered.goes[0].win["blue"])
    assert (remarks[0]["go"], remarks[0]["kind"]) == (1, "exposed")


def test_the_page_sets_the_better_play_beside_the_one_made(blundered, tmp_path):
    blundered.to_html(tmp_path / "review.html")
    page = (tmp_path / "review.html").read_text(encoding="utf-8")
    moment = re.search(r'<article id="go-1">.*?</article>', page, re.S)[0]

    assert moment.count("<img") == 2
    assert "turns its flank" in moment
    assert "&lt;i&gt;oops" in moment
    assert "usual fight" in page
    assert "<script" not in page


def test_every_word_is_translated(blundered):
    with speaking(Wordless(**vars(LANGUAGES["fr"]))):
        sheets = " ".join(map(str, blundered.sheets))
        text = f"{blundered} {sheets} {drawn(blundered)} {drawn(blundered.goes[0])}"

    assert words_in(text) - UNITS == {"Spears", "Wolves", "blue", "red"}
    assert not re.findall(r"\d\.\d+", text), "a decimal point"


def test_three_sides_and_a_game_that_is_not_over_add_up():
    battle = gm.play_out(
        begun(gm.Formation("Elves", "green", (16, 7), 270, 2, 2, move=3)), "greedy", goes=3
    )

    review = gm.review(battle)

    assert_adds_up(review)
    assert sum(review.goes[-1].win.values()) == pytest.approx(1)
    assert "As it stands" in str(review)
    assert len(review.plot().get_legend().get_texts()) == 6


def test_a_users_fight_decides_the_advice_and_its_absence_is_told(tmp_path):
    def attacker_is_ground_down(table, attacker, defender, rng):
        return {attacker: 3}

    battle = begun(turns=1, fight=attacker_is_ground_down).play("charge", "Spears", "Wolves")
    gm.save(battle, tmp_path / "own.toml")

    [go] = gm.review(battle).goes
    with pytest.warns(gm.GeomoveWarning, match="fight="):
        without = gm.review(gm.load_battle(tmp_path / "own.toml"))

    assert (go.loss > 2.5, go.luck) == (True, 0)
    assert "should take 0 bases and lose 3" in go.reason
    assert "may be far out" in str(without)


def test_a_battle_saved_by_an_earlier_release_adds_up():
    battle = gm.load_battle(Path(__file__).parent.parent / "fixtures/battles-1.1.0/pivot.toml")

    assert_adds_up(gm.review(battle.at(4)))


@pytest.mark.parametrize("game", [begun(), gm.Record(begun().table)], ids=["battle", "record"])
def test_a_game_with_no_plays_says_so(game, tmp_path):
    review = gm.review(game)
    review.to_html(tmp_path / "empty.html")

    assert "Nothing has been played yet." in (tmp_path / "empty.html").read_text(encoding="utf-8")
    assert not any(review.loss.values())
    assert review.plot().get_title()


@pytest.mark.parametrize(
    ("game", "fix"),
    [
        ("game.toml", "gm.load_battle"),
        (gm.example("chain"), "a Battle or a Record"),
        (gm.Record(gm.example("crypt")), "record of dungeon"),
    ],
)
def test_what_is_no_game_of_formations_is_refused(game, fix):
    with pytest.raises(gm.BadArgument, match=fix):
        gm.review(game)


def test_the_command_writes_the_page_of_a_record(tmp_path, capsys):
    gm.save(planted("boxed-in", "chain", default_rng(1)), game := tmp_path / "game.toml")

    with pytest.raises(SystemExit) as stopped:
        main(["review", str(game), "-o", str(tmp_path / "review.html"), "--language", "fr"])

    page = (tmp_path / "review.html").read_text(encoding="utf-8")
    assert stopped.value.code == 0
    assert "Own ferme la dernière issue de Other" in capsys.readouterr().out
    assert page.count("<img") == 1
    assert "Analyse de la partie" in page


def test_a_threat_to_a_formation_that_has_yet_to_arrive_is_passed_over():
    late = gm.Formation("Late", "blue", (14, 7), 0, 1, 1, move=4, arrives=2)
    battle = begun(late, first="red").play("move", "Wolves", [-60]).play("pass")

    assert all(bool(go.reason) == bool(go.loss) for go in gm.review(battle).goes)


def test_the_first_sentence_gives_the_mean_loss_a_go(blundered):
    own = [go.loss for go in blundered.goes if go.side == "blue"]
    mean = round(sum(own) / len(own), 1)
    assert f"In an average go, blue gives away {mean:g} point" in str(blundered)
