"""What real calls would have got from a roster."""

import math
from datetime import date

import numpy as np
import pandas as pd

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.arrays import Floats, Ints
from rootunroot.dates import MINUTES_A_DAY, date_of
from rootunroot.errors import InputError, is_number
from rootunroot.planning.queues.settings import StaffingSettings
from rootunroot.planning.queues.workload import patience_of
from rootunroot.planning.timetable import Timetable
from rootunroot.service.result import Service, service_of_calls

from .engine import offered_waits
from .traffic import Traffic, handle_times, traffic_of


def replay(
    calls: Arrivals,
    agents: pd.DataFrame | int,
    *,
    within_seconds: float = 20,
    patience_seconds: float | None = None,
    handle_seconds: float | None = None,
    wrap_seconds: float = 0,
    minutes: int | None = None,
    seed: int = 0,
) -> Service:
    """The service that these `calls` would have got from these `agents`.

    Every offered call on the roster's dates joins one queue, first come first served. It keeps
    its own handle time, or borrows one from a call near it. Patience is drawn at random, and is
    exponential. Agents finish a call before they leave, and nobody rings again. In an interval
    report, calls fall at random within their interval and take exponential handle times.

    Args:
        calls: What `read_arrivals` gave.
        agents: Whole agents on the phones, shaped like `calls.table()`; or one number for all
            hours. There are none where it holds NaN, or at times for which it has no column.
        within_seconds: The longest wait that counts as in time.
        patience_seconds: The mean. By default the file's; callers wait for ever if it has none,
            or if this is infinity.
        handle_seconds: A mean to stretch the handle times to. It is needed if the file has none.
        wrap_seconds: Work to add after each call.
        minutes: An interval's length, which is needed only if `agents` has one column.
        seed: Fixes all that is drawn at random.

    Returns:
        A result like that of `calls.service()`, with `.totals` and `.by("time")`.

    >>> import rootunroot as ru
    >>> from rootunroot.teaching.simulate import call_log
    >>> calls = ru.read_arrivals(call_log(days=7))  # simulated
    >>> few, many = (ru.replay(calls, n, handle_seconds=200).totals for n in (5, 50))
    >>> bool(few["service_level"] < many["service_level"] == 1)
    True
    """
    if not isinstance(calls, Arrivals) or not calls.is_dated:
        raise InputError("calls must be what read_arrivals gives, with dates and times.", "calls")
    if calls.axis == "timeline" and calls.chosen_axis is None:
        raise InputError("A replay needs times of day, and this data has only dates.", "calls")
    checked = StaffingSettings(
        within_seconds=within_seconds,
        patience_seconds=None if patience_seconds == math.inf else patience_seconds,
        handle_seconds=handle_seconds,
        wrap_seconds=wrap_seconds,
    )
    random = np.random.default_rng(seed)
    if is_number(agents):
        traffic = traffic_of(calls, random)
        changes = np.array([-math.inf])
        counts = _whole(np.array([agents], dtype=float))
    else:
        roster = Timetable.of(agents, "agents", minutes)
        traffic = _on_dates_of(roster, calls, random)
        changes, counts = _changes(roster)
    if not len(traffic.seconds):
        raise InputError("No call was offered on the dates of `agents`.", "agents")

    handle = handle_times(calls, traffic, checked.handle_seconds, random) + checked.wrap_seconds
    mean_patience = patience_of(calls) if patience_seconds is None else float(patience_seconds)
    patience = np.full(len(handle), math.inf)
    if mean_patience < math.inf:
        patience = random.exponential(mean_patience, len(handle))
    waits = offered_waits(traffic.seconds, handle, patience, changes, counts)
    answered = np.isfinite(waits) & (waits <= patience)
    waited = np.minimum(waits, patience)
    # Those whom nobody will ever answer, and who never give up, are cut off at the end.
    waited = np.where(np.isfinite(waited), waited, np.maximum(changes[-1] - traffic.seconds, 0))
    return service_of_calls(
        np.round(traffic.seconds * 1e6).astype("datetime64[us]"),
        answered,
        waited,
        np.where(answered, handle, np.nan),
        within_seconds=checked.within_seconds,
        hours=calls.hours,
    )


def _whole(agents: Floats) -> Ints:
    if (agents % 1 != 0).any() or (agents < 0).any():
        raise InputError("agents must be whole numbers, 0 or more. Round them first.", "agents")
    return agents.astype(np.int64)


def _changes(roster: Timetable) -> tuple[Floats, Ints]:
    """Each interval's start and end in seconds, and the agents from then on."""
    edges = np.union1d(roster.starts, roster.starts + roster.minutes)
    place = roster.interval_at(edges)
    return 60 * edges.astype(float), np.where(
        place >= 0, _whole(np.nan_to_num(roster.values))[place], 0
    )


def _on_dates_of(roster: Timetable, calls: Arrivals, random: np.random.Generator) -> Traffic:
    """A date runs from midnight or, for a night's roster, from its first interval."""
    since = max(date_of(roster.days[0] - 1), calls.filters.since or date.min)
    until = min(date_of(roster.days[-1] + 1), calls.filters.until or date.max)
    traffic = traffic_of(calls.select(since=since, until=until), random)
    is_night = roster.offsets[-1] >= MINUTES_A_DAY
    origin = roster.offsets[0] if is_night else 0
    is_kept = np.isin((traffic.seconds / 60 - origin) // MINUTES_A_DAY, roster.days)
    return Traffic(traffic.seconds[is_kept], traffic.handle[is_kept])
