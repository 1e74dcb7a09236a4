"""The editor in a real JupyterLab, on this machine alone, in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

import geomove as gm

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: apt-get install chromium")

# No `%matplotlib widget`: the editor must appear without it, and leave other plots as they were.
_OPEN = """
from matplotlib import pyplot
import geomove as gm
table = gm.load("table.toml")
editor = gm.edit(table, "game.toml")
"""
_WHERE = """
points = editor.ax.transData.transform([(10, 4.5), (10, 7), (4, 6.25), (16, 4.75), (16, 7.25)])
print("pixels", (points / editor.figure.bbox.size).tolist())
"""
_AFTER = """
print("played", editor.record.plays)
editor.now.plot();
"""
_PATIENCE = 120_000


def _wait_until(found, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook, on a server with settings of its own and no other host to ask."""
    for module in ("ipympl", "jupyterlab", "playwright"):
        if not find_spec(module):
            pytest.skip(f"needs {module}")
    cells = [
        {"cell_type": "code", "id": f"c{n}", "source": source.strip(), "metadata": {}}
        | {"outputs": [], "execution_count": None}
        for n, source in enumerate([_OPEN, _WHERE, _AFTER])
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    (tmp_path / "game.ipynb").write_text(json.dumps(notebook))
    token, runtime = secrets.token_hex(), tmp_path / "JUPYTER_RUNTIME_DIR"
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    environment |= {name: str(tmp_path / name) for name in folders} | {"JUPYTER_TOKEN": token}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *("--port=0", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.expose_app_in_browser=True",
    ]
    with (tmp_path / "server.log").open("w") as log:
        server = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=log, stderr=log)

    def port():
        assert server.poll() is None, (tmp_path / "server.log").read_text()
        texts = (path.read_text() for path in runtime.glob("jpserver-*.json"))
        return next((json.loads(text)["port"] for text in texts if text.endswith("}")), None)

    try:
        yield f"http://127.0.0.1:{_wait_until(port)}/lab/tree/game.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(60)


@pytest.fixture
def page(lab):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[offline])
        page = browser.new_page(viewport={"width": 1500, "height": 1400})
        page.set_default_timeout(_PATIENCE)
        yield page
        browser.close()


def test_a_chain_is_laid_with_the_mouse(lab, page, table, tmp_path):
    gm.save(table, tmp_path / "table.toml")
    screenshots = Path(os.environ.get("GEOMOVE_SCREENSHOTS", tmp_path))

    def run(cell):
        page.locator(".jp-Cell .cm-content").nth(cell).click()
        page.keyboard.press("Control+Enter")

    def printed(word):
        return page.locator(".jp-OutputArea pre", has_text=word).inner_text().removeprefix(word)

    def on_canvas(x, y):
        box = canvas.bounding_box()
        return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]

    page.goto(lab)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    run(0)
    canvas = page.locator(".jupyter-matplotlib-canvas-div canvas").last
    canvas.wait_for()
    run(1)
    spears, ahead, west, bows, landing = (on_canvas(*at) for at in json.loads(printed("pixels")))

    for point in (spears, ahead):
        page.mouse.click(*point)
    page.mouse.move(*west, steps=10)
    page.wait_for_function(_SHOWS_GREEN)
    page.screenshot(path=screenshots / "lab-laying.png")
    page.mouse.click(*west)
    page.keyboard.press("Enter")
    page.mouse.move(*bows)
    page.mouse.down()
    page.mouse.move(*landing, steps=10)
    page.mouse.up()
    page.keyboard.press("s")
    _wait_until((tmp_path / "game.toml").exists)
    run(2)

    assert "move(name='Spears', turns=[0, -90]" in printed("played")
    after = gm.load(tmp_path / "game.toml")
    assert after["Spears"] == table.move("Spears", [0, -90])["Spears"]
    assert after["Bows"].at == pytest.approx((16, 7.5), abs=0.1)
    page.locator(".jp-Cell").nth(2).locator(".jp-RenderedImage img").wait_for()
    page.screenshot(path=screenshots / "lab-played.png")
    assert page.locator(".jupyter-matplotlib-canvas-div").count() == 1
    assert page.locator(".jp-Cell").count() == 3, "the notebook took a key meant for the editor"
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


# Whether the words above the table are green: the verdict has reached the browser.
_SHOWS_GREEN = """() => {
    const canvas = document.querySelector(".jupyter-matplotlib-canvas-div canvas");
    const top = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height / 9).data;
    return top.some((red, at) => at % 4 == 0 && red < 40 && top[at + 1] > red + 80);
}"""
