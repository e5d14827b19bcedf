"""A table's columns as numbers to smooth: plain ones, durations, and the time of day."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.column import Column, is_total_sql, sample_columns
from rootunroot.arrivals.columns.spellings import DAY, MINUTE
from rootunroot.arrivals.files.table import Table, column_index, listed
from rootunroot.arrivals.guessing.date_order import choose_order
from rootunroot.arrivals.guessing.time_source import TimeSource, choose_time
from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError, Question

from .filters import Filters
from .parse import cells_of, matching_tables, parse
from .reading import Reading
from .selection import Selection

TIME_OF_DAY = "time of day"

_HANDLING_NAME = re.compile(
    r"handl(e|ing)(?!d)|ser(vice)?[_ ]?(time|dur|sec)|talk|\baht|billsec|dauer|dur[eé]e|duraci",
    re.I,
)
_UNITS = {
    "milliseconds": (r"milli|(\b|_)ms\b", 0.001),
    "minutes": (r"(\b|_)min", 60),
    "seconds": ("", 1),
}
_DURATION_NAME = re.compile(r"dur|wait|time|sec|min|length|hold|speed", re.I)


def is_handling_time(name: str) -> bool:
    """Such a duration is zero for a call that nobody answered."""
    return _HANDLING_NAME.search(name) is not None


@dataclass(frozen=True)
class Handling:
    seconds: float
    source: str


def handling_time(
    files: Sequence[Sequence[Table]], reading: Reading, filters: Filters
) -> Handling | None:
    """The mean over answered calls, which are those with a handle time above zero."""
    try:
        measures = Measures(files, reading, filters)
    except InputError:
        return None
    for name in measures.handling_times[:1]:
        unit = (
            "seconds"
            if measures.unit(name)
            else next(
                (u for u, (words, _) in _UNITS.items() if re.search(words, name, re.I)), "seconds"
            )
        )
        times = measures.values(name)
        if answered := np.count_nonzero(times > 0):
            return Handling(
                float(times[times > 0].mean()) * _UNITS[unit][1],
                f'"{name}" in {unit}, over {answered:,} answered calls',
            )
    return None


class Measures:
    def __init__(
        self, files: Sequence[Sequence[Table]], reading: Reading, filters: Filters | None = None
    ) -> None:
        self._files, self._reading, self._filters = files, reading, filters or Filters()
        tables = matching_tables(files, reading)
        self._cells, self._columns = cells_of(tables), sample_columns(tables)
        self.values = lru_cache(maxsize=4)(self._values)
        if len(self.names) < 2:
            found = listed(self.names) or "none"
            raise InputError(f"Smoothing needs two columns of numbers, and the table has {found}.")

    @cached_property
    def _time(self) -> TimeSource | None:
        if not self._reading.time and all(
            column.role in ("number", "text") for column in self._columns
        ):
            return None
        try:
            source = choose_time(self._columns, self._cells, self._reading)
        except InputError:
            return None
        return None if source.kind == "numbers" or source.is_dates else source

    @cached_property
    def _numeric(self) -> list[Column]:
        timing = {
            part.index
            for column in (self._time.columns if self._time else ())
            for part in column.parts
        }
        usable = [c for c in self._columns if c.index not in timing and len(c.distinct) > 1]
        return [column for column in usable if column.is_numeric or column.is_duration]

    @property
    def names(self) -> list[str]:
        return [TIME_OF_DAY] * bool(self._time) + [column.name for column in self._numeric]

    @property
    def file_names(self) -> list[str]:
        return [file[0].name for file in self._files]

    def __repr__(self) -> str:
        return f"Columns for smoothing: {listed(self.names)}"

    def own_name(self, name: str) -> str:
        """`name` as the table spells it."""
        is_time = name.casefold().replace("-", " ") == TIME_OF_DAY
        return TIME_OF_DAY if is_time and self._time else self._column(name).name

    def unit(self, name: str) -> str:
        if name == TIME_OF_DAY:
            return "hours"
        return "seconds" if self._column(name).is_duration else ""

    @property
    def handling_times(self) -> list[str]:
        """A column of handle times comes before one of talk times."""
        names = [c.name for c in self._numeric if is_handling_time(c.name) and len(c.distinct) > 5]
        return sorted(names, key=lambda name: not re.search("handl|aht", name, re.I))

    def likely_pair(self) -> tuple[str, str]:
        """For a log, the time of day and a duration. Otherwise the first two varied columns."""
        varied = [
            c
            for c in self._numeric
            if len(c.distinct) > 12 and not np.all(np.diff(c.numbers[:200]) == 1)
        ]
        names = list(dict.fromkeys([column.name for column in varied] + self.names))
        if self._time:
            durations = self.handling_times + [
                name for name in names if _DURATION_NAME.search(name)
            ]
            return TIME_OF_DAY, next(name for name in durations + names if name != TIME_OF_DAY)
        # A count is more often the outcome than the cause.
        counts_first = (
            len(varied) > 1
            and not np.nansum(varied[0].numbers % 1)
            and np.nansum(varied[1].numbers % 1)
        )
        return (names[1], names[0]) if counts_first else (names[0], names[1])

    def _column(self, name: str) -> Column:
        column = self._columns[column_index([column.name for column in self._columns], name)]
        if not (column.is_numeric or column.role == "clock"):
            raise InputError(f'"{column.name}" holds no numbers. These do: {listed(self.names)}.')
        return column

    def _moment(self) -> str:
        if self._time is None:
            raise InputError("The table has no times of day.")
        try:
            order = choose_order(self._time, self._columns, self._cells, self._reading)
        except Question:
            if self._filters.needs_dates:
                raise
            order = "dmy"  # Either gives the same time of day.
        return self._time.sql(order, self._reading)

    def _values(self, name: str) -> Floats:
        """One for each row that passes the filters, in the table's order. NaN where missing."""
        if name == TIME_OF_DAY and self._time:
            return self._fetch(f"({self._moment()} % {DAY} + {DAY}) % {DAY} / {60 * MINUTE}")
        column = self._column(name)
        if column.role == "clock":
            return self._fetch(
                f"{column.time_sql('dmy')} % {DAY} / {1e6 if column.is_duration else 60 * MINUTE}"
            )
        return self._fetch(column.number_sql(self._reading.decimal))

    def _fetch(self, value: str) -> Floats:
        filters, names = self._filters, [column.name for column in self._columns]
        tests = [f"NOT ({is_total_sql(self._columns)})"]
        for name, labels in filters.where:
            wanted = ", ".join(sql.literal(value.strip().lower()) for value in labels)
            tests.append(f"lower(trim(c{column_index(names, name)})) IN ({wanted})")
        is_timed = filters.hours or filters.needs_dates
        seconds = f", floor({self._moment()} / 1e6)::BIGINT AS second" if is_timed else ""
        found = sql.fetch_arrays(
            f"SELECT ({value})::DOUBLE AS value {seconds} FROM {self._cells} "
            f"WHERE {' AND '.join(tests)}"
        )
        values = np.ma.filled(found["value"], np.nan)
        if is_timed:
            known = ~np.ma.getmaskarray(found["second"])
            selection = Selection(parse(self._files, self._reading), filters)
            return values[known][selection.passes(np.ma.getdata(found["second"])[known])]
        return values
