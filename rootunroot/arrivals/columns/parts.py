"""Times written as plain numbers: an hour, an interval's index, 0830, or year, month and day."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.core.arrays import Floats

from .column import TIME_NAME, Column, Role
from .spellings import DAY, MINUTE, Spelling

_NAMES = {
    "year": r"year|yr|jahr|ann[eé]e|a[nñ]o|anno|jaar|år",
    "month": r"month|mo|monat|mois|mes|mês|mese|maand|månad|måned",
    "day": r"day( ?of ?month)?|tag|jour|d[ií]a|giorno|dag",
    "hour": r"(.*[ _])?(hours?|hr|h|hh|stunde|heure|hora|ora"
    r"|uur|timme|tunti|godzina)([ _].*|ofday)?",
    "minute": r"(.*[ _])?(minutes?|min|mm|minuto|minuut)",
}
_INTERVALS_A_DAY = (24, 48, 72, 96, 120, 144, 240, 288, 480, 720, 1440)
_LATEST_COMPACT_CLOCK = 240_000
_NEARLY_ALL = 0.99
# Distinct values that show 830 to be a clock, with a name that agrees and without.
_FEWEST_NAMED_CLOCKS, _FEWEST_UNNAMED_CLOCKS = 4, 40
_EARLIEST_BUSY_HOUR = 3  # A quarter of any day's times are later. Small amounts are not.
_MOSTLY_IN_STEP = 0.9  # of an index's rows follow the one before. The rest start a day.
_MOST_UNEVEN = 1.5  # An index's commonest value has at most this many times the rarest's rows.


@dataclass(frozen=True, eq=False)
class Assembled(Column):
    """A date or a clock that is computed from numbers. It keeps its first part's name and cells."""

    holds: Role = "clock"
    expression: str = ""
    micros: Floats | None = None
    others: tuple[Column, ...] = ()

    @property
    def role(self) -> Role:
        """A date or a clock."""
        return self.holds

    @property
    def parts(self) -> tuple[Column, ...]:
        """Its first part, and the others."""
        return (self, *self.others)

    def spellings(self, order: str) -> list[Spelling]:
        """None, since it is computed."""
        return []

    def time_sql(
        self,
        order: str,
        needs_clock: bool = False,
        in_utc: bool | None = None,
        zone: str | None = None,
    ) -> str:
        """Its expression. It has no offset, so in UTC it is NULL."""
        return "NULL::BIGINT" if in_utc else self.expression

    def offsets(self, order: str, zone: str | None = None) -> set[int]:
        """None: numbers carry no offset."""
        return set()

    def names_interval_ends(self, order: str) -> bool:
        """Never: an hour or an index that counts from 1 is already moved to its start."""
        return False

    def times(self, order: str) -> Floats:
        """The sample as microseconds, in any order of day and month."""
        assert self.micros is not None
        return self.micros

    def with_more(self, cells: Sequence[str | None]) -> Column:
        """Itself, since it has no spellings to learn."""
        return self


def _named(part: str, columns: Sequence[Column], low: int, high: int) -> Column | None:
    for column in columns:
        if column.is_numeric and re.fullmatch(_NAMES[part], column.name, re.I):
            known = column.numbers[np.isfinite(column.numbers)]
            if len(known) and low <= known.min() and known.max() <= high and not (known % 1).any():
                return column
    return None


def _whole(column: Column) -> str:
    return f"try_cast(replace({column.sql}, ',', '.') AS BIGINT)"


def date_from_parts(columns: Sequence[Column]) -> Column | None:
    """The date, where the year, the month and the day each have a column."""
    year, month, day = (
        _named(*part)
        for part in (
            ("year", columns, 1700, 2200),
            ("month", columns, 1, 12),
            ("day", columns, 1, 31),
        )
    )
    if not (year and month and day):
        return None
    months = np.nan_to_num(12 * (year.numbers - 1970) + month.numbers - 1).astype("datetime64[M]")
    micros = (months.astype("datetime64[D]").astype(float) + day.numbers - 1) * DAY
    date = f"concat_ws('-', {_whole(year)}, {_whole(month)}, {_whole(day)})"
    expression = f"epoch_us(try_strptime({date}, '%Y-%m-%d'))"
    return Assembled(year.index, year.name, year.sample, "date", expression, micros, (month, day))


