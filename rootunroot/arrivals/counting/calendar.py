"""When the source was being watched, and when it was open: decided on the whole file."""

import numpy as np

from rootunroot.core.arrays import Floats, Ints, runs
from rootunroot.dates import date_of, parse_day
from rootunroot.errors import InputError

from .exposure import Exposure
from .tally import SECONDS_A_DAY, Tally

# Silence is taken as "not watched" where at least this many arrivals were to be expected in it.
_IMPLAUSIBLE_SILENCE = 9.0
_SHORTEST_CLOSURE_MINUTES = 120
_CLOSURE_EVIDENCE = 50.0


def weekday_of(days: Ints) -> Ints:
    """Monday is 0. Day 0, 1 January 1970, was a Thursday."""
    return (days + 3) % 7


def holiday_countries() -> dict[str, str]:
    """Country codes and names, in the order of the names."""
    from holidays.registry import COUNTRIES

    return {entry[1]: name.replace("_", " ").title() for name, entry in sorted(COUNTRIES.items())}


def holiday_names(country: str, days: Ints) -> dict[int, str]:
    """The public holidays of a country, or of a region such as DE-BY, in the years of `days`."""
    import holidays  # Slow to import.

    code, _, region = country.upper().partition("-")
    years = range(date_of(days[0]).year, date_of(days[-1]).year + 1)
    try:
        calendar = holidays.country_holidays(code, region or None, years)
    except NotImplementedError:
        raise InputError(
            f'No holidays are known for "{country}". Use a code such as US or DE-BY.'
        ) from None
    return {parse_day(date): name for date, name in calendar.items()}


def watch_of_intervals(tally: Tally) -> Exposure:
    """Each row covers its interval. Where no row counts zero, zeros were left out of the file."""
    if tally.arrivals.min() > 0 and np.mean(tally.arrivals == 1) > 0.01:
        return watch_of_events(tally)
    # A day of zeros, where many arrivals were to be expected, was closed.
    day = tally.seconds // SECONDS_A_DAY - tally.seconds[0] // SECONDS_A_DAY
    totals = np.bincount(day, tally.arrivals).astype(float)
    is_closed = np.zeros(len(totals), dtype=bool)
    if totals.any():
        is_closed = (totals == 0) & (
            _usual_totals(totals, np.arange(len(totals)) % 7) >= _IMPLAUSIBLE_SILENCE
        )
    starts = tally.seconds[~is_closed[day]].astype(float)
    ends = np.minimum(starts + tally.rounding[0], np.append(starts[1:], np.inf))
    breaks = starts[1:] > ends[:-1]
    return Exposure.of(starts[np.append(True, breaks)], ends[np.append(breaks, True)])


def watch_of_events(tally: Tally) -> Exposure:
    """Whole days, less those that are implausibly empty and the unexported ends of the file."""
    day = tally.seconds // SECONDS_A_DAY
    totals = np.bincount(day - day[0], tally.arrivals).astype(float)
    days = day[0] + np.arange(len(totals))
    expected = _usual_totals(totals, weekday_of(days))
    watched = np.ones(len(days), dtype=bool)
    for start, stop in runs(totals == 0):
        watched[start:stop] = expected[start:stop].sum() < _IMPLAUSIBLE_SILENCE
    starts, ends = (runs(watched).T + day[0]) * float(SECONDS_A_DAY)

    if tally.rounding[0] >= SECONDS_A_DAY:
        return Exposure.of(starts, ends)
    first, last = tally.seconds[0], tally.seconds[-1] + max(60, tally.rounding[0])
    minutes = tally.minute_of_day
    if _is_cut_off(tally, day, day[0], minutes < minutes[0]):
        starts[0] = first
    if _is_cut_off(tally, day, day[-1], minutes > minutes[-1]):
        ends[-1] = last
    return Exposure.of(starts, ends)


def _usual_totals(totals: Floats, weekdays: Ints) -> Floats:
    """Each day's Poisson mean, from its weekday's non-empty days or, lacking any, from all."""
    busy = totals > 0
    counts = np.bincount(weekdays, busy, 7)
    means = np.where(
        counts > 0, np.bincount(weekdays, totals, 7) / np.maximum(counts, 1), totals[busy].mean()
    )
    # Non-empty days average rate / (1 - exp(-rate)), which overstates a small rate.
    rates = np.geomspace(1e-3, 1e12, 2000)
    return np.interp(means, rates / -np.expm1(-rates), rates)[weekdays]


def _is_cut_off(tally: Tally, day: Ints, end_day: int, silent: np.ndarray) -> bool:
    """Whether like days have many arrivals at the times of day when this one has none."""
    others = day != end_day
    alike = others & ((day - end_day) % 7 == 0)
    peers = alike if alike.any() else others
    inside = tally.arrivals[peers & ~silent].sum()
    if not inside:
        return bool(peers.any())
    own = tally.arrivals[~others].sum()
    return bool(own * tally.arrivals[peers & silent].sum() / inside > _IMPLAUSIBLE_SILENCE)


def opening_hours(tally: Tally, is_intervals: bool) -> tuple[float, float]:
    """All the day but its longest stretch with no arrivals, if that is plainly a closure."""
    unit = max(tally.rounding[0] // 60, 1)
    by_minute = tally.by_minute_of_day()
    used = np.flatnonzero(by_minute)
    if unit == 1440 or not len(used):
        return 0.0, 24.0
    gaps = np.diff(used, append=used[0] + 1440) - unit
    longest = int(gaps.argmax())
    expected = by_minute.sum() * gaps[longest] / 1440
    if gaps[longest] < _SHORTEST_CLOSURE_MINUTES or expected < _CLOSURE_EVIDENCE:
        return 0.0, 24.0
    opens = int(used[(longest + 1) % len(used)])
    closes = opens + 1440 - int(gaps[longest])
    if not is_intervals:
        opens, closes = _widened(opens, -1, by_minute), _widened(closes, 1, by_minute)
    return opens / 60, closes / 60


def _widened(minute: int, direction: int, by_minute: Floats) -> int:
    """The roundest time at or beyond `minute` that chance could have left empty."""
    inward = by_minute.take(minute - direction * np.arange(1, 31), mode="wrap").mean()
    for step in (60, 30, 15, 5):
        distance = direction * -minute % step
        if distance * inward < _IMPLAUSIBLE_SILENCE:
            return minute + direction * distance
    return minute
