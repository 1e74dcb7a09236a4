import dataclasses
import inspect
import itertools
import re
import warnings
from xml.etree import ElementTree

import pytest
import shapely
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import geomove as gm
from geomove.core.draw import fonts
from geomove.core.draw.look import COLOUR, side_indices


@pytest.fixture(scope="module")
def verdict():
    return gm.example("chain").check("Spears", [0, 0, 0, 0])


def texts(ax):
    return [text.get_text() for text in ax.findobj(Text) if text.get_visible() and text.get_text()]


def key_colours(ax):
    legend = ax.get_legend()
    return dict(zip((t.get_text() for t in legend.get_texts()), legend.legend_handles, strict=True))


def pair(first, second):
    formations = [
        gm.Formation(name, side=name, at=(x, 2), facing=0, files=3, ranks=1, move=3)
        for name, x in ((first, 2), (second, 8))
    ]
    return gm.Table(size=(10, 6), formations=formations)


def test_the_options_show_in_the_signature_and_a_mistyped_one_is_named(verdict):
    assert {"ax", "crop", "notes"} <= inspect.signature(verdict.plot).parameters.keys()
    with pytest.raises(gm.BadArgument, match="Did you mean 'colours'"):
        verdict.plot(colors={})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "de"}, "Give 'en', 'fr' or 'es'"),
        ({"words": ["link"]}, "Give a dict of texts"),
        ({"words": {"Illegal for {name}:": "No, {who}"}}, "Its fields are {name}"),
        ({"colours": {"red": "reddish"}}, "Give Matplotlib colours"),
        ({"notes": ["a note"]}, "Give a list of Notes"),
        ({"notes": [gm.Note("x", at="Wolfs")]}, "Did you mean 'Wolves'"),
    ],
)
def test_a_bad_option_says_how_to_mend_it(verdict, options, message):
    with pytest.raises(gm.GeomoveError, match=message):
        verdict.plot(**options)


def test_a_picture_s_language_is_its_own(verdict):
    assert verdict.plot(language="es").get_title() == "Ilegal para Spears:"
    assert str(verdict).startswith("Illegal for Spears:")


def test_words_replace_phrases_names_and_rules(verdict):
    [rule, *_] = (violation.rule for violation in verdict.violations)
    words = {"Illegal for {name}:": "Halt, {name}!", "Spears": "Lances", rule: "Too close"}

    shown = texts(verdict.plot(words=words))

    assert {"Halt, Lances!", "Lances"} <= set(shown)
    assert "Too close" in "\n".join(shown)
    assert "Spears" not in "\n".join(shown)
    assert words.items() <= gm.picture_words(verdict, words=words).items()


@pytest.mark.parametrize(
    ("options", "meant"),
    [({"words": {"Speers": "x"}}, "Spears"), ({"colours": {"bleu": "k"}}, "blue")],
)
def test_a_key_that_means_nothing_is_warned_of(verdict, options, meant):
    with pytest.warns(gm.GeomoveWarning, match=f"Did you mean '{meant}'"):
        verdict.plot(**options)


@pytest.mark.parametrize(
    ("side", "like"),
    [
        ("Rouge", "red"),
        ("rojo", "red"),
        ("vert", "green"),
        ("Les Bleus", "blue"),
        ("amarilla", "yellow"),
    ],
)
def test_a_side_named_after_a_colour_is_drawn_in_it(side, like):
    assert side_indices(["Alfred", side])[side] == side_indices([like])[like]


def test_two_sides_of_one_colour_still_differ():
    assert side_indices(["red guard", "red", "rouge"]) == {"red guard": 0, "red": 1, "rouge": 2}


def test_colours_are_chosen_by_side_in_any_game():
    keys = key_colours(pair("Orcs", "rouge").plot(colours={"orcs": "navy"}))
    assert to_hex(keys["Orcs"].get_edgecolor()) == "#000080"
    assert to_hex(keys["rouge"].get_edgecolor()) == COLOUR.sides[1]

    crypt = gm.example("crypt")
    side = crypt["Elf"].side
    assert (
        to_hex(key_colours(crypt.plot(colours={side: "navy"}))[side].get_edgecolor()) == "#000080"
    )


def test_notes_point_at_their_subjects_and_cover_no_words(verdict):
    places = {"One": "Spears", "Two": "Spears", "Three": "Wolves", "Four": (4, 4)}
    ax = verdict.plot(notes=[gm.Note(text, at=at) for text, at in places.items()])
    ax.figure.canvas.draw()

    notes = {text.get_text(): text for text in ax.texts if text.get_text() in places}
    assert notes["Four"].xy == pytest.approx((4, 4))
    assert verdict.before["Wolves"].body.contains(shapely.Point(notes["Three"].xy))
    boxes = [
        t.get_bbox_patch().get_window_extent()
        for t in ax.texts
        if t.get_visible() and t.get_bbox_patch()
    ]
    assert not [(a, b) for a, b in itertools.combinations(boxes, 2) if a.overlaps(b)]


