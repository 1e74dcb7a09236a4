"""Every link in the manual leads somewhere, every picture is shown, and the gallery's lines run."""

import re
from pathlib import Path

import pytest
from matplotlib.axes import Axes

from docs.diagrams import gallery

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def links(page):
    text = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    return [link for link in re.findall(r"\]\(<?([^)\s]+)", text) if "://" not in link]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", page.read_text(encoding="utf-8"))
    headings = [re.sub(r"\]\(.*?\)", "", heading) for heading in headings]  # a link's words stay
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    def leads(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not leads(link)] == []


def test_the_readme_lists_every_page_and_every_picture_is_on_one():
    linked = {
        (page.parent / link.partition("#")[0]).resolve() for page in PAGES for link in links(page)
    }

    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))
    assert set((ROOT / "docs" / "images").resolve().iterdir()) - linked == set()


def test_every_picture_in_the_gallery_has_a_line_that_runs():
    results = [gallery.result_of(line) for line in gallery.LINES.values()]

    assert len(results) == gallery.PAGE.count("![")
    assert all(isinstance(result, Axes) or hasattr(result, "plot") for result in results)
