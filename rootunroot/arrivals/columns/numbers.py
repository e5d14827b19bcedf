"""How numbers are spelled: decimal points or commas, thousands marks, currency signs."""

import math
import re
from collections.abc import Iterable

from rootunroot.arrivals.sql import literal
from rootunroot.errors import Question

_NUMBER = re.compile(
    r"(?:[-+\u2212]?[$€£¥]? ?|[$€£¥] ?[-+\u2212])"
    r"(?:\d{1,3}(?:([ .,'\u2019\u00a0\u202f])\d{3})(?:\1\d{3})*(?:[.,]\d+)?|\d+[.,]?\d*|[.,]\d+)"
    r"(?:[eE][-+]?\d+)?[ \u00a0\u202f]?[%€]?"
)
_DRESS = " \t\u00a0\u202f'\u2019$€£¥%"
_EITHER = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")


def is_number_text(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def decimal_mark(name: str, values: Iterable[str]) -> str:
    """The column's decimal mark. One value that is not like 1,234 or 1.234 settles it."""
    votes = {".": 0, ",": 0}
    doubtful, bare = [], 0
    for value in filter(is_number_text, values):
        marks = re.findall(r"[.,]", value)
        if not marks:
            bare += 1
        elif _EITHER.fullmatch(value):
            doubtful.append(value)
        elif marks.count(marks[-1]) == 1:
            votes[marks[-1]] += 1
        else:
            votes["," if marks[-1] == "." else "."] += 1
    if any(votes.values()) or not doubtful:
        return max(votes, key=votes.__getitem__)
    # Marks that come with three digits, beside many numbers with none, group thousands.
    grouped = bare > 0.05 * len(doubtful)
    if "," not in doubtful[0]:
        return "," if grouped and len(doubtful) >= 10 else "."
    if grouped:
        return "."
    raise Question(
        f'In "{name}", is the comma in {doubtful[0]} a decimal mark or a thousands mark?',
        {"Decimal mark": {"decimal": ","}, "Thousands mark": {"decimal": "."}},
    )


def parse_numbers(values: Iterable[str], decimal: str) -> list[float]:
    """For a sample. `number_sql` does the same for all the rows."""
    plain = str.maketrans(
        {decimal: ".", "\u2212": "-", **dict.fromkeys(_DRESS + ".,".replace(decimal, ""))}
    )
    return [
        float(value.translate(plain)) if is_number_text(value) else math.nan for value in values
    ]


def number_sql(text: str, decimal: str) -> str:
    """The finite number in `text`, or NULL."""
    cleaned = f"translate({text}, {literal(_DRESS)}, '')"
    cleaned = f"replace({cleaned}, '\u2212', '-')"
    if decimal == ",":
        number = f"try_cast(replace(replace({cleaned}, '.', ''), ',', '.') AS DOUBLE)"
    else:
        # A comma that does not group thousands leaves the value unread rather than multiplied.
        ungrouped = f"regexp_replace({cleaned}, ',(\\d\\d\\d)', '\\1', 'g')"
        number = f"coalesce(try_cast({text} AS DOUBLE), try_cast({ungrouped} AS DOUBLE))"
    return f"(CASE WHEN isfinite({number}) THEN {number} END)"