def test_a_note_outside_the_crop_is_warned_of(verdict):
    with pytest.warns(gm.GeomoveWarning, match="outside the view"):
        ax = verdict.plot(crop=(0, 0, 3, 3), notes=[gm.Note("Far", at=(9, 9))])
    assert "Far" not in texts(ax)


@pytest.mark.parametrize("layout", [None, "tight", "constrained"])
def test_subplots_keep_their_words_to_themselves(verdict, layout):
    figure, axes = pyplot.subplots(2, 1, figsize=(4, 7), layout=layout)
    for ax in axes:
        verdict.plot(ax)
    with warnings.catch_warnings(action="error"):
        figure.canvas.draw()

    upper, lower = (ax.get_tightbbox() for ax in axes)
    assert 0 <= lower.y0 < lower.y1 <= upper.y0 < upper.y1 <= figure.bbox.y1


def test_a_page_of_subplots_saves_with_ids_that_are_each_used_once(verdict, tmp_path):
    figure = Figure(figsize=(8, 4))
    for ax in figure.subplots(1, 2):
        verdict.plot(ax)
    gm.save_picture(figure, tmp_path / "page.svg")

    page = ElementTree.parse(tmp_path / "page.svg").getroot()
    ids = [element.get("id") for element in page.iter() if element.get("id")]
    assert {"title", "legend", "label-Spears", "label-Spears-2"} <= set(ids)
    assert len(ids) == len(set(ids))
    assert page.get("width") == "576pt"


@pytest.mark.parametrize("installed", [True, False])
def test_japanese_falls_back_on_a_font_or_warns_once(installed, monkeypatch, tmp_path):
    fonts._warn_once_of_boxes.cache_clear()
    if not installed:
        monkeypatch.setattr(fonts, "_family_with", lambda letter: None)

    with warnings.catch_warnings(record=True, action="always") as caught:
        ax = pair("槍兵", "騎馬").plot()
        ax.figure.savefig(tmp_path / "names.png")

    [label] = (text for text in ax.texts if text.get_text() == "槍兵")
    has_font = len(label.get_fontfamily()) > 1
    assert [warning.category for warning in caught] == [gm.GeomoveWarning] * (not has_font)
    assert installed or not has_font


def test_a_page_is_the_size_of_its_paper_and_has_one_legend(verdict, tmp_path):
    alone = verdict.before.remove("Wolves")
    with warnings.catch_warnings(action="error"):  # the red side is in one of the pictures
        page = gm.plot_page([(verdict, {"title": "One"}), alone], paper="A5", colours={"red": "k"})
    gm.save_picture(page, tmp_path / "page.pdf")

    assert b"/MediaBox [ 0 0 419.52" in (tmp_path / "page.pdf").read_bytes()
    assert [(ax.get_title(), ax.get_legend()) for ax in page.axes] == [("One", None), ("", None)]
    [legend] = page.legends
    assert {"red", "scout"} <= {text.get_text() for text in legend.get_texts()}
    assert all(ax.get_tightbbox().y0 >= legend.get_window_extent().y1 for ax in page.axes)


@pytest.mark.parametrize(
    ("pictures", "options", "fix"),
    [
        ([], {}, "from 1 to 24"),
        (["chain"], {}, "states or results"),
        (None, {"paper": "B9"}, "'A4'"),
    ],
)
def test_a_page_that_cannot_be_made_says_why(verdict, pictures, options, fix):
    with pytest.raises(gm.BadArgument, match=fix):
        gm.plot_page([verdict] if pictures is None else pictures, **options)


@pytest.mark.parametrize(
    ("example", "name", "to"),
    [("crypt", "Elf", (2, 1)), ("archipelago", "Ranger", "Tor"), ("courtyard", "Scout", (0, 0))],
)
def test_a_note_points_at_a_step_in_any_game(example, name, to):
    state = gm.example(example)
    plan = state.route(name, to)
    ax = plan.verdict.plot(notes=[gm.Note("Here", at="step 1")])
    [note] = (text for text in ax.texts if text.get_text() == "Here")
    assert state.locate(note.xy) == plan.path[0]


def test_the_keys_of_a_picture_are_its_phrases_names_and_rules(verdict):
    keys = gm.picture_words(verdict, language="fr")
    assert {"link": "maillon", "Wolves": "Wolves"}.items() <= keys.items()
    assert verdict.broken <= keys.keys()
    assert not [key for key in keys if "Interdit" in key]


