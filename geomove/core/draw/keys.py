"""Which keys of `words=` and `colours=` a picture uses, so as to warn of the others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from geomove.core.draw.look import PARTS
from geomove.core.errors import warn
from geomove.core.language import is_template
from geomove.core.names import folded, suggestion

_LIKE_A_RULE = re.compile("[a-z]+(-[a-z]+)+")


@dataclass
class Keys:
    """The keys that a user gave, and the `words`, `pieces` and `colours` that were looked up."""

    given_words: set[str] = field(default_factory=set)
    given_colours: set[str] = field(default_factory=set)
    words: dict[str, str] = field(default_factory=dict)
    pieces: set[str] = field(default_factory=set)
    colours: set[str] = field(default_factory=set)


_collecting: ContextVar[Keys | None] = ContextVar("collecting", default=None)


def current_keys() -> Keys:
    """Where a canvas notes its keys. Unless they are being collected, nobody reads them."""
    return _collecting.get() or Keys()


@contextmanager
def collecting_keys() -> Iterator[Keys]:
    """Those of all the pictures that are drawn meanwhile."""
    token = _collecting.set(keys := Keys())
    try:
        yield keys
    finally:
        _collecting.reset(token)


@contextmanager
def checking_keys() -> Iterator[None]:
    """Warn of each key that means nothing in any of the pictures that are drawn meanwhile.

    It is no error, since one dict may serve all the pictures of a book.
    """
    with collecting_keys() as keys:
        yield
    words = sorted({*keys.words, *keys.pieces})
    for key in sorted(keys.given_words.difference(words)):
        if not (_LIKE_A_RULE.fullmatch(key) or is_template(key)):
            fix = f"{suggestion(key, words)} gm.picture_words lists the keys."
            warn(f"'words' has {key!r}, which is not in this picture. {fix}")
    colours = sorted({*keys.colours, *PARTS})
    for key in sorted(keys.given_colours):
        if folded(key) not in map(folded, colours):
            fix = suggestion(key, colours)
            warn(f"'colours' has {key!r}, which is no side, terrain or part of this picture. {fix}")
