"""The page in Chromium, in a laptop's window: as it is served, and in a real JupyterLab.

They share a file so that they share a browser.
"""

import dataclasses
import io
import json
import os
import re
import secrets
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

import geomove as gm
from geomove.core.language import speaking
from geomove.editor.editor import session_of
from geomove.editor.protocol import page_words

SPEARS, BOWS = (10, 4.5), (16, 4.75)
PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
_ESSENTIALS = ".board, .verdict, .bar button, .commands button, .viewing button"
_OUT_OF_SIGHT = """parts => parts.filter(part => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const seen = y => part.contains(part.getRootNode().elementFromPoint((left + right) / 2, y));
    return !seen(top + 2) || !seen(bottom - 2);
}).map(part => part.ariaLabel ?? part.className)"""


def out_of_sight(player, parts=_ESSENTIALS):
    return player.page.locator(f".editor :is({parts})").evaluate_all(_OUT_OF_SIGHT)


def is_dark(player):
    return "dark" in player.page.locator(".editor").get_attribute("class")


def test_a_game_is_played_with_the_mouse(serve, table):
    editor = gm.edit(table, "game.toml")
    player = serve(editor)
    x, y = player.pixel(SPEARS)
    player.page.mouse.move(x, y)
    player.page.mouse.down()
    player.page.mouse.move(x + 6, y)  # a slip of the hand
    player.page.mouse.up()
    player.wait()
    assert player.reads(".words") == "Spears is chosen."
    player.click((10, 7))
    player.point((4, 6.25))
    assert "link 2 at -90°" in player.reads(".hint")
    player.photograph("laying")
    player.page.mouse.move(1200, 600)
    assert "link 2" not in player.reads(".hint")
    player.click((4, 6.25))
    player.page.mouse.click(*player.pixel((4, 2)), button="right")
    player.wait()

    player.drag(BOWS, (17, 7.5))
    shown = player.reads(".words")
    assert ("Margin" in shown, len(editor.record.plays), out_of_sight(player)) == (True, 1, [])
    player.photograph("dropped")
    player.press("Zones")
    player.type("Enter")  # which must not press that button again
    player.page.get_by_label("Note").fill("<b>Onward</b>")
    player.type("Enter", "s")

    record = gm.load_record("game.toml")
    assert record.states[1] == table.move("Spears", [0, -90])
    assert str(record.verdicts[1]) in shown
    assert record.plays[1].note == player.reads(".log .now em") == "<b>Onward</b>"


def test_a_drag_is_given_up_by_escape_near_its_start_or_off_the_board(serve, table):
    player = serve(gm.edit(table))
    x, y = player.pixel(BOWS)
    for give_up in (
        lambda: player.type("Escape"),
        lambda: player.page.mouse.move(x + 4, y),
        lambda: player.page.mouse.move(1200, 600),
    ):
        player.drag(BOWS, (17, 7.5), drop=False)
        assert "Legal" in player.reads(".words")
        give_up()
        player.page.mouse.up()
        player.wait()

        assert "Legal" not in player.reads(".words")
        assert player.page.locator(".ghost[d], .preview > *").count() == 0


def test_the_ghost_never_waits_for_python_and_zooming_sends_nothing(serve, table):
    editor = gm.edit(table)
    player = serve(editor)
    mouse, (x, y) = player.page.mouse, player.pixel(BOWS)
    mouse.move(x, y)
    mouse.wheel(0, -300)
    player.drag((13, 3), (12, 4))  # the ground
    player.type("+")
    assert player.pixel((17, 4.75))[0] - player.pixel(BOWS)[0] > 70
    player.type("0")
    assert (player.asked, player.pixel(BOWS)) == (["open"], pytest.approx((x, y)))

    listeners = session_of(editor).listeners
    deaf, listeners[:] = list(listeners), []
    try:
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + 90, y - 120, steps=20)
        middle = player.ghost()
    finally:
        listeners[:] = deaf
    assert (middle, player.asked) == (pytest.approx((x + 90, y - 120), abs=1), ["open", "drag"])


def test_a_game_is_played_by_touch_in_the_dark(serve):
    editor = gm.edit(gm.example("crypt"))
    player = serve(editor, has_touch=True, is_mobile=True, color_scheme="dark")
    elf, corner, further = map(player.pixel, [(1, 1), (2, 2), (2, 3)])
    player.touch([elf])
    player.touch([corner])
    assert (editor.record.plays, is_dark(player), out_of_sight(player)) == ((), True, [])
    player.photograph("touch")
    player.touch([corner])
    player.touch([corner], [(corner[0], corner[1] + 20)], [further])
    player.page.get_by_role("button", name="Play", exact=True).tap()
    player.page.locator(".log li").nth(2).wait_for()  # a tap's click comes a moment after it
    assert [state["Elf"].at for state in editor.record.states] == [(1, 1), (2, 2), (2, 3)]

    asked = player.asked
    player.touch([further, (600, 300)], [further, (700, 300)], [further, (900, 300)])
    assert player.pixel((2, 3))[1] - player.pixel((2, 2))[1] > 1.5 * (further[1] - corner[1])
    assert player.asked == asked


