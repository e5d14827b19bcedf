"""What one cell holds, judged by its look alone."""

from typing import Literal

from rootunroot.arrivals.columns.numbers import is_number_text
from rootunroot.arrivals.columns.spellings import range_start, spelling_of

CellKind = Literal["empty", "number", "time", "text"]

MISSING = ("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n", "-", "--", ".", "?")


def kind_of(cell: str) -> CellKind:
    cell = cell.strip()
    if cell.lower() in MISSING:
        return "empty"
    if is_number_text(cell):
        return "number"
    return "time" if spelling_of(cell, "dmy") or spelling_of(range_start(cell), "dmy") else "text"
