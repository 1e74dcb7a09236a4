"""A record in words, panels, a GIF and a page, in every game."""

import io
from functools import partial
from html.parser import HTMLParser
from itertools import combinations, pairwise

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image, ImageFilter, ImageSequence

import geomove as gm
from geomove.core.draw.canvas import Canvas
from geomove.core.draw.pixels import indexed
from geomove.core.draw.reused_figure import ReusedFigure
from geomove.core.drawable import paint
from geomove.core.options import Options
from geomove.core.recorder import recorder_for

NAME, NOTE = "$x^$ <b>Zoë</b>", '<script>alert("$5 & $6")</script>\nsecond line'


def _formations():
    spears = gm.Formation(NAME, "blue", (4, 2), 0, 3, 2, move=2)
    record = gm.Record(gm.Table((10, 8), [spears])).play("move", NAME, [0, 90], note=NOTE)
    return record.play("move", NAME, [-90, 0, 0], force=True).play("remove", NAME)


def _dungeon():
    record = gm.Record(gm.example("crypt").replace("Dwarf", wounds=4))
    record = record.play("move", "Elf", [(2, 1), (3, 1), (4, 1)])
    rolls = [([6, 6], [1, 1])]
    return record.play("fight", "Skeleton", "Dwarf", rolls=rolls).play("open_door", (3, 5), (3, 6))


def _eidos():
    record = gm.Record(gm.example("archipelago"))
    record = record.play("move", "Ranger", ["Dunes", "Headland"], rolls=4)
    return record.play("wander", "Gull", rolls=[2, 4]).play("link", "Holm", "Skerry")


def _pawns():
    record = gm.Record(gm.example("courtyard"))
    record = record.play("move", "Scout", [(0, 3), (0, 2)], use=["1d6"], rolls=[5])
    return record.play("deal", "blue", [4]).play("end_turn")


GAMES = pytest.mark.parametrize("game", [_formations, _dungeon, _eidos, _pawns])


class _Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def _frames(path):
    with Image.open(path) as gif:
        return [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]


def test_the_words_give_each_play_its_note_and_what_was_forced():
    assert str(_formations()).split("\n") == [
        "Record of formations: 3 plays",
        f"1. {NAME} lands at (5.75, 3.25) facing 90°, by [0, 90]",
        '   Note: <script>alert("$5 & $6")</script>',
        "   second line",
        f"2. Forced: {NAME} lands at (6, 7) facing 0°, by [-90, 0, 0]",
        "   Illegal: it lays 3 links; its move is 2 (too-far)",
        f"3. {NAME} is removed",
    ]


def test_the_words_give_the_dice_and_what_came_of_them():
    assert "Skeleton attacks Dwarf\n   Dice: 6, 6 against 1, 1\n   Dwarf is out" in str(_dungeon())
    assert "Gull wanders, and ends in Shoals\n   Dice: 2, 4" in str(_eidos())


@pytest.mark.parametrize("example", ["chain", "crypt", "archipelago", "courtyard"])
def test_every_action_without_a_verdict_has_its_words(example):
    recorder = recorder_for(gm.example(example))
    refereed = {"move", "charge", "flee", "raise_bones", "appear", "roll"}
    assert set(recorder.actions) - set(recorder.sayings) <= refereed


@GAMES
def test_each_play_has_a_panel_clear_of_the_others(game):
    settings = dict(mpl.rcParams)
    figure = game().plot(style="print", title="A game")
    figure.canvas.draw()
    assert [ax.get_title()[:2] for ax in figure.axes] == ["1.", "2.", "3."]
    boxes = [artist.get_tightbbox() for artist in (*figure.axes, *figure.legends, *figure.texts)]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert dict(mpl.rcParams) == settings


def test_plays_can_be_picked():
    assert [ax.get_title()[:2] for ax in _pawns().plot(plays=[3, 2]).axes] == ["2.", "3."]


def test_a_record_without_plays_shows_its_start(tmp_path):
    record = gm.Record(gm.example("chain"))
    assert [ax.get_title() for ax in record.plot().axes] == ["The start"]
    assert record._repr_png_().startswith(b"\x89PNG")
    record.animate(tmp_path / "game.gif")
    record.to_html(tmp_path / "game.html")
    assert len(_frames(tmp_path / "game.gif")) == 1


def test_a_long_record_shows_its_end_in_a_notebook_and_refuses_one_page():
    record = gm.Record(gm.Board("..", players=["red", "blue"]))
    for _ in range(121):
        record = record.play("end_turn")
    assert record._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(gm.BadArgument, match="120 panels"):
        record.plot()
    assert not pyplot.get_fignums()


@GAMES
def test_the_piece_travels_in_the_gif(game, tmp_path):
    game().animate(tmp_path / "game.gif", plays=1)
    _, *travel, _ = _frames(tmp_path / "game.gif")
    assert len(travel) >= 8
    moved = [np.argwhere(np.abs(b - a).max(axis=2) > 60) for a, b in pairwise(travel)]
    assert all(0 < len(pixels) < travel[0].size / 50 for pixels in moved)
    assert np.linalg.norm(moved[0].mean(axis=0) - moved[-1].mean(axis=0)) > 40
    assert not pyplot.get_fignums()


@pytest.mark.parametrize("edge", [None, "front", "left", "rear"])
def test_a_formation_is_carried_exactly_onto_its_landing(edge):
    spears = gm.Formation("Spears", "blue", (10, 10), 25, 4, 3, move=3)
    table = gm.Table((20, 20), [spears, gm.Formation("Wolves", "red", (2, 2), 0, 1, 1, move=3)])
    if edge is None:
        verdict = table.check("Spears", [40, -100, 10], scout="right")
    else:
        verdict = table.replace("Wolves", against={"formation": "Spears", "edge": edge})
        verdict = verdict.plan_flight("Spears")
    motion = verdict._paint_moving_piece(Canvas(pyplot.subplots()[1], Options()))
    corners = motion.carried(1).transform(motion.artists[0].get_path().vertices)
    landed = np.array(verdict.end.body.exterior.coords)
    assert np.linalg.norm(corners[:, None] - landed, axis=2).min(axis=1).max() < 1e-9


