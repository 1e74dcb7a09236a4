"""Someone at the editor's page in Chromium. The tests and the manual's screenshot use it too."""

import json
import os
import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from geomove.core.drawable import paint
from geomove.core.editing.controls import Scene
from geomove.editor.rendering import Renderer

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP = {"width": 1366, "height": 650}


@contextmanager
def chromium():
    """A headless browser that can reach this machine alone."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[offline])
        try:
            yield browser
        finally:
            browser.close()


class Player:
    """Opens `address` in a laptop's window, and points at places of the plot of `state`."""

    def __init__(self, browser, address, state, **settings):
        page = browser.new_page(**{"viewport": LAPTOP, **settings})
        page.set_default_timeout(120_000)
        renderer = Renderer()
        renderer.scene(Scene(state, partial(paint, state)))
        self.page, self._to_board = page, renderer.to_board
        self.sent, self.errors = [], []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("websocket", lambda socket: socket.on("framesent", lambda x: self.sent.append(x)))
        page.goto(address)

    def wait(self):
        """Until Python has answered all that was asked."""
        self.page.locator(".editor[aria-busy=false] .scene > g").wait_for(state="attached")

    def pixel(self, point):
        place = (
            "(world, [x, y]) => new DOMPoint(x, y).matrixTransform(world.getScreenCTM()).toJSON()"
        )
        found = self.page.locator(".world").evaluate(place, self._to_board(point))
        return found["x"], found["y"]

    def ghost(self):
        """The pixel at the middle of the outline that is being dragged."""
        middle = """ghost => {
            const { x, y, width, height } = ghost.getBBox();
            const middle = new DOMPoint(x + width / 2, y + height / 2);
            return middle.matrixTransform(ghost.getScreenCTM()).toJSON();
        }"""
        found = self.page.locator(".ghost").evaluate(middle)
        return found["x"], found["y"]

    def point(self, point):
        self.page.mouse.move(*self.pixel(point), steps=3)
        self.wait()

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.pixel(point))
            self.wait()

    def drag(self, start, end, drop=True):
        self.page.mouse.move(*self.pixel(start))
        self.page.mouse.down()
        self.point(end)
        if drop:
            self.page.mouse.up()
            self.wait()

    def touch(self, *moments):
        """Each moment is the pixel of each finger. They are lifted after the last."""
        devtools = self.page.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*moments, []], strict=True):
            points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        devtools.detach()
        self.wait()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def press(self, label):
        self.page.locator(".editor").get_by_role("button", name=label, exact=True).click()
        self.wait()

    def reads(self, selector):
        return self.page.locator(f".editor {selector}").inner_text()

    @property
    def asked(self):
        return [json.loads(frame)["do"] for frame in self.sent]

    def photograph(self, name):
        """Set GEOMOVE_SCREENSHOTS to a folder to look at these."""
        if kept := os.environ.get("GEOMOVE_SCREENSHOTS"):
            self.page.screenshot(path=Path(kept) / f"{name}.png")