def test_a_note_may_name_a_link_in_the_picture_s_language(verdict):
    ax = verdict.plot(language="fr", notes=[gm.Note("Ici", at="maillon 2")])
    [note] = (text for text in ax.texts if text.get_text() == "Ici")
    assert verdict.links[1].contains(shapely.Point(note.xy))


def test_a_record_s_note_goes_on_the_panels_that_have_its_subject():
    record = (
        gm.Record(gm.example("chain")).play("move", "Spears", [30, 0]).play("move", "Spears", [0])
    )
    figure = record.plot(notes=[gm.Note("Here", at="link 2")])
    assert ["Here" in texts(ax) for ax in figure.axes] == [True, False]
    with pytest.raises(gm.UnknownName, match="Did you mean 'Wolves'"):
        record.plot(notes=[gm.Note("Here", at="Wolfs")])


def record_of_one_move():
    return gm.Record(gm.example("chain")).play("move", "Spears", [0])


SAVES = {
    "verdict.png": lambda path: gm.save_picture(record_of_one_move().verdicts[0], path),
    "plotted.svg": lambda path: gm.save_picture(gm.example("crypt").plot().figure, path),
    "page.pdf": lambda path: gm.save_picture(gm.plot_page([gm.example("chain")], title="A"), path),
    "record.pdf": lambda path: gm.save_picture(record_of_one_move(), path),
    "report.html": lambda path: record_of_one_move().to_html(path),
    "film.gif": lambda path: record_of_one_move().animate(path),
    "cell.png": lambda path: path.write_bytes(record_of_one_move()._repr_png_()),
}
USERS_SETTINGS = {
    "savefig.bbox": "tight", "savefig.transparent": True, "figure.dpi": 60, "font.size": 20,
    "font.sans-serif": ["DejaVu Serif"], "axes.grid": True, "text.usetex": True,
    "figure.constrained_layout.use": True, "hatch.linewidth": 3, "pdf.compression": 0,
}  # fmt: skip


@pytest.mark.parametrize("name", SAVES)
def test_no_setting_of_the_users_changes_what_is_saved(name, tmp_path):
    with pyplot.style.context(["dark_background", USERS_SETTINGS]):
        SAVES[name](tmp_path / f"styled-{name}")
        assert pyplot.rcParams["font.size"] == 20
    SAVES[name](tmp_path / name)

    assert (tmp_path / f"styled-{name}").read_bytes() == (tmp_path / name).read_bytes()


@pytest.mark.filterwarnings("error")
def test_control_characters_spoil_no_svg_or_html(verdict, tmp_path):
    text = "Red\x00\x0b\x1b\ud800\tGuard"
    chart = gm.compare({text: [1, 0], "other": [1, 1]}, text)
    page = gm.plot_page([(verdict, {"title": text}), chart], title=text, axes=True)
    gm.save_picture(page, tmp_path / "page.svg")
    play = dataclasses.replace(record_of_one_move().plays[0], note=text)
    gm.Record(verdict.before).play(play).to_html(tmp_path / "game.html")

    drawn = "".join(ElementTree.parse(tmp_path / "page.svg").getroot().itertext())
    assert len(re.findall("Red +Guard", drawn)) == 4
    assert re.search("Red +\tGuard", (tmp_path / "game.html").read_text("utf-8"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("example", "key"), [("chain", "rocks"), ("archipelago", "Sea"), ("crypt", "furniture")]
)
def test_terrain_is_coloured_by_its_name(example, key):
    state = gm.example(example)
    state = state.replace("Rocks", kind=None) if example == "chain" else state  # a plain patch
    ax = state.plot(colours={key: "#123456"})

    ends = [(patch.get_facecolor(), patch.get_edgecolor()) for patch in ax.patches]
    assert sum("#123456" in map(to_hex, pair) for pair in ends) == 1


def test_a_colour_for_a_formation_is_not_taken_in_silence(verdict):
    with pytest.warns(gm.GeomoveWarning, match="'colours' has 'Spears'"):
        verdict.plot(colours={"Spears": "k"})


@pytest.mark.parametrize("name", ["a.svg", "a.pdf", "a.html"])
def test_a_record_warns_once_of_a_key_that_no_panel_has(name, tmp_path):
    save = gm.Record.to_html if name == "a.html" else gm.save_picture
    with pytest.warns(gm.GeomoveWarning, match="'Speers'.*Did you mean 'Spears'") as caught:
        save(record_of_one_move(), tmp_path / name, words={"Speers": "x", "Wolves": "y"})

    assert [warning.filename for warning in caught] == [__file__]
