"""The pictures of docs/gallery.md, each made by the line that stands above it there."""

import re
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes

import geomove as gm

PAGE = (Path(__file__).parent.parent / "gallery.md").read_text(encoding="utf-8")
LINES = {
    image: line for line, image in re.findall(r"```python\n(.+)\n```\n!.*images/(.+)\.png", PAGE)
}


def result_of(line):
    return eval(line, {"gm": gm})


def draw(line):
    result = result_of(line)
    return result if isinstance(result, Axes) else result.plot()


DIAGRAMS = {image: partial(draw, line) for image, line in LINES.items()}
