"""A record as a battle report: one page of HTML that needs no other file."""

from __future__ import annotations

import dataclasses
from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import partial
from html import escape
from typing import Any

from geomove.core.draw.canvas import Options
from geomove.core.draw.figures import Painter, png
from geomove.core.draw.panels import forgiving, paint_state, paint_step
from geomove.core.telling import Step
from geomove.core.text import counted

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
       max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
section { border-top: 1px solid #b8b4a8; margin-top: 1.5rem; break-inside: avoid }
h2 { font-size: 1.1rem; margin-bottom: 0.3rem }
p { margin: 0.2rem 0 }
img { display: block; max-width: 100%; margin-top: 0.6rem }
blockquote { margin: 0.5rem 0; padding-left: 0.8rem; border-left: 3px solid #e69f00;
             font-style: italic; white-space: pre-line }
.forced h2 { color: #c81e3c }
"""


def page(start: Any, steps: Mapping[int, Step], title: str, options: Options) -> str:
    options = dataclasses.replace(options, title="")
    forced = sum(step.play.forced for step in steps.values())
    summary = counted(len(steps), "play") + (f", {forced:,} forced" if forced else "")
    head = (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n"
        f"<h1>{escape(title)}</h1>\n<p>{summary}</p>"
    )
    return "\n".join([head, *_sections(start, steps, options), "</body>\n</html>\n"])


def _sections(start: Any, steps: Mapping[int, Step], options: Options) -> Iterator[str]:
    def section(heading: str, painter: Painter, words: str = "", marks: str = "") -> str:
        picture = b64encode(png(forgiving(painter, steps, start), options)).decode()
        return (
            f"<section{marks}>\n<h2>{escape(heading)}</h2>\n{words}"
            f'<img alt="{escape(heading)}" src="data:image/png;base64,{picture}">\n</section>'
        )

    yield section("The start", partial(paint_state, start, ""))
    for number, step in steps.items():
        words = "".join(f"<p>{escape(line)}</p>\n" for line in step.lines[1:])
        words += f"<blockquote>{escape(step.play.note)}</blockquote>\n" * bool(step.play.note)
        marks = f' id="play-{number}"' + ' class="forced"' * step.play.forced
        yield section(step.headline(number), partial(paint_step, step, number), words, marks)
    if steps:
        yield section("The end", partial(paint_state, steps[len(steps)].after, ""))
