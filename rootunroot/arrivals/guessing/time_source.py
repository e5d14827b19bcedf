"""Which column, or which date and clock, says when something arrived."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.calls.reading import PLUS, Reading
from rootunroot.arrivals.columns.column import TIME_NAME, Column
from rootunroot.arrivals.columns.numbered_clocks import clock_from_numbers
from rootunroot.arrivals.columns.parts import date_from_parts
from rootunroot.arrivals.columns.spellings import DAY, MINUTE
from rootunroot.arrivals.columns.zones import chosen_zone
from rootunroot.arrivals.files.table import column_index, listed
from rootunroot.core.arrays import Floats, Ints
from rootunroot.errors import InputError, Question

from .names import says_end

TimeKind = Literal["stamps", "clocks", "numbers"]

_WELL_FILLED = 0.9  # of the best-filled candidate
_UNRELATED_LEAD = 30 * DAY  # A birthday or a sign-up lies this long before a call.
_DURATION_NAME = re.compile("duration|length|wait|talk|handl|dauer", re.I)
_MOST_EXPORT_DATES = 100
_YEAR = 365.25 * DAY
_LIFETIME = 10 * _YEAR  # No export is made this long after its typical row.
_NEARBY_DAYS = 366
_PLAUSIBLE_YEARS = (1700, 2200)
_PLACEHOLDER_DAYS = (0, -25_567, -25_568, -25_569)  # Zero in Unix and in spreadsheets.


@dataclass(frozen=True)
class TimeSource:
    """One column, or a date column and a clock column."""

    columns: tuple[Column, ...]
    real_days: tuple[int, ...] = ()
    """Days that often stand for "no date", but here lie among the others."""

    @property
    def kind(self) -> TimeKind:
        role = self.columns[0].role
        if len(self.columns) == 2 or role in ("stamp", "date"):
            return "stamps"
        return "clocks" if role == "clock" else "numbers"

    @property
    def is_dates(self) -> bool:
        return self.columns[-1].role == "date"

    @property
    def is_end(self) -> bool:
        """Whether it is named for the end of something, so that any earlier stamp is better."""
        return says_end(self.columns[-1].name)

    def sql(self, order: str, reading: Reading) -> str:
        if self.kind == "numbers":
            return self.columns[0].number_sql(reading.decimal)
        if self.kind == "clocks":
            return _time_of_day(self._stamp(order, None))
        zone = chosen_zone(reading.timezone)
        if zone is None or self.is_dates:
            return self._stamp(order, None)
        instant = f"make_timestamptz({self._stamp(order, True, zone)})"
        local = f"epoch_us(timezone({sql.literal(zone)}, {instant}))"
        return f"coalesce({local}, {self._stamp(order, False)})"

    def _stamp(self, order: str, in_utc: bool | None, zone: str | None = None) -> str:
        last = self.columns[-1].time_sql(order, not self.is_dates, in_utc, zone)
        if len(self.columns) == 1:
            return last
        date = self.columns[0].day_sql(order)
        is_dated = any(spelling.has_date for spelling in self.columns[1].spellings(order))
        return f"({date} + {_time_of_day(last) if is_dated else last})"

    def plausible_sql(self, value: str) -> str:
        if self.kind != "stamps":
            return "true"
        low, high = (int((year - 1970) * _YEAR) for year in _PLAUSIBLE_YEARS)
        days = (day for day in _PLACEHOLDER_DAYS if day not in self.real_days)
        placeholders = ", ".join([str(low), *(str(day * DAY) for day in days)])
        return f"{value} BETWEEN {low} AND {high} AND {value} NOT IN ({placeholders})"

    def sample(self, order: str | None = None) -> Floats:
        """Sample times, with placeholders such as 0:00:00 left out."""
        *date, last = (column.times(order or column.likeliest_order) for column in self.columns)
        size = min(map(len, [*date, last]))  # A column's sample grows as it learns spellings.
        times = date[0][:size] // DAY * DAY + last[:size] % DAY if date else last
        on_the_hour = times % (60 * MINUTE) == 0
        midnight = times % DAY == 0
        is_placeholder = midnight.sum() > 2 + (on_the_hour & ~midnight).sum() / 4
        return np.where(midnight & is_placeholder & (not self.is_dates), np.nan, times)


def placeholders_among(seconds: Ints) -> tuple[int, ...]:
    """Of the days that often stand for "no date", those with other dates close by on both sides."""
    days = seconds // (DAY // 1_000_000)
    near = {day: days[np.abs(days - day) <= _NEARBY_DAYS] for day in _PLACEHOLDER_DAYS}
    return tuple(day for day, days in near.items() if (days < day).any() and (days > day).any())


def _time_of_day(value: str) -> str:
    return f"(({value} % {DAY} + {DAY}) % {DAY})"


def choose_time(columns: Sequence[Column], rows: str, reading: Reading) -> TimeSource:
    date = None if any(c.role == "date" for c in columns) else date_from_parts(columns)
    if date:
        taken = {part.index for part in date.parts}
        known = [date, *(column for column in columns if column.index not in taken)]
    else:
        known = list(columns)
    if reading.time:
        names = [column.name for column in columns]
        chosen = [columns[column_index(names, name)] for name in reading.time]
        return _named([date if date and c.index == date.index else c for c in chosen], known, rows)
    stamped = [column for column in known if column.role == "stamp"]
    if _has_only_export_stamps(known, rows):
        stamped = []
    # A stamp with one value is passed over later, at no cost. Several files may have one each.
    varied = _of_events([column for column in stamped if len(column.distinct) > 1], rows)
    stamps = [TimeSource((c,)) for c in stamped if c in varied or len(c.distinct) == 1]
    written = [source for source in stamps if not source.columns[0].is_numeric]
    clocks = [
        _with_its_date(c, known, rows)
        for c in _times_of_day([c for c in known if c.role == "clock"])
    ]
    if timed := written + [source for source in clocks if source.kind == "stamps"]:
        return _earliest(timed)
    # A number may look like a date by chance, so it needs a name that agrees.
    dates = [
        c
        for c in known
        if c.role == "date" and (c is date or not c.is_numeric or TIME_NAME.search(c.name))
    ]
    if named := [source for source in stamps if TIME_NAME.search(source.columns[0].name)]:
        return _earliest(named)
    if dates and (clock := clock_from_numbers(known, known, rows, is_chosen=False)):
        return _with_its_date(clock, known, rows)
    if others := stamps or clocks or [TimeSource((column,)) for column in dates]:
        return _earliest(others)
    counts = [name.casefold() for name in (reading.count or "").split(PLUS)]
    return _plain_numbers([c for c in known if c.name.casefold() not in counts] or known)


def _named(chosen: list[Column], columns: Sequence[Column], rows: str) -> TimeSource:
    for column in chosen:
        if column.role == "text":
            example = f'; it starts with "{column.distinct[0][:40]}"' if column.distinct else ""
            raise InputError(f'"{column.name}" holds no times or numbers{example}.')
    if len(chosen) == 1:
        return (
            _with_its_date(chosen[0], columns, rows)
            if chosen[0].role == "clock"
            else TimeSource((*chosen,))
        )
    date, clock = sorted(chosen, key=lambda column: column.role in ("clock", "number"))
    clock = clock_from_numbers([clock], columns, rows, is_chosen=True) or clock
    if date.role not in ("date", "stamp") or clock.role not in ("clock", "stamp"):
        names = listed([date.name, clock.name])
        raise InputError(f"Two time columns must be a date and a clock, and {names} are not.")
    return TimeSource((date, clock))


def _times_of_day(clocks: list[Column]) -> list[Column]:
    """Leave out durations. A lone clock column may be all before dawn, so its name decides."""
    if len(clocks) == 1 and not _DURATION_NAME.search(clocks[0].name):
        return clocks
    return [column for column in clocks if not column.is_duration]


def _with_its_date(clock: Column, columns: Sequence[Column], rows: str) -> TimeSource:
    dates = [column for column in columns if column.role == "date"]
    dates = [column for column in dates if not column.is_numeric] or dates
    if not dates:
        return TimeSource((clock,))
    related = _related([TimeSource((date, clock)) for date in _of_events(dates, rows)])
    # Of "Start date, Start time, End date, End time", a clock goes with the date just before it.
    return min(related, key=lambda source: abs(source.columns[0].index - clock.index + 0.25))


def _has_only_export_stamps(columns: Sequence[Column], rows: str) -> bool:
    """Whether the stamps say when the files were made, while a date or a clock varies."""
    others = (c for c in columns if c.role in ("date", "clock") and not c.is_numeric)
    stamps = (column for column in columns if column.role == "stamp")
    return any(len(column.distinct) > 2 for column in others) and all(
        _is_export_date(column, rows) for column in stamps
    )


def _of_events(columns: list[Column], rows: str) -> list[Column]:
    """Without the date of the export. A file for each day has no other, but perhaps birthdays."""
    if len(columns) < 2:
        return columns
    fixed = [column for column in columns if _is_export_date(column, rows)]
    varied = [column for column in columns if column not in fixed]
    if fixed and varied:
        latest = TimeSource((fixed[0],)).sample()
        varied = [c for c in varied if not _lead(TimeSource((c,)).sample(), latest) > _LIFETIME]
    return varied or fixed


def _is_export_date(date: Column, rows: str) -> bool:
    """Whether each file has one value. The sample cannot tell: it may hold only a busy day."""
    if len(date.parts) > 1 or len(date.distinct) > _MOST_EXPORT_DATES:
        return False
    known = ", ".join(map(sql.literal, ["", *date.distinct]))
    if sql.fetch(f"SELECT 1 FROM {rows} WHERE trim({date.sql}) NOT IN ({known}) LIMIT 1"):
        return False
    varied = f"GROUP BY file HAVING min({date.sql}) <> max({date.sql})"
    return not sql.fetch(f"SELECT 1 FROM {rows} {varied}")


def _lead(first: Floats, second: Floats) -> float:
    """How long before `second` the `first` typically is."""
    gaps = second - first
    gaps = gaps[np.isfinite(gaps) & (gaps != 0)]
    return float(np.median(gaps)) if len(gaps) else 0.0


def _related(sources: list[TimeSource]) -> list[TimeSource]:
    """The well-filled sources that are about the event, earliest first."""
    if len(sources) == 1:
        return sources
    samples = {source: source.sample() for source in sources}
    variety = {source: len(np.unique(times)) for source, times in samples.items()}
    filled = {source: np.isfinite(times).sum() for source, times in samples.items()}
    # A stamp that is the same on every row is when the report was made.
    kept = [source for source in sources if variety[source] > 1] or sources
    # A start that is often unknown is still better than an end.
    fullest = max(filled[source] / (2 if source.is_end else 1) for source in kept)
    kept = [source for source in kept if filled[source] >= _WELL_FILLED * fullest]
    wins = {s: sum(_lead(samples[s], samples[other]) > 0 for other in kept) for s in kept}
    kept.sort(key=lambda source: -wins[source])
    while (
        len(kept) > 1 and not kept[1].is_end and _is_background(samples[kept[0]], samples[kept[1]])
    ):
        del kept[0]
    return kept


def _is_background(early: Floats, next_earliest: Floats) -> bool:
    """Long before the next stamp, and more scattered than the one an export was filtered on."""
    if _lead(early, next_earliest) <= _UNRELATED_LEAD / 10:
        return False
    spreads = [np.ptp(np.nanquantile(times, [0.1, 0.9])) for times in (early, next_earliest)]
    return bool(spreads[0] > 2 * spreads[1])


def _earliest(sources: list[TimeSource]) -> TimeSource:
    first, *later = _related(sources)
    related = [first, *(source for source in later if not source.is_end)]
    variety = [len(np.unique(source.sample())) for source in related]
    # A far coarser stamp, such as the start of a shift, is earlier only by being rounded down.
    return next(s for s, count in zip(related, variety, strict=True) if 4 * count >= max(variety))


def _plain_numbers(columns: Sequence[Column]) -> TimeSource:
    numeric = [column for column in columns if column.is_numeric]
    if not numeric:
        names = listed([column.name for column in columns])
        raise InputError(f"No column holds times or numbers. The columns are {names}.")
    measured = [c for c in numeric if not np.all(np.diff(c.numbers[:200]) == 1)] or numeric
    if len(measured) == 1:
        return TimeSource((measured[0],))
    raise Question(
        "No column holds times of day. Which column of numbers should be used?",
        {column.name: {"time": [column.name]} for column in measured},
    )
