"""Which column, or which date and clock, says when something arrived; and the date order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..core.arrays import Floats
from ..core.errors import InputError
from . import sql
from .columns import TIME_NAME, Column
from .options import Question, Reading
from .spellings import DAY, MINUTE, ORDERS
from .table import column_index, listed

Kind = Literal["stamps", "clocks", "numbers"]

_WELL_FILLED = 0.9  # of the best-filled candidate
_UNRELATED_LEAD = 30 * DAY  # A birthday or a sign-up lies this long before a call.
_LONGEST_TYPICAL_DURATION = 75 * MINUTE
_YEAR = 365.25 * DAY
_PLAUSIBLE_YEARS = (1700, 2200)
_PLACEHOLDER_DAYS = (0, -25_567, -25_568, -25_569)  # Zero in Unix and in spreadsheets.


@dataclass(frozen=True)
class TimeSource:
    """One column, or a date column and a clock column."""

    columns: tuple[Column, ...]

    @property
    def kind(self) -> Kind:
        role = self.columns[0].role
        if len(self.columns) == 2 or role == "stamp":
            return "stamps"
        return "clocks" if role == "clock" else "numbers"

    def sql(self, order: str, decimal: str | None) -> str:
        if self.kind == "numbers":
            return self.columns[0].number_sql(decimal)
        last = self.columns[-1].time_sql(order, needs_clock=True)
        if len(self.columns) == 1:
            return last if self.kind == "stamps" else _time_of_day(last)
        date = self.columns[0].time_sql(order)
        is_dated = any(spelling.has_date for spelling in self.columns[1].spellings(order))
        return f"({date} - {_time_of_day(date)} + {_time_of_day(last) if is_dated else last})"

    def plausible_sql(self, value: str) -> str:
        if self.kind != "stamps":
            return "true"
        low, high = (int((year - 1970) * _YEAR) for year in _PLAUSIBLE_YEARS)
        placeholders = ", ".join(str(day * DAY) for day in _PLACEHOLDER_DAYS)
        return f"{value} BETWEEN {low} AND {high} AND {value} NOT IN ({placeholders})"

    def sample(self, order: str | None = None) -> Floats:
        """Sample times, with placeholders such as 0:00:00 left out."""
        *date, last = (column.times(order or column.likeliest_order) for column in self.columns)
        times = date[0] // DAY * DAY + last % DAY if date else last
        on_the_hour = times % (60 * MINUTE) == 0
        midnight = times % DAY == 0
        is_placeholder = midnight.sum() > 2 + (on_the_hour & ~midnight).sum() / 4
        return np.where(midnight & is_placeholder, np.nan, times)


def _time_of_day(value: str) -> str:
    return f"(({value} % {DAY} + {DAY}) % {DAY})"


def choose_time(columns: Sequence[Column], reading: Reading) -> TimeSource:
    if reading.time:
        names = [column.name for column in columns]
        return _named([columns[column_index(names, name)] for name in reading.time], columns)
    stamps = [TimeSource((column,)) for column in columns if column.role == "stamp"]
    written = [source for source in stamps if not source.columns[0].is_numeric]
    clocks = _times_of_day([column for column in columns if column.role == "clock"])
    dated = [_with_its_date(clock, columns) for clock in clocks]
    if not written and not any(source.kind == "stamps" for source in dated):
        written = [s for s in stamps if TIME_NAME.search(s.columns[0].name)] or stamps
        if not written and dated:
            return _earliest(dated)
        if not written:
            return _plain_numbers(columns)
    return _earliest(written + [source for source in dated if source.kind == "stamps"])


def _named(chosen: list[Column], columns: Sequence[Column]) -> TimeSource:
    for column in chosen:
        if column.role == "text":
            example = f'; it starts with "{column.distinct[0][:40]}"' if column.distinct else ""
            raise InputError(f'"{column.name}" holds no times or numbers{example}.')
    if len(chosen) == 2:
        date, clock = sorted(chosen, key=lambda column: column.role == "clock")
        if date.role not in ("date", "stamp") or clock.role not in ("clock", "stamp"):
            names = listed([date.name, clock.name])
            raise InputError(f"Two time columns must be a date and a clock, and {names} are not.")
        return TimeSource((date, clock))
    if chosen[0].role == "date" and not chosen[0].is_numeric:
        raise InputError(f'"{chosen[0].name}" holds dates alone. Choose a clock column with it.')
    return (
        _with_its_date(chosen[0], columns) if chosen[0].role == "clock" else TimeSource((*chosen,))
    )


def _times_of_day(clocks: list[Column]) -> list[Column]:
    """Leave out durations, which are written like clocks but are nearly all short."""

    def is_duration(column: Column) -> bool:
        times = column.times(column.likeliest_order) % DAY
        times = times[times > 0]
        return not len(times) or bool(np.quantile(times, 0.75) < _LONGEST_TYPICAL_DURATION)

    return [column for column in clocks if not is_duration(column)] or [
        column for column in clocks if not _DURATION_WORDS & set(column.name.lower().split())
    ][: len(clocks) == 1]


_DURATION_WORDS = {"duration", "length", "wait", "talk"}


def _with_its_date(clock: Column, columns: Sequence[Column]) -> TimeSource:
    dates = [column for column in columns if column.role == "date"]
    dates = [column for column in dates if not column.is_numeric] or dates
    if not dates:
        return TimeSource((clock,))
    related = _related([TimeSource((date, clock)) for date in dates])
    # Of "Start date, Start time, End date, End time", a clock goes with the date just before it.
    return min(related, key=lambda source: abs(source.columns[0].index - clock.index + 0.25))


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
    kept = [s for s in kept if filled[s] >= _WELL_FILLED * max(filled[other] for other in kept)]
    wins = {s: sum(_lead(samples[s], samples[other]) > 0 for other in kept) for s in kept}
    kept.sort(key=lambda source: -wins[source])
    while len(kept) > 1 and _is_background(samples[kept[0]], samples[kept[1]]):
        del kept[0]
    return kept


def _is_background(early: Floats, next_earliest: Floats) -> bool:
    """Long before the next stamp, and more scattered than the one an export was filtered on."""
    if _lead(early, next_earliest) <= _UNRELATED_LEAD / 10:
        return False
    spreads = [np.ptp(np.nanquantile(times, [0.1, 0.9])) for times in (early, next_earliest)]
    return bool(spreads[0] > 2 * spreads[1])


def _earliest(sources: list[TimeSource]) -> TimeSource:
    related = _related(sources)
    variety = [len(np.unique(source.sample())) for source in related]
    # A far coarser stamp, such as the start of a shift, is earlier only by being rounded down.
    return next(s for s, count in zip(related, variety, strict=True) if 4 * count >= max(variety))


def _plain_numbers(columns: Sequence[Column]) -> TimeSource:
    numeric = [column for column in columns if column.is_numeric]
    dates = [column.name for column in columns if column.role == "date" and not column.is_numeric]
    if not numeric and dates:
        raise InputError(f"{listed(dates)} holds dates with no time of day. Export the times too.")
    if not numeric:
        names = listed([column.name for column in columns])
        raise InputError(f"No column holds times or numbers. The columns are {names}.")
    measured = [c for c in numeric if not np.all(np.diff(c.numbers[:200]) == 1)] or numeric
    if len(measured) == 1 and not dates:
        return TimeSource((measured[0],))
    raise Question(
        "No column holds times of day. Which column of numbers should be used?",
        "time",
        {column.name: [column.name] for column in measured},
        f"Name one with --time: {listed([column.name for column in measured])}.",
    )


def choose_order(source: TimeSource, columns: Sequence[Column], rows: str, reading: Reading) -> str:
    """The order of day, month and year, decided from every row if the sample leaves doubt."""
    column = source.columns[0]
    allowed = {None: ORDERS, True: ("dmy",), False: ("mdy",)}[reading.day_first]
    by_sql = {column.time_sql(order): order for order in reversed(ORDERS)}
    if source.kind != "stamps" or len(by_sql) == 1:
        return allowed[0]
    read = {order: np.isfinite(column.times(order)).sum() for order in by_sql.values()}
    if reading.day_first is not None:
        return "ymd" if read.get("ymd", 0) > 2 * read.get(allowed[0], 0) else allowed[0]
    orders = [order for order in ORDERS if read.get(order) == max(read.values())]
    if len(orders) > 1:
        alike = [c for c in columns if c.role in ("date", "stamp") and not c.is_numeric] or [column]
        orders = _orders_that_fit(column, alike, orders, rows)
    if len(orders) == 1:
        return orders[0]
    example = next(v for v, t in zip(column.sample, column.times(orders[0]), strict=True) if t == t)
    raise Question(
        f'In "{column.name}", does {example} put the day or the month first? Both fit every row.',
        "day_first",
        {"Day first": True, "Month first": False},
        "Say which with --day-first or --month-first.",
    )


def _orders_that_fit(
    column: Column, alike: list[Column], orders: list[str], rows: str
) -> list[str]:
    measures = []
    for order in orders:
        times = column.time_sql(order)
        read = " + ".join(f"count({other.time_sql(order)})" for other in {column, *alike})
        measures.append(
            f"[{read}, max({times}) - min({times}), bit_xor(hash({times}, {column.sql}))]"
        )
    results = dict(
        zip(orders, sql.fetch(f"SELECT {', '.join(measures)} FROM {rows}")[0], strict=True)
    )
    most = max(read for read, _, _ in results.values())
    orders = [order for order in orders if results[order][0] == most]
    # Reading the day as a two-digit year scatters a few weeks over decades.
    shortest = min(results[order][1] for order in orders)
    orders = [order for order in orders if results[order][1] <= max(2 * _YEAR, 5 * shortest)]
    return list({results[order][2]: order for order in reversed(orders)}.values())[::-1]
