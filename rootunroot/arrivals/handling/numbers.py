"""The columns that can be smoothed: numbers, durations and times of day."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rootunroot.arrivals.calls.reading import Reading
from rootunroot.arrivals.columns.column import Column
from rootunroot.errors import Question

from .durations import Duration
from .sources import Doubt

_FEWEST_VARIED_VALUES = 13
_ROWS_COMPARED = 200


@dataclass(frozen=True)
class NumberColumn:
    """A column that can be smoothed."""

    sql: str
    unit: str
    """Is "seconds" for durations written as such, "hours" for times of day, or else empty."""
    is_varied: bool
    """False for codes, flags and row numbers."""
    is_whole: bool
    is_constant: bool
    doubt: Doubt | None


def find_numbers(columns: Sequence[Column], reading: Reading) -> dict[str, NumberColumn]:
    """Those of `columns` that hold numbers, durations or times of day, by name."""
    found = {column.name: _as_numbers(column, reading) for column in columns}
    return {name: numbers for name, numbers in found.items() if numbers}


def _as_numbers(column: Column, reading: Reading) -> NumberColumn | None:
    duration = Duration.of(column, reading.decimal)
    traits = {"is_varied": False, "is_whole": False, "is_constant": len(column.distinct) < 2}
    if column.role == "clock" and not column.is_duration and not (duration and duration.part):
        hours = f"{column.time_sql('dmy')} / 3.6e9 % 24"
        return NumberColumn(hours, "hours", doubt=None, **traits)
    if duration is None:
        return None
    is_row_number = (
        np.all(np.diff(column.numbers[:_ROWS_COMPARED]) == 1) if column.is_numeric else False
    )
    traits["is_varied"] = len(column.distinct) >= _FEWEST_VARIED_VALUES and not is_row_number
    if duration.form != "number":
        return NumberColumn(duration.sql, "seconds", doubt=None, **traits)
    traits["is_whole"] = not np.nansum(column.numbers % 1)
    try:
        return NumberColumn(column.number_sql(reading.decimal), "", doubt=None, **traits)
    except Question as asked:
        return NumberColumn("NULL", "", doubt=Doubt(asked.question, asked.answers), **traits)
