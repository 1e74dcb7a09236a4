"""Run the benchmarks: print their table, and draw their chart."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from matplotlib.figure import Figure as Picture
from rich.console import Console

import geomove as gm
from benchmarks import against
from geomove.core.sheet import Sheet

SPEED = (
    "formations",
    "planning",
    "manoeuvres",
    "tactics",
    "scenarios",
    "battles",
    "review",
    "dungeon",
    "eidos",
    "pawns",
    "editor",
)
SUITES = (*SPEED, "accuracy", "manoeuvres_accuracy", "battle_evaluation")


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "what",
        nargs="*",
        help=f"any of {', '.join(SUITES)} (by default all the speeds), or a formations file;"
        " SUITE.SECTION runs one section alone",
    )
    parser.add_argument(
        "--against",
        metavar="PATH",
        help="another checkout of geomove to compare with; the targets are for release 1.1.0",
    )
    parser.add_argument("-o", "--output", default="benchmarks.png", help="where the chart goes")
    arguments, console, results = parser.parse_args(), Console(), {}
    try:
        against.other = against.Checkout(arguments.against) if arguments.against else None
        for what in arguments.what or SPEED:
            with console.status(f"Measuring {len(results) + 1} of {len(arguments.what or SPEED)}"):
                results[what] = list(measured(what))
            console.print(sheet(what, results[what]), "")
    except gm.GeomoveError as error:
        print(error, file=sys.stderr)
        return 2
    chart([figure for figures in results.values() for figure in figures], arguments.output)
    print(f"The chart is in {arguments.output}.")
    return 0 if all(figure.met for figures in results.values() for figure in figures) else 1


def measured(what):
    suite, _, section = what.partition(".")
    if suite in SUITES and not Path(what).is_file():
        module = import_module(f"benchmarks.{suite}")
        sections = {function.__name__: function for function in getattr(module, "SECTIONS", ())}
        if section and section not in sections:
            known = ", ".join(sections) or "none"
            raise gm.BadArgument(f"{suite} has no section {section!r}. Its sections: {known}.")
        if section:
            return sections[section]()
        if hasattr(module, "run"):  # it has no sections, or runs only some of them by default
            return module.run()
        return (figure for each in sections.values() for figure in each())
    table = gm.example(what) if what in gm.examples() else gm.load(what)
    if not isinstance(table, gm.Table):
        raise gm.BadArgument(f"{what} is not a table of formations.")
    return import_module("benchmarks.formations").on_own_table(table)


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def target(figure):
    limits = (("≥", figure.at_least), ("≤", figure.at_most))
    words = [f"{sign} {number(limit)}" for sign, limit in limits if limit is not None]
    return " ".join(words + ["MISSED"] * (not figure.met))


def sheet(title, figures):
    rows = tuple((f.name, f"{number(f.value)} {f.unit}", target(f), f.detail) for f in figures)
    return Sheet(title, ("measure", "result", "target", "detail"), rows)


def chart(figures, path):
    """How far each figure is inside its target; with no targets, the figures themselves."""
    bars = [
        (f, f.value / f.at_least if f.at_least else f.at_most / f.value)
        for f in figures
        if f.value > 0 and (f.at_least or f.at_most)
    ]
    aimed = bool(bars)
    bars = bars or [(f, f.value) for f in figures if f.value > 0]
    picture = Picture(figsize=(8, 1 + 0.22 * len(bars)))
    ax = picture.add_subplot(xscale="log")
    colours = ["#0072b2" if figure.met else "#d55e00" for figure, _ in bars]
    ax.barh(range(len(bars)), [length - 1 for _, length in bars], left=1, color=colours)
    for row, (figure, length) in enumerate(bars):
        words = f" {number(figure.value)} {figure.unit}"
        ax.text(max(length, 1), row, words, va="center", fontsize=7)
    ax.set_yticks(range(len(bars)), [figure.name for figure, _ in bars], fontsize=7)
    lengths = [1, *(length for _, length in bars)]
    ax.set(ylim=(len(bars) - 0.4, -0.6), xlim=(min(lengths) / 1.3, max(lengths) * 4))
    ax.set_xlabel("times better than the target" if aimed else "result", fontsize=8)
    ax.tick_params("x", labelsize=7)
    ax.axvline(1, color="black", linewidth=0.8)
    picture.savefig(path, dpi=110, bbox_inches="tight")


if __name__ == "__main__":
    sys.exit(main())
