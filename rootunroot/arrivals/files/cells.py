"""What one cell holds, judged by its look alone."""

import re
from functools import lru_cache
from typing import Literal

from rootunroot.arrivals.columns.numbers import is_number_text
from rootunroot.arrivals.columns.spellings import range_start, spelling_of

CellKind = Literal["empty", "number", "time", "text"]

MISSING = (
    *("", "na", "n/a", "nan", "nat", "null", "none", "\\n", "-", "--", ".", "?", "<na>", "(null)"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#null!"),
)
"""In lower case: how programs and people write that there is no value."""

_CELLS_REMEMBERED = 4096  # Dates and labels recur, and each step looks at the same rows.
_DIGIT = re.compile(r"\d")
_LONGEST_VALUE = 100  # No number or time is written with more characters.


def kind_of(cell: str) -> CellKind:
    """Whether the cell is empty, a number, a date or time, or other text."""
    cell = cell.strip()
    return "text" if len(cell) > _LONGEST_VALUE else _kind_of_short(cell)


@lru_cache(maxsize=_CELLS_REMEMBERED)
def _kind_of_short(cell: str) -> CellKind:
    if cell.lower() in MISSING:
        return "empty"
    if not _DIGIT.search(cell):
        return "text"
    if cell.isdecimal() or is_number_text(cell):
        return "number"
    return "time" if spelling_of(cell, "dmy") or spelling_of(range_start(cell), "dmy") else "text"