def test_speed_shortens_the_frames(tmp_path):
    _pawns().animate(tmp_path / "game.gif", plays=3, speed=2)
    with Image.open(tmp_path / "game.gif") as gif:
        assert (gif.info["duration"], gif.info["loop"]) == (500, 0)


def test_the_report_is_one_file_in_which_names_and_notes_are_text(tmp_path):
    _formations().to_html(tmp_path / "game.html", title="<i>Hastings</i>")
    page = _Page(tmp_path / "game.html")
    assert all(words in page.text for words in (NAME, NOTE, "<i>Hastings</i>", "1 forced"))
    assert not {tag for tag, _ in page.tags} & {"script", "b", "i", "link"}
    pictures = [attributes["src"] for tag, attributes in page.tags if tag == "img"]
    assert [source[:15] for source in pictures] == ["data:image/png;"] * 5
    assert ("section", {"id": "play-2", "class": "forced"}) in page.tags


def test_the_report_gives_the_dice(tmp_path):
    _dungeon().to_html(tmp_path / "game.html")
    assert "Dice: 6, 6 against 1, 1" in _Page(tmp_path / "game.html").text


@pytest.mark.parametrize(("plays", "pages"), [(3, 1), (13, 3)])
def test_a_long_record_is_a_pdf_of_many_pages(tmp_path, plays, pages):
    record = gm.Record(gm.Board("..", players=["red", "blue"]))
    for _ in range(plays):
        record = record.play("end_turn")
    gm.save_picture(record, tmp_path / "game.pdf")
    assert f"/Count {pages} ".encode() in (tmp_path / "game.pdf").read_bytes()


def test_a_record_is_told_in_the_language_asked_for(tmp_path):
    record = _dungeon()
    record.to_html(tmp_path / "game.html", language="fr")
    page = _Page(tmp_path / "game.html")
    assert all(words in page.text for words in ("Rapport de bataille", "6, 6 contre 1, 1"))
    assert ("html", {"lang": "fr"}) in page.tags
    assert "ataca a" in record.plot(plays=2, language="es").axes[0].get_title()
    assert "6, 6 against 1, 1" in str(record)


@GAMES
def test_a_stage_draws_what_a_new_figure_does_whatever_it_drew_before(game):
    first, *_, last = (partial(paint, state) for state in game().states)
    stage, plain = ReusedFigure(), ReusedFigure()
    stage.picture(first, Options())
    stamped = stage.picture(last, Options(legend=False))
    plain.fit(canvas := plain.paint(last, Options()))
    canvas.set_labels()
    plain.screen.draw()

    # A label is copied to the nearest pixel, so the two are compared through a blur.
    one, other = (
        np.array(indexed(pixels).convert("L").filter(ImageFilter.BoxBlur(4)), int)
        for pixels in (stage.pixels, plain.pixels)
    )
    assert stamped.size < one.size
    assert np.abs(one - other).max() < 30


def test_a_frame_of_the_gif_keeps_what_did_not_change(tmp_path):
    _formations().animate(tmp_path / "game.gif", plays=3)
    _formations().animate(tmp_path / "all.gif")
    alone, after_all = (_frames(tmp_path / name)[-1] for name in ("game.gif", "all.gif"))
    assert np.abs(alone - after_all).mean() < 1


def test_a_record_is_saved_as_a_picture(tmp_path):
    gm.save_picture(_formations(), tmp_path / "game.svg")
    assert "is removed" in (tmp_path / "game.svg").read_text()


@pytest.mark.parametrize(("method", "name"), [("animate", "game.gif"), ("to_html", "game.html")])
def test_a_failure_halfway_leaves_the_old_file(method, name, tmp_path, monkeypatch):
    def fail(*_):
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    record = _pawns()
    monkeypatch.setattr("geomove.pawns.draw.overlays.path", fail)
    with pytest.raises(KeyboardInterrupt):
        getattr(record, method)(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_crop_may_name_a_piece_that_comes_or_goes(tmp_path):
    record = _dungeon()  # the Dwarf falls in play 2
    assert len(record.plot(crop="Dwarf").axes) == 3
    record.to_html(tmp_path / "game.html", crop="Dwarf")
    record.animate(tmp_path / "game.gif", crop="Dwarf", plays=3)
    with pytest.raises(gm.UnknownName, match="Dwarf"):
        record.plot(crop="Dwraf")


@pytest.mark.parametrize(
    "call",
    [
        lambda record: record.plot(plays=4),
        lambda record: record.plot(plays=[]),
        lambda record: record.plot(plays="all"),
        lambda record: record.plot(columns=0),
        lambda record: record.plot(style="neon"),
        lambda record: record.animate("game.mp4"),
        lambda record: record.animate(None),
        lambda record: record.animate("game.gif", speed=0),
        lambda record: record.animate("nowhere/game.gif"),
        lambda record: record.to_html("game.toml"),
        lambda record: record.to_html("game.html", title=None),
    ],
)
def test_bad_arguments_leave_nothing_behind(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gm.GeomoveError):
        call(_pawns())
    assert not list(tmp_path.iterdir())
    assert not pyplot.get_fignums()


def test_a_record_in_a_notebook_has_256_colours():
    assert Image.open(io.BytesIO(gm.Record(gm.example("chain"))._repr_png_())).mode == "P"