def test_a_photograph_is_laid_under_the_table_and_traced(serve):
    # The table is the grey quadrilateral. Its diagonals cross at the red spot, (400, 200).
    corners = [(250, 100), (550, 100), (700, 400), (100, 400)]
    photo = Image.new("RGB", (800, 500), "saddlebrown")
    ImageDraw.Draw(photo).polygon(corners, "gainsboro")
    ImageDraw.Draw(photo).ellipse((390, 194, 410, 206), "red")
    photo.save("table.png")
    editor = gm.edit(gm.Table((20, 14)))
    player = serve(editor)
    page, name = player.page, "<img src=x onerror=throw(1)>"
    player.press("Setting up")
    page.locator("input[type=file]").set_input_files("table.png")
    left, top, width, _ = page.locator(".pinning image").bounding_box().values()
    for pin, (x, y) in zip(page.locator(".pin circle:nth-child(2)").all(), corners, strict=True):
        pin.hover()
        page.mouse.down()
        page.mouse.move(left + x * width / 800, top + y * width / 800)
        page.mouse.up()
    player.photograph("pinning")
    player.press("Done")
    Path("bad.png").write_text("no picture")
    page.locator("input[type=file]").set_input_files("bad.png")
    page.locator(".notice", has_text="no picture").wait_for()
    red, green, _ = Image.open(io.BytesIO(page.screenshot())).getpixel(player.pixel((10, 7)))[:3]
    assert red > green + 100

    player.press("Formation, blue")
    player.click((10, 7))
    for field, text in {"name": name, "files": "5"}.items():
        page.get_by_label(field, exact=True).fill(text)
    player.type("Enter")
    player.photograph("traced")
    assert (editor.now[name].files, editor.record.plays) == (5, ())
    assert page.locator(".scene text", has_text=name).count() == 1


def test_a_turn_handle_takes_neither_a_fingers_drag_nor_a_click_on_an_enemy(serve, table):
    editor = gm.edit(dataclasses.replace(table, size=(72, 48)).charge("Spears", "Wolves"))
    player = serve(editor, **PHONE)
    x, y = player.pixel(BOWS)
    player.touch([(x, y)])
    player.touch([(x, y)], [(x + 10, y)], [(x + 20, y)])
    ghost = player.page.locator(".knob").evaluate("knob => knob.getBBox().width")
    assert (ghost, out_of_sight(player, ".board, .verdict, .bar button")) == (18, [])  # not turned

    player = serve(gm.edit(engaged := table.charge("Spears", "Wolves")))
    player.click(engaged["Spears"].body.centroid.coords[0])
    player.page.locator(".knob circle").click(force=True)
    player.wait()
    assert "Wolves" in player.reads(".hint")


def test_a_field_gives_the_keys_back_and_escape_gives_up_what_was_typed(serve, table):
    editor = gm.edit(table, "game.toml")
    player = serve(editor)
    player.type("e")
    player.page.get_by_label("size").fill("30 x 20")
    player.type("Escape")
    player.page.get_by_label("rules", exact=True).focus()
    player.type("s")
    assert gm.load("game.toml") == editor.now == table

    x, y = player.pixel(BOWS)
    player.page.mouse.move(x, y)
    player.page.mouse.down()
    player.page.mouse.move(x + 5, y)
    player.page.mouse.up()
    player.wait()
    assert editor.now != table
    russian = {"key": "я", "code": "KeyZ", "ctrlKey": True}
    player.page.locator(".editor").dispatch_event("keydown", russian)
    player.wait()
    assert editor.now == table


def test_a_bots_go_leaves_the_note_and_the_log_alone_and_pass_is_pressed_once(serve, table):
    battle = gm.Battle(table, turns=30, seed=1, order_die=[["move"]])
    for _ in range(40):
        battle = battle.play("pass")
    editor = gm.edit(battle)
    player = serve(editor)
    page, log = player.page, player.page.locator(".log ol")
    page.get_by_role("button", name="Pass", exact=True).dblclick(delay=100)
    player.wait()
    assert len(editor.game.goes) == 41

    log.evaluate("log => log.scrollTo(0, 0)")
    page.get_by_label("red", exact=True).select_option("random")
    page.get_by_label("Note").fill("Half a ")
    page.locator(".log li").nth(42).wait_for(state="attached")
    page.keyboard.type("thought")
    assert log.evaluate("log => log.scrollTop") == 0
    player.type("Enter")
    assert [go.play.note for go in editor.game.goes[40:42]] == ["Half a thought", ""]


