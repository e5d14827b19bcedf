"""Dates and stamps that are written as one number: Unix times, Excel serials and 990101."""

import re
from collections.abc import Sequence

import numpy as np

from rootunroot.core.arrays import Floats

from .spellings import DAY

TIME_NAME = re.compile(
    r"time|date|stamp|start|creat|arriv|epoch|zeit|datum|fecha|hora|heure|^ts$", re.I
)
NUMBER_DRESS = r"[.,]00?$|[^0-9]"
"""What a spreadsheet adds to a date that it takes for a number. Python and DuckDB both read it."""

_WHOLE_NUMBER = re.compile(r"\d+(\D\d{3})*([.,]00?)?")
_COMPACT_LENGTHS = (
    {6},
    {8},
    {10},
    {12},
    {14},
)  # A date, and as much of a clock.
_EXCEL_ORIGIN_DAYS = 25_569  # Its serial for 1 January 1970.
_UNIX_1990_TO_2040 = (6.3e8, 2.2e9)
_EXCEL_1990_TO_2040 = (32_874, 51_136)
_SPAN_OF_A_LOG = (600, 1e8)  # Seconds. Ids or phone numbers of that size lie closer or wider.
_SLACK_SECONDS = 0.05  # What six decimals of a day can be off by.
_FEWEST_TO_JUDGE = 8
_NO_CLOCK = 0.99  # Stamps of which this share are at midnight are dates.
_HOUR = DAY // 24
_NEARLY_ALL = 0.95


def serial_of(name: str, numbers: Floats) -> tuple[float, int] | None:
    """For Unix times and Excel serials: microseconds a unit, and where zero lies."""
    is_named = TIME_NAME.search(name) is not None
    if _are_dates_with_hours(numbers):
        return None
    low, high = _UNIX_1990_TO_2040
    for per_second in (1, 1e3, 1e6, 1e9):
        if _mostly_within(numbers, low * per_second, high * per_second):
            first, last = np.nanquantile(numbers, [1 - _NEARLY_ALL, _NEARLY_ALL]) / per_second
            if is_named or _SPAN_OF_A_LOG[0] < last - first < _SPAN_OF_A_LOG[1]:
                return 1e6 / per_second, 0
    if _mostly_within(numbers, *_EXCEL_1990_TO_2040) and (is_named or _are_on_seconds(numbers)):
        return DAY, -_EXCEL_ORIGIN_DAYS * DAY
    return None


def _are_dates_with_hours(numbers: Floats) -> bool:
    """Such as 2021030107. One Unix time in a hundred looks like that."""
    known = np.unique(numbers[(numbers > 1.9e9) & (numbers < 2.1e9)])
    month, day, hour = (known // scale % 100 for scale in (10_000, 100, 1))
    fits = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31) & (hour <= 24)
    return len(known) > 1 and bool(fits.all())


def _are_on_seconds(days: Floats) -> bool:
    """Whether the fractions are whole seconds of a day, which prices and measurements are not."""
    seconds = days[(days > 0) & (days != days.round(2))] % 1 * 86_400
    is_whole = np.abs(seconds - np.rint(seconds)) < _SLACK_SECONDS
    return len(seconds) >= _FEWEST_TO_JUDGE and bool(is_whole.mean() > _NEARLY_ALL)


def _mostly_within(numbers: Floats, low: float, high: float) -> bool:
    known = numbers[numbers > 0]
    return len(known) > 0 and bool(np.mean((low <= known) & (known <= high)) > _NEARLY_ALL)


def serial_sql(number: str, unit: float, origin: int) -> str:
    """Microseconds since 1970, from SQL for a serial."""
    grain = 1000 if unit == DAY else 1  # A fraction of a day is exact to about a millisecond.
    return f"(try_cast({number} * {unit / grain} AS BIGINT) * {grain} + {origin})"


def are_dates(times: Floats) -> bool:
    """Whether stamps are at midnight, or each day at one time that moves only with summer time."""
    if not len(times) or np.mean(times % DAY == 0) > _NO_CLOCK:
        return len(times) > 0
    stamps = np.unique(times)
    clocks = stamps % DAY
    is_one_a_day = len(stamps) > 1 and np.diff(stamps).min() >= DAY - _HOUR
    return bool(is_one_a_day and not (clocks % (_HOUR / 2)).any() and np.ptp(clocks) <= _HOUR)


def compact_length(numbers: Sequence[str]) -> int | None:
    """How many digits these have as dates such as 990101, which may have lost a leading zero."""
    if not all(map(_WHOLE_NUMBER.fullmatch, numbers)):
        return None
    bare = [re.sub(NUMBER_DRESS, "", value) for value in numbers]
    lengths = {len(digits) + len(digits) % 2 for digits in bare}
    return max(lengths) if lengths in _COMPACT_LENGTHS else None
