"""Which column, or which date and clock, says when something arrived."""

import re
from collections.abc import Sequence

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.calls.reading import PLUS, Reading
from rootunroot.arrivals.columns.column import TIME_NAME, Column
from rootunroot.arrivals.columns.months import month_among
from rootunroot.arrivals.columns.numbered_clocks import clock_from_numbers
from rootunroot.arrivals.columns.parts import date_from_parts, is_named_as
from rootunroot.arrivals.columns.serials import are_stamped_ids
from rootunroot.arrivals.columns.spellings import DAY
from rootunroot.arrivals.files.table import column_index, listed
from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError, Question

from .names import count_name
from .time_source import YEAR, TimeSource

_WELL_FILLED = 0.9  # of the best-filled candidate
_UNRELATED_LEAD = 3 * DAY  # A birthday or a sign-up lies at least this long before a call,
_LIFETIME = 10 * YEAR  # and only a birthday this long before a case's end or its export.
_MOST_EXPORT_DATES = 100
_FAR_COARSER = 4  # times fewer different values
_TIE_BREAK = 0.25  # Of two dates equally near a clock, the one on its left wins.
_EXAMPLE_CHARACTERS = 40
_FIRST_ROWS = 200  # Few enough to lie in one file, whose row numbers the next starts anew.
_PERIOD_NAME = re.compile("day|week|woche|semaine|semana|month|quart|trimest|period", re.I)
_HOLDS_A_YEAR = re.compile(r"(19|20)\d\d")
_HOURS_SPENT = re.compile("hours", re.I)
_DURATION_NAME = re.compile("duration|length|wait|talk|handl|dauer", re.I)


def choose_time(columns: Sequence[Column], rows: str, reading: Reading) -> TimeSource:
    """The user's choice, or else the earliest well-filled time, or else a column of numbers."""
    date = _assembled_date(columns)
    known = list(columns)
    if date:
        taken = {part.index for part in date.parts}
        known = [date, *(column for column in columns if column.index not in taken)]
    if reading.time:
        names = [column.name for column in columns]
        chosen = [columns[column_index(names, name)] for name in reading.time]
        if len(chosen) == 1 and chosen[0].role == "text":
            chosen = [month_among(chosen) or chosen[0]]
        return _named([date if date and c.index == date.index else c for c in chosen], known, rows)

    stamps = _stamps_of_events(known, rows)
    clock_columns = _times_of_day([column for column in known if column.role == "clock"])
    clocks = [_with_its_date(column, known, rows) for column in clock_columns]
    dates = [TimeSource((c,)) for c in known if c is date or _is_plainly_a_date(c)]
    timed = [source for source in stamps if not source.columns[0].is_numeric]
    timed += [source for source in clocks if source.kind == "stamps"]
    timed = timed or [source for source in stamps if TIME_NAME.search(source.columns[0].name)]
    # A date with an hour beside it is better than a stamp of when the row was last changed.
    has_no_start = all(source.is_end for source in timed)
    if (
        dates
        and has_no_start
        and (clock := clock_from_numbers(known, known, rows, is_chosen=False))
    ):
        return _with_its_date(clock, known, rows)
    if sources := timed or stamps or clocks or dates:
        return _earliest(sources)
    if time := _coarse_time(known, rows):
        return TimeSource((time,))
    counts = [name.casefold() for name in (reading.count or "").split(PLUS)]
    return _plain_numbers([c for c in known if c.name.casefold() not in counts] or known)


def _is_plainly_a_date(column: Column) -> bool:
    """A number may look like a date by chance, so it needs a name that agrees."""
    return column.role == "date" and (not column.is_numeric or bool(TIME_NAME.search(column.name)))


def _assembled_date(columns: Sequence[Column]) -> Column | None:
    return None if any(map(_is_plainly_a_date, columns)) else date_from_parts(columns)


def _coarse_time(columns: Sequence[Column], rows: str) -> Column | None:
    """For a table with no date and no clock: the hour that its counts are by, or the month."""
    has_counts = any(c.is_numeric and count_name(c.name) in ("demand", "count") for c in columns)
    hours = [c for c in columns if is_named_as("hour", c) and not _HOURS_SPENT.search(c.name)]
    hour = clock_from_numbers(hours, columns, rows, is_chosen=False) if has_counts else None
    return hour or month_among(columns)


