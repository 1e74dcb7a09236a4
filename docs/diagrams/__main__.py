"""Redraw the manual's images: `python -m docs.diagrams`, perhaps with the starts of some names."""

import importlib
import sys
from pathlib import Path

import matplotlib

matplotlib.use("Agg")

from matplotlib import pyplot

HERE = Path(__file__).parent


def redraw(prefixes):
    for module in sorted(HERE.glob("[!_]*.py")):
        for name, draw in importlib.import_module(f"docs.diagrams.{module.stem}").DIAGRAMS.items():
            if name.startswith(prefixes):
                path = HERE.parent / "images" / f"{name}.png"
                draw().figure.savefig(path, dpi=100, bbox_inches="tight")
                pyplot.close("all")
                print(path.relative_to(HERE.parent.parent))


if __name__ == "__main__":
    redraw(tuple(sys.argv[1:]) or "")
