"""Keeps the catalogues in geomove/locale in step with the messages in the code.

python -m tools.translations [PATH...]             lists what is missing, stale or ill-fitting
python -m tools.translations --add PART [PATH...]  adds blank entries to each PART.po
python -m tools.translations --prune               drops the entries that no code uses
"""

from __future__ import annotations

import argparse
import ast
import io
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.pofile import read_po, write_po

from geomove.core.language import CATALOGUES

PACKAGE = CATALOGUES.parent
# The languages that have catalogues, each with gettext's rule for its plural.
TRANSLATED = {"fr": "n > 1", "es": "n != 1"}
# Each call that makes a message, and the meaning of its leading arguments.
MAKERS = {
    "Message": ("one",),
    "template": ("one",),
    "Message.plural": ("one", "many"),
    "Message.within": ("context", "one"),
}


Call = tuple[Path, ast.Call, dict[str, ast.expr]]


class Template(NamedTuple):
    one: str
    many: str | None = None
    context: str | None = None

    @classmethod
    def of(cls, entry: Entry) -> Template:
        one, many = entry.id if entry.pluralizable else (entry.id, None)
        return cls(one, many, entry.context)

    @property
    def id(self) -> str | tuple[str, str]:
        return self.one if self.many is None else (self.one, self.many)

    @property
    def fields(self) -> set[str]:
        return fields(self.one) | fields(self.many or "")

    def __str__(self) -> str:
        context = f"[{self.context}] " if self.context else ""
        return context + " // ".join(filter(None, self[:2])).replace("\n", "\\n")


def fields(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def calls(paths: Iterable[Path]) -> Iterator[Call]:
    """Each call that makes a message, with its templates."""
    for path in paths:
        for file in sorted(path.rglob("*.py")) if path.is_dir() else [path]:
            yield from _calls_in(file, file.read_text(encoding="utf-8"))


@cache
def _calls_in(file: Path, source: str) -> list[Call]:
    if "Message" not in source and "template" not in source:
        return []
    return [
        (file, node, dict(zip(roles, node.args, strict=False)))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call)
        and node.args
        and (roles := MAKERS.get(ast.unparse(node.func)))
    ]


def templates(paths: Iterable[Path] = (PACKAGE,)) -> dict[Template, Path]:
    """The templates that hold words, each with a file that uses it."""
    found = {
        Template(**{role: text.value for role, text in texts.items()}): file
        for file, _, texts in calls(paths)
        if all(isinstance(text, ast.Constant) for text in texts.values())
    }
    return {
        t: file for t, file in found.items() if re.search(r"[^\W\d]", re.sub("{.*?}", "", t.one))
    }


def catalogues(code: str) -> dict[Path, Catalog]:
    files = sorted((CATALOGUES / code).glob("*.po"))
    return {file: read_po(io.BytesIO(file.read_bytes()), locale=code) for file in files}


def entries(code: str) -> Iterator[tuple[Path, Template, tuple[str, ...]]]:
    """Each entry of a language: its file, its template and its translated forms."""
    for file, catalogue in catalogues(code).items():
        for entry in catalogue:
            if entry.id:
                forms = tuple(entry.string) if entry.pluralizable else (entry.string,)
                yield file, Template.of(entry), ("",) if entry.fuzzy else forms


def faults(paths: Iterable[Path] = (PACKAGE,)) -> Iterator[str]:
    """What is wrong with the messages in `paths`, and with the catalogues."""
    paths = list(paths)
    for file, call, texts in calls(paths):
        if any(isinstance(text, ast.JoinedStr | ast.BinOp | ast.IfExp) for text in texts.values()):
            yield f"{file.name}:{call.lineno}: the template is not one literal"
    used = templates()
    wanted = used if paths == [PACKAGE] else templates(paths)
    for code in TRANSLATED:
        done: dict[Template, tuple[str, ...]] = {}
        for file, template, forms in entries(code):
            place = f"{code}/{file.name}"
            if template not in used:
                yield f"{place}: stale: {template}"
            elif all(forms) and done.setdefault(template, forms) != forms:
                yield f"{place}: translated otherwise in another catalogue: {template}"
            elif all(forms) and not all(fits(form, template) for form in forms):
                yield f"{place}: its fields differ from the English: {template}"
        yield from (f"{code}: missing: {t}" for t in wanted if t not in done)


def fits(form: str, template: Template) -> bool:
    """Whether a translation has the template's fields. A plural's form may leave out the count."""
    spare = {"count"} if template.many else set()
    try:
        return fields(form) - spare == template.fields - spare
    except ValueError:  # a brace that is not closed
        return False


def add(part: str, code: str, new: dict[Template, tuple[str, ...]]) -> None:
    """Put those entries in the catalogue `part`, which is made if need be."""
    file = CATALOGUES / code / f"{part}.po"
    if not file.exists():
        write(file, Catalog(locale=code))
    catalogue = catalogues(code)[file]
    for template, forms in new.items():
        catalogue.delete(template.id, template.context)
        catalogue.add(template.id, forms if template.many else forms[0], context=template.context)
    write(file, catalogue)


def prune() -> None:
    """Drop each entry that no code uses, or that an earlier catalogue has."""
    used = templates()
    for code in TRANSLATED:
        unseen = set(used)
        for file, catalogue in catalogues(code).items():
            held = {Template.of(entry) for entry in catalogue if entry.id}
            for template in held - unseen:
                catalogue.delete(template.id, template.context)
            if held - unseen:
                write(file, catalogue)
            unseen -= held


def write(file: Path, catalogue: Catalog) -> None:
    """Write sorted, with no dates or line numbers, so that a file changes only with its words."""
    for entry in catalogue:
        entry.flags &= {"fuzzy"}
    body = io.BytesIO()
    write_po(body, catalogue, width=0, no_location=True, omit_header=True, sort_output=True)
    header = (
        '# These translations are model-made.\nmsgid ""\nmsgstr ""\n'
        f'"Language: {catalogue.locale}\\n"\n'
        '"Content-Type: text/plain; charset=utf-8\\n"\n'
        f'"Plural-Forms: nplurals=2; plural=({TRANSLATED[file.parent.name]});\\n"\n\n'
    )
    file.write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[PACKAGE])
    parser.add_argument("--add", metavar="PART")
    parser.add_argument("--prune", action="store_true")
    given = parser.parse_args()
    if given.prune:
        prune()
    for code in TRANSLATED if given.add else ():
        missing = templates(given.paths).keys() - {template for _, template, _ in entries(code)}
        add(given.add, code, dict.fromkeys(missing, ("", "")))
    found = list(faults(given.paths))
    print("\n".join(found) or "Every message is translated.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
