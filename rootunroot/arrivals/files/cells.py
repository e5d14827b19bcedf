"""What one cell holds, judged by its look alone."""

from typing import Literal

from rootunroot.arrivals.columns.numbers import is_number_text
from rootunroot.arrivals.columns.spellings import range_start, spelling_of

CellKind = Literal["empty", "number", "time", "text"]

MISSING = (
    *("", "na", "n/a", "nan", "nat", "null", "none", "\\n", "-", "--", ".", "?", "<na>", "(null)"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#null!"),
)
"""In lower case: how programs and people write that there is no value."""

_LONGEST_VALUE = 100  # No number or time is written with more characters.


def kind_of(cell: str) -> CellKind:
    """Whether the cell is empty, a number, a date or time, or other text."""
    cell = cell.strip()
    if len(cell) > _LONGEST_VALUE:
        return "text"
    if cell.lower() in MISSING:
        return "empty"
    if is_number_text(cell):
        return "number"
    return "time" if spelling_of(cell, "dmy") or spelling_of(range_start(cell), "dmy") else "text"