def test_a_click_on_the_graph_steps_to_that_go(serve, table):
    battle = gm.Battle(table, turns=2, seed=1, order_die=[["move"]])
    editor = gm.edit(battle.play("pass").play("pass").play("pass"))
    player = serve(editor)
    player.press("Review")
    plot = player.page.locator(".plot")
    plot.click(position={"x": plot.bounding_box()["width"] / 3, "y": 5})
    player.wait()

    assert (len(editor.game.goes), out_of_sight(player, ".graph, .log .now")) == (1, [])


def test_every_word_of_the_page_is_one_that_python_translates():
    page = files("geomove.editor").joinpath("page")
    scripts = "".join(
        file.read_text("utf-8") for file in page.iterdir() if file.name.endswith(".js")
    )
    said = set(re.findall(r'\b(?:say|button|heading)\(\s*"(\w[^"]*)"', scripts))
    with speaking("fr"):
        translated = page_words()

    assert {"Legend", "Log", "Working…"} <= said <= translated.keys()
    assert all(f'"{words}"' in scripts for words in translated)


_CELLS = [
    'import geomove as gm\ntable = gm.load("table.toml")\neditor = gm.edit(table, "game.toml")',
    'print("played", editor.record.plays)',
]


@pytest.fixture
def lab(folder):
    """The address of a notebook, on a server with settings of its own and no other host to ask."""
    pytest.importorskip("jupyterlab")
    cells = [
        {"cell_type": "code", "id": f"c{n}", "source": source, "metadata": {}}
        | {"outputs": [], "execution_count": None}
        for n, source in enumerate(_CELLS)
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    Path("game.ipynb").write_text(json.dumps(notebook))
    token, own = secrets.token_hex(), folder.parent
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(own / name) for name in folders}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *("--port=0", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.expose_app_in_browser=True",
    ]
    with (own / "server.log").open("w") as log:
        environment["JUPYTER_TOKEN"] = token
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)

    def port():
        for _ in range(1200):
            assert server.poll() is None, (own / "server.log").read_text()
            for path in (own / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json"):
                if (text := path.read_text()).endswith("}"):
                    return json.loads(text)["port"]
            time.sleep(0.1)
        raise TimeoutError("JupyterLab did not start")

    try:
        yield f"http://127.0.0.1:{port()}/lab/tree/game.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(60)


def test_a_game_is_played_in_jupyterlab_and_outlives_the_kernel(lab, visit, table):
    gm.save(table, "table.toml")
    player = visit(lab, table)
    page, session = player.page, "window.jupyterapp?.shell.currentWidget?.sessionContext"

    def run(cell):
        page.wait_for_function(f"{session}?.kernelDisplayStatus == 'idle'")
        page.locator(".jp-Cell .cm-content").nth(cell).click()
        page.keyboard.press("Control+Enter")

    run(0)
    player.wait()
    page.locator(".jp-Cell .cm-content").nth(1).click()  # so that the editor's cell is not active
    page.locator(".jp-WindowedPanel-outer").evaluate("notebook => notebook.scrollTo(0, 0)")
    before = player.pixel(SPEARS)
    player.click(SPEARS)
    assert (player.pixel(SPEARS), player.reads(".words")) == (before, "Spears is chosen.")
    page.locator(".editor").evaluate("editor => editor.scrollIntoView({block: 'center'})")
    assert out_of_sight(player) == []
    player.click((10, 7), (4, 6.25))
    # To the notebook, these would cut the cell, add others, and make it Markdown.
    player.type("x", "x", "d", "d", "b", "m", "m", "Shift+Enter", "Enter")
    player.drag(BOWS, (17, 7.5))
    player.photograph("lab")
    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    page.locator(".editor.dark").wait_for()
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    player.photograph("lab-dark")
    assert page.locator(".jp-CodeCell").count() == page.locator(".jp-Cell").count() == 2

    page.evaluate(f"{session}.restartKernel()")
    page.locator(".editor.cut-off").wait_for()
    player.photograph("lab-stopped")
    run(0)
    player.press("Take it up")
    player.press("Save")
    run(1)
    assert "turns=[0, -90]" in page.locator(".jp-OutputArea pre", has_text="played").inner_text()
    assert gm.load("game.toml") == table.move("Spears", [0, -90])
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
