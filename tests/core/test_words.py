import copy
import json
import pickle
from fractions import Fraction

import numpy as np
import pytest

from geomove import BadArgument
from geomove.core.language import speaking
from geomove.core.plain import plain
from geomove.core.words import Message, joined, listing, number, percentage, point


def said(text, language):
    with speaking(language):
        return str(text).replace("\N{NO-BREAK SPACE}", "~")


@pytest.mark.parametrize(
    ("text", "english", "french", "spanish"),
    [
        (number(12000), "12,000", "12~000", "12~000"),
        (number(0.9999, limit=1), "0.9999", "0,9999", "0,9999"),
        (percentage(Fraction(1, 6)), "16.7%", "16,7~%", "16,7~%"),
        (point([np.float64(1.5), np.int64(2)]), "(1.5, 2)", "(1,5~; 2)", "(1,5; 2)"),
        (listing("AB", most=1), "A and 1 more", "A et 1 autre", "A y 1 más"),
        (listing("ABC", most=1), "A and 2 more", "A et 2 autres", "A y 2 más"),
        (joined(["a", 0.5], "; "), "a; 0.5", "a~; 0,5", "a; 0,5"),
        (
            Message("{a}: {b}", a="St. 1.5: {x}", b=1.5),
            "St. 1.5: {x}: 1.5",
            "St. 1.5: {x}~: 1,5",
            "St. 1.5: {x}: 1,5",
        ),
    ],
)
def test_a_phrase_is_worded_when_it_is_read(text, english, french, spanish):
    for same in (text, pickle.loads(pickle.dumps(text)), copy.deepcopy(text)):
        assert [said(same, code) for code in ("en", "fr", "es")] == [english, french, spanish]


@pytest.mark.parametrize(("count", "french"), [(0, "0 autre"), (1.5, "1,5 autre"), (2, "2 autres")])
def test_french_is_singular_below_two(count, french):
    assert said(Message.plural("{count} more", "{count} more", count=count), "fr") == french


def test_a_message_compares_alike_in_every_language():
    with speaking("fr"):
        message = listing("AB")
        assert (f"{message}", json.dumps(plain(message))) == ("A et B", '"A et B"')

    assert {message} == {"A and B"}
    assert (message.id, message.values["last"]) == ("{others} and {last}", "B")


def test_an_unknown_language_is_refused():
    with pytest.raises(BadArgument, match=r"'de'\. Give 'en', 'fr' or 'es'"), speaking("de"):
        pass
