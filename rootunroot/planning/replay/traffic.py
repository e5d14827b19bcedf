"""The calls to replay: when each came, and how long it would take an agent."""

from datetime import date
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.arrays import Floats
from rootunroot.dates import MINUTES_A_DAY, date_of
from rootunroot.errors import InputError
from rootunroot.planning.queues.workload import handle_by_hour
from rootunroot.planning.timetable import Timetable

MOST_CALLS = 20_000_000  # About a quarter of a minute, and 2 GB.

# A call with no handle time of its own borrows one from so many calls either side: near enough to
# share the time of day, and enough that few are borrowed twice.
_NEIGHBOURS = 25


class Traffic(NamedTuple):
    """Offered calls in order. `handle` is NaN where the file gives that call none."""

    seconds: Floats
    handle: Floats


# Fetching the calls takes longer than replaying them, and one roster is seldom the last tried.
_LATEST: WeakKeyDictionary[Arrivals, tuple[object, Traffic]] = WeakKeyDictionary()


def traffic_of(calls: Arrivals, seed: int, **dates: date) -> Traffic:
    """Each offered call, between any `since` and `until`. The last is kept while `calls` lives."""
    latest = _LATEST.get(calls)
    if latest is None or latest[0] != (seed, dates):
        chosen = calls.select(None, **dates) if dates else calls
        latest = _LATEST[calls] = ((seed, dates), _fetched(chosen, seed))
    return latest[1]


def traffic_on(grid: Timetable, calls: Arrivals, seed: int) -> Traffic:
    """On the dates of `grid`, which start at midnight or, for nights, at the first column."""
    since = max(date_of(grid.days[0] - 1), calls.filters.since or date.min)
    until = min(date_of(grid.days[-1] + 1), calls.filters.until or date.max)
    if since > until:
        return Traffic(np.empty(0), np.empty(0))
    traffic = traffic_of(calls, seed, since=since, until=until)
    origin = grid.offsets[0] if grid.offsets[-1] >= MINUTES_A_DAY else 0
    is_kept = np.isin((traffic.seconds / 60 - origin) // MINUTES_A_DAY, grid.days)
    return Traffic(traffic.seconds[is_kept], traffic.handle[is_kept])


def _fetched(calls: Arrivals, seed: int) -> Traffic:
    """Each offered call. One that is only known to an interval falls at random within it."""
    unit = calls.rows.rounding[0]
    if calls.receipt.arrivals > MOST_CALLS:
        raise InputError(f"A replay takes up to {MOST_CALLS:,} calls. Choose fewer days.")
    if calls.layout.count:
        minutes = max(unit // 60, 1)
        table = Timetable.of(calls.service(needs=()).table("offered", minutes), "calls", minutes)
        counts = np.nan_to_num(table.values).round().astype(np.int64)
        seconds = np.repeat(60.0 * table.starts, counts)
        handle = np.full(len(seconds), np.nan)
    else:
        each = calls.each_call()
        each = each[each["offered"]]
        seconds = each["time"].to_numpy().astype("datetime64[us]").astype(np.int64) / 1e6
        handle = each["handle_seconds"].to_numpy(dtype=float)
    if unit > 1:
        seconds = seconds + np.random.default_rng(seed).uniform(0, unit, len(seconds))
    order = np.argsort(seconds, kind="stable")
    return Traffic(seconds[order], handle[order])


def handle_times(
    calls: Arrivals, traffic: Traffic, mean: float | None, random: np.random.Generator
) -> Floats:
    """Each call's own, stretched to `mean` if that is given; exponential if no call has one."""
    known = np.flatnonzero(np.isfinite(traffic.handle))
    if traffic.handle[known].any():
        unknown = np.flatnonzero(~np.isfinite(traffic.handle))
        near = np.searchsorted(known, unknown)
        lenders = random.integers(
            np.maximum(near - _NEIGHBOURS, 0), np.minimum(near + _NEIGHBOURS, len(known))
        )
        handle = traffic.handle.copy()
        handle[unknown] = handle[known[lenders]]
        return handle if mean is None else handle * mean / handle.mean()
    if mean is not None:
        return random.exponential(mean, len(traffic.seconds))
    minute_of_day = (traffic.seconds // 60 % MINUTES_A_DAY).astype(np.int64)
    by_minute = handle_by_hour(calls, (np.arange(MINUTES_A_DAY) + 0.5) / 60)
    return random.exponential(by_minute[minute_of_day])
