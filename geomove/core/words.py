"""Text that is worded late, in the language of whoever reads it.

>>> from geomove.core.language import speaking
>>> sides = listing(["red", "blue", "green"], "or")
>>> with speaking("es"):
...     print(sides, number(2.5), point((1.5, 2)))
red, blue o green 2,5 (1,5; 2)
>>> sides == "red, blue or green"
True
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, Literal, Self

from geomove.core.errors import BadArgument
from geomove.core.language import ENGLISH, Language, current_language
from geomove.core.text import apart, listed, percent, trimmed


class Phrase(str):
    """Text that can be worded again in another language.

    As a string it is English, so that it compares and hashes alike in every language. `str`,
    `print` and f-strings give the language of the moment. `+` and `str.join` give English: use
    `joined` in their place.
    """

    _word: Callable[..., str]
    _parts: tuple[Any, ...]

    def __new__(cls, word: Callable[..., str], *parts: object) -> Self:
        """`word(language, *parts)` gives the text."""
        self = str.__new__(cls, word(ENGLISH, *parts))
        self._word, self._parts = word, parts
        return self

    def worded(self, language: Language) -> str:
        return str.__str__(self) if language is ENGLISH else self._word(language, *self._parts)

    def __str__(self) -> str:
        return self.worded(current_language())

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self), str.__str__(self)), self.__dict__


class Message(Phrase):
    """A sentence or a clause to translate. Its id is its English template, which is a literal.

    A value is text, another phrase, a number (to two places at most) or a point.

    >>> Message("link {step} ends at {at}", step=2, at=(1.5, 3.004))
    'link 2 ends at (1.5, 3)'
    >>> Message.plural("{count} base is lost", "{count} bases are lost", count=2)
    '2 bases are lost'
    """

    def __new__(cls, template: str, /, **values: object) -> Self:
        return Phrase.__new__(cls, _sentence, template, None, None, values)

    @classmethod
    def plural(cls, one: str, many: str, /, *, count: float | Fraction, **values: object) -> Self:
        """A message whose form depends on `count`."""
        return Phrase.__new__(cls, _sentence, one, many, None, {"count": number(count), **values})

    @classmethod
    def within(cls, context: str, template: str, /, **values: object) -> Self:
        """A message whose English has two meanings, or two genders. `context` says which."""
        return Phrase.__new__(cls, _sentence, template, None, context, values)

    @property
    def id(self) -> str:
        return str(self._parts[0])

    @property
    def values(self) -> Mapping[str, object]:
        return dict(self._parts[3])


class Valued(Phrase):
    """Text that stands for a `value`, which is what a sheet's records hold in its place."""

    value: Any


def template(text: str) -> str:
    """Mark a template for translation, where its `Message` is made elsewhere."""
    return text


def valued(text: str, value: object) -> Valued:
    """`text`, standing for `value`."""
    return _standing_for(value, _said, text)


def number(value: float | Fraction, places: int = 2, *, limit: float | None = None) -> Valued:
    """A number to `places` at most, or with enough of them to tell it from `limit`.

    >>> number(2.504), number(12000), number(0.9999, limit=1)
    ('2.5', '12,000', '0.9999')
    """
    if limit is not None:
        english = apart(float(value), limit, places)
    else:
        english = f"{value:,}" if isinstance(value, int) else trimmed(float(value), places)
    return _standing_for(value, Language.figures, english)


def figures(english: str) -> Phrase:
    """Numbers that are already written the English way, such as "1.50" or "3.2×"."""
    return Phrase(Language.figures, english)


def quantity(value: float, unit: str, places: int = 2, *, limit: float | None = None) -> Valued:
    """A number and its unit.

    >>> quantity(5.291, "UD")
    '5.29 UD'
    """
    return _standing_for(value, _with_unit, number(value, places, limit=limit), unit)


def percentage(odds: float | Fraction) -> Valued:
    """Odds in per cent. Only a certainty reads 100%, and only no chance 0%."""
    return _standing_for(odds, Language.figures, percent(Fraction(odds)))


def point(
    values: Iterable[object], places: int = 2, brackets: str = "()", in_picture: int = 2
) -> Phrase:
    """Numbers in brackets. Semicolons part them where the comma is the decimal mark.

    A picture gives no more places than `in_picture`.
    """
    return Phrase(_bracketed, tuple(values), places, brackets, in_picture)