def _named(chosen: list[Column], columns: Sequence[Column], rows: str) -> TimeSource:
    for column in chosen:
        if column.role == "text":
            example = (
                f'; it starts with "{column.distinct[0][:_EXAMPLE_CHARACTERS]}"'
                if column.distinct
                else ""
            )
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
    dates = [c for c in dates if not c.is_numeric or len(c.parts) > 1] or dates
    if not dates:
        return TimeSource((clock,))
    related = _related([TimeSource((date, clock)) for date in _of_events(dates, rows)])
    # Of "Start date, Start time, End date, End time", a clock goes with the date just before it.
    return min(related, key=lambda source: abs(source.columns[0].index - clock.index + _TIE_BREAK))


def _stamps_of_events(columns: Sequence[Column], rows: str) -> list[TimeSource]:
    """The columns of stamps, less those that say when the files were made."""
    stamps = [column for column in columns if column.role == "stamp"]
    stamps = [c for c in stamps if not (c.serial and are_stamped_ids(c.distinct))] or stamps
    others = (c for c in columns if c.role in ("date", "clock") and not c.is_numeric)
    has_other_times = any(len(column.distinct) > 2 for column in others)
    if has_other_times and all(_is_export_date(column, rows) for column in stamps):
        return []
    # A stamp with one value is passed over later, at no cost. Several files may have one each.
    varied = _of_events([column for column in stamps if len(column.distinct) > 1], rows)
    return [TimeSource((c,)) for c in stamps if c in varied or len(c.distinct) == 1]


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
    filled = {source: source.filled() for source in sources}
    # A stamp that is the same on every row is when the report was made.
    kept = [source for source in sources if variety[source] > 1] or sources
    kept = [s for s in kept if filled[s] >= _WELL_FILLED * max(filled[other] for other in kept)]
    wins = {s: sum(_lead(samples[s], samples[other]) > 0 for other in kept) for s in kept}
    kept.sort(key=lambda source: -wins[source])
    while len(kept) > 1 and _is_background(samples[kept[0]], samples[kept[1]], kept[1].is_end):
        del kept[0]
    return kept


def _is_background(early: Floats, next_earliest: Floats, is_before_an_end: bool) -> bool:
    """Long before the next stamp, and more scattered than the one an export was filtered on."""
    if _lead(early, next_earliest) <= (_LIFETIME if is_before_an_end else _UNRELATED_LEAD):
        return False
    spreads = [np.ptp(np.nanquantile(times, [0.1, 0.9])) for times in (early, next_earliest)]
    return bool(spreads[0] > 2 * spreads[1])


def _earliest(sources: list[TimeSource]) -> TimeSource:
    first, *later = _related(sources)
    related = [first, *(source for source in later if not source.is_end)]
    variety = [len(np.unique(source.sample())) for source in related]
    # A far coarser stamp, such as the start of a shift, is earlier only by being rounded down.
    pairs = zip(related, variety, strict=True)
    return next(source for source, count in pairs if _FAR_COARSER * count >= max(variety))


def _plain_numbers(columns: Sequence[Column]) -> TimeSource:
    numeric = [column for column in columns if column.is_numeric]
    if not numeric:
        names = listed([column.name for column in columns])
        raise InputError(f"No column holds times or numbers. The columns are {names}.")
    measured = [c for c in numeric if not np.all(np.diff(c.numbers[:_FIRST_ROWS]) == 1)] or numeric
    answers = {column.name: {"time": [column.name]} for column in measured}
    if unread := next(filter(_has_unread_times, columns), None):
        raise Question(
            f'"{unread.name}" holds values such as "{unread.distinct[0][:_EXAMPLE_CHARACTERS]}", '
            "which cannot be read as times. Write them like 2021-03-01 08:30. "
            "Or should a column of plain numbers be used?",
            answers,
        )
    if len(measured) == 1:
        return TimeSource((measured[0],))
    raise Question("No column holds times of day. Which column of numbers should be used?", answers)


def _has_unread_times(column: Column) -> bool:
    """Whether it is named as a time and holds years, in a spelling that is not known."""
    is_named = TIME_NAME.search(column.name) or _PERIOD_NAME.search(column.name)
    dated = sum(_HOLDS_A_YEAR.search(cell) is not None for cell in column.distinct)
    return bool(is_named) and not column.is_numeric and 2 * dated > len(column.distinct) > 2
