import io

import numpy as np
import pytest

import geomove as gm
from tests.dungeon.samples import drawn

CRYPT = gm.example("crypt")
PICTURES = {
    "state": (CRYPT, {"heroes", "rock", "furniture", "bones", "wall", "shut door", "open door"}),
    "arcs": (CRYPT.arcs("Dwarf"), {"front arc, heroes", "rear arc, heroes"}),
    "reach": (CRYPT.reach("Dwarf"), {"1 step", "6 steps", "must stop", "front arc, undead"}),
    "move": (CRYPT.check("Dwarf", [(5, 3)]), {"path", "free attack"}),
    "illegal": (CRYPT.check("Elf", [(-900, 3)]), {"illegal path"}),
    "turn": (CRYPT.check("Elf", [], "E"), {"heroes"}),
    "route": (CRYPT.route("Dwarf", (1, 8)), {"activation ends", "free attack"}),
    "no route": (CRYPT.route("Dwarf", (99, 0)), {"rock"}),
    "raising": (CRYPT.check_raise((2, 5), "Bony", "undead", "N"), {"undead"}),
    "report": (CRYPT.report(), {"Elf can move here"}),
    "stuck": (drawn("H#").report(), {"good"}),
    "empty": (gm.Dungeon("#").report(), {"rock"}),
}


def keys(ax):
    return {text.get_text() for text in ax.get_legend().get_texts()}


@pytest.mark.parametrize("name", PICTURES)
def test_each_result_draws_what_it_holds_and_in_print_without_colour(name):
    thing, expected = PICTURES[name]
    assert expected <= keys(thing.plot())
    figure = thing.plot(style="print").figure
    figure.canvas.draw()
    assert np.ptp(np.asarray(figure.canvas.buffer_rgba())[..., :3], axis=2).max() == 0


def test_squares_are_centred_on_their_numbers_with_north_up():
    ax = CRYPT.plot()
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, 15.5), (9.5, -0.5))


def test_reach_writes_the_steps_on_each_square():
    reach = CRYPT.reach("Elf")
    written = {
        t.get_position(): int(t.get_text()) for t in reach.plot().texts if t.get_text().isdigit()
    }
    assert written | {(1, 1): 0} == reach


def test_show_picks_the_layers():
    assert {"front arc, undead", "rear arc, undead"} <= keys(CRYPT.plot(show="arcs"))
    assert not any("arc" in key for key in keys(CRYPT.plot(show=[])))
    with pytest.raises(gm.BadArgument, match="Did you mean 'rear'"):
        CRYPT.plot(show="raer")


def test_a_move_on_a_large_map_is_shown_close_up():
    hero = gm.Figure("Hero", "good", (150, 150), "N", 3)
    dungeon = gm.Dungeon("\n".join(["..#" * 100] * 300), [hero])
    for ax in (dungeon.reach("Hero").plot(), dungeon.plot(crop="Hero")):
        assert 140 < min(ax.get_xlim()) < max(ax.get_xlim()) < 160


def test_names_stay_text():
    picture = io.StringIO()
    dungeon = drawn("H....\n.....\n.....").replace("Hero", name="$x^$", side="_$a$")
    dungeon.report().plot().figure.savefig(picture, format="svg")
    assert ">$x^$<" in picture.getvalue()
    assert ">_$a$<" in picture.getvalue()