def listing(items: Iterable[object], last: Literal["and", "or"] = "and", most: int = 12) -> str:
    """A list in words: "A, B and C". Those past the first `most` are only counted."""
    parts = list(items)
    if len(parts) > most:
        parts[most:] = [Message.plural("{count} more", "{count} more", count=len(parts) - most)]
    if len(parts) < 2:
        return joined(parts)
    if last == "or":
        return Message("{others} or {last}", others=joined(parts[:-1]), last=parts[-1])
    return Message("{others} and {last}", others=joined(parts[:-1]), last=parts[-1])


def joined(items: Iterable[object], separator: str = ", ") -> Phrase:
    """Whole clauses or names, with `separator` between them."""
    return Phrase(_joined, separator, tuple(items))


def numbered(items: Iterable[object]) -> list[Phrase]:
    """Each item after its number, from 1."""
    return [joined(entry, ". ") for entry in enumerate(items, 1)]


def lines(first: object, rest: Iterable[object] = (), indent: str = "") -> Phrase:
    """A first line, and under it the `rest`, each after `indent`."""
    return joined([first, *rest], f"\n{indent}")


def broken_rule(rule: str, text: str) -> Phrase:
    """`text`, then the rule's id. A picture shows no id, and its `words` may replace the text."""
    return Phrase(_broken_rule, rule, text)


def rule_name(rule: str, words: str) -> Phrase:
    """A rule's id in text, and its `words` in a picture."""
    return Phrase(_rule_name, rule, words)


def worded(text: object, language: Language) -> str:
    """A phrase or a name as plain text in `language`."""
    return _said(language, text)


def _restored(kind: type[Phrase], english: str) -> Phrase:
    return str.__new__(kind, english)


def _standing_for(value: object, word: Callable[..., str], *parts: object) -> Valued:
    phrase = Valued(word, *parts)
    phrase.value = value
    return phrase


def _said(language: Language, value: object, places: int = 2) -> str:
    if type(value) is str:
        return value if language is ENGLISH else language.replaced(value)
    if isinstance(value, Phrase):
        return value.worded(language)
    if isinstance(value, int | Integral):
        return str(value)
    if isinstance(value, float | Real):
        return language.figures(trimmed(float(value), places))
    if isinstance(value, tuple):
        return _bracketed(language, value, places, "()", places)
    return str(value)


def _sentence(
    language: Language, one: str, many: str | None, context: str | None, values: dict[str, Any]
) -> str:
    count = 1 if many is None else values["count"].value
    said = {key: _said(language, value) for key, value in values.items()}
    form = language.template(one, many, count, context)
    try:
        return form.format_map(said)
    except (LookupError, ValueError, AttributeError):
        if not language.words:
            raise
        fix = f"Its fields are {listed(f'{{{key}}}' for key in said) or 'none'}."
        raise BadArgument(f"'words' has {form!r} for {one!r}, which does not fit. {fix}") from None


def _bracketed(
    language: Language, values: tuple[object, ...], places: int, brackets: str, in_picture: int
) -> str:
    places = min(places, in_picture) if language.in_picture else places
    inside = language.between_numbers.join([_said(language, value, places) for value in values])
    return f"{brackets[:1]}{inside}{brackets[1:]}"


def _joined(language: Language, separator: str, items: tuple[object, ...]) -> str:
    return language.punctuated(separator).join([_said(language, item) for item in items])


def _broken_rule(language: Language, rule: str, text: str) -> str:
    said = text.worded(language) if isinstance(text, Phrase) else text
    return language.replaced(rule, said) if language.in_picture else f"{said} ({rule})"


def _rule_name(language: Language, rule: str, words: str) -> str:
    return _broken_rule(language, rule, words) if language.in_picture else rule


def _with_unit(language: Language, figure: Phrase, unit: str) -> str:
    return (
        f"{figure.worded(language)} {unit.worded(language) if isinstance(unit, Phrase) else unit}"
    )


def count_of(name: str) -> int:
    """For the grammar of a side's name: 2 if it looks like a plural, as "Orcs" does."""
    return 2 if name.endswith("s") and not name.endswith("ss") else 1
