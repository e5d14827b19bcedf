"""Times written as plain numbers: an hour, an interval's index, 0830, or year, month and day."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.core.arrays import Floats

from .column import TIME_NAME, Column, Role
from .spellings import DAY, MINUTE, Spelling
from .words import month_number, month_starts

_NAMES = {
    "year": r"(.*[ _])?(year|yr|yy|yyyy|jahr|an|ann[eé]e|a[nñ]o|anno|jaar|år)",
    "month": r"(.*[ _])?(month|mo|mm|monat|mois|mes|mês|mese|maand|månad|måned)",
    "day": r"(.*[ _])?(day([ _]?of[ _]?month)?|dy|dd|tag|jour|d[ií]a|giorno|dag)",
    "hour": r"(.*[ _])?(hours?|hr|h|hh|stunde|heure|hora|ora"
    r"|uur|timme|tunti|godzina)([ _].*|ofday)?",
    "minute": r"(.*[ _])?(minutes?|min|mn|mm|minuto|minuut)( \(2\))?",
}
_NUMBERED = re.compile(r"(\D{0,8})(\d\d?)(\D{0,4})")
_INTERVALS_A_DAY = (24, 48, 72, 96, 120, 144, 240, 288, 480, 720, 1440)
_LATEST_COMPACT_CLOCK = 240_000
_MOST_LABELS = 50
_NEARLY_ALL = 0.99
# Distinct values that show 830 to be a clock, with a name that agrees and without.
_FEWEST_NAMED_CLOCKS, _FEWEST_UNNAMED_CLOCKS = 4, 40
_EARLIEST_BUSY_HOUR = 3  # A quarter of any day's times are later. Small amounts are not.
_FEWEST_HOURS = 3  # Years, such as 1812 to 1854, span fewer.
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
        """Whether it runs to 2400 from after 0. An index from 1 is already moved to its start."""
        return self.holds == "clock" and bool(
            np.nanmax(self.times(order)) == DAY and np.nanmin(self.times(order)) > 0
        )

    def times(self, order: str) -> Floats:
        """The sample as microseconds, in any order of day and month."""
        assert self.micros is not None
        return self.micros

    def with_more(self, cells: Sequence[str | None]) -> Column:
        """Itself, since it has no spellings to learn."""
        return self


@dataclass(frozen=True, eq=False)
class _Decoded(Column):
    """A column of labels such as H07 or March, seen as their numbers."""

    expression: str = ""

    @property
    def sql(self) -> str:
        """SQL for the number, as text."""
        return self.expression


def _decoded(column: Column, part: str) -> Column:
    if column.role != "text" or not column.distinct:
        return column
    labels = column.distinct[:_MOST_LABELS]
    if part == "month" and all(map(month_number, labels)):
        numbers = {label: str(month_number(label)) for label in labels}
        # The sample may hold only the first months, and in one language.
        cases = " ".join(f"WHEN '{start}' THEN '{n}'" for start, n in month_starts().items())
        letters = f"strip_accents(lower(trim({column.sql})))"
        by_start = (f"CASE left({letters}, {size}) {cases} END" for size in (4, 3))
        expression = f"coalesce({', '.join(by_start)})"
    elif part == "hour" and all(map(_NUMBERED.fullmatch, labels)):
        numbers = {label: re.sub(r"\D", "", label) for label in labels}
        expression = f"regexp_extract({column.sql}, '\\d+')"
    else:
        return column
    sample = tuple(numbers.get(cell, "") for cell in column.sample)
    return _Decoded(column.index, column.name, sample, expression)


def is_named_as(part: str, column: Column) -> bool:
    """Whether its name is that of the "year", "month", "day", "hour" or "minute"."""
    return re.fullmatch(_NAMES[part], column.name, re.I) is not None


def _named(part: str, columns: Sequence[Column], low: int, high: int) -> Column | None:
    for column in (_decoded(c, part) for c in columns if is_named_as(part, c)):
        known = column.numbers[np.isfinite(column.numbers)]
        is_whole = column.is_numeric and not (known % 1).any()
        if is_whole and low <= known.min() and known.max() <= high:
            return column
    return None


def _whole(column: Column) -> str:
    return f"try_cast(replace({column.sql}, ',', '.') AS BIGINT)"


def _prefix(column: Column) -> str:
    name = re.sub("[ _]of[ _]month$", "", column.name.lower())
    return re.sub("[^ _]*$", "", name)


def date_from_parts(columns: Sequence[Column]) -> Column | None:
    """The date, where the year, the month and the day each have a column."""
    year = _named("year", columns, 1700, 2200)
    if year is None:
        return None
    # Of REPORT_YEAR and OCC_YEAR, each goes with the month and the day that are named like it.
    prefix = _prefix(year)
    alike = [column for column in columns if _prefix(column) == prefix or not _prefix(column)]
    month = _named("month", alike, 1, 12)
    day = _named("day", alike, 1, 31)
    if not (month and day):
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
    others = [column for column in candidates if not hour or column.index != hour.index]
    for column in [hour, *others] if hour else others:
        known = column.numbers[np.isfinite(column.numbers)]
        if column.role != "number" or not len(known) or known.min() < 0:
            continue
        if known.max() > _LATEST_COMPACT_CLOCK:
            continue
        is_named = is_chosen or is_named_as("hour", column) or bool(TIME_NAME.search(column.name))
        if (known % 1).any():
            if is_named and known.max() < 1:  # a spreadsheet's fraction of a day
                value = f"try_cast(replace({column.sql}, ',', '.') AS DOUBLE)"
                return _clock(
                    column, f"round({value} * 86400)::BIGINT", np.rint(column.numbers * 86_400)
                )
        elif found := _compact_clock(column, known, is_named) or _counted_clock(
            column, known, rows, is_chosen or column is hour
        ):
            # "mm" is the month before the hour, and the minute after it.
            later = [c for c in columns if c.index > column.index or c.name.lower() != "mm"]
            minute = _named("minute", later, 0, 59) if column is hour else None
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
    is_spread = is_named or np.ptp(known) >= _FEWEST_HOURS * per_hour
    if not (enough and is_spread and fits.mean() > _NEARLY_ALL and is_late_enough):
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