def clock_from_numbers(
    candidates: Sequence[Column], columns: Sequence[Column], rows: str, is_chosen: bool
) -> Column | None:
    """The first candidate that plainly is a time of day. One that the user chose needs no name."""
    hour = _named("hour", candidates, 0, 24)
    for column in sorted(candidates, key=lambda column: column is not hour):
        known = column.numbers[np.isfinite(column.numbers)]
        if column.role != "number" or not len(known) or known.min() < 0:
            continue
        if known.max() > _LATEST_COMPACT_CLOCK:
            continue
        is_named = is_chosen or column is hour or bool(TIME_NAME.search(column.name))
        if (known % 1).any():
            if is_named and known.max() < 1:  # a spreadsheet's fraction of a day
                value = f"try_cast(replace({column.sql}, ',', '.') AS DOUBLE)"
                return _clock(
                    column, f"round({value} * 86400)::BIGINT", np.rint(column.numbers * 86_400)
                )
        elif found := _compact_clock(column, known, is_named) or _counted_clock(
            column, known, rows, is_chosen or column is hour
        ):
            minute = _named("minute", columns, 0, 59) if column is hour else None
            return _with_minutes(found, minute) if minute else found
    return None


def _clock(column: Column, seconds: str, sample: Floats) -> Assembled:
    return Assembled(
        column.index, column.name, column.sample, "clock", f"({seconds} * 1000000)", sample * 1e6
    )


def _with_minutes(hour: Assembled, minute: Column) -> Assembled:
    expression = f"({hour.expression} + {_whole(minute)} * {MINUTE})"
    micros = hour.times("") + minute.numbers * MINUTE
    return Assembled(hour.index, hour.name, hour.sample, "clock", expression, micros, (minute,))


def _compact_clock(column: Column, known: Floats, is_named: bool) -> Assembled | None:
    """830 or 83015. Other numbers of that size would often end in 60 to 99."""
    per_hour = 10_000 if known.max() > 2400 else 100
    fits = (known % 100 < 60) & (known % per_hour // (per_hour // 100) < 60)
    enough = len(np.unique(known)) >= (_FEWEST_NAMED_CLOCKS if is_named else _FEWEST_UNNAMED_CLOCKS)
    is_late_enough = np.quantile(known, 0.75) >= _EARLIEST_BUSY_HOUR * per_hour
    if not (enough and fits.mean() > _NEARLY_ALL and is_late_enough):
        return None
    value = f"{_whole(column)} * {10_000 // per_hour}"
    scale = column.numbers * (10_000 // per_hour)
    seconds = f"({value} // 10000 * 3600 + {value} // 100 % 100 * 60 + {value} % 100)"
    valid = f"CASE WHEN {value} BETWEEN 0 AND {_LATEST_COMPACT_CLOCK} THEN {seconds} END"
    return _clock(column, valid, scale // 10_000 * 3600 + scale // 100 % 100 * 60 + scale % 100)


def _counted_clock(column: Column, known: Floats, rows: str, is_hour: bool) -> Assembled | None:
    """An hour, or an index that runs through the day's intervals from 0 or from 1."""
    if known.max() > _INTERVALS_A_DAY[-1] or not (
        is_hour
        or np.mean(np.abs(np.diff(known)) == 1) > _MOSTLY_IN_STEP
        or np.ptp(known) <= 24 <= len(known) / 2
    ):
        return None
    value = _whole(column)
    low, high, spread = sql.fetch(
        f"SELECT min(v), max(v), max(n) / min(n) "
        f"FROM (SELECT {value} AS v, count(*) AS n FROM {rows} WHERE v IS NOT NULL GROUP BY v)"
    )[0]
    count = high - low + 1
    if (
        low in (0, 1)
        and count in _INTERVALS_A_DAY
        and (is_hour or spread <= _MOST_UNEVEN)
        and count < len(known)
    ):
        return _clock(
            column,
            f"({value} - {low}) * {86_400 // count}",
            (column.numbers - low) * (86_400 // count),
        )
    if is_hour and 0 <= low <= high <= 24:
        return _clock(column, f"{value} * 3600", column.numbers * 3600)
    return None
