"""Lists and numbers as they are typed in a shell. Each reader raises ValueError with the fix."""

from __future__ import annotations

import csv
import json
import re
from contextlib import suppress
from typing import Any

from geomove.core.fields import parse_number
from geomove.core.plain import plain


def number(text: str) -> float:
    value: float = plain(parse_number(text.removesuffix("°")))
    return value


def numbers(text: str) -> list[float]:
    """A comma parts numbers, unless semicolons do: then it is a decimal comma.

    >>> numbers("-30,0"), numbers("[0, 22.5°]"), numbers("0; 22,5"), numbers("")
    ([-30, 0], [0, 22.5], [0, 22.5], [])
    """
    text = unwrapped(text)
    try:
        parts = re.split(r"\s*;\s*" if ";" in text else r"\s*,\s*|\s+", text.rstrip(",; "))
        return [number(part) for part in parts] if text else []
    except ValueError:
        raise ValueError("Give numbers with commas between them, such as 0,30,-45.") from None


def squares(text: str) -> list[tuple[int, int]]:
    """
    >>> squares("2,1 3,2") == squares("2,1;3,2") == squares("[[2, 1], [3, 2]]") == [(2, 1), (3, 2)]
    True
    """
    pair = r"(-?\d{1,9})\s*,\s*(-?\d{1,9})(?!\d)"
    if re.sub(pair, "", text).strip(" ,;()[]\t\n"):
        raise ValueError("Give each square as column,row, with spaces between: '2,1 3,2'.")
    return [(int(column), int(row)) for column, row in re.findall(pair, text)]


def square(text: str) -> tuple[int, int]:
    with suppress(ValueError):
        [only] = squares(text)
        return only
    raise ValueError("Give one square as column,row, such as 2,1.")


def names(text: str) -> list[Any]:
    """
    >>> names('Reef, South Bay,"Korea, South"'), names('["Reef"]'), names("[red]")
    (['Reef', 'South Bay', 'Korea, South'], ['Reef'], ['[red]'])
    """
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(text), list):
            return listed
    cells = next(csv.reader([" ".join(text[:100_000].splitlines())], skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()]


def bounds_or_names(text: str) -> list[Any]:
    """Four numbers, as left,bottom,right,top; or else names."""
    try:
        window = numbers(text)
    except ValueError:
        window = []
    return window if len(window) == 4 else names(text)


def settings(text: str) -> dict[str, str]:
    """
    >>> settings("ocean=sea, lake = sea")
    {'ocean': 'sea', 'lake': 'sea'}
    """
    parts = [str(item).rpartition("=") for item in names(text)]
    if not all(key.strip() and value.strip() for key, _, value in parts):
        raise ValueError("Give each as key=value, with commas between them.")
    return {key.strip(): value.strip() for key, _, value in parts}


def rulings(text: str) -> dict[str, Any]:
    """Settings whose values may also be numbers, true or false.

    >>> rulings("corners=true, gap=2 mm")
    {'corners': True, 'gap': '2 mm'}
    """
    rules: dict[str, Any] = settings(text)
    for key, value in rules.items():
        with suppress(ValueError, RecursionError):
            rules[key] = json.loads(value)
    return rules


def unwrapped(text: str) -> str:
    """`text` without the brackets that a printed list or point has round it."""
    text = text.strip()
    return text[1:-1].strip() if text[:1] + text[-1:] in ("[]", "()") else text
